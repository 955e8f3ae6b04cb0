//! The screen on which the player chooses a colour, from the palette or with the picker.

mod picker;

use bevy::prelude::*;
use bevy::ui_widgets::{Activate, observe};
use picker::picker;

use crate::catalog::Colour;
use crate::game::hand::{Hand, PlayerHand};
use crate::game::input::{Action, Bindings, Device};
use crate::game::player::OfPlayer;
use crate::game::screen::Screen;
use crate::game::ui::widgets::*;

/// The colours of the palette and of the workshop's board, and their names.
pub(crate) const PALETTE: [(&str, Colour); 15] = [
    ("Brick red", Colour::hex(0xc8553d)),
    ("Orange", Colour::hex(0xee9a4d)),
    ("Yellow", Colour::hex(0xf0c75e)),
    ("Lime", Colour::hex(0xa9c46c)),
    ("Green", Colour::hex(0x5c9c66)),
    ("Teal", Colour::hex(0x58aaa0)),
    ("Sky blue", Colour::hex(0x8cc4e0)),
    ("Blue", Colour::hex(0x4f7cb8)),
    ("Violet", Colour::hex(0x9a7fbd)),
    ("Pink", Colour::hex(0xeba0a6)),
    ("Brown", Colour::hex(0x9a6d4b)),
    ("Sand", Colour::hex(0xdfc49a)),
    ("White", Colour::hex(0xf6f1e7)),
    ("Grey", Colour::hex(0xa3a7ab)),
    ("Charcoal", Colour::hex(0x464b54)),
];

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(picker::plugin).add_systems(OnEnter(Screen::Palette), spawn);
}

/// Makes a button choose a paint and close the screen. `None` gives each kind its own colour.
fn paints(paint: Option<Colour>) -> impl Bundle {
    observe(move |_: On<Activate>, mut hand: PlayerHand, mut screen: ResMut<NextState<Screen>>| {
        hand.set_paint(paint);
        screen.set(Screen::Scene);
    })
}

fn spawn(mut commands: Commands, hand: OfPlayer<&Hand>, bindings: Res<Bindings>) {
    let mixing = match bindings.device {
        Device::Gamepad => format!(
            " The {} mixes a shade, and with {} a hue.",
            bindings.sticks()[1].to_lowercase(),
            bindings.pad_shift_name()
        ),
        Device::Keyboard => String::new(),
    };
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
