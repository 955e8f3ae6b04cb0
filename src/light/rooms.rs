//! The light inside houses.
//!
//! To the flood a house is opaque, because its walls take no cells. Its room is lit directly instead, by the windows,
//! doors and lamps of the houses that share the room. Nothing is stored, so a room that is never looked into costs
//! nothing.

use glam::{Vec3, Vec4};

use super::lamps::colours_of;
use super::{Brightness, LightGrid};
use crate::build::{Block, Build};
use crate::catalog::house::{SIZE, WALLS, facing_axes};
use crate::space::{CELL, Cell, CellBox};

/// How many houses away a window or a lamp can be and still light a room.
const HOUSES_REACHED: i32 = 2;
/// The same in cells, and in metres.
pub(crate) const ROOM_REACH: i32 = HOUSES_REACHED * SIZE;
const RANGE: f32 = ROOM_REACH as f32 * CELL;
/// The light of a room that has no lamp. It is what the house's windows show at night.
const HEARTH_GLOW: Vec4 = Vec4::new(0.24, 0.175, 0.085, 0.0);
/// The warm light that a room's floor and walls give back for each unit of daylight.
const BOUNCE: Vec4 = Vec4::new(0.2, 0.125, 0.03, 0.0);
/// How much daylight comes in for each square metre of an opening, and the least and most for one opening.
const DAYLIGHT: f32 = 5.0;
const DAYLIGHT_RANGE: [f32; 2] = [1.0, 2.0];

/// All that lights one house's room.
#[derive(Clone, Debug)]
pub(crate) struct RoomLight {
    /// Each source's place, and its light in [channels](Brightness::channels).
    sources: Vec<(Vec3, Vec4)>,
}

impl RoomLight {
    /// With no light for the outdoors, every window has the open sky.
    pub(crate) fn of(build: &Build, outdoors: Option<&LightGrid>, house: Block) -> Self {
        let (mut houses, mut next) = (vec![house], 0);
        while let Some(&from) = houses.get(next) {
            for other in WALLS.into_iter().filter_map(|side| build.open_neighbour(from, side)) {
                if (other.at.0 - house.at.0).abs().max_element() <= ROOM_REACH && !houses.contains(&other) {
                    houses.push(other);
                }
            }
            next += 1;
        }
        let daylight = houses.iter().flat_map(|&house| openings(build, outdoors, house));
        Self { sources: daylight.chain(houses.iter().flat_map(|&house| lamps_in(build, house))).collect() }
    }

    pub(crate) fn at(&self, point: Vec3) -> Brightness {
        let faded = |&(place, light): &(Vec3, Vec4)| light * (1.0 - place.distance(point) / RANGE).max(0.0).powi(2);
        let sum = self.sources.iter().map(faded).sum::<Vec4>() + HEARTH_GLOW;
        let sum = sum + BOUNCE * sum.w.min(1.0);
        // Many sources together come ever nearer to full brightness, and lamps keep their hue as they do.
        let eased = |total: f32| (1.0 - (-total).exp()) / total.max(1e-6);
        Brightness { sky: sum.w * eased(sum.w), lamps: sum.truncate() * eased(sum.truncate().max_element()) }
    }
}

/// The middle of each of a house's windows and doors, with the daylight that is outside it.
fn openings(build: &Build, outdoors: Option<&LightGrid>, house: Block) -> impl Iterator<Item = (Vec3, Vec4)> {
    let (style, centre) = (build.catalog()[house.kind].house(), house.frame(build.catalog()).centre);
    let details = style
        .into_iter()
        .flat_map(move |style| WALLS.map(|side| (side, &style.details[usize::from(house.details.0[side as usize])])));
    details.flat_map(move |(side, detail)| {
        detail.windows.iter().chain(&detail.door).map(move |opening| {
            let place = centre + facing_axes(side) * opening.centre().extend(1.0);
            let outside = Cell::containing(place + side.normal() * CELL / 2.0);
            let sky = outdoors.map_or(1.0, |light| light.at(outside).map_or(0.0, |brightness| brightness.sky));
            (place, Vec4::W * sky * (DAYLIGHT * opening.area()).clamp(DAYLIGHT_RANGE[0], DAYLIGHT_RANGE[1]))
        })
    })
}

/// The middle of each lamp that begins in a house, with its light.
pub(super) fn lamps_in(build: &Build, house: Block) -> impl Iterator<Item = (Vec3, Vec4)> {
    let room: CellBox = house.cells(build.catalog());
    let blocks = build.objects_in(room).chain(build.flats_in(room)).filter(move |block| room.contains(block.at));
    blocks.filter(|block| build.catalog()[block.kind].may_give_light()).filter_map(|block| {
        let colour = colours_of(build, block).map(|colour| colour.linear()).reduce(Vec3::max)?;
        Some((block.frame(build.catalog()).centre, colour.extend(0.0)))
    })
}
