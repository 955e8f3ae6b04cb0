//! A viewer that uses only the library. It draws a build's textured meshes from above into a picture, and says
//! what is in the middle: `cargo run --no-default-features --example viewer BUILD.ron OUT.png`.

use std::error::Error;
use std::fs::File;

use blockyard::build::Build;
use blockyard::catalog::Picture;
use blockyard::files::{Document, Packs};
use blockyard::glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use blockyard::mesh::{SectionMesh, obstacles, sections};
use blockyard::rules::pick;
use blockyard::space::Ray;

/// The length of the picture's longer side, in pixels.
const LONGER_SIDE: f32 = 768.0;
const GRASS: [u8; 3] = [134, 184, 97];

#[derive(Clone, Copy)]
struct Vertex {
    /// X and Z are in pixels, and Y is the height in metres.
    position: Vec3,
    uv: Vec2,
    /// The colour that the texture is multiplied by, from 0 to 1.
    tint: Vec3,
}

/// A picture that keeps the highest surface in each pixel.
struct Canvas {
    size: UVec2,
    colours: Vec<[u8; 3]>,
    heights: Vec<f32>,
}

impl Canvas {
    fn new(size: UVec2) -> Self {
        let pixels = size.element_product() as usize;
        Self { size, colours: vec![GRASS; pixels], heights: vec![f32::MIN; pixels] }
    }

    fn draw_triangle(&mut self, [a, b, c]: [Vertex; 3], texture: &Picture) {
        let [pa, pb, pc] = [a, b, c].map(|vertex| vertex.position.xz());
        let area = (pb - pa).perp_dot(pc - pa);
        let (first, end) = (pa.min(pb).min(pc).as_uvec2(), pa.max(pb).max(pc).ceil().as_uvec2().min(self.size));
        for pixel in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| UVec2::new(x, y))) {
            let point = pixel.as_vec2() + 0.5;
            let weight = |from: Vec2, to: Vec2| (to - from).perp_dot(point - from) / area;
            let [wa, wb, wc] = [weight(pb, pc), weight(pc, pa), weight(pa, pb)];
            let height = a.position.y * wa + b.position.y * wb + c.position.y * wc;
            let index = (pixel.y * self.size.x + pixel.x) as usize;
            if area != 0.0 && wa.min(wb).min(wc) >= 0.0 && height > self.heights[index] {
                let [red, green, blue, alpha] = texture.sample(a.uv * wa + b.uv * wb + c.uv * wc);
                if alpha >= 128 {
                    let tint = a.tint * wa + b.tint * wb + c.tint * wc;
                    self.colours[index] = (Vec3::from([red, green, blue].map(f32::from)) * tint).as_u8vec3().into();
                    self.heights[index] = height;
                }
            }
        }
    }
}

fn draw(build: &Build) -> Canvas {
    let metres = build.cells().bounds().size().xz();
    let pixels_a_metre = LONGER_SIDE / metres.max_element();
    let scale = Vec3::new(pixels_a_metre, 1.0, pixels_a_metre);
    let to_sun = Vec3::new(-0.5, 0.8, 0.4).normalize();
    let mut canvas = Canvas::new((metres * pixels_a_metre).as_uvec2());
    for section in sections(build) {
        for buffers in SectionMesh::of(build, section).buffers() {
            let points: Vec<_> = buffers.texture_points().collect();
            let vertex = |index: u32| {
                let index = index as usize;
                let [red, green, blue, ambient] = buffers.colours[index].map(|level| f32::from(level) / 255.0);
                let light = 0.55 * ambient + 0.45 * Vec3::from(buffers.normals[index]).dot(to_sun).max(0.0);
                Vertex {
                    position: (section.origin().corner() + Vec3::from(buffers.positions[index])) * scale,
                    uv: points[index].uv,
                    tint: Vec3::new(red, green, blue) * light,
                }
            };
            for triangle in buffers.indices.as_chunks::<3>().0 {
                let texture = &build.catalog().textures()[points[triangle[0] as usize].texture];
                canvas.draw_triangle(triangle.map(vertex), texture);
            }
        }
    }
    canvas
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [input, output] = &arguments[..] else { return Err("name a build to read, and a PNG to write".into()) };
    let build = Document::load(input.as_ref(), &Packs::default())?.build;

    let canvas = draw(&build);
    let mut encoder = png::Encoder::new(File::create(output)?, canvas.size.x, canvas.size.y);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(canvas.colours.as_flattened())?;

    let bounds = build.cells().bounds();
    let downwards = Ray::new(bounds.centre().with_y(bounds.max.y), Vec3::NEG_Y);
    let in_the_middle = pick(&build, downwards, bounds.max.y).and_then(|hit| hit.block);
    let kind = in_the_middle.and_then(|block| build.catalog().get(block.kind));
    println!("In the middle: {}", kind.map_or("the ground", |kind| kind.name()));
    println!("Shapes to collide with: {}", obstacles(&build, build.cells()).len());
    Ok(())
}
