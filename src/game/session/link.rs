//! The player's connection to the session.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::{Answered, Unfinished};
use crate::edit::{Change, Edit, Mirror};
use crate::session::{AuthorId, Command, Request, RequestId, SessionThread, Stopped, Update};
use crate::space::CellBox;

/// Sends the player's requests. Each is answered by one [`Answered`], usually in the same frame.
#[derive(Resource)]
pub(crate) struct SessionLink {
    thread: SessionThread,
    author: AuthorId,
    next_id: RequestId,
    /// The requests that have not been answered yet, the oldest first.
    pending: VecDeque<Pending>,
    has_sent_in_this_frame: bool,
    /// How far the blocks have shifted in the changes that the player has seen.
    origin: IVec3,
    /// While there is a mirror, every edit is done on both sides of it.
    pub mirror: Option<Mirror>,
    /// Whether the session is a host's, on another computer.
    is_remote: bool,
}

struct Pending {
    id: RequestId,
    command: Command,
    work: Unfinished,
}

impl SessionLink {
    pub(super) fn new(thread: SessionThread, author: AuthorId, is_remote: bool) -> Self {
        Self {
            thread,
            author,
            next_id: RequestId::default(),
            pending: VecDeque::new(),
            has_sent_in_this_frame: false,
            origin: IVec3::ZERO,
            mirror: None,
            is_remote,
        }
    }

    /// Sends a request, and gives the id that its answer will have.
    pub(crate) fn send(&mut self, command: impl Into<Command>) -> RequestId {
        let (command, id) = (command.into(), self.next_id);
        self.next_id = id.next();
        let sent = match command.clone() {
            Command::Edit(edit) => self.mirrored(edit).into(),
            other => other,
        };
        let progress = self.thread.submit(Request::new(self.author, id, sent).measured_from(self.origin));
        self.pending.push_back(Pending { id, command, work: Unfinished { progress, age: Duration::ZERO } });
        self.has_sent_in_this_frame = true;
        id
    }

    pub(super) fn mirrored(&self, edit: Edit) -> Edit {
        match self.mirror {
            Some(mirror) => Edit::Mirrored(mirror, Box::new(edit)),
            None => edit,
        }
    }

    /// Lets time pass in the session, with knights keeping out of the cells of the player's body.
    pub(crate) fn tick(&mut self, elapsed: Duration, body: Option<CellBox>) {
        self.thread.tick(elapsed, body);
        self.has_sent_in_this_frame = true;
    }

    /// Whether the session has finished every request and tick.
    pub(crate) fn is_idle(&self) -> bool {
        self.thread.is_idle()
    }

    /// The request that has waited longest for its answer.
    pub(crate) fn unfinished(&self) -> Option<&Unfinished> {
        self.pending.front().map(|pending| &pending.work)
    }

    /// Like [`unfinished`](Self::unfinished), unless the request has gone to a host and so cannot be called back.
    pub(crate) fn cancellable(&self) -> Option<&Unfinished> {
        self.unfinished().filter(|_| !self.is_remote)
    }

    pub(crate) fn is_remote(&self) -> bool {
        self.is_remote
    }

    /// What a guest is shown until the host answers: the edits of blocks that are on their way.
    pub(super) fn predicted(&self) -> Option<Edit> {
        let edits =
            self.pending().filter(|command| self.is_remote && command.names_cells()).filter_map(
                |command| match command {
                    Command::Edit(edit) => Some(self.mirrored(edit.clone())),
                    _ => None,
                },
            );
        Some(Vec::from_iter(edits)).filter(|edits| !edits.is_empty()).map(Edit::Batch)
    }

    /// The commands that have not been answered yet, the oldest first.
    pub(crate) fn pending(&self) -> impl Iterator<Item = &Command> {
        self.pending.iter().map(|pending| &pending.command)
    }

    /// Cancels the request that is being worked on, and what the player has asked for since. Each still gets its
    /// answer. An update from the packs folder goes ahead, because it may be the mend for the slow script.
    pub(crate) fn cancel_all(&self) {
        for (index, pending) in self.pending.iter().enumerate() {
            if index == 0 || !matches!(pending.command, Command::Edit(Edit::UpdateKinds(_))) {
                pending.work.progress.cancel();
            }
        }
    }

    /// Notes that a frame has passed, and says whether anything was sent in it.
    pub(super) fn begin_receiving(&mut self, frame_time: Duration) -> bool {
        // What was sent in this frame has not been waiting for the frame before.
        let waiting = self.pending.len().saturating_sub(usize::from(self.has_sent_in_this_frame));
        self.pending.iter_mut().take(waiting).for_each(|pending| pending.work.age += frame_time);
        std::mem::take(&mut self.has_sent_in_this_frame)
    }

    /// The next update if it is ready by the deadline, with its answer matched to its request.
    pub(super) fn receive(&mut self, deadline: Instant) -> Result<Option<(Update, Option<Answered>)>, Stopped> {
        let Some(mut update) = self.thread.receive(deadline)? else { return Ok(None) };
        let answered = update.answer.take().and_then(|answer| {
            let pending = self.pending.remove(self.pending.iter().position(|pending| pending.id == answer.id)?)?;
            Some(Answered { id: answer.id, command: pending.command, outcome: answer.outcome })
        });
        Ok(Some((update, answered)))
    }

    /// Takes note of blocks that shift, and keeps the mirror among them.
    pub(super) fn follow(&mut self, change: &Change) {
        let shift = change.shift().unwrap_or_default();
        self.origin += shift;
        self.mirror = self.mirror.map(|mirror| mirror.shifted(shift));
    }
}
