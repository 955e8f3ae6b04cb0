// Water. It is drawn in two parts that look alike where they meet:
//
//   FREE_VERTEX  the build's own quads, where the water is shallow, foams, or has lamp light. They are blended.
//   OPEN_SEA     one opaque sheet out to the horizon, just under those.
//
// With GLINTS it draws the streaks of lamps instead. The low preset's fragments read no uniforms, which are slow
// without a GPU.
#import bevy_pbr::mesh_view_bindings::{view, globals}
#import blockyard::packed::{PackedVertex, unpack}
#import blockyard::light::{LOOKING_DOWN, OPEN_SKY, ambient, haze, lighting, sun_reach, sunlight}

#ifdef HIGH
// The build as the water at `lighting.mirror_height` reflects it. It is transparent where the water reflects the sky.
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var reflection: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(6) var reflection_sampler: sampler;
#endif

const UP = vec3(0.0, 1.0, 0.0);
// `mesh/water.rs` has these two in sRGB.
const DEEP = vec3(0.042, 0.254, 0.381);
const SHALLOWS = vec3(0.175, 0.644, 0.565);
const FOAM = vec3(0.92, 0.96, 0.95);

struct MeshVertex {
    @location(0) position: vec3<f32>,
    @location(2) colour: vec4<f32>,
    @location(3) uv: vec2<f32>,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    // X and Z in the world, and the distance that the haze goes by.
    @location(0) at: vec3<f32>,
    // The eye's X and Z, its height over the water, and the time.
    @location(1) @interpolate(flat) eye: vec4<f32>,
#ifdef OPEN_SEA
    @location(2) @interpolate(flat) light: vec3<f32>,
#else
    @location(2) light: vec3<f32>,
    // The murk and the clearance that `mesh/water.rs` describes, or the place on a glint.
    @location(3) uv: vec2<f32>,
#endif
    // `w` is the build's width.
    @location(4) @interpolate(flat) horizon: vec4<f32>,
    @location(5) @interpolate(flat) sky: vec3<f32>,
    @location(6) @interpolate(flat) to_sun: vec3<f32>,
    @location(7) @interpolate(flat) sun: vec3<f32>,
}

