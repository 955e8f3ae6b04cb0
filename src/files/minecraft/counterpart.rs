//! Chooses the Minecraft block for a metre of a build.
//!
//! There are no rules in this direction. The blocks that may be written are put through the rules for reading, and the
//! one that comes nearest is chosen. So what is written reads back as it was, wherever it can.

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::mapping::{Mapping, Target};
use super::placement::OWN_METRE;
use super::state::{BlockState, side_name};
use crate::build::{Block, Build};
use crate::catalog::house::WALLS;
use crate::catalog::{Catalog, Colour, Kind, KindId, Placement};
use crate::mesh::voxel_colour;
use crate::rules::joins;
use crate::space::{Cell, CellBox, Orientation, Side, Sides};
use crate::text;

pub(super) const WATER: &str = "minecraft:water[level=0]";

/// Which of a metre's eight cells are occupied, as a bit for each in the order of [`CellBox::cells`].
type Occupancy = u8;
const LOWER_HALF: Occupancy = 0x0f;

/// A Minecraft block that stands for a metre of a build, and how well it does so.
pub(super) struct Fit<'a> {
    pub state: &'a str,
    pub has_its_shape: bool,
    pub has_its_colour: bool,
    /// The kind in the metre, if it has a model of its own and no block is like it.
    pub lost_kind: Option<KindId>,
}

/// All that decides which block a metre becomes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Contents {
    /// The block that takes most of it, measured from its corner.
    block: Block,
    /// The colour that the block is seen in, which for bare earth is that of grass.
    seen_colour: Colour,
    occupancy: Occupancy,
    /// Whether it has blocks of other kinds too.
    is_mixed: bool,
    /// Whether the block has something under it, so that a torch need not hang on a wall.
    is_standing: bool,
    /// Whether the block has something behind it, so that a torch can hang there.
    is_backed: bool,
    joins: Sides,
}

struct Choice {
    state: String,
    colour: Colour,
    is_of_its_kind: bool,
    has_its_shape: bool,
}

pub(super) struct Counterparts {
    /// The catalog that the candidates' kinds are in. A built-in kind has the same id in every catalog.
    catalog: Catalog,
    candidates: Vec<Target>,
    chosen: FxHashMap<Contents, Choice>,
}

/// Each state of a block that is placed in a different way, from the properties that its name lists with no value.
fn variations(target: &Target) -> Vec<Target> {
    let values = |key: &str| -> &[&str] {
        match (key, target.placement) {
            ("facing", _) => &["south", "north", "east", "west"],
            ("half", Placement::Door) => &["lower", "upper"],
            ("half" | "type", _) => &["bottom", "top"],
            ("shape", _) => &["straight", "inner_left", "outer_left"],
            ("part", _) => &["foot", "head"],
            ("axis", _) => &["y", "x", "z"],
            _ => &["false", "true"],
        }
    };
    let open_keys = target.state.properties.iter().filter(|(_, value)| value.is_empty());
    open_keys.fold(vec![target.clone()], |so_far, (key, _)| {
        let with = |own: &Target, value| Target { state: own.state.clone().with(key, value), ..own.clone() };
        so_far.iter().flat_map(|own| values(key).iter().map(move |value| with(own, value))).collect()
    })
}

fn difference(Colour(a): Colour, Colour(b): Colour) -> u32 {
    a.into_iter().zip(b).zip([3, 4, 2]).map(|((a, b), weight)| weight * u32::from(a.abs_diff(b)).pow(2)).sum()
}

impl Counterparts {
    pub(super) fn new() -> Self {
        let families: Vec<(String, String)> =
            text::parse(include_str!("../../../assets/minecraft/written.ron")).expect("the built-in list is valid");
        let (mapping, catalog) = (Mapping::new(std::iter::empty()), Catalog::built_in());
        let names = families.iter().flat_map(|(patterns, words)| {
            let names =
                move |pattern: &str| Vec::from_iter(words.split_whitespace().map(|word| pattern.replace('*', word)));
            patterns.split_whitespace().flat_map(names)
        });
        let candidates =
            names.map(|name| mapping.target(BlockState::parse(&format!("minecraft:{name}")), &catalog)).collect();
        Self { catalog, candidates, chosen: FxHashMap::default() }
    }

    #[cfg(test)]
    pub(super) fn all(&self) -> impl Iterator<Item = Target> {
        self.candidates.iter().flat_map(variations)
    }

