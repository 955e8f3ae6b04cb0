//! The UI's colours and small parts. Each part is a function that returns a bundle.

use bevy::asset::uuid_handle;
use bevy::input_focus::AutoFocus;
use bevy::picking::hover::Hovered;
use bevy::prelude::*;
use bevy::text::{EditableText, EditableTextFilter, TextCursorStyle, TextEdit};
use bevy::ui_widgets::{Activate, Button, ScrollArea, observe};

use crate::edit::Edit;
use crate::game::input::{AcceptedCharacters, Action};
use crate::game::screen::Screen;
use crate::game::session::SessionLink;

pub(crate) const INK: Color = Color::srgb(0.24, 0.19, 0.16);
pub(crate) const FAINT: Color = Color::srgb(0.47, 0.41, 0.35);
pub(crate) const PAPER: Color = Color::srgb(0.985, 0.96, 0.91);
/// The background of plain buttons and key caps.
pub(crate) const WELL: Color = Color::srgb(0.93, 0.885, 0.81);
pub(crate) const GOLD: Color = Color::srgb(0.97, 0.79, 0.33);
pub(crate) const ACCENT: Color = Color::srgb(0.75, 0.29, 0.19);
/// The background for light text that is shown over the scene.
pub(crate) const SMOKE: Color = Color::srgba(0.1, 0.08, 0.07, 0.84);

const BOLD: Handle<Font> = uuid_handle!("6f1c0a52-83d4-4b6e-9a41-0b7c5e2d9201");

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PreStartup, load_fonts).add_systems(Update, tint_buttons.after(crate::game::step::Step::Show));
    app.add_systems(Update, keep_to_one_line.in_set(crate::game::step::Step::Show));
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

pub(crate) fn text(words: impl Into<String>, size: f32, colour: Color) -> impl Bundle {
    lettered(words, font(size), colour)
}

pub(crate) fn bold(words: impl Into<String>, size: f32, colour: Color) -> impl Bundle {
    lettered(words, TextFont { font: BOLD.into(), ..font(size) }, colour)
}

pub(crate) fn title(words: impl Into<String>) -> impl Bundle {
    bold(words, 22.0, INK)
}

pub(crate) fn note(words: impl Into<String>) -> impl Bundle {
    text(words, 14.0, FAINT)
}

/// A player's text on one line. Text beyond `most` characters is replaced by an ellipsis.
pub(crate) fn shortened(words: &str, most: usize) -> String {
    let kept: String = words.chars().take(most).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if words.chars().nth(most).is_some() { kept + "…" } else { kept }
}

pub(crate) fn row(gap: f32) -> Node {
    Node { column_gap: px(gap), row_gap: px(gap), align_items: AlignItems::Center, ..default() }
}

pub(crate) fn column(gap: f32) -> Node {
    Node { flex_direction: FlexDirection::Column, row_gap: px(gap), ..default() }
}

pub(crate) fn padded(node: Node, across: f32, down: f32) -> Node {
    Node {
        padding: UiRect::axes(px(across), px(down)),
        border_radius: BorderRadius::all(px(across.min(14.0) * 0.8)),
        ..node
    }
}

