//! The mirror that every edit is repeated in, while there is one.

use bevy::prelude::*;

use super::Step;
use super::scene::Outlines;
use super::yard::{Entered, Yard};
use crate::build::Build;
use crate::edit::{Edit, Mirror};

pub(super) const GLASS: Color = Color::srgb(0.95, 0.35, 0.85);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Symmetry>().add_systems(Update, (follow.in_set(Step::Settle), show.in_set(Step::Show)));
}

#[derive(Resource, Default)]
pub(super) struct Symmetry(pub Option<Mirror>);

impl Symmetry {
    pub(super) fn doubled(&self, edit: Edit, build: &Build) -> Edit {
        match self.0 {
            Some(mirror) => mirror.doubled(edit, build),
            None => edit,
        }
    }
}

fn follow(mut entered: MessageReader<Entered>, mut symmetry: ResMut<Symmetry>) {
    for entered in entered.read() {
        symmetry.0 = symmetry.0.zip(entered.shift()).map(|(mirror, shift)| mirror.shifted(shift));
    }
}

fn show(symmetry: Res<Symmetry>, yard: Res<Yard>, mut outlines: Outlines) {
    symmetry.0.inspect(|&mirror| outlines.mirror(mirror, yard.build(), GLASS));
}
