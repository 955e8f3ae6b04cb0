//! Random edits of every kind, and the checks that a build must pass after any of them.

use std::collections::HashSet;

use glam::IVec3;
use strum::IntoEnumIterator;

use super::{Dice, custom};
use crate::build::{Block, Build, Group, Hour, LayerName, Transaction};
use crate::catalog::Colour;
use crate::catalog::house::WALLS;
use crate::edit::{Edit, EditDiscriminants, Layout, Mirror, Pin, Shape, selection};
use crate::files::{Document, Packs};
use crate::rules::knight::Knight;
use crate::rules::land::{Earthworks, Sculpting, Stroke};
use crate::rules::stack::{Hanging, settle_all};
use crate::rules::{house, water};
use crate::session::{Command, Order};
use crate::space::{Cell, CellBox, Orientation, Side};

const KINDS: [&str; 25] = [
    "voxel",
    "voxel",
    "voxel",
    "cube",
    "bar",
    "plank",
    "fence",
    "door",
    "house",
    "house",
    "cushion",
    "coin",
    "knight",
    "bomb",
    "glass",
    "sapling",
    "coffer",
    "urn",
    "earth",
    "path",
    "torch",
    "keep",
    "bed",
    "lantern",
    "large-rug",
];

/// A random edit that has a fair chance of being applied to the build.
///
/// The sorts of edit come from [`Edit`] itself, and the match below has no wildcard. So a new sort does not compile
/// until it can be generated here.
pub(crate) fn any_edit(dice: &mut Dice, build: &Build) -> Edit {
    let mut sorts: Vec<_> = EditDiscriminants::iter().collect();
    // Without more placing than removing, the build would stay nearly empty.
    sorts.extend([EditDiscriminants::Place; 7]);
    // A pond can be filled only in a basin that has been made and drained.
    sorts.extend([EditDiscriminants::FillPond, EditDiscriminants::DrainPond]);
    let (sort, old, new) = (dice.pick(&sorts), existing_block(dice, build), new_block(dice, build));
    let catalog = build.catalog();
    let around = selection::in_box(build, old.room(catalog).grown(dice.below(3) as i32)).unwrap();
    let group = around.unwrap_or_else(|| Group::of(old, catalog));
    match sort {
        EditDiscriminants::Place => Edit::Place(new),
        EditDiscriminants::Remove => Edit::Remove(old),
        EditDiscriminants::Move => Edit::Move(old, old.moved_to(new.at)),
        EditDiscriminants::Use => Edit::Use(old),
        EditDiscriminants::PlaceGroup => Edit::PlaceGroup(group.moved_to(new.at)),
        EditDiscriminants::RemoveGroup => Edit::RemoveGroup(group),
        EditDiscriminants::MoveGroup => {
            let turned = group.transformed(Orientation::new(Side::Up, dice.below(2) as u8), catalog).unwrap();
            let to = turned.moved_to(group.cells().min + offset(dice, 3).max(IVec3::new(-3, 0, -3)));
            Edit::MoveGroup(group, to)
        }
        EditDiscriminants::Exchange => Edit::Exchange(group, Group::of(new.moved_to(old.at), catalog)),
        EditDiscriminants::Lay => {
            Edit::Lay(Layout::new(dice.pick(&[Shape::Line, Shape::Wall, Shape::Box]), new, new.at + offset(dice, 3)))
        }
        EditDiscriminants::Paint => Edit::Paint(group, dice.pick(&[None, Some(new.colour)])),
        EditDiscriminants::Replace => Edit::Replace(group, new),
        EditDiscriminants::Grow => Edit::Grow(dice.pick(&Side::ALL)),
        EditDiscriminants::Gravity => Edit::Gravity(!build.gravity()),
        EditDiscriminants::Hour => Edit::Hour(Hour::default().later_by(dice.pick(&[-7.0, 0.0, 4.5]))),
        EditDiscriminants::Weld => Edit::Weld(old, build.touching(old.room(catalog)).last().unwrap_or(old)),
        EditDiscriminants::Unweld => Edit::Unweld(build.blocks().find(|block| block.weld.is_some()).unwrap_or(old)),
        EditDiscriminants::Strike => Edit::Strike(old),
        EditDiscriminants::Step => {
            let steps = build.blocks().filter_map(|legs| Some((legs, Knight::on(build, legs).ok()?)));
            let steps: Vec<_> =
                steps.flat_map(|(legs, knight)| Vec::from_iter(knight.steps(legs.at).map(|to| (legs, to)))).collect();
            let (legs, to) = if steps.is_empty() { (old, new.at) } else { dice.pick(&steps) };
            Edit::Step(legs, to)
        }
        EditDiscriminants::UpdateKinds => {
            let spec = format!(r#"(name: "coffer", size: ({}, 1, 1), texture: "coffer.png")"#, 1 + dice.below(3));
            Edit::UpdateKinds(vec![custom(&spec)])
        }
        EditDiscriminants::AddKinds => {
            Edit::AddKinds(vec![custom(r#"(name: "urn")"#), custom(r#"(name: "coffer", size: (2, 1, 1))"#)])
        }
        EditDiscriminants::Mirrored => {
            Edit::Mirrored(Mirror::east_west(2 * old.at.0.x), Box::new(any_edit(dice, build)))
        }
        EditDiscriminants::Sculpt => {
            use Sculpting::*;
            let soil = super::kind(dice.pick(&["earth", "sand"]));
            let mut stroke = Stroke::new(dice.pick(&[Raise, Raise, Raise, Lower, Smooth, Level, Paint, Tunnel]), soil);
            Edit::Sculpt(stroke.step(build, new.at.centre(), 1.0, 1.5))
        }
        EditDiscriminants::Sea => Edit::Sea(dice.pick(&[0, 0, 1, 3])),
        EditDiscriminants::FillPond => {
            let beside_land = build.blocks().filter(|block| build.is_land(block.at)).map(|land| land.at + IVec3::X);
            let is_in_a_basin = |&cell: &Cell| [IVec3::Z, -IVec3::Z].iter().all(|&step| build.is_land(cell + step));
            let mut dry = beside_land
                .filter(is_in_a_basin)
                .filter(|&cell| water::can_flow_into(build, cell) && !build.is_pond(cell));
            dry.next().map_or_else(|| Edit::Batch(basin(Cell(new.at.0.with_y(0)))), Edit::FillPond)
        }
        EditDiscriminants::DrainPond => Edit::DrainPond(build.pond_cells_in(build.cells()).next().unwrap_or(old.at)),
        EditDiscriminants::Pin => {
            let pin = dice.pick(&[Some(Pin::Door), Some(Pin::Window), Some(Pin::Blank), None]);
            Edit::Pin(build.houses_in(build.cells()).last().unwrap_or(old), dice.pick(&WALLS), pin)
        }
        EditDiscriminants::Partition => {
            let sides = build.houses_in(build.cells()).flat_map(|house| WALLS.map(|side| (house, side)));
            let joined = sides.filter(|&(house, side)| build.house_beside(house, side).is_some()).last();
            joined.map_or_else(
                || two_rooms(new.at),
                |(house, side)| Edit::Partition(house, side, !house.partitions.has(side)),
            )
        }
        EditDiscriminants::Continued => Edit::Continued(Box::new(any_edit(dice, build))),
        EditDiscriminants::Batch => Edit::Batch((0..2 + dice.below(2)).map(|_| any_edit(dice, build)).collect()),
    }
}

/// The edit that builds two houses with a partition between them.
fn two_rooms(near: Cell) -> Edit {
    let [first, second] = [0, 4].map(|x| super::block("house", (near.0 / 4 * 4 + IVec3::X * x).into()));
    Edit::Batch(vec![Edit::Place(first), Edit::Place(second), Edit::Partition(first, Side::East, true)])
}

/// The edits that heap a bank of earth around two cells, and fill them with a pond.
fn basin(corner: Cell) -> Vec<Edit> {
    let hollow = CellBox::new(corner + IVec3::new(1, 0, 1), IVec3::new(2, 1, 1));
    let bank = CellBox::new(corner, IVec3::new(4, 1, 3)).cells().filter(|&cell| !hollow.contains(cell));
    let earth = bank.map(|cell| super::block("earth", cell.0.into())).collect();
    vec![Edit::Sculpt(Earthworks::new(hollow.cells().collect(), earth)), Edit::FillPond(hollow.min)]
}

/// A random edit, undo, redo, or order for a knight.
pub(crate) fn any_command(dice: &mut Dice, build: &Build) -> Command {
    let legs = build.blocks().find(|block| build.catalog()[block.kind].climbs().is_some());
    match (dice.below(20), legs) {
        (0..5, _) => Command::Undo,
        (5..7, _) => Command::Redo,
        (7, Some(legs)) => Command::Order(legs, Order::Wander),
        _ => any_edit(dice, build).into(),
    }
}

/// Up to `most` cells either way on each axis.
fn offset(dice: &mut Dice, most: usize) -> IVec3 {
    IVec3::from([0; 3].map(|_| dice.below(2 * most + 1) as i32 - most as i32))
}

fn existing_block(dice: &mut Dice, build: &Build) -> Block {
    build.blocks().nth(dice.below(build.count().max(1) as usize)).unwrap_or_else(|| super::block("voxel", [6, 0, 6]))
}

/// A block near one that is in the build, so that most blocks touch others.
fn new_block(dice: &mut Dice, build: &Build) -> Block {
    let catalog = build.catalog();
    let kind = catalog.find(dice.pick(&KINDS)).unwrap_or(super::kind("voxel"));
    let near = (existing_block(dice, build).at + offset(dice, 3)).0.max(IVec3::ZERO);
    let lattice = catalog[kind].lattice();
    Block::new(kind, Cell(near / lattice * lattice), Colour([dice.below(3) as u8 * 100; 3]))
}

/// Checks all that must hold of any build: no overlaps, no outdated kinds, houses that keep their rules, nothing
/// that gravity would move, and a file that opens as the same blocks.
pub(crate) fn assert_valid(build: &Build) {
    let (catalog, mut taken) = (build.catalog(), HashSet::new());
    for block in build.blocks() {
        let (kind, room): (_, CellBox) = (build.kind_of(block).unwrap(), block.room(catalog));
        let is_alone = |cell| taken.insert((cell, LayerName::of(kind))) && build.alike_at(kind, cell) == Some(block);
        assert!(build.cells().encloses(room) && room.cells().all(is_alone), "{block:?} overlaps");
        assert!(build.in_the_way_of(block).eq([block]), "{block:?} is land in a house");
        assert!(catalog.is_current(block.kind), "{block:?} is of an outdated kind");
    }
    assert_eq!(build.blocks().count() as u64, build.count());
    house::assert_rules_hold(build);
    if build.gravity() {
        let mut copy = build.clone();
        let mut transaction = Transaction::new(&mut copy);
        settle_all(&mut transaction, Hanging::Falls).unwrap();
        assert_eq!(transaction.effects.motions, [], "nothing is left in the air");
    }
    let reopened = Document::from_ron(&Document::new(build.clone()).to_ron().unwrap(), &Packs::default()).unwrap();
    let (found, expected) = (super::placed(&reopened.build), super::placed(build));
    assert_eq!((found, reopened.fallen), (expected, 0), "what is saved opens as it was");
    assert_eq!(reopened.build.sea(), build.sea());
    // A file has one cell of each pond, and the pond is filled from there. So this fails if any pond is not held.
    let wet = |build: &Build| build.pond_cells_in(build.cells()).collect::<Vec<_>>();
    assert_eq!((wet(&reopened.build), &reopened.dry_ponds), (wet(build), &Vec::new()), "ponds never hang in the air");
    assert!(wet(build).into_iter().all(|cell| water::can_flow_into(build, cell)), "blocks displace water");
    let welds = |build: &Build| build.blocks().map(|block| block.weld).collect::<Vec<_>>();
    assert_eq!(welds(&reopened.build), welds(build), "each weld number belongs to one whole piece");
}
