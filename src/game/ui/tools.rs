//! The tool wheel, and the picture of the tool that is in the hand.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy::ui_widgets::{Activate, observe};

use super::portraits::picture;
use super::widgets::*;
use crate::catalog::{Colour, Pack};
use crate::edit::Edit;
use crate::game::Step;
use crate::game::hand::Hand;
use crate::game::hand::{Tool, Wielded};
use crate::game::input::{Action, Bindings};
use crate::game::preferences::Preferences;
use crate::game::scene::to_image;
use crate::game::screen::Screen;
use crate::game::yard::{Request, Yard};
use crate::mesh::portrait;

const RADIUS: f32 = 165.0;
const SPOKE: f32 = 96.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Icons>().add_systems(Startup, spawn_held).add_systems(OnEnter(Screen::Tools), spawn_wheel);
    app.add_systems(Update, (explain, show_held).in_set(Step::Show));
}

/// The tools are modelled as blocks are, and drawn when first wanted.
#[derive(Resource, Default)]
struct Icons(Vec<(String, Handle<Image>)>);

impl Icons {
    fn of(&mut self, tool: Tool, images: &mut Assets<Image>) -> Handle<Image> {
        if self.0.is_empty() {
            let models = Pack::parse("tools", include_str!("../../../assets/tools.ron"), &mut |_| Err(String::new()));
            for kind in models.expect("the tools' models are valid").kinds {
                self.0.push((
                    kind.name().to_owned(),
                    images.add(to_image(UVec2::splat(192), &portrait(&kind, Colour::WHITE, 192))),
                ));
            }
        }
        let icon = self.0.iter().find(|(name, _)| name.eq_ignore_ascii_case(tool.words().0));
        icon.map_or(bevy::image::TRANSPARENT_IMAGE_HANDLE, |(_, image)| image.clone())
    }
}

/// What a button on the wheel is for.
#[derive(Component)]
struct Purpose(&'static str);

#[derive(Component)]
struct Explanation;

#[derive(Component)]
struct InHand;

fn spawn_wheel(
    mut commands: Commands,
    (hand, yard): (Res<Hand>, Res<Yard>),
    mut icons: ResMut<Icons>,
    mut images: ResMut<Assets<Image>>,
) {
    let spoke = |(index, tool): (usize, Tool)| {
        let at = RADIUS + Vec2::from_angle(TAU * (index as f32 / Tool::WHEEL.len() as f32 - 0.25)) * RADIUS;
        let (left, top, side) = (px(at.x), px(at.y), px(SPOKE));
        let node = Node { left, top, width: side, height: side, border_radius: BorderRadius::MAX, ..centred().0 };
        let takes = observe(move |_: On<Activate>, mut hand: ResMut<Hand>, mut screen: ResMut<NextState<Screen>>| {
            hand.take_tool(tool);
            screen.set(Screen::Scene);
        });
        let ((name, purpose), look) = (tool.words(), Look::chosen_if(tool == hand.tool()));
        (
            Name::new(name),
            Purpose(purpose),
            look,
            node,
            takes,
            children![picture(icons.of(tool, &mut images), 58.0), bold(name, 14.0, INK)],
        )
    };
    let spokes: Vec<_> = Tool::WHEEL.into_iter().enumerate().map(spoke).collect();

    let gravity = yard.build().gravity();
    let switch = (
        button(if gravity { "Gravity is on" } else { "Gravity is off" }, Look::chosen_if(gravity)),
        Purpose(if gravity {
            "Let blocks stay where they are put"
        } else {
            "Let blocks fall unless something holds them"
        }),
        sends(Request(Edit::Gravity(!gravity))),
        opens(Screen::Scene),
    );
    let stamps = (
        button("Stamps…", Look::Plain),
        Purpose("Take a kept selection or a .vox model in hand"),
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

/// The tool swings at each click.
fn show_held(
    (hand, time, preferences): (Res<Hand>, Res<Time>, Res<Preferences>),
    mut wielded: MessageReader<Wielded>,
    (mut icons, mut images): (ResMut<Icons>, ResMut<Assets<Image>>),
    held: Single<(&mut ImageNode, &mut UiTransform, &mut Visibility), With<InHand>>,
    mut swing: Local<f32>,
) {
    let (mut picture, mut transform, mut visibility) = held.into_inner();
    let is_shown = hand.tool() != Tool::Hand && Tool::WHEEL.contains(&hand.tool());
    visibility.set_if_neq(shown_if(is_shown));
    let has_clicked = wielded.read().any(|wielded| wielded.1 == Action::Click);
    *swing =
        if has_clicked && !preferences.0.reduced_motion { 1.0 } else { (*swing - 5.0 * time.delta_secs()).max(0.0) };
    if is_shown {
        picture.reborrow().map_unchanged(|picture| &mut picture.image).set_if_neq(icons.of(hand.tool(), &mut images));
        transform.set_if_neq(UiTransform::from_rotation(Rot2::radians(-0.8 * *swing)));
    }
}
