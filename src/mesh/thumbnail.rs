//! A small picture of a whole build on a lawn or in the sea, drawn without a GPU.

use glam::{Mat3, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::canvas::{Canvas, Point, SUPERSAMPLING};
use super::land::LAWN;
use super::{SectionMesh, WATER, sections};
use crate::build::Build;
use crate::catalog::Colour;
use crate::rules::water;
use crate::space::{Bounds, CellBox, Side};

/// Once more than this many triangles have been drawn, the remaining sections are left out.
const MAX_TRIANGLES: usize = 4_000_000;
const SOIL: Colour = Colour::hex(0x9a7b58);

/// Draws a build in a picture of `size` pixels. The pixels are sRGB and alpha, row by row from the top.
pub(crate) fn thumbnail(build: &Build, size: UVec2) -> Vec<[u8; 4]> {
    let view = Mat3::from_rotation_x(0.5) * Mat3::from_rotation_y(0.55);
    let sea = water::top_of_the_sea(build);
    let subject = build.reach().into_iter().chain(sea).reduce(CellBox::union);
    let subject = subject.unwrap_or(build.cells().beside(Side::Down)).bounds();
    let margin = 0.4 + subject.size().max_element() / 40.0;
    // With a sea, the slab is water, and its top is just under the water that is meshed.
    let floor = water::sea_surface(build).map_or(0.0, |surface| surface - 0.05);
    let lawn = Bounds::new((subject.min - margin).with_y(-margin / 2.0), (subject.max + margin).with_y(floor));
    // The points that must be in view are raised to include roofs, which stand above the build's box. They are also
    // pulled towards the middle, because the top corners of the box are mostly empty.
    let top = subject.centre().with_y(subject.max.y + if build.has_houses() { 1.5 } else { 0.0 });
    let peaks = subject.face(Side::Up).map(|corner| corner.lerp(top, 0.35).with_y(top.y));
    let seen = lawn.face(Side::Down).into_iter().chain(peaks).map(|corner| (view * corner).xy());
    let (min, max) = seen.fold((Vec2::MAX, Vec2::MIN), |(min, max), corner| (min.min(corner), max.max(corner)));
    let samples = size.as_vec2() * SUPERSAMPLING as f32;
    let scale = (samples * 0.94 / (max - min)).min_element();
    let point = |position: Vec3, normal: Vec3, colour: Colour, ambient: f32, uv: Vec2| {
        let seen = view * position;
        let at = (seen.xy() - min.midpoint(max)) * Vec2::new(scale, -scale) + samples / 2.0;
        let light = (0.55 + 0.55 * normal.dot(Vec3::new(-0.3, 0.7, 0.65)).max(0.0)) * (0.5 + 0.5 * ambient);
        Point { at: at.extend(seen.z), uv, tint: colour.linear() * light }
    };

    let (mut canvas, mut drawn) = (Canvas::new(size.as_usizevec2()), 0);
    for side in Side::ALL {
        let colour = match side {
            _ if sea.is_some() => WATER,
            Side::Up => LAWN,
            _ => SOIL,
        };
        let [a, b, c, d] = lawn.face(side).map(|corner| point(corner, side.normal(), colour, 1.0, Vec2::ZERO));
        [[a, b, c], [a, c, d]].into_iter().for_each(|corners| canvas.triangle(corners, None));
    }
    for section in sections(build) {
        for buffers in SectionMesh::of(build, section).buffers() {
            for triangle in buffers.indices.as_chunks::<3>().0 {
                let corners = triangle.map(|index| index as usize).map(|index| {
                    let ([r, g, b, ambient], [u, v]) = (buffers.colours[index], buffers.uvs[index]);
                    let position = section.origin().corner() + Vec3::from(buffers.positions[index]);
                    point(
                        position,
                        buffers.normals[index].into(),
                        Colour([r, g, b]),
                        f32::from(ambient) / 255.0,
                        Vec2::new(u, v),
                    )
                });
                canvas.triangle(
                    corners,
                    Some(&build.catalog().textures()[buffers.textures[triangle[0] as usize][0] as usize]),
                );
            }
            drawn += buffers.indices.len() / 3;
        }
        if drawn > MAX_TRIANGLES {
            break;
        }
    }
    canvas.pixels()
}
