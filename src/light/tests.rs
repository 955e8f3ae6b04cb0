use glam::U8Vec4;
use proptest::prelude::*;
use rustc_hash::FxHashMap;

use super::levels::{EDGE_LOSS, FACE_LOSS, Levels};
use super::*;
use crate::build::Block;
use crate::catalog::{Catalog, Colour};
use crate::edit::{Edit, Editor};
use crate::space::Side;
use crate::testing::{Dice, any_build, any_edit, any_town, block, build_of, custom, editor_of, kind, seeded};

/// A room of voxels on the ground, whose inside is the cells from (11, 0, 11) to (18, 4, 18). The south wall has a hole of
/// this size at (14, 0, 19), and `others` are further entries.
fn room([wide, high]: [i32; 2], others: &str) -> Editor {
    let run = |at: [i32; 3], repeat: [i32; 3]| match repeat.contains(&0) {
        true => String::new(),
        false => format!("(kind: \"voxel\", at: {}, repeat: {}),", Cell(at.into()), Cell(repeat.into())),
    };
    let runs = [
        run([10, 5, 10], [10, 1, 10]),
        run([10, 0, 10], [10, 5, 1]),
        run([10, 0, 11], [1, 5, 8]),
        run([19, 0, 11], [1, 5, 8]),
        run([10, 0, 19], [4, 5, 1]),
        run([14 + wide, 0, 19], [6 - wide, 5, 1]),
        run([14, high, 19], [wide, 5 - high, 1]),
    ];
    editor_of(false, &(runs.concat() + others))
}

const INSIDE: CellBox = CellBox::new(Cell::new(11, 0, 11), glam::IVec3::new(8, 5, 8));

fn brightness(light: &Light, at: [i32; 3]) -> Brightness {
    light.at(Cell(at.into())).unwrap()
}

