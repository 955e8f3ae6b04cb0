//! Shaping land: the brush that decides which cells change, and the edit that changes them.

use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{is_bare, is_followed_by};
use crate::build::{Block, Build, MAX_AT_ONCE, Refusal, Transaction};
use crate::catalog::KindId;
use crate::rules::ground;
use crate::space::{CELL, Cell, CellBox};

/// Cells of land to dig away and to fill. Cells that hold other blocks, or are outside the build, are skipped. Plants,
/// fences and flat things rise and sink with the land under them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Earthworks {
    dug: Vec<Cell>,
    filled: Vec<Block>,
}

impl Earthworks {
    /// Works that dig some cells and then put down some blocks of land, each in place of any land that is there.
    pub fn new(mut dug: Vec<Cell>, mut filled: Vec<Block>) -> Self {
        // In these orders, whatever rides on the land moves one cell at a time.
        dug.sort_by_key(|cell| std::cmp::Reverse(cell.0.y));
        filled.sort_by_key(|block| block.at.0.y);
        Self { dug, filled }
    }

    /// The cells to dig, and the blocks to put down.
    pub(crate) fn parts(&self) -> (&[Cell], &[Block]) {
        (&self.dug, &self.filled)
    }

    /// Whether there is nothing to do.
    pub fn is_empty(&self) -> bool {
        self.dug.is_empty() && self.filled.is_empty()
    }

    /// These works, and the same again at each cell's image.
    pub(crate) fn with_images(&self, image: impl Fn(Cell) -> Cell) -> Self {
        let dug = self.dug.iter().flat_map(|&cell| [cell, image(cell)]);
        let filled = self.filled.iter().flat_map(|&block| [block, block.moved_to(image(block.at))]);
        Self::new(dug.collect(), filled.collect())
    }

    pub(crate) fn carry_out(self, transaction: &mut Transaction) -> Result<(), Refusal> {
        if self.dug.len() + self.filled.len() > MAX_AT_ONCE {
            return Err(Refusal::TooManyAtOnce);
        }
        self.dug.into_iter().try_for_each(|cell| dig(transaction, cell))?;
        self.filled.into_iter().try_for_each(|block| fill(transaction, block))
    }
}

/// The block and the flat thing that stand in a cell and go up and down with the land under them. A figure does not,
/// because it is several blocks.
fn riders(build: &Build, cell: Cell) -> [Option<Block>; 2] {
    let rides = |block: &Block| {
        let kind = &build.catalog()[block.kind];
        block.at == cell && kind.can_follow_land() && !kind.is_figure() && block.weld.is_none()
    };
    let flat = build.flat_at(cell).filter(|flat| build.catalog()[flat.kind].can_follow_land());
    [build.block_at(cell).filter(rides).filter(|&block| is_bare(build, block)), flat]
}

fn dig(transaction: &mut Transaction, cell: Cell) -> Result<(), Refusal> {
    let build = transaction.build();
    let Some(land) = build.block_at(cell).filter(|_| build.is_land(cell)) else { return Ok(()) };
    // Flat things come down by themselves, as they do from any block.
    let [rider, _] = riders(build, cell + IVec3::Y);
    transaction.remove(land)?;
    rider.into_iter().for_each(|rider| transaction.replace(rider, rider.moved_to(cell)));
    Ok(())
}

fn fill(transaction: &mut Transaction, block: Block) -> Result<(), Refusal> {
    let (build, land) = (transaction.build(), Block::new(block.kind, block.at, block.colour));
    let kind = build.catalog().get(land.kind).filter(|_| build.catalog().is_current(land.kind));
    let kind = kind.ok_or(Refusal::NoSuchKind)?;
    if !kind.is_land() {
        return Err(Refusal::NotLand(kind.name().to_owned()));
    }
    if !build.cells().contains(land.at) {
        return Ok(());
    }
    let (old, riders) = (build.block_at(land.at), riders(build, land.at));
    if let Some(old) = old.filter(|_| build.is_land(land.at)) {
        transaction.replace(old, land);
        return Ok(());
    }
    let can_rise = |rider: &Block| {
        let above = Cell(rider.at.0.with_y(rider.room(build.catalog()).end().y));
        build.cells().contains(above) && build.alike_at(&build.catalog()[rider.kind], above).is_none()
    };
    if old != riders[0] || !riders.iter().flatten().all(can_rise) {
        return Ok(());
    }
    riders.into_iter().flatten().for_each(|rider| transaction.replace(rider, rider.shifted(IVec3::Y)));
    transaction.add(land)
}

/// What a brush does to the land.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sculpting {
    /// Heaps land up, most in the middle of the brush.
    Raise,
    /// Takes land away likewise.
    Lower,
    /// Brings each column towards the height of its neighbours.
    Smooth,
    /// Brings each column towards the height at which the stroke began.
    Level,
    /// Turns the land in a ball into the stroke's kind.
    Paint,
    /// Digs out a ball, which makes caves and overhangs.
    Tunnel,
}

/// One stroke of a soft, round brush. Land comes in whole cells, so the stroke remembers the fractions: the rim of the
/// brush then rises too, only more slowly than its middle.
///
/// ```
/// use blockyard::build::Build;
/// use blockyard::edit::{Edit, Editor};
/// use blockyard::glam::Vec3;
/// use blockyard::rules::land::{Sculpting, Stroke};
///
/// let mut editor = Editor::new(Build::default());
/// let earth = editor.build().catalog().find("earth").ok_or("no such kind")?;
/// let mut stroke = Stroke::new(Sculpting::Raise, earth);
/// let works = stroke.step(editor.build(), Vec3::new(8.0, 0.0, 8.0), 4.0, 3.0);
/// editor.apply(Edit::Sculpt(works))?;
/// assert_eq!(editor.build().extent().map(|cells| cells.size.y), Some(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stroke {
    sculpting: Sculpting,
    soil: KindId,
    /// The exact height in cells of each column that the brush has been over.
    heights: FxHashMap<IVec2, f32>,
    /// The height at which the stroke began.
    level: Option<f32>,
}

