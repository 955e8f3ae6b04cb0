//! The screen for growing the open build, and the lengths that it and the screen for a new build show.

use bevy::prelude::*;

use super::new::NewPlot;
use crate::edit::Edit;
use crate::game::player::{Body, OfPlayer};
use crate::game::screen::Screen;
use crate::game::session::CurrentBuild;
use crate::game::step::Step;
use crate::game::ui::widgets::*;
use crate::space::{CELL, PARCEL, Side};

pub(super) const AXES: [(&str, usize); 3] = [("Width", 0), ("Depth", 2), ("Height", 1)];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Grow), grow);
    app.add_systems(Update, show_lengths.in_set(Step::Show));
}

/// A text that shows the length of the new build, or of the open build, along this axis.
#[derive(Component)]
struct Length(usize);

pub(super) fn length((name, axis): (&'static str, usize)) -> impl Bundle {
    let cell = |width| Node { width: px(width), height: px(24), ..default() };
    (row(0.0), children![(text(name, 17.0, INK), cell(70)), (Length(axis), bold("", 17.0, INK), cell(64))])
}

/// Spawns the screen for growing the build. Few players know where north is, so each side is also named relative to the
/// direction in which the player looks.
fn grow(mut commands: Commands, body: OfPlayer<&Body>) {
    let ahead = Side::facing(Quat::from_rotation_y(body.yaw) * Vec3::NEG_Z);
    let grows = |side: Side, bearing: &'static str| {
        (
            named_button(
                format!("{side:?}"),
                format!("{bearing} ({})", format!("{side:?}").to_lowercase()),
                Look::Plain,
            ),
            requests(Edit::Grow(side)),
        )
    };
    let contents = children![
        title("Grow the yard"),
        (column(4.0), Children::spawn(SpawnIter(AXES.into_iter().map(length)))),
        note("Each click adds 16 m, up to 1,024 m across and 256 m high. The workshop stays at the north-west corner."),
        grows(ahead, "Ahead"),
        (
            row(9.0),
            children![grows(ahead.turned_about(Side::Up), "Left"), grows(ahead.turned_about(Side::Down), "Right")]
        ),
        grows(ahead.opposite(), "Behind"),
        (button("Up", Look::Plain), requests(Edit::Grow(Side::Up))),
        (button("Done", Look::Primary), opens(Screen::Scene)),
    ];
    commands.spawn(aside(Screen::Grow, 340.0, contents));
}

fn show_lengths(
    new: Res<NewPlot>,
    build: Res<CurrentBuild>,
    screen: Res<State<Screen>>,
    mut lengths: Query<(&Length, &mut Text)>,
) {
    let parcels = if *screen == Screen::New { new.plot.parcels } else { build.size() };
    for (&Length(axis), mut text) in &mut lengths {
        text.set_if_neq(Text(format!("{} m", (parcels[axis] * PARCEL) as f32 * CELL)));
    }
}
