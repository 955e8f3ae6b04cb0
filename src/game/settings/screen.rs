//! The settings screen. Each change takes effect and is saved at once.

use bevy::prelude::*;
use bevy::ui_widgets::{Activate, observe};

use crate::files::{Graphics, NumericSetting, Settings};
use crate::game::preferences::Preferences;
use crate::game::screen::Screen;
use crate::game::step::Step;
use crate::game::ui::widgets::*;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Settings), spawn);
    app.add_systems(
        Update,
        (show_dials, show_switches, show_presets).run_if(in_state(Screen::Settings)).in_set(Step::Show),
    );
}

/// A text that shows a numeric setting's value, followed by this unit.
#[derive(Component)]
struct Reading(NumericSetting, &'static str);

/// A button that toggles the setting that this function selects.
#[derive(Component, Clone, Copy)]
struct Switch(fn(&mut Settings) -> &mut bool);

/// A button that chooses a graphics preset, or the automatic choice if it holds `None`.
#[derive(Component)]
struct PresetButton(Option<Graphics>);

/// Makes a button apply `change` to the settings.
fn changes(change: impl Fn(&mut Settings) + Send + Sync + 'static) -> impl Bundle {
    observe(move |_: On<Activate>, mut preferences: ResMut<Preferences>| change(&mut preferences.0))
}

fn line(label: &'static str, controls: impl Bundle) -> impl Bundle {
    let label = (text(label, 17.0, INK), Node { flex_grow: 1.0, ..default() });
    (row(9.0), children![label, (Node { width: px(230), ..row(6.0) }, controls)])
}

/// A row that shows a numeric setting between buttons that lower and raise it by `step`.
fn dial(label: &'static str, dial: NumericSetting, step: i16, unit: &'static str) -> impl Bundle {
    let turns = |sign: &'static str, by: i16| {
        let NumericSetting { range, value, .. } = dial.clone();
        let turn = move |all: &mut Settings| {
            *value(all) = value(all).saturating_add_signed(by).clamp(*range.start(), *range.end())
        };
        (named_button(format!("{label} {sign}"), sign, Look::Plain), changes(turn))
    };
    let middle = Node { width: px(84), justify_content: JustifyContent::Center, ..default() };
    line(
        label,
        children![
            turns("−", -step),
            (middle, children![(Reading(dial.clone(), unit), bold("", 17.0, INK))]),
            turns("+", step)
        ],
    )
}

fn switch(label: &'static str, value: fn(&mut Settings) -> &mut bool) -> impl Bundle {
    line(
        label,
        children![(
            named_button(label.to_owned(), "Off", Look::Plain),
            Switch(value),
            changes(move |all| *value(all) ^= true)
        )],
    )
}

fn spawn(mut commands: Commands) {
    let preset = |label: &'static str, graphics| {
        (button(label, Look::Plain), PresetButton(graphics), changes(move |all| all.graphics = graphics))
    };
    let lines = children![
        dial("Sensitivity", NumericSetting::SENSITIVITY, 10, "%"),
        switch("Invert up and down", |all| &mut all.invert),
        switch("Swap the sticks", |all| &mut all.swap_sticks),
        dial("Field of view", NumericSetting::FIELD_OF_VIEW, 2, "°"),
        dial("UI scale", NumericSetting::UI_SCALE, 10, "%"),
        line(
            "Quality",
            children![preset("Auto", None), preset("Low", Some(Graphics::Low)), preset("High", Some(Graphics::High))]
        ),
        switch("Vsync", |all| &mut all.vsync),
        switch("Full screen", |all| &mut all.full_screen),
        dial("Volume", NumericSetting::VOLUME, 10, "%"),
        switch("Reduced motion", |all| &mut all.reduced_motion),
        switch("Townsfolk", |all| &mut all.townsfolk),
    ];
    let buttons =
        children![(button("Keys and buttons…", Look::Plain), opens(Screen::Bindings)), back("Done", Look::Primary)];
    commands.spawn(modal(
        Screen::Settings,
        480.0,
        children![title("Settings"), (column(6.0), lines), (row(9.0), buttons)],
    ));
}

fn show_dials(preferences: Res<Preferences>, mut readings: Query<(&Reading, &mut Text)>) {
    let mut settings = preferences.0.clone();
    for (Reading(dial, unit), mut text) in &mut readings {
        text.set_if_neq(Text(format!("{}{unit}", (dial.value)(&mut settings))));
    }
}

fn show_switches(
    preferences: Res<Preferences>,
    mut switches: Query<(&Switch, &mut Look, &Children)>,
    mut texts: Query<&mut Text>,
) {
    let mut settings = preferences.0.clone();
    for (Switch(value), mut look, children) in &mut switches {
        let is_on = *value(&mut settings);
        look.set_if_neq(Look::chosen_if(is_on));
        texts
            .iter_many_mut(children)
            .fetch_next()
            .map(|mut text| text.set_if_neq(Text::new(if is_on { "On" } else { "Off" })));
    }
}

fn show_presets(preferences: Res<Preferences>, mut buttons: Query<(&PresetButton, &mut Look)>) {
    for (chooses, mut look) in &mut buttons {
        look.set_if_neq(Look::chosen_if(chooses.0 == preferences.0.graphics));
    }
}
