//! Undo when other authors have worked since.

use super::*;
use crate::build::{Group, Hour, Leftover};
use crate::catalog::Colour;
use crate::space::Side;
use crate::testing::custom;

const RED: Colour = Colour::hex(0xff0000);

fn voxel(x: i32) -> Block {
    block("voxel", [x, 0, 0])
}

fn paint(session: &mut Session, author: AuthorId, cell: [i32; 3]) {
    let group = Group::of(at(session, cell), session.build().catalog());
    session.ask(author, Edit::Paint(group, Some(RED))).unwrap();
}

fn undo(session: &mut Session, author: AuthorId) -> Vec<Leftover> {
    session.ask(author, Command::Undo).unwrap().leftovers().to_vec()
}

#[test]
fn an_undo_leaves_what_another_has_changed_and_its_redo_is_what_it_really_did() {
    let (mut session, ann, ben) = session_of(false, "");
    session.ask(ann, Edit::Lay(Layout::new(Shape::Line, voxel(0), Cell::new(2, 0, 0)))).unwrap();
    paint(&mut session, ben, [1, 0, 0]);
    assert_eq!(undo(&mut session, ann), [Leftover::Block(voxel(1))]);
    assert_eq!(placed(session.build()), ["voxel 1 0 0"]);

    session.ask(ben, Edit::Remove(at(&session, [1, 0, 0]))).unwrap();
    assert_eq!(session.ask(ann, Command::Redo).unwrap().leftovers(), []);
    assert_eq!(placed(session.build()), ["voxel 0 0 0", "voxel 2 0 0"]);
}

#[test]
fn an_equal_block_that_another_put_in_the_same_place_is_theirs() {
    let (mut session, ann, ben) = session_of(false, "");
    session.ask(ann, Edit::Place(voxel(0))).unwrap();
    session.ask(ben, Edit::Remove(voxel(0))).unwrap();
    session.ask(ben, Edit::Place(voxel(0))).unwrap();
    assert_eq!((undo(&mut session, ann).len(), session.build().count()), (1, 1));
    assert_eq!(session.ask(ann, Command::Redo), Err(Refusal::NothingToRedo));
}

#[test]
fn work_that_another_has_undone_is_not_in_the_way() {
    let (mut session, ann, ben) = session_of(false, "");
    session.ask(ann, Edit::Place(voxel(0))).unwrap();
    session.ask(ben, Edit::Place(voxel(5))).unwrap();
    paint(&mut session, ben, [0, 0, 0]);
    undo(&mut session, ben);
    assert_eq!((undo(&mut session, ann), placed(session.build())), (vec![], vec!["voxel 5 0 0".to_owned()]));
}

#[test]
fn work_done_alone_can_be_undone_after_another_has_joined() {
    let mut session = Session::new(Build::default());
    let ann = session.join("Ann");
    session.ask(ann, Edit::Batch(vec![Edit::Place(voxel(0)), Edit::Place(voxel(1))])).unwrap();
    let ben = session.join("Ben");
    paint(&mut session, ben, [1, 0, 0]);
    assert_eq!((undo(&mut session, ann).len(), placed(session.build())), (1, vec!["voxel 1 0 0".to_owned()]));
}

