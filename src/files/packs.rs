//! The packs in the player's packs folder, kept up to date as they are edited.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::{FileError, disk, shown};
use crate::catalog::{Kind, MinecraftRules, Pack};
use crate::text::{self, folded};

/// The largest file that a pack may read, in bytes.
const MAX_FILE: u64 = 128 << 20;
/// How many folders deep a pack's pictures are watched.
const WATCHED_DEPTH: u32 = 3;

/// Installed packs. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Packs(BTreeMap<PathBuf, Installed>);

#[derive(Clone, Debug, Default)]
struct Installed {
    /// Whether the pack was added by [`Packs::insert`], and so has no folder on disk.
    is_from_memory: bool,
    stamp: Stamp,
    last_good: Pack,
}

/// The time and size of each of a pack's files.
type Stamp = Vec<(PathBuf, Option<disk::Stamp>)>;

impl Packs {
    /// Reads each pack in `folder` that is new or has changed, and returns the errors in those packs. A pack with an
    /// error keeps its last valid version.
    pub fn refresh(&mut self, folder: &Path) -> Vec<FileError> {
        let folders: Vec<_> = entries(folder).into_iter().filter(|path| path.is_dir()).collect();
        self.0.retain(|known, installed| installed.is_from_memory || folders.contains(known));
        let (mut errors, mut changed) = (Vec::new(), false);
        for folder in folders {
            let (stamp, installed) = (stamp(&folder, WATCHED_DEPTH), self.0.entry(folder.clone()).or_default());
            if installed.stamp != stamp {
                (installed.stamp, changed) = (stamp, true);
                errors.extend(read(&folder).map(|pack| installed.last_good = pack).err());
            }
        }
        if changed {
            errors.extend(self.clashes());
        }
        errors
    }

    /// Adds a pack from memory, in place of any that was added under this name before.
    ///
    /// `text` is what its `pack.ron` would hold. `files` has the pictures and the script that the text names.
    ///
    /// ```
    /// let mut packs = blockyard::files::Packs::default();
    /// let script = b"define_kind { name = 'gong' }";
    /// packs.insert("mine", r#"(version: 1, script: "gong.lua")"#, &[("gong.lua", script)])?;
    /// assert_eq!(packs.kinds()[0].name(), "gong");
    /// # Ok::<(), blockyard::files::FileError>(())
    /// ```
    pub fn insert(&mut self, name: &str, text: &str, files: &[(&str, &[u8])]) -> Result<(), FileError> {
        let mut read = |wanted: &str| {
            let file =
                files.iter().filter(|(own, _)| folded(own) == folded(wanted)).max_by_key(|(own, _)| *own == wanted);
            file.map(|(_, bytes)| bytes.to_vec()).ok_or_else(|| "it is not among the pack's files".to_owned())
        };
        let pack = Pack::parse(name, text, &mut read).map_err(|fault| FileError::at(name.as_ref(), fault))?;
        self.0.insert(name.into(), Installed { is_from_memory: true, last_good: pack, ..Installed::default() });
        Ok(())
    }

    /// Every kind. Where packs share a name, the kind is that of the first pack by name.
    pub fn kinds(&self) -> Vec<Arc<Kind>> {
        let mut seen = rustc_hash::FxHashSet::default();
        self.each().map(|(_, kind)| kind).filter(|kind| seen.insert(kind.name())).cloned().collect()
    }

    /// Each pack's rules for Minecraft's blocks, in the order of the packs' names.
    pub(super) fn minecraft_rules(&self) -> impl Iterator<Item = &MinecraftRules> {
        self.0.values().map(|installed| &installed.last_good.minecraft)
    }

    /// What the packs' scripts printed as they were read, each with its pack's name. A message is given only once.
    pub(crate) fn take_messages(&mut self) -> Vec<String> {
        let messages = self.0.iter_mut().flat_map(|(folder, installed)| {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            installed.last_good.messages.drain(..).map(move |message| format!("pack {name:?} says: {message}"))
        });
        messages.collect()
    }

    fn each(&self) -> impl Iterator<Item = (&Path, &Arc<Kind>)> {
        self.0
            .iter()
            .flat_map(|(folder, installed)| installed.last_good.kinds.iter().map(move |kind| (&**folder, kind)))
    }

