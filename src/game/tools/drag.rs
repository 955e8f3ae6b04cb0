//! A stretch from one place to another: by pressing, moving and letting go, or by two clicks.

use crate::game::input::{Action, Controls};

#[derive(Clone, Copy, Debug)]
pub(super) struct Drag<T> {
    pub from: T,
    pub to: T,
    /// Notches of the wheel since it began.
    pub raised: f32,
    is_pressed: bool,
}

/// Begins, follows or drops a drag, and gives it once it is finished. `here` is what is aimed at.
pub(super) fn follow<T: Copy + PartialEq>(
    slot: &mut Option<Drag<T>>,
    here: Option<T>,
    actions: &[Action],
    controls: &mut Controls,
) -> Option<Drag<T>> {
    let has_clicked = actions.contains(&Action::Click);
    slot.take_if(|_| actions.contains(&Action::Remove));
    let Some(drag) = slot else {
        *slot = here.filter(|_| has_clicked).map(|here| Drag { from: here, to: here, raised: 0.0, is_pressed: true });
        return None;
    };
    drag.to = here.unwrap_or(drag.to);
    drag.raised += controls.borrow_wheel();
    let has_let_go = drag.is_pressed && !controls.is_pressing();
    drag.is_pressed &= !has_let_go;
    slot.take_if(|drag| has_clicked || (has_let_go && drag.to != drag.from))
}
