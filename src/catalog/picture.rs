//! PNG pictures: textures and sprite sheets.

use std::fmt;
use std::io::Cursor;
use std::sync::Arc;

use rustc_hash::FxHashMap;

/// The longest side of a picture, in pixels.
const MAX_SIDE: u32 = 4096;
/// The most pixels in the pictures of one pack, or of all the packs in one build's file.
pub(crate) const MAX_PIXELS: u64 = 4 * (MAX_SIDE as u64).pow(2);

/// How much of what is behind a picture shows through it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Opacity {
    /// Nothing shows through.
    Opaque,
    /// Each pixel is either opaque or wholly clear.
    Cutout,
    /// Some pixels must be blended with what is behind them.
    Translucent,
}

impl Opacity {
    pub(crate) const ALL: [Self; 3] = [Self::Opaque, Self::Cutout, Self::Translucent];
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum PictureError {
    #[error("it is not a readable PNG ({0})")]
    NotPng(#[from] png::DecodingError),
    #[error("it is {0} × {1} pixels, and the limit is {MAX_SIDE} a side")]
    TooLarge(u32, u32),
    #[error("the pictures together have more pixels than the limit of four at {MAX_SIDE} × {MAX_SIDE}")]
    OverBudget,
}

/// Decodes pictures up to a limit on their pixels. Files with the same bytes give one picture, which counts once.
///
/// A PNG of one colour is tiny, so a file's size says nothing of the memory that it will take.
pub(super) struct PictureDecoder {
    pixels_left: u64,
    decoded: FxHashMap<blake3::Hash, Arc<Picture>>,
}

impl Default for PictureDecoder {
    fn default() -> Self {
        Self::within(MAX_PIXELS)
    }
}

impl PictureDecoder {
    pub(super) fn within(max_pixels: u64) -> Self {
        Self { pixels_left: max_pixels, decoded: FxHashMap::default() }
    }

    pub(super) fn decode(&mut self, png: Vec<u8>) -> Result<Arc<Picture>, PictureError> {
        let hash = blake3::hash(&png);
        if let Some(known) = self.decoded.get(&hash) {
            return Ok(known.clone());
        }
        let picture = Arc::new(Picture::decode(png, hash, self.pixels_left)?);
        self.pixels_left -= picture.pixel_count();
        self.decoded.insert(hash, picture.clone());
        Ok(picture)
    }
}

/// A decoded picture, with the file that it came from so that a build can embed it.
#[non_exhaustive]
pub struct Picture {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// sRGB and alpha, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
    /// How it must be drawn.
    pub opacity: Opacity,
    pub(crate) png: Vec<u8>,
    /// The hash of the file, by which pictures are compared.
    pub(crate) hash: blake3::Hash,
}

impl Picture {
    pub(super) fn white() -> Self {
        let (pixels, hash) = (vec![[255; 4]], blake3::hash(&[]));
        Self { width: 1, height: 1, pixels, opacity: Opacity::Opaque, png: Vec::new(), hash }
    }

    fn decode(png: Vec<u8>, hash: blake3::Hash, max_pixels: u64) -> Result<Self, PictureError> {
        let mut decoder = png::Decoder::new(Cursor::new(&png));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let (width, height) = decoder.read_header_info()?.size();
        if width.max(height) > MAX_SIDE {
            return Err(PictureError::TooLarge(width, height));
        }
        if u64::from(width * height) > max_pixels {
            return Err(PictureError::OverBudget);
        }

        let mut reader = decoder.read_info()?;
        let channels = reader.output_color_type().0.samples();
        let mut bytes = vec![0; (width * height) as usize * channels];
        reader.next_frame(&mut bytes)?;
        let pixels: Vec<_> = bytes
            .chunks_exact(channels)
            .map(|pixel| match *pixel {
                [r, g, b, a] => [r, g, b, a],
                [r, g, b] => [r, g, b, 255],
                [grey, a] => [grey, grey, grey, a],
                _ => [pixel[0], pixel[0], pixel[0], 255],
            })
            .collect();

        let opacity = if pixels.iter().all(|pixel| pixel[3] == 255) {
            Opacity::Opaque
        } else if pixels.iter().all(|pixel| matches!(pixel[3], 0 | 255)) {
            Opacity::Cutout
        } else {
            Opacity::Translucent
        };
        Ok(Self { width, height, pixels, opacity, hash, png })
    }

    pub(super) fn pixel_count(&self) -> u64 {
        self.pixels.len() as u64
    }

    /// The pixel at `uv`, with the picture repeating in both directions.
    pub fn sample(&self, uv: glam::Vec2) -> [u8; 4] {
        let size = glam::UVec2::new(self.width, self.height);
        let at = (uv.fract_gl() * size.as_vec2()).as_uvec2().min(size - 1);
        self.pixels[(at.y * self.width + at.x) as usize]
    }
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl Eq for Picture {}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({} × {})", self.width, self.height)
    }
}
