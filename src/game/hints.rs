//! A line above the hotbar that says what a click or a key would do right now.

use bevy::prelude::*;

use crate::game::input::{Bindings, Controls, Cue};
use crate::game::notice::capitalised;
use crate::game::screen::Screen;
use crate::game::step::Step;
use crate::game::ui::widgets::*;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Hints>();
    app.configure_sets(Update, (HintSource::Tool, HintSource::Fixture, HintSource::Hand).chain().in_set(Step::Advise));
    app.add_systems(Startup, spawn).add_systems(Update, show.in_set(Step::Show));
}

/// Who adds to the hints, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum HintSource {
    Tool,
    /// A fixture that is aimed at gets the click, so its hint replaces the tool's.
    Fixture,
    Hand,
}

/// This frame's hints. The list starts empty in every frame.
#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct Hints(pub Vec<Hint>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Hint {
    /// What to press. A plain remark has nothing.
    cue: Option<Cue>,
    words: String,
}

impl Hint {
    pub(crate) fn key(cue: impl Into<Cue>, meaning: impl Into<String>) -> Self {
        Self { cue: Some(cue.into()), words: meaning.into() }
    }

    /// A remark or a reason, made to start like a sentence.
    pub(crate) fn remark(words: impl ToString) -> Self {
        Self { cue: None, words: capitalised(&words.to_string()) }
    }
}

/// The line of hints, with those that it shows.
#[derive(Component, Default, PartialEq)]
struct HintLine(Vec<Hint>);

fn spawn(mut commands: Commands) {
    let (node, pickable) = centred();
    let strip = Node { justify_content: JustifyContent::End, padding: UiRect::bottom(px(84)), ..node };
    commands.spawn((strip, pickable, children![(HintLine::default(), Visibility::Hidden, chips())]));
}

fn show(
    mut commands: Commands,
    screen: Res<State<Screen>>,
    controls: Res<Controls>,
    bindings: Res<Bindings>,
    mut hints: ResMut<Hints>,
    line: Single<(Entity, &mut HintLine, &mut Visibility)>,
) {
    let (entity, mut shown, mut visibility) = line.into_inner();
    visibility.set_if_neq(shown_if(*screen == Screen::Scene && controls.engaged));
    if shown.set_if_neq(HintLine(std::mem::take(&mut hints.0))) || bindings.is_changed() {
        commands.entity(entity).despawn_children().with_children(|line| {
            for Hint { cue, words } in &shown.0 {
                match cue {
                    Some(cue) => line.spawn(chip(hint(&bindings.name(*cue), shortened(words, 90), 14.0, PAPER))),
                    None => line.spawn(chip(text(shortened(words, 90), 14.0, PAPER))),
                };
            }
        });
    }
}