@vertex
#ifdef FREE_VERTEX
fn vertex(in: PackedVertex) -> Fragment {
    let point = unpack(in);
    let world = point.world;
    let light = point.light;
#else
fn vertex(in: MeshVertex) -> Fragment {
    let world = in.position;
    let light = OPEN_SKY;
#endif
    var out: Fragment;
    out.clip = view.clip_from_world * vec4(world, 1.0);
    out.at = vec3(world.xz, out.clip.w - LOOKING_DOWN * view.world_position.y);
    out.eye = vec4(view.world_position.xz, view.world_position.y - world.y, globals.time * lighting.motion);
    out.light = ambient(world, UP, light) + sunlight(UP, light);
    out.horizon = vec4(lighting.day.horizon, lighting.yard.x);
    out.sky = mix(lighting.day.low, lighting.day.zenith, 0.3) * light.a;
    out.to_sun = lighting.day.to_sun;
    out.sun = lighting.day.sun * light.a;
#ifdef FREE_VERTEX
    out.uv = point.uv - vec2(0.0, 1.0);
#else ifdef GLINTS
    out.uv = in.uv;
    out.light = 0.62 * in.colour.rgb * in.colour.rgb * vec3(1.0, 0.85, 0.6) * smoothstep(0.1, 0.8, lighting.day.night);
#endif
    return out;
}

// Two smooth waves from −1 to 1, which are much quicker than sines.
fn waves(phase: vec2<f32>) -> vec2<f32> {
    let ramp = abs(fract(phase) - 0.5) * 4.0 - 1.0;
    return ramp * (1.5 - 0.5 * ramp * ramp);
}

// Which way the surface leans at a place, and in `z` whether a thin, bright crest is there. A slow swell bends the
// small ripples, so that they do not repeat.
fn ripples(at: vec2<f32>, time: f32) -> vec3<f32> {
    let swell = waves(vec2(0.071 * at.x + 0.043 * at.y, 0.089 * at.y - 0.037 * at.x) + time * vec2(0.05, 0.037));
    let chop = waves(vec2(0.27 * at.x - 0.16 * at.y, 0.13 * at.x + 0.31 * at.y) + 0.3 * swell.yx + time * vec2(0.11, -0.09));
    let fine = waves(vec2(0.83 * at.x + 0.41 * at.y, 0.97 * at.y - 0.29 * at.x) + 0.33 * chop.yx + time * vec2(-0.23, 0.19));
    let crest = saturate(22.0 * fine.y + 2.2 * (chop.x + 0.5 * swell.y + 0.5 * fine.x) - 23.3);
    return vec3(0.25 * swell + 0.4 * chop + 0.35 * fine, crest);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let lean = ripples(in.at.xy, in.eye.w);
#ifdef GLINTS
    let across = saturate(1.0 - abs(in.uv.x * 1.5 + 0.6 * lean.x));
    return vec4(in.light * (across * (1.0 - in.uv.y * in.uv.y) * saturate(0.5 + 1.3 * lean.y)), 0.0);
#else
    let from_the_eye = vec3(in.at.x - in.eye.x, in.eye.z, in.at.y - in.eye.y);
    let nearness = inverseSqrt(dot(from_the_eye, from_the_eye));
    // Ripples fade where they are too small to see, or they would shimmer.
    let slope = lean * saturate(90.0 * nearness * (0.12 + in.eye.z * nearness));
    let bounced = from_the_eye * nearness + vec3(0.09 * slope.x, 0.05 * (slope.x + slope.y), 0.09 * slope.y);
    let grazing = saturate(1.0 - bounced.y);
    let mirror = 0.06 + 0.7 * grazing * grazing * grazing * grazing;

    var light = in.light;
    var sun = in.sun;
    var reflected = mix(in.horizon.rgb, in.sky, saturate(5.0 * bounced.y));
    var strength = mirror;
#ifdef HIGH
    let world = vec3(in.at.x, view.world_position.y - in.eye.z, in.at.y);
    let shadow = 1.0 - sun_reach(world, UP, in.clip.xy);
    light -= 0.75 * shadow * sun * in.to_sun.y;
    sun *= 1.0 - shadow;
    let wobble = vec2(0.07, 0.1) * slope.xy * min(nearness, 0.15);
    let image = textureSampleLevel(reflection, reflection_sampler, in.clip.xy / view.viewport.zw + wobble, 0.0);
    let shown = f32(abs(world.y - lighting.mirror_height) < 0.1);
    reflected = reflected * (1.0 - image.a * shown) + image.rgb * shown;
    strength += 0.34 * (1.0 - mirror) * image.a * shown;
#endif

#ifdef OPEN_SEA
    var colour = DEEP * light;
    var alpha = 1.0;
#else
    var colour = mix(SHALLOWS, DEEP, in.uv.x * (2.0 - in.uv.x)) * light;
    var alpha = mix(0.3, 1.0, in.uv.x);
#endif
    colour = colour * (1.0 + 0.12 * slope.y) + light * (0.11 * slope.z);
    // The colour is premultiplied by its alpha from here on.
    colour = mix(colour * alpha, reflected, strength);
    alpha = mix(alpha, 1.0, strength);
    let off_the_sun = bounced - in.to_sun;
    colour += sun * (saturate(1.0 - 30.0 * dot(off_the_sun, off_the_sun)) * (0.1 + 1.6 * slope.z));
#ifndef OPEN_SEA
    // One line of foam clings to the shore, and another washes in towards it.
    let clearance = in.uv.y + 0.14 * lean.x;
    let tide = fract(in.eye.w * 0.16 + 0.03 * (in.at.x + in.at.y));
    let wash = saturate(1.0 - 9.0 * abs(clearance - 0.9 + 0.55 * tide)) * saturate(4.0 * tide * (1.0 - tide));
    let foam = 0.8 * max(saturate(7.0 * (0.4 - clearance)), wash * saturate(8.0 * (1.0 - in.uv.y)));
    let edge = saturate(1.0 + 4.0 * in.uv.y);
    colour = mix(colour, FOAM * light, foam) * edge;
    alpha = mix(alpha, 1.0, foam) * edge;
#endif
    // The air over water is clearer than the air over land.
    let haziness = haze(in.at.z, in.horizon.w);
    return vec4(mix(colour, in.horizon.rgb * alpha, haziness * (0.5 + 0.5 * haziness)), alpha);
#endif
}
