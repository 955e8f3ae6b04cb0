//! Journals that are torn, damaged, or from another release.

use super::*;
use crate::autosave::format::{self, HEADER, Record};
use crate::session::LogEntry;

/// A home in which a game has crashed after placing three voxels. The numbers are the journal's lengths before the
/// first and after each.
fn crashed() -> (TempDir, PathBuf, Vec<usize>) {
    let (folder, path) = home_with("");
    let mut game = Playing::open(folder.path(), &path);
    game.autosaver.document().unwrap();
    let length = || fs::read(journal_in(folder.path())).unwrap().len();
    let mut lengths = vec![length()];
    for x in 0..3 {
        game.place(x);
        lengths.push(length());
    }
    game.crash();
    (folder, path, lengths)
}

#[test]
fn a_torn_last_record_is_dropped_quietly_wherever_it_was_torn() {
    let (folder, _, lengths) = crashed();
    let journal = journal_in(folder.path());
    let whole = fs::read(&journal).unwrap();
    for cut in lengths[0]..whole.len() {
        let whole_records = lengths.iter().filter(|&&length| length <= cut).count() as u64 - 1;
        for zeros in [0, 4096] {
            fs::write(&journal, [&whole[..cut], &vec![0; zeros]].concat()).unwrap();
            let contents = format::read(&journal).unwrap();
            // The zeros may happen to be the very bytes that were torn off.
            let allowed = whole_records..=whole_records + u64::from(zeros > 0 && whole[cut] == 0);
            assert!(allowed.contains(&contents.build.count()) && contents.damage.is_none(), "cut at {cut}");
        }
    }
}

#[test]
fn a_journal_that_is_damaged_in_the_middle_gives_what_comes_before_and_is_kept() {
    for offset in [0, 20] {
        let (folder, path, lengths) = crashed();
        let journal = journal_in(folder.path());
        let mut bytes = fs::read(&journal).unwrap();
        bytes[lengths[1] + offset] ^= 0xff;
        fs::write(&journal, &bytes).unwrap();
        let game = Playing::open(folder.path(), &path);
        assert!(game.build().count() == 1 && game.warnings[0].contains("set aside"), "{:?}", game.warnings);
        assert_eq!(fs::read(journal.with_added_extension("damaged")).unwrap(), bytes);
    }
}

#[test]
fn an_autosave_is_kept_when_a_damaged_journal_takes_its_place() {
    let (folder, path) = home_with("");
    let mut game = Playing::open(folder.path(), &path);
    game.place(0);
    game.autosaver.autosave().unwrap();
    game.crash();
    let (journal, mut unreadable) = (journal_in(folder.path()), Vec::new());
    Record { label: None, entries: vec![LogEntry::Undo, LogEntry::Undo] }.append_to(&mut unreadable);
    fs::write(&journal, [fs::read(&journal).unwrap(), unreadable].concat()).unwrap();
    assert_eq!(Playing::open(folder.path(), &path).warnings.len(), 2);
    let other = Playing::open(folder.path(), &Home::at(folder.path()).path_for("Yard (other version)"));
    assert_eq!(other.build().count(), 1);
}

#[test]
fn the_work_of_a_damaged_autosave_is_rebuilt_from_its_history() {
    let (folder, path) = home_with("");
    let mut game = Playing::open(folder.path(), &path);
    game.place(0);
    game.autosaver.close().unwrap();
    game.crash();
    fs::write(&files_in(folder.path(), "autosave")[0], "(version: 1, blo").unwrap();
    let game = Playing::open(folder.path(), &path);
    assert!(game.build().count() == 0 && game.warnings[1].contains("Yard (recovered)"), "{:?}", game.warnings);
    let copy = Playing::open(folder.path(), &Home::at(folder.path()).path_for("Yard (recovered)"));
    assert_eq!(copy.build().count(), 1);
}

#[test]
fn a_journal_from_a_newer_release_is_set_aside_and_the_build_still_opens() {
    let (folder, path, _) = crashed();
    fs::write(journal_in(folder.path()), "Blockyard journal, version 2\n").unwrap();
    let game = Playing::open(folder.path(), &path);
    assert!(game.warnings[0].contains("newer Blockyard"), "{:?}", game.warnings);
}

