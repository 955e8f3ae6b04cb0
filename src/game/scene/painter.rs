//! Turns buffers and loose blocks into entities.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::quality::LOW_ONLY;
use super::sprites::Animated;
use super::surface::{Role, Surfaces, to_mesh};
use crate::build::Block;
use crate::catalog::{Catalog, Form, Opacity};
use crate::mesh::{Buffers, Passes, draw_loose};
use crate::space::Sides;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::game) enum Finish {
    Plain,
    /// Seen through, and without a shadow.
    Ghost,
    /// Without textures and seams, which makes it cheaper to draw.
    Bare,
}

#[derive(SystemParam)]
pub(in crate::game) struct Painter<'w, 's> {
    pub commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    surfaces: Res<'w, Surfaces>,
}

impl Painter<'_, '_> {
    /// An entity with the passes as its children.
    pub(in crate::game) fn passes(&mut self, passes: Passes, finish: Finish) -> EntityCommands<'_> {
        let root = self.commands.spawn((Transform::default(), Visibility::default())).id();
        for (opacity, buffers) in Opacity::ALL.into_iter().zip(passes.0) {
            let role = match (finish, opacity) {
                (Finish::Ghost, _) => Role::Ghost,
                (Finish::Bare, _) => Role::Bare,
                (_, Opacity::Opaque) => Role::Opaque,
                (_, Opacity::Cutout) => Role::Cutout,
                (_, Opacity::Translucent) => Role::Translucent,
            };
            self.part(root, buffers, role, !matches!(role, Role::Ghost | Role::Translucent));
        }
        self.commands.entity(root)
    }

    /// A block around the entity's origin, joined on some of the world's sides.
    pub(in crate::game) fn block(
        &mut self,
        catalog: &Catalog,
        block: Block,
        joins: Sides,
        finish: Finish,
    ) -> EntityCommands<'_> {
        self.form(
            catalog,
            block,
            catalog[block.kind].form(block.state, block.orientation.inverse().sides(joins)),
            finish,
        )
    }

    /// A block around the entity's origin, with its sprites unless it is a ghost.
    pub(in crate::game) fn form(
        &mut self,
        catalog: &Catalog,
        block: Block,
        form: &Form,
        finish: Finish,
    ) -> EntityCommands<'_> {
        let mut passes = Passes::default();
        draw_loose(catalog, block, form, &mut passes);
        let mut entity = self.passes(passes, finish);
        entity.insert_if(Animated(block), || finish != Finish::Ghost);
        entity
    }

    /// A child that draws the buffers, unless they are empty.
    pub(super) fn part(
        &mut self,
        parent: Entity,
        buffers: Buffers,
        role: Role,
        casts_shadow: bool,
    ) -> Option<EntityCommands<'_>> {
        if buffers.indices.is_empty() {
            return None;
        }
        let mesh = Mesh3d(self.meshes.add(to_mesh(buffers)));
        if casts_shadow {
            // A shadow can be in view when what casts it is not.
            let shadow =
                (mesh.clone(), self.surfaces.get(Role::Flattened), LOW_ONLY, NoFrustumCulling, NotShadowCaster);
            self.commands.spawn((shadow, ChildOf(parent)));
        }
        let mut part = self.commands.spawn((mesh, self.surfaces.get(role), ChildOf(parent)));
        part.insert_if(NotShadowCaster, || !casts_shadow)
            .insert_if(NoFrustumCulling, || matches!(role, Role::Sky | Role::Pool));
        Some(part)
    }
}
