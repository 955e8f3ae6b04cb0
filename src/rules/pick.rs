//! What a ray meets first, going by each block's shape and not by its cells.

use glam::{IVec3, Vec3};

use super::land::{self, LandMesh};
use super::stack::TALLEST_FIGURE;
use super::{drawn_frame, form_of, ground, house};
use crate::build::{Block, Build};
use crate::catalog::Solid;
use crate::space::{Bounds, Cell, CellBox, Ray};

/// Where a ray ends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The block or flat thing that was hit, or `None` for the ground.
    pub block: Option<Block>,
    /// How far along the ray, in metres.
    pub distance: f32,
}

/// No ray is followed further than this many metres, which is many times across the largest build.
const LONGEST_REACH: f32 = 8192.0;

/// The first block, flat thing or ground that a ray meets within `reach` metres, going by the blocks' shapes and the
/// land's slopes. It passes through water.
pub fn pick(build: &Build, ray: Ray, reach: f32) -> Option<Hit> {
    // From further away nothing of the build is within reach, and cells could not be told apart.
    let is_near = ray.origin().abs().cmple(Vec3::splat(2.0 * LONGEST_REACH)).all();
    is_near.then(|| pick_among(build, ray, reach.min(LONGEST_REACH), build.has_flats())).flatten()
}

/// Like [`pick`], but it looks through flat things to what they lie on.
pub(crate) fn pick_support(build: &Build, ray: Ray, reach: f32) -> Option<Hit> {
    pick_among(build, ray, reach, false)
}

fn pick_among(build: &Build, ray: Ray, reach: f32, flats: bool) -> Option<Hit> {
    let to_ground = -ray.origin().y / ray.direction().y;
    let mut nearest = (0.0..=reach).contains(&to_ground).then_some(Hit { block: None, distance: to_ground });
    nearest = onto_land(build, ray, nearest.map_or(reach, |hit| hit.distance)).or(nearest);
    let (mut last, mut last_house) = (None, None);
    for crossing in ray.walk(reach) {
        // A large block can be hit beyond the cell in which it was found, so a hit ends the walk
        // only once the walk has passed it.
        if nearest.is_some_and(|hit| hit.distance < crossing.distance) {
            break;
        }
        // What lies on a slope may be drawn down in the land's own cell.
        let is_land = build.is_land(crossing.cell);
        let cell = if is_land { crossing.cell + IVec3::Y } else { crossing.cell };
        let found = build.object_at(cell).filter(|_| !build.is_land(cell));
        let house = build.house_at(cell).or_else(|| house::beneath(build, cell)).or_else(|| house::over(build, cell));
        if found.is_none() && house.is_none() && !flats {
            continue;
        }
        let fresh = found.filter(|&block| last.replace(block) != Some(block));
        let house = house.filter(|&house| last_house.replace(house) != Some(house));
        let flat = flats.then(|| build.flat_at(cell).filter(|_| !ground::is_filled(build, cell))).flatten();
        let sunk = found.into_iter().flat_map(|block| sunk_into(build, block, cell, flats));
        for block in house.into_iter().chain(fresh).chain(flat).chain(sunk) {
            if let Some(distance) = distance_to(build, block, ray)
                && distance <= nearest.map_or(reach, |hit| hit.distance)
            {
                nearest = Some(Hit { block: Some(block), distance });
            }
        }
    }
    nearest
}

/// Where a ray meets the land's surface within `reach`. The surface is made for a few metres of the ray at a time.
fn onto_land(build: &Build, ray: Ray, reach: f32) -> Option<Hit> {
    const STRETCH: f32 = 3.0;
    let near = build.cells().grown(land::INFLUENCE).bounds();
    let span = ray.through(near).filter(|_| build.has_landscape())?;
    let (first, last) = (span.enter.max(0.0), span.leave.min(reach));
    let starts = (0..).map(|step| first + step as f32 * STRETCH).take_while(|&start| start <= last);
    starts.into_iter().find_map(|start| {
        let cells = CellBox::covering(Bounds::new(ray.at(start), ray.at(start + STRETCH))).grown(1);
        let (distance, cell) = LandMesh::of(build, cells).hit(ray)?;
        (distance <= reach.min(start + STRETCH)).then(|| Hit { block: build.block_at(cell), distance })
    })
}

