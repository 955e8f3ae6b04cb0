//! Undo in company: takes back as much of a step as is still as its author left it.
//!
//! Hooks do not run, as they do not for an exact undo. Gravity and houses' details follow as they do any edit.

mod parts;

use std::collections::BTreeSet;

use glam::IVec3;
use parts::Verdict;

use super::Change;
use super::claims::{Claim, Claims, Handovers, Subject};
use super::difference::{Difference, PlaceChange};
use super::perform::come_to_rest;
use crate::build::{Block, Build, Effects, Hour, Leftover, Refusal, Transaction};
use crate::rules::stack::{self, Hanging};
use crate::rules::{house, water, weld};
use crate::space::Side;
use crate::task::Progress;

/// Tells which parts of the build a step was the last to change.
#[derive(Clone, Copy)]
pub(super) struct Ownership<'a> {
    pub claims: &'a Claims,
    pub handovers: Option<&'a Handovers>,
}

impl Ownership<'_> {
    /// The claim that the step left on a subject.
    fn own_claim(self, subject: Subject) -> Claim {
        self.handovers.and_then(|handovers| handovers.get(&subject)).map(|own| own.after).unwrap_or_default()
    }

    fn owns(self, subject: Subject) -> bool {
        self.claims.get(subject) == self.own_claim(subject)
    }
}

/// Whether two places hold the same thing, apart from a house's details, which follow its neighbours.
pub(super) fn is_same_work(first: Option<Block>, second: Option<Block>) -> bool {
    let plain = |block: Block| Block { details: Default::default(), ..block };
    first.map(plain) == second.map(plain)
}

/// Takes back what it can of `done`, whose places are measured as claims are. `origin` converts those to the
/// build's own cells. The only refusal is that it was cancelled.
pub(super) fn take_back(
    build: &mut Build,
    done: &Difference,
    mut origin: IVec3,
    ownership: Ownership,
    progress: Option<&Progress>,
) -> Result<Change, Refusal> {
    let mut copy = build.clone();
    // Layers come back before the blocks that were in them, and go after the blocks that are in them.
    let (shrinks, growths): (Vec<_>, Vec<_>) = done.resizes().partition(|&(_, layers)| layers < 0);
    let mut changes: Vec<_> = shrinks.into_iter().map(|resize| undo_resize(&mut copy, resize, ownership)).collect();
    origin += changes.iter().filter_map(Change::shift).sum::<IVec3>();

    let places: Vec<_> = done.places.iter().map(|place| place.shifted(origin)).collect();
    let verdict = Verdict::on(&copy, &places, &done.renames, origin, ownership);
    changes.push(undo_blocks(&mut copy, &verdict, done.gravity, ownership, progress)?);
    if done.seas.is_some() || !done.ponds.is_empty() {
        changes.push(undo_water(&mut copy, done, origin, ownership));
    }
    changes.extend(done.hours.map(|(before, _)| undo_hour(&mut copy, before, ownership)));

    changes.extend(growths.into_iter().map(|resize| undo_resize(&mut copy, resize, ownership)));
    *build = copy;
    Ok(Change::merged(&changes, build))
}

fn leaving(leftovers: impl IntoIterator<Item = Leftover>) -> Change {
    Change::new(Vec::new(), Effects { leftovers: leftovers.into_iter().collect(), ..Effects::default() })
}

/// A layer stays if another author has resized that side since, or has built in it.
fn undo_resize(build: &mut Build, (side, layers): (Side, i32), ownership: Ownership) -> Change {
    let mut transaction = Transaction::new(build);
    if ownership.owns(Subject::Edge(side)) && transaction.resize(side, -layers).is_ok() {
        Change::of(transaction)
    } else {
        leaving([Leftover::Size(side)])
    }
}

/// The time of day stays if another author has set it since.
fn undo_hour(build: &mut Build, before: Hour, ownership: Ownership) -> Change {
    if !ownership.owns(Subject::Hour) {
        return leaving([Leftover::Hour]);
    }
    let mut transaction = Transaction::new(build);
    transaction.set_hour(before);
    Change::of(transaction)
}

