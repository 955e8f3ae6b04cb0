//! The roof tool, which puts a gabled roof on the walls that are clicked, or over a rectangle that is dragged.

use bevy::prelude::*;

use super::modes::{ModeChoice, Modes};
use super::planned::PlanPreview;
use super::{AddTool, ToolUse, using};
use crate::build::{Block, Build};
use crate::catalog::{KindId, Role};
use crate::edit::plan::{Plan, roof};
use crate::game::hand::{Aim, Hand, HeldBlockUse, Tool, ToolGroup};
use crate::game::hints::{Hint, HintSource};
use crate::game::input::{Action, Controls, Cue};
use crate::game::player::{OfPlayer, Player};
use crate::game::step::Step;
use crate::space::{CellBox, Side};

const ROOF: Tool = Tool {
    name: "Roof",
    purpose: "Click a wall to roof its building, or drag over a rectangle",
    icon: Some(include_str!("icon.ron")),
    group: ToolGroup::Houses,
    held_block: HeldBlockUse::Unused,
    actions: &[Action::Click, Action::Remove, Action::Use, Action::Turn],
};

/// A drag that is narrower than this many cells is a click with an unsteady hand.
const NARROWEST: i32 = 3;
const MAX_COVERINGS: usize = 9;

pub(super) fn plugin(app: &mut App) {
    app.add_tool(ROOF).add_tool_state::<Pressed>(&[ROOF]).register_required_components::<Player, RoofStyle>();
    app.add_systems(Update, (build_roof.in_set(Step::UseTool), advise.in_set(HintSource::Tool)).run_if(using(&[ROOF])));
}

/// This is kept while the tool is put away, and a selection's roof has it too.
#[derive(Component, Default)]
pub(super) struct RoofStyle {
    /// An index into [`coverings`].
    covering: usize,
    is_turned: bool,
}

fn coverings(build: &Build) -> Vec<KindId> {
    let kinds = build.catalog().kinds().filter(|(_, kind)| kind.has_role(Role::Roofing));
    kinds.map(|(id, _)| id).take(MAX_COVERINGS).collect()
}

impl RoofStyle {
    fn block(&self, hand: &Hand, build: &Build) -> Option<Block> {
        let coverings = coverings(build);
        coverings.get(self.covering).or(coverings.first()).map(|&kind| hand.new_block(kind, build.catalog()))
    }

    /// The roof on a layer of cells.
    pub(super) fn plan(&self, base: CellBox, hand: &Hand, build: &Build) -> Plan {
        self.block(hand, build).map(|block| roof::gabled(build, base, block, self.is_turned)).unwrap_or_default()
    }
}

/// While the button is down, the corner at which it was pressed and what was aimed at then.
#[derive(Component, Default)]
struct Pressed(Option<(CellBox, Option<Block>)>);

/// What is to be roofed.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    WallsOf(Block),
    Rectangle(CellBox),
}

/// The aimed block, if it is in a wall that has no roof yet.
fn aimed_wall(aim: &Aim, build: &Build) -> Option<Block> {
    let can_be_roofed = |block: Block| {
        let kind = &build.catalog()[block.kind];
        !(kind.is_landscape() || kind.is_flat() || kind.house().is_some() || kind.has_role(Role::Roofing))
    };
    aim.block().filter(|&block| can_be_roofed(block) && can_be_roofed(roof::top_of(build, block)))
}

/// The cells on top of the aimed wall, or else the free cell that is aimed at.
fn corner(aim: &Aim, build: &Build) -> Option<CellBox> {
    let on_top = aimed_wall(aim, build).map(|wall| roof::top_of(build, wall).room(build.catalog()).beside(Side::Up));
    on_top.or(aim.air.map(|cell| CellBox::new(cell, IVec3::ONE)))
}

impl Pressed {
    fn subject(&self, aim: &Aim, build: &Build) -> Option<Subject> {
        let Some((first, wall)) = self.0 else { return aimed_wall(aim, build).map(Subject::WallsOf) };
        let dragged =
            corner(aim, build).map(|last| first.union(last.shifted(IVec3::Y * (first.min.0.y - last.min.0.y))));
        let rectangle = dragged.filter(|cells| cells.size.xz().min_element() >= NARROWEST);
        rectangle.map(Subject::Rectangle).or(wall.map(Subject::WallsOf))
    }
}

impl Subject {
    fn base(self, build: &Build) -> CellBox {
        match self {
            Self::WallsOf(block) => roof::over_the_walls_of(build, block),
            Self::Rectangle(cells) => cells,
        }
    }
}

fn build_roof(
    mut tool: ToolUse,
    controls: Res<Controls>,
    hand: OfPlayer<&Hand>,
    mut style: OfPlayer<&mut RoofStyle>,
    mut pressed: OfPlayer<&mut Pressed>,
    mut choice: ModeChoice,
) {
    let actions = tool.actions(ROOF);
    let next: Vec<_> = actions.iter().copied().filter(|&action| action == Action::Use).collect();
    style.covering = choice.after(&next, style.covering, coverings(&tool.build).len().max(1));
    style.is_turned ^= actions.contains(&Action::Turn);
    if actions.contains(&Action::Remove) {
        pressed.0 = None;
    } else if actions.contains(&Action::Click) {
        pressed.0 = corner(&tool.aim, &tool.build).map(|corner| (corner, aimed_wall(&tool.aim, &tool.build)));
    }
    if pressed.0.is_some() && !controls.is_pressing() {
        match std::mem::take(&mut **pressed).subject(&tool.aim, &tool.build) {
            Some(subject) => tool.carry_out(&style.plan(subject.base(&tool.build), &hand, &tool.build)),
            None => tool.refuse("click a wall that has no roof, or hold the button and drag over a rectangle"),
        }
    }
}

fn advise(
    player: OfPlayer<(&Aim, &Hand, &RoofStyle, &Pressed)>,
    mut strip: ResMut<Modes>,
    mut preview: PlanPreview<(Subject, Option<Block>, bool)>,
) {
    let (aim, hand, style, pressed) = *player;
    match pressed.subject(aim, &preview.build) {
        Some(subject) => {
            let cue = if pressed.0.is_some() { Cue::LetGo } else { Action::Click.into() };
            let input = (subject, style.block(hand, &preview.build), style.is_turned);
            preview.show(input, cue, "roof it", |_, build| style.plan(subject.base(build), hand, build));
        }
        None => preview.hints.push(Hint::remark("aim at a wall, or hold and drag over a rectangle")),
    }
    let names = coverings(&preview.build).into_iter().map(|kind| preview.build.catalog()[kind].name_in_words());
    *strip = Modes::new(names, style.covering);
    preview.hints.extend([Hint::key(Action::Turn, "turn the ridge"), Hint::key(Action::Use, "covering")]);
}
