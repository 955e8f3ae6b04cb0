//! The line, wall and box tools, which lay many of the held kind at once.

use bevy::prelude::*;

use super::drag::{self, Drag};
use super::{AddTool, ToolUse, dimensions, using};
use crate::build::Build;
use crate::edit::{Edit, Layout, Shape};
use crate::game::hand::{ActiveTool, Hand, HeldBlockUse, Landing, Tool};
use crate::game::hints::{Hint, HintSource, Hints};
use crate::game::input::{Action, Controls, Cue};
use crate::game::player::OfPlayer;
use crate::game::scene::{CHOSEN, Outlines};
use crate::game::session::{CurrentBuild, EditPreview};
use crate::game::step::Step;
use crate::rules::carry::NoPlace;
use crate::space::Cell;
use crate::text::counted;

const LINE: Tool = Tool {
    name: "Line",
    purpose: "Drag to lay a line of blocks",
    icon: Some(include_str!("line.ron")),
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

/// The drag from the first block's cell to the last's.
#[derive(Component, Default)]
struct LayoutDrag(Option<Drag<Cell>>);

fn layout(drag: Drag<Cell>, tool: Tool, hand: &Hand, build: &Build) -> Option<Layout> {
    let (_, shape) = ALL.iter().zip([Shape::Line, Shape::Wall, Shape::Box]).find(|(own, _)| **own == tool)?;
    let block = hand.material()?;
    let block_height = block.room(build.catalog()).size.y;
    let is_stackable = build.catalog()[block.kind].solid().is_some();
    let usual_layers = if shape == Shape::Wall && is_stackable { (WALL_HEIGHT / block_height - 1).max(0) } else { 0 };
    let layers_above = usual_layers + drag.notches.clamp(-512.0, 512.0) as i32;
    Some(Layout::new(shape, block.moved_to(drag.from), drag.to + IVec3::Y * block_height * layers_above))
}

fn lay(
    mut tool: ToolUse,
    active: OfPlayer<&ActiveTool>,
    hand: OfPlayer<&Hand>,
    landing: OfPlayer<&Landing>,
    mut drag: OfPlayer<&mut LayoutDrag>,
    mut controls: ResMut<Controls>,
) {
    let actions = tool.actions(active.0);
    let aimed = match *landing {
        Landing::At(group, _) => Ok(group.cells().min),
        Landing::Refused { reason, .. } => Err(*reason),
        Landing::Nowhere => Err(NoPlace::Outside),
    };
    if let (Err(reason), None, true) = (aimed, drag.0, actions.contains(&Action::Click)) {
        tool.refuse(reason);
    }
    let finished = drag::follow(&mut drag.0, aimed.ok(), &actions, &mut controls);
    if let Some(layout) = finished.and_then(|drag| layout(drag, active.0, &hand, &tool.build)) {
        tool.link.send(Edit::Lay(layout));
    }
}

fn advise(
    tool: OfPlayer<&ActiveTool>,
    hand: OfPlayer<&Hand>,
    drag: OfPlayer<&LayoutDrag>,
    build: Res<CurrentBuild>,
    mut hints: ResMut<Hints>,
    mut preview: ResMut<EditPreview>,
    mut outlines: Outlines,
) {
    let Some(layout) = drag.0.and_then(|drag| layout(drag, tool.0, &hand, &build)) else {
        let start = Hint::key(Cue::Drag, format!("start a {}", tool.name.to_lowercase()));
        return hints.extend([start, Hint::key(Cue::Slots, "of which block"), Hint::key(Action::Turn, "turn")]);
    };
    let cells = layout.cells(&build);
    outlines.through_walls(cells.bounds(), CHOSEN);
    preview.show(Edit::Lay(layout), cells.volume());
    let outcome = match preview.verdict() {
        Some(Err(refusal)) => Hint::remark(refusal),
        Some(Ok(count)) => Hint::key(Cue::LetGo, format!("lay {}: {}", counted(count, "block"), dimensions(cells))),
        None => Hint::key(Cue::LetGo, format!("lay it: {}", dimensions(cells))),
    };
    hints.extend([outcome, Hint::key(Cue::Wheel, "height"), Hint::key(Action::Remove, "cancel")]);
}
