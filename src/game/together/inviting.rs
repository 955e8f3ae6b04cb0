//! The screen for inviting friends. Opening it starts hosting, and copies an invite.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::ui_widgets::{Activate, observe};

use super::naming::name_button;
use super::{Company, OwnProfile};
use crate::game::folders::Folders;
use crate::game::notice::{Notice, capitalised};
use crate::game::saving::{BuildFile, BuildToShare};
use crate::game::screen::Screen;
use crate::game::step::Step;
use crate::game::ui::widgets::*;
use crate::net::{Hosting, Invite, ListenError, Listener, Reach, Relay, Role};
use crate::task::Task;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<InviteCommand>().add_systems(OnEnter(Screen::Invite), (start_hosting, spawn).chain());
    app.add_systems(Update, (obey, finish_opening).chain().in_set(Step::Act));
    app.add_systems(Update, show.run_if(in_state(Screen::Invite)).in_set(Step::Show));
}

pub(in crate::game) struct Host {
    pub(super) hosting: Hosting,
    socket: Socket,
    /// What the invite that is shown lets a friend do.
    role: Role,
}

enum Socket {
    Opening(Task<Result<Listener, ListenError>>),
    Open(Listener),
    Failed(String),
}

impl Host {
    pub(in crate::game) fn invite(&self) -> Option<Invite> {
        if let Socket::Open(listener) = &self.socket { Some(self.hosting.invite(listener, self.role)) } else { None }
    }

    /// Opens the socket again. Guests who are here come back to it by themselves.
    fn listen(&mut self, relay: Option<Relay>) {
        let (old, open) = (
            std::mem::replace(&mut self.socket, Socket::Failed(String::new())),
            self.hosting.listen(Reach { bind: None, relay }),
        );
        self.socket = Socket::Opening(Task::spawn(move |_| {
            // The old socket must let go of the port first.
            drop(old);
            open()
        }));
    }
}

/// The relay that the screen offers, and whether the player has chosen it.
#[derive(Resource)]
pub(super) struct RelayChoice {
    relay: Relay,
    is_chosen: bool,
}

impl RelayChoice {
    /// A relay that is named on the command line has been chosen there.
    pub(super) fn offering(own: Option<Relay>) -> Self {
        Self { is_chosen: own.is_some(), relay: own.unwrap_or(Relay::Public) }
    }

    fn chosen(&self) -> Option<Relay> {
        self.is_chosen.then(|| self.relay.clone())
    }
}

#[derive(Message, Clone, Copy, Debug)]
enum InviteCommand {
    Copy(Role),
    UseTheRelay(bool),
    Withdraw,
}

/// The part of the screen that follows the socket, with what it shows.
#[derive(Component, Default)]
struct Details(Option<(String, Role, bool)>);

/// The open build, and whose it is.
#[derive(SystemParam)]
struct OwnBuild<'w> {
    file: Res<'w, BuildFile>,
    shared: Res<'w, BuildToShare>,
    folders: Res<'w, Folders>,
    profile: Res<'w, OwnProfile>,
}

fn start_hosting(build: OwnBuild, choice: Res<RelayChoice>, mut company: ResMut<Company>, mut commands: Commands) {
    match (&*company, build.shared.0.clone()) {
        (Company::Hosting(host), _) => _ = commands.write_message(InviteCommand::Copy(host.role)),
        (Company::Alone, Some(shared)) => {
            match Hosting::start(&build.folders, &build.file.path, shared, build.profile.0.name()) {
                Ok(hosting) => {
                    let mut host = Host { hosting, socket: Socket::Failed(String::new()), role: Role::Build };
                    host.listen(choice.chosen());
                    *company = Company::Hosting(Box::new(host));
                }
                Err(warning) => {
                    commands.write_message(Notice::problem(format!(
                        "This build's earlier invites are lost, so invite again. {warning}"
                    )));
                    commands.set_state(Screen::Scene);
                }
            }
        }
        _ => commands.set_state(Screen::Scene),
    }
}

fn finish_opening(mut company: ResMut<Company>, mut commands: Commands) {
    let Company::Hosting(host) = &mut *company else { return };
    let Socket::Opening(task) = &host.socket else { return };
    match task.wait(Duration::ZERO) {
        Some(Ok(listener)) => {
            host.socket = Socket::Open(listener);
            commands.write_message(InviteCommand::Copy(host.role));
        }
        Some(Err(error)) => {
            commands.write_message(Notice::problem(format!("Nobody can join: {error}")));
            host.socket = Socket::Failed(capitalised(&error.to_string()));
        }
        None => {}
    }
}

