//! What can be done with the selection, and the clipboard.

use bevy::prelude::*;

use super::{Selected, Selection};
use crate::build::{Build, Group};
use crate::catalog::KindId;
use crate::edit::{Edit, Layout};
use crate::game::hand::{Hand, PlayerHand, Source, TakeStamp};
use crate::game::input::{Action, Bindings};
use crate::game::notice::Notice;
use crate::game::player::OfPlayer;
use crate::game::step::Step;
use crate::game::tools::ToolUse;
use crate::text::counted;

pub(super) const NOTHING: &str = "there are no blocks in the selection";

pub(super) fn plugin(app: &mut App) {
    app.add_message::<SelectionCommand>().init_resource::<Clipboard>();
    app.add_systems(Update, (read_keys, carry_out).chain().in_set(Step::UseTool));
}

/// What was copied. It is a build of its own, so that it can be pasted into any other.
#[derive(Resource, Default)]
struct Clipboard(Option<Build>);

#[derive(Message, Component, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SelectionCommand {
    Move,
    Copy,
    Cut,
    Delete,
    Fill,
    Paint,
    /// Replaces the blocks of one kind, or with `None` all of them.
    Replace(Option<KindId>),
}

impl SelectionCommand {
    /// The edit that the command makes at once, if it makes one, or else why it cannot be done.
    pub(super) fn edit(self, selected: &Selected, hand: &Hand, build: &Build) -> Result<Option<Edit>, String> {
        let blocks = || selected.blocks.clone().ok_or(NOTHING);
        let material = || hand.material().ok_or("choose a block from the hotbar first");
        Ok(Some(match self {
            Self::Move | Self::Copy => return Ok(blocks().map(|_| None)?),
            Self::Cut | Self::Delete => Edit::RemoveGroup(blocks()?),
            Self::Fill => {
                Edit::Lay(Layout::filling(build, selected.cells, material()?).map_err(|refusal| refusal.to_string())?)
            }
            Self::Paint => Edit::Paint(blocks()?, hand.paint()),
            Self::Replace(None) => Edit::Replace(blocks()?, material()?),
            Self::Replace(Some(kind)) => {
                let of_kind = Group::new(blocks()?.blocks().filter(|block| block.kind == kind), build.catalog());
                Edit::Replace(of_kind.ok_or(NOTHING)?, material()?)
            }
        }))
    }
}

fn read_keys(mut actions: MessageReader<Action>, clipboard: Res<Clipboard>, mut commands: Commands) {
    for action in actions.read() {
        match (action, &clipboard.0) {
            (Action::Copy, _) => commands.write_message(SelectionCommand::Copy),
            (Action::Cut, _) => commands.write_message(SelectionCommand::Cut),
            (Action::Delete, _) => commands.write_message(SelectionCommand::Delete),
            (Action::Paste, Some(build)) => commands.write_message(TakeStamp(build.clone())),
            (Action::Paste, None) => commands.write_message(Notice::refusal("nothing has been copied yet")),
            _ => continue,
        };
    }
}

fn carry_out(
    mut commands: MessageReader<SelectionCommand>,
    mut tool: ToolUse,
    bindings: Res<Bindings>,
    selection: OfPlayer<&Selection>,
    mut hand: PlayerHand,
    mut clipboard: ResMut<Clipboard>,
) {
    for &command in commands.read() {
        let Some(selected) = &selection.0 else {
            tool.refuse(format!("nothing is selected; {} has the Select tool", bindings.name(Action::Tools)));
            continue;
        };
        match command.edit(selected, &hand, &tool.build) {
            Ok(Some(edit)) => {
                tool.link.send(edit);
            }
            Ok(None) => {}
            Err(reason) => tool.refuse(reason),
        }
        match (command, &selected.blocks) {
            (SelectionCommand::Move, Some(blocks)) => hand.take(blocks.clone(), Source::Build(blocks.clone())),
            (SelectionCommand::Copy | SelectionCommand::Cut, Some(blocks)) => {
                clipboard.0 = Some(tool.build.of_only(blocks));
                let (count, key) = (counted(selected.count(), "block"), bindings.name(Action::Paste));
                tool.notices.write(Notice::news(format!("Copied {count}. {key} pastes.")));
            }
            _ => {}
        }
    }
}
