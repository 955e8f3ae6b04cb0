//! The tool wheel, and the picture of the tool that is in the hand.

use std::f32::consts::TAU;

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::ui_widgets::{Activate, observe};

use super::Toolbox;
use crate::catalog::Pack;
use crate::edit::Edit;
use crate::game::hand::{ActiveTool, BARE_HAND, PlayerHand, Tool, ToolAction};
use crate::game::input::{Action, Bindings};
use crate::game::player::OfPlayer;
use crate::game::preferences::Preferences;
use crate::game::scene::to_image;
use crate::game::screen::Screen;
use crate::game::session::CurrentBuild;
use crate::game::step::Step;
use crate::game::ui::widgets::*;
use crate::mesh::portrait;

const RADIUS: f32 = 205.0;
/// The diameter of a tool's button.
const SPOKE: f32 = 92.0;
const ICON_PIXELS: u32 = 192;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<DrawnIcons>().add_systems(Startup, spawn_held).add_systems(OnEnter(Screen::Tools), spawn_wheel);
    app.add_systems(Update, (explain, show_held).in_set(Step::Show));
}

/// The pictures that have been drawn so far, by their tools' names.
#[derive(Resource, Default)]
struct DrawnIcons(HashMap<&'static str, Handle<Image>>);

/// Draws each tool's picture from its model when it is first wanted.
#[derive(SystemParam)]
struct Icons<'w> {
    drawn: ResMut<'w, DrawnIcons>,
    images: ResMut<'w, Assets<Image>>,
}

impl Icons<'_> {
    fn of(&mut self, tool: Tool) -> Option<Handle<Image>> {
        let model = tool.icon?;
        let draw = || {
            let pack = Pack::parse(tool.name, &format!("(version: 1, kinds: [{model}])"), &mut |_| Err(String::new()));
            let kind = &pack.expect("a tool's icon is a valid kind").kinds[0];
            self.images.add(to_image(UVec2::splat(ICON_PIXELS), &portrait(kind, kind.colour(), ICON_PIXELS as usize)))
        };
        Some(self.drawn.0.entry(tool.name).or_insert_with(draw).clone())
    }
}

/// What a button on the wheel is for.
#[derive(Component)]
struct Purpose(&'static str);

/// The text that shows the purpose of the button that is pointed at.
#[derive(Component)]
struct Explanation;

/// The picture of the tool that is in the hand.
#[derive(Component)]
struct InHand;

fn spawn_wheel(
    mut commands: Commands,
    toolbox: Res<Toolbox>,
    active: OfPlayer<&ActiveTool>,
    build: Res<CurrentBuild>,
    mut icons: Icons,
) {
    let tools: Vec<_> = toolbox.0.iter().filter_map(|&tool| Some((tool, icons.of(tool)?))).collect();
    let count = tools.len();
    let spoke = |(index, (tool, icon)): (usize, (Tool, Handle<Image>))| {
        let at = RADIUS + Vec2::from_angle(TAU * (index as f32 / count as f32 - 0.25)) * RADIUS;
        let (left, top, side) = (px(at.x), px(at.y), px(SPOKE));
        let node = Node { left, top, width: side, height: side, border_radius: BorderRadius::MAX, ..centred().0 };
        let takes = observe(move |_: On<Activate>, mut hand: PlayerHand, mut screen: ResMut<NextState<Screen>>| {
            hand.take_tool(tool);
            screen.set(Screen::Scene);
        });
        let contents = children![picture(icon, 58.0), bold(tool.name, 14.0, INK)];
        (Name::new(tool.name), Purpose(tool.purpose), Look::chosen_if(tool == active.0), node, takes, contents)
    };
    let spokes: Vec<_> = tools.into_iter().enumerate().map(spoke).collect();

    let gravity = build.gravity();
    let switch = (
        button(if gravity { "Gravity is on" } else { "Gravity is off" }, Look::chosen_if(gravity)),
        Purpose(if gravity {
            "Let blocks stay where they are put"
        } else {
            "Let blocks fall unless something holds them"
        }),
        requests(Edit::Gravity(!gravity)),
        opens(Screen::Scene),
    );
    let stamps = (
        button("Stamps…", Look::Plain),
        Purpose("Take a kept selection, a .vox or a schematic in hand"),
        opens(Screen::Stamps),
    );
    let hub =
        (Node { row_gap: px(6), ..centred().0 }, Pickable::IGNORE, children![(column(8.0), children![switch, stamps])]);
    let wheel = Node { width: px(2.0 * RADIUS + SPOKE), height: px(2.0 * RADIUS + SPOKE), ..default() };
    let caption = (
        Node { justify_content: JustifyContent::Center, height: px(22), ..default() },
        children![(Explanation, text("", 16.0, INK))],
    );
    let contents =
        children![title("Tools"), (wheel, Children::spawn((Spawn(hub), SpawnIter(spokes.into_iter())))), caption];
    commands.spawn(modal(Screen::Tools, 2.0 * RADIUS + SPOKE + 48.0, contents));
}

fn explain(
    buttons: Query<(&Purpose, &Pointed)>,
    bindings: Res<Bindings>,
    mut explanation: Single<&mut Text, With<Explanation>>,
) {
    let purpose = buttons.iter().find(|(_, pointed)| **pointed != Pointed::Not).map(|(purpose, _)| purpose.0);
    explanation.set_if_neq(Text(purpose.map_or_else(
        || format!("Choose a tool. {} puts it away again.", bindings.name(Action::EmptyHand)),
        str::to_owned,
    )));
}

fn spawn_held(mut commands: Commands) {
    let corner = Node { position_type: PositionType::Absolute, right: px(64), bottom: px(10), ..default() };
    commands.spawn((
        corner,
        Pickable::IGNORE,
        children![(InHand, picture(bevy::image::TRANSPARENT_IMAGE_HANDLE, 130.0), Visibility::Hidden)],
    ));
}

/// Shows the picture of the tool in the hand, and swings the picture at each click.
fn show_held(
    tool: OfPlayer<&ActiveTool>,
    time: Res<Time>,
    preferences: Res<Preferences>,
    mut actions: MessageReader<ToolAction>,
    mut icons: Icons,
    held: Single<(&mut ImageNode, &mut UiTransform, &mut Visibility), With<InHand>>,
    mut swing: Local<f32>,
) {
    let (mut picture, mut transform, mut visibility) = held.into_inner();
    let icon = Some(tool.0).filter(|&tool| tool != BARE_HAND).and_then(|tool| icons.of(tool));
    visibility.set_if_neq(shown_if(icon.is_some()));
    let has_clicked = actions.read().any(|done| done.action == Action::Click);
    *swing =
        if has_clicked && !preferences.0.reduced_motion { 1.0 } else { (*swing - 5.0 * time.delta_secs()).max(0.0) };
    if let Some(icon) = icon {
        picture.reborrow().map_unchanged(|picture| &mut picture.image).set_if_neq(icon);
        transform.set_if_neq(UiTransform::from_rotation(Rot2::radians(-0.8 * *swing)));
    }
}
