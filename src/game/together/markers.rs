//! The marker that a player puts up to say "look here".

use std::collections::BTreeMap;
use std::time::Duration;

use bevy::prelude::*;

use super::labels::{FloatingLabel, Labelling, Labels};
use super::{Company, Heard, Roster, colour_of};
use crate::game::camera::Viewpoint;
use crate::game::hand::Aim;
use crate::game::input::Action;
use crate::game::player::OfPlayer;
use crate::game::preferences::Preferences;
use crate::game::scene::Outlines;
use crate::game::step::Step;
use crate::net::{News, PlayerId, Talk};

const SHOWN_FOR: Duration = Duration::from_secs(10);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Markers>()
        .add_systems(Update, (point.in_set(Step::Act), (record, show).chain().in_set(Labelling)));
}

/// Each player's marker, with how long it has been up.
#[derive(Resource, Default)]
struct Markers(BTreeMap<PlayerId, (Vec3, Duration)>);

fn point(mut actions: MessageReader<Action>, company: Res<Company>, aim: OfPlayer<&Aim>) {
    if let (true, Some(party)) = (actions.read().any(|action| *action == Action::Point), company.party()) {
        party.talk(Talk::Point(aim.surface.unwrap_or(aim.point)));
    }
}

fn record(time: Res<Time>, mut heard: MessageReader<Heard>, mut markers: ResMut<Markers>) {
    markers.0.retain(|_, (_, age)| {
        *age += time.delta();
        *age < SHOWN_FOR
    });
    for Heard(news) in heard.read() {
        if let &News::Pointed { by, at } = news {
            markers.0.insert(by, (at, Duration::ZERO));
        }
    }
}

fn show(
    markers: Res<Markers>,
    roster: Res<Roster>,
    viewpoint: Res<Viewpoint>,
    preferences: Res<Preferences>,
    mut outlines: Outlines,
    mut labels: ResMut<Labels>,
) {
    for player in &roster.players {
        let Some(&(at, age)) = markers.0.get(&player.id) else { continue };
        let (colour, distance) = (colour_of(player.id), at.distance(viewpoint.eye.position));
        // It is about the same size in the window however far away it is.
        let size = (0.05 * distance).max(0.2);
        let pulse = if preferences.0.reduced_motion { 0.5 } else { age.as_secs_f32().fract() };
        outlines.beacon(at, size, pulse, colour);
        let words = format!("{} points here", player.name);
        labels.0.push(FloatingLabel { words, colour, at: at + Vec3::Y * 2.0 * size, is_kept_in_view: true });
    }
}
