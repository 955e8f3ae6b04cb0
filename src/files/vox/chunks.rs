//! Parses a file's bytes into its models, palette, materials and scene nodes.

use glam::{I64Vec3, IVec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::placement::Placement;
use super::{MAX_VISITS, Material, VoxError};
use crate::catalog::Colour;

/// Everything that is read from a file's chunks.
#[derive(Default)]
pub(super) struct Contents<'a> {
    pub version: u32,
    pub models: Vec<Model<'a>>,
    /// The file's colours. A voxel's palette index starts at 1, so index 1 is the first colour here.
    pub palette: Vec<Colour>,
    /// The materials, by palette index.
    pub materials: FxHashMap<u8, Material>,
    /// The nodes of the scene graph, by their numbers in the file.
    pub nodes: FxHashMap<u32, Node>,
    pub hidden_layers: FxHashSet<u32>,
}

pub(super) struct Model<'a> {
    pub size: IVec3,
    /// Each voxel's X, Y, Z and palette index.
    pub voxels: &'a [[u8; 4]],
}

/// A node of the scene graph.
pub(super) enum Node {
    Hidden,
    Transform {
        child: u32,
        layer: u32,
        placement: Placement,
    },
    Group(Vec<u32>),
    /// A leaf, with the index of the model that it shows in its first frame.
    Shape(Option<u32>),
}

/// A cursor that holds the bytes that have not been read yet. A read past their end returns `None`.
struct Reader<'a>(&'a [u8]);

/// Pairs of keys and values. A value such as a node's name need not be UTF-8, so values stay as bytes until they are
/// looked up.
struct Dictionary<'a>(Vec<[&'a [u8]; 2]>);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn number(&mut self) -> Option<u32> {
        Some(u32::from_le_bytes(self.bytes(4)?.try_into().ok()?))
    }

    fn string(&mut self) -> Option<&'a [u8]> {
        let length = self.number()?;
        self.bytes(length as usize)
    }

    /// Reads a count, and then that many items.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number().filter(|&count| count as usize <= MAX_VISITS)?).map(|_| item(self)).collect()
    }

    fn dictionary(&mut self) -> Option<Dictionary<'a>> {
        self.list(|reader| Some([reader.string()?, reader.string()?])).map(Dictionary)
    }

    /// Reads a chunk, and returns its name, a reader of its own content, and a reader of its children.
    fn chunk(&mut self) -> Option<(&'a [u8], Self, Self)> {
        let (name, content, children) = (self.bytes(4)?, self.number()?, self.number()?);
        Some((name, Self(self.bytes(content as usize)?), Self(self.bytes(children as usize)?)))
    }
}

impl Dictionary<'_> {
    fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|[own, _]| *own == key.as_bytes()).and_then(|[_, value]| str::from_utf8(value).ok())
    }

    fn is_hidden(&self) -> bool {
        self.get("_hidden") == Some("1")
    }

    /// The material that a `MATL` chunk describes. MagicaVoxel keeps a material's type when its amount is set to zero.
    fn material(&self) -> Material {
        let amount = |keys: &[&str]| keys.iter().find_map(|key| self.get(key)?.trim().parse::<f32>().ok());
        match self.get("_type").unwrap_or_default() {
            "_emit" if amount(&["_emit", "_weight"]) != Some(0.0) => Material::Lamp,
            "_glass" if amount(&["_trans", "_alpha", "_weight"]) != Some(0.0) => Material::Glass,
            "_blend" if amount(&["_trans", "_alpha"]) > Some(0.0) => Material::Glass,
            "_media" => Material::Glass,
            _ => Material::Plain,
        }
    }

    /// The number of the animation frame that the dictionary describes.
    fn frame(&self) -> u32 {
        self.get("_f").and_then(|frame| frame.trim().parse().ok()).unwrap_or(0)
    }

    /// The rotation and translation in a frame's dictionary, or `None` if either is malformed. The default rotation, 4,
    /// is the identity.
    fn placement(&self) -> Option<Placement> {
        let numbers = self.get("_t").unwrap_or("0 0 0").split_whitespace().map(|number| number.parse().ok());
        let offset: [i32; 3] = numbers.collect::<Option<Vec<_>>>()?.try_into().ok()?;
        Placement::new(self.get("_r").unwrap_or("4").trim().parse().ok()?, I64Vec3::from(offset.map(i64::from)))
    }
}

