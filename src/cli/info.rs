//! What `blockyard info` prints.

use std::collections::BTreeMap;
use std::io::{self, Write};

use rustc_hash::FxHashSet;
use serde::{Serialize, Serializer};

use crate::build::{Build, Weld};
use crate::catalog::Colour;
use crate::files::{Document, MinecraftFigures};
use crate::rules::{joins, water};
use crate::space::Cell;

/// The facts about a build that are printed. The field names are the keys of the JSON output.
#[derive(Serialize)]
struct Summary<'a> {
    blocks: u64,
    cells: u64,
    size: [i32; 3],
    colours: usize,
    water: u64,
    /// How many welded pieces there are, and how many blocks have cracks.
    welds: usize,
    cracked: u64,
    kinds: BTreeMap<&'a str, u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    minecraft: Option<MinecraftFigures>,
    #[serde(skip_serializing_if = "Option::is_none")]
    list: Option<List<'a>>,
}

/// The list of every block in a build. Each entry is made as it is printed, because there may be millions.
struct List<'a>(&'a Build);

/// One block in the list.
#[derive(Serialize)]
struct Listed<'a> {
    kind: &'a str,
    at: [i32; 3],
    size: [i32; 3],
    colour: Colour,
    joins: u8,
    fixed: bool,
    weld: Option<Weld>,
    cracks: u8,
}

impl<'a> Summary<'a> {
    fn of(Document { build, minecraft, .. }: &'a Document, with_list: bool) -> Self {
        let (mut kinds, mut colours) = (BTreeMap::new(), FxHashSet::default());
        let (mut cells, mut welds, mut cracked) = (0, FxHashSet::default(), 0);
        for block in build.blocks() {
            *kinds.entry(build.catalog()[block.kind].name()).or_default() += 1;
            colours.insert(block.colour);
            welds.extend(block.weld);
            cracked += u64::from(block.cracks > 0);
            cells += block.cells(build.catalog()).volume();
        }
        let size = build.extent().map_or([0; 3], |extent| extent.size.into());
        Self {
            blocks: build.count(),
            cells,
            size,
            colours: colours.len(),
            water: water::volume(build),
            welds: welds.len(),
            cracked,
            kinds,
            minecraft: *minecraft,
            list: with_list.then_some(List(build)),
        }
    }
}

impl List<'_> {
    fn each(&self) -> impl Iterator<Item = Listed<'_>> {
        self.0.blocks().map(|block| Listed {
            kind: self.0.catalog()[block.kind].name(),
            at: block.at.0.into(),
            size: block.cells(self.0.catalog()).size.into(),
            colour: block.colour,
            joins: joins(self.0, block).bits(),
            fixed: block.fixed,
            weld: block.weld,
            cracks: block.cracks,
        })
    }
}

impl Serialize for List<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.each())
    }
}

pub(super) fn print_json(document: &Document, with_list: bool, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, &Summary::of(document, with_list))?;
    writeln!(out)
}

pub(super) fn print_text(document: &Document, with_list: bool, out: &mut dyn Write) -> io::Result<()> {
    let Summary { blocks, cells, size: [x, y, z], colours, water, kinds, minecraft, list, .. } =
        Summary::of(document, with_list);
    if !document.name.is_empty() {
        writeln!(out, "name     {}", printable(&document.name))?;
    }
    if let Some(MinecraftFigures { blocks, size: [x, y, z] }) = minecraft {
        writeln!(out, "source   {blocks} Minecraft blocks, {x} × {y} × {z}")?;
    }
    writeln!(
        out,
        "blocks   {blocks}\ncells    {cells}\nsize     {x} × {y} × {z}\ncolours  {colours}\nwater    {water}\nkinds    {}",
        kinds.len()
    )?;
    for (kind, count) in kinds {
        writeln!(out, "  {:<12} {count}", printable(kind))?;
    }
    for Listed { kind, at, size: [x, y, z], colour, joins, fixed, weld, cracks } in list.iter().flat_map(List::each) {
        let (kind, at, fixed) = (printable(kind), Cell(at.into()), if fixed { ", fixed" } else { "" });
        let weld = weld.map(|number| format!(", weld {number}")).unwrap_or_default();
        let cracks = if cracks > 0 { format!(", cracks {cracks}") } else { String::new() };
        writeln!(out, "{kind} at {at}, {x} × {y} × {z}, {colour}, joins {joins}{fixed}{weld}{cracks}")?;
    }
    Ok(())
}

/// Replaces control characters, so that a name from a file cannot send escape sequences to the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn welds_and_cracks_are_counted_and_listed() {
        let entries =
            r#"(kind: "cube", at: (0, 0, 0), repeat: (2, 1, 1), weld: 7), (kind: "brick", at: (8, 0, 0), cracks: 2)"#;
        let mut printed = Vec::new();
        print_json(&crate::testing::settled(entries), true, &mut printed).unwrap();
        let info: Value = serde_json::from_slice(&printed).unwrap();
        let listed =
            Vec::from_iter((0..3).map(|index| json!([info["list"][index]["weld"], info["list"][index]["cracks"]])));
        assert_eq!(json!([info["welds"], info["cracked"], listed]), json!([1, 1, [[7, 0], [7, 0], [null, 2]]]));
    }
}
