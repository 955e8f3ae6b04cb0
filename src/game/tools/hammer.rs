//! The hammer.

use bevy::prelude::*;

use super::{Advice, Advising, Hint, Tool, Wielded, Wielding, made_with, using};
use crate::edit::Edit;
use crate::game::hand::Aim;
use crate::game::input::Action;
use crate::game::yard::{Request, Yard};
use crate::rules::harm::blows_left;
use crate::text::counted;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (strike.in_set(Wielding), advise.run_if(using(Tool::Hammer)).in_set(Advising)));
}

fn strike(mut wielded: MessageReader<Wielded>, aim: Res<Aim>, mut requests: MessageWriter<Request>) {
    if made_with(Tool::Hammer, &mut wielded).contains(&Action::Click) {
        requests.write_batch(aim.block().map(Edit::Strike).map(Request));
    }
}

fn advise(aim: Res<Aim>, yard: Res<Yard>, mut advice: ResMut<Advice>) {
    let hint = aim.block().map(|block| {
        let kind = &yard.build().catalog()[block.kind];
        match blows_left(kind, block) {
            None => Hint::remark(format!("the {} is too tough for the hammer", kind.name())),
            Some(1) => Hint::key(Action::Click, format!("break the {}", kind.name())),
            Some(left) => Hint::key(
                Action::Click,
                format!("hit the {}: {} to break it", kind.name(), counted(left.into(), "blow")),
            ),
        }
    });
    advice.0 = vec![hint.unwrap_or(Hint::remark("aim the hammer at a block"))];
}