    /// The block for a metre, unless nothing is in it.
    pub(super) fn of(&mut self, build: &Build, metre: CellBox) -> Option<Fit<'_>> {
        let contents = contents(build, metre)?;
        let kind = &build.catalog()[contents.block.kind];
        if !self.chosen.contains_key(&contents) {
            let choice = self.of_its_kind(contents, kind).unwrap_or_else(|| self.of_its_bulk(contents, kind));
            self.chosen.insert(contents, choice);
        }
        let choice = &self.chosen[&contents];
        let is_plain = kind.solid().is_some() && kind.house().is_none() || kind.is_land();
        Some(Fit {
            state: &choice.state,
            has_its_shape: choice.has_its_shape,
            has_its_colour: choice.colour == contents.block.colour,
            lost_kind: (!choice.is_of_its_kind && !is_plain).then_some(contents.block.kind),
        })
    }

    /// The block that reads as the same kind, turned the same way and in the nearest colour.
    fn of_its_kind(&self, contents: Contents, kind: &Kind) -> Option<Choice> {
        let Contents { block, seen_colour, occupancy, is_mixed, is_standing, is_backed, joins } = contents;
        let mut alike: Vec<_> = self.candidates.iter().filter(|target| target.kind == block.kind).collect();
        let is_wrongly_grassy = |target: &Target| target.state.get("snowy").is_some() != (seen_colour != block.colour);
        alike.sort_by_key(|target| (is_wrongly_grassy(target), difference(target.colour, block.colour)));
        let nearest = alike.first().map(|target| target.colour);
        let variations = alike.into_iter().take_while(|target| Some(target.colour) == nearest).flat_map(variations);
        let rated = variations.filter_map(|target| {
            let read = target.first_block(&|_| None, &self.catalog);
            let is_turned_alike = read.state == block.state && look_alike(&target, read.orientation, block.orientation);
            let is_in_place = read.at == block.at;
            let is_inside = OWN_METRE.encloses(block.room(&self.catalog));
            let suits = match target.placement {
                Placement::Fill | Placement::Water => occupancy == Occupancy::MAX || kind.is_land(),
                _ if is_mixed => false,
                Placement::Layer => {
                    is_inside && read.at.0.y == block.at.0.y && occupancy & !cells_of(&target, read) == 0
                }
                Placement::Post => true,
                Placement::Fixture | Placement::Gate => is_inside,
                Placement::Door => is_turned_alike && read.at.0.y == block.at.0.y,
                _ => is_in_place && is_turned_alike,
            };
            let is_wrongly_held =
                if target.state.name.contains("wall_") { is_standing && !is_backed } else { !is_standing };
            suits.then_some((is_wrongly_held, !is_turned_alike, !is_in_place, target))
        });
        let (.., is_displaced, Target { mut state, placement, colour, .. }) =
            rated.min_by_key(|rated| (rated.0, rated.1, rated.2))?;
        for side in WALLS.into_iter().filter(|_| placement == Placement::Post) {
            let values = if state.has("up", "true") { ["none", "low"] } else { ["false", "true"] };
            state = state.with(side_name(side), values[usize::from(joins.has(side))]);
        }
        let has_its_shape =
            if placement == Placement::Fill { occupancy == Occupancy::MAX } else { !is_displaced || kind.is_flat() };
        Some(Choice { state: state.to_string(), colour, is_of_its_kind: true, has_its_shape })
    }

    /// The smallest carpet, slab, stairs or cube that covers the occupied cells, in the nearest colour.
    fn of_its_bulk(&self, Contents { seen_colour, occupancy, .. }: Contents, kind: &Kind) -> Choice {
        let is_a_lamp = |kind: &Kind| kind.may_give_light() && kind.house().is_none();
        let is_special = |kind: &Kind| (kind.has_glass() && kind.house().is_none(), is_a_lamp(kind));
        let stuff = if is_special(kind).0 { (true, false) } else { is_special(kind) };
        let is_bulk = |target: &&Target| {
            let own = &self.catalog[target.kind];
            let is_a_mass = own.solid().is_some()
                || (own.has_glass() && own.holds_water())
                || target.placement == Placement::Stairs;
            if occupancy == 0 { own.is_flat() } else { is_a_mass && is_special(own) == stuff }
        };
        let mut candidates: Vec<_> = self.candidates.iter().filter(is_bulk).collect();
        candidates.sort_by_key(|target| difference(target.colour, seen_colour));
        // The nearest colour of each shape is enough.
        let of_each_shape = [Placement::Fill, Placement::Layer, Placement::Stairs]
            .map(|shape| candidates.iter().find(|target| target.placement == shape));
        let covers = of_each_shape.into_iter().flatten().flat_map(|target| variations(target)).filter_map(|target| {
            let cells = cells_of(&target, target.first_block(&|_| None, &self.catalog));
            // Stairs read back as all eight cells, so they stand only for just the cells that they show.
            let suits =
                if target.placement == Placement::Stairs { cells == occupancy } else { occupancy & !cells == 0 };
            suits.then_some((cells, target))
        });
        let (cells, target) = covers.min_by_key(|(cells, _)| cells.count_ones()).expect("a cube covers anything");
        let has_its_shape = cells == occupancy || occupancy == 0;
        Choice { state: target.state.to_string(), colour: target.colour, is_of_its_kind: false, has_its_shape }
    }
}

