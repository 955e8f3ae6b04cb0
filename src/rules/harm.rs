//! The hammer and bombs. A force harms the blocks whose toughness is no greater.

use crate::build::{Block, MAX_AT_ONCE, Objection, Refusal, Transaction};
use crate::catalog::{Blast, Kind};
use crate::rules::weld;
use crate::space::{CELL, Cell, CellBox};

/// The force of a blow of the hammer.
const HAMMER: u8 = 4;

/// Whether a force harms blocks of a kind. A placeholder is never harmed, because its real toughness is unknown.
fn gives_way(kind: &Kind, force: u8) -> bool {
    kind.toughness() <= force && kind.foreign().is_none()
}

/// How many more blows of the hammer break a block, unless it is too tough.
pub(crate) fn blows_left(kind: &Kind, block: Block) -> Option<u8> {
    gives_way(kind, HAMMER).then(|| kind.toughness().saturating_sub(block.cracks).max(1))
}

/// Cracks a block, or breaks it.
pub(crate) fn strike(transaction: &mut Transaction, block: Block) -> Result<(), Refusal> {
    let catalog = transaction.build().catalog();
    match blows_left(&catalog[block.kind], block).ok_or_else(|| Objection::TooTough.to(block, catalog))? {
        1 => shatter(transaction, block),
        _ => {
            transaction.replace(block, Block { cracks: block.cracks + 1, ..block });
            Ok(())
        }
    }
}

/// Breaks a block. A bomb that breaks goes off, and so on down the chain.
pub(crate) fn shatter(transaction: &mut Transaction, block: Block) -> Result<(), Refusal> {
    transaction.remove(block)?;
    let (mut broken, mut followed) = (vec![block], 0);
    while let Some(&block) = broken.get(followed) {
        followed += 1;
        let (build, catalog) = (transaction.build(), transaction.build().catalog());
        let Some(Blast { power, radius }) = catalog[block.kind].blast() else { continue };
        let centre = block.frame(catalog).centre;
        let is_caught = |other: &Block| {
            let bounds = other.cells(catalog).bounds();
            centre.distance(centre.clamp(bounds.min, bounds.max)) < f32::from(radius) * CELL
                && gives_way(&catalog[other.kind], power)
        };
        let region = CellBox::new(Cell::containing(centre), glam::IVec3::ONE).grown(radius.into());
        let before = broken.len();
        broken.extend(build.blocks_in(region).chain(build.flats_in(region)).filter(is_caught));
        if broken.len() > MAX_AT_ONCE {
            return Err(Refusal::TooManyAtOnce);
        }
        broken[before..].iter().try_for_each(|&other| transaction.remove(other))?;
        transaction.effects.blasts.push(block);
    }
    weld::mend(transaction, &broken)?;
    transaction.effects.broken.extend(broken);
    Ok(())
}
