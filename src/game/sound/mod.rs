//! Decides which sounds play, and when. `synth` makes the sounds, and `speaker` plays them if there is a device.

mod speaker;
mod synth;

use bevy::prelude::*;
use bevy::ui_widgets::Activate;
pub(crate) use speaker::plugin as speaker;
pub(crate) use synth::SoundEffect;

use crate::build::{Block, Build, Motion};
use crate::catalog::Material;
use crate::game::camera::Viewpoint;
use crate::game::guide::LessonCompleted;
use crate::game::hand::Hand;
use crate::game::notice::{Notice, Tone};
use crate::game::photo::PictureTaken;
use crate::game::player::{Body, OfPlayer, View};
use crate::game::scene::{DoorMoved, Fires, Splashed, seconds_to_fall};
use crate::game::session::{BuildChanged, CurrentBuild, PlayEffects, StandingBuild};
use crate::game::step::Step;
use crate::space::{CELL, Cell};

/// Metres from one footfall to the next.
const STRIDE: f32 = 1.7;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Sound>().init_resource::<Crackle>();
    #[cfg(feature = "together")]
    app.add_systems(Update, hear_friends.after(Step::Show));
    app.add_systems(
        Update,
        (hear_hand, hear_edits, hear_effects, hear_steps, hear_signals, hear_splashes, hear_doors, hear_fires)
            .after(Step::Show),
    );
    app.add_observer(|_: On<Activate>, mut sounds: MessageWriter<Sound>| {
        sounds.write(SoundEffect::Tick.into());
    });
}

#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub(super) struct Sound {
    pub effect: SoundEffect,
    /// The loudness, from 0 to 1.
    pub loudness: f32,
    /// The playback speed. 1 is the original pitch, and less is deeper.
    pub pitch: f32,
    /// How many seconds to wait before playing.
    pub delay: f32,
}

/// How loud the fires are, from 0 to 1.
#[derive(Resource, Default)]
pub(super) struct Crackle(pub f32);

impl From<SoundEffect> for Sound {
    fn from(effect: SoundEffect) -> Self {
        Self { effect, loudness: 1.0, pitch: 1.0, delay: 0.0 }
    }
}

impl Sound {
    /// The sound of a block, heard from `ear`. Larger blocks sound deeper. The loudness has a floor, so that the player
    /// hears their own edits at any distance.
    fn of(block: Block, effect: impl Fn(Material) -> SoundEffect, build: &Build, ear: Vec3) -> Self {
        let cells = block.room(build.catalog());
        Self {
            loudness: 0.4 + 0.6 / (1.0 + cells.bounds().centre().distance(ear) / 12.0),
            pitch: 1.25 / (cells.volume() as f32).powf(0.1),
            ..effect(build.catalog()[block.kind].material()).into()
        }
    }
}

fn hear_hand(
    hand: OfPlayer<&Hand>,
    mut sounds: MessageWriter<Sound>,
    mut before: Local<Option<crate::catalog::KindId>>,
) {
    let now = hand.held.as_ref().map(|held| held.group.first().kind);
    if std::mem::replace(&mut *before, now) != now && now.is_some() {
        sounds.write(SoundEffect::PickUp.into());
    }
}

fn hear_edits(
    mut changes: MessageReader<BuildChanged>,
    build: Res<CurrentBuild>,
    viewpoint: Res<Viewpoint>,
    mut sounds: MessageWriter<Sound>,
) {
    let (build, ear) = (&build, viewpoint.eye.position);
    for BuildChanged(change) in changes.read() {
        let effects = change.effects();
        let is_step = |motion: &&Motion| {
            motion.from.0.xz() != motion.block.at.0.xz() && build.catalog()[motion.block.kind].climbs().is_some()
        };
        // Blocks that only moved do not count as new or gone. `hear_effects` plays their sound when they land.
        let (is_new, is_gone) = (
            change.added().nth(effects.motions.len()).is_some(),
            change.removed().nth(effects.motions.len()).is_some(),
        );
        sounds.write_batch(
            match (effects.motions.iter().find(is_step), change.added().next(), change.removed().next()) {
                (Some(step), ..) => {
                    let loudness = 0.5 / (1.0 + step.block.at.centre().distance_squared(ear) / 16.0);
                    Some(Sound { loudness, pitch: 1.6, ..SoundEffect::Step(Material::Wood).into() })
                }
                // A brush moves land many times a second, which should sound like shovelling and not like hammering.
                (_, Some(land), _) | (_, None, Some(land))
                    if effects.broken.is_empty() && build.catalog()[land.kind].is_land() =>
                {
                    Some(Sound::of(land, SoundEffect::Step, build, ear))
                }
                (_, Some(added), _) if is_new => Some(Sound::of(added, SoundEffect::PutDown, build, ear)),
                (.., Some(removed)) if effects.broken.is_empty() && is_gone => {
                    Some(Sound::of(removed, |_| SoundEffect::Remove, build, ear))
                }
                (_, None, None) if !change.is_empty() => Some(SoundEffect::Tick.into()),
                _ => None,
            },
        );
    }
}

