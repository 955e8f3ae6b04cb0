// Draws the build's quads into one of the high preset's shadow maps.

#import bevy_render::view::View
#import blockyard::packed::{PackedVertex, unpack}

@group(0) @binding(0) var<uniform> view: View;

@vertex
fn vertex(in: PackedVertex) -> @builtin(position) vec4<f32> {
    var clip = view.clip_from_world * vec4(unpack(in).world, 1.0);
#ifdef CLAMP_DEPTH
    // What is nearer to the sun than the map reaches must still cast its shadow.
    clip.z = min(clip.z, 1.0);
#endif
    return clip;
}
