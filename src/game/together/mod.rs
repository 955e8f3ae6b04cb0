//! Building together: inviting friends, joining them, and seeing and hearing each other.
//!
//! Edits need nothing from here. They go to the session as always, whether that is the player's own or a host's.

mod chat;
mod figures;
mod inviting;
mod joining;
mod labels;
mod lifts;
mod markers;
mod naming;
mod players;
mod presence;

use bevy::prelude::*;
#[cfg(test)]
pub(super) use figures::Figure;
use inviting::Host;
use joining::Joining;

use crate::files::Home;
use crate::game::input::Action;
use crate::game::menu::TogetherRow;
use crate::game::notice::Notice;
use crate::game::saving::{Destination, FileTask};
use crate::game::screen::Screen;
use crate::game::session::{BuildOpened, SessionLink};
use crate::game::step::Step;
use crate::game::ui::widgets::*;
use crate::life::{OUTFITS, coat_of};
use crate::net::{Invite, JoinError, News, Party, Player, PlayerId, Profile, Relay, Visit, VisitStatus};

/// What building together needs from before the window opens. Making it opens no socket.
pub(super) struct Start {
    profile: Profile,
    pub relay: Option<Relay>,
    visit: Option<Visit>,
}

impl Start {
    pub(super) fn new(home: &Home, warnings: &mut Vec<String>) -> Self {
        let profile =
            Profile::load(home).map_err(|warning| warnings.push(format!("Hosts will not know you again. {warning}")));
        Self { profile: profile.unwrap_or_default(), relay: None, visit: None }
    }

    pub(super) fn join(&mut self, home: &Home, invite: &Invite, name: Option<&str>) -> Result<(), JoinError> {
        self.profile = self.profile.clone().named(name.unwrap_or(self.profile.name()));
        // A failure is ignored, because it means only that the host will not know the player next time.
        _ = self.profile.save(home);
        let visit = Visit::start(invite, &self.profile);
        loop {
            match visit.status() {
                VisitStatus::Connecting => std::thread::sleep(std::time::Duration::from_millis(10)),
                VisitStatus::Over(cause) => return Err(cause),
                _ => break,
            }
        }
        self.visit = Some(visit);
        Ok(())
    }

    pub(super) fn add_to(self, app: &mut App) {
        app.insert_resource(OwnProfile(self.profile)).insert_resource(inviting::RelayChoice::offering(self.relay));
        app.insert_resource(Joining::from(self.visit)).init_resource::<Company>().init_resource::<Roster>();
        app.add_message::<Heard>().add_observer(fill_the_menu);
        app.configure_sets(Update, Listening.before(Step::Listen));
        app.add_systems(Update, (part_on_opening_a_build, joining::take_arrivals, listen).chain().in_set(Listening));
        app.add_systems(Update, open_screens.run_if(in_state(Screen::Scene)).in_set(Step::Act));
        app.add_plugins((inviting::plugin, joining::plugin, naming::plugin, players::plugin, chat::plugin));
        app.add_plugins((presence::plugin, lifts::plugin, labels::plugin, figures::plugin, markers::plugin));
    }
}

/// After these systems, [`Company`] and [`Roster`] are as they will be for this frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Listening;

#[derive(Resource)]
struct OwnProfile(Profile);

/// Whom the player is building with. No socket is open while they are alone.
#[derive(Resource, Default)]
pub(super) enum Company {
    #[default]
    Alone,
    Hosting(Box<Host>),
    Visiting(Visit),
}

impl Company {
    fn party(&self) -> Option<&Party> {
        match self {
            Self::Alone => None,
            Self::Hosting(host) => Some(&host.hosting.party),
            Self::Visiting(visit) => Some(&visit.party),
        }
    }
}

/// The players as they are in this frame.
#[derive(Resource, Default, PartialEq)]
struct Roster {
    me: Option<PlayerId>,
    players: Vec<Player>,
}

impl Roster {
    fn others(&self) -> impl Iterator<Item = &Player> {
        self.players.iter().filter(|player| player.is_here && Some(player.id) != self.me)
    }
}

/// News from the other players, or about them.
#[derive(Message, Clone, Debug)]
pub(super) struct Heard(News);

/// Which of the townsfolk's outfits a player wears.
fn outfit_of(player: PlayerId) -> u8 {
    (player.0 % u32::from(OUTFITS)) as u8
}

/// The colour of a player's coat, name, marker and outlines.
fn colour_of(player: PlayerId) -> Color {
    let [red, green, blue] = coat_of(outfit_of(player)).0;
    Color::srgb_u8(red, green, blue)
}

/// Opening a build of one's own ends any hosting or visit.
fn part_on_opening_a_build(
    mut opened: MessageReader<BuildOpened>,
    link: Res<SessionLink>,
    mut company: ResMut<Company>,
) {
    if opened.read().count() > 0 && !link.is_remote() {
        *company = Company::Alone;
    }
}

fn listen(
    company: Res<Company>,
    mut roster: ResMut<Roster>,
    mut heard: MessageWriter<Heard>,
    mut notices: MessageWriter<Notice>,
) {
    let party = company.party();
    roster.set_if_neq(party.map_or_else(default, |party| Roster { me: party.me(), players: party.players() }));
    for news in party.into_iter().flat_map(Party::news) {
        match news {
            News::Problem(sentence) => _ = notices.write(Notice::refusal(sentence)),
            news => _ = heard.write(Heard(news)),
        }
    }
}

fn open_screens(mut actions: MessageReader<Action>, company: Res<Company>, mut commands: Commands) {
    for action in actions.read().filter(|action| matches!(action, Action::Chat | Action::Players | Action::Point)) {
        match (action, company.party()) {
            (_, None) => {
                _ = commands.write_message(Notice::refusal("nobody else is here. Invite friends from the menu"))
            }
            (Action::Chat, _) => commands.set_state(Screen::Chat),
            (Action::Players, _) => commands.set_state(Screen::Players),
            _ => {}
        }
    }
}

fn fill_the_menu(added: On<Add, TogetherRow>, company: Res<Company>, mut commands: Commands) {
    let (mut row, leads_to) =
        (commands.entity(added.entity), |label: &'static str, screen| (button(label, Look::Plain), opens(screen)));
    match *company {
        Company::Alone => {
            row.with_child(leads_to("Invite…", Screen::Invite)).with_child(leads_to("Join…", Screen::Join))
        }
        Company::Hosting(_) => {
            row.with_child(leads_to("Invite…", Screen::Invite)).with_child(leads_to("Who is here…", Screen::Players))
        }
        Company::Visiting(_) => row
            .with_child(leads_to("Who is here…", Screen::Players))
            .with_child((button("Leave", Look::Plain), sends(FileTask::LeaveFor(Destination::Home)))),
    };
}
