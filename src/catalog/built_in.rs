//! The files of the built-in pack. Other packs may use its pictures and its house style.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};

use super::picture::{Picture, PictureDecoder};
use super::schema::{HouseSpec, PackFile};
use crate::text;

pub(super) static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/pack");

/// The file that has the first release's kinds, and the landscape.
pub(super) const FIRST_FILE: &str = "pack.ron";
/// Files whose kinds' names were free for players to use in the first release.
pub(super) const LATER_FILES: [&str; 3] = ["styles.ron", "furniture.ron", "imports.ron"];

pub(super) fn text(file: &str) -> &'static str {
    FILES.get_file(file).and_then(|file| file.contents_utf8()).unwrap_or_default()
}

/// The built-in house style, which supplies the defaults for every other house style.
pub(super) fn default_house() -> &'static HouseSpec {
    static HOUSE: LazyLock<HouseSpec> = LazyLock::new(|| {
        let file: PackFile = text::parse(text(FIRST_FILE)).expect("the built-in pack is valid");
        file.kinds.into_iter().find_map(|kind| kind.house).unwrap_or_default()
    });
    &HOUSE
}

/// The built-in picture with this name, which has no extension and may be in any case.
pub(super) fn picture(name: &str) -> Result<Arc<Picture>, String> {
    static PICTURES: LazyLock<BTreeMap<&str, Arc<Picture>>> = LazyLock::new(|| {
        let pictures = FILES.files().filter_map(|file| {
            let name = file.path().to_str()?.strip_suffix(".png")?;
            let picture = PictureDecoder::default().decode(file.contents().to_vec());
            Some((name, picture.expect("the built-in pictures are valid")))
        });
        pictures.collect()
    });
    PICTURES.get(&*name.to_lowercase()).cloned().ok_or_else(|| {
        let known: Vec<_> = PICTURES.keys().copied().collect();
        format!("a file's name must end in .png, and the built-in pictures are {}", known.join(", "))
    })
}
