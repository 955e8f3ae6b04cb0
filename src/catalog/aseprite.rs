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
    /// How many times it passes through its frames, unless it loops. Each way of a ping-pong is one pass.
    fn passes(&self) -> Option<usize> {
        self.repeat.as_ref()?.parse().ok().filter(|&passes| passes > 0)
    }

    /// The frames in the order in which it plays them, up to its end or until it begins again.
    fn order(&self) -> Vec<usize> {
        let mut round: Vec<_> = (self.from..=self.to).collect();
        let length = round.len();
        if matches!(self.direction, Direction::Reverse | Direction::PingpongReverse) {
            round.reverse();
        }
        let bounces = matches!(self.direction, Direction::Pingpong | Direction::PingpongReverse) && length > 1;
        if bounces {
            let way_back: Vec<_> = round[1..length - 1].iter().rev().copied().collect();
            round.extend(way_back);
        }
        // More passes than this are too many frames in any case.
        let count = match self.passes().map(|passes| passes.min(MAX_FRAMES as usize + 1)) {
            None => round.len(),
            Some(passes) if bounces => passes * (length - 1) + 1,
            Some(passes) => passes * length,
        };
        round.into_iter().cycle().take(count.min(MAX_FRAMES as usize + 1)).collect()
    }
}

/// Fills in the picture, the frames and the clips of a sprite whose `sheet` is a JSON file with these bytes.
pub(super) fn fill_in(sprite: &mut SpriteSpec, json: &[u8]) -> Result<(), String> {
    let json = text::decode(json).map_err(|fault| fault.to_string())?;
    let Sheet { frames, meta } =
        serde_json::from_str(&json).map_err(|error| format!("it is not the JSON that Aseprite writes: {error}"))?;
    if frames.is_empty() {
        return Err("it has no frames".to_owned());
    }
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
        if !order.iter().copied().eq(tag.from..=tag.to) {
            first = cuts.len();
            cuts.extend(order.iter().map(|&frame| cut(&frames[frame])));
        }
        let once = tag.passes().is_some();
        tags.push(ClipSpec {
            name: tag.name.clone(),
            first: first as u32,
            count: order.len() as u32,
            once,
            glow: None,
        });
    }

    // A clip of the pack's that has only a tag's name adds its `glow` or `once` to that tag.
    for clip in sprite.clips.extract_if(.., |clip| clip.count == 0) {
        let tag = tags.iter_mut().find(|tag| tag.name == clip.name);
        let tag = tag.ok_or_else(|| format!("it has no tag called {:?}", clip.name))?;
        (tag.glow, tag.once) = (clip.glow, clip.once || tag.once);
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

#[cfg(test)]
mod tests {
    use super::*;

    fn filled_in(clips: &str, json: &str) -> Result<SpriteSpec, String> {
        let sprite = format!(r#"(sheet: "a.json", at: (8, 8, 8), size: (16, 16), clips: [{clips}])"#);
        let mut sprite = text::parse(&sprite).unwrap();
        fill_in(&mut sprite, json.as_bytes()).map(|()| sprite)
    }

    #[test]
    fn a_tag_plays_as_often_as_it_says() {
        let order = |direction, repeat: &str| {
            Tag { name: String::new(), from: 0, to: 2, direction, repeat: Some(repeat.to_owned()) }.order()
        };
        assert_eq!(order(Direction::Forward, "2"), [0, 1, 2, 0, 1, 2]);
        assert_eq!(order(Direction::Pingpong, "3"), [0, 1, 2, 1, 0, 1, 2]);
        assert_eq!(order(Direction::PingpongReverse, "0"), [2, 1, 0, 1]);
        assert_eq!(order(Direction::Forward, "99999999999").len(), MAX_FRAMES as usize + 1);
    }

    #[test]
    fn naming_a_tag_in_the_pack_does_not_make_it_the_first() {
        let sprite = filled_in(r#"(name: "sway", once: true)"#, crate::catalog::ASEPRITE_EXAMPLE).unwrap();
        let clips = Vec::from_iter(sprite.clips.iter().map(|clip| (&*clip.name, clip.once)));
        assert_eq!(clips, [("walk", false), ("sway", true), ("die", true)]);
    }

    #[test]
    fn a_sheet_without_frames_is_refused() {
        assert_eq!(filled_in("", r#"{"frames": [], "meta": {}}"#).map(drop).unwrap_err(), "it has no frames");
    }
}
