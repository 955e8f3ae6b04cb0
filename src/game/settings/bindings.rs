//! The screen on which any action is given another key or button.

use bevy::prelude::*;
use bevy::ui_widgets::{Activate, observe};

use crate::game::input::{Action, BindableAction, Bindings, Capture, Controls, Device, Input, SECTIONS, commands};
use crate::game::preferences::Preferences;
use crate::game::screen::Screen;
use crate::game::step::Step;
use crate::game::ui::widgets::*;

/// How long the screen waits for an input. Any gamepad button can be bound, so waiting is how a gamepad cancels.
const TIMEOUT_SECONDS: f32 = 8.0;
const DOUBLE_CLICK_SECONDS: f32 = 0.4;
const COLUMN_WIDTH: f32 = 190.0;
const UNBIND_WIDTH: f32 = 26.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Bindings), spawn);
    app.add_systems(OnExit(Screen::Bindings), |mut controls: ResMut<Controls>| controls.capture = Capture::Off);
    app.add_systems(
        Update,
        (close_prompt, show, offer_resets, count_conflicts).run_if(in_state(Screen::Bindings)).in_set(Step::Show),
    );
}

/// The button that shows and changes an action's inputs on one device.
#[derive(Component, Clone, Copy)]
struct Slot(&'static BindableAction, Device);

/// The prompt for a new input. It covers the screen, so that a click cannot press a button behind it.
#[derive(Component)]
struct Prompt(&'static BindableAction, Timer);

#[derive(Component)]
struct Reset(&'static BindableAction);

/// The text that lists the actions whose bindings conflict.
#[derive(Component)]
struct Summary;

fn slot(command: &'static BindableAction, device: Device) -> impl Bundle {
    let node = Node { width: px(COLUMN_WIDTH), align_items: AlignItems::Center, ..padded(column(0.0), 8.0, 4.0) };
    let name = Name::new(format!("{}: {device:?}", command.label));
    (
        name,
        Slot(command, device),
        Look::Plain,
        node,
        observe(ask),
        children![text("", 15.0, INK), bold("", 12.0, ACCENT)],
    )
}

fn reset(command: &'static BindableAction) -> impl Bundle {
    let resets = observe(|_: On<Activate>, mut preferences: ResMut<Preferences>| {
        preferences.0.bindings.remove(command.id);
    });
    (
        Name::new(format!("{}: reset", command.label)),
        Reset(command),
        Look::Plain,
        padded(default(), 8.0, 4.0),
        resets,
        children![text("Reset", 13.0, INK)],
    )
}

/// The button beside a slot that takes its inputs away.
fn unbind(command: &'static BindableAction, device: Device) -> impl Bundle {
    let unbinds = observe(move |_: On<Activate>, bindings: Res<Bindings>, mut preferences: ResMut<Preferences>| {
        bindings.unbind(command, device, &mut preferences.0);
    });
    let name = Name::new(format!("{}: unbind {device:?}", command.label));
    let node = Node { width: px(UNBIND_WIDTH), justify_content: JustifyContent::Center, ..padded(default(), 6.0, 4.0) };
    (name, Look::Plain, node, unbinds, children![text("×", 15.0, INK)])
}

fn offer_resets(preferences: Res<Preferences>, mut buttons: Query<(&Reset, &mut Node)>) {
    for (Reset(command), node) in &mut buttons {
        display_if(node, preferences.0.bindings.contains_key(command.id));
    }
}

fn spawn(mut commands: Commands) {
    let grown = || Node { flex_grow: 1.0, ..default() };
    let line = move |command: &'static BindableAction| {
        (
            row(6.0),
            children![
                (text(command.label, 16.0, INK), grown()),
                reset(command),
                slot(command, Device::Keyboard),
                unbind(command, Device::Keyboard),
                slot(command, Device::Gamepad),
                unbind(command, Device::Gamepad)
            ],
        )
    };
    let section = move |(name, own): (&'static str, &'static [BindableAction])| {
        (
            Node { flex_shrink: 0.0, ..column(4.0) },
            Children::spawn((Spawn(bold(name, 17.0, ACCENT)), SpawnIter(own.iter().map(line)))),
        )
    };
    let heading = |words| {
        (
            Node { width: px(COLUMN_WIDTH + UNBIND_WIDTH + 6.0), justify_content: JustifyContent::Center, ..default() },
            children![note(words)],
        )
    };
    let reset_all = observe(|_: On<Activate>, mut preferences: ResMut<Preferences>| preferences.0.bindings.clear());
    // It stays narrow, so that a double click on the button that opens this screen does not reach it.
    let reset_all = (Node::default(), children![(button("Reset all", Look::Plain), reset_all)]);
    let contents = children![
        (
            row(6.0),
            children![
                (title("Keys and buttons"), grown()),
                heading("Keyboard and mouse"),
                heading("Gamepad"),
                Node { width: px(4), ..default() }
            ]
        ),
        (scrolling(column(12.0), 440.0), Children::spawn(SpawnIter(SECTIONS.into_iter().map(section)))),
        (Summary, note("")),
        (row(9.0), children![reset_all, back("Done", Look::Plain)]),
    ];
    commands.spawn(modal(Screen::Bindings, 730.0, contents));
}

fn ask(
    activate: On<Activate>,
    mut commands: Commands,
    slots: Query<&Slot>,
    bindings: Res<Bindings>,
    mut controls: ResMut<Controls>,
) {
    let Ok(&Slot(command, device)) = slots.get(activate.entity) else { return };
    controls.capture = Capture::Awaiting(device);
    let advice = match device {
        Device::Keyboard => {
            "Press a key, a mouse button, or Ctrl and a letter, or turn the wheel. Esc leaves it as it is.".to_owned()
        }
        Device::Gamepad if command.action == Action::PadShift => {
            "Press a button. Wait a moment to leave it as it is.".to_owned()
        }
        Device::Gamepad => {
            format!(
                "Press a button, alone or with {} held. Wait a moment to leave it as it is.",
                bindings.pad_shift_name()
            )
        }
    };
    commands.spawn((
        Prompt(command, Timer::from_seconds(TIMEOUT_SECONDS, TimerMode::Once)),
        (centred().0, BackgroundColor(SMOKE.with_alpha(0.5)), GlobalZIndex(2), DespawnOnExit(Screen::Bindings)),
        children![card(380.0, children![title(command.label), text(advice, 16.0, INK)])],
    ));
}

/// Closes the prompt when an input is heard, the player cancels or time runs out, and stores any new binding.
fn close_prompt(
    mut commands: Commands,
    time: Res<Time>,
    bindings: Res<Bindings>,
    prompt: Single<(Entity, &mut Prompt)>,
    mut controls: ResMut<Controls>,
    mut preferences: ResMut<Preferences>,
) {
    let (entity, mut prompt) = prompt.into_inner();
    let is_overdue = prompt.1.tick(time.delta()).is_finished();
    match controls.capture {
        Capture::Awaiting(_) if !is_overdue => return,
        // A click this soon is the second half of a double click on the slot's button, so it is not bound.
        Capture::Heard(Input::Mouse(MouseButton::Left)) if prompt.1.elapsed_secs() < DOUBLE_CLICK_SECONDS => {
            return controls.capture = Capture::Awaiting(Device::Keyboard);
        }
        // The shift cannot need itself to be held.
        Capture::Heard(Input::Pad { button, .. }) if prompt.0.action == Action::PadShift => {
            bindings.rebind(prompt.0, Input::Pad { button, shift: false }, &mut preferences.0);
        }
        Capture::Heard(input) => bindings.rebind(prompt.0, input, &mut preferences.0),
        _ => {}
    }
    controls.capture = Capture::Off;
    commands.entity(entity).despawn();
}

fn show(bindings: Res<Bindings>, slots: Query<(Ref<Slot>, &Children)>, mut texts: Query<(&mut Text, &mut Node)>) {
    for (slot, children) in slots.iter().filter(|(slot, _)| slot.is_added() || bindings.is_changed()) {
        let Slot(command, device) = *slot;
        let names = bindings.names(command.action, device).reduce(|all, name| all + ", " + &name);
        let is_move = matches!(command.action, Action::Forward | Action::Back | Action::Left | Action::Right);
        let unbound = if is_move && device == Device::Gamepad { bindings.sticks()[0] } else { "–" };
        let conflict = bindings.conflict(command, device).map(|other| format!("! Also: {}", other.label));
        for (child, words) in children.iter().zip([names.or(Some(unbound.to_owned())), conflict]) {
            if let Ok((mut text, node)) = texts.get_mut(child) {
                display_if(node, words.is_some());
                text.set_if_neq(Text(words.unwrap_or_default()));
            }
        }
    }
}

fn count_conflicts(bindings: Res<Bindings>, summary: Single<(&mut Text, Ref<Summary>)>) {
    let (mut text, summary) = summary.into_inner();
    if summary.is_added() || bindings.is_changed() {
        let has_conflict = |command: &&BindableAction| {
            [Device::Keyboard, Device::Gamepad].iter().any(|&device| bindings.conflict(command, device).is_some())
        };
        let labels: Vec<_> = commands().filter(has_conflict).map(|command| command.label).collect();
        text.0 = match labels.is_empty() {
            true => "Choose one to change it, or × to leave the action without. ".to_owned(),
            false => format!("! These share a key or button: {}. The one that you changed has it.", labels.join("; ")),
        };
    }
}
