//! Kinds that come from elsewhere: newer ones from a pack, and those of another build's blocks.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Edit;
use crate::build::{Block, Build, Group, MAX_AT_ONCE, Refusal, Transaction};
use crate::catalog::house::Details;
use crate::catalog::{Catalog, Kind, KindId};
use crate::rules::weld;
use crate::space::Sides;

impl Edit {
    /// The edit that gives a build the kinds of another build's blocks. Once it has been applied,
    /// [`Group::adopted`] gives those blocks.
    pub fn adopting(other: &Build) -> Result<Self, Refusal> {
        if other.count() > MAX_AT_ONCE as u64 {
            return Err(Refusal::TooManyAtOnce);
        }
        let catalog = other.catalog();
        let kinds = catalog.with_script_kinds(other.kinds_in_use()).into_iter().map(|id| &catalog[id]);
        Ok(Self::AddKinds(kinds.filter(|kind| kind.foreign().is_none()).cloned().map(Arc::new).collect()))
    }

    /// The edits that bring some kinds from packs into a build. They are separate, so that a refusal of one does not
    /// hold up the kinds that always fit.
    pub(crate) fn installing(kinds: Vec<Arc<Kind>>, catalog: &Catalog) -> impl Iterator<Item = Self> + use<> {
        let (new, known): (Vec<_>, _) = kinds.into_iter().partition(|kind| catalog.find(kind.name()).is_none());
        let (awaited, new): (Vec<_>, _) = new.into_iter().partition(|kind| catalog.has_placeholders_for(kind.name()));
        [new, known, awaited].into_iter().filter(|kinds| !kinds.is_empty()).map(Self::UpdateKinds)
    }
}

impl Group {
    /// All the blocks of another build, as blocks of the kinds that have the same names and sizes in `catalog`.
    /// Placeholders are left out, and so are blocks for which there is no such kind.
    pub fn adopted(other: &Build, catalog: &Catalog) -> Option<Self> {
        let theirs = other.catalog();
        let counterpart = |id: KindId| {
            let own = catalog.find(theirs[id].name()).filter(|_| theirs[id].foreign().is_none())?;
            (catalog[own].size() == theirs[id].size()).then_some((id, own))
        };
        let ours: FxHashMap<_, _> = other.kinds_in_use().into_iter().filter_map(counterpart).collect();
        let adopted =
            |block: Block| ours.get(&block.kind).map(|&own| translated(block, &theirs[block.kind], own, &catalog[own]));
        Self::new(other.blocks().filter_map(adopted), catalog)
    }
}

/// Adds the kinds whose names the build lacks. A newer built-in kind gives up its name to one of them, unless the build
/// uses it or history `remembers` it.
pub(super) fn add(
    transaction: &mut Transaction,
    kinds: Vec<Arc<Kind>>,
    remembers: &dyn Fn() -> BTreeSet<KindId>,
) -> Result<(), Refusal> {
    for kind in kinds {
        let (build, catalog) = (transaction.build(), transaction.build().catalog());
        let gives_way = |own: &KindId| {
            kind.is_custom()
                && catalog[*own].is_a_newcomer()
                && !build.kinds_in_use().contains(own)
                && !remembers().contains(own)
        };
        match catalog.find(kind.name()).filter(|own| !gives_way(own)) {
            Some(own) if catalog[own].size() == kind.size() => {}
            Some(_) => return Err(Refusal::OtherSize(kind.name().to_owned())),
            None => {
                check_for_placeholders(catalog, &kind)?;
                transaction.define(kind)?;
            }
        }
    }
    Ok(())
}

/// Adds kinds, or brings those of the same names up to date. Of two with one name, the later counts.
///
/// A kind that is neither in the build nor among those that history `remembers` is simply defined. That costs
/// no undo step, and leaves what can be redone alone.
pub(super) fn update(
    transaction: &mut Transaction,
    kinds: Vec<Arc<Kind>>,
    remembers: BTreeSet<KindId>,
) -> Result<(), Refusal> {
    let build = transaction.build();
    kinds.iter().try_for_each(|kind| check_for_placeholders(build.catalog(), kind))?;
    let mut mentioned = build.kinds_in_use();
    mentioned.extend(remembers);
    let latest: FxHashMap<_, _> = kinds.iter().enumerate().map(|(index, kind)| (kind.name(), index)).collect();
    let (mut used, mut unused) = (Vec::new(), Vec::new());
    for (_, kind) in kinds.iter().enumerate().filter(|(index, kind)| latest[kind.name()] == *index) {
        match build.catalog().find(kind.name()) {
            Some(old) if build.catalog()[old] == **kind => {}
            Some(old) if mentioned.contains(&old) => used.push((old, kind.clone())),
            _ => unused.push(kind.clone()),
        }
    }
    replace_kinds(transaction, used)?;
    unused.into_iter().try_for_each(|kind| transaction.define(kind))
}

fn check_for_placeholders(catalog: &Catalog, kind: &Kind) -> Result<(), Refusal> {
    if catalog.has_placeholders_for(kind.name()) { Err(Refusal::Placeholders(kind.name().to_owned())) } else { Ok(()) }
}

/// Gives each old kind's name to its new version, and replaces its blocks.
fn replace_kinds(transaction: &mut Transaction, kinds: Vec<(KindId, Arc<Kind>)>) -> Result<(), Refusal> {
    if kinds.is_empty() {
        return Ok(());
    }
    let mut newer = FxHashMap::default();
    for (old, kind) in kinds {
        let new = transaction.add_kind(kind)?;
        transaction.rename(old, new);
        newer.insert(old, new);
    }
    // All the blocks are removed before any is added, since one kind may grow into the room that another gives up.
    let blocks: Vec<_> = transaction.build().blocks().filter(|block| newer.contains_key(&block.kind)).collect();
    blocks.iter().try_for_each(|&block| transaction.remove(block))?;
    for &block in &blocks {
        let (catalog, kind) = (transaction.build().catalog(), newer[&block.kind]);
        transaction.add(translated(block, &catalog[block.kind], kind, &catalog[kind]))?;
    }
    // A piece comes apart where its blocks have shrunk, or can no longer be welded.
    if blocks.iter().any(|block| block.weld.is_some()) {
        let welded = transaction.build().blocks().filter(|block| block.weld.is_some()).collect();
        weld::tell_apart(transaction, welded)?;
    }
    Ok(())
}

/// A block as a block of another version of its kind. States and details are matched by their names.
fn translated(block: Block, old: &Kind, kind: KindId, new: &Kind) -> Block {
    let details = old.house().zip(new.house()).map(|(old, new)| {
        Details(block.details.0.map(|own| new.find(&old.details[usize::from(own)].name).unwrap_or(0)))
    });
    Block {
        kind,
        state: old.state_name(block.state).and_then(|name| new.state(name)).unwrap_or_default(),
        details: details.unwrap_or_default(),
        pinned: details.map_or_else(Sides::empty, |_| block.pinned),
        partitions: details.map_or_else(Sides::empty, |_| block.partitions),
        weld: block.weld.filter(|_| new.is_weldable()),
        squashed: block.squashed.min(new.elasticity()),
        ..block
    }
}
