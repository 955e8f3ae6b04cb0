//! The sun's shadows at the low preset. The high preset has Bevy's shadow maps, which are drawn in every frame.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;

use super::daylight::Daylight;
use super::follower::Follower;
use super::surface::{Role, Surface, to_shadow_image};
use super::{MeshSpawner, Meshing, Preset, Sections};
use crate::build::Build;
use crate::files::Graphics;
use crate::game::step::Step;
use crate::mesh::{Buffers, ShadowMap};

/// The shadowed ground lies between the plain ground and the lit ground, which is at height 0.
const COVER_HEIGHT: f32 = -0.003;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SunShadows>();
    app.add_systems(Update, (follow_the_scene, show_new_shadows).chain().after(Meshing).in_set(Step::Show));
}

#[derive(Resource, Default)]
pub(crate) struct SunShadows {
    follower: Follower<ShadowMap, Scene, Option<NewShadows>>,
    /// The scene that the follower was last given.
    followed: Option<Scene>,
    ground_cover: Option<Entity>,
}

impl SunShadows {
    pub(crate) fn is_pending(&self) -> bool {
        self.follower.is_pending()
    }
}

#[derive(Clone)]
struct Scene {
    build: Arc<Build>,
    to_sun: Vec3,
}

struct NewShadows {
    image: Image,
    map_from_world: Mat4,
    texel: f32,
    ground_cover: Buffers,
}

fn update(map: Option<ShadowMap>, Scene { build, to_sun }: Scene) -> (ShadowMap, Option<NewShadows>) {
    let (has_changed, map) = match map {
        Some(mut map) => (map.update(&build, to_sun), map),
        None => (true, ShadowMap::of(&build, to_sun)),
    };
    let shadows = has_changed.then(|| NewShadows {
        image: to_shadow_image(map.size.as_uvec2(), &map.nearness),
        map_from_world: map.texture_from_world().into(),
        texel: map.texel,
        ground_cover: if build.sea() == 0 { map.ground_cover(COVER_HEIGHT) } else { Buffers::default() },
    });
    (map, shadows)
}

fn follow_the_scene(
    preset: Res<Preset>,
    sections: Res<Sections>,
    daylight: Res<Daylight>,
    mut shadows: ResMut<SunShadows>,
) {
    let Some(build) = sections.build().filter(|_| preset.0 == Graphics::Low) else { return };
    if !shadows.followed.as_ref().is_some_and(|old| Arc::ptr_eq(&old.build, build) && old.to_sun == daylight.to_sun) {
        let scene = Scene { build: build.clone(), to_sun: daylight.to_sun };
        shadows.follower.follow(scene.clone());
        shadows.followed = Some(scene);
    }
}

fn show_new_shadows(
    mut shadows: ResMut<SunShadows>,
    mut spawner: MeshSpawner,
    mut images: ResMut<Assets<Image>>,
    mut surfaces: ResMut<Assets<Surface>>,
) {
    let Some(new) = shadows.follower.poll(Duration::ZERO, update).flatten() else { return };
    let Some((_, any_surface)) = surfaces.iter().next() else { return };
    // Changing a material makes Bevy look at all its meshes again. So while the map keeps its frame, and with it its
    // size, only the image's contents are replaced.
    if any_surface.lighting.shadow_map_from_world == new.map_from_world {
        images.insert(&any_surface.shadow_map, new.image).expect("a material holds the image");
    } else {
        let image = images.add(new.image);
        for (_, surface) in surfaces.iter_mut() {
            surface.shadow_map = image.clone();
            (surface.lighting.shadow_map_from_world, surface.lighting.shadow_texel) = (new.map_from_world, new.texel);
        }
    }
    let cover = spawner.root();
    spawner.part(cover, new.ground_cover, Role::ShadowedGround);
    if let Some(old) = shadows.ground_cover.replace(cover) {
        spawner.commands.entity(old).despawn();
    }
}
