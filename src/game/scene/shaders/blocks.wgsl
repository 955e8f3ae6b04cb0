// Draws blocks and scenery. As much as possible is computed per vertex, because without a GPU every instruction per
// pixel lowers the frame rate.
//
// The vertices are the build's packed ones, or those of a LOOSE mesh that can move, or those of BARE scenery. With
// MIRRORED they are drawn upside down under the water, for its reflection, and have no shadows.

#import bevy_pbr::mesh_view_bindings::{view, globals}
#ifdef LOOSE
#import bevy_pbr::mesh_functions::{get_tag, get_world_from_local}
#endif
#import blockyard::light::{LOOKING_DOWN, OPEN_SKY, ambient, haze, lighting, linear, shadow_point, skylight, sun_reach, sunlight}
#import blockyard::packed::{PackedVertex, Point, unpack}

@group(#{MATERIAL_BIND_GROUP}) @binding(1) var textures: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var texture_sampler: sampler;

const LAMP = vec3(1.7, 0.85, 0.24);

// A lamp of a bright or a strong colour shines in that colour. A dull one is a window's pane, with lamplight behind it.
fn shine(colour: vec3<f32>) -> vec3<f32> {
    let most = max(colour.r, max(colour.g, colour.b));
    let is_a_pane = most < 0.65 && min(colour.r, min(colour.g, colour.b)) > 0.4 * most;
    return select(1.4 * colour * colour * colour, LAMP * (0.6 + colour.g), is_a_pane);
}

struct MeshVertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) colour: vec4<f32>,
#ifdef LOOSE
    @location(3) uv: vec2<f32>,
    @location(4) seam: vec4<f32>,
    @location(5) layer_and_lamp: vec2<u32>,
#endif
}

// With multisampling, a pixel's centre may lie outside a thin face. Colours are taken at the centroid, or they would
// sparkle.
struct Fragment {
    @builtin(position) clip: vec4<f32>,
    // The colour in shadow. It includes the haze, unless the haze must be added after a seam, a texture or grass.
    @location(0) @interpolate(perspective, centroid) lit: vec3<f32>,
#ifdef SHADOWED
    @location(1) @interpolate(perspective, centroid) sunlit: vec3<f32>,
    @location(2) on_shadow_map: vec3<f32>,
#ifdef HIGH
    @location(3) normal: vec3<f32>,
#endif
#endif
#ifdef SEAMED
    @location(4) uv_and_seam: vec4<f32>,
    // The haze is in `rgb`, and the texture's layer in `a`.
    @location(5) @interpolate(perspective, centroid) haze_and_layer: vec4<f32>,
#endif
#ifdef LAND
    // The soil's colour and the grass's cover, then the grass's colour and the haziness, and the horizon's colour.
    @location(4) @interpolate(perspective, centroid) soil: vec4<f32>,
    @location(5) @interpolate(perspective, centroid) grass: vec4<f32>,
    @location(7) @interpolate(flat) horizon: vec3<f32>,
#endif
#ifdef MIRRORED
    @location(6) above_the_water: f32,
#endif
}

#ifdef LOOSE
@vertex
fn vertex(in: MeshVertex) -> Fragment {
    let world_from_local = get_world_from_local(in.instance);
    return shade(Point(
        (world_from_local * vec4(in.position, 1.0)).xyz,
        normalize((world_from_local * vec4(in.normal, 0.0)).xyz),
        in.colour.rgb,
        in.colour.a,
        unpack4x8unorm(get_tag(in.instance)),
        in.uv,
        select(vec2(0.5), in.seam.xy / in.seam.zw, in.seam.zw > vec2(0.0)),
        in.layer_and_lamp.x,
        f32(in.layer_and_lamp.y),
    ));
}
#else ifdef BARE
@vertex
fn vertex(in: MeshVertex) -> Fragment {
    return shade(Point(in.position, in.normal, in.colour.rgb, in.colour.a, OPEN_SKY, vec2(0.0), vec2(0.0), 0u, 0.0));
}
#else
@vertex
fn vertex(in: PackedVertex) -> Fragment {
    var point = unpack(in);
#ifdef SWAYING
    // A plant is an instance, so its vertices are measured from its foot. Gusts pass over the land.
    let phase = globals.time * vec2(1.3, 0.83) + dot(in.instance_offset.xz, vec2(0.31, 0.23)) + 0.4 * in.position.xz;
    let height = max(in.position.y, 0.0);
    let lean = sin(phase) * (lighting.motion * 0.16 * height / (height + 2.5));
    point.world += vec3(lean.x + 0.4 * lean.y, 0.0, 0.6 * lean.y);
#endif
#ifdef LAND
    let grass = unpack4x8unorm(in.uv);
    let soil = point.colour;
    point.colour = vec3(1.0);
    var out = shade(point);
    out.soil = vec4(linear(soil), grass.a);
    out.grass = vec4(linear(grass.rgb), out.grass.a);
    return out;
#else
    return shade(point);
#endif
}
#endif

