//! Packs the houses of one lot. A house's shell, trim and room have light at each vertex. Its details are instances,
//! each with the light at its middle.

use std::rc::Rc;

use glam::{IVec3, Vec3};

use super::instances::Instancer;
use super::polygons::{PolygonPacker, Use};
use super::vertex::Instance;
use super::{LevelOfDetail, PackedSection};
use crate::build::{Block, Build};
use crate::catalog::house::{Layer, SIZE, Sink, Spot, draw_faces};
use crate::catalog::{Corner, Paint};
use crate::light::{LightGrid, RoomLight};
use crate::mesh::lighting::light_on;
use crate::mesh::polygon::{Coating, PolygonSink};
use crate::mesh::shifted;
use crate::rules::house;
use crate::space::{Bounds, LotPos, Side};

/// The space around a house's centre in which trim lies against a wall, so that it is not missed if it is left out.
/// Railings, posts and chimneys stand clear of this, where they are seen against the sky.
const CLOSE_TO_THE_WALLS: Bounds = Bounds { min: Vec3::new(-1.13, -1.01, -1.13), max: Vec3::new(1.13, 1.01, 1.13) };

impl PackedSection {
    pub(super) fn of_houses(build: &Build, lot: LotPos, light: Option<&LightGrid>, level: LevelOfDetail) -> Self {
        let (catalog, mut section) = (build.catalog(), Self::default());
        let (mut polygons, mut instancer) = (PolygonPacker::new(Use::InPlace(light)), Instancer::new());
        for block in house::starting_in(build, lot.cells()).filter(|&block| !build.is_cut_away(block)) {
            // Each house is a cluster of its own, because its neighbours often hide it.
            let (centre, cluster) = (block.frame(catalog).centre, block.at.0 / SIZE);
            let is_cut_open = build.is_cut_open(block);
            let room = (level == LevelOfDetail::Full || is_cut_open).then(|| house::room(build, block)).flatten();
            (polygons.cluster, polygons.room) = (cluster, None);
            let outside: &mut Sink = &mut |layer, corners, paint| {
                polygons.trim_zone = (layer != Layer::Shell).then(|| CLOSE_TO_THE_WALLS.shifted(centre));
                polygons.add(&shifted(corners, centre), Coating::of(catalog, block, paint));
            };
            match &room {
                Some(room) => house::draw_pierced(build, block, room, outside),
                None => house::draw_without_details(build, block, outside),
            }
            polygons.trim_zone = None;
            for (detail, facing, offset) in house::shown_details(build, block).filter(|_| !is_cut_open) {
                if let Some(room) = room.filter(|_| matches!(detail.on, Some(Spot::Roof | Spot::Eave))) {
                    detail.draw(facing, &mut |_, corners, paint| {
                        let coating = Coating::of(catalog, block, paint);
                        room.ceiling
                            .parts_over(corners)
                            .iter()
                            .for_each(|part| polygons.add(&shifted(part, centre), coating));
                    });
                    continue;
                }
                let faces = if room.is_some() { &detail.surround } else { &detail.faces };
                let draw = |_: &_, packer: &mut PolygonPacker| {
                    packer.trim_zone = Some(CLOSE_TO_THE_WALLS);
                    draw_faces(faces, facing, &mut |_, corners, paint| {
                        packer.add(corners, Coating::of(catalog, block, paint))
                    });
                };
                let (place, key) = (centre + offset, (block.kind, std::ptr::from_ref(faces), facing));
                let light = |own: Bounds| light_on(light, place + own.centre(), facing.normal());
                instancer.add(key, cluster, draw, |own| Instance::new(place, block.colour, light(own)));
                draw_faces(if room.is_some() { &detail.glass } else { &[] }, facing, &mut |_, corners, paint| {
                    polygons.add(&shifted(corners, place), Coating::of(catalog, block, paint));
                });
            }

            // A room is a cluster of its own, so that it is skipped when its house's walls hide it.
            polygons.cluster = cluster + IVec3::Y * 16;
            let Some(room) = room else {
                section.occluders.push(block.cells(catalog));
                if level == LevelOfDetail::Medium {
                    close_off(build, block, light, &mut polygons);
                }
                continue;
            };
            polygons.room = Some(Rc::new(RoomLight::of(build, light, block)));
            room.draw(&mut |_, corners, paint| {
                polygons.add(&shifted(corners, centre), Coating::of(catalog, block, paint))
            });
            section.thin_occluders.extend(room.occluders().map(|own| own.shifted(centre)));
            section.leaves.extend(if is_cut_open { Vec::new() } else { house::leaves(build, block, &room) });
        }
        Self { free: polygons.finish(), models: instancer.finish(), ..section }
    }
}

/// Adds a plain wall or ceiling wherever a house with no room of its own may be looked into from a house of another
/// lot. Its shell cannot be seen from inside, so the sky would show there.
fn close_off(build: &Build, block: Block, light: Option<&LightGrid>, polygons: &mut PolygonPacker) {
    let Some(style) = build.catalog()[block.kind].house() else { return };
    let own = block.cells(build.catalog()).bounds();
    for side in Side::ALL {
        let Some(next) = build.house_beside(block, side).filter(|next| LotPos::of(next.at) != LotPos::of(block.at))
        else {
            continue;
        };
        polygons.room = Some(Rc::new(RoomLight::of(build, light, next)));
        // Under two roofs the wall goes up to the ridge.
        let top = house::peak(build, block).zip(house::peak(build, next)).map(|(a, b)| a.y.min(b.y) - 0.05);
        let inside = Bounds { min: own.min + 0.02, max: own.max - 0.02 };
        let mut points = inside.face(side).to_vec();
        if let Some(top) = top {
            let is_high = |index: usize| points[index % 4].y > own.centre().y;
            let first = (0..4).find(|&index| is_high(index) && is_high(index + 1)).unwrap_or(0);
            points.insert(first + 1, points[first].midpoint(points[(first + 1) % 4]).with_y(top));
        }
        let corners: Vec<_> = points.into_iter().map(|point| (Corner::plain(point, side.normal()), 200)).collect();
        polygons.add(&corners, Coating::of(build.catalog(), block, Paint { texture: None, ..style.rooms.walls }));
    }
}
