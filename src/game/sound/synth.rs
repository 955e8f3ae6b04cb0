//! Makes every sound, from a few ringing tones and some soft noise.

use std::f32::consts::TAU;

use crate::catalog::Material;
use crate::solver::scramble;

/// Samples a second.
pub(super) const RATE: u32 = 32_000;

/// One of the sounds that the game can make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SoundEffect {
    PickUp,
    PutDown(Material),
    Remove,
    Refuse,
    Fall(Material),
    Break(Material),
    Blast,
    Splash,
    Step(Material),
    Tick,
    Chime,
    Shutter,
}

/// A tone or a burst of noise that starts abruptly and dies away.
#[derive(Clone, Copy)]
struct Part {
    /// When the part begins, in seconds from the start of the sound.
    start: f32,
    gain: f32,
    /// The seconds in which the part loses about two thirds of its amplitude.
    decay: f32,
    /// A tone's pitch, or the cutoff frequency of noise, in hertz.
    pitch: f32,
    /// The factor that a tone's pitch slides to as the tone dies away. It is `None` for noise.
    bend: Option<f32>,
}

fn tone(start: f32, pitch: f32, bend: f32, gain: f32, decay: f32) -> Part {
    Part { start, gain, decay, pitch, bend: Some(bend) }
}

fn noise(start: f32, pitch: f32, gain: f32, decay: f32) -> Part {
    Part { start, gain, decay, pitch, bend: None }
}

/// A blow on a material: the tones at which it rings, and the scuff of the blow itself.
fn knock(material: Material, start: f32, gain: f32, depth: f32) -> Vec<Part> {
    let (pitch, overtones, decay, scuff, brightness) = match material {
        Material::Wood => (330.0, [2.32, 4.1], 0.035, 0.35, 1800.0),
        Material::Stone => (190.0, [3.4, 6.3], 0.02, 0.9, 2400.0),
        Material::Metal => (470.0, [2.76, 5.4], 0.11, 0.2, 3500.0),
        Material::Glass => (1250.0, [1.59, 2.65], 0.08, 0.1, 5000.0),
        Material::Soft => (120.0, [1.5, 2.0], 0.03, 1.0, 900.0),
    };
    let ring = |ratio: f32| tone(start, pitch * ratio * depth, 0.97, gain / ratio.powf(1.3), decay / ratio.sqrt());
    vec![
        ring(1.0),
        ring(overtones[0]),
        ring(overtones[1]),
        noise(start, brightness * depth, gain * scuff, 0.008 + 0.022 * scuff),
    ]
}

impl SoundEffect {
    /// No sound lasts longer than this many seconds.
    pub(super) const LONGEST: f32 = 1.6;

    fn parts(self) -> Vec<Part> {
        match self {
            Self::PickUp => vec![tone(0.0, 380.0, 1.9, 0.22, 0.04), noise(0.0, 2000.0, 0.04, 0.01)],
            Self::PutDown(material) => [knock(material, 0.0, 0.32, 1.0), knock(material, 0.085, 0.07, 1.06)].concat(),
            Self::Remove => vec![tone(0.0, 560.0, 0.4, 0.24, 0.04), noise(0.0, 1200.0, 0.08, 0.02)],
            Self::Refuse => vec![tone(0.0, 262.0, 0.98, 0.17, 0.045), tone(0.11, 208.0, 0.96, 0.17, 0.07)],
            Self::Fall(material) => [
                knock(material, 0.0, 0.28, 0.7),
                vec![tone(0.0, 95.0, 0.6, 0.28, 0.07)],
                knock(material, 0.16, 0.09, 0.75),
            ]
            .concat(),
            Self::Break(material) => (0..5)
                .flat_map(|chip| {
                    knock(material, 0.04 * chip as f32, 0.26 / (1 + chip) as f32, 0.9 + 0.17 * (chip * 3 % 5) as f32)
                })
                .collect(),
            Self::Blast => {
                vec![tone(0.0, 85.0, 0.45, 0.34, 0.2), noise(0.0, 380.0, 0.6, 0.22), noise(0.0, 2000.0, 0.12, 0.04)]
            }
            Self::Splash => vec![
                noise(0.0, 2600.0, 0.2, 0.07),
                noise(0.06, 1300.0, 0.14, 0.14),
                tone(0.03, 310.0, 2.1, 0.12, 0.04),
                tone(0.15, 520.0, 1.8, 0.05, 0.03),
            ],
            Self::Step(material) => [knock(material, 0.0, 0.06, 0.6), vec![noise(0.03, 1500.0, 0.04, 0.035)]].concat(),
            Self::Tick => knock(Material::Wood, 0.0, 0.07, 2.2),
            Self::Chime => vec![tone(0.1, 659.3, 1.0, 0.1, 0.13), tone(0.2, 987.8, 1.0, 0.09, 0.2)],
            Self::Shutter => vec![noise(0.0, 4500.0, 0.22, 0.008), noise(0.07, 2800.0, 0.26, 0.014)],
        }
    }

