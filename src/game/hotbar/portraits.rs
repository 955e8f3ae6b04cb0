//! Pictures of kinds, each drawn when it is first wanted.

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::catalog::{Colour, KindId};
use crate::game::hand::Hand;
use crate::game::player::OfPlayer;
use crate::game::scene::to_image;
use crate::game::session::{BuildOpened, CurrentBuild};
use crate::game::step::Step;
use crate::mesh::portrait;

/// The width and height of a portrait, in pixels.
const SIDE: u32 = 96;

pub(super) fn plugin(app: &mut App) {
    let forget = |mut drawn: ResMut<PortraitCache>| drawn.0.clear();
    app.init_resource::<PortraitCache>()
        .add_systems(Update, forget.run_if(on_message::<BuildOpened>).in_set(Step::Settle));
}

/// The portraits that have been drawn so far.
#[derive(Resource, Default)]
struct PortraitCache(HashMap<(KindId, Colour), Handle<Image>>);

#[derive(SystemParam)]
pub(super) struct Portraits<'w, 's> {
    pub build: Res<'w, CurrentBuild>,
    pub hand: OfPlayer<'w, 's, &'static Hand>,
    drawn: ResMut<'w, PortraitCache>,
    images: ResMut<'w, Assets<Image>>,
}

impl Portraits<'_, '_> {
    /// A picture of the kind, in the colour that a new block of that kind would have.
    pub(super) fn of(&mut self, kind: KindId) -> Handle<Image> {
        let catalog = self.build.catalog();
        let colour = self.hand.new_block(kind, catalog).colour;
        let draw = || self.images.add(to_image(UVec2::splat(SIDE), &portrait(&catalog[kind], colour, SIDE as usize)));
        self.drawn.0.entry((kind, colour)).or_insert_with(draw).clone()
    }
}
