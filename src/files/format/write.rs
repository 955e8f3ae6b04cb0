//! Writes a build as text. Each entry has its own line and the order is fixed, so that builds diff well.

use std::fmt::Write;

use glam::IVec3;
use ron::value::RawValue;
use serde::Deserialize;

use super::{MirrorEntry, Up, ViewEntry};
use crate::build::{Block, Hour, MAX_FILE_BYTES, Refusal, Weld};
use crate::catalog::{Catalog, EmbeddedPack, Kind, MAX_PIXELS, State};
use crate::files::Document;
use crate::rules::knight::Order;
use crate::rules::water;
use crate::space::{Cell, Side};
use crate::text::{self, Fault};

/// The most parcels along an axis that the first release could open.
const WIDEST_IN_VERSION_1: i32 = 16;

/// The text of a document's file, with the custom kinds that the build needs embedded in it.
pub(in crate::files) fn write(document: &Document) -> Result<String, Fault> {
    let catalog = document.build.catalog();
    let embedded = catalog.kinds_to_embed(document.build.kinds_in_use());
    // Edits and reading keep a build within the limits. They are checked again here for a build that was made in
    // another way, such as a replica, so that no file is ever written that cannot be opened.
    if let Some(id) = catalog.first_past_pixels(embedded.iter().copied(), MAX_PIXELS) {
        return Err(Fault::new(None, Refusal::TooManyPixels(catalog[id].name().to_owned())));
    }
    let packs = EmbeddedPack::gather(&embedded.iter().map(|&id| &catalog[id]).collect::<Vec<_>>());

    let text = document_text(document, &packs).map_err(|error| Fault::new(None, error))?;
    if text.len() as u64 > MAX_FILE_BYTES {
        return Err(Fault::new(None, "the file would be larger than the limit of 2 GiB"));
    }
    Ok(text)
}

/// Formats the whole file: the build's settings, its blocks, and then its packs.
fn document_text(
    Document { build, name, pose, orders, .. }: &Document,
    packs: &[EmbeddedPack],
) -> Result<String, ron::Error> {
    let mut orders: Vec<_> =
        orders.iter().filter(|&&(legs, order)| order != Order::Halt && build.find(legs).is_some()).collect();
    orders.sort_by_key(|(legs, _)| legs.at.0.to_array());
    let has_an_hour = build.hour != Hour::default();
    let (catalog, ponds) = (build.catalog(), water::ponds(build));
    let in_use = catalog.with_script_kinds(build.kinds_in_use());
    let has_newer_kinds = in_use.iter().any(|&id| catalog[id].needs_version_2());
    let is_lived_in = |block: Block| {
        let is_furnished = catalog[block.kind].house().is_some() && build.has_objects_in(block.cells(catalog));
        is_furnished || !(block.pinned | block.partitions).is_empty()
    };
    let has_rooms = build.blocks_of(|kind| kind.house().is_some() || kind.foreign().is_some()).any(is_lived_in);
    let has_water = build.sea() > 0 || !ponds.is_empty();
    let is_wide = build.size().max_element() > WIDEST_IN_VERSION_1;
    let is_newer = has_an_hour || has_water || has_newer_kinds || has_rooms || is_wide || !orders.is_empty();
    let version = if is_newer || pose.mirror.is_some() { 2 } else { 1 };
    let mut out = format!("(\n    version: {version},\n");
    writeln!(out, "    name: {},", ron::to_string(name)?)?;
    writeln!(out, "    parcels: {},", Cell(build.size()))?;
    writeln!(out, "    gravity: {},", build.gravity)?;
    if has_an_hour {
        writeln!(out, "    hour: {},", ron::to_string(&build.hour.hours())?)?;
    }
    if build.sea() > 0 {
        writeln!(out, "    sea: {},", build.sea())?;
    }
    if build.seed != 0 {
        writeln!(out, "    seed: {},", build.seed)?;
    }
    if let Some(view) = pose.view {
        writeln!(out, "    view: {},", text::write(&ViewEntry::from(view), 0)?)?;
    }
    if !pose.hotbar.is_empty() {
        writeln!(out, "    hotbar: {},", text::write(&pose.hotbar, 0)?)?;
    }
    if let Some(mirror) = pose.mirror {
        writeln!(out, "    mirror: {},", text::write(&MirrorEntry::from(mirror), 0)?)?;
    }
    let newcomers =
        in_use.iter().map(|&id| &catalog[id]).filter(|kind| kind.is_a_newcomer() && !kind.is_implied_by_version_2());
    let newcomers: Vec<_> = newcomers.map(Kind::name).collect();
    if !newcomers.is_empty() {
        writeln!(out, "    built_in: {},", text::write(&newcomers, 0)?)?;
    }
    if !ponds.is_empty() {
        writeln!(out, "    ponds: [")?;
        ponds.iter().try_for_each(|cell| writeln!(out, "        (at: {cell}),"))?;
        writeln!(out, "    ],")?;
    }
    if !orders.is_empty() {
        writeln!(out, "    orders: [")?;
        for (legs, order) in orders {
            match order {
                Order::GoTo(goal) => writeln!(out, "        (knight: {}, goal: {goal}),", legs.at)?,
                _ => writeln!(out, "        (knight: {}),", legs.at)?,
            }
        }
        writeln!(out, "    ],")?;
    }
    writeln!(out, "    blocks: [")?;
    let built_in = Catalog::built_in();
    for (block, repeat) in build.runs() {
        let kind = &catalog[block.kind];
        write_entry(&mut out, kind, block, repeat)?;
        if version > 1 && kind.foreign().is_some() && built_in.find(kind.name()).is_some() {
            out.push_str(", unknown: true");
        }
        out.push_str("),\n");
    }
    writeln!(out, "    ],")?;
    if !packs.is_empty() {
        writeln!(out, "    packs: {},", text::write(&packs, 5)?.replace('\n', "\n    "))?;
    }
    Ok(out + ")\n")
}

