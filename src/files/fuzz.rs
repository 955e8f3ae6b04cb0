//! Damaged builds, packs, models and schematics. Each is refused, or else can be drawn, edited, saved and opened again.
//! `BLOCKYARD_FUZZ` and `BLOCKYARD_SEED` make the run longer, or another.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Document, Packs, minecraft, vox};
use crate::build::{Block, Build};
use crate::catalog::{Catalog, Pack};
use crate::edit::{Edit, Editor};
use crate::mesh::{SectionMesh, obstacles, portrait, sections};
use crate::space::{Cell, CellBox};
use crate::testing::{Dice, from_environment};
use crate::text;

const NUMBERS: [&str; 22] = [
    "0",
    "1",
    "2",
    "3",
    "4",
    "5",
    "15",
    "16",
    "17",
    "31",
    "32",
    "33",
    "64",
    "255",
    "512",
    "-1",
    "65535",
    "2147483647",
    "-2147483648",
    "4294967295",
    "1e38",
    "NaN",
];
/// Larger builds are only read, since all else takes time in proportion.
const SMALL: u64 = 3000;

/// Numbers, words and strings, and each other character alone.
fn tokens(text: &str) -> Vec<&str> {
    let (mut rest, mut tokens) = (text, Vec::new());
    while let Some(first) = rest.chars().next() {
        let is_word = |c: char| c.is_alphanumeric() || "_-.".contains(c);
        let length = match first {
            '"' => rest[1..].find('"').map(|end| end + 2),
            _ if is_word(first) => rest.find(|c| !is_word(c)),
            _ => Some(first.len_utf8()),
        };
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        (rest, _) = (after, tokens.push(token));
    }
    tokens
}

/// Mostly keeps to the syntax, so that what lies beyond the parser is reached.
fn garbled(seeds: &[&str], dice: &mut Dice) -> String {
    let (mut lines, donor): (Vec<_>, _) = (dice.pick(seeds).lines().map(str::to_owned).collect(), dice.pick(seeds));
    let (donor_lines, donor_tokens) = (Vec::from_iter(donor.lines()), tokens(donor));
    for _ in 0..=dice.below(3) {
        let (place, other) = (dice.below(lines.len()), dice.pick(&donor_lines));
        let line = lines[place].clone();
        let mut own = tokens(&line);
        let sort = |token: &str| {
            token
                .chars()
                .next()
                .map(|c| (c.is_ascii_digit() || c == '-', c == '"', c.is_uppercase(), c.is_alphabetic()))
        };
        let values: Vec<_> = (0..own.len()).filter(|&index| sort(own[index]) != sort(" ")).collect();
        match (dice.below(12), values.get(dice.below(values.len().max(1))).copied()) {
            (0, _) => own = vec![other, "\n", &line],
            (1, _) => own.clear(),
            (2, Some(index)) => own.truncate(index),
            (3 | 4, _) if let Some(end) = own.iter().rposition(|token| *token == ")") => {
                // A field from elsewhere.
                let field = dice.pick(&Vec::from_iter(
                    other.split_inclusive(", ").filter(|field| field.contains(": ")).chain(["fixed: true"]),
                ));
                own.splice(end..end, [", ", field.trim_start_matches([' ', '(']).trim_end_matches([' ', ',', ')'])]);
            }
            (_, Some(index)) if sort(own[index]) == sort("0") => own[index] = dice.pick(&NUMBERS),
            (_, Some(index)) => {
                own[index] = (0..40)
                    .map(|_| dice.pick(&donor_tokens))
                    .find(|token| sort(token) == sort(own[index]))
                    .unwrap_or("\"\"")
            }
            _ => {}
        }
        lines[place] = own.concat();
    }
    lines.join("\n")
}

fn exercise(build: Build, dice: &mut Dice) {
    if build.count() > SMALL {
        return;
    }
    let (blocks, mut editor): (Vec<_>, _) = (build.blocks().collect(), Editor::new(build));
    for _ in 0..blocks.len().min(3) {
        let (block, build) = (dice.pick(&blocks), editor.build());
        obstacles(build, CellBox::new(block.at, glam::IVec3::splat(8)));
        editor.apply(dice.pick(&[Edit::Use, Edit::Strike, Edit::Remove, |_| Edit::Gravity(true)])(block)).ok();
    }
    sections(editor.build()).into_iter().take(4).for_each(|section| _ = SectionMesh::of(editor.build(), section));
    let saved = Document::new(editor.build().clone()).to_ron().unwrap();
    assert_eq!(Document::from_ron(&saved, &Packs::default()).unwrap().build.count(), editor.build().count());
}

/// Tries many inputs, of which some must be accepted and some refused.
fn fuzz<T: std::fmt::Debug>(make: impl Fn(&mut Dice) -> T, accepts: impl Fn(&T, &mut Dice) -> bool) {
    let (cases, mut dice, mut accepted) =
        (from_environment("BLOCKYARD_FUZZ", 200), Dice(from_environment("BLOCKYARD_SEED", 1)), 0);
    for _ in 0..cases {
        let input = make(&mut dice);
        accepted += u64::from(
            catch_unwind(AssertUnwindSafe(|| accepts(&input, &mut dice))).unwrap_or_else(|_| panic!("on {input:?}")),
        );
    }
    println!("{accepted} of {cases} were accepted");
    assert!(accepted > cases / 20 && accepted < cases, "{accepted}");
}

