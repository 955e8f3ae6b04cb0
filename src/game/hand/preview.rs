//! Shows the carried block, the ghost that it left, and the outlines around what a click would do.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::aim::taken_with;
use super::{ActiveTool, Aim, BARE_HAND, Bin, Fixture, Hand, Held, Landing, Source, Target};
use crate::build::{Block, Group};
use crate::catalog::Colour;
use crate::game::camera::Viewpoint;
use crate::game::player::{OfPlayer, View};
use crate::game::preferences::Preferences;
use crate::game::scene::{CHOSEN, Finish, GLASS, MeshSpawner, Outlines, PhotoSetup, REFUSED};
use crate::game::session::{EditPreview, SessionLink, StandingBuild};
use crate::game::step::Step;
use crate::game::ui::widgets::shown_if;
use crate::rules::carry::{Eye, Mode};
use crate::rules::stack::{Settling, is_touched};
use crate::rules::{joins, pick};
use crate::space::{Bounds, CELL, Cell, Ray, Side, Sides};

/// How quickly the carried block glides to its place.
const GLIDE_RATE: f32 = 28.0;
const RED: Colour = Colour::hex(0xf0453a);
const ANCHORED: Color = Color::srgb(0.2, 0.9, 1.0);
/// A group of more blocks than this is neither tinted red nor given a ghost, because meshing it again is too slow.
const LARGE_GROUP: usize = 5000;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        ((update_models, move_carried_model).chain(), outline_aim, outline_landing).in_set(Step::Show),
    );
}

/// An entity that shows held blocks. The component stores everything that decides the mesh, and the entity is replaced
/// when any of that changes.
#[derive(Component, Clone, PartialEq)]
pub(crate) struct HeldModel {
    pub group: Group,
    pub joins: Sides,
    pub finish: Finish,
    /// Whether the model shows the blocks in the hand, rather than the ghost left where they were picked up.
    pub carried: bool,
    is_refused: bool,
}

/// The components of the local player that decide how their held blocks are shown.
#[derive(QueryData)]
struct Holder {
    hand: &'static Hand,
    tool: &'static ActiveTool,
    landing: &'static Landing,
    aim: &'static Aim,
    view: &'static View,
}

impl HolderItem<'_, '_> {
    /// The held blocks, unless the active tool hides them.
    fn carried(&self) -> Option<&Held> {
        self.hand.held.as_ref().filter(|_| self.tool.carries())
    }
}

/// The models that should exist: the carried blocks, and possibly the ghost that they left behind.
fn wanted_models(held: &Held, landing: &Landing, build: &StandingBuild, orbiting: bool) -> Vec<HeldModel> {
    // A single block is shaped by its neighbours, so one without a landing is drawn as if it were far above the
    // build. Several blocks are shaped only by each other, so one mesh serves them wherever they go.
    let alone = held.group.moved_to(Cell::new(0, 1 << 16, 0));
    let model = |group: &Group, finish, carried| {
        let joins = group.single().map_or(Sides::empty(), |block| joins(build, block));
        HeldModel { group: group.clone(), joins, finish, carried, is_refused: false }
    };
    // From afar, or where houses merge, a solid preview could not be told from what is already built.
    let is_next_house = held.source == Source::Refilled
        && held.group.single().is_some_and(|block| build.catalog()[block.kind].house().is_some());
    let finish = if orbiting || is_next_house { Finish::Ghost } else { Finish::Plain };
    let is_large = held.group.blocks().len() > LARGE_GROUP;
    let carried = match landing {
        Landing::At(group, _) if group.single().is_some() => model(group, finish, true),
        Landing::Refused { .. } if !is_large => HeldModel { is_refused: true, ..model(&alone, Finish::Ghost, true) },
        _ => model(&alone, finish, true),
    };
    let ghost = match &held.source {
        Source::Build(group) if !is_large && !build.has_collapsed() => Some(model(group, Finish::Ghost, false)),
        _ => None,
    };
    [carried].into_iter().chain(ghost).collect()
}

