//! What the hand can do besides carry. Each tool gets the clicks that are made with it, and says
//! what they would do.

mod brush;
mod drag;
mod hammer;
mod lay;
mod mirror;
mod orders;
mod select;
mod weld;

use bevy::prelude::*;

use super::Step;
use super::foresight::Foreseeing;
use super::hand::{Hand, Tool, Wielded};
use super::input::{Action, Cue};
use crate::build::Build;

use crate::space::CellBox;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Advice>();
    app.configure_sets(
        Update,
        (Wielding.after(super::Acting).in_set(Step::Act), Advising.before(Foreseeing).in_set(Step::Show)),
    );
    app.add_plugins((
        lay::plugin,
        brush::plugin,
        select::plugin,
        mirror::plugin,
        hammer::plugin,
        orders::plugin,
        weld::plugin,
    ));
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Wielding;

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Advising;

/// The actions made with one tool.
fn made_with(tool: Tool, wielded: &mut MessageReader<Wielded>) -> Vec<Action> {
    wielded.read().filter(|wielded| wielded.0 == tool).map(|wielded| wielded.1).collect()
}

/// Whether an edit of these cells is quick enough to be shown. Any other has only its outline.
pub(super) fn can_be_shown(cells: CellBox, hand: &Hand, build: &Build) -> bool {
    let is_scripted = hand.material().is_some_and(|block| build.catalog()[block.kind].has_hooks());
    cells.volume() <= if is_scripted { 1_000 } else { 150_000 }
}

pub(super) fn dimensions(cells: CellBox) -> String {
    format!("{} × {} cells, {} high", cells.size.x, cells.size.z, cells.size.y)
}

fn using(tool: Tool) -> impl Fn(Res<Hand>) -> bool + Clone {
    move |hand| hand.tool() == tool
}

/// A key, or none for a plain remark, and its meaning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Hint(pub Option<Cue>, pub String);

impl Hint {
    pub(super) fn key(cue: impl Into<Cue>, meaning: impl Into<String>) -> Self {
        Self(Some(cue.into()), meaning.into())
    }

    /// A remark or a reason, made to start like a sentence.
    pub(super) fn remark(words: impl ToString) -> Self {
        Self(None, super::notice::capitalised(&words.to_string()))
    }
}

/// What the tool in the hand would do.
#[derive(Resource, Default)]
pub(super) struct Advice(pub Vec<Hint>);
