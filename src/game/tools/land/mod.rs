//! The land tool, which raises, lowers, smooths, levels, paints and tunnels with a soft, round brush.

use bevy::prelude::*;

use super::modes::{self, ModeChoice, Modes};
use super::stroke::HeldStroke;
use super::{AddTool, ToolUse, using};
use crate::catalog::Soil;
use crate::edit::Edit;
use crate::game::hand::{Aim, HeldBlockUse, Tool, ToolGroup};
use crate::game::hints::{Hint, HintSource, Hints};
use crate::game::input::Action;
use crate::game::player::{OfPlayer, Player};
use crate::game::scene::{CHOSEN, Outlines};
use crate::game::session::CurrentBuild;
use crate::game::step::Step;
use crate::rules::carry::NoPlace;
use crate::rules::land::{self, Sculpting, Stroke};

const LAND: Tool = Tool {
    name: "Land",
    purpose: "Raise hills, dig hollows and shape the ground",
    icon: Some(include_str!("icon.ron")),
    group: ToolGroup::Ground,
    held_block: HeldBlockUse::Unused,
    actions: &[Action::Click, Action::Remove, Action::Use, Action::Turn, Action::Tip],
};

/// Each mode's name, and what holding the button does in it.
const MODES: [(&str, &str, Sculpting); 6] = [
    ("Raise", "hold to raise the land", Sculpting::Raise),
    ("Lower", "hold to lower the land", Sculpting::Lower),
    ("Smooth", "hold to smooth the land", Sculpting::Smooth),
    ("Level", "hold to level to where you begin", Sculpting::Level),
    ("Paint", "hold to paint the land", Sculpting::Paint),
    ("Tunnel", "hold to dig a cave", Sculpting::Tunnel),
];
const SOILS: [(&str, Soil); 3] = [("earth", Soil::Earth), ("sand", Soil::Sand), ("rock", Soil::Rock)];
/// The brush's radii in metres, in the order in which they come.
const RADII: [f32; 4] = [4.0, 8.0, 1.25, 2.5];
/// How many cells the middle of the brush rises in a second.
const SPEED: f32 = 4.0;
/// A tunnel goes a whole brush further at each bite, so it bites only once in this many seconds.
const BITE_SECONDS: f32 = 0.4;

pub(super) fn plugin(app: &mut App) {
    app.add_tool(LAND).register_required_components::<Player, LandBrush>();
    app.add_systems(Update, (sculpt.in_set(Step::UseTool), advise.in_set(HintSource::Tool)).run_if(using(&[LAND])));
}

/// The brush's settings, as indices into the lists above. They are kept while the tool is put away.
#[derive(Component, Default)]
struct LandBrush {
    mode: usize,
    soil: usize,
    size: usize,
    stroke: Option<Stroke>,
    seconds_to_next_bite: f32,
}

impl LandBrush {
    fn sculpting(&self) -> Sculpting {
        MODES[self.mode].2
    }

    /// A tunnel is narrower than the brush's other work, or one click would take a whole hill.
    fn radius(&self) -> f32 {
        if self.sculpting() == Sculpting::Tunnel { 0.3 * RADII[self.size] + 0.5 } else { RADII[self.size] }
    }
}

fn sculpt(mut tool: ToolUse, mut held: HeldStroke, mut choice: ModeChoice, mut brush: OfPlayer<&mut LandBrush>) {
    let actions = tool.actions(LAND);
    brush.mode = choice.after(&actions, brush.mode, MODES.len());
    for action in &actions {
        match action {
            Action::Turn => brush.size = (brush.size + 1) % RADII.len(),
            Action::Tip => brush.soil = (brush.soil + 1) % SOILS.len(),
            _ => {}
        }
    }
    let Some(due) = held.advance(&actions) else { return };
    let (radius, (soil_name, soil)) = (brush.radius(), SOILS[brush.soil]);
    if due.is_first {
        brush.stroke = land::kind_of(&tool.build, soil).map(|kind| Stroke::new(brush.sculpting(), kind));
        brush.seconds_to_next_bite = 0.0;
        if brush.stroke.is_none() {
            tool.refuse(format!("one of your packs has taken the place of {soil_name}"));
        } else if tool.aim.surface.is_none_or(|point| tool.build.cells().bounds().distance_to(point) >= radius) {
            tool.refuse(NoPlace::Outside);
        }
    }
    if brush.sculpting() == Sculpting::Tunnel {
        brush.seconds_to_next_bite -= due.seconds;
        if brush.seconds_to_next_bite > 0.0 {
            return;
        }
        brush.seconds_to_next_bite = BITE_SECONDS;
    }
    if let Some((stroke, point)) = brush.stroke.as_mut().zip(tool.aim.surface) {
        let works = stroke.step(&tool.build, point, radius, SPEED * due.seconds);
        if !works.is_empty() {
            held.send(&mut tool.link, Edit::Sculpt(works));
        }
    }
}

fn advise(
    aim: OfPlayer<&Aim>,
    brush: OfPlayer<&LandBrush>,
    build: Res<CurrentBuild>,
    mut hints: ResMut<Hints>,
    mut modes: ResMut<Modes>,
    mut outlines: Outlines,
) {
    if let Some(point) = aim.surface {
        outlines.ring(&build, point, brush.radius(), CHOSEN);
        outlines.ring(&build, point, brush.radius() / 2.0, CHOSEN.with_alpha(0.4));
    }
    *modes = Modes::new(MODES.map(|(name, ..)| name), brush.mode);
    hints.push(Hint::key(Action::Click, MODES[brush.mode].1));
    hints.extend(modes::hints());
    hints.extend([
        Hint::key(Action::Turn, format!("size: {:.1} m", 2.0 * brush.radius())),
        Hint::key(Action::Tip, format!("soil: {}", SOILS[brush.soil].0)),
    ]);
}
