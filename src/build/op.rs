//! The smallest changes to a build, and the account of how they came about.

use std::sync::Arc;

use glam::IVec3;

use super::{Block, Build, Hour};
use crate::catalog::house::Details;
use crate::catalog::{Kind, KindId};
use crate::space::{Cell, CellBox, PARCEL, Side};

/// One operation on a build. Every operation has an exact inverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Add(Block),
    Remove(Block),
    /// The house gets other details.
    Detail(Block, Details, DetailCause),
    /// A kind's name passes from one version of the kind to another.
    Rename {
        from: KindId,
        to: KindId,
    },
    /// Gravity is switched on (`true`) or off, and was the opposite before.
    Gravity(bool),
    /// The time of day changes.
    Hour {
        from: Hour,
        to: Hour,
    },
    /// The build gains this many layers of parcels on a side. A negative number removes empty layers.
    Resize(Side, i32),
    /// The sea's level changes.
    Sea {
        from: u16,
        to: u16,
    },
    /// A cell becomes part of a pond, or stops being one.
    Pond {
        cell: Cell,
        is_full: bool,
    },
}

/// Why a house got other details.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum DetailCause {
    /// Its surroundings changed. This is nobody's work, so an undo need not preserve it.
    Surroundings,
    /// An author asked for other details.
    Reroll,
}

impl Op {
    pub(crate) fn block(self) -> Option<Block> {
        match self {
            Self::Add(block) | Self::Remove(block) | Self::Detail(block, ..) => Some(block),
            Self::Rename { .. } | Self::Gravity(_) | Self::Hour { .. } | Self::Resize(..) => None,
            Self::Sea { .. } | Self::Pond { .. } => None,
        }
    }

    /// The cells in which the operation adds or takes away a block or water.
    pub(crate) fn cells(self, build: &Build) -> Option<CellBox> {
        match self {
            Self::Add(block) | Self::Remove(block) => Some(block.room(build.catalog())),
            Self::Pond { cell, .. } => Some(CellBox::new(cell, IVec3::ONE)),
            Self::Sea { .. } => Some(build.cells()),
            Self::Detail(..) | Self::Rename { .. } | Self::Gravity(_) | Self::Hour { .. } | Self::Resize(..) => None,
        }
    }

    pub(crate) fn moves_water(self) -> bool {
        matches!(self, Self::Sea { .. } | Self::Pond { .. })
    }

    /// Whether the operation can join an undo step that has already been made. A step's size and kinds are settled.
    pub(crate) fn can_join_a_step(self) -> bool {
        !matches!(self, Self::Rename { .. } | Self::Resize(..))
    }

    /// The kinds that the operation mentions.
    pub(crate) fn kinds(self) -> impl Iterator<Item = KindId> {
        let renamed = if let Self::Rename { from, to } = self { Some([from, to]) } else { None };
        self.block().map(|block| block.kind).into_iter().chain(renamed.into_iter().flatten())
    }

    /// How far every block moves, if this changes the build's size. Cell (0, 0, 0) is always the build's
    /// corner, so blocks move when a layer comes or goes in the west or the north.
    pub(crate) fn shift(self) -> Option<IVec3> {
        let Self::Resize(side, layers) = self else { return None };
        Some((-side.step()).max(IVec3::ZERO) * layers * PARCEL)
    }

    pub(crate) fn inverse(self) -> Self {
        match self {
            Self::Add(block) => Self::Remove(block),
            Self::Remove(block) => Self::Add(block),
            Self::Detail(house, details, cause) => Self::Detail(Block { details, ..house }, house.details, cause),
            Self::Rename { from, to } => Self::Rename { from: to, to: from },
            Self::Resize(side, layers) => Self::Resize(side, -layers),
            Self::Gravity(on) => Self::Gravity(!on),
            Self::Hour { from, to } => Self::Hour { from: to, to: from },
            Self::Sea { from, to } => Self::Sea { from: to, to: from },
            Self::Pond { cell, is_full } => Self::Pond { cell, is_full: !is_full },
        }
    }
}

/// What a change does to the catalog for good. Undo leaves it in place, because history may mention any kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct NewKinds {
    /// The catalog's new entries, in order.
    pub added: Vec<(KindId, Arc<Kind>)>,
    /// The kinds that got their names without an undo step, because no block or step used those names.
    pub named: Vec<KindId>,
}

// Kinds are compared by their definitions, in which every number is finite.
impl Eq for NewKinds {}

impl NewKinds {
    pub(crate) fn is_empty(&self) -> bool {
        self.added.is_empty() && self.named.is_empty()
    }
}

/// A block that fell, rose or walked to where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Motion {
    pub block: Block,
    pub from: Cell,
}

/// A part of a step that an undo or a redo did not take back, because of what others have done since.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Leftover {
    /// A block that was not removed, changed back or restored.
    Block(Block),
    /// The build's extent on this side.
    Size(Side),
    /// Whether gravity is on.
    Gravity,
    /// The version of this kind that its name stands for.
    Kind(KindId),
    /// The time of day.
    Hour,
    /// The sea's level.
    Sea,
}

/// How a change came about, for the game to act out and to tell the player.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effects {
    pub motions: Vec<Motion>,
    pub broken: Vec<Block>,
    /// The bombs that went off.
    pub blasts: Vec<Block>,
    /// What hooks printed.
    pub messages: Vec<String>,
    /// The error of a hook that failed during a removal. The removal then went ahead without any hooks.
    pub hook_failure: Option<String>,
    pub leftovers: Vec<Leftover>,
}

impl Effects {
    /// Adds the effects of an earlier part of the same change. Every block has moved by `shift` since that part.
    pub(crate) fn extend(&mut self, part: &Self, shift: IVec3) {
        let motion = |motion: &Motion| Motion { block: motion.block.shifted(shift), from: motion.from + shift };
        self.motions.extend(part.motions.iter().map(motion));
        self.broken.extend(part.broken.iter().map(|block| block.shifted(shift)));
        self.blasts.extend(part.blasts.iter().map(|block| block.shifted(shift)));
        self.messages.extend(part.messages.iter().cloned());
        self.hook_failure = self.hook_failure.take().or(part.hook_failure.clone());
        self.leftovers.extend(part.leftovers.iter().map(|&leftover| match leftover {
            Leftover::Block(block) => Leftover::Block(block.shifted(shift)),
            other => other,
        }));
    }
}
