//! The screen for starting a new build: its landscape, its size and its seed, or else a sample.

use bevy::prelude::*;
use bevy::ui_widgets::{Activate, observe};

use super::size::{AXES, length};
use super::thumbnails::{Subject, framed_picture};
use crate::files::{Plot, SAMPLES};
use crate::game::saving::{Destination, FileTask};
use crate::game::screen::Screen;
use crate::game::step::Step;
use crate::game::ui::widgets::*;
use crate::rules::land::Landscape;
use crate::solver::scramble;

const TILE: f32 = 148.0;
/// Without this, the layout makes room for a picture at its full height.
const TILE_HEIGHT: f32 = 118.0;
/// The dice give seeds below this, which are short enough to tell a friend.
const SEEDS: u64 = 10_000;

pub(super) fn plugin(app: &mut App) {
    let plot = Plot { landscape: Landscape::Lawn, parcels: Landscape::Lawn.usual_size(), seed: 1 };
    app.insert_resource(NewPlot { plot, has_chosen_size: false }).add_systems(OnEnter(Screen::New), spawn);
    app.add_systems(Update, show_choices.run_if(in_state(Screen::New)).in_set(Step::Show));
}

/// What the player has chosen so far.
#[derive(Resource)]
pub(super) struct NewPlot {
    pub plot: Plot,
    /// Until the player sets the size, it is the usual one for the landscape.
    has_chosen_size: bool,
}

impl NewPlot {
    /// The plot that choosing a landscape would give.
    fn with(&self, landscape: Landscape) -> Plot {
        let parcels = if self.has_chosen_size { self.plot.parcels } else { landscape.usual_size() };
        Plot { landscape, parcels, ..self.plot }
    }
}

/// Marks the button for a landscape, and the picture on it.
#[derive(Component, Clone, Copy)]
struct Offers(Landscape);

#[derive(Component)]
struct SeedLabel;

fn spawn(mut commands: Commands, new: Res<NewPlot>) {
    let tile = |landscape: Landscape| {
        let choose = move |_: On<Activate>, mut new: ResMut<NewPlot>| new.plot = new.with(landscape);
        let picture = (Offers(landscape), framed_picture(Subject::Plot(new.with(landscape)), TILE - 12.0));
        let node = Node {
            width: px(TILE),
            height: px(TILE_HEIGHT),
            min_width: px(0),
            overflow: Overflow::clip(),
            ..padded(column(2.0), 6.0, 6.0)
        };
        let contents = children![picture, bold(landscape.name(), 15.0, INK)];
        (Name::new(landscape.name()), Offers(landscape), Look::Plain, node, observe(choose), contents)
    };
    let stepper = |(name, axis): (&'static str, usize)| {
        let changes = |sign: &'static str, by: i32| {
            let step = move |_: On<Activate>, mut new: ResMut<NewPlot>| {
                new.plot.parcels[axis] = (new.plot.parcels[axis] + by).clamp(1, Landscape::WIDEST);
                new.has_chosen_size = true;
            };
            (named_button(format!("{name} {sign}"), sign, Look::Plain), observe(step))
        };
        (row(6.0), children![length((name, axis)), changes("−", -1), changes("+", 1)])
    };
    let roll = |_: On<Activate>, time: Res<Time<Real>>, mut new: ResMut<NewPlot>| {
        // The step is never a whole turn, so the seed always changes.
        new.plot.seed = (new.plot.seed + 1 + scramble(time.elapsed().as_nanos() as u64) % (SEEDS - 1)) % SEEDS;
    };
    let start = |_: On<Activate>, new: Res<NewPlot>, mut tasks: MessageWriter<FileTask>| {
        // A lawn has nothing for a seed to shape.
        let seed = if new.plot.landscape == Landscape::Lawn { 0 } else { new.plot.seed };
        tasks.write(FileTask::LeaveFor(Destination::Generated(Plot { seed, ..new.plot })));
    };
    let samples = SAMPLES
        .into_iter()
        .map(|sample| (button(sample.name, Look::Plain), sends(FileTask::LeaveFor(Destination::New(sample)))));
    let in_four_columns =
        Node { display: Display::Grid, grid_template_columns: RepeatedGridTrack::flex(4, 1.0), ..row(6.0) };
    let half = || Node { flex_grow: 1.0, flex_basis: px(0), ..column(6.0) };
    let dice = children![
        (button("Roll the dice", Look::Plain), observe(roll)),
        (SeedLabel, note("")),
        (button("Start", Look::Primary), observe(start)),
    ];
    let sizes = (half(), Children::spawn(SpawnIter(AXES.into_iter().map(stepper))));
    let contents = children![
        title("New build"),
        (
            Node { align_items: AlignItems::Stretch, ..row(8.0) },
            Children::spawn(SpawnIter(Landscape::ALL.map(tile).into_iter()))
        ),
        (Node { align_items: AlignItems::Stretch, ..row(24.0) }, children![sizes, (half(), dice)]),
        note("Or start from a sample:"),
        (in_four_columns, Children::spawn(SpawnIter(samples))),
        cancel(),
    ];
    commands.spawn(modal(Screen::New, 5.0 * TILE + 82.0, contents));
}

fn show_choices(
    new: Res<NewPlot>,
    mut buttons: Query<(&Offers, &mut Look)>,
    mut pictures: Query<(&Offers, &mut Subject)>,
    mut seed: Single<&mut Text, With<SeedLabel>>,
) {
    for (&Offers(landscape), mut look) in &mut buttons {
        look.set_if_neq(Look::chosen_if(landscape == new.plot.landscape));
    }
    for (&Offers(landscape), mut subject) in &mut pictures {
        subject.set_if_neq(Subject::Plot(new.with(landscape)));
    }
    seed.set_if_neq(Text(format!("Seed {}. The dice give other land.", new.plot.seed)));
}
