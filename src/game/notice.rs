//! The one path by which anything is told to the player.

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Notice>().add_systems(Last, log_problems);
}

#[derive(Message, Clone, Debug, PartialEq, Eq)]
pub(super) struct Notice {
    pub text: String,
    pub tone: Tone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tone {
    News,
    /// News that makes earlier problems a thing of the past.
    Relief,
    /// News that takes a while to read.
    Remark,
    /// Why a click or a key did nothing.
    Refusal,
    /// Trouble with a file. It stays longer, and goes to the log as well.
    Problem,
}

impl Notice {
    pub(super) fn news(text: impl ToString) -> Self {
        Self { text: text.to_string(), tone: Tone::News }
    }

    pub(super) fn relief(text: impl ToString) -> Self {
        Self { text: text.to_string(), tone: Tone::Relief }
    }

    pub(super) fn remark(text: impl ToString) -> Self {
        Self { text: text.to_string(), tone: Tone::Remark }
    }

    /// A reason, such as an error's text, made to start like a sentence.
    pub(super) fn refusal(reason: impl ToString) -> Self {
        Self { text: capitalised(&reason.to_string()), tone: Tone::Refusal }
    }

    pub(super) fn problem(text: impl ToString) -> Self {
        Self { text: text.to_string(), tone: Tone::Problem }
    }
}

pub(super) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn log_problems(mut notices: MessageReader<Notice>) {
    for notice in notices.read().filter(|notice| notice.tone == Tone::Problem) {
        warn!("{}", notice.text);
    }
}
