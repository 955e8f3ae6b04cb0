//! Words that float over places in the scene, such as a player's name over their head. They show through walls.

use bevy::prelude::*;

use crate::game::camera::Viewpoint;
use crate::game::step::Step;
use crate::game::ui::widgets::*;

/// A label is centred in a box of this width, whose bottom is at its place.
const ROOM: Vec2 = Vec2::new(300.0, 30.0);
/// How near to the window's edge a label that is kept in view may go, as a fraction of the way from the middle.
const EDGE: f32 = 0.8;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Labels>().add_systems(Startup, spawn);
    app.configure_sets(Update, Labelling.in_set(Step::Show))
        .add_systems(Update, show.after(Labelling).in_set(Step::Show));
}

/// The systems that add to [`Labels`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Labelling;

/// This frame's labels. The list starts empty in every frame.
#[derive(Resource, Default)]
pub(super) struct Labels(pub Vec<FloatingLabel>);

pub(super) struct FloatingLabel {
    pub words: String,
    pub colour: Color,
    pub at: Vec3,
    /// Whether it stays at the window's edge when its place is out of view, to show which way to turn.
    pub is_kept_in_view: bool,
}

/// The parent of every label's node, with the words and the colour of each.
#[derive(Component, Default, PartialEq)]
struct Layer(Vec<(String, Color)>);

fn spawn(mut commands: Commands) {
    commands.spawn((Layer::default(), centred(), GlobalZIndex(-1)));
}

/// Where a label is in the window, from −1 to 1 rightwards and upwards, if it is there at all.
fn place_of(label: &FloatingLabel, Viewpoint { eye, fov, .. }: Viewpoint, aspect: f32) -> Option<Vec2> {
    let seen = eye.rotation.inverse() * (label.at - eye.position);
    let place = seen.xy() / Vec2::new(aspect, 1.0) / ((fov / 2.0).tan() * (-seen.z).max(1e-3));
    let reach = place.abs().max_element();
    match (label.is_kept_in_view, seen.z < 0.0) {
        (true, true) => Some(place * (EDGE / reach).min(1.0)),
        (true, false) => Some(if reach > 0.0 { place * EDGE / reach } else { Vec2::NEG_Y * EDGE }),
        (false, is_ahead) => (is_ahead && reach < 1.2).then_some(place),
    }
}

fn show(
    mut commands: Commands,
    viewpoint: Res<Viewpoint>,
    window: Single<&Window>,
    scale: Res<UiScale>,
    mut labels: ResMut<Labels>,
    layer: Single<(Entity, &mut Layer, Option<&Children>)>,
    mut transforms: Query<&mut UiTransform>,
) {
    let (half, labels) = (window.size().max(Vec2::ONE) / scale.0 / 2.0, std::mem::take(&mut labels.0));
    let placed = |label: FloatingLabel| {
        let offset = (place_of(&label, *viewpoint, half.x / half.y)? * half * Vec2::new(1.0, -1.0)
            - Vec2::Y * ROOM.y / 2.0)
            .round();
        Some(((label.words, label.colour), UiTransform::from_translation(Val2::px(offset.x, offset.y))))
    };
    let (contents, places): (Vec<_>, Vec<_>) = labels.into_iter().filter_map(placed).unzip();
    let (entity, mut shown, children) = layer.into_inner();
    if !shown.set_if_neq(Layer(contents)) {
        for (&child, place) in children.into_iter().flatten().zip(places) {
            transforms.get_mut(child).into_iter().for_each(|mut transform| _ = transform.set_if_neq(place));
        }
        return;
    }
    commands.entity(entity).despawn_children().with_children(|layer| {
        for ((words, colour), place) in shown.0.iter().zip(places) {
            let (position_type, justify_content) = (PositionType::Absolute, JustifyContent::Center);
            let room = Node { position_type, justify_content, width: px(ROOM.x), height: px(ROOM.y), ..row(0.0) };
            let tag = (
                padded(default(), 8.0, 1.0),
                BackgroundColor(colour.lighter(0.1)),
                Pickable::IGNORE,
                children![bold(words.clone(), 14.0, INK)],
            );
            layer.spawn((room, place, Pickable::IGNORE, children![tag]));
        }
    });
}
