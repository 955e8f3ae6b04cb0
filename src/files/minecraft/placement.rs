//! Where in a Minecraft block's metre its kind goes, and how it is turned.

use glam::IVec3;
use smallvec::{SmallVec, smallvec};

use super::METRE;
use super::mapping::Target;
use super::state::side_name;
use crate::build::Block;
use crate::catalog::house::WALLS;
use crate::catalog::{Catalog, KindId, Placement};
use crate::space::{Cell, CellBox, Orientation, Side};

/// The cells of a Minecraft block whose corner is at the origin.
pub(super) const OWN_METRE: CellBox = CellBox::new(Cell(IVec3::ZERO), IVec3::splat(METRE));

/// Blocks, each with how many of it lie side by side.
pub(super) type Runs = SmallVec<[(Block, IVec3); 2]>;

/// What the Minecraft block on each side becomes, or `None` for air.
pub(super) type Neighbours<'a> = &'a dyn Fn(Side) -> Option<&'a Target>;

fn left_of(facing: Side) -> Side {
    facing.turned_about(Side::Up)
}

/// The orientation with this top that `suits`.
fn turned(up: Side, suits: impl Fn(Orientation) -> bool) -> Orientation {
    (0..4).map(|turns| Orientation::new(up, turns)).find(|&orientation| suits(orientation)).unwrap_or_default()
}

impl Target {
    /// Whether its blocks can differ from one position to the next.
    pub(super) fn follows_its_neighbours(&self) -> bool {
        matches!(self.placement, Placement::Stairs | Placement::Post | Placement::Door | Placement::Bed)
    }

    /// The level direction in which it faces, if it has one.
    fn facing(&self) -> Option<Side> {
        let rotation = self.state.get("rotation").and_then(|sixteenths| sixteenths.parse::<u8>().ok());
        let by_rotation =
            rotation.map(|own| [Side::South, Side::West, Side::North, Side::East][(usize::from(own) + 2) / 4 % 4]);
        // A vine names the side that it clings to.
        let clinging = || WALLS.into_iter().find(|&side| self.state.has(side_name(side), "true")).map(Side::opposite);
        self.state.side("facing").filter(|side| side.axis() != 1).or(by_rotation).or_else(clinging)
    }

    fn is_at_the_top(&self) -> bool {
        let signs = [("half", "top"), ("type", "top"), ("hanging", "true"), ("face", "ceiling")];
        signs.into_iter().any(|(key, value)| self.state.has(key, value))
    }

    /// For half of a door or a bed, the side on which the other half is.
    fn other_half(&self) -> Option<Side> {
        match self.placement {
            Placement::Door => Some(if self.state.has("half", "upper") { Side::Down } else { Side::Up }),
            Placement::Bed if self.state.has("part", "head") => self.facing().map(Side::opposite),
            Placement::Bed => self.facing(),
            _ => None,
        }
    }

    /// One block of a kind in some room. It is against the given sides, and otherwise at the room's minimum corner.
    fn block(
        &self,
        kind: KindId,
        orientation: Orientation,
        room: CellBox,
        against: &[Side],
        catalog: &Catalog,
    ) -> Block {
        let own = &catalog[kind];
        let orientation =
            if own.is_upright() && orientation.up() != Side::Up { Orientation::UPRIGHT } else { orientation };
        let slack = room.size - orientation.size(own.room());
        let at = against.iter().fold(room.min, |at, side| at + side.step().max(IVec3::ZERO) * slack);
        let states = [("open", "true", "open"), ("lit", "false", "out")];
        let state = states
            .into_iter()
            .find(|(key, value, _)| self.state.has(key, value))
            .and_then(|(.., name)| own.state(name));
        Block { orientation, state: state.unwrap_or_default(), ..Block::new(kind, at, self.colour) }
    }

