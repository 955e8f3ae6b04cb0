//! From a build's text to a checked build.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::IVec3;
use ron::value::RawValue;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::{BuildFile, Entry, OrderEntry, PondEntry, VERSION};
use crate::build::{Block, Build, Hour, MAX_AT_ONCE, Refusal, Transaction};
use crate::catalog::house::Details;
use crate::catalog::{Catalog, CatalogFull, EmbeddedPack, Foreign, Kind, KindId, State};
use crate::files::{Document, Packs, Pose};
use crate::rules::knight::{self, Order};
use crate::rules::stack::{self, Hanging};
use crate::rules::{house, water, weld};
use crate::space::{Cell, CellBox, Orientation, Side};
use crate::text::{self, Fault, folded};

#[derive(Debug, thiserror::Error)]
enum EntryError {
    #[error("`turns` must be 0, 1, 2 or 3")]
    Turns,
    #[error("`repeat` must be at least 1 on each axis")]
    Repeat,
    #[error("a {0} has no state called {1:?}{2}")]
    State(String, Box<str>, String),
    #[error("`details` is for a house, and names five: east, west, north, south and top")]
    Details,
    #[error("`pinned` needs the `details` that it pins")]
    Pinned,
    #[error("`partitions` is for a house")]
    Partitions,
    #[error("a {0} has no detail called {1:?}")]
    Detail(String, String),
    #[error("a {0} can be squashed by at most {1}")]
    Squashed(String, u8),
    #[error("{0}, whose cells end before {1}; a larger `parcels` makes room")]
    Outside(Refusal, Cell),
    #[error(transparent)]
    Refused(#[from] Refusal),
}

pub(in crate::files) fn read(text: &str, packs: &Packs) -> Result<Document, Fault> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let file: BuildFile = text::parse_versioned(text, VERSION, |file: &BuildFile| file.version)?;
    let mut catalog = Catalog::built_in();
    file.blocks.iter().filter(|entry| entry.unknown).for_each(|entry| catalog.free_name(&folded(&entry.kind)));
    // The names of the newer built-in kinds were once free for packs to use. So such a name means the installed kind if
    // there is one, unless the file says that it means the built-in kind.
    let is_meant = |kind: &Kind| {
        let is_listed = file.built_in.iter().any(|name| folded(name) == kind.name());
        is_listed || (file.version > 1 && kind.is_implied_by_version_2())
    };
    let newer = catalog.kinds().filter(|(_, kind)| kind.is_a_newcomer() && !is_meant(kind));
    let used: FxHashSet<&str> = file.blocks.chunk_by(|a, b| a.kind == b.kind).map(|run| run[0].kind.trim()).collect();
    let used: FxHashSet<_> = used.into_iter().map(folded).collect();
    let newer: Vec<_> = newer.map(|(_, kind)| kind.name().to_owned()).filter(|name| used.contains(name)).collect();
    for kind in packs.kinds().iter().filter(|kind| newer.iter().any(|name| name == kind.name())) {
        catalog.free_name(kind.name());
    }
    // If a file of version 1 cannot be opened with the built-in kind, it may have been saved with placeholders for a
    // missing pack.
    open(text, &file, catalog.clone(), packs).or_else(|fault| {
        newer.iter().for_each(|name| catalog.free_name(name));
        if newer.is_empty() || file.version > 1 {
            Err(fault)
        } else {
            open(text, &file, catalog, packs).map_err(|_| fault)
        }
    })
}