fn update_models(
    mut spawner: MeshSpawner,
    holder: OfPlayer<Holder>,
    build: StandingBuild,
    preview: Res<EditPreview>,
    photo: Option<Res<PhotoSetup>>,
    shown: Query<(Entity, &HeldModel, &Transform)>,
) {
    // A tool's preview takes the place of the held block.
    let carried = holder.carried().filter(|_| !preview.is_requested() && photo.is_none());
    let wanted = carried.map(|held| wanted_models(held, holder.landing, &build, holder.view.is_orbiting()));
    let wanted = wanted.unwrap_or_default();
    for (entity, ..) in shown.iter().filter(|(_, model, _)| !wanted.contains(model)) {
        spawner.commands.entity(entity).despawn();
    }
    for model in wanted.into_iter().filter(|model| shown.iter().all(|(_, old, _)| old != model)) {
        let transform = match (shown.iter().find(|(_, old, _)| old.carried), holder.hand.lift()) {
            (Some((.., carried)), _) if model.carried => *carried,
            (_, None) => Transform::from_scale(Vec3::splat(UNPLACED_SCALE)),
            // A ghost is a little smaller, so that its faces do not z-fight with those of the carried block.
            (_, Some(lift)) => Transform::from_translation(lift.blocks.cells().bounds().centre())
                .with_scale(Vec3::splat(if model.carried { 1.0 } else { 0.99 })),
        };
        let reddened = model.is_refused.then(|| model.group.restyled(|block| Block { colour: RED, ..block }));
        spawner.group(&build, reddened.as_ref().unwrap_or(&model.group), model.finish).insert((model, transform));
    }
}

/// The scale of a new block that has yet to be given a place.
const UNPLACED_SCALE: f32 = 0.01;

/// Whether something is so near to the eye, for its size, that only its outline should be shown.
fn covers_the_view(bounds: Bounds, eye: Vec3) -> bool {
    let size = bounds.size();
    bounds.distance_to(eye) < (1.5 * size.y.min(size.xz().max_element()) - 0.6).clamp(0.1, 3.0)
}

fn move_carried_model(
    time: Res<Time>,
    preferences: Res<Preferences>,
    viewpoint: Res<Viewpoint>,
    holder: OfPlayer<Holder>,
    bins: Query<&Fixture, With<Bin>>,
    mut models: Query<(&HeldModel, &mut Transform, &mut Visibility)>,
) {
    let Some((model, mut transform, mut visibility)) = models.iter_mut().find(|(model, ..)| model.carried) else {
        return;
    };
    let (eye, size) = (viewpoint.eye, model.group.cells().bounds().size());
    let (centre, scale) = match (holder.landing, holder.aim.fixture().and_then(|entity| bins.get(entity).ok())) {
        (Landing::At(group, _), _) => (group.cells().bounds().centre(), 1.0),
        (Landing::Refused { centre, .. }, _) => (*centre, 1.0),
        (_, Some(Fixture(bin))) => {
            let scale = (0.8 / size.max_element()).min(1.0);
            (bin.centre().with_y(bin.min.y + 0.2 + scale * size.y / 2.0), scale)
        }
        _ if holder.view.is_orbiting() => (transform.translation, 2.0 * UNPLACED_SCALE),
        // The blocks are shown small and to one side, so that they do not hide the fixture that is aimed at.
        _ => (eye.position + eye.rotation * Vec3::new(0.62, -0.3, -1.0), 0.2 / size.max_element()),
    };
    let is_in_the_way = scale == 1.0 && covers_the_view(Bounds::around(centre, size), eye.position);
    // The next house would stand in front of the one that has just been put down, so it waits until the player moves.
    let has_not_moved =
        |old: Eye| old.position.distance(eye.position) < 0.3 && old.rotation.angle_between(eye.rotation) < 0.05;
    let is_waiting = model.finish == Finish::Ghost
        && holder.carried().and_then(|held| held.put_down_from).is_some_and(has_not_moved);
    visibility.set_if_neq(shown_if(!is_in_the_way && !is_waiting));
    if preferences.0.reduced_motion {
        (transform.translation, transform.scale) = (centre, Vec3::splat(scale));
    } else if transform.scale.x < 3.0 * UNPLACED_SCALE {
        transform.translation = centre;
    }
    transform.translation.smooth_nudge(&centre, GLIDE_RATE, time.delta_secs());
    transform.scale.smooth_nudge(&Vec3::splat(scale), GLIDE_RATE, time.delta_secs());
}

