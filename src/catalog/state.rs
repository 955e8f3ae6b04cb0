//! The states that using a block takes it through.

/// Which of its kind's states a block is in, such as a door's `open`. The first is the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct State(pub(super) u8);

impl State {
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}
