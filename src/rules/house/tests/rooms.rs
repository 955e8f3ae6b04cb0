//! Rooms can be reached and keep the weather out, whatever the shape and the styles of their building.

use std::collections::{HashMap, HashSet};

use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use proptest::prelude::*;

use super::{house, town};
use crate::build::{Block, Build};
use crate::catalog::house::{Boundary, Sink, Stairway, WALLS, facing_axes};
use crate::edit::{Edit, Editor, Pin};
use crate::mesh::{Obstacle, obstacles};
use crate::rules::body::{self, standing_at};
use crate::rules::house::{draw_pierced, has_a_terrace, ladder_at, leaves, room, shown_details, way_up};
use crate::space::{Bounds, CELL, Cell, CellBox, Ray, Side};
use crate::testing::{Dice, STYLES, block, build_of, editor_of, roomy, seeded};

/// A town in every style that is built house by house, on the lawn, on uneven land or in the sea.
fn any_lived_in_town() -> impl Strategy<Value = Build> {
    let place = (2..5, prop_oneof![0..2, 0..4], 2..5, 0..STYLES.len());
    (prop::collection::vec(place, 1..22), 0..3, any::<u64>()).prop_map(|(places, ground, seed)| {
        let (mut build, mut dice) = (roomy(), Dice(seed));
        build.seed = seed;
        for (x, z) in (0..8).flat_map(|x| (0..8).map(move |z| (4 * x, 4 * z))).filter(|_| ground == 1) {
            build.add_run(block("earth", [x, 0, z]), IVec3::new(4, 1 + dice.below(4) as i32, 4)).unwrap();
        }
        let mut editor = Editor::new(build);
        editor.apply(Edit::Sea(if ground == 2 { 2 } else { 0 })).unwrap();
        let floor = if ground == 0 { 0 } else { 3 };
        for (x, y, z, style) in places {
            // Some places come twice, and some houses have no neighbour to be parted from.
            let new = block(STYLES[style], [4 * x, floor + 4 * y, 4 * z]);
            _ = editor.apply(Edit::Place(new));
            _ = editor.apply(match dice.below(4) {
                0 => Edit::Partition(new, dice.pick(&WALLS), true),
                1 => Edit::Place(block("flowers", (new.at.0 + IVec3::new(1, 4, 2)).into())),
                _ => continue,
            });
        }
        editor.into_build()
    })
}

/// Walks a body of the player's size through the boxes that the game makes its colliders from.
struct Walker<'a> {
    build: &'a Build,
    /// The boxes near each cell, once they have been asked for.
    boxes: HashMap<Cell, Vec<Bounds>>,
}

impl Walker<'_> {
    /// The metres between the places that are tried.
    const PACE: f32 = 0.125;

    fn boxes_near(&mut self, feet: Vec3) -> &[Bounds] {
        let cell = Cell::containing(feet);
        self.boxes.entry(cell).or_insert_with(|| {
            let near = Bounds::new(cell.corner() - Vec3::new(0.3, 2.1, 0.3), cell.corner() + Vec3::new(0.8, 2.4, 0.8));
            let all = obstacles(self.build, CellBox::covering(near)).into_iter();
            let boxes =
                all.filter_map(|obstacle| if let Obstacle::Box(bounds) = obstacle { Some(bounds) } else { None });
            boxes.filter(|bounds| bounds.overlaps(near)).collect()
        })
    }

    /// Whether the body is clear of everything all the way between two places, with the gap that the game keeps.
    fn can_sweep(&mut self, from: Vec3, to: Vec3) -> bool {
        let swept = standing_at(from).union(standing_at(to)).grown(0.01).shifted(Vec3::Y * 0.011);
        !self.boxes_near(from.min(to)).iter().any(|solid| solid.overlaps(swept))
    }

    /// Where one pace leads: level or over a step, and then down by no more than a step.
    fn pace(&mut self, from: Vec3, way: Vec3) -> Option<Vec3> {
        let rises = [0.0].into_iter().chain(body::STEP_HEIGHTS).map(|rise| from + Vec3::Y * rise);
        let ahead =
            rises.into_iter().find(|&raised| self.can_sweep(from, raised) && self.can_sweep(raised, raised + way))?
                + way;
        let soles = standing_at(ahead).grown(0.01).shifted(Vec3::NEG_Y * (body::SIZE.y + 0.009));
        let tops = self
            .boxes_near(ahead)
            .iter()
            .filter(|solid| solid.overlaps(soles))
            .map(|solid| solid.max.y)
            .reduce(f32::max);
        let hatch = ladder_at(self.build, ahead).map(|top| top.y + 0.03).filter(|&top| top <= ahead.y + 0.03);
        tops.into_iter()
            .chain(hatch)
            .reduce(f32::max)
            .filter(|&floor| floor > from.y - CELL)
            .map(|floor| ahead.with_y(floor))
    }

    fn other_end_of_a_ladder(&mut self, from: Vec3) -> Option<Vec3> {
        let top = ladder_at(self.build, from)?;
        let [foot, top] = [-1.98, 0.03].map(|rise| from.with_y(top.y + rise));
        self.can_sweep(foot, top).then_some(if from.y < top.y - 1.0 { top } else { foot })
    }

    /// Every place that can be walked to from `start` without leaving the houses, their terraces and their balconies.
    fn explore(&mut self, start: Vec3) -> Vec<Vec3> {
        let key = |feet: Vec3| ((feet.xz() / Self::PACE).round().as_ivec2(), (feet.y * 8.0).round() as i32);
        let (mut places, mut seen, mut next) = (vec![start], HashSet::<(IVec2, i32)>::new(), 0);
        while let Some(&from) = places.get(next) {
            let paces = WALLS.map(|side| self.pace(from, side.normal() * Self::PACE));
            for to in paces.into_iter().chain([self.other_end_of_a_ladder(from)]).flatten() {
                let is_at_a_house = self.build.has_houses_in(CellBox::covering(standing_at(to).grown(0.1)));
                places.extend((is_at_a_house && seen.insert(key(to))).then_some(to));
            }
            next += 1;
        }
        places
    }
}