fn outline_aim(mut outlines: Outlines, holder: OfPlayer<Holder>, build: StandingBuild, fixtures: Query<&Fixture>) {
    match holder.aim.target {
        // Only a bare, empty hand takes land by the cell. For anything else its cells would be clutter.
        Target::Block(block)
            if build.is_land(block.at) && (holder.tool.0 != BARE_HAND || holder.hand.held.is_some()) => {}
        // Seen from inside, the edges of a house's box would hang in the middle of the room.
        Target::Block(_) if holder.aim.is_at_a_room => {}
        Target::Block(block) => {
            let opacity = if holder.carried().is_some() { 0.35 } else { 1.0 };
            let would_pick_up = holder.tool.0 == BARE_HAND && holder.hand.held.is_none();
            outlines.aimed(&build, if would_pick_up { taken_with(&build, block) } else { vec![block] }, opacity);
        }
        Target::Fixture(entity) if let Ok(Fixture(bounds)) = fixtures.get(entity) => {
            outlines.around(*bounds, Color::WHITE);
        }
        Target::Fixture(_) | Target::Nothing => {}
    }
}

fn outline_landing(mut outlines: Outlines, holder: OfPlayer<Holder>, build: StandingBuild, link: Res<SessionLink>) {
    let Some(held) = holder.carried() else { return };
    let size = held.group.cells().bounds().size();
    let (group, settling) = match holder.landing {
        Landing::Nowhere => return,
        Landing::Refused { centre, .. } => {
            let bounds = Bounds::around(*centre, size);
            return Side::ALL.into_iter().for_each(|side| outlines.brace(bounds.face(side), REFUSED));
        }
        Landing::At(group, settling) => (group, *settling),
    };
    let bounds = group.single().map_or(group.cells().bounds(), |block| Outlines::bounds_of(&build, block));
    outlines.around(bounds, if settling == Settling::Anchor { ANCHORED } else { Color::WHITE });
    if let Some(block) = group.single().filter(|block| build.catalog()[block.kind].has_a_front()) {
        let front = block.orientation.side(Side::South).normal();
        let on_its_front = bounds.centre() + front * bounds.size() / 2.0;
        let start = if front.y == 0.0 { on_its_front.with_y(bounds.min.y + 0.08) } else { on_its_front };
        outlines.arrow(start, start + front * 0.6, CHOSEN);
    }
    if let Some(mirror) = link.mirror {
        outlines.through_walls(mirror.image_of(group.cells()).bounds(), GLASS);
    }
    if holder.hand.mode == Mode::Carry {
        outlines.through_walls(bounds, Color::WHITE.with_alpha(0.55));
    }
    match settling {
        Settling::Anchor => {
            let held_sides = Side::ALL.into_iter().filter(|&side| is_touched(&build, group.cells(), side));
            held_sides.for_each(|side| outlines.brace(bounds.face(side), ANCHORED));
        }
        Settling::Drop(cells) => {
            let landed = bounds.shifted(Vec3::NEG_Y * CELL * cells as f32);
            outlines.around(landed, CHOSEN);
            outlines.arrow(bounds.centre().with_y(bounds.min.y), landed.centre(), CHOSEN);
        }
        // A plumb line and a footprint tell how far away a floating block is.
        Settling::Rest => {
            let under = bounds.centre().with_y(bounds.min.y + 0.01);
            let drop = pick(&build, Ray::new(under, Vec3::NEG_Y), under.y + 1.0).map_or(0.0, |hit| hit.distance);
            if drop > CELL / 2.0 {
                outlines.plumb(under, drop, size.xz(), Color::WHITE.with_alpha(0.8));
            }
        }
    }
}
