//! The tool that selects a box or all that is connected, with the panel and the clipboard that act on that.

mod commands;
mod moving;
mod panel;
mod repeat;
mod resize;
mod selection;

use bevy::prelude::*;
use resize::Resizing;
use selection::{Combination, Selected, Selection};

use super::drag::{self, Drag};
use super::modes::{ModeChoice, Modes};
use super::{AddTool, ToolUse, dimensions, using};
use crate::build::Build;
use crate::game::camera::Viewpoint;
use crate::game::hand::{Aim, HeldBlockUse, Tool, ToolGroup};
use crate::game::hints::{Hint, HintSource, Hints};
use crate::game::input::{Action, Controls, Cue};
use crate::game::player::OfPlayer;
use crate::game::scene::{CHOSEN, Outlines, REFUSED};
use crate::game::screen::Screen;
use crate::game::session::CurrentBuild;
use crate::game::step::Step;
use crate::space::CellBox;
use crate::text::counted;

const SELECT: Tool = Tool {
    name: "Select",
    purpose: "Move, copy, fill, paint or delete many blocks",
    icon: Some(include_str!("icon.ron")),
    group: ToolGroup::Arrange,
    held_block: HeldBlockUse::HiddenMaterial,
    actions: &[Action::Click, Action::Remove, Action::Use, Action::Turn],
};

/// A selection of more blocks than this has only its box outlined.
const MAX_OUTLINED: usize = 600;

pub(super) fn plugin(app: &mut App) {
    app.add_tool(SELECT).add_tool_state::<Selecting>(&[SELECT]).add_tool_state::<Selection>(&[SELECT, repeat::REPEAT]);
    app.add_plugins((commands::plugin, moving::plugin, panel::plugin, repeat::plugin));
    app.add_systems(Update, (select.in_set(Step::UseTool), advise.in_set(HintSource::Tool)).run_if(using(&[SELECT])));
    app.add_systems(Update, selection::follow_changes.in_set(Step::Settle));
}

/// What a drag does while there is a selection.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    New,
    Combine(Combination),
    Resize,
}

const MODES: [(&str, Mode); 4] = [
    ("New", Mode::New),
    ("Add", Mode::Combine(Combination::Add)),
    ("Take away", Mode::Combine(Combination::TakeAway)),
    ("Resize", Mode::Resize),
];

#[derive(Component, Default)]
struct Selecting {
    /// An index into [`MODES`].
    mode: usize,
    drag: Option<Drag<Corner>>,
    resizing: Resizing,
}

/// One end of a drag: a free cell on the ground, or the cells of a block.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Corner {
    Ground(CellBox),
    Block(CellBox),
}

fn aimed_corner(aim: &Aim, build: &Build) -> Option<Corner> {
    let ground = aim.air.map(|cell| Corner::Ground(CellBox::new(cell, IVec3::ONE)));
    aim.block().map(|block| Corner::Block(block.room(build.catalog()))).or(ground)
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
    viewpoint: Res<Viewpoint>,
    player: OfPlayer<(&mut Selecting, &mut Selection)>,
    mut controls: ResMut<Controls>,
    mut choice: ModeChoice,
    mut screen: ResMut<NextState<Screen>>,
) {
    let (mut selecting, mut selection) = player.into_inner();
    let (actions, aimed_block) = (tool.actions(SELECT), tool.aim.block());
    let is_dragging = selecting.drag.is_some() || selecting.resizing.drag.is_some();
    if actions.contains(&Action::Remove) && !is_dragging && selection.0.is_some() {
        screen.set(panel::PANEL);
    }
    let next: &[_] = if actions.contains(&Action::Turn) { &[Action::Use] } else { &[] };
    let index = if selection.0.is_some() { choice.after(next, selecting.mode, MODES.len()) } else { 0 };
    if index != selecting.mode {
        *selecting = Selecting { mode: index, ..default() };
    }
    let mode = MODES[index].1;
    let corner = aimed_corner(&tool.aim, &tool.build);
    if corner.is_none() && !is_dragging && mode != Mode::Resize && actions.contains(&Action::Click) {
        tool.refuse("start inside the white line");
    }
    let build: &Build = &tool.build;
    let chosen = match (mode, &selection.0) {
        (Mode::Resize, Some(old)) => {
            let resized = selecting.resizing.follow(old.cells, viewpoint.sight, &actions, &mut controls, build);
            resized.map(|cells| Selected::in_box(build, cells))
        }
        _ => {
            let dragged = drag::follow(&mut selecting.drag, corner, &actions, &mut controls);
            let connected = aimed_block.filter(|_| actions.contains(&Action::Use));
            let in_box = dragged.map(|drag| Selected::in_box(build, dragged_cells(drag, build)));
            in_box.or_else(|| connected.map(|block| Selected::connected(build, block)))
        }
    };
    let combined = |new: Selected| match (mode, &selection.0) {
        (Mode::Combine(combination), Some(old)) => old.combined(&new, combination, build),
        _ => Ok(new),
    };
    match chosen.map(|chosen| chosen.and_then(combined)) {
        Some(Ok(selected)) => (selecting.drag, selection.0) = (None, Some(selected)),
        Some(Err(refusal)) => tool.refuse(refusal),
        None if selecting.drag.is_some() && mode == Mode::New => selection.0 = None,
        None => {}
    }
}

