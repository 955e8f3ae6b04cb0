//! The colour picker, which has a square of shades, a bar of hues and a field for hex digits.

use bevy::prelude::*;
use bevy::text::{EditableText, TextEdit};
use bevy::ui::RelativeCursorPosition;
use bevy::ui_widgets::observe;

use crate::catalog::Colour;
use crate::game::hand::PlayerHand;
use crate::game::input::Controls;
use crate::game::notice::Notice;
use crate::game::scene::to_image;
use crate::game::screen::Screen;
use crate::game::step::Step;
use crate::game::ui::widgets::*;

/// Pixels along each side of the pictures of the shades and the hues.
const RESOLUTION: u32 = 64;

pub(super) fn plugin(app: &mut App) {
    let systems = (steer, read_field, submitted.pipe(confirm), show).chain();
    app.add_systems(Update, systems.run_if(in_state(Screen::Palette)).in_set(Step::Show));
}

/// The picker's colour. It is stored apart from the hand's paint, because converting a grey to RGB loses its hue.
#[derive(Component)]
struct Picker {
    colour: Hsva,
    /// What the field held when it was last read.
    typed: String,
}

#[derive(Component, Clone, Copy, PartialEq)]
#[require(RelativeCursorPosition)]
enum Part {
    Shades,
    Hues,
}

/// The ring that marks the current colour on one part of the picker.
#[derive(Component)]
struct Marker(Part);

/// The patch that shows the current colour.
#[derive(Component)]
struct Sample;

fn to_hsva(Colour([r, g, b]): Colour) -> Hsva {
    Srgba::rgb_u8(r, g, b).into()
}

pub(super) fn picker(start: Colour) -> impl Bundle {
    let surface = |part: Part, height: f32| {
        let ring = Node {
            position_type: PositionType::Absolute,
            width: px(14),
            height: px(14),
            border: px(3).all(),
            border_radius: BorderRadius::MAX,
            ..default()
        };
        let marker = (
            Marker(part),
            ring,
            UiTransform::from_translation(Val2::px(-7, -7)),
            BorderColor::all(Color::WHITE),
            Outline::new(px(1), px(0), INK),
            Pickable::IGNORE,
        );
        (
            part,
            Node { height: px(height), ..default() },
            ImageNode::default().with_mode(NodeImageMode::Stretch),
            observe(pick::<Press>),
            observe(pick::<Drag>),
            children![marker],
        )
    };
    let hex = field_for(7, |c| c.is_ascii_hexdigit() || c == '#', &start.to_string());
    let sample =
        (Sample, Node { width: px(64), height: px(38), ..padded(default(), 10.0, 0.0) }, BackgroundColor::default());
    (
        Picker { colour: to_hsva(start), typed: start.to_string() },
        Node { flex_grow: 1.0, ..column(10.0) },
        children![surface(Part::Shades, 190.0), surface(Part::Hues, 24.0), (row(9.0), children![sample, hex])],
    )
}

fn pick<E: Reflect + Clone + std::fmt::Debug>(
    event: On<Pointer<E>>,
    parts: Query<(&Part, &RelativeCursorPosition)>,
    mut picker: Single<&mut Picker>,
    mut field: Single<&mut EditableText>,
    mut hand: PlayerHand,
) {
    let Some((part, at)) = parts.get(event.entity).ok().and_then(|(part, cursor)| Some((part, cursor.normalized?)))
    else {
        return;
    };
    let at = (at + 0.5).clamp(Vec2::ZERO, Vec2::ONE);
    match part {
        Part::Shades => (picker.colour.saturation, picker.colour.value) = (at.x, 1.0 - at.y),
        Part::Hues => picker.colour.hue = at.x * 359.9,
    }
    hand.set_paint(Some(picker.write(&mut field)));
}

impl Picker {
    /// Writes the picker's colour into the text field, and returns that colour.
    fn write(&mut self, field: &mut EditableText) -> Colour {
        let colour = Colour(Srgba::from(self.colour).to_u8_array_no_alpha());
        self.typed = colour.to_string();
        field.editor_mut().set_text(&self.typed);
        field.queue_edit(TextEdit::SelectAll);
        colour
    }
}

/// A gamepad's right stick moves among the shades, and with LB among the hues.
fn steer(
    time: Res<Time>,
    controls: Res<Controls>,
    mut picker: Single<&mut Picker>,
    mut field: Single<&mut EditableText>,
    mut hand: PlayerHand,
) {
    let step = controls.sticks[1] * time.delta_secs() * 0.6;
    if step == Vec2::ZERO {
        return;
    }
    let Hsva { hue, saturation, value, .. } = &mut picker.colour;
    if controls.is_pad_shifted() {
        *hue = (*hue + step.x * 200.0).rem_euclid(360.0);
    } else {
        (*saturation, *value) = ((*saturation + step.x).clamp(0.0, 1.0), (*value - step.y).clamp(0.0, 1.0));
    }
    hand.set_paint(Some(picker.write(&mut field)));
}

fn read_field(field: Single<&EditableText>, mut picker: Single<&mut Picker>, mut hand: PlayerHand) {
    let typed = field.value().to_string();
    if picker.typed != typed {
        if let Ok(colour) = typed.parse() {
            picker.colour = to_hsva(colour);
            hand.set_paint(Some(colour));
        }
        picker.typed = typed;
    }
}

fn confirm(
    In(typed): In<Option<String>>,
    mut hand: PlayerHand,
    mut screen: ResMut<NextState<Screen>>,
    mut notices: MessageWriter<Notice>,
) {
    match typed.map(|typed| typed.parse()) {
        Some(Ok(colour)) => {
            hand.set_paint(Some(colour));
            screen.set(Screen::Scene);
        }
        Some(Err(error)) => {
            notices.write(Notice::refusal(error));
        }
        None => {}
    }
}

fn show(
    picker: Single<&Picker, Changed<Picker>>,
    mut parts: Query<(&Part, &mut ImageNode)>,
    mut images: ResMut<Assets<Image>>,
    mut markers: Query<(&Marker, &mut Node)>,
    mut sample: Single<&mut BackgroundColor, With<Sample>>,
) {
    let Hsva { hue, saturation, value, .. } = picker.colour;
    sample.0 = picker.colour.into();
    for (&part, mut picture) in &mut parts {
        let pixel = |index: u32| {
            let at = (UVec2::new(index % RESOLUTION, index / RESOLUTION).as_vec2() + 0.5) / RESOLUTION as f32;
            let colour =
                if part == Part::Shades { Hsva::hsv(hue, at.x, 1.0 - at.y) } else { Hsva::hsv(at.x * 360.0, 1.0, 1.0) };
            Srgba::from(colour).to_u8_array()
        };
        picture.image =
            images.add(to_image(UVec2::splat(RESOLUTION), &Vec::from_iter((0..RESOLUTION * RESOLUTION).map(pixel))));
    }
    for (Marker(part), mut node) in &mut markers {
        let at = if *part == Part::Shades { Vec2::new(saturation, 1.0 - value) } else { Vec2::new(hue / 360.0, 0.5) };
        (node.left, node.top) = (percent(100.0 * at.x), percent(100.0 * at.y));
    }
}
