//! The paint brush. A stroke, from pressing the button to letting it go, is one edit.

use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::{Advice, Advising, Hint, Tool, Wielded, Wielding, made_with, using};
use crate::build::{Block, Build, Group};
use crate::edit::Edit;
use crate::game::foresight::Foresight;
use crate::game::hand::{Aim, Hand};
use crate::game::input::Cue;
use crate::game::input::{Action, Controls};
use crate::game::yard::{Request, Yard};
use crate::space::{CELL, Cell, CellBox};

/// Each size's name, and its radius in cells.
const SIZES: [(&str, i32); 3] = [("one block", 0), ("medium", 2), ("large", 5)];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Brush>();
    app.add_systems(Update, (paint.in_set(Wielding), advise.run_if(using(Tool::Brush)).in_set(Advising)));
}

#[derive(Resource, Default)]
struct Brush {
    size: usize,
    is_down: bool,
    /// What the stroke has touched, or before a stroke what is under the brush.
    touched: Vec<Block>,
    known: HashSet<Block>,
    last_point: Option<Vec3>,
}

impl Brush {
    fn touch(&mut self, blocks: impl Iterator<Item = Block>) {
        self.touched.extend(blocks.filter(|&block| self.known.insert(block)));
    }

    /// Touches what is aimed at, and during a quick stroke what lies on the way there.
    fn sweep(&mut self, aim: &Aim, build: &Build) {
        let from = std::mem::replace(&mut self.last_point, aim.block().map(|_| aim.point)).filter(|_| self.is_down);
        let (Some(aimed), radius) = (aim.block(), SIZES[self.size].1) else { return };
        self.touch([aimed].into_iter());
        let from = from.filter(|from| from.distance(aim.point) < 8.0 * CELL).unwrap_or(aim.point);
        let steps = (from.distance(aim.point) / CELL * 2.0).ceil();
        for point in (0..=steps as u32).map(|step| aim.point.lerp(from, step as f32 / steps.max(1.0))) {
            let is_under = |block: &Block| {
                let bounds = block.cells(build.catalog()).bounds();
                point.distance(point.clamp(bounds.min, bounds.max)) < radius as f32 * CELL + 0.001
            };
            let around = CellBox::new(Cell::containing(point), IVec3::ONE).grown(radius + 1);
            if radius > 0 || point != aim.point {
                self.touch(build.blocks_in(around).chain(build.flats_in(around)).filter(is_under));
            }
        }
    }

    fn edit(&self, hand: &Hand, build: &Build) -> Option<Edit> {
        // A knight may have walked on since it was touched.
        let blocks = self.touched.iter().filter_map(|&block| build.find(block));
        Some(Edit::Paint(Group::new(blocks, build.catalog())?, hand.paint()))
    }
}

fn paint(
    mut wielded: MessageReader<Wielded>,
    (aim, yard, controls): (Res<Aim>, Res<Yard>, Res<Controls>),
    (mut brush, mut hand): (ResMut<Brush>, ResMut<Hand>),
    mut requests: MessageWriter<Request>,
) {
    brush.is_down &= hand.tool() == Tool::Brush;
    if brush.is_down && !controls.is_pressing() {
        requests.write_batch(brush.edit(&hand, yard.build()).map(Request));
        brush.is_down = false;
    }
    if !brush.is_down {
        *brush = Brush { size: brush.size, ..default() };
    }
    for action in made_with(Tool::Brush, &mut wielded) {
        match (action, aim.block()) {
            (Action::Click, _) => brush.is_down = true,
            (Action::Turn, _) => brush.size = (brush.size + 1) % SIZES.len(),
            (Action::Remove, Some(block)) => hand.set_paint(Some(block.colour), yard.build().catalog()),
            _ => {}
        }
    }
    if hand.tool() == Tool::Brush {
        brush.sweep(&aim, yard.build());
    }
}

fn advise(
    (hand, yard, brush): (Res<Hand>, Res<Yard>, Res<Brush>),
    mut advice: ResMut<Advice>,
    mut foresight: ResMut<Foresight>,
) {
    brush.edit(&hand, yard.build()).into_iter().for_each(|edit| foresight.show(edit));
    advice.0 = vec![
        Hint::key(
            Cue::Drag,
            hand.paint().map_or("give back its own colour".to_owned(), |colour| format!("paint {colour}")),
        ),
        Hint::key(Action::Palette, "colour"),
        Hint::key(Action::Remove, "take its colour"),
        Hint::key(Action::Turn, format!("size: {}", SIZES[brush.size].0)),
    ];
}
