// Draws blocks and scenery. As much as possible is computed per vertex, because without a GPU every instruction per
// pixel lowers the frame rate.

#import bevy_pbr::{mesh_functions::{get_tag, get_world_from_local}, mesh_view_bindings::view}
#import blockyard::light::{LOOKING_DOWN, OPEN_SKY, ambient, haze, lighting, linear, shadow_point, skylight, sun_reach, sunlight}

@group(#{MATERIAL_BIND_GROUP}) @binding(1) var textures: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var texture_sampler: sampler;

const LAMP = vec3(1.7, 0.85, 0.24);

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) colour: vec4<f32>,
    @location(3) uv: vec3<f32>,
    @location(4) seam: vec4<f32>,
    @location(5) light: vec4<f32>,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    // The lit colour is in `rgb`, and the amount of haze in `a`.
    @location(0) lit: vec4<f32>,
    @location(7) @interpolate(flat) horizon: vec3<f32>,
#ifndef BARE
    // The texture coordinates are in `xy`. A seam is drawn wherever `z` or `w` is a whole number.
    @location(1) uv_and_seam: vec4<f32>,
    @location(2) @interpolate(flat) layer: i32,
#endif
#ifdef SHADOWED
    @location(3) sunlit: vec3<f32>,
    @location(4) on_shadow_map: vec3<f32>,
#endif
#ifdef HIGH
    @location(5) normal: vec3<f32>,
#endif
}

@vertex
fn vertex(in: Vertex) -> Fragment {
#ifdef LOOSE
    let world_from_local = get_world_from_local(in.instance);
    let world = world_from_local * vec4(in.position, 1.0);
    let normal = normalize((world_from_local * vec4(in.normal, 0.0)).xyz);
    let light = unpack4x8unorm(get_tag(in.instance));
#else
    let world = vec4(in.position, 1.0);
    let normal = in.normal;
    let light = in.light;
#endif
    // The whole part of `uv.z` is the texture layer. A fraction of one half marks a lamp.
    let lamp = 2.0 * fract(in.uv.z) * smoothstep(0.1, 0.35, lighting.day.night);
    let albedo = linear(in.colour.rgb) * mix(0.42, 1.0, in.colour.a) * (1.0 - lamp);

    var out: Fragment;
    out.clip = view.clip_from_world * world;
    out.horizon = lighting.day.horizon;
#ifdef BARE
    let unshadowed = skylight(normal);
#else
    let unshadowed = ambient(world.xyz, normal, light);
#endif
    out.lit = vec4(albedo * unshadowed + LAMP * lamp * (0.6 + in.colour.g), haze(out.clip.w - LOOKING_DOWN * view.world_position.y, lighting.yard.x));
#ifndef BARE
    out.uv_and_seam = vec4(in.uv.xy, select(vec2(0.5), in.seam.xy / in.seam.zw, in.seam.zw > vec2(0.0)));
    out.layer = i32(in.uv.z);
#endif
#ifdef SHADOWED
    out.sunlit = albedo * sunlight(normal, light);
    out.on_shadow_map = shadow_point(world.xyz, normal);
#else
    out.lit += vec4(albedo * sunlight(normal, OPEN_SKY), 0.0);
#endif
#ifdef HIGH
    out.normal = normal;
#endif
    return out;
}

// The factor that darkens a seam: a line about a pixel wide, which fades with distance.
fn seam(at: vec2<f32>, nearness: f32) -> f32 {
    let pixels = abs(fract(at + 0.5) - 0.5) / (fwidth(at) + 1e-4);
    return 1.0 - saturate(1.5 - min(pixels.x, pixels.y)) * min(nearness * 1.8, 0.3);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    var colour = in.lit.rgb;
#ifdef HIGH
    colour += in.sunlit * sun_reach(in.on_shadow_map, normalize(in.normal), in.clip.xy);
#else ifdef SHADOWED
    colour += in.sunlit * sun_reach(in.on_shadow_map, vec3(0.0), in.clip.xy);
#endif
    var alpha = 1.0;
#ifndef BARE
    let texel = textureSample(textures, texture_sampler, in.uv_and_seam.xy, in.layer);
    colour *= linear(texel.rgb) * seam(in.uv_and_seam.zw, in.clip.w);
    alpha = texel.a;
#endif
#ifdef CUTOUT
    if alpha < 0.5 {
        discard;
    }
    alpha = 1.0;
#endif
#ifdef GHOST
    alpha *= 0.42;
#endif
    return vec4(mix(colour, in.horizon, in.lit.a), alpha);
}
