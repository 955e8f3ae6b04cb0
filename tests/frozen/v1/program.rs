//! A program written against the first release, which uses every public item of its library.
//!
//! This file is never edited. It must compile and pass against every later version, so a failure
//! here means that the library has broken a program that once worked.

#![allow(clippy::all, deprecated)]

use std::collections::HashSet;
use std::error::Error;
use std::fmt::Debug;
use std::fs;
use std::hash::Hash;
use std::path::Path;
use std::process::ExitCode;
use std::str::FromStr;
use std::sync::Arc;

use blockyard::build::{Block, Build, Group, Refusal};
use blockyard::catalog::{Catalog, Colour, ColourError, Kind, KindId, State};
use blockyard::edit::{Change, Edit, Editor, Layout, Mirror, Revision, Shape, selection};
use blockyard::files::{Document, Export, FileError, Packs};
use blockyard::glam::{IVec3, Mat3, Vec3};
use blockyard::mesh::{Buffers, SectionMesh, sections};
use blockyard::rules::carry::{NoPlace, Search};
use blockyard::rules::stack::{Stack, stacks};
use blockyard::rules::{joins, knight, weld};
use blockyard::solver::{Node, Problem, Relation, Unsolved, Variants};
use blockyard::space::{
    Bounds, CELL, Cell, CellBox, LotPos, Orientation, PARCEL, ParcelPos, Ray, Section, Side, Sides,
};

const RED: Colour = Colour::hex(0xc8553d);

/// The names have a prefix so that no later built-in kind takes one of them.
const PACK: &str = r##"(
    version: 1,
    script: "hooks.lua",
    kinds: [
        (name: "frozen-crate", size: (3, 1, 2), colour: "#abcdef", toughness: 2, weight: 7),
        (name: "frozen-anvil", toughness: 200),
        (name: "frozen-deck", size: (32, 1, 32)),
        (name: "frozen-pillow", size: (1, 3, 1), elasticity: 2),
        (name: "frozen-legs", size: (1, 2, 1), climbs: 1),
        (name: "frozen-switch", upright: true, states: [(name: "off"), (name: "on")]),
        (name: "frozen-shed", house: (bare: true)),
        (name: "frozen-bell", on_use: "ring"),
        (name: "frozen-broken-bell", on_use: "fail"),
    ],
)"##;

const HOOKS: &str = r#"
function ring() message("ding") end
function fail() error("cracked") end
"#;

fn write_pack(packs_folder: &Path, text: &str) {
    let folder = packs_folder.join("frozen");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("pack.ron"), text).unwrap();
    fs::write(folder.join("hooks.lua"), HOOKS).unwrap();
}

fn packs_of(text: &str) -> Packs {
    let folder = tempfile::tempdir().unwrap();
    write_pack(folder.path(), text);
    let mut packs = Packs::default();
    let errors = packs.refresh(folder.path());
    assert!(errors.is_empty(), "{errors:?}");
    packs
}

