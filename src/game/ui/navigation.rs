//! Going through a screen's buttons with the arrow keys or a gamepad.
//!
//! The marked button is separate from Bevy's input focus, which stays with the screen's text field.

use bevy::ecs::system::SystemParam;
use bevy::math::FloatOrd;
use bevy::picking::hover::Hovered;
use bevy::prelude::*;
use bevy::ui_widgets::{Activate, ScrollArea, ScrollIntoView};

use super::widgets::{Look, Overlay, Pointed};
use crate::game::input::{Action, Bindings, Device};
use crate::game::screen::Screen;
use crate::game::step::Step;

pub(super) fn plugin(app: &mut App) {
    let forget = forget.run_if(state_changed::<Screen>.or_eager(on_message::<CursorMoved>));
    app.init_resource::<Marked>()
        .add_systems(Update, (forget, navigate, point).chain().after(Step::Listen).before(Step::Move));
}

/// The button that the keys have marked, and its position. If the screen is rebuilt, the button nearest to that
/// position is marked instead.
#[derive(Resource, Default)]
struct Marked(Option<(Entity, Vec2)>);

/// A button that can be marked, and where it is.
#[derive(Clone, Copy)]
struct Place {
    entity: Entity,
    look: Look,
    rect: Rect,
    /// The innermost scrolling list that contains the button.
    list: Option<Entity>,
    /// Whether the button is scrolled into view in that list.
    is_in_view: bool,
    /// How many scrolling lists contain the button.
    depth: usize,
}

#[derive(SystemParam)]
struct Layout<'w, 's> {
    buttons: Query<'w, 's, (Entity, &'static Look)>,
    nodes: Query<'w, 's, (&'static ComputedNode, &'static UiGlobalTransform)>,
    parents: Query<'w, 's, &'static ChildOf>,
    lists: Query<'w, 's, (), With<ScrollArea>>,
    overlays: Query<'w, 's, (), With<Overlay>>,
}

impl Layout<'_, '_> {
    fn rect(&self, entity: Entity) -> Option<Rect> {
        let (node, place) = self.nodes.get(entity).ok()?;
        Some(Rect::from_center_size(place.translation, node.size)).filter(|rect| !rect.is_empty())
    }

    /// The scrolling lists that contain an entity, from the innermost to the outermost.
    fn lists_around(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.parents.iter_ancestors(entity).filter(|&above| self.lists.contains(above))
    }

    fn places(&self) -> Vec<Place> {
        let place = |(entity, &look): (Entity, &Look)| {
            let (rect, list) = (self.rect(entity)?, self.lists_around(entity).next());
            let is_in_view = list.and_then(|list| self.rect(list)).is_none_or(|view| view.contains(rect.center()));
            self.overlays.contains(self.parents.root_ancestor(entity)).then_some(Place {
                entity,
                look,
                rect,
                list,
                is_in_view,
                depth: self.lists_around(entity).count(),
            })
        };
        self.buttons.iter().filter_map(place).collect()
    }
}

/// The nearest button in a direction. A button that is scrolled out of view can be reached only from inside its list.
fn next(from: Place, direction: Vec2, places: &[Place]) -> Option<Place> {
    let cost = |to: &Place| {
        let apart = to.rect.center() - from.rect.center();
        let gaps = apart.abs() - (to.rect.size() + from.rect.size()) / 2.0;
        let (ahead, aside) = (gaps.dot(direction.abs()), gaps.dot(direction.perp().abs()));
        let is_on_the_way = apart.dot(direction) > 0.0 && ahead > -0.3 * from.rect.size().min_element();
        // The small bias breaks a tie in favour of the button to the left or above.
        let distance = ahead + 3.0 * aside.max(0.0) + 0.05 * (apart + 4.0).perp_dot(direction).abs();
        // Moving up or down visits the rest of a list before leaving it.
        let leaves_list = from.depth > to.depth && direction.y != 0.0;
        (is_on_the_way && (to.is_in_view || to.list == from.list || to.depth < from.depth))
            .then_some((leaves_list, FloatOrd(distance)))
    };
    places.iter().filter_map(|place| Some((cost(place)?, *place))).min_by_key(|(cost, _)| *cost).map(|(_, place)| place)
}

/// The button to mark first: the nearest to `near` if that is given, or else a highlighted button, or else the top one.
fn first(near: Option<Vec2>, places: &[Place]) -> Option<Place> {
    let rank = |place: &&Place| match near {
        Some(near) => (false, FloatOrd(place.rect.center().distance(near))),
        None => (place.look == Look::Plain, FloatOrd(place.rect.min.y + place.rect.min.x / 100.0)),
    };
    places.iter().filter(|place| place.is_in_view).min_by_key(rank).copied()
}

fn forget(mut marked: ResMut<Marked>) {
    marked.0 = None;
}

fn navigate(
    mut commands: Commands,
    mut actions: MessageReader<Action>,
    layout: Layout,
    bindings: Res<Bindings>,
    mut marked: ResMut<Marked>,
) {
    let action = actions.read().copied().find(|action| matches!(action, Action::Navigate(_) | Action::Choose));
    let is_wanted =
        marked.0.is_some() || bindings.device == Device::Gamepad || matches!(action, Some(Action::Navigate(_)));
    let places = if is_wanted && !layout.overlays.is_empty() { layout.places() } else { Vec::new() };
    let known = marked.0.and_then(|(entity, _)| places.iter().find(|place| place.entity == entity)).copied();
    let mut here = known.or_else(|| first(marked.0.map(|(_, near)| near), &places));
    match (action, here) {
        (Some(Action::Navigate(direction)), Some(from)) if known.is_some() => {
            let to = next(from, direction.as_vec2(), &places).unwrap_or(from);
            for entity in [to.entity].into_iter().chain(layout.lists_around(to.entity)) {
                commands.trigger(ScrollIntoView { entity });
            }
            here = Some(to);
        }
        (Some(Action::Choose), Some(Place { entity, .. })) => commands.trigger(Activate { entity }),
        (Some(Action::Choose), None) => {
            commands.write_message(Action::Confirm);
        }
        _ => {}
    }
    marked.0 = here.map(|place| (place.entity, place.rect.center())).or(marked.0);
}

fn point(marked: Res<Marked>, mut buttons: Query<(Entity, &Hovered, &mut Pointed)>) {
    for (entity, hovered, mut pointed) in &mut buttons {
        pointed.set_if_neq(match marked.0 {
            Some((own, _)) if own == entity => Pointed::ByKeys,
            None if hovered.get() => Pointed::ByMouse,
            _ => Pointed::Not,
        });
    }
}
