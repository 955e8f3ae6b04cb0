//! The tools that make a whole thing of the held kind: a curved wall, a room, a tower, a dome and an arch.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::drag::{self, Drag};
use super::heights::Heights;
use super::planned::PlanPreview;
use super::{AddTool, ToolUse, using};
use crate::build::{Block, Build};
use crate::edit::plan::{LONGEST, Plan, shapes};
use crate::game::hand::{ActiveTool, Hand, HeldBlockUse, Landing, Tool, ToolGroup};
use crate::game::hints::{Hint, HintSource};
use crate::game::input::{Action, Controls, Cue};
use crate::game::player::OfPlayer;
use crate::game::step::Step;
use crate::rules::carry::NoPlace;
use crate::space::Cell;

const CURVE: Tool = Tool {
    name: "Curve",
    purpose: "Lay a wall, a fence or a path along a curve",
    icon: Some(include_str!("curve.ron")),
    group: ToolGroup::Lay,
    held_block: HeldBlockUse::CarriedMaterial,
    actions: &[Action::Click, Action::Remove],
};
const ROOM: Tool = Tool {
    name: "Room",
    purpose: "Drag from corner to corner for four walls and a floor",
    icon: Some(include_str!("room.ron")),
    group: ToolGroup::Houses,
    ..CURVE
};
const TOWER: Tool = Tool {
    name: "Tower",
    purpose: "Drag from one side to the other for a round tower. Small blocks make it rounder",
    icon: Some(include_str!("tower.ron")),
    group: ToolGroup::Round,
    ..CURVE
};
const DOME: Tool = Tool {
    name: "Dome",
    purpose: "Drag from one side to the other for a dome. Small blocks make it rounder",
    icon: Some(include_str!("dome.ron")),
    ..TOWER
};
const ARCH: Tool = Tool {
    name: "Arch",
    purpose: "Drag from one foot to the other for an arch",
    icon: Some(include_str!("arch.ron")),
    ..TOWER
};
const ALL: &[Tool] = &[CURVE, ROOM, TOWER, DOME, ARCH];

pub(super) fn plugin(app: &mut App) {
    for &tool in ALL {
        app.add_tool(tool);
    }
    app.add_tool_state::<Gesture>(ALL);
    app.add_systems(Update, (shape.in_set(Step::UseTool), advise.in_set(HintSource::Tool)).run_if(using(ALL)));
}

#[derive(Component, Default)]
struct Gesture {
    drag: Option<Drag<Cell>>,
    /// The two ends of a curve, once they have been chosen. The drag then bends it.
    ends: Option<[Cell; 2]>,
}

/// The components of the local player that decide what is made.
#[derive(QueryData)]
#[query_data(mutable)]
struct Shaper {
    tool: Ref<'static, ActiveTool>,
    hand: &'static Hand,
    landing: &'static Landing,
    heights: &'static mut Heights,
    gesture: &'static mut Gesture,
}

/// All that a shape's plan is made from.
#[derive(Clone, Copy, PartialEq)]
struct Sketch {
    tool: Tool,
    first: Block,
    to: Cell,
    /// The cell that a curve goes through.
    via: Cell,
    /// The height in blocks. For a dome it is how many are added, and for an arch it is that of the legs.
    layers: i32,
}

impl Sketch {
    fn new(
        tool: Tool,
        block: Block,
        drag: Drag<Cell>,
        ends: Option<[Cell; 2]>,
        heights: &Heights,
        build: &Build,
    ) -> Self {
        let (kind, block_height) = (&build.catalog()[block.kind], block.room(build.catalog()).size.y);
        let usual = [(ROOM, 5), (TOWER, 10), (ARCH, 2), (CURVE, 4)].into_iter().find(|(own, _)| *own == tool);
        let layers = match usual {
            _ if tool == CURVE && kind.solid().is_none() => 1,
            Some((_, cells)) => heights.layers(tool, cells, block_height),
            None => 0,
        };
        let [from, to] = ends.unwrap_or([drag.from, drag.to]);
        // Only how far the aim is to the side of the straight line bends a curve, so that it starts straight.
        let (start, chord) = (from.0.as_vec3(), (to.0 - from.0).with_y(0).as_vec3());
        let aside = (drag.to.0.as_vec3() - start).reject_from_normalized(chord.normalize_or_zero());
        let via = Cell((start + chord / 2.0 + aside).round().as_ivec3());
        Self { tool, first: block.moved_to(from), to, via, layers: layers + drag.steps() }
    }

