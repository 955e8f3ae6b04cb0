mod company;
mod properties;
mod replicas;

use std::time::Duration;

use glam::IVec3;

use super::*;
use crate::build::{Objection, ScriptError};
use crate::edit::{Layout, Shape};
use crate::files::{Document, Packs};
use crate::space::Cell;
use crate::testing::{block, editor_of, placed};

/// A session on a build with these entries, and two authors.
fn session_of(gravity: bool, entries: &str) -> (Session, AuthorId, AuthorId) {
    let mut session = Session::new(editor_of(gravity, entries).into_build());
    let (ann, ben) = (session.join("Ann"), session.join("Ben"));
    (session, ann, ben)
}

fn at(session: &Session, cell: [i32; 3]) -> Block {
    session.build().block_at(Cell(cell.into())).unwrap()
}

/// A session whose kind "gong" runs this code when it is put down, and a gong.
fn with_a_gong(code: &str) -> (Session, AuthorId, Block) {
    let script = format!("define_kind {{ name = 'gong', on_place = 'ring' }}\nfunction ring() {code} end");
    let mut packs = Packs::default();
    packs.insert("mine", r#"(version: 1, script: "gong.lua")"#, &[("gong.lua", script.as_bytes())]).unwrap();
    let mut session = Session::new(Document::from_ron("(version: 1, blocks: [])", &packs).unwrap().build);
    let gong = Block { kind: session.build().catalog().find("gong").unwrap(), ..block("voxel", [0; 3]) };
    let author = session.join("Ann");
    (session, author, gong)
}

#[test]
fn a_request_is_answered_under_its_own_id_and_is_never_carried_out_twice() {
    let (mut session, ann, ben) = session_of(false, "");
    let place = |author, x| Request::new(author, RequestId(7), Edit::Place(block("voxel", [x, 0, 0])).into());
    let answer = session.submit(place(ann, 0));
    assert_eq!((answer.author, answer.id, answer.outcome.unwrap().added().count()), (ann, RequestId(7), 1));
    assert_eq!(session.submit(place(ann, 1)).outcome, Err(Refusal::AlreadyAnswered));
    assert!(session.submit(place(ben, 2)).outcome.is_ok(), "each author has ids of their own");
    assert_eq!(placed(session.build()), ["voxel 0 0 0", "voxel 2 0 0"]);
}

#[test]
fn an_author_who_has_left_is_refused_and_their_work_stays() {
    let (mut session, ann, ben) = session_of(false, "");
    session.ask(ann, Edit::Place(block("voxel", [0; 3]))).unwrap();
    session.leave(ann);
    assert_eq!(session.ask(ann, Command::Undo), Err(Refusal::NoSuchAuthor));
    assert_eq!(session.ask(ben, Command::Undo), Err(Refusal::NothingToUndo));
    assert_eq!((session.authors().collect::<Vec<_>>(), session.build().count()), (vec![(ben, "Ben")], 1));
}

#[test]
fn a_refusal_holds_the_blocks_that_it_is_about() {
    let (mut session, ann, _) = session_of(false, r#"(kind: "cube", at: (0, 0, 0))"#);
    let voxel = block("voxel", [1, 1, 1]);
    let refusal = session.ask(ann, Edit::Place(voxel)).unwrap_err();
    assert_eq!(refusal.to_string(), "the voxel at (1, 1, 1) would overlap the cube at (0, 0, 0)");
    let Refusal::Block(refusal) = refusal else { panic!("{refusal:?}") };
    assert_eq!(refusal.subject.block, voxel);
    assert!(matches!(refusal.objection, Objection::Overlaps(other) if other.block == at(&session, [0; 3])));
}

#[test]
fn a_failed_hook_is_refused_with_its_pack_and_line() {
    let (mut session, ann, gong) = with_a_gong("error('cracked')");
    let Err(Refusal::Hook(error)) = session.ask(ann, Edit::Place(gong)) else { panic!() };
    let ScriptError { pack, line, cause, .. } = *error;
    assert_eq!((&*pack, line, &*cause), ("mine", Some(2), "cracked"));
}

#[test]
fn slow_hooks_report_their_progress_and_can_be_cancelled_without_a_trace() {
    let (session, ann, gong) = with_a_gong("local text = string.rep('a', 4e6) while true do utf8.len(text) end");
    let (before, mut thread) = (session.build().clone(), SessionThread::spawn(session, ann, ()));
    let lay = Edit::Lay(Layout::new(Shape::Box, gong, Cell::new(31, 0, 31)));
    let progress = thread.submit(Request::new(ann, RequestId(0), lay.into()));
    let mut poll = || thread.receive(std::time::Instant::now() + Duration::from_millis(1)).unwrap();
    while !matches!(progress.activity(), Activity::Hooks { total: 1024, .. }) {
        assert!(poll().is_none(), "it ended before any hook was seen to run");
    }
    progress.cancel();
    let update = std::iter::repeat_with(poll).flatten().next().unwrap();
    assert_eq!(update.answer.unwrap().outcome, Err(Refusal::Cancelled));
    assert!(update.state.build == before);
}

#[test]
fn a_large_edit_stops_when_it_is_cancelled() {
    let (mut build, progress) = (Build::default(), Progress::default());
    progress.cancel();
    let mut transaction = crate::build::Transaction::watched(&mut build, Some(&progress));
    let cells = CellBox::new(Cell::default(), IVec3::splat(32)).cells();
    let added = cells.take_while(|cell| transaction.add(block("voxel", cell.0.into())).is_ok()).count();
    assert!((1..2000).contains(&added), "{added}");
}

#[test]
fn a_knight_walks_as_time_passes_round_an_author_and_its_walk_is_undone_by_who_sent_it() {
    let (mut session, ann, ben) = session_of(false, r#"(kind: "knight", at: (4, 0, 4))"#);
    let (start, body) = (placed(session.build()), CellBox::new(Cell::new(6, 0, 4), IVec3::new(1, 4, 1)));
    session.set_body(ben, Some(body));
    assert_eq!((session.time_to_next_step(), session.tick(PACE)), (None, vec![]));
    session.ask(ann, Command::Order(at(&session, [4, 0, 4]), Order::GoTo(Cell::new(8, 0, 4)))).unwrap();

    let mut steps = 0;
    while let Some(wait) = session.time_to_next_step() {
        assert!(wait.is_zero() || session.tick(Duration::ZERO).is_empty(), "it does not step before its time");
        steps += session.tick(wait).len();
        assert!(session.build().is_vacant(body));
    }
    assert_eq!((steps, &*placed(session.build())[0]), (6, "knight-legs 8 0 4"));
    assert_eq!(session.ask(ben, Command::Undo), Err(Refusal::NothingToUndo));
    session.ask(ann, Command::Undo).unwrap();
    assert_eq!(placed(session.build()), start);
}

#[test]
fn a_knight_with_no_way_gives_up_and_a_cube_takes_no_orders() {
    let (mut session, ann, _) = session_of(false, r#"(kind: "knight", at: (4, 0, 4)), (kind: "cube", at: (9, 0, 9))"#);
    assert!(session.ask(ann, Command::Order(at(&session, [9, 0, 9]), Order::Wander)).is_err());
    let legs = at(&session, [4, 0, 4]);
    session.ask(ann, Command::Order(legs, Order::GoTo(Cell(IVec3::MAX)))).unwrap();
    let events: Vec<_> = (0..100).flat_map(|_| session.tick(PACE)).collect();
    assert_eq!((events, session.walking_knights().count()), (vec![Event::KnightGaveUp { author: ann, legs }], 0));
}
