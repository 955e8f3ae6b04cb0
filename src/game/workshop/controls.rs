//! What a click on each part of the workshop does, and the hint that says so.

use bevy::prelude::*;

use crate::catalog::{Colour, KindId};
use crate::edit::Edit;
use crate::game::colours::PALETTE;
use crate::game::hand::{Aim, FixtureClicked, Hand, PlayerHand, Source};
use crate::game::hints::{Hint, HintSource, Hints};
use crate::game::input::Action;
use crate::game::notice::Notice;
use crate::game::player::{OfPlayer, View};
use crate::game::session::{CurrentBuild, SessionLink};
use crate::game::step::Step;
use crate::rules::carry::Mode;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (press.in_set(Step::UseTool), advise.in_set(HintSource::Fixture)));
}

/// What one of the workshop's fixtures is for.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Control {
    Shelf(KindId),
    /// With `None`, each kind has its own colour.
    Paint(Option<Colour>),
    Mode(Mode),
    Gravity,
    Bin,
}

fn press(
    mut clicks: MessageReader<FixtureClicked>,
    controls: Query<&Control>,
    view: OfPlayer<&View>,
    build: Res<CurrentBuild>,
    mut hand: PlayerHand,
    mut link: ResMut<SessionLink>,
    mut notices: MessageWriter<Notice>,
) {
    for control in controls.iter_many(clicks.read().map(|click| click.0)) {
        match *control {
            Control::Shelf(kind) => {
                hand.take_new(kind, if view.is_orbiting() { Source::Refilled } else { Source::Pile })
            }
            Control::Paint(paint) => hand.set_paint(paint),
            Control::Mode(mode) => {
                notices.write(hand.set_mode(mode));
            }
            Control::Gravity => {
                link.send(Edit::Gravity(!build.gravity()));
            }
            Control::Bin => match &mut hand.held {
                Some(held) if held.awaiting.is_some() => {}
                Some(held) if let Source::Build(original) = &held.source => {
                    held.awaiting = Some(link.send(Edit::RemoveGroup(original.clone())));
                }
                Some(_) => hand.held = None,
                None => {
                    notices.write(Notice::refusal("put a block down on the bin to delete it"));
                }
            },
        }
    }
}

fn advise(
    aim: OfPlayer<&Aim>,
    hand: OfPlayer<&Hand>,
    controls: Query<&Control>,
    build: Res<CurrentBuild>,
    mut hints: ResMut<Hints>,
) {
    let Some(&control) = aim.fixture().and_then(|entity| controls.get(entity).ok()) else { return };
    let click = |meaning: &str| Hint::key(Action::Click, meaning);
    hints.0 = vec![match control {
        Control::Shelf(kind) => click(&format!("take: {}", build.catalog()[kind].name_in_words())),
        Control::Paint(paint) => match PALETTE.iter().find(|(_, colour)| Some(*colour) == paint) {
            Some((name, _)) => click(&format!("paint new blocks {}", name.to_lowercase())),
            None => click("give each kind its own colour"),
        },
        Control::Mode(Mode::Ray) => click("Ray Mode: a block goes to what you aim at"),
        Control::Mode(Mode::Carry) => click("Carry Mode: a block floats in front of you"),
        Control::Gravity if build.gravity() => click("turn gravity off: blocks stay where they are put"),
        Control::Gravity => click("turn gravity on: blocks fall unless something holds them"),
        Control::Bin if hand.held.is_none() => Hint::remark("put a block down here to delete it"),
        Control::Bin => click("delete this"),
    }];
}