/// The sea stays if another author has set it since. A pond comes back only where it is still held.
fn undo_water(build: &mut Build, done: &Difference, origin: IVec3, ownership: Ownership) -> Change {
    let mut transaction = Transaction::new(build);
    if let Some((before, _)) = done.seas
        && !(ownership.owns(Subject::Sea) && transaction.set_sea(before).is_ok())
    {
        transaction.effects.leftovers.push(Leftover::Sea);
    }
    for (cell, was_filled) in done.ponds.iter().map(|&(cell, was_filled)| (cell + origin, was_filled)) {
        if water::can_flow_into(transaction.build(), cell) && transaction.build().cells().contains(cell) {
            transaction.set_pond(cell, !was_filled);
        }
    }
    if come_to_rest(&mut transaction).is_err() {
        return leaving(done.seas.map(|_| Leftover::Sea));
    }
    house::follow(&mut transaction);
    Change::of(transaction)
}

/// Takes back blocks, kinds and the switch of gravity, which the step had set to `gravity`.
fn undo_blocks(
    build: &mut Build,
    verdict: &Verdict,
    gravity: Option<bool>,
    ownership: Ownership,
    progress: Option<&Progress>,
) -> Result<Change, Refusal> {
    let may_switch = gravity == Some(build.gravity()) && ownership.owns(Subject::Gravity);
    let gravity_leftover = gravity.map(|_| Leftover::Gravity);
    for switches in [true, false].into_iter().filter(|&switches| may_switch || !switches) {
        let mut transaction = Transaction::watched(build, progress);
        match revert(&mut transaction, verdict, switches) {
            Ok(Outcome::Reverted) => {
                let leftovers = verdict.leftovers.iter().copied().chain(gravity_leftover.filter(|_| !switches));
                transaction.effects.leftovers.extend(leftovers);
                return Ok(Change::of(transaction));
            }
            Err(Refusal::Cancelled) => return Err(Refusal::Cancelled),
            // Any other refusal means that a limit or a rule is now in the way. The step is then left, and not
            // refused, or the author could never reach the steps before it.
            Ok(Outcome::GravityWouldDisturb) | Err(_) => {}
        }
    }
    let blocks = verdict.places.iter().filter_map(PlaceChange::leftover);
    let kinds = verdict.renames.iter().map(|&(_, to)| Leftover::Kind(to));
    Ok(leaving(verdict.leftovers.iter().copied().chain(blocks).chain(kinds).chain(gravity_leftover)))
}

enum Outcome {
    Reverted,
    /// Switching gravity back on would drop or anchor what was built while it was off.
    GravityWouldDisturb,
}

fn revert(transaction: &mut Transaction, verdict: &Verdict, switches_gravity: bool) -> Result<Outcome, Refusal> {
    let removed: Vec<_> = verdict.places.iter().filter_map(|place| place.after).collect();
    let restored: Vec<_> = verdict.places.iter().filter_map(|place| place.before).collect();
    removed.iter().try_for_each(|&block| transaction.remove(block))?;
    verdict.renames.iter().for_each(|&(from, to)| transaction.rename(to, from));
    restored.iter().try_for_each(|&block| transaction.add(block))?;
    weld::tell_apart(transaction, restored)?;
    weld::mend(transaction, &removed)?;
    if switches_gravity {
        transaction.switch_gravity();
        if transaction.build().gravity() {
            let ops_before = transaction.ops().len();
            stack::settle_all(transaction, Hanging::Anchors)?;
            if transaction.ops().len() > ops_before {
                return Ok(Outcome::GravityWouldDisturb);
            }
        }
    }
    come_to_rest(transaction)?;
    house::follow(transaction);
    transaction.check_file_limits(&BTreeSet::new)?;
    transaction.checkpoint().map(|()| Outcome::Reverted)
}
