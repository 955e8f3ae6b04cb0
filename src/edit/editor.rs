//! A build with one author's history.

use super::{Change, Direction, Edit, HistoryId, Revision, Timeline};
use crate::build::{Build, Group, Refusal};

/// A build with its history, for a program that is its only author. A [`Session`](crate::session::Session) can
/// have several.
///
/// ```
/// use blockyard::build::{Block, Build};
/// use blockyard::catalog::Colour;
/// use blockyard::edit::{Edit, Editor, Layout, Shape};
/// use blockyard::space::Cell;
///
/// let mut editor = Editor::new(Build::default());
/// let voxel = editor.build().catalog().find("voxel").ok_or("no such kind")?;
/// let first = Block::new(voxel, Cell::new(0, 3, 0), Colour::WHITE);
/// editor.apply(Edit::Lay(Layout::new(Shape::Line, first, Cell::new(9, 3, 0))))?;
///
/// editor.apply(Edit::Gravity(true))?;
/// assert!(editor.build().blocks().all(|block| block.at.0.y == 0));
///
/// editor.undo();
/// assert_eq!(editor.into_build().block_at(first.at), Some(first));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Editor {
    pub(super) timeline: Timeline,
    history: HistoryId,
}

impl Editor {
    /// Starts editing, with nothing to undo.
    pub fn new(build: Build) -> Self {
        let mut timeline = Timeline::new(build);
        Self { history: timeline.add_history(), timeline }
    }

    /// The build as it is now.
    pub fn build(&self) -> &Build {
        self.timeline.build()
    }

    /// Stops editing, and gives the build back.
    pub fn into_build(self) -> Build {
        self.timeline.into_build()
    }

    /// Names the present point in history. Undoing back to a point gives its revision again.
    pub fn revision(&self) -> Revision {
        self.timeline.revision()
    }

    /// Applies an edit, and all that follows from it, as one undo step. An edit that changes nothing takes no step.
    ///
    /// A refusal comes [in words](Refusal::into_words). [`try_apply`](Self::try_apply) gives its values.
    pub fn apply(&mut self, edit: Edit) -> Result<Change, Refusal> {
        self.try_apply(edit).map_err(Refusal::into_words)
    }

    /// Like [`apply`](Self::apply), except that a refusal holds the blocks or the script error that it is about.
    pub fn try_apply(&mut self, edit: Edit) -> Result<Change, Refusal> {
        self.timeline.apply(self.history, edit, None, &|_| false)
    }

    /// Takes back the last step, if there is one, and gives what that changed.
    pub fn undo(&mut self) -> Option<Change> {
        // With one author, the only refusal is that there is no step.
        self.timeline.take_back(self.history, Direction::Undo, None).ok()
    }

    /// Does the last undone step again, if there is one.
    pub fn redo(&mut self) -> Option<Change> {
        self.timeline.take_back(self.history, Direction::Redo, None).ok()
    }

    /// All the blocks of another build, if it has any, as a group for this one. Kinds that this build
    /// lacks are added to it, which takes no undo step. Placeholders are left out.
    pub fn adopt(&mut self, other: &Build) -> Result<Option<Group>, Refusal> {
        self.apply(Edit::adopting(other)?)?;
        Ok(Group::adopted(other, self.build().catalog()))
    }
}