/// Whether what a Minecraft block reads as has the same shape in two orientations. Either may be mirrored.
fn look_alike(target: &Target, a: Orientation, b: Orientation) -> bool {
    let is_a_corner = target.state.get("shape").is_some_and(|shape| shape != "straight");
    let telling_direction = |own: Orientation| match target.placement {
        Placement::Stairs if is_a_corner => own.side(Side::North).step() + own.side(Side::West).step(),
        // A door that is turned round still closes the same opening.
        Placement::Door => own.side(Side::North).step().abs(),
        _ => own.side(Side::North).step(),
    };
    a.up() == b.up() && telling_direction(a) == telling_direction(b)
}

/// The cells that a Minecraft block is seen to fill, given the block that it reads as.
fn cells_of(target: &Target, read: Block) -> Occupancy {
    let is_filled = |cell: Cell| {
        let is_on = |own: Side| read.orientation.side(own).step().dot(2 * cell.0 - 1) > 0;
        match target.state.get("shape").unwrap_or_default() {
            "straight" => is_on(Side::Down) || is_on(Side::North),
            "inner_left" => is_on(Side::Down) || is_on(Side::North) || is_on(Side::West),
            _ => is_on(Side::Down) || (is_on(Side::North) && is_on(Side::West)),
        }
    };
    match (target.placement, target.state.get("type")) {
        (Placement::Stairs, _) => {
            (0..).zip(OWN_METRE.cells()).map(|(bit, cell)| u8::from(is_filled(cell)) << bit).sum()
        }
        (Placement::Layer, Some("top")) => !LOWER_HALF,
        (Placement::Layer, Some(_)) => LOWER_HALF,
        _ => Occupancy::MAX,
    }
}

fn contents(build: &Build, metre: CellBox) -> Option<Contents> {
    let blocks: smallvec::SmallVec<[_; 8]> = match build.is_vacant(metre) {
        true => Default::default(),
        false => metre.cells().map(|cell| build.block_at(cell)).collect(),
    };
    let occupancy = (0..).zip(&blocks).map(|(bit, block)| u8::from(block.is_some()) << bit).sum();
    let share = |block: &Block| {
        blocks.iter().flatten().filter(|other| (other.kind, other.colour) == (block.kind, block.colour)).count()
    };
    // Of equal shares the first cell's counts, which is where a post is read to.
    let block = blocks.iter().flatten().copied().rev().max_by_key(share).or_else(|| build.flats_in(metre).next())?;
    let highest =
        blocks.iter().flatten().copied().rfind(|other| (other.kind, other.colour) == (block.kind, block.colour));
    Some(Contents {
        block: Block {
            orientation: block.orientation,
            state: block.state,
            ..Block::new(block.kind, block.at - metre.min.0, block.colour)
        },
        seen_colour: voxel_colour(build, highest.unwrap_or(block)),
        occupancy,
        is_mixed: blocks.iter().flatten().any(|other| other.kind != block.kind),
        is_standing: block.at.0.y == 0 || build.block_at(block.at - IVec3::Y).is_some(),
        is_backed: build.block_at(block.at + block.orientation.side(Side::North).step()).is_some(),
        joins: connections(build, metre, block),
    })
}

/// The sides of a metre on which a post connects. To the east and the south it does so through one more post.
fn connections(build: &Build, metre: CellBox, post: Block) -> Sides {
    if build.catalog()[post.kind].joining_sides().is_empty() {
        return Sides::empty();
    }
    let posts = || build.blocks_in(metre).filter(|other| other.kind == post.kind);
    let connects = |side: &Side| {
        posts().any(|own| {
            let is_at_the_edge = !metre.contains(own.at + side.step());
            is_at_the_edge && (joins(build, own).has(*side) || (side.is_positive() && own != post))
        })
    };
    WALLS.into_iter().filter(connects).collect()
}
