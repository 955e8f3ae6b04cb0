//! The crosshair, and a line in the corner that says which build this is and what is going on.

mod statistics;
mod underwater;

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::game::hand::Hand;
use crate::game::input::{Action, Bindings, Controls, Device};
use crate::game::player::{OfPlayer, View};
use crate::game::saving::{BuildFile, FileQueue};
use crate::game::scene::Sections;
use crate::game::screen::Screen;
use crate::game::session::{CurrentBuild, SessionLink};
use crate::game::step::Step;
use crate::game::ui::widgets::*;
use crate::rules::carry::Mode;

/// Background work is mentioned only after it has lasted this long, so that short jobs do not flash text.
const PROGRESS_DELAY: Duration = Duration::from_millis(400);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((statistics::plugin, underwater::plugin));
    app.add_systems(Startup, spawn).add_systems(Update, (show_status, show_crosshair).in_set(Step::Show));
}

#[derive(Component)]
struct Status;

#[derive(Component)]
struct Crosshair;

fn spawn(mut commands: Commands) {
    let dot =
        Node { width: px(8), height: px(8), border: px(1.5).all(), border_radius: BorderRadius::MAX, ..default() };
    commands.spawn((
        Crosshair,
        centred(),
        children![(dot, BackgroundColor(Color::WHITE), BorderColor::all(INK), Pickable::IGNORE)],
    ));
    let corner =
        Node { position_type: PositionType::Absolute, left: px(12), top: px(12), ..padded(default(), 10.0, 4.0) };
    commands.spawn((corner, BackgroundColor(SMOKE), children![(Status, text("", 14.0, PAPER))]));
}

/// Shows the crosshair. In the orbit view the crosshair serves as the gamepad's cursor.
fn show_crosshair(
    screen: Res<State<Screen>>,
    view: OfPlayer<&View>,
    scale: Res<UiScale>,
    controls: Res<Controls>,
    bindings: Res<Bindings>,
    window: Single<&Window>,
    crosshair: Single<(&mut Visibility, &mut UiTransform), With<Crosshair>>,
) {
    let (mut visibility, mut transform) = crosshair.into_inner();
    let pointer = controls.pointer().filter(|_| bindings.device == Device::Gamepad);
    visibility.set_if_neq(shown_if(*screen == Screen::Scene && (!view.is_orbiting() || pointer.is_some())));
    let offset = pointer.map_or(Vec2::ZERO, |pointer| (pointer - window.size() / 2.0) / scale.0);
    transform.set_if_neq(UiTransform::from_translation(Val2::px(offset.x, offset.y)));
}

/// The facts about the build and the player that the status line lists.
#[derive(SystemParam)]
struct Facts<'w, 's> {
    build: Res<'w, CurrentBuild>,
    file: Res<'w, BuildFile>,
    link: Res<'w, SessionLink>,
    hand: OfPlayer<'w, 's, &'static Hand>,
    view: OfPlayer<'w, 's, &'static View>,
}

fn show_status(
    Facts { build, file, link, hand, view }: Facts,
    time: Res<Time<Real>>,
    queue: Res<FileQueue>,
    sections: Res<Sections>,
    bindings: Res<Bindings>,
    mut status: Single<&mut Text, With<Status>>,
    mut drawing_for: Local<Duration>,
) {
    *drawing_for = if sections.pending() > 0 { *drawing_for + time.delta() } else { Duration::ZERO };
    let activity = match queue.progress() {
        Some((label, lasted)) if lasted > PROGRESS_DELAY => format!("{label}… {} s", lasted.as_secs()),
        _ if *drawing_for > PROGRESS_DELAY => {
            format!("Drawing… {} to go", crate::text::counted(sections.pending(), "part"))
        }
        _ => {
            let [tools, orbit, menu] =
                [Action::Tools, Action::Orbit, Action::Escape].map(|action| bindings.name(action));
            format!("{tools} tools  ·  {orbit} {}  ·  {menu} menu", if view.is_orbiting() { "walk" } else { "orbit" })
        }
    };
    let unsaved = if file.has_unsaved_work(&build) { " (unsaved)" } else { "" };
    let gravity = if build.gravity() { "  ·  Gravity" } else { "" };
    let mirror = if link.mirror.is_some() { "  ·  Mirror" } else { "" };
    let mode = if hand.mode == Mode::Carry && !view.is_orbiting() { "  ·  Carry Mode" } else { "" };
    status.set_if_neq(Text(format!("{}{unsaved}{gravity}{mirror}{mode}  ·  {activity}", shortened(&file.name, 32))));
}
