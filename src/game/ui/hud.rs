//! The crosshair, and a line in the corner that says which build this is and what is going on.

use std::time::Duration;

use bevy::prelude::*;

use super::widgets::*;
use crate::game::Step;
use crate::game::hand::Hand;
use crate::game::saving::Disk;
use crate::game::scene::Sections;
use crate::game::screen::Screen;
use crate::game::symmetry::Symmetry;
use crate::game::viewpoint::Orbit;
use crate::game::yard::Yard;

/// Work that is over sooner than this is not worth a flash of text.
const PATIENCE: Duration = Duration::from_millis(400);

pub(super) fn plugin(app: &mut App) {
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

fn show_crosshair(
    screen: Res<State<Screen>>,
    orbit: Res<Orbit>,
    mut crosshair: Single<&mut Visibility, With<Crosshair>>,
) {
    crosshair.set_if_neq(if *screen == Screen::Scene && !orbit.is_on() {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    });
}

fn show_status(
    (yard, hand, orbit, time): (Res<Yard>, Res<Hand>, Res<Orbit>, Res<Time<Real>>),
    (disk, sections, symmetry): (Res<Disk>, Res<Sections>, Res<Symmetry>),
    mut status: Single<&mut Text, With<Status>>,
    mut drawing_for: Local<Duration>,
) {
    *drawing_for = if sections.pending() > 0 { *drawing_for + time.delta() } else { Duration::ZERO };
    let activity = match disk.progress() {
        Some((label, lasted)) if lasted > PATIENCE => format!("{label}… {} s", lasted.as_secs()),
        _ if *drawing_for > PATIENCE => format!("Drawing… {} parts to go", sections.pending()),
        _ if orbit.is_on() => "Orbit view  ·  X tools  ·  V to walk  ·  F1 help".to_owned(),
        _ => format!("{}  ·  X tools  ·  V orbit view  ·  F1 help", hand.mode.name()),
    };
    let unsaved = if yard.has_unsaved_work() { " (unsaved)" } else { "" };
    let gravity = if yard.build().gravity() { "  ·  Gravity" } else { "" };
    let mirror = if symmetry.0.is_some() { "  ·  Mirror" } else { "" };
    status.set_if_neq(Text(format!("{}{unsaved}{gravity}{mirror}  ·  {activity}", shortened(&yard.name, 32))));
}
