//! The window's title and mode, and its lower frame rate while the player is in another window.

use std::time::Duration;

use bevy::prelude::*;
use bevy::window::{MonitorSelection, OnMonitor, PresentMode, WindowMode};
use bevy::winit::{UpdateMode, WinitSettings};

use crate::game::input::{Action, Controls};
use crate::game::preferences::Preferences;
use crate::game::saving::{BuildFile, FileQueue};
use crate::game::scene::Sections;
use crate::game::session::{CurrentBuild, SessionLink};
use crate::game::step::Step;

/// The time between frames while idle. It is short enough to notice an edited pack.
const IDLE_FRAME: Duration = Duration::from_millis(400);
/// How many quiet frames pass before the game idles, because a change takes a few frames to be drawn.
const GRACE_FRAMES: u32 = 30;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(outlive_monitor);
    let apply = apply_settings.run_if(resource_changed::<Preferences>);
    app.add_systems(
        Update,
        (
            set_title.run_if(resource_changed::<CurrentBuild>.or_eager(resource_changed::<BuildFile>)),
            switch_full_screen,
            apply,
            idle,
        )
            .chain()
            .in_set(Step::Show),
    );
}

/// Bevy despawns a window together with the monitor that it is on (bevy#24867), so unplugging that would end the game.
fn outlive_monitor(linked: On<Insert, OnMonitor>, mut commands: Commands) {
    commands.entity(linked.entity).try_remove::<OnMonitor>();
}

fn set_title(build: Res<CurrentBuild>, file: Res<BuildFile>, mut window: Single<&mut Window>) {
    let name: String = file.name.chars().filter(|c| !c.is_control()).take(80).collect();
    let title = format!("{}{name} - Blockyard", if file.has_unsaved_work(&build) { "*" } else { "" });
    window.reborrow().map_unchanged(|window| &mut window.title).set_if_neq(title);
}

fn switch_full_screen(mut actions: MessageReader<Action>, mut preferences: ResMut<Preferences>) {
    if actions.read().any(|action| *action == Action::FullScreen) {
        preferences.0.full_screen ^= true;
    }
}

fn apply_settings(preferences: Res<Preferences>, mut window: Single<&mut Window>) {
    let settings = &preferences.0;
    window.present_mode = if settings.vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync };
    window.mode = if settings.full_screen {
        WindowMode::BorderlessFullscreen(MonitorSelection::Current)
    } else {
        WindowMode::Windowed
    };
}

fn idle(
    controls: Res<Controls>,
    queue: Res<FileQueue>,
    link: Res<SessionLink>,
    sections: Res<Sections>,
    mut pace: If<ResMut<WinitSettings>>,
    mut quiet_frames: Local<u32>,
) {
    let is_busy = !controls.is_away() || !queue.is_idle() || !link.is_idle() || sections.pending() > 0;
    *quiet_frames = if is_busy { 0 } else { quiet_frames.saturating_add(1) };
    pace.unfocused_mode =
        if *quiet_frames > GRACE_FRAMES { UpdateMode::reactive_low_power(IDLE_FRAME) } else { UpdateMode::Continuous };
}
