// A dome that stays around the eye, behind everything else.

#import bevy_pbr::mesh_view_bindings::view
#import blockyard::light::lighting

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) colour: vec3<f32>,
}

@vertex
fn vertex(@location(0) position: vec3<f32>) -> Fragment {
    let day = lighting.day;
    let is_sun = length(position) < 0.1;
    let is_star = !is_sun && length(position) < 0.9;
    if is_star && day.night < 0.5 {
        return Fragment(vec4(2.0, 2.0, 0.0, 1.0), vec3(0.0));
    }
    let right = normalize(cross(day.to_sun, vec3(0.0, 1.0, 0.0)));
    let direction = normalize(select(position, day.to_sun + right * position.x + cross(right, day.to_sun) * position.y, is_sun));
    let height = max(direction.y, 0.0);
    var colour = mix(mix(day.horizon, day.low, smoothstep(0.0, 0.2, height)), day.zenith, smoothstep(0.08, 0.75, height));
    colour = mix(colour, day.halo, 0.85 * pow(max(dot(direction, day.to_sun), 0.0), 14.0) * smoothstep(0.0, 0.1, height));
    colour = select(colour + f32(is_star) * pow(day.night, 6.0) * vec3(0.7, 0.7, 0.6), day.disc, is_sun);
    // The rim reaches down past the ground's far edge.
    let dip = select(0.0, (view.world_position.y + 10.0) / 2000.0, height == 0.0);
    let clip = view.clip_from_world * vec4(direction - vec3(0.0, dip, 0.0), 0.0);
    return Fragment(vec4(clip.xy, 0.0, clip.w), colour);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    return vec4(in.colour, 1.0);
}