#[test]
fn entries_in_any_order_and_with_any_bytes_changed_never_cause_a_panic() {
    let ((folder, path), mut dice) = (home_with(START), Dice(7));
    let mut game = Playing::open(folder.path(), &path);
    (0..150).for_each(|_| game.do_anything(&mut dice));
    game.crash();
    let journal = journal_in(folder.path());
    let good = format::read(&journal).unwrap();
    let mut outcomes = [0; 2];
    for _ in 0..300 {
        let mut entries: Vec<_> = LogEntry::all_for(&good.build, &good.past).collect();
        let place = dice.below(entries.len());
        match (dice.below(4), &mut entries[place]) {
            (0, LogEntry::Edit(bytes)) => entries[place] = LogEntry::Continuation(bytes.clone()),
            (1, _) => {
                entries.insert(place, [LogEntry::Undo, LogEntry::Redo, LogEntry::Forget(2)][dice.below(3)].clone())
            }
            (_, LogEntry::Snapshot(bytes) | LogEntry::Edit(bytes)) => {
                let at = dice.below(bytes.len());
                bytes[at] = dice.below(256) as u8;
            }
            _ => {}
        }
        let mut bytes = HEADER.to_vec();
        for entry in entries {
            Record { label: Some(good.label.clone()), entries: vec![entry] }.append_to(&mut bytes);
        }
        fs::write(&journal, bytes).unwrap();
        let Ok(mut contents) = format::read(&journal) else { continue };
        outcomes[usize::from(contents.damage.is_some())] += 1;
        let same = contents.build.clone();
        let past = contents.past.transferred(&same, &mut contents.build).unwrap();
        crate::session::Session::resume(contents.build, &past);
    }
    assert!(outcomes.iter().all(|&count| count > 10), "{outcomes:?}");
}

/// The sample was written on Linux, and a path is stored as its system has it.
#[cfg(unix)]
#[test]
fn a_version_1_journal_gives_its_build_and_its_history() {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/journal-1");
    let format::Contents { label, build, past, damage } = format::read(&sample.join("sample.journal")).unwrap();
    assert_eq!((damage, label.path(), &*label.name), (None, "/nowhere/Yard.ron".into(), "Yard"));
    assert_eq!((label.has_unsaved_work, &*label.pose().hotbar[0]), (true, "cone"));
    let text_of = |build: Build| Document::new(build).to_ron().unwrap();
    assert_eq!(text_of(past.rewound(build.clone())), fs::read_to_string(sample.join("first.ron")).unwrap());
    assert_eq!((text_of(build), past.undone), (fs::read_to_string(sample.join("last.ron")).unwrap(), 2));
}

#[cfg(unix)]
#[test]
fn a_journal_with_version_2_changes_gives_its_time_of_day_and_the_one_that_was_undone() {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/v2/evening.journal");
    let format::Contents { build, past, damage, .. } = format::read(&sample).unwrap();
    assert_eq!((damage, build.hour().to_string(), past.undone), (None, "18:30".to_owned(), 1));
    assert_eq!(past.rewound(build).hour(), crate::build::Hour::default());
}

#[cfg(unix)]
#[test]
fn a_journal_with_land_and_water_gives_a_drained_pond_and_two_strokes_of_which_one_was_undone() {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/v2/shore.journal");
    let format::Contents { build, past, damage, .. } = format::read(&sample).unwrap();
    assert_eq!((damage, past.steps.len(), past.undone), (None, 3, 1));
    assert!(build.sea() == 2 && !build.has_ponds() && build.count() > 643);
    let first = past.rewound(build);
    assert_eq!((first.count(), crate::rules::water::volume(&first)), (643, 1706));
}

#[cfg(unix)]
#[test]
fn a_journal_with_rooms_gives_a_new_pin_a_partition_that_was_taken_down_and_a_stool_that_was_undone() {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/v2/lived-in.journal");
    let format::Contents { build, past, damage, .. } = format::read(&sample).unwrap();
    assert_eq!((damage, past.steps.len(), past.undone, build.count()), (None, 3, 1, 18));
    let choices = |build: &Build| {
        let house = build.house_at(crate::space::Cell::new(4, 0, 4)).unwrap();
        (house.pinned.each().count(), house.partitions.each().count())
    };
    assert_eq!([choices(&build), choices(&past.rewound(build))], [(3, 0), (2, 1)]);
}

#[cfg(unix)]
#[test]
fn a_journal_with_arrangements_gives_its_mirror_and_its_knights_orders() {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/v2/arranged.journal");
    let format::Contents { label, build, damage, .. } = format::read(&sample).unwrap();
    let Document { pose, orders, .. } = label.document(build);
    assert_eq!((damage, pose.mirror), (None, Some(crate::edit::Mirror::north_south(15))));
    assert!(matches!(orders[..], [(_, crate::session::Order::Wander)]), "{orders:?}");
}
