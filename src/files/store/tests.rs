use std::time::{Duration, SystemTime};

use proptest::prelude::*;

use super::*;
use crate::testing::{block, build_of, seeded};

fn fresh() -> (tempfile::TempDir, Home, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path());
    let path = home.new_path("Yard");
    (folder, home, path)
}

fn voxels(count: i32) -> Document {
    Document { name: "Yard".into(), ..Document::new(build_of((0..count).map(|x| block("voxel", [x, 0, 0])))) }
}

fn open(home: &Home, path: &Path) -> Opened {
    home.open(path, &Packs::default()).unwrap()
}

#[test]
fn unsaved_work_comes_back_until_it_is_saved() {
    let (_folder, home, path) = fresh();
    home.save(&voxels(1), &path).unwrap();
    home.autosave(&voxels(2), &path).unwrap();
    let opened = open(&home, &home.builds().join("../builds/Yard.ron"));
    assert_eq!((opened.document.build.count(), opened.recovered), (2, true));

    home.save(&voxels(3), &path).unwrap();
    let opened = open(&home, &path);
    assert_eq!((opened.document.build.count(), opened.recovered, opened.warnings), (3, false, vec![]));
}

#[test]
fn a_damaged_autosave_is_set_aside_with_a_message() {
    let (_folder, home, path) = fresh();
    home.save(&voxels(1), &path).unwrap();
    disk::write_atomically(&home.autosave_of(&path), b"(version: 1, blo").unwrap();
    let opened = open(&home, &path);
    assert_eq!(opened.document.build.count(), 1);
    assert!(opened.warnings[0].contains("set aside"), "{:?}", opened.warnings);
    assert_eq!(fs::read(home.autosave_of(&path).with_added_extension("damaged")).unwrap(), b"(version: 1, blo");
}

#[test]
fn a_file_edited_elsewhere_opens_and_the_unsaved_work_becomes_a_copy() {
    let (now, hour) = (SystemTime::now(), Duration::from_secs(3600));
    for (modified, played_on) in [(now + hour, false), (now + hour, true), (now - hour, false), (now - hour, true)] {
        let (folder, home, path) = fresh();
        home.save(&voxels(1), &path).unwrap();
        home.autosave(&voxels(2), &path).unwrap();
        fs::write(&path, Document { name: "Edited".into(), ..voxels(5) }.to_ron().unwrap()).unwrap();
        fs::File::options().write(true).open(&path).unwrap().set_modified(modified).unwrap();
        if played_on {
            home.autosave(&voxels(2), &path).unwrap();
        }
        let home = Home::at(folder.path());
        assert_eq!(home.preview(&path, &Packs::default()).unwrap().name, "Edited");
        let opened = open(&home, &path);
        assert_eq!((opened.document.build.count(), opened.warnings.len()), (5, 1));
        assert_eq!(open(&home, &home.builds().join("Yard (recovered).ron")).document.build.count(), 2);
    }
}

#[test]
fn an_autosave_that_names_no_version_of_its_file_opens_if_it_is_the_later() {
    for (age, expected) in [(0, 2), (60, 1)] {
        let (_folder, home, path) = fresh();
        home.save(&voxels(1), &path).unwrap();
        voxels(2).save(&home.autosave_of(&path)).unwrap();
        let modified = SystemTime::now() - Duration::from_secs(age);
        fs::File::options().write(true).open(home.autosave_of(&path)).unwrap().set_modified(modified).unwrap();
        assert_eq!(open(&home, &path).document.build.count(), expected);
    }
}

#[test]
fn the_last_build_reopens_with_its_pose_even_if_it_was_never_saved() {
    let (_folder, home, path) = fresh();
    let last = || home.open_last(&Packs::default()).unwrap();
    assert_eq!(last().document.name, "Little island");

    let pose = Pose { view: None, hotbar: vec!["cone".into()], mirror: Some(crate::edit::Mirror::east_west(9)) };
    home.autosave(&Document { pose: pose.clone(), ..voxels(2) }, &path).unwrap();
    home.remember(&path, &pose).unwrap();
    assert_eq!((last().path, last().document.pose), (path.clone(), pose.clone()));
    assert!(matches!(&home.list()[..], [Entry { path: listed, has_unsaved_work: true, .. }] if *listed == path));
    assert_ne!(home.new_path("Yard"), path, "unsaved work keeps its name");

    home.save(&voxels(2), &path).unwrap();
    home.remember(&path, &pose).unwrap();
    assert_eq!(last().document.pose, pose);
}

