//! The hotbar's nine slots. They are drawn in front of the block browser, which the player uses to fill them.

use bevy::prelude::*;

use super::portraits::Portraits;
use super::{Hotbar, SLOTS};
use crate::game::hand::{ActiveTool, Source};
use crate::game::input::{Action, Bindings};
use crate::game::player::OfPlayer;
use crate::game::screen::Screen;
use crate::game::step::Step;
use crate::game::ui::widgets::*;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, (show, label, hide).in_set(Step::Show));
}

#[derive(Component)]
struct Slot(usize);

/// The text that names the key for a slot.
#[derive(Component)]
struct SlotKey(usize);

#[derive(Component)]
struct Bar;

fn spawn(mut commands: Commands) {
    let slot = |index: usize| {
        let number = Node { position_type: PositionType::Absolute, left: px(5), top: px(1), ..default() };
        let parts = children![picture(Handle::default(), 50.0), (SlotKey(index), bold("", 12.0, FAINT), number)];
        let node = Node { border_radius: BorderRadius::all(px(10)), ..padded(default(), 4.0, 4.0) };
        (Slot(index), Look::Paper, node, sends(Action::Slot(index)), parts)
    };
    let (node, pickable) = centred();
    let strip = Node { justify_content: JustifyContent::End, padding: UiRect::bottom(px(14)), ..node };
    let slots = Children::spawn(SpawnIter((0..SLOTS).map(slot)));
    commands.spawn((Bar, strip, pickable, GlobalZIndex(2), children![(row(5.0), slots)]));
}

fn show(
    hotbar: OfPlayer<&Hotbar>,
    tool: OfPlayer<&ActiveTool>,
    screen: Res<State<Screen>>,
    mut portraits: Portraits,
    mut slots: Query<(&Slot, &mut Look, &Children)>,
    mut pictures: Query<&mut ImageNode>,
) {
    let held = portraits
        .hand
        .held
        .as_ref()
        .filter(|held| held.source == Source::Refilled && (tool.carries() || tool.needs_material()))
        .and_then(|held| Some(held.group.single()?.kind));
    for (&Slot(index), mut look, children) in &mut slots {
        let kind = hotbar.kind(index, portraits.build.catalog());
        let is_lit = if *screen == Screen::Browser { index == hotbar.chosen } else { held.is_some() && held == kind };
        look.set_if_neq(if is_lit { Look::Chosen } else { Look::Paper });

        let image = kind.map_or(bevy::image::TRANSPARENT_IMAGE_HANDLE, |kind| portraits.of(kind));
        if let Some(mut picture) =
            pictures.iter_many_mut(children).fetch_next().filter(|picture| picture.image != image)
        {
            picture.image = image;
        }
    }
}

fn label(bindings: Res<Bindings>, mut keys: Query<(&SlotKey, &mut Text)>) {
    for (&SlotKey(index), mut text) in keys.iter_mut().filter(|_| bindings.is_changed()) {
        text.0 = bindings
            .names(Action::Slot(index), bindings.device)
            .next()
            .map(|name| shortened(&name, 6))
            .unwrap_or_default();
    }
}

fn hide(screen: Res<State<Screen>>, mut bar: Single<&mut Visibility, With<Bar>>) {
    bar.set_if_neq(shown_if(screen.has_hotbar()));
}