/// Starts the line for a box of `repeat` equal blocks. Most fields are left out when they have their default values.
fn write_entry(out: &mut String, kind: &Kind, block: Block, repeat: IVec3) -> Result<(), ron::Error> {
    // A placeholder for an unknown kind is written back with the values that it was read with.
    let (repeat, has_colour, state) = match kind.foreign() {
        Some(foreign) => (foreign.repeat.into(), foreign.has_colour, foreign.state.as_deref()),
        None => (repeat, true, kind.state_name(block.state).filter(|_| block.state != State::default())),
    };
    write!(out, "        (kind: {}, at: {}", ron::to_string(kind.name())?, block.at)?;
    if block.orientation.up() != Side::Up {
        write!(out, ", up: {:?}", Up::from(block.orientation.up()))?;
    }
    if let turns @ 1.. = block.orientation.turns() {
        write!(out, ", turns: {turns}")?;
    }
    if block.orientation.is_mirrored() {
        out.push_str(", mirrored: true");
    }
    if has_colour {
        write!(out, ", colour: \"{}\"", block.colour)?;
    }
    if let Some(state) = state {
        write!(out, ", state: {}", ron::to_string(state)?)?;
    }
    if let Some(style) = kind.house() {
        write!(
            out,
            ", details: {}",
            text::write(&&block.details.0.map(|own| &style.details[usize::from(own)].name)[..], 0)?
        )?;
    } else if let Some(names) = kind.foreign().and_then(|foreign| foreign.details.as_ref()) {
        write!(out, ", details: {}", text::write(names, 0)?)?;
    }
    for (field, sides) in [("pinned", block.pinned), ("partitions", block.partitions)] {
        if !sides.is_empty() {
            write!(out, ", {field}: {:?}", Vec::from_iter(sides.each()))?;
        }
    }
    let squashed = kind.foreign().map_or(block.squashed, |foreign| foreign.squashed);
    for (field, number) in
        [("weld", block.weld.map_or(0, Weld::get)), ("cracks", block.cracks.into()), ("squashed", squashed.into())]
    {
        if number > 0 {
            write!(out, ", {field}: {number}")?;
        }
    }
    if repeat != IVec3::ONE {
        write!(out, ", repeat: {}", Cell(repeat))?;
    }
    out.push_str(if block.fixed { ", fixed: true" } else { "" });
    Ok(())
}

/// Returns a build's text with its name replaced. Everything else stays as it was typed, comments included.
pub(in crate::files) fn renamed(text: &str, name: &str) -> Result<String, Fault> {
    #[derive(Deserialize)]
    #[serde(rename = "Build")]
    struct Spans<'a> {
        #[serde(borrow)]
        version: &'a RawValue,
        #[serde(borrow)]
        name: Option<&'a RawValue>,
    }
    let (spans, quoted) = (text::parse::<Spans>(text)?, ron::to_string(name).map_err(|error| Fault::new(None, error))?);
    let span = text::span_of(text, spans.name.unwrap_or(spans.version));
    let (before, after) = (&text[..span.start], &text[span.end..]);
    Ok(match spans.name {
        Some(_) => format!("{before}{quoted}{after}"),
        None => format!("{before}{}, name: {quoted}{after}", &text[span]),
    })
}
