//! The paint brush, which gives blocks a colour or houses a style. A stroke, from pressing the button to letting it go, is one edit.

mod mix;
mod stroke;

use bevy::prelude::*;
use stroke::{SIZES, Stroke};

use super::modes::{ModeChoice, Modes};
use super::{AddTool, ToolUse, using};
use crate::build::{Build, Group};
use crate::catalog::KindId;
use crate::edit::Edit;
use crate::game::hand::{Hand, HeldBlockUse, PlayerHand, Tool, ToolGroup};
use crate::game::hints::{Hint, HintSource, Hints};
use crate::game::input::{Action, Controls, Cue};
use crate::game::player::{OfPlayer, Player};
use crate::game::session::{CurrentBuild, EditPreview};
use crate::game::step::Step;

const BRUSH: Tool = Tool {
    name: "Brush",
    purpose: "Paint blocks in a colour, or houses in a style",
    icon: Some(include_str!("icon.ron")),
    group: ToolGroup::Finish,
    held_block: HeldBlockUse::Unused,
    actions: &[Action::Click, Action::Remove, Action::Turn, Action::Use],
};

pub(super) fn plugin(app: &mut App) {
    app.add_tool(BRUSH).add_tool_state::<Stroke>(&[BRUSH, mix::MIX]).register_required_components::<Player, Brush>();
    app.add_plugins(mix::plugin);
    app.add_systems(Update, (paint.in_set(Step::UseTool), advise.in_set(HintSource::Tool)).run_if(using(&[BRUSH])));
}

/// This is kept while the brush is put away.
#[derive(Component, Default)]
struct Brush {
    /// An index into [`SIZES`].
    size: usize,
    /// This is 0 for a colour, or else one more than an index into [`styles`].
    mode: usize,
}

/// The most styles that are offered, the player's own last.
const MAX_STYLES: usize = 9;

/// The styles that the brush can paint. There are none in a build without houses.
fn styles(build: &Build) -> Vec<KindId> {
    let kinds =
        build.catalog().kinds().filter(|(_, kind)| build.has_houses() && kind.house().is_some() && kind.is_listed());
    kinds.map(|(id, _)| id).take(MAX_STYLES).collect()
}

impl Brush {
    fn style(&self, build: &Build) -> Option<KindId> {
        styles(build).get(self.mode.checked_sub(1)?).copied()
    }
}

impl Stroke {
    fn edit(&self, hand: &Hand, brush: &Brush, build: &Build) -> Option<Edit> {
        // A knight may have walked on since it was touched.
        let blocks = self.touched.iter().filter_map(|&block| build.find(block));
        let Some(style) = brush.style(build) else {
            return Some(Edit::Paint(Group::new(blocks, build.catalog())?, hand.paint()));
        };
        let houses = blocks.filter(|block| block.kind != style && build.catalog()[block.kind].house().is_some());
        Some(Edit::Replace(Group::new(houses, build.catalog())?, hand.new_block(style, build.catalog())))
    }
}

fn paint(
    mut tool: ToolUse,
    controls: Res<Controls>,
    mut hand: PlayerHand,
    mut stroke: OfPlayer<&mut Stroke>,
    mut brush: OfPlayer<&mut Brush>,
    mut choice: ModeChoice,
) {
    if stroke.is_down && !controls.is_pressing() {
        if let Some(edit) = stroke.edit(&hand, &brush, &tool.build) {
            tool.link.send(edit);
        }
        stroke.is_down = false;
    }
    if !stroke.is_down {
        **stroke = Stroke::default();
    }
    let actions = tool.actions(BRUSH);
    let next: Vec<_> = actions.iter().copied().filter(|&action| action == Action::Use).collect();
    let modes = 1 + styles(&tool.build).len();
    brush.mode = choice.after(&next, brush.mode.min(modes - 1), modes);
    for action in actions {
        match (action, tool.aim.block()) {
            (Action::Click, _) => stroke.is_down = true,
            (Action::Turn, _) => brush.size = (brush.size + 1) % SIZES.len(),
            (Action::Remove, Some(block)) => hand.set_paint(Some(block.colour)),
            _ => {}
        }
    }
    stroke.sweep(&tool.aim, SIZES[brush.size].1, &tool.build);
}

fn advise(
    hand: OfPlayer<&Hand>,
    stroke: OfPlayer<&Stroke>,
    brush: OfPlayer<&Brush>,
    mut strip: ResMut<Modes>,
    build: Res<CurrentBuild>,
    mut hints: ResMut<Hints>,
    mut preview: ResMut<EditPreview>,
) {
    if let Some(edit) = stroke.edit(&hand, &brush, &build) {
        preview.show(edit, stroke.touched.len() as u64);
    }
    let painting = hand.paint().map_or("give back its own colour".to_owned(), |colour| format!("paint {colour}"));
    let name = |style: KindId| build.catalog()[style].name_in_words();
    let painting = brush.style(&build).map_or(painting, |style| format!("change it to {}", name(style)));
    hints.extend([
        Hint::key(Cue::Drag, painting),
        Hint::key(Action::Palette, "colour"),
        Hint::key(Action::Remove, "take its colour"),
        Hint::key(Action::Turn, format!("size: {}", SIZES[brush.size].0)),
    ]);
    if build.has_houses() {
        let names = ["Colour".to_owned()].into_iter().chain(styles(&build).into_iter().map(name));
        *strip = Modes::new(names, brush.mode);
        hints.push(Hint::key(Action::Use, "style"));
    }
}
