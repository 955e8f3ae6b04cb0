//! Renders one picture of a build, with no window and no player.

use std::time::Duration;

use bevy::camera::RenderTarget;
use bevy::light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::ExitCondition;

use super::camera::Viewpoint;
use super::engine::{self, EngineError};
use super::player::Body;
use super::preferences::Preferences;
use super::scene::{self, Clearing, PhotoSetup, Sections, SunShadows};
use super::session::WaitInFrame;
use super::{notice, session, step};
use crate::build::{Build, Hour};
use crate::edit::Past;
use crate::files::{Document, Graphics, SavedView, Settings};
use crate::rules::carry::Eye;
use crate::rules::house;
use crate::session::SoloSession;
use crate::space::{Bounds, CellBox, Side};

const FOV: f32 = 30_f32.to_radians();
/// How much of the picture's width or height the build takes.
const FILL: f32 = 0.88;
/// How many frames to run before capturing. Meshes, materials and pipelines reach the renderer one frame apart.
const WARM_UP_FRAMES: usize = 4;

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
    if let Standpoint::Framing { .. } = standpoint {
        app.insert_resource(Clearing(eye.position));
    }
    // The first frame waits for the light, so that nothing is meshed twice.
    app.insert_resource(WaitInFrame(Duration::from_secs(600)))
        .insert_resource(DirectionalLightShadowMap { size: 4096 });
    session::start(app.world_mut(), SoloSession::start(document.build, &Past::default(), |_| ()), document.pose);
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
    let target = world.add_asset(Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None));
    place_camera(world, eye, fov, target.clone()).ok_or(EngineError::NoPicture)?;
    if let Standpoint::Framing { .. } = standpoint {
        fit_shadows(world, eye, subject).ok_or(EngineError::NoPicture)?;
    }
    (0..WARM_UP_FRAMES).for_each(|_| app.update());

    let keep = |captured: On<ScreenshotCaptured>, mut commands: Commands| {
        commands.insert_resource(CapturedImage(captured.image.clone()))
    };
    app.world_mut().spawn(Screenshot::image(target)).observe(keep);
    let taken = (0..100).find_map(|_| {
        app.update();
        app.world_mut().remove_resource::<CapturedImage>()
    });
    Ok(taken.and_then(|taken| taken.0.try_into_dynamic().ok()).ok_or(EngineError::NoPicture)?.to_rgb8().into_raw())
}

fn start_without_a_window() -> Result<App, EngineError> {
    let windows = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let plugins =
        engine::plugins().set(windows).set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
    engine::start(engine::without_a_player(plugins).disable::<PipelinedRenderingPlugin>())
}

/// Has the camera draw into `target`, from `eye`.
fn place_camera(world: &mut World, eye: Eye, fov: f32, target: Handle<Image>) -> Option<()> {
    let camera = world.query_filtered::<Entity, With<Camera3d>>().single(world).ok()?;
    world.entity_mut(camera).insert((
        RenderTarget::Image(target.into()),
        Transform::from_translation(eye.position).with_rotation(eye.rotation),
        Projection::from(PerspectiveProjection { fov, near: 0.05, far: 5000.0 + eye.position.length(), ..default() }),
    ));
    Some(())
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
