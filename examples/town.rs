//! Makes a town from a plan, without the engine, and prints its file or writes it to a path:
//! `cargo run --no-default-features --example town [OUT.ron]`.

use std::error::Error;

use blockyard::build::{Block, Build};
use blockyard::edit::{Edit, Editor};
use blockyard::files::Document;
use blockyard::space::Cell;

/// How many storeys stand on each plot.
const PLAN: [&str; 5] = [
    "1122.4", //
    "1....2", //
    "2..1.1", //
    "2....1", //
    "21..11", //
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut editor = Editor::new(Build::default());
    let catalog = editor.build().catalog();
    let house = catalog.find("house").ok_or("no such kind")?;
    let (step, colour) = (catalog[house].lattice(), catalog[house].colour());

    for (z, row) in (1..).zip(PLAN) {
        for (x, plot) in (1..).zip(row.chars()) {
            for y in 0..plot.to_digit(10).unwrap_or(0) as i32 {
                editor.apply(Edit::Place(Block::new(house, Cell::new(x * step, y * step, z * step), colour)))?;
            }
        }
    }

    let town = Document::new(editor.build().clone());
    match std::env::args_os().nth(1) {
        Some(path) => town.save(path.as_ref())?,
        None => print!("{}", town.to_ron()?),
    }
    Ok(())
}
