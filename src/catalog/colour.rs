//! sRGB colours, and the hex notation in which players write them.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// An sRGB colour. It prints as `#rrggbb`, and parses from three or six hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour(pub [u8; 3]);

/// The error for a text that is not a colour.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a colour; write it like \"#c8553d\"")]
pub struct ColourError(String);

impl Colour {
    /// White, which leaves a texture unchanged when it is used as a tint.
    pub const WHITE: Self = Self::hex(0xffffff);

    /// The colour `0xrrggbb`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self([r, g, b])
    }

    /// Red, green and blue in linear light.
    pub fn linear(self) -> Vec3 {
        static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
            std::array::from_fn(|level| match level as f32 / 255.0 {
                dark @ ..=0.04045 => dark / 12.92,
                light => ((light + 0.055) / 1.055).powf(2.4),
            })
        });
        Vec3::from(self.0.map(|level| LINEAR[usize::from(level)]))
    }
}

impl FromStr for Colour {
    type Err = ColourError;

    fn from_str(text: &str) -> Result<Self, ColourError> {
        let digits = text.trim().strip_prefix('#').unwrap_or(text.trim());
        let value = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'));
        match (value, digits.len()) {
            (Some(rgb), 6) => Ok(Self::hex(rgb)),
            (Some(rgb), 3) => Ok(Self([8, 4, 0].map(|shift| (rgb >> shift & 0xf) as u8 * 0x11))),
            _ => Err(ColourError(text.to_owned())),
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [r, g, b] = self.0;
        write!(f, "#{r:02x}{g:02x}{b:02x}")
    }
}

impl Serialize for Colour {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Colour {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(HexOrLevels)
    }
}

/// Reads a colour from its hex notation, or from its three levels.
struct HexOrLevels;

impl<'de> de::Visitor<'de> for HexOrLevels {
    type Value = Colour;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a colour in quotes, such as \"#c8553d\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Colour, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, levels: A) -> Result<Colour, A::Error> {
        let levels = Vec::<u8>::deserialize(de::value::SeqAccessDeserializer::new(levels));
        let colour = levels.ok().and_then(|levels| levels.try_into().ok()).map(Colour);
        colour.ok_or_else(|| de::Error::custom("write a colour like \"#c8553d\", or as three whole numbers up to 255"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_are_read_as_people_type_them() {
        for text in ["#aabbcc", "#AABBCC", "aabbcc", "#ABC", "abc", " #abc "] {
            assert_eq!(text.parse(), Ok(Colour::hex(0xaabbcc)), "{text}");
        }
        for text in ["", "#", "red", "#abcd", "#aabbccdd", "+ab", "#ggg", "é1"] {
            assert!(text.parse::<Colour>().is_err(), "{text}");
        }
    }
}
