//! Finds the sections that look different from how they were last drawn.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use crate::build::{Block, Build, Op};
use crate::edit::{Change, sections_detailed_by, sections_showing};
use crate::game::scene::motion::MovingBlocks;
use crate::game::session::{BuildChanged, BuildOpened, LiftChanged, PreviewChanged};
use crate::space::Section;

/// A preview with no more operations than this is compared with the last one block by block.
const MAX_OPS_COMPARED: usize = 20_000;

/// What the meshes show, or soon will.
pub(super) struct Drawn {
    /// The standing or the previewed build, without the moving blocks.
    pub build: Arc<Build>,
    pub moving: HashSet<Block>,
}

/// All that makes the build look different from how it was last drawn.
#[derive(SystemParam)]
pub(super) struct SceneChanges<'w, 's> {
    opened: MessageReader<'w, 's, BuildOpened>,
    edits: MessageReader<'w, 's, BuildChanged>,
    lifts: MessageReader<'w, 's, LiftChanged>,
    previews: MessageReader<'w, 's, PreviewChanged>,
    pub moving: Res<'w, MovingBlocks>,
}

impl SceneChanges<'_, '_> {
    pub(super) fn is_empty(&self) -> bool {
        let has_no_messages =
            self.opened.is_empty() && self.edits.is_empty() && self.lifts.is_empty() && self.previews.is_empty();
        has_no_messages && !self.moving.is_changed()
    }

    /// The sections that may differ between what was drawn and `now`. There is no answer if every mesh is out of
    /// place, because another build is open or every block has shifted.
    pub(super) fn dirty_sections(&mut self, before: Option<&Drawn>, now: &Build) -> Option<HashSet<Section>> {
        let is_another_build = self.opened.read().count() > 0;
        let edits = self.edits.read().map(|changed| &changed.0);
        let mut changes: Vec<_> = edits.chain(self.lifts.read().map(|changed| &changed.0)).collect();
        let previews = self.previews.read().map(|changed| &changed.0);
        let (small, large): (Vec<_>, Vec<_>) = previews.partition(|change| {
            change.ops().len() <= MAX_OPS_COMPARED && !change.ops().iter().any(|op| op.moves_water())
        });
        changes.extend(large);
        let has_shifted = changes.iter().any(|change| change.shift().is_some_and(|shift| shift != IVec3::ZERO));
        let before = before.filter(|_| !is_another_build && !has_shifted)?;

        // A knight that walks on is left out of the meshes both before and after its step.
        let is_unseen = |op: &Op| match op {
            Op::Add(block) => self.moving.0.contains(block),
            Op::Remove(block) => before.moving.contains(block),
            _ => false,
        };
        let seen = changes.into_iter().filter(|change| !change.ops().iter().all(is_unseen));
        let mut dirty: HashSet<_> = seen.flat_map(|change| change.dirty_sections(now)).collect();
        dirty.extend(compare(&before.build, now, &small, before.moving.symmetric_difference(&self.moving.0).copied()));
        Some(dirty)
    }
}

/// The sections that differ between two builds, given some changes and some other blocks that cover all that may.
/// A preview that has grown by one block thus costs the meshing of that block alone.
fn compare(before: &Build, now: &Build, changes: &[&Change], others: impl Iterator<Item = Block>) -> Vec<Section> {
    let differs = |block: &Block| {
        let kind = &now.catalog()[block.kind];
        before.alike_at(kind, block.at) != now.alike_at(kind, block.at)
    };
    let blocks = changes.iter().flat_map(|change| change.added().chain(change.removed()));
    let differing: Vec<_> = blocks.chain(others).filter(differs).collect();
    // The preview that has just gone may have had the build's only land.
    sections_showing(if before.has_landscape() && !now.has_landscape() { before } else { now }, &differing)
        .into_iter()
        .chain(changes.iter().flat_map(|change| sections_detailed_by(now, change.ops())))
        .collect()
}
