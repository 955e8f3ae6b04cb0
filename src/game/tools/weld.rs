//! The weld tool. The first click chooses a piece, and each after it joins another to that.

use bevy::prelude::*;

use super::{Advice, Advising, Hint, Tool, Wielded, Wielding, made_with, using};
use crate::build::Block;
use crate::edit::Edit;
use crate::game::Notice;
use crate::game::hand::{Aim, Hand};
use crate::game::input::Action;
use crate::game::scene::{CHOSEN, Outlines};
use crate::game::yard::{Request, Yard};
use crate::rules::weld::{joinable, piece};
use crate::text::counted;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Welding>();
    app.add_systems(Update, (weld.in_set(Wielding), advise.run_if(using(Tool::Weld)).in_set(Advising)));
}

/// A block of the piece that is being added to.
#[derive(Resource, Default)]
struct Welding(Option<Block>);

/// What a click on a block does.
enum Click {
    Start,
    /// It is in the chosen piece already.
    Finish,
    /// Joins it to the chosen block, which makes a piece of this many.
    Join(Block, usize),
    Refuse(String),
}

impl Welding {
    fn click(&self, aimed: Block, yard: &Yard) -> Click {
        let build = yard.build();
        match self.0.and_then(|chosen| build.find(chosen)) {
            None => joinable(build, aimed, aimed)
                .map_or_else(|refusal| Click::Refuse(refusal.to_string()), |_| Click::Start),
            Some(chosen) if piece(build, chosen).contains(&aimed) => Click::Finish,
            Some(chosen) => match joinable(build, chosen, aimed) {
                Ok(blocks) => Click::Join(chosen, blocks.len()),
                Err(refusal) => Click::Refuse(refusal.to_string()),
            },
        }
    }
}

fn weld(
    mut wielded: MessageReader<Wielded>,
    (aim, hand, yard): (Res<Aim>, Res<Hand>, Res<Yard>),
    mut welding: ResMut<Welding>,
    (mut requests, mut notices): (MessageWriter<Request>, MessageWriter<Notice>),
) {
    welding.0.take_if(|_| hand.tool() != Tool::Weld);
    for action in made_with(Tool::Weld, &mut wielded) {
        match (action, aim.block()) {
            (Action::Click, Some(aimed)) => match welding.click(aimed, &yard) {
                Click::Start => welding.0 = Some(aimed),
                Click::Finish => welding.0 = None,
                Click::Join(chosen, count) => {
                    requests.write(Request(Edit::Weld(chosen, aimed)));
                    notices.write(Notice::news(format!("Welded: one piece of {}", counted(count, "block"))));
                }
                Click::Refuse(reason) => _ = notices.write(Notice::refusal(reason)),
            },
            (Action::Remove, Some(aimed)) => {
                welding.0 = None;
                requests.write(Request(Edit::Unweld(aimed)));
                notices.write_batch(aimed.weld.map(|_| Notice::news("The piece is taken apart")));
            }
            (Action::Click | Action::Remove, None) => welding.0 = None,
            _ => {}
        }
    }
}

fn advise(
    (aim, yard, welding): (Res<Aim>, Res<Yard>, Res<Welding>),
    mut advice: ResMut<Advice>,
    mut outlines: Outlines,
) {
    let (build, chosen) = (yard.build(), welding.0.and_then(|chosen| yard.build().find(chosen)));
    outlines.blocks(build, chosen.iter().flat_map(|&chosen| piece(build, chosen)), CHOSEN);
    advice.0 = vec![match aim.block().map(|aimed| welding.click(aimed, &yard)) {
        None if chosen.is_some() => Hint::remark("aim at a block that touches the outlined piece"),
        None => Hint::remark("aim at the first block to weld"),
        Some(Click::Start) => Hint::key(Action::Click, "start with this"),
        Some(Click::Finish) => Hint::key(Action::Click, "finish this piece"),
        Some(Click::Join(..)) => Hint::key(Action::Click, "weld it on"),
        Some(Click::Refuse(reason)) => Hint::remark(reason),
    }];
    advice.0.extend(aim.block().and_then(|aimed| aimed.weld).map(|_| Hint::key(Action::Remove, "take apart")));
}
