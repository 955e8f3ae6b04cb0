//! Where the player's files are.

use bevy::prelude::*;

use crate::files::Home;

#[derive(Resource, Deref)]
pub(crate) struct Folders(pub Home);
