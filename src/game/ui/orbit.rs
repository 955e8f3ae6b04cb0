//! The edges of the window, which in the orbit view lead to the previous and the next stop.

use bevy::picking::hover::Hovered;
use bevy::prelude::*;
use bevy::ui_widgets::Button;

use super::widgets::*;
use crate::game::Step;
use crate::game::input::Action;
use crate::game::viewpoint::Orbit;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, show.in_set(Step::Show));
}

#[derive(Component)]
#[require(Button, Hovered)]
struct Edge;

fn spawn(mut commands: Commands) {
    for (name, step, arrow, key) in [("Previous stop", -1, "‹", "A"), ("Next stop", 1, "›", "D")] {
        let (left, right) = if step < 0 { (px(0), Val::Auto) } else { (Val::Auto, px(0)) };
        let strip = Node { left, right, width: px(56), ..centred().0 };
        let tab = Node { align_items: AlignItems::Center, ..padded(column(0.0), 12.0, 6.0) };
        let contents =
            children![(tab, BackgroundColor(PAPER), Pickable::IGNORE, children![bold(arrow, 30.0, INK), note(key)])];
        commands.spawn((Edge, Name::new(name), strip, sends(Action::Stop(step)), contents));
    }
}

fn show(orbit: Res<Orbit>, mut edges: Query<(&mut Visibility, &mut BackgroundColor, &Hovered), With<Edge>>) {
    for (mut visibility, mut background, hovered) in &mut edges {
        visibility.set_if_neq(if orbit.is_on() { Visibility::Inherited } else { Visibility::Hidden });
        background.set_if_neq(BackgroundColor(if hovered.get() { PAPER.with_alpha(0.25) } else { Color::NONE }));
    }
}
