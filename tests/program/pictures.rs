//! Light as it is really drawn, at both presets.

use std::fs;
use std::io::Cursor;

use blockyard::glam::Vec3;

use crate::run;

const SIZE: [usize; 2] = [160, 120];
/// A room on the ground whose inside is the cells from (11, 0, 11) to (18, 5, 18). It lacks its south wall.
const THREE_WALLS: &str = r#"
    (kind: "voxel", at: (10, 6, 10), repeat: (10, 1, 10)), (kind: "voxel", at: (10, 0, 10), repeat: (10, 6, 1)),
    (kind: "voxel", at: (10, 0, 11), repeat: (1, 6, 8)), (kind: "voxel", at: (19, 0, 11), repeat: (1, 6, 8)),"#;
const WALL: &str = r#"(kind: "voxel", at: (10, 0, 19), repeat: (10, 6, 1)),"#;
const WINDOW: &str = r#"
    (kind: "voxel", at: (10, 0, 19), repeat: (3, 6, 1)), (kind: "voxel", at: (17, 0, 19), repeat: (3, 6, 1)),
    (kind: "voxel", at: (13, 0, 19), repeat: (4, 2, 1)), (kind: "glass", at: (13, 2, 19), repeat: (2, 2, 1)),"#;
/// It burns in the room's south-west corner, where the view from inside does not show it.
const FIRE: &str = r#"(kind: "fire", at: (11, 0, 17)),"#;
const FROM_INSIDE: &str = "(at: (7.5, 0.0, 8.0), yaw: 0.0, pitch: -10.0)";
const FROM_OUTSIDE: &str = "(at: (7.5, 0.0, 14.0), yaw: 0.0, pitch: -10.0)";

