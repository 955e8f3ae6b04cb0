//! A bar at the edge of whatever has more in it than shows, which says how much and where.

use bevy::prelude::*;
use bevy::ui::IgnoreScroll;
use bevy::ui_widgets::ScrollArea;

use super::widgets::{FAINT, display_if};
use crate::game::Step;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show.after(Step::Show));
}

#[derive(Component)]
struct Thumb;

fn show(
    mut commands: Commands,
    areas: Query<(Entity, &ComputedNode, &Children), With<ScrollArea>>,
    mut thumbs: Query<&mut Node, With<Thumb>>,
) {
    for (area, node, children) in &areas {
        let (shown, all) = (node.size.y, node.content_size.y);
        let scrolls = all > shown + 2.0;
        match thumbs.iter_many_mut(children).fetch_next() {
            Some(mut thumb) => {
                let (top, height) =
                    (percent(2.0 + 96.0 * node.scroll_position.y / all.max(1.0)), percent(96.0 * shown / all.max(1.0)));
                if scrolls && (thumb.top, thumb.height) != (top, height) {
                    (thumb.top, thumb.height) = (top, height);
                }
                display_if(thumb, scrolls);
            }
            // A list loses its bar whenever it is filled again.
            None if scrolls => {
                let bar = Node {
                    position_type: PositionType::Absolute,
                    right: px(2),
                    width: px(5),
                    border_radius: BorderRadius::MAX,
                    ..default()
                };
                commands.spawn((
                    Thumb,
                    bar,
                    BackgroundColor(FAINT.with_alpha(0.7)),
                    IgnoreScroll(BVec2::TRUE),
                    ZIndex(1),
                    Pickable::IGNORE,
                    ChildOf(area),
                ));
            }
            None => {}
        }
    }
}
