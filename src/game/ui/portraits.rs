//! Pictures of kinds, each drawn when it is first wanted.

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::catalog::{Colour, KindId};
use crate::game::Step;
use crate::game::hand::Hand;
use crate::game::scene::to_image;
use crate::game::yard::{Entered, Yard};
use crate::mesh::portrait;

const SIDE: u32 = 96;

pub(super) fn plugin(app: &mut App) {
    let forget = |mut drawn: ResMut<Drawn>| drawn.0.clear();
    app.init_resource::<Drawn>().add_systems(Update, forget.run_if(on_message::<Entered>).in_set(Step::Settle));
}

#[derive(Resource, Default)]
struct Drawn(HashMap<(KindId, Colour), Handle<Image>>);

#[derive(SystemParam)]
pub(super) struct Portraits<'w> {
    pub yard: Res<'w, Yard>,
    pub hand: Res<'w, Hand>,
    drawn: ResMut<'w, Drawn>,
    images: ResMut<'w, Assets<Image>>,
}

impl Portraits<'_> {
    /// The kind in the colour that a new block of it would have.
    pub(super) fn of(&mut self, kind: KindId) -> Handle<Image> {
        let catalog = self.yard.build().catalog();
        let colour = self.hand.new_block(kind, catalog).colour;
        let draw = || self.images.add(to_image(UVec2::splat(SIDE), &portrait(&catalog[kind], colour, SIDE as usize)));
        self.drawn.0.entry((kind, colour)).or_insert_with(draw).clone()
    }
}

pub(super) fn picture(image: Handle<Image>, side: f32) -> impl Bundle {
    (ImageNode::new(image), Node { width: px(side), height: px(side), ..default() }, Pickable::IGNORE)
}