/// The figures and flat things on top of a model, in the column of `cell`. They are drawn on the model's real
/// surface, which may be well down inside its cells.
fn sunk_into(build: &Build, model: Block, cell: Cell, flats: bool) -> impl Iterator<Item = Block> {
    let catalog = build.catalog();
    let top = move |block: Block| Cell(cell.0.with_y(block.cells(catalog).end().y));
    let figure = move |cell: Cell| build.block_at(cell).filter(|block| catalog[block.kind].is_figure());
    let first = catalog[model.kind].solid().is_none().then(|| top(model));
    let tops = std::iter::successors(first, move |&cell| figure(cell).map(top)).take(TALLEST_FIGURE as usize);
    tops.flat_map(move |cell| figure(cell).into_iter().chain(build.flat_at(cell).filter(|_| flats)))
}

/// The first block other than a house that can be used and whose cells the ray enters within `reach`, whatever its shape.
pub(crate) fn pick_usable(build: &Build, ray: Ray, reach: f32) -> Option<Block> {
    let mut crossed = ray.walk(reach).filter_map(|crossing| build.object_at(crossing.cell));
    crossed.find(|block| build.catalog()[block.kind].verb(block.state).is_some())
}

fn distance_to(build: &Build, block: Block, ray: Ray) -> Option<f32> {
    if build.catalog()[block.kind].house().is_some() {
        return house::hit(build, block, ray);
    }
    let frame = drawn_frame(build, block);
    let own = Ray::new(frame.to_own(ray.origin()), frame.direction_to_own(ray.direction()));
    let solids = form_of(build, block).solids.iter().map(|solid| solid.hit(own));
    let sprites = build.catalog()[block.kind].sprites.iter().map(|sprite| Solid::Box(sprite.target()).hit(own));
    solids.chain(sprites).flatten().min_by(f32::total_cmp)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{any_build_on_the_lawn, block, build_of, point_in, seeded};

    #[test]
    fn a_ray_passes_between_a_fences_rails() {
        let (fence, cube) = (block("fence", [5, 0, 4]), block("cube", [4, 0, 0]));
        let build = build_of([fence, block("fence", [4, 0, 4]), cube]);
        let at_height = |y| pick(&build, Ray::new(Vec3::new(2.55, y, 5.0), Vec3::NEG_Z), 30.0).unwrap().block;
        assert_eq!((at_height(0.72), at_height(0.5)), (Some(fence), Some(cube)));
    }

    #[test]
    fn a_ray_past_a_spheres_corner_meets_the_ground() {
        let build = build_of([block("sphere", [0; 3])]);
        let down_from = |x| pick(&build, Ray::new(Vec3::new(x, 3.0, x), Vec3::NEG_Y), 30.0).unwrap();
        assert_eq!(down_from(0.05), Hit { block: None, distance: 3.0 });
        assert!((down_from(0.5).distance - 2.0).abs() < 0.02);
    }

    #[test]
    fn a_ray_without_end_or_from_nowhere_is_answered() {
        let build = build_of([block("cube", [0; 3])]);
        assert_eq!(pick(&build, Ray::new(Vec3::splat(3.0), Vec3::Y), f32::INFINITY), None);
        for origin in [Vec3::NAN, Vec3::splat(1e30)] {
            assert_eq!(pick(&build, Ray::new(origin, Vec3::NEG_ONE), f32::INFINITY), None);
        }
    }

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn the_walk_finds_what_trying_every_block_finds(
            build in any_build_on_the_lawn(), from in point_in(8.0..24.0), to in point_in(14.0..18.0),
        ) {
            let ray = Ray::new(from, to - from);
            let crossed = |block: &Block| ray.through(block.cells(build.catalog()).bounds()).is_some() || build.catalog()[block.kind].house().is_some();
            let distances = build.blocks().filter(crossed).filter_map(|block| distance_to(&build, block, ray));
            let expected = distances.filter(|&distance| distance <= 30.0).min_by(f32::total_cmp);
            let hit = pick(&build, ray, 30.0).filter(|hit| hit.block.is_some());
            prop_assert_eq!(hit.map(|hit| hit.distance), expected);
        }
    }
}
