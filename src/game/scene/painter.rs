//! Turns buffers and loose blocks into entities.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::quality::LOW_ONLY;
use super::sprites::Animated;
use super::surface::{Role, Surfaces, to_mesh};
use crate::build::{Block, Build, Frame};
use crate::catalog::{Catalog, Opacity};
use crate::mesh::{Buffers, Passes, draw_joined, draw_loose};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::game) enum Finish {
    Plain,
    /// Without a shadow on the ground in the low preset, where it would not be seen.
    Shelved,
    /// Seen through, and without any shadow.
    Ghost,
}

#[derive(SystemParam)]
pub(in crate::game) struct Painter<'w, 's> {
    pub commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    surfaces: Res<'w, Surfaces>,
}

impl Painter<'_, '_> {
    pub(super) fn root(&mut self) -> Entity {
        self.commands.spawn((Transform::default(), Visibility::default())).id()
    }

    /// An entity with the passes as its children.
    pub(super) fn passes(&mut self, passes: Passes, finish: Finish) -> EntityCommands<'_> {
        let root = self.root();
        for (opacity, buffers) in Opacity::ALL.into_iter().zip(passes.0) {
            let role = match (finish, opacity) {
                (Finish::Ghost, _) => Role::Ghost,
                (_, Opacity::Opaque) => Role::Opaque,
                (_, Opacity::Cutout) => Role::Cutout,
                (_, Opacity::Translucent) => Role::Translucent,
            };
            if finish == Finish::Plain && opacity != Opacity::Translucent {
                self.shadow(root, buffers.facing(super::TO_SUN));
            }
            self.part(root, buffers, role);
        }
        self.commands.entity(root)
    }

    /// Something that never moves and has no textures, with a simpler shape for its shadow.
    pub(in crate::game) fn furniture(&mut self, buffers: Buffers, shadow: &Buffers) -> EntityCommands<'_> {
        let root = self.root();
        self.shadow(root, shadow.facing(super::TO_SUN));
        self.part(root, buffers, Role::Bare);
        self.commands.entity(root)
    }

    /// A block around the entity's origin, as its neighbours shape it, and with its sprites unless
    /// it is a ghost.
    pub(in crate::game) fn block(&mut self, build: &Build, block: Block, finish: Finish) -> EntityCommands<'_> {
        let mut passes = Passes::default();
        draw_joined(build, block, &mut passes);
        let mut entity = self.passes(passes, finish);
        entity.insert_if(Animated(block), || finish != Finish::Ghost);
        entity
    }

    /// Blocks on show, each in its place, drawn as one and without their backs and undersides.
    pub(in crate::game) fn display(&mut self, catalog: &Catalog, blocks: &[(Block, Transform)]) -> EntityCommands<'_> {
        let mut passes = Passes::default();
        for &(block, place) in blocks {
            let frame = Frame {
                centre: place.translation,
                axes: Mat3::from_quat(place.rotation) * Mat3::from_diagonal(place.scale),
            };
            let mut faces = catalog[block.kind].showcase().0;
            faces.retain(|face| {
                face.corners.iter().any(|corner| (place.rotation * corner.normal).z > -0.5 && corner.normal.y > -0.99)
            });
            draw_loose(catalog, block, &faces, frame, &mut passes);
        }
        let mut entity = self.passes(passes, Finish::Shelved);
        for &(block, place) in blocks.iter().filter(|(block, _)| !catalog[block.kind].sprites.is_empty()) {
            entity.with_child((Animated(block), place));
        }
        entity
    }

    /// A child that draws the buffers' shadow on the ground in the low preset.
    pub(super) fn shadow(&mut self, parent: Entity, buffers: Buffers) {
        self.part(parent, buffers, Role::Flattened);
    }

    /// A child that draws the buffers, unless they are empty.
    pub(super) fn part(&mut self, parent: Entity, buffers: Buffers, role: Role) -> Option<EntityCommands<'_>> {
        if buffers.indices.is_empty() {
            return None;
        }
        let mut part =
            self.commands.spawn((Mesh3d(self.meshes.add(to_mesh(buffers))), self.surfaces.get(role), ChildOf(parent)));
        part.insert_if(NotShadowCaster, || !matches!(role, Role::Opaque | Role::Cutout | Role::Bare));
        part.insert_if(LOW_ONLY, || matches!(role, Role::Flattened | Role::Pool));
        // The shaders of these put them elsewhere than their meshes say.
        part.insert_if(NoFrustumCulling, || matches!(role, Role::Flattened | Role::Pool | Role::Sky));
        Some(part)
    }
}
