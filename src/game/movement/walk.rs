//! Walking, jumping, climbing, swimming and flying, on Rapier's character controller.

use bevy::prelude::*;
use bevy_rapier3d::parry::query::DefaultQueryDispatcher;
use bevy_rapier3d::parry::shape::Cuboid;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::control::KinematicCharacterController as Controller;
use bevy_rapier3d::rapier::math::Pose;

use super::INTANGIBLE;
use crate::build::Build;
use crate::game::input::{Action, Controls};
use crate::game::player::{Body, OfPlayer, roaming_room};
use crate::game::session::StandingBuild;
use crate::rules::{body, house, water};
use crate::space::{Bounds, CELL, Cell};

// Speeds are in metres a second.
const WALK: f32 = 4.2;
const FLY: f32 = 7.0;
const RUN_FACTOR: f32 = 1.8;
const SWIM: f32 = 2.8;
const CLIMB: f32 = 2.8;
const JUMP: f32 = 7.6;
const FASTEST_FALL: f32 = 20.0;
const GRAVITY: f32 = 22.0;
/// How quickly the player's velocity approaches the wanted velocity, and the eye catches up after a step.
const SMOOTHING_RATE: f32 = 16.0;
const STEEPEST_SLOPE: f32 = 50_f32.to_radians();
/// The sideways distances, in metres, at which a blocked player looks for a way past.
const SIDESTEPS: [f32; 2] = [0.08, 0.19];
/// The player swims in water that is deeper than the first of these, in metres, and floats with their feet at the
/// second.
const WADING_DEPTH: f32 = 0.75;
const FLOATING_DEPTH: f32 = 0.9;
/// How quickly water slows the player down.
const WATER_DRAG: f32 = 7.0;
/// A swimmer can climb onto anything that is at most this many metres above the water.
const HIGHEST_BANK: f32 = 1.3;
/// A player who walks onto the top of a ladder while looking down more steeply than this, in radians, climbs down it.
const LOOKING_DOWN: f32 = -1.1;
/// Indoors the player walks at this share of their speed.
const INDOOR_FACTOR: f32 = 0.6;
/// The longest time that one step of the simulation covers, in seconds.
const LONGEST_STEP: f32 = 1.0 / 60.0;
/// The most seconds that one frame simulates, so that the player cannot outrun the colliders made around them.
const LONGEST_FRAME: f32 = 0.15;

/// What the player wants, and what their surroundings allow.
#[derive(Clone, Copy)]
struct Intent {
    /// The wanted direction, in world coordinates.
    direction: Vec3,
    running: bool,
    jump: bool,
    at_ladder: bool,
    /// The middle of the top of the house's ladder that the player is on, or just above.
    hatch: Option<Vec3>,
    is_indoors: bool,
    /// The height of the surface of the water that the player is in, or is climbing out of.
    water: Option<f32>,
    /// The box that the player's feet must stay in.
    room: Bounds,
}

pub(super) fn walk(
    time: Res<Time>,
    controls: Res<Controls>,
    build: StandingBuild,
    mut actions: MessageReader<Action>,
    mut player: OfPlayer<&mut Body>,
    mut rapier: WriteRapierContext,
) -> Result {
    let RapierContextMut { mut simulation, mut colliders, mut rigidbody_set, .. } = rapier.single_mut()?;
    let movement = controls.movement();
    let intent = Intent {
        direction: Quat::from_rotation_y(player.yaw) * movement,
        running: controls.is_running(),
        jump: actions.read().any(|action| *action == Action::Jump) || movement.y > 0.0,
        at_ladder: body::can_climb(&build, player.feet),
        hatch: house::ladder_at(&build, player.feet),
        is_indoors: build.is_in_a_house(player.eye().position),
        water: water_at(&build, player.feet),
        room: roaming_room(&build),
    };
    let frame = time.delta_secs().min(LONGEST_FRAME);
    let steps = (frame / LONGEST_STEP).ceil();

    let (broad_phase, filter) = (
        &simulation.as_mut().broad_phase,
        QueryFilter::default().groups(CollisionGroups::new(Group::ALL, !INTANGIBLE)),
    );
    RapierQueryPipelineMut::new_scoped(
        broad_phase,
        &mut colliders,
        &mut rigidbody_set,
        &filter,
        &DefaultQueryDispatcher,
        |world| {
            let (controller, shape, world) =
                (controller(), Cuboid::new(body::SIZE / 2.0), world.query_pipeline.as_ref());
            let slide = |feet: Vec3, movement: Vec3| {
                let pose = Pose::from_translation(body::standing_at(feet).centre());
                feet + controller.move_shape(LONGEST_STEP, &world, &shape, &pose, movement, |_| {}).translation
            };
            for _ in 0..steps as u32 {
                player.step(intent, frame / steps, slide);
            }
        },
    );
    Ok(())
}