/// Covers the window and centres its children, without taking clicks.
pub(crate) fn centred() -> (Node, Pickable) {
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

/// A panel with a paper background, which scrolls if it is taller than the window.
pub(crate) fn card(width: f32, contents: impl Bundle) -> impl Bundle {
    let (max_width, max_height, overflow) = (percent(100), percent(100), Overflow::scroll_y());
    let node = Node { width: px(width), max_width, max_height, overflow, ..padded(column(0.0), 24.0, 0.0) };
    let inside = Node { flex_shrink: 0.0, padding: UiRect::vertical(px(20)), ..column(9.0) };
    (node, ScrollArea, BackgroundColor(PAPER), children![(inside, contents)])
}

/// Marks a root of the UI that stays in photo mode, and is hidden only while the picture is taken.
#[derive(Component)]
pub(crate) struct InPhotoMode;

/// Marks a root of the UI that belongs to the scene, and so is in the pictures that photo mode takes.
#[derive(Component)]
pub(crate) struct PartOfTheScene;

/// Marks the root of what a screen shows.
#[derive(Component)]
pub(crate) struct Overlay;

/// A card in front of the scene for as long as a screen lasts. A click outside the card closes the screen.
pub(crate) fn modal(screen: Screen, width: f32, contents: impl Bundle) -> impl Bundle {
    (BackgroundColor(Color::srgba(0.1, 0.07, 0.05, 0.4)), overlay(screen, AlignItems::Center, width, contents))
}

/// A card at the window's right edge that does not dim the scene, for a screen whose effect should be visible there.
pub(crate) fn aside(screen: Screen, width: f32, contents: impl Bundle) -> impl Bundle {
    overlay(screen, AlignItems::End, width, contents)
}

fn overlay(screen: Screen, align_items: AlignItems, width: f32, contents: impl Bundle) -> impl Bundle {
    let close = |click: On<Pointer<Click>>, mut next: ResMut<NextState<Screen>>| {
        if click.original_event_target() == click.entity && click.button == PointerButton::Primary {
            next.set(Screen::Scene);
        }
    };
    let padding = UiRect { bottom: px(if screen.has_hotbar() { 80 } else { 12 }), ..UiRect::all(px(12)) };
    let node = Node { align_items, padding, ..centred().0 };
    (Overlay, node, GlobalZIndex(1), DespawnOnExit(screen), observe(close), children![card(width, contents)])
}

/// A list that the wheel scrolls once it is taller than `height`.
pub(crate) fn scrolling(node: Node, height: f32) -> impl Bundle {
    (
        Node { max_height: px(height), overflow: Overflow::scroll_y(), padding: UiRect::right(px(13)), ..node },
        ScrollArea,
    )
}

/// The style of a button. Adding this component makes a node a button.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[require(Button, Hovered, Pointed, BackgroundColor, Outline)]
pub(crate) enum Look {
    Plain,
    /// The style for a button that is shown directly over the scene.
    Paper,
    /// The style for the button that most players will want.
    Primary,
    /// The style for the option that is in effect. It has a frame, so that colour is not the only sign.
    Chosen,
}

impl Look {
    pub(crate) fn chosen_if(is_chosen: bool) -> Self {
        if is_chosen { Self::Chosen } else { Self::Plain }
    }
}

/// Whether a button is pointed at, and by what.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Pointed {
    #[default]
    Not,
    ByMouse,
    /// The button is marked with the arrow keys or a gamepad.
    ByKeys,
}

pub(crate) fn button(label: impl Into<String>, look: Look) -> impl Bundle {
    let label = label.into();
    named_button(label.clone(), label, look)
}

/// A button with a `name` that differs from its label, for when the label alone does not say what the button is for.
pub(crate) fn named_button(name: String, label: impl Into<String>, look: Look) -> impl Bundle {
    let node = Node {
        justify_content: JustifyContent::Center,
        flex_grow: 1.0,
        flex_shrink: 0.0,
        ..padded(row(8.0), 12.0, 8.0)
    };
    (Name::new(name), look, node, children![text(label, 17.0, INK)])
}

/// A button that does what Esc does.
pub(crate) fn back(label: &str, look: Look) -> impl Bundle {
    (button(label, look), sends(Action::Escape))
}

pub(crate) fn cancel() -> impl Bundle {
    back("Cancel", Look::Plain)
}

/// Makes a button lead to a screen.
pub(crate) fn opens(screen: Screen) -> impl Bundle {
    observe(move |_: On<Activate>, mut next: ResMut<NextState<Screen>>| next.set(screen))
}

/// Makes a button send a message.
pub(crate) fn sends<M: Message + Clone>(message: M) -> impl Bundle {
    observe(move |_: On<Activate>, mut messages: MessageWriter<M>| {
        messages.write(message.clone());
    })
}

/// Makes a button ask the session for an edit.
pub(crate) fn requests(edit: Edit) -> impl Bundle {
    observe(move |_: On<Activate>, mut link: ResMut<SessionLink>| {
        link.send(edit.clone());
    })
}

/// A square picture.
pub(crate) fn picture(image: Handle<Image>, side: f32) -> impl Bundle {
    (ImageNode::new(image), Node { width: px(side), height: px(side), ..default() }, Pickable::IGNORE)
}

/// A one-line text field that takes the keyboard focus at once. Its initial text is selected, so typing replaces it.
pub(crate) fn field(start: &str) -> impl Bundle + use<> {
    field_of(250, &shortened(start, 249), |_| true)
}

/// A text field that accepts only the characters for which `takes` is true. Other keys keep their usual actions.
pub(crate) fn field_for(most: usize, takes: fn(char) -> bool, start: &str) -> impl Bundle + use<> {
    field_of(most, start, takes)
}

/// A text field that is long enough for any path or invite.
pub(crate) fn long_field(start: &str) -> impl Bundle + use<> {
    field_of(4096, start, |_| true)
}

