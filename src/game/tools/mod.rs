//! What the hand can do besides carry. A tool's input, state, preview and panel are all in its own folder.
//!
//! `docs/contributing.md` shows how to add one.

mod drag;
mod heights;
mod ingredients;
mod modes;
mod planned;
mod stroke;
mod wheel;

use bevy::ecs::component::Mutable;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::edit::plan::Plan;
use crate::game::hand::{ActiveTool, Aim, BARE_HAND, Tool, ToolAction};
use crate::game::input::Action;
use crate::game::notice::Notice;
use crate::game::player::{OfPlayer, Player};
use crate::game::session::{CurrentBuild, SessionLink};
use crate::game::step::Step;
use crate::rules::carry::NoPlace;
use crate::space::CellBox;

/// Declares each folder as a module, and adds the `plugin` function that it has.
macro_rules! tool_folders {
    ($($folder:ident,)*) => {
        $(mod $folder;)*

        fn add_tool_folders(app: &mut App) {
            $(app.add_plugins($folder::plugin);)*
        }
    };
}

// Within each group of the wheel, the tools are in this order.
tool_folders! {
    lay,
    shapes,
    roof,
    house,
    land,
    plants,
    path,
    bucket,
    brush,
    select,
    pull,
    mirror,
    weld,
    hammer,
    orders,
}

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Toolbox(vec![BARE_HAND])).add_plugins((
        add_tool_folders,
        heights::plugin,
        ingredients::plugin,
        modes::plugin,
        stroke::plugin,
        wheel::plugin,
    ));
}

/// Every tool, in the order in which they were added.
#[derive(Resource)]
struct Toolbox(Vec<Tool>);

/// What a tool's plugin calls.
trait AddTool {
    /// Makes a tool known. It goes on the wheel if it has an icon.
    fn add_tool(&mut self, tool: Tool) -> &mut Self;

    /// Gives every player a component for work in progress, which is reset whenever none of `tools` is in hand.
    fn add_tool_state<S: Component<Mutability = Mutable> + Default>(&mut self, tools: &'static [Tool]) -> &mut Self;
}

impl AddTool for App {
    fn add_tool(&mut self, tool: Tool) -> &mut Self {
        self.world_mut().resource_mut::<Toolbox>().0.push(tool);
        self
    }

    fn add_tool_state<S: Component<Mutability = Mutable> + Default>(&mut self, tools: &'static [Tool]) -> &mut Self {
        let reset = move |mut players: Query<(&ActiveTool, &mut S)>| {
            for (_, mut state) in players.iter_mut().filter(|(tool, _)| !tools.contains(tool)) {
                *state = S::default();
            }
        };
        self.register_required_components::<Player, S>().add_systems(Update, reset.in_set(Step::Tick))
    }
}

/// The run condition that the local player has one of these tools in hand.
fn using(tools: &'static [Tool]) -> impl Fn(OfPlayer<&ActiveTool>) -> bool + Clone {
    move |tool| tools.contains(&tool)
}

/// What most tools need to respond to a click.
#[derive(SystemParam)]
struct ToolUse<'w, 's> {
    actions: MessageReader<'w, 's, ToolAction>,
    aim: OfPlayer<'w, 's, &'static Aim>,
    build: Res<'w, CurrentBuild>,
    link: ResMut<'w, SessionLink>,
    notices: MessageWriter<'w, Notice>,
}

impl ToolUse<'_, '_> {
    /// What the player has done with this tool in this frame.
    fn actions(&mut self, tool: Tool) -> Vec<Action> {
        self.actions.read().filter(|done| done.tool == tool).map(|done| done.action).collect()
    }

    /// Asks for a plan to be carried out, or tells the player that there is no room for any of it.
    fn carry_out(&mut self, plan: &Plan) {
        match plan.edit(self.build.catalog()) {
            Some(edit) => _ = self.link.send(edit),
            None => self.refuse(NoPlace::NoRoom),
        }
    }

    /// Tells the player why their click did nothing.
    fn refuse(&mut self, reason: impl ToString) {
        self.notices.write(Notice::refusal(reason));
    }
}

/// A box's size in words.
fn dimensions(cells: CellBox) -> String {
    let Vec3 { x, y, z } = cells.bounds().size();
    format!("{x} × {z} m, {y} m high")
}