fn outline(selected: &Selected, build: &Build, outlines: &mut Outlines) {
    for &(cells, combination) in selected.parts() {
        outlines.through_walls(cells.bounds(), if combination == Combination::Add { CHOSEN } else { REFUSED });
    }
    if selected.parts().is_empty() {
        outlines.through_walls(selected.cells.bounds(), CHOSEN);
    }
    let outlined = selected.blocks.iter().filter(|_| selected.count() <= MAX_OUTLINED);
    outlines.blocks(build, outlined.flat_map(|group| group.blocks()), CHOSEN);
}

fn advise(
    player: OfPlayer<(&Aim, &Selecting, &Selection)>,
    build: Res<CurrentBuild>,
    mut strip: ResMut<Modes>,
    mut hints: ResMut<Hints>,
    mut outlines: Outlines,
) {
    let (aim, selecting, selection) = *player;
    let (mode, cancel) = (MODES[selecting.mode].1, Hint::key(Action::Remove, "cancel"));
    let verb = match mode {
        Mode::Combine(Combination::Add) => "add",
        Mode::Combine(Combination::TakeAway) => "take away",
        Mode::New | Mode::Resize => "select",
    };
    if let Some(selected) = &selection.0 {
        outline(selected, &build, &mut outlines);
        *strip = Modes::new(MODES.map(|(name, _)| name), selecting.mode);
        if let Some((side, _)) = selecting.resizing.face {
            let cells = selecting.resizing.shown(selected.cells, &build);
            outlines.through_walls(cells.bounds(), Color::WHITE);
            outlines.brace(cells.bounds().face(side), Color::WHITE);
            if selecting.resizing.drag.is_some() {
                let finish = Hint::key(Cue::LetGo, format!("select {}", dimensions(cells)));
                return hints.extend([finish, Hint::key(Cue::Wheel, "further out or in"), cancel]);
            }
        }
    }
    if let Some(cells) = selecting.drag.map(|drag| dragged_cells(drag, &build)) {
        outlines
            .through_walls(cells.bounds(), if mode == Mode::Combine(Combination::TakeAway) { REFUSED } else { CHOSEN });
        let finish = Hint::key(Cue::LetGo, format!("{verb} {}", dimensions(cells)));
        return hints.extend([finish, Hint::key(Cue::Wheel, "height"), cancel]);
    }
    if let Some(selected) = &selection.0 {
        hints.extend([
            Hint::remark(counted(selected.count(), "block")),
            Hint::key(Action::Remove, "move, fill, repeat and more"),
            Hint::key(Action::Turn, "add, take away, resize"),
        ]);
    } else if let (Some(cell), None) = (aim.air, aim.block()) {
        outlines.around(CellBox::new(cell, IVec3::ONE).bounds(), CHOSEN);
    }
    if mode == Mode::Resize {
        return hints.push(Hint::key(Cue::Drag, "move a face of the box"));
    }
    hints.push(Hint::key(Cue::Drag, format!("{verb} a box")));
    hints.extend(aim.block().map(|_| Hint::key(Action::Use, format!("{verb} all that is connected"))));
}
