//! Bringing a build's kinds up to date, together with their blocks.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Change, Editor};
use crate::build::{Block, Refusal, Transaction};
use crate::catalog::house::Details;
use crate::catalog::{Kind, KindId};

impl Editor {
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
        let change = self.transact(|build| replace_kinds(build, used))?;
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
        let state = catalog[block.kind].state_name(block.state).and_then(|name| catalog[kind].state(name));
        let styles = catalog[block.kind].house.as_ref().zip(catalog[kind].house.as_ref());
        let details = styles.map(|(old, new)| {
            Details(block.details.0.map(|own| new.find(&old.details[usize::from(own)].name).unwrap_or(0)))
        });
        let (weld, squashed) =
            (block.weld.filter(|_| catalog[kind].is_weldable()), block.squashed.min(catalog[kind].elasticity()));
        build.add(Block {
            kind,
            state: state.unwrap_or_default(),
            details: details.unwrap_or_default(),
            weld,
            squashed,
            ..block
        })
    })
}