#[test]
fn undoing_a_move_neither_loses_a_block_nor_doubles_it() {
    let interferences: [(Edit, &[&str]); 2] =
        [(Edit::Place(block("cube", [0; 3])), &["cube 0 0 0", "voxel 5 0 0"]), (Edit::Remove(voxel(5)), &[])];
    for (interference, expected) in interferences {
        let (mut session, ann, ben) = session_of(false, r##"(kind: "voxel", at: (0, 0, 0), colour: "#fff")"##);
        session.ask(ann, Edit::Move(voxel(0), voxel(5))).unwrap();
        session.ask(ben, interference).unwrap();
        assert_eq!(undo(&mut session, ann).len(), 2);
        assert_eq!(placed(session.build()), expected);
    }
}

#[test]
fn undoing_a_move_onto_its_own_cells_keeps_each_colour_once() {
    let row = [0, 1, 2].map(|x| Block { colour: Colour([x as u8; 3]), ..voxel(x) });
    let (mut session, ann, ben) = session_of(false, "");
    let group = Group::new(row, session.build().catalog()).unwrap();
    session.ask(ann, Edit::PlaceGroup(group.clone())).unwrap();
    session.ask(ann, Edit::MoveGroup(group.clone(), group.moved_to(Cell::new(1, 0, 0)))).unwrap();
    paint(&mut session, ben, [2, 0, 0]);
    undo(&mut session, ann);
    let colours: Vec<_> = session.build().blocks().map(|block| block.colour).collect();
    assert_eq!(colours, [row[0].colour, RED, row[2].colour]);
}

#[test]
fn a_request_made_before_the_blocks_shifted_is_refused_if_it_names_cells() {
    let (mut session, ann, ben) = session_of(false, "");
    session.ask(ben, Edit::Grow(Side::West)).unwrap();
    let mut submit = |id, origin, edit: Edit| {
        session.submit(Request::new(ann, RequestId(id), edit.into()).measured_from(origin)).outcome.map(drop)
    };
    assert_eq!(submit(0, IVec3::ZERO, Edit::Place(voxel(3))), Err(Refusal::Shifted));
    assert_eq!(submit(1, IVec3::ZERO, Edit::Gravity(true)), Ok(()));
    assert_eq!(submit(2, IVec3::X * 32, Edit::Place(voxel(35))), Ok(()));
}

#[test]
fn undoing_paint_does_not_bring_back_a_block_that_another_has_removed() {
    let (mut session, ann, ben) = session_of(false, r#"(kind: "voxel", at: (0, 0, 0))"#);
    paint(&mut session, ann, [0; 3]);
    session.ask(ben, Edit::Remove(at(&session, [0; 3]))).unwrap();
    assert_eq!((undo(&mut session, ann).len(), session.build().count()), (1, 0));
}

#[test]
fn gravity_and_houses_details_follow_an_undo() {
    let (mut session, ann, ben) = session_of(true, "");
    session.ask(ann, Edit::Place(block("house", [0; 3]))).unwrap();
    session.ask(ben, Edit::Place(block("house", [0, 4, 0]))).unwrap();
    assert_eq!((undo(&mut session, ann), placed(session.build())), (vec![], vec!["house 0 0 0".to_owned()]));
    crate::testing::assert_valid(session.build());
    session.ask(ann, Command::Redo).unwrap();
    assert_eq!(placed(session.build()), ["house 0 0 0", "house 0 4 0"]);
}

#[test]
fn an_undo_finds_its_blocks_after_the_yard_has_grown_west() {
    let (mut session, ann, ben) = session_of(false, "");
    session.ask(ann, Edit::Place(voxel(3))).unwrap();
    session.ask(ben, Edit::Grow(Side::West)).unwrap();
    session.ask(ben, Edit::Place(voxel(3))).unwrap();
    assert_eq!((undo(&mut session, ann), placed(session.build())), (vec![], vec!["voxel 3 0 0".to_owned()]));
}

#[test]
fn a_layer_that_another_has_built_in_stays() {
    let (mut session, ann, ben) = session_of(false, "");
    session.ask(ann, Edit::Grow(Side::East)).unwrap();
    session.ask(ann, Edit::Grow(Side::North)).unwrap();
    session.ask(ben, Edit::Place(block("voxel", [40, 0, 40]))).unwrap();
    assert_eq!((undo(&mut session, ann), undo(&mut session, ann)), (vec![], vec![Leftover::Size(Side::East)]));
    assert_eq!((session.build().size(), &*placed(session.build())[0]), (IVec3::new(2, 1, 1), "voxel 40 0 8"));
}

#[test]
fn gravity_stays_off_if_switching_it_back_on_would_drop_anothers_work() {
    for (height, leftovers) in [(0, vec![]), (9, vec![Leftover::Gravity])] {
        let (mut session, ann, ben) = session_of(true, "");
        session.ask(ann, Edit::Gravity(false)).unwrap();
        session.ask(ben, Edit::Place(block("voxel", [0, height, 0]))).unwrap();
        assert_eq!((undo(&mut session, ann), session.build().gravity()), (leftovers, height == 0));
        assert_eq!(placed(session.build()), [format!("voxel 0 {height} 0")]);
    }
}

#[test]
fn a_piece_that_another_has_welded_onto_is_left_whole() {
    let (mut session, ann, ben) = session_of(false, r#"(kind: "voxel", at: (0, 0, 0), repeat: (3, 1, 1))"#);
    session.ask(ann, Edit::Weld(at(&session, [0; 3]), at(&session, [1, 0, 0]))).unwrap();
    session.ask(ben, Edit::Weld(at(&session, [1, 0, 0]), at(&session, [2, 0, 0]))).unwrap();
    assert_eq!(undo(&mut session, ann).len(), 2);
    assert_eq!(crate::rules::weld::piece(session.build(), at(&session, [0; 3])).len(), 3);
}

#[test]
fn a_kind_keeps_its_new_version_once_another_has_built_with_it() {
    let (mut session, ann, ben) = session_of(false, "");
    let update = |width: i32| Edit::UpdateKinds(vec![custom(&format!("(name: \"coffer\", size: ({width}, 1, 1))"))]);
    let crate_at = |session: &Session, x| Block { kind: session.build().catalog().find("coffer").unwrap(), ..voxel(x) };
    session.ask(ann, update(1)).unwrap();
    session.ask(ann, Edit::Place(crate_at(&session, 0))).unwrap();
    session.ask(ann, update(2)).unwrap();
    let theirs = crate_at(&session, 9);
    session.ask(ben, Edit::Place(theirs)).unwrap();
    assert!(undo(&mut session, ann).contains(&Leftover::Kind(theirs.kind)));
    assert_eq!((session.build().holds(theirs), at(&session, [1, 0, 0]).kind), (true, theirs.kind));
}

#[test]
fn the_time_of_day_stays_if_another_has_set_it_since() {
    let (mut session, ann, ben) = session_of(false, "");
    let [dawn, night] = [6.0, 22.0].map(|hours| Hour::new(hours).unwrap());
    session.ask(ann, Edit::Hour(dawn)).unwrap();
    session.ask(ben, Edit::Place(voxel(0))).unwrap();
    assert_eq!((undo(&mut session, ann), session.build().hour()), (vec![], Hour::default()));
    session.ask(ann, Command::Redo).unwrap();
    session.ask(ben, Edit::Hour(night)).unwrap();
    assert_eq!((undo(&mut session, ann), session.build().hour()), (vec![Leftover::Hour], night));
}
