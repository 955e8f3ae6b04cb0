//! The controls card, and the invitation that shows until the player clicks into the window.

use bevy::prelude::*;

use super::widgets::*;
use crate::game::Step;
use crate::game::input::{Action, Controls};
use crate::game::screen::Screen;
use crate::game::viewpoint::Orbit;

type Section = (&'static str, &'static [(&'static str, &'static str)]);

const CONTROLS: [Section; 3] = [
    (
        "Move",
        &[
            ("W A S D", "walk"),
            ("Mouse", "look"),
            ("Space", "jump, climb, rise"),
            ("Shift", "run"),
            ("F", "fly or walk"),
            ("C", "sink"),
            ("V", "orbit view"),
            ("A, D", "orbit: next stop"),
            ("Middle drag", "orbit; Shift pans"),
            ("Wheel", "orbit: zoom"),
        ],
    ),
    (
        "Build",
        &[
            ("Click", "pick up, put down"),
            ("Right click", "remove, put back"),
            ("Middle click", "copy a block"),
            ("1 to 9", "hold a hotbar block"),
            ("Q", "empty the hand"),
            ("R, T, M", "turn, tip, mirror"),
            ("Tab", "Ray or Carry Mode"),
            ("Wheel", "carry distance"),
            ("E", "use: door, bomb, knight"),
            ("B, G", "all blocks, colours"),
            ("X", "tools and gravity"),
        ],
    ),
    (
        "Keep",
        &[
            ("Ctrl+Z", "undo"),
            ("Ctrl+Y", "redo"),
            ("Ctrl+C, X, V", "copy, cut, paste"),
            ("Delete", "delete the selection"),
            ("Ctrl+S", "save"),
            ("Ctrl+Shift+S", "save as"),
            ("Ctrl+O", "open"),
            ("Esc", "menu, free the cursor"),
            ("F1", "this card"),
            ("F2", "take a picture"),
            ("F3", "statistics"),
        ],
    ),
];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, (toggle, invite).in_set(Step::Show));
    app.add_systems(OnExit(Screen::Scene), |mut card: Single<&mut Visibility, With<Help>>| **card = Visibility::Hidden);
}

#[derive(Component)]
struct Help;

#[derive(Component)]
struct Invitation;

fn entry((key, meaning): (&str, &str)) -> impl Bundle + use<> {
    let key = if cfg!(target_os = "macos") { key.replace("Ctrl", "Cmd") } else { key.to_owned() };
    (row(8.0), children![key_cap(&key), text(meaning.to_owned(), 15.0, INK)])
}

fn section((name, entries): Section) -> impl Bundle {
    (column(6.0), Children::spawn((Spawn(bold(name, 17.0, ACCENT)), SpawnIter(entries.iter().copied().map(entry)))))
}

fn spawn(mut commands: Commands) {
    let sections = (
        Node { justify_content: JustifyContent::SpaceBetween, ..default() },
        Children::spawn(SpawnIter(CONTROLS.into_iter().map(section))),
    );
    let modes =
        "In Ray Mode a block goes to what you aim at. In Carry Mode it floats in front of you, even through walls.";
    commands.spawn((
        Help,
        centred(),
        Visibility::Hidden,
        GlobalZIndex(2),
        children![(card(860.0), children![title("Controls"), sections, note(modes)])],
    ));

    let basics = [("W A S D", "walk"), ("Click", "take a block, put it down"), ("F1", "all controls")];
    let contents = children![
        title("Click to start building"),
        (row(16.0), Children::spawn(SpawnIter(basics.into_iter().map(entry))))
    ];
    let panel =
        Node { align_items: AlignItems::Center, margin: UiRect::top(px(330)), ..padded(column(8.0), 24.0, 14.0) };
    commands.spawn((Invitation, centred(), children![(panel, BackgroundColor(PAPER), contents)]));
}

fn toggle(
    mut actions: MessageReader<Action>,
    mut card: Single<&mut Visibility, With<Help>>,
    mut screen: ResMut<NextState<Screen>>,
    now: Res<State<Screen>>,
) {
    if actions.read().any(|action| *action == Action::Help) && *now != Screen::Loading {
        card.toggle_inherited_hidden();
        screen.as_mut().set_if_neq(Screen::Scene);
    }
}

type OnlyInvitation = (With<Invitation>, Without<Help>);

fn invite(
    (controls, screen, orbit): (Res<Controls>, Res<State<Screen>>, Res<Orbit>),
    help: Single<&Visibility, With<Help>>,
    mut invitation: Single<&mut Visibility, OnlyInvitation>,
) {
    let is_waiting = !controls.engaged && !orbit.is_on() && *screen == Screen::Scene && **help == Visibility::Hidden;
    invitation.set_if_neq(if is_waiting { Visibility::Inherited } else { Visibility::Hidden });
}
