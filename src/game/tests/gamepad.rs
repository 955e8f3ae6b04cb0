use GamepadButton::*;
use bevy::input::gamepad::{
    GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent, RawGamepadButtonChangedEvent,
    RawGamepadEvent,
};

use super::*;

/// A game that has had no key and no click since its gamepad was connected.
struct Pad {
    game: Game,
    pad: Entity,
}

impl Pad {
    fn connected() -> Self {
        let mut game = Game::with("");
        let pad = game.frames(5).app.world_mut().spawn_empty().id();
        let mut pad = Self { game, pad };
        pad.connect(GamepadConnection::Connected { name: "pad".to_owned(), vendor_id: None, product_id: None });
        pad
    }

    fn connect(&mut self, connection: GamepadConnection) {
        self.game.app.world_mut().write_message(GamepadConnectionEvent::new(self.pad, connection));
        self.game.frames(2);
    }

    fn set(&mut self, button: GamepadButton, value: f32) -> &mut Self {
        self.game
            .app
            .world_mut()
            .write_message(RawGamepadEvent::from(RawGamepadButtonChangedEvent::new(self.pad, button, value)));
        self.game.frames(2);
        self
    }

    fn press(&mut self, button: GamepadButton) -> &mut Self {
        self.set(button, 1.0).set(button, 0.0)
    }

    fn shifted(&mut self, button: GamepadButton) -> &mut Self {
        self.set(LeftTrigger, 1.0).press(button).set(LeftTrigger, 0.0)
    }

    fn lean(&mut self, axis: GamepadAxis, value: f32, frames: u32) -> &mut Self {
        self.game
            .app
            .world_mut()
            .write_message(RawGamepadEvent::from(RawGamepadAxisChangedEvent::new(self.pad, axis, value)));
        self.game.frames(frames);
        self
    }

    fn tilt(&mut self, axis: GamepadAxis, value: f32, frames: u32) -> &mut Self {
        self.lean(axis, value, frames).lean(axis, 0.0, 1)
    }

    /// Each of the screen's buttons, with where it is and whether the D-pad is on it.
    fn buttons(&mut self) -> Vec<(String, Vec2, bool)> {
        let world = self.game.app.world_mut();
        let mut buttons =
            world.query_filtered::<(&Name, &UiGlobalTransform, &Outline), With<bevy::ui_widgets::Button>>();
        buttons
            .iter(world)
            .map(|(name, place, outline)| (name.to_string(), place.translation, outline.width == px(4)))
            .collect()
    }

    /// Makes its way to a button with the D-pad, as a player who sees the screen would, and presses it.
    fn choose(&mut self, label: &str) -> &mut Self {
        let mut visited = Vec::new();
        for _ in 0..120 {
            let buttons = self.buttons();
            let (here, from, _) = buttons.iter().find(|button| button.2).expect("a button is marked").clone();
            if here == label {
                return self.press(South);
            }
            let way =
                buttons.iter().find(|button| button.0 == label).unwrap_or_else(|| panic!("no button {label:?}")).1
                    - from;
            let [across, along] =
                [if way.x > 0.0 { DPadRight } else { DPadLeft }, if way.y > 0.0 { DPadDown } else { DPadUp }];
            let tries = visited.iter().filter(|name| **name == here).count();
            let order = if way.y.abs() > 8.0 { [along, across, DPadDown] } else { [across, DPadDown, DPadUp] };
            self.press(order[tries % 3]);
            visited.push(here);
        }
        panic!("the D-pad does not lead to {label:?}: {visited:?}");
    }
}

#[test]
fn a_gamepad_alone_walks_looks_builds_and_undoes() {
    let mut pad = Pad::connected();
    assert!(pad.tilt(GamepadAxis::LeftStickY, -1.0, 20).game.frames(20).feet().z > 10.0);
    assert!(pad.tilt(GamepadAxis::RightStickY, -0.7, 10).game.player::<Body>().pitch < -0.3);
    assert!(pad.press(RightTrigger).press(RightTrigger2).game.shows("RT"), "hints name its buttons");
    pad.shifted(North).choose("Teal").press(North).choose("ladder").press(East).press(DPadRight).press(RightTrigger2);
    let kinds = |pad: &mut Pad| Vec::from_iter(pad.game.placed().into_iter().map(|(kind, _)| kind));
    assert_eq!(kinds(&mut pad), ["cube", "ladder"]);
    assert_eq!(pad.game.blocks()[1].colour, crate::game::colours::PALETTE[5].1);
    assert_eq!(kinds(pad.press(DPadLeft).press(East).press(LeftTrigger2)).len(), 0);
    assert_eq!(kinds(pad.press(DPadLeft)), ["cube"]);
}

#[test]
fn a_gamepad_lays_a_wall_and_builds_from_the_orbit_view() {
    let mut pad = Pad::connected();
    pad.press(Select)
        .choose("Wall")
        .set(RightTrigger2, 1.0)
        .tilt(GamepadAxis::RightStickX, 0.8, 12)
        .press(DPadUp)
        .set(RightTrigger2, 0.0);
    assert!(pad.game.was_told("Laid") && pad.game.placed().iter().any(|(_, at)| at[1] == 4));
    pad.press(East).press(East).shifted(West).game.frames(40);
    pad.tilt(GamepadAxis::LeftStickY, -1.0, 8).press(RightTrigger2);
    assert!(pad.game.player::<View>().is_orbiting() && pad.game.placed().iter().any(|(kind, _)| kind == "house"));
}