/// Makes the build that a file describes. `catalog` has the built-in kinds that the file's names may mean.
fn open(text: &str, file: &BuildFile, mut catalog: Catalog, packs: &Packs) -> Result<Document, Fault> {
    let view =
        file.view.map(|view| view.checked().ok_or_else(|| Fault::new(None, "`view` has a number that is not finite")));

    for kind in EmbeddedPack::open(&file.packs).map_err(|cause| Fault::new(None, cause))? {
        catalog.define(kind).map_err(|full| Fault::new(None, full))?;
    }
    // A name that is not embedded means the built-in kind, whatever is installed.
    let (installed, shadowed): (Vec<_>, Vec<_>) =
        packs.kinds().into_iter().partition(|kind| catalog.find(kind.name()).is_none());

    let size = file.parcels.map_or(IVec3::ONE, IVec3::from);
    let mut build = Build::new(size, catalog).map_err(|refusal| Fault::new(None, format!("`parcels`: {refusal}")))?;
    (build.gravity, build.seed) = (file.gravity, file.seed);
    build.hour = file.hour.map_or(Some(Hour::default()), Hour::new).ok_or_else(|| {
        Fault::new(None, format!("`hour` must be from {} to {}", Hour::RANGE.start(), Hour::RANGE.end()))
    })?;
    let undetailed = add_entries(&mut build, file, installed)
        .map_err(|(index, error)| Fault::new(line_of_entry(text, index), format!("entry {}: {error}", index + 1)))?;

    let mut transaction = Transaction::new(&mut build);
    transaction.set_sea(file.sea).map_err(|refusal| Fault::new(None, format!("`sea`: {refusal}")))?;
    // A pond that is not held is left dry and is no error, because its wall may be of a kind that has since changed.
    let fill = |pond: &PondEntry| {
        let cell = Cell(pond.at.into());
        water::fill(&mut transaction, cell).err().map(|refusal| (cell, refusal))
    };
    let dry_ponds = file.ponds.iter().filter_map(fill).collect();
    transaction.commit();
    let fallen = settle(&mut build, file).map_err(|refusal| Fault::new(None, refusal))?;
    house::complete(&mut build, &undetailed);

    // An installed kind takes a built-in or embedded kind's name only where the build does not use that kind.
    let used = build.catalog().with_script_kinds(build.kinds_in_use());
    let is_free = |kind: &Arc<Kind>| build.catalog().find(kind.name()).is_none_or(|id| !used.contains(&id));
    let mut free: Vec<_> = shadowed.into_iter().filter(is_free).collect();
    keep_those_that_can_be_saved(&build, &mut free, &FxHashSet::default());
    define_all(build.catalog_mut(), free);
    // An order for a cell with no knight in it is dropped, because the knight may be of a kind that is missing.
    let order = |entry: &OrderEntry| {
        let legs = knight::legs_of(&build, build.block_at(Cell(entry.knight.into()))?)?;
        Some((legs, entry.goal.map_or(Order::Wander, |goal| Order::GoTo(Cell(goal.into())))))
    };
    Ok(Document {
        orders: file.orders.iter().filter_map(order).collect(),
        build,
        name: file.name.clone(),
        pose: Pose { view: view.transpose()?, hotbar: file.hotbar.clone(), mirror: file.mirror.map(Into::into) },
        fallen,
        dry_ponds,
        import_remark: None,
        minecraft: None,
    })
}

/// Adds the file's entries and the `installed` kinds. It gives the regions with houses whose details the file does
/// not name, or else the index of the entry at fault.
fn add_entries(
    build: &mut Build,
    file: &BuildFile,
    mut installed: Vec<Arc<Kind>>,
) -> Result<Vec<CellBox>, (usize, EntryError)> {
    let entries = &file.blocks;
    let (mut placeholders, mut undetailed) = (FxHashMap::default(), Vec::new());
    let mut add_entry = |build: &mut Build, index: usize| {
        let (block, cells) = add(build, &entries[index], &mut placeholders).map_err(|error| (index, error))?;
        if entries[index].details.is_none() && build.catalog()[block.kind].house().is_some() {
            // With gravity on, the house may yet fall as far as the ground.
            let drop = if build.gravity() { cells.min.0.y } else { 0 };
            undetailed.push(cells.union(cells.shifted(IVec3::NEG_Y * drop)));
        }
        Ok(())
    };

    // Only the entries of installed kinds can have another size than when they were saved, so they come last.
    let names: FxHashSet<_> = installed.iter().map(|kind| kind.name().to_owned()).collect();
    let mut deferred = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        if !names.is_empty() && build.catalog().find(&entry.kind).is_none() && names.contains(&folded(&entry.kind)) {
            deferred.push(index);
        } else {
            add_entry(build, index)?;
        }
    }
    // They may have been saved as placeholders of one cell. Unless they all fit at their real size they stay
    // placeholders, because installing a pack must never stop a build from opening.
    let wanted: FxHashSet<_> = deferred.iter().map(|&index| folded(&entries[index].kind)).collect();
    keep_those_that_can_be_saved(build, &mut installed, &wanted);
    if !all_fit(build, file, &deferred, &installed) {
        installed.retain(|kind| !wanted.contains(kind.name()));
    }
    define_all(build.catalog_mut(), installed);
    deferred.into_iter().try_for_each(|index| add_entry(build, index))?;
    Ok(undetailed)
}

