//! The tool that pulls a face out or pushes it in.

use bevy::prelude::*;

use super::drag::{self, Drag};
use super::planned::PlanPreview;
use super::{AddTool, ToolUse, dimensions, using};
use crate::build::{Block, Build};
use crate::edit::Revision;
use crate::edit::plan::face::{Face, MAX_BLOCKS, MAX_LAYERS};
use crate::game::camera::Viewpoint;
use crate::game::hand::{Aim, HeldBlockUse, Tool, ToolGroup};
use crate::game::hints::{Hint, HintSource};
use crate::game::input::{Action, Controls, Cue};
use crate::game::player::OfPlayer;
use crate::game::scene::CHOSEN;
use crate::game::step::Step;
use crate::rules::carry::face_in_sight;
use crate::space::{CELL, Ray, Side};
use crate::text::counted;

const PULL: Tool = Tool {
    name: "Pull",
    purpose: "Pull a face out, or push it in",
    icon: Some(include_str!("icon.ron")),
    group: ToolGroup::Arrange,
    held_block: HeldBlockUse::Unused,
    actions: &[Action::Click, Action::Remove],
};

pub(super) fn plugin(app: &mut App) {
    app.add_tool(PULL).add_tool_state::<Pulling>(&[PULL]);
    app.add_systems(Update, (pull.in_set(Step::UseTool), advise.in_set(HintSource::Tool)).run_if(using(&[PULL])));
}

#[derive(Component, Default)]
struct Pulling {
    /// The side of a block that is aimed at or held, in a revision of the build.
    side: Option<(Block, Side, Revision)>,
    /// The face that this side is part of, unless that is too large.
    face: Option<Face>,
    /// The point by which the face is held.
    grip: Vec3,
    /// The drag, in layers along the face's normal.
    drag: Option<Drag<i32>>,
}

/// A face comes out by one layer as soon as it is taken hold of.
fn layers(drag: Drag<i32>) -> i32 {
    (1 + drag.to + drag.steps()).clamp(-MAX_LAYERS, MAX_LAYERS)
}

fn aimed_side(aim: &Aim, sight: Ray, build: &Build) -> Option<(Block, Side)> {
    let can_be_pulled = |block: &Block| {
        let kind = &build.catalog()[block.kind];
        !(kind.is_flat() || kind.is_figure() || kind.foreign().is_some() || aim.is_at_a_room)
    };
    let block = aim.block().filter(can_be_pulled)?;
    let is_on_top = aim.point.y > block.cells(build.catalog()).bounds().max.y || build.is_land(block.at);
    Some((block, if is_on_top { Side::Up } else { face_in_sight(build, block, sight)? }))
}

fn pull(
    mut tool: ToolUse,
    viewpoint: Res<Viewpoint>,
    mut pulling: OfPlayer<&mut Pulling>,
    mut controls: ResMut<Controls>,
) {
    let (actions, Pulling { side, face, grip, drag }) = (tool.actions(PULL), &mut **pulling);
    let held = side.filter(|_| drag.is_some()).map(|(block, side, _)| (block, side));
    let now = held.or_else(|| aimed_side(&tool.aim, viewpoint.sight, &tool.build));
    let now = now.and_then(|(block, side)| Some((tool.build.find(block)?, side, tool.build.revision())));
    if std::mem::replace(side, now) != now {
        *face = now.and_then(|(block, side, _)| Face::of(&tool.build, block, side));
    }
    let (Some((block, side, _)), Some(face)) = (now, &*face) else {
        *drag = None;
        if actions.contains(&Action::Click) {
            tool.refuse(format!("aim at a face of no more than {}", counted(MAX_BLOCKS, "block")));
        }
        return;
    };
    let thickness = block.room(tool.build.catalog()).size[side.axis()] as f32 * CELL;
    let aimed = match drag {
        Some(_) => drag::distance_along(Ray::new(*grip, side.normal()), viewpoint.sight),
        None => Some(0.0),
    };
    if drag.is_none() {
        *grip = tool.aim.point;
    }
    let aimed = aimed.map(|metres| (metres / thickness).clamp(-512.0, 512.0).round() as i32);
    if let Some(layers) = drag::follow(drag, aimed, &actions, &mut controls).map(layers).filter(|&layers| layers != 0) {
        tool.carry_out(&face.moved(&tool.build, layers));
    }
}

fn advise(pulling: OfPlayer<&Pulling>, mut preview: PlanPreview<(Block, Side, i32)>) {
    let (Some((block, side, _)), Some(face)) = (pulling.side, &pulling.face) else {
        return preview.hints.push(Hint::remark("aim at the side or the top of something"));
    };
    let layers = pulling.drag.map_or(0, layers);
    if layers != 0 {
        let verb = if layers > 0 { "pull it out" } else { "push it in" };
        preview.show((block, side, layers), Cue::LetGo, verb, |_, build| face.moved(build, layers));
    } else if let Some(cells) = face.cells(&preview.build) {
        preview.outlines.brace(cells.bounds().face(side.opposite()), CHOSEN);
        let start =
            pulling.drag.is_none().then(|| Hint::key(Cue::Drag, format!("pull or push: {}", dimensions(cells))));
        preview.hints.extend(start);
    }
    if pulling.drag.is_some() {
        preview.hints.extend([Hint::key(Cue::Wheel, "further out or in"), Hint::key(Action::Remove, "cancel")]);
    }
}
