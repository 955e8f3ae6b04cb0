//! Passes on where the players are, what they say and what they point at.

use super::Hub;
use crate::net::limits::MAX_CHAT;
use crate::net::player::clean_name;
use crate::net::protocol::{PresenceRecord, ToGuest, point_record};
use crate::net::{News, PlayerId, Role, Talk};
use crate::rules::body;
use crate::session::RecordedSession;
use crate::space::CellBox;
use crate::text::{folded, printable};

impl Hub {
    pub(super) fn talk(&mut self, session: &mut RecordedSession, by: PlayerId, talk: Talk) {
        match talk {
            Talk::Show(mut presence) => {
                let is_looking = self.players[&by].role == Role::Look;
                if is_looking {
                    (presence.preview, presence.outline, presence.lifted) = Default::default();
                }
                // Knights walk round a body, and somebody who is only looking must not be able to stop them.
                let is_in_the_way = !is_looking && presence.cursor.is_none();
                let body = is_in_the_way.then(|| CellBox::covering(body::standing_at(presence.feet).grown(-0.05)));
                let author = self.seats.get(&by).map_or(session.owner(), |seat| seat.author);
                session.authors_mut().set_body(author, body);
                self.moved.insert(by, PresenceRecord::of(&presence, session.build()));
                self.player(by).presence = Some(presence);
            }
            Talk::Say(text) => {
                let text = printable(&text, MAX_CHAT);
                if !text.is_empty() {
                    self.send_to_all(&ToGuest::Said { by, text: text.clone() }, None);
                    self.party.tell(News::Said { by, name: self.players[&by].name.clone(), text });
                }
            }
            Talk::Point(at) => {
                self.send_to_all(&ToGuest::Pointed { by, at: point_record(at) }, None);
                self.party.tell(News::Pointed { by, at });
            }
            Talk::Rename(name) => {
                let new = self.unused_name(by, &name);
                let old = std::mem::replace(&mut self.player(by).name, new.clone());
                if old != new {
                    self.remark(format!("{old} is now called {new}"));
                    self.send_players();
                }
            }
        }
    }

    /// A name for a player, with a number after it if somebody else here has it.
    pub(super) fn unused_name(&self, player: PlayerId, wanted: &str) -> String {
        let wanted = clean_name(wanted);
        let others = || self.players.values().filter(|other| other.id != player && other.is_here);
        let is_free = |name: &String| others().all(|other| folded(&other.name) != folded(name));
        let numbered = (2..).map(|number| format!("{wanted} {number}"));
        [wanted.clone()].into_iter().chain(numbered).find(is_free).expect("there are more numbers than players")
    }
}
