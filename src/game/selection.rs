//! What is selected, what can be done with it, and the clipboard.

use bevy::prelude::*;

use super::hand::{Hand, Source};
use super::input::{Action, Bindings};
use super::yard::{Changed, Request, Yard};
use super::{Acting, Notice, Step};
use crate::build::{Block, Build, Group, Refusal};
use crate::catalog::KindId;
use crate::edit::{Edit, Layout, selection};
use crate::space::CellBox;
use crate::text::counted;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Deed>().add_message::<Stamp>().init_resource::<Selection>().init_resource::<Clipboard>();
    app.add_systems(
        Update,
        ((on_keys, carry_out, take_stamp).chain().after(Acting).in_set(Step::Act), keep_up.in_set(Step::Settle)),
    );
}

#[derive(Resource, Default)]
pub(super) struct Selection(pub Option<Selected>);

pub(super) struct Selected {
    pub cells: CellBox,
    pub blocks: Option<Group>,
    /// Whether it is all that is in its box, whatever comes to be there.
    is_box: bool,
}

/// A build of its own, so that it can be pasted into any other.
#[derive(Resource, Default)]
struct Clipboard(Option<Build>);

/// Puts all the blocks of another build in the hand.
#[derive(Message, Clone)]
pub(super) struct Stamp(pub Build);

/// Something to do with the selection.
#[derive(Message, Component, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Deed {
    Move,
    Copy,
    Cut,
    Delete,
    Fill,
    Paint,
    /// The blocks of one kind, or all.
    Replace(Option<KindId>),
}

const NOTHING: &str = "there are no blocks in the selection";

impl Selected {
    pub(super) fn in_box(build: &Build, cells: CellBox) -> Result<Self, Refusal> {
        Ok(Self { cells, blocks: selection::in_box(build, cells)?, is_box: true })
    }

    pub(super) fn connected(build: &Build, block: Block) -> Result<Self, Refusal> {
        let blocks = selection::connected(build, block)?.ok_or(Refusal::NoSuchBlock)?;
        Ok(Self { cells: blocks.cells(), blocks: Some(blocks), is_box: false })
    }

    pub(super) fn count(&self) -> usize {
        self.blocks.as_ref().map_or(0, |group| group.blocks().len())
    }

    /// The edit that a deed comes to, for those that come to one, or else why it cannot be done.
    pub(super) fn edit(&self, deed: Deed, hand: &Hand, build: &Build) -> Result<Option<Edit>, String> {
        let blocks = || self.blocks.clone().ok_or(NOTHING);
        let material = || hand.material().ok_or("choose a block from the hotbar first");
        Ok(Some(match deed {
            Deed::Move | Deed::Copy => return Ok(blocks().map(|_| None)?),
            Deed::Cut | Deed::Delete => Edit::RemoveGroup(blocks()?),
            Deed::Fill => {
                Edit::Lay(Layout::filling(build, self.cells, material()?).map_err(|refusal| refusal.to_string())?)
            }
            Deed::Paint => Edit::Paint(blocks()?, hand.paint()),
            Deed::Replace(None) => Edit::Replace(blocks()?, material()?),
            Deed::Replace(Some(kind)) => {
                let some = Group::new(blocks()?.blocks().filter(|block| block.kind == kind), build.catalog());
                Edit::Replace(some.ok_or(NOTHING)?, material()?)
            }
        }))
    }
}

fn on_keys(
    mut actions: MessageReader<Action>,
    clipboard: Res<Clipboard>,
    (mut deeds, mut stamps, mut notices): (MessageWriter<Deed>, MessageWriter<Stamp>, MessageWriter<Notice>),
) {
    for action in actions.read() {
        match (action, &clipboard.0) {
            (Action::Copy, _) => _ = deeds.write(Deed::Copy),
            (Action::Cut, _) => _ = deeds.write(Deed::Cut),
            (Action::Delete, _) => _ = deeds.write(Deed::Delete),
            (Action::Paste, Some(build)) => _ = stamps.write(Stamp(build.clone())),
            (Action::Paste, None) => _ = notices.write(Notice::refusal("nothing has been copied yet")),
            _ => {}
        }
    }
}

fn carry_out(
    mut deeds: MessageReader<Deed>,
    (selection, yard, bindings): (Res<Selection>, Res<Yard>, Res<Bindings>),
    (mut hand, mut clipboard): (ResMut<Hand>, ResMut<Clipboard>),
    (mut requests, mut notices): (MessageWriter<Request>, MessageWriter<Notice>),
) {
    for &deed in deeds.read() {
        let Some(selected) = &selection.0 else {
            notices.write(Notice::refusal(format!(
                "nothing is selected; {} has the Select tool",
                bindings.name(Action::Tools)
            )));
            continue;
        };
        match selected.edit(deed, &hand, yard.build()) {
            Ok(edit) => _ = requests.write_batch(edit.map(Request)),
            Err(reason) => _ = notices.write(Notice::refusal(reason)),
        }
        match (deed, &selected.blocks) {
            (Deed::Move, Some(blocks)) => hand.take(blocks.clone(), Source::Build(blocks.clone())),
            (Deed::Copy | Deed::Cut, Some(blocks)) => {
                clipboard.0 = Some(yard.build().of_only(blocks));
                notices.write(Notice::news(format!(
                    "Copied {}. {} pastes.",
                    counted(selected.count(), "block"),
                    bindings.name(Action::Paste)
                )));
            }
            _ => {}
        }
    }
}

fn take_stamp(
    mut stamps: MessageReader<Stamp>,
    (mut yard, mut hand): (ResMut<Yard>, ResMut<Hand>),
    mut notices: MessageWriter<Notice>,
) {
    for Stamp(build) in stamps.read() {
        match yard.adopt(build) {
            Ok(Some(group)) => hand.take(group, Source::Refilled),
            Ok(None) => _ = notices.write(Notice::refusal("there are no blocks in that")),
            Err(refusal) => _ = notices.write(Notice::refusal(refusal)),
        }
    }
}

/// A selection goes on meaning the same places as their blocks change.
fn keep_up(mut changes: MessageReader<Changed>, yard: Res<Yard>, mut selection: ResMut<Selection>) {
    let (build, catalog) = (yard.build(), yard.build().catalog());
    let Some(selected) = &selection.0 else { return changes.clear() };
    let near = selected.blocks.as_ref().map_or(selected.cells, |group| group.cells().union(selected.cells)).grown(1);
    let edits = changes.read().filter(|changed| matches!(changed, Changed::Blocks(_)));
    let ops = edits.flat_map(|changed| changed.change().ops());
    if ops.filter(|op| op.block().is_some_and(|block| block.room(catalog).intersection(near).is_some())).count() == 0 {
        return;
    }
    selection.0 = if selected.is_box {
        Selected::in_box(build, selected.cells).ok()
    } else {
        let now = |old: Block| build.alike_at(&catalog[old.kind], old.at).filter(|now| now.at == old.at);
        let blocks = Group::new(selected.blocks.iter().flat_map(|group| group.blocks()).filter_map(now), catalog);
        blocks.map(|blocks| Selected { cells: blocks.cells(), blocks: Some(blocks), is_box: false })
    };
}
