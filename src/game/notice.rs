//! Notices, which carry every message that the game shows to the player.

use bevy::prelude::*;

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<Notice>().add_systems(Last, log_problems);
}

#[derive(Message, Clone, Debug, PartialEq, Eq)]
pub(crate) struct Notice {
    pub text: String,
    pub tone: Tone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    News,
    /// News that an earlier problem is over. It clears the problems that are shown.
    Relief,
    /// News that takes a while to read.
    Remark,
    /// Why a click or a key did nothing.
    Refusal,
    /// Trouble with a file. The notice is shown for longer, and is also logged.
    Problem,
}

impl Notice {
    pub(crate) fn news(text: impl ToString) -> Self {
        Self { text: text.to_string(), tone: Tone::News }
    }

    pub(crate) fn relief(text: impl ToString) -> Self {
        Self { text: text.to_string(), tone: Tone::Relief }
    }

    pub(crate) fn remark(text: impl ToString) -> Self {
        Self { text: text.to_string(), tone: Tone::Remark }
    }

    /// A refusal whose text is `reason`, such as an error's text, with its first letter capitalised.
    pub(crate) fn refusal(reason: impl ToString) -> Self {
        Self { text: capitalised(&reason.to_string()), tone: Tone::Refusal }
    }

    pub(crate) fn problem(text: impl ToString) -> Self {
        Self { text: text.to_string(), tone: Tone::Problem }
    }
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn log_problems(mut notices: MessageReader<Notice>) {
    for notice in notices.read().filter(|notice| notice.tone == Tone::Problem) {
        warn!("{}", notice.text);
    }
}