/// Returns the text of the screen's field one frame after Enter is pressed. The delay lets the field take in every
/// letter that was typed before Enter.
pub(crate) fn submitted(
    mut actions: MessageReader<Action>,
    fields: Query<&EditableText>,
    mut confirmed: Local<bool>,
) -> Option<String> {
    let was_confirmed = std::mem::replace(&mut *confirmed, actions.read().any(|action| *action == Action::Confirm));
    fields.single().ok().filter(|_| was_confirmed).map(|field| field.value().to_string().trim().to_owned())
}

fn field_of(most: usize, start: &str, takes: fn(char) -> bool) -> impl Bundle + use<> {
    let mut editable = EditableText { max_characters: Some(most), ..EditableText::new(start) };
    editable.queue_edit(TextEdit::SelectAll);
    let cursor = TextCursorStyle { color: INK, selection_color: GOLD, ..default() };
    let node = Node { border: px(2).all(), flex_grow: 1.0, ..padded(default(), 10.0, 6.0) };
    let look =
        (BackgroundColor(Color::WHITE), BorderColor::all(GOLD), font(17.0), TextColor(INK), TextLayout::no_wrap());
    (editable, AcceptedCharacters(takes), EditableTextFilter::new(takes), cursor, AutoFocus, node, look)
}

/// Text that is pasted often ends in a line break, after which a field would show only the empty line.
fn keep_to_one_line(mut field: Single<&mut EditableText, Changed<EditableText>>) {
    let text = field.value().to_string();
    if text.contains(['\r', '\n']) {
        field.queue_edit(TextEdit::SelectAll);
        field.queue_edit(TextEdit::Insert(
            Vec::from_iter(text.split(['\r', '\n']).filter(|line| !line.is_empty())).join(" ").into(),
        ));
    }
}

/// A key or a mouse button, as it is named in a hint.
pub(crate) fn key_cap(name: &str) -> impl Bundle + use<> {
    (
        Node { flex_shrink: 0.0, ..padded(default(), 6.0, 1.0) },
        BackgroundColor(WELL),
        Pickable::IGNORE,
        children![bold(name.to_owned(), 13.0, INK)],
    )
}

/// A key and its meaning.
pub(crate) fn hint<M: Into<String>>(key: &str, meaning: M, size: f32, colour: Color) -> impl Bundle + use<M> {
    (row(6.0), Pickable::IGNORE, children![key_cap(key), text(meaning, size, colour)])
}

/// A row for chips that spans the window. A box that fitted them tightly would sometimes round to too small a width.
pub(crate) fn chips() -> impl Bundle {
    (Node { width: percent(100), justify_content: JustifyContent::Center, ..wrapping(4.0) }, Pickable::IGNORE)
}

/// A small dark label for light contents that are shown over the scene.
pub(crate) fn chip(contents: impl Bundle) -> impl Bundle {
    let node = Node { min_height: px(28), border_radius: BorderRadius::all(px(8)), ..padded(row(0.0), 7.0, 4.0) };
    (node, BackgroundColor(SMOKE), Pickable::IGNORE, children![contents])
}

/// A row that wraps onto further lines when it is full.
pub(crate) fn wrapping(gap: f32) -> Node {
    Node { flex_wrap: FlexWrap::Wrap, align_content: AlignContent::Start, ..row(gap) }
}

pub(crate) fn shown_if(is_shown: bool) -> Visibility {
    if is_shown { Visibility::Inherited } else { Visibility::Hidden }
}

/// Shows or hides a node. Unlike a node hidden by `Visibility`, this node takes no room in the layout while hidden.
pub(crate) fn display_if(mut node: Mut<Node>, is_shown: bool) {
    node.reborrow().map_unchanged(|node| &mut node.display).set_if_neq(if is_shown {
        Display::Flex
    } else {
        Display::None
    });
}

type ButtonChanged = Or<(Changed<Pointed>, Changed<Look>)>;

fn tint_buttons(mut buttons: Query<(&Look, &Pointed, &mut BackgroundColor, &mut Outline), ButtonChanged>) {
    for (look, pointed, mut background, mut outline) in &mut buttons {
        let colour = match look {
            Look::Plain => WELL,
            Look::Paper => PAPER,
            Look::Primary | Look::Chosen => GOLD,
        };
        background.0 = if *pointed == Pointed::Not { colour } else { colour.mix(&GOLD, 0.45).darker(0.03) };
        *outline = match (pointed, look) {
            (Pointed::ByKeys, _) => Outline::new(px(4), px(-4), ACCENT),
            (_, Look::Chosen) => Outline::new(px(2), px(-2), INK),
            _ => Outline::new(px(0), px(0), Color::NONE),
        };
    }
}