    /// An error for each kind that is left out because an earlier pack has a kind of the same name.
    fn clashes(&self) -> Vec<FileError> {
        let mut first = BTreeMap::new();
        let clashes = self.each().filter_map(|(folder, kind)| match first.entry(kind.name()) {
            Entry::Vacant(entry) => {
                entry.insert(folder);
                None
            }
            Entry::Occupied(entry) => {
                let cause = format!("kind {:?} is left out, because {} has it too", kind.name(), shown(entry.get()));
                Some(FileError::because(folder, cause))
            }
        });
        clashes.collect()
    }
}

/// The sorted paths in a folder, without hidden files such as those that editors leave.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> =
        all.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")).map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn stamp(folder: &Path, depth: u32) -> Stamp {
    let one = |path: PathBuf| match fs::symlink_metadata(&path) {
        Ok(metadata) if metadata.is_dir() && depth > 0 => stamp(&path, depth - 1),
        Ok(_) if ["ron", "png", "json", "lua", "luau"].iter().any(|own| disk::has_extension(&path, own)) => {
            vec![(path.clone(), disk::stamp(&path))]
        }
        _ => Vec::new(),
    };
    entries(folder).into_iter().flat_map(one).collect()
}

fn read(folder: &Path) -> Result<Pack, FileError> {
    let texts: Vec<_> = entries(folder).into_iter().filter(|path| disk::has_extension(path, "ron")).collect();
    let path = match &texts[..] {
        [only] => only,
        _ => texts
            .iter()
            .find(|path| **path == in_any_case(folder, "pack.ron".as_ref()))
            .ok_or_else(|| FileError::because(folder, "this pack has no pack.ron"))?,
    };
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let bytes = read_inside(folder, &name).map_err(|cause| FileError::because(path, cause))?;
    let pack = text::decode(&bytes).and_then(|text| {
        Pack::parse(&folder.file_name().unwrap_or_default().to_string_lossy(), &text, &mut |name| {
            read_inside(folder, name)
        })
    });
    pack.map_err(|fault| FileError::at(path, fault))
}

/// The entry of a folder that has a name, or else one that has it in another letter case, as Windows would find it.
fn in_any_case(folder: &Path, name: &OsStr) -> PathBuf {
    let (exact, fold) = (folder.join(name), |name: &OsStr| folded(&name.to_string_lossy()));
    if exact.exists() {
        return exact;
    }
    entries(folder).into_iter().find(|path| path.file_name().map(fold) == Some(fold(name))).unwrap_or(exact)
}

