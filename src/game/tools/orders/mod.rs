//! Giving a knight its orders: to go to the aimed spot, or to wander. This tool is taken up by using a knight.

use bevy::prelude::*;

use super::{AddTool, ToolUse, using};
use crate::build::{Block, Build};
use crate::game::hand::{Aim, BARE_HAND, HeldBlockUse, PlayerHand, Tool, ToolGroup};
use crate::game::hints::{Hint, HintSource, Hints};
use crate::game::input::Action;
use crate::game::notice::Notice;
use crate::game::player::OfPlayer;
use crate::game::scene::{CHOSEN, Outlines, REFUSED};
use crate::game::session::{Answered, CurrentBuild, SessionLink};
use crate::game::step::Step;
use crate::rules::knight::{Knight, route};
use crate::session::{Command, Order};
use crate::space::{CELL, Cell};
use crate::text::counted;

const ORDERS: Tool = Tool {
    name: "Orders",
    purpose: "Send a knight somewhere",
    icon: None,
    group: ToolGroup::Arrange,
    held_block: HeldBlockUse::Unused,
    actions: &[Action::Click, Action::Remove, Action::Use],
};

const NO_WAY: &str = "the knight has no way there";
/// Other knights change the build many times a second, so the way is searched again only after this many changes.
const CHANGES_BETWEEN_SEARCHES: u32 = 16;

pub(super) fn plugin(app: &mut App) {
    app.add_tool(ORDERS).add_tool_state::<ChosenKnight>(&[ORDERS]);
    let give_orders = give_orders.run_if(using(&[ORDERS]));
    let advise = (find_way, advise).chain().run_if(using(&[ORDERS])).in_set(HintSource::Tool);
    app.add_systems(Update, ((give_orders, choose_knight).chain().in_set(Step::UseTool), advise));
    app.add_systems(Update, announce.in_set(Step::Settle));
}

/// The knight that waits for its orders, and its way to the aimed spot.
#[derive(Component, Default)]
struct ChosenKnight {
    legs: Option<Block>,
    spot: Option<Cell>,
    way: Option<Vec<Cell>>,
    changes_since_search: u32,
}

impl ChosenKnight {
    fn choose(&mut self, legs: Block, link: &mut SessionLink) {
        *self = Self { legs: Some(legs), ..default() };
        link.send(Command::Order(legs, Order::Halt));
    }
}

/// Using a knight takes up this tool, unless the tool in hand has its own meaning for that action.
fn choose_knight(
    mut actions: MessageReader<Action>,
    mut tool: ToolUse,
    mut hand: PlayerHand,
    mut chosen: OfPlayer<&mut ChosenKnight>,
) {
    // If this tool had the action, it may have been put away again by now.
    let was_handled = tool.actions(ORDERS).contains(&Action::Use) || hand.tool().actions.contains(&Action::Use);
    if actions.read().any(|action| *action == Action::Use)
        && !was_handled
        && hand.lift().is_none()
        && let Some(legs) = tool.aim.knight
    {
        chosen.choose(legs, &mut tool.link);
        hand.take_tool(ORDERS);
    }
}

fn give_orders(mut tool: ToolUse, mut hand: PlayerHand, mut chosen: OfPlayer<&mut ChosenKnight>) {
    chosen.legs.take_if(|legs| tool.build.find(*legs).is_none());
    for action in tool.actions(ORDERS) {
        let order = match action {
            Action::Use if let Some(other) = tool.aim.knight.filter(|&aimed| Some(aimed) != chosen.legs) => {
                chosen.choose(other, &mut tool.link);
                continue;
            }
            Action::Use => Order::Wander,
            Action::Click if let (Some(spot), Some(_)) = (chosen.spot, &chosen.way) => Order::GoTo(spot),
            Action::Click => {
                tool.refuse(NO_WAY);
                continue;
            }
            _ => Order::Halt,
        };
        if let Some(legs) = chosen.legs.take() {
            tool.link.send(Command::Order(legs, order));
        }
    }
    if chosen.legs.is_none() {
        hand.take_tool(BARE_HAND);
    }
}

fn announce(mut answers: MessageReader<Answered>, mut notices: MessageWriter<Notice>) {
    for answer in answers.read() {
        if let (Command::Order(_, Order::Wander), Ok(_)) = (&answer.command, &answer.outcome) {
            notices.write(Notice::news("The knight wanders, until it gets other orders"));
        }
    }
}

/// The cell that the player means a knight to stand in.
fn aimed_spot(aim: &Aim, build: &Build) -> Option<Cell> {
    let air = aim.air.filter(|_| aim.knight.is_none())?;
    let floor = build.floor_under(air);
    // High up on the side of a bridge or a wall, the player means its top, and not the ground below.
    let wall = aim
        .block()
        .filter(|_| air.0.y > floor + 2 && build.house_at(air).is_none())
        .map(|block| block.room(build.catalog()));
    let in_the_wall = wall.map(|cells| Cell(air.0.clamp(cells.min.0, cells.end() - 1)));
    let is_free = |cell: &Cell| build.block_at(*cell).is_none();
    let on_top = in_the_wall.and_then(|cell| (0..).map(|rise| cell + IVec3::Y * rise).find(is_free));
    Some(on_top.unwrap_or(Cell(air.0.with_y(floor))))
}

fn find_way(aim: OfPlayer<&Aim>, build: Res<CurrentBuild>, mut chosen: OfPlayer<&mut ChosenKnight>) {
    let spot = aimed_spot(&aim, &build);
    chosen.changes_since_search += u32::from(build.is_changed());
    if spot != chosen.spot || chosen.changes_since_search > CHANGES_BETWEEN_SEARCHES {
        let way = chosen.legs.zip(spot).and_then(|(legs, spot)| route(&build, legs, spot));
        (chosen.spot, chosen.way, chosen.changes_since_search) = (spot, way, 0);
    }
}

fn advise(build: Res<CurrentBuild>, chosen: OfPlayer<&ChosenKnight>, mut hints: ResMut<Hints>, mut outlines: Outlines) {
    let Some(legs) = chosen.legs else { return };
    let floor_of = |cell: Cell| cell.centre() - Vec3::Y * (CELL / 2.0 - 0.03);
    outlines.blocks(&build, Knight::on(&build, legs).iter().flat_map(Knight::blocks).copied(), CHOSEN);
    hints.push(match (chosen.spot, &chosen.way) {
        (None, _) => Hint::remark("aim at where the knight should go"),
        (Some(spot), None) => {
            outlines.cross(floor_of(spot), REFUSED);
            Hint::remark(NO_WAY)
        }
        (Some(spot), Some(way)) => {
            outlines.trail([legs.at].iter().chain(way).copied().map(floor_of), CHOSEN);
            outlines.plumb(floor_of(spot), 0.0, Vec2::splat(CELL), CHOSEN);
            Hint::key(Action::Click, format!("go there: {}", counted(way.len(), "step")))
        }
    });
    hints.extend([Hint::key(Action::Use, "wander"), Hint::key(Action::Remove, "stay")]);
}
