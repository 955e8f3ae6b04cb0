//! The path tool, which draws a path over land and water.

use bevy::prelude::*;

use super::stroke::HeldStroke;
use super::{AddTool, ToolUse, using};
use crate::build::Group;
use crate::edit::Edit;
use crate::game::hand::{Aim, Hand, HeldBlockUse, Tool, ToolGroup};
use crate::game::hints::{Hint, HintSource, Hints};
use crate::game::input::Action;
use crate::game::player::{OfPlayer, Player};
use crate::game::scene::{CHOSEN, Outlines};
use crate::game::session::CurrentBuild;
use crate::game::step::Step;
use crate::rules::land::path::paving;
use crate::space::CELL;

const PATH: Tool = Tool {
    name: "Path",
    purpose: "Draw a path, with steps and bridges where it needs them",
    icon: Some(include_str!("icon.ron")),
    group: ToolGroup::Ground,
    held_block: HeldBlockUse::Unused,
    actions: &[Action::Click, Action::Turn],
};

/// The path's widths in cells, in the order in which they come.
const WIDTHS: [i32; 3] = [2, 4, 1];
/// If the aim jumps further than this many metres, it has gone over a brow, and the gap is not paved.
const LONGEST_STRETCH: f32 = 16.0;

pub(super) fn plugin(app: &mut App) {
    app.add_tool(PATH).register_required_components::<Player, PathBrush>();
    app.add_systems(Update, (draw.in_set(Step::UseTool), advise.in_set(HintSource::Tool)).run_if(using(&[PATH])));
}

#[derive(Component, Default)]
struct PathBrush {
    /// An index into [`WIDTHS`].
    width: usize,
    /// How far the stroke has been paved.
    last_point: Option<Vec3>,
}

fn draw(mut tool: ToolUse, mut held: HeldStroke, hand: OfPlayer<&Hand>, mut brush: OfPlayer<&mut PathBrush>) {
    let actions = tool.actions(PATH);
    if actions.contains(&Action::Turn) {
        brush.width = (brush.width + 1) % WIDTHS.len();
    }
    let Some(due) = held.advance(&actions) else { return };
    let last_point = std::mem::replace(&mut brush.last_point, tool.aim.surface).filter(|_| !due.is_first);
    let (build, catalog) = (&**tool.build, tool.build.catalog());
    let Some((kind, _)) = catalog.kinds().find(|(_, kind)| kind.is_path()) else {
        return tool.refuse("one of your packs has taken the place of the path");
    };
    let Some(point) = tool.aim.surface else { return };
    let from = last_point.filter(|last| last.distance(point) < LONGEST_STRETCH).unwrap_or(point);
    let blocks = paving(build, hand.new_block(kind, catalog), [from, point], WIDTHS[brush.width]);
    if let Some(group) = Group::new(blocks, catalog) {
        // The player is not told how many blocks a batch has changed, which would be only the first of the stroke's.
        held.send(&mut tool.link, Edit::Batch(vec![Edit::PlaceGroup(group)]));
    }
}

fn advise(
    aim: OfPlayer<&Aim>,
    brush: OfPlayer<&PathBrush>,
    build: Res<CurrentBuild>,
    mut hints: ResMut<Hints>,
    mut outlines: Outlines,
) {
    let width = WIDTHS[brush.width] as f32 * CELL;
    if let Some(point) = aim.surface {
        outlines.ring(&build, point, width / 2.0, CHOSEN);
    }
    hints.extend([
        Hint::key(Action::Click, "hold and move to draw a path"),
        Hint::key(Action::Turn, format!("width: {width} m")),
        Hint::key(Action::Remove, "remove a stone"),
    ]);
}