/// Whether the entries with these indices could all be added to the build and come to rest, if it had these kinds.
fn all_fit(build: &Build, file: &BuildFile, indices: &[usize], kinds: &[Arc<Kind>]) -> bool {
    indices.is_empty() || {
        let mut copy = build.clone();
        define_all(copy.catalog_mut(), kinds.to_vec());
        indices.iter().all(|&index| add(&mut copy, &file.blocks[index], &mut FxHashMap::default()).is_ok())
            && settle(&mut copy, file).is_ok()
            && copy.check_file_limits(BTreeSet::new(), &BTreeSet::new()).is_ok()
    }
}

/// Leaves out each installed kind whose pictures would take the build's file past its limit, once the build has blocks
/// of the `wanted` names.
fn keep_those_that_can_be_saved(build: &Build, installed: &mut Vec<Arc<Kind>>, wanted: &FxHashSet<String>) {
    if installed.is_empty() {
        return;
    }
    let mut catalog = build.catalog().clone();
    let first_installed = catalog.len();
    define_all(&mut catalog, installed.clone());
    let in_use = build.kinds_in_use().into_iter().chain(wanted.iter().filter_map(|name| catalog.find(name)));
    // The file's own kinds have the lowest ids, and they are within the limit.
    let too_large = catalog.past_pixels(catalog.with_script_kinds(in_use.collect()), build.file_limits.pixels);
    let left_out: FxHashSet<_> =
        too_large.filter(|id| id.index() >= first_installed).map(|id| catalog[id].name()).collect();
    installed.retain(|kind| !left_out.contains(kind.name()));
}

/// Tells pieces apart, and lets fall what the file's own `fixed` flags do not hold, and puts out the fires
/// that are under water. Counts what fell.
fn settle(build: &mut Build, file: &BuildFile) -> Result<usize, Refusal> {
    let has_pieces = file.blocks.iter().any(|entry| entry.weld.is_some());
    let welded = has_pieces.then(|| build.blocks().filter(|block| block.weld.is_some()).take(MAX_AT_ONCE).collect());
    let mut transaction = Transaction::new(build);
    weld::tell_apart(&mut transaction, welded.unwrap_or_default())?;
    if file.gravity {
        stack::settle_all(&mut transaction, Hanging::Falls)?;
    }
    water::settle(&mut transaction)?;
    water::douse_all(&mut transaction);
    Ok(transaction.commit().effects.motions.len())
}

/// Defines as many installed kinds as the catalog has room for.
fn define_all(catalog: &mut Catalog, kinds: Vec<Arc<Kind>>) {
    // A full catalog is not an error here, because installing a pack must never stop a build from opening.
    _ = kinds.into_iter().try_for_each(|kind| catalog.define(kind).map(drop));
}

fn add(
    build: &mut Build,
    entry: &Entry,
    placeholders: &mut FxHashMap<Foreign, KindId>,
) -> Result<(Block, CellBox), EntryError> {
    let repeat = entry.repeat.map_or(IVec3::ONE, IVec3::from);
    if repeat.min_element() < 1 {
        return Err(EntryError::Repeat);
    }
    if entry.turns > 3 {
        return Err(EntryError::Turns);
    }
    let (kind, state, repeat) = match build.catalog().find(&entry.kind) {
        Some(kind) => (kind, state_of(&build.catalog()[kind], entry)?, repeat),
        None => (placeholder(build, entry, repeat, placeholders).map_err(Refusal::from)?, State::default(), IVec3::ONE),
    };
    let orientation = Orientation::new(entry.up.map_or(Side::Up, Side::from), entry.turns);
    let block = Block {
        orientation: if entry.mirrored { orientation.mirrored() } else { orientation },
        state,
        fixed: entry.fixed,
        weld: entry.weld,
        cracks: entry.cracks,
        squashed: squashed(&build.catalog()[kind], entry)?,
        details: details_of(&build.catalog()[kind], entry)?,
        pinned: entry.pinned,
        partitions: entry.partitions,
        ..Block::new(kind, Cell(entry.at.into()), entry.colour.unwrap_or(build.catalog()[kind].colour()))
    };
    add_all(build, block, repeat).map_err(|refusal| match refusal.into_words() {
        refusal @ Refusal::Outside(_) if block.at.0.min_element() >= 0 => {
            EntryError::Outside(refusal, Cell(build.cells().end()))
        }
        refusal => refusal.into(),
    })?;
    Ok((block, CellBox::new(block.at, block.cells(build.catalog()).size * repeat)))
}

