//! Turns buffers and loose blocks into entities.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::{NoAutoAabb, NoFrustumCulling};
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::TO_SUN;
use super::sprites::Animated;
use super::surface::{Role, Surfaces, to_mesh};
use super::{LOW_AFTERNOON_ONLY, LOW_ONLY};
use crate::build::{Block, Build, Frame, Group};
use crate::catalog::{Catalog, Face, Opacity};
use crate::mesh::{Buffers, Passes, SectionMesh, draw_joined, draw_loose, sections};

/// How a spawned mesh is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finish {
    Plain,
    /// The mesh has no shadow on the ground in the low preset.
    Shadowless,
    /// The mesh is translucent, and has no shadow in either preset.
    Ghost,
}

/// A point in front of each of a section's windows, from which the window gives light at night.
#[derive(Component)]
pub(super) struct Lamps(pub Vec<Vec3>);

impl Lamps {
    fn of(buffers: &Buffers, origin: Vec3) -> Self {
        // All the panes of one wall of one house are one lamp.
        let mut walls = HashMap::<_, Vec4>::new();
        for (position, normal) in buffers.lamps().filter(|(_, normal)| normal.y == 0.0) {
            let before = origin + position + normal * 0.6;
            *walls.entry(((before / 2.0).floor().as_ivec3(), normal.as_ivec3())).or_default() += before.extend(1.0);
        }
        Self(walls.into_values().map(|sum| sum.truncate() / sum.w).collect())
    }
}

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

    /// Spawns an entity with a child for each pass.
    fn passes(&mut self, passes: Passes, finish: Finish) -> EntityCommands<'_> {
        let root = self.root();
        for (opacity, buffers) in Opacity::ALL.into_iter().zip(passes.0) {
            let role = match (finish, opacity) {
                (Finish::Ghost, _) => Role::Ghost,
                (_, Opacity::Opaque) => Role::Opaque,
                (_, Opacity::Cutout) => Role::Cutout,
                (_, Opacity::Translucent) => Role::Translucent,
            };
            if finish == Finish::Plain && opacity != Opacity::Translucent {
                self.shadow(root, buffers.facing(TO_SUN));
            }
            self.part(root, buffers, role);
        }
        self.commands.entity(root)
    }

    /// Spawns a section's passes. A section never moves, so its shadow gets fixed bounds and can be culled.
    pub(super) fn section(&mut self, passes: Passes, origin: Vec3) -> Entity {
        let shadows = [Opacity::Opaque, Opacity::Cutout].map(|opacity| passes[opacity].facing(TO_SUN));
        let lamps = Lamps::of(&passes[Opacity::Opaque], origin);
        let root = self.passes(passes, Finish::Shadowless).insert((Transform::from_translation(origin), lamps)).id();
        for shadow in shadows {
            let flattened =
                shadow.positions.iter().map(|&[x, y, z]| Vec3::new(x, y, z) - TO_SUN * ((y + origin.y) / TO_SUN.y));
            if let Some((bounds, mut part)) = Aabb::enclosing(flattened).zip(self.part(root, shadow, Role::Flattened)) {
                part.remove::<NoFrustumCulling>().insert((bounds, NoAutoAabb));
            }
        }
        root
    }

    /// Spawns a mesh that never moves and has no textures. `shadow` is a simpler shape that casts its shadow.
    pub(crate) fn furniture(&mut self, buffers: Buffers, shadow: &Buffers) -> EntityCommands<'_> {
        let root = self.root();
        self.shadow(root, shadow.facing(TO_SUN));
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

    /// Spawns a child that draws the buffers' shadow on the ground in the low preset.
    pub(super) fn shadow(&mut self, parent: Entity, buffers: Buffers) {
        self.part(parent, buffers, Role::Flattened);
    }

    /// Spawns a child that draws the buffers, unless they are empty.
    pub(super) fn part(&mut self, parent: Entity, buffers: Buffers, role: Role) -> Option<EntityCommands<'_>> {
        if buffers.indices.is_empty() {
            return None;
        }
        let mut part =
            self.commands.spawn((Mesh3d(self.meshes.add(to_mesh(buffers))), self.surfaces.get(role), ChildOf(parent)));
        part.insert_if(NotShadowCaster, || !matches!(role, Role::Opaque | Role::Cutout | Role::Bare));
        part.insert_if(LOW_ONLY, || role == Role::Pool).insert_if(LOW_AFTERNOON_ONLY, || role == Role::Flattened);
        // The shaders for these roles move the vertices, so the meshes' bounds cannot be used for culling.
        part.insert_if(NoFrustumCulling, || matches!(role, Role::Flattened | Role::Pool | Role::Sky));
        Some(part)
    }
}

fn add_sprites(parent: &mut EntityCommands, catalog: &Catalog, blocks: impl Iterator<Item = Block>, origin: Vec3) {
    for block in blocks.filter(|block| !catalog[block.kind].sprites.is_empty()) {
        parent.with_child((Animated(block), Transform::from_translation(block.frame(catalog).centre - origin)));
    }
}
