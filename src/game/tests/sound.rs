use KeyCode::*;

use super::*;
use crate::catalog::Material::*;
use crate::game::sound::{Crackle, Sound, SoundEffect};

#[derive(Resource, Default)]
struct Sounded(Vec<Sound>);

impl Game {
    fn listening(entries: &str) -> Self {
        let mut game = Self::with(entries);
        game.key(KeyH).app.init_resource::<Sounded>();
        game.app.add_systems(Last, |mut sounds: MessageReader<Sound>, mut all: ResMut<Sounded>| {
            all.0.extend(sounds.read())
        });
        game
    }

    /// All since the last time, but for the UI's.
    fn sound_effects(&mut self) -> Vec<SoundEffect> {
        let sounds = std::mem::take(&mut self.app.world_mut().resource_mut::<Sounded>().0);
        sounds.into_iter().map(|sound| sound.effect).filter(|effect| *effect != SoundEffect::Tick).collect()
    }
}

#[test]
fn taking_placing_removing_and_refusing_each_have_their_sound() {
    let mut game = Game::listening("");
    assert_eq!(
        game.key(Digit1).look_at([5.0, 0.0, 4.0]).click().sound_effects(),
        [SoundEffect::PickUp, SoundEffect::PutDown(Wood)]
    );
    assert_eq!(
        game.key(Digit5).look_at([11.0, 0.0, 3.0]).click().sound_effects(),
        [SoundEffect::PickUp, SoundEffect::PutDown(Stone)]
    );
    assert_eq!(game.mouse(MouseButton::Right).key(KeyT).sound_effects(), [SoundEffect::Remove, SoundEffect::Refuse]);
}

#[test]
fn a_fall_is_heard_when_it_lands_and_steps_sound_like_what_is_underfoot() {
    let mut game =
        Game::listening(r#"(kind: "metal", at: (4, 22, 4)), (kind: "voxel", at: (14, 0, 0), repeat: (4, 1, 12))"#);
    game.key(KeyX).choose("Gravity is off");
    assert_eq!(game.get::<Sounded>().0.iter().map(|sound| sound.delay).fold(0.0, f32::max), 1.0);
    assert_eq!(game.sound_effects(), [SoundEffect::Fall(Metal)]);
    let mut steps = game.hold(KeyW, 1.8).sound_effects();
    steps.dedup();
    assert_eq!(steps, [SoundEffect::Step(Soft), SoundEffect::Step(Wood)]);
}

#[test]
fn a_fire_is_louder_nearby_and_silent_when_it_is_out() {
    let mut game = Game::listening(r#"(kind: "fire", at: (15, 0, 4))"#);
    let far = game.get::<Crackle>().0;
    assert!(far > 0.0 && game.hold(KeyW, 1.0).frames(20).get::<Crackle>().0 > 3.0 * far);
    assert_eq!(game.look_at([8.0, 0.5, 2.5]).key(KeyE).get::<Crackle>().0, 0.0);
}
