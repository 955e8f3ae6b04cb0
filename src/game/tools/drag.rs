//! A stretch from one place to another, made either by pressing, moving and letting go, or by two clicks.

use bevy::math::IVec3;

use crate::build::{Block, Build};
use crate::game::hand::Aim;
use crate::game::input::{Action, Controls};
use crate::space::{Cell, Ray};

#[derive(Clone, Copy, Debug)]
pub(super) struct Drag<T> {
    pub from: T,
    pub to: T,
    /// How many notches the wheel has been turned since the drag began.
    pub notches: f32,
    /// Whether the button has been down ever since the first click.
    is_pressed: bool,
}

impl<T: Copy> Drag<T> {
    /// A drag whose first click has been made.
    pub(super) fn begun_at(from: T) -> Self {
        Self { from, to: from, notches: 0.0, is_pressed: false }
    }

    /// The whole notches that the wheel has been turned by, within what any tool can use.
    pub(super) fn steps(&self) -> i32 {
        self.notches.clamp(-512.0, 512.0) as i32
    }
}

/// While a drag of blocks is under way and the player aims beyond the build, the nearest place on its edge.
pub(super) fn along_the_edge(drag: Option<Drag<Cell>>, block: Option<Block>, aim: &Aim, build: &Build) -> Option<Cell> {
    let aimed = Cell::containing(aim.surface?).0.with_y(drag?.from.0.y);
    Some(Cell(aimed.min(build.cells().size - block?.room(build.catalog()).size).max(IVec3::ZERO)))
}

/// How many metres along a line the player is aiming, unless they look along it or away from it.
pub(super) fn distance_along(line: Ray, sight: Ray) -> Option<f32> {
    let (apart, cosine) = (sight.origin() - line.origin(), line.direction().dot(sight.direction()));
    let along_the_line =
        (apart.dot(line.direction()) - cosine * apart.dot(sight.direction())) / (1.0 - cosine * cosine);
    let is_ahead = (line.at(along_the_line) - sight.origin()).dot(sight.direction()) > 0.0;
    (cosine.abs() < 0.95 && is_ahead).then_some(along_the_line)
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
        *slot = aimed.filter(|_| has_clicked).map(|from| Drag { is_pressed: true, ..Drag::begun_at(from) });
        return None;
    };
    drag.to = aimed.unwrap_or(drag.to);
    drag.notches += controls.borrow_wheel();
    let has_let_go = drag.is_pressed && !controls.is_pressing();
    drag.is_pressed &= !has_let_go;
    // Letting go without having moved was the first of two clicks.
    slot.take_if(|drag| has_clicked || (has_let_go && drag.to != drag.from))
}
