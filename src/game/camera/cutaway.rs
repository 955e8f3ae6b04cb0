//! The orbit view's cutaway, which hides the roofs and storeys over one floor so that its rooms can be furnished.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::Viewpoint;
use crate::build::Build;
use crate::game::hints::{Hint, HintSource, Hints};
use crate::game::input::Action;
use crate::game::notice::Notice;
use crate::game::player::{OfPlayer, View};
use crate::game::session::{BuildOpened, CurrentBuild, StandingBuild};
use crate::game::step::Step;
use crate::rules::pick;
use crate::space::Side;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Cutaway>();
    app.add_systems(Update, (choose_floor.in_set(Step::Act), advise.after(HintSource::Hand).in_set(Step::Advise)));
}

/// The standing build as it is cut open, while it is.
#[derive(Resource, Default)]
pub(crate) struct Cutaway {
    /// The height of the chosen floor, in cells.
    pub floor: Option<i32>,
    build: Option<Build>,
}

/// The build as it is seen and aimed at: the standing build, less what a cutaway hides.
#[derive(SystemParam)]
pub(crate) struct SeenBuild<'w> {
    standing: StandingBuild<'w>,
    cutaway: Res<'w, Cutaway>,
}

impl std::ops::Deref for SeenBuild<'_> {
    type Target = Build;

    fn deref(&self) -> &Build {
        self.cutaway.build.as_ref().unwrap_or(&self.standing)
    }
}

impl SeenBuild<'_> {
    pub(crate) fn is_changed(&self) -> bool {
        self.standing.is_changed() || self.cutaway.is_changed()
    }
}

/// Brings [`SeenBuild`] up to date. It must run before each aim.
pub(crate) fn cut_the_build(
    standing: StandingBuild,
    mut opened: MessageReader<BuildOpened>,
    mut cutaway: ResMut<Cutaway>,
) {
    if opened.read().count() > 0 {
        cutaway.floor = None;
    }
    let cut_at = cutaway.build.as_ref().and_then(|build| build.cutaway);
    if cut_at != cutaway.floor || (cut_at.is_some() && standing.is_changed()) {
        cutaway.build = cutaway.floor.map(|floor| standing.cut_at(floor));
    }
}

/// The height of the lowest floor under the house that is aimed at. On a hill, that is not the lowest in the build.
fn ground_floor_in_sight(build: &Build, viewpoint: &Viewpoint) -> Option<i32> {
    let aimed = pick(build, viewpoint.sight, viewpoint.reach)?
        .block
        .filter(|block| build.catalog()[block.kind].house().is_some());
    std::iter::successors(aimed, |&house| build.house_beside(house, Side::Down)).last().map(|lowest| lowest.at.0.y)
}

fn choose_floor(
    mut actions: MessageReader<Action>,
    view: OfPlayer<&View>,
    viewpoint: Res<Viewpoint>,
    build: Res<CurrentBuild>,
    mut cutaway: ResMut<Cutaway>,
    mut notices: MessageWriter<Notice>,
) {
    if actions.read().any(|action| *action == Action::Cutaway) {
        let aimed = cutaway.floor.is_none().then(|| ground_floor_in_sight(&build, &viewpoint)).flatten();
        cutaway.floor = aimed.or_else(|| build.floor_above(cutaway.floor));
        notices.write_batch((!build.has_houses()).then(|| Notice::refusal("there is no house to look into")));
    }
    if !view.is_orbiting() && cutaway.floor.is_some() {
        cutaway.floor = None;
    }
}

fn advise(
    view: OfPlayer<&View>,
    build: Res<CurrentBuild>,
    cutaway: Res<Cutaway>,
    mut hints: ResMut<Hints>,
    mut is_at_the_top: Local<bool>,
) {
    if cutaway.is_changed() {
        *is_at_the_top = cutaway.floor.is_some() && build.floor_above(cutaway.floor).is_none();
    }
    let meaning = match cutaway.floor {
        None => "look inside",
        Some(_) if *is_at_the_top => "roofs on",
        Some(_) => "next storey",
    };
    hints.extend((view.is_orbiting() && build.has_houses()).then(|| Hint::key(Action::Cutaway, meaning)));
}
