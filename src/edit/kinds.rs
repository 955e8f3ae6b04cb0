//! Kinds that come from elsewhere: newer ones from a pack, and those of another build's blocks.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Change, Editor, Hooks};
use crate::build::{Block, Build, Group, MAX_AT_ONCE, Refusal, Transaction};
use crate::catalog::house::Details;
use crate::catalog::{Kind, KindId};

impl Editor {
    /// All the blocks of another build, if it has any, as a group for this one. Kinds that this build
    /// lacks are added to it, which takes no undo step. Placeholders are left out.
    pub fn adopt(&mut self, other: &Build) -> Result<Option<Group>, Refusal> {
        if other.count() > MAX_AT_ONCE as u64 {
            return Err(Refusal::TooManyAtOnce);
        }
        let (theirs, mut ours) = (other.catalog(), FxHashMap::default());
        for id in theirs.with_kin(other.kinds_in_use()).into_iter().filter(|&id| theirs[id].foreign().is_none()) {
            let (kind, catalog) = (&theirs[id], self.build.catalog());
            let own = match catalog.find(kind.name()) {
                Some(own) if catalog[own].size() == kind.size() => own,
                Some(_) => return Err(Refusal::OtherSize(kind.name().to_owned())),
                None if catalog.has_placeholders_for(kind.name()) => {
                    return Err(Refusal::Placeholders(kind.name().to_owned()));
                }
                None => self.build.catalog_mut().define(Arc::new(kind.clone()))?,
            };
            ours.insert(id, own);
        }
        let catalog = self.build.catalog();
        let adopted =
            |block: Block| ours.get(&block.kind).map(|&own| translated(block, &theirs[block.kind], own, &catalog[own]));
        Ok(Group::new(other.blocks().filter_map(adopted), catalog))
    }

    /// A kind that neither the build nor its history mentions is simply defined. It costs no undo
    /// step, and leaves what can be redone alone.
    pub(super) fn update_kinds(&mut self, kinds: Vec<Arc<Kind>>) -> Result<Change, Refusal> {
        if let Some(kind) = kinds.iter().find(|kind| self.build.catalog().has_placeholders_for(kind.name())) {
            return Err(Refusal::Placeholders(kind.name().to_owned()));
        }
        let mut mentioned = self.build.kinds_in_use();
        mentioned.extend(self.history.kinds());
        let by_name: FxHashMap<_, _> = kinds.iter().map(|kind| (kind.name(), kind)).collect();
        let (mut used, mut unused) = (Vec::new(), Vec::new());
        for kind in kinds.iter().filter(|kind| Arc::ptr_eq(kind, by_name[kind.name()])) {
            match self.build.catalog().find(kind.name()) {
                Some(old) if self.build.catalog()[old] == **kind => {}
                Some(old) if mentioned.contains(&old) => used.push((old, kind.clone())),
                _ => unused.push(kind.clone()),
            }
        }
        self.build.catalog().make_sure_of_room(used.len() + unused.len())?;
        let change = self.transact(Hooks::None, |build| replace_kinds(build, used))?;
        for kind in unused {
            self.build.catalog_mut().define(kind)?;
        }
        Ok(change)
    }
}

fn replace_kinds(build: &mut Transaction, kinds: Vec<(KindId, Arc<Kind>)>) -> Result<(), Refusal> {
    if kinds.is_empty() {
        return Ok(());
    }
    let mut newer = FxHashMap::default();
    for (old, kind) in kinds {
        newer.insert(old, build.supersede(old, kind)?);
    }
    // All leave before any returns, since one kind may grow into the room that another gives up.
    let blocks: Vec<_> = build.build().blocks().filter(|block| newer.contains_key(&block.kind)).collect();
    blocks.iter().try_for_each(|&block| build.remove(block))?;
    blocks.into_iter().try_for_each(|block| {
        let (catalog, kind) = (build.build().catalog(), newer[&block.kind]);
        build.add(translated(block, &catalog[block.kind], kind, &catalog[kind]))
    })
}

/// A block as another version of its kind has it. States and details go by their names.
fn translated(block: Block, old: &Kind, kind: KindId, new: &Kind) -> Block {
    let details = old.house.as_ref().zip(new.house.as_ref()).map(|(old, new)| {
        Details(block.details.0.map(|own| new.find(&old.details[usize::from(own)].name).unwrap_or(0)))
    });
    Block {
        kind,
        state: old.state_name(block.state).and_then(|name| new.state(name)).unwrap_or_default(),
        details: details.unwrap_or_default(),
        weld: block.weld.filter(|_| new.is_weldable()),
        squashed: block.squashed.min(new.elasticity()),
        ..block
    }
}