    fn plan(&self, build: &Build) -> Plan {
        let Self { tool, first, to, via, layers } = *self;
        match tool {
            _ if tool == ROOM => shapes::room(build, first, to, layers),
            _ if tool == TOWER => shapes::tower(build, first, to, layers),
            _ if tool == DOME => shapes::dome(build, first, to, layers),
            _ if tool == ARCH => shapes::arch(build, first, to, layers),
            _ => shapes::curve(build, first, via, to, layers),
        }
    }
}

/// The held block, or why the tool cannot use it.
fn material(tool: Tool, hand: &Hand, build: &Build) -> Result<Block, String> {
    let block = hand.material().ok_or("choose a block from the hotbar first")?;
    let kind = &build.catalog()[block.kind];
    let suits = shapes::is_a_material(kind) || (tool == CURVE && kind.is_flat());
    suits
        .then_some(block)
        .ok_or_else(|| format!("this cannot be made of “{}”; choose another block", kind.name_in_words()))
}

fn shape(mut tool: ToolUse, shaper: OfPlayer<Shaper>, mut controls: ResMut<Controls>) {
    let ShaperItem { tool: active, hand, landing, mut heights, mut gesture } = shaper.into_inner();
    let (actions, block) = (tool.actions(active.0), material(active.0, hand, &tool.build));
    if active.is_changed() || block.is_err() || actions.contains(&Action::Remove) {
        *gesture = Gesture::default();
    }
    let aimed = block.clone().and_then(|_| match landing {
        Landing::At(group, _) => Ok(group.cells().min),
        Landing::Refused { reason, .. } => Err(reason.to_string()),
        Landing::Nowhere => drag::along_the_edge(gesture.drag, hand.material(), &tool.aim, &tool.build)
            .ok_or(NoPlace::Outside.to_string()),
    });
    if let (Err(reason), None, true) = (&aimed, gesture.drag, actions.contains(&Action::Click)) {
        tool.refuse(reason);
    }
    let finished = drag::follow(&mut gesture.drag, aimed.ok(), &actions, &mut controls);
    let Some((drag, block)) = finished.zip(block.ok()) else { return };
    if active.0 == CURVE && gesture.ends.is_none() {
        let mut bend = Drag::begun_at(drag.to);
        bend.notches = drag.notches;
        *gesture = Gesture { drag: Some(bend), ends: Some([drag.from, drag.to]) };
        return;
    }
    let sketch = Sketch::new(active.0, block, drag, gesture.ends.take(), &heights, &tool.build);
    if drag.steps() != 0 {
        let block_height = block.room(tool.build.catalog()).size.y;
        heights.remember(active.0, (sketch.layers * block_height).clamp(0, LONGEST));
    }
    tool.carry_out(&sketch.plan(&tool.build));
}

fn advise(shaper: OfPlayer<ShaperReadOnly>, mut preview: PlanPreview<Sketch>) {
    let (tool, gesture) = (shaper.tool.0, shaper.gesture);
    let name = tool.name.to_lowercase();
    let (block, drag) = match (material(tool, shaper.hand, &preview.build), gesture.drag) {
        (Ok(block), Some(drag)) => (block, drag),
        (Err(reason), _) => return preview.hints.extend([Hint::remark(reason), Hint::key(Cue::Slots, "choose")]),
        (_, None) => {
            let start = if tool == ROOM {
                "from corner to corner"
            } else if tool == CURVE {
                "from end to end"
            } else {
                "from side to side"
            };
            return preview
                .hints
                .extend([Hint::key(Cue::Drag, format!("{name}, {start}")), Hint::key(Cue::Slots, "of which block")]);
        }
    };
    let (cue, verb) = match gesture.ends {
        None if tool == CURVE => (Cue::LetGo, "end it here, and then bend it".to_owned()),
        None => (Cue::LetGo, format!("build the {name}")),
        Some(_) => (Action::Click.into(), "aim to one side to bend it, and lay it".to_owned()),
    };
    let sketch = Sketch::new(tool, block, drag, gesture.ends, shaper.heights, &preview.build);
    preview.show(sketch, cue, &verb, Sketch::plan);
    preview.hints.extend([Hint::key(Cue::Wheel, "height"), Hint::key(Action::Remove, "cancel")]);
}
