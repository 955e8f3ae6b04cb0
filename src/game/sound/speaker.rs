//! Plays the sounds. Without an audio device Bevy never finishes a sound, so each is despawned after a fixed time.

use std::sync::Arc;
use std::time::Duration;

use bevy::audio::{AddAudioSource, ChannelCount, Decodable, SampleRate, Source, Volume};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::synth::{RATE, SoundEffect};
use super::{Crackle, Sound};
use crate::game::input::Controls;
use crate::game::preferences::Preferences;
use crate::solver::scramble;

/// The most sounds that start at about the same time. Any more would only be noise.
const MAX_SOUNDS: usize = 12;

pub(crate) fn plugin(app: &mut App) {
    app.add_audio_source::<Clip>()
        .add_systems(Startup, start_fire_loop)
        .add_systems(PostUpdate, (queue, play, update_fire_volume).chain());
}

/// Samples, and how many of them have been played.
#[derive(Asset, TypePath, Clone)]
struct Clip(Arc<[f32]>, usize);

impl Iterator for Clip {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        self.1 += 1;
        self.0.get(self.1 - 1).copied()
    }
}

impl Source for Clip {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        ChannelCount::MIN
    }

    fn sample_rate(&self) -> SampleRate {
        const { SampleRate::new(RATE).unwrap() }
    }

    fn total_duration(&self) -> Option<Duration> {
        Some(Duration::from_secs_f32(self.0.len() as f32 / RATE as f32))
    }
}

impl Decodable for Clip {
    type Decoder = Self;

    fn decoder(&self) -> Self {
        self.clone()
    }
}

/// A sound that is waiting to start or is playing.
#[derive(Component)]
struct ActiveSound {
    sound: Sound,
    /// The time since the sound started, which is negative during its delay.
    seconds: f32,
}

#[derive(Component)]
struct Fire;

/// The volume for a sound. The player's setting is squared, which is closer to how loudness is perceived.
fn volume(preferences: &Preferences, loudness: f32) -> Volume {
    Volume::Linear((f32::from(preferences.0.volume) / 100.0).powi(2) * loudness)
}

fn queue(mut commands: Commands, mut sounds: MessageReader<Sound>, present: Query<&ActiveSound>) {
    let room = MAX_SOUNDS.saturating_sub(present.iter().filter(|sounding| sounding.seconds < 0.3).count());
    for &sound in sounds.read().take(room) {
        commands.spawn(ActiveSound { sound, seconds: -sound.delay });
    }
    sounds.clear();
}

fn play(
    mut commands: Commands,
    time: Res<Time<Real>>,
    preferences: Res<Preferences>,
    mut sounding: Query<(Entity, &mut ActiveSound, Has<AudioPlayer<Clip>>)>,
    mut clips: ResMut<Assets<Clip>>,
    mut made: Local<HashMap<SoundEffect, Handle<Clip>>>,
) {
    for (entity, mut own, has_begun) in &mut sounding {
        let Sound { effect, loudness, pitch, .. } = own.sound;
        if has_begun && own.seconds > 2.0 * SoundEffect::LONGEST {
            commands.entity(entity).despawn();
        } else if !has_begun && own.seconds >= 0.0 {
            let clip = made.entry(effect).or_insert_with(|| clips.add(Clip(effect.samples().into(), 0)));
            // The pitch varies a little, so that repeated sounds are not identical.
            let waver = if effect == SoundEffect::Chime {
                1.0
            } else {
                0.95 + (scramble(time.elapsed().as_micros() as u64) % 100) as f32 / 1000.0
            };
            let settings = PlaybackSettings::ONCE.with_volume(volume(&preferences, loudness)).with_speed(pitch * waver);
            commands.entity(entity).insert((AudioPlayer(clip.clone()), settings));
        }
        own.seconds += time.delta_secs();
    }
}

fn start_fire_loop(mut commands: Commands, mut clips: ResMut<Assets<Clip>>) {
    let clip = clips.add(Clip(super::synth::fire().into(), 0));
    commands.spawn((Fire, AudioPlayer(clip), PlaybackSettings::LOOP.with_volume(Volume::SILENT)));
}

fn update_fire_volume(
    time: Res<Time<Real>>,
    crackle: Res<Crackle>,
    preferences: Res<Preferences>,
    controls: Res<Controls>,
    mut sink: Single<&mut AudioSink, With<Fire>>,
    mut loudness: Local<f32>,
) {
    loudness.smooth_nudge(&if controls.is_away() { 0.0 } else { crackle.0 }, 6.0, time.delta_secs());
    sink.set_volume(volume(&preferences, *loudness));
}