#[test]
fn a_gamepad_raises_and_lowers_land_and_starts_on_an_island() {
    let mut pad = Pad::connected();
    let stroke = |pad: &mut Pad, frames| {
        pad.set(RightTrigger2, 1.0).game.frames(frames);
        pad.set(RightTrigger2, 0.0).game.build().count()
    };
    let raised = stroke(pad.press(Select).choose("Land"), 30);
    assert!(stroke(pad.press(West), 10) < raised);
    assert_eq!(pad.press(DPadLeft).game.build().count(), raised);
    assert_eq!(pad.press(DPadLeft).game.build().count(), 0);

    pad.press(Start).choose("New…").choose("Island").choose("Roll the dice").choose("Start").game.wait_for_disk();
    assert!(pad.game.frames(5).build().sea() > 0);
}

#[test]
fn a_gamepad_alone_names_saves_deletes_and_changes_settings() {
    let mut pad = Pad::connected();
    pad.press(Start)
        .choose("Save as…")
        .choose("h")
        .choose("u")
        .choose("t")
        .choose("Save")
        .game
        .until_told("Saved Hut.ron");
    pad.press(Start).choose("Builds…").game.wait_for_disk();
    pad.choose("yard: more").choose("Delete").game.wait_for_disk();
    pad.choose("Bring back yard").game.until_told("The build is back");
    pad.press(East).choose("Settings…").choose("Volume −").choose("Keys and buttons…");
    pad.choose("Full screen: Gamepad").shifted(LeftTrigger2).choose("Done").press(East).press(East);
    let settings = pad.shifted(LeftTrigger2).game.saved_settings();
    assert_eq!((settings.volume, settings.full_screen, pad.game.screen()), (60, true, Screen::Scene));
}

#[test]
fn every_screen_of_the_menu_can_be_entered_and_left_with_a_gamepad() {
    let mut pad = Pad::connected();
    for (label, way_out) in [
        ("New…", "Cancel"),
        ("Export…", "Cancel"),
        ("Grow the yard…", "Done"),
        ("Time of day…", "Done"),
        ("Sea level…", "Done"),
        ("Controls", "Done"),
        ("Builds…", "Close"),
    ] {
        assert_ne!(pad.press(Start).choose(label).game.screen(), Screen::Menu);
        if pad.choose(way_out).game.screen() == Screen::Menu {
            pad.press(East);
        }
        assert_eq!(pad.game.screen(), Screen::Scene, "{label}");
    }
}

#[test]
fn a_gamepad_that_is_pulled_out_stops_the_player() {
    let mut pad = Pad::connected();
    pad.shifted(South).set(South, 1.0).lean(GamepadAxis::LeftStickY, 1.0, 10).connect(GamepadConnection::Disconnected);
    let stopped = pad.game.frames(60).feet();
    assert!(
        stopped.y > 0.5 && pad.game.frames(20).feet().abs_diff_eq(stopped, 1e-3) && pad.game.was_told("disconnected")
    );
}

#[test]
fn a_gamepad_pins_a_door_and_looks_inside_from_above() {
    let mut pad = Pad::connected();
    pad.tilt(GamepadAxis::RightStickY, -0.7, 6).press(North).choose("house").press(East).press(RightTrigger2);
    pad.press(Select).choose("Doors").press(RightTrigger2);
    assert!(!pad.game.blocks()[0].pinned.is_empty(), "{:?}", pad.game.placed());
    assert!(pad.press(East).shifted(West).press(South).game.frames(5).shows("roofs on"));
}

#[test]
fn a_gamepad_alone_builds_a_room_with_its_sticks_swapped() {
    let mut pad = Pad::connected();
    pad.press(Start).choose("Settings…").choose("Swap the sticks").press(East).press(East);
    pad.press(Select).choose("Room").tilt(GamepadAxis::LeftStickY, -0.5, 10).press(RightTrigger2);
    assert!(pad.game.player::<Body>().pitch < -0.2 && pad.game.shows("build the room"));
    pad.tilt(GamepadAxis::LeftStickX, 0.7, 20).press(DPadDown).press(RightTrigger2);
    assert!(pad.game.count_of("floorboards") >= 36 && pad.game.build().extent().unwrap().size.y == 5);
}

#[test]
fn the_shift_moves_to_another_button_and_its_own_button_takes_an_action() {
    let mut pad = Pad::connected();
    pad.press(Start).choose("Settings…").choose("Keys and buttons…");
    pad.choose("Hold for a second use: Gamepad").shifted(Mode).game.frames(2);
    assert!(pad.game.shows("Mode+Start") && !pad.game.shows("LB+Start"));
    pad.choose("Full screen: Gamepad").press(LeftTrigger).choose("Done").press(East).press(East);
    assert!(pad.press(LeftTrigger).game.saved_settings().full_screen);
    assert!(pad.set(Mode, 1.0).press(South).set(Mode, 0.0).game.player::<Body>().flying);
}

#[test]
fn no_shift_locks_a_gamepad_out_of_the_menus_and_they_take_buttons_of_the_players_choice() {
    let mut pad = Pad::connected();
    pad.press(Start).choose("Settings…").choose("Keys and buttons…");
    pad.choose("Hold for a second use: Gamepad").press(South);
    pad.choose("Press the marked button: Gamepad").press(West).choose("Done").press(East);
    assert_eq!(pad.game.saved_settings().bindings["pad_shift"], ["PadSouth"]);
    assert_eq!(pad.game.screen(), Screen::Menu);
    assert_ne!(pad.press(West).game.screen(), Screen::Menu);
}
