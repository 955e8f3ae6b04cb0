//! The options of `blockyard render`.

use std::ops::RangeInclusive;

use clap::Args;
use glam::UVec2;

use crate::build::Hour;
use crate::files::Graphics;

#[derive(Args)]
pub(super) struct Camera {
    /// The picture's width and height, each from 16 to 4096 pixels.
    #[arg(long, value_name = "WxH", default_value = "1600x900", value_parser = size)]
    pub size: UVec2,
    /// Where it is seen from, in degrees: 0 is the south, and 90 the east.
    #[arg(long, value_name = "DEGREES", default_value = "-30", allow_negative_numbers = true, value_parser = within(-360.0..=360.0))]
    pub angle: f32,
    /// How far above the horizon it is seen from, from 0 to 90 degrees.
    #[arg(long, value_name = "DEGREES", default_value = "22", value_parser = within(0.0..=90.0))]
    pub pitch: f32,
    /// Look from where the player stood when the build was saved, in place of framing the whole build.
    #[arg(long, conflicts_with_all = ["angle", "pitch"])]
    pub saved_view: bool,
    /// The time of day, from 6 at dawn to 22 at night. Without this, the build's own.
    #[arg(long, value_name = "HOUR", value_parser = within(Hour::RANGE))]
    pub time: Option<f32>,
    /// The graphics preset to draw with.
    #[arg(long, default_value = "high", ignore_case = true)]
    pub preset: Graphics,
}

/// Parses a picture's size, such as `1600x900`.
fn size(text: &str) -> Result<UVec2, &'static str> {
    let length = |text: &str| text.trim().parse().ok().filter(|pixels| (16..=4096).contains(pixels));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some(UVec2::new(length(width)?, length(height)?)));
    size.ok_or("write it like 1600x900, with each side from 16 to 4096")
}

/// Makes a parser for a number that must be in `range`.
fn within(range: RangeInclusive<f32>) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|degrees| range.contains(degrees));
        number.ok_or_else(|| format!("it must be a number from {} to {}", range.start(), range.end()))
    }
}