/// How many columns away the neighbours are whose heights smoothing takes the mean of.
const SMOOTHING_REACH: i32 = 2;

impl Stroke {
    /// The largest radius of a brush, in metres.
    pub const MAX_RADIUS: f32 = 16.0;

    /// Begins a stroke. Any land that it adds is of the kind `soil`.
    pub fn new(sculpting: Sculpting, soil: KindId) -> Self {
        Self { sculpting, soil, heights: FxHashMap::default(), level: None }
    }

    /// The works for one step, with the brush at a point of the land. `radius` is in metres, and `amount` is how many
    /// cells the middle of the brush may rise or sink. The works must be applied before the next step.
    pub fn step(&mut self, build: &Build, centre: Vec3, radius: f32, amount: f32) -> Earthworks {
        let radius = radius.clamp(CELL, Self::MAX_RADIUS);
        let is_near = build.cells().bounds().distance_to(centre) < radius && amount.is_finite();
        let Some(kind) = build.catalog().get(self.soil).filter(|_| is_near) else { return Earthworks::default() };
        let soil = Block::new(self.soil, Cell::default(), kind.colour());
        match self.sculpting {
            Sculpting::Tunnel => Earthworks::new(land_in_ball(build, centre, radius).collect(), Vec::new()),
            Sculpting::Paint => {
                let painted = land_in_ball(build, centre, radius).map(|cell| soil.moved_to(cell));
                Earthworks::new(Vec::new(), painted.filter(|&block| !build.holds(block)).collect())
            }
            _ => self.move_columns(build, centre, radius, amount, soil),
        }
    }

    fn move_columns(&mut self, build: &Build, centre: Vec3, radius: f32, amount: f32, soil: Block) -> Earthworks {
        let middle = Cell::containing(centre);
        let tops = Tops::around(build, middle, (radius / CELL).ceil() as i32 + SMOOTHING_REACH);
        let level = *self.level.get_or_insert(tops.at(middle.0.xz()) as f32);
        let (mut dug, mut filled) = (Vec::new(), Vec::new());
        for column in square(middle.0.xz(), tops.reach - SMOOTHING_REACH) {
            let top = Cell::new(column.x, tops.at(column), column.y);
            let nearness = 1.0 - top.centre().xz().distance_squared(centre.xz()) / (radius * radius);
            // The land under a building stays as it is.
            let is_built_on = || build.block_at(top).is_some_and(|block| !is_followed_by(build, block));
            if nearness <= 0.0 || !build.cells().contains(Cell(top.0.with_y(0))) || is_built_on() {
                continue;
            }
            let (strength, whole) = (amount * nearness * nearness, top.0.y as f32);
            let known = self.heights.get(&column).copied().filter(|height| height.round() == whole);
            let height = known.unwrap_or_else(|| tops.mean_around(column, 1).clamp(whole - 0.49, whole + 0.49));
            let towards = |goal: f32, most: f32| height + (goal - height).clamp(-most, most);
            let height = match self.sculpting {
                Sculpting::Lower => height - strength,
                Sculpting::Smooth => towards(tops.mean_around(column, SMOOTHING_REACH), strength),
                // A level place should be as wide as the brush.
                Sculpting::Level => towards(level, amount * (3.0 * nearness).min(1.5)),
                _ => height + strength,
            };
            let height = height.clamp(0.0, build.cells().size.y as f32);
            self.heights.insert(column, height);
            let in_column = |y: i32| Cell(top.0.with_y(y));
            dug.extend((height.round() as i32..top.0.y).map(in_column));
            let is_open = |cell: &Cell| build.block_at(*cell).is_none_or(|block| is_followed_by(build, block));
            filled.extend(
                (top.0.y..height.round() as i32).map(in_column).take_while(is_open).map(|cell| soil.moved_to(cell)),
            );
        }
        Earthworks::new(dug, filled)
    }
}

fn land_in_ball(build: &Build, centre: Vec3, radius: f32) -> impl Iterator<Item = Cell> {
    let around = CellBox::new(Cell::containing(centre), IVec3::ONE).grown((radius / CELL).ceil() as i32);
    build.firm_cells_in(around).filter(move |&cell| build.is_land(cell) && cell.centre().distance(centre) < radius)
}

/// The columns that are within `reach` of one on both axes.
fn square(middle: IVec2, reach: i32) -> impl Iterator<Item = IVec2> {
    (-reach..=reach).flat_map(move |z| (-reach..=reach).map(move |x| middle + IVec2::new(x, z)))
}

/// The height of the ground in a square of columns.
struct Tops {
    middle: IVec2,
    reach: i32,
    heights: Vec<i32>,
}

impl Tops {
    fn around(build: &Build, Cell(middle): Cell, reach: i32) -> Self {
        let top = |column: IVec2| ground::surface(build, Cell::new(column.x, middle.y, column.y)).0.y;
        Self { middle: middle.xz(), reach, heights: square(middle.xz(), reach).map(top).collect() }
    }

    fn at(&self, column: IVec2) -> i32 {
        let IVec2 { x, y: z } = column - self.middle + self.reach;
        self.heights[(z * (2 * self.reach + 1) + x) as usize]
    }

    fn mean_around(&self, column: IVec2, reach: i32) -> f32 {
        square(column, reach).map(|other| self.at(other)).sum::<i32>() as f32 / (2 * reach + 1).pow(2) as f32
    }
}
