//! Shows what a tool's plan would do, with its size in figures.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::dimensions;
use crate::build::Build;
use crate::edit::plan::Plan;
use crate::edit::{Edit, Revision};
use crate::game::hints::{Hint, Hints};
use crate::game::input::Cue;
use crate::game::scene::{CHOSEN, Outlines, REFUSED};
use crate::game::session::{CurrentBuild, EditPreview};
use crate::rules::carry::NoPlace;
use crate::space::CellBox;

/// What is shown of a plan, with all that the plan was made from.
struct Shown<Input> {
    input: (Input, Revision),
    edit_and_cells: Option<(Edit, CellBox)>,
    count: usize,
    only_removes: bool,
    is_cut_off: bool,
}

/// Previews a tool's plan, and makes it again only when its `Input` or the build has changed.
#[derive(SystemParam)]
pub(super) struct PlanPreview<'w, 's, Input: Send + Sync + 'static> {
    pub build: Res<'w, CurrentBuild>,
    pub hints: ResMut<'w, Hints>,
    pub outlines: Outlines<'w, 's>,
    preview: ResMut<'w, EditPreview>,
    shown: Local<'s, Option<Shown<Input>>>,
}

impl<Input: PartialEq + Send + Sync + 'static> PlanPreview<'_, '_, Input> {
    /// Shows the plan in the scene. If it does anything, this gives its cells and whether it only removes blocks.
    pub(super) fn show_quietly(
        &mut self,
        input: Input,
        make: impl FnOnce(&Input, &Build) -> Plan,
    ) -> Option<(CellBox, bool)> {
        let input = (input, self.build.revision());
        self.shown.take_if(|shown| shown.input != input);
        let shown = self.shown.get_or_insert_with(|| {
            let (plan, catalog) = (make(&input.0, &self.build), self.build.catalog());
            let (count, only_removes) = (plan.added.len() + plan.removed.len(), plan.added.is_empty());
            Shown {
                input,
                edit_and_cells: plan.edit(catalog).zip(plan.cells(catalog)),
                count,
                only_removes,
                is_cut_off: plan.is_cut_off,
            }
        });
        let (edit, cells) = shown.edit_and_cells.clone()?;
        self.preview.show(edit, shown.count as u64);
        Some((cells, shown.only_removes))
    }

    /// Shows the plan with an outline, and with a hint that `cue` would do what `verb` says.
    pub(super) fn show(&mut self, input: Input, cue: Cue, verb: &str, make: impl FnOnce(&Input, &Build) -> Plan) {
        let Some((cells, only_removes)) = self.show_quietly(input, make) else {
            return self.hints.push(Hint::remark(NoPlace::NoRoom));
        };
        let is_cut_off = self.shown.as_ref().is_some_and(|shown| shown.is_cut_off);
        self.outlines.around(cells.bounds(), if only_removes || is_cut_off { REFUSED } else { CHOSEN });
        self.hints.extend(is_cut_off.then(|| Hint::remark("the yard's edge cuts it off")));
        self.hints.push(match self.preview.verdict() {
            Some(Err(refusal)) => Hint::remark(refusal),
            _ => Hint::key(cue, format!("{verb}: {}", dimensions(cells))),
        });
    }
}
