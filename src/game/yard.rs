//! The open build, and the one system that changes it.

use std::path::PathBuf;

use bevy::prelude::*;

use super::input::Action;
use super::{Notice, Step};
use crate::build::{Block, Build};
use crate::edit::{Change, Edit, Editor, Revision};
use crate::files::{Opened, Pose};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Request>().add_message::<Changed>().add_message::<Entered>();
    app.add_systems(Update, (apply.in_set(Step::Edit), name_window.in_set(Step::Show)));
}

#[derive(Resource)]
pub(super) struct Yard {
    editor: Editor,
    /// The block that is being moved, and the build without it.
    lifted: Option<(Block, Build)>,
    pub name: String,
    pub path: PathBuf,
    /// The point in history that the file holds, if it holds any.
    pub saved: Option<Revision>,
}

#[derive(Message, Clone, Debug)]
pub(super) struct Request(pub Edit);

#[derive(Message, Clone, Debug)]
pub(super) enum Changed {
    Blocks(Change),
    /// The block was lifted or let go, so it looks different though the build is the same.
    Lifted(Block),
}

/// Another build is open. Whatever was made from the last one is out of date.
#[derive(Message, Clone, Debug)]
pub(super) struct Entered(pub Pose);

impl Yard {
    /// The build as it would be saved.
    pub(super) fn build(&self) -> &Build {
        self.editor.build()
    }

    /// The build as it is drawn and aimed at: without the block that is being moved.
    pub(super) fn standing(&self) -> &Build {
        self.lifted.as_ref().map_or(self.editor.build(), |(_, build)| build)
    }

    pub(super) fn lifted(&self) -> Option<Block> {
        self.lifted.as_ref().map(|(block, _)| *block)
    }

    /// Sets which block is being moved, and gives those whose look that changes.
    pub(super) fn lift(&mut self, block: Option<Block>) -> impl Iterator<Item = Changed> + use<> {
        let before = self.lifted();
        self.lifted = block.map(|block| (block, self.build().without(block)));
        before.into_iter().chain(block).map(Changed::Lifted)
    }

    pub(super) fn revision(&self) -> Revision {
        self.editor.revision()
    }

    pub(super) fn has_unsaved_work(&self) -> bool {
        self.saved != Some(self.revision())
    }
}

/// Makes `opened` the open build.
pub(super) fn enter(world: &mut World, Opened { document, path, recovered, warnings }: Opened) {
    let editor = Editor::new(document.build);
    let saved = (!recovered).then(|| editor.revision());
    world.insert_resource(Yard { editor, lifted: None, name: document.name, path, saved });
    world.write_message(Entered(document.pose));
    world.write_message_batch(warnings.into_iter().map(Notice::problem));
    if recovered {
        world.write_message(Notice::news("Your unsaved work is back"));
    }
}

fn apply(
    mut yard: ResMut<Yard>,
    (mut requests, mut actions): (MessageReader<Request>, MessageReader<Action>),
    mut changes: MessageWriter<Changed>,
    mut notices: MessageWriter<Notice>,
) {
    let mut outcomes = Vec::new();
    for Request(edit) in requests.read() {
        outcomes.push(yard.editor.apply(edit.clone()).map_err(|refusal| match edit {
            Edit::UpdateKinds(_) => Notice::problem(format!("Your blocks were not updated: {refusal}")),
            _ => Notice::refusal(refusal),
        }));
    }
    // While a block is being moved, the hand takes an undo to mean "put it back".
    for action in actions.read() {
        match action {
            Action::Undo if yard.lifted.is_none() => {
                outcomes.push(yard.editor.undo().ok_or(Notice::refusal("nothing to undo")))
            }
            Action::Redo => outcomes.push(yard.editor.redo().ok_or(Notice::refusal("nothing to redo"))),
            _ => {}
        }
    }
    for outcome in outcomes {
        match outcome {
            Ok(change) => {
                let still_there = yard.lifted().filter(|&block| yard.build().holds(block));
                changes.write_batch(yard.lift(still_there).chain([Changed::Blocks(change)]));
            }
            Err(notice) => _ = notices.write(notice),
        }
    }
}

fn name_window(yard: Res<Yard>, mut window: Single<&mut Window>) {
    if yard.is_changed() {
        let name: String = yard.name.chars().filter(|c| !c.is_control()).take(80).collect();
        window.title = format!("{}{name} - Blockyard", if yard.has_unsaved_work() { "*" } else { "" });
    }
}
