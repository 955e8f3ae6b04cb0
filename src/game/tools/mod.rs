//! What the hand can do besides carry. Each tool gets the clicks that are made with it, and says
//! what they would do.

mod hammer;
mod orders;
mod weld;

use bevy::prelude::*;

use super::Step;
use super::hand::Hand;
use super::input::Action;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Wielded>().init_resource::<Advice>();
    app.configure_sets(Update, (Wielding.after(super::hand::Acting).in_set(Step::Act), Advising.in_set(Step::Show)));
    app.add_plugins((hammer::plugin, orders::plugin, weld::plugin));
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Wielding;

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Advising;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tool {
    #[default]
    Hand,
    Weld,
    Hammer,
    /// Tells a knight where to go. It is taken up by using a knight, and is not on the wheel.
    Orders,
}

impl Tool {
    /// Clockwise from the top.
    pub(super) const WHEEL: [Self; 3] = [Self::Hand, Self::Weld, Self::Hammer];

    /// Its name, and what it is for.
    pub(super) fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Hand => ("Hand", "Pick blocks up and put them down"),
            Self::Weld => ("Weld", "Join blocks that touch into one piece"),
            Self::Hammer => ("Hammer", "Crack and break wood and glass"),
            Self::Orders => ("Orders", "Send a knight somewhere"),
        }
    }

    /// Whether it works with what is in the hand.
    pub(super) fn carries(self) -> bool {
        self == Self::Hand
    }
}

/// An action that is meant for a tool.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Wielded(pub Tool, pub Action);

/// The actions made with one tool.
fn made_with(tool: Tool, wielded: &mut MessageReader<Wielded>) -> Vec<Action> {
    wielded.read().filter(|wielded| wielded.0 == tool).map(|wielded| wielded.1).collect()
}

fn using(tool: Tool) -> impl Fn(Res<Hand>) -> bool + Clone {
    move |hand| hand.tool() == tool
}

/// A key, or none for a plain remark, and its meaning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Hint(pub Option<&'static str>, pub String);

impl Hint {
    pub(super) fn key(name: &'static str, meaning: impl Into<String>) -> Self {
        Self(Some(name), meaning.into())
    }

    /// A remark or a reason, made to start like a sentence.
    pub(super) fn remark(words: impl ToString) -> Self {
        Self(None, super::notice::capitalised(&words.to_string()))
    }
}

/// What the tool in the hand would do.
#[derive(Resource, Default)]
pub(super) struct Advice(pub Vec<Hint>);
