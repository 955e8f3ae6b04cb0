//! Minecraft's water is blocks, and the game's must be held. Each body of it becomes the sea or a pond where it can.

use glam::{IVec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::METRE;
use super::import::Mapped;
use crate::build::{Build, MAX_POND, Op, Refusal, Transaction};
use crate::catalog::Placement;
use crate::rules::water;
use crate::space::Side;

/// After this many ponds have leaked, no more are tried. Each try may look at half a million cells.
const MAX_LEAKS: usize = 16;
/// A schematic that is narrower than this many metres has no sea.
const NARROWEST_SEA: i32 = 16;

/// Adds the water to a build that has all the other blocks. Gives how many blocks of it stayed blocks.
pub(super) fn pour(mapped: &Mapped, build: &mut Build) -> Result<usize, Refusal> {
    let is_water = |position: IVec3| mapped.at(position).is_some_and(|target| target.placement == Placement::Water);
    let runs = mapped.grid.runs().filter(|&(first, ..)| is_water(first));
    let (mut seen, mut leaks, mut loose) = (FxHashSet::default(), 0, Vec::new());
    for start in runs.map(|(first, ..)| first) {
        if !seen.insert(start) {
            continue;
        }
        let (mut body, mut next) = (vec![start], 0);
        while let Some(&position) = body.get(next) {
            let beside = Side::ALL.into_iter().map(|side| position + side.step());
            body.extend(beside.filter(|&other| is_water(other) && seen.insert(other)));
            next += 1;
        }
        if let Some(level) = sea_level(mapped, &body).filter(|_| build.sea() == 0 && !build.has_ponds()) {
            build.replay(Op::Sea { from: 0, to: level });
        } else if leaks < MAX_LEAKS && is_enclosed(mapped, &body) {
            leaks += usize::from(!fill_pond(mapped, &body, build));
        }
        loose.extend(body);
    }
    loose.retain(|&position| !water::is_wet(build, mapped.corner_of(position)));
    loose.iter().try_for_each(|&position| mapped.add(build, position, 1))?;
    Ok(loose.len())
}

fn highest(body: &[IVec3]) -> IVec3 {
    body.iter().copied().max_by_key(|position| position.y).unwrap_or_default()
}

/// The level in cells of the sea that a body of water is. It must reach all four sides, and have no air below its top.
fn sea_level(mapped: &Mapped, body: &[IVec3]) -> Option<u16> {
    let ([least, greatest], size) = (mapped.grid.corners, mapped.grid.size());
    let reached = [IVec3::min, IVec3::max].map(|further| body.iter().copied().reduce(further).unwrap_or_default().xz());
    if size.xz().min_element() < NARROWEST_SEA || reached != [least.xz(), greatest.xz()] {
        return None;
    }
    let depth = highest(body).y + 1 - least.y;
    let below =
        mapped.grid.runs().filter(|(first, ..)| first.y < least.y + depth).map(|(.., length)| length).sum::<i32>();
    (below == size.with_y(depth).element_product()).then_some((depth * METRE) as u16)
}

/// Whether a body of water is small enough for a pond, and has no air beside or beneath it.
fn is_enclosed(mapped: &Mapped, body: &[IVec3]) -> bool {
    let is_closed = |position: IVec3| position.y < mapped.grid.corners[0].y || mapped.at(position).is_some();
    let sides = || Side::ALL.into_iter().filter(|&side| side != Side::Up);
    body.len() * METRE.pow(3) as usize <= MAX_POND
        && body.iter().all(|&position| sides().all(|side| is_closed(position + side.step())))
}

/// Fills a body's hollow, and says whether it could. A fence or the like may let the water out into the air.
fn fill_pond(mapped: &Mapped, body: &[IVec3], build: &mut Build) -> bool {
    let mut transaction = Transaction::new(build);
    let is_held = water::fill(&mut transaction, mapped.corner_of(highest(body)) + IVec3::Y).is_ok();
    let is_in_the_air =
        |op: &Op| matches!(op, Op::Pond { cell, .. } if mapped.at(cell.0 / METRE + mapped.grid.corners[0]).is_none());
    let is_filled = is_held && !transaction.ops().iter().any(is_in_the_air);
    if is_filled {
        transaction.commit();
    }
    is_filled
}
