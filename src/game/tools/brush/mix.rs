//! The brush that lays a mix of kinds and colours, and with which the mix is made.

use bevy::prelude::*;

use super::Brush;
use super::stroke::{SIZES, Stroke};
use crate::build::{Block, Build};
use crate::edit::plan::{Plan, mix, shapes};
use crate::game::hand::{Hand, HeldBlockUse, Tool, ToolGroup};
use crate::game::hints::{Hint, HintSource};
use crate::game::input::{Action, Controls, Cue};
use crate::game::player::OfPlayer;
use crate::game::step::Step;
use crate::game::tools::ingredients::{MAX_INGREDIENTS, Mix};
use crate::game::tools::modes::Modes;
use crate::game::tools::planned::PlanPreview;
use crate::game::tools::{AddTool, ToolUse, using};

pub(super) const MIX: Tool = Tool {
    name: "Mix",
    purpose: "Brush on a mix of blocks and colours",
    icon: Some(include_str!("mix.ron")),
    group: ToolGroup::Finish,
    held_block: HeldBlockUse::HiddenMaterial,
    actions: &[Action::Click, Action::Remove, Action::Turn, Action::Use],
};

pub(super) fn plugin(app: &mut App) {
    app.add_tool(MIX);
    app.add_systems(Update, (brush_on.in_set(Step::UseTool), advise.in_set(HintSource::Tool)).run_if(using(&[MIX])));
}

fn plan(ingredients: &[Block], touched: &[Block], build: &Build) -> Plan {
    mix::brushed(build, ingredients, touched.iter().filter_map(|&block| build.find(block)))
}

fn brush_on(mut tool: ToolUse, controls: Res<Controls>, player: OfPlayer<(&Hand, &mut Mix, &mut Stroke, &mut Brush)>) {
    let (hand, mut mix, mut stroke, mut brush) = player.into_inner();
    if stroke.is_down && !controls.is_pressing() {
        let plan = plan(&mix.blocks(tool.build.catalog()), &stroke.touched, &tool.build);
        match plan.edit(tool.build.catalog()) {
            Some(edit) => _ = tool.link.send(edit),
            None => tool.refuse("the mix changes nothing there; a block takes only the parts that fit in it"),
        }
        stroke.is_down = false;
    }
    if !stroke.is_down {
        *stroke = Stroke::default();
    }
    for action in tool.actions(MIX) {
        let held = hand.material().filter(|block| shapes::is_a_material(&tool.build.catalog()[block.kind]));
        match (action, held) {
            (Action::Click, _) if mix.0.is_empty() => tool.refuse("the mix is empty; add some blocks to it first"),
            (Action::Click, _) => stroke.is_down = true,
            (Action::Turn, _) => brush.size = (brush.size + 1) % SIZES.len(),
            (Action::Remove, _) => _ = mix.0.pop(),
            (_, None) => tool.refuse("houses, figures and flat things cannot be mixed in"),
            _ if mix.0.len() == MAX_INGREDIENTS => tool.refuse(format!("a mix has at most {MAX_INGREDIENTS} parts")),
            (_, Some(block)) => mix.0.push((tool.build.catalog()[block.kind].name().to_owned(), block.colour)),
        }
    }
    stroke.sweep(&tool.aim, SIZES[brush.size].1, &tool.build);
}

fn advise(
    player: OfPlayer<(&Hand, &Mix, &Stroke, &Brush)>,
    mut strip: ResMut<Modes>,
    mut preview: PlanPreview<[Vec<Block>; 2]>,
) {
    let (hand, mix, stroke, brush) = *player;
    let ingredients = mix.blocks(preview.build.catalog());
    if !ingredients.is_empty() && !stroke.touched.is_empty() {
        let input = [ingredients, stroke.touched.clone()];
        preview.show_quietly(input, |[ingredients, touched], build| plan(ingredients, touched, build));
    }
    *strip = Modes::with_swatches(&mix.0);
    let held =
        hand.material().map_or("a block".to_owned(), |block| preview.build.catalog()[block.kind].name_in_words());
    preview
        .hints
        .extend([Hint::key(Action::Use, format!("add {held} to the mix")), Hint::key(Action::Palette, "colour")]);
    if !mix.0.is_empty() {
        preview.hints.extend([
            Hint::key(Cue::Drag, "brush it on"),
            Hint::key(Action::Remove, "take the last out"),
            Hint::key(Action::Turn, format!("size: {}", SIZES[brush.size].0)),
        ]);
    }
}
