// A sprite. Its frame and tint come in the instance's tag, so that all sprites of a sheet share one material.

#import bevy_pbr::{mesh_functions::{get_tag, get_world_from_local}, mesh_view_bindings::view}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var sheet: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var sheet_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var<storage, read> frames: array<Frame>;

// Each field is a top left and a bottom right: in the sheet, and on the plane.
struct Frame {
    uvs: vec4<f32>,
    place: vec4<f32>,
}

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(2) uv: vec2<f32>,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat) tint: vec3<f32>,
    @location(2) @interpolate(flat) frame: vec4<f32>,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let tag = get_tag(in.instance);
    let frame = frames[tag & 0xfffu];
    let tint = vec3<f32>(vec3(tag >> 12u, tag >> 18u, tag >> 24u) & vec3(63u)) / 63.0;
    let on_the_plane = (mix(frame.place.xy, frame.place.zw, in.uv) - 0.5) * vec2(1.0, -1.0);
    let clip = view.clip_from_world * get_world_from_local(in.instance) * vec4(on_the_plane, in.position.z, 1.0);
    return Fragment(clip, mix(frame.uvs.xy, frame.uvs.zw, in.uv), pow(tint, vec3(2.2)), frame.uvs);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    // The coordinates are clamped because multisampling reads beyond a triangle's edge, into the next frame.
    return textureSampleLevel(sheet, sheet_sampler, clamp(in.uv, in.frame.xy, in.frame.zw), 0.0) * vec4(in.tint, 1.0);
}
