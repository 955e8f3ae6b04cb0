//! The paint brush. A stroke, from pressing the button to letting it go, is one edit.

use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::{AddTool, ToolUse, using};
use crate::build::{Block, Build, Group};
use crate::edit::Edit;
use crate::game::hand::{Aim, Hand, HeldBlockUse, PlayerHand, Tool};
use crate::game::hints::{Hint, HintSource, Hints};
use crate::game::input::{Action, Controls, Cue};
use crate::game::player::{OfPlayer, Player};
use crate::game::session::{CurrentBuild, EditPreview};
use crate::game::step::Step;
use crate::space::{CELL, Cell, CellBox};

const BRUSH: Tool = Tool {
    name: "Brush",
    purpose: "Paint blocks that are already there",
    icon: Some(include_str!("icon.ron")),
    held_block: HeldBlockUse::Unused,
    actions: &[Action::Click, Action::Remove, Action::Turn],
};

/// Each size's name, and its radius in cells.
const SIZES: [(&str, i32); 3] = [("one block", 0), ("medium", 2), ("large", 5)];
/// If the aim jumps further than this in one frame, it has gone to another surface, and the gap is not painted.
const LONGEST_SWEEP: f32 = 8.0 * CELL;

pub(super) fn plugin(app: &mut App) {
    app.add_tool(BRUSH).add_tool_state::<Stroke>(&[BRUSH]).register_required_components::<Player, BrushSize>();
    app.add_systems(Update, (paint.in_set(Step::UseTool), advise.in_set(HintSource::Tool)).run_if(using(&[BRUSH])));
}

/// An index into [`SIZES`]. It is kept while the brush is put away.
#[derive(Component, Default)]
struct BrushSize(usize);

#[derive(Component, Default)]
struct Stroke {
    is_down: bool,
    /// What the stroke has touched, in order. Before a stroke, it is what is under the brush.
    touched: Vec<Block>,
    already_touched: HashSet<Block>,
    last_point: Option<Vec3>,
}

impl Stroke {
    fn touch(&mut self, blocks: impl Iterator<Item = Block>) {
        self.touched.extend(blocks.filter(|&block| self.already_touched.insert(block)));
    }

    /// Touches what is aimed at. During a quick stroke it also touches what lies on the way from the last frame.
    fn sweep(&mut self, aim: &Aim, radius: i32, build: &Build) {
        let from = std::mem::replace(&mut self.last_point, aim.block().map(|_| aim.point)).filter(|_| self.is_down);
        let Some(aimed) = aim.block() else { return };
        self.touch([aimed].into_iter());
        let from = from.filter(|from| from.distance(aim.point) < LONGEST_SWEEP).unwrap_or(aim.point);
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
    mut tool: ToolUse,
    controls: Res<Controls>,
    mut hand: PlayerHand,
    mut stroke: OfPlayer<&mut Stroke>,
    mut size: OfPlayer<&mut BrushSize>,
) {
    if stroke.is_down && !controls.is_pressing() {
        if let Some(edit) = stroke.edit(&hand, &tool.build) {
            tool.link.send(edit);
        }
        stroke.is_down = false;
    }
    if !stroke.is_down {
        **stroke = Stroke::default();
    }
    for action in tool.actions(BRUSH) {
        match (action, tool.aim.block()) {
            (Action::Click, _) => stroke.is_down = true,
            (Action::Turn, _) => size.0 = (size.0 + 1) % SIZES.len(),
            (Action::Remove, Some(block)) => hand.set_paint(Some(block.colour)),
            _ => {}
        }
    }
    stroke.sweep(&tool.aim, SIZES[size.0].1, &tool.build);
}

fn advise(
    hand: OfPlayer<&Hand>,
    stroke: OfPlayer<&Stroke>,
    size: OfPlayer<&BrushSize>,
    build: Res<CurrentBuild>,
    mut hints: ResMut<Hints>,
    mut preview: ResMut<EditPreview>,
) {
    if let Some(edit) = stroke.edit(&hand, &build) {
        preview.show(edit, stroke.touched.len() as u64);
    }
    let painting = hand.paint().map_or("give back its own colour".to_owned(), |colour| format!("paint {colour}"));
    hints.extend([
        Hint::key(Cue::Drag, painting),
        Hint::key(Action::Palette, "colour"),
        Hint::key(Action::Remove, "take its colour"),
        Hint::key(Action::Turn, format!("size: {}", SIZES[size.0].0)),
    ]);
}
