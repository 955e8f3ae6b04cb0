//! The weld tool. The first click chooses a piece, and each click after it joins another piece to that one.

use bevy::prelude::*;

use super::{AddTool, ToolUse, using};
use crate::build::{Block, Build, Refusal};
use crate::edit::Edit;
use crate::game::hand::{Aim, HeldBlockUse, Tool, ToolGroup};
use crate::game::hints::{Hint, HintSource, Hints};
use crate::game::input::Action;
use crate::game::notice::Notice;
use crate::game::player::OfPlayer;
use crate::game::scene::{AIMED, CHOSEN, Outlines};
use crate::game::session::{Answered, CurrentBuild};
use crate::game::step::Step;
use crate::rules::weld::{joinable, piece};
use crate::session::Command;
use crate::text::counted;

const WELD: Tool = Tool {
    name: "Weld",
    purpose: "Join blocks that touch into one piece",
    icon: Some(include_str!("icon.ron")),
    group: ToolGroup::Finish,
    held_block: HeldBlockUse::Unused,
    actions: &[Action::Click, Action::Remove],
};

pub(super) fn plugin(app: &mut App) {
    app.add_tool(WELD).add_tool_state::<ChosenPiece>(&[WELD]);
    let in_hand = (weld.in_set(Step::UseTool), advise.in_set(HintSource::Tool));
    app.add_systems(Update, (in_hand.run_if(using(&[WELD])), announce.in_set(Step::Settle)));
}

/// One block of the piece that is being added to.
#[derive(Component, Default)]
struct ChosenPiece(Option<Block>);

/// What a click on a block does.
enum Click {
    Start,
    /// The block is in the chosen piece already.
    Finish,
    /// The block is joined to this block of the chosen piece.
    Join(Block),
}

impl ChosenPiece {
    fn click(&self, aimed: Block, build: &Build) -> Result<Click, Refusal> {
        match self.0.and_then(|chosen| build.find(chosen)) {
            None => joinable(build, aimed, aimed).map(|_| Click::Start),
            Some(chosen) if piece(build, chosen).contains(&aimed) => Ok(Click::Finish),
            Some(chosen) => joinable(build, chosen, aimed).map(|_| Click::Join(chosen)),
        }
    }
}

fn weld(mut tool: ToolUse, mut chosen: OfPlayer<&mut ChosenPiece>) {
    for action in tool.actions(WELD) {
        match (action, tool.aim.block()) {
            (Action::Click, Some(aimed)) => match chosen.click(aimed, &tool.build) {
                Ok(Click::Start) => chosen.0 = Some(aimed),
                Ok(Click::Finish) => chosen.0 = None,
                Ok(Click::Join(first)) => {
                    tool.link.send(Edit::Weld(first, aimed));
                }
                Err(refusal) => tool.refuse(refusal),
            },
            (Action::Remove, Some(aimed)) => {
                chosen.0 = None;
                tool.link.send(Edit::Unweld(aimed));
            }
            _ => chosen.0 = None,
        }
    }
}

/// A weld cannot be seen, so the player is told once the session has made it.
fn announce(mut answers: MessageReader<Answered>, build: Res<CurrentBuild>, mut notices: MessageWriter<Notice>) {
    for answer in answers.read().filter(|answer| answer.outcome.is_ok()) {
        let news = match answer.command {
            Command::Edit(Edit::Weld(first, _)) if let Some(first) = build.find(first) => {
                format!("Welded: one piece of {}", counted(piece(&build, first).len(), "block"))
            }
            Command::Edit(Edit::Unweld(_)) => "The piece is taken apart".to_owned(),
            _ => continue,
        };
        notices.write(Notice::news(news));
    }
}

fn advise(
    aim: OfPlayer<&Aim>,
    chosen: OfPlayer<&ChosenPiece>,
    build: Res<CurrentBuild>,
    mut hints: ResMut<Hints>,
    mut outlines: Outlines,
) {
    let first = chosen.0.and_then(|first| build.find(first));
    // The hand outlines the aimed block itself, which is the first of its piece.
    outlines.blocks(&build, aim.block().iter().flat_map(|&aimed| piece(&build, aimed)).skip(1), AIMED);
    outlines.blocks(&build, first.iter().flat_map(|&first| piece(&build, first)), CHOSEN);
    hints.push(match aim.block().map(|aimed| chosen.click(aimed, &build)) {
        None if first.is_some() => Hint::remark("aim at a block that touches the outlined piece"),
        None => Hint::remark("aim at the first block to weld"),
        Some(Ok(Click::Start)) => Hint::key(Action::Click, "start with this"),
        Some(Ok(Click::Finish)) => Hint::key(Action::Click, "finish this piece"),
        Some(Ok(Click::Join(_))) => Hint::key(Action::Click, "weld it on"),
        Some(Err(refusal)) => Hint::remark(refusal),
    });
    hints.extend(aim.block().and_then(|aimed| aimed.weld).map(|_| Hint::key(Action::Remove, "take apart")));
}
