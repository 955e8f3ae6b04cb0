use std::collections::HashSet;
use std::sync::Arc;

use glam::Vec3;
use proptest::prelude::*;

use super::places::Purpose;
use super::route::Going;
use super::*;
use crate::build::Build;
use crate::edit::{Edit, Editor};
use crate::files::{Document, Packs};
use crate::rules::land::path;
use crate::rules::water;
use crate::space::Cell;
use crate::testing::{Dice, any_edit, any_town, block, seeded};

fn build_with(settings: &str, entries: &str) -> Build {
    let text = format!("(version: 2, parcels: (4, 1, 2), {settings} blocks: [{entries}])");
    Document::from_ron(&text, &Packs::default()).unwrap().build
}

/// A house with a door in its south wall, and a chimney.
fn cottage(x: i32, y: i32, z: i32) -> String {
    format!(r#"(kind: "house", at: ({x}, {y}, {z}), details: ["blank", "blank", "blank", "door", "chimney"]),"#)
}

fn street() -> Build {
    let houses: String = (0..14).map(|index| cottage(4 + 8 * index, 0, 8)).collect();
    build_with(
        "",
        &(houses + r#"(kind: "bench", at: (9, 0, 18), turns: 2), (kind: "market-stall", at: (20, 0, 18), turns: 2)"#),
    )
}

fn life_of(build: &Build) -> Life {
    let mut life = Life::default();
    life.follow(Planner::default().update(build));
    life
}

/// All the actors that are seen in some seconds, ten times a second.
fn watch(life: &mut Life, seconds: u32, is_evening: bool) -> Vec<Actor> {
    let frames = (0..10 * seconds).map(|_| {
        life.advance(0.1, is_evening);
        life.actors().collect::<Vec<_>>()
    });
    frames.flatten().collect()
}

#[test]
fn townsfolk_go_from_door_to_door_sit_on_benches_and_stop_at_stalls() {
    let mut life = life_of(&street());
    let purposes: HashSet<_> =
        life.plan.homes.iter().flat_map(|home| &home.routes).map(|route| route.to.purpose).collect();
    assert_eq!(
        (life.plan.homes.len(), purposes),
        (14, [Purpose::Door, Purpose::Seat, Purpose::Stall, Purpose::Outing].into())
    );
    let seen = watch(&mut life, 240, false);
    let is_at = |pose, place: Vec3| {
        seen.iter().any(|actor| {
            matches!(actor.look, Look::Person(_, own) if own == pose) && actor.position.distance(place) < 0.6
        })
    };
    assert!(is_at(Pose::Sitting, Vec3::new(5.25, 0.5, 9.25)) && is_at(Pose::Standing, Vec3::new(11.0, 0.0, 8.75)));
}

#[test]
fn at_dusk_everybody_goes_in_and_the_chimneys_smoke_and_in_the_morning_they_come_out() {
    let mut life = life_of(&street());
    let smokes = |actors: Vec<Actor>| actors.iter().any(|actor| actor.look == Look::Smoke);
    assert!(!smokes(watch(&mut life, 20, false)) && life.people().count() > 3);
    assert!(smokes(watch(&mut life, 60, true)));
    assert_eq!(life.people().count(), 0);
    watch(&mut life, 12, false);
    assert!(life.people().count() > 3 && !smokes(life.actors().collect()));
}

#[test]
fn those_who_are_near_stop_to_look_at_what_is_built_and_the_birds_there_fly_up_and_settle_again() {
    let mut life = life_of(&street());
    watch(&mut life, 1, false);
    let flying = |life: &Life| life.actors().filter(|actor| matches!(actor.look, Look::FlyingBird { .. })).count();
    let perch = life.plan.perches[0].point;
    let (before, site) = (life.people().collect::<Vec<_>>(), perch + Vec3::new(0.0, -2.0, 4.0));
    assert_eq!(flying(&life), 0);
    life.notice(site);
    watch(&mut life, 1, false);
    let people: Vec<_> = life
        .actors()
        .filter(|actor| matches!(actor.look, Look::Person(..)) && actor.position.distance(site) < 8.0)
        .collect();
    assert!(!people.is_empty() && (1..life.birds.len()).contains(&flying(&life)));
    for person in people.iter().filter(|person| before.iter().any(|old| old.distance(person.position) < 0.3)) {
        assert!((person.yaw - yaw_towards(site - person.position)).cos() > 0.99);
    }
    watch(&mut life, 9, false);
    assert!(life.actors().any(|actor| actor.look == Look::PerchedBird && actor.position == perch));
}

#[test]
fn townsfolk_keep_to_a_path_that_is_not_much_longer() {
    let paving = r#"(kind: "path", at: (5, 0, 14), repeat: (18, 1, 1)), (kind: "path", at: (6, 0, 12), repeat: (1, 1, 2)), (kind: "path", at: (22, 0, 12), repeat: (1, 1, 2))"#;
    let build = build_with("", &(cottage(4, 0, 8) + &cottage(20, 0, 8) + paving));
    let plan = Planner::default().update(&build);
    let visit = plan.homes[0].routes.iter().find(|route| route.to.purpose == Purpose::Door).unwrap();
    assert!(visit.cells.iter().all(|&cell| path::is_at(&build, cell)), "{:?}", visit.cells);
}

#[test]
fn houses_in_the_sea_are_visited_over_a_bridge_and_have_a_boat_that_sails_and_comes_back() {
    let houses = cottage(12, 4, 20) + &cottage(28, 4, 20);
    let visits = |build: &Build| {
        Planner::default()
            .update(build)
            .homes
            .iter()
            .flat_map(|home| &home.routes)
            .filter(|route| route.to.purpose == Purpose::Door)
            .count()
    };
    let build = build_with("sea: 3,", &(houses.clone() + r#"(kind: "path", at: (17, 3, 22), repeat: (10, 1, 1))"#));
    assert_eq!((visits(&build_with("sea: 3,", &houses)), visits(&build)), (0, 2));

    let boats: Vec<_> = watch(&mut life_of(&build), 150, false)
        .into_iter()
        .filter(|actor| matches!(actor.look, Look::Boat { .. }))
        .collect();
    let is_seen =
        |wanted| boats.iter().any(|boat| matches!(boat.look, Look::Boat { is_sailing, .. } if is_sailing == wanted));
    assert!(is_seen(true) && is_seen(false));
    assert!(boats.iter().all(|boat| water::is_wet(&build, Cell::containing(boat.position - Vec3::Y * 0.2))));
}

#[test]
fn an_edit_repairs_only_the_routes_that_it_touches() {
    let (mut editor, mut planner) = (Editor::new(street()), Planner::default());
    let routes = |plan: Arc<Plan>| plan.homes.iter().flat_map(|home| home.routes.clone()).collect::<Vec<_>>();
    let before = routes(planner.update(editor.build()));
    editor.apply(Edit::Place(block("cube", [60, 0, 50]))).unwrap();
    planner.update(editor.build());
    assert_eq!(planner.searches, 0);

    let fence = block("fence", [98, 0, 12]);
    editor.apply(Edit::Place(fence)).unwrap();
    let after = routes(planner.update(editor.build()));
    let is_near = |cells: &[Cell]| cells.iter().any(|cell| (cell.0 - fence.at.0).abs().max_element() <= 3);
    let touched = before.iter().filter(|route| is_near(&route.cells)).count();
    assert!(
        touched > 0 && touched < before.len() / 4 && planner.searches == touched,
        "{} of {touched}",
        planner.searches
    );
    assert!(before.iter().all(|old| is_near(&old.cells) || after.iter().any(|new| Arc::ptr_eq(old, new))));
    assert!(after.iter().all(|route| !route.cells.contains(&fence.at)));
}

#[test]
fn somebody_is_hidden_by_a_far_house_but_not_beside_it_from_above_or_through_a_near_one() {
    let build = build_with("", &cottage(8, 0, 8));
    let at = |x: f32| Actor { look: Look::Smoke, position: Vec3::new(x, 0.0, 3.0), yaw: 0.0, scale: 1.0 };
    let [far, high, near] = [(1.2, 40.0), (40.0, 10.0), (1.2, 12.0)].map(|(y, z)| Vec3::new(5.0, y, z));
    assert!(at(5.0).is_behind_houses(&build, far) && !at(5.9).is_behind_houses(&build, far));
    assert!(!at(5.0).is_behind_houses(&build, high) && !at(5.0).is_behind_houses(&build, near));
}

#[test]
fn every_model_has_faces_with_true_normals() {
    let people = [Pose::Standing, Pose::LeftFootForward, Pose::Sitting]
        .into_iter()
        .flat_map(|pose| (0..models::OUTFITS).map(move |outfit| Look::Person(outfit, pose)));
    let others = [false, true]
        .into_iter()
        .flat_map(|flag| [Look::Boat { outfit: 7, is_sailing: flag }, Look::FlyingBird { wings_are_up: flag }]);
    for look in people.chain(others).chain([Look::PerchedBird, Look::Smoke]) {
        let model = look.model();
        assert!(
            !model.indices.is_empty() && model.normals.iter().all(|&normal| Vec3::from(normal).is_normalized()),
            "{look:?}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn after_any_edits_the_homes_are_those_of_a_new_plan_and_every_route_can_be_walked(build in any_town(), seed: u64) {
        let (mut editor, mut planner, mut life, mut dice) = (Editor::new(build), Planner::default(), Life::default(), Dice(seed));
        for _ in 0..12 {
            // Many random edits are refused, which leaves the build as it was.
            _ = editor.apply(any_edit(&mut dice, editor.build()));
            let plan = planner.update(editor.build());
            for (home, route) in plan.homes.iter().flat_map(|home| home.routes.iter().map(move |route| (home, route))) {
                prop_assert!(route.cells.iter().all(|&cell| Going::from(&home.place).can_be_in(editor.build(), cell)));
            }
            life.follow(plan);
            prop_assert!(watch(&mut life, 1, false).iter().all(|actor| actor.position.is_finite() && actor.yaw.is_finite()));
        }
        let places = |plan: &Plan| plan.homes.iter().map(|home| home.place).collect::<Vec<_>>();
        prop_assert_eq!(places(&life.plan), places(&Planner::default().update(editor.build())));
    }
}
