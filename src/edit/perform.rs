//! Applies an edit to a build: its own steps, then gravity and water, hooks, gravity and water again, and houses'
//! details.

use std::collections::BTreeSet;

use super::blocks::{self, found};
use super::{Change, Edit, kinds};
use crate::build::{Block, Build, Group, MAX_AT_ONCE, Op, Refusal, Transaction};
use crate::catalog::{Kind, KindId};
use crate::rules::stack::{self, Hanging};
use crate::rules::{harm, hooks, house, knight, water, weld};
use crate::task::Progress;

/// What an edit needs to know besides the build.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub progress: Option<&'a Progress>,
    /// Gives the kinds that an undo or a redo could bring back. That takes a while, so it is asked only if needed.
    pub remembered_kinds: &'a dyn Fn() -> BTreeSet<KindId>,
    /// Says whether another author is carrying a block, which the edit must then leave as it is.
    pub is_lifted: &'a dyn Fn(Block) -> bool,
}

/// What part hooks have in an edit.
#[derive(Clone, Copy)]
enum Hooks {
    /// No hooks run, because the edit is not something that a player did to a block.
    Skipped,
    /// If a hook fails, the edit is refused. `used` is the block whose `on_use` hook is to be called.
    Required { used: Option<Block> },
    /// If a hook fails, the edit goes ahead without any. Otherwise a broken block could never be removed.
    Optional,
}

/// Applies an edit with all its consequences, or leaves the build exactly as it was.
pub(super) fn perform(build: &mut Build, edit: Edit, context: Context) -> Result<Change, Refusal> {
    let hooks = hooks_of(&edit, build);
    // A new version of a kind must replace every block of the old one.
    let spares_lifted_blocks = !matches!(edit, Edit::UpdateKinds(_));
    let mut transaction = Transaction::watched(build, context.progress);
    let t = &mut transaction;
    match edit {
        Edit::Place(block) => blocks::put_down(t, [Block { weld: None, ..block }].into_iter()),
        Edit::Remove(block) => blocks::remove(t, weld::piece(t.build(), found(t.build(), block)?).into_iter()),
        Edit::Move(from, to) => blocks::carry_piece(t, from, to),
        Edit::Use(block) => blocks::use_block(t, block),
        Edit::PlaceGroup(group) => blocks::place(t, &group),
        Edit::RemoveGroup(group) => blocks::remove(t, group.blocks()),
        Edit::MoveGroup(from, to) => blocks::carry(t, &from, &to),
        Edit::Exchange(old, new) => blocks::remove(t, old.blocks()).and_then(|()| blocks::place(t, &new)),
        Edit::Lay(layout) => blocks::put_down(t, layout.fitting_blocks(t.build())?.into_iter()),
        Edit::Paint(group, colour) => blocks::paint(t, &group, colour),
        Edit::Replace(group, block) => blocks::replace(t, &group, block),
        Edit::Grow(side) => t.resize(side, 1),
        Edit::Gravity(on) => blocks::set_gravity(t, on),
        Edit::Hour(hour) => {
            t.set_hour(hour);
            Ok(())
        }
        Edit::Weld(a, b) => weld::join(t, found(t.build(), a)?, found(t.build(), b)?),
        Edit::Unweld(block) => weld::take_apart(t, found(t.build(), block)?),
        Edit::Strike(block) => harm::strike(t, found(t.build(), block)?),
        Edit::Step(legs, to) => knight::step(t, legs, to),
        Edit::UpdateKinds(kinds) => kinds::update(t, kinds, (context.remembered_kinds)()),
        Edit::AddKinds(kinds) => kinds::add(t, kinds, context.remembered_kinds),
        Edit::Sculpt(works) => works.carry_out(t),
        Edit::Pin(block, side, pin) => house::pin(t, found(t.build(), block)?, side, pin),
        Edit::Partition(block, side, is_up) => house::partition(t, found(t.build(), block)?, side, is_up),
        Edit::Sea(level) => t.set_sea(level),
        Edit::FillPond(cell) => water::fill(t, cell),
        Edit::DrainPond(cell) => water::drain(t, cell),
        // These stand for other edits, and each of those has a transaction of its own.
        Edit::Continued(edit) => {
            drop(transaction);
            return perform(build, *edit, context);
        }
        Edit::Mirrored(mirror, edit) => {
            drop(transaction);
            return perform(build, mirror.doubled(*edit, build), context);
        }
        Edit::Batch(edits) => {
            drop(transaction);
            return perform_all(build, edits, context);
        }
    }?;
    follow_with_consequences(t, hooks)?;
    if spares_lifted_blocks && t.ops().iter().any(|&op| matches!(op, Op::Remove(block) if (context.is_lifted)(block))) {
        return Err(Refusal::Lifted);
    }
    t.check_file_limits(context.remembered_kinds)?;
    Ok(Change::of(transaction))
}

