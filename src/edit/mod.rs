//! The one door through which a build changes, and the history behind it.

mod change;
mod history;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use change::Change;
pub(crate) use change::{regions_showing, sections_showing};
use history::History;
pub use history::Revision;
use rustc_hash::FxHashMap;

use crate::build::{Block, Build, Refusal, Transaction};
use crate::catalog::house::Details;
use crate::catalog::{Kind, KindId};
use crate::rules::house;

/// Something to do to a build. It is applied whole, or refused.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Adds a block.
    Place(Block),
    /// Takes a block away.
    Remove(Block),
    /// Replaces the first block with the second. They may share cells.
    Move(Block, Block),
    /// Takes a block to its next state: opens a door, puts out a fire. A house gets other details.
    Use(Block),
    /// Adds kinds, or brings those of the same names up to date together with their blocks.
    UpdateKinds(Vec<Arc<Kind>>),
}

/// A build with its history.
#[derive(Debug)]
pub struct Editor {
    build: Build,
    history: History,
}

impl Editor {
    /// Starts editing, with nothing to undo.
    pub fn new(build: Build) -> Self {
        Self { build, history: History::default() }
    }

    /// The build as it is now.
    pub fn build(&self) -> &Build {
        &self.build
    }

    /// Names the present point in history. Undoing back to a point gives its revision again.
    pub fn revision(&self) -> Revision {
        self.history.revision()
    }

    /// Applies an edit as one undo step. An edit that changes nothing takes no step.
    pub fn apply(&mut self, edit: Edit) -> Result<Change, Refusal> {
        let change = match edit {
            Edit::Place(block) => self.transact(|build| build.add(block)),
            Edit::Remove(block) => self.transact(|build| build.remove(block)),
            Edit::Move(from, to) if from == to && self.build.find(from).is_some() => Ok(Change::default()),
            Edit::Move(from, to) => self.transact(|build| build.remove(from).and_then(|()| build.add(to))),
            Edit::Use(block) => self.transact(|build| use_block(build, block)),
            Edit::UpdateKinds(kinds) => self.update_kinds(kinds),
        }?;
        if !change.is_empty() {
            self.history.push(change.clone());
        }
        Ok(change)
    }

    /// Takes back the last step, if there is one, and gives what that changed.
    pub fn undo(&mut self) -> Option<Change> {
        self.history.undo().map(|change| self.replay(change.inverse()))
    }

    /// Does the last undone step again, if there is one.
    pub fn redo(&mut self) -> Option<Change> {
        self.history.redo().map(|change| self.replay(change))
    }

    fn replay(&mut self, change: Change) -> Change {
        change.ops().iter().for_each(|&op| self.build.replay(op));
        change
    }

    fn transact(&mut self, steps: impl FnOnce(&mut Transaction) -> Result<(), Refusal>) -> Result<Change, Refusal> {
        let mut transaction = Transaction::new(&mut self.build);
        steps(&mut transaction)?;
        house::follow(&mut transaction);
        Ok(Change::new(transaction.commit()))
    }

    /// A kind that neither the build nor its history mentions is simply defined. It costs no undo
    /// step, and leaves what can be redone alone.
    fn update_kinds(&mut self, kinds: Vec<Arc<Kind>>) -> Result<Change, Refusal> {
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

fn use_block(build: &mut Transaction, block: Block) -> Result<(), Refusal> {
    let block = build.build().find(block).ok_or(Refusal::NoSuchBlock)?;
    if build.build().catalog()[block.kind].house.is_some() {
        return house::reroll(build, block)
            .then_some(())
            .ok_or_else(|| Refusal::NoOtherDetails(block.describe(build.build().catalog())));
    }
    build.remove(block)?;
    let catalog = build.build().catalog();
    let (state, _) =
        catalog[block.kind].used(block.state).ok_or_else(|| Refusal::NotUsable(block.describe(catalog)))?;
    build.add(Block { state, ..block })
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
        build.add(Block { kind, state: state.unwrap_or_default(), details: details.unwrap_or_default(), ..block })
    })
}