fn water_at(build: &Build, feet: Vec3) -> Option<f32> {
    let column = (-1..=(HIGHEST_BANK / CELL).ceil() as i32).map(|down| Cell::containing(feet) - IVec3::Y * down);
    // The water under a floor is not the player's.
    let mut open = column.enumerate().take_while(|&(index, cell)| index < 2 || water::can_flow_into(build, cell));
    open.find_map(|(_, cell)| water::surface_over(build, cell))
}

fn controller() -> Controller {
    Controller {
        offset: CharacterLength::Absolute(0.01),
        max_slope_climb_angle: STEEPEST_SLOPE,
        min_slope_slide_angle: STEEPEST_SLOPE,
        autostep: None,
        snap_to_ground: None,
        ..default()
    }
}

/// A function from a position of the feet and a wanted movement to where the feet end up after collisions.
trait Slide: Fn(Vec3, Vec3) -> Vec3 + Copy {}
impl<F: Fn(Vec3, Vec3) -> Vec3 + Copy> Slide for F {}

/// Moves the feet horizontally, or over a step if that gets further. Rapier's own autostep is not used, because it
/// sticks at the foot of a wedge.
fn stride(feet: Vec3, across: Vec3, slide: impl Slide) -> Vec3 {
    let progress = |to: Vec3| (to - feet).dot(across) / across.length_squared();
    let level = slide(feet, across);
    if progress(level) > 0.98 {
        return level;
    }
    let mut steps = body::STEP_HEIGHTS.into_iter().map(|height| {
        let raised = slide(feet, Vec3::Y * height);
        slide(slide(raised, across), Vec3::Y * (feet.y - raised.y))
    });
    if let Some(over) = steps.find(|&over| progress(over) > progress(level) + 0.02) {
        return over;
    }
    if progress(level) > 0.5 {
        return level;
    }
    // A player who just catches a door's frame is nudged sideways around it.
    let right = across.cross(Vec3::Y).normalize();
    let mut shifts = SIDESTEPS.into_iter().flat_map(|shift| [right * shift, -right * shift]);
    let clear = shifts.find(|&shift| progress(slide(slide(feet, shift), across)) > 0.9);
    clear.map_or(level, |shift| slide(level, shift.clamp_length_max(across.length() / 2.0)))
}

/// Whether a swimmer's raised hands meet something just ahead, which their head may be low enough to pass under.
fn touches_a_deck(feet: Vec3, direction: Vec3, slide: impl Slide) -> bool {
    let (raised, reach) = (slide(feet, Vec3::Y * 0.3), direction.with_y(0.0).normalize_or_zero() * 0.2);
    slide(raised, reach).distance(raised) < 0.7 * reach.length()
}

/// The place from which a swimmer who is `depth` metres deep can climb straight up onto the bank ahead. It is a little
/// way back if they have got under the lip of a quay or a deck.
fn way_out(feet: Vec3, direction: Vec3, depth: f32, slide: impl Slide) -> Option<Vec3> {
    let ahead = direction.with_y(0.0).normalize_or_zero();
    let leads_out = |&start: &Vec3| {
        let raised = slide(start, Vec3::Y * (depth + HIGHEST_BANK));
        depth > -HIGHEST_BANK && (slide(raised, ahead * 0.4) - feet).dot(ahead) > 0.24
    };
    [feet, slide(feet, ahead * -0.1)].into_iter().find(leads_out)
}

