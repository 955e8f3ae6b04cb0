// The ground. Without a GPU every instruction per pixel counts, so it is drawn in layers that each do only what they
// must:
//
//   LIT       where it has lamp light, or less than the whole sky
//   SHADOWED  where the sun may not reach it
//   neither   the open ground, at the low preset
//
// With FLATTEN, any mesh is pressed onto the ground along the sun's rays and drawn as ground in shadow. At the low
// preset that is the shadow of what the shadow map lacks: the scenery, and all that moves.
//
// The low preset's fragments read no uniforms, which are slow without a GPU.

#import bevy_pbr::mesh_view_bindings::view
#ifdef FLATTEN
#import bevy_pbr::mesh_functions::{get_tag, get_world_from_local}
#endif
#import blockyard::packed::{PackedVertex, unpack}
#import blockyard::light::{LOOKING_DOWN, OPEN_SKY, ambient, haze, lighting, shadow_point, sun_reach, sunlight}

const UP = vec3(0.0, 1.0, 0.0);
const MEADOW = vec3(0.235, 0.39, 0.135);
const LAWN = vec3(0.335, 0.48, 0.17);
const CHALK = vec3(0.82, 0.80, 0.60);

struct MeshVertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
#ifdef SHADE
    @location(0) openness: f32,
#else
    // X and Z from the build's middle, and the distance ahead of the eye.
    @location(0) at: vec3<f32>,
    @location(1) @interpolate(flat) half_yard: vec2<f32>,
#ifdef LIT
    @location(2) light: vec3<f32>,
#else
    @location(2) @interpolate(flat) light: vec3<f32>,
#endif
    // The horizon's colour is in `rgb`. `w` is 1 if the grid and the border are drawn, and otherwise 0.
    @location(3) @interpolate(flat) horizon: vec4<f32>,
#ifdef SHADOWED
    @location(4) sunlit: vec3<f32>,
    @location(5) on_shadow_map: vec3<f32>,
#endif
#endif
}

@vertex
#ifdef GRID_VERTEX
fn vertex(in: PackedVertex) -> Fragment {
    let point = unpack(in);
    let world = point.world;
#else ifdef FLATTEN
fn vertex(in: MeshVertex) -> Fragment {
    let above = (get_world_from_local(in.instance) * vec4(in.position, 1.0)).xyz;
    let world = above - lighting.day.to_sun * ((above.y - 0.002) / lighting.day.to_sun.y);
#else
fn vertex(in: MeshVertex) -> Fragment {
    let world = in.position;
#endif
#ifdef SHADE
    return Fragment(view.clip_from_world * vec4(world + 0.003 * UP, 1.0), point.openness);
#else
#ifdef LIT
    let light = point.light;
#else ifdef FLATTEN
    // The light where the shadow falls is not known, so that on the mesh stands in for it. The lamps are doubled,
    // because a shadow that is too bright is not drawn, and one that is too dark would put out their light. Where no
    // sky reaches there is no sun either, so the shadow is made too bright to show.
    let on_mesh = unpack4x8unorm(get_tag(in.instance));
    let light = vec4(2.0 * on_mesh.rgb + (1.0 - min(on_mesh.a * 32.0, 1.0)), on_mesh.a);
#else
    let light = OPEN_SKY;
#endif
    var out: Fragment;
    out.clip = view.clip_from_world * vec4(world, 1.0);
    out.at = vec3(world.xz - lighting.yard.xz / 2.0, out.clip.w - LOOKING_DOWN * view.world_position.y);
    out.half_yard = lighting.yard.xz / 2.0;
    out.light = ambient(world, UP, light);
    out.horizon = vec4(lighting.day.horizon, lighting.chalk);
#ifdef SHADOWED
    out.sunlit = sunlight(UP, light);
    out.on_shadow_map = shadow_point(world, vec3(0.0));
#else ifndef FLATTEN
    out.light += sunlight(UP, light);
#endif
    return out;
#endif
}

// Grass, with the build's border and a grid that fades with distance.
fn grass(at: vec2<f32>, half_yard: vec2<f32>, distance: f32, has_chalk: f32) -> vec3<f32> {
    let sharpness = 1.0 / (fwidth(at) + 0.004);
    let beyond = abs(at) - half_yard;
    let outside = beyond * sharpness;
    let past_border = outside - 0.1 * sharpness;

    let line = saturate(1.2 - abs(fract(at * 2.0 + 0.5) - 0.5) * 0.5 * sharpness) * min(0.016 * sharpness, vec2(1.0));
    let grid = max(line.x, line.y) * clamp(0.3 - distance / 70.0, 0.0, 0.3);
    let chalk = max(grid, saturate(0.5 + max(outside.x, outside.y)));
    let meadow = mix(saturate(max(beyond.x, beyond.y) / 14.0), saturate(0.5 + max(past_border.x, past_border.y)), has_chalk);
    return mix(mix(LAWN, CHALK, chalk * has_chalk), MEADOW, meadow);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
#ifdef SHADE
    return vec4(0.0, 0.01, 0.02, 0.6 * (1.0 - in.openness));
#else
    var light = in.light;
#ifdef SHADOWED
    light += in.sunlit * sun_reach(in.on_shadow_map, UP, in.clip.xy);
#endif
    return vec4(mix(grass(in.at.xy, in.half_yard, in.at.z, in.horizon.w) * light, in.horizon.rgb, haze(in.at.z, 2.0 * in.half_yard.x)), 1.0);
#endif
}
