//! Shows a held door or window cut into the wall that it is aimed at.

use bevy::prelude::*;

use super::{Hand, Source};
use crate::build::Build;
use crate::edit::Edit;
use crate::edit::plan::{Plan, opening};
use crate::game::player::OfPlayer;
use crate::game::session::{CurrentBuild, EditPreview};
use crate::game::step::Step;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, preview.in_set(Step::Advise));
}

/// How the held block would go into a wall, if it is an opening and is aimed at one.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub(super) struct Cut(pub Option<Plan>);

impl Cut {
    /// The edit that a click would make. An opening that is being moved closes the wall that it comes from.
    pub(super) fn edit(&self, hand: &Hand, build: &Build) -> Option<Edit> {
        let plan = self.0.clone()?;
        match &hand.held.as_ref()?.source {
            Source::Build(original) => opening::moved(build, original.single()?, plan),
            Source::Pile | Source::Refilled => plan,
        }
        .edit(build.catalog())
    }
}

fn preview(player: OfPlayer<(&Hand, &Cut)>, build: Res<CurrentBuild>, mut preview: ResMut<EditPreview>) {
    let (hand, cut) = *player;
    if let Some(edit) = cut.edit(hand, &build) {
        preview.show(edit, 1);
    }
}
