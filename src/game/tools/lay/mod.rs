//! The line, wall and box tools, which lay many of the held kind at once.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::drag::{self, Drag};
use super::heights::Heights;
use super::{AddTool, ToolUse, dimensions, using};
use crate::build::{Block, Build};
use crate::edit::{Edit, Layout, Shape};
use crate::game::hand::{ActiveTool, Aim, Hand, HeldBlockUse, Landing, Tool, ToolGroup};
use crate::game::hints::{Hint, HintSource, Hints};
use crate::game::input::{Action, Controls, Cue};
use crate::game::player::OfPlayer;
use crate::game::scene::{CHOSEN, Outlines, REFUSED};
use crate::game::session::{CurrentBuild, EditPreview};
use crate::game::step::Step;
use crate::rules::carry::NoPlace;
use crate::space::{CELL, Cell, Side};
use crate::text::counted;

const LINE: Tool = Tool {
    name: "Line",
    purpose: "Drag to lay a line of blocks",
    icon: Some(include_str!("line.ron")),
    group: ToolGroup::Lay,
    held_block: HeldBlockUse::CarriedMaterial,
    actions: &[Action::Click, Action::Remove],
};
const WALL: Tool = Tool { name: "Wall", purpose: "Drag to raise a wall", icon: Some(include_str!("wall.ron")), ..LINE };
const BOX: Tool =
    Tool { name: "Box", purpose: "Drag to lay a floor or a solid box", icon: Some(include_str!("box.ron")), ..LINE };
const ALL: &[Tool] = &[LINE, WALL, BOX];

/// A wall's height before the wheel changes it, in cells.
const WALL_HEIGHT: i32 = 4;

pub(super) fn plugin(app: &mut App) {
    app.add_tool(LINE).add_tool(WALL).add_tool(BOX).add_tool_state::<LayoutDrag>(ALL);
    app.add_systems(Update, (lay.in_set(Step::UseTool), advise.in_set(HintSource::Tool)).run_if(using(ALL)));
}

#[derive(Component, Default)]
struct LayoutDrag {
    /// The drag from the first block's cell to the last's.
    drag: Option<Drag<Cell>>,
    /// The last block of the line or the wall that was laid before, which the next can go on from.
    last_end: Option<Block>,
}

/// The components of the local player that decide what is laid.
#[derive(QueryData)]
#[query_data(mutable)]
struct Layer {
    tool: Ref<'static, ActiveTool>,
    hand: &'static Hand,
    landing: &'static Landing,
    heights: &'static mut Heights,
    state: &'static mut LayoutDrag,
}

/// Whether a tool keeps its height for this block. A line's height is its slope, and fences are seldom stacked.
fn keeps_its_height(tool: Tool, block: Block, build: &Build) -> bool {
    tool != LINE && build.catalog()[block.kind].solid().is_some()
}

fn layout(drag: Drag<Cell>, tool: Tool, block: Block, heights: &Heights, build: &Build) -> Layout {
    let (shape, usual) = match tool {
        _ if tool == WALL => (Shape::Wall, WALL_HEIGHT),
        _ if tool == BOX => (Shape::Box, 1),
        _ => (Shape::Line, 1),
    };
    let block_height = block.room(build.catalog()).size.y;
    let layers =
        if keeps_its_height(tool, block, build) { heights.layers(tool, usual, block_height).max(1) } else { 1 };
    // An aim that is less than a block to one side means a straight run.
    let (apart, size) = ((drag.to.0 - drag.from.0).abs(), block.room(build.catalog()).size);
    let is_straight = apart.cmplt(size) & BVec3::new(true, false, true) & BVec3::splat(shape != Shape::Box);
    let to = Cell(IVec3::select(is_straight, drag.from.0, drag.to.0));
    Layout::new(shape, block.moved_to(drag.from), to + IVec3::Y * block_height * (layers - 1 + drag.steps()))
}

/// The last end, if the block that is aimed at is in its column.
fn end_aimed_at(last_end: Option<Block>, aim: &Aim) -> Option<Cell> {
    let is_at =
        |end: &Block| aim.block().is_some_and(|aimed| aimed.kind == end.kind && aimed.at.0.xz() == end.at.0.xz());
    last_end.filter(is_at).map(|end| end.at)
}

