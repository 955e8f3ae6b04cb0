//! Whatever an edit or a file is allowed to make can be saved and opened again.

use std::collections::HashSet;
use std::sync::Arc;

use crate::build::{Block, Build, FileLimits, Refusal};
use crate::catalog::Kind;
use crate::edit::Edit;
use crate::files::{Document, Packs};
use crate::session::{Command, Session};
use crate::space::Cell;
use crate::testing::{Dice, any_command, block, from_environment, placed, png};

/// The kinds of a pack of posters, each given by its name, the side of its picture and the picture's shade.
fn posters(packs: &mut Packs, pack: &str, has_script: bool, posters: &[(&str, u32, u8)]) -> Vec<Arc<Kind>> {
    let kinds =
        posters.iter().enumerate().map(|(index, (name, ..))| format!(r#"(name: {name:?}, texture: "{index}.png"),"#));
    let script = if has_script { r#"script: "empty.lua","# } else { "" };
    let mut files = vec![("empty.lua".to_owned(), b"local text = \"a\\tb\"\n\n-- more".to_vec())];
    files.extend(
        posters.iter().enumerate().map(|(index, &(_, side, shade))| (format!("{index}.png"), png(side, shade))),
    );
    let files: Vec<_> = files.iter().map(|(name, bytes)| (&**name, &**bytes)).collect();
    packs.insert(pack, &format!("(version: 1, {script} kinds: [{}])", kinds.collect::<String>()), &files).unwrap();
    packs.kinds()
}

fn place(build: &Build, name: &str, at: [i32; 3]) -> Option<Edit> {
    Some(Edit::Place(Block { kind: build.catalog().find(name)?, ..block("voxel", at) }))
}

/// The pixels that opening a build's text decodes, and the bytes of its lists of blocks and packs.
fn real_size(build: &Build) -> (u64, u64) {
    let text = Document::new(build.clone()).to_ron().unwrap();
    let reopened = Document::from_ron(&text, &Packs::default()).unwrap().build;
    assert_eq!(placed(&reopened), placed(build));
    let header = Document::new(build.emptied()).to_ron().unwrap().len();
    (reopened.catalog().custom_pixels(), text.len().saturating_sub(header) as u64)
}

#[test]
fn with_small_limits_no_run_of_edits_undos_and_redos_makes_a_file_that_is_past_them() {
    const NAMES: [&str; 5] = ["a", "b", "c", "d", "a long \"name\" with\tescapes"];
    let mut refusals = HashSet::new();
    for seed in 1..=from_environment("BLOCKYARD_SEEDS", 30) {
        let mut dice = Dice(seed);
        let limits = FileLimits { pixels: 100 + dice.below(300) as u64, bytes: 1000 + dice.below(5000) as u64 };
        let mut build = Build::default();
        build.file_limits = limits;
        let mut session = Session::new(build);
        let authors: Vec<_> = (0..1 + seed % 2).map(|_| session.join("Ann")).collect();
        for _ in 0..120 {
            let command = match dice.below(6) {
                0 => {
                    let first = dice.below(4);
                    let kinds =
                        [first, first + 1].map(|name| (NAMES[name], 4 + dice.below(9) as u32, dice.below(3) as u8));
                    let pack = dice.pick(&["one", "two"]);
                    Some(Edit::UpdateKinds(posters(&mut Packs::default(), pack, dice.below(2) == 0, &kinds)).into())
                }
                1 | 2 => place(session.build(), dice.pick(&NAMES), [dice.below(30) as i32, 0, 20]).map(Command::from),
                _ => None,
            };
            let command = command.unwrap_or_else(|| any_command(&mut dice, session.build()));
            if let Err(refusal @ (Refusal::TooManyPixels(_) | Refusal::FileTooLarge)) =
                session.ask(dice.pick(&authors), command)
            {
                refusals.insert(std::mem::discriminant(&refusal));
            }
            let (pixels, bytes) = real_size(session.build());
            assert!(pixels <= limits.pixels && bytes <= limits.bytes, "seed {seed}: {pixels}, {bytes}, {limits:?}");
        }
    }
    assert_eq!(refusals.len(), 2, "both limits were reached");
}

#[test]
fn the_kind_that_passes_the_limit_on_pictures_is_refused_by_name_or_read_as_a_placeholder() {
    let mut packs = Packs::default();
    posters(&mut packs, "three", false, &[("b", 4096, 1), ("c", 4096, 2), ("d", 4096, 3)]);
    posters(&mut packs, "two", false, &[("e", 4096, 4), ("a", 4096, 5), ("twin", 4096, 4)]);
    let mut session = Session::new(Document::from_ron("(version: 1, blocks: [])", &packs).unwrap().build);
    let (author, mut x) = (session.join("Ann"), 0);
    let mut put = |session: &mut Session, name| {
        x += 2;
        session.ask(author, place(session.build(), name, [x, 0, 0]).unwrap()).map(drop)
    };
    ["b", "c", "d", "e", "twin"].into_iter().for_each(|name| put(&mut session, name).unwrap());
    assert_eq!(put(&mut session, "a"), Err(Refusal::TooManyPixels("a".to_owned())));
    session.ask(author, Edit::Remove(session.build().block_at(Cell::new(2, 0, 0)).unwrap())).unwrap();
    assert_eq!(put(&mut session, "a"), Ok(()), "there is room once another is gone");

    let entries =
        ["a", "b", "c", "d", "e"].iter().zip(0..).map(|(name, x)| format!("(kind: {name:?}, at: ({}, 0, 0)),", 2 * x));
    let document =
        Document::from_ron(&format!("(version: 1, blocks: [{}])", entries.collect::<String>()), &packs).unwrap();
    assert!(matches!(&document.warnings()[..], [warning] if warning.contains("\"a\"")), "{:?}", document.warnings());
    assert!(document.build.count() == 5 && document.to_ron().is_ok());
}

#[test]
fn a_picture_that_kinds_share_is_written_once_and_twenty_million_voxels_fit_in_a_file() {
    let mut packs = Packs::default();
    let text = r#"(version: 1, kinds: [(name: "a", texture: "p.png"), (name: "b", texture: "p.png")])"#;
    packs.insert("mine", text, &[("p.png", &png(8, 1))]).unwrap();
    let entries = r#"(kind: "a", at: (0, 90, 0)), (kind: "b", at: (4, 90, 0)),
        (kind: "voxel", at: (0, 0, 0), repeat: (512, 76, 512), fixed: true)"#;
    let document =
        Document::from_ron(&format!("(version: 1, parcels: (16, 3, 16), blocks: [{entries}])"), &packs).unwrap();
    assert!(!document.build.is_far_from_file_limits());
    assert_eq!(document.build.check_file_limits(Default::default(), &Default::default()), Ok(()));
    let posters = document.build.of_only(
        &crate::edit::selection::in_box(
            &document.build,
            crate::space::CellBox::new(Cell::new(0, 90, 0), glam::IVec3::splat(6)),
        )
        .unwrap()
        .unwrap(),
    );
    assert_eq!(Document::new(posters).to_ron().unwrap().matches("iVBOR").count(), 1);
}
