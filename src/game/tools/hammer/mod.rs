//! The hammer, which cracks and breaks blocks.

use bevy::prelude::*;

use super::{AddTool, ToolUse, using};
use crate::edit::Edit;
use crate::game::hand::{Aim, HeldBlockUse, Tool, ToolGroup};
use crate::game::hints::{Hint, HintSource, Hints};
use crate::game::input::Action;
use crate::game::player::OfPlayer;
use crate::game::session::CurrentBuild;
use crate::game::step::Step;
use crate::rules::harm::blows_left;
use crate::text::counted;

const HAMMER: Tool = Tool {
    name: "Hammer",
    purpose: "Crack and break wood and glass",
    icon: Some(include_str!("icon.ron")),
    group: ToolGroup::Finish,
    held_block: HeldBlockUse::Unused,
    actions: &[Action::Click, Action::Remove],
};

pub(super) fn plugin(app: &mut App) {
    let systems = (strike.in_set(Step::UseTool), advise.in_set(HintSource::Tool));
    app.add_tool(HAMMER).add_systems(Update, systems.run_if(using(&[HAMMER])));
}

fn strike(mut tool: ToolUse) {
    if tool.actions(HAMMER).contains(&Action::Click)
        && let Some(block) = tool.aim.block()
    {
        tool.link.send(Edit::Strike(block));
    }
}

fn advise(aim: OfPlayer<&Aim>, build: Res<CurrentBuild>, mut hints: ResMut<Hints>) {
    let Some(block) = aim.block() else { return hints.push(Hint::remark("aim the hammer at a block")) };
    let kind = &build.catalog()[block.kind];
    let name = kind.name_in_words();
    hints.push(match blows_left(kind, block) {
        None => Hint::remark(format!("the {name} is too tough for the hammer")),
        Some(1) => Hint::key(Action::Click, format!("break the {name}")),
        Some(left) => Hint::key(Action::Click, format!("hit the {name}: {} to break it", counted(left.into(), "blow"))),
    });
}
