//! The edges of the window, which in the orbit view lead to the previous and the next stop.

use bevy::picking::hover::Hovered;
use bevy::prelude::*;
use bevy::ui_widgets::Button;

use crate::game::input::{Action, Bindings};
use crate::game::player::{OfPlayer, View};
use crate::game::screen::Screen;
use crate::game::step::Step;
use crate::game::ui::widgets::*;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, (show, label).in_set(Step::Show));
}

#[derive(Component)]
#[require(Button, Hovered)]
struct Edge;

/// The text that names the key for the previous stop (−1) or the next stop (1).
#[derive(Component)]
struct KeyLabel(i8);

fn spawn(mut commands: Commands) {
    for (name, step, arrow) in [("Previous stop", -1, "‹"), ("Next stop", 1, "›")] {
        let (left, right) = if step < 0 { (px(0), Val::Auto) } else { (Val::Auto, px(0)) };
        let strip = Node { left, right, width: px(56), ..centred().0 };
        let tab = Node { align_items: AlignItems::Center, min_width: px(34), ..padded(column(0.0), 6.0, 6.0) };
        let contents = children![(
            tab,
            BackgroundColor(PAPER),
            Pickable::IGNORE,
            children![bold(arrow, 30.0, INK), (KeyLabel(step), note(""))]
        )];
        commands.spawn((Edge, Name::new(name), strip, sends(Action::Stop(step)), contents));
    }
}

fn show(
    view: OfPlayer<&View>,
    screen: Res<State<Screen>>,
    mut edges: Query<(&mut Visibility, &mut BackgroundColor, &Hovered), With<Edge>>,
) {
    for (mut visibility, mut background, hovered) in &mut edges {
        visibility.set_if_neq(shown_if(view.is_orbiting() && *screen == Screen::Scene));
        background.set_if_neq(BackgroundColor(if hovered.get() { PAPER.with_alpha(0.25) } else { Color::NONE }));
    }
}

fn label(bindings: Res<Bindings>, mut keys: Query<(&KeyLabel, &mut Text)>) {
    for (&KeyLabel(step), mut text) in keys.iter_mut().filter(|_| bindings.is_changed()) {
        text.0 = bindings.name(Action::Stop(step));
    }
}
