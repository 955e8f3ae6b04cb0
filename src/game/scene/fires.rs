//! Finds the fires that burn in the scene, for the sound of their crackling.

use bevy::prelude::*;

use super::sprites::Playing;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Fires>().add_systems(PostUpdate, find_fires.after(TransformSystems::Propagate));
}

/// Where fires burn.
#[derive(Resource, Default)]
pub(crate) struct Fires(pub Vec<Vec3>);

fn find_fires(planes: Query<(&Playing, &GlobalTransform)>, mut fires: ResMut<Fires>) {
    let burning =
        planes.iter().filter(|(playing, transform)| playing.clip.glow.is_some() && playing.is_full_size(transform));
    fires.0.clear();
    fires.0.extend(burning.map(|(_, transform)| transform.translation()));
}
