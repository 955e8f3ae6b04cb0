//! The workshop just north of the build: the pile, the colour board, the switches and the bin.

mod layout;
mod lettering;

use bevy::prelude::*;
use layout::Layout;

use super::Step;
use crate::build::Block;
use crate::rules::carry::Mode;

use super::player::compound;
use super::scene::{Painter, Staging};
use super::viewpoint::{Orbit, Viewpoint};
use super::yard::{Entered, Yard};
use crate::catalog::{Colour, KindId};
use crate::mesh::Obstacle;
use crate::space::{Bounds, Ray};

/// The colours on the board, and their names.
pub(super) const PALETTE: [(&str, Colour); 15] = [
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
    app.init_resource::<Workshop>()
        .init_resource::<Board>()
        .add_systems(Update, (furnish, put_away).chain().in_set(Step::Show));
}

#[derive(Resource, Default)]
pub(super) struct Workshop {
    pub fixtures: Vec<Fixture>,
    /// Whether it is hidden, since it would stand between the orbit view and the build, or be in a photo.
    pub is_put_away: bool,
    /// The boxes of the furniture.
    frame: Vec<Bounds>,
}

/// What the board shows as chosen.
#[derive(Resource, Default, PartialEq)]
pub(super) struct Board {
    pub paint: Option<Colour>,
    pub mode: Mode,
}

/// Something in the workshop that can be clicked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fixture {
    pub bounds: Bounds,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Pile(KindId),
    /// With no colour, each kind has its own.
    Paint(Option<Colour>),
    Mode(Mode),
    Gravity,
    Bin,
}

impl Workshop {
    /// The nearest fixture within `reach` that the furniture does not hide, and its distance.
    pub(super) fn pick(&self, sight: Ray, reach: f32) -> Option<(Fixture, f32)> {
        let distance = |bounds: Bounds| {
            sight.through(bounds).map(|span| span.enter).filter(|&enter| enter >= 0.0 && !self.is_put_away)
        };
        let reach = self.frame.iter().copied().filter_map(distance).fold(reach, f32::min);
        let hits = self.fixtures.iter().filter_map(|&fixture| Some((fixture, distance(fixture.bounds)?)));
        hits.filter(|(_, distance)| *distance <= reach).min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

#[derive(Component)]
struct Furniture;

/// All that decides how the workshop looks.
#[derive(PartialEq)]
struct Stock {
    pile: Vec<KindId>,
    paint: Option<Colour>,
    mode: Mode,
    gravity: bool,
}

fn furnish(
    (yard, board): (Res<Yard>, Res<Board>),
    mut entered: MessageReader<Entered>,
    (mut workshop, old): (ResMut<Workshop>, Query<Entity, With<Furniture>>),
    mut painter: Painter,
    mut shown: Local<Option<Stock>>,
) {
    if !yard.is_changed() && !board.is_changed() {
        return;
    }
    let catalog = yard.build().catalog();
    let pile = catalog.kinds().filter(|(_, kind)| kind.is_on_pile()).map(|(id, _)| id).collect();
    let stock = Stock { pile, paint: board.paint, mode: board.mode, gravity: yard.build().gravity() };
    if entered.read().count() == 0 && shown.as_ref() == Some(&stock) {
        return;
    }
    old.iter().for_each(|entity| painter.commands.entity(entity).despawn());

    let Layout { buffers, silhouette, frame, fixtures } = Layout::of(&stock);
    painter.furniture(buffers, &silhouette).insert(Furniture);
    if let Some(collider) = compound(frame.iter().copied().map(Obstacle::Box).collect()) {
        painter.commands.spawn((Furniture, collider, Transform::default()));
    }
    let mut shelved = Vec::new();
    for Fixture { bounds, purpose } in &fixtures {
        let Purpose::Pile(kind) = *purpose else { continue };
        let size = catalog[kind].showcase().1;
        let scale = (bounds.size() * Vec3::new(0.92, 0.8, 0.8) / size).min_element().min(0.8);
        let centre = bounds.centre().with_y(bounds.min.y + scale * size.y / 2.0);
        let place = Transform::from_translation(centre)
            .with_scale(Vec3::splat(scale))
            .with_rotation(Quat::from_rotation_y(-0.3));
        shelved.push((Block::new(kind, default(), board.paint.unwrap_or(catalog[kind].colour())), place));
    }
    painter.display(catalog, &shelved).insert(Furniture);
    (workshop.fixtures, workshop.frame) = (fixtures, frame);
    *shown = Some(stock);
}

fn put_away(
    (orbit, staging): (Res<Orbit>, Option<Res<Staging>>),
    viewpoint: Res<Viewpoint>,
    mut workshop: ResMut<Workshop>,
    mut furniture: Query<&mut Visibility, With<Furniture>>,
) {
    let is_in_the_way = orbit.is_on() && viewpoint.eye.position.z < -1.0;
    workshop.is_put_away = staging.map_or(is_in_the_way, |staging| !staging.has_workshop);
    for mut visibility in &mut furniture {
        visibility.set_if_neq(if workshop.is_put_away { Visibility::Hidden } else { Visibility::Inherited });
    }
}
