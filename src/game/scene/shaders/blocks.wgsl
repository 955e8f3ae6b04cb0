// Blocks and scenery. What can be is worked out for each vertex, since without a GPU every
// instruction for a pixel shows in the frame rate.

#import bevy_pbr::{mesh_functions::get_world_from_local, mesh_view_bindings::view}
#import blockyard::light::{HORIZON, ambient, glow, haze, linear, sun_reach, sunlight}

@group(#{MATERIAL_BIND_GROUP}) @binding(1) var textures: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var texture_sampler: sampler;

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) colour: vec4<f32>,
    @location(3) uv: vec3<f32>,
    @location(4) seam: vec4<f32>,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    // The lit colour, and the haze.
    @location(0) lit: vec4<f32>,
    @location(1) uv_and_seam: vec4<f32>,
    // The seam's size, and the texture.
    @location(2) @interpolate(flat) flat: vec3<f32>,
#ifdef HIGH
    @location(3) sunlit: vec3<f32>,
    @location(4) albedo: vec3<f32>,
    @location(5) world: vec3<f32>,
    @location(6) normal: vec3<f32>,
#endif
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let world_from_local = get_world_from_local(in.instance);
    let world = world_from_local * vec4(in.position, 1.0);
    let normal = normalize((world_from_local * vec4(in.normal, 0.0)).xyz);
    let albedo = linear(in.colour.rgb) * mix(0.42, 1.0, in.colour.a);

    var out: Fragment;
    out.clip = view.clip_from_world * world;
    out.lit = vec4(albedo * ambient(normal), haze(distance(world.xyz, view.world_position)));
    out.uv_and_seam = vec4(in.uv.xy, in.seam.xy);
    out.flat = vec3(in.seam.zw, in.uv.z);
#ifdef HIGH
    out.sunlit = albedo * sunlight(normal);
    out.albedo = albedo;
    out.world = world.xyz;
    out.normal = normal;
#else
    out.lit += vec4(albedo * (sunlight(normal) + glow(world.xyz, normal)), 0.0);
#endif
    return out;
}

// Darkens a fine line along the edges of a rectangle that repeats, and fades it with distance.
fn seam(at: vec2<f32>, size: vec2<f32>) -> f32 {
    let pixel = fwidth(at) + 0.012;
    let from_edge = abs(at - size * round(at / max(size, vec2(0.001))));
    let line = saturate(1.3 - from_edge / pixel) * min(0.05 / pixel, vec2(1.0)) * sign(size);
    return 1.0 - 0.3 * max(line.x, line.y);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    var colour = in.lit.rgb;
#ifdef HIGH
    let normal = normalize(in.normal);
    colour += in.sunlit * sun_reach(in.world, normal, in.clip.xy) + in.albedo * glow(in.world, normal);
#endif
    var alpha = 1.0;
#ifndef BARE
    let texel = textureSample(textures, texture_sampler, in.uv_and_seam.xy, i32(in.flat.z));
    colour *= texel.rgb * seam(in.uv_and_seam.zw, in.flat.xy);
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
    return vec4(mix(colour, HORIZON, in.lit.a), alpha);
}
