//! The meshes that are ready to draw.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use crate::mesh::packed::{Crowd, Group, PackedSection, QuadMesh, RepeatedModel};
use crate::space::{Bounds, Section};

/// Holds what is needed to choose among each section's quads. The vertices themselves go to the renderer, which gives a
/// `Buffer` for them, and frees them when every clone of that is dropped.
pub(crate) struct MeshStore<Buffer> {
    sections: FxHashMap<Section, StoredSection<Buffer>>,
    /// The meshes that instances share. Each lives for as long as a section uses it.
    models: FxHashMap<blake3::Hash, Weak<StoredMesh<Buffer>>>,
}

pub(super) struct StoredSection<Buffer> {
    /// This holds all the rest.
    pub bounds: Bounds,
    /// One for each vertex format that the section uses.
    pub meshes: Vec<StoredMesh<Buffer>>,
    pub crowds: Vec<(Arc<StoredMesh<Buffer>>, Crowd)>,
    pub occluders: Vec<Bounds>,
}

pub(super) struct StoredMesh<Buffer> {
    pub buffer: Buffer,
    pub groups: Vec<Group>,
}

impl<Buffer> Default for MeshStore<Buffer> {
    fn default() -> Self {
        Self { sections: FxHashMap::default(), models: FxHashMap::default() }
    }
}

impl<Buffer> MeshStore<Buffer> {
    /// Adds or replaces a section's mesh. `upload` is given the bytes of each list of vertices that is new.
    pub(crate) fn insert(&mut self, section: Section, mesh: PackedSection, mut upload: impl FnMut(Vec<u8>) -> Buffer) {
        let PackedSection { grid, free, models, occluders, thin_occluders, .. } = mesh;
        let mut store = |QuadMesh { vertices, groups }| StoredMesh { buffer: upload(vertices), groups };
        let meshes: Vec<_> = [grid, free].into_iter().filter(|mesh| mesh.quad_count() > 0).map(&mut store).collect();

        // Models that are no longer used are forgotten whenever the table would otherwise have to grow.
        if self.models.len() + models.len() > self.models.capacity() {
            self.models.retain(|_, model| model.strong_count() > 0);
        }
        let mut crowds = Vec::new();
        for RepeatedModel { id, mesh, crowds: own } in models {
            let model = self.models.get(&id).and_then(Weak::upgrade).unwrap_or_else(|| Arc::new(store(mesh)));
            self.models.insert(id, Arc::downgrade(&model));
            crowds.extend(own.into_iter().map(|crowd| (model.clone(), crowd)));
        }

        let occluders: Vec<_> = occluders.into_iter().map(|cells| cells.bounds()).chain(thin_occluders).collect();
        let groups = meshes.iter().flat_map(|mesh| &mesh.groups).map(|group| group.bounds);
        let all = groups.chain(crowds.iter().map(|(_, crowd)| crowd.bounds)).chain(occluders.iter().copied());
        match all.reduce(Bounds::union) {
            Some(bounds) => self.sections.insert(section, StoredSection { bounds, meshes, crowds, occluders }),
            None => self.sections.remove(&section),
        };
    }

    pub(crate) fn remove(&mut self, section: Section) {
        self.sections.remove(&section);
    }

    pub(super) fn sections(&self) -> impl Iterator<Item = &StoredSection<Buffer>> {
        self.sections.values()
    }
}
