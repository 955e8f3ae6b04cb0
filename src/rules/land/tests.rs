use glam::{Vec3, vec3};
use proptest::prelude::*;

use super::scatter::Sower;
use super::*;
use crate::build::{Group, Refusal};
use crate::catalog::Nature;
use crate::catalog::house::Spot;
use crate::edit::{Edit, Editor, Layout, Mirror, Shape, sections_of};
use crate::files::Document;
use crate::mesh::{Obstacle, SectionMesh, obstacles};
use crate::rules::carry::Search;
use crate::rules::{body, house, joins, knight, pick};
use crate::space::{CELL, Ray, Sides};
use crate::testing::{assert_valid, block, cell_in, editor_of, kind, roomy, seeded};

/// Heaps, holes and caves around the place where all eight parcels of a roomy build meet and on the lawn under it, with
/// a few blocks among them.
pub(crate) fn any_land() -> impl Strategy<Value = Build> {
    let ball = (cell_in(26..38), any::<bool>(), 1..6_i32, 0..4_u8);
    (prop::collection::vec(ball, 2..10), prop::collection::vec(cell_in(26..38), 0..6)).prop_map(|(balls, blocks)| {
        let mut editor = Editor::new(roomy());
        for (index, (centre, is_low, radius, sort)) in balls.into_iter().enumerate() {
            let centre = centre - IVec3::Y * 28 * i32::from(is_low);
            let around = CellBox::new(centre, IVec3::ONE).grown(radius).cells();
            let cells = around.filter(|cell| cell.0.distance_squared(centre.0) <= radius * radius);
            let works = match sort {
                0 if index > 0 && radius < 4 => Earthworks::new(cells.collect(), Vec::new()),
                _ => Earthworks::new(Vec::new(), cells.map(|cell| block("earth", cell.0.into())).collect()),
            };
            editor.apply(Edit::Sculpt(works)).unwrap();
        }
        editor.apply(Edit::Sculpt(Earthworks::new(Vec::new(), vec![block("rock", [20, 0, 20])]))).unwrap();
        // Those that overlap each other are left out.
        blocks.into_iter().for_each(|cell| _ = editor.apply(Edit::Place(block("cube", cell.0.into()))));
        editor.into_build()
    })
}