fn shade(point: Point) -> Fragment {
    var out: Fragment;
#ifdef MIRRORED
    out.above_the_water = point.world.y - lighting.mirror_height;
    out.clip = view.clip_from_world * vec4(point.world - vec3(0.0, 2.0 * out.above_the_water, 0.0), 1.0);
#else
    out.clip = view.clip_from_world * vec4(point.world, 1.0);
#endif
    let haziness = haze(out.clip.w - LOOKING_DOWN * view.world_position.y, lighting.yard.x);
    let lamp = point.lamp * smoothstep(0.1, 0.35, lighting.day.night);
    let albedo = linear(point.colour) * (mix(0.42, 1.0, point.openness) * (1.0 - lamp) * (1.0 - haziness));
#ifdef BARE
    out.lit = albedo * skylight(point.normal);
#else
    out.lit = albedo * ambient(point.world, point.normal, point.light);
#endif
    out.lit += shine(point.colour) * (lamp * (1.0 - haziness));

#ifdef SHADOWED
    out.sunlit = albedo * sunlight(point.normal, point.light);
#ifdef SWAYING
    // A plant's shadow does not sway with it, so it looks from nearer the sun, or it would be striped by its own.
    out.on_shadow_map = shadow_point(point.world + 0.4 * lighting.day.to_sun, point.normal);
#else
    out.on_shadow_map = shadow_point(point.world, point.normal);
#endif
#ifdef HIGH
    out.normal = point.normal;
#endif
#else ifdef BARE
    out.lit += albedo * sunlight(point.normal, OPEN_SKY);
#else ifdef MIRRORED
    out.lit += albedo * sunlight(point.normal, point.light);
#endif

#ifdef SEAMED
    out.uv_and_seam = vec4(point.uv, point.seam);
    out.haze_and_layer = vec4(lighting.day.horizon * haziness, f32(i32(point.layer)) + 0.5);
#else ifdef LAND
    out.grass.a = haziness;
    out.horizon = lighting.day.horizon;
#else
    out.lit += lighting.day.horizon * haziness;
#endif
    return out;
}

// The factor that darkens a seam: a line about a pixel wide, which fades with distance.
fn seam(at: vec2<f32>, nearness: f32) -> f32 {
    let pixels = abs(fract(at + 0.5) - 0.5) / (fwidth(at) + 1e-4);
    return 1.0 - saturate(1.5 - min(pixels.x, pixels.y)) * min(nearness * 1.8, 0.3);
}

fn sample(uv: vec2<f32>, layer: i32) -> vec4<f32> {
#ifdef HIGH
    // Just outside a face that is seen edge on, the coordinates can be infinite. Without a GPU, anisotropic filtering
    // would then visit billions of texels. A pixel that spans a whole repeat has the texture's mean colour anyway.
    let bounded = clamp(uv, vec2(-256.0), vec2(256.0));
    let across = clamp(dpdx(bounded), vec2(-1.0), vec2(1.0));
    let down = clamp(dpdy(bounded), vec2(-1.0), vec2(1.0));
    return textureSampleGrad(textures, texture_sampler, bounded, layer, across, down);
#else
    return textureSample(textures, texture_sampler, uv, layer);
#endif
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    var colour = in.lit;
    var alpha = 1.0;
#ifdef SHADOWED
#ifdef HIGH
    colour += in.sunlit * sun_reach(in.on_shadow_map, normalize(in.normal), in.clip.xy);
#else
    colour += in.sunlit * sun_reach(in.on_shadow_map, vec3(0.0), in.clip.xy);
#endif
#endif
#ifdef LAND
    colour = colour * mix(in.soil.rgb, in.grass.rgb, saturate(14.0 * in.soil.a - 6.5)) + in.horizon * in.grass.a;
#endif
#ifdef TEXTURED
    let texel = sample(in.uv_and_seam.xy, i32(in.haze_and_layer.a));
    colour *= linear(texel.rgb);
    alpha = texel.a;
#endif
#ifdef SEAMED
    colour = colour * seam(in.uv_and_seam.zw, in.clip.w) + in.haze_and_layer.rgb;
#endif
#ifdef CUTOUT
    if alpha < 0.5 {
        discard;
    }
    alpha = 1.0;
#endif
#ifdef MIRRORED
    if in.above_the_water < 0.0 {
        discard;
    }
#endif
#ifdef GHOST
    alpha *= 0.42;
#endif
    return vec4(colour, alpha);
}
