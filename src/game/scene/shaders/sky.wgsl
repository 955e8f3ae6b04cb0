// A dome that stays around the eye, behind everything else.

#import bevy_pbr::mesh_view_bindings::view
#import blockyard::light::{HORIZON, lighting}

const LOW = vec3(0.56, 0.74, 0.86);
const ZENITH = vec3(0.20, 0.43, 0.80);
const HALO = vec3(1.0, 0.86, 0.62);
const SUN = vec3(4.0, 3.4, 2.2);

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) colour: vec3<f32>,
}

@vertex
fn vertex(@location(0) position: vec3<f32>) -> Fragment {
    let direction = normalize(position);
    let height = max(direction.y, 0.0);
    var colour = mix(mix(HORIZON, LOW, smoothstep(0.0, 0.2, height)), ZENITH, smoothstep(0.08, 0.75, height));
    colour = mix(colour, HALO, 0.85 * pow(max(dot(direction, lighting.to_sun), 0.0), 14.0) * smoothstep(0.0, 0.1, height));
    if length(position) < 0.9 {
        colour = SUN;
    }
    // The rim reaches down past the ground's far edge.
    let dip = select(0.0, (view.world_position.y + 10.0) / 2000.0, height == 0.0);
    let clip = view.clip_from_world * vec4(direction - vec3(0.0, dip, 0.0), 0.0);
    return Fragment(vec4(clip.xy, 0.0, clip.w), colour);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    return vec4(in.colour, 1.0);
}
