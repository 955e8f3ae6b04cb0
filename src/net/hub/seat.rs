//! What a host keeps for one guest, whether they are here or may come back.

use std::collections::VecDeque;
use std::time::Duration;

use super::ConnectionId;
use crate::net::Farewell;
use crate::net::keys::{Identity, random_number};
use crate::net::limits::{self, Allowance, MAX_IN_FLIGHT};
use crate::session::AuthorId;
use crate::session::wire::RefusalRecord;

pub(super) struct Seat {
    pub identity: Identity,
    /// The visit that may come back without a good invite. There is none once the guest has been sent away.
    pub visit: Option<u64>,
    /// Whose history the guest's edits are in.
    pub author: AuthorId,
    pub connection: Option<ConnectionId>,
    pub has_edited: bool,
    /// The outcomes of the visit's latest requests, the latest last. A request that is sent again gets its outcome from here.
    pub answers: VecDeque<(u64, Result<(), RefusalRecord>)>,
    /// A number that changes whenever those are forgotten.
    pub stay: u64,
    pub allowances: Allowances,
}

impl Seat {
    pub(super) fn new(identity: Identity, author: AuthorId) -> Self {
        let [messages, requests, bytes, remarks, work] =
            [limits::MESSAGES, limits::REQUESTS, limits::BYTES, limits::REMARKS, limits::WORK].map(Allowance::new);
        let allowances = Allowances { messages, requests, bytes, remarks, work };
        Self {
            identity,
            visit: None,
            author,
            connection: None,
            has_edited: false,
            answers: VecDeque::new(),
            stay: random_number(),
            allowances,
        }
    }

    pub(super) fn forget_answers(&mut self) {
        (self.answers, self.stay) = (VecDeque::new(), random_number());
    }

    pub(super) fn remember_answer(&mut self, id: u64, outcome: Result<(), RefusalRecord>) {
        if self.answers.len() == MAX_IN_FLIGHT {
            self.answers.pop_front();
        }
        self.answers.push_back((id, outcome));
    }
}

/// These belong to the seat, so that connecting again does not fill them up.
pub(super) struct Allowances {
    messages: Allowance,
    requests: Allowance,
    bytes: Allowance,
    remarks: Allowance,
    pub work: Allowance,
}

fn take(allowance: &mut Allowance, amount: usize, now: Duration) -> Result<(), Farewell> {
    allowance.take(amount as f64, now).then_some(()).ok_or(Farewell::Flooded)
}

impl Allowances {
    pub(super) fn take_message(&mut self, bytes: usize, now: Duration) -> Result<(), Farewell> {
        take(&mut self.messages, 1, now).and(take(&mut self.bytes, bytes, now))
    }

    pub(super) fn take_request(&mut self, now: Duration) -> Result<(), Farewell> {
        take(&mut self.requests, 1, now)
    }

    pub(super) fn take_remark(&mut self, now: Duration) -> Result<(), Farewell> {
        take(&mut self.remarks, 1, now)
    }
}
