//! The land that a new build starts with.
//!
//! Only adding, multiplying, dividing and square roots are used here and in the noise, which give the same results on
//! every machine. A sine or a power would not.

use fastnoise_lite::{FastNoiseLite, FractalType};
use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};

use super::kind_of;
use super::scatter::Sower;
use crate::build::{Block, Build, Op, Refusal};
use crate::catalog::{Catalog, Nature, Soil};
use crate::rules::{body, ground};
use crate::solver::scramble;
use crate::space::{Cell, CellBox};

/// The sea's level in a landscape that has one.
const SEA: u16 = 6;
/// The most cells that land rises above the sea or the lawn.
const MAX_RELIEF: f32 = 26.0;
/// How many cells are kept free above the land, for trees and houses.
const HEADROOM: f32 = 11.0;

/// What a new build stands on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Landscape {
    /// Flat grass.
    Lawn,
    /// Water as far as the horizon.
    Sea,
    /// An island with beaches, cliffs and woods.
    Island,
    /// Rolling hills that rise from the lawn.
    Hills,
    /// A river that winds between hills and down to the sea.
    Valley,
}

impl Landscape {
    /// The most parcels along an axis for which land is made. More land would pass the limit on blocks.
    pub(crate) const WIDEST: i32 = 16;

    pub(crate) const ALL: [Self; 5] = [Self::Lawn, Self::Sea, Self::Island, Self::Hills, Self::Valley];

    /// What players call it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Lawn => "Lawn",
            Self::Sea => "Open sea",
            Self::Island => "Island",
            Self::Hills => "Hills",
            Self::Valley => "River valley",
        }
    }

    /// The size in parcels for someone who has not chosen one.
    pub(crate) fn usual_size(self) -> IVec3 {
        if self == Self::Lawn { IVec3::ONE } else { IVec3::new(4, 1, 4) }
    }

    /// A build of this landscape with the built-in kinds. The same size and seed give the same build on every machine.
    ///
    /// ```
    /// use blockyard::glam::IVec3;
    /// use blockyard::rules::land::Landscape;
    ///
    /// let island = Landscape::Island.generate(IVec3::new(2, 1, 2), 7)?;
    /// assert!(island.sea() > 0 && island.count() > 1000);
    /// # Ok::<(), blockyard::build::Refusal>(())
    /// ```
    pub fn generate(self, parcels: IVec3, seed: u64) -> Result<Build, Refusal> {
        let mut build = Build::new(parcels, Catalog::built_in())?;
        build.seed = seed;
        if matches!(self, Self::Sea | Self::Island | Self::Valley) {
            build.replay(Op::Sea { from: 0, to: SEA });
        }
        if !matches!(self, Self::Lawn | Self::Sea) {
            if parcels.max_element() > Self::WIDEST {
                return Err(Refusal::LandTooWide(Self::WIDEST));
            }
            let relief = Relief::new(self, &build);
            relief.heap_up(&mut build)?;
            relief.plant(&mut build);
        }
        Ok(build)
    }

    /// Where a player arrives in a build that has land: on the first dry, open ground south-east of the workshop.
    pub(crate) fn arrival(build: &Build) -> Option<Vec3> {
        let size = build.cells().size;
        let diagonal = (0..size.x).map(|x| ground::surface(build, Cell::new(x, size.y, x * size.z / size.x)));
        let mut dry = diagonal.filter(|cell| cell.0.y > i32::from(build.sea()));
        let has_a_view =
            |&Cell(at): &Cell| build.is_vacant(CellBox::new(Cell(at + IVec3::new(-1, 2, -1)), IVec3::splat(9)));
        dry.clone()
            .find(has_a_view)
            .or_else(|| dry.next())
            .map(|cell| body::nearest_free(build, cell.centre().with_y(cell.corner().y)))
    }
}

/// The noises that shape one landscape. Its outline is measured in shares of the build, so that a seed gives the same
/// coast at every size.
struct Relief {
    landscape: Landscape,
    /// The build's width and depth in cells.
    size: Vec2,
    sea: f32,
    /// How many cells the hills rise.
    height: f32,
    coast: FastNoiseLite,
    hills: FastNoiseLite,
    crags: FastNoiseLite,
    /// This one is measured in cells.
    woods: FastNoiseLite,
}

fn sample(noise: &FastNoiseLite, at: Vec2) -> f32 {
    noise.get_noise_2d(at.x, at.y)
}

/// Rises smoothly from 0 to 1 as a value goes from `start` to `end`.
fn smoothstep(start: f32, end: f32, value: f32) -> f32 {
    let part = ((value - start) / (end - start)).clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}

impl Relief {
    fn new(landscape: Landscape, build: &Build) -> Self {
        let noise = |salt: u64, frequency: f32, octaves: i32| {
            let mut noise = FastNoiseLite::with_seed(scramble(scramble(build.seed) ^ salt) as i32);
            noise.set_frequency(Some(frequency));
            noise.set_fractal_type(Some(FractalType::FBm));
            noise.set_fractal_octaves(Some(octaves));
            noise.set_fractal_gain(Some(0.42));
            noise
        };
        let (size, sea) = (build.cells().size.as_vec3(), f32::from(build.sea()));
        Self {
            landscape,
            size: size.xz(),
            sea,
            height: (0.1 * size.xz().min_element()).min(MAX_RELIEF).min(size.y - sea - HEADROOM),
            coast: noise(1, 0.95, 3),
            hills: noise(2, 1.05, 3),
            crags: noise(3, 1.2, 2),
            woods: noise(4, 0.022, 2),
        }
    }

