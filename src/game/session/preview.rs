//! Shows an edit before it is made. It is applied to a copy of the build, and the scene is drawn from that.

use std::time::Duration;

use bevy::prelude::*;

use super::background::{Background, Derived, Frame};
use super::{BuildChanged, CurrentBuild, SessionLink, Unfinished, WaitInFrame, report};
use crate::build::{Build, Refusal};
use crate::edit::{Change, Edit, previewed};
use crate::game::step::Step;
use crate::task::Task;

/// An edit of more cells than this is not previewed, because meshing it again at every move of the mouse would
/// never keep up.
const MAX_CELLS: u64 = 150_000;
/// The verdict on an earlier edit is withdrawn once the next has been worked on for this long.
const VERDICT_LASTS: Duration = Duration::from_millis(100);

pub(super) fn plugin(app: &mut App) {
    app.add_message::<PreviewChanged>().add_systems(Update, update.in_set(Step::Preview));
}

/// A preview has appeared or gone. What this change touches may look different, though the build is the same.
#[derive(Message, Clone, Debug)]
pub(crate) struct PreviewChanged(pub Change);

#[derive(Resource, Default)]
pub(crate) struct EditPreview {
    /// What a feature has asked for in this frame.
    request: Option<PreviewRequest>,
    was_requested: bool,
    /// The edits that are shown because they are on their way to a host, and not because a feature has asked.
    prediction: Option<Edit>,
    background: Background<Edit, Result<Outcome, Refusal>>,
}

struct PreviewRequest {
    edit: Edit,
    cells: u64,
}

struct Outcome {
    build: Build,
    change: Change,
    changed_blocks: usize,
}

impl Derived for Result<Outcome, Refusal> {
    fn change(&self) -> Option<&Change> {
        self.as_ref().ok().map(|outcome| &outcome.change)
    }
}

impl EditPreview {
    /// Asks for an edit of about this many cells to be shown. A feature asks in [`Step::Advise`] of every frame for
    /// as long as it wants the preview.
    pub(crate) fn show(&mut self, edit: Edit, cells: u64) {
        self.request = Some(PreviewRequest { edit, cells });
    }

    pub(crate) fn can_show(cells: u64) -> bool {
        cells <= MAX_CELLS
    }

    /// Whether a feature asked for a preview in this frame, even of an edit that is too large to be shown.
    pub(crate) fn is_requested(&self) -> bool {
        self.was_requested
    }

    /// The build as the previewed edit would leave it.
    pub(crate) fn build(&self) -> Option<&Build> {
        self.background.output()?.as_ref().ok().map(|outcome| &outcome.build)
    }

    /// What the edit that a feature has asked to be shown would change.
    pub(crate) fn change(&self) -> Option<&Change> {
        self.background.output().filter(|_| self.was_requested && !self.shows_a_prediction())?.change()
    }

    fn shows_a_prediction(&self) -> bool {
        self.prediction.is_some() && self.background.input() == self.prediction.as_ref()
    }

    /// How many blocks the previewed edit would change, or why it would be refused, if that is known.
    pub(crate) fn verdict(&self) -> Option<Result<usize, &Refusal>> {
        match self.background.output()? {
            _ if self.shows_a_prediction() => None,
            _ if self.unfinished().is_some_and(|work| work.age > VERDICT_LASTS) => None,
            Ok(outcome) => Some(Ok(outcome.changed_blocks)),
            Err(Refusal::Cancelled) => None,
            Err(refusal) => Some(Err(refusal)),
        }
    }

    pub(crate) fn unfinished(&self) -> Option<&Unfinished> {
        self.background.unfinished()
    }
}

fn update(
    time: Res<Time<Real>>,
    wait: Res<WaitInFrame>,
    current: Res<CurrentBuild>,
    link: Res<SessionLink>,
    mut preview: ResMut<EditPreview>,
    mut build_changes: MessageReader<BuildChanged>,
    mut preview_changes: MessageWriter<PreviewChanged>,
) {
    let request = preview.request.take();
    preview.was_requested = request.is_some();
    let requested =
        request.filter(|request| EditPreview::can_show(request.cells)).map(|request| link.mirrored(request.edit));
    // The preview stays until the real edit is answered, or its blocks would vanish in between.
    let awaited = || link.cancellable().and(preview.background.input().cloned());
    let predicted = link.predicted();
    let wanted = predicted.clone().or(requested).or_else(awaited);
    if predicted.is_some() || !preview.shows_a_prediction() {
        preview.prediction = predicted;
    }

    let changes = build_changes.read().map(|changed| changed.0.clone()).collect();
    let frame = Frame { changes, duration: time.delta(), wait: wait.0 };
    let differences = preview.background.update(wanted, frame, |edit| {
        let build = Build::clone(&current);
        Task::spawn(move |progress| {
            let (build, change) = previewed(&build, edit.clone(), progress)?;
            change.footprint(&build);
            Ok(Outcome { changed_blocks: report::changed_blocks(&edit, &change), build, change })
        })
    });
    preview_changes.write_batch(differences.into_iter().map(PreviewChanged));
}
