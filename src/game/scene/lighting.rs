//! Keeps the light of the build that is drawn, and gives it to whatever moves.

use std::sync::Arc;
use std::time::Duration;

use bevy::camera::primitives::Aabb;
use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::follower::Follower;
use crate::build::Build;
use crate::light::{Brightness, Light, LightGrid, RoomLight};
use crate::mesh::{Buffers, Lamp, sections_lit_by, vertex_light};
use crate::space::{Bounds, CELL, CellBox, Section, Side};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SceneLight>().add_systems(PostUpdate, light_loose_meshes.after(TransformSystems::Propagate));
}

#[derive(Resource, Default)]
pub(crate) struct SceneLight {
    follower: Follower<Light, Arc<Build>, NewLight>,
    /// The latest light. After a large edit it is behind the build for a while.
    grid: Option<Arc<LightGrid>>,
    /// The build that the light follows, in which the light of rooms is looked up.
    build: Option<Arc<Build>>,
    /// The lamps of that light. They are listed only for a build that has water to reflect them.
    pub(super) lamps: Arc<Vec<Lamp>>,
}

struct NewLight {
    grid: Arc<LightGrid>,
    /// These cover the cells whose light differs from the light before.
    changed: Vec<CellBox>,
    lamps: Vec<Lamp>,
}

fn update(light: Option<Light>, build: Arc<Build>) -> (Light, NewLight) {
    let (changed, light) = match light {
        Some(mut light) => (light.update_sources(&build), light),
        None => {
            let light = Light::of(&build);
            (vec![light.grid().extent()], light)
        }
    };
    let grid = Arc::new(light.grid().clone());
    let lamps = if build.has_water() { Lamp::gather(light.lamps()) } else { Vec::new() };
    (light, NewLight { grid, changed, lamps })
}

impl SceneLight {
    pub(super) fn follow(&mut self, build: Arc<Build>) {
        self.follower.follow(self.build.insert(build).clone());
    }

    pub(super) fn is_pending(&self) -> bool {
        self.follower.is_pending()
    }

    pub(crate) fn grid(&self) -> Option<Arc<LightGrid>> {
        self.grid.clone()
    }

    /// Takes in new light if there is any, and gives the sections of `build` that must be meshed again for it.
    pub(super) fn take_in(&mut self, build: &Build, wait: Duration) -> impl Iterator<Item = Section> + use<> {
        let relit = self.follower.poll(wait, update).map(|NewLight { grid, changed, lamps }| {
            self.lamps = Arc::new(lamps);
            sections_lit_by(build, &changed, self.grid.replace(grid.clone()).as_deref(), &grid)
        });
        relit.into_iter().flatten()
    }

    /// The light for a thing of this size and place: that at its centre, or else the mean of the light just outside it.
    pub(super) fn around(&self, bounds: Bounds) -> Brightness {
        let Some(grid) = &self.grid else { return Brightness::OPEN_SKY };
        // A shut door is in its wall, and has the light that is outside.
        let middle = CellBox::covering(Bounds::around(bounds.centre(), Vec3::splat(0.1)));
        if let Some(build) = self.build.as_deref().filter(|build| build.is_in_one_room(middle))
            && let Some(house) = build.house_at(middle.min)
        {
            return RoomLight::of(build, Some(grid), house).at(bounds.centre());
        }
        grid.sample(bounds.centre()).unwrap_or_else(|| {
            let outside =
                Side::ALL.map(|side| grid.sample(bounds.centre() + side.normal() * (bounds.size() + CELL) / 2.0));
            let open = outside.iter().flatten().map(|brightness| brightness.channels());
            Brightness::from_channels(open.clone().sum::<Vec4>() / open.count().max(1) as f32)
        })
    }
}

/// Marks a mesh that has one light all over, and holds the mesh's bounds.
#[derive(Component, Clone, Copy)]
#[require(MeshTag)]
pub(crate) struct LitAsAWhole(Aabb);

impl LitAsAWhole {
    /// There is none for empty buffers.
    pub(super) fn around(buffers: &Buffers) -> Option<Self> {
        Aabb::enclosing(buffers.positions.iter().copied().map(Vec3::from)).map(Self)
    }
}

fn light_loose_meshes(
    light: Res<SceneLight>,
    mut meshes: Query<(&LitAsAWhole, Ref<GlobalTransform>, &mut MeshTag)>,
    mut last_grid: Local<Option<Arc<LightGrid>>>,
) {
    let is_new = std::mem::replace(&mut *last_grid, light.grid()).as_ref().map(Arc::as_ptr)
        != light.grid.as_ref().map(Arc::as_ptr);
    for (LitAsAWhole(own), transform, mut tag) in
        meshes.iter_mut().filter(|(_, transform, _)| is_new || transform.is_changed())
    {
        let size = transform.affine().matrix3.abs() * own.half_extents * 2.0;
        let brightness = light.around(Bounds::around(transform.transform_point(own.center.into()), size.into()));
        tag.set_if_neq(MeshTag(u32::from_le_bytes(vertex_light(brightness))));
    }
}
