//! What blocks become.

use std::collections::HashSet;

use fastnbt::nbt;
use glam::{IVec3, Vec3};
use proptest::prelude::*;

use super::super::counterpart::Counterparts;
use super::*;
use crate::catalog::Colour;
use crate::rules::{body, joins, water};
use crate::space::{Bounds, Cell, CellBox, Side, Sides};
use crate::testing::{assert_valid, seeded};

/// Whether something that stops a player is at a point.
fn is_solid_at(build: &Build, point: [f32; 3]) -> bool {
    body::meets_an_object(build, Bounds::around(point.into(), Vec3::splat(0.02)))
}

/// Which of the eight cells of a metre are filled: the lower north, lower south, upper north and upper south pairs.
fn shape_at(build: &Build, position: [i32; 3]) -> String {
    let cells = CellBox::new(Cell(2 * IVec3::from(position)), IVec3::splat(2)).cells();
    cells.map(|cell| if is_solid_at(build, cell.centre().into()) { '#' } else { '.' }).collect()
}

fn kinds(build: &Build) -> Vec<&str> {
    build.blocks().map(|block| build.catalog()[block.kind].name()).collect()
}

#[test]
fn stairs_and_slabs_have_minecrafts_shapes() {
    for (state, shape) in [
        ("oak_stairs[facing=north,half=bottom,shape=straight]", "######.."),
        ("oak_stairs[facing=east,half=bottom,shape=straight]", "####.#.#"),
        ("oak_stairs[facing=south,half=top,shape=straight]", "..######"),
        ("oak_stairs[facing=north,half=bottom,shape=outer_left]", "#####..."),
        ("oak_stairs[facing=north,half=bottom,shape=outer_right]", "####.#.."),
        ("oak_stairs[facing=east,half=bottom,shape=inner_left]", "######.#"),
        ("oak_stairs[facing=west,half=top,shape=inner_left]", "#.######"),
        ("oak_stairs[facing=south,half=top,shape=outer_right]", "..#.####"),
        ("stone_slab[type=bottom]", "####...."),
        ("stone_slab[type=top]", "....####"),
        ("stone_slab[type=double]", "########"),
        ("snow[layers=1]", "........"),
        ("snow[layers=4]", "####...."),
        ("snow[layers=8]", "########"),
    ] {
        assert_eq!(shape_at(&build_from(&[([0; 3], state)]), [0; 3]), shape, "{state}");
    }
}

#[test]
fn stairs_that_do_not_say_their_shape_turn_corners_by_their_neighbours() {
    let shape = |others: Blocks| {
        shape_at(
            &build_from(&[&[([1, 0, 1], "oak_stairs[facing=north]"), ([0, 1, 0], "stone")], others].concat()),
            [1, 0, 1],
        )
    };
    assert_eq!(shape(&[([1, 0, 0], "oak_stairs[facing=west]")]), "#####...");
    assert_eq!(shape(&[([1, 0, 2], "oak_stairs[facing=west]")]), "#######.");
    assert_eq!(shape(&[([1, 0, 0], "oak_stairs[facing=west]"), ([2, 0, 1], "oak_stairs[facing=north]")]), "######..");
    assert_eq!(shape(&[([1, 0, 0], "oak_stairs[facing=west,half=top]")]), "######..");
}

#[test]
fn what_hangs_on_a_wall_is_on_the_side_that_it_faces_away_from() {
    for state in ["ladder[facing=west]", "oak_trapdoor[facing=west,open=true,half=top]"] {
        let build = build_from(&[([0; 3], state)]);
        assert_eq!([0.05, 0.95].map(|x| is_solid_at(&build, [x, 0.5, 0.17])), [false, true], "{state}");
    }
    let lid = build_from(&[([0; 3], "oak_trapdoor[facing=west,open=false,half=top]")]);
    assert_eq!([0.05, 0.95].map(|y| is_solid_at(&lid, [0.5, y, 0.5])), [false, true]);
    let corner = |state| build_from(&[([0; 3], state)]).blocks().next().unwrap().at.0.to_array();
    assert_eq!(
        ["wall_torch[facing=north]", "lantern[hanging=true]", "vine[east=true]"].map(corner),
        [[0, 0, 1], [0, 1, 0], [1, 0, 0]]
    );
}

