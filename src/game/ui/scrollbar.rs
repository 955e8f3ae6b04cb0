//! Gives every scrolling area one of Bevy's scrollbars, for as long as it holds more than it shows.

use bevy::picking::hover::Hovered;
use bevy::prelude::*;
use bevy::ui::IgnoreScroll;
use bevy::ui_widgets::{ControlOrientation, ScrollArea, Scrollbar, ScrollbarDragState, ScrollbarThumb};

use super::widgets::{FAINT, display_if};
use crate::game::step::Step;

const WIDTH: f32 = 8.0;
const SHORTEST_THUMB: f32 = 28.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (add_or_hide, tint_thumbs).after(Step::Show));
}

fn add_or_hide(
    mut commands: Commands,
    areas: Query<(Entity, &ComputedNode, &Children), With<ScrollArea>>,
    mut bars: Query<&mut Node, With<Scrollbar>>,
) {
    for (area, node, children) in &areas {
        let overflows = node.content_size.y > node.size.y + 2.0;
        match bars.iter_many_mut(children).fetch_next() {
            Some(bar) => display_if(bar, overflows),
            // The bar is one of a list's children, so it is despawned whenever the list is filled again.
            None if overflows => {
                commands.spawn((scrollbar(area), ChildOf(area)));
            }
            None => {}
        }
    }
}

fn scrollbar(area: Entity) -> impl Bundle {
    let (position_type, margin) = (PositionType::Absolute, px(6));
    let track = Node { position_type, right: px(0), top: margin, bottom: margin, width: px(WIDTH), ..default() };
    let thumb = ScrollbarThumb { border_radius: BorderRadius::MAX, ..default() };
    (
        Scrollbar::new(area, ControlOrientation::Vertical, SHORTEST_THUMB),
        track,
        IgnoreScroll(BVec2::TRUE),
        ZIndex(1),
        children![(thumb, Hovered::default())],
    )
}

fn tint_thumbs(mut thumbs: Query<(&Hovered, &ScrollbarDragState, &mut BackgroundColor)>) {
    for (hovered, drag, mut background) in &mut thumbs {
        let alpha = if hovered.get() || drag.dragging { 1.0 } else { 0.6 };
        background.set_if_neq(BackgroundColor(FAINT.with_alpha(alpha)));
    }
}
