//! Unpacks a file, and checks its tags against the limits. `fastnbt` then reads them, but has no such limits itself.

use std::borrow::Cow;
use std::io::{self, ErrorKind, Read};

use fastnbt::{DeOpts, Tag};
use flate2::read::MultiGzDecoder;
use serde::Deserialize;

use super::{MAX_BYTES, MAX_DEPTH, MAX_STATES, SchematicError};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// How a structure of the Bedrock Edition begins. Its numbers are little-endian.
const BEDROCK_MAGIC: &[u8] = b"\x0a\0\0\x03\x0e\0format_version";
/// The most tags in all of a file's palettes. They take many times their size once they are read.
const MAX_PALETTE_TAGS: usize = 16 * MAX_STATES;

/// Gives the true cause if a file that is about to be read as text is one of Minecraft's.
pub(in crate::files) fn refuse_if_minecrafts(file: &[u8]) -> Result<(), SchematicError> {
    match file {
        _ if file.starts_with(BEDROCK_MAGIC) => Err(SchematicError::Bedrock),
        _ if file.starts_with(&GZIP_MAGIC) => Err(SchematicError::Misnamed),
        _ => Ok(()),
    }
}

pub(super) fn unpack(file: &[u8]) -> Result<Cow<'_, [u8]>, SchematicError> {
    if !file.starts_with(&GZIP_MAGIC) {
        return Ok(file.into());
    }
    let fault = |error: io::Error| match error.kind() {
        ErrorKind::UnexpectedEof => SchematicError::Truncated,
        _ => SchematicError::damaged(error),
    };
    // The size is measured first, so that a refusal takes no memory.
    let size = io::copy(&mut MultiGzDecoder::new(file).take(MAX_BYTES + 1), &mut io::sink()).map_err(fault)?;
    if size > MAX_BYTES {
        return Err(SchematicError::TooLargeUnpacked);
    }
    let mut bytes = Vec::with_capacity(size as usize);
    MultiGzDecoder::new(file).read_to_end(&mut bytes).map_err(fault)?;
    Ok(bytes.into())
}

/// The bytes of one named tag, which are whole and within the limits.
#[derive(Clone, Copy)]
pub(super) struct Checked<'a>(&'a [u8]);

impl<'a> Checked<'a> {
    /// Checks a file's root tag.
    pub(super) fn root(bytes: &'a [u8]) -> Result<Self, SchematicError> {
        if bytes.starts_with(BEDROCK_MAGIC) {
            return Err(SchematicError::Bedrock);
        }
        if bytes.first() != Some(&(Tag::Compound as u8)) {
            return Err(SchematicError::NotNbt);
        }
        Walk { rest: bytes, palette_tags: 0 }.named_tag(0, false).map(|_| Self(bytes))
    }

    pub(super) fn is(self, tag: Tag) -> bool {
        self.0[0] == tag as u8
    }

    /// The tag with a name in this one, which must be a compound.
    pub(super) fn child(self, wanted: &str) -> Option<Self> {
        let mut walk = Walk { rest: &self.0[1..], palette_tags: 0 };
        walk.string().ok()?;
        loop {
            let start = walk.rest;
            if walk.named_tag(0, false).ok()?? == wanted.as_bytes() {
                return Some(Self(start));
            }
        }
    }

    pub(super) fn parse<T: Deserialize<'a>>(self) -> Result<T, SchematicError> {
        fastnbt::from_bytes_with_opts(self.0, DeOpts::new().max_seq_len(MAX_BYTES as usize))
            .map_err(SchematicError::damaged)
    }
}

/// Steps over tags without keeping them.
struct Walk<'a> {
    rest: &'a [u8],
    palette_tags: usize,
}

impl<'a> Walk<'a> {
    fn bytes(&mut self, count: usize) -> Result<&'a [u8], SchematicError> {
        self.rest.split_off(..count).ok_or(SchematicError::Truncated)
    }

    /// Reads an unsigned, big-endian number of `width` bytes.
    fn length(&mut self, width: usize) -> Result<usize, SchematicError> {
        Ok(self.bytes(width)?.iter().fold(0, |length, &byte| length << 8 | usize::from(byte)))
    }

    fn string(&mut self) -> Result<&'a [u8], SchematicError> {
        self.length(2).and_then(|length| self.bytes(length))
    }

    fn tag_type(&mut self) -> Result<Tag, SchematicError> {
        Tag::try_from(self.bytes(1)?[0]).map_err(|_| SchematicError::damaged("a tag is of no known type"))
    }

    /// Steps over a tag and gives its name, or `None` at the end of a compound.
    fn named_tag(&mut self, depth: usize, is_in_a_palette: bool) -> Result<Option<&'a [u8]>, SchematicError> {
        let tag = self.tag_type()?;
        if tag == Tag::End {
            return Ok(None);
        }
        let name = self.string()?;
        let is_a_palette =
            matches!(name, b"Palette" | b"palette" | b"palettes" | b"BlockStatePalette" | b"SchematicaMapping");
        self.value(tag, depth, is_in_a_palette || is_a_palette).map(|()| Some(name))
    }

    fn value(&mut self, tag: Tag, depth: usize, is_in_a_palette: bool) -> Result<(), SchematicError> {
        self.palette_tags += usize::from(is_in_a_palette);
        if self.palette_tags > MAX_PALETTE_TAGS {
            return Err(SchematicError::TooManyStates);
        }
        if depth > MAX_DEPTH {
            return Err(SchematicError::TooDeep);
        }
        let size = match tag {
            Tag::End => return Err(SchematicError::damaged("a list has items of no type")),
            Tag::Byte => 1,
            Tag::Short => 2,
            Tag::Int | Tag::Float => 4,
            Tag::Long | Tag::Double => 8,
            Tag::String => self.length(2)?,
            Tag::ByteArray => self.length(4)?,
            Tag::IntArray => self.length(4)?.saturating_mul(4),
            Tag::LongArray => self.length(4)?.saturating_mul(8),
            Tag::List => {
                let (items, count) = (self.tag_type()?, self.length(4)?);
                return (0..count).try_for_each(|_| self.value(items, depth + 1, is_in_a_palette));
            }
            Tag::Compound => {
                while self.named_tag(depth + 1, is_in_a_palette)?.is_some() {}
                0
            }
        };
        self.bytes(size).map(drop)
    }
}
