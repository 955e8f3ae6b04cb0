//! Repeats the selection along a line.

use bevy::prelude::*;

use super::{SELECT, Selected, Selection};
use crate::build::Group;
use crate::edit::plan::repeat::copies;
use crate::edit::{Edit, Revision};
use crate::game::hand::{HeldBlockUse, PlayerHand, Tool, ToolGroup};
use crate::game::hints::{Hint, HintSource, Hints};
use crate::game::input::{Action, Controls, Cue};
use crate::game::player::OfPlayer;
use crate::game::scene::{CHOSEN, Outlines};
use crate::game::session::EditPreview;
use crate::game::step::Step;
use crate::game::tools::{AddTool, ToolUse, dimensions, using};
use crate::rules::carry::NoPlace;
use crate::space::{CELL, Cell, CellBox};
use crate::text::counted;

pub(super) const REPEAT: Tool = Tool {
    name: "Repeat",
    purpose: "Repeat the selection along a line",
    icon: None,
    group: ToolGroup::Arrange,
    held_block: HeldBlockUse::HiddenMaterial,
    actions: &[Action::Click, Action::Remove],
};

/// The widest gap between copies, in cells.
const WIDEST_GAP: f32 = 64.0;

pub(super) fn plugin(app: &mut App) {
    app.add_tool(REPEAT).add_tool_state::<Row>(&[REPEAT]);
    app.add_systems(Update, (repeat.in_set(Step::UseTool), advise.in_set(HintSource::Tool)).run_if(using(&[REPEAT])));
}

#[derive(Component, Default)]
struct Row {
    /// In cells.
    gap: f32,
    copies: Vec<Group>,
    /// The aimed cell, the gap and the revision of the build that the copies were worked out for.
    made_for: Option<(Cell, i32, Revision)>,
}

impl Row {
    /// Each copy is an edit of its own, so that its welded pieces get numbers of their own.
    fn edit(&self) -> Option<Edit> {
        (!self.copies.is_empty()).then(|| Edit::Batch(self.copies.iter().cloned().map(Edit::PlaceGroup).collect()))
    }
}

fn repeat(
    mut tool: ToolUse,
    mut selection: OfPlayer<&mut Selection>,
    mut row: OfPlayer<&mut Row>,
    mut controls: ResMut<Controls>,
    mut hand: PlayerHand,
) {
    let actions = tool.actions(REPEAT);
    let blocks = selection.0.as_ref().and_then(|selected| selected.blocks.as_ref());
    let Some(blocks) = blocks.filter(|_| !actions.contains(&Action::Remove)) else { return hand.take_tool(SELECT) };
    row.gap = (row.gap + controls.borrow_wheel()).clamp(0.0, WIDEST_GAP);
    let input = (Cell::containing(tool.aim.point), row.gap as i32, tool.build.revision());
    if row.made_for.replace(input) != Some(input) {
        row.copies = copies(&tool.build, blocks, input.0, input.1);
    }
    match row.edit() {
        _ if !actions.contains(&Action::Click) => {}
        Some(edit) => {
            tool.link.send(edit);
            // A box would take in any copy that lands in its empty part.
            selection.0 = Some(Selected::of_places(blocks.clone()));
            hand.take_tool(SELECT);
        }
        None => tool.refuse(NoPlace::NoRoom),
    }
}

fn advise(row: OfPlayer<&Row>, mut hints: ResMut<Hints>, mut preview: ResMut<EditPreview>, mut outlines: Outlines) {
    let cells = row.copies.iter().map(Group::cells).reduce(CellBox::union);
    hints.push(match row.edit().zip(cells) {
        Some((edit, cells)) => {
            row.copies.iter().for_each(|copy| outlines.around(copy.cells().bounds(), CHOSEN));
            preview.show(edit, row.copies.iter().map(|copy| copy.blocks().len() as u64).sum());
            Hint::key(Action::Click, format!("repeat it {}: {}", counted(row.copies.len(), "time"), dimensions(cells)))
        }
        None => Hint::remark(NoPlace::NoRoom),
    });
    hints.extend([
        Hint::key(Cue::Wheel, format!("gap: {} m", row.gap.trunc() * CELL)),
        Hint::key(Action::Remove, "cancel"),
    ]);
}
