//! The tool that sets up the mirror, and takes it down.

use bevy::prelude::*;

use super::{Advice, Advising, Hint, Tool, Wielded, Wielding, made_with, using};
use crate::edit::Mirror;
use crate::game::Notice;
use crate::game::hand::{Aim, Hand};
use crate::game::input::Action;
use crate::game::scene::{GLASS, Outlines};
use crate::game::viewpoint::Viewpoint;
use crate::game::yard::Symmetry;
use crate::game::yard::Yard;
use crate::space::CELL;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Offer>();
    app.add_systems(
        Update,
        (set_up.in_set(Wielding), show.in_set(Advising), advise.run_if(using(Tool::Mirror)).in_set(Advising)),
    );
}

#[derive(Resource, Default)]
struct Offer {
    /// Whether it runs across the line of sight, rather than along it.
    is_turned: bool,
    mirror: Option<Mirror>,
}

fn set_up(
    mut wielded: MessageReader<Wielded>,
    (aim, yard, viewpoint): (Res<Aim>, Res<Yard>, Res<Viewpoint>),
    (mut offer, mut symmetry, mut hand): (ResMut<Offer>, ResMut<Symmetry>, ResMut<Hand>),
    mut notices: MessageWriter<Notice>,
) {
    // On the ground it goes by whole metres, which keeps the images of houses on their lattice.
    let centre =
        aim.block().map(|block| block.frame(yard.build().catalog()).centre).or(aim.air.map(|_| aim.point.round()));
    let ahead = (viewpoint.eye.rotation * Vec3::NEG_Z).abs();
    offer.mirror = centre.map(|centre| (centre / CELL * 2.0).round().as_ivec3()).map(|halves| {
        if (ahead.z >= ahead.x) != offer.is_turned {
            Mirror::east_west(halves.x)
        } else {
            Mirror::north_south(halves.z)
        }
    });
    for action in made_with(Tool::Mirror, &mut wielded) {
        let news = match (action, offer.mirror) {
            (Action::Turn, _) => {
                offer.is_turned ^= true;
                continue;
            }
            (Action::Click, Some(_)) => "The mirror is up: what you build on one side is built on the other",
            (Action::Remove, _) => "The mirror is down",
            _ => continue,
        };
        symmetry.0 = offer.mirror.filter(|_| action == Action::Click);
        notices.write(Notice::news(news));
        hand.take_tool(Tool::Hand);
    }
}

fn advise(
    (offer, symmetry, yard): (Res<Offer>, Res<Symmetry>, Res<Yard>),
    mut advice: ResMut<Advice>,
    mut outlines: Outlines,
) {
    offer.mirror.inspect(|&mirror| outlines.mirror(mirror, yard.build(), Color::WHITE));
    let first = offer
        .mirror
        .map_or(Hint::remark("aim at a block, or at the ground"), |_| Hint::key(Action::Click, "put the mirror here"));
    advice.0 = vec![first, Hint::key(Action::Turn, "turn it")];
    advice.0.extend(symmetry.0.map(|_| Hint::key(Action::Remove, "take the mirror down")));
}

fn show(symmetry: Res<Symmetry>, yard: Res<Yard>, mut outlines: Outlines) {
    symmetry.0.inspect(|&mirror| outlines.mirror(mirror, yard.build(), GLASS));
}
