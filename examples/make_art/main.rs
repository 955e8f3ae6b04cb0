//! Draws the built-in pack's pictures: `cargo run --no-default-features --example make_art`.

mod noise;
mod sheets;
mod textures;

use std::error::Error;
use std::fs::File;
use std::path::Path;

use blockyard::glam::{UVec2, Vec2, Vec4};

/// The pixels along one side of a texture, which spans one cell.
const TEXTURE: u32 = 64;

fn main() -> Result<(), Box<dyn Error>> {
    for (name, draw) in textures::ALL {
        save(name, UVec2::splat(TEXTURE), |pixel| draw((pixel.as_vec2() + 0.5) / TEXTURE as f32))?;
    }
    for sheet in sheets::ALL {
        save(sheet.name, sheet.frame * sheet.grid, |pixel| {
            let cell = pixel / sheet.frame;
            let within = ((pixel % sheet.frame).as_vec2() + 0.5) / sheet.frame.as_vec2();
            (sheet.draw)(Vec2::new(within.x * 2.0 - 1.0, 1.0 - within.y), cell.y * sheet.grid.x + cell.x)
        })?;
    }
    Ok(())
}

/// `draw` gives sRGB and alpha, from 0 to 1.
fn save(name: &str, size: UVec2, draw: impl Fn(UVec2) -> Vec4) -> Result<(), Box<dyn Error>> {
    let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
    let bytes: Vec<u8> = pixels.flat_map(|pixel| (draw(pixel) * 255.0).round().as_u8vec4().to_array()).collect();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("assets/pack/{name}.png"));
    let mut encoder = png::Encoder::new(File::create(path)?, size.x, size.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::High);
    Ok(encoder.write_header()?.write_image_data(&bytes)?)
}