impl Body {
    /// Advances the body by `seconds`. It moves horizontally and then vertically, so that hitting a wall can be told
    /// from hitting a floor.
    fn step(&mut self, intent: Intent, seconds: f32, slide: impl Slide) {
        let depth = intent.water.map(|surface| surface - self.feet.y);
        let swimming_depth = depth.filter(|&depth| depth > WADING_DEPTH);
        let pace = match swimming_depth {
            _ if self.flying => FLY,
            Some(_) => SWIM,
            None if intent.is_indoors => WALK * INDOOR_FACTOR,
            None => WALK,
        };
        let speed = pace * if intent.running { RUN_FACTOR } else { 1.0 };
        let (falling, was_grounded) = (self.velocity.y, self.is_on_the_ground());
        self.velocity.smooth_nudge(&(intent.direction * speed), SMOOTHING_RATE, seconds);
        self.eye_lag.smooth_nudge(&Vec3::ZERO, SMOOTHING_RATE, seconds);

        let across = self.velocity.with_y(0.0) * seconds;
        let moved = match across.length() {
            ..1e-4 => Vec3::ZERO,
            _ if self.grounded && !self.flying => stride(self.feet, across, slide) - self.feet,
            _ => slide(self.feet, across) - self.feet,
        };
        self.feet += moved;
        if moved.y > 1.5 * across.length() {
            self.eye_lag.y = (self.eye_lag.y + moved.y).min(2.0 * CELL);
        }

        let is_stepping_down = self.pitch < LOOKING_DOWN && intent.direction != Vec3::ZERO;
        let is_going_down = |top: &Vec3| (intent.direction.y < 0.0 || is_stepping_down) && self.feet.y > top.y - 1.8;
        let descent = intent.hatch.filter(is_going_down);
        let at_ladder = intent.at_ladder || intent.hatch.is_some_and(|top| self.feet.y < top.y);
        if !self.flying {
            let pushing =
                intent.direction.with_y(0.0) != Vec3::ZERO && moved.with_y(0.0).length() < 0.7 * across.length();
            let is_floating = swimming_depth.is_some() && intent.direction.y >= 0.0;
            let is_at_a_bank = (pushing && (swimming_depth.is_some() || !was_grounded))
                || (is_floating && touches_a_deck(self.feet, intent.direction, slide));
            let way_out =
                depth.filter(|_| is_at_a_bank).and_then(|depth| way_out(self.feet, intent.direction, depth, slide));
            self.feet = way_out.unwrap_or(self.feet);
            self.velocity.y = match swimming_depth {
                _ if at_ladder && descent.is_none() && (pushing || intent.jump) => CLIMB,
                _ if way_out.is_some() => CLIMB,
                Some(depth) => {
                    let wanted =
                        if intent.direction.y < 0.0 { -SWIM } else { (4.0 * (depth - FLOATING_DEPTH)).min(SWIM) };
                    wanted + (falling - wanted) * (-WATER_DRAG * seconds).exp()
                }
                None if at_ladder => (falling - GRAVITY * seconds).max(-CLIMB),
                None if intent.jump && self.grounded => JUMP,
                None => (falling - GRAVITY * seconds).max(-FASTEST_FALL),
            };
        }
        // A hatch is hardly wider than the player, who is therefore guided to its middle.
        if let Some(top) = descent.or(intent.hatch.filter(|_| at_ladder && self.velocity.y > 0.0)) {
            self.feet = slide(self.feet, (top - self.feet).with_y(0.0).clamp_length_max(CLIMB * seconds));
        }
        let rise = self.velocity.y * seconds;
        let before = self.feet.y;
        self.feet = slide(self.feet, Vec3::Y * rise).clamp(intent.room.min, intent.room.max);
        // The top of a ladder is a floor, to anybody who does not want to go down it.
        if let Some(top) = intent.hatch.filter(|top| !self.flying && descent.is_none() && before >= top.y) {
            self.feet.y = self.feet.y.max(before.min(top.y + 0.03));
        }
        let stopped = (self.feet.y - before) / rise < 0.25;
        self.grounded = stopped && rise < 0.0;
        if stopped {
            self.velocity.y = 0.0;
        } else if was_grounded && rise < 0.0 && intent.hatch.is_none() && swimming_depth.is_none() {
            self.keep_to_the_slope(across.length(), slide);
        }
    }

    /// Puts the feet back on ground that has fallen away under them over `distance` metres, unless it is too steep to
    /// walk on. Otherwise the player would bound down every hill.
    fn keep_to_the_slope(&mut self, distance: f32, slide: impl Slide) {
        let drop = distance * STEEPEST_SLOPE.tan();
        let landed = slide(self.feet, Vec3::NEG_Y * drop);
        if self.feet.y - landed.y < 0.95 * drop {
            (self.feet, self.grounded, self.velocity.y) = (landed, true, 0.0);
        }
    }
}
