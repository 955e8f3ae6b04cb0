//! The list of who is here, with the way to each of them and with what a host can do about them.

use bevy::ecs::relationship::RelatedSpawnerCommands;
use bevy::prelude::*;
use bevy::ui_widgets::{Activate, observe};

use super::naming::name_button;
use super::{Company, OwnProfile, Roster, colour_of};
use crate::files::SavedView;
use crate::game::player::{Body, OfPlayer, View};
use crate::game::screen::Screen;
use crate::game::session::CurrentBuild;
use crate::game::step::Step;
use crate::game::ui::widgets::*;
use crate::net::{HostCommand, Player, PlayerId, Role};
use crate::rules::body::{nearest_free, place_beside};
use crate::space::{CELL, Cell};
use crate::text::counted;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<GoTo>().add_systems(OnEnter(Screen::Players), spawn);
    app.add_systems(Update, (go_to.in_set(Step::Act), show.run_if(in_state(Screen::Players)).in_set(Step::Show)));
}

#[derive(Message, Clone, Copy)]
struct GoTo(PlayerId);

/// The list, with the players and the number of bans that it shows. Their presences say only whether they have one.
#[derive(Component, Default, PartialEq)]
struct List(Vec<Player>, usize);

fn spawn(mut commands: Commands, company: Res<Company>, profile: Res<OwnProfile>) {
    let contents = children![
        title("Who is here"),
        (List::default(), scrolling(column(6.0), 330.0)),
        (
            row(9.0),
            children![
                (button("Done", Look::Primary), opens(Screen::Scene)),
                (button("Say something…", Look::Plain), opens(Screen::Chat)),
                name_button(&profile),
            ]
        ),
    ];
    commands.spawn(modal(
        Screen::Players,
        if matches!(*company, Company::Hosting(_)) { 760.0 } else { 540.0 },
        contents,
    ));
}

fn small_button(name: String, label: &'static str) -> impl Bundle {
    (
        Name::new(name),
        Look::Plain,
        Node { flex_shrink: 0.0, ..padded(default(), 9.0, 5.0) },
        children![text(label, 15.0, INK)],
    )
}

fn commands_the_hub(command: HostCommand) -> impl Bundle {
    observe(move |_: On<Activate>, company: Res<Company>| {
        if let Company::Hosting(host) = &*company {
            host.hosting.command(command);
        }
    })
}

fn add_row(list: &mut RelatedSpawnerCommands<ChildOf>, player: &Player, is_me: bool, is_hosting: bool) {
    let &Player { id, ref name, role, is_here, .. } = player;
    let remarks =
        [(is_me, "you"), (id == PlayerId::HOST, "host"), (role == Role::Look, "only looks"), (!is_here, "has left")];
    let remarks: Vec<_> = remarks.into_iter().filter_map(|(applies, remark)| applies.then_some(remark)).collect();
    let dot = Node { width: px(14), height: px(14), flex_shrink: 0.0, border_radius: BorderRadius::MAX, ..default() };
    let mut line = list.spawn((
        Node { min_height: px(32), flex_shrink: 0.0, ..row(6.0) },
        children![
            (dot, BackgroundColor(colour_of(id))),
            (
                Node { flex_grow: 1.0, ..row(8.0) },
                children![bold(name.clone(), 16.0, if is_here { INK } else { FAINT }), note(remarks.join(", "))]
            ),
        ],
    ));
    let button = |label| small_button(format!("{label} {name}"), label);
    if player.presence.is_some() && !is_me {
        line.with_child((button("Go to"), sends(GoTo(id)), opens(Screen::Scene)));
    }
    if is_hosting && !is_me {
        let (label, other_role) =
            if role == Role::Build { ("Only look", Role::Look) } else { ("Let build", Role::Build) };
        line.with_child((button(label), commands_the_hub(HostCommand::SetRole(id, other_role))));
        line.with_child((button("Take back all"), commands_the_hub(HostCommand::TakeBack(id))));
        line.with_child((button("Remove"), commands_the_hub(HostCommand::Remove(id)), shown_if(is_here)));
        line.with_child((button("Ban"), commands_the_hub(HostCommand::Ban(id))));
    }
}

fn show(mut commands: Commands, company: Res<Company>, roster: Res<Roster>, list: Single<(Entity, &mut List)>) {
    let bans = if let Company::Hosting(host) = &*company { Some(host.hosting.bans()) } else { None };
    let listed = |player: &Player| Player { presence: player.presence.as_ref().map(|_| default()), ..player.clone() };
    let mut players: Vec<_> = roster.players.iter().map(listed).collect();
    let (entity, mut shown) = list.into_inner();
    // Rows keep their places while the list is open, so that no other button comes under the pointer.
    let place = |player: &Player| shown.0.iter().position(|old| old.id == player.id).unwrap_or(usize::MAX);
    players.sort_by_cached_key(|player| (place(player), !player.is_here));
    if shown.set_if_neq(List(players, bans.unwrap_or(0))) {
        commands.entity(entity).despawn_children().with_children(|list| {
            shown.0.iter().for_each(|player| add_row(list, player, Some(player.id) == roster.me, bans.is_some()));
            if shown.1 > 0 {
                list.spawn((
                    button(format!("Lift {}", counted(shown.1, "ban")), Look::Plain),
                    commands_the_hub(HostCommand::Unban),
                ));
            }
        });
    }
}

/// Puts the player beside another, and facing them. Somebody who is looking from above is where their cursor is.
fn go_to(
    mut requests: MessageReader<GoTo>,
    roster: Res<Roster>,
    build: Res<CurrentBuild>,
    player: OfPlayer<(&mut Body, &mut View)>,
) {
    let (mut body, mut view) = player.into_inner();
    for &GoTo(id) in requests.read() {
        let Some(presence) = roster.others().find(|other| other.id == id).and_then(|other| other.presence.as_ref())
        else {
            continue;
        };
        let target = nearest_free(&build, presence.cursor.unwrap_or(presence.feet).max(Vec3::NEG_INFINITY.with_y(0.0)));
        let feet = place_beside(&build, target, presence.yaw);
        let yaw = if feet == target { presence.yaw } else { (feet.x - target.x).atan2(feet.z - target.z) };
        let flying = feet.y - build.floor_under(Cell::containing(feet)) as f32 * CELL > 1.5;
        (*body, *view) =
            (Body::at(SavedView { feet, yaw: yaw.to_degrees(), pitch: -10.0, flying }, &build), View::OnFoot);
    }
}
