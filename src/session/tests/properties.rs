//! Seeded runs of every sort of edit, undo and redo. `BLOCKYARD_SEEDS` makes more of them.

use std::collections::{BTreeSet, HashMap, HashSet};

use strum::IntoEnumIterator;

use super::*;
use crate::edit::EditDiscriminants;
use crate::testing::{Dice, any_command, assert_valid, from_environment};

const START: &str = r#"(kind: "cube", at: (6, 0, 6), repeat: (2, 2, 1)), (kind: "knight", at: (4, 0, 9))"#;
const REQUESTS: usize = 150;

fn seeds() -> impl Iterator<Item = u64> {
    1..=from_environment("BLOCKYARD_SEEDS", 40)
}

/// The blocks without their houses' details, which are nobody's work.
fn works(build: &Build) -> HashSet<Block> {
    build.blocks().map(|block| Block { details: Default::default(), ..block }).collect()
}

/// The slow, obvious twin of the session's claims: it compares whole builds to see whose edit made each block.
#[derive(Default)]
struct Makers(HashMap<Block, AuthorId>);

impl Makers {
    /// Takes note of a change. The blocks that it brought are credited to `editor`, or to nobody after an undo.
    fn follow(&mut self, before: &Build, change: &Change, after: &Build, editor: Option<AuthorId>) {
        let (shift, now) = (change.shift().unwrap_or_default(), works(after));
        let earlier: HashSet<_> = works(before).into_iter().map(|block| block.shifted(shift)).collect();
        let kept = self.0.drain().map(|(block, maker)| (block.shifted(shift), maker));
        self.0 = kept.filter(|(block, _)| now.contains(block)).collect();
        self.0.extend(now.difference(&earlier).filter_map(|&block| Some((block, editor?))));
    }

    /// Checks that an undo or a redo has done nothing to others' blocks but let gravity act on them.
    fn assert_others_kept(&self, author: AuthorId, change: &Change, after: &Build) {
        // A cushion's height follows its load, and a piece's number means nothing in itself.
        // A flame goes out if the house that kept the sea from it is taken away.
        let essence = |block: Block| {
            let state =
                after.catalog()[block.kind].doused(block.state).filter(|_| after.sea() > 0).unwrap_or(block.state);
            (Block { squashed: 0, weld: None, state, ..block }, block.weld.is_some())
        };
        let now: HashSet<_> = works(after).into_iter().map(essence).collect();
        for (block, _) in self.0.iter().filter(|(_, maker)| **maker != author) {
            let block = block.shifted(change.shift().unwrap_or_default());
            let has_fallen = change.effects().motions.iter().any(|motion| {
                let landed = Block { fixed: block.fixed, details: block.details, ..motion.block.moved_to(motion.from) };
                essence(landed) == essence(block)
            });
            assert!(now.contains(&essence(block)) || has_fallen, "{block:?} was another author's");
        }
    }
}

#[test]
fn three_authors_keep_the_build_valid_a_replica_equal_and_each_others_later_work() {
    let (mut applied, mut undos_with_leftovers, mut undos_in_part) = (BTreeSet::new(), 0, 0);
    for seed in seeds() {
        println!("seed {seed}");
        let ((mut session, ann, ben), mut dice) = (session_of(seed % 2 == 0, START), Dice(seed));
        let authors = [ann, ben, session.join("Cem")];
        let (mut replica, mut makers) = (Replica::from_snapshot(&session.snapshot()).unwrap(), Makers::default());
        for _ in 0..REQUESTS {
            let (author, command) = (dice.pick(&authors), any_command(&mut dice, session.build()));
            let Ok(change) = session.ask(author, command.clone()) else {
                assert!(replica.build() == session.build(), "the refusal of {command:?} left a trace");
                continue;
            };
            let editor = matches!(command, Command::Edit(_)).then_some(author);
            if let Command::Edit(edit) = &command {
                applied.extend((change != Change::default()).then(|| EditDiscriminants::from(edit)));
            } else {
                makers.assert_others_kept(author, &change, session.build());
                undos_with_leftovers += usize::from(!change.leftovers().is_empty());
                undos_in_part += usize::from(!change.leftovers().is_empty() && !change.is_empty());
            }
            let mut changes = vec![(editor, change)];
            changes.extend(session.tick(PACE).into_iter().filter_map(|event| match event {
                Event::KnightStepped { author, change } => Some((Some(author), change)),
                Event::KnightGaveUp { .. } => None,
            }));
            for (editor, change) in changes {
                let before = replica.build().clone();
                assert_eq!(replica.apply(&change.to_bytes(session.build())).as_ref(), Ok(&change), "{command:?}");
                makers.follow(&before, &change, replica.build(), editor);
            }
            assert!(replica.build() == session.build(), "the replica differs after {command:?}");
            assert_valid(session.build());
        }
        assert!(Replica::from_snapshot(&session.snapshot()).unwrap().build() == session.build());
    }
    assert_eq!(applied, EditDiscriminants::iter().collect(), "every sort of edit was applied");
    assert!(undos_with_leftovers > 20 && undos_in_part > 10, "{undos_with_leftovers} and {undos_in_part}");
}

#[test]
fn one_author_undoes_everything_to_the_first_file_and_redoes_it_to_the_last() {
    let file = |session: &Session| Document::new(session.build().clone()).to_ron().unwrap();
    let mut steps = 0;
    for seed in seeds() {
        println!("seed {seed}");
        let (mut session, mut dice) = (Session::new(editor_of(seed % 2 == 0, START).into_build()), Dice(seed));
        let (author, first) = (session.join("Ann"), file(&session));
        for _ in 0..REQUESTS {
            // Many of the random commands are refused, and must then leave no step behind.
            _ = session.ask(author, any_command(&mut dice, session.build()));
            session.tick(PACE);
        }
        let (last, last_revision) = (file(&session), session.revision());
        let undos: Vec<_> = std::iter::from_fn(|| session.ask(author, Command::Undo).ok()).collect();
        assert!(undos.iter().all(|undo| undo.leftovers().is_empty()));
        steps += undos.len();
        assert_eq!((file(&session), session.revision()), (first, Revision::default()));
        undos.iter().for_each(|_| drop(session.ask(author, Command::Redo).unwrap()));
        assert_eq!((file(&session), session.revision()), (last, last_revision));
    }
    assert!(steps > 10 * seeds().count(), "only {steps} steps were made");
}
