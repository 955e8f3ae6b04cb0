//! The mirror that every edit is repeated in, while there is one.

use bevy::prelude::*;

use super::Entered;
use crate::build::Build;
use crate::edit::{Edit, Mirror};

#[derive(Resource, Default)]
pub(in crate::game) struct Symmetry(pub Option<Mirror>);

impl Symmetry {
    pub(in crate::game) fn doubled(&self, edit: Edit, build: &Build) -> Edit {
        match self.0 {
            Some(mirror) => mirror.doubled(edit, build),
            None => edit,
        }
    }
}

pub(super) fn follow(mut entered: MessageReader<Entered>, mut symmetry: ResMut<Symmetry>) {
    for entered in entered.read() {
        symmetry.0 = symmetry.0.zip(entered.shift()).map(|(mirror, shift)| mirror.shifted(shift));
    }
}