/// Packs whose one kind is the crate, with another size.
fn packs_with_a_wider_crate() -> Packs {
    packs_of(r#"(version: 1, kinds: [(name: "frozen-crate", size: (4, 1, 2))])"#)
}

fn document_of(entries: &str, packs: &Packs) -> Document {
    Document::from_ron(&format!("(version: 1, blocks: [{entries}])"), packs).unwrap()
}

/// An editor of one parcel that holds these entries of a file, and has the kinds of `PACK`.
fn editor_of(entries: &str) -> Editor {
    let packs = packs_of(PACK);
    let mut editor = Editor::new(document_of(entries, &packs).build);
    editor.apply(Edit::UpdateKinds(packs.kinds())).unwrap();
    editor
}

fn new_block(editor: &Editor, kind: &str, [x, y, z]: [i32; 3]) -> Block {
    Block::new(editor.build().catalog().find(kind).unwrap(), Cell::new(x, y, z), RED)
}

fn block_at(editor: &Editor, [x, y, z]: [i32; 3]) -> Block {
    editor.build().block_at(Cell::new(x, y, z)).unwrap()
}

fn place(editor: &mut Editor, kind: &str, at: [i32; 3]) -> Block {
    let block = new_block(editor, kind, at);
    editor.apply(Edit::Place(block)).unwrap();
    block
}

fn group_of(editor: &Editor, blocks: &[Block]) -> Group {
    Group::new(blocks.iter().copied(), editor.build().catalog()).unwrap()
}

fn cell_box([x, y, z]: [i32; 3], size: [i32; 3]) -> CellBox {
    CellBox::new(Cell::new(x, y, z), IVec3::from_array(size))
}

/// Collects an iterator, and holds the library to the type of its items.
fn list<T>(items: impl Iterator<Item = T> + Send + Sync) -> Vec<T> {
    items.collect()
}

/// The minimum corners of some blocks, in a fixed order.
fn corners(blocks: impl IntoIterator<Item = Block>) -> Vec<[i32; 3]> {
    let mut corners: Vec<[i32; 3]> = blocks.into_iter().map(|block| block.at.0.to_array()).collect();
    corners.sort();
    corners
}

/// Applies an edit that must be refused, and checks that it left no trace.
#[track_caller]
fn refusal_of(editor: &mut Editor, edit: Edit) -> Refusal {
    let before = (editor.revision(), list::<Block>(editor.build().blocks()));
    let refusal = editor.apply(edit).unwrap_err();
    assert!(before == (editor.revision(), list::<Block>(editor.build().blocks())));
    refusal
}

// Signatures and traits. The compiler does the checking. Functions that take or give `impl Trait`
// have no pointer type that can be written, so the tests of behaviour call those.

#[test]
fn the_program_can_be_run_from_the_library() {
    let _: fn() -> ExitCode = blockyard::run;
}

#[test]
fn space_keeps_its_signatures() {
    let _: fn(i32, i32, i32) -> Cell = Cell::new;
    let _: [fn(Vec3) -> Cell; 2] = [Cell::containing, Cell::snap];
    let _: [fn(Cell) -> Vec3; 2] = [Cell::corner, Cell::centre];
    let _: fn(Cell) -> ParcelPos = Cell::parcel;
    let _: fn(Cell, IVec3) -> Cell = <Cell as std::ops::Add<IVec3>>::add;
    let _: fn(Cell, IVec3) -> Cell = <Cell as std::ops::Sub<IVec3>>::sub;

    let _: fn(ParcelPos) -> Cell = ParcelPos::origin;
    let _: fn(ParcelPos) -> CellBox = ParcelPos::cells;
    let _: fn(Cell) -> LotPos = LotPos::of;
    let _: fn(LotPos) -> CellBox = LotPos::cells;
    let _: fn(Section) -> Cell = Section::origin;

    let _: fn(Cell, IVec3) -> CellBox = CellBox::new;
    let _: fn(Bounds) -> CellBox = CellBox::covering;
    let _: fn(CellBox) -> IVec3 = CellBox::end;
    let _: fn(CellBox) -> u64 = CellBox::volume;
    let _: fn(CellBox) -> Bounds = CellBox::bounds;
    let _: fn(CellBox, Cell) -> bool = CellBox::contains;
    let _: fn(CellBox, CellBox) -> bool = CellBox::encloses;
    let _: fn(CellBox, CellBox) -> Option<CellBox> = CellBox::intersection;
    let _: fn(CellBox, CellBox) -> CellBox = CellBox::union;
    let _: fn(CellBox, i32) -> CellBox = CellBox::grown;
    let _: fn(CellBox, IVec3) -> CellBox = CellBox::shifted;
    let _: fn(CellBox, Side) -> CellBox = CellBox::beside;

    let _: [fn(Vec3, Vec3) -> Bounds; 2] = [Bounds::new, Bounds::around];
    let _: [fn(Bounds) -> Vec3; 2] = [Bounds::centre, Bounds::size];
    let _: fn(Bounds, f32) -> Bounds = Bounds::grown;
    let _: fn(Bounds, Vec3) -> Bounds = Bounds::shifted;
    let _: fn(Bounds, Bounds) -> bool = Bounds::overlaps;

    let _: fn(Vec3, Vec3) -> Ray = Ray::new;
    let _: [fn(Ray) -> Vec3; 2] = [Ray::origin, Ray::direction];
    let _: fn(Ray, f32) -> Vec3 = Ray::at;

    let _: fn(Side) -> IVec3 = Side::step;
    let _: fn(Side) -> Vec3 = Side::normal;
    let _: fn(Side) -> Side = Side::opposite;
    let _: fn(Sides, Side) -> bool = Sides::has;
    let _: fn(&Sides) -> u8 = Sides::bits;

    let _: fn(Side, u8) -> Orientation = Orientation::new;
    let _: fn(Orientation) -> Side = Orientation::up;
    let _: fn(Orientation) -> u8 = Orientation::turns;
    let _: fn(Orientation) -> bool = Orientation::is_mirrored;
    let _: [fn(Orientation) -> Orientation; 2] = [Orientation::mirrored, Orientation::inverse];
    let _: fn(Orientation, Side) -> Orientation = Orientation::turned;
    let _: fn(Side) -> Orientation = Orientation::mirror;
    let _: fn(Orientation, Orientation) -> Orientation = Orientation::then;
    let _: fn(Orientation, Side) -> Side = Orientation::side;
    let _: fn(Orientation, Sides) -> Sides = Orientation::sides;
    let _: fn(Orientation, IVec3) -> IVec3 = Orientation::size;
    let _: fn(Orientation, Vec3) -> Vec3 = Orientation::apply;
    let _: fn(Orientation) -> Mat3 = Orientation::matrix;
}

#[test]
fn the_solver_keeps_its_signatures() {
    fn for_any_lifetime<'a>(_: &'a ()) {
        let _: fn(&[f32]) -> Problem<'a> = Problem::new;
        let _: fn(&mut Problem<'a>, Variants) -> Node = Problem::node;
        let _: fn(&mut Problem<'a>, Node, &'a Relation, Node) = Problem::link;
        let _: fn(&Problem<'a>, u64, u32) -> Result<Vec<usize>, Unsolved> = Problem::solve;
    }
    for_any_lifetime(&());
    let _: fn(&Relation, Variants, bool) -> Variants = Relation::allowed;
    let _: Variants = 0_u64;
}

#[test]
fn the_catalog_keeps_its_signatures() {
    let _: fn() -> Catalog = Catalog::built_in;
    let _: fn(&Catalog, &str) -> Option<KindId> = Catalog::find;
    let _: fn(&Catalog, KindId) -> &Kind = <Catalog as std::ops::Index<KindId>>::index;

    let _: fn(u32) -> Colour = Colour::hex;
    let _: fn(Colour) -> Vec3 = Colour::linear;
    let _: fn(&str) -> Result<Colour, ColourError> = <Colour as FromStr>::from_str;

    let _: fn(&Kind) -> &str = Kind::name;
    let _: fn(&Kind) -> IVec3 = Kind::size;
    let _: [fn(&Kind) -> bool; 2] = [Kind::is_flat, Kind::is_upright];
    let _: fn(&Kind) -> Colour = Kind::colour;
    let _: fn(&Kind, &str) -> Option<State> = Kind::state;
    let _: fn(&Kind) -> i32 = Kind::lattice;
    let _: [fn(&Kind) -> u8; 2] = [Kind::toughness, Kind::elasticity];
    let _: fn(&Kind) -> u32 = Kind::weight;
    let _: fn(&Kind) -> Option<u8> = Kind::climbs;
}

#[test]
fn builds_keep_their_signatures() {
    let _: fn(KindId, Cell, Colour) -> Block = Block::new;
    let _: fn(Block, Cell) -> Block = Block::moved_to;
    let _: fn(Block, &Catalog) -> CellBox = Block::cells;

    let _: fn(IVec3, Catalog) -> Result<Build, Refusal> = Build::new;
    let _: fn(&Build) -> &Catalog = Build::catalog;
    let _: fn(&Build) -> IVec3 = Build::size;
    let _: fn(&Build) -> CellBox = Build::cells;
    let _: fn(&Build) -> u64 = Build::count;
    let _: fn(&Build) -> bool = Build::gravity;
    let _: [fn(&Build, Cell) -> Option<Block>; 2] = [Build::block_at, Build::flat_at];
    let _: fn(&Build, CellBox) -> bool = Build::is_free;
    let _: fn(&Build) -> Option<CellBox> = Build::extent;

    let _: fn(Block, &Catalog) -> Group = Group::of;
    let _: fn(&Group) -> CellBox = Group::cells;
    let _: fn(&Group, Cell) -> Group = Group::moved_to;
    let _: fn(&Group, Orientation, &Catalog) -> Result<Group, Refusal> = Group::transformed;
}

#[test]
fn the_rules_keep_their_signatures() {
    fn for_any_lifetime<'a>(_: &'a ()) {
        let _: fn(&'a Build, IVec3) -> Search<'a> = Search::new;
        let _: fn(&'a Build, &'a Group) -> Search<'a> = Search::for_group;
        let _: fn(Search<'a>, Bounds) -> Search<'a> = Search::avoiding;
        let _: fn(Search<'a>, i32) -> Search<'a> = Search::on_lattice;
        let _: fn(Search<'a>, Vec3, Vec3) -> Result<Cell, NoPlace> = Search::carry_mode;
        let _: fn(Search<'a>, Ray) -> Result<Cell, NoPlace> = Search::ray_mode;
        let _: fn(Search<'a>, Ray, f32) -> Result<Cell, NoPlace> = Search::on_surface;
    }
    for_any_lifetime(&());
    let _: fn(&Build, Block) -> Sides = joins;
    let _: fn(&Build, Block) -> Option<Block> = knight::legs_of;
    let _: fn(&Build, Block, Cell) -> Option<Vec<Cell>> = knight::route;
    let _: fn(&Build, i32, i32) -> Vec<Stack> = stacks;
    let _: fn(&Build, Block) -> Vec<Block> = weld::piece;
}

#[test]
fn editing_keeps_its_signatures() {
    let _: fn(Build) -> Editor = Editor::new;
    let _: fn(&Editor) -> &Build = Editor::build;
    let _: fn(&Editor) -> Revision = Editor::revision;
    let _: fn(&mut Editor, Edit) -> Result<Change, Refusal> = Editor::apply;
    let _: [fn(&mut Editor) -> Option<Change>; 2] = [Editor::undo, Editor::redo];
    let _: fn(&mut Editor, &Build) -> Result<Option<Group>, Refusal> = Editor::adopt;
    let _: fn(&Change) -> bool = Change::is_empty;

    let _: fn(Shape, Block, Cell) -> Layout = Layout::new;
    let _: fn(&Build, CellBox, Block) -> Result<Layout, Refusal> = Layout::filling;
    let _: fn(Layout, &Build) -> CellBox = Layout::cells;
    let _: fn(Layout, &Build) -> Result<Vec<Block>, Refusal> = Layout::blocks;

    let _: [fn(i32) -> Mirror; 2] = [Mirror::east_west, Mirror::north_south];
    let _: fn(Mirror, Edit, &Build) -> Edit = Mirror::doubled;

    let _: fn(&Build, CellBox) -> Result<Option<Group>, Refusal> = selection::in_box;
    let _: fn(&Build, Block) -> Result<Option<Group>, Refusal> = selection::connected;

    let _: [fn(Block) -> Edit; 5] = [Edit::Place, Edit::Remove, Edit::Use, Edit::Unweld, Edit::Strike];
    let _: [fn(Block, Block) -> Edit; 2] = [Edit::Move, Edit::Weld];
    let _: [fn(Group) -> Edit; 2] = [Edit::PlaceGroup, Edit::RemoveGroup];
    let _: fn(Group, Group) -> Edit = Edit::MoveGroup;
    let _: fn(Layout) -> Edit = Edit::Lay;
    let _: fn(Group, Option<Colour>) -> Edit = Edit::Paint;
    let _: fn(Group, Block) -> Edit = Edit::Replace;
    let _: fn(Side) -> Edit = Edit::Grow;
    let _: fn(bool) -> Edit = Edit::Gravity;
    let _: fn(Block, Cell) -> Edit = Edit::Step;
    let _: fn(Vec<Arc<Kind>>) -> Edit = Edit::UpdateKinds;
}

#[test]
fn meshes_and_files_keep_their_signatures() {
    let _: fn(&Build) -> Vec<Section> = sections;
    let _: fn(&Build, Section) -> SectionMesh = SectionMesh::of;
    let _: fn(&SectionMesh) -> bool = SectionMesh::is_cut_short;

    let _: fn(Build) -> Document = Document::new;
    let _: fn(&str, &Packs) -> Result<Document, FileError> = Document::from_ron;
    let _: fn(&Document) -> Result<String, FileError> = Document::to_ron;
    let _: fn(&Path, &Packs) -> Result<Document, FileError> = Document::load;
    let _: fn(&Document, &Path) -> Result<(), FileError> = Document::save;
    let _: fn(&Document, Export, &Path) -> Result<Vec<String>, FileError> = Document::export;
    let _: fn(&Document) -> Vec<String> = Document::warnings;

    let _: fn(Export) -> &'static str = Export::extension;
    let _: fn(&Path) -> Option<Export> = Export::of;
    let _: fn(&FileError) -> Option<usize> = FileError::line;
    let _: fn(&mut Packs, &Path) -> Vec<FileError> = Packs::refresh;
    let _: fn(&Packs) -> Vec<Arc<Kind>> = Packs::kinds;
}

#[test]
fn every_type_keeps_its_traits() {
    /// Requires some traits of each type, besides those that every public type has.
    macro_rules! require {
        ([$($bounds:tt)*] of $($type:ty),+) => {{
            fn check<T: Debug + Send + Sync + Unpin + 'static + $($bounds)*>() {}
            $(check::<$type>();)+
        }};
    }
    require!([Copy + Eq + Hash + Default] of Cell, ParcelPos, LotPos, Sides, Orientation, State, Revision);
    require!([Copy + Eq + Hash] of CellBox, Side, Section, Colour, Block);
    require!([Copy + Ord + Hash] of KindId);
    require!([Copy + Eq] of Node, Shape, Layout, Mirror, Export);
    require!([Copy + PartialEq] of Bounds, Ray);
    require!([Copy] of Search<'static>);
    require!([Clone + Eq + Default] of Change);
    require!([Clone + Eq] of Group, Stack);
    require!([Clone + PartialEq + Default] of Buffers, SectionMesh);
    require!([Clone + PartialEq] of Kind, Edit);
    require!([Clone + Default] of Build, Document, Packs);
    require!([Clone] of Catalog, Relation, Problem<'static>);
    require!([Sized] of Editor);
    require!([Copy + Eq + Error] of Unsolved, NoPlace);
    require!([Clone + Eq + Error] of ColourError, Refusal, FileError);
    require!([std::fmt::Display] of Cell, Colour);
}

// Space.

#[test]
fn cells_are_half_a_metre_and_parcels_are_32_cells() {
    const SIZES: (f32, i32) = (CELL, PARCEL);
    const PLACE: Cell = Cell::new(-1, 32, 3);
    assert_eq!(SIZES, (0.5, 32));

    let Cell(coordinates) = PLACE;
    assert_eq!(coordinates, IVec3::new(-1, 32, 3));
    assert_eq!(Cell::default(), Cell(IVec3::ZERO));
    assert_eq!(PLACE.corner(), Vec3::new(-0.5, 16.0, 1.5));
    assert_eq!(PLACE.centre(), Vec3::new(-0.25, 16.25, 1.75));
    assert_eq!(Cell::containing(PLACE.centre()), PLACE);
    assert_eq!(Cell::snap(Vec3::new(0.4, 0.1, -0.4)), Cell::new(1, 0, -1));
    assert_eq!((PLACE + IVec3::X, PLACE - IVec3::Y), (Cell::new(0, 32, 3), Cell::new(-1, 31, 3)));
    assert_eq!(PLACE.to_string(), "(-1, 32, 3)");

    let ParcelPos(parcel) = PLACE.parcel();
    assert_eq!(parcel, IVec3::new(-1, 1, 0));
    assert_eq!(ParcelPos(parcel).origin(), Cell::new(-32, 32, 0));
    assert_eq!(ParcelPos::default().cells(), cell_box([0, 0, 0], [32, 32, 32]));
}

#[test]
fn a_section_is_measured_from_its_parcel_or_its_lot() {
    let cell = Cell::new(41, 2, 9);
    let LotPos(lot) = LotPos::of(cell);
    assert_eq!(lot, IVec3::new(5, 0, 1));
    assert_eq!(LotPos(lot).cells(), cell_box([40, 0, 8], [8, 8, 8]));
    assert_eq!(LotPos::default(), LotPos(IVec3::ZERO));

    for section in [Section::Blocks(cell.parcel()), Section::Houses(LotPos::of(cell))] {
        let origin = match section {
            Section::Blocks(parcel) => ParcelPos::origin(parcel),
            Section::Houses(lot) => LotPos::cells(lot).min,
            _ => unreachable!(),
        };
        assert_eq!(section.origin(), origin);
    }
}

#[test]
fn boxes_of_cells_are_measured_and_combined() {
    const CELLS: CellBox = CellBox::new(Cell::new(1, 2, 3), IVec3::new(2, 3, 4));
    let CellBox { min, size } = CELLS;
    assert_eq!(CellBox { min, size }, cell_box([1, 2, 3], [2, 3, 4]));
    assert_eq!((CELLS.end(), CELLS.volume()), (IVec3::new(3, 5, 7), 24));
    assert_eq!(CELLS.bounds(), Bounds { min: Vec3::new(0.5, 1.0, 1.5), max: Vec3::new(1.5, 2.5, 3.5) });
    assert_eq!(CellBox::covering(CELLS.bounds()), CELLS);
    assert_eq!(CellBox::covering(CELLS.bounds().grown(0.1)), CELLS.grown(1));
    assert!(CELLS.contains(min) && !CELLS.contains(Cell(CELLS.end())));
    assert!(CELLS.grown(1).encloses(CELLS) && !CELLS.encloses(CELLS.grown(1)));

    let shifted = CELLS.shifted(IVec3::X);
    assert_eq!(CELLS.intersection(shifted), Some(cell_box([2, 2, 3], [1, 3, 4])));
    assert_eq!(CELLS.union(shifted), cell_box([1, 2, 3], [3, 3, 4]));
    assert_eq!(CELLS.beside(Side::Up), cell_box([1, 5, 3], [2, 1, 4]));
    assert_eq!(CELLS.intersection(CELLS.beside(Side::West)), None);

    let cells = list::<Cell>(cell_box([0, 0, 0], [2, 2, 2]).cells());
    assert_eq!(cells.len(), 8);
    assert_eq!([cells[1], cells[2], cells[4]], [Cell::new(1, 0, 0), Cell::new(0, 0, 1), Cell::new(0, 1, 0)]);
    let parcels = list::<ParcelPos>(cell_box([31, 0, 0], [2, 1, 1]).parcels());
    assert!(parcels.len() == 2 && parcels.contains(&ParcelPos(IVec3::ZERO)) && parcels.contains(&ParcelPos(IVec3::X)));
}

#[test]
fn bounds_that_only_touch_do_not_overlap() {
    let bounds = Bounds::new(Vec3::splat(2.0), Vec3::ZERO);
    let Bounds { min, max } = bounds;
    assert_eq!((min, max), (Vec3::ZERO, Vec3::splat(2.0)));
    assert_eq!((bounds.centre(), bounds.size()), (Vec3::ONE, Vec3::splat(2.0)));
    assert_eq!(bounds.grown(1.0), Bounds::around(Vec3::ONE, Vec3::splat(4.0)));
    assert!(bounds.overlaps(bounds.shifted(Vec3::X)));
    assert!(!bounds.overlaps(bounds.shifted(Vec3::X * 2.0)));
}

#[test]
fn a_ray_has_a_unit_direction_and_without_one_looks_north() {
    let ray = Ray::new(Vec3::ONE, Vec3::X * 4.0);
    assert_eq!((ray.origin(), ray.direction(), ray.at(2.0)), (Vec3::ONE, Vec3::X, Vec3::new(3.0, 1.0, 1.0)));
    assert_eq!(Ray::new(Vec3::ZERO, Vec3::ZERO).direction(), Vec3::NEG_Z);
}

#[test]
fn the_six_sides_keep_their_order_their_directions_and_their_bits() {
    const ALL: [Side; 6] = Side::ALL;
    assert_eq!(ALL, [Side::East, Side::West, Side::North, Side::South, Side::Up, Side::Down]);
    for (index, side) in ALL.into_iter().enumerate() {
        let (step, flag) = match side {
            Side::East => (IVec3::X, Sides::EAST),
            Side::West => (IVec3::NEG_X, Sides::WEST),
            Side::North => (IVec3::NEG_Z, Sides::NORTH),
            Side::South => (IVec3::Z, Sides::SOUTH),
            Side::Up => (IVec3::Y, Sides::UP),
            Side::Down => (IVec3::NEG_Y, Sides::DOWN),
        };
        assert_eq!((side.step(), side.normal(), side.opposite().step()), (step, step.as_vec3(), -step));
        assert_eq!((Sides::from(side), flag.bits(), side as usize), (flag, 1_u8 << index, index));
    }
}

#[test]
fn a_set_of_sides_is_a_set_of_flags() {
    const PAIR: Sides = Sides::EAST.union(Sides::UP);
    const REST: Sides = Sides::all().difference(PAIR);
    assert!(PAIR.has(Side::Up) && !PAIR.has(Side::Down));
    assert_eq!(list::<Side>(PAIR.each()), [Side::East, Side::Up]);
    assert_eq!([Side::Up, Side::East].into_iter().collect::<Sides>(), PAIR);
    assert_eq!([Sides::UP, Sides::EAST].into_iter().collect::<Sides>(), PAIR);
    assert_eq!(list::<Sides>(PAIR.iter()), [Sides::EAST, Sides::UP]);
    assert_eq!(list::<Sides>(PAIR.into_iter()), [Sides::EAST, Sides::UP]);
    assert_eq!(list::<(&str, Sides)>(PAIR.iter_names()), [("EAST", Sides::EAST), ("UP", Sides::UP)]);

    assert_eq!((Sides::from_bits(17), Sides::from_bits(64)), (Some(PAIR), None));
    assert_eq!((Sides::from_bits_truncate(64 + 17), Sides::from_bits_retain(17)), (PAIR, PAIR));
    assert_eq!(Sides::from_name("UP"), Some(Sides::UP));
    assert_eq!(format!("{PAIR:b} {PAIR:o} {REST:x} {REST:X}"), "10001 21 2e 2E");
    assert!(Sides::default().is_empty() && Sides::empty().is_empty() && (PAIR | REST).is_all());
    assert!(PAIR.contains(Sides::UP) && !PAIR.intersects(REST));
    assert_eq!([PAIR.complement(), !PAIR], [REST; 2]);
    assert_eq!([PAIR.intersection(Sides::UP), PAIR & Sides::UP, PAIR - Sides::EAST], [Sides::UP; 3]);
    assert_eq!([PAIR.symmetric_difference(Sides::UP), PAIR ^ Sides::UP], [Sides::EAST; 2]);

    let mut sides = Sides::empty();
    sides.insert(Sides::EAST | Sides::WEST);
    sides.remove(Sides::WEST);
    sides.toggle(Sides::NORTH);
    sides.set(Sides::SOUTH, true);
    sides.extend([Sides::DOWN]);
    assert_eq!(sides, Sides::EAST | Sides::NORTH | Sides::SOUTH | Sides::DOWN);
    sides |= Sides::UP;
    sides -= Sides::DOWN;
    sides ^= Sides::NORTH;
    sides &= !Sides::SOUTH;
    assert_eq!(sides, PAIR);
}

#[test]
fn there_are_24_orientations_and_each_has_a_mirror_image() {
    const UPRIGHT: Orientation = Orientation::UPRIGHT;
    assert_eq!([Orientation::default(), Orientation::new(Side::Up, 0)], [UPRIGHT; 2]);
    assert_eq!(UPRIGHT.matrix(), Mat3::IDENTITY);

    let all = list::<Orientation>(Orientation::all());
    assert_eq!((all.len(), all.iter().collect::<HashSet<_>>().len()), (24, 24));
    for orientation in all {
        assert_eq!(Orientation::new(orientation.up(), orientation.turns()), orientation);
        assert_eq!(orientation.then(orientation.inverse()), UPRIGHT);
        assert!(!orientation.is_mirrored() && orientation.mirrored().is_mirrored());
    }

    let quarter = UPRIGHT.turned(Side::Up);
    assert_eq!(quarter, Orientation::new(Side::Up, 1));
    assert_eq!(quarter.side(Side::East), Side::North);
    assert_eq!(quarter.sides(Sides::EAST | Sides::UP), Sides::NORTH | Sides::UP);
    assert_eq!(quarter.size(IVec3::new(5, 1, 2)), IVec3::new(2, 1, 5));
    assert_eq!(quarter.apply(Vec3::X), Vec3::NEG_Z);
    assert_eq!(Orientation::mirror(Side::East), UPRIGHT.mirrored());
}

// The solver.

#[test]
fn the_solver_keeps_every_relation_and_repeats_itself_for_a_seed() {
    let rising = Relation::new(3, |first: usize, second: usize| first < second);
    assert_eq!((rising.allowed(0b010, false), rising.allowed(0b010, true)), (0b100, 0b001));

    let mut problem = Problem::new(&[1.0, 2.0, 3.0]);
    let nodes: [Node; 4] = [0b111, 0b111, Variants::MAX, 0b101].map(|variants| problem.node(variants));
    assert_ne!(nodes[0], nodes[1]);
    problem.link(nodes[0], &rising, nodes[1]);
    problem.link(nodes[1], &rising, nodes[2]);
    let answer = problem.solve(7, 100).unwrap();
    assert!(matches!(answer[..], [0, 1, 2, 0 | 2]));
    assert_eq!(problem.solve(7, 100), Ok(answer));

    problem.link(nodes[2], &rising, nodes[3]);
    assert_eq!(problem.solve(7, 100), Err(Unsolved::Impossible));
}

#[test]
fn the_solver_gives_up_at_its_limit_on_backtracking() {
    let different = Relation::new(20, |first, second| first != second);
    let mut problem = Problem::new(&[1.0; 20]);
    let nodes: Vec<Node> = (0..21).map(|_| problem.node(Variants::MAX)).collect();
    for (index, &node) in nodes.iter().enumerate() {
        for &earlier in &nodes[..index] {
            problem.link(earlier, &different, node);
        }
    }
    let unsolved = problem.solve(1, 3).unwrap_err();
    assert!(!unsolved.to_string().is_empty());
    match unsolved {
        Unsolved::GaveUp => {}
        Unsolved::Impossible => panic!("three backtracks cannot rule out everything"),
        _ => panic!("{unsolved:?}"),
    }
}

// The catalog.

#[test]
fn colours_are_read_and_written_as_hex_digits() {
    const WHITE: Colour = Colour::WHITE;
    let Colour(channels) = RED;
    assert_eq!(channels, [0xc8_u8, 0x55, 0x3d]);
    assert_eq!(WHITE, Colour([255; 3]));
    assert!(WHITE.linear().abs_diff_eq(Vec3::ONE, 1e-4));
    assert!(Colour::hex(0x008000).linear().abs_diff_eq(Vec3::new(0.0, 0.2159, 0.0), 1e-3));

    assert_eq!(RED.to_string(), "#c8553d");
    assert_eq!("#C8553D".parse::<Colour>(), Ok(RED));
    assert_eq!("abc".parse::<Colour>(), Ok(Colour::hex(0xaabbcc)));
    let error: ColourError = "no colour at all".parse::<Colour>().unwrap_err();
    assert!(!error.to_string().is_empty());

    assert_eq!(serde_json::to_string(&RED).unwrap(), r##""#c8553d""##);
    assert_eq!(serde_json::from_reader::<_, Colour>(r##""#c8553d""##.as_bytes()).unwrap(), RED);
    assert!(serde_json::from_str::<Colour>(r#""no colour at all""#).is_err());
}

#[test]
fn built_in_kinds_keep_their_names_and_sizes() {
    let catalog = Catalog::built_in();
    let sizes = [
        ("voxel", [1, 1, 1]),
        ("bar", [2, 1, 1]),
        ("cube", [2, 2, 2]),
        ("cylinder", [2, 2, 2]),
        ("cone", [2, 2, 2]),
        ("plank", [5, 1, 1]),
        ("slab", [4, 1, 4]),
        ("fence", [1, 2, 1]),
        ("pipe", [1, 1, 1]),
        ("fire", [2, 2, 2]),
        ("house", [4, 4, 4]),
        ("coin", [1, 0, 1]),
    ];
    let kinds = list::<(KindId, &Kind)>(catalog.kinds());
    for (name, size) in sizes {
        let id = catalog.find(name).unwrap();
        assert_eq!((catalog[id].name(), catalog[id].size().to_array()), (name, size));
        assert_eq!(catalog[id].is_flat(), name == "coin");
        assert_eq!(catalog[id].lattice(), if name == "house" { 4 } else { 1 });
        assert_eq!(catalog.find(&name.to_uppercase()), Some(id));
        assert!(kinds.contains(&(id, &catalog[id])));
    }
    assert_eq!(catalog.find("frozen-crate"), None);
}

#[test]
fn a_kind_has_the_attributes_that_its_pack_gives_it() {
    let editor = editor_of("");
    let catalog = editor.build().catalog();
    let kind = |name: &str| &catalog[catalog.find(name).unwrap()];

    let plain = kind("frozen-crate");
    assert_eq!((plain.size(), plain.colour()), (IVec3::new(3, 1, 2), Colour::hex(0xabcdef)));
    assert_eq!((plain.toughness(), plain.weight(), plain.elasticity(), plain.climbs()), (2, 7, 0, None));
    assert!(!plain.is_upright() && list::<(State, &str)>(plain.states()).is_empty());

    let pillow = kind("frozen-pillow");
    assert_eq!((pillow.elasticity(), pillow.toughness(), pillow.weight()), (2, 3, 3));
    assert_eq!(pillow.colour(), Colour::WHITE);
    assert_eq!(kind("frozen-legs").climbs(), Some(1));

    let switch = kind("frozen-switch");
    assert!(switch.is_upright() && switch.state("ajar").is_none());
    assert_eq!(
        list::<(State, &str)>(switch.states()),
        [(State::default(), "off"), (switch.state("ON").unwrap(), "on")]
    );
    assert!(switch.clone() == *switch && switch != plain);
}

// Builds.

#[test]
fn a_new_build_is_empty_and_has_the_size_that_was_asked_for() {
    let build = Build::default();
    assert_eq!((build.size(), build.count(), build.gravity(), build.extent()), (IVec3::ONE, 0, false, None));
    assert!(build.is_free(build.cells()) && !build.is_free(build.cells().grown(1)));

    let build = Build::new(IVec3::new(16, 1, 2), Catalog::built_in()).unwrap();
    assert_eq!((build.size(), build.cells()), (IVec3::new(16, 1, 2), cell_box([0, 0, 0], [512, 32, 64])));
    assert_eq!(Build::new(IVec3::new(1, 0, 1), Catalog::built_in()).err(), Some(Refusal::Size));
}

#[test]
fn a_block_has_fields_that_can_be_read_and_set() {
    let mut editor = editor_of("");
    let catalog = editor.build().catalog().clone();
    let (plank, switch) = (catalog.find("plank").unwrap(), catalog.find("frozen-switch").unwrap());

    let mut block = Block::new(plank, Cell::new(1, 0, 1), RED);
    let Block { kind, at, orientation, colour, state, fixed, .. } = block;
    let fields: (KindId, Cell, Orientation, Colour, State, bool) = (kind, at, orientation, colour, state, fixed);
    assert_eq!(fields, (plank, Cell::new(1, 0, 1), Orientation::UPRIGHT, RED, State::default(), false));

    block.orientation = Orientation::new(Side::Up, 1);
    assert_eq!(block.moved_to(Cell::new(2, 3, 4)).cells(&catalog), cell_box([2, 3, 4], [1, 1, 5]));

    block.kind = switch;
    block.at = Cell::new(5, 5, 5);
    block.colour = Colour::WHITE;
    block.state = catalog[switch].state("on").unwrap();
    block.fixed = true;
    editor.apply(Edit::Place(block)).unwrap();
    assert_eq!(block_at(&editor, [5, 5, 5]), block);
}

#[test]
fn a_build_says_what_is_where_and_a_clone_is_a_snapshot() {
    let mut editor = editor_of("");
    let coin = place(&mut editor, "coin", [9, 0, 9]);
    let cube = place(&mut editor, "cube", [4, 0, 4]);
    let build = editor.build().clone();
    editor.apply(Edit::Remove(cube)).unwrap();

    assert_eq!((build.count(), build.extent()), (2, Some(cell_box([4, 0, 4], [2, 2, 2]))));
    assert_eq!((build.block_at(Cell::new(5, 1, 5)), build.block_at(coin.at)), (Some(cube), None));
    assert_eq!((build.flat_at(coin.at), build.flat_at(cube.at)), (Some(coin), None));
    assert!(build.is_free(cell_box([9, 0, 9], [1, 1, 1])) && !build.is_free(cell_box([5, 1, 5], [1, 1, 1])));
    assert_eq!(list::<Block>(build.blocks()), [cube, coin]);
    assert_eq!(list::<Block>(build.blocks_in(cell_box([5, 0, 5], [9, 9, 9]))), [cube]);
    assert_eq!(list::<Block>(build.flats_in(build.cells())), [coin]);
    assert_eq!(list::<ParcelPos>(build.parcels()), [ParcelPos(IVec3::ZERO)]);
}

#[test]
fn a_group_moves_and_turns_as_one() {
    fn counted(blocks: impl ExactSizeIterator<Item = Block> + Clone) -> (usize, Vec<Block>) {
        (blocks.len(), blocks.clone().collect())
    }
    let editor = editor_of("");
    let catalog = editor.build().catalog();
    let (voxel, fence) = (new_block(&editor, "voxel", [5, 0, 2]), new_block(&editor, "fence", [2, 0, 2]));
    assert_eq!(Group::new(Vec::<Block>::new(), catalog), None);
    assert_eq!(Group::new([voxel], catalog), Some(Group::of(voxel, catalog)));

    let group: Group = Group::new(vec![voxel, fence], catalog).unwrap();
    assert_eq!(counted(group.blocks()), (2, vec![voxel, fence]));
    assert_eq!(group.cells(), cell_box([2, 0, 2], [4, 2, 1]));
    assert_eq!(corners(group.moved_to(Cell::new(0, 1, 0)).blocks()), [[0, 1, 0], [3, 1, 0]]);

    let turned = group.transformed(Orientation::new(Side::Up, 1), catalog).unwrap();
    assert_eq!(turned.cells(), cell_box([2, 0, 2], [1, 2, 4]));
    assert!(matches!(group.transformed(Orientation::new(Side::East, 0), catalog), Err(Refusal::NotUpright(_))));
}

// Edits.

#[test]
fn undo_and_redo_give_earlier_revisions_back() {
    let mut editor = Editor::new(Build::default());
    assert_eq!(editor.revision(), Revision::default());
    assert_eq!((editor.undo(), editor.redo()), (None, None));

    let cube = new_block(&editor, "cube", [4, 0, 4]);
    let change = editor.apply(Edit::Place(cube)).unwrap();
    assert_eq!((list::<Block>(change.added()), list::<Block>(change.removed())), (vec![cube], vec![]));
    assert!(!change.is_empty() && list::<&str>(change.messages()).is_empty());
    let placed = editor.revision();
    assert_ne!(placed, Revision::default());

    let undone = editor.undo().unwrap();
    assert_eq!((list::<Block>(undone.added()), list::<Block>(undone.removed())), (vec![], vec![cube]));
    assert_eq!((editor.revision(), editor.build().count()), (Revision::default(), 0));
    assert_eq!(list::<Block>(editor.redo().unwrap().added()), [cube]);
    assert_eq!((editor.revision(), editor.build().count()), (placed, 1));

    editor.undo().unwrap();
    place(&mut editor, "voxel", [0, 0, 0]);
    assert_ne!(editor.revision(), placed);
    assert_eq!(editor.redo(), None);
}

#[test]
fn an_edit_that_changes_nothing_takes_no_step() {
    let mut editor = editor_of(r#"(kind: "cube", at: (4, 0, 4))"#);
    let cube = block_at(&editor, [4, 0, 4]);
    for edit in [Edit::Gravity(false), Edit::Move(cube, cube), Edit::UpdateKinds(Vec::new())] {
        assert!(editor.apply(edit).unwrap().is_empty());
    }
    assert_eq!((editor.revision(), editor.undo()), (Revision::default(), None));
    assert!(Change::default().is_empty());
}

#[test]
fn every_edit_does_what_it_says_and_can_be_undone_and_redone() {
    let mut editor = editor_of("");
    let (first, second) = (new_block(&editor, "voxel", [1, 0, 1]), new_block(&editor, "voxel", [2, 0, 1]));
    let (pair, switch) = (group_of(&editor, &[first, second]), new_block(&editor, "frozen-switch", [4, 0, 4]));
    let (legs, wooden) =
        (new_block(&editor, "frozen-legs", [8, 0, 8]), new_block(&editor, "frozen-crate", [12, 0, 12]));
    let edits = [
        Edit::Place(new_block(&editor, "cube", [20, 0, 20])),
        Edit::Remove(first),
        Edit::Move(first, first.moved_to(Cell::new(1, 0, 3))),
        Edit::Use(switch),
        Edit::PlaceGroup(pair.moved_to(Cell::new(1, 1, 1))),
        Edit::RemoveGroup(pair.clone()),
        Edit::MoveGroup(pair.clone(), pair.moved_to(Cell::new(2, 0, 1))),
        Edit::Lay(Layout::new(Shape::Line, first.moved_to(Cell::new(0, 0, 30)), Cell::new(4, 0, 30))),
        Edit::Paint(pair.clone(), Some(Colour::WHITE)),
        Edit::Paint(pair.clone(), None),
        Edit::Replace(pair.clone(), new_block(&editor, "pipe", [0, 0, 0])),
        Edit::Grow(Side::East),
        Edit::Gravity(true),
        Edit::Weld(first, second),
        Edit::Unweld(new_block(&editor, "voxel", [1, 0, 20])),
        Edit::Strike(wooden),
        Edit::Step(legs, Cell::new(9, 0, 8)),
        Edit::UpdateKinds(packs_with_a_wider_crate().kinds()),
    ];

    let floating = place(&mut editor, "voxel", [25, 5, 25]);
    let welded = [place(&mut editor, "voxel", [1, 0, 20]), place(&mut editor, "voxel", [2, 0, 20])];
    editor.apply(Edit::Weld(welded[0], welded[1])).unwrap();
    editor.apply(Edit::PlaceGroup(group_of(&editor, &[first, second, switch, legs, wooden]))).unwrap();
    let start = editor.build().clone();

    let state_of = |editor: &Editor| {
        let build = editor.build();
        (editor.revision(), build.size(), build.gravity(), list::<Block>(build.blocks()))
    };
    for edit in edits {
        let mut editor = Editor::new(start.clone());
        let before = state_of(&editor);
        assert!(!editor.apply(edit.clone()).unwrap().is_empty(), "{edit:?}");

        let (build, catalog) = (editor.build(), editor.build().catalog());
        let holds = |block: Block| build.block_at(block.at) == Some(block);
        let is_gone = |block: Block| build.block_at(block.at).is_none();
        let now = |block: Block| build.block_at(block.at).unwrap();
        let worked = match edit.clone() {
            Edit::Place(block) => holds(block),
            Edit::Remove(block) => is_gone(block),
            Edit::Move(from, to) => is_gone(from) && holds(to),
            Edit::Use(block) => Some(now(block).state) == catalog[block.kind].state("on"),
            Edit::PlaceGroup(group) => group.blocks().all(holds),
            Edit::RemoveGroup(group) => group.blocks().all(is_gone),
            Edit::MoveGroup(from, to) => build.block_at(from.cells().min).is_none() && to.blocks().all(holds),
            Edit::Lay(layout) => layout.blocks(&start).unwrap().into_iter().all(holds),
            Edit::Paint(group, colour) => {
                group.blocks().all(|block| now(block).colour == colour.unwrap_or(catalog[block.kind].colour()))
            }
            Edit::Replace(group, new) => group.blocks().all(|block| now(block).kind == new.kind),
            Edit::Grow(side) => build.size() == start.size() + side.step(),
            Edit::Gravity(on) => build.gravity() == on && holds(floating.moved_to(Cell::new(25, 0, 25))),
            Edit::Weld(a, b) => weld::piece(build, now(a)) == [now(a), now(b)],
            Edit::Unweld(block) => weld::piece(build, now(block)) == [block],
            Edit::Strike(block) => !holds(block) && now(block).kind == block.kind,
            Edit::Step(legs, to) => is_gone(legs) && now(legs.moved_to(to)).kind == legs.kind,
            Edit::UpdateKinds(kinds) => catalog[now(wooden).kind] == *kinds[0],
            _ => false,
        };
        assert!(worked, "{edit:?}");

        let after = state_of(&editor);
        editor.undo().unwrap();
        assert_eq!(state_of(&editor), before, "{edit:?}");
        editor.redo().unwrap();
        assert_eq!(state_of(&editor), after, "{edit:?}");
    }
}

#[test]
fn updating_an_unused_kind_gives_an_empty_change_and_leaves_redo_alone() {
    let mut editor = Editor::new(Build::default());
    let cube = place(&mut editor, "cube", [4, 0, 4]);
    editor.undo().unwrap();

    for (packs, width) in [(packs_of(PACK), 3), (packs_with_a_wider_crate(), 4)] {
        assert!(editor.apply(Edit::UpdateKinds(packs.kinds())).unwrap().is_empty());
        let catalog = editor.build().catalog();
        assert_eq!(catalog[catalog.find("frozen-crate").unwrap()].size().x, width);
        assert_eq!(editor.revision(), Revision::default());
    }
    assert_eq!(list::<Block>(editor.redo().unwrap().added()), [cube]);
}

#[test]
fn growing_to_the_west_moves_every_block_by_a_parcel() {
    let mut editor = editor_of(r#"(kind: "voxel", at: (1, 0, 1))"#);
    editor.apply(Edit::Grow(Side::West)).unwrap();
    assert_eq!((editor.build().size(), corners(editor.build().blocks())), (IVec3::new(2, 1, 1), vec![[33, 0, 1]]));
    editor.undo().unwrap();
    assert_eq!((editor.build().size(), corners(editor.build().blocks())), (IVec3::ONE, vec![[1, 0, 1]]));
}

#[test]
fn with_gravity_on_a_block_rests_anchors_or_drops() {
    let mut editor = editor_of(r#"(kind: "cube", at: (4, 0, 4))"#);
    editor.apply(Edit::Gravity(true)).unwrap();
    for (at, lands_at, fixed) in
        [([4, 2, 4], [4, 2, 4], false), ([6, 1, 4], [6, 1, 4], true), ([9, 9, 9], [9, 0, 9], false)]
    {
        let change = editor.apply(Edit::Place(new_block(&editor, "voxel", at))).unwrap();
        assert_eq!((corners(change.added()), block_at(&editor, lands_at).fixed), (vec![lands_at], fixed));
    }
    editor.apply(Edit::Remove(block_at(&editor, [4, 0, 4]))).unwrap();
    assert_eq!(corners(editor.build().blocks()), [[4, 0, 4], [6, 0, 4], [9, 0, 9]]);
}

#[test]
fn a_block_breaks_in_as_many_blows_as_its_toughness() {
    let mut editor = editor_of(r#"(kind: "frozen-crate", at: (0, 0, 0))"#);
    for left in [1, 0] {
        editor.apply(Edit::Strike(block_at(&editor, [0, 0, 0]))).unwrap();
        assert_eq!(editor.build().count(), left);
    }
}

#[test]
fn a_change_carries_what_its_hooks_had_to_say() {
    let mut editor = editor_of(r#"(kind: "frozen-bell", at: (0, 0, 0))"#);
    let change = editor.apply(Edit::Use(block_at(&editor, [0, 0, 0]))).unwrap();
    assert_eq!(list::<&str>(change.messages()), ["ding"]);
}

#[test]
fn dirty_sections_include_those_of_the_new_blocks_and_borrow_nothing() {
    for kind in ["cube", "house"] {
        let mut editor = Editor::new(Build::default());
        let block = new_block(&editor, kind, [8, 0, 8]);
        let change = editor.apply(Edit::Place(block)).unwrap();
        let dirty = change.dirty_sections(editor.build());
        drop((change, editor));
        let own =
            if kind == "house" { Section::Houses(LotPos::of(block.at)) } else { Section::Blocks(block.at.parcel()) };
        assert!(list::<Section>(dirty).contains(&own));
    }
}

#[test]
fn a_layout_is_a_line_a_wall_or_a_box_wherever_there_is_room() {
    let mut editor = editor_of("");
    let first = new_block(&editor, "voxel", [0, 0, 0]);
    for shape in [Shape::Line, Shape::Wall, Shape::Box] {
        let (last, count) = match shape {
            Shape::Line => (Cell::new(3, 0, 0), 4),
            Shape::Wall => (Cell::new(3, 2, 0), 12),
            Shape::Box => (Cell::new(3, 2, 1), 24),
            _ => unreachable!(),
        };
        let layout = Layout::new(shape, first, last);
        assert_eq!(layout.blocks(editor.build()).unwrap().len(), count);
        assert_eq!(layout.cells(editor.build()), CellBox::new(first.at, last.0 + IVec3::ONE));
    }

    let cube = place(&mut editor, "cube", [2, 0, 0]);
    let filling = Layout::filling(editor.build(), cell_box([0, 0, 0], [7, 2, 2]), cube).unwrap();
    assert_eq!(corners(filling.blocks(editor.build()).unwrap()), [[0, 0, 0], [4, 0, 0]]);
    assert_eq!(Layout::filling(editor.build(), cell_box([9, 0, 9], [1, 1, 1]), cube), Err(Refusal::NoRoom));
}

#[test]
fn a_mirror_does_an_edit_on_both_sides_of_its_plane() {
    for (mirror, image) in [(Mirror::east_west(32), [29, 0, 5]), (Mirror::north_south(32), [2, 0, 26])] {
        let mut editor = Editor::new(Build::default());
        let voxel = new_block(&editor, "voxel", [2, 0, 5]);
        editor.apply(mirror.doubled(Edit::Place(voxel), editor.build())).unwrap();
        assert_eq!(corners(editor.build().blocks()), [[2, 0, 5], image]);
        editor.apply(mirror.doubled(Edit::Remove(voxel), editor.build())).unwrap();
        assert_eq!(editor.build().count(), 0);
        assert_eq!(mirror.doubled(Edit::Gravity(true), editor.build()), Edit::Gravity(true));
    }
}

#[test]
fn blocks_are_selected_by_a_box_or_by_touch() {
    let editor = editor_of(r#"(kind: "bar", at: (0, 0, 0), repeat: (3, 1, 1)), (kind: "voxel", at: (9, 0, 0))"#);
    let (build, bar) = (editor.build(), block_at(&editor, [0, 0, 0]));
    let boxed = selection::in_box(build, cell_box([5, 0, 0], [5, 1, 1])).unwrap().unwrap();
    assert_eq!(corners(boxed.blocks()), [[4, 0, 0], [9, 0, 0]]);
    assert_eq!(selection::in_box(build, cell_box([20, 0, 20], [2, 2, 2])), Ok(None));

    let touching = selection::connected(build, bar).unwrap().unwrap();
    assert_eq!(corners(touching.blocks()), [[0, 0, 0], [2, 0, 0], [4, 0, 0]]);
    assert_eq!(selection::connected(build, bar.moved_to(Cell::new(20, 0, 20))), Err(Refusal::NoSuchBlock));
}

#[test]
fn adopting_another_build_brings_its_kinds_and_takes_no_step() {
    let other = document_of(r#"(kind: "frozen-crate", at: (1, 0, 1))"#, &packs_of(PACK)).build;
    let mut editor = Editor::new(Build::default());
    assert_eq!(editor.adopt(&Build::default()), Ok(None));
    let group = editor.adopt(&other).unwrap().unwrap();
    assert_eq!((editor.revision(), editor.build().count()), (Revision::default(), 0));
    editor.apply(Edit::PlaceGroup(group)).unwrap();
    assert_eq!(editor.build().catalog()[block_at(&editor, [1, 0, 1]).kind].name(), "frozen-crate");

    let wider = document_of(r#"(kind: "frozen-crate", at: (1, 0, 1))"#, &packs_with_a_wider_crate()).build;
    assert!(matches!(editor.adopt(&wider), Err(Refusal::OtherSize(_))));
}

// Refusals.

#[test]
fn every_refusal_keeps_its_payload_and_has_a_message() {
    let text = || String::from("the thing");
    let refusals = [
        Refusal::Overlap(text(), text()),
        Refusal::Underground(text()),
        Refusal::Outside(text()),
        Refusal::NotUpright(text()),
        Refusal::NoSuchBlock,
        Refusal::NoSuchKind,
        Refusal::NotUsable(text()),
        Refusal::Placeholders(text()),
        Refusal::NoOtherDetails(text()),
        Refusal::NowhereToFall(text()),
        Refusal::NotWeldable(text()),
        Refusal::NotTouching(text(), text()),
        Refusal::NotWelded(text()),
        Refusal::PieceTooLarge,
        Refusal::TooTough(text()),
        Refusal::NoStep(text()),
        Refusal::NoRoom,
        Refusal::OtherSize(text()),
        Refusal::Script(text()),
        Refusal::TooManyAtOnce,
        Refusal::TooManyBlocks,
        Refusal::TooManyKinds,
        Refusal::Size,
    ];
    for refusal in refusals {
        let error: Box<dyn Error + Send + Sync> = refusal.clone().into();
        assert!(!error.to_string().is_empty());
        let payload: Vec<String> = match refusal {
            Refusal::Overlap(first, second) | Refusal::NotTouching(first, second) => vec![first, second],
            Refusal::Underground(only)
            | Refusal::Outside(only)
            | Refusal::NotUpright(only)
            | Refusal::NotUsable(only)
            | Refusal::Placeholders(only)
            | Refusal::NoOtherDetails(only)
            | Refusal::NowhereToFall(only)
            | Refusal::NotWeldable(only)
            | Refusal::NotWelded(only)
            | Refusal::TooTough(only)
            | Refusal::NoStep(only)
            | Refusal::OtherSize(only)
            | Refusal::Script(only) => vec![only],
            Refusal::NoSuchBlock
            | Refusal::NoSuchKind
            | Refusal::PieceTooLarge
            | Refusal::NoRoom
            | Refusal::TooManyAtOnce
            | Refusal::TooManyBlocks
            | Refusal::TooManyKinds
            | Refusal::Size => Vec::new(),
            _ => unreachable!(),
        };
        assert!(payload.iter().all(|part| error.to_string().contains(part.as_str())));
    }
}

#[test]
fn an_overlap_names_the_new_block_and_then_the_old_one() {
    let mut editor = editor_of(r#"(kind: "cube", at: (4, 0, 4))"#);
    let both = group_of(&editor, &[new_block(&editor, "voxel", [0, 0, 0]), new_block(&editor, "bar", [5, 1, 5])]);
    for edit in [Edit::Place(new_block(&editor, "bar", [5, 1, 5])), Edit::PlaceGroup(both)] {
        match refusal_of(&mut editor, edit) {
            Refusal::Overlap(new, old) => assert!(new.contains("bar") && old.contains("cube"), "{new}; {old}"),
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn an_edit_that_breaks_a_rule_is_refused_with_the_reason() {
    let editor = &mut editor_of("");
    let (cube, anvil) = (place(editor, "cube", [4, 0, 4]), place(editor, "frozen-anvil", [8, 0, 8]));
    let (pillow, legs) = (place(editor, "frozen-pillow", [6, 0, 4]), place(editor, "frozen-legs", [12, 0, 12]));
    let (shed, bell) = (place(editor, "frozen-shed", [20, 0, 20]), place(editor, "frozen-broken-bell", [0, 0, 0]));
    let mut tipped = new_block(editor, "frozen-switch", [1, 0, 9]);
    tipped.orientation = Orientation::new(Side::East, 0);

    let mut refusal = |edit: Edit| refusal_of(editor, edit);
    assert!(matches!(refusal(Edit::Place(cube.moved_to(Cell::new(9, -1, 1)))), Refusal::Underground(_)));
    assert!(matches!(refusal(Edit::Place(cube.moved_to(Cell::new(31, 0, 1)))), Refusal::Outside(_)));
    assert!(matches!(refusal(Edit::Place(tipped)), Refusal::NotUpright(_)));
    assert_eq!(refusal(Edit::Remove(cube.moved_to(Cell::new(9, 9, 9)))), Refusal::NoSuchBlock);
    assert!(matches!(refusal(Edit::Use(anvil)), Refusal::NotUsable(_)));
    assert!(matches!(refusal(Edit::Use(shed)), Refusal::NoOtherDetails(_)));
    assert!(matches!(refusal(Edit::Use(bell)), Refusal::Script(text) if text.contains("cracked")));
    assert!(matches!(refusal(Edit::Weld(cube, pillow)), Refusal::NotWeldable(_)));
    assert!(matches!(refusal(Edit::Weld(cube, anvil)), Refusal::NotTouching(_, _)));
    assert!(matches!(refusal(Edit::Unweld(cube)), Refusal::NotWelded(_)));
    assert!(matches!(refusal(Edit::Strike(anvil)), Refusal::TooTough(_)));
    assert!(matches!(refusal(Edit::Step(legs, Cell::new(15, 0, 12))), Refusal::NoStep(_)));
    assert_eq!(refusal(Edit::Lay(Layout::new(Shape::Box, cube, cube.at))), Refusal::NoRoom);
    assert_eq!(refusal(Edit::Grow(Side::Down)), Refusal::Size);
}

#[test]
fn a_kind_that_the_build_lacks_or_has_replaced_is_refused() {
    let mut editor = editor_of(r#"(kind: "frozen-crate", at: (0, 0, 0))"#);
    let old = new_block(&editor, "frozen-crate", [9, 0, 9]);
    assert_eq!(refusal_of(&mut Editor::new(Build::default()), Edit::Place(old)), Refusal::NoSuchKind);
    editor.apply(Edit::UpdateKinds(packs_with_a_wider_crate().kinds())).unwrap();
    assert_eq!(refusal_of(&mut editor, Edit::Place(old)), Refusal::NoSuchKind);
}

#[test]
fn a_flat_thing_with_nowhere_to_fall_keeps_its_surface() {
    let mut editor = editor_of(
        r#"(kind: "voxel", at: (3, 0, 3)), (kind: "amulet", at: (3, 1, 3)),
           (kind: "rug", at: (0, 0, 0), repeat: (32, 1, 32))"#,
    );
    let voxel = block_at(&editor, [3, 0, 3]);
    assert!(matches!(refusal_of(&mut editor, Edit::Remove(voxel)), Refusal::NowhereToFall(_)));
}

/// Both are far past the first release's limits, which leaves room for those to be raised.
#[test]
fn an_enormous_edit_and_an_enormous_load_are_refused() {
    let mut editor = Editor::new(Build::new(IVec3::splat(16), Catalog::built_in()).unwrap());
    let everything = Layout::new(Shape::Box, new_block(&editor, "voxel", [0, 0, 0]), Cell::new(511, 511, 511));
    assert_eq!(refusal_of(&mut editor, Edit::Lay(everything)), Refusal::TooManyAtOnce);

    let mut editor = editor_of(
        r#"(kind: "frozen-legs", at: (9, 0, 9)), (kind: "frozen-deck", at: (0, 2, 0)),
           (kind: "voxel", at: (0, 3, 0), repeat: (32, 28, 32))"#,
    );
    // With gravity off, a block that is held between two others would be no load.
    editor.apply(Edit::Gravity(true)).unwrap();
    let legs = block_at(&editor, [9, 0, 9]);
    assert_eq!(refusal_of(&mut editor, Edit::Step(legs, Cell::new(10, 0, 9))), Refusal::PieceTooLarge);
}

// The rules.

#[test]
fn fences_and_houses_join_their_own_kind() {
    let editor = editor_of(
        r#"(kind: "fence", at: (1, 0, 1), repeat: (3, 1, 1)), (kind: "house", at: (8, 0, 8), repeat: (1, 1, 2))"#,
    );
    let build = editor.build();
    assert_eq!(joins(build, block_at(&editor, [2, 0, 1])) - Sides::DOWN, Sides::EAST | Sides::WEST);
    assert_eq!(joins(build, new_block(&editor, "fence", [4, 0, 1])) - Sides::DOWN, Sides::WEST);
    assert_eq!(joins(build, block_at(&editor, [8, 0, 8])), Sides::SOUTH);
    assert_eq!(joins(build, new_block(&editor, "voxel", [0, 0, 1])), Sides::empty());
}

#[test]
fn a_welded_piece_is_moved_and_removed_as_one() {
    let mut editor = editor_of("");
    let (first, second) = (place(&mut editor, "voxel", [1, 0, 1]), place(&mut editor, "voxel", [2, 0, 1]));
    assert_eq!(weld::piece(editor.build(), first), [first]);
    editor.apply(Edit::Weld(first, second)).unwrap();

    let welded = block_at(&editor, [1, 0, 1]);
    editor.apply(Edit::Move(welded, welded.moved_to(Cell::new(5, 0, 5)))).unwrap();
    let moved = block_at(&editor, [6, 0, 5]);
    assert_eq!(weld::piece(editor.build(), moved), [moved, block_at(&editor, [5, 0, 5])]);
    editor.apply(Edit::Remove(moved)).unwrap();
    assert_eq!(editor.build().count(), 0);
}

#[test]
fn a_knight_walks_its_route_within_the_latest_undo_step() {
    let mut editor = editor_of(r#"(kind: "cube", at: (20, 0, 20))"#);
    place(&mut editor, "knight", [2, 0, 2]);
    let (legs, head) = (block_at(&editor, [2, 0, 2]), block_at(&editor, [2, 3, 2]));
    assert_eq!(knight::legs_of(editor.build(), head), Some(legs));
    assert_eq!(knight::legs_of(editor.build(), block_at(&editor, [20, 0, 20])), None);
    assert_eq!(knight::route(editor.build(), legs, Cell::new(9, 9, 9)), None);

    let route = knight::route(editor.build(), legs, Cell::new(4, 0, 2)).unwrap();
    assert_eq!(route, [Cell::new(3, 0, 2), Cell::new(4, 0, 2)]);
    let mut at = legs.at;
    for cell in route {
        editor.apply(Edit::Step(editor.build().block_at(at).unwrap(), cell)).unwrap();
        at = cell;
    }
    assert_eq!(block_at(&editor, [4, 3, 2]).kind, head.kind);
    editor.undo().unwrap();
    assert_eq!(corners(editor.build().blocks()), [[20, 0, 20]]);
}

#[test]
fn a_column_is_a_series_of_stacks_from_the_ground_up() {
    let editor =
        editor_of(r#"(kind: "cube", at: (3, 0, 3)), (kind: "coin", at: (3, 2, 3)), (kind: "voxel", at: (3, 6, 3))"#);
    let measure = |Stack { base, height, room, blocks, .. }: Stack| -> (i32, i32, i32, Vec<Block>) {
        (base, height, room, blocks)
    };
    let coin = editor.build().flat_at(Cell::new(3, 2, 3)).unwrap();
    assert_eq!(
        list(stacks(editor.build(), 3, 3).into_iter().map(measure)),
        [(0, 2, 4, vec![block_at(&editor, [3, 0, 3]), coin]), (6, 1, 25, vec![block_at(&editor, [3, 6, 3])])]
    );
    assert!(stacks(editor.build(), -1, 3).is_empty());
}

#[test]
fn a_search_finds_where_a_carried_block_lands() {
    let editor = editor_of(r#"(kind: "voxel", at: (9, 0, 9))"#);
    let search = Search::new(editor.build(), IVec3::ONE);
    let (above, taken) = (Cell::new(9, 10, 9), Cell::new(9, 0, 9));
    let down = Ray::new(above.centre(), Vec3::NEG_Y);
    assert_eq!(search.ray_mode(down), Ok(Cell::new(9, 1, 9)));
    assert_eq!(search.on_surface(down, 10.0), Ok(Cell::new(9, 1, 9)));
    assert_eq!(search.carry_mode(above.centre(), taken.centre()), Ok(above));
    assert_eq!(search.carry_mode(taken.centre(), above.centre()), Ok(Cell::new(9, 1, 9)));

    let down_to_the_ground = Ray::new(Cell::new(17, 10, 17).centre(), Vec3::NEG_Y);
    let on_lattice = Search::new(editor.build(), IVec3::splat(4)).on_lattice(4);
    assert_eq!(on_lattice.ray_mode(down_to_the_ground), Ok(Cell::new(16, 0, 16)));

    let gapped = group_of(&editor, &[new_block(&editor, "voxel", [0, 0, 0]), new_block(&editor, "voxel", [2, 0, 0])]);
    let around = Search::for_group(editor.build(), &gapped).carry_mode(taken.centre(), above.centre());
    assert_eq!(around, Ok(Cell::new(8, 0, 9)));
}

#[test]
fn a_search_that_finds_no_place_says_why() {
    let editor = editor_of(r#"(kind: "voxel", at: (9, 0, 9))"#);
    let search = Search::new(editor.build(), IVec3::ONE);
    let (free, taken) = (Cell::new(9, 10, 9).centre(), Cell::new(9, 0, 9).centre());
    for reason in [NoPlace::Outside, NoPlace::Body, NoPlace::NoRoom, NoPlace::TooLarge] {
        assert!(!reason.to_string().is_empty());
        let outcome = match reason {
            NoPlace::Outside => search.ray_mode(Ray::new(Vec3::new(-5.0, 2.0, -5.0), Vec3::NEG_X)),
            NoPlace::Body => search.avoiding(Bounds::around(free, Vec3::ONE)).carry_mode(free, free),
            NoPlace::NoRoom => search.carry_mode(taken, taken),
            // Only the game gives this reason.
            NoPlace::TooLarge => continue,
            _ => unreachable!(),
        };
        assert_eq!(outcome, Err(reason));
    }
}

// Meshes.

#[test]
fn a_cube_is_meshed_in_metres_from_the_origin_of_its_section() {
    let mut editor = Editor::new(Build::new(IVec3::new(2, 1, 1), Catalog::built_in()).unwrap());
    let cube = place(&mut editor, "cube", [40, 4, 4]);
    let (build, section) = (editor.build(), Section::Blocks(cube.at.parcel()));
    assert!(sections(build).contains(&section));

    let mesh = SectionMesh::of(build, section);
    let (mut min, mut max) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    for buffers in list::<&Buffers>(mesh.buffers()) {
        for triangle in buffers.indices.chunks(3) {
            let [a, b, c] = [0, 1, 2].map(|corner| Vec3::from_array(buffers.positions[triangle[corner] as usize]));
            let normal = Vec3::from_array(buffers.normals[triangle[0] as usize]);
            assert!((b - a).cross(c - a).dot(normal) > 0.0, "triangles are anticlockwise from outside");
            (min, max) = (min.min(a).min(b).min(c), max.max(a).max(b).max(c));
        }
        assert!(buffers.colours.iter().any(|&[red, green, blue, _]| Colour([red, green, blue]) == RED));
    }
    let expected = cube.cells(build.catalog()).bounds().shifted(-section.origin().corner());
    assert!(min.abs_diff_eq(expected.min, 0.01) && max.abs_diff_eq(expected.max, 0.01), "{min} to {max}");
}

#[test]
fn solid_blocks_models_and_houses_all_give_whole_buffers() {
    for kind in ["cube", "glass", "cone", "fence", "house"] {
        let build = document_of(&format!(r#"(kind: "{kind}", at: (8, 0, 8))"#), &Packs::default()).build;
        let meshes = list(sections(&build).into_iter().map(|section| SectionMesh::of(&build, section)));
        assert!(!meshes.iter().any(SectionMesh::is_cut_short));
        let all = list::<&Buffers>(meshes.iter().flat_map(SectionMesh::buffers));
        assert!(!all.is_empty(), "{kind}");
        for buffers in all {
            let Buffers { positions, normals, colours, indices, .. } = buffers.clone();
            let _: (&Vec<[f32; 3]>, &Vec<[f32; 3]>, &Vec<[u8; 4]>, &Vec<u32>) =
                (&positions, &normals, &colours, &indices);
            assert_eq!([normals.len(), colours.len()], [positions.len(); 2]);
            assert!(!indices.is_empty() && indices.len() % 3 == 0);
            assert!(indices.iter().all(|&index| (index as usize) < positions.len()));
            assert!(normals.iter().all(|&normal| (Vec3::from_array(normal).length() - 1.0).abs() < 0.01));
        }
    }
    assert!(SectionMesh::default().buffers().next().is_none() && Buffers::default().indices.is_empty());
}

// Files.

#[test]
fn a_document_comes_back_from_its_text_with_its_custom_kinds() {
    let mut editor = editor_of(r#"(kind: "frozen-crate", at: (9, 0, 9))"#);
    place(&mut editor, "cube", [4, 0, 4]);
    let mut document = Document::default();
    assert!(document.name.is_empty() && document.build.count() == 0);
    document.build = editor.build().clone();
    document.name = String::from("Garden");

    let text = document.to_ron().unwrap();
    assert!(text.contains(r##"(kind: "cube", at: (4, 0, 4), colour: "#c8553d")"##), "{text}");
    let read = Document::from_ron(&text, &Packs::default()).unwrap();
    assert!(read.warnings().is_empty());
    assert_eq!(read.to_ron().unwrap(), text);

    let Document { build, name, .. } = read;
    assert_eq!((name, corners(build.blocks())), (String::from("Garden"), vec![[4, 0, 4], [9, 0, 9]]));
    assert!(Document::new(build).name.is_empty());
}

#[test]
fn saving_keeps_the_version_that_it_replaces() {
    let folder = tempfile::tempdir().unwrap();
    let (path, backup) = (folder.path().join("yard.ron"), folder.path().join("yard.ron.bak"));
    Document::new(Build::default()).save(&path).unwrap();
    document_of(r#"(kind: "cube", at: (4, 0, 4))"#, &Packs::default()).save(&path).unwrap();
    assert_eq!(Document::load(&path, &Packs::default()).unwrap().build.count(), 1);
    assert_eq!(Document::load(&backup, &Packs::default()).unwrap().build.count(), 0);
}

#[test]
fn a_file_error_tells_the_file_and_the_line() {
    let text = "(version: 1,\nblocs: [])";
    assert_eq!(Document::from_ron(text, &Packs::default()).unwrap_err().line(), Some(2));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("misspelt.ron");
    assert_eq!(Document::load(&path, &Packs::default()).unwrap_err().line(), None);
    fs::write(&path, text).unwrap();
    let error: FileError = Document::load(&path, &Packs::default()).unwrap_err();
    assert!(error.line() == Some(2) && error.to_string().contains("misspelt.ron"), "{error}");
}

#[test]
fn an_unknown_kind_is_a_warning_and_its_placeholders_keep_the_real_kind_out() {
    let document = document_of(r#"(kind: "frozen-crate", at: (1, 0, 1))"#, &Packs::default());
    assert!(document.warnings().iter().any(|warning| warning.contains("frozen-crate")));
    assert!(document.to_ron().unwrap().contains(r#"(kind: "frozen-crate", at: (1, 0, 1))"#));
    let refusal = refusal_of(&mut Editor::new(document.build), Edit::UpdateKinds(packs_of(PACK).kinds()));
    assert!(matches!(refusal, Refusal::Placeholders(name) if name.contains("frozen-crate")));
}

#[test]
fn a_build_is_exported_as_vox_and_glb_and_a_vox_file_is_read_back() {
    let folder = tempfile::tempdir().unwrap();
    let document = document_of(r#"(kind: "cube", at: (4, 0, 4))"#, &Packs::default());
    for format in [Export::Vox, Export::Glb] {
        let (extension, magic) = match format {
            Export::Vox => ("vox", b"VOX "),
            Export::Glb => ("glb", b"glTF"),
            _ => unreachable!(),
        };
        assert_eq!(format.extension(), extension);
        let path = folder.path().join("cube").with_extension(extension);
        assert_eq!(Export::of(&path.with_extension(extension.to_uppercase())), Some(format));
        let _remarks: Vec<String> = document.export(format, &path).unwrap();
        assert!(fs::read(&path).unwrap().starts_with(magic));
    }
    assert_eq!(Export::of(Path::new("cube.ron")), None);

    let imported = Document::load(&folder.path().join("cube.vox"), &Packs::default()).unwrap();
    assert_eq!(imported.build.extent().map(|cells| cells.size), Some(IVec3::splat(2)));
}

#[test]
fn a_pack_with_a_fault_stays_as_it_was_when_it_was_last_good() {
    let folder = tempfile::tempdir().unwrap();
    let mut packs = Packs::default();
    assert!(packs.refresh(folder.path()).is_empty() && packs.kinds().is_empty());
    let names = |packs: &Packs| list::<String>(packs.kinds().iter().map(|kind| kind.name().to_owned()));

    write_pack(folder.path(), r#"(version: 1, kinds: [(name: "frozen-crate")])"#);
    assert!(packs.refresh(folder.path()).is_empty());
    assert_eq!(names(&packs), ["frozen-crate"]);

    write_pack(folder.path(), "(version: 1,\nkinsd: [])");
    assert_eq!(list(packs.refresh(folder.path()).iter().map(FileError::line)), [Some(2)]);
    assert_eq!(names(&packs), ["frozen-crate"]);
}
