//! Joining a host: asking for the invite, waiting for the build, and saying when the connection is lost.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::text::{EditableText, TextEdit};
use bevy::ui_widgets::{Activate, observe};

use super::naming::name_button;
use super::{Company, OwnProfile, Roster};
use crate::files::Pose;
use crate::game::folders::Folders;
use crate::game::hotbar::Hotbar;
use crate::game::input::{Action, Bindings};
use crate::game::notice::{Notice, capitalised};
use crate::game::player::{Body, OfPlayer};
use crate::game::saving::FileQueue;
use crate::game::screen::Screen;
use crate::game::session::SessionLink;
use crate::game::step::Step;
use crate::game::ui::widgets::*;
use crate::net::{Arrival, Invite, Role, Visit, VisitStatus};
use crate::rules::body::place_beside;

/// A request that has waited this long for the host is mentioned.
const SLOW_ANSWER: Duration = Duration::from_millis(800);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_banner).add_systems(OnEnter(Screen::Join), ask_for_the_invite);
    app.add_systems(OnEnter(Screen::Joining), spawn_waiting_card);
    app.add_systems(OnExit(Screen::Joining), |mut joining: ResMut<Joining>| joining.visit = None);
    app.add_systems(Update, submitted.pipe(join).run_if(in_state(Screen::Join)).in_set(Step::Act));
    app.add_systems(Update, (mention_the_relay, show_waiting, show_banner).in_set(Step::Show));
}

#[derive(Resource, Default)]
pub(super) struct Joining {
    /// A visit whose build has not come yet. The player stays in their own until it has.
    visit: Option<Visit>,
    /// What the player last tried, and why that failed.
    typed: String,
    failure: String,
}

impl From<Option<Visit>> for Joining {
    fn from(visit: Option<Visit>) -> Self {
        Self { visit, ..default() }
    }
}

#[derive(Component)]
struct RelayNote;

#[derive(Component)]
struct Waiting;

/// The line that tells a guest of anything unusual about their visit.
#[derive(Component)]
struct Banner;

fn ask_for_the_invite(mut commands: Commands, profile: Res<OwnProfile>, mut joining: ResMut<Joining>) {
    let paste = |_: On<Activate>, mut field: Single<&mut EditableText>| {
        [TextEdit::SelectAll, TextEdit::Paste].into_iter().for_each(|edit| field.queue_edit(edit));
    };
    let failure = std::mem::take(&mut joining.failure);
    let contents = children![
        title("Join a friend"),
        note("Paste the invite that your friend has sent. Your own build is kept as it is."),
        (
            row(9.0),
            children![
                long_field(&joining.typed),
                (Node::default(), children![(button("Paste", Look::Plain), observe(paste))]),
            ]
        ),
        (RelayNote, note("")),
        (
            Node { display: if failure.is_empty() { Display::None } else { Display::Flex }, ..default() },
            children![bold(failure, 15.0, ACCENT)]
        ),
        (row(9.0), children![(button("Join", Look::Primary), sends(Action::Confirm)), name_button(&profile), cancel()]),
    ];
    commands.spawn(modal(Screen::Join, 560.0, contents));
}

fn mention_the_relay(
    field: Single<&EditableText>,
    mut note: Single<&mut Text, With<RelayNote>>,
    mut joining: ResMut<Joining>,
) {
    joining.typed = field.value().to_string();
    let words = match joining.typed.parse::<Invite>().as_ref().map(Invite::relay) {
        Ok(Some(relay)) => {
            format!("If your friend cannot be reached directly, the game contacts {}", shortened(relay, 80))
        }
        Ok(None) => "The game contacts only your friend.".to_owned(),
        Err(_) => String::new(),
    };
    note.set_if_neq(Text(words));
}

fn join(
    In(typed): In<Option<String>>,
    profile: Res<OwnProfile>,
    folders: Res<Folders>,
    mut joining: ResMut<Joining>,
    mut commands: Commands,
) {
    match typed.map(|typed| typed.parse()) {
        Some(Ok(invite)) => {
            // A failure is ignored, because it means only that the host will not know the player next time.
            _ = profile.0.save(&folders);
            joining.visit = Some(Visit::start(&invite, &profile.0));
        }
        Some(Err(error)) => _ = commands.write_message(Notice::refusal(error)),
        None => {}
    }
}

