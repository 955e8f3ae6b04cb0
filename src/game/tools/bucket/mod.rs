//! The bucket, which fills a hollow with a pond and drains it again.

use bevy::prelude::*;

use super::{AddTool, ToolUse, using};
use crate::build::{Build, Refusal};
use crate::edit::Edit;
use crate::game::hand::{Aim, HeldBlockUse, Tool, ToolGroup};
use crate::game::hints::{Hint, HintSource, Hints};
use crate::game::input::Action;
use crate::game::player::OfPlayer;
use crate::game::scene::{Outlines, REFUSED};
use crate::game::screen::Screen;
use crate::game::session::{CurrentBuild, EditPreview};
use crate::game::step::Step;
use crate::space::{Cell, CellBox};

const BUCKET: Tool = Tool {
    name: "Bucket",
    purpose: "Fill a hollow with a pond, or set the sea's level",
    icon: Some(include_str!("icon.ron")),
    group: ToolGroup::Ground,
    held_block: HeldBlockUse::Unused,
    actions: &[Action::Click, Action::Remove, Action::Use],
};

/// Water that would spill further off than this many metres is on open ground, where a mark would be no help.
const FURTHEST_MARK: f32 = 16.0;

pub(super) fn plugin(app: &mut App) {
    let systems = (pour.in_set(Step::UseTool), advise.in_set(HintSource::Tool));
    app.add_tool(BUCKET).add_systems(Update, systems.run_if(using(&[BUCKET])));
}

/// The cell up to whose top a click would fill, or else what the player should do.
fn cell_to_fill(aim: &Aim, build: &Build) -> Result<Cell, &'static str> {
    match (aim.water, aim.air) {
        (Some(water), _) if build.is_pond(water) => Err("aim higher up the bank to deepen this pond"),
        (Some(_), _) => Err("that is the sea; aim at a hollow above it"),
        (None, air) => air.ok_or("aim at the side of a hollow, as high as the water should come"),
    }
}

fn pond_to_drain(aim: &Aim, build: &Build) -> Option<Cell> {
    aim.water.filter(|&cell| build.is_pond(cell))
}

fn pour(mut tool: ToolUse, mut screen: ResMut<NextState<Screen>>) {
    for action in tool.actions(BUCKET) {
        let edit = match action {
            Action::Click => cell_to_fill(&tool.aim, &tool.build).map(Edit::FillPond),
            Action::Remove => {
                pond_to_drain(&tool.aim, &tool.build).map(Edit::DrainPond).ok_or("aim at a pond to drain it")
            }
            _ => {
                screen.set(Screen::SeaLevel);
                continue;
            }
        };
        match edit {
            Ok(edit) => _ = tool.link.send(edit),
            Err(advice) => tool.refuse(advice),
        }
    }
}

fn advise(
    aim: OfPlayer<&Aim>,
    build: Res<CurrentBuild>,
    mut hints: ResMut<Hints>,
    mut preview: ResMut<EditPreview>,
    mut outlines: Outlines,
) {
    let filling = cell_to_fill(&aim, &build).inspect(|&cell| preview.show(Edit::FillPond(cell), 1));
    hints.push(match (filling, preview.verdict()) {
        (Err(advice), _) => Hint::remark(advice),
        (_, Some(Err(Refusal::Spills(gap)))) if gap.centre().distance(aim.point) > FURTHEST_MARK => {
            Hint::remark("the water would run away here; dig a hollow with the Land tool")
        }
        (_, Some(Err(Refusal::Spills(gap)))) => {
            outlines.through_walls(CellBox::new(*gap, IVec3::ONE).bounds(), REFUSED);
            outlines.trail([aim.point, gap.centre()].into_iter(), REFUSED);
            Hint::remark("the water would spill at the red mark")
        }
        (_, Some(Err(refusal))) => Hint::remark(refusal),
        _ => Hint::key(Action::Click, "fill up to here"),
    });
    hints.extend(pond_to_drain(&aim, &build).map(|_| Hint::key(Action::Remove, "drain the pond")));
    hints.push(Hint::key(Action::Use, "sea level"));
}
