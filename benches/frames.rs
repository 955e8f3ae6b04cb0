//! The game's own work, without drawing: `cargo bench --profile dev --features bench --bench frames`.

mod scenes;

use std::hint::black_box;
use std::time::{Duration, Instant};

use bevy::input::ButtonState::{self, Pressed, Released};
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::{MouseButtonInput, MouseMotion};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::window::WindowEvent;
use blockyard::bench::{blocks_drawn, colliders, game};
use blockyard::build::Block;
use blockyard::catalog::Colour;
use blockyard::edit::{Edit, Editor};
use blockyard::files::{Document, Packs};
use blockyard::mesh::SectionMesh;
use blockyard::space::Cell;

const FRAME: Duration = Duration::from_micros(16_667);

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, high, most] = [50, 99, 100].map(|part| times[(times.len() - 1) * part / 100]);
    println!("{what}: median {median:.2?}, 99th percentile {high:.2?}, longest {most:.2?}, of {}", times.len());
}

/// Puts a cube on the hills and takes it off again, in turn in each of many places.
fn one_edit() {
    for parcels in [[1; 3], [10; 3]] {
        let mut editor = Editor::new(scenes::load(&scenes::hills(parcels)).build);
        let (cube, middle) = (editor.build().catalog().find("cube").unwrap(), IVec3::from(parcels) / 2 * 32);
        let once = |turn: i32| {
            let foot = Cell(middle + IVec3::new(2 + turn / 2 % 27, 0, 2 + turn / 54 % 27));
            let mut places = (0..).map(|y| Block::new(cube, foot + IVec3::Y * y, Colour::WHITE));
            let block = places.find(|&block| {
                editor.build().block_at(block.at) == Some(block)
                    || editor.build().is_free(block.cells(editor.build().catalog()))
            });
            let start = Instant::now();
            let change =
                editor.apply(block.map(if turn % 2 == 0 { Edit::Place } else { Edit::Remove }).unwrap()).unwrap();
            change
                .dirty_sections(editor.build())
                .for_each(|section| drop(black_box(SectionMesh::of(editor.build(), section))));
            assert!(colliders(editor.build(), &change) > 0);
            start.elapsed()
        };
        report(&format!("one edit to its mesh and collider, in {parcels:?} parcels"), (0..2916).map(once).collect());
    }
}

/// Two minutes of walking, jumping and turning, with two edits a second.
fn walking_and_editing() {
    let home = tempfile::tempdir().unwrap();
    let hills = home.path().join("hills.ron");
    std::fs::write(&hills, scenes::hills([8, 1, 8])).unwrap();
    let file = scenes::named_model().unwrap_or(hills);
    let ground = Document::load(&file, &Packs::default()).unwrap().build.extent().unwrap().bounds();
    let mut app = game(home.path(), &file).unwrap();
    let camera =
        |app: &mut App| *app.world_mut().query_filtered::<&Transform, With<Camera3d>>().single(app.world()).unwrap();
    app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    let window = app.world_mut().query_filtered::<Entity, With<Window>>().single(app.world()).unwrap();
    let key = |key_code, state| {
        WindowEvent::from(KeyboardInput {
            key_code,
            logical_key: Key::Dead(None),
            state,
            text: None,
            repeat: false,
            window,
        })
    };
    let tap = |code| [Pressed, Released].map(|state| key(code, state)).to_vec();
    let click = |button| {
        [Pressed, Released].map(|state: ButtonState| MouseButtonInput { button, state, window }.into()).to_vec()
    };
    app.update();
    app.world_mut().write_message_batch(
        [click(MouseButton::Left), tap(KeyCode::Digit2), vec![key(KeyCode::KeyW, Pressed)]].concat(),
    );
    while blocks_drawn(&app).is_none() {
        app.update();
    }

    let (mut times, mut edits, mut blocks) = (Vec::new(), Vec::new(), blocks_drawn(&app));
    for frame in 0..7200 {
        // Towards a point that goes round the middle, and looking from side to side.
        let (eye, seconds) = (camera(&mut app), frame as f32 / 60.0);
        let to_goal = ground.centre().xz() + Vec2::from_angle(seconds / 8.0).yx() * ground.size().xz() * 0.3
            - eye.translation.xz();
        let pitch = eye.forward().y.asin() + 0.35 + 0.3 * (seconds * 1.3).sin();
        let turn = Vec2::new(eye.forward().xz().angle_to(to_goal) + 0.6 * (seconds * 2.1).sin(), pitch) * 40.0;
        app.world_mut().write_message(WindowEvent::from(MouseMotion { delta: turn }));
        app.world_mut().write_message_batch(match frame % 60 {
            0 => click(MouseButton::Left),
            30 => click(MouseButton::Right),
            45 => tap(KeyCode::Space),
            _ => Vec::new(),
        });
        let start = Instant::now();
        app.update();
        let (took, now) = (start.elapsed(), blocks_drawn(&app));
        times.push(took);
        edits.extend((std::mem::replace(&mut blocks, now) != now).then_some(took));
    }
    assert!(edits.len() > 100 && home.path().join("autosave").exists(), "{} edits, and an autosave", edits.len());
    report("a frame", times);
    report("a frame with an edit", edits);
}

fn main() {
    if std::env::args().any(|argument| argument == "--bench") {
        one_edit();
        walking_and_editing();
    }
}
