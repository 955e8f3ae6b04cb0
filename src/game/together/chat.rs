//! What the players say, and who comes and goes, in the corner of the window.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::prelude::*;

use super::{Company, Heard, Roster, colour_of};
use crate::game::input::{Action, Bindings, Device};
use crate::game::screen::Screen;
use crate::game::step::Step;
use crate::game::ui::keyboard::keyboard;
use crate::game::ui::widgets::*;
use crate::net::{MAX_CHAT, News, Talk};

/// How long a line stays, unless the player is typing.
const SHOWN_FOR: Duration = Duration::from_secs(14);
/// How many lines are shown in the scene, and how many while the player is typing.
const MAX_RECENT: usize = 5;
const MAX_KEPT: usize = 12;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Lines>().add_systems(Startup, spawn_corner).add_systems(OnEnter(Screen::Chat), spawn_field);
    app.add_systems(Update, submitted.pipe(say).run_if(in_state(Screen::Chat)).in_set(Step::Act));
    app.add_systems(Update, (greet, record, show).chain().in_set(Step::Show));
}

#[derive(Clone, PartialEq)]
struct Line {
    /// A remark about the players has no speaker.
    speaker: Option<(String, Color)>,
    text: String,
    heard_at: Duration,
}

/// The latest lines, the oldest first.
#[derive(Resource, Default)]
struct Lines(VecDeque<Line>);

/// The column of lines, with those that it shows.
#[derive(Component, Default, PartialEq)]
struct Corner(Vec<Line>);

fn spawn_corner(mut commands: Commands) {
    let (position_type, align_items) = (PositionType::Absolute, AlignItems::Start);
    let corner = Node { position_type, align_items, left: px(12), bottom: px(170), max_width: px(380), ..column(3.0) };
    commands.spawn((Corner::default(), corner, GlobalZIndex(2), Pickable::IGNORE));
}

fn spawn_field(mut commands: Commands, bindings: Res<Bindings>) {
    let send = (Node::default(), children![(button("Say", Look::Primary), sends(Action::Confirm))]);
    let contents = children![(row(9.0), children![field_for(MAX_CHAT, |_| true, ""), send]), keyboard()];
    // The on-screen keyboard would cover the lines in the corner, so it goes at the other side.
    let align_items = if bindings.device == Device::Gamepad { AlignItems::End } else { AlignItems::Start };
    let place = Node {
        align_items,
        justify_content: JustifyContent::End,
        padding: UiRect::axes(px(12), px(84)),
        ..centred().0
    };
    commands.spawn(aside(Screen::Chat, 460.0, contents)).insert(place);
}

fn say(In(text): In<Option<String>>, company: Res<Company>, mut screen: ResMut<NextState<Screen>>) {
    let Some(text) = text else { return };
    if let Some(party) = company.party().filter(|_| !text.is_empty()) {
        party.talk(Talk::Say(text));
    }
    screen.set(Screen::Scene);
}

/// Tells a player who has just got company what they can do with it.
fn greet(
    company: Res<Company>,
    roster: Res<Roster>,
    bindings: Res<Bindings>,
    mut heard: MessageWriter<Heard>,
    mut has_greeted: Local<bool>,
) {
    *has_greeted &= company.party().is_some();
    let names: Vec<_> = roster.others().filter(|_| !*has_greeted).map(|player| &*player.name).collect();
    if names.is_empty() {
        return;
    }
    *has_greeted = true;
    let [chat, point, players] = [Action::Chat, Action::Point, Action::Players].map(|action| bindings.name(action));
    let advice = match bindings.device {
        Device::Keyboard => format!("{chat} chats, {point} points, and {players} lists who is here"),
        Device::Gamepad => format!("{point} points. Chat is in the menu, under Who is here"),
    };
    let welcome = matches!(*company, Company::Visiting(_))
        .then(|| format!("You have joined {}", shortened(&names.join(", "), 60)));
    heard.write_batch(welcome.into_iter().chain([advice]).map(|sentence| Heard(News::Remark(sentence))));
}

fn record(time: Res<Time>, mut heard: MessageReader<Heard>, mut lines: ResMut<Lines>) {
    for Heard(news) in heard.read() {
        let (speaker, text) = match news {
            News::Said { by, name, text } => (Some((name.clone(), colour_of(*by))), text),
            News::Remark(text) => (None, text),
            News::Pointed { .. } | News::Problem(_) => continue,
        };
        if lines.0.len() == MAX_KEPT {
            lines.0.pop_front();
        }
        lines.0.push_back(Line { speaker, text: text.clone(), heard_at: time.elapsed() });
    }
}

fn show(
    mut commands: Commands,
    time: Res<Time>,
    screen: Res<State<Screen>>,
    lines: Res<Lines>,
    corner: Single<(Entity, &mut Corner)>,
) {
    let is_recent = |(index, line): &(usize, &Line)| {
        index + MAX_RECENT >= lines.0.len() && time.elapsed() < line.heard_at + SHOWN_FOR
    };
    let wanted = lines.0.iter().enumerate().filter(|line| *screen == Screen::Chat || is_recent(line));
    let (entity, mut shown) = corner.into_inner();
    if shown.set_if_neq(Corner(wanted.map(|(_, line)| line.clone()).collect())) {
        commands.entity(entity).despawn_children().with_children(|corner| {
            for Line { speaker, text: words, .. } in &shown.0 {
                let strip =
                    Node { align_items: AlignItems::Start, max_width: percent(100), ..padded(row(7.0), 8.0, 3.0) };
                let mut line = corner.spawn((strip, BackgroundColor(SMOKE), Pickable::IGNORE));
                if let Some((name, colour)) = speaker {
                    line.with_child((
                        bold(name.clone(), 14.0, colour.lighter(0.12)),
                        Node { flex_shrink: 0.0, ..default() },
                    ));
                }
                line.with_child(text(words.clone(), 14.0, if speaker.is_some() { PAPER } else { GOLD }));
            }
        });
    }
}
