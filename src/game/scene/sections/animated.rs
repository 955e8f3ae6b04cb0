//! The entities of the blocks that carry sprites.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::build::Block;
use crate::catalog::{Catalog, KindId};
use crate::game::scene::sprites::Animated;
use crate::space::{Cell, Section};

/// An entity outlives its section's mesh, so that a fire burns on while blocks change near it.
#[derive(Default)]
pub(super) struct AnimatedBlocks(HashMap<Section, EntityByPlace>);

type EntityByPlace = HashMap<(Cell, KindId), (Block, Entity)>;

impl AnimatedBlocks {
    /// Makes a section's entities those of `blocks`.
    pub(super) fn set(&mut self, commands: &mut Commands, catalog: &Catalog, section: Section, blocks: &[Block]) {
        let mut old = self.0.remove(&section).unwrap_or_default();
        for &block in blocks {
            let entity = match old.get(&(block.at, block.kind)) {
                Some(&(before, entity)) if before.orientation == block.orientation => {
                    old.remove(&(block.at, block.kind));
                    commands.entity(entity).insert_if(Animated(block), || before != block);
                    entity
                }
                _ => commands.spawn((Animated(block), Transform::from_translation(block.frame(catalog).centre))).id(),
            };
            self.0.entry(section).or_default().insert((block.at, block.kind), (block, entity));
        }
        old.into_values().for_each(|(_, entity)| commands.entity(entity).despawn());
    }

    pub(super) fn despawn(self, commands: &mut Commands) {
        let entities = self.0.into_values().flat_map(HashMap::into_values);
        entities.for_each(|(_, entity)| commands.entity(entity).despawn());
    }
}
