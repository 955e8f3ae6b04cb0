//! The figures that F3 shows.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;

use crate::build::Build;
use crate::game::hand::Aim;
use crate::game::input::Action;
use crate::game::player::{Body, OfPlayer};
use crate::game::scene::{DrawLists, Preset, Sections};
use crate::game::session::StandingBuild;
use crate::game::step::Step;
use crate::game::ui::widgets::*;
use crate::rules::stack::{Stack, stacks};
use crate::space::Cell;
use crate::text::counted;

/// The frame rate is averaged over this period.
const PERIOD: Duration = Duration::from_secs(2);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, (toggle, count_frames.pipe(show)).chain().in_set(Step::Show));
}

#[derive(Component)]
struct Statistics;

fn spawn(mut commands: Commands) {
    let corner =
        Node { position_type: PositionType::Absolute, right: px(12), top: px(12), ..padded(default(), 10.0, 6.0) };
    commands.spawn((Statistics, corner, BackgroundColor(SMOKE), Visibility::Hidden, children![text("", 14.0, PAPER)]));
}

fn toggle(mut actions: MessageReader<Action>, mut panel: Single<&mut Visibility, With<Statistics>>) {
    if actions.read().any(|action| *action == Action::Statistics) {
        panel.toggle_inherited_hidden();
    }
}

/// Counts frames, and returns the frame rate once in each period.
fn count_frames(time: Res<Time<Real>>, mut frames: Local<u32>, mut lasted: Local<Duration>) -> Option<f32> {
    *frames += 1;
    *lasted += time.delta();
    (*lasted >= PERIOD).then(|| std::mem::take(&mut *frames) as f32 / std::mem::take(&mut *lasted).as_secs_f32())
}

/// What the figures are taken from.
#[derive(SystemParam)]
struct Sources<'w, 's> {
    build: StandingBuild<'w>,
    sections: Res<'w, Sections>,
    lists: Res<'w, DrawLists>,
    body: OfPlayer<'w, 's, &'static Body>,
    aim: OfPlayer<'w, 's, &'static Aim>,
    preset: Res<'w, Preset>,
    adapter: Option<Res<'w, RenderAdapterInfo>>,
}

fn show(
    In(new_rate): In<Option<f32>>,
    Sources { build, sections, lists, body, aim, preset, adapter }: Sources,
    panel: Single<(&Visibility, &Children), With<Statistics>>,
    mut texts: Query<&mut Text>,
    mut rate: Local<f32>,
) {
    *rate = new_rate.inspect(|rate| debug!("{rate:.1} frames a second")).unwrap_or(*rate);
    let (visibility, children) = *panel;
    if *visibility == Visibility::Hidden {
        return;
    }
    let adapter = adapter.as_ref().map_or("no adapter", |adapter| &adapter.name);
    let mut lines = vec![
        format!("{:.0} frames a second", *rate),
        format!("{} blocks, {} triangles", build.count(), sections.triangles()),
        format!("Drawing {} triangles in {}", 2 * lists.camera.quad_count(), counted(lists.camera.draws.len(), "call")),
        format!("{} of {} parcels in use", build.parcels().count(), build.size().element_product()),
        format!("Standing in cell {}", Cell::containing(body.feet)),
        format!("{:?} preset on {adapter}", preset.0),
    ];
    let aimed = aim.block().map(|block| {
        let room = block.room(build.catalog());
        Cell::containing(aim.point).0.clamp(room.min.0, room.end() - 1)
    });
    lines.extend(aimed.or(aim.air.map(|cell| cell.0)).into_iter().flat_map(|at| describe_column(&build, at.x, at.z)));
    if let Some(mut text) = texts.iter_many_mut(children).fetch_next() {
        text.set_if_neq(Text(lines.join("\n")));
    }
}

/// A line for each of a column's stacks, the highest first.
fn describe_column(build: &Build, x: i32, z: i32) -> Vec<String> {
    const MAX_NAMES: usize = 6;
    let line = |Stack { base, height, room, blocks }: &Stack| {
        let names: Vec<_> = blocks.iter().take(MAX_NAMES).map(|block| build.catalog()[block.kind].name()).collect();
        let more = if blocks.len() > MAX_NAMES { ", …" } else { "" };
        format!("  from {base}: height {height}, room {room}   {}{more}", shortened(&names.join(", "), 60))
    };
    let stacks = stacks(build, x, z);
    let heading = format!("Column ({x}, {z}) has {}", counted(stacks.len(), "stack"));
    [heading].into_iter().chain(stacks.iter().take(2 * MAX_NAMES).rev().map(line)).collect()
}
