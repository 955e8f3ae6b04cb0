//! Scatters trees, bushes, reeds, boulders and flowers, each a little different from its neighbours.

use glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};

use crate::build::{Block, Build, Op};
use crate::catalog::{Colour, KindId, Nature};
use crate::rules::{ground, water};
use crate::solver::scramble;
use crate::space::{CELL, Cell, CellBox, Orientation, Side};

/// Flowers take one of these in place of their kind's colour.
const PETALS: [u32; 5] = [0xf08fa0, 0xffd966, 0xfaf6ee, 0xb79be0, 0xf0735a];
/// One broad-leaved tree in [`AUTUMN_SHARE`] takes one of these.
const AUTUMN: [u32; 2] = [0xe0b05c, 0xdb8f52];
const AUTUMN_SHARE: usize = 9;

impl Nature {
    /// How many cells apart a brush keeps two of them.
    pub(crate) fn spacing(self) -> i32 {
        match self {
            Self::Tree => 5,
            Self::Conifer => 4,
            Self::Bush | Self::Boulder => 3,
            Self::Reeds | Self::Flowers => 1,
        }
    }

    /// In how many cells of water it may stand.
    fn wades(self) -> i32 {
        match self {
            Self::Reeds | Self::Boulder => 2,
            _ => 0,
        }
    }
}

/// The plants and boulders that stand under a round brush.
pub(crate) fn within(build: &Build, centre: Vec3, radius: f32) -> impl Iterator<Item = Block> {
    let around = CellBox::new(Cell::containing(centre), IVec3::ONE).grown((radius / CELL) as i32 + 4);
    build.models_in(around).filter(move |block| {
        build.catalog()[block.kind].nature().is_some() && block.at.centre().xz().distance(centre.xz()) < radius
    })
}

/// Chooses things to scatter. The same seed gives the same choices.
#[derive(Clone, Debug)]
pub(crate) struct Sower {
    seed: u64,
    kinds: Vec<(KindId, Nature)>,
}

impl Sower {
    pub(crate) fn new(build: &Build, seed: u64) -> Self {
        Self { seed, kinds: build.catalog().kinds().filter_map(|(id, kind)| Some((id, kind.nature()?))).collect() }
    }

    pub(super) fn below(&mut self, end: usize) -> usize {
        self.seed = scramble(self.seed);
        (self.seed >> 32) as usize % end.max(1)
    }

    /// Tries a few places under a round brush, and gives the things for which there was room. `radius` is in metres.
    pub(crate) fn sow(&mut self, build: &Build, centre: Vec3, radius: f32, nature: Nature) -> Vec<Block> {
        let (mut sown, mut copy) = (Vec::new(), build.clone());
        let (middle, reach) = (Cell::containing(centre), (radius / CELL) as i32);
        for _ in 0..1 + reach * reach / 24 {
            let offset = IVec2::from([(); 2].map(|()| self.below(2 * reach as usize + 1) as i32 - reach));
            if offset.length_squared() <= reach * reach
                && let Some(block) = self.sprout(&copy, middle + IVec3::new(offset.x, 0, offset.y), nature)
            {
                copy.replay(Op::Add(block));
                sown.push(block);
            }
        }
        sown
    }

    /// One thing on the ground in the column of `near`, unless that is too steep, too wet or too crowded.
    pub(super) fn sprout(&mut self, build: &Build, near: Cell, nature: Nature) -> Option<Block> {
        let at = ground::surface(build, near);
        let kinds: Vec<_> = self.kinds.iter().filter(|(_, own)| *own == nature).map(|&(id, _)| id).collect();
        let kind = *kinds.get(self.below(kinds.len()))?;
        let turned = Orientation::new(Side::Up, self.below(4) as u8);
        let orientation = if self.below(2) == 0 { turned } else { turned.mirrored() };
        let block = Block { orientation, ..Block::new(kind, at, self.colour(nature, build.catalog()[kind].colour())) };

        let is_gentle = |side: Side| (ground::surface(build, at + side.step()).0.y - at.0.y).abs() <= 1;
        let is_too_close = |other: Block| {
            let kind = &build.catalog()[other.kind];
            // Small things may grow right under large ones, and large ones keep clear of buildings.
            let spacing = kind.nature().map_or(nature.spacing() - 1, |theirs| theirs.spacing().min(nature.spacing()));
            let bounds = other.cells(build.catalog()).bounds();
            let nearest = at.centre().xz().clamp(bounds.min.xz(), bounds.max.xz());
            Vec2::distance(nearest, at.centre().xz()) < (spacing as f32 - 0.5) * CELL
        };
        let around = CellBox::new(at, IVec3::ONE).grown(nature.spacing());
        let mut others = build.models_in(around).chain(build.solids_in(around));
        let suits = build.has_room_for(block)
            && build.flat_at(at).is_none()
            && !water::is_wet(build, at + IVec3::Y * nature.wades())
            && [Side::East, Side::West, Side::North, Side::South].into_iter().all(is_gentle)
            && !others.any(is_too_close);
        suits.then_some(block)
    }

    fn colour(&mut self, nature: Nature, own: Colour) -> Colour {
        match nature {
            Nature::Flowers => Colour::hex(PETALS[self.below(PETALS.len())]),
            Nature::Tree if self.below(AUTUMN_SHARE) == 0 => Colour::hex(AUTUMN[self.below(AUTUMN.len())]),
            _ => {
                let percent = 90 + 5 * self.below(5);
                Colour(own.0.map(|level| (usize::from(level) * percent / 100).min(255) as u8))
            }
        }
    }
}
