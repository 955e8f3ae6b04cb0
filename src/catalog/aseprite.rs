//! Reads the JSON that Aseprite writes beside a sprite sheet.
//!
//! It is turned into a sprite's own fields as its pack is read, so a build that embeds the kind does not need it.

use std::fmt;

use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::schema::{ClipSpec, CutSpec, SpriteSpec};
use super::sprite::MAX_FRAMES;
use crate::text;

#[derive(Deserialize)]
struct Sheet {
    #[serde(deserialize_with = "in_order")]
    frames: Vec<Frame>,
    meta: Meta,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    frame: Rectangle,
    #[serde(default)]
    rotated: bool,
    /// Where the frame lies in the whole sprite, if its clear edges were trimmed.
    sprite_source_size: Option<Rectangle>,
    source_size: Option<Rectangle>,
    /// In milliseconds.
    duration: Option<f32>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Rectangle {
    x: u32,
    y: u32,
    w: u32,
    h: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Meta {
    image: Option<String>,
    #[serde(default)]
    frame_tags: Vec<Tag>,
}

#[derive(Deserialize)]
struct Tag {
    name: String,
    from: usize,
    to: usize,
    #[serde(default)]
    direction: Direction,
    /// How many times it plays, as text. Without it the tag loops.
    repeat: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Direction {
    #[default]
    Forward,
    Reverse,
    Pingpong,
    PingpongReverse,
}

/// Reads the frames from a list, or from an object in the order of its keys. Aseprite writes either.
fn in_order<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Frame>, D::Error> {
    struct Frames;

    impl<'de> Visitor<'de> for Frames {
        type Value = Vec<Frame>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list or an object of frames")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<Frame>, A::Error> {
            std::iter::from_fn(|| list.next_element().transpose()).collect()
        }

        fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Vec<Frame>, A::Error> {
            std::iter::from_fn(|| object.next_entry().transpose())
                .map(|entry| entry.map(|(IgnoredAny, own)| own))
                .collect()
        }
    }

    deserializer.deserialize_any(Frames)
}

impl Tag {
    /// The frames in the order in which it plays them, once through.
    fn order(&self) -> Vec<usize> {
        let mut order: Vec<_> = (self.from..=self.to).collect();
        if matches!(self.direction, Direction::Reverse | Direction::PingpongReverse) {
            order.reverse();
        }
        if matches!(self.direction, Direction::Pingpong | Direction::PingpongReverse) && order.len() > 2 {
            let way_back: Vec<_> = order[1..order.len() - 1].iter().rev().copied().collect();
            order.extend(way_back);
        }
        order
    }
}

/// Fills in the picture, the frames and the clips of a sprite whose `sheet` is a JSON file with these bytes.
pub(super) fn fill_in(sprite: &mut SpriteSpec, json: &[u8]) -> Result<(), String> {
    let json = text::decode(json).map_err(|fault| fault.to_string())?;
    let Sheet { frames, meta } =
        serde_json::from_str(&json).map_err(|error| format!("it is not the JSON that Aseprite writes: {error}"))?;
    if frames.iter().any(|frame| frame.rotated) {
        return Err("it has rotated frames; export it without rotation".to_owned());
    }
    let cut = |frame: &Frame| {
        let (Rectangle { x, y, w, h }, offset) = (frame.frame, frame.sprite_source_size.unwrap_or_default());
        let whole = frame.source_size.map_or((w, h), |size| (size.w, size.h));
        let seconds = frame.duration.map_or(sprite.seconds, |milliseconds| milliseconds / 1000.0);
        CutSpec { at: (x, y), size: (w, h), trimmed: Some(((offset.x, offset.y), whole)), seconds }
    };
    let (mut cuts, mut tags): (Vec<_>, _) = (frames.iter().map(cut).collect(), Vec::new());
    for tag in &meta.frame_tags {
        if tag.from > tag.to || tag.to >= frames.len() {
            return Err(format!("its tag {:?} does not lie within its {} frames", tag.name, frames.len()));
        }
        if cuts.len().max(tags.len()) > MAX_FRAMES as usize {
            return Err(format!("it has more than {MAX_FRAMES} frames or tags"));
        }
        // A clip is a run of frames, so a tag that plays in another order gets frames of its own.
        let (order, mut first) = (tag.order(), tag.from);
        if tag.direction != Direction::Forward {
            first = cuts.len();
            cuts.extend(order.iter().map(|&frame| cut(&frames[frame])));
        }
        let once = tag.repeat.as_deref() == Some("1");
        tags.push(ClipSpec {
            name: tag.name.clone(),
            first: first as u32,
            count: order.len() as u32,
            once,
            glow: None,
        });
    }

    // A clip of the pack's that has only a tag's name adds its `glow` or `once` to that tag.
    for clip in sprite.clips.iter_mut().filter(|clip| clip.count == 0) {
        let tag = tags.iter().find(|tag| tag.name == clip.name);
        let tag = tag.ok_or_else(|| format!("it has no tag called {:?}", clip.name))?;
        (clip.first, clip.count, clip.once) = (tag.first, tag.count, clip.once || tag.once);
    }
    tags.retain(|tag| sprite.clips.iter().all(|clip| clip.name != tag.name));
    sprite.clips.extend(tags);
    sprite.cuts = cuts;
    sprite.sheet = picture_beside(&sprite.sheet, meta.image.as_deref());
    Ok(())
}

/// The name of a JSON file's picture. Aseprite may write a whole path, of which only the last part still holds.
fn picture_beside(json: &str, image: Option<&str>) -> String {
    let start_of_the_name = |path: &str| path.rfind(['/', '\\']).map_or(0, |slash| slash + 1);
    match image {
        Some(image) => format!("{}{}", &json[..start_of_the_name(json)], &image[start_of_the_name(image)..]),
        None => format!("{}png", &json[..json.len() - "json".len()]),
    }
}
