//! Collects the models that a section repeats, so that each is meshed and kept only once.

use std::hash::Hash;

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use super::groups::QuadMesh;
use super::polygons::{PolygonPacker, Use};
use super::vertex::Instance;
use crate::space::Bounds;

/// A mesh that instances share, and the instances that one section has of it.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::mesh) struct RepeatedModel {
    /// A hash of the mesh, by which other sections' copies of it are recognised.
    pub id: blake3::Hash,
    pub mesh: QuadMesh,
    pub crowds: Vec<Crowd>,
}

/// Instances that lie close together, and so are drawn or skipped together.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::mesh) struct Crowd {
    pub bounds: Bounds,
    pub instances: Vec<Instance>,
}

/// Collects instances. Those with equal keys have the same mesh.
pub(super) struct Instancer<Key> {
    index_of_key: FxHashMap<Key, usize>,
    /// Each model, with its mesh's bounds. A mesh with no quads has none.
    models: Vec<(RepeatedModel, Option<Bounds>)>,
    /// The index of each crowd among its model's, by the model's index and the crowd's cluster.
    crowds: FxHashMap<(usize, IVec3), usize>,
    quad_count: usize,
}

impl<Key: Eq + Hash> Instancer<Key> {
    pub(super) fn new() -> Self {
        Self { index_of_key: FxHashMap::default(), models: Vec::new(), crowds: FxHashMap::default(), quad_count: 0 }
    }

    /// How many quads it takes to draw every instance.
    pub(super) fn quad_count(&self) -> usize {
        self.quad_count
    }

    /// Adds an instance. `draw` makes the mesh if the key is new, and `instance` is given that mesh's bounds.
    pub(super) fn add(
        &mut self,
        key: Key,
        cluster: IVec3,
        draw: impl FnOnce(&Key, &mut PolygonPacker),
        instance: impl FnOnce(Bounds) -> Instance,
    ) {
        let index = *self.index_of_key.entry(key).or_insert_with_key(|key| {
            let mut packer = PolygonPacker::new(Use::Shared);
            draw(key, &mut packer);
            let mesh = packer.finish();
            let bounds = mesh.bounds();
            self.models.push((RepeatedModel { id: mesh.id(), mesh, crowds: Vec::new() }, bounds));
            self.models.len() - 1
        });
        let (model, Some(own_bounds)) = &mut self.models[index] else { return };
        let instance = instance(*own_bounds);
        let bounds = own_bounds.shifted(Vec3::from(instance.offset));
        let crowd = *self.crowds.entry((index, cluster)).or_insert_with(|| {
            model.crowds.push(Crowd { bounds, instances: Vec::new() });
            model.crowds.len() - 1
        });
        let crowd = &mut model.crowds[crowd];
        crowd.bounds = crowd.bounds.union(bounds);
        crowd.instances.push(instance);
        self.quad_count += model.mesh.quad_count();
    }

    pub(super) fn finish(self) -> Vec<RepeatedModel> {
        self.models.into_iter().map(|(model, _)| model).filter(|model| !model.crowds.is_empty()).collect()
    }
}
