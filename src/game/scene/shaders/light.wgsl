// The light that every surface shares. Colours are linear, and there is no tonemapping.
#define_import_path blockyard::light

#import bevy_pbr::mesh_view_bindings::{view, globals}
#ifdef HIGH
#import bevy_pbr::shadows::fetch_directional_shadow
#endif

struct Daylight {
    to_sun: vec3<f32>,
    night: f32,
    sun: vec3<f32>,
    sky: vec3<f32>,
    bounce: vec3<f32>,
    horizon: vec3<f32>,
    low: vec3<f32>,
    zenith: vec3<f32>,
    halo: vec3<f32>,
    disc: vec3<f32>,
}

struct Lighting {
    day: Daylight,
    yard: vec3<f32>,
    chalk: f32,
    shadow_map_from_world: mat4x4<f32>,
    shadow_texel: f32,
    motion: f32,
    mirror_height: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> lighting: Lighting;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var shadow_map: texture_depth_2d;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var shadow_sampler: sampler_comparison;

// Each metre of the eye's height takes this much off the distance used for haze, so a view from above stays clear.
const LOOKING_DOWN: f32 = 1.7;
// The light of a place out of doors and far from any lamp. The lamps' colour is in `rgb`, and the share of the sky in
// `a`.
const OPEN_SKY: vec4<f32> = vec4(0.0, 0.0, 0.0, 1.0);
// The light of a closed room, which is enough to build by. `daylight.rs` has the same numbers, and those of the lamps.
const GLOOM: vec3<f32> = vec3(0.075, 0.08, 0.105);
const LAMP_STRENGTH: f32 = 1.5;
// How much of the lamps' light is lost to the eye in full daylight.
const DAZZLE: f32 = 0.9;

// A cheap approximation of the conversion from sRGB to linear colour.
fn linear(srgb: vec3<f32>) -> vec3<f32> {
    return srgb * (srgb * (srgb * 0.305 + 0.682) + 0.013);
}

// The light of the whole sky on a surface.
fn skylight(normal: vec3<f32>) -> vec3<f32> {
    return mix(lighting.day.bounce, lighting.day.sky, normal.y * 0.5 + 0.5) * (1.0 + 0.06 * normal.z);
}

// All the light on a surface but the sun's.
fn ambient(world: vec3<f32>, normal: vec3<f32>, light: vec4<f32>) -> vec3<f32> {
    // Only the part of the light that is as red as a flame flickers, so a window's light is steady.
    let waves = abs(fract((globals.time + 0.05 * (world.x + world.z)) * vec2(1.4, 3.7)) - 0.5);
    let flicker = lighting.motion * (dot(waves, vec2(1.5, 1.0)) - 0.625) * max(light.r - 2.0 * light.g, 0.0);
    let dazzle = DAZZLE * light.a * (1.0 - lighting.day.night);
    let lamps = (light.rgb + flicker * vec3(1.0, 0.35, 0.05)) * LAMP_STRENGTH * (1.0 - dazzle);
    // Light indoors has no direction, so each side is made a little different for its edges to show.
    let relief = 1.0 + 0.12 * normal.y + 0.1 * abs(normal.z);
    return skylight(normal) * light.a + (GLOOM * (1.0 - light.a) + lamps) * relief;
}

// The sun's light on a surface that is not in shadow. Where no sky reaches, a gap in the shadow map lets no sun in.
fn sunlight(normal: vec3<f32>, light: vec4<f32>) -> vec3<f32> {
    return lighting.day.sun * (max(dot(normal, lighting.day.to_sun), 0.0) * min(light.a * 32.0, 1.0));
}

// What `sun_reach` needs to know of a point on a surface.
fn shadow_point(world: vec3<f32>, normal: vec3<f32>) -> vec3<f32> {
#ifdef HIGH
    return world;
#else
    // The point is lifted off the surface, or the surface would shadow itself.
    let lifted = world + (1.5 * normal + 0.5 * lighting.day.to_sun) * lighting.shadow_texel;
    return (lighting.shadow_map_from_world * vec4(lifted, 1.0)).xyz;
#endif
}

// How much of the sun reaches a point that `shadow_point` gave.
fn sun_reach(point: vec3<f32>, normal: vec3<f32>, pixel: vec2<f32>) -> f32 {
#ifdef HIGH
    let world = vec4(point, 1.0);
    return fetch_directional_shadow(0u, world, normal, (view.view_from_world * world).z, pixel);
#else
    return textureSampleCompareLevel(shadow_map, shadow_sampler, point.xy, max(point.z, 0.0));
#endif
}

// How much of the horizon's colour lies between the eye and a point.
fn haze(distance: f32, yard_width: f32) -> f32 {
    let depth = max(distance - 24.0, 0.0);
    return depth / (depth + 210.0 + 2.0 * yard_width);
}
