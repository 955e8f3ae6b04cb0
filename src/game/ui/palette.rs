//! The workshop's colours and any other, from anywhere.

use bevy::prelude::*;
use bevy::ui_widgets::{Activate, observe};

use super::picker::picker;
use super::widgets::*;
use crate::catalog::Colour;
use crate::game::hand::Hand;
use crate::game::input::{Action, Bindings, Device};
use crate::game::screen::Screen;
use crate::game::workshop::PALETTE;
use crate::game::yard::Yard;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Palette), spawn);
}

fn paints(paint: Option<Colour>) -> impl Bundle {
    observe(move |_: On<Activate>, mut hand: ResMut<Hand>, yard: Res<Yard>, mut screen: ResMut<NextState<Screen>>| {
        hand.set_paint(paint, yard.build().catalog());
        screen.set(Screen::Scene);
    })
}

fn spawn(mut commands: Commands, hand: Res<Hand>, bindings: Res<Bindings>) {
    let mixing =
        if bindings.device == Device::Gamepad { " The right stick mixes a shade, and with LB a hue." } else { "" };
    let chosen = hand.paint();
    let swatch = move |(name, colour @ Colour([r, g, b])): (&'static str, Colour)| {
        let patch = (
            Node { width: px(64), height: px(48), ..padded(default(), 10.0, 0.0) },
            BackgroundColor(Color::srgb_u8(r, g, b)),
        );
        let node = Node { align_items: AlignItems::Center, ..padded(column(2.0), 7.0, 6.0) };
        let look = Look::chosen_if(chosen == Some(colour));
        (Name::new(name), look, node, paints(Some(colour)), children![patch, text(name, 12.0, INK)])
    };
    let swatches = (
        Node { width: px(416), flex_wrap: FlexWrap::Wrap, ..row(6.0) },
        Children::spawn(SpawnIter(PALETTE.into_iter().map(swatch))),
    );
    let buttons = children![
        (button("Each kind's own colour", Look::chosen_if(chosen.is_none())), paints(None)),
        (button("Use this colour", Look::Plain), sends(Action::Confirm)),
    ];
    let contents = children![
        title("Colours"),
        (row(18.0), children![swatches, picker(chosen.unwrap_or(PALETTE[0].1))]),
        (row(9.0), buttons),
        note(format!("For the brush, for new blocks, and for what is in your hand.{mixing}")),
    ];
    commands.spawn(modal(Screen::Palette, 740.0, contents));
}
