//! Which step last changed each part of a build, so that an undo can tell its own work from another author's.
//!
//! Comparing blocks is not enough, because another author may have replaced a block with an equal one. Claims are
//! kept only once a build has a second author. An undo hands each claim back to the step that had it before, so
//! work that another author has undone is in nobody's way.

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::difference::Difference;
use crate::build::Place;
use crate::space::Side;

/// A part of a build that a step can change. A place is measured from where the build's corner was at the start,
/// so that it stays the same when the build grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    Place(Place),
    Edge(Side),
    Gravity,
    Hour,
    Sea,
}

impl Subject {
    /// All that a difference changes. `origin` is how far the build's blocks had shifted when it began.
    pub(super) fn all_of(difference: &Difference, origin: IVec3) -> impl Iterator<Item = Self> {
        let places = difference.places.iter().filter(|change| !change.is_derived);
        let places = places.map(move |change| Self::Place(change.place.shifted(-origin)));
        let edges = difference.resizes().map(|(side, _)| Self::Edge(side));
        let settings = [
            difference.gravity.map(|_| Self::Gravity),
            difference.hours.map(|_| Self::Hour),
            difference.seas.map(|_| Self::Sea),
        ];
        places.chain(edges).chain(settings.into_iter().flatten())
    }
}

/// Stands for one step. Later steps have greater claims, and the default is that of all work done alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Claim(pub u64);

/// A subject's claim before a step and after it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Handover {
    pub before: Claim,
    pub after: Claim,
}

/// The handover of each subject that a step changed.
pub(super) type Handovers = FxHashMap<Subject, Handover>;

#[derive(Debug, Default)]
pub(super) struct Claims(FxHashMap<Subject, Claim>);

impl Claims {
    pub(super) fn get(&self, subject: Subject) -> Claim {
        self.0.get(&subject).copied().unwrap_or_default()
    }

    /// Gives a subject a claim, and notes that in a step's handovers.
    pub(super) fn hand_over(&mut self, subject: Subject, claim: Claim, handovers: &mut Handovers) {
        let before = self.0.insert(subject, claim).unwrap_or_default();
        handovers.entry(subject).or_insert(Handover { before, after: claim }).after = claim;
    }

    /// Gives every subject the claim that it had before a step, and turns the handovers round to say so.
    pub(super) fn hand_back(&mut self, handovers: &mut Handovers) {
        for (&subject, handover) in handovers {
            self.0.insert(subject, handover.before);
            *handover = Handover { before: handover.after, after: handover.before };
        }
    }
}
