//! The plants tool, which scatters trees, bushes, reeds, rocks and flowers, and clears them again.

use bevy::prelude::*;

use super::modes::{self, ModeChoice, Modes};
use super::stroke::HeldStroke;
use super::{AddTool, ToolUse, using};
use crate::build::Group;
use crate::catalog::Nature;
use crate::edit::Edit;
use crate::game::hand::{Aim, HeldBlockUse, Tool, ToolGroup};
use crate::game::hints::{Hint, HintSource, Hints};
use crate::game::input::Action;
use crate::game::player::{OfPlayer, Player};
use crate::game::scene::{CHOSEN, Outlines};
use crate::game::session::CurrentBuild;
use crate::game::step::Step;
use crate::rules::land::scatter::{self, Sower};

const PLANTS: Tool = Tool {
    name: "Plants",
    purpose: "Scatter trees, bushes, reeds, rocks and flowers",
    icon: Some(include_str!("icon.ron")),
    group: ToolGroup::Ground,
    held_block: HeldBlockUse::Unused,
    actions: &[Action::Click, Action::Remove, Action::Use, Action::Turn],
};

/// Each mode's name, and what it scatters. The one that has nothing to scatter clears.
const MODES: [(&str, Option<Nature>); 7] = [
    ("Trees", Some(Nature::Tree)),
    ("Conifers", Some(Nature::Conifer)),
    ("Bushes", Some(Nature::Bush)),
    ("Reeds", Some(Nature::Reeds)),
    ("Rocks", Some(Nature::Boulder)),
    ("Flowers", Some(Nature::Flowers)),
    ("Clear", None),
];
/// The brush's radii in metres, in the order in which they come.
const RADII: [f32; 3] = [3.0, 6.0, 1.0];

pub(super) fn plugin(app: &mut App) {
    app.add_tool(PLANTS).register_required_components::<Player, PlantBrush>();
    app.add_systems(Update, (sow.in_set(Step::UseTool), advise.in_set(HintSource::Tool)).run_if(using(&[PLANTS])));
}

/// The brush's settings, as indices into the lists above. They are kept while the tool is put away.
#[derive(Component, Default)]
struct PlantBrush {
    mode: usize,
    size: usize,
    /// How many handfuls have been sown, which makes each one different.
    handfuls: u64,
}

fn sow(mut tool: ToolUse, mut held: HeldStroke, mut choice: ModeChoice, mut brush: OfPlayer<&mut PlantBrush>) {
    let actions = tool.actions(PLANTS);
    brush.mode = choice.after(&actions, brush.mode, MODES.len());
    let turns = actions.iter().filter(|&&action| action == Action::Turn).count();
    brush.size = (brush.size + turns) % RADII.len();
    let Some((due, point)) = held.advance(&actions).zip(tool.aim.surface) else { return };
    let (build, radius, nature) = (&**tool.build, RADII[brush.size], MODES[brush.mode].1);
    brush.handfuls += 1;
    let edit = if let Some(nature) = nature {
        let mut sower = Sower::new(build, build.count() << 32 ^ brush.handfuls);
        // A click tries until something takes root.
        let mut handfuls = (0..if due.is_first { 8 } else { 1 }).map(|_| sower.sow(build, point, radius, nature));
        handfuls.find_map(|sown| Group::new(sown, build.catalog())).map(Edit::PlaceGroup)
    } else {
        Group::new(scatter::within(build, point, radius), build.catalog()).map(Edit::RemoveGroup)
    };
    match edit {
        // The player is not told how many blocks a batch has changed, which would be only the first of the stroke's.
        Some(edit) => held.send(&mut tool.link, Edit::Batch(vec![edit])),
        None if due.is_first && nature.is_some() => tool.refuse("it is too crowded, too steep or too wet here"),
        None => {}
    }
}

fn advise(
    aim: OfPlayer<&Aim>,
    brush: OfPlayer<&PlantBrush>,
    build: Res<CurrentBuild>,
    mut hints: ResMut<Hints>,
    mut modes: ResMut<Modes>,
    mut outlines: Outlines,
) {
    let (radius, (name, nature)) = (RADII[brush.size], MODES[brush.mode]);
    if let Some(point) = aim.surface {
        outlines.ring(&build, point, radius, CHOSEN);
    }
    *modes = Modes::new(MODES.map(|(name, _)| name), brush.mode);
    let work =
        if nature.is_none() { "clear plants and rocks".to_owned() } else { format!("scatter {}", name.to_lowercase()) };
    hints.push(Hint::key(Action::Click, format!("hold to {work}")));
    hints.extend(modes::hints());
    hints.push(Hint::key(Action::Turn, format!("size: {} m", 2.0 * radius)));
}
