//! A strip above the hints that shows all that a tool can do, and which of it is chosen.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::catalog::Colour;
use crate::game::hints::Hint;
use crate::game::input::Action;
use crate::game::screen::Screen;
use crate::game::step::Step;
use crate::game::ui::widgets::*;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<ModeClicked>().init_resource::<Modes>();
    app.add_systems(Startup, spawn).add_systems(Update, show.in_set(Step::Show));
}

/// This frame's modes, which a tool sets in [`Step::Advise`]. There are none at the start of a frame.
#[derive(Resource, Default, Clone, PartialEq)]
pub(super) struct Modes {
    /// Each mode's name, and the colour of the swatch beside it if it has one.
    entries: Vec<(String, Option<Colour>)>,
    chosen: Option<usize>,
}

impl Modes {
    pub(super) fn new(names: impl IntoIterator<Item = impl Into<String>>, chosen: usize) -> Self {
        Self { entries: names.into_iter().map(|name| (name.into(), None)).collect(), chosen: Some(chosen) }
    }

    /// A strip that only lists things, each with its colour.
    pub(super) fn with_swatches(things: &[(String, Colour)]) -> Self {
        Self { entries: things.iter().map(|(name, colour)| (name.clone(), Some(*colour))).collect(), chosen: None }
    }
}

/// The player has clicked the mode that has this index.
#[derive(Message, Clone)]
pub(super) struct ModeClicked(usize);

/// Lets the player choose among a tool's modes, by a click on the strip or with the actions that [`hints`] names.
#[derive(SystemParam)]
pub(super) struct ModeChoice<'w, 's> {
    clicks: MessageReader<'w, 's, ModeClicked>,
}

impl ModeChoice<'_, '_> {
    /// Which of `count` modes is chosen after this frame's input, if `chosen` was before it.
    pub(super) fn after(&mut self, actions: &[Action], chosen: usize, count: usize) -> usize {
        let clicked = self.clicks.read().last().map_or(chosen, |&ModeClicked(mode)| mode % count);
        actions.iter().fold(clicked, |mode, action| match action {
            Action::Use => (mode + 1) % count,
            Action::Remove => (mode + count - 1) % count,
            _ => mode,
        })
    }
}

pub(super) fn hints() -> [Hint; 2] {
    [Hint::key(Action::Use, "next"), Hint::key(Action::Remove, "previous")]
}

/// The strip, with the modes that it shows.
#[derive(Component, Default, PartialEq)]
struct Strip(Modes);

fn spawn(mut commands: Commands) {
    let (node, pickable) = centred();
    let place = Node { justify_content: JustifyContent::End, padding: UiRect::bottom(px(120)), ..node };
    commands.spawn((place, pickable, children![(Strip::default(), chips())]));
}

fn show(
    mut commands: Commands,
    screen: Res<State<Screen>>,
    mut modes: ResMut<Modes>,
    strip: Single<(Entity, &mut Strip)>,
) {
    let (entity, mut strip) = strip.into_inner();
    let wanted = Some(std::mem::take(&mut *modes)).filter(|_| *screen == Screen::Scene).unwrap_or_default();
    if strip.set_if_neq(Strip(wanted)) {
        commands.entity(entity).despawn_children().with_children(|chips| {
            for (index, (name, swatch)) in strip.0.entries.iter().enumerate() {
                let look = if strip.0.chosen == Some(index) { Look::Chosen } else { Look::Paper };
                let node = Node { border_radius: BorderRadius::all(px(8)), ..padded(row(6.0), 8.0, 4.0) };
                let mut chip = chips.spawn((Name::new(name.clone()), look, node, sends(ModeClicked(index))));
                if let &Some(Colour([red, green, blue])) = swatch {
                    let (width, height, border_radius) = (px(16), px(16), BorderRadius::all(px(4)));
                    let colour = BackgroundColor(Color::srgb_u8(red, green, blue));
                    chip.with_child((Node { width, height, border_radius, ..default() }, colour));
                }
                chip.with_child(bold(shortened(name, 24), 15.0, INK));
            }
        });
    }
}
