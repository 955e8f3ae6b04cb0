//! Notices when the UI has stopped changing, and where on the screen it is.

use bevy::math::Affine2;
use bevy::prelude::*;
use bevy::render::render_resource::PipelineCache;
use bevy::render::{Extract, ExtractSchedule, Render, RenderSystems};
use bevy::ui_render::{ExtractedUiItem, ExtractedUiNodes};

/// A change can take this many frames to reach the screen, while a new image is uploaded.
const FRAMES_TO_SETTLE: u32 = 3;

pub(super) fn set_up(renderer: &mut SubApp) {
    renderer.init_resource::<UiWatch>().add_systems(ExtractSchedule, watch_images);
    renderer.add_systems(Render, watch_nodes.in_set(RenderSystems::Queue));
}

/// The game's UI is all plain nodes and text. Box shadows, gradients and sliced images would have to be watched too.
#[derive(Resource, Default)]
pub(super) struct UiWatch {
    patches: Vec<Patch>,
    unchanged_frames: u32,
}

impl UiWatch {
    pub(super) fn is_still(&self) -> bool {
        self.unchanged_frames >= FRAMES_TO_SETTLE
    }

    /// Rectangles of pixels that cover all of the UI. They may overlap.
    pub(super) fn areas(&self) -> impl Iterator<Item = Rect> {
        self.patches.iter().map(|patch| {
            let reach = patch.transform.matrix2.abs() * patch.source.size() / 2.0;
            Rect::from_center_half_size(patch.transform.translation, reach)
        })
    }
}

/// One node or one glyph, with all that decides its pixels.
#[derive(Clone, Copy, PartialEq)]
struct Patch {
    transform: Affine2,
    /// The part of the image that is shown, whose size is also the patch's.
    source: Rect,
    image: AssetId<Image>,
    colour: LinearRgba,
    clip: Option<Rect>,
    depth: f32,
    edges: Option<(ResolvedBorderRadius, BorderRect)>,
}

fn watch_images(mut events: Extract<MessageReader<AssetEvent<Image>>>, mut watch: ResMut<UiWatch>) {
    let is_shown = |event: &AssetEvent<Image>| match *event {
        AssetEvent::Added { id } | AssetEvent::Modified { id } => watch.patches.iter().any(|patch| patch.image == id),
        _ => false,
    };
    if events.read().filter(|event| is_shown(event)).count() > 0 {
        watch.unchanged_frames = 0;
    }
}

fn watch_nodes(ui: Res<ExtractedUiNodes>, pipelines: Res<PipelineCache>, mut watch: ResMut<UiWatch>) {
    let mut patches = Vec::with_capacity(watch.patches.len());
    for node in &ui.uinodes {
        let (image, clip, depth) = (node.image, node.clip, node.z_order);
        let patch = |transform, source, colour, edges| Patch { transform, source, image, colour, clip, depth, edges };
        match &node.item {
            &ExtractedUiItem::Node { color, rect, border_radius, border, .. } => {
                patches.push(patch(node.transform, rect, color, Some((border_radius, border))));
            }
            ExtractedUiItem::Glyphs { range } => patches.extend(ui.glyphs[range.clone()].iter().map(|glyph| {
                patch(node.transform * Affine2::from_translation(glyph.translation), glyph.rect, glyph.color, None)
            })),
        }
    }
    // Nothing is drawn by a pipeline that is still being compiled.
    let is_unchanged = patches == watch.patches && pipelines.waiting_pipelines().next().is_none();
    *watch =
        UiWatch { patches, unchanged_frames: if is_unchanged { watch.unchanged_frames.saturating_add(1) } else { 0 } };
}
