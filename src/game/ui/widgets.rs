//! The UI's colours and small parts. Each part is a function that returns a bundle.

use bevy::asset::uuid_handle;
use bevy::input_focus::AutoFocus;
use bevy::picking::hover::Hovered;
use bevy::prelude::*;
use bevy::text::{EditableText, TextCursorStyle, TextEdit};
use bevy::ui_widgets::{Activate, Button, ScrollArea, observe};

use crate::game::input::Action;
use crate::game::screen::Screen;

pub(super) const INK: Color = Color::srgb(0.24, 0.19, 0.16);
pub(super) const FAINT: Color = Color::srgb(0.47, 0.41, 0.35);
pub(super) const PAPER: Color = Color::srgb(0.985, 0.96, 0.91);
pub(super) const WELL: Color = Color::srgb(0.93, 0.885, 0.81);
pub(super) const GOLD: Color = Color::srgb(0.97, 0.79, 0.33);
pub(super) const ACCENT: Color = Color::srgb(0.75, 0.29, 0.19);
/// Behind light text that stands over the scene.
pub(super) const SMOKE: Color = Color::srgba(0.1, 0.08, 0.07, 0.84);

const BOLD: Handle<Font> = uuid_handle!("6f1c0a52-83d4-4b6e-9a41-0b7c5e2d9201");

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreStartup, load_fonts).add_systems(PostUpdate, tint_buttons);
}

fn load_fonts(mut fonts: ResMut<Assets<Font>>) -> Result {
    fonts.insert(AssetId::default(), Font::from_bytes(notosans::REGULAR_TTF.to_vec()))?;
    Ok(fonts.insert(&BOLD, Font::from_bytes(notosans::BOLD_TTF.to_vec()))?)
}

fn font(size: f32) -> TextFont {
    TextFont { font_size: FontSize::Px(size), ..default() }
}

fn lettered(words: impl Into<String>, font: TextFont, colour: Color) -> impl Bundle {
    (
        Text::new(words),
        font,
        TextColor(colour),
        TextLayout { linebreak: LineBreak::WordOrCharacter, ..default() },
        Pickable::IGNORE,
    )
}

pub(super) fn text(words: impl Into<String>, size: f32, colour: Color) -> impl Bundle {
    lettered(words, font(size), colour)
}

pub(super) fn bold(words: impl Into<String>, size: f32, colour: Color) -> impl Bundle {
    lettered(words, TextFont { font: BOLD.into(), ..font(size) }, colour)
}

pub(super) fn title(words: impl Into<String>) -> impl Bundle {
    bold(words, 22.0, INK)
}

pub(super) fn note(words: impl Into<String>) -> impl Bundle {
    text(words, 14.0, FAINT)
}

/// A player's text on one line, and no longer than `most` characters.
pub(super) fn shortened(words: &str, most: usize) -> String {
    let kept: String = words.chars().take(most).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if words.chars().nth(most).is_some() { kept + "…" } else { kept }
}

pub(super) fn row(gap: f32) -> Node {
    Node { column_gap: px(gap), row_gap: px(gap), align_items: AlignItems::Center, ..default() }
}

pub(super) fn column(gap: f32) -> Node {
    Node { flex_direction: FlexDirection::Column, row_gap: px(gap), ..default() }
}

pub(super) fn padded(node: Node, across: f32, down: f32) -> Node {
    Node {
        padding: UiRect::axes(px(across), px(down)),
        border_radius: BorderRadius::all(px(across.min(14.0) * 0.8)),
        ..node
    }
}

/// Covers the window and centres its children, without taking clicks.
pub(super) fn centred() -> (Node, Pickable) {
    let (align_items, justify_content) = (AlignItems::Center, JustifyContent::Center);
    let node = Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        align_items,
        justify_content,
        ..column(0.0)
    };
    (node, Pickable::IGNORE)
}

pub(super) fn card(width: f32) -> impl Bundle {
    (Node { width: px(width), ..padded(column(9.0), 24.0, 20.0) }, BackgroundColor(PAPER))
}

/// A card in front of the scene for as long as a screen lasts. A click beside it closes it.
pub(super) fn modal(screen: Screen, width: f32, contents: impl Bundle) -> impl Bundle {
    let backdrop = Node { padding: UiRect::bottom(px(70)), ..centred().0 };
    (backdrop, BackgroundColor(Color::srgba(0.1, 0.07, 0.05, 0.4)), overlay(screen, width, contents))
}

