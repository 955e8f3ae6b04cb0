//! Refusals as they are sent to a guest. Those that a program is likely to act on keep their variant, and the rest
//! go as words.

use serde::{Deserialize, Serialize};

use super::BlocksRecord;
use crate::build::{BlockRefusal, Build, NamedBlock, Objection, Refusal};
use crate::text::printable;

/// The longest reason that is shown, in characters.
const MAX_WORDS: usize = 600;

/// The refusals that go by their index here. A new one must go at the end.
const NUMBERED: [Refusal; 14] = [
    Refusal::NoSuchBlock,
    Refusal::NoSuchKind,
    Refusal::NoRoom,
    Refusal::Size,
    Refusal::NothingToUndo,
    Refusal::NothingToRedo,
    Refusal::Shifted,
    Refusal::TooManyBlocks,
    Refusal::Lifted,
    Refusal::OnlyLooking,
    Refusal::OnlyTheHost,
    Refusal::TooMuchForAGuest,
    Refusal::TooFast,
    Refusal::Unanswered,
];

/// The objections that name no second block, likewise.
const OBJECTIONS: [Objection; 10] = [
    Objection::Underground,
    Objection::Outside,
    Objection::NotUpright,
    Objection::NotUsable,
    Objection::NoOtherDetails,
    Objection::NowhereToFall,
    Objection::NotWeldable,
    Objection::NotWelded,
    Objection::TooTough,
    Objection::CannotStep,
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RefusalRecord {
    words: String,
    variant: Option<Variant>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Variant {
    Numbered(usize),
    Objection(usize, BlocksRecord),
    Overlaps(BlocksRecord),
    DoesNotTouch(BlocksRecord),
}

impl RefusalRecord {
    pub(crate) fn of(refusal: &Refusal, build: &Build) -> Self {
        let of_blocks = |BlockRefusal { subject, objection }: &BlockRefusal| {
            // This fails if the refused edit had added the block's kind.
            let record = |blocks: &[_]| BlocksRecord::of(blocks.iter().copied(), build).ok();
            match objection {
                Objection::Overlaps(other) => record(&[subject.block, other.block]).map(Variant::Overlaps),
                Objection::DoesNotTouch(other) => record(&[subject.block, other.block]).map(Variant::DoesNotTouch),
                _ => Some(Variant::Objection(
                    OBJECTIONS.iter().position(|own| own == objection)?,
                    record(&[subject.block])?,
                )),
            }
        };
        let variant = match refusal {
            Refusal::Block(refusal) => of_blocks(refusal),
            _ => NUMBERED.iter().position(|own| own == refusal).map(Variant::Numbered),
        };
        Self { words: printable(&refusal.to_string(), MAX_WORDS), variant }
    }

    pub(crate) fn read(self, build: &Build) -> Refusal {
        let (catalog, blocks) = (build.catalog(), |record: BlocksRecord| record.read(build).ok());
        let about_two = |record, objection: fn(NamedBlock) -> Objection| {
            let [subject, other] = blocks(record)?.try_into().ok()?;
            Some(objection(NamedBlock::new(other, catalog)).to(subject, catalog))
        };
        let refusal = self.variant.and_then(|variant| match variant {
            Variant::Numbered(index) => NUMBERED.get(index).cloned(),
            Variant::Objection(index, record) => {
                Some(OBJECTIONS.get(index)?.clone().to(*blocks(record)?.first()?, catalog))
            }
            Variant::Overlaps(record) => about_two(record, Objection::Overlaps),
            Variant::DoesNotTouch(record) => about_two(record, Objection::DoesNotTouch),
        });
        refusal.unwrap_or_else(|| Refusal::ByTheHost(printable(&self.words, MAX_WORDS)))
    }
}