fn lay(mut tool: ToolUse, mut keys: MessageReader<Action>, layer: OfPlayer<Layer>, mut controls: ResMut<Controls>) {
    let LayerItem { tool: active, hand, landing, mut heights, mut state } = layer.into_inner();
    let actions = tool.actions(active.0);
    if active.is_changed() || keys.read().any(|action| *action == Action::Undo) {
        *state = LayoutDrag::default();
    }
    let aimed = match landing {
        _ if let Some(end) = end_aimed_at(state.last_end, &tool.aim) => Ok(end),
        Landing::At(group, _) => Ok(group.cells().min),
        Landing::Refused { reason, .. } => Err(*reason),
        Landing::Nowhere => {
            drag::along_the_edge(state.drag, hand.material(), &tool.aim, &tool.build).ok_or(NoPlace::Outside)
        }
    };
    if let (Err(reason), None, true) = (aimed, state.drag, actions.contains(&Action::Click)) {
        tool.refuse(reason);
    }
    let finished = drag::follow(&mut state.drag, aimed.ok(), &actions, &mut controls);
    let Some((drag, block)) = finished.zip(hand.material()) else { return };
    // A second click on the end that a run would go on from ends the run.
    if state.last_end.take().is_some_and(|end| [drag.from, drag.to] == [end.at; 2]) {
        return;
    }
    let layout = layout(drag, active.0, block, &heights, &tool.build);
    let cells = layout.cells(&tool.build);
    if drag.steps() != 0 && cells.min.0.y == drag.from.0.y && keeps_its_height(active.0, block, &tool.build) {
        heights.remember(active.0, cells.size.y);
    }
    tool.link.send(Edit::Lay(layout));
    if active.0 != BOX && drag.to != drag.from {
        let end = layout.end(&tool.build);
        state.last_end = Some(block.moved_to(end));
        state.drag = actions.contains(&Action::Click).then(|| Drag::begun_at(end));
    }
}

/// How a run of long blocks misses the place that is aimed at, which is outlined if it does.
fn miss(layout: Layout, drag: Drag<Cell>, build: &Build, outlines: &mut Outlines) -> Option<Hint> {
    let (short, run) = ((drag.to.0 - layout.end(build).0).with_y(0), (drag.to.0 - drag.from.0).with_y(0));
    let side = Side::facing(run.as_vec3());
    let cells_short = Some(short.dot(side.step())).filter(|&cells| cells != 0)?;
    let end = layout.cells(build).beside(side);
    let missed = if cells_short > 0 { [0, cells_short - 1] } else { [-1, cells_short] }
        .map(|cells| end.shifted(side.step() * cells));
    outlines.through_walls(missed[0].union(missed[1]).bounds(), REFUSED);
    let way = if cells_short > 0 { "short" } else { "long" };
    Some(Hint::remark(format!("{} m too {way}", cells_short.abs() as f32 * CELL)))
}

fn advise(
    layer: OfPlayer<LayerReadOnly>,
    aim: OfPlayer<&Aim>,
    build: Res<CurrentBuild>,
    mut hints: ResMut<Hints>,
    mut preview: ResMut<EditPreview>,
    mut outlines: Outlines,
) {
    let (tool, state) = (layer.tool.0, layer.state);
    let Some((drag, block)) = state.drag.zip(layer.hand.material()) else {
        let start = match end_aimed_at(state.last_end, &aim) {
            Some(_) => "go on from this end".to_owned(),
            None => format!("start a {}", tool.name.to_lowercase()),
        };
        let others = [Hint::key(Cue::Slots, "of which block"), Hint::key(Action::Turn, "turn")];
        return hints.extend([Hint::key(Cue::Drag, start)].into_iter().chain(others));
    };
    let layout = layout(drag, tool, block, layer.heights, &build);
    let (cells, is_going_on) = (layout.cells(&build), state.last_end.is_some_and(|end| end.at == drag.from));
    outlines.through_walls(cells.bounds(), CHOSEN);
    if is_going_on && drag.to == drag.from {
        return hints.extend([Hint::remark("aim further to go on"), Hint::key(Action::Remove, "stop")]);
    }
    preview.show(Edit::Lay(layout), cells.volume());
    hints.push(match preview.verdict() {
        Some(Err(refusal)) => Hint::remark(refusal),
        Some(Ok(count)) => Hint::key(Cue::LetGo, format!("lay {}: {}", counted(count, "block"), dimensions(cells))),
        None => Hint::key(Cue::LetGo, format!("lay it: {}", dimensions(cells))),
    });
    if block.room(build.catalog()).size.xz().max_element() > 2 {
        hints.extend(miss(layout, drag, &build, &mut outlines));
    }
    hints.extend([
        Hint::key(Cue::Wheel, "height"),
        Hint::key(Action::Remove, if is_going_on { "stop" } else { "cancel" }),
    ]);
}
