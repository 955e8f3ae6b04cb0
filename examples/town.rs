//! A generator that makes a town from a plan, with a kind of its own, and prints its file or writes it to a path:
//! `cargo run --no-default-features --example town [OUT.ron]`.

use std::error::Error;

use blockyard::build::{Block, Build};
use blockyard::edit::{Edit, Editor};
use blockyard::files::{Document, Packs};
use blockyard::space::Cell;

/// How many storeys stand on each plot.
const PLAN: [&str; 5] = [
    "1122.4", //
    "1....2", //
    "2..1.1", //
    "2....1", //
    "21..11", //
];

/// A pack that is never on disk. The town's file embeds the kind, so it opens anywhere.
const PACK: &str = r##"(version: 1, kinds: [
    (name: "bollard", size: (1, 2, 1), colour: "#464b54", shape: Cylinder, texture: "metal", upright: true),
])"##;

fn main() -> Result<(), Box<dyn Error>> {
    let mut packs = Packs::default();
    packs.insert("town", PACK, &[])?;
    let mut editor = Editor::new(Build::default());
    editor.apply(Edit::AddKinds(packs.kinds()))?;

    let catalog = editor.build().catalog();
    let (house, bollard) = catalog.find("house").zip(catalog.find("bollard")).ok_or("no such kind")?;
    let place = |kind, at| Edit::Place(Block::new(kind, at, catalog[kind].colour()));
    let step = catalog[house].lattice();
    let mut edits = vec![place(bollard, Cell::new(13, 0, 23)), place(bollard, Cell::new(18, 0, 23))];
    for (z, row) in (1..).zip(PLAN) {
        for (x, plot) in (1..).zip(row.chars()) {
            let storeys = plot.to_digit(10).unwrap_or(0) as i32;
            edits.extend((0..storeys).map(|y| place(house, Cell::new(x * step, y * step, z * step))));
        }
    }
    editor.apply(Edit::Batch(edits))?;

    let town = Document::new(editor.into_build());
    match std::env::args_os().nth(1) {
        Some(path) => town.save(path.as_ref())?,
        None => print!("{}", town.to_ron()?),
    }
    Ok(())
}