fn building_of(build: &Build, first: Block) -> Vec<Block> {
    let (mut houses, mut next) = (vec![first], 0);
    while let Some(&house) = houses.get(next) {
        let joined: Vec<_> = Side::ALL
            .into_iter()
            .filter_map(|side| build.house_beside(house, side))
            .filter(|other| !houses.contains(other))
            .collect();
        houses.extend(joined);
        next += 1;
    }
    houses
}

/// Checks that the whole of each building is reached from one of its doors, and that so is the outside of every other
/// door. Every pace can be retraced, so each door then leads everywhere. Returns how many doors there were.
fn assert_all_is_reached(build: &Build) -> usize {
    let (mut walker, mut done, mut count) = (Walker { build, boxes: HashMap::new() }, HashSet::new(), 0);
    let floor = |house: Block| house.frame(build.catalog()).centre - Vec3::Y;
    let doors = |house: Block| {
        let doors = shown_details(build, house).filter_map(|(detail, side, _)| Some((side, detail.door?)));
        doors.map(move |(side, door)| floor(house) + side.normal() * 1.125 + Vec3::Y * (door.min.y + 1.02))
    };
    for first in build.houses_in(build.cells()) {
        let Some(start) = doors(first).next().filter(|_| !done.contains(&first)) else { continue };
        let (building, places) = (building_of(build, first), walker.explore(start));
        let is_reached = |point: Vec3, within: f32| {
            places
                .iter()
                .any(|place| (place.xz() - point.xz()).abs().max_element() < within && (place.y - point.y).abs() < 0.2)
        };
        for &house in &building {
            assert!(is_reached(floor(house), 0.2), "the room at {} from the door at {start}", house.at);
            assert!(
                doors(house).inspect(|_| count += 1).all(|outside| is_reached(outside, 0.1)),
                "a door of {}",
                house.at
            );
            let has_a_hatch = has_a_terrace(build, house) && way_up(build, house).is_some();
            assert!(!has_a_hatch || is_reached(floor(house) + Vec3::Y * 2.0, 0.8), "the terrace of {}", house.at);
        }
        done.extend(building);
    }
    count
}

/// The triangles that close the rooms, with a pair over each window.
fn enclosure(build: &Build) -> Vec<[Vec3; 3]> {
    let mut triangles = Vec::new();
    let mut add =
        |points: Vec<Vec3>| triangles.extend(points[1..].windows(2).map(|pair| [points[0], pair[0], pair[1]]));
    for house in build.houses_in(build.cells()) {
        let (room, centre) = (room(build, house).unwrap(), house.frame(build.catalog()).centre);
        let sink: &mut Sink =
            &mut |_, corners, _| add(corners.iter().map(|(corner, _)| centre + corner.position).collect());
        room.draw(sink);
        draw_pierced(build, house, &room, sink);
        for leaf in leaves(build, house, &room) {
            leaf.faces
                .iter()
                .for_each(|face| add(face.corners.iter().map(|corner| leaf.hinge + corner.position).collect()));
        }
        for (side, boundary) in room.boundaries() {
            let Boundary::Wall(detail, _) = boundary else { continue };
            for opening in detail.windows.iter().chain(&detail.door) {
                let pane = Bounds::new(opening.min.extend(0.97), opening.max.extend(0.97)).face(Side::North);
                add(pane.map(|point| centre + facing_axes(side) * point).into());
            }
        }
    }
    triangles
}

