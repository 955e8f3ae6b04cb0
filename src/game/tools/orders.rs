//! Giving a knight its orders: to go to the aimed spot, or to wander.

use bevy::prelude::*;

use super::{Advice, Advising, Hint, Tool, Wielded, Wielding, made_with, using};
use crate::build::Block;
use crate::game::Notice;
use crate::game::hand::{Aim, Hand};
use crate::game::input::Action;
use crate::game::knights::{Knights, Order};
use crate::game::scene::{CHOSEN, Outlines, REFUSED};
use crate::game::yard::Yard;
use crate::rules::knight::{Knight, route};
use crate::space::{CELL, Cell};
use crate::text::counted;

const NO_WAY: &str = "the knight has no way there";

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Listening>();
    let advising = (plan, advise).chain().run_if(using(Tool::Orders));
    app.add_systems(Update, (command.in_set(Wielding), advising.in_set(Advising)));
}

/// The knight that waits for its orders, and its way to the aimed spot.
#[derive(Resource, Default)]
struct Listening {
    legs: Option<Block>,
    spot: Option<Cell>,
    way: Option<Vec<Cell>>,
}

fn command(
    mut wielded: MessageReader<Wielded>,
    (aim, yard): (Res<Aim>, Res<Yard>),
    (mut listening, mut knights, mut hand): (ResMut<Listening>, ResMut<Knights>, ResMut<Hand>),
    mut notices: MessageWriter<Notice>,
) {
    listening.legs.take_if(|legs| hand.tool() != Tool::Orders || yard.build().find(*legs).is_none());
    for action in made_with(Tool::Orders, &mut wielded) {
        match (action, listening.legs) {
            (Action::Use, legs) if aim.knight.is_some_and(|aimed| Some(aimed) != legs) => {
                *listening = Listening { legs: aim.knight, ..default() };
                aim.knight.inspect(|&legs| knights.halt(legs));
                hand.take_tool(Tool::Orders);
            }
            (Action::Use, Some(legs)) => {
                knights.order(legs, Order::Wander);
                notices.write(Notice::news("The knight wanders, until it gets other orders"));
                listening.legs = None;
            }
            (Action::Click, Some(legs)) => match listening.spot.filter(|_| listening.way.is_some()) {
                Some(spot) => {
                    knights.order(legs, Order::GoTo(spot));
                    listening.legs = None;
                }
                None => _ = notices.write(Notice::refusal(NO_WAY)),
            },
            (Action::Remove, _) => listening.legs = None,
            _ => {}
        }
    }
    if listening.legs.is_none() && hand.tool() == Tool::Orders {
        hand.take_tool(Tool::Hand);
    }
}

fn plan(aim: Res<Aim>, yard: Res<Yard>, mut listening: ResMut<Listening>, mut planned: Local<u32>) {
    let build = yard.build();
    let spot = aim.air.filter(|_| aim.knight.is_none()).map(|air| {
        // High up on the side of a bridge or a wall, the top is meant rather than the foot.
        let (foot, aimed) = (build.floor_under(air), aim.block().map(|block| block.room(build.catalog())));
        let beside = aimed.filter(|_| air.0.y > foot + 2).map(|cells| Cell(air.0.clamp(cells.min.0, cells.end() - 1)));
        let above = beside
            .and_then(|cell| (0..).map(|rise| cell + IVec3::Y * rise).find(|&cell| build.block_at(cell).is_none()));
        above.unwrap_or(Cell(air.0.with_y(foot)))
    });
    // Other knights change the build many times a second, which a long search need not follow.
    *planned += u32::from(yard.is_changed());
    if spot != listening.spot || *planned > 16 {
        let way = listening.legs.zip(spot).and_then(|(legs, spot)| route(build, legs, spot));
        (listening.spot, listening.way, *planned) = (spot, way, 0);
    }
}

fn advise(yard: Res<Yard>, listening: Res<Listening>, mut advice: ResMut<Advice>, mut outlines: Outlines) {
    let Some(legs) = listening.legs else { return };
    let (build, floor) = (yard.build(), |cell: Cell| cell.centre() - Vec3::Y * (CELL / 2.0 - 0.03));
    outlines.blocks(build, Knight::on(build, legs).iter().flat_map(Knight::blocks).copied(), CHOSEN);
    let first = match (listening.spot, &listening.way) {
        (None, _) => Hint::remark("aim at where the knight should go"),
        (Some(spot), None) => {
            outlines.cross(floor(spot), REFUSED);
            Hint::remark(NO_WAY)
        }
        (Some(spot), Some(way)) => {
            outlines.trail([legs.at].iter().chain(way).copied().map(floor), CHOSEN);
            outlines.plumb(floor(spot), 0.0, Vec2::splat(CELL), CHOSEN);
            Hint::key(Action::Click, format!("go there: {}", counted(way.len(), "step")))
        }
    };
    advice.0 = vec![first, Hint::key(Action::Use, "wander"), Hint::key(Action::Remove, "stay")];
}
