// The ground. With FLATTEN, any mesh is pressed onto it along the sun's rays and drawn as ground
// in shadow, which is how the low preset has shadows without a shadow map.

#import bevy_pbr::{mesh_functions::get_world_from_local, mesh_view_bindings::view}
#import blockyard::light::{HORIZON, ambient, glow, haze, lighting, sun_reach, sunlight}

const UP = vec3(0.0, 1.0, 0.0);
const MEADOW = vec3(0.285, 0.43, 0.17);
const LAWN = vec3(0.40, 0.53, 0.215);
const CHALK = vec3(0.86, 0.84, 0.66);

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(2) colour: vec4<f32>,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    // X and Z in the world, and the ambient light.
    @location(0) at: vec3<f32>,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    var world = (get_world_from_local(in.instance) * vec4(in.position, 1.0)).xyz;
#ifdef FLATTEN
    world -= lighting.to_sun * (world.y / lighting.to_sun.y);
#endif
#ifdef SHADE
    world.y += 0.003;
#endif
    return Fragment(view.clip_from_world * vec4(world, 1.0), vec3(world.xz, in.colour.a));
}

// Grass, with the build's border and a grid that fades with distance.
fn grass(at: vec2<f32>, distance: f32) -> vec3<f32> {
    let pixel = fwidth(at) + 0.004;
    let beyond = (abs(at - lighting.yard.xz / 2.0) - lighting.yard.xz / 2.0);
    let inside = saturate(0.5 - beyond / pixel);
    let bordered = saturate(0.5 - (beyond - 0.1) / pixel);

    let line = saturate(1.2 - abs(fract(at * 2.0 + 0.5) - 0.5) * 0.5 / pixel) * min(0.016 / pixel, vec2(1.0));
    let grid = max(line.x, line.y) * saturate(1.15 - distance / 22.0);
    // Mown in two-metre squares, which helps to count cells.
    let mown = clamp((abs(fract(at / 4.0 - 0.25) - 0.5) - 0.25) * 8.0 / pixel, vec2(-1.0), vec2(1.0));
    let lawn = mix(LAWN * (1.0 + 0.03 * mown.x * mown.y), CHALK, 0.3 * grid);
    return mix(mix(MEADOW, CHALK, bordered.x * bordered.y), lawn, inside.x * inside.y);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
#ifdef SHADE
    return vec4(0.0, 0.01, 0.02, 0.6 * (1.0 - in.at.z));
#else
    let world = vec3(in.at.x, 0.0, in.at.y);
    var light = ambient(UP);
#ifndef FLATTEN
    light += sunlight(UP) * sun_reach(world, UP, in.clip.xy);
#endif
#ifdef HIGH
    light += glow(world, UP);
#endif
    let distance = distance(world, view.world_position);
    return vec4(mix(grass(in.at.xy, distance) * light, HORIZON, haze(distance)), 1.0);
#endif
}
