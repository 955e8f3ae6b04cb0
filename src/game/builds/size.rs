//! The screens for choosing the size of a new build, and for growing the open build.

use bevy::prelude::*;
use bevy::ui_widgets::{Activate, observe};

use crate::build::MAX_PARCELS;
use crate::edit::Edit;
use crate::files::SAMPLES;
use crate::game::player::{Body, OfPlayer};
use crate::game::saving::{Destination, FileTask};
use crate::game::screen::Screen;
use crate::game::session::CurrentBuild;
use crate::game::step::Step;
use crate::game::ui::widgets::*;
use crate::space::{CELL, PARCEL, Side};

const AXES: [(&str, usize); 3] = [("Width", 0), ("Depth", 2), ("Height", 1)];

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(NewSize(IVec3::ONE));
    app.add_systems(OnEnter(Screen::New), new).add_systems(OnEnter(Screen::Grow), grow);
    app.add_systems(Update, show_lengths.in_set(Step::Show));
}

/// The size chosen for a new build, in parcels.
#[derive(Resource)]
struct NewSize(IVec3);

/// A text that shows the length of the new build, or of the open build, along this axis.
#[derive(Component)]
struct Length(usize);

fn length((name, axis): (&'static str, usize)) -> impl Bundle {
    let cell = |width| Node { width: px(width), height: px(24), ..default() };
    (row(0.0), children![(text(name, 17.0, INK), cell(70)), (Length(axis), bold("", 17.0, INK), cell(64))])
}

fn new(mut commands: Commands) {
    let stepper = |(name, axis): (&'static str, usize)| {
        let changes = |sign: &'static str, by: i32| {
            let step = move |_: On<Activate>, mut size: ResMut<NewSize>| {
                size.0[axis] = (size.0[axis] + by).clamp(1, MAX_PARCELS)
            };
            (named_button(format!("{name} {sign}"), sign, Look::Plain), observe(step))
        };
        (row(6.0), children![length((name, axis)), changes("−", -1), changes("+", 1)])
    };
    let start = |_: On<Activate>, size: Res<NewSize>, mut tasks: MessageWriter<FileTask>| {
        tasks.write(FileTask::LeaveFor(Destination::Empty(size.0)));
    };
    let samples = SAMPLES
        .into_iter()
        .map(|sample| (button(sample.name, Look::Plain), sends(FileTask::LeaveFor(Destination::New(sample)))));
    let contents = children![
        title("New build"),
        (column(6.0), Children::spawn(SpawnIter(AXES.into_iter().map(stepper)))),
        (button("Empty yard", Look::Primary), observe(start)),
        note("Or start from a sample:"),
        (Node { flex_wrap: FlexWrap::Wrap, ..row(6.0) }, Children::spawn(SpawnIter(samples))),
        cancel(),
    ];
    commands.spawn(modal(Screen::New, 330.0, contents));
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
        note("Each click adds 16 m, up to 256 m. The workshop stays at the north-west corner."),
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
    size: Res<NewSize>,
    build: Res<CurrentBuild>,
    screen: Res<State<Screen>>,
    mut lengths: Query<(&Length, &mut Text)>,
) {
    let parcels = if *screen == Screen::New { size.0 } else { build.size() };
    for (&Length(axis), mut text) in &mut lengths {
        text.set_if_neq(Text(format!("{} m", (parcels[axis] * PARCEL) as f32 * CELL)));
    }
}