#[test]
fn a_ladder_goes_on_through_an_open_trapdoor_and_not_through_a_shut_one() {
    let can_climb_out = |trapdoor| {
        let build = build_from(&[([0; 3], "ladder[facing=south]"), ([0, 1, 0], trapdoor)]);
        // The player's body touches the rungs.
        let mut way_up = (0..20).map(|step| Vec3::new(0.5, step as f32 / 10.0, 0.35));
        way_up.all(|feet| body::can_climb(&build, feet) && !body::meets_an_object(&build, body::standing_at(feet)))
    };
    assert!(can_climb_out("oak_trapdoor[facing=south,half=top,open=true]"));
    assert!(!can_climb_out("oak_trapdoor[facing=south,half=top,open=false]"));
    assert!(!body::can_climb(&build_from(&[([0; 3], "oak_trapdoor[open=true]")]), Vec3::new(0.5, 0.0, 0.5)));
}

#[test]
fn two_halves_are_one_door_that_opens_for_the_player_and_one_bed() {
    let halves = [([0, 0, 0], "oak_door[facing=north,half=lower]"), ([0, 1, 0], "oak_door[facing=north,half=upper]")];
    let mut editor = crate::edit::Editor::new(build_from(&halves));
    let (door, doorway) = (editor.build().blocks().next().unwrap(), Vec3::new(0.5, 0.0, 0.7));
    assert_eq!((kinds(editor.build()), body::fits(editor.build(), doorway)), (vec!["door"], false));
    editor.apply(crate::edit::Edit::Use(door)).unwrap();
    assert!(body::fits(editor.build(), doorway));
    assert_eq!(kinds(&build_from(&halves[1..])), ["shutter"]);

    let bed =
        build_from(&[([0, 0, 0], "red_bed[facing=south,part=foot]"), ([0, 0, 1], "red_bed[facing=south,part=head]")]);
    let head = bed.blocks().next().unwrap().orientation.side(Side::North);
    assert_eq!((kinds(&bed), head, bed.extent().unwrap().end().z), (vec!["bed"], Side::South, 4));
}

#[test]
fn fences_gates_walls_and_panes_join_from_metre_to_metre_without_a_gap() {
    for row in [["oak_fence", "oak_fence_gate[facing=north]", "cobblestone_wall"], ["glass_pane"; 3]] {
        let build = build_from(&Vec::from_iter(
            (0..).map(|x| [x, 0, 0]).zip([["stone"].as_slice(), &row, &["stone"]].concat()),
        ));
        for x in 2..8 {
            assert_eq!(
                joins(&build, build.block_at(Cell::new(x, 0, 0)).unwrap()),
                Sides::EAST | Sides::WEST,
                "{row:?} {x}"
            );
        }
    }
}

#[test]
fn lights_shine_unless_they_are_out() {
    let shines = |state| {
        let light = crate::light::Light::of(&build_from(&[([0; 3], state)]));
        light.at(Cell::new(2, 1, 1)).unwrap().lamps.x > 0.0
    };
    assert!(["torch", "lantern", "glowstone", "campfire[lit=true]", "redstone_lamp[lit=true]"].into_iter().all(shines));
    assert!(!["stone", "campfire[lit=false]", "redstone_lamp[lit=false]"].into_iter().any(shines));
}

