//! Renders one picture of a build, with no window and no player.

use std::time::Duration;

use bevy::camera::RenderTarget;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap};
use bevy::prelude::*;
use bevy::render::camera::CameraRenderGraph;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::render::{RenderApp, RenderPlugin};
use bevy::window::ExitCondition;

use super::camera::Viewpoint;
use super::engine::{self, EngineError};
use super::player::Body;
use super::preferences::Preferences;
use super::scene::{self, Clearing, PhotoSetup, SceneView, Sections, SunShadows};
use super::session::WaitInFrame;
use super::{notice, session, step};
use crate::build::{Build, Hour};
use crate::edit::Past;
use crate::files::{Document, Graphics, SavedView, Settings};
use crate::mesh::View;
use crate::rules::carry::Eye;
use crate::rules::house;
use crate::session::StartedSession;
use crate::space::{Bounds, CellBox, Side};

const FOV: f32 = 30_f32.to_radians();
/// How much of the picture's width or height the build takes.
const FILL: f32 = 0.88;
/// How many frames to run before capturing. Meshes, materials and pipelines reach the renderer one frame apart.
const WARM_UP_FRAMES: usize = 4;

/// The camera's render schedule in those frames. Everything is made ready for it, and it is empty.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct DrawNothing;

#[derive(Resource)]
struct CapturedImage(Image);

/// All that decides how a build is pictured.
pub(crate) struct Shot {
    pub size: UVec2,
    pub standpoint: Standpoint,
    pub hour: Hour,
    pub preset: Graphics,
}

#[derive(Clone, Copy)]
pub(crate) enum Standpoint {
    /// Far enough away to see the whole build, with the camera turned by these angles in radians.
    Framing { yaw: f32, pitch: f32 },
    /// At the player's eye.
    Saved(SavedView),
}

/// Renders a build, and returns the picture's rows as red, green and blue bytes.
pub(crate) fn render(
    document: Document,
    Shot { size, standpoint, hour, preset }: Shot,
) -> Result<Vec<u8>, EngineError> {
    let (build, settings) = (&document.build, Settings::with(preset));
    let subject = build.reach().unwrap_or(build.cells()).bounds();
    let (eye, fov) = match standpoint {
        Standpoint::Framing { yaw, pitch } => {
            let rotation = Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0);
            (framed(outline(build), rotation, size.x as f32 / size.y as f32), FOV)
        }
        Standpoint::Saved(view) => (Body::at(view, build).eye(), f32::from(settings.field_of_view).to_radians()),
    };
    let mut app = start_without_a_window()?;

    app.add_plugins((step::plugin, notice::plugin, session::plugin, scene::plugin));
    app.insert_resource(Viewpoint { eye, fov, ..default() }).insert_resource(Preferences(settings));
    app.insert_resource(SceneView(View { eye, fov, size }));
    if let Standpoint::Framing { .. } = standpoint {
        app.insert_resource(Clearing(eye.position));
    }
    // The first frame waits for the light, so that nothing is meshed twice.
    app.insert_resource(WaitInFrame(Duration::from_secs(600)));
    app.insert_resource(DirectionalLightShadowMap { size: 4096 });
    session::start(
        app.world_mut(),
        StartedSession::start(document.build, &Past::default(), &[], |_| ()),
        document.pose,
    );
    app.insert_resource(PhotoSetup { hour, ..default() });
    engine::run_systems_in_turn(&mut app);
    app.finish();
    app.cleanup();

    // The camera has nothing to draw to until every section is meshed.
    app.update();
    while app.world().resource::<Sections>().pending() > 0 || app.world().resource::<SunShadows>().is_pending() {
        std::thread::sleep(Duration::from_millis(2));
        app.update();
    }
    let world = app.world_mut();
    let camera = world.query_filtered::<Entity, With<Camera3d>>().single(world).map_err(|_| EngineError::NoPicture)?;
    world.entity_mut(camera).insert((
        Transform::from_translation(eye.position).with_rotation(eye.rotation),
        Projection::from(PerspectiveProjection {
            fov,
            near: View::NEAR,
            far: 5000.0 + eye.position.length(),
            ..default()
        }),
    ));
    if let Standpoint::Framing { .. } = standpoint {
        fit_shadows(world, eye, subject).ok_or(EngineError::NoPicture)?;
    }
    capture(&mut app, camera, size).ok_or(EngineError::NoPicture)
}

