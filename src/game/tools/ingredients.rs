//! The mix of kinds and colours that the Mix tool and a selection can lay.

use bevy::prelude::*;

use crate::build::Block;
use crate::catalog::{Catalog, Colour};
use crate::game::player::Player;
use crate::space::Cell;

pub(super) const MAX_INGREDIENTS: usize = 8;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Player, Mix>();
}

/// Each ingredient's kind and colour. The kinds are kept by name, so that the mix lasts from one build to the next.
#[derive(Component, Default)]
pub(super) struct Mix(pub Vec<(String, Colour)>);

impl Mix {
    /// A block of each ingredient whose kind the catalog has.
    pub(super) fn blocks(&self, catalog: &Catalog) -> Vec<Block> {
        let block = |(name, colour): &(String, Colour)| Some(Block::new(catalog.find(name)?, Cell::default(), *colour));
        self.0.iter().filter_map(block).collect()
    }
}