fn hear_effects(
    mut to_play: MessageReader<PlayEffects>,
    build: Res<CurrentBuild>,
    viewpoint: Res<Viewpoint>,
    mut sounds: MessageWriter<Sound>,
) {
    let of =
        |block: Block, effect: fn(Material) -> SoundEffect| Sound::of(block, effect, &build, viewpoint.eye.position);
    for played in to_play.read() {
        let effects = played.effects();
        let blast = effects.blasts.first().map(|&bomb| of(bomb, |_| SoundEffect::Blast));
        sounds.write_batch(blast.or(effects.broken.first().map(|&block| of(block, SoundEffect::Break))));
        // One landing sound is played for each distance fallen, up to four distances.
        let mut drops = Vec::new();
        for Motion { block, from } in played.motions() {
            let drop = from.0 - block.at.0;
            if drops.len() < 4 && drop.y > 0 && drop.xz() == IVec2::ZERO && !drops.contains(&drop) {
                drops.push(drop);
                sounds.write(Sound { delay: seconds_to_fall(drop.y as f32 * CELL), ..of(block, SoundEffect::Fall) });
            }
        }
    }
}

fn hear_steps(
    body: OfPlayer<&Body>,
    build: StandingBuild,
    view: OfPlayer<&View>,
    mut sounds: MessageWriter<Sound>,
    mut before: Local<Vec3>,
    mut walked: Local<f32>,
) {
    let moved = body.feet - std::mem::replace(&mut *before, body.feet);
    // Falling makes a footstep due, so that the landing is heard.
    *walked = if body.is_on_the_ground() {
        *walked + moved.xz().length()
    } else {
        STRIDE * f32::from(moved.y < -0.02 || *walked >= STRIDE)
    };
    if *walked >= STRIDE && body.is_on_the_ground() && !view.is_orbiting() {
        let under = build.block_at(Cell::containing(body.feet - Vec3::Y * 0.05));
        let floor = build.is_in_a_house(body.feet + Vec3::Y * 0.1).then_some(Material::Wood);
        let material = floor.or(under.map(|block| build.catalog()[block.kind].material()));
        sounds.write(SoundEffect::Step(material.unwrap_or(Material::Soft)).into());
        *walked = 0.0;
    }
}

fn hear_signals(
    mut notices: MessageReader<Notice>,
    mut learnt: MessageReader<LessonCompleted>,
    mut shutters: MessageReader<PictureTaken>,
    mut sounds: MessageWriter<Sound>,
) {
    let refusals = notices.read().filter(|notice| matches!(notice.tone, Tone::Refusal | Tone::Problem)).count();
    let heard = [
        (refusals, SoundEffect::Refuse),
        (learnt.read().count(), SoundEffect::Chime),
        (shutters.read().count(), SoundEffect::Shutter),
    ];
    sounds.write_batch(heard.into_iter().filter(|&(count, _)| count > 0).map(|(_, effect)| effect.into()));
}

/// Chat, markers, and players who come and go.
#[cfg(feature = "together")]
fn hear_friends(mut heard: MessageReader<crate::game::together::Heard>, mut sounds: MessageWriter<Sound>) {
    sounds.write_batch(heard.read().last().map(|_| Sound { loudness: 0.4, pitch: 1.5, ..SoundEffect::Chime.into() }));
}

fn hear_splashes(mut splashes: MessageReader<Splashed>, viewpoint: Res<Viewpoint>, mut sounds: MessageWriter<Sound>) {
    sounds.write_batch(splashes.read().last().map(|&Splashed { at, width }| Sound {
        loudness: width.min(1.0) * (0.4 + 0.6 / (1.0 + at.distance(viewpoint.eye.position) / 12.0)),
        pitch: 1.0 / width.powf(0.2),
        ..SoundEffect::Splash.into()
    }));
}

fn hear_doors(mut doors: MessageReader<DoorMoved>, viewpoint: Res<Viewpoint>, mut sounds: MessageWriter<Sound>) {
    sounds.write_batch(doors.read().last().map(|&DoorMoved { at, is_opening }| Sound {
        loudness: 0.6 / (1.0 + at.distance_squared(viewpoint.eye.position) / 6.0),
        pitch: if is_opening { 1.3 } else { 0.7 },
        ..if is_opening { SoundEffect::Step(Material::Wood) } else { SoundEffect::PutDown(Material::Wood) }.into()
    }));
}

fn hear_fires(fires: Res<Fires>, viewpoint: Res<Viewpoint>, mut crackle: ResMut<Crackle>) {
    let each =
        fires.0.iter().map(|fire| (1.0 / (1.0 + fire.distance_squared(viewpoint.eye.position) / 6.0) - 0.02).max(0.0));
    crackle.0 = each.sum::<f32>().min(1.0);
}
