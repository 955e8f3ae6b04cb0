//! The controls card, and the invitation that shows until the player clicks into the window.

use bevy::prelude::*;

use crate::game::input::Action::*;
use crate::game::input::Cue::{self, Press};
use crate::game::input::{Bindings, Controls};
use crate::game::player::{OfPlayer, View};
use crate::game::screen::Screen;
use crate::game::step::Step;
use crate::game::ui::widgets::*;

const CONTROLS: [(&str, &[(Cue, &str)]); 3] = [
    (
        "Move",
        &[
            (Cue::Walk, "walk"),
            (Cue::Look, "look"),
            (Press(Jump), "jump, climb, rise"),
            (Press(Run), "run"),
            (Press(Fly), "fly or walk"),
            (Press(Sink), "sink"),
            (Press(Orbit), "orbit view"),
            (Press(Stop(1)), "orbit: next stop"),
            (Cue::Swing, "orbit freely"),
            (Press(Cutaway), "orbit: look inside"),
            (Cue::Wheel, "zoom, distance"),
            (Press(Photo), "photo mode"),
        ],
    ),
    (
        "Build",
        &[
            (Press(Click), "pick up, put down"),
            (Press(Remove), "remove, put back"),
            (Press(Sample), "copy a block"),
            (Cue::Slots, "hold a hotbar block"),
            (Press(EmptyHand), "empty the hand"),
            (Press(Turn), "turn"),
            (Press(Tip), "tip over"),
            (Press(Mirror), "mirror"),
            (Press(SwitchMode), "Ray or Carry Mode"),
            (Press(Use), "use: door, seat, knight"),
            (Press(Paste), "paste"),
            (Press(Point), "point for friends"),
        ],
    ),
    (
        "More",
        &[
            (Press(Browser), "all blocks"),
            (Press(Palette), "colours"),
            (Press(Tools), "tools and gravity"),
            (Press(Undo), "undo"),
            (Press(Redo), "redo"),
            (Press(Save), "save"),
            (Press(Open), "builds"),
            (Press(Escape), "menu"),
            (Press(Guide), "guide"),
            (Press(Screenshot), "take a picture"),
            (Press(Statistics), "statistics"),
            (Press(Chat), "chat with friends"),
        ],
    ),
];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_invitation).add_systems(OnEnter(Screen::Help), spawn_card);
    app.add_systems(Update, invite.in_set(Step::Show));
}

#[derive(Component)]
struct Invitation;

fn spawn_card(mut commands: Commands, bindings: Res<Bindings>) {
    let section = |(name, entries): (&'static str, &[(Cue, &'static str)])| {
        let entries: Vec<_> = entries.iter().map(|&(cue, meaning)| (bindings.name(cue), meaning)).collect();
        let entries = entries.into_iter().map(|(key, meaning)| hint(&key, meaning, 15.0, INK));
        (column(6.0), Children::spawn((Spawn(bold(name, 17.0, ACCENT)), SpawnIter(entries))))
    };
    let sections =
        Node { justify_content: JustifyContent::SpaceBetween, align_items: AlignItems::Start, ..wrapping(14.0) };
    let contents = children![
        title("Controls"),
        (sections, Children::spawn(SpawnIter(CONTROLS.map(section).into_iter()))),
        note(
            "In Ray Mode a block goes to what you aim at. In Carry Mode it floats in front of you, even through walls."
        ),
        (
            row(9.0),
            children![(button("Change them…", Look::Plain), opens(Screen::Bindings)), back("Done", Look::Primary)]
        ),
    ];
    commands.spawn(modal(Screen::Help, 780.0, contents));
}

fn spawn_invitation(mut commands: Commands) {
    let panel = Node { margin: UiRect::top(px(260)), ..padded(default(), 24.0, 12.0) };
    commands.spawn((
        Invitation,
        centred(),
        children![(panel, BackgroundColor(PAPER), children![title("Click to start building")])],
    ));
}

fn invite(
    controls: Res<Controls>,
    screen: Res<State<Screen>>,
    view: OfPlayer<&View>,
    mut invitation: Single<&mut Visibility, With<Invitation>>,
) {
    invitation.set_if_neq(shown_if(!controls.engaged && !view.is_orbiting() && *screen == Screen::Scene));
}