#[test]
fn a_broken_last_build_is_left_alone_and_the_game_still_starts() {
    let (_folder, home, path) = fresh();
    disk::write_atomically(&path, b"(oops").unwrap();
    home.remember(&path, &Pose::default()).unwrap();
    let opened = home.open_last(&Packs::default()).unwrap();
    assert!(opened.path != path && opened.warnings[0].contains("Yard.ron: line 1"), "{:?}", opened.warnings);
}

#[test]
fn a_second_window_neither_deletes_nor_overwrites_the_firsts_work() {
    let (folder, home, path) = fresh();
    let second = Home::at(folder.path());
    home.save(&voxels(1), &path).unwrap();
    open(&second, &path);
    home.autosave(&voxels(2), &path).unwrap();
    second.discard_autosave(&path);
    assert!(second.autosave(&voxels(3), &path).unwrap().unwrap().contains("Yard (other version).ron"));
    let other = open(&home, &home.path_for("Yard (other version)")).document;
    assert_eq!((other.build.count(), &*other.name), (2, "Yard (other version)"));
}

#[test]
fn saving_over_an_outside_edit_keeps_that_version_and_says_so() {
    let (_folder, home, path) = fresh();
    assert_eq!(home.save(&voxels(1), &path), Ok(None));
    fs::write(&path, "// typed").unwrap();
    assert!(home.save(&voxels(2), &path).unwrap().is_some());
    assert_eq!(fs::read_to_string(home.path_for("Yard (other version)")).unwrap(), "// typed");
    assert_eq!(home.save(&voxels(3), &path), Ok(None));
}

#[test]
fn a_broken_file_does_not_hide_its_unsaved_work() {
    let (_folder, home, path) = fresh();
    home.save(&voxels(1), &path).unwrap();
    home.autosave(&voxels(2), &path).unwrap();
    fs::write(&path, "oops").unwrap();
    let opened = open(&home, &path);
    assert_eq!((opened.document.build.count(), opened.recovered, opened.warnings.len()), (2, true, 1));
}

#[test]
fn every_sample_opens_without_warnings() {
    let (_folder, home, _) = fresh();
    for sample in SAMPLES {
        assert_eq!(home.start(sample, &Packs::default()).unwrap().warnings, [""; 0]);
    }
}

#[test]
fn a_new_copy_of_a_sample_starts_at_its_own_view_but_the_first_island_goes_on() {
    let ((_folder, home, _), packs) = (fresh(), Packs::default());
    let Opened { document, path, .. } = home.start(SAMPLES[0], &packs).unwrap();
    let mut walked = document.pose.clone();
    walked.view.as_mut().unwrap().feet.x += 2.0;
    home.remember(&path, &walked).unwrap();
    assert_eq!(home.start(SAMPLES[0], &packs).unwrap().document.pose, document.pose);
    assert_eq!(home.open_last(&packs).unwrap().document.pose, walked);
}

#[test]
fn no_furniture_in_a_sample_stands_on_stairs_or_over_them() {
    let mut in_the_way = Vec::new();
    for sample in SAMPLES {
        let build = Document::from_ron(sample.text, &Packs::default()).unwrap().build;
        for house in build.blocks_of(|kind| kind.house().is_some()) {
            let Some(stairway) = crate::rules::house::way_up(&build, house) else { continue };
            let shaft = stairway.shaft().shifted(house.frame(build.catalog()).centre);
            let cells = crate::space::CellBox::covering(shaft.union(shaft.shifted(Vec3::Y)).grown(-0.05));
            let furniture = build.objects_in(cells).filter(|own| build.house_at(own.at).is_some());
            in_the_way.extend(
                furniture.map(|own| format!("{}: {} at {}", sample.name, build.catalog()[own.kind].name(), own.at)),
            );
        }
    }
    assert!(in_the_way.is_empty(), "{in_the_way:#?}");
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_name_is_never_a_path(name in prop_oneof![any::<String>(), "[./\\\\:~a\\x00]{0,9}", "(con|NUL|com1)", "𠀀{300}"]) {
        let (_folder, home, _) = fresh();
        let path = home.new_path(&name);
        let document = Document { name: name.clone(), ..voxels(1) };
        home.autosave(&document, &path).unwrap();
        home.save(&document, &path).unwrap();
        prop_assert_eq!(path.parent().unwrap(), home.builds().canonicalize().unwrap());
        prop_assert_eq!(Document::load(&path, &Packs::default()).unwrap().name, name);
    }
}

