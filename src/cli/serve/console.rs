//! The commands that a server takes on its standard input.

use crate::net::{HostCommand, Player, PlayerId, Role};
use crate::session::Command;
use crate::text::folded;

pub(super) const HELP: &str = "\
who                     list the guests, with their numbers
invite [build|look]     print an invite on standard output
withdraw                make the invites so far useless to anybody new
role GUEST build|look   change what a guest may do. GUEST is a number or a name
remove GUEST            send a guest away
ban GUEST               send a guest away for good
unban                   lift every ban
takeback GUEST          undo all that a guest has done, as one step
undo, redo              take back the server's own last step, or do it again
say TEXT                say something to everybody
save                    save the build now
quit                    save the build, and stop";

#[derive(Debug, PartialEq)]
pub(super) enum ConsoleCommand {
    Help,
    Who,
    Invite(Role),
    Withdraw,
    Host(HostCommand),
    Request(Command),
    Say(String),
    Save,
    Quit,
}

fn role(word: &str) -> Result<Role, String> {
    match &*folded(word) {
        "build" => Ok(Role::Build),
        "look" => Ok(Role::Look),
        _ => Err("A role is build or look".to_owned()),
    }
}

/// A number comes before a name, so that a guest cannot dodge a ban by calling themselves another's number.
fn guest(words: &str, players: &[Player]) -> Result<PlayerId, String> {
    let guests = || players.iter().filter(|player| player.id != PlayerId::HOST);
    let named: Vec<_> = guests().filter(|guest| folded(&guest.name) == folded(words)).collect();
    match (guests().find(|guest| words.trim().parse() == Ok(guest.id.0)), &named[..]) {
        (Some(guest), _) | (None, &[guest]) => Ok(guest.id),
        (None, []) => Err(format!("There is no guest {words:?}. Type who for the list")),
        (None, _) => Err(format!("Several guests have been called {words:?}. Type who for their numbers")),
    }
}

impl ConsoleCommand {
    /// The command on a line, which is `None` if the line is empty, or else what to type instead.
    pub(super) fn parse(line: &str, players: &[Player]) -> Result<Option<Self>, String> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let (word, rest) = line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()));
        Ok(Some(match (&*folded(word), rest) {
            ("", _) => return Ok(None),
            ("help", _) => Self::Help,
            ("who", "") => Self::Who,
            ("invite", "") => Self::Invite(Role::Build),
            ("invite", _) => Self::Invite(role(rest)?),
            ("withdraw", "") => Self::Withdraw,
            ("role", _) => {
                let (who, what) =
                    rest.rsplit_once(char::is_whitespace).ok_or("Type role, a guest, and build or look")?;
                Self::Host(HostCommand::SetRole(guest(who, players)?, role(what)?))
            }
            ("remove", _) => Self::Host(HostCommand::Remove(guest(rest, players)?)),
            ("ban", _) => Self::Host(HostCommand::Ban(guest(rest, players)?)),
            ("unban", "") => Self::Host(HostCommand::Unban),
            ("takeback", _) => Self::Host(HostCommand::TakeBack(guest(rest, players)?)),
            ("undo", "") => Self::Request(Command::Undo),
            ("redo", "") => Self::Request(Command::Redo),
            ("say", _) => Self::Say(rest.to_owned()),
            ("save", "") => Self::Save,
            ("quit", "") => Self::Quit,
            _ => return Err(format!("There is no command {line:?}. Type help for the list")),
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guest_goes_by_a_number_before_a_name_and_a_mistake_is_told_what_to_type() {
        let player = |(id, name): (u32, &str)| Player {
            id: PlayerId(id),
            name: name.into(),
            role: Role::Build,
            presence: None,
            is_here: true,
        };
        let players = [(0, "Host"), (1, "Ann Lee"), (2, "1"), (3, "Ben"), (4, "ben")].map(player);
        let parse = |line| ConsoleCommand::parse(line, &players);
        assert_eq!(parse("ban 1\r\n"), Ok(Some(ConsoleCommand::Host(HostCommand::Ban(PlayerId(1))))));
        assert_eq!(
            parse(" Role ann lee  LOOK"),
            Ok(Some(ConsoleCommand::Host(HostCommand::SetRole(PlayerId(1), Role::Look))))
        );
        assert_eq!(parse("\n"), Ok(None));
        for (line, advice) in
            [("ban ben", "numbers"), ("ban 0", "no guest"), ("role 1 fly", "build or look"), ("unban 1", "help")]
        {
            assert!(parse(line).unwrap_err().contains(advice), "{line}");
        }
    }
}
