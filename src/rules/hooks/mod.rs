//! Which of a pack's hooks an edit calls for, and in what order.
//!
//! They run on a snapshot of the build. Only if all succeed are their changes made to the real one.

mod stage;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use stage::Stage;

use crate::build::{Block, Build, LayerName, Op, Refusal, Transaction};
use crate::catalog::Hook;
use crate::rules::{ground, weld};
use crate::script::{Meter, Sandbox, Script, ScriptError, watched};
use crate::solver::scramble;
use crate::space::Side;
use crate::task::{Activity, Progress};

const MAX_HOOKS: usize = 20_000;
/// The most scripts in one edit. There is a limit because each may take all the memory that a script is allowed.
const MAX_SCRIPTS: usize = 16;

/// Runs the hooks for all that a transaction has done, and for a block that was used.
pub(crate) fn follow(transaction: &mut Transaction, used: Option<Block>) -> Result<(), Refusal> {
    if transaction.build().is_a_guests_copy {
        return Ok(());
    }
    let calls = calls(transaction.build(), transaction.ops(), used);
    let Some(first) = calls.first().and_then(|&(_, block)| transaction.build().catalog()[block.kind].script.clone())
    else {
        return Ok(());
    };
    if calls.len() > MAX_HOOKS {
        return Err(Refusal::TooManyHooks(MAX_HOOKS));
    }
    let (build, count) = (transaction.build().clone(), calls.len() as u32);
    let progress = transaction.progress().cloned().unwrap_or_default();
    let outcome = watched(&first, count, transaction.progress(), move |meter| run(build, &calls, &meter, &progress));
    // A script that was cancelled ends with an error, which is not its fault.
    transaction.checkpoint()?;
    let (ops, messages) = outcome?;

    for &op in &ops {
        match op {
            Op::Add(block) => transaction.add(block)?,
            Op::Remove(block) => transaction.remove(block)?,
            _ => {}
        }
    }
    let (added, removed) =
        (ops.iter().filter(|op| matches!(op, Op::Add(_))), ops.iter().filter(|op| matches!(op, Op::Remove(_))));
    added.filter_map(|op| op.block()).for_each(|block| anchor(transaction, block));
    weld::mend(transaction, &removed.filter_map(|op| op.block()).collect::<Vec<_>>())?;
    transaction.effects.messages = messages;
    Ok(())
}

/// Anchors a block that a hook added with nothing beneath it, as a block that the player puts there is anchored.
/// If it touches nothing at all, gravity still brings it down.
fn anchor(transaction: &mut Transaction, block: Block) {
    let (build, cells) = (transaction.build(), block.cells(transaction.build().catalog()));
    let hangs = !ground::holds(build, block)
        && cells.volume() > 0
        && block.weld.is_none()
        && build.contacts(block, Side::Down).next().is_none();
    if build.gravity() && build.holds(block) && hangs {
        transaction.replace(block, Block { fixed: true, ..block });
    }
}

/// The hooks to call: in the order of [`Hook`], and for each hook by height, then from north to south, then from west
/// to east.
fn calls(build: &Build, ops: &[Op], used: Option<Block>) -> Vec<(Hook, Block)> {
    let catalog = build.catalog();
    let is_scripted = |block: &Block| catalog[block.kind].has_hooks();
    let matters = |block: &Block| build.has_listeners() || is_scripted(block);

    // A block that was only painted, anchored or welded has neither come nor gone.
    let mut changes = FxHashMap::<_, [Option<Block>; 2]>::default();
    for op in ops {
        let (Op::Remove(block) | Op::Add(block)) = *op else { continue };
        if matters(&block) {
            changes.entry((block.kind, block.at, block.orientation)).or_default()
                [usize::from(matches!(op, Op::Add(_)))] = Some(block);
        }
    }
    let mut calls: Vec<_> = used.map(|block| (Hook::Use, block)).into_iter().collect();
    for change in changes.into_values() {
        let (hook, block) = match change {
            [Some(old), None] => (Some(Hook::Remove), old),
            [None, Some(new)] => (Some(Hook::Place), new),
            [Some(old), Some(new)] if old.state != new.state => (None, new),
            _ => continue,
        };
        calls.extend(hook.map(|hook| (hook, block)));
        if build.has_listeners() {
            let room = block.room(catalog);
            let around =
                build.touching(room).chain(Side::ALL.into_iter().flat_map(|side| build.flats_in(room.beside(side))));
            let covered = build.flats_in(room).chain(build.blocks_in(room).filter(|_| catalog[block.kind].is_flat()));
            let listens = |other: &Block| *other != block && catalog[other.kind].hook(Hook::Neighbour).is_some();
            calls.extend(around.chain(covered).filter(listens).map(|other| (Hook::Neighbour, other)));
        }
    }
    calls.retain(|&(hook, block)| catalog[block.kind].hook(hook).is_some());
    calls.sort_unstable_by_key(|&(hook, block)| {
        (hook, block.at.0.y, block.at.0.z, block.at.0.x, LayerName::of(&catalog[block.kind]))
    });
    calls.dedup();
    calls
}

fn run(
    build: Build,
    calls: &[(Hook, Block)],
    meter: &Rc<Meter>,
    progress: &Progress,
) -> Result<(Vec<Op>, Vec<String>), ScriptError> {
    let (before, stage) = (build.clone(), Rc::new(RefCell::new(Stage::new(build, calls.len()))));
    let (catalog, mut sandboxes) = (before.catalog(), Vec::<(&Arc<Script>, Sandbox)>::new());
    for (done, &(hook, then)) in calls.iter().enumerate() {
        progress.report(Activity::Hooks { done, total: calls.len() });
        // An earlier hook may have put another block in its place, as a fence's does.
        let now = || stage.borrow().build().alike_at(&catalog[then.kind], then.at).filter(|now| now.at == then.at);
        let Some(block) = (if hook == Hook::Remove { Some(then) } else { now() }) else { continue };
        let Some((name, script)) = catalog[block.kind].hook(hook).zip(catalog[block.kind].script.as_ref()) else {
            continue;
        };

        let place = sandboxes.iter().position(|(known, _)| *known == script).unwrap_or(sandboxes.len());
        if place == MAX_SCRIPTS {
            return Err(script.error(None, format!("one edit may run at most {MAX_SCRIPTS} scripts")));
        } else if place == sandboxes.len() {
            sandboxes.push((script, Sandbox::new(script.clone(), meter.clone())?));
        }
        let seed = block.at.0.to_array().into_iter().fold(before.seed, |so_far, part| scramble(so_far ^ part as u64));
        sandboxes[place].1.call(name, stage::describe(block, catalog), seed as i32, stage.clone())?;
    }
    Ok(stage.borrow_mut().outcome())
}