fn hooks_of(edit: &Edit, build: &Build) -> Hooks {
    let is_scripted = |block: Block| build.catalog().get(block.kind).is_some_and(Kind::has_hooks);
    match edit {
        Edit::Step(..) | Edit::UpdateKinds(_) | Edit::AddKinds(_) => Hooks::Skipped,
        Edit::Remove(block) if is_scripted(*block) => Hooks::Optional,
        Edit::RemoveGroup(group) if group.blocks().any(is_scripted) => Hooks::Optional,
        Edit::Use(block) => Hooks::Required { used: build.find(*block) },
        _ => Hooks::Required { used: None },
    }
}

fn follow_with_consequences(transaction: &mut Transaction, hooks: Hooks) -> Result<(), Refusal> {
    come_to_rest(transaction)?;
    let ops_before_hooks = transaction.ops().len();
    match hooks {
        Hooks::Skipped => {}
        Hooks::Required { used } => hooks::follow(transaction, used)?,
        Hooks::Optional => {
            let failure = hooks::follow(transaction, None).err();
            transaction.effects.hook_failure = failure.map(|refusal| refusal.to_string());
        }
    }
    if transaction.ops().len() > ops_before_hooks {
        come_to_rest(transaction)?;
    }
    weld::follow(transaction)?;
    house::follow(transaction);
    transaction.checkpoint()
}

/// Lets gravity and water act on what the transaction has done since they last did.
pub(super) fn come_to_rest(transaction: &mut Transaction) -> Result<(), Refusal> {
    transaction.checkpoint()?;
    stack::settle(transaction, Hanging::Falls)?;
    water::settle(transaction)?;
    transaction.condense();
    Ok(())
}

fn perform_all(build: &mut Build, edits: Vec<Edit>, context: Context) -> Result<Change, Refusal> {
    // The edits work on a copy, which shares the parcels that they leave alone.
    let mut copy = build.clone();
    let (mut changes, mut op_count) = (Vec::<Change>::new(), 0);
    for edit in edits {
        let remembered_kinds = || {
            let mut kinds = (context.remembered_kinds)();
            kinds.extend(changes.iter().flat_map(Change::ops).flat_map(|op| op.kinds()));
            kinds
        };
        let change = perform(&mut copy, edit, Context { remembered_kinds: &remembered_kinds, ..context })?;
        op_count += change.ops().len();
        // Changing a block takes two operations: it is removed, and added again.
        if op_count > 2 * MAX_AT_ONCE {
            return Err(Refusal::TooManyAtOnce);
        }
        changes.push(change);
    }
    *build = copy;
    Ok(Change::merged(&changes, build))
}

/// A copy of the build as an edit would leave it, and what the edit would change.
pub(crate) fn previewed(build: &Build, edit: Edit, progress: &Progress) -> Result<(Build, Change), Refusal> {
    let mut copy = build.clone();
    let context = Context { progress: Some(progress), remembered_kinds: &BTreeSet::new, is_lifted: &|_| false };
    let change = perform(&mut copy, edit, context)?;
    Ok((copy, change))
}

/// A copy of the build without some blocks that are being carried, and how the copy differs. If the blocks have
/// moved away from their place, what they held up has fallen.
pub(crate) fn lifted(build: &Build, blocks: &Group, have_moved: bool, progress: &Progress) -> (Build, Change) {
    let mut copy = build.clone();
    let mut transaction = Transaction::watched(&mut copy, Some(progress));
    // A refusal is ignored here, because putting the blocks down runs the same checks and reports it.
    _ = blocks::remove(&mut transaction, blocks.blocks());
    if have_moved && !progress.is_cancelled() {
        _ = stack::settle(&mut transaction, Hanging::Falls);
    }
    let change = Change::of(transaction);
    (copy, change)
}