fn spawn_waiting_card(mut commands: Commands) {
    commands.spawn(modal(
        Screen::Joining,
        360.0,
        children![title("Joining"), (Waiting, text("", 16.0, INK)), cancel()],
    ));
}

fn show_waiting(joining: Res<Joining>, mut words: Single<&mut Text, With<Waiting>>) {
    words.set_if_neq(Text(match joining.visit.as_ref().map(Visit::status) {
        Some(VisitStatus::Arriving(fraction)) => format!("The build is arriving: {:.0}%", 100.0 * fraction),
        _ => "Looking for your friend…".to_owned(),
    }));
}

/// The local player, as a build that arrives again should find them.
#[derive(SystemParam)]
pub(super) struct Standing<'w, 's> {
    body: OfPlayer<'w, 's, &'static Body>,
    hotbar: OfPlayer<'w, 's, &'static Hotbar>,
}

/// Opens each build that a host sends. The first ends the player's own session, and with that any hosting.
pub(super) fn take_arrivals(
    standing: Standing,
    screen: Res<State<Screen>>,
    mut joining: ResMut<Joining>,
    mut company: ResMut<Company>,
    mut queue: ResMut<FileQueue>,
    mut commands: Commands,
) {
    if queue.is_loading() {
        return;
    }
    let arrival = match (&joining.visit, &*company) {
        (Some(visit), _) if let Some(mut first) = visit.arrivals.try_iter().last() => {
            // A guest arrives beside the host, and not in the very same place.
            first.pose.view.iter_mut().for_each(|view| {
                view.feet = place_beside(&first.session.state.build, view.feet, view.yaw.to_radians())
            });
            *company = std::mem::take(&mut *joining).visit.map_or_else(default, Company::Visiting);
            first
        }
        (Some(visit), _) => {
            if let VisitStatus::Over(cause) = visit.status() {
                (joining.visit, joining.failure) = (None, capitalised(&cause.to_string()));
                commands.set_state(Screen::Join);
            } else if *screen != Screen::Joining {
                commands.set_state(Screen::Joining);
            }
            return;
        }
        (None, Company::Visiting(visit)) if let Some(again) = visit.arrivals.try_iter().last() => Arrival {
            pose: Pose { view: Some(standing.body.saved_view()), hotbar: standing.hotbar.to_save(), mirror: None },
            ..again
        },
        _ => return,
    };
    queue.visit(arrival.session, arrival.name, arrival.pose);
    commands.set_state(Screen::Loading);
}

fn spawn_banner(mut commands: Commands) {
    let (node, pickable) = centred();
    let strip = Node { justify_content: JustifyContent::End, padding: UiRect::bottom(px(124)), ..node };
    let card = (
        Node { max_width: px(520), ..padded(default(), 14.0, 7.0) },
        BackgroundColor(GOLD),
        Pickable::IGNORE,
        Visibility::Hidden,
    );
    commands.spawn((strip, pickable, children![(card, children![(Banner, bold("", 15.0, INK))])]));
}

fn show_banner(
    company: Res<Company>,
    roster: Res<Roster>,
    link: Res<SessionLink>,
    bindings: Res<Bindings>,
    banner: Single<(&mut Text, &ChildOf), With<Banner>>,
    mut cards: Query<&mut Visibility>,
) -> Result {
    let status = if let Company::Visiting(visit) = &*company { Some(visit.status()) } else { None };
    let advice = || format!("In the menu ({}) you can save a copy, or leave.", bindings.name(Action::Escape));
    let is_only_looking = roster.players.iter().any(|player| Some(player.id) == roster.me && player.role == Role::Look);
    let words = match status {
        Some(VisitStatus::Arriving(fraction)) => format!("The build is arriving: {:.0}%", 100.0 * fraction),
        Some(VisitStatus::Away(cause)) => {
            format!("{}. Trying to come back…\n{}", capitalised(&cause.to_string()), advice())
        }
        Some(VisitStatus::Over(cause)) => format!("{}.\n{}", capitalised(&cause.to_string()), advice()),
        Some(_) if link.unfinished().is_some_and(|request| request.age > SLOW_ANSWER) => {
            "Waiting for the host…".to_owned()
        }
        Some(_) if is_only_looking => "You are here to look".to_owned(),
        _ => String::new(),
    };
    let (mut text, card) = banner.into_inner();
    cards.get_mut(card.parent())?.set_if_neq(shown_if(!words.is_empty()));
    text.set_if_neq(Text(words));
    Ok(())
}
