//! The workshop just north of the build: the shelves, the colour board, the switches and the bin.

mod controls;
mod layout;
mod lettering;

use bevy::prelude::*;
pub(crate) use controls::Control;
use layout::Layout;

use crate::catalog::{Catalog, Colour, KindId};
use crate::game::camera::Viewpoint;
use crate::game::hand::{AimingAgain, Bin, Fixture, Hand, HandUpkeep, Obstruction};
use crate::game::movement::compound;
use crate::game::player::{OfPlayer, View, jetty_height};
use crate::game::scene::{MeshSpawner, PhotoSetup};
use crate::game::session::{BuildOpened, CurrentBuild};
use crate::game::step::Step;
use crate::mesh::Obstacle;
use crate::rules::carry::Mode;
use crate::space::Bounds;

pub(super) fn plugin(app: &mut App) {
    // The fixtures are replaced before the player aims again, so that the aim never names one that has gone.
    let systems = (furnish, hide_when_in_the_way).chain().after(HandUpkeep).before(AimingAgain);
    app.add_plugins(controls::plugin).add_systems(Update, systems.in_set(Step::Settle));
}

/// Marks every entity of the workshop.
#[derive(Component)]
#[require(Visibility)]
struct WorkshopPart;

/// All that decides how the workshop looks. It is made again whenever this changes.
#[derive(PartialEq)]
struct Appearance {
    shelved_kinds: Vec<KindId>,
    paint: Option<Colour>,
    mode: Mode,
    gravity: bool,
    jetty_height: Option<f32>,
}

fn furnish(
    build: Res<CurrentBuild>,
    hand: OfPlayer<Ref<Hand>>,
    mut opened: MessageReader<BuildOpened>,
    old: Query<Entity, With<WorkshopPart>>,
    mut spawner: MeshSpawner,
    mut shown: Local<Option<Appearance>>,
) {
    // Another build has another catalog, in which the same ids may be other kinds.
    if opened.read().count() > 0 {
        *shown = None;
    } else if !build.is_changed() && !hand.is_changed() {
        return;
    }
    let catalog = build.catalog();
    let shelved_kinds = catalog.kinds().filter(|(_, kind)| kind.is_on_shelves()).map(|(id, _)| id).collect();
    let appearance = Appearance {
        shelved_kinds,
        paint: hand.paint(),
        mode: hand.mode,
        gravity: build.gravity(),
        jetty_height: jetty_height(&build),
    };
    if shown.as_ref() == Some(&appearance) {
        return;
    }
    old.iter().for_each(|entity| spawner.commands.entity(entity).despawn());

    let Layout { buffers, silhouette, frame, controls } = Layout::of(&appearance);
    spawner.furniture(buffers, silhouette).insert(WorkshopPart);
    if let Some(collider) = compound(frame.iter().copied().map(Obstacle::Box).collect()) {
        spawner.commands.spawn((WorkshopPart, collider, Transform::default()));
    }
    spawner.commands.spawn_batch(frame.into_iter().map(|bounds| (WorkshopPart, Obstruction(bounds))));
    let mut shelved = Vec::new();
    for (bounds, control) in controls {
        spawner.commands.spawn((WorkshopPart, Fixture(bounds), control)).insert_if(Bin, || control == Control::Bin);
        if let Control::Shelf(kind) = control {
            shelved.push((hand.new_block(kind, catalog), place_on_shelf(kind, bounds, catalog)));
        }
    }
    spawner.display(catalog, &shelved).insert(WorkshopPart);
    *shown = Some(appearance);
}

/// Shrinks a kind's model to fit its room on the shelf, and turns it a little so that its side shows.
fn place_on_shelf(kind: KindId, room: Bounds, catalog: &Catalog) -> Transform {
    let size = catalog[kind].showcase().1;
    let scale = (room.size() * Vec3::new(0.92, 0.8, 0.8) / size).min_element().min(0.8);
    let centre = room.centre().with_y(room.min.y + scale * size.y / 2.0);
    Transform::from_translation(centre).with_scale(Vec3::splat(scale)).with_rotation(Quat::from_rotation_y(-0.3))
}

/// Hides the workshop when it would stand between the orbit view and the build, or be in a photo unasked.
fn hide_when_in_the_way(
    view: OfPlayer<&View>,
    photo: Option<Res<PhotoSetup>>,
    viewpoint: Res<Viewpoint>,
    mut parts: Query<&mut Visibility, With<WorkshopPart>>,
) {
    let is_in_the_way = view.is_orbiting() && viewpoint.eye.position.z < -1.0;
    let is_hidden = photo.map_or(is_in_the_way, |photo| !photo.has_workshop);
    for mut visibility in &mut parts {
        visibility.set_if_neq(if is_hidden { Visibility::Hidden } else { Visibility::Inherited });
    }
}
