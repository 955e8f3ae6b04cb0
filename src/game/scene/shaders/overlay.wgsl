// Lays the kept picture of the UI over the scene, pixel for pixel.

@group(0) @binding(0) var picture: texture_2d<f32>;

@vertex
fn vertex(@location(0) clip: vec2<f32>) -> @builtin(position) vec4<f32> {
    return vec4(clip, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    return textureLoad(picture, vec2<i32>(pixel.xy), 0);
}
