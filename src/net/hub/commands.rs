//! What a host can do about its guests.

use super::Hub;
use crate::net::keys::HostKeys;
use crate::net::protocol::ToGuest;
use crate::net::{Farewell, News, PlayerId, Role};
use crate::session::RecordedSession;
use crate::text::counted;

/// A command that names a guest applies to all the windows in which that guest has joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HostCommand {
    SetRole(PlayerId, Role),
    Remove(PlayerId),
    Ban(PlayerId),
    /// Lifts every ban.
    Unban,
    /// Undoes all that a guest has done, as one step of the host's.
    TakeBack(PlayerId),
}

impl Hub {
    pub(super) fn obey(&mut self, session: &mut RecordedSession, command: HostCommand) {
        use HostCommand::*;
        let (SetRole(guest, _) | Remove(guest) | Ban(guest) | TakeBack(guest)) = command else {
            let bans = self.change_keys(|keys| std::mem::take(&mut keys.banned).len());
            return self.remark(format!("Lifted {}", counted(bans, "ban")));
        };
        let Some(identity) = self.seats.get(&guest).map(|seat| seat.identity) else {
            return self.party.tell(News::Problem(format!("There is no guest number {}", guest.0)));
        };
        let (name, seats) = (self.players[&guest].name.clone(), Vec::from_iter(self.seats_of(identity)));
        match command {
            SetRole(_, role) => {
                self.change_keys(|keys| keys.roles.insert(identity, role));
                for guest in seats {
                    self.player(guest).role = role;
                    session.authors_mut().step_away(self.seat(guest).author);
                }
                self.remark(format!("{name} may {}", if role == Role::Build { "build" } else { "only look" }));
                self.send_players();
            }
            Remove(_) => seats.into_iter().for_each(|guest| self.disconnect(session, guest, Some(Farewell::Removed))),
            Ban(_) => {
                if seats.iter().all(|guest| !self.players[guest].is_here) {
                    self.remark(format!("{name} has been banned"));
                }
                self.change_keys(|keys| keys.banned.insert(identity, name));
                seats.into_iter().for_each(|guest| self.disconnect(session, guest, Some(Farewell::Banned)));
            }
            TakeBack(_) => {
                let change = session.take_back_all(&Vec::from_iter(seats.iter().map(|guest| self.seats[guest].author)));
                self.remark(match (change.is_empty(), change.leftovers().len()) {
                    (true, 0) => format!("There is nothing of {name}'s to take back"),
                    (true, _) => format!("Others have since changed all that {name} did"),
                    (false, 0) => format!("Took back all that {name} did. Undo restores it"),
                    (false, left) => {
                        format!(
                            "Took back what {name} did, except for {} that others have changed since",
                            counted(left, "thing")
                        )
                    }
                });
                self.send_change(session, PlayerId::HOST, &change, None);
                if !change.is_empty() {
                    seats.into_iter().for_each(|guest| self.send(guest, &ToGuest::TakenBack));
                }
                self.changes.push(change);
            }
            Unban => unreachable!("it names no guest"),
        }
    }

    fn change_keys<T>(&self, change: impl FnOnce(&mut HostKeys) -> T) -> T {
        let mut keys = self.keys.lock();
        let result = change(&mut keys);
        if let Err(error) = keys.save() {
            self.party.tell(News::Problem(format!("That holds only until you stop hosting. {error}")));
        }
        result
    }
}
