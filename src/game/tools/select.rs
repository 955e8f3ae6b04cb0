//! The tool that selects a box, or all that is connected.

use bevy::prelude::*;

use super::drag::{self, Drag};
use super::{Advice, Advising, Hint, Tool, Wielded, Wielding, dimensions, made_with, using};
use crate::build::Build;
use crate::game::Notice;
use crate::game::hand::{Aim, Hand};
use crate::game::input::Cue;
use crate::game::input::{Action, Controls};
use crate::game::scene::{CHOSEN, Outlines};
use crate::game::screen::Screen;
use crate::game::selection::{Selected, Selection};
use crate::game::yard::Yard;
use crate::space::CellBox;
use crate::text::counted;

/// More blocks than this are not outlined one by one.
const OUTLINED: usize = 600;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Selecting>();
    app.add_systems(Update, (select.in_set(Wielding), advise.run_if(using(Tool::Select)).in_set(Advising)));
}

#[derive(Resource, Default)]
struct Selecting(Option<Drag<Corner>>);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Corner {
    Ground(CellBox),
    Block(CellBox),
}

/// The box around both corners. One that is drawn on the ground reaches up to the top of what is in it.
fn cells(Drag { from, to, raised, .. }: Drag<Corner>, build: &Build) -> CellBox {
    let [a, b] = [from, to].map(|(Corner::Ground(cells) | Corner::Block(cells))| cells);
    let mut cells = a.union(b);
    if let (Corner::Ground(_), Corner::Ground(_)) = (from, to) {
        let layer = |y: &i32| !build.is_vacant(cells.shifted(IVec3::Y * *y));
        cells.size.y = (0..build.cells().size.y).rfind(layer).map_or(1, |top| top + 1);
    }
    cells.size.y = cells.size.y.saturating_add(raised as i32).clamp(1, build.cells().size.y - cells.min.0.y);
    cells
}

fn select(
    mut wielded: MessageReader<Wielded>,
    (aim, hand, yard): (Res<Aim>, Res<Hand>, Res<Yard>),
    (mut selecting, mut selection, mut controls): (ResMut<Selecting>, ResMut<Selection>, ResMut<Controls>),
    (mut screen, mut notices): (ResMut<NextState<Screen>>, MessageWriter<Notice>),
) {
    let (actions, build) = (made_with(Tool::Select, &mut wielded), yard.build());
    if hand.tool() != Tool::Select {
        (selecting.0, selection.0) = (None, None);
        return;
    }
    if actions.contains(&Action::Remove) && selecting.0.is_none() && selection.0.is_some() {
        screen.set(Screen::Selection);
    }
    let ground = aim.air.map(|cell| Corner::Ground(CellBox::new(cell, IVec3::ONE)));
    let here = aim.block().map(|block| Corner::Block(block.room(build.catalog()))).or(ground);
    if here.is_none() && selecting.0.is_none() && actions.contains(&Action::Click) {
        notices.write(Notice::refusal("start inside the white line"));
    }
    let chosen = match drag::follow(&mut selecting.0, here, &actions, &mut controls) {
        Some(drag) => Some(Selected::in_box(build, cells(drag, build))),
        None => aim.block().filter(|_| actions.contains(&Action::Use)).map(|block| Selected::connected(build, block)),
    };
    match chosen {
        Some(Ok(selected)) => (selecting.0, selection.0) = (None, Some(selected)),
        Some(Err(refusal)) => _ = notices.write(Notice::refusal(refusal)),
        None if selecting.0.is_some() => selection.0 = None,
        None => {}
    }
}

fn advise(
    (aim, yard): (Res<Aim>, Res<Yard>),
    (selecting, selection): (Res<Selecting>, Res<Selection>),
    mut advice: ResMut<Advice>,
    mut outlines: Outlines,
) {
    let build = yard.build();
    advice.0 = match (selecting.0.map(|drag| cells(drag, build)), &selection.0) {
        (Some(cells), _) => {
            outlines.through_walls(cells.bounds(), CHOSEN);
            let finish = Hint::key(Cue::LetGo, format!("select {}", dimensions(cells)));
            advice.0 = vec![finish, Hint::key(Cue::Wheel, "height"), Hint::key(Action::Remove, "cancel")];
            return;
        }
        (None, Some(selected)) => {
            outlines.through_walls(selected.cells.bounds(), CHOSEN);
            outlines.blocks(
                build,
                selected.blocks.iter().filter(|_| selected.count() <= OUTLINED).flat_map(|group| group.blocks()),
                CHOSEN,
            );
            vec![
                Hint::remark(counted(selected.count(), "block")),
                Hint::key(Action::Remove, "move, fill, paint and more"),
                Hint::key(Action::Copy, "copy"),
            ]
        }
        (None, None) => {
            aim.air
                .filter(|_| aim.block().is_none())
                .inspect(|&cell| outlines.around(CellBox::new(cell, IVec3::ONE).bounds(), CHOSEN));
            vec![Hint::key(Cue::Drag, "select a box")]
        }
    };
    advice.0.extend(aim.block().map(|_| Hint::key(Action::Use, "select all that is connected")));
}