fn obey(
    mut commands: MessageReader<InviteCommand>,
    mut company: ResMut<Company>,
    mut choice: ResMut<RelayChoice>,
    mut clipboard: ResMut<Clipboard>,
    mut notices: MessageWriter<Notice>,
) {
    for &command in commands.read() {
        let Company::Hosting(host) = &mut *company else { continue };
        match command {
            InviteCommand::Copy(role) => {
                host.role = role;
                let what = if role == Role::Build { "build" } else { "look" };
                notices.write_batch(host.invite().map(|invite| match clipboard.set_text(invite.to_string()) {
                    Ok(()) => Notice::news(format!("Copied an invite to {what}. Paste it to a friend")),
                    Err(error) => Notice::problem(format!("The invite could not be copied: {error}")),
                }));
            }
            InviteCommand::UseTheRelay(_) if matches!(host.socket, Socket::Opening(_)) => {}
            InviteCommand::UseTheRelay(is_wanted) => {
                if std::mem::replace(&mut choice.is_chosen, is_wanted) != is_wanted || host.invite().is_none() {
                    host.listen(choice.chosen());
                }
            }
            InviteCommand::Withdraw => {
                notices.write(match host.hosting.withdraw() {
                    Ok(()) => Notice::remark(
                        "The invites so far are withdrawn. Those who are here can stay. Copy a new one for others",
                    ),
                    Err(error) => {
                        Notice::problem(format!("The invites are withdrawn only until you stop hosting. {error}"))
                    }
                });
            }
        }
    }
}

fn spawn(mut commands: Commands, profile: Res<OwnProfile>) {
    let stop = |_: On<Activate>, mut company: ResMut<Company>, mut notices: MessageWriter<Notice>| {
        *company = Company::Alone;
        notices.write(Notice::news("You have stopped hosting"));
    };
    let contents = children![
        title("Invite friends"),
        (Details::default(), column(9.0)),
        (
            row(9.0),
            children![name_button(&profile), (button("Withdraw invites", Look::Plain), sends(InviteCommand::Withdraw))]
        ),
        (
            row(9.0),
            children![
                (button("Done", Look::Primary), opens(Screen::Scene)),
                (button("Stop hosting", Look::Plain), observe(stop), opens(Screen::Scene)),
            ]
        ),
    ];
    commands.spawn(modal(Screen::Invite, 560.0, contents));
}

fn who_is_contacted(choice: &RelayChoice) -> String {
    let whose = if choice.relay == Relay::Public { ", run by the company number 0" } else { "" };
    let relay = format!("{}{whose}", choice.relay.servers().join(", "));
    match choice.is_chosen {
        true => format!(
            "The game is in contact with {relay}. A relay sees who connects to you, but cannot read what you send."
        ),
        false => format!(
            "Nobody but your friends is contacted. Friends elsewhere need a relay, which would contact {relay}."
        ),
    }
}

fn show(
    mut commands: Commands,
    company: Res<Company>,
    choice: Res<RelayChoice>,
    details: Single<(Entity, &mut Details)>,
) {
    let Company::Hosting(host) = &*company else { return };
    let line = match &host.socket {
        Socket::Opening(_) => "Getting ready…".to_owned(),
        Socket::Open(listener) => host.hosting.invite(listener, host.role).to_string(),
        Socket::Failed(reason) => reason.clone(),
    };
    let ((entity, mut shown), wanted) = (details.into_inner(), Some((line.clone(), host.role, choice.is_chosen)));
    if std::mem::replace(&mut shown.0, wanted.clone()) == wanted {
        return;
    }
    let copies = |label: &'static str, role| {
        (button(label, Look::chosen_if(host.role == role)), sends(InviteCommand::Copy(role)))
    };
    let reaches = |label: &'static str, uses_the_relay| {
        (
            button(label, Look::chosen_if(choice.is_chosen == uses_the_relay)),
            sends(InviteCommand::UseTheRelay(uses_the_relay)),
        )
    };
    commands.entity(entity).despawn_children().insert(children![
        note("Send this line to a friend, who chooses Join in their menu. Anybody who has it can come in."),
        (padded(column(0.0), 10.0, 8.0), BackgroundColor(Color::WHITE), children![text(line, 14.0, INK)]),
        (
            row(9.0),
            children![copies("Copy an invite to build", Role::Build), copies("Copy one only to look", Role::Look)]
        ),
        bold("Where are your friends?", 15.0, INK),
        (row(9.0), children![reaches("On this network", false), reaches("Anywhere, by a relay", true)]),
        note(who_is_contacted(&choice)),
    ]);
}
