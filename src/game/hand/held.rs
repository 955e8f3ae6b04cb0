//! Blocks in a hand.

use super::landing::LandingSearch;
use crate::build::Group;
use crate::catalog::Catalog;
use crate::rules::carry::{Eye, Grip, Steady};
use crate::session::RequestId;
use crate::space::Orientation;
use crate::text::counted;

#[derive(Clone)]
pub(crate) struct Held {
    /// The blocks. Where the group lies means nothing: [`Landing`](super::Landing) says where they would go.
    pub group: Group,
    pub source: Source,
    pub(super) grip: Grip,
    /// How the blocks have been turned since they were gripped.
    pub(super) turn: Orientation,
    pub(super) steady: Steady,
    /// The eye that picked the blocks up, for as long as they have not moved away from their place.
    pub(super) picked_up_from: Option<Eye>,
    /// The eye from which the last of these was put down on foot.
    pub(super) put_down_from: Option<Eye>,
    /// The search that found the present landing.
    pub(super) last_search: Option<LandingSearch>,
    /// The request that will use the blocks up. They stay in the hand until it succeeds.
    pub awaiting: Option<RequestId>,
}

/// Where held blocks come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// They are new, and the hand is empty once they are put down.
    Pile,
    /// They are new, and the hand is filled again each time that they are put down.
    Refilled,
    /// They are these blocks of the build, which stay there until the move is made.
    Build(Group),
}

impl Source {
    pub(crate) fn is_build(&self) -> bool {
        matches!(self, Self::Build(_))
    }
}

impl Held {
    pub(super) fn new(group: Group, source: Source, grip: Grip) -> Self {
        let (turn, steady) = (Orientation::UPRIGHT, Steady::default());
        Self {
            group,
            source,
            grip,
            turn,
            steady,
            picked_up_from: None,
            put_down_from: None,
            last_search: None,
            awaiting: None,
        }
    }

    /// What a hint calls the blocks, such as "cube" or "12 blocks".
    pub(super) fn name(&self, catalog: &Catalog) -> String {
        let (first, count) = (self.group.first(), self.group.blocks().len());
        match &catalog[first.kind] {
            kind if count == 1 => kind.name_in_words(),
            kind if kind.climbs().is_some() && self.source.is_build() => "knight".to_owned(),
            _ => counted(count, "block"),
        }
    }
}
