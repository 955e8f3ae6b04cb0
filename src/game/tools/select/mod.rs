//! The tool that selects a box or all that is connected, with the panel and the clipboard that act on that.

mod commands;
mod panel;
mod selection;

use bevy::prelude::*;
use selection::{Selected, Selection};

use super::drag::{self, Drag};
use super::{AddTool, ToolUse, dimensions, using};
use crate::build::Build;
use crate::game::hand::{Aim, HeldBlockUse, Tool};
use crate::game::hints::{Hint, HintSource, Hints};
use crate::game::input::{Action, Controls, Cue};
use crate::game::player::OfPlayer;
use crate::game::scene::{CHOSEN, Outlines};
use crate::game::screen::Screen;
use crate::game::session::CurrentBuild;
use crate::game::step::Step;
use crate::space::CellBox;
use crate::text::counted;

const SELECT: Tool = Tool {
    name: "Select",
    purpose: "Move, copy, fill, paint or delete many blocks",
    icon: Some(include_str!("icon.ron")),
    held_block: HeldBlockUse::HiddenMaterial,
    actions: &[Action::Click, Action::Remove, Action::Use],
};

/// A selection of more blocks than this has only its box outlined.
const MAX_OUTLINED: usize = 600;

pub(super) fn plugin(app: &mut App) {
    app.add_tool(SELECT).add_tool_state::<BoxDrag>(&[SELECT]).add_tool_state::<Selection>(&[SELECT]);
    app.add_plugins((commands::plugin, panel::plugin));
    app.add_systems(Update, (select.in_set(Step::UseTool), advise.in_set(HintSource::Tool)).run_if(using(&[SELECT])));
    app.add_systems(Update, selection::follow_changes.in_set(Step::Settle));
}

#[derive(Component, Default)]
struct BoxDrag(Option<Drag<Corner>>);

/// One end of a drag: a free cell on the ground, or the cells of a block.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Corner {
    Ground(CellBox),
    Block(CellBox),
}

/// The box around both corners. A box that is drawn on the ground reaches up to the top of what stands in it.
fn dragged_cells(Drag { from, to, notches, .. }: Drag<Corner>, build: &Build) -> CellBox {
    let [a, b] = [from, to].map(|(Corner::Ground(cells) | Corner::Block(cells))| cells);
    let mut cells = a.union(b);
    if let (Corner::Ground(_), Corner::Ground(_)) = (from, to) {
        let has_blocks = |y: &i32| !build.is_vacant(cells.shifted(IVec3::Y * *y));
        cells.size.y = (0..build.cells().size.y).rfind(has_blocks).map_or(1, |top| top + 1);
    }
    cells.size.y = cells.size.y.saturating_add(notches as i32).clamp(1, build.cells().size.y - cells.min.0.y);
    cells
}

fn select(
    mut tool: ToolUse,
    mut drag: OfPlayer<&mut BoxDrag>,
    mut selection: OfPlayer<&mut Selection>,
    mut controls: ResMut<Controls>,
    mut screen: ResMut<NextState<Screen>>,
) {
    let (actions, aimed_block) = (tool.actions(SELECT), tool.aim.block());
    if actions.contains(&Action::Remove) && drag.0.is_none() && selection.0.is_some() {
        screen.set(panel::PANEL);
    }
    let ground = tool.aim.air.map(|cell| Corner::Ground(CellBox::new(cell, IVec3::ONE)));
    let corner = aimed_block.map(|block| Corner::Block(block.room(tool.build.catalog()))).or(ground);
    if corner.is_none() && drag.0.is_none() && actions.contains(&Action::Click) {
        tool.refuse("start inside the white line");
    }
    let chosen = match drag::follow(&mut drag.0, corner, &actions, &mut controls) {
        Some(finished) => Some(Selected::in_box(&tool.build, dragged_cells(finished, &tool.build))),
        None if actions.contains(&Action::Use) => aimed_block.map(|block| Selected::connected(&tool.build, block)),
        None => None,
    };
    match chosen {
        Some(Ok(selected)) => (drag.0, selection.0) = (None, Some(selected)),
        Some(Err(refusal)) => tool.refuse(refusal),
        None if drag.0.is_some() => selection.0 = None,
        None => {}
    }
}

fn advise(
    aim: OfPlayer<&Aim>,
    drag: OfPlayer<&BoxDrag>,
    selection: OfPlayer<&Selection>,
    build: Res<CurrentBuild>,
    mut hints: ResMut<Hints>,
    mut outlines: Outlines,
) {
    if let Some(cells) = drag.0.map(|drag| dragged_cells(drag, &build)) {
        outlines.through_walls(cells.bounds(), CHOSEN);
        let finish = Hint::key(Cue::LetGo, format!("select {}", dimensions(cells)));
        return hints.extend([finish, Hint::key(Cue::Wheel, "height"), Hint::key(Action::Remove, "cancel")]);
    }
    if let Some(selected) = &selection.0 {
        outlines.through_walls(selected.cells.bounds(), CHOSEN);
        let outlined = selected.blocks.iter().filter(|_| selected.count() <= MAX_OUTLINED);
        outlines.blocks(&build, outlined.flat_map(|group| group.blocks()), CHOSEN);
        hints.extend([
            Hint::remark(counted(selected.count(), "block")),
            Hint::key(Action::Remove, "move, fill, paint and more"),
            Hint::key(Action::Copy, "copy"),
        ]);
    } else {
        if let (Some(cell), None) = (aim.air, aim.block()) {
            outlines.around(CellBox::new(cell, IVec3::ONE).bounds(), CHOSEN);
        }
        hints.push(Hint::key(Cue::Drag, "select a box"));
    }
    hints.extend(aim.block().map(|_| Hint::key(Action::Use, "select all that is connected")));
}