    pub(super) fn samples(self) -> Vec<f32> {
        let mut samples = Vec::new();
        self.parts().into_iter().for_each(|part| part.add_to(&mut samples));
        samples
    }
}

/// A pseudo-random number from −1 to 1.
fn random(seed: usize) -> f32 {
    (scramble(seed as u64) >> 40) as f32 / (1 << 23) as f32 - 1.0
}

/// White noise through a low-pass filter whose cutoff is `pitch`, in hertz.
fn hiss(pitch: f32, seed: usize) -> impl Iterator<Item = f32> {
    let follow = 1.0 - (-TAU * pitch / RATE as f32).exp();
    (seed..).scan([0.0_f32; 2], move |[first, second], index| {
        *first += follow * (random(index) - *first);
        *second += follow * (*first - *second);
        Some(*second / follow.sqrt())
    })
}

impl Part {
    fn add_to(self, samples: &mut Vec<f32>) {
        // After seven times its decay, a part is so quiet that cutting it off makes no click.
        let [first, count] = [self.start, 7.0 * self.decay].map(|seconds| (seconds * RATE as f32) as usize);
        samples.resize(samples.len().max(first + count), 0.0);
        let mut phase = 0.0;
        for ((index, sample), hiss) in samples[first..first + count].iter_mut().enumerate().zip(hiss(self.pitch, first))
        {
            let seconds = index as f32 / RATE as f32;
            let left = (-seconds / self.decay).exp();
            let wave = self.bend.map_or(hiss, |bend| {
                phase += TAU * self.pitch * (bend + (1.0 - bend) * left) / RATE as f32;
                phase.sin()
            });
            *sample += self.gain * left * (seconds / 0.002).min(1.0) * wave;
        }
    }
}

/// A low rustle with crackles in it, which loops without a seam.
pub(super) fn fire() -> Vec<f32> {
    const SECONDS: f32 = 7.0;
    let (length, overlap) = ((SECONDS * RATE as f32) as usize, RATE as usize / 2);
    let mut samples: Vec<_> = hiss(260.0, 0).take(length + overlap).map(|sample| sample * 0.09).collect();
    for crackle in 0..70 {
        let [when, size, brightness] = [0, 1, 2].map(|series| random(3 * crackle + series).abs());
        noise(when * SECONDS, 1500.0 + 4000.0 * brightness, 0.03 + 0.3 * size.powi(4), 0.002 + 0.005 * size)
            .add_to(&mut samples);
    }
    for (index, late) in samples.split_off(length).into_iter().enumerate() {
        let part = index as f32 / overlap as f32;
        samples[index] = samples[index] * part.sqrt() + late * (1.0 - part).sqrt();
    }
    samples
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sound_is_its_own_and_is_audible_gentle_and_free_of_clicks() {
        use Material::*;
        let by_material = [Wood, Stone, Metal, Glass, Soft].map(|material| {
            [SoundEffect::PutDown, SoundEffect::Fall, SoundEffect::Break, SoundEffect::Step]
                .map(|effect| effect(material))
        });
        let others = [
            SoundEffect::PickUp,
            SoundEffect::Remove,
            SoundEffect::Refuse,
            SoundEffect::Blast,
            SoundEffect::Tick,
            SoundEffect::Chime,
            SoundEffect::Shutter,
        ];
        let mut heard = Vec::new();
        for &effect in by_material.as_flattened().iter().chain(&others) {
            let samples = effect.samples();
            let peak = samples.iter().fold(0.0_f32, |peak, sample| peak.max(sample.abs()));
            assert!(
                (0.04..0.9).contains(&peak) && samples.len() as f32 <= SoundEffect::LONGEST * RATE as f32,
                "{effect:?}: {peak}"
            );
            assert!(
                samples[0].abs() < 0.002 && samples[samples.len() - 1].abs() < 0.002 && !heard.contains(&samples),
                "{effect:?}"
            );
            heard.push(samples);
        }
        let fire = fire();
        assert!((fire[0] - fire[fire.len() - 1]).abs() < 0.02);
    }
}
