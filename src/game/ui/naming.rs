//! Asking the player for a name.

use std::path::Path;

use bevy::prelude::*;
use bevy::text::EditableText;

use super::keyboard::keyboard;
use super::widgets::*;
use crate::files::shown;
use crate::game::input::Action;
use crate::game::notice::Notice;
use crate::game::screen::Screen;

/// A dialog that asks what to call something that will be saved in `folder`.
pub(crate) fn name_dialog(screen: Screen, heading: &str, suggestion: &str, folder: &Path) -> impl Bundle + use<> {
    let contents = children![
        title(heading.to_owned()),
        field(suggestion),
        keyboard(),
        note(format!("It goes in {}, and never replaces another.", shown(folder))),
        (row(9.0), children![(button("Save", Look::Primary), sends(Action::Confirm)), cancel()]),
    ];
    modal(screen, 460.0, contents)
}

/// Like [`submitted`], except that an empty name is refused with a notice.
pub(crate) fn submitted_name(
    actions: MessageReader<Action>,
    fields: Query<&EditableText>,
    confirmed: Local<bool>,
    mut notices: MessageWriter<Notice>,
) -> Option<String> {
    let name = submitted(actions, fields, confirmed)?;
    if name.is_empty() {
        notices.write(Notice::refusal("type a name first"));
        return None;
    }
    Some(name)
}