/// Reads a file that a pack names. A name that leads out of `folder`, by `..`, a root or a link, is refused.
fn read_inside(folder: &Path, name: &str) -> Result<Vec<u8>, String> {
    const OUTSIDE: &str = "a pack can only read files inside its own folder";
    let relative = PathBuf::from(name.replace('\\', "/"));
    if !relative.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Err(OUTSIDE.to_owned());
    }
    let real = |path: &Path| path.canonicalize().map_err(|error| error.to_string());
    let path = real(&relative.iter().fold(folder.to_owned(), |so_far, name| in_any_case(&so_far, name)))?;
    if !path.starts_with(real(folder)?) {
        return Err(OUTSIDE.to_owned());
    }
    disk::read_plainly(&path, MAX_FILE).map_err(|error| error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Writes a pack whose kinds start on line 2, refreshes, and gives the errors.
    fn install(packs: &mut Packs, root: &Path, kinds: &str) -> String {
        let text = format!("(version: 1, kinds: [\n{kinds}\n])");
        disk::write_atomically(&root.join("mine/pack.ron"), text.as_bytes()).unwrap();
        packs.refresh(root).iter().map(ToString::to_string).collect()
    }

    #[test]
    fn a_bad_pack_is_reported_once_and_the_last_good_one_stays() {
        let (root, mut packs) = (tempfile::tempdir().unwrap(), Packs::default());
        assert_eq!(install(&mut packs, root.path(), "(name: \"Crate\")"), "");
        for (kinds, expected) in [
            ("(name: \"a\"),\n(name: \"b\", sise: (1, 1, 1))", "line 3: Unexpected field named `sise`"),
            ("(name: \"a\"),\n\n(name: \"b\", size: (33, 1, 1))", "line 4: kind \"b\": `size` must be 1 to 32"),
            ("(name: \"a\", texture: \"gone.png\")", "line 2: kind \"a\": picture \"gone.png\""),
            ("(name: \"a\", boxes: [\n\n(from: (0, 0, 0), to:(17,1,1))])", "line 4: kind \"a\": the box from"),
        ] {
            let error = install(&mut packs, root.path(), kinds);
            assert!(error.contains("pack.ron: ") && error.contains(expected), "{error}");
            assert_eq!(packs.refresh(root.path()), []);
            assert_eq!(packs.kinds()[0].name(), "crate");
        }
        fs::remove_dir_all(root.path().join("mine")).unwrap();
        assert_eq!((packs.refresh(root.path()), packs.kinds()), (vec![], vec![]));
    }

    #[test]
    fn a_pack_as_people_type_it_reads_as_the_clean_one() {
        let read = |bytes: &[u8]| {
            let root = tempfile::tempdir().unwrap();
            disk::write_atomically(&root.path().join("mine/pack.ron"), bytes).unwrap();
            let mut packs = Packs::default();
            assert_eq!(packs.refresh(root.path()), []);
            packs.kinds().iter().map(|kind| (kind.name().to_owned(), kind.size(), kind.colour())).collect::<Vec<_>>()
        };
        let clean = read(br##"(version: 1, kinds: [(name: "crate", size: (1, 2, 3), colour: "#aabbcc")])"##);
        let typed = "\u{feff}// mine\r\n(kinds: [\r\n\t/* one */ (color: \"ABC\", size: (1,2,3,), name: \"Crate\",),], version: 1)\r\n";
        assert_eq!(clean.len(), 1);
        assert_eq!(read(typed.as_bytes()), clean);
        assert_eq!(read(&typed.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), clean);
    }

    #[test]
    fn a_file_is_found_in_any_letter_case_and_the_exact_name_comes_first() {
        let root = tempfile::tempdir().unwrap();
        disk::write_atomically(&root.path().join("Art/Planks.PNG"), b"upper").unwrap();
        assert_eq!(read_inside(root.path(), "art\\planks.png").unwrap(), b"upper");
        disk::write_atomically(&root.path().join("Art/planks.png"), b"lower").unwrap();
        assert_eq!(read_inside(root.path(), "art/planks.png").unwrap(), b"lower");
    }

    #[test]
    fn a_file_past_the_limit_is_refused_unread() {
        let root = tempfile::tempdir().unwrap();
        fs::File::create(root.path().join("a.png")).unwrap().set_len(MAX_FILE + 1).unwrap();
        assert!(read_inside(root.path(), "a.png").unwrap_err().contains("128 MiB"));
    }

    #[test]
    fn a_pack_reads_nothing_outside_its_folder() {
        let (root, mut packs) = (tempfile::tempdir().unwrap(), Packs::default());
        let secret = root.path().join("secret.png");
        fs::write(&secret, include_bytes!("../../assets/pack/wood.png")).unwrap();
        let mut names = vec!["../secret.png", "..\\secret.png", secret.to_str().unwrap()];
        #[cfg(unix)]
        {
            fs::create_dir(root.path().join("mine")).unwrap();
            std::os::unix::fs::symlink(&secret, root.path().join("mine/link.png")).unwrap();
            names.push("link.png");
        }
        for name in names {
            let error = install(&mut Packs::default(), root.path(), &format!("(name: \"a\", texture: {name:?})"));
            assert!(error.contains("inside its own folder"), "{name}: {error}");
        }
        fs::rename(&secret, root.path().join("mine/own.png")).unwrap();
        assert_eq!(install(&mut packs, root.path(), "(name: \"a\", texture: \"./own.png\")"), "");
    }

    #[test]
    fn of_two_packs_with_one_name_the_first_wins_and_the_player_is_told() {
        let (root, mut packs) = (tempfile::tempdir().unwrap(), Packs::default());
        disk::write_atomically(
            &root.path().join("first/blocks.ron"),
            b"(version: 1, kinds: [(name: \"a\", size: (3, 1, 1))])",
        )
        .unwrap();
        assert!(install(&mut packs, root.path(), "(name: \"a\")").contains("kind \"a\" is left out"));
        assert_eq!(packs.kinds().iter().map(|kind| kind.size().x).collect::<Vec<_>>(), [3]);
    }
}
