//! The player's settings, which are saved whenever they change.

use bevy::prelude::*;

use crate::files::Settings;
use crate::game::folders::Folders;
use crate::game::notice::Notice;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, save.run_if(resource_changed::<Preferences>));
}

#[derive(Resource)]
pub(crate) struct Preferences(pub Settings);

/// The run condition for animations that are only for show.
pub(crate) fn motion_is_welcome(preferences: Res<Preferences>) -> bool {
    !preferences.0.reduced_motion
}

fn save(preferences: Res<Preferences>, folders: Res<Folders>, mut notices: MessageWriter<Notice>) {
    if !preferences.is_added() {
        let failure = preferences.0.save(&folders).err();
        notices.write_batch(failure.map(|error| Notice::problem(format!("Your settings were not saved. {error}"))));
    }
}
