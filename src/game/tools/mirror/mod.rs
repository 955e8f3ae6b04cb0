//! The tool that puts the mirror up and takes it down.

use bevy::prelude::*;

use super::{AddTool, ToolUse, using};
use crate::edit::Mirror;
use crate::game::camera::Viewpoint;
use crate::game::hand::{BARE_HAND, HeldBlockUse, PlayerHand, Tool, ToolGroup};
use crate::game::hints::{Hint, HintSource, Hints};
use crate::game::input::Action;
use crate::game::notice::Notice;
use crate::game::player::{OfPlayer, Player};
use crate::game::scene::{GLASS, Outlines};
use crate::game::session::{CurrentBuild, SessionLink};
use crate::game::step::Step;
use crate::space::CELL;

const MIRROR: Tool = Tool {
    name: "Mirror",
    purpose: "Build on both sides at once",
    icon: Some(include_str!("icon.ron")),
    group: ToolGroup::Arrange,
    held_block: HeldBlockUse::Unused,
    actions: &[Action::Click, Action::Remove, Action::Turn],
};

pub(super) fn plugin(app: &mut App) {
    app.add_tool(MIRROR).register_required_components::<Player, ProposedMirror>();
    let in_hand = (put_up_or_take_down.in_set(Step::UseTool), advise.in_set(HintSource::Tool));
    app.add_systems(Update, (in_hand.run_if(using(&[MIRROR])), outline_the_mirror.in_set(Step::Advise)));
}

#[derive(Component, Default)]
struct ProposedMirror {
    /// Whether it runs across the line of sight, and not along it.
    is_turned: bool,
    /// The mirror that a click would put up.
    mirror: Option<Mirror>,
}

fn put_up_or_take_down(
    mut tool: ToolUse,
    viewpoint: Res<Viewpoint>,
    mut proposed: OfPlayer<&mut ProposedMirror>,
    mut hand: PlayerHand,
) {
    // On the ground the mirror goes by whole metres, which keeps the images of houses on their lattice.
    let on_the_ground = tool.aim.air.map(|_| tool.aim.point.round());
    let centre = tool.aim.block().map(|block| block.frame(tool.build.catalog()).centre).or(on_the_ground);
    let ahead = (viewpoint.eye.rotation * Vec3::NEG_Z).abs();
    let swaps_east_and_west = (ahead.z >= ahead.x) != proposed.is_turned;
    proposed.mirror = centre
        .map(|centre| (centre / CELL * 2.0).round().as_ivec3())
        .map(|halves| if swaps_east_and_west { Mirror::east_west(halves.x) } else { Mirror::north_south(halves.z) });
    for action in tool.actions(MIRROR) {
        let (mirror, news) = match (action, proposed.mirror) {
            (Action::Turn, _) => {
                proposed.is_turned = !proposed.is_turned;
                continue;
            }
            (Action::Click, Some(mirror)) => {
                (Some(mirror), "The mirror is up: what you build on one side is built on the other")
            }
            (Action::Remove, _) => (None, "The mirror is down"),
            _ => continue,
        };
        tool.link.mirror = mirror;
        tool.notices.write(Notice::news(news));
        hand.take_tool(BARE_HAND);
    }
}

fn advise(
    proposed: OfPlayer<&ProposedMirror>,
    link: Res<SessionLink>,
    build: Res<CurrentBuild>,
    mut hints: ResMut<Hints>,
    mut outlines: Outlines,
) {
    if let Some(mirror) = proposed.mirror {
        outlines.mirror(mirror, &build, Color::WHITE);
        hints.push(Hint::key(Action::Click, "put the mirror here"));
    } else {
        hints.push(Hint::remark("aim at a block, or at the ground"));
    }
    hints.push(Hint::key(Action::Turn, "turn it"));
    hints.extend(link.mirror.map(|_| Hint::key(Action::Remove, "take the mirror down")));
}

fn outline_the_mirror(link: Res<SessionLink>, build: Res<CurrentBuild>, mut outlines: Outlines) {
    if let Some(mirror) = link.mirror {
        outlines.mirror(mirror, &build, GLASS);
    }
}
