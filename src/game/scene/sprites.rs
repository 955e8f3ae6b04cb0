//! Plays sprite sheets on planes. All planes share one mesh, and the planes of one sheet share one material.

use bevy::asset::{RenderAssetUsages, embedded_asset};
use bevy::ecs::system::SystemParam;
use bevy::image::ImageSampler;
use bevy::light::NotShadowCaster;
use bevy::mesh::{MeshTag, MeshVertexBufferLayoutRef};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError};
use bevy::render::storage::ShaderBuffer;
use bevy::shader::ShaderRef;

use super::daylight::Daylight;
use super::lighting::SceneLight;
use super::textures::to_image;
use crate::build::Block;
use crate::catalog::{Clip, Colour, Filter, Sprite};
use crate::game::camera::Viewpoint;
use crate::game::session::{BuildOpened, CurrentBuild};
use crate::space::{Bounds, Cell, Orientation};

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "shaders/sprite.wgsl");
    app.add_plugins(MaterialPlugin::<SpriteSheet>::default()).init_resource::<Sheets>();
    app.add_systems(Update, (add_planes, switch_clips, face_the_eye).chain().after(crate::game::step::Step::Show));
    app.add_systems(PostUpdate, advance.after(TransformSystems::Propagate));
}

/// Gives an entity the sprites of a block, around its origin.
#[derive(Component, Clone, Copy)]
#[require(Transform, Visibility)]
pub(super) struct Animated(pub Block);

/// One sprite of an [`Animated`] parent.
#[derive(Component)]
pub(crate) struct Playing {
    sprite: Sprite,
    pub clip: Clip,
    /// How long the clip has played, in seconds.
    played: f64,
    tint: Colour,
    orientation: Orientation,
}

impl Playing {
    pub(crate) fn frame(&self) -> u32 {
        self.sprite.frame(self.clip, self.played)
    }

    /// Whether the plane has its full size, unlike the miniatures on the workshop's shelves.
    pub(super) fn is_full_size(&self, transform: &GlobalTransform) -> bool {
        transform.scale().y.abs() > 0.9 * self.sprite.size.y
    }

    /// Packs the frame into twelve bits for the shader, and each channel of the tint into six. The tint is
    /// multiplied by `light`.
    fn tag(&self, light: Vec3) -> MeshTag {
        let tint = Vec3::from((if self.sprite.tint { self.tint } else { Colour::WHITE }).0.map(f32::from));
        let [r, g, b] = (tint * light / 4.0).as_uvec3().into();
        MeshTag(self.frame() | r << 12 | g << 18 | b << 24)
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(crate) struct SpriteSheet {
    #[texture(0)]
    #[sampler(1)]
    picture: Handle<Image>,
    #[storage(2, read_only)]
    frames: Handle<ShaderBuffer>,
}

const SHADER: &str = "embedded://blockyard/game/scene/shaders/sprite.wgsl";

impl Material for SpriteSheet {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.primitive.cull_mode = None;
        Ok(())
    }
}

#[derive(Resource)]
struct Sheets {
    plane: Handle<Mesh>,
    /// Each material, with the first sprite that used it.
    materials: Vec<(Sprite, Handle<SpriteSheet>)>,
}

impl FromWorld for Sheets {
    fn from_world(world: &mut World) -> Self {
        Self { plane: world.add_asset(Rectangle::from_length(1.0)), materials: Vec::new() }
    }
}

impl Sheets {
    fn material(&mut self, sprite: &Sprite, assets: &mut SheetAssets) -> Handle<SpriteSheet> {
        let is_alike = |other: &Sprite| {
            (&other.sheet, other.filter, &other.frames) == (&sprite.sheet, sprite.filter, &sprite.frames)
        };
        if let Some((_, known)) = self.materials.iter().find(|(other, _)| is_alike(other)) {
            return known.clone();
        }
        let mut image = to_image(sprite.sheet.size(), &sprite.sheet.pixels);
        image.sampler = if sprite.filter == Filter::Sharp { ImageSampler::nearest() } else { ImageSampler::linear() };
        image.asset_usage = RenderAssetUsages::RENDER_WORLD;
        let rectangles = (0..).zip(&*sprite.frames).flat_map(|(index, frame)| [sprite.uvs(index), frame.place]);
        let frames: Vec<_> = rectangles.map(|[first, last]| Vec4::from((first, last))).collect();
        let material =
            assets.materials.add(SpriteSheet { picture: assets.images.add(image), frames: assets.buffers.add(frames) });
        self.materials.push((sprite.clone(), material.clone()));
        material
    }
}

#[derive(SystemParam)]
struct SheetAssets<'w> {
    images: ResMut<'w, Assets<Image>>,
    buffers: ResMut<'w, Assets<ShaderBuffer>>,
    materials: ResMut<'w, Assets<SpriteSheet>>,
}

