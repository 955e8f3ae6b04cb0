// The low preset's firelight on the ground. Each glow adds light on a small disc, so that the rest of the ground need
// not compute it.

#import bevy_pbr::mesh_view_bindings::view
#import blockyard::light::{flicker, lighting}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) offset: vec3<f32>,
    @location(1) @interpolate(flat) colour: vec3<f32>,
}

// A vertex is a point of the unit disc, with the number of its glow as its height.
@vertex
fn vertex(@location(0) position: vec3<f32>) -> Fragment {
    let index = u32(round(position.y));
    let glow = lighting.glows[index];
    let height = glow.at.y;
    let radius = sqrt(max(glow.colour.w - height * height, 0.0)) * f32(index < lighting.glow_count) * (1.0 + 0.2 * lighting.day.night);
    let world = vec3(glow.at.x + position.x * radius, 0.005, glow.at.z + position.z * radius);
    return Fragment(view.clip_from_world * vec4(world, 1.0), (world - glow.at.xyz) * inverseSqrt(max(glow.colour.w, 0.01)), glow.colour.rgb * flicker(glow.at.w));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let falloff = max(1.0 - dot(in.offset, in.offset), 0.0);
    return vec4(in.colour * vec3(0.4, 0.5, 0.2) * (falloff * falloff * falloff), 0.0);
}
