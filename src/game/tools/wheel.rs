//! The tool wheel, the tools' keys, and the picture of the tool that is in the hand.

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::ui_widgets::{Activate, observe};
use strum::IntoEnumIterator;

use super::Toolbox;
use crate::catalog::Pack;
use crate::edit::Edit;
use crate::game::hand::{ActiveTool, BARE_HAND, PlayerHand, Tool, ToolAction, ToolGroup};
use crate::game::input::{Action, Bindings};
use crate::game::player::OfPlayer;
use crate::game::preferences::Preferences;
use crate::game::scene::to_image;
use crate::game::screen::Screen;
use crate::game::session::CurrentBuild;
use crate::game::step::Step;
use crate::game::ui::widgets::*;
use crate::mesh::portrait;

/// The width of a tool's button, and that of a group of four with its margins.
const BUTTON: f32 = 78.0;
const GROUP: f32 = 4.0 * BUTTON + 3.0 * 4.0 + 12.0;
/// The width of the hub, which lies between the groups at the left and those at the right.
const HUB: f32 = 150.0;
const ICON_PIXELS: u32 = 192;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<DrawnIcons>().add_systems(Startup, spawn_held).add_systems(OnEnter(Screen::Tools), spawn_wheel);
    app.add_systems(Update, take_up_by_key.run_if(in_state(Screen::Scene)).in_set(Step::Act));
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

/// A tool's key takes it up, and puts it away again.
fn take_up_by_key(mut actions: MessageReader<Action>, toolbox: Res<Toolbox>, mut hand: PlayerHand) {
    for action in actions.read() {
        if let Some(&tool) = toolbox.0.iter().find(|tool| *action == Action::Tool(tool.name)) {
            hand.take_tool(if hand.tool() == tool { BARE_HAND } else { tool });
        }
    }
}

fn tool_button(tool: Tool, icon: Handle<Image>, is_in_hand: bool, bindings: &Bindings) -> impl Bundle + use<> {
    let node = Node { width: px(BUTTON), align_items: AlignItems::Center, ..padded(column(0.0), 12.0, 3.0) };
    let node = Node { padding: UiRect::vertical(px(3)), ..node };
    let takes = observe(move |_: On<Activate>, mut hand: PlayerHand, mut screen: ResMut<NextState<Screen>>| {
        hand.take_tool(tool);
        screen.set(Screen::Scene);
    });
    let action = if tool == BARE_HAND { Action::EmptyHand } else { Action::Tool(tool.name) };
    let key = bindings.names(action, bindings.device).next().unwrap_or_default();
    let contents = children![picture(icon, 50.0), bold(tool.name, 14.0, INK), text(key, 11.0, FAINT)];
    (Name::new(tool.name), Purpose(tool.purpose), Look::chosen_if(is_in_hand), node, takes, contents)
}

fn spawn_wheel(
    mut commands: Commands,
    toolbox: Res<Toolbox>,
    active: OfPlayer<&ActiveTool>,
    build: Res<CurrentBuild>,
    bindings: Res<Bindings>,
    mut icons: Icons,
) {
    let mut groups = ToolGroup::iter().map(|group| {
        let tools = toolbox.0.iter().filter(|tool| tool.group == group);
        let buttons = tools.filter_map(|&tool| Some(tool_button(tool, icons.of(tool)?, tool == active.0, &bindings)));
        let buttons = (
            Node { align_items: AlignItems::Stretch, ..row(4.0) },
            Children::spawn(SpawnIter(Vec::from_iter(buttons).into_iter())),
        );
        let node = Node { width: px(GROUP), align_items: AlignItems::Center, ..column(2.0) };
        (node, children![bold(group.to_string(), 14.0, ACCENT), buttons])
    });
    let [top, upper_right, lower_right, bottom, lower_left, upper_left] =
        std::array::from_fn(|_| groups.next().expect("there are six groups"));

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
    let hub = (Node { width: px(HUB), ..column(8.0) }, children![switch, stamps]);
    let sides = children![
        (column(6.0), children![upper_left, lower_left]),
        hub,
        (column(6.0), children![upper_right, lower_right])
    ];
    let wheel = (Node { align_items: AlignItems::Center, ..column(6.0) }, children![top, (row(4.0), sides), bottom]);
    let caption = (
        Node { justify_content: JustifyContent::Center, height: px(22), ..default() },
        children![(Explanation, text("", 16.0, INK))],
    );
    commands.spawn(modal(Screen::Tools, 2.0 * GROUP + HUB + 56.0, children![title("Tools"), wheel, caption]));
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
        // A long line of hints goes in front of it.
        GlobalZIndex(-1),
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
