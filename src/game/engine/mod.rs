//! Starting Bevy, and saying plainly why it will not start.

mod lean;

use std::panic::{self, AssertUnwindSafe};

use bevy::app::{PanicHandlerPlugin, PluginGroupBuilder, TerminalCtrlCHandlerPlugin};
use bevy::audio::AudioPlugin;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::{DEFAULT_FILTER, Level, LogPlugin};
use bevy::prelude::*;
use bevy::window::WindowResizeConstraints;
use bevy::winit::{EventLoopProxyWrapper, WinitPlugin};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum EngineError {
    #[error(
        "there is no display to open a window on, so start Blockyard from a desktop, or use `info`, `convert` or `render`"
    )]
    NoDisplay,
    #[error(
        "there is no graphics adapter to draw with, so install your GPU's driver or, without a GPU, Mesa's Vulkan drivers"
    )]
    NoAdapter,
    #[error("the graphics adapter gave no picture")]
    NoPicture,
    #[error("the game stopped early")]
    Stopped,
}

pub(super) fn plugins() -> PluginGroupBuilder {
    let window = Window {
        title: "Blockyard".to_owned(),
        name: Some("blockyard".to_owned()),
        resize_constraints: WindowResizeConstraints { min_width: 320.0, min_height: 240.0, ..default() },
        ..default()
    };
    // Closing waits for the last autosave: see `saving::exit`.
    let windows = WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() };
    // Having no sound device, no GPU or a bare X server is nothing to warn of, and having no driver has its own error.
    let filter = format!(
        "{DEFAULT_FILTER}bevy_audio=error,winit=error,bevy_render::renderer=error,wgpu_hal::vulkan::instance=off"
    );
    // The game itself tells the player what has become of a connection.
    let filter = filter + ",iroh=off,noq=off,netwatch=off";
    // The gizmos would warn that the 2D renderer has been left out.
    let filter = filter + ",bevy_gizmos_render=error";

    let plugins = DefaultPlugins.set(windows).set(LogPlugin { level: Level::WARN, filter, ..default() });
    let plugins = lean::without_unused_parts(plugins).disable::<PanicHandlerPlugin>();
    // Bevy's handler of Ctrl+C needs a frame. On Unix, `saving::signals` does without one.
    if cfg!(unix) { plugins.disable::<TerminalCtrlCHandlerPlugin>() } else { plugins }
}

#[cfg(any(test, feature = "bench"))]
pub(super) fn without_devices() -> PluginGroupBuilder {
    use bevy::render::RenderPlugin;
    use bevy::render::settings::WgpuSettings;

    let renderer = RenderPlugin { render_creation: WgpuSettings { backends: None, ..default() }.into(), ..default() };
    // With no renderer Bevy leaves this out, and then panics when an effect is taken off the camera.
    without_a_player(plugins().set(renderer)).add(bevy::render::sync_world::SyncWorldPlugin)
}

/// Leaves out the window, sound, gamepads and the terminal.
pub(super) fn without_a_player(plugins: PluginGroupBuilder) -> PluginGroupBuilder {
    let plugins = plugins.disable::<WinitPlugin>().disable::<AudioPlugin>().disable::<GilrsPlugin>();
    plugins.disable::<LogPlugin>().disable::<TerminalCtrlCHandlerPlugin>()
}

/// Makes an app from the engine's plugins.
///
/// Bevy panics if it finds no display or no adapter, and has no way to ask first. It opens the display before it
/// looks for an adapter, so how far it got tells which is missing.
pub(super) fn start(plugins: PluginGroupBuilder) -> Result<App, EngineError> {
    let needs_a_display = plugins.enabled::<WinitPlugin>();
    let (mut app, usual_hook) = (App::new(), panic::take_hook());
    panic::set_hook(Box::new(|_| {}));
    let started = panic::catch_unwind(AssertUnwindSafe(|| {
        app.add_plugins(plugins);
    }));
    panic::set_hook(usual_hook);
    match started {
        Ok(()) => Ok(app),
        Err(_) if needs_a_display && !app.world().contains_resource::<EventLoopProxyWrapper>() => {
            Err(EngineError::NoDisplay)
        }
        Err(_) => Err(EngineError::NoAdapter),
    }
}

/// The systems here are so short that handing them between threads costs more than it saves, and
/// takes cores from meshing and from a software renderer.
pub(super) fn run_systems_in_turn(app: &mut App) {
    // macOS allows a window's surface to be made only on the main thread. The renderer runs on another, and only the
    // multi-threaded executor sends that system back.
    let parts = app.sub_apps_mut();
    let others = parts.sub_apps.values_mut().filter(|_| !cfg!(target_os = "macos"));
    for part in std::iter::once(&mut parts.main).chain(others) {
        for (_, schedule) in part.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
}
