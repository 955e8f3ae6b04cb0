// The light that every surface shares. Colours are linear, and there is no tonemapping.
#define_import_path blockyard::light

#import bevy_pbr::mesh_view_bindings::{view, globals}
#ifdef HIGH
#import bevy_pbr::shadows::fetch_directional_shadow
#endif

struct Glow {
    // The centre is in `xyz`. `w` is the phase of the flicker, and is negative for a steady light.
    at: vec4<f32>,
    // The colour is in `rgb`, and `w` is the square of the light's range.
    colour: vec4<f32>,
}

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
    // The build's size in metres.
    yard: vec3<f32>,
    glow_count: u32,
    chalk: f32,
    glows: array<Glow, 48>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> lighting: Lighting;

// Each metre of the eye's height takes this much off the distance used for haze, so a view from above stays clear.
const LOOKING_DOWN: f32 = 1.7;

// A cheap approximation of the conversion from sRGB to linear colour.
fn linear(srgb: vec3<f32>) -> vec3<f32> {
    return srgb * (srgb * (srgb * 0.305 + 0.682) + 0.013);
}

fn ambient(normal: vec3<f32>) -> vec3<f32> {
    return mix(lighting.day.bounce, lighting.day.sky, normal.y * 0.5 + 0.5) * (1.0 + 0.06 * normal.z);
}

fn sunlight(normal: vec3<f32>) -> vec3<f32> {
    return lighting.day.sun * max(dot(normal, lighting.day.to_sun), 0.0);
}

// How much of the sun reaches a point.
fn sun_reach(world: vec3<f32>, normal: vec3<f32>, pixel: vec2<f32>) -> f32 {
#ifdef HIGH
    let point = vec4(world, 1.0);
    return fetch_directional_shadow(0u, point, normal, (view.view_from_world * point).z, pixel);
#else
    return 1.0;
#endif
}

// How much of the horizon's colour lies between the eye and a point.
fn haze(distance: f32, yard_width: f32) -> f32 {
    let depth = max(distance - 24.0, 0.0);
    return depth / (depth + 210.0 + 2.0 * yard_width);
}

fn flicker(phase: f32) -> f32 {
    let waves = abs(fract((globals.time + phase) * vec2(1.4, 3.7)) - 0.5);
    return select(0.64 + dot(waves, vec2(0.44, 0.28)), 0.82, phase < 0.0);
}

// The light of the nearest fires and windows.
fn glow(world: vec3<f32>, normal: vec3<f32>) -> vec3<f32> {
    var sum = vec3(0.0);
    for (var i = 0u; i < lighting.glow_count; i++) {
        let to_glow = lighting.glows[i].at.xyz - world;
        let falloff = max(1.0 - dot(to_glow, to_glow) / lighting.glows[i].colour.w, 0.0);
        let facing = saturate(dot(to_glow, normal) + 0.5);
        sum += lighting.glows[i].colour.rgb * (falloff * falloff * falloff * facing * flicker(lighting.glows[i].at.w));
    }
    return sum;
}


