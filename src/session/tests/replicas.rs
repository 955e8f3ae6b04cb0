use super::*;
use crate::testing::{Dice, any_edit, assert_valid, custom};

const SCRIPTED: &str = include_str!("../../../tests/frozen/v1/scripted.ron");
/// It has pictures, a placeholder, houses and gravity.
const VARIED: &str = include_str!("../../../tests/frozen/v1/build.ron");

fn session_from(text: &str) -> (Session, AuthorId) {
    let mut session = Session::new(Document::from_ron(text, &Packs::default()).unwrap().build);
    let author = session.join("Ann");
    (session, author)
}

#[test]
fn a_snapshot_gives_an_equal_build_that_saves_as_the_same_file() {
    for text in [SCRIPTED, VARIED, include_str!("../../../tests/frozen/v1/stacks.ron")] {
        let (session, _) = session_from(text);
        let copy = Replica::from_snapshot(&session.snapshot()).unwrap().into_build();
        assert!(copy == *session.build());
        assert_eq!(Document::new(copy).to_ron(), Document::new(session.into_build()).to_ron());
    }
}

#[test]
fn a_change_fits_a_replica_whose_kinds_have_other_numbers() {
    let (mut session, ann) = session_from("(version: 1, blocks: [])");
    let mut other = Build::default();
    other.catalog_mut().define(custom(r#"(name: "urn")"#)).unwrap();
    let mut replica = Replica::new(other);

    let added = session.ask(ann, Edit::AddKinds(vec![custom(r#"(name: "coffer", texture: "own.png")"#)])).unwrap();
    let (kind, _) = added.added_kinds().next().unwrap();
    let put = session.ask(ann, Edit::Place(Block { kind, ..block("voxel", [1, 0, 2]) })).unwrap();
    replica.apply(&added.to_bytes(session.build())).unwrap();
    let received = replica.apply(&put.to_bytes(session.build())).unwrap();
    assert_ne!(received.added().next().unwrap().kind, kind);
    assert_eq!(placed(replica.build()), ["coffer 1 0 2"]);
}

#[test]
fn a_change_that_is_missed_or_repeated_is_an_error_and_changes_nothing() {
    let (mut session, ann) = session_from("(version: 1, blocks: [])");
    let mut replica = Replica::from_snapshot(&session.snapshot()).unwrap();
    let (first, second) = (block("cube", [0; 3]), block("cube", [4, 0, 0]));
    let [placing, moving] = [Edit::Place(first), Edit::Move(first, second)]
        .map(|edit| session.ask(ann, edit).unwrap().to_bytes(session.build()));
    assert!(placing.len() < 50, "a cube takes {} bytes", placing.len());
    assert_eq!(replica.apply(&moving), Err(ReplicaError::DoesNotFit(Refusal::NoSuchBlock)));
    replica.apply(&placing).unwrap();
    assert!(matches!(replica.apply(&placing), Err(ReplicaError::DoesNotFit(_))));
    assert_eq!(placed(replica.build()), ["cube 0 0 0"]);
    assert_eq!(replica.apply(&[9, 0]), Err(ReplicaError::Version(9)));
}

fn damaged(bytes: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..=dice.below(3) {
        let (index, any) = (dice.below(bytes.len()), dice.below(256) as u8);
        bytes[index] = dice.pick(&[0, 1, 2, 127, 255, any]);
    }
    bytes.truncate(if dice.below(8) == 0 { dice.below(bytes.len()) } else { bytes.len() });
    bytes
}

#[test]
fn damaged_bytes_never_panic_and_a_refused_change_leaves_the_replica_as_it_was() {
    let ((mut session, ann), mut dice) = (session_from(SCRIPTED), Dice(1));
    let (mut accepted, mut refused) = (0, 0);
    for _ in 0..150 {
        let (before, edit) = (session.build().clone(), any_edit(&mut dice, session.build()));
        let Ok(change) = session.ask(ann, edit) else { continue };
        let (bytes, snapshot) = (change.to_bytes(session.build()), session.snapshot());
        for _ in 0..20 {
            let mut replica = Replica::new(before.clone());
            if let Ok(change) = replica.apply(&damaged(&bytes, &mut dice)) {
                accepted += 1;
                change.footprint(replica.build());
                Document::new(replica.into_build()).to_ron().unwrap();
            } else {
                refused += 1;
                assert!(*replica.build() == before);
            }
            if let Ok(replica) = Replica::from_snapshot(&damaged(&snapshot, &mut dice)) {
                Document::new(replica.into_build()).to_ron().unwrap();
            }
        }
    }
    assert!(accepted > 100 && refused > 100, "{accepted} accepted and {refused} refused");
    assert_valid(session.build());
}
