//! Shows each notice for a while at the top of the window.

use std::time::Duration;

use bevy::prelude::*;

use super::widgets::*;
use crate::game::notice::{Notice, Tone};

const MAX_TOASTS: usize = 4;
/// After this long, a notice counts as read and a new notice may replace it.
const READ_AFTER: Duration = Duration::from_secs(4);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ToastMargin>().add_systems(Startup, spawn);
    app.add_systems(
        Update,
        (keep_the_margin.run_if(resource_changed::<ToastMargin>), expire, show)
            .chain()
            .after(crate::game::step::Step::Show),
    );
}

/// How many pixels at the window's left are taken by something that notices must not cover.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct ToastMargin(pub f32);

#[derive(Component)]
struct Stack;

#[derive(Component)]
struct Toast {
    notice: Notice,
    timer: Timer,
}

fn spawn(mut commands: Commands) {
    let (node, pickable) = centred();
    let stack = Node { justify_content: JustifyContent::Start, padding: UiRect::top(px(50)), row_gap: px(6), ..node };
    commands.spawn((Stack, InPhotoMode, stack, pickable, GlobalZIndex(3)));
}

fn keep_the_margin(margin: Res<ToastMargin>, mut stack: Single<&mut Node, With<Stack>>) {
    stack.padding.left = px(margin.0);
}

fn show(
    mut commands: Commands,
    mut notices: MessageReader<Notice>,
    stack: Single<Entity, With<Stack>>,
    shown: Query<(Entity, &Toast)>,
) {
    let mut shown: Vec<_> =
        shown.iter().map(|(entity, toast)| (entity, toast.notice.clone(), toast.timer.elapsed())).collect();
    shown.sort_by_key(|(.., age)| std::cmp::Reverse(*age));
    for notice in notices.read() {
        // Problems stay until there has been time to read them. Any other notice is replaced by a notice from a later
        // frame.
        let crowded = shown.get(shown.len().wrapping_sub(MAX_TOASTS)).map(|(entity, ..)| *entity);
        let gives_way = |(entity, old, age): &mut (Entity, Notice, Duration)| {
            ((old.tone != Tone::Problem || notice.tone == Tone::Relief) && !age.is_zero())
                || old == notice
                || *age > READ_AFTER
                || Some(*entity) == crowded
        };
        shown.extract_if(.., gives_way).for_each(|(entity, ..)| commands.entity(entity).despawn());

        let (background, ink, seconds) = match notice.tone {
            Tone::News | Tone::Relief => (PAPER, INK, 3.0),
            Tone::Remark => (PAPER, INK, 10.0),
            Tone::Refusal => (GOLD, INK, 3.0),
            Tone::Problem => (ACCENT, Color::WHITE, 14.0),
        };
        // The font draws a backtick over the letter before it.
        let words = shortened(&notice.text, 600).replace('`', "'");
        let toast = Toast { notice: notice.clone(), timer: Timer::from_seconds(seconds, TimerMode::Once) };
        let look = (
            Node { max_width: percent(100), ..padded(row(9.0), 14.0, 7.0) },
            BackgroundColor(background),
            Pickable::IGNORE,
        );
        let mut toast = commands.spawn((toast, look, ChildOf(*stack)));
        if matches!(notice.tone, Tone::Refusal | Tone::Problem) {
            toast.with_child(key_cap("!"));
        }
        let entity = toast.with_child((text(words, 15.0, ink), Node { max_width: px(610), ..default() })).id();
        shown.push((entity, notice.clone(), default()));
    }
}

/// Removes the notices whose time is up. The game's clock is used because it limits a frame's length, so a long frame
/// at startup does not use up a notice's time.
fn expire(mut commands: Commands, time: Res<Time>, mut toasts: Query<(Entity, &mut Toast)>) {
    for (entity, mut toast) in &mut toasts {
        if toast.timer.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        }
    }
}