#[test]
fn held_water_is_a_pond_water_all_round_is_the_sea_and_other_water_stays_where_it_is() {
    let basin = |rim| {
        Vec::from_iter([
            ([1, 0, 0], rim),
            ([0, 0, 1], "dirt"),
            ([1, 0, 1], "water"),
            ([2, 0, 1], "dirt"),
            ([1, 0, 2], "dirt"),
        ])
    };
    let held = opened(&files::sponge(&basin("stone"), 3));
    assert_eq!((water::volume(&held.build), held.warnings()), (8, vec![]));
    for rim in ["air", "oak_fence"] {
        let loose = opened(&files::sponge(&basin(rim), 3));
        assert_eq!((water::volume(&loose.build), kinds(&loose.build).contains(&"water-cube")), (0, true));
        assert_eq!(loose.warnings(), ["1 block of water that nothing holds cannot be swum in"]);
    }
    let ocean = (0..256).map(|index| ([index % 16, 0, index / 16], if index == 40 { "sand" } else { "water" }));
    let ocean = build_from(&Vec::from_iter(ocean));
    assert_eq!((ocean.sea(), ocean.count()), (2, 8));
}

#[test]
fn a_mods_block_gets_its_shape_from_its_name_and_one_message_names_the_unknown_and_what_was_left_out() {
    let names = ["mod:maple_stairs", "mod:lime_fence", "mod:gizmo\u{1b}", "flux_block"];
    let palette = names.map(|name| nbt!({"Name": name})).to_vec();
    let blocks = [0, 1, 2, 3].map(|x| nbt!({"pos": vec![2 * x, 0, 0], "state": x, "nbt": {}})).to_vec();
    let document = opened(&files::bytes(&nbt!({"palette": palette, "blocks": blocks, "entities": [{}]})));
    assert_eq!(kinds(&document.build), ["plain-stairs", "fence", "cube", "cube"]);
    let [message] = &document.warnings()[..] else { panic!("{:?}", document.warnings()) };
    for part in ["plain cubes: flux_block, mod:gizmo;", "entities", "4 blocks, such as items"] {
        assert!(message.contains(part), "{message}");
    }
}

#[test]
fn a_packs_rules_come_before_the_games_and_its_kinds_are_saved_with_the_build() {
    let (page, mut packs) = (include_str!("../../../../docs/minecraft.md"), Packs::default());
    packs.insert("mine", page.split("```").find_map(|part| part.strip_prefix("ron")).unwrap(), &[]).unwrap();
    let misfit =
        r#"(version: 1, minecraft: (shapes: [(names: ["stone"], kind: "slab"), (names: ["dirt"], kind: "nothing")]))"#;
    packs.insert("other", misfit, &[]).unwrap();
    packs.insert("elm", r#"(version: 1, minecraft: (materials: [(words: ["Elm"], material: "Wood")]))"#, &[]).unwrap();
    let states = ["create:cogwheel", "mod:maple_stairs", "mod:oak_chair[facing=east]", "stone", "dirt", "elm_slab"];
    let document = read(&files::sponge(&Vec::from_iter((0..).map(|x| [x, 0, 0]).zip(states)), 3), &packs).unwrap();
    assert!(document.warnings()[0].ends_with("became plain cubes: nothing, slab"), "{:?}", document.warnings());
    let build = Document::from_ron(&document.to_ron().unwrap(), &Packs::default()).unwrap().build;
    assert_eq!(kinds(&build), ["cog", "wood-stairs", "chair", "cube", "cube", "wood-slab"]);
    assert_eq!(build.blocks().nth(1).unwrap().colour, Colour::hex(0xd98f5f));
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn any_blocks_stay_within_their_metres_and_each_leaves_a_trace(
        picks in prop::collection::hash_map([0..4, 0..4, 0..4], any::<prop::sample::Index>(), 1..50),
    ) {
        let all: Vec<_> = Counterparts::new().all().map(|target| target.state.to_string()).collect();
        let mut blocks: Vec<_> = picks.into_iter().map(|(at, pick)| (at, &**pick.get(&all))).collect();
        blocks.retain(|&(at, _)| at != [0; 3]);
        blocks.push(([0; 3], "stone"));
        let build = build_from(&blocks);
        assert_valid(&build);
        let cells = build.blocks().flat_map(|block| block.room(build.catalog()).cells()).chain(water::cells(&build));
        let metres: HashSet<_> = cells.map(|cell| (cell.0 / 2).to_array()).collect();
        prop_assert_eq!(metres, blocks.iter().map(|&(at, _)| at).collect());
    }
}
