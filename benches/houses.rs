//! Rooms and townsfolk: `cargo bench --no-default-features --features bench --bench houses`.

mod scenes;

use std::collections::HashSet;
use std::hint::black_box;
use std::time::{Duration, Instant};

use blockyard::bench::{Townsfolk, mesh, mesh_from_afar, relight};
use blockyard::build::Block;
use blockyard::catalog::Colour;
use blockyard::edit::{Edit, Editor};
use blockyard::glam::IVec3;
use blockyard::light::Light;
use blockyard::space::{Cell, CellBox, Section};

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    println!(
        "{what}: median {:.2?}, longest {:.2?}, of {}",
        times[times.len() / 2],
        times[times.len() - 1],
        times.len()
    );
}

fn timed<T>(times: &mut Vec<Duration>, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = black_box(work());
    times.push(start.elapsed());
    result
}

/// Takes away and puts back each of the houses around a corner where four parcels meet, and times the putting back.
fn adding_a_house() {
    let mut editor = Editor::new(scenes::town());
    assert_eq!(editor.build().count(), 2000);
    let houses: Vec<_> = editor.build().blocks_in(CellBox::new(Cell::new(52, 0, 52), IVec3::new(24, 12, 24))).collect();
    let mut light = Light::of(editor.build());
    let [mut edits, mut lights, mut outsides, mut rooms, mut relit_rooms]: [Vec<_>; 5] = Default::default();
    for &old in houses.iter().cycle().take(4 * houses.len()) {
        editor.apply(Edit::Remove(old)).unwrap();
        relight(&mut light, editor.build());
        let change = timed(&mut edits, || editor.apply(Edit::Place(Block::new(old.kind, old.at, old.colour))).unwrap());
        let relit = timed(&mut lights, || relight(&mut light, editor.build()));
        // The game meshes these in the frame of the click, and those whose light alone has changed on other threads.
        let (build, changed) = (editor.build(), change.dirty_sections(editor.build()).collect::<HashSet<Section>>());
        timed(&mut outsides, || changed.iter().map(|&section| mesh_from_afar(build, section, &light)).sum::<usize>());
        timed(&mut rooms, || changed.iter().map(|&section| mesh(build, section, &light)).sum::<usize>());
        timed(&mut relit_rooms, || {
            relit.iter().filter(|own| !changed.contains(own)).map(|&own| mesh(build, own, &light)).sum::<usize>()
        });
    }
    report("a house among 2,000: the edit, with its details", edits);
    report("its light", lights);
    report("its meshes, from afar", outsides);
    report("its meshes, with rooms", rooms);
    report("the meshes with rooms whose light alone has changed", relit_rooms);
}

fn townsfolk() {
    let (mut editor, mut times) = (Editor::new(scenes::suburb()), Vec::new());
    let mut town = Townsfolk::default();
    let searches = timed(&mut times, || town.plan(editor.build()));
    report(&format!("planning for {} homes, with {searches} searches", town.homes()), std::mem::take(&mut times));
    assert_eq!(town.homes(), 300);
    let seen: usize = (0..3600).map(|_| timed(&mut times, || town.frame(1.0 / 60.0))).sum();
    report(&format!("a frame, with {} actors on average", seen / 3600), std::mem::take(&mut times));

    let (fence, mut searches) = (editor.build().catalog().find("fence").unwrap(), 0);
    for z in (10..110).step_by(2) {
        editor.apply(Edit::Place(Block::new(fence, Cell::new(74, 0, z), Colour::WHITE))).unwrap();
        searches += timed(&mut times, || town.plan(editor.build()));
    }
    report(&format!("repairing after a fence in a street, with {} searches on average", searches / times.len()), times);
}

fn main() {
    if std::env::args().any(|argument| argument == "--bench") {
        adding_a_house();
        townsfolk();
    }
}