#[test]
fn a_rename_keeps_comments_the_backup_and_unsaved_work_whatever_the_name() {
    let (_folder, home, mut path) = fresh();
    home.save(&voxels(1), &path).unwrap();
    home.save(&voxels(2), &path).unwrap();
    fs::write(&path, "// mine\n(version: 1 /* first */, blocks: [])").unwrap();
    open(&home, &path);
    home.autosave(&voxels(3), &path).unwrap();
    for name in ["../../etc/passwd", "お城 🏰", "..", "a\"b\\c\n", "CON", "قلعة", "قلعة"] {
        path = home.manage(&path, &BuildOperation::Rename(name.to_owned())).unwrap();
        let opened = open(&home, &path);
        assert_eq!((&*opened.document.name, opened.document.build.count()), (name, 3));
        assert_eq!(home.preview(&path, &Packs::default()).unwrap().name, name);
        assert!(
            fs::read_to_string(&path).unwrap().starts_with("// mine")
                && path.parent() == Some(&real_path(&home.builds()))
        );
        assert!(matches!(&home.list()[..], [Entry { has_backup: true, has_unsaved_work: true, .. }]));
    }
}

#[test]
fn a_copy_and_a_restored_backup_are_builds_of_their_own() {
    let (_folder, home, path) = fresh();
    (1..=2).for_each(|count| _ = home.save(&voxels(count), &path).unwrap());
    home.autosave(&voxels(3), &path).unwrap();
    let made = [BuildOperation::Duplicate("Yard".into()), BuildOperation::Restore("Yard".into())]
        .map(|operation| home.manage(&path, &operation).unwrap());
    assert_eq!([&made[0], &made[1], &path].map(|path| open(&home, path).document.build.count()), [3, 1, 3]);
}

#[test]
fn a_deleted_build_comes_back_whole_and_replaces_none_that_took_its_place() {
    let (_folder, home, path) = fresh();
    home.save(&voxels(1), &path).unwrap();
    home.autosave(&voxels(2), &path).unwrap();
    let deleted = home.manage(&path, &BuildOperation::Delete).unwrap();
    assert_eq!((home.list().len(), home.list_deleted().len()), (0, 1));
    assert_eq!(home.preview(&deleted, &Packs::default()).unwrap().name, "Yard");
    home.save(&voxels(5), &path).unwrap();
    let back = home.manage(&deleted, &BuildOperation::Undelete).unwrap();
    assert_eq!([&back, &path].map(|path| open(&home, path).document.build.count()), [2, 5]);
    assert_eq!(home.list_deleted(), []);
}

#[test]
fn a_preview_is_kept_until_its_build_changes() {
    let (_folder, home, path) = fresh();
    let preview_of =
        |count| home.save(&voxels(count), &path).and_then(|_| home.preview(&path, &Packs::default())).unwrap();
    let (short, long) = (preview_of(1), preview_of(9));
    assert!(short != long && long.pixels.iter().any(|&[r, _, b, _]| r > 200 && b > 200), "the white voxels show");
    let kept = fs::read_dir(home.thumbnails()).unwrap().next().unwrap().unwrap().path();
    let stamp = disk::stamp(&kept);
    assert_eq!((home.preview(&path, &Packs::default()).unwrap(), disk::stamp(&kept)), (long, stamp));
}

#[test]
fn two_copies_that_save_one_build_at_once_lose_no_version_of_each_other() {
    let (folder, home, path) = fresh();
    home.save(&voxels(1), &path).unwrap();
    let copies = [2, 3].map(|count| (Home::at(folder.path()), count));
    let start = std::sync::Barrier::new(2);
    std::thread::scope(|scope| {
        for (copy, count) in &copies {
            open(copy, &path);
            scope.spawn(|| (start.wait(), copy.save(&voxels(*count), &path).unwrap()));
        }
    });
    let mut counts: Vec<_> = home.list().iter().map(|entry| open(&home, &entry.path).document.build.count()).collect();
    counts.sort();
    assert_eq!(counts, [2, 3]);
}

#[test]
fn a_version_1_list_of_recent_builds_still_loads() {
    let (_folder, home, _) = fresh();
    fs::write(home.recent_file(), include_str!("../../../tests/frozen/v1/recent.ron")).unwrap();
    let pose = Recent::load(&home).unwrap().pose("/nowhere/Yard.ron".as_ref()).unwrap();
    assert_eq!((pose.view.unwrap().yaw, &*pose.hotbar[0]), (90.0, "cone"));
}
