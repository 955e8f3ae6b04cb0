//! Says what an undo or a redo has done, and outlines the place for a moment.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::build::{Block, Op};
use crate::catalog::{Catalog, KindId};
use crate::edit::Change;
use crate::game::camera::Viewpoint;
use crate::game::notice::Notice;
use crate::game::scene::{CHOSEN, Outlines};
use crate::game::session::{Answered, BuildResets, CurrentBuild};
use crate::game::step::Step;
use crate::session::Command;
use crate::space::{Bounds, CellBox};
use crate::text::counted;

const OUTLINE_SECONDS: f32 = 1.6;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<TakenBack>().add_systems(Update, (tell, outline).chain().in_set(Step::Advise));
}

/// Where the latest undo or redo was, for as long as that is outlined.
#[derive(Resource, Default)]
pub(crate) struct TakenBack(pub Option<(Bounds, Timer)>);

/// Some blocks in words, such as "the door", "12 brick blocks", "40 blocks (mostly brick)" or "some land". Land
/// and plants that only gave way to other blocks are not counted.
fn named(blocks: impl Iterator<Item = Block>, catalog: &Catalog) -> Option<String> {
    let mut counts = BTreeMap::<KindId, usize>::new();
    blocks.for_each(|block| *counts.entry(block.kind).or_default() += 1);
    if counts.keys().any(|&kind| !catalog[kind].is_landscape()) {
        counts.retain(|&kind, _| !catalog[kind].is_landscape());
    }
    let (total, (&commonest, &most)) = (counts.values().sum(), counts.iter().max_by_key(|&(_, count)| count)?);
    let name = catalog[commonest].name_in_words();
    Some(match total {
        1 => format!("the {name}"),
        _ if catalog[commonest].is_land() => "some land".to_owned(),
        _ if most == total => counted(total, &format!("{name} block")),
        _ if 2 * most > total => format!("{} (mostly {name})", counted(total, "block")),
        _ => counted(total, "block"),
    })
}

/// What a change did, in words that can follow "Undone:".
fn described(change: &Change, catalog: &Catalog) -> String {
    let setting = change.ops().iter().find_map(|op| match op {
        Op::Gravity(is_on) => Some(if *is_on { "gravity is on" } else { "gravity is off" }),
        Op::Hour { .. } => Some("the time of day"),
        Op::Sea { .. } => Some("the sea's level"),
        Op::Resize(..) => Some("the yard's size"),
        Op::Rename { .. } => Some("the update of your blocks"),
        Op::Add(_) | Op::Remove(_) | Op::Detail(..) | Op::Pond { .. } => None,
    });
    match (setting, named(change.removed(), catalog), named(change.added(), catalog)) {
        (Some(setting), ..) => setting.to_owned(),
        (_, Some(gone), Some(back)) if gone == back => format!("changed {back}"),
        (_, Some(gone), Some(back)) => format!("took away {gone} and put back {back}"),
        (_, Some(gone), None) => format!("took away {gone}"),
        (_, None, Some(back)) => format!("put back {back}"),
        _ if change.ops().iter().any(|op| matches!(op, Op::Pond { .. })) => "the water in a pond".to_owned(),
        _ => "a house's details".to_owned(),
    }
}

/// Which way the player must turn to see a place, if they must.
fn direction(place: Bounds, Viewpoint { eye, fov, .. }: &Viewpoint) -> Option<&'static str> {
    let seen = eye.rotation.inverse() * (place.centre() - eye.position);
    let half_height = -seen.z * (fov / 2.0).tan() + place.size().length() / 2.0;
    match seen {
        // A window is usually more than half as wide again as it is high.
        _ if seen.x.abs() < 1.5 * half_height && seen.y.abs() < half_height => None,
        _ if seen.z > seen.xy().abs().max_element() => Some("behind you"),
        _ if seen.x.abs() > seen.y.abs() => Some(if seen.x > 0.0 { "to your right" } else { "to your left" }),
        _ => Some(if seen.y > 0.0 { "above" } else { "below" }),
    }
}

fn tell(
    mut answers: MessageReader<Answered>,
    build: Res<CurrentBuild>,
    viewpoint: Res<Viewpoint>,
    mut taken_back: ResMut<TakenBack>,
    mut notices: MessageWriter<Notice>,
) {
    for Answered { command, outcome, .. } in answers.read() {
        let (Command::Undo | Command::Redo, Ok(change)) = (command, outcome) else { continue };
        let verb = if *command == Command::Undo { "Undone" } else { "Redone" };
        let cells = change.footprint(&build).boxes.iter().copied().reduce(CellBox::union);
        let place = cells.filter(|_| change.shift().is_none()).map(CellBox::bounds);
        taken_back.0 = place.map(|place| (place, Timer::from_seconds(OUTLINE_SECONDS, TimerMode::Once)));
        let aside = place.and_then(|place| direction(place, &viewpoint)).map(|words| format!(", {words}"));
        notices.write(match change.leftovers().len() {
            0 => Notice::news(format!("{verb}: {}{}", described(change, build.catalog()), aside.unwrap_or_default())),
            left => {
                Notice::remark(format!("{verb}, except for {} that others have changed since", counted(left, "thing")))
            }
        });
    }
}

fn outline(time: Res<Time>, mut resets: BuildResets, mut taken_back: ResMut<TakenBack>, mut outlines: Outlines) {
    let is_outdated = resets.any();
    taken_back.0.take_if(|(_, timer)| is_outdated || timer.tick(time.delta()).is_finished());
    if let Some((place, timer)) = &taken_back.0 {
        outlines.through_walls(*place, CHOSEN.with_alpha(timer.fraction_remaining().sqrt()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::Colour;
    use crate::space::Cell;

    #[test]
    fn blocks_are_named_by_their_commonest_kind_without_the_land_that_gave_way() {
        let catalog = Catalog::built_in();
        let words = |kinds: &[&str]| {
            let block = |name| Block::new(catalog.find(name).unwrap(), Cell::default(), Colour::WHITE);
            named(kinds.iter().copied().map(block), &catalog)
        };
        assert_eq!(words(&[]), None);
        assert_eq!(words(&["earth", "door", "oak"]).unwrap(), "the door");
        assert_eq!(words(&["brick", "brick"]).unwrap(), "2 brick blocks");
        assert_eq!(words(&["brick", "door", "brick"]).unwrap(), "3 blocks (mostly brick)");
        assert_eq!(words(&["brick", "door"]).unwrap(), "2 blocks");
        assert_eq!(words(&["earth", "oak", "earth"]).unwrap(), "some land");
    }
}