/// Draws one frame, and returns its pixels.
fn capture(app: &mut App, camera: Entity, size: UVec2) -> Option<Vec<u8>> {
    let target =
        app.world_mut().add_asset(Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None));
    let drawing = app.world().get::<CameraRenderGraph>(camera)?.clone();
    app.get_sub_app_mut(RenderApp)?.init_schedule(DrawNothing);
    app.world_mut()
        .entity_mut(camera)
        .insert((RenderTarget::Image(target.clone().into()), CameraRenderGraph::new(DrawNothing)));
    (0..WARM_UP_FRAMES).for_each(|_| app.update());
    app.world_mut().entity_mut(camera).insert(drawing);

    let keep = |captured: On<ScreenshotCaptured>, mut commands: Commands| {
        commands.insert_resource(CapturedImage(captured.image.clone()))
    };
    app.world_mut().spawn(Screenshot::image(target)).observe(keep);
    app.update();
    app.world_mut().get_mut::<Camera>(camera)?.is_active = false;
    let taken = (0..100).find_map(|_| {
        app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely()).ok()?;
        app.update();
        app.world_mut().remove_resource::<CapturedImage>()
    });
    Some(taken?.0.try_into_dynamic().ok()?.to_rgb8().into_raw())
}

fn start_without_a_window() -> Result<App, EngineError> {
    let windows = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let plugins =
        engine::plugins().set(windows).set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
    engine::start(engine::without_a_player(plugins).disable::<PipelinedRenderingPlugin>())
}

/// Spends the high preset's shadow maps on `subject`, which is far from the eye.
fn fit_shadows(world: &mut World, eye: Eye, subject: Bounds) -> Option<()> {
    let (distance, radius) = (eye.position.distance(subject.centre()), subject.size().length() / 2.0);
    let shadows = CascadeShadowConfigBuilder {
        num_cascades: 2,
        minimum_distance: (distance - 2.0 * radius).max(0.1),
        first_cascade_far_bound: distance + 1.5 * radius,
        maximum_distance: 3.0 * distance + 60.0,
        ..default()
    };
    let sun = world.query_filtered::<Entity, With<DirectionalLight>>().single(world).ok()?;
    world.entity_mut(sun).insert(shadows.build());
    Some(())
}

/// The boxes that must be in the picture: every block, the roofs of houses, and the ground if the build is empty.
fn outline(build: &Build) -> impl Iterator<Item = Bounds> {
    let roofs = house::starting_in(build, build.cells()).map(|block| house::above(block.at));
    let ground = (build.count() == 0).then(|| build.cells().beside(Side::Down));
    build.blocks().map(|block| block.room(build.catalog())).chain(roofs).chain(ground).map(CellBox::bounds)
}

/// The nearest eye with this rotation that has every box in view, with equal margins on opposite sides.
fn framed(boxes: impl Iterator<Item = Bounds>, rotation: Quat, aspect: f32) -> Eye {
    let slope = Vec2::new(aspect, 1.0) * (FOV / 2.0).tan() * FILL;
    // These are the outward normals of the view's four sides. Each side is moved out until it clears every box.
    let outwards =
        [Vec3::X.with_z(slope.x), Vec3::Y.with_z(slope.y), Vec3::NEG_X.with_z(slope.x), Vec3::NEG_Y.with_z(slope.y)];
    let normals = outwards.map(|normal| rotation * normal);
    let reach = |bounds: Bounds| {
        Vec4::from(normals.map(|normal| normal.dot(bounds.centre()) + normal.abs().dot(bounds.size() / 2.0)))
    };
    let planes = boxes.map(reach).fold(Vec4::MIN, Vec4::max);
    let (high, low) = (planes.xy(), -planes.zw());
    let position = rotation * high.midpoint(low).extend(((high - low) / 2.0 / slope).max_element());
    Eye { position: position.with_y(position.y.max(0.2)), rotation }
}
