//! The height that each tool was last used at.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::game::hand::Tool;
use crate::game::player::Player;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Player, Heights>();
}

/// By the tools' names. A height is in cells, so it still holds when the tool is given a block of another size.
#[derive(Component, Default)]
pub(super) struct Heights(HashMap<&'static str, i32>);

impl Heights {
    /// How many layers of a block a tool starts with. They are about `usual` cells high, until it has been used at
    /// another height.
    pub(super) fn layers(&self, tool: Tool, usual: i32, block_height: i32) -> i32 {
        (self.0.get(tool.name).unwrap_or(&usual) + block_height / 2) / block_height
    }

    pub(super) fn remember(&mut self, tool: Tool, cells: i32) {
        self.0.insert(tool.name, cells);
    }
}
