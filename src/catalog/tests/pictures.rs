//! Tests of pictures and sprite sheets as people draw them.

use std::sync::Arc;

use glam::{UVec2, Vec2};

use crate::build::{Block, Build};
use crate::catalog::{Filter, Kind, Pack, Sprite, State};
use crate::edit::{Edit, Editor};
use crate::files::{Document, Export, Packs};
use crate::space::Cell;

/// The frames are out of the order of their names, as those from 10 on are in any longer sheet. The last is trimmed.
pub(crate) const ASEPRITE_EXAMPLE: &str = r#"{ "frames": {
    "a 9.aseprite": { "frame": { "x": 0, "y": 0, "w": 4, "h": 4 }, "rotated": false, "duration": 100 },
    "a 10.aseprite": { "frame": { "x": 4, "y": 0, "w": 4, "h": 4 }, "rotated": false, "duration": 500 },
    "a 11.aseprite": { "frame": { "x": 8, "y": 0, "w": 2, "h": 1 }, "trimmed": true, "duration": 200,
        "spriteSourceSize": { "x": 2, "y": 3, "w": 2, "h": 1 }, "sourceSize": { "w": 4, "h": 4 } } },
    "meta": { "image": "C:\\Art\\a.png", "size": { "w": 16, "h": 16 }, "frameTags": [
        { "name": "walk", "from": 0, "to": 2, "direction": "forward" },
        { "name": "sway", "from": 0, "to": 2, "direction": "pingpong" },
        { "name": "die", "from": 1, "to": 2, "direction": "reverse", "repeat": "1" } ] } }"#;

const RED: [u8; 4] = [255, 0, 0, 255];
const CLEAR_BLACK: [u8; 4] = [0; 4];

fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let (mut file, pixels) = (Vec::new(), Vec::from_iter((0..width * height).map(|at| pixel(at % width, at / width))));
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
    file
}