/// The same at the window's edge, for a screen whose effect is to be seen in the scene.
pub(super) fn aside(screen: Screen, width: f32, contents: impl Bundle) -> impl Bundle {
    let padding = UiRect { right: px(16), bottom: px(60), ..default() };
    (Node { align_items: AlignItems::End, padding, ..centred().0 }, overlay(screen, width, contents))
}

fn overlay(screen: Screen, width: f32, contents: impl Bundle) -> impl Bundle {
    let close = |click: On<Pointer<Click>>, mut next: ResMut<NextState<Screen>>| {
        if click.original_event_target() == click.entity && click.button == PointerButton::Primary {
            next.set(Screen::Scene);
        }
    };
    (GlobalZIndex(1), DespawnOnExit(screen), observe(close), children![(card(width), contents)])
}

/// A list that the wheel scrolls once it is taller than `height`.
pub(super) fn scrolling(node: Node, height: f32) -> impl Bundle {
    (Node { max_height: px(height), overflow: Overflow::scroll_y(), ..node }, ScrollArea)
}

/// A button's colour while the cursor is elsewhere.
#[derive(Component, PartialEq)]
#[require(Button, Hovered, BackgroundColor)]
pub(super) struct Resting(pub Color);

pub(super) fn button(label: impl Into<String>, colour: Color) -> impl Bundle {
    let label = label.into();
    named_button(label.clone(), label, colour)
}

/// A button whose label alone does not say what it is for.
pub(super) fn named_button(name: String, label: impl Into<String>, colour: Color) -> impl Bundle {
    let node = Node {
        justify_content: JustifyContent::Center,
        flex_grow: 1.0,
        flex_shrink: 0.0,
        ..padded(row(8.0), 12.0, 8.0)
    };
    (Name::new(name), Resting(colour), node, children![text(label, 17.0, INK)])
}

pub(super) fn cancel() -> impl Bundle {
    (button("Cancel", WELL), opens(Screen::Scene))
}

/// Makes a button lead to a screen.
pub(super) fn opens(screen: Screen) -> impl Bundle {
    observe(move |_: On<Activate>, mut next: ResMut<NextState<Screen>>| next.set(screen))
}

/// Makes a button send a message.
pub(super) fn sends<M: Message + Clone>(message: M) -> impl Bundle {
    observe(move |_: On<Activate>, mut messages: MessageWriter<M>| _ = messages.write(message.clone()))
}

/// A line to type in, which takes the keyboard at once. Typing replaces what it starts with.
pub(super) fn field(start: &str) -> impl Bundle + use<> {
    field_of(80, start)
}

/// An empty one that is long enough for any path.
pub(super) fn long_field() -> impl Bundle {
    field_of(4096, "")
}

/// What the screen's field holds, when Enter is pressed. It waits a frame, until the field has taken in
/// every letter that was typed before.
pub(super) fn submitted(
    mut actions: MessageReader<Action>,
    fields: Query<&EditableText>,
    mut confirmed: Local<bool>,
) -> Option<String> {
    let was_confirmed = std::mem::replace(&mut *confirmed, actions.read().any(|action| *action == Action::Confirm));
    fields.single().ok().filter(|_| was_confirmed).map(|field| field.value().to_string().trim().to_owned())
}

fn field_of(most: usize, start: &str) -> impl Bundle + use<> {
    let mut editable = EditableText { max_characters: Some(most), ..EditableText::new(start) };
    editable.queue_edit(TextEdit::SelectAll);
    let cursor = TextCursorStyle { color: INK, selection_color: GOLD, ..default() };
    let node = Node { border: px(2).all(), flex_grow: 1.0, ..padded(default(), 10.0, 6.0) };
    let look =
        (BackgroundColor(Color::WHITE), BorderColor::all(GOLD), font(17.0), TextColor(INK), TextLayout::no_wrap());
    (editable, cursor, AutoFocus, node, look)
}

/// A key or a mouse button, as it is named in a hint.
pub(super) fn key_cap(name: &str) -> impl Bundle + use<> {
    (
        Node { flex_shrink: 0.0, ..padded(default(), 6.0, 1.0) },
        BackgroundColor(WELL),
        Pickable::IGNORE,
        children![bold(name.to_owned(), 13.0, INK)],
    )
}

type Touched = Or<(Changed<Hovered>, Changed<Resting>)>;

fn tint_buttons(mut buttons: Query<(&Resting, &Hovered, &mut BackgroundColor), Touched>) {
    for (Resting(colour), hovered, mut background) in &mut buttons {
        background.0 = if hovered.get() { colour.mix(&GOLD, 0.45).darker(0.03) } else { *colour };
    }
}
