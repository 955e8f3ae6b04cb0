//! A stretch from one place to another, made either by pressing, moving and letting go, or by two clicks.

use crate::game::input::{Action, Controls};

#[derive(Clone, Copy, Debug)]
pub(super) struct Drag<T> {
    pub from: T,
    pub to: T,
    /// How many notches the wheel has been turned since the drag began.
    pub notches: f32,
    /// Whether the button has been down ever since the first click.
    is_pressed: bool,
}

/// Begins, continues or cancels the drag in `slot`, and gives it once it is finished. `aimed` is the place that
/// the player is aiming at, if there is one.
pub(super) fn follow<T: Copy + PartialEq>(
    slot: &mut Option<Drag<T>>,
    aimed: Option<T>,
    actions: &[Action],
    controls: &mut Controls,
) -> Option<Drag<T>> {
    let has_clicked = actions.contains(&Action::Click);
    if actions.contains(&Action::Remove) {
        *slot = None;
    }
    let Some(drag) = slot else {
        *slot = aimed.filter(|_| has_clicked).map(|from| Drag { from, to: from, notches: 0.0, is_pressed: true });
        return None;
    };
    drag.to = aimed.unwrap_or(drag.to);
    drag.notches += controls.borrow_wheel();
    let has_let_go = drag.is_pressed && !controls.is_pressing();
    drag.is_pressed &= !has_let_go;
    // Letting go without having moved was the first of two clicks.
    slot.take_if(|drag| has_clicked || (has_let_go && drag.to != drag.from))
}
