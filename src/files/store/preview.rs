//! Previews: a build's name and a small picture of it. Making a preview means loading the whole build, so each preview
//! is cached in a PNG file.

use std::io::Cursor;
use std::path::Path;

use glam::{IVec3, UVec2};

use super::names::DELETED_FILE_NAMES;
use super::versions::has_diverged;
use super::{Plot, Sample};
use crate::build::Refusal;
use crate::files::{Access, Document, FileError, Home, Packs, disk};
use crate::mesh::thumbnail;

/// A build whose file is larger than this gets no preview.
const MAX_BYTES: u64 = 128 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Preview {
    pub name: String,
    /// The picture's pixels as sRGB and alpha, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
}

impl Preview {
    pub(crate) const SIZE: UVec2 = UVec2::new(256, 160);

    fn of(document: Document) -> Self {
        Self { pixels: thumbnail(&document.build, Self::SIZE), name: document.name }
    }

    /// Encodes the preview as a PNG whose text chunks hold the build's name and `stamp`, the fingerprint of the build's
    /// file.
    fn encode(&self, stamp: &str) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, Self::SIZE.x, Self::SIZE.y);
        encoder.set_color(png::ColorType::Rgba);
        encoder.add_itxt_chunk("Source".to_owned(), stamp.to_owned())?;
        encoder.add_itxt_chunk("Title".to_owned(), self.name.clone())?;
        encoder.write_header()?.write_image_data(self.pixels.as_flattened())?;
        Ok(bytes)
    }

    /// Decodes a cached preview. Returns `None` if the PNG is damaged, or was made from a file whose fingerprint was
    /// not `stamp`.
    fn decode(bytes: &[u8], stamp: &str) -> Option<Self> {
        let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
        let [source, title] = &reader.info().utf8_text[..] else { return None };
        let (name, mut pixels) = (title.get_text().ok()?, vec![[0; 4]; Self::SIZE.element_product() as usize]);
        (source.get_text().ok()? == stamp).then_some(())?;
        reader.next_frame(pixels.as_flattened_mut()).ok()?;
        Some(Self { name, pixels })
    }
}

impl Sample {
    pub(crate) fn preview(self) -> Result<Preview, FileError> {
        Document::from_ron(self.text, &Packs::default()).map(Preview::of)
    }
}

impl Plot {
    /// A picture of the land. A large plot is shown by a smaller one, which has the same coast and less detail.
    pub(crate) fn preview(self) -> Result<Preview, Refusal> {
        Self { parcels: self.parcels.min(IVec3::splat(4)), ..self }.document().map(Preview::of)
    }
}

impl Home {
    /// The preview of the build at `path`, made from the autosave if that is what would open. `path` may also be the
    /// folder of a deleted build.
    pub(crate) fn preview(&self, path: &Path, packs: &Packs) -> Result<Preview, FileError> {
        let [file, _, autosave, _] = DELETED_FILE_NAMES.map(|name| path.join(name));
        let [file, autosave] = if path.is_dir() { [file, autosave] } else { [path.to_owned(), self.autosave_of(path)] };
        let source = if autosave.exists() && !has_diverged(&file, &autosave) { autosave } else { file };
        let (stamp, cache) = (disk::stamp(&source), self.thumbnail_of(path));
        if stamp.is_some_and(|stamp| stamp.bytes > MAX_BYTES) {
            return Err(FileError::because(path, "it is too large for a picture"));
        }
        let stamp = format!("{stamp:?}");
        if let Some(preview) =
            disk::read_plainly(&cache, 1 << 20).ok().and_then(|bytes| Preview::decode(&bytes, &stamp))
        {
            return Ok(preview);
        }
        let preview = Preview::of(Document::load(&source, packs)?);
        // A failure to write the cache is ignored, because it only means that the preview is made again next time.
        preview.encode(&stamp).ok().map(|bytes| disk::write_with_access(&cache, &bytes, Access::Private));
        Ok(preview)
    }
}