    /// Its first block, measured from its own corner. For half of a door or a bed, this is the whole.
    pub(super) fn first_block(&self, neighbours: Neighbours, catalog: &Catalog) -> Block {
        let (facing, end) =
            (self.facing().unwrap_or(Side::South), if self.is_at_the_top() { Side::Up } else { Side::Down });
        let front_to = |side: Side| turned(Side::Up, |own| own.side(Side::South) == side);
        let both_halves =
            self.other_half().map_or(OWN_METRE, |side| OWN_METRE.union(OWN_METRE.shifted(side.step() * METRE)));
        let block = |orientation, against: &[Side]| self.block(self.kind, orientation, both_halves, against, catalog);
        match self.placement {
            Placement::Fill | Placement::Water | Placement::Empty | Placement::Invisible => {
                let up =
                    [("x", Side::East), ("z", Side::South)].into_iter().find(|(axis, _)| self.state.has("axis", axis));
                block(Orientation::new(up.map_or(Side::Up, |(_, side)| side), 0), &[])
            }
            Placement::Layer => block(Orientation::UPRIGHT, &[end]),
            Placement::Post => block(Orientation::UPRIGHT, &[]),
            Placement::Fixture => block(front_to(facing), &[facing.opposite(), end]),
            Placement::Gate => block(front_to(Side::along(facing.axis(), true)), &[]),
            Placement::Trapdoor => block(turned(end.opposite(), |own| own.side(Side::South) == facing), &[]),
            // A door and a bed face the way that whoever put them down was looking.
            Placement::Door => block(front_to(facing.opposite()), &[facing.opposite()]),
            Placement::Bed => block(front_to(facing.opposite()), &[facing]),
            Placement::Stairs => {
                let Some((shape, aside)) = self.corner(facing, neighbours) else {
                    return block(turned(end.opposite(), |own| own.side(Side::North) == facing), &[]);
                };
                let north_west = |own: Orientation| own.side(Side::North).step() + own.side(Side::West).step();
                let corner = block(turned(end.opposite(), |own| north_west(own) == facing.step() + aside.step()), &[]);
                Block { state: catalog[self.kind].state(shape).unwrap_or_default(), ..corner }
            }
        }
    }

    /// If stairs are a corner, whether it is "inner" or "outer", and its high side besides the one that they face.
    fn corner(&self, facing: Side, neighbours: Neighbours) -> Option<(&str, Side)> {
        if let Some(shape) = self.state.get("shape") {
            let (shape, hand) = shape.split_once('_')?;
            return Some((shape, if hand == "left" { left_of(facing) } else { left_of(facing).opposite() }));
        }
        let stairs_on = |side: Side| {
            let is_alike =
                |other: &&Self| other.placement == Placement::Stairs && other.is_at_the_top() == self.is_at_the_top();
            neighbours(side).filter(is_alike).and_then(Self::facing)
        };
        let across = |side: Side| stairs_on(side).filter(|theirs| theirs.axis() != facing.axis());
        // Stairs stay straight if a row of them goes on at the side that a corner would change.
        let outer = across(facing).filter(|theirs| stairs_on(theirs.opposite()) != Some(facing));
        let inner = across(facing.opposite()).filter(|&theirs| stairs_on(theirs) != Some(facing));
        outer.map(|aside| ("outer", aside)).or(inner.map(|aside| ("inner", aside)))
    }

    fn connects(&self, side: Side, neighbours: Neighbours, catalog: &Catalog) -> bool {
        let can_be_joined = |other: &Self| match other.placement {
            Placement::Post | Placement::Gate => true,
            placement => placement == Placement::Fill && catalog[other.kind].holds_water(),
        };
        match self.state.get(side_name(side)) {
            Some(connection) => !matches!(connection, "false" | "none"),
            None => neighbours(side).is_some_and(can_be_joined),
        }
    }

    /// All its blocks, measured from its own corner.
    pub(super) fn runs(&self, neighbours: Neighbours, catalog: &Catalog) -> Runs {
        let first = self.first_block(neighbours, catalog);
        let filling = IVec3::splat(METRE) / first.room(catalog).size;
        match self.placement {
            Placement::Empty | Placement::Invisible => Runs::new(),
            Placement::Fill | Placement::Water if !catalog[self.kind].is_flat() => smallvec![(first, filling)],
            Placement::Fill | Placement::Water | Placement::Layer => smallvec![(first, filling.with_y(1))],
            Placement::Post => {
                let sides =
                    [Side::East, Side::South].into_iter().filter(|&side| self.connects(side, neighbours, catalog));
                sides.map(|side| first.shifted(side.step())).chain([first]).map(|post| (post, IVec3::ONE)).collect()
            }
            Placement::Door | Placement::Bed => {
                let is_its_half = |side: &Side| {
                    let leads_back =
                        |other: &Self| other.placement == self.placement && other.other_half() == Some(side.opposite());
                    neighbours(*side).is_some_and(leads_back)
                };
                match self.other_half().filter(is_its_half) {
                    // Only the lower half of a numbered door says how it is turned.
                    Some(Side::Down | Side::West | Side::North) => Runs::new(),
                    Some(_) => smallvec![(first, IVec3::ONE)],
                    None => {
                        let back = first.orientation.side(Side::South);
                        smallvec![(self.block(self.alone, first.orientation, OWN_METRE, &[back], catalog), IVec3::ONE)]
                    }
                }
            }
            _ => smallvec![(first, IVec3::ONE)],
        }
    }
}
