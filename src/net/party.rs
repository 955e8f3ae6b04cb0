//! The player's side of the company that they are in, which is the same for a host and for a guest.

use std::sync::{Arc, Mutex, PoisonError};

use crossbeam_channel::{Receiver, Sender};
use glam::Vec3;

use super::{Player, PlayerId, Presence};

/// How much news waits for a window that is hidden. Anything later is dropped.
const MAX_UNREAD: usize = 1024;

/// Something that a player tells the others, and that leaves the build as it is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Talk {
    Show(Presence),
    Say(String),
    Point(Vec3),
    Rename(String),
}

/// Something that the player should be shown.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum News {
    Said {
        by: PlayerId,
        name: String,
        text: String,
    },
    Pointed {
        by: PlayerId,
        at: Vec3,
    },
    /// A sentence about who has come or gone, or what the host has done.
    Remark(String),
    /// A sentence about something that did not work.
    Problem(String),
}

#[derive(Default)]
struct Roster {
    me: Option<PlayerId>,
    players: Vec<Player>,
}

pub(crate) struct Party {
    roster: Arc<Mutex<Roster>>,
    news: Receiver<News>,
    talk: Box<dyn Fn(Talk) + Send + Sync>,
}

/// The end from which a [`Party`] is kept up to date.
#[derive(Clone)]
pub(super) struct PartyEnd {
    roster: Arc<Mutex<Roster>>,
    news: Sender<News>,
}

impl Party {
    pub(super) fn new(talk: impl Fn(Talk) + Send + Sync + 'static) -> (Self, PartyEnd) {
        let (roster, (sender, news)) = (Arc::<Mutex<_>>::default(), crossbeam_channel::bounded(MAX_UNREAD));
        (Self { roster: roster.clone(), news, talk: Box::new(talk) }, PartyEnd { roster, news: sender })
    }

    /// The player's own id, once they have one.
    pub(crate) fn me(&self) -> Option<PlayerId> {
        self.roster.lock().unwrap_or_else(PoisonError::into_inner).me
    }

    /// Everybody, in the order in which they first came. A host's list has those who have left too.
    pub(crate) fn players(&self) -> Vec<Player> {
        self.roster.lock().unwrap_or_else(PoisonError::into_inner).players.clone()
    }

    pub(crate) fn news(&self) -> impl Iterator<Item = News> {
        self.news.try_iter()
    }

    pub(crate) fn talk(&self, talk: Talk) {
        (self.talk)(talk);
    }
}

impl PartyEnd {
    pub(super) fn set_players(&self, me: PlayerId, players: Vec<Player>) {
        *self.roster.lock().unwrap_or_else(PoisonError::into_inner) = Roster { me: Some(me), players };
    }

    pub(super) fn tell(&self, news: News) {
        // Sending fails if the player has left the party, or has not been looking for a long while.
        _ = self.news.try_send(news);
    }
}
