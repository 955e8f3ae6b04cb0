//! An on-screen keyboard, for typing a name with a gamepad.

use bevy::prelude::*;
use bevy::text::{EditableText, TextEdit};
use bevy::ui_widgets::{Activate, observe};

use super::widgets::*;
use crate::game::input::{Bindings, Device};
use crate::game::step::Step;

const ROWS: [&str; 4] = ["1234567890", "abcdefghij", "klmnopqrst", "uvwxyz-'!."];

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, show.in_set(Step::Show));
}

#[derive(Component)]
struct Keyboard;

pub(crate) fn keyboard() -> impl Bundle {
    let key = |label: String, edit: TextEdit| {
        let node = Node {
            flex_grow: 1.0,
            flex_basis: px(0),
            justify_content: JustifyContent::Center,
            ..padded(default(), 8.0, 3.0)
        };
        let types = observe(move |_: On<Activate>, mut field: Single<&mut EditableText>| {
            // A letter typed at the start of the field, or over the whole selected name, becomes a capital.
            let is_first = field.editor().raw_selection().text_range().start == 0;
            field.queue_edit(match &edit {
                TextEdit::Insert(letter) if is_first => TextEdit::Insert(letter.to_uppercase().into()),
                edit => edit.clone(),
            });
        });
        (Name::new(label.clone()), Look::Plain, node, types, children![text(label, 16.0, INK)])
    };
    let letter = move |letter: char| key(letter.to_string(), TextEdit::Insert(letter.to_string().into()));
    let letters =
        ROWS.into_iter().map(move |letters| (row(4.0), Children::spawn(SpawnIter(letters.chars().map(letter)))));
    let last = children![key("Space".into(), TextEdit::Insert(" ".into())), key("Rub out".into(), TextEdit::Backspace)];
    (
        Keyboard,
        Node { display: Display::None, ..column(4.0) },
        Children::spawn((SpawnIter(letters), Spawn((row(4.0), last)))),
    )
}

fn show(bindings: Res<Bindings>, keyboard: Single<&mut Node, With<Keyboard>>) {
    display_if(keyboard.into_inner(), bindings.device == Device::Gamepad);
}
