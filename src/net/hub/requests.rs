//! Carries out a guest's request, within the limits on what a guest may do.

use std::time::Duration;

use glam::IVec3;

use super::Hub;
use crate::build::Refusal;
use crate::edit::Change;
use crate::net::limits::{MAX_EDIT_CHANGES, MAX_EDIT_TIME};
use crate::net::protocol::ToGuest;
use crate::net::{Farewell, PlayerId, Role};
use crate::session::wire::{BadCommand, CommandRecord, RefusalRecord};
use crate::session::{Command, Progress, RecordedSession};

impl Hub {
    pub(super) fn answer(
        &mut self,
        session: &mut RecordedSession,
        guest: PlayerId,
        id: u64,
        origin: IVec3,
        command: CommandRecord,
        now: Duration,
    ) -> Result<(), Farewell> {
        let seat = self.seat(guest);
        seat.allowances.take_request(now)?;
        // A guest that has come back sends again all that it has had no answer to.
        if seat.answers.back().is_some_and(|&(latest, _)| id <= latest) {
            let (_, outcome) = seat.answers.iter().find(|(own, _)| *own == id).ok_or(Farewell::Nonsense)?;
            let outcome = outcome.clone().map(|()| None);
            self.send(guest, &ToGuest::Answered { id, outcome });
            return Ok(());
        }

        let outcome = self.carry_out(session, guest, origin, command, now);
        let time_taken = (self.clock)().saturating_sub(now);
        self.seat(guest).allowances.work.charge(time_taken.as_secs_f64());
        let outcome = match outcome {
            Ok(change) => {
                let bytes = self.send_change(session, guest, &change, Some(guest));
                self.seat(guest).has_edited |= !change.is_empty();
                self.changes.extend((!change.is_nothing()).then_some(change));
                Ok(bytes)
            }
            Err(BadCommand::Refused(refusal)) => Err(RefusalRecord::of(&refusal, session.build())),
            Err(BadCommand::Nonsense) => return Err(Farewell::Nonsense),
        };
        self.seat(guest).remember_answer(id, outcome.as_ref().map(drop).map_err(Clone::clone));
        self.send(guest, &ToGuest::Answered { id, outcome });
        Ok(())
    }

    fn carry_out(
        &mut self,
        session: &mut RecordedSession,
        guest: PlayerId,
        origin: IVec3,
        command: CommandRecord,
        now: Duration,
    ) -> Result<Change, BadCommand> {
        if !command.is_letting_go() {
            if self.players[&guest].role != Role::Build {
                return Err(BadCommand::Refused(Refusal::OnlyLooking));
            }
            if !self.seat(guest).allowances.work.has(0.0, now) {
                return Err(BadCommand::Refused(Refusal::TooFast));
            }
        }
        let command = command.read(session.build(), self.kinds_left)?;
        // An undo has no limit of its own, or a guest could be left unable to reach the steps before it.
        let progress = match command {
            Command::Undo | Command::Redo => Progress::default(),
            _ => Progress::limited_to(MAX_EDIT_CHANGES, MAX_EDIT_TIME),
        };
        let request = session.next_request(self.seat(guest).author, command).measured_from(origin);
        let change = session.submit(request, &progress).outcome.map_err(|refusal| {
            BadCommand::Refused(if refusal == Refusal::Cancelled { Refusal::TooMuchForAGuest } else { refusal })
        })?;
        for (_, kind) in change.added_kinds() {
            self.kinds_left.kinds = self.kinds_left.kinds.saturating_sub(1);
            self.kinds_left.pixels = self.kinds_left.pixels.saturating_sub(kind.pixel_count());
        }
        Ok(change)
    }
}