/// The colours of a picture from a view, row by row and from 0 to 255.
fn picture(preset: &str, hour: f32, view: &str, blocks: &[&str]) -> Vec<Vec3> {
    let home = tempfile::tempdir().unwrap();
    let build = format!("(version: 2, hour: {hour}, view: {view}, blocks: [{}])", blocks.concat());
    fs::write(home.path().join("a.ron"), build).unwrap();
    let size = format!("{}x{}", SIZE[0], SIZE[1]);
    let outcome = run(home.path(), &["render", "a.ron", "a.png", "--saved-view", "--preset", preset, "--size", &size]);
    assert_eq!((outcome.0, &*outcome.2), (0, ""));
    let mut reader = png::Decoder::new(Cursor::new(fs::read(home.path().join("a.png")).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes.as_chunks::<3>().0.iter().map(|pixel| Vec3::from(pixel.map(f32::from))).collect()
}

fn mean(pixels: &[Vec3]) -> Vec3 {
    pixels.iter().sum::<Vec3>() / pixels.len() as f32
}

#[test]
#[ignore = "needs Vulkan; scripts/test installs it and runs this"]
fn a_closed_room_is_dim_and_a_window_or_a_fire_lights_it_and_no_fire_shines_through_its_walls() {
    for preset in ["low", "high"] {
        let inside = |blocks: &[&str]| mean(&picture(preset, 12.0, FROM_INSIDE, blocks));
        let (closed, outside) =
            (inside(&[THREE_WALLS, WALL]), mean(&picture(preset, 12.0, FROM_OUTSIDE, &[THREE_WALLS, WALL])));
        assert!(closed.y > 40.0 && closed.y < 0.5 * outside.y, "{preset}: {closed} inside and {outside} outside");
        let (by_day, by_fire) = (inside(&[THREE_WALLS, WINDOW]), inside(&[THREE_WALLS, WALL, FIRE]));
        assert!(by_day.cmpgt(closed * 1.2).all(), "{preset}: {by_day} with a window and {closed} without");
        let gain = by_fire / closed;
        assert!(gain.x > 1.5 && gain.x > 1.2 * gain.z, "{preset}: {by_fire} with a fire and {closed} without");

        let [dark, burning] = ["", FIRE].map(|fire| picture(preset, 22.0, FROM_OUTSIDE, &[THREE_WALLS, WALL, fire]));
        let most_changed = dark.iter().zip(burning).map(|(&a, b)| (a - b).abs().max_element()).fold(0.0, f32::max);
        assert!(most_changed < 3.0, "{preset}: the fire changes a pixel outside by {most_changed}");
    }
}

#[test]
#[ignore = "needs Vulkan; scripts/test installs it and runs this"]
fn the_sun_casts_a_shadow_on_a_wall() {
    // The beam is above the eye and behind it, and the sun at noon throws its shadow across the middle of the picture.
    let beam = r#"(kind: "voxel", at: (4, 17, 28), repeat: (22, 2, 2)),"#;
    for preset in ["low", "high"] {
        let middle = |beam: &str| {
            let pixels = picture(preset, 12.0, "(at: (7.5, 0.0, 12.0), yaw: 0.0, pitch: 0.0)", &[WALL, beam]);
            pixels[SIZE[0] * SIZE[1] / 2 + SIZE[0] / 2].x
        };
        let (sunlit, shadowed) = (middle(""), middle(beam));
        assert!(shadowed < sunlit - 25.0, "{preset}: {shadowed} in the shadow and {sunlit} without it");
    }
}

#[test]
#[ignore = "needs Vulkan; scripts/test installs it and runs this"]
fn a_picture_in_which_textured_faces_are_slivers_is_finished() {
    let (home, garden) =
        (tempfile::tempdir().unwrap(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen/v1/garden.ron"));
    let mut render =
        crate::blockyard(home.path()).args(["render", garden, "a.png", "--size", "80x45"]).spawn().unwrap();
    // The fault that this guards against took more than eight minutes, and the picture takes a few seconds.
    let has_ended = (0..1200).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        render.try_wait().unwrap().is_some()
    });
    render.kill().unwrap();
    assert!(render.wait().unwrap().success() && has_ended);
}

#[test]
#[ignore = "needs Vulkan; scripts/test installs it and runs this"]
fn glass_tints_a_fire_that_is_behind_it_and_not_one_that_is_before_it() {
    let reddest = |glass_z: i32| {
        let glass = format!(r##"(kind: "glass", at: (12, 0, {glass_z}), repeat: (3, 2, 1), colour: "#0000ff"),"##);
        let pixels = picture(
            "low",
            22.0,
            "(at: (7.5, 0.0, 11.0), yaw: 0.0, pitch: -20.0)",
            &[&glass, r#"(kind: "fire", at: (14, 0, 14)),"#],
        );
        pixels.iter().map(|pixel| pixel.x).fold(0.0, f32::max)
    };
    let (behind_glass, before_glass) = (reddest(17), reddest(10));
    assert!(before_glass > 250.0 && behind_glass < before_glass - 10.0, "{behind_glass} and {before_glass}");
}

#[test]
#[ignore = "needs Vulkan; scripts/test installs it and runs this"]
fn the_sea_reflects_the_sky_at_both_presets_and_a_wall_only_at_high() {
    let view_and_sea = "(at: (8.0, 3.0, 15.0), yaw: 0.0, pitch: 0.0, flying: true), sea: 6";
    let red_wall = r##"(kind: "voxel", at: (12, 0, 14), repeat: (8, 16, 1), colour: "#ff0000")"##;
    for (preset, reflects_the_wall) in [("low", false), ("high", true)] {
        let pixels = picture(preset, 12.0, view_and_sea, &[red_wall]);
        let [far, near, before_the_wall] = [(10, 63), (10, 100), (80, 100)].map(|(x, y)| pixels[y * SIZE[0] + x]);
        assert!(far.x > near.x + 50.0, "{preset}: {far} at the horizon and {near} nearby");
        assert_eq!(before_the_wall.x > near.x + 40.0, reflects_the_wall, "{preset}: {before_the_wall} and {near}");
    }
}