/// A kind with these fields, whose pack has `a.png` and `a.json`.
fn kind_with(fields: &str, png: &[u8]) -> Result<Arc<Kind>, String> {
    let mut read = |name: &str| match name {
        "a.png" => Ok(png.to_vec()),
        "a.json" => Ok(ASEPRITE_EXAMPLE.into()),
        _ => Err("there is no such file".to_owned()),
    };
    let pack = Pack::parse("mine", &format!(r#"(version: 1, kinds: [(name: "a", {fields})])"#), &mut read);
    pack.map(|pack| pack.kinds[0].clone()).map_err(|fault| fault.cause)
}

fn sprite_with(fields: &str, png: &[u8]) -> Result<Sprite, String> {
    let fields = format!(r#"sprites: [(sheet: "a.png", seconds: 0.1, at: (8, 8, 8), size: (16, 16), {fields})]"#);
    kind_with(&fields, png).map(|kind| kind.sprites[0].clone())
}

fn document_with(kind: Arc<Kind>) -> Document {
    let mut editor = Editor::new(Build::default());
    editor.apply(Edit::UpdateKinds(vec![kind.clone()])).unwrap();
    let id = editor.build().catalog().find("a").unwrap();
    editor.apply(Edit::Place(Block::new(id, Cell::default(), kind.colour()))).unwrap();
    Document::new(editor.into_build())
}

fn exported(kind: Arc<Kind>) -> gltf::Gltf {
    let folder = tempfile::tempdir().unwrap();
    document_with(kind).export(Export::Glb, &folder.path().join("a.glb")).unwrap();
    gltf::Gltf::from_slice(&std::fs::read(folder.path().join("a.glb")).unwrap()).unwrap()
}

#[test]
fn a_small_picture_is_sharp_and_a_large_or_built_in_one_is_smooth_unless_the_pack_says_otherwise() {
    let sprite = r#"sprites: [(sheet: "a.png", columns: 4, rows: 4, seconds: 1, at: (8, 8, 8), size: (16, 16))]"#;
    for (fields, side, is_sharp) in [
        (r#"texture: "a.png""#, 16, true),
        (r#"texture: "a.png""#, 128, false),
        (r#"texture: "wood""#, 1, false),
        (r#"texture: "a.png", filter: Smooth"#, 16, false),
        (r#"texture: "a.png", filter: Sharp"#, 128, true),
        (sprite, 128, true),
        (sprite, 512, false),
    ] {
        let file = exported(kind_with(fields, &png(side, side, |_, _| RED)).unwrap());
        let filter = file.samplers().next().unwrap().mag_filter();
        assert_eq!(filter == Some(gltf::texture::MagFilter::Nearest), is_sharp, "{fields}, {side}");
    }
}

#[test]
fn enlarging_keeps_a_sharp_pictures_colours_and_blends_a_smooth_ones() {
    let kind =
        kind_with(r#"texture: "a.png""#, &png(2, 1, |x, _| if x == 0 { RED } else { [0, 0, 255, 255] })).unwrap();
    let reds = |filter| Vec::from_iter(kind.textures[0].0.resized(4, filter).take(4).map(|pixel| pixel[0]));
    assert_eq!([reds(Filter::Sharp), reds(Filter::Smooth)], [[255, 255, 0, 0], [191, 191, 64, 64]]);
}

#[test]
fn clear_pixels_take_the_colour_beside_them_in_the_game_and_in_a_glb() {
    let square = png(8, 8, |x, y| if (2..5).contains(&x) && (3..6).contains(&y) { [255; 4] } else { CLEAR_BLACK });
    let kind = kind_with(r#"texture: "a.png""#, &square).unwrap();
    let file = exported(kind.clone());
    let gltf::image::Source::View { view, .. } = file.images().next().unwrap().source() else {
        panic!("it is embedded")
    };
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(&file.blob.as_ref().unwrap()[view.offset()..])).read_info().unwrap();
    let mut in_the_glb = [[0; 4]; 64];
    reader.next_frame(in_the_glb.as_flattened_mut()).unwrap();
    assert_eq!(kind.textures[0].0.pixels, in_the_glb);
    assert!(in_the_glb.iter().all(|pixel| pixel[..3] == [255; 3]));
    assert_eq!(in_the_glb.iter().filter(|pixel| pixel[3] == 255).count(), 9);
}

#[test]
fn a_margin_and_spacing_are_left_out_of_every_frame() {
    let is_in_a_frame = |at: u32| at >= 3 && (at - 3) % 7 < 5;
    let sheet = png(25, 18, |x, y| if x < 22 && y < 15 && is_in_a_frame(x) && is_in_a_frame(y) { RED } else { [9; 4] });
    let sprite = sprite_with("columns: 3, rows: 2, margin: 3, spacing: 2", &sheet).unwrap();
    for frame in 0..6 {
        assert_eq!(sprite.frames[frame as usize].size, UVec2::splat(5));
        assert_eq!(sprite.uvs(frame).map(|uv| sprite.sheet.sample(uv)), [RED; 2]);
    }
    let refusal = sprite_with("columns: 3, rows: 2", &sheet).unwrap_err();
    assert!(refusal.contains("`margin` of 0 and a `spacing` of 0"), "{refusal}");
}

#[test]
fn a_last_row_that_is_not_full_does_not_play_its_empty_cells() {
    let sheet = png(6, 4, |x, y| if y < 2 && x >= 2 || y >= 2 && x < 2 { RED } else { CLEAR_BLACK });
    let count = |fields| sprite_with(fields, &sheet).map(|sprite| sprite.clip(State::default()).count);
    assert_eq!(count("columns: 3, rows: 2"), Ok(4), "the empty first frame is kept");
    assert_eq!([count("columns: 3, rows: 2, frames: 5"), count("columns: 3, rows: 2, frames: 2")], [Ok(5), Ok(2)]);
    assert!(count("columns: 3, rows: 2, frames: 7").unwrap_err().contains("`frames` must be 1 to 6"));
}

#[test]
fn aseprites_frame_times_tags_and_trimming_are_kept_and_a_build_needs_no_json() {
    let fields = r##"states: [(name: "a", clip: "walk"), (name: "b", clip: "sway"), (name: "c", clip: "die")],
        sprites: [(sheet: "a.json", at: (8, 8, 8), size: (16, 16), clips: [(name: "sway", glow: "#ffcc00")])]"##;
    let saved = document_with(kind_with(fields, &png(16, 16, |_, _| RED)).unwrap()).to_ron().unwrap();
    let build = Document::from_ron(&saved, &Packs::default()).unwrap().build;
    let kind = &build.catalog()[build.blocks().next().unwrap().kind];
    let (sprite, clip) = (&kind.sprites[0], |state| kind.sprites[0].clip(kind.state(state).unwrap()));
    let columns = |state| {
        [0.05, 0.15, 0.55, 0.65, 0.85, 1.35].map(|now| sprite.frames[sprite.frame(clip(state), now) as usize].at.x)
    };
    assert_eq!(["a", "b", "c"].map(columns), [[0, 4, 4, 8, 0, 4], [0, 4, 4, 8, 4, 0], [8, 8, 4, 4, 4, 4]]);
    assert_eq!(["a", "b"].map(|state| clip(state).glow.is_some()), [false, true]);
    assert_eq!(sprite.point(2, Vec2::ZERO).0.truncate(), Vec2::new(0.0, -0.125), "a trimmed frame stays in its place");
    assert!(saved.contains("version: 2"));
}