/// A slope that rises one cell for every `run` cells towards the east, from a height of 2.
pub(crate) fn slope(run: i32) -> Editor {
    let strip = |x: i32| format!(r#"(kind: "earth", at: ({x}, 0, 0), repeat: (1, {}, 32)),"#, (2 + x / run).min(20));
    editor_of(false, &(0..32).map(strip).collect::<String>())
}

/// The height in metres of whatever is seen from straight above a place.
fn height_at(build: &Build, x: f32, z: f32) -> f32 {
    30.0 - pick(build, Ray::new(vec3(x, 30.0, z), Vec3::NEG_Y), 31.0).unwrap().distance
}

fn top(editor: &Editor, x: i32, z: i32) -> i32 {
    ground::surface(editor.build(), Cell::new(x, 31, z)).0.y
}

fn brush(editor: &mut Editor, sculpting: Sculpting, centre: Vec3, steps: usize) {
    let mut stroke = Stroke::new(sculpting, kind("earth"));
    for _ in 0..steps {
        editor.apply(Edit::Sculpt(stroke.step(editor.build(), centre, 4.0, 0.5))).unwrap();
    }
}

/// Where the orbit view puts a kind when it is aimed straight down at a place.
fn put_down(editor: &mut Editor, name: &str, x: f32, z: f32) -> Block {
    let (build, new) = (editor.build(), block(name, [0; 3]));
    let group = Group::of(new, build.catalog());
    let search = Search::for_group(build, &group).on_lattice(build.catalog()[new.kind].lattice());
    let at = search.on_surface(Ray::new(vec3(x, 15.0, z), Vec3::NEG_Y), 30.0).unwrap();
    editor.apply(Edit::Place(new.moved_to(at))).unwrap();
    editor.build().find(new.moved_to(at)).unwrap()
}

/// The boxes that a player would bump into under the floor of a house.
fn foundation_of(editor: &Editor, house: Block) -> Vec<crate::space::Bounds> {
    let boxes = obstacles(editor.build(), house::below(house.at)).into_iter();
    let boxes = boxes.filter_map(|obstacle| if let Obstacle::Box(bounds) = obstacle { Some(bounds) } else { None });
    boxes.filter(|bounds| bounds.min.y < house.at.corner().y - 0.01).collect()
}

#[test]
fn the_steps_of_a_slope_are_smoothed_away() {
    for run in [1, 2, 4] {
        let editor = slope(run);
        let heights: Vec<_> = (0..24).map(|step| height_at(editor.build(), 3.0 + 0.125 * step as f32, 8.1)).collect();
        for [low, high] in heights.array_windows() {
            let gradient = (high - low) / 0.125;
            assert!((gradient - 1.0 / run as f32).abs() < 0.3, "1 in {run} has a gradient of {gradient}");
        }
    }
}

#[test]
fn level_land_is_at_the_top_of_its_cells_and_a_single_block_still_shows() {
    let editor =
        editor_of(false, r#"(kind: "sand", at: (0, 0, 0), repeat: (32, 4, 32)), (kind: "rock", at: (24, 4, 24))"#);
    assert_eq!(height_at(editor.build(), 4.3, 4.3), 2.0);
    assert!(height_at(editor.build(), 12.25, 12.25) > 2.1);
}

#[test]
fn a_player_fits_in_a_tunnel_and_not_in_its_roof() {
    let mut editor = editor_of(false, r#"(kind: "rock", at: (4, 0, 4), repeat: (24, 16, 24))"#);
    let works = Stroke::new(Sculpting::Tunnel, kind("earth")).step(editor.build(), vec3(8.0, 3.0, 8.0), 1.7, 1.0);
    editor.apply(Edit::Sculpt(works)).unwrap();
    assert_eq!([2.1, 5.5].map(|y| body::fits(editor.build(), vec3(8.0, y, 8.0))), [true, false]);
    let roof = pick(editor.build(), Ray::new(vec3(8.1, 3.0, 8.1), Vec3::Y), 9.0).unwrap();
    assert!((1.2..2.2).contains(&roof.distance), "{roof:?}");
}

#[test]
fn a_brush_raises_a_round_hill_and_lowers_it_again() {
    let (mut editor, centre) = (editor_of(false, ""), vec3(8.0, 0.0, 8.0));
    brush(&mut editor, Sculpting::Raise, centre, 12);
    let profile = [16, 18, 20, 22, 24].map(|x| top(&editor, x, 16));
    assert_eq!(profile, [6, 5, 3, 1, 0]);
    assert_eq!(profile, [16, 18, 20, 22, 24].map(|z| top(&editor, 16, z)));
    brush(&mut editor, Sculpting::Lower, centre, 40);
    assert_eq!(top(&editor, 16, 16), 0);
}

#[test]
fn a_brush_levels_smooths_and_paints() {
    let mut editor = slope(2);
    brush(&mut editor, Sculpting::Level, vec3(8.25, 5.0, 8.25), 12);
    assert_eq!([11, 14, 16, 18, 21].map(|x| top(&editor, x, 16)), [10; 5]);

    editor.apply(Edit::Lay(Layout::new(Shape::Line, block("earth", [16, 10, 16]), Cell::new(16, 15, 16)))).unwrap();
    brush(&mut editor, Sculpting::Smooth, vec3(8.25, 5.0, 8.25), 14);
    assert_eq!(top(&editor, 16, 16), 10);

    let (count, mut stroke) = (editor.build().count(), Stroke::new(Sculpting::Paint, kind("sand")));
    editor.apply(Edit::Sculpt(stroke.step(editor.build(), vec3(8.0, 5.0, 8.0), 1.0, 1.0))).unwrap();
    let kind_at = |x| editor.build().block_at(Cell::new(x, 9, 16)).unwrap().kind;
    assert_eq!(([16, 20].map(kind_at), editor.build().count()), ([kind("sand"), kind("earth")], count));
}

#[test]
fn plants_and_paths_ride_on_the_land_and_buildings_hold_it_still() {
    let entries = r#"(kind: "oak", at: (16, 0, 16)), (kind: "path", at: (15, 0, 16)), (kind: "cube", at: (16, 0, 13))"#;
    let mut editor = editor_of(false, entries);
    brush(&mut editor, Sculpting::Raise, vec3(8.0, 0.0, 8.0), 6);
    let height_of = |editor: &Editor, name| editor.build().blocks().find(|own| own.kind == kind(name)).unwrap().at.0.y;
    assert_eq!(["oak", "path", "cube"].map(|name| height_of(&editor, name)), [3, 3, 0]);
    brush(&mut editor, Sculpting::Lower, vec3(8.0, 1.5, 8.0), 2);
    assert_eq!(["oak", "path"].map(|name| height_of(&editor, name)), [2, 2]);
}

#[test]
fn continued_edits_are_one_undo_step_and_a_mirror_doubles_them() {
    let (mut editor, mut stroke) = (editor_of(false, ""), Stroke::new(Sculpting::Raise, kind("earth")));
    editor.apply(Edit::Place(block("voxel", [0, 0, 0]))).unwrap();
    for step in 0..4 {
        let edit = Edit::Sculpt(stroke.step(editor.build(), vec3(4.0, 0.0, 8.0), 2.0, 1.0));
        let edit = if step > 0 { Edit::Continued(Box::new(edit)) } else { edit };
        editor.apply(Edit::Mirrored(Mirror::east_west(32), Box::new(edit))).unwrap();
    }
    assert_eq!([8, 23].map(|x| top(&editor, x, 16)), [4, 4]);
    editor.undo();
    assert_eq!(editor.build().count(), 1);
    editor.redo();
    assert_eq!([8, 23].map(|x| top(&editor, x, 16)), [4, 4]);
}

#[test]
fn earthworks_add_nothing_but_land() {
    let works = Earthworks::new(Vec::new(), vec![block("cube", [0; 3])]);
    assert_eq!(editor_of(false, "").apply(Edit::Sculpt(works)), Err(Refusal::NotLand("cube".to_owned())));
}

#[test]
fn land_never_falls_and_holds_what_is_on_it_until_a_bomb_digs_it() {
    let entries = r#"(kind: "earth", at: (8, 9, 8), repeat: (9, 2, 9)), (kind: "metal", at: (9, 11, 9)), (kind: "bomb", at: (11, 11, 11))"#;
    let mut editor = editor_of(true, entries);
    let height_of_metal = |editor: &Editor| editor.build().solids_in(editor.build().cells()).next().unwrap().at.0.y;
    assert!(height_of_metal(&editor) == 11 && editor.build().is_land(Cell::new(8, 9, 8)));
    editor.apply(Edit::Use(editor.build().block_at(Cell::new(11, 11, 11)).unwrap())).unwrap();
    assert!(!editor.build().is_land(Cell::new(11, 9, 11)) && editor.build().is_land(Cell::new(16, 9, 16)));
    assert_eq!(height_of_metal(&editor), 0);
}

#[test]
fn a_knight_walks_up_a_slope_and_keeps_out_of_deep_water() {
    let mut editor = slope(3);
    editor.apply(Edit::Place(block("knight", [12, 6, 8]))).unwrap();
    editor.apply(Edit::Sea(5)).unwrap();
    let legs = editor.build().block_at(Cell::new(12, 6, 8)).unwrap();
    let steps_to = |x: i32| knight::route(editor.build(), legs, Cell::new(x, 2 + x / 3, 8)).map(|route| route.len());
    assert_eq!([24, 6, 5].map(steps_to), [Some(12), Some(6), None]);
}

#[test]
fn a_house_on_a_slope_takes_its_cells_and_has_a_plinth_and_a_door_to_step_out_of() {
    for run in [1, 2, 5] {
        let mut editor = slope(run);
        let before = editor.build().clone();
        let house = put_down(&mut editor, "house", 4.2, 9.0);
        let lowest_land = top(&editor, house.at.0.x - 1, 18) as f32 * CELL;
        assert!(foundation_of(&editor, house).iter().any(|bounds| bounds.min.y <= lowest_land), "1 in {run}");
        for (_, side, _) in
            house::shown_details(editor.build(), house).filter(|(own, ..)| own.on == Some(Spot::Doorstep))
        {
            let feet = house.frame(editor.build().catalog()).centre + side.normal() * 1.4;
            let fits = |rise: f32| body::fits(editor.build(), feet.with_y(house.at.corner().y + rise));
            assert!(fits(0.5) && !fits(-0.6), "1 in {run}: there is something to step onto in the {side:?}");
        }
        let neighbour = put_down(&mut editor, "house", 6.2, 9.0);
        assert_eq!((neighbour.at.0.y - house.at.0.y) % 4, 0, "storeys line up");
        assert_valid(editor.build());
        (0..2).for_each(|_| _ = editor.undo());
        assert!(editor.build().blocks().eq(before.blocks()), "undo gives the land back");
    }
    let mut editor = slope(1);
    let count = editor.build().count();
    put_down(&mut editor, "house", 4.2, 9.0);
    assert!(editor.build().count() < count);
}

#[test]
fn a_house_in_the_sea_stands_on_stilts_until_it_has_a_neighbour_and_does_not_sink() {
    let mut editor = editor_of(true, "");
    editor.apply(Edit::Sea(6)).unwrap();
    let house = put_down(&mut editor, "house", 9.0, 9.0);
    let reaches_the_bed = |editor: &Editor| foundation_of(editor, house).iter().any(|bounds| bounds.min.y == 0.0);
    assert_eq!((house.at, reaches_the_bed(&editor)), (Cell::new(16, 7, 16), false), "one can swim under stilts");
    assert!(body::fits(editor.build(), vec3(10.35, 3.52, 9.0)) && !body::fits(editor.build(), vec3(10.35, 3.0, 9.0)));
    assert_eq!(put_down(&mut editor, "house", 11.5, 9.0).at, Cell::new(20, 7, 16));
    assert!(reaches_the_bed(&editor));

    editor.apply(Edit::Sea(0)).unwrap();
    assert!(editor.build().blocks().all(|house| house.at.0.y == 0), "without the sea, nothing holds them");
}

#[test]
fn aiming_at_the_sea_builds_at_its_surface() {
    let mut editor = editor_of(false, "");
    editor.apply(Edit::Sea(6)).unwrap();
    let heights = [("voxel", 2.2), ("earth", 4.2), ("path", 6.2), ("coin", 8.2)];
    assert_eq!(heights.map(|(name, x)| put_down(&mut editor, name, x, 2.2).at.0.y), [5, 5, 6, 0]);
}

#[test]
fn a_line_of_fences_follows_a_slope_and_joins_up_it() {
    let mut editor = slope(2);
    editor.apply(Edit::Lay(Layout::new(Shape::Line, block("fence", [4, 4, 8]), Cell::new(14, 4, 8)))).unwrap();
    for x in 5..14 {
        let fence = editor.build().block_at(Cell::new(x, 2 + x / 2, 8)).unwrap();
        assert_eq!((fence.at.0.y, joins(editor.build(), fence)), (2 + x / 2, Sides::EAST | Sides::WEST));
    }
}

#[test]
fn a_wall_of_bricks_cuts_into_a_slope_and_reaches_down_to_it() {
    let mut editor = slope(2);
    editor.apply(Edit::Lay(Layout::new(Shape::Wall, block("brick", [4, 10, 8]), Cell::new(22, 12, 8)))).unwrap();
    let column = |x| CellBox::new(Cell::new(x, 0, 8), IVec3::new(1, 14, 1));
    assert!((4..24).all(|x| column(x).cells().all(|cell| editor.build().block_at(cell).is_some())));
    assert_eq!(editor.build().block_at(Cell::new(22, 10, 8)).unwrap().kind, kind("brick"));
}

#[test]
fn a_path_lies_on_gentle_land_and_grows_steps_and_a_bridge() {
    let pave = |run: i32| {
        let mut editor = slope(run);
        editor.apply(Edit::Sea(5)).unwrap();
        let stones =
            path::paving(editor.build(), block("path", [0; 3]), [vec3(0.2, 2.3, 8.2), vec3(12.2, 9.0, 8.2)], 1);
        editor.apply(Edit::PlaceGroup(Group::new(stones, editor.build().catalog()).unwrap())).unwrap();
        editor
    };
    let pieces_at = |editor: &Editor, x: i32| {
        let stone = editor.build().flats_in(CellBox::new(Cell::new(x, 0, 16), IVec3::new(1, 32, 1))).next().unwrap();
        (stone.at.0.y, path::pieces(editor.build(), stone).map_or(0, |pieces| pieces.len()))
    };
    let (mut gentle, steep) = (pave(4), pave(1));
    // A cell of a bridge has two planks, and on each side a rail with its post.
    assert_eq!([pieces_at(&gentle, 18), pieces_at(&steep, 8), pieces_at(&gentle, 1)], [(6, 0), (10, 2), (5, 6)]);
    assert!(
        obstacles(gentle.build(), gentle.build().cells()).contains(&Obstacle::Box(path::deck(Cell::new(1, 5, 16))))
    );
    gentle.apply(Edit::Sea(0)).unwrap();
    assert_eq!(pieces_at(&gentle, 1).0, 2, "without water, a bridge comes down");
}

#[test]
fn scattered_trees_vary_and_keep_apart_and_out_of_the_water() {
    let mut editor = slope(4);
    editor.apply(Edit::Sea(4)).unwrap();
    let mut sower = Sower::new(editor.build(), 1);
    for _ in 0..40 {
        let sown = sower.sow(editor.build(), vec3(8.0, 3.0, 8.0), 7.5, Nature::Tree);
        Group::new(sown, editor.build().catalog()).map(|group| editor.apply(Edit::PlaceGroup(group)).unwrap());
    }
    let trees: Vec<_> = editor.build().models_in(editor.build().cells()).collect();
    let looks: rustc_hash::FxHashSet<_> = trees.iter().map(|tree| tree.moved_to(Cell::default())).collect();
    assert!(trees.len() > 10 && looks.len() > 10, "{} trees have {} looks", trees.len(), looks.len());
    assert!(trees.iter().all(|tree| tree.at.0.y >= 4 && ground::is_under(editor.build(), tree.at)));
    assert!(trees.iter().all(|a| trees.iter().all(|b| a == b || a.at.0.distance_squared(b.at.0) >= 20)));
}

#[test]
fn a_seed_always_gives_the_same_land_and_another_seed_gives_other_land() {
    let fingerprint = |landscape: Landscape, seed| {
        let text = Document::new(landscape.generate(IVec3::new(2, 1, 2), seed).unwrap()).to_ron().unwrap();
        crc32fast::hash(text.split_once("blocks").unwrap().1.as_bytes())
    };
    let landscapes = [Landscape::Island, Landscape::Hills, Landscape::Valley];
    assert_eq!(landscapes.map(|landscape| fingerprint(landscape, 1)), [938914985, 3953168754, 4001538824]);
    assert!(landscapes.into_iter().all(|landscape| fingerprint(landscape, 1) != fingerprint(landscape, 2)));
}

#[test]
fn every_landscape_ends_inside_its_build_and_has_dry_ground_to_arrive_on() {
    for (landscape, seed) in [Landscape::Island, Landscape::Hills, Landscape::Valley].into_iter().zip(3..) {
        for parcels in [IVec3::ONE, IVec3::new(3, 1, 1), IVec3::splat(2)] {
            let build = landscape.generate(parcels, seed).unwrap();
            let mut border =
                crate::catalog::house::WALLS.into_iter().map(|side| build.cells().beside(side).shifted(-side.step()));
            assert!(border.all(|cells| build.is_vacant(cells)), "{landscape:?} {parcels}");
            let feet =
                Landscape::arrival(&build).unwrap_or_else(|| panic!("{landscape:?} {parcels} has no dry ground"));
            assert!(body::fits(&build, feet) && feet.y > water::surface_height(build.sea().into()));
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn aiming_meets_the_surface_that_is_collided_with(build in any_land(), eye in cell_in(10..54), target in cell_in(28..36)) {
        let build = build.without(build.solids_in(build.cells()).collect::<Vec<_>>());
        let ray = Ray::new(eye.centre() + 0.013, target.centre() - eye.centre());
        let expected = LandMesh::of(&build, build.cells()).hit(ray).map(|(distance, _)| distance);
        let found = pick(&build, ray, 100.0).filter(|hit| hit.block.is_some() || ray.at(hit.distance).y > 1e-3);
        prop_assert_eq!(found.map(|hit| hit.distance), expected);
    }

    #[test]
    fn an_edit_of_land_or_water_names_every_section_that_looks_different(
        build in any_land(), at in cell_in(26..38), is_low: bool, sort in 0..5_usize,
    ) {
        let mut editor = Editor::new(build);
        let at = at - IVec3::Y * 26 * i32::from(is_low);
        // Some of these are refused, for standing in each other's way.
        let mut edits = ["fence", "house", "path"].into_iter().zip([2, 6, -3]).map(|(name, x)| {
            Edit::Place(block(name, ground::surface(editor.build(), at + IVec3::X * x).0.into()))
        }).collect::<Vec<_>>();
        edits.push(Edit::Sea(2 * u16::from(is_low)));
        edits.into_iter().for_each(|edit| _ = editor.apply(edit));
        let before = editor.build().clone();
        let sculpt = |sculpting| Edit::Sculpt(Stroke::new(sculpting, kind("sand")).step(&before, at.centre(), 1.5, 2.0));
        let edit = match sort {
            0 => Edit::Sea(5),
            1 => Edit::Place(block("slab", (at.0 + IVec3::Y * 12).into())),
            _ => sculpt([Sculpting::Raise, Sculpting::Lower, Sculpting::Tunnel][sort - 2]),
        };
        let Ok(change) = editor.apply(edit) else { return Ok(()) };
        let (after, dirty) = (editor.build(), change.dirty_sections(editor.build()).collect::<Vec<_>>());
        for section in sections_of(&before).into_iter().chain(sections_of(after)).filter(|own| !dirty.contains(own)) {
            prop_assert!(SectionMesh::of(&before, section) == SectionMesh::of(after, section), "{section:?}");
        }
    }
}