pub(super) fn parse(bytes: &[u8]) -> Result<Contents<'_>, VoxError> {
    let mut file = Reader(bytes);
    if file.bytes(4).ok_or(VoxError::Truncated)? != b"VOX " {
        return Err(if is_slab6(bytes) { VoxError::Slab6 } else { VoxError::NotVox });
    }
    let version = file.number().ok_or(VoxError::Truncated)?;
    let (name, _, mut children) = file.chunk().ok_or(VoxError::Truncated)?;
    if name != b"MAIN" {
        return Err(VoxError::NotVox);
    }
    // Some programs write zero as the length of the children, so the rest of the file is read as the children.
    if children.0.is_empty() {
        children = file;
    }
    let (mut contents, mut size) = (Contents { version, ..Contents::default() }, None);
    while !children.0.is_empty() {
        let (name, content, _) = children.chunk().ok_or(VoxError::Truncated)?;
        if name == b"TDCZ" {
            return Err(VoxError::Teardown);
        }
        let damaged = || VoxError::Damaged(String::from_utf8_lossy(name).into_owned());
        contents.add_chunk(name, content, &mut size).ok_or_else(damaged)?;
        if contents.models.len().max(contents.nodes.len()) > MAX_VISITS {
            return Err(VoxError::TooIntricate);
        }
    }
    // A size that is left over belongs to a model whose voxels are missing.
    size.map_or(Ok(contents), |_| Err(VoxError::Truncated))
}

/// Whether the bytes have the layout of a Slab6 file: three sizes, a byte for each cell, and a palette of 768 bytes.
fn is_slab6(bytes: &[u8]) -> bool {
    let mut file = Reader(bytes);
    let cells = (0..3).try_fold(1_usize, |cells, _| cells.checked_mul(file.number()? as usize));
    cells.is_some_and(|cells| file.0.len().checked_sub(768) == Some(cells))
}

impl<'a> Contents<'a> {
    /// Adds one chunk's content, or returns `None` if the chunk is damaged. Unknown chunks are skipped.
    ///
    /// `size` carries a model's size from its `SIZE` chunk to the `XYZI` chunk that follows with its voxels.
    fn add_chunk(&mut self, name: &[u8], mut content: Reader<'a>, size: &mut Option<IVec3>) -> Option<()> {
        match name {
            b"SIZE" => {
                let mut length = || i32::try_from(content.number()?).ok();
                *size = Some(IVec3::new(length()?, length()?, length()?));
            }
            b"XYZI" => {
                let length = (content.number()? as usize).checked_mul(4)?;
                self.models.push(Model { size: size.take()?, voxels: content.bytes(length)?.as_chunks().0 });
            }
            b"RGBA" => {
                let colours = content.0.as_chunks().0.iter().take(256);
                self.palette = colours.map(|&[r, g, b, _]| Colour([r, g, b])).collect();
            }
            b"MATL" => {
                let (index, material) = (content.number()?, content.dictionary()?.material());
                self.materials.extend(u8::try_from(index).map(|index| (index, material)));
            }
            // Older files have this chunk, with a number for the type and then the amount.
            b"MATT" => {
                let (index, sort, amount) = (content.number()?, content.number()?, f32::from_bits(content.number()?));
                let material = match sort {
                    2 if amount > 0.0 => Material::Glass,
                    3 if amount > 0.0 => Material::Lamp,
                    _ => Material::Plain,
                };
                self.materials.extend(u8::try_from(index).map(|index| (index, material)));
            }
            b"LAYR" => {
                let (layer, attributes) = (content.number()?, content.dictionary()?);
                self.hidden_layers.extend(attributes.is_hidden().then_some(layer));
            }
            b"nTRN" | b"nGRP" | b"nSHP" => {
                let (number, attributes) = (content.number()?, content.dictionary()?);
                let node = if attributes.is_hidden() { Node::Hidden } else { node(name, content)? };
                self.nodes.insert(number, node);
            }
            _ => {}
        }
        Some(())
    }
}

/// Parses the rest of a transform, group or shape chunk, after the node's number and attributes.
fn node(name: &[u8], mut content: Reader) -> Option<Node> {
    Some(match name {
        b"nTRN" => {
            let (child, _reserved, layer) = (content.number()?, content.number()?, content.number()?);
            let first = content.list(Reader::dictionary)?.into_iter().min_by_key(Dictionary::frame);
            Node::Transform { child, layer, placement: first.unwrap_or(Dictionary(Vec::new())).placement()? }
        }
        b"nGRP" => Node::Group(content.list(Reader::number)?),
        _ => {
            let frames = content.list(|reader| Some((reader.number()?, reader.dictionary()?.frame())))?;
            Node::Shape(frames.into_iter().min_by_key(|&(_, frame)| frame).map(|(model, _)| model))
        }
    })
}
