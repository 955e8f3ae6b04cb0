//! Where light comes from: sprites that glow, faces that are lamps, and the windows of houses.

use glam::{IVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::levels::Levels;
use super::opacity::OpaqueCells;
use super::rooms::lamps_in;
use crate::build::{Block, Build};
use crate::catalog::house::facing_axes;
use crate::catalog::{Colour, Face, Kind};
use crate::rules::{form_of, house};
use crate::space::{Bounds, CELL, Cell, CellBox, Side};

/// The light of a house's windows, whose own colour is that of their glass by day.
const WINDOW_LIGHT: Colour = Colour::hex(0x96703e);
/// The share of a lamp's light that its house's windows pass on.
const THROUGH_A_WINDOW: f32 = 0.7;
/// A linear colour is counted in this many parts. Whole numbers let a lamp be taken out of a sum exactly.
const PARTS: f32 = 4096.0;

/// The cells that give light, each with the sum of the colours that blocks put there.
#[derive(Clone, Debug, Default)]
pub(super) struct Lamps(FxHashMap<Cell, IVec3>);

/// A new sum of colours for one cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct LampChange {
    pub cell: Cell,
    colour: IVec3,
}

impl Lamps {
    pub(super) fn of(build: &Build, opaque_cells: &mut OpaqueCells) -> Self {
        let mut lamps = FxHashMap::<Cell, IVec3>::default();
        for block in build.blocks_of(Kind::may_give_light) {
            for (cell, colour) in lamps_of(build, block, opaque_cells) {
                *lamps.entry(cell).or_default() += colour;
            }
        }
        Self(lamps)
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        self.0.keys().copied()
    }

    pub(super) fn at(&self, cell: Cell) -> Levels {
        self.0.get(&cell).map_or(Levels::DARK, |colour| Levels::of_lamp(colour.as_vec3() / PARTS))
    }

    /// What must change to make these lamps, which are those of `old`, into those of `new`. `regions` cover the cells in
    /// which the builds differ.
    pub(super) fn changes(
        &self,
        old: &Build,
        new: &Build,
        regions: &[CellBox],
        opaque_cells: &mut OpaqueCells,
    ) -> Vec<LampChange> {
        let mut gains = FxHashMap::<Cell, IVec3>::default();
        for (build, sign) in [(old, -1), (new, 1)] {
            let affected = regions.iter().flat_map(|&region| {
                let around = region.grown(1);
                let houses = house::shaped_by(build, region);
                build.blocks_in(around).chain(build.flats_in(around)).chain(houses)
            });
            let shining: FxHashSet<_> = affected.filter(|block| build.catalog()[block.kind].may_give_light()).collect();
            for block in shining {
                for (cell, colour) in lamps_of(build, block, opaque_cells) {
                    *gains.entry(cell).or_default() += sign * colour;
                }
            }
        }
        let changed = gains.into_iter().filter(|&(_, gain)| gain != IVec3::ZERO);
        let change = |(cell, gain)| LampChange { cell, colour: self.0.get(&cell).copied().unwrap_or_default() + gain };
        let mut changes: Vec<_> = changed.map(change).collect();
        // Lamps that are near each other share cells, so they are best flooded together.
        changes.sort_by_key(|change| change.cell.parcel().0.to_array());
        changes
    }

    /// Makes the changes, and returns the cells that have become dimmer in any channel.
    pub(super) fn apply(&mut self, changes: &[LampChange]) -> Vec<Cell> {
        let mut dimmed = Vec::new();
        for &LampChange { cell, colour } in changes {
            let before = self.at(cell);
            if colour == IVec3::ZERO {
                self.0.remove(&cell);
            } else {
                self.0.insert(cell, colour);
            }
            dimmed.extend(self.at(cell).0.cmplt(before.0).any().then_some(cell));
        }
        dimmed
    }
}

/// The colours in which a block shines.
pub(super) fn colours_of(build: &Build, block: Block) -> impl Iterator<Item = Colour> {
    let glows = build.catalog()[block.kind].sprites.iter().filter_map(move |sprite| sprite.clip(block.state).glow);
    let lamps = form_of(build, block).faces.iter().filter(|face| face.paint.lamp);
    glows.chain(lamps.map(move |face| face.paint.colour.unwrap_or(block.colour)))
}

/// The cells that one block lights, each with the brightest colour that the block gives there. A block that is indoors
/// lights only its room, and its house's windows.
fn lamps_of(build: &Build, block: Block, opaque_cells: &mut OpaqueCells) -> FxHashMap<Cell, IVec3> {
    let (kind, room, frame) = (&build.catalog()[block.kind], block.room(build.catalog()), block.frame(build.catalog()));
    let mut lamps = FxHashMap::<Cell, IVec3>::default();
    if build.house_at(block.at).is_some_and(|house| house != block)
        || (kind.house().is_some() && build.is_cut_open(block))
    {
        return lamps;
    }
    let mut add = |cell: Cell, colour: Vec3| {
        let brightest = lamps.entry(cell).or_default();
        *brightest = brightest.max((colour * PARTS).round().as_ivec3());
    };

    // A block's light begins past its own opaque cells, or a lantern would shut in its flame.
    let is_solid = kind.solid().is_some();
    let own_opaque: FxHashSet<_> =
        if is_solid { FxHashSet::default() } else { opaque_cells.of_model(build, block).collect() };
    let emerge = |mut cell: Cell, side: Side| {
        while room.contains(cell) && (is_solid || own_opaque.contains(&cell)) {
            cell = cell + side.step();
        }
        cell
    };

    for sprite in &kind.sprites {
        let Some(colour) = sprite.clip(block.state).glow else { continue };
        let centre = frame.to_world(sprite.centre).clamp(room.bounds().min, room.bounds().max);
        let touched = CellBox::covering(Bounds::around(centre, Vec3::splat(1e-2))).intersection(room);
        for cell in touched.into_iter().flat_map(CellBox::cells) {
            Side::ALL.into_iter().for_each(|side| add(emerge(cell, side), colour.linear()));
        }
    }
    for face in form_of(build, block).faces.iter().filter(|face| face.paint.lamp) {
        let (cells, side) = cells_before(face, |point| frame.to_world(point));
        cells.cells().for_each(|cell| add(emerge(cell, side), face.paint.colour.unwrap_or(block.colour).linear()));
    }
    let indoors = kind.house().into_iter().flat_map(|_| lamps_in(build, block));
    let window_light =
        indoors.fold(WINDOW_LIGHT.linear(), |light, (_, lamp)| light.max(lamp.truncate() * THROUGH_A_WINDOW));
    for (detail, facing, _) in house::shown_details(build, block) {
        let axes = facing_axes(facing);
        for face in detail.faces.iter().filter(|face| face.paint.lamp) {
            let (cells, side) = cells_before(face, |point| axes * point + frame.centre);
            cells.cells().for_each(|cell| add(emerge(cell, side), window_light));
        }
    }
    lamps.retain(|_, colour| *colour != IVec3::ZERO);
    lamps
}

/// The cells that are just in front of a face, and the side towards which the face looks.
fn cells_before(face: &Face, to_world: impl Fn(Vec3) -> Vec3) -> (CellBox, Side) {
    let normal = to_world(face.corners[0].normal) - to_world(Vec3::ZERO);
    let corners = face.corners.iter().map(|corner| to_world(corner.position) + normal * CELL / 32.0);
    let (min, max) = corners.fold((Vec3::MAX, Vec3::MIN), |(min, max), at| (min.min(at), max.max(at)));
    (CellBox::covering(Bounds::new(min, max)), Side::facing(normal))
}
