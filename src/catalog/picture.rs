//! PNG pictures: textures and sprite sheets.

use std::borrow::Cow;
use std::fmt;
use std::io::Cursor;
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec4};
use rustc_hash::FxHashMap;

use super::Filter;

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
    /// sRGB and alpha, row by row from the top. A wholly clear pixel has the colour of a visible one near it.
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
        let mut pixels: Vec<_> = bytes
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
        if opacity != Opacity::Opaque {
            bleed(&mut pixels, width as usize);
        }
        Ok(Self { width, height, pixels, opacity, hash, png })
    }

    pub(crate) fn size(&self) -> UVec2 {
        UVec2::new(self.width, self.height)
    }

    /// A PNG file of its pixels as they are drawn, for another program.
    pub(crate) fn exported(&self) -> Result<Cow<'_, [u8]>, png::EncodingError> {
        if self.pixels.iter().all(|pixel| pixel[3] > 0) {
            return Ok(Cow::Borrowed(&self.png));
        }
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width, self.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header()?.write_image_data(self.pixels.as_flattened())?;
        Ok(Cow::Owned(file))
    }

    /// The picture as a square of `side` pixels, row by row. Where it is reduced, each new pixel is the mean of a grid
    /// of samples.
    pub(crate) fn resized(&self, side: u32, filter: Filter) -> impl Iterator<Item = [u8; 4]> {
        let grid = |side: u32| (0..side * side).map(move |index| UVec2::new(index % side, index / side).as_vec2());
        let (size, levels) = (self.size().as_vec2(), |uv: Vec2| Vec4::from(self.sample(uv).map(f32::from)));
        let blended = move |uv: Vec2| {
            let (first, share) = ((uv * size - 0.5).floor() + 0.5, (uv * size - 0.5).fract_gl());
            let [a, b, c, d] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|step| levels((first + step) / size));
            a.lerp(b, share.x).lerp(c.lerp(d, share.x), share.y)
        };
        let is_blended = filter == Filter::Smooth && self.size().max_element() < side;
        let across = (self.size().max_element() / side).clamp(1, 8);
        grid(side).map(move |pixel| {
            let uvs = grid(across).map(|within| (pixel + (within + 0.5) / across as f32) / side as f32);
            let sum: Vec4 = uvs.map(|uv| if is_blended { blended(uv) } else { levels(uv) }).sum();
            (sum / (across * across) as f32 + 0.5).as_u8vec4().into()
        })
    }

    pub(super) fn pixel_count(&self) -> u64 {
        self.pixels.len() as u64
    }

    /// The pixel at `uv`, with the picture repeating in both directions.
    pub fn sample(&self, uv: Vec2) -> [u8; 4] {
        let size = self.size();
        let at = (uv.fract_gl() * size.as_vec2()).as_uvec2().min(size - 1);
        self.pixels[(at.y * self.width + at.x) as usize]
    }
}

/// Gives each wholly clear pixel the colour of a visible one near it. Filtering mixes the colours of neighbours whatever
/// their alpha, so clear pixels that are black would give dark fringes.
fn bleed(pixels: &mut [[u8; 4]], width: usize) {
    let (is_clear, cleared) = (|pixel: &[u8; 4]| pixel[3] == 0, |[r, g, b, _]: [u8; 4]| [r, g, b, 0]);
    let mut visible_rows = Vec::new();
    for (y, row) in pixels.chunks_exact_mut(width).enumerate() {
        let visible: Vec<_> = (0..width).filter(|&x| !is_clear(&row[x])).collect();
        for_each_gap(&visible, width, |x, nearest| row[x] = cleared(row[nearest]));
        visible_rows.extend((!visible.is_empty()).then_some(y));
    }
    for_each_gap(&visible_rows, pixels.len() / width, |y, nearest| {
        (0..width).for_each(|x| pixels[y * width + x] = cleared(pixels[nearest * width + x]));
    });
    // A pixel that touches a visible one from above or below takes that one's colour.
    for (above, below) in (0..).zip(width..pixels.len()) {
        match (is_clear(&pixels[above]), is_clear(&pixels[below])) {
            (true, false) => pixels[above] = cleared(pixels[below]),
            (false, true) => pixels[below] = cleared(pixels[above]),
            _ => {}
        }
    }
}

/// Visits each index below `end` that is not among the sorted `filled` ones, with the nearest of those.
fn for_each_gap(filled: &[usize], end: usize, mut visit: impl FnMut(usize, usize)) {
    let mut start = 0;
    for (place, &own) in filled.iter().enumerate() {
        let halfway = filled.get(place + 1).map_or(end, |next| (own + next) / 2 + 1);
        (start..halfway).filter(|&index| index != own).for_each(|index| visit(index, own));
        start = halfway;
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
