//! Turns buffers and loose blocks into entities.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::LOW_ONLY;
use super::lighting::LitAsAWhole;
use super::sprites::Animated;
use super::surface::{Role, Surfaces, to_mesh};
use crate::build::{Block, Build, Frame, Group};
use crate::catalog::{Catalog, Face, Opacity};
use crate::mesh::{Buffers, OPEN_SKY, Passes, SectionMesh, draw_joined, draw_loose, sections};

/// How a spawned mesh is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finish {
    Plain,
    /// The mesh has no shadow on the ground in the low preset.
    Shadowless,
    /// The mesh is translucent, and has no shadow in either preset.
    Ghost,
}

/// An opaque mesh that several entities share.
#[derive(Clone)]
pub(crate) struct Prefab(Handle<Mesh>, LitAsAWhole);

#[derive(SystemParam)]
pub(crate) struct MeshSpawner<'w, 's> {
    pub commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    surfaces: Res<'w, Surfaces>,
}

impl MeshSpawner<'_, '_> {
    pub(super) fn root(&mut self) -> Entity {
        self.commands.spawn((Transform::default(), Visibility::default())).id()
    }

    /// Spawns an entity that can move, with a child for each pass.
    fn passes(&mut self, passes: Passes, finish: Finish) -> EntityCommands<'_> {
        let root = self.root();
        for (opacity, buffers) in Opacity::ALL.into_iter().zip(passes.0) {
            let Some(light) = LitAsAWhole::around(&buffers) else { continue };
            let mesh = self.meshes.add(to_mesh(buffers));
            if finish == Finish::Plain && opacity != Opacity::Translucent {
                self.instance(root, mesh.clone(), Role::Flattened).insert(light);
            }
            self.instance(root, mesh, if finish == Finish::Ghost { Role::Ghost } else { Role::Loose(opacity) })
                .insert(light);
        }
        self.commands.entity(root)
    }

    /// There is none for empty buffers.
    pub(crate) fn prefab(&mut self, buffers: Buffers) -> Option<Prefab> {
        LitAsAWhole::around(&buffers).map(|light| Prefab(self.meshes.add(to_mesh(buffers)), light))
    }

    /// Spawns an entity that can move, and shows a prefab.
    pub(crate) fn copy_of(&mut self, Prefab(mesh, light): &Prefab, finish: Finish) -> EntityCommands<'_> {
        let root = self.root();
        let shadow = (finish == Finish::Plain).then_some(Role::Flattened);
        for role in shadow.into_iter().chain([Role::Loose(Opacity::Opaque)]) {
            self.instance(root, mesh.clone(), role).insert(*light);
        }
        self.commands.entity(root)
    }

    /// Spawns a mesh that never moves and has no textures. `shadow` is a simpler shape that casts its shadow.
    pub(crate) fn furniture(&mut self, buffers: Buffers, shadow: Buffers) -> EntityCommands<'_> {
        let root = self.root();
        self.part(root, shadow, Role::Flattened);
        self.part(root, buffers, Role::Bare);
        self.commands.entity(root)
    }

    /// Spawns blocks as their neighbours shape them, positioned relative to `origin`. They have their sprites unless
    /// they are ghosts.
    pub(crate) fn blocks(
        &mut self,
        build: &Build,
        blocks: impl Iterator<Item = Block> + Clone,
        origin: Vec3,
        finish: Finish,
    ) -> EntityCommands<'_> {
        let mut passes = Passes::default();
        blocks.clone().for_each(|block| draw_joined(build, block, origin, &mut passes));
        let mut entity = self.passes(passes, finish);
        add_sprites(&mut entity, build.catalog(), blocks.filter(|_| finish != Finish::Ghost), origin);
        entity
    }

    /// Spawns a group centred on the entity's origin. A single block is shaped by its neighbours in the build, and
    /// several blocks are shaped only by each other.
    pub(crate) fn group(&mut self, build: &Build, group: &Group, finish: Finish) -> EntityCommands<'_> {
        if group.single().is_some() {
            return self.blocks(build, group.blocks(), group.cells().bounds().centre(), finish);
        }
        let (root, apart, centre) = (self.root(), build.of_only(group), group.cells().bounds().size() / 2.0);
        for section in sections(&apart) {
            let SectionMesh { passes, animated, .. } = SectionMesh::of(&apart, section);
            let origin = section.origin().corner();
            let mut part = self.passes(passes, finish);
            add_sprites(&mut part, build.catalog(), animated.into_iter().filter(|_| finish != Finish::Ghost), origin);
            part.insert((Transform::from_translation(origin - centre), ChildOf(root)));
        }
        self.commands.entity(root)
    }

    /// Spawns a copy of a block as its neighbours shape it, centred on the entity's origin and without its sprites.
    pub(super) fn likeness(&mut self, build: &Build, block: Block) -> EntityCommands<'_> {
        let mut passes = Passes::default();
        draw_joined(build, block, block.frame(build.catalog()).centre, &mut passes);
        self.passes(passes, Finish::Plain)
    }

    /// Spawns some faces with the colour and textures of `block`.
    pub(super) fn faces(
        &mut self,
        catalog: &Catalog,
        block: Block,
        faces: &[Face],
        frame: Frame,
        finish: Finish,
    ) -> EntityCommands<'_> {
        let mut passes = Passes::default();
        draw_loose(catalog, block, faces, frame, &mut passes);
        self.passes(passes, finish)
    }

    /// Spawns blocks for display, each with its own transform. They are meshed together, without backs or undersides.
    pub(crate) fn display(&mut self, catalog: &Catalog, blocks: &[(Block, Transform)]) -> EntityCommands<'_> {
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
        let mut entity = self.passes(passes, Finish::Shadowless);
        for &(block, place) in blocks.iter().filter(|(block, _)| !catalog[block.kind].sprites.is_empty()) {
            entity.with_child((Animated(block), place));
        }
        entity
    }

    /// Spawns a child that draws the buffers, unless they are empty.
    pub(super) fn part(&mut self, parent: Entity, buffers: Buffers, role: Role) -> Option<EntityCommands<'_>> {
        if buffers.indices.is_empty() {
            return None;
        }
        let mesh = self.meshes.add(to_mesh(buffers));
        Some(self.instance(parent, mesh, role))
    }

    fn instance(&mut self, parent: Entity, mesh: Handle<Mesh>, role: Role) -> EntityCommands<'_> {
        let casts_a_shadow = match role {
            Role::Loose(opacity) => opacity != Opacity::Translucent,
            other => other == Role::Bare,
        };
        let mut part = self.commands.spawn((Mesh3d(mesh), self.surfaces.get(role), ChildOf(parent)));
        part.insert_if(NotShadowCaster, || !casts_a_shadow);
        part.insert_if(LOW_ONLY, || matches!(role, Role::Flattened | Role::ShadowedGround));
        // A shadow takes the light of what casts it, and the scenery stands under the open sky.
        part.insert_if(MeshTag(u32::from_le_bytes(OPEN_SKY)), || role == Role::Flattened);
        // The shaders for these roles move the vertices, so the meshes' bounds cannot be used for culling.
        part.insert_if(NoFrustumCulling, || matches!(role, Role::Flattened | Role::Sky));
        part
    }
}

fn add_sprites(parent: &mut EntityCommands, catalog: &Catalog, blocks: impl Iterator<Item = Block>, origin: Vec3) {
    for block in blocks.filter(|block| !catalog[block.kind].sprites.is_empty()) {
        parent.with_child((Animated(block), Transform::from_translation(block.frame(catalog).centre - origin)));
    }
}
