//! What can be done with the selection, and the clipboard.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::moving::MovedSelection;
use super::repeat::REPEAT;
use super::{Selected, Selection};
use crate::build::{Block, Build, Group, Refusal};
use crate::catalog::KindId;
use crate::edit::plan::{Plan, mix};
use crate::edit::{Edit, Layout};
use crate::game::hand::{Hand, PlayerHand, Source, TakeStamp};
use crate::game::input::{Action, Bindings};
use crate::game::notice::Notice;
use crate::game::player::OfPlayer;
use crate::game::step::Step;
use crate::game::tools::ToolUse;
use crate::game::tools::ingredients::Mix;
use crate::game::tools::roof::RoofStyle;
use crate::space::Side;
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
    FillWithTheMix,
    Roof,
    Repeat,
    Paint,
    /// Replaces the blocks of one kind, or with `None` all of them.
    Replace(Option<KindId>),
}

/// The components of the local player that decide what a command lays.
#[derive(QueryData)]
pub(super) struct Materials {
    pub mix: &'static Mix,
    roof: &'static RoofStyle,
}

impl SelectionCommand {
    /// The edit that the command makes at once, if it makes one, or else why it cannot be done.
    pub(super) fn edit(
        self,
        selected: &Selected,
        hand: &Hand,
        materials: &MaterialsItem,
        build: &Build,
    ) -> Result<Option<Edit>, String> {
        let blocks = || selected.blocks.clone().ok_or(NOTHING);
        let material = || hand.material().ok_or("choose a block from the hotbar first");
        let edit_of = |plan: Plan| plan.edit(build.catalog()).ok_or_else(|| Refusal::NoRoom.to_string());
        let within = |mut added: Vec<Block>| {
            added.retain(|block| selected.covers(block.room(build.catalog())));
            edit_of(Plan { added, ..default() })
        };
        Ok(Some(match self {
            Self::Move | Self::Copy | Self::Repeat => return Ok(blocks().map(|_| None)?),
            Self::Cut | Self::Delete => Edit::RemoveGroup(blocks()?),
            Self::Fill => {
                let layout =
                    Layout::filling(build, selected.cells, material()?).map_err(|refusal| refusal.to_string())?;
                match selected.parts() {
                    [] => Edit::Lay(layout),
                    _ => within(layout.blocks(build).map_err(|refusal| refusal.to_string())?)?,
                }
            }
            Self::FillWithTheMix if selected.cells.volume() > mix::MAX_CELLS => {
                return Err(format!("a mix fills no more than {}", counted(mix::MAX_CELLS as usize, "cell")));
            }
            Self::FillWithTheMix => {
                within(mix::filled(build, &materials.mix.blocks(build.catalog()), selected.cells).added)?
            }
            Self::Roof => {
                let under = selected.blocks.as_ref().map_or(selected.cells, Group::cells);
                edit_of(materials.roof.plan(under.beside(Side::Up), hand, build))?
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
    player: OfPlayer<(&Selection, Materials, &mut MovedSelection)>,
    mut hand: PlayerHand,
    mut clipboard: ResMut<Clipboard>,
) {
    let (selection, materials, mut moved) = player.into_inner();
    for &command in commands.read() {
        let Some(selected) = &selection.0 else {
            tool.refuse(format!("nothing is selected; {} has the Select tool", bindings.name(Action::Tools)));
            continue;
        };
        match command.edit(selected, &hand, &materials, &tool.build) {
            Ok(Some(edit)) => {
                tool.link.send(edit);
            }
            Ok(None) => {}
            Err(reason) => tool.refuse(reason),
        }
        match (command, &selected.blocks) {
            (SelectionCommand::Move, Some(blocks)) => {
                hand.take(blocks.clone(), Source::Build(blocks.clone()));
                moved.0 = Some(blocks.clone());
            }
            (SelectionCommand::Repeat, Some(_)) => hand.take_tool(REPEAT),
            (SelectionCommand::Copy | SelectionCommand::Cut, Some(blocks)) => {
                clipboard.0 = Some(tool.build.of_only(blocks));
                let (count, key) = (counted(selected.count(), "block"), bindings.name(Action::Paste));
                tool.notices.write(Notice::news(format!("Copied {count}. {key} pastes.")));
            }
            _ => {}
        }
    }
}
