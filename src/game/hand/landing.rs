//! Where the carried block would go if it were put down now.

use bevy::prelude::*;

use super::{Aim, Hand, Held, Mode, Source, Target};
use crate::build::{Block, Build};
use crate::game::player::Player;
use crate::game::viewpoint::{Orbit, Viewpoint};
use crate::game::yard::Yard;
use crate::rules::carry::{Eye, NoPlace, Search, Steady};

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::game) enum Landing {
    /// The hand is empty, or a click would go to the workshop or miss the build.
    #[default]
    Nowhere,
    At(Block),
    /// There is no legal place, so the block is carried freely with its centre here.
    Refused {
        centre: Vec3,
        reason: NoPlace,
    },
}

pub(super) fn resolve(
    mut hand: ResMut<Hand>,
    aim: Res<Aim>,
    (player, viewpoint, orbit): (Res<Player>, Res<Viewpoint>, Res<Orbit>),
    yard: Res<Yard>,
    mut landing: ResMut<Landing>,
) {
    // The grip's memory of the last frame is no news to those who watch the hand.
    let Hand { held, mode, .. } = hand.bypass_change_detection();
    landing.set_if_neq(match (held, aim.target) {
        (None, _) | (_, Target::Workshop(_)) => Landing::Nowhere,
        (Some(held), _) if orbit.is_on() => held.land_under_cursor(&viewpoint, aim.point, &yard),
        (Some(held), _) => held.land(*mode, aim.point, &player, &yard),
    });
}

impl Held {
    fn search<'a>(&self, build: &'a Build) -> Search<'a> {
        Search::new(build, self.block.cells(build.catalog()).size)
            .on_lattice(build.catalog()[self.block.kind].lattice())
    }

    fn land_under_cursor(&self, viewpoint: &Viewpoint, aimed: Vec3, yard: &Yard) -> Landing {
        match self.search(yard.standing()).on_surface(viewpoint.sight, viewpoint.reach) {
            Ok(at) => Landing::At(self.block.moved_to(at)),
            Err(NoPlace::Outside) => Landing::Nowhere,
            Err(reason) => Landing::Refused { centre: aimed, reason },
        }
    }

    fn land(&mut self, mode: Mode, aimed: Vec3, player: &Player, yard: &Yard) -> Landing {
        let (build, orientation) = (yard.standing(), self.block.orientation);
        let size = self.block.cells(build.catalog()).size;
        let carried_by = |eye: Eye| self.grip.centre(eye, orientation);

        // Two clicks with a still hand leave a block where it was.
        self.unmoved.take_if(|eye| carried_by(*eye).distance(carried_by(player.eye())) > 2.0 * Steady::SLACK);
        if let (Some(_), Source::Build(original)) = (self.unmoved, self.source)
            && original.cells(build.catalog()).size == size
        {
            return Landing::At(self.block.moved_to(original.at));
        }

        let search = self.search(build).avoiding(player.body());
        let place = match mode {
            Mode::Ray => search.ray_mode(self.steady.follow(player.eye(), aimed).sight()),
            Mode::Carry => {
                let eye = self.steady.follow(player.eye(), carried_by(player.eye()));
                search.carry_mode(carried_by(eye), self.grip.centre_at_eye(eye, orientation))
            }
        };
        place.map_or_else(
            |reason| Landing::Refused { centre: carried_by(player.eye()), reason },
            |at| Landing::At(self.block.moved_to(at)),
        )
    }
}
