//! Shows the life of the town. Its routes are planned on another thread, and only the nearest of it is drawn.

use std::sync::Arc;
use std::time::Duration;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::build::Build;
use crate::game::camera::Cutaway;
use crate::game::preferences::Preferences;
use crate::game::scene::{Daylight, Finish, Follower, MeshSpawner, PassersBy, Prefab, SceneView};
use crate::game::session::{Answered, BuildResets, CurrentBuild};
use crate::game::step::Step;
use crate::life::{Actor, Life, Look, Plan, Planner};
use crate::rules::body::EYE_HEIGHT;
use crate::space::{Bounds, CELL};

/// The most people, boats, birds and puffs of smoke that are drawn at once.
const MAX_DRAWN: usize = 96;
/// Nothing is drawn where a metre is fewer pixels than this.
const FEWEST_PIXELS: f32 = 7.0;
/// Windows begin to shine when it is this much night, and the townsfolk then go home.
const EVENING: f32 = 0.15;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Town>().init_resource::<Cast>();
    app.add_systems(Update, (plan, live, draw).chain().in_set(Step::Show));
}

#[derive(Resource, Default)]
pub(crate) struct Town {
    planner: Follower<Planner, Build, Arc<Plan>>,
    pub life: Life,
    /// Whether the planner has been given the build that is open.
    has_begun: bool,
}

impl Town {
    #[cfg(any(test, feature = "bench"))]
    pub(crate) fn is_planning(&self) -> bool {
        self.planner.is_pending()
    }
}

/// For each look, its mesh and the entities that show it. An entity that is not needed in a frame is hidden.
#[derive(Resource, Default)]
struct Cast(HashMap<Look, (Prefab, Vec<Entity>)>);

#[derive(Component)]
pub(crate) struct Puppet;

fn plan(mut resets: BuildResets, build: Res<CurrentBuild>, preferences: Res<Preferences>, mut town: ResMut<Town>) {
    let is_wanted = preferences.0.townsfolk && build.has_houses();
    if (resets.any() || !is_wanted) && town.has_begun {
        *town = Town::default();
    }
    if is_wanted && (build.is_changed() || !town.has_begun) {
        town.planner.follow(Build::clone(&build));
        town.has_begun = true;
    }
    let update = |planner: Option<Planner>, build: Build| {
        let mut planner = planner.unwrap_or_default();
        let plan = planner.update(&build);
        (planner, plan)
    };
    if let Some(plan) = town.planner.poll(Duration::ZERO, update) {
        town.life.follow(plan);
    }
}

fn live(
    time: Res<Time>,
    daylight: Res<Daylight>,
    build: Res<CurrentBuild>,
    mut answers: MessageReader<Answered>,
    mut town: ResMut<Town>,
    mut passers_by: ResMut<PassersBy>,
) {
    for block in answers.read().filter_map(|answer| answer.outcome.as_ref().ok()?.added().next()) {
        town.life.notice(block.frame(build.catalog()).centre);
    }
    town.life.advance(time.delta_secs(), daylight.night > EVENING);
    let knights = build.walking_knights().map(|legs| legs.at.centre());
    passers_by.folk = town.life.people().chain(knights).map(|feet| feet + Vec3::Y * EYE_HEIGHT / 2.0).collect();
}

/// The actors that are worth drawing in a view.
fn in_sight(life: &Life, build: &Build, SceneView(view): &SceneView, cutaway: &Cutaway) -> Vec<Actor> {
    let distance = |actor: &Actor| actor.position.distance(view.eye.position);
    let ceiling = cutaway.floor.map_or(f32::MAX, |floor| floor as f32 * CELL + 1.5);
    let shows = |actor: &Actor| {
        let bounds = Bounds::around(actor.position, Vec3::splat(2.5));
        actor.position.y < ceiling
            && distance(actor) * view.pixel_width() * FEWEST_PIXELS < 1.0
            && view.may_see_after_turning(bounds, 0.0)
            && (cutaway.floor.is_some() || !actor.is_behind_houses(build, view.eye.position))
    };
    let mut actors: Vec<_> = life.actors().filter(shows).collect();
    if actors.len() > MAX_DRAWN {
        actors.select_nth_unstable_by(MAX_DRAWN, |a, b| distance(a).total_cmp(&distance(b)));
        actors.truncate(MAX_DRAWN);
    }
    actors
}

fn draw(
    mut spawner: MeshSpawner,
    town: Res<Town>,
    build: Res<CurrentBuild>,
    view: Res<SceneView>,
    cutaway: Res<Cutaway>,
    mut cast: ResMut<Cast>,
    mut puppets: Query<(&mut Transform, &mut Visibility), With<Puppet>>,
) {
    let mut used = HashMap::<Look, usize>::default();
    for Actor { look, position, yaw, scale } in in_sight(&town.life, &build, &view, &cutaway) {
        if !cast.0.contains_key(&look) {
            cast.0.extend(spawner.prefab(look.model()).map(|prefab| (look, (prefab, Vec::new()))));
        }
        let Some((prefab, entities)) = cast.0.get_mut(&look) else { continue };
        let (count, place) = (used.entry(look).or_default(), Transform::from_translation(position));
        let place = place.with_rotation(Quat::from_rotation_y(yaw)).with_scale(Vec3::splat(scale.max(0.01)));
        if let Some((mut transform, mut visibility)) =
            entities.get(*count).and_then(|&entity| puppets.get_mut(entity).ok())
        {
            transform.set_if_neq(place);
            visibility.set_if_neq(Visibility::Inherited);
        } else {
            let finish = if matches!(look, Look::Person(..)) { Finish::Plain } else { Finish::Shadowless };
            entities.push(spawner.copy_of(prefab, finish).insert((Puppet, place)).id());
        }
        *count += 1;
    }
    for (look, (_, entities)) in &cast.0 {
        let mut idle = puppets.iter_many_mut(&entities[used.get(look).copied().unwrap_or(0)..]);
        while let Some((_, mut visibility)) = idle.fetch_next() {
            visibility.set_if_neq(Visibility::Hidden);
        }
    }
}