#[test]
fn a_closed_room_has_no_sky_and_its_fire_lights_all_of_it_and_nothing_else() {
    let light = Light::of(room([0, 0], r#"(kind: "fire", at: (14, 0, 14))"#).build());
    for cell in INSIDE.grown(6).cells() {
        match light.at(cell) {
            Some(inside) if INSIDE.contains(cell) => assert!(inside.sky == 0.0 && inside.lamps.x > 0.1, "{cell}"),
            Some(outside) => assert_eq!(outside, Brightness::OPEN_SKY, "{cell}"),
            None => assert!(cell.0.y < 0 || INSIDE.grown(1).contains(cell), "{cell}"),
        }
    }
}

#[test]
fn the_day_comes_in_through_a_gap_and_fades_with_depth() {
    let light = Light::of(room([2, 4], "").build());
    let depths: Vec<_> = (11..=20).map(|z| brightness(&light, [14, 1, z]).sky).collect();
    assert!(depths.is_sorted_by(|a, b| a < b) && depths[0] > 0.05 && depths[9] == 1.0, "{depths:?}");
}

#[test]
fn walls_and_shut_doors_stop_the_day_and_glass_and_thin_things_do_not() {
    let is_day_let_in = |name: &str, fields: &str| {
        let size = Catalog::built_in()[kind(name)].size();
        let editor = room([size.x, size.y], &format!("(kind: {name:?}, at: (14, 0, 19), {fields})"));
        brightness(&Light::of(editor.build()), [14, 2, 16]).sky > 0.0
    };
    for name in ["cube", "wall", "door", "shutter", "roof", "stairs", "house"] {
        assert!(!is_day_let_in(name, ""), "{name}");
    }
    for name in
        ["glass", "pane", "fence", "gate", "ladder", "pipe", "beam", "portcullis", "leaves", "torch", "knight-legs"]
    {
        assert!(is_day_let_in(name, ""), "{name}");
    }
    assert!(is_day_let_in("door", r#"state: "open""#) && is_day_let_in("shutter", r#"state: "open""#));
}

#[test]
fn light_does_not_leak_between_blocks_that_meet_only_at_an_edge() {
    let ring = [[4, 0, 5], [6, 0, 5], [5, 0, 4], [5, 0, 6], [5, 1, 5]].map(|at| block("voxel", at));
    let light = Light::of(&build_of(ring));
    assert_eq!(brightness(&light, [5, 0, 5]), Brightness::default());
    assert_eq!(light.sample(Cell::new(5, 0, 5).centre() + 0.24), Brightness::default());
}

#[test]
fn a_fire_gives_its_colour_in_a_circle_until_it_is_put_out() {
    let mut editor = editor_of(false, r#"(kind: "fire", at: (15, 0, 15))"#);
    let mut light = Light::of(editor.build());
    let [east, west, slanting] = [[23, 1, 16], [8, 1, 16], [21, 1, 21]].map(|at| brightness(&light, at).lamps);
    assert!(east == west && east.abs_diff_eq(slanting, 0.01), "{east} {west} {slanting}");
    assert!(brightness(&light, [15, 1, 15]).lamps.abs_diff_eq(Colour::hex(0xff9a45).linear(), 0.01));

    let block = editor.build().blocks().next().unwrap();
    editor.apply(Edit::Use(block)).unwrap();
    light.update(editor.build());
    assert_eq!(brightness(&light, [15, 1, 15]), Brightness::OPEN_SKY);
}

#[test]
fn any_number_of_torches_shine_and_so_do_a_houses_windows() {
    let light = Light::of(editor_of(false, r#"(kind: "torch", at: (0, 0, 0), repeat: (32, 1, 32))"#).build());
    assert!((0..1024).all(|n| brightness(&light, [n % 32, 1, n / 32]).lamps.x > 0.4));

    let details = r#"["window", "", "", "", ""]"#;
    let light = Light::of(editor_of(false, &format!(r#"(kind: "house", at: (8, 0, 8), details: {details})"#)).build());
    assert!(brightness(&light, [12, 2, 10]).lamps.x > 4.0 * brightness(&light, [7, 2, 10]).lamps.x);
}

#[test]
fn a_solid_lamp_shines_on_every_side_in_its_blocks_colour() {
    let mut editor = editor_of(false, "");
    let lamp = custom(r#"(name: "lamp", boxes: [(from: (0, 0, 0), to: (16, 16, 16), lamp: true)])"#);
    editor.apply(Edit::UpdateKinds(vec![lamp])).unwrap();
    let at = Cell::new(9, 9, 9);
    let lamp = Block::new(editor.build().catalog().find("lamp").unwrap(), at, Colour::hex(0x0000ff));
    editor.apply(Edit::Place(lamp)).unwrap();
    let light = Light::of(editor.build());
    assert_eq!(Side::ALL.map(|side| light.at(at + side.step()).unwrap().lamps), [Vec3::Z; 6]);
}

#[test]
fn sampled_light_has_no_steps_at_cells_or_parcels() {
    let light = Light::of(&build_of([block("fire", [30, 0, 30]), block("slab", [33, 3, 30])]));
    let along = |step: i32| light.sample(Vec3::new(10.0 + step as f32 / 100.0, 0.6, 15.9)).channels();
    let steepest = (0..1200).map(|step| (along(step + 1) - along(step)).abs().max_element()).fold(0.0, f32::max);
    assert!(steepest > 0.0 && steepest < 0.01, "{steepest}");
    for far in [Vec3::splat(f32::MAX), Vec3::splat(f32::INFINITY), Vec3::new(-1e30, 1.0, 0.0)] {
        assert_eq!(light.sample(far), Brightness::OPEN_SKY);
    }
    assert!(light.sample(Vec3::NAN).channels().is_finite());
}

#[test]
fn an_edit_far_from_a_lamp_changes_only_the_light_near_itself() {
    let mut editor = editor_of(false, r#"(kind: "torch", at: (2, 0, 2))"#);
    let mut light = Light::of(editor.build());
    editor.apply(Edit::Place(block("voxel", [28, 2, 28]))).unwrap();
    assert_eq!(light.update(editor.build()), [CellBox::new(Cell::new(28, 0, 28), glam::IVec3::new(1, 3, 1))]);
    assert_eq!(light.update(editor.build()), []);
}

/// The slow, obvious way: every cell looks at its neighbours, again and again, until nothing changes. Only `region` is
/// worked out, and all around it is taken to be open sky.
fn naive_levels(light: &Light, region: CellBox) -> FxHashMap<Cell, Levels> {
    let is_open = |cell: Cell| light.at(cell).is_some();
    let own = |cell: Cell| {
        let has_sky = (cell.0.y..region.end().y).all(|y| is_open(Cell(cell.0.with_y(y))));
        light.lamps.at(cell).max(if has_sky { Levels::OPEN_SKY } else { Levels::DARK })
    };
    let cells: Vec<_> = region.cells().filter(|&cell| is_open(cell)).collect();
    let mut levels: FxHashMap<_, _> = cells.iter().map(|&cell| (cell, own(cell))).collect();
    loop {
        let mut has_changed = false;
        for &cell in &cells {
            for step in CellBox::new(Cell::new(-1, -1, -1), glam::IVec3::splat(3)).cells().map(|step| step.0) {
                let is_passable = || {
                    glam::IVec3::AXES
                        .iter()
                        .any(|&axis| step * axis != glam::IVec3::ZERO && is_open(cell + step * axis))
                };
                let loss = match step.abs().element_sum() {
                    1 => FACE_LOSS,
                    2 if is_passable() => EDGE_LOSS,
                    _ => continue,
                };
                let outside = is_open(cell + step).then_some(Levels::OPEN_SKY);
                let Some(theirs) = levels.get(&(cell + step)).copied().or(outside) else { continue };
                let brightest = Levels(levels[&cell].0.max(theirs.0.saturating_sub(U8Vec4::splat(loss))));
                has_changed |= levels.insert(cell, brightest) != Some(brightest);
            }
        }
        if !has_changed {
            return levels;
        }
    }
}

/// Updates a light, and checks it and the boxes that it reports against the light that is computed from nothing.
fn update_and_check(light: &mut Light, build: &Build) {
    let (before, changed, expected) = (light.grid.clone(), light.update(build), Light::of(build));
    // Light differs from the open sky only under a block, or within its range of one.
    let around = build.reach().into_iter().chain(changed.iter().copied()).reduce(CellBox::union);
    let around = around.map(|cells| cells.union(CellBox::new(Cell(cells.min.0.with_y(0)), cells.size)).grown(17));
    for cell in around.and_then(|cells| cells.intersection(expected.grid.extent())).into_iter().flat_map(CellBox::cells)
    {
        assert_eq!(light.grid.get(cell), expected.grid.get(cell), "at {cell}");
        assert!(before.get(cell) == light.grid.get(cell) || changed.iter().any(|cells| cells.contains(cell)), "{cell}");
    }
}

/// A random edit, with more lamps, roofs and doors than [`any_edit`] gives.
fn any_edit_of_light(dice: &mut Dice, build: &Build) -> Edit {
    let at = [8, 0, 8].map(|low| low + dice.below(if low == 0 { 7 } else { 14 }) as i32);
    match dice.below(4) {
        0 => Edit::Place(block(dice.pick(&["fire", "torch", "slab", "wall", "door", "roof", "house", "rug"]), at)),
        1 => build.block_at(Cell(at.into())).map_or(Edit::Place(block("voxel", at)), Edit::Remove),
        _ => any_edit(dice, build),
    }
}

#[test]
fn light_that_is_updated_edit_by_edit_and_undo_by_undo_equals_light_from_nothing() {
    let mut changes = 0;
    for seed in 0..6 {
        let (mut dice, mut editor) =
            (Dice(seed), room([2, 4], r#"(kind: "door", at: (14, 0, 19)), (kind: "torch", at: (12, 0, 12))"#));
        let mut light = Light::of(editor.build());
        for _ in 0..80 {
            let revision = editor.revision();
            // A refusal changes nothing, and the count below shows that there are not too many.
            match dice.below(8) {
                0 | 1 => drop(editor.undo()),
                2 => drop(editor.redo()),
                _ => drop(editor.apply(any_edit_of_light(&mut dice, editor.build()))),
            }
            if editor.revision() != revision {
                update_and_check(&mut light, editor.build());
                changes += 1;
            }
        }
    }
    assert!(changes > 200, "{changes}");
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn light_that_is_updated_to_an_unrelated_build_equals_light_from_nothing(
        builds in prop::collection::vec(prop_oneof![any_build(), any_town()], 3),
    ) {
        let mut light = Light::of(&builds[0]);
        builds[1..].iter().for_each(|build| update_and_check(&mut light, build));
    }
}

#[test]
fn the_flood_gives_the_same_light_as_the_naive_way() {
    let (mut dice, mut editor) = (Dice(7), room([1, 2], r#"(kind: "fire", at: (12, 0, 12))"#));
    for _ in 0..60 {
        let at = [9, 0, 9].map(|low| low + dice.below(if low == 0 { 6 } else { 11 }) as i32);
        let placed = Edit::Place(block(dice.pick(&["voxel", "voxel", "voxel", "bar", "wall", "torch"]), at));
        // The block may not fit, and then the build stays as it is.
        drop(editor.apply(editor.build().block_at(Cell(at.into())).map_or(placed, Edit::Remove)));
    }
    let light = Light::of(editor.build());
    let expected = naive_levels(&light, CellBox::new(Cell::new(6, 0, 6), glam::IVec3::new(19, 11, 19)));
    assert!(expected.values().filter(|levels| levels.0.w < u8::MAX && levels.0.x > 0).count() > 200);
    for (cell, levels) in expected {
        assert_eq!(light.grid.get(cell), Some(levels), "at {cell}");
    }
}
