//! The order of a frame.

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    use Step::*;
    app.configure_sets(Update, (Listen, Move, Aim, Act, UseTool, Tick, Edit, Settle, Advise, Preview, Show).chain());
}

/// The parts of [`Update`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    /// The window's and the gamepads' events become movement, and at most one action.
    Listen,
    /// The player looks and walks, and the camera follows.
    Move,
    /// The game finds what the player aims at, and where a carried block would land.
    Aim,
    /// The action changes the hand or the screen, becomes a request, or is passed on to a tool or a fixture.
    Act,
    /// The tool or the fixture responds.
    UseTool,
    /// Time passes in the session. This comes after the requests, so that a knight is still where it was clicked.
    Tick,
    /// The session's answers are taken in. The build changes here and nowhere else, apart from being opened.
    Edit,
    /// The hand, the aim and the colliders catch up with the build.
    Settle,
    /// Features say what a click would do, with hints, outlines and an edit to preview.
    Advise,
    /// That edit is applied to a copy of the build.
    Preview,
    /// The scene and the UI catch up with everything.
    Show,
}
