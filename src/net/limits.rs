//! The limits that host and guest hold each other to. `docs/together.md` lists them.

use std::time::Duration;

use crate::session::wire::KindLimits;

pub(super) const MAX_GUESTS: usize = 128;
/// How many guests a host remembers with their histories, counting those who are here.
pub(super) const MAX_SEATS: usize = 1024;
/// How many connections may be waiting to show their invite, and for how long.
pub(super) const MAX_STRANGERS: usize = 64;
pub(super) const TIME_TO_GREET: Duration = Duration::from_secs(5);

/// The longest name and line of chat, in characters.
pub(crate) const MAX_NAME: usize = 24;
pub(crate) const MAX_CHAT: usize = 240;
/// The most blocks of a player's preview that the others are shown.
pub(crate) const MAX_SHOWN_BLOCKS: usize = 128;

/// The largest messages, in bytes.
pub(super) const MAX_HELLO: usize = 1 << 10;
pub(super) const MAX_TO_HOST: usize = 4 << 20;
pub(super) const MAX_TO_GUEST: usize = 17 << 20;
/// A change of more bytes than this is not sent. The whole build is, which is then the smaller of the two.
pub(super) const MAX_CHANGE: usize = if cfg!(test) { 64 << 10 } else { 16 << 20 };
/// The most bytes that a build may arrive as, both packed and unpacked.
pub(super) const MAX_BUILD_BYTES: usize = 1 << 30;

/// A guest is dropped if this many bytes are waiting for it, or if it takes in nothing for this long.
pub(super) const MAX_WAITING_BYTES: usize = 64 << 20;
pub(super) const MAX_STALL: Duration = Duration::from_secs(10);

/// How many requests a guest may have sent that are not answered yet. A host remembers as many answers.
pub(super) const MAX_IN_FLIGHT: usize = 64;
/// A guest's edit is refused once it has added and removed this many blocks, or has taken this long.
pub(super) const MAX_EDIT_CHANGES: usize = 250_000;
pub(super) const MAX_EDIT_TIME: Duration = Duration::from_secs(2);
/// All the kinds that guests may add to a build while it is hosted.
pub(super) const GUESTS_KINDS: KindLimits = KindLimits { kinds: 1024, pixels: 16 << 20 };

/// How often the players' places are sent, at most.
pub(super) const PRESENCE_INTERVAL: Duration = Duration::from_millis(100);

/// How much of something may be used in a second in the long run, and how much at once.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rate {
    per_second: f64,
    burst: f64,
}

/// A guest that passes one of these four is dropped.
pub(super) const MESSAGES: Rate = Rate { per_second: 400.0, burst: 2000.0 };
pub(super) const REQUESTS: Rate = Rate { per_second: 200.0, burst: 400.0 };
pub(super) const BYTES: Rate = Rate { per_second: 2e6, burst: 32e6 };
pub(super) const REMARKS: Rate = Rate { per_second: 2.0, burst: 30.0 };
/// The seconds that a guest's requests may keep the host's session busy. Past this they are refused.
pub(super) const WORK: Rate = Rate { per_second: 0.2, burst: 3.0 };
/// How often a host lets anybody in, since each must be sent the whole build.
pub(super) const JOINS: Rate = Rate { per_second: 2.0, burst: 2.0 * MAX_GUESTS as f64 };

impl Rate {
    /// What a guest keeps to by itself. It leaves room for messages that the network holds up and then delivers together.
    pub(super) fn with_room_to_spare(self) -> Self {
        Self { per_second: self.per_second / 2.0, burst: self.burst / 4.0 }
    }
}

/// A token bucket. Times are measured from any fixed moment.
#[derive(Clone, Debug)]
pub(super) struct Allowance {
    rate: Rate,
    left: f64,
    updated: Duration,
}

impl Allowance {
    pub(super) fn new(rate: Rate) -> Self {
        Self { rate, left: rate.burst, updated: Duration::ZERO }
    }

    pub(super) fn has(&mut self, amount: f64, now: Duration) -> bool {
        let earned = now.saturating_sub(self.updated).as_secs_f64() * self.rate.per_second;
        (self.left, self.updated) = ((self.left + earned).min(self.rate.burst), now.max(self.updated));
        self.left >= amount
    }

    /// Uses an amount, even if that leaves a debt.
    pub(super) fn charge(&mut self, amount: f64) {
        self.left -= amount;
    }

    /// Uses an amount if there is that much, and says whether there was.
    pub(super) fn take(&mut self, amount: f64, now: Duration) -> bool {
        let has_enough = self.has(amount, now);
        self.charge(if has_enough { amount } else { 0.0 });
        has_enough
    }
}