    /// Where a column is, from −1 at the north-west to 1 at the south-east.
    fn place(&self, column: Cell) -> Vec2 {
        (column.0.xz().as_vec2() + 0.5) / self.size * 2.0 - 1.0
    }

    /// The height of the land in cells.
    fn height_at(&self, at: Vec2) -> f32 {
        let (coast, hills) = (sample(&self.coast, at), 0.5 + 0.5 * sample(&self.hills, at));
        let crag = smoothstep(0.18, 0.3, sample(&self.crags, at));
        // This is 1 in the middle and 0 on a square with round corners.
        let within_a_square = 1.0 - (at * at).length().sqrt();
        let height = match self.landscape {
            Landscape::Island => self.shore(0.72 - at.length() + 0.27 * coast, hills, crag),
            Landscape::Valley => {
                // The river widens from its spring in the north to its mouth in the south.
                let course = 0.36 * sample(&self.hills, Vec2::new(0.6 * at.y, 9.0));
                let width = 0.11 * smoothstep(-0.95, 0.0, at.y) + 0.07 * smoothstep(0.2, 1.0, at.y) - 0.02;
                let from_the_river = 0.75 * ((at.x - course).abs() - width);
                let from_the_sea = 1.3 * (within_a_square - 0.16) + 0.1 * coast;
                self.shore(from_the_river.min(from_the_sea), 0.35 + 0.8 * hills, crag)
            }
            _ => {
                let rise = smoothstep(0.02, 0.5, within_a_square + 0.12 * coast);
                rise * self.height * (0.12 + 0.95 * smoothstep(0.2, 0.95, hills) + 0.12 * crag * hills)
            }
        };
        // No land reaches the build's edge, where it would end in a cliff.
        height * smoothstep(0.0, 0.1, (1.0 - at.abs() - 3.0 / self.size).min_element())
    }

    /// The height of land that is some way `inland` from the waterline, which is negative out at sea.
    fn shore(&self, inland: f32, hills: f32, crag: f32) -> f32 {
        let beach = if inland < 0.0 { 30.0 * inland } else { 2.4 * smoothstep(-0.12, 0.12, inland) - 1.2 };
        let slopes = smoothstep(0.03, 0.5, inland) * (0.12 + 0.7 * hills);
        let cliffs = smoothstep(0.0, 0.05, inland) * 0.3 * crag;
        self.sea + beach + self.height * (slopes + cliffs)
    }

    fn columns(build: &Build) -> impl Iterator<Item = Cell> + use<> {
        CellBox::new(Cell::default(), build.cells().size.with_y(1)).cells()
    }

    fn heap_up(&self, build: &mut Build) -> Result<(), Refusal> {
        let block_of =
            |soil| kind_of(build, soil).map(|id| Block::new(id, Cell::default(), build.catalog()[id].colour()));
        let [Some(earth), Some(sand), Some(rock)] = [Soil::Earth, Soil::Sand, Soil::Rock].map(block_of) else {
            return Err(Refusal::NoSuchKind);
        };
        for column in Self::columns(build) {
            let (at, most) = (self.place(column), build.cells().size.y);
            let height = self.height_at(at);
            let soil = match height - self.sea {
                ..0.9 if self.sea > 0.0 && sample(&self.crags, at) > 0.3 => rock,
                ..0.9 if self.sea > 0.0 => sand,
                _ => earth,
            };
            if height >= 0.5 {
                build.add_run(soil.moved_to(column), IVec3::new(1, (height.round() as i32).min(most), 1))?;
            }
        }
        Ok(())
    }

    /// Plants woods and meadows, and leaves most of the land open to build on.
    fn plant(&self, build: &mut Build) {
        let mut sower = Sower::new(build, build.seed);
        for column in Self::columns(build) {
            let (roll, top) = (sower.below(1000), ground::surface(build, column));
            let (wood, above_the_sea) = (sample(&self.woods, column.0.xz().as_vec2()), top.0.y - self.sea as i32);
            let is_high = above_the_sea as f32 > 0.55 * self.height;
            let nature = match (above_the_sea, roll) {
                _ if top.0.y == 0 => continue,
                (-1..=0, ..45) if wood > 0.3 => Nature::Reeds,
                (-1..=1, ..4) => Nature::Boulder,
                (..=1, _) => continue,
                (_, ..32) if wood > 0.3 && is_high => Nature::Conifer,
                (_, ..28) if wood > 0.3 => Nature::Tree,
                (_, 100..105) if wood > 0.15 => Nature::Bush,
                (_, 200..216) if wood < -0.5 => Nature::Flowers,
                (_, 300) => Nature::Tree,
                (_, 301) => Nature::Boulder,
                _ => continue,
            };
            sower.sprout(build, top, nature).into_iter().for_each(|block| build.replay(Op::Add(block)));
        }
    }
}
