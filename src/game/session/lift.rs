//! The build as it looks while some of its blocks are being moved. They stay in the real build until they are put
//! down, so that saving or a crash in the meantime loses nothing.

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::background::{Background, Derived, Frame};
use super::{BuildChanged, CurrentBuild, PlayEffects, WaitInFrame};
use crate::build::{Build, Group, Motion};
use crate::edit::{Change, lifted};
use crate::task::Task;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<LiftChanged>();
}

/// Blocks of the build that are being moved.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lift {
    pub blocks: Group,
    /// Whether they have moved away from their place, so that what they held up has fallen.
    pub have_moved: bool,
}

/// Blocks were lifted or let go. What this change touches looks different, though the build is the same.
#[derive(Message, Clone, Debug)]
pub(crate) struct LiftChanged(pub Change);

/// The build without the lifted blocks, while there are any.
#[derive(Resource, Default)]
pub(crate) struct LiftedBuild(Background<Lift, (Build, Change)>);

impl Derived for (Build, Change) {
    fn change(&self) -> Option<&Change> {
        Some(&self.1)
    }
}

impl LiftedBuild {
    /// What fell when the lifted blocks moved away.
    pub(crate) fn falls(&self) -> &[Motion] {
        self.0.output().map_or(&[], |(_, change)| &change.effects().motions)
    }
}

/// The build as it is drawn, aimed at and walked on: without any blocks that are being moved.
#[derive(SystemParam)]
pub(crate) struct StandingBuild<'w> {
    current: Res<'w, CurrentBuild>,
    lifted: Res<'w, LiftedBuild>,
}

impl std::ops::Deref for StandingBuild<'_> {
    type Target = Build;

    fn deref(&self) -> &Build {
        self.lifted.0.output().map_or(&self.current, |(build, _)| build)
    }
}

impl StandingBuild<'_> {
    pub(crate) fn is_changed(&self) -> bool {
        self.current.is_changed() || self.lifted.is_changed()
    }

    /// Whether anything has fallen because the lifted blocks moved away.
    pub(crate) fn has_collapsed(&self) -> bool {
        !self.lifted.falls().is_empty()
    }
}

/// Keeps [`StandingBuild`] in step with what a hand is moving.
#[derive(SystemParam)]
pub(crate) struct Lifting<'w, 's> {
    time: Res<'w, Time<Real>>,
    wait: Res<'w, WaitInFrame>,
    current: Res<'w, CurrentBuild>,
    lifted: ResMut<'w, LiftedBuild>,
    build_changes: MessageReader<'w, 's, BuildChanged>,
    lift_changes: MessageWriter<'w, LiftChanged>,
    effects: MessageWriter<'w, PlayEffects>,
}

impl Lifting<'_, '_> {
    /// Says which blocks are lifted. It must be called in every frame.
    pub(crate) fn show(&mut self, lift: Option<Lift>) {
        let changes = self.build_changes.read().map(|changed| changed.0.clone()).collect();
        let frame = Frame { changes, duration: self.time.delta(), wait: self.wait.0 };
        let background = &mut self.lifted.bypass_change_detection().0;
        let had_moved = background.input().is_some_and(|lift| lift.have_moved);
        let differences = background.update(lift, frame, |lift| {
            let build = Build::clone(&self.current);
            Task::spawn(move |progress| {
                let (build, change) = lifted(&build, &lift.blocks, lift.have_moved, progress);
                change.footprint(&build);
                (build, change)
            })
        });
        let has_moved = background.input().is_some_and(|lift| lift.have_moved);
        if let Some((_, change)) = background.output().filter(|_| has_moved && !had_moved) {
            self.effects.write(PlayEffects { change: change.clone(), already_fallen: HashSet::new() });
        }
        if !differences.is_empty() {
            self.lifted.set_changed();
            self.lift_changes.write_batch(differences.into_iter().map(LiftChanged));
        }
    }
}