/// Adds a run, or for a kind that stands for a stack of parts, each row of each part.
fn add_all(build: &mut Build, block: Block, repeat: IVec3) -> Result<(), Refusal> {
    if build.catalog()[block.kind].parts().is_empty() {
        return build.add_run(block, repeat);
    }
    let mut next = block;
    for _ in 0..repeat.y {
        for part in build.parts_of(next)? {
            build.add_run(part, repeat.with_y(1))?;
            next.at.0.y = part.cells(build.catalog()).end().y;
        }
    }
    Ok(())
}

fn squashed(kind: &Kind, entry: &Entry) -> Result<u8, EntryError> {
    match entry.squashed {
        _ if kind.foreign().is_some() => Ok(0),
        cells if cells > kind.elasticity() => Err(EntryError::Squashed(kind.name().to_owned(), kind.elasticity())),
        cells => Ok(cells),
    }
}

fn details_of(kind: &Kind, entry: &Entry) -> Result<Details, EntryError> {
    let mut details = Details::default();
    if !entry.pinned.is_empty() && entry.details.is_none() {
        return Err(EntryError::Pinned);
    }
    if !entry.partitions.is_empty() && kind.house().is_none() && kind.foreign().is_none() {
        return Err(EntryError::Partitions);
    }
    let Some(names) = entry.details.as_ref().filter(|_| kind.foreign().is_none()) else { return Ok(details) };
    let style = kind.house().filter(|_| names.len() == details.0.len()).ok_or(EntryError::Details)?;
    for (detail, name) in details.0.iter_mut().zip(names) {
        *detail = style.find(name).ok_or_else(|| EntryError::Detail(kind.name().to_owned(), name.clone()))?;
    }
    Ok(details)
}

fn state_of(kind: &Kind, entry: &Entry) -> Result<State, EntryError> {
    let Some(name) = &entry.state else { return Ok(State::default()) };
    kind.state(name).ok_or_else(|| {
        let known: Vec<_> = kind.states().map(|(_, name)| name).collect();
        let hint = if known.is_empty() { String::new() } else { format!("; it has {}", known.join(", ")) };
        EntryError::State(kind.name().to_owned(), name.clone(), hint)
    })
}

fn placeholder(
    build: &mut Build,
    entry: &Entry,
    repeat: IVec3,
    known: &mut FxHashMap<Foreign, KindId>,
) -> Result<KindId, CatalogFull> {
    let state = entry.state.as_deref().map(str::to_owned);
    let foreign = Foreign {
        name: entry.kind.to_string(),
        repeat: repeat.into(),
        has_colour: entry.colour.is_some(),
        state,
        squashed: entry.squashed,
        details: entry.details.clone(),
    };
    if let Some(&id) = known.get(&foreign) {
        return Ok(id);
    }
    let id = build.catalog_mut().add(Arc::new(Kind::placeholder(foreign.clone())))?;
    known.insert(foreign, id);
    Ok(id)
}

/// Parses the text a second time, so that a good file does not pay for keeping every entry's place.
fn line_of_entry(text: &str, index: usize) -> Option<usize> {
    #[derive(Deserialize)]
    #[serde(rename = "Build")]
    struct Spans<'a> {
        #[serde(borrow)]
        blocks: Vec<&'a RawValue>,
    }

    text::line_of(text, text::parse::<Spans>(text).ok()?.blocks.get(index)?)
}
