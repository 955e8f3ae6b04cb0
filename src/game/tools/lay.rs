//! The line, wall and box tools, which lay many of the held kind at once.

use bevy::prelude::*;

use super::drag::{self, Drag};
use super::{Advice, Advising, Hint, Tool, Wielded, Wielding, can_be_shown, dimensions, made_with};
use crate::build::Build;
use crate::edit::{Edit, Layout, Shape};
use crate::game::Notice;
use crate::game::foresight::Foresight;
use crate::game::hand::{Hand, Landing, Laying};
use crate::game::input::Cue;
use crate::game::input::{Action, Controls};
use crate::game::scene::{CHOSEN, Outlines};
use crate::game::yard::{Request, Yard};
use crate::rules::carry::NoPlace;
use crate::space::Cell;
use crate::text::counted;

/// A wall's height before the wheel changes it, in cells.
const WALL: i32 = 4;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Stretch>()
        .add_systems(Update, ((lay, tell_hand).chain().in_set(Wielding), advise.in_set(Advising)));
}

#[derive(Resource, Default)]
struct Stretch(Option<Drag<Cell>>);

fn layout(drag: Drag<Cell>, hand: &Hand, build: &Build) -> Option<Layout> {
    let (Tool::Lay(shape), block) = (hand.tool(), hand.material()?) else { return None };
    let height = block.room(build.catalog()).size.y;
    let is_stackable = build.catalog()[block.kind].solid().is_some();
    let usual = if shape == Shape::Wall && is_stackable { (WALL / height - 1).max(0) } else { 0 };
    Some(Layout::new(
        shape,
        block.moved_to(drag.from),
        drag.to + IVec3::Y * height * (usual + drag.raised.clamp(-512.0, 512.0) as i32),
    ))
}

fn lay(
    mut wielded: MessageReader<Wielded>,
    (hand, landing, yard): (Res<Hand>, Res<Landing>, Res<Yard>),
    (mut stretch, mut controls): (ResMut<Stretch>, ResMut<Controls>),
    (mut requests, mut notices): (MessageWriter<Request>, MessageWriter<Notice>),
) {
    let actions = made_with(hand.tool(), &mut wielded);
    if !matches!(hand.tool(), Tool::Lay(_)) {
        stretch.0 = None;
        return;
    }
    let here = match &*landing {
        Landing::At(group, _) => Ok(group.cells().min),
        Landing::Refused { reason, .. } => Err(*reason),
        Landing::Nowhere => Err(NoPlace::Outside),
    };
    notices.write_batch(
        here.err().filter(|_| stretch.0.is_none() && actions.contains(&Action::Click)).map(Notice::refusal),
    );
    let finished = drag::follow(&mut stretch.0, here.ok(), &actions, &mut controls);
    requests.write_batch(finished.and_then(|drag| layout(drag, &hand, yard.build())).map(Edit::Lay).map(Request));
}

fn tell_hand(stretch: Res<Stretch>, mut laying: ResMut<Laying>) {
    laying.set_if_neq(Laying(stretch.0.is_some()));
}

fn advise(
    (hand, yard, stretch): (Res<Hand>, Res<Yard>, Res<Stretch>),
    (mut advice, mut foresight): (ResMut<Advice>, ResMut<Foresight>),
    mut outlines: Outlines,
) {
    let Tool::Lay(_) = hand.tool() else { return };
    let Some(layout) = stretch.0.and_then(|drag| layout(drag, &hand, yard.build())) else {
        let start = format!("start a {}", hand.tool().words().0.to_lowercase());
        advice.0 =
            vec![Hint::key(Cue::Drag, start), Hint::key(Cue::Slots, "of which block"), Hint::key(Action::Turn, "turn")];
        return;
    };
    let cells = layout.cells(yard.build());
    outlines.through_walls(cells.bounds(), CHOSEN);
    if can_be_shown(cells, &hand, yard.build()) {
        foresight.show(Edit::Lay(layout));
    }
    let first = match foresight.verdict() {
        Some(Err(refusal)) => Hint::remark(refusal),
        Some(Ok(count)) => Hint::key(Cue::LetGo, format!("lay {}: {}", counted(count, "block"), dimensions(cells))),
        None => Hint::key(Cue::LetGo, format!("lay it: {}", dimensions(cells))),
    };
    advice.0 = vec![first, Hint::key(Cue::Wheel, "height"), Hint::key(Action::Remove, "cancel")];
}