const BUILDS: [&str; 5] = [
    include_str!("../../tests/frozen/v1/build.ron"),
    include_str!("../../tests/frozen/v1/stacks.ron"),
    include_str!("../../tests/frozen/v1/scripted.ron"),
    include_str!("../../assets/builds/starter.ron"),
    include_str!("../../tests/frozen/v1/garden.ron"),
];

#[test]
fn no_damaged_build_causes_a_panic() {
    fuzz(
        |dice| garbled(&BUILDS, dice),
        |text, dice| Document::from_ron(text, &Packs::default()).map(|document| exercise(document.build, dice)).is_ok(),
    );
}

#[test]
fn no_damaged_pack_causes_a_panic() {
    // Each of the game's own kinds is a small pack.
    let own = include_str!("../../assets/pack/pack.ron")
        .split("\n        (")
        .skip(1)
        .filter(|kind| !kind.contains("on_") && !kind.contains("parts:"));
    let own: Vec<_> =
        own.map(|kind| format!("(version: 1, kinds: [\n({}\n])", kind.trim_end().trim_end_matches("],\n)"))).collect();
    let seeds: Vec<_> = own
        .iter()
        .map(String::as_str)
        .chain([include_str!("../../tests/frozen/v1/packs/sample/pack.ron"); 12])
        .collect();
    fuzz(
        |dice| garbled(&seeds, dice),
        |text, dice| {
            let mut picture = include_bytes!("../../tests/frozen/v1/packs/sample/tiny.png").to_vec();
            let place = dice.below(8 * picture.len());
            picture.get_mut(place).into_iter().for_each(|byte| *byte ^= 0x10);
            let Ok(pack) =
                text::decode(text.as_bytes()).and_then(|text| Pack::parse("fuzz", &text, &mut |_| Ok(picture.clone())))
            else {
                return false;
            };
            let mut editor = Editor::new(Build::default());
            editor.apply(Edit::UpdateKinds(pack.kinds.clone())).unwrap();
            for kind in pack.kinds {
                portrait(&kind, kind.colour(), 8);
                let id = editor.build().catalog().find(kind.name()).unwrap();
                for step in [glam::IVec3::ZERO, glam::IVec3::X, glam::IVec3::Y] {
                    editor.apply(Edit::Place(Block::new(id, Cell(step * kind.size()), kind.colour()))).ok();
                }
            }
            exercise(editor.build().clone(), dice);
            true
        },
    );
}

/// A binary file with a few faults. `to_bytes` says how its numbers are written.
fn damaged(seeds: &[Vec<u8>], to_bytes: fn(i32) -> [u8; 4], dice: &mut Dice) -> Vec<u8> {
    let mut bytes = seeds[dice.below(seeds.len())].clone();
    for _ in 0..=dice.below(4) {
        let (place, from) = (dice.below(bytes.len()), dice.below(bytes.len()));
        let word = to_bytes(dice.pick(&[0, 1, 2, 5, 255, 256, 1 << 20, i32::MAX, i32::MIN, -1]));
        match dice.below(20) {
            0 => bytes.truncate(place + 1),
            1 => _ = bytes.splice(place..place, bytes[from..].iter().copied().take(40).collect::<Vec<_>>()),
            2..9 => bytes[place..].iter_mut().zip(word).for_each(|(byte, new)| *byte = new),
            9..14 => bytes[place] = dice.pick(b"0123456789- "),
            _ => bytes[place] = dice.below(256) as u8,
        }
    }
    bytes
}

#[test]
fn no_damaged_model_causes_a_panic() {
    let wide = r#"(version: 2, parcels: (9, 1, 1), blocks: [
        (kind: "cube", at: (0, 0, 0)), (kind: "glass-voxel", at: (4, 0, 0)), (kind: "lamp-cube", at: (270, 3, 5))])"#;
    let seeds = [wide, BUILDS[1]]
        .map(|text| vox::write(&Document::from_ron(text, &Packs::default()).unwrap().build).unwrap().0);
    fuzz(
        |dice| damaged(&seeds, i32::to_le_bytes, dice),
        |bytes, dice| vox::read(bytes, Catalog::built_in()).map(|build| exercise(build, dice)).is_ok(),
    );
}

#[test]
fn no_damaged_schematic_causes_a_panic() {
    let seeds = minecraft::tests::hut_in_every_format();
    let accepts = |bytes: &Vec<u8>, dice: &mut Dice| {
        let Ok(Document { build, .. }) = minecraft::read(bytes, &Packs::default()) else { return false };
        if build.size() == glam::IVec3::ONE {
            minecraft::write(&build, "").unwrap();
        }
        exercise(build, dice);
        true
    };
    fuzz(|dice| damaged(&seeds, i32::to_be_bytes, dice), accepts);
}

#[test]
fn no_damaged_aseprite_sheet_causes_a_panic() {
    let (json, png) = (crate::catalog::ASEPRITE_EXAMPLE, crate::testing::png(16, 200));
    let pack = r#"(version: 1, kinds: [(name: "a", sprites: [(sheet: "a.json", at: (8, 8, 8), size: (16, 16))])])"#;
    let accepts = |json: &String, _: &mut Dice| {
        let mut packs = Packs::default();
        let read = packs.insert("fuzz", pack, &[("a.json", json.as_bytes()), ("a.png", &png)]);
        packs.kinds().iter().for_each(|kind| drop(portrait(kind, kind.colour(), 8)));
        read.is_ok()
    };
    fuzz(|dice| garbled(&[json], dice), accepts);
}
