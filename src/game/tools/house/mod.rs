//! The tool that pins a door, a window or nothing on a house's wall, and puts up and takes down partitions.

use bevy::prelude::*;

use super::modes::{self, ModeChoice, Modes};
use super::{AddTool, ToolUse, using};
use crate::build::{Block, Build};
use crate::catalog::house::WALLS;
use crate::edit::{Edit, Pin};
use crate::game::hand::{Aim, HeldBlockUse, Tool, ToolGroup};
use crate::game::hints::{Hint, HintSource, Hints};
use crate::game::input::Action;
use crate::game::player::{OfPlayer, Player};
use crate::game::scene::{CHOSEN, GLASS, Outlines};
use crate::game::session::{CurrentBuild, EditPreview};
use crate::game::step::Step;
use crate::rules::house::pinned_as;
use crate::space::{Bounds, Side};

const DOORS: Tool = Tool {
    name: "Doors",
    purpose: "Choose a house's doors, windows and partitions",
    icon: Some(include_str!("icon.ron")),
    group: ToolGroup::Houses,
    held_block: HeldBlockUse::Unused,
    actions: &[Action::Click, Action::Remove, Action::Use],
};

#[derive(Clone, Copy)]
enum Job {
    Pin(Option<Pin>),
    Partition(bool),
}

/// Each mode's name, its job, and what a click does.
const MODES: [(&str, Job, &str); 6] = [
    ("Door", Job::Pin(Some(Pin::Door)), "keep a door here"),
    ("Window", Job::Pin(Some(Pin::Window)), "keep a window here"),
    ("Blank", Job::Pin(Some(Pin::Blank)), "keep this wall blank"),
    ("Unpin", Job::Pin(None), "let the house choose again"),
    ("Partition", Job::Partition(true), "put up a partition"),
    ("No partition", Job::Partition(false), "take the partition down"),
];

pub(super) fn plugin(app: &mut App) {
    app.add_tool(DOORS).register_required_components::<Player, ChosenJob>();
    app.add_systems(Update, (work.in_set(Step::UseTool), advise.in_set(HintSource::Tool)).run_if(using(&[DOORS])));
}

/// An index into [`MODES`]. It is kept while the tool is put away.
#[derive(Component, Default)]
struct ChosenJob(usize);

impl Job {
    /// The house that is aimed at and its side that is nearest to the aim, of those that the job can be done on. If
    /// there is none, the error says what to aim at.
    fn wall(self, aim: &Aim, build: &Build) -> Result<(Block, Side), &'static str> {
        let nearest = aim.wall.and_then(|(house, point)| {
            let suits = |side: &Side| match (self, build.house_beside(house, *side)) {
                (Self::Pin(None), _) => house.pinned.has(*side),
                (Self::Pin(_), next) => next.is_none(),
                (Self::Partition(is_up), next) => {
                    next.is_some() && build.open_neighbour(house, *side).is_some() == is_up
                }
            };
            let nearness = |side: &Side| (point - house.frame(build.catalog()).centre).dot(side.normal());
            WALLS.into_iter().filter(suits).max_by(|a, b| nearness(a).total_cmp(&nearness(b))).map(|side| (house, side))
        });
        nearest.ok_or(match self {
            Self::Pin(None) => "aim at a wall that is pinned",
            Self::Pin(_) => "aim at an outside wall of a house",
            Self::Partition(true) => "aim at the floor where two houses share a room",
            Self::Partition(false) => "aim at a partition",
        })
    }

    fn edit(self, (house, side): (Block, Side)) -> Edit {
        match self {
            Self::Pin(pin) => Edit::Pin(house, side, pin),
            Self::Partition(is_up) => Edit::Partition(house, side, is_up),
        }
    }
}

fn work(mut tool: ToolUse, mut choice: ModeChoice, mut chosen: OfPlayer<&mut ChosenJob>) {
    let actions = tool.actions(DOORS);
    chosen.0 = choice.after(&actions, chosen.0, MODES.len());
    let (_, job, _) = MODES[chosen.0];
    if actions.contains(&Action::Click) {
        match job.wall(&tool.aim, &tool.build) {
            Ok(wall) => _ = tool.link.send(job.edit(wall)),
            Err(advice) => tool.refuse(advice),
        }
    }
}

fn advise(
    player: OfPlayer<(&Aim, &ChosenJob)>,
    build: Res<CurrentBuild>,
    mut hints: ResMut<Hints>,
    mut strip: ResMut<Modes>,
    mut preview: ResMut<EditPreview>,
    mut outlines: Outlines,
) {
    let (aim, &ChosenJob(chosen)) = *player;
    let (_, job, meaning) = MODES[chosen];
    *strip = Modes::new(MODES.map(|(name, ..)| name), chosen);
    let face =
        |house: Block, side: Side| Bounds::of_points(house.cells(build.catalog()).bounds().face(side)).grown(0.05);
    if let Some((house, _)) = aim.wall {
        house.pinned.each().for_each(|side| outlines.through_walls(face(house, side), GLASS));
    }
    hints.push(match job.wall(aim, &build) {
        Err(advice) => Hint::remark(advice),
        Ok((house, side)) => {
            outlines.through_walls(face(house, side), CHOSEN);
            match job {
                // A preview of the next one would hide the one that the player has just chosen.
                Job::Pin(pin @ Some(sort)) if pinned_as(&build, house, side) == pin => match sort {
                    Pin::Blank => Hint::remark("this wall stays blank"),
                    _ => Hint::key(Action::Click, "pinned; try another"),
                },
                _ => {
                    if matches!(job, Job::Pin(Some(_))) {
                        preview.show(job.edit((house, side)), 1);
                    }
                    preview.verdict().and_then(Result::err).map_or(Hint::key(Action::Click, meaning), Hint::remark)
                }
            }
        }
    });
    hints.extend(modes::hints());
}