/// An offset from 0 to 1 that keeps the sprites of neighbouring cells out of step. The factors approximate irrational numbers, so that nearby cells differ widely.
fn phase(Cell(at): Cell) -> f32 {
    at.as_dvec3().dot(bevy::math::DVec3::new(0.819_172, 0.671_044, 0.549_700)).rem_euclid(1.0) as f32
}

fn add_planes(
    mut commands: Commands,
    mut opened: MessageReader<BuildOpened>,
    added: Query<(Entity, &Animated), Added<Animated>>,
    build: Res<CurrentBuild>,
    mut sheets: ResMut<Sheets>,
    mut assets: SheetAssets,
) {
    if opened.read().count() > 0 {
        sheets.materials.clear();
    }
    for (entity, &Animated(block)) in &added {
        for sprite in &build.catalog()[block.kind].sprites {
            let (clip, phase) = (sprite.clip(block.state), phase(block.at));
            // A clip that plays once starts at its end, so that a fire that was already out does not die down again.
            let played = sprite.duration(clip) * if clip.once { 1.0 } else { f64::from(phase) };
            let playing =
                Playing { sprite: sprite.clone(), clip, played, tint: block.colour, orientation: block.orientation };
            // Planes are drawn from back to front. A small offset keeps the planes in a row from having equal depths.
            let place = Transform::from_translation(
                block.orientation.apply(sprite.centre) + Vec3::new(0.01, 0.0, 0.007) * phase,
            );
            let look =
                (Mesh3d(sheets.plane.clone()), MeshMaterial3d(sheets.material(sprite, &mut assets)), NotShadowCaster);
            commands.spawn((playing.tag(Vec3::ONE), playing, place, look, ChildOf(entity)));
        }
    }
}

fn switch_clips(changed: Query<(&Animated, &Children), Changed<Animated>>, mut planes: Query<&mut Playing>) {
    for (Animated(block), children) in &changed {
        let mut own = planes.iter_many_mut(children);
        while let Some(mut playing) = own.fetch_next() {
            let clip = playing.sprite.clip(block.state);
            playing.tint = block.colour;
            if playing.clip != clip {
                (playing.clip, playing.played) = (clip, 0.0);
            }
        }
    }
}

fn advance(
    time: Res<Time<Real>>,
    daylight: Res<Daylight>,
    light: Res<SceneLight>,
    mut planes: Query<(&mut Playing, &GlobalTransform, &mut MeshTag)>,
) {
    for (mut playing, transform, mut tag) in &mut planes {
        playing.played += time.delta_secs_f64();
        let dimming = match playing.clip.glow {
            Some(_) => Vec3::ONE,
            None => {
                daylight.on_a_sprite(light.around(Bounds::around(transform.translation(), transform.scale().abs())))
            }
        };
        tag.set_if_neq(playing.tag(dimming.min(Vec3::ONE).powf(1.0 / 2.2)));
    }
}

fn face_the_eye(
    viewpoint: Res<Viewpoint>,
    mut planes: Query<(&Playing, &ChildOf, &mut Transform)>,
    placed: Query<(&Transform, Option<&ChildOf>), Without<Playing>>,
) {
    let eye = viewpoint.eye;
    for (playing, parent, mut transform) in &mut planes {
        // Global transforms are a frame old, and a new entity has none yet, so the ancestors' transforms are combined
        // here.
        let lineage =
            std::iter::successors(placed.get(parent.parent()).ok(), |(_, above)| placed.get((*above)?.parent()).ok());
        let parent = lineage.fold(Transform::IDENTITY, |own, (above, _)| *above * own);
        let (axes, to_eye) =
            (playing.orientation.matrix(), eye.position - parent.transform_point(transform.translation));
        let to_own = axes.transpose() * Mat3::from_quat(parent.rotation.inverse());
        let turn = playing.sprite.facing(to_own * to_eye, to_own * (eye.rotation * Vec3::Y));
        let turned = Transform::from_matrix(Mat4::from_mat3(
            axes * Mat3::from_quat(turn) * Mat3::from_diagonal(playing.sprite.size.extend(1.0)),
        ));
        transform.set_if_neq(turned.with_translation(transform.translation));
    }
}
