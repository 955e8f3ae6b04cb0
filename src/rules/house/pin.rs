//! What the player decides about a house for themselves: pinned details, partitions, and its style.

use super::site::Site;
use super::style;
use crate::build::{Block, Build, Refusal, Transaction};
use crate::catalog::Catalog;
use crate::catalog::house::{Detail, Style, WALLS};
use crate::space::{Side, Sides};

/// What a wall of a house is to have. The solver keeps to it from then on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pin {
    /// A door, which on an upper storey leads to a balcony. Pinning a door again gives the style's next door.
    Door,
    /// A window. Pinning a window again gives the style's next window.
    Window,
    /// Nothing at all.
    Blank,
}

impl Pin {
    fn of(detail: &Detail) -> Self {
        match detail.door {
            Some(_) => Self::Door,
            None if detail.windows.is_empty() => Self::Blank,
            None => Self::Window,
        }
    }
}

/// What one wall of a house is pinned to have, if it is pinned.
pub(crate) fn pinned_as(build: &Build, house: Block, side: Side) -> Option<Pin> {
    let style = style(build, house).filter(|_| house.pinned.has(side))?;
    Some(Pin::of(&style.details[usize::from(house.details.0[side as usize])]))
}

/// The indices of a style's details that fulfil a pin.
fn details_for(style: &Style, pin: Pin) -> impl Iterator<Item = (u8, &Detail)> + Clone {
    let all = (0..).zip(&style.details).filter(move |(_, detail)| Pin::of(detail) == pin && detail.stands_alone());
    // The first that is blank is the plain detail, which suits any wall.
    all.take(if pin == Pin::Blank { 1 } else { usize::MAX })
}

/// Pins a wall's detail, or with `None` leaves it to the solver again. The house must be exactly as it is in the build.
pub(crate) fn pin(transaction: &mut Transaction, house: Block, side: Side, pin: Option<Pin>) -> Result<(), Refusal> {
    let build = transaction.build();
    let style = style(build, house).filter(|_| side.axis() != 1).ok_or(Refusal::NotAWall)?;
    let (site, mut pinned) = (Site { at: house.at, side }, house);
    pinned.pinned.set(side.into(), pin.is_some());
    if let Some(pin) = pin {
        if build.house_beside(house, side).is_some() {
            return Err(Refusal::NotAWall);
        }
        let surroundings = site.surroundings(build, style);
        let fitting =
            details_for(style, pin).filter(|(_, detail)| surroundings.allow(build, detail)).map(|(index, _)| index);
        // The first pin keeps a detail that already fulfils it.
        let first_wanted = site.choice(house) + u8::from(house.pinned.has(side));
        let next = fitting.clone().find(|&index| index >= first_wanted).or(fitting.min());
        pinned.details.0[side as usize] =
            next.ok_or(if pin == Pin::Door { Refusal::NoPlaceForADoor } else { Refusal::NoPlaceForAWindow })?;
    }
    transaction.replace(house, pinned);
    Ok(())
}

/// Puts up or takes down the partition between a house and the next. The house must be exactly as it is in the build.
pub(crate) fn partition(transaction: &mut Transaction, house: Block, side: Side, is_up: bool) -> Result<(), Refusal> {
    let build = transaction.build();
    let next = style(build, house).and(build.house_beside(house, side)).filter(|_| side.axis() != 1);
    let next = next.ok_or(Refusal::NoRoomBeyond)?;
    // Both houses hold it, so that each keeps it when it is copied without the other.
    for (old, side) in [(house, side), (next, side.opposite())] {
        let mut new = old;
        new.partitions.set(side.into(), is_up);
        transaction.replace(old, new);
    }
    let build = transaction.build();
    let wall = house.cells(build.catalog()).beside(side);
    let is_cut =
        |block: &Block| is_up && block.cells(build.catalog()).intersection(wall.shifted(-side.step())).is_some();
    build.objects_in(wall).filter(is_cut).try_for_each(|block| build.check_walls(block))
}

/// The house `new`, which is about to take the place of `old`, with the partitions, the pins and the doors of `old`.
pub(crate) fn restyled(catalog: &Catalog, old: Block, new: Block) -> Block {
    let Some((old_style, new_style)) = catalog[old.kind].house().zip(catalog[new.kind].house()) else { return new };
    let mut new = Block { pinned: Sides::empty(), partitions: old.partitions, details: Default::default(), ..new };
    for side in WALLS {
        let detail = &old_style.details[usize::from(old.details.0[side as usize])];
        let (pin, is_pinned) = (Pin::of(detail), old.pinned.has(side));
        let alike = details_for(new_style, pin).find(|(_, other)| other.on == detail.on || pin == Pin::Blank);
        if let Some((index, _)) = alike.filter(|_| is_pinned || detail.is_entrance()) {
            new.details.0[side as usize] = index;
            new.pinned.set(side.into(), is_pinned);
        }
    }
    new
}