/// Checks that whichever way somebody looks from a room, they see the front of some surface or a window.
fn assert_no_sky_shows(build: &Build, dice: &mut Dice) {
    let triangles = enclosure(build);
    for house in build.houses_in(build.cells()) {
        for look in 0..12 {
            let mut random = || Vec3::from([0; 3].map(|_| 2.0 * dice.fraction() - 1.0));
            let eye = house.frame(build.catalog()).centre + random() * 0.9;
            let ray = Ray::new(eye, if look < 3 { Vec3::Y } else { random() });
            let is_seen = |&[a, b, c]: &[Vec3; 3]| {
                (b - a).cross(c - a).dot(ray.direction()) < 0.0 && ray.onto_triangle([a, b, c]).is_some()
            };
            assert!(triangles.iter().any(is_seen), "the sky shows along {ray:?}");
        }
    }
}

#[test]
fn a_tower_has_stairs_on_opposite_walls_or_a_ladder_where_a_door_is_in_their_way() {
    let mut editor = Editor::new(build_of((0..4).map(|y| house([1, y, 1]))));
    for (y, side) in (0..4).flat_map(|y| WALLS.map(|side| (y, side))) {
        editor.apply(Edit::Pin(house([1, y, 1]), side, Some(Pin::Blank))).unwrap();
    }
    let ways = |build: &Build| [0, 1, 2, 3].map(|y| way_up(build, build.find(house([1, y, 1])).unwrap()));
    let [north, south] = [Side::North, Side::South].map(|side| Some(Stairway::Flight(side)));
    assert_eq!(ways(editor.build()), [north, south, north, None]);
    editor.apply(Edit::Pin(house([1, 0, 1]), Side::North, Some(Pin::Door))).unwrap();
    assert!(matches!(ways(editor.build()), [Some(Stairway::Ladder { .. }), second, ..] if second == south));
    assert_eq!(assert_all_is_reached(editor.build()), 1);
}

#[test]
fn a_wide_hall_has_one_way_up_and_a_flat_roof_has_one_hatch() {
    let places = || (0..3).flat_map(|x| (0..3).map(move |z| (x + 1, z + 1)));
    let count = |build: &Build| build.blocks().filter_map(|house| way_up(build, house)).count();
    assert_eq!(count(&town(places().flat_map(|(x, z)| [[x, 0, z], [x, 1, z]]))), 1);
    assert_eq!(count(&build_of(places().map(|(x, z)| block("adobe-house", [4 * x, 0, 4 * z])))), 1);
}

#[test]
fn the_player_fits_under_an_arch_and_bumps_into_its_sides_into_posts_and_into_details() {
    let arch = town([[1, 0, 1], [1, 1, 1], [3, 0, 1], [3, 1, 1], [2, 1, 1]]);
    assert!(body::fits(&arch, Vec3::new(5.0, 0.0, 3.0)) && body::fits(&arch, Vec3::new(5.55, 0.0, 3.0)));
    assert!(!body::fits(&arch, Vec3::new(5.72, 0.0, 3.0)) && !body::fits(&arch, Vec3::new(5.5, 0.55, 3.0)));
    let raised = town([[1, 1, 1]]);
    assert!(body::fits(&raised, Vec3::new(3.0, 0.0, 3.0)) && !body::fits(&raised, Vec3::new(3.88, 0.0, 3.88)));
    let text = r#"(kind: "house", at: (4, 0, 4), details: ["blank", "blank", "blank", "window-box", "tiles"])"#;
    let with_a_window_box = editor_of(false, text).into_build();
    assert!(
        !body::fits(&with_a_window_box, Vec3::new(3.0, 0.0, 4.3))
            && body::fits(&with_a_window_box, Vec3::new(3.0, 0.0, 1.7))
    );
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn from_each_door_the_player_can_reach_every_room_of_its_building(build in any_lived_in_town()) {
        let is_a_cottage = |house: Block| house.at.0.y == 0 && build.houses_in(house.cells(build.catalog()).grown(4)).count() == 1;
        prop_assert!(assert_all_is_reached(&build) > 0 || !build.houses_in(build.cells()).any(is_a_cottage));
    }

    #[test]
    fn no_room_is_open_to_the_sky(build in any_lived_in_town(), seed: u64) {
        assert_no_sky_shows(&build, &mut Dice(seed));
    }
}
