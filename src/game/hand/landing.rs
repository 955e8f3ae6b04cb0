//! Where what is carried would go if it were put down now.

use bevy::prelude::*;

use super::{Aim, Hand, Held, Mode, Source, Target};
use crate::build::{Block, Build, Group};
use crate::game::player::Player;
use crate::game::viewpoint::{Orbit, Viewpoint};
use crate::game::yard::Yard;
use crate::rules::carry::{Eye, NoPlace, Search, Steady};
use crate::rules::stack::{Fate, fate};
use crate::space::{Cell, Ray};

#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub(in crate::game) enum Landing {
    /// The hand is empty, or a click would go to the workshop or miss the build.
    #[default]
    Nowhere,
    At(Group, Fate),
    /// There is no legal place, so it is carried freely with its centre here.
    Refused {
        centre: Vec3,
        reason: NoPlace,
    },
}

/// All that a search depends on, besides the build and what is held.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Question {
    Unmoved(Cell),
    Cursor(Ray, f32),
    Ray(Ray),
    Carry(Eye),
}

pub(super) fn resolve(
    mut hand: ResMut<Hand>,
    aim: Res<Aim>,
    (player, viewpoint, orbit): (Res<Player>, Res<Viewpoint>, Res<Orbit>),
    yard: Res<Yard>,
    mut landing: ResMut<Landing>,
) {
    // The grip's memory of the last frame is no news to those who watch the hand.
    let is_stale = hand.is_changed() || yard.is_changed();
    let Hand { held, mode, tool, .. } = hand.bypass_change_detection();
    let Some(held) = held.as_mut().filter(|_| tool.carries() && !matches!(aim.target, Target::Workshop(_))) else {
        held.iter_mut().for_each(|held| held.asked = None);
        landing.set_if_neq(Landing::Nowhere);
        return;
    };
    let question = held.question(*mode, aim.point, &player, orbit.is_on().then_some(&viewpoint));
    // A search for a large shape is too slow to repeat in every frame.
    if held.asked.replace(question) != Some(question) || is_stale || held.group.shape().len() == 1 {
        landing.set_if_neq(held.answer(question, aim.point, &player, yard.standing()));
    }
}

impl Held {
    fn question(&mut self, mode: Mode, aimed: Vec3, player: &Player, cursor: Option<&Viewpoint>) -> Question {
        let carried_by = |eye: Eye| self.grip.centre(eye, self.turn);

        // Two clicks with a still hand leave a block where it was.
        self.unmoved.take_if(|eye| {
            cursor.is_some() || carried_by(*eye).distance(carried_by(player.eye())) > 2.0 * Steady::SLACK
        });
        if let (Some(_), Source::Build(original)) = (self.unmoved, &self.source)
            && original.coincides_with(&self.group.moved_to(original.cells().min))
        {
            return Question::Unmoved(original.cells().min);
        }
        self.unmoved = None;
        match (cursor, mode) {
            (Some(viewpoint), _) => Question::Cursor(viewpoint.sight, viewpoint.reach),
            (None, Mode::Ray) => Question::Ray(self.steady.follow(player.eye(), aimed).sight()),
            (None, Mode::Carry) => Question::Carry(self.steady.follow(player.eye(), carried_by(player.eye()))),
        }
    }

    fn answer(&self, question: Question, aimed: Vec3, player: &Player, build: &Build) -> Landing {
        if self.group.size().cmpgt(build.cells().size).any() {
            return Landing::Refused {
                centre: aimed.with_y(self.group.cells().bounds().size().y / 2.0),
                reason: NoPlace::TooLarge,
            };
        }
        let kind = &build.catalog()[self.group.first().kind];
        let search =
            Search::for_group(build, &self.group).on_lattice(self.group.single().map_or(1, |_| kind.lattice()));
        // The player can stand on a flat thing.
        let on_foot =
            if kind.is_flat() && self.group.single().is_some() { search } else { search.avoiding(player.body()) };
        let (place, centre) = match question {
            Question::Unmoved(at) => return Landing::At(self.group.moved_to(at), Fate::Rest),
            Question::Cursor(sight, reach) => match search.on_surface(sight, reach) {
                Err(NoPlace::Outside) => return Landing::Nowhere,
                place => (place, aimed),
            },
            Question::Ray(sight) => (on_foot.ray_mode(sight), self.grip.centre(player.eye(), self.turn)),
            Question::Carry(eye) => {
                let place =
                    on_foot.carry_mode(self.grip.centre(eye, self.turn), self.grip.centre_at_eye(eye, self.turn));
                (place, self.grip.centre(player.eye(), self.turn))
            }
        };
        // Houses that are carried with other blocks still keep to their lattice.
        let lattice = |block: Block| (block.at.0 - self.group.cells().min.0, build.catalog()[block.kind].lattice());
        let house = self.group.blocks().map(lattice).find(|&(_, step)| step > 1);
        let place = place.map(|at| house.map_or(at, |(offset, step)| search.lined_up(at, offset, step)));
        let is_covered =
            |group: &Group| group.single().is_some_and(|block| kind.is_flat() && build.flat_at(block.at).is_some());
        match place.map(|at| self.group.moved_to(at)) {
            Ok(group) if is_covered(&group) => {
                Landing::Refused { centre: group.cells().bounds().centre(), reason: NoPlace::NoRoom }
            }
            Ok(group) => Landing::At(group.clone(), fate(build, &group)),
            Err(reason) => Landing::Refused { centre, reason },
        }
    }
}
