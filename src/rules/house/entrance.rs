//! Gives buildings a way in. A *building* is all the houses that are joined to each other.

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::site::Site;
use super::{SIZE, starting_at, style};
use crate::build::{Block, Build};
use crate::catalog::house::WALLS;
use crate::space::{Cell, Side};

/// A search for a door gives up after this many houses, so that an edit's cost does not grow with its building.
const MAX_SEARCHED: usize = 200;

/// For each building of these houses that has no front door but could have one, the wall that should get it.
pub(super) fn missing_doors(build: &Build, houses: impl Iterator<Item = Cell>) -> Vec<Site> {
    // Each house that has been seen, with the house from which its search began.
    let mut searches = FxHashMap::<Cell, Cell>::default();
    let mut building_without_a_door = |first: Block| {
        let (mut building, mut next) = (vec![first], 0);
        if searches.contains_key(&first.at) {
            return None;
        }
        searches.insert(first.at, first.at);
        while let Some(&house) = building.get(next) {
            if next == MAX_SEARCHED || has_a_front_door(build, house) {
                return None;
            }
            // Doors are mostly on the ground floor, so the way down is tried first.
            for other in Side::ALL.into_iter().rev().filter_map(|side| build.house_beside(house, side)) {
                match searches.insert(other.at, first.at) {
                    None => building.push(other),
                    Some(earlier) if earlier != first.at => return None,
                    Some(_) => {}
                }
            }
            next += 1;
        }
        Some(building)
    };
    let buildings = houses.filter_map(|at| building_without_a_door(starting_at(build, at)?));
    let best_wall = |building: Vec<Block>| {
        let walls = building.into_iter().flat_map(|house| front_walls(build, house).map(move |site| (house, site)));
        let possible =
            walls.filter(|&(house, site)| !house.pinned.has(site.side) && can_have_a_door(build, house, site));
        possible.map(|(_, site)| site).min_by_key(|site| (site.at.0.y, site.side != Side::South, site.hash()))
    };
    buildings.filter_map(best_wall).collect()
}

/// A new house that will stand alone, with its front door on one side. If no door suits that wall once the house is
/// there, the solver chooses again as it does for any detail.
pub(crate) fn with_its_door_on(build: &Build, house: Block, side: Side) -> Option<Block> {
    let is_alone = Side::ALL.into_iter().all(|side| build.house_beside(house, side).is_none());
    let style = style(build, house).filter(|_| is_alone && house.details == Default::default() && side.axis() != 1)?;
    let (door, _) = (0..).zip(&style.details).find(|(_, detail)| detail.is_entrance() && detail.stands_alone())?;
    let mut facing = house;
    facing.details.0[side as usize] = door;
    Some(facing)
}

/// The walls of a house that do not look onto another house's top. A door onto a terrace is no way in.
fn front_walls(build: &Build, house: Block) -> impl Iterator<Item = Site> {
    let is_front = move |side: &Side| starting_at(build, house.at + (side.step() - IVec3::Y) * SIZE).is_none();
    WALLS.into_iter().filter(is_front).map(move |side| Site { at: house.at, side })
}

fn has_a_front_door(build: &Build, house: Block) -> bool {
    style(build, house).is_some_and(|style| {
        let is_a_door = |site: &Site| style.details[usize::from(site.choice(house))].is_entrance();
        front_walls(build, house).filter(is_a_door).any(|site| site.shown(build, house, style).is_some())
    })
}

fn can_have_a_door(build: &Build, house: Block, site: Site) -> bool {
    style(build, house).is_some_and(|style| {
        let surroundings = site.surroundings(build, style);
        style
            .details
            .iter()
            .any(|detail| detail.is_entrance() && detail.stands_alone() && surroundings.allow(build, detail))
    })
}
