//! Shows an edit before it is made: it is applied to a snapshot, and the scene is drawn from that.

use bevy::prelude::*;

use super::Step;
use super::yard::Symmetry;
use super::yard::{Changed, Yard, report};
use crate::build::{Build, Refusal};
use crate::edit::{Change, Edit, foreseen};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Foresight>().add_systems(Update, foresee.in_set(Foreseeing).in_set(Step::Show));
}

/// Whatever wants an edit shown says so before this, in every frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Foreseeing;

#[derive(Resource, Default)]
pub(super) struct Foresight {
    wanted: Option<Edit>,
    shown: Option<(Edit, Result<Outcome, Refusal>)>,
}

struct Outcome {
    build: Build,
    change: Change,
    count: usize,
}

impl Foresight {
    pub(super) fn show(&mut self, edit: Edit) {
        self.wanted = Some(edit);
    }

    fn outcome(&self) -> Option<&Outcome> {
        self.shown.as_ref()?.1.as_ref().ok()
    }

    pub(super) fn build(&self) -> Option<&Build> {
        self.outcome().map(|outcome| &outcome.build)
    }

    /// How many blocks the edit that is shown would change, or why it would be refused.
    pub(super) fn verdict(&self) -> Option<Result<usize, &Refusal>> {
        self.shown.as_ref().map(|(_, outcome)| outcome.as_ref().map(|outcome| outcome.count))
    }
}

fn foresee(
    (yard, symmetry): (Res<Yard>, Res<Symmetry>),
    mut foresight: ResMut<Foresight>,
    mut changes: MessageWriter<Changed>,
) {
    let wanted = foresight.wanted.take();
    if wanted.as_ref() == foresight.shown.as_ref().map(|(edit, _)| edit) && !yard.is_changed() {
        return;
    }
    let shown = |foresight: &Foresight| foresight.outcome().map(|outcome| Changed::Foreseen(outcome.change.clone()));
    changes.write_batch(shown(&foresight));
    foresight.shown = wanted.map(|edit| {
        let outcome = foreseen(yard.build(), symmetry.doubled(edit.clone(), yard.build()));
        let outcome = outcome.map(|(build, change)| Outcome { count: report::count(&edit, &change), build, change });
        (edit, outcome)
    });
    changes.write_batch(shown(&foresight));
}
