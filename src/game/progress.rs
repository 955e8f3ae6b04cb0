//! Shows how far a slow edit or preview has come, and lets Esc cancel it.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::game::input::{Action, Bindings};
use crate::game::screen::Screen;
use crate::game::session::{EditPreview, SessionLink, Unfinished};
use crate::game::step::Step;
use crate::game::ui::widgets::*;
use crate::session::Activity;
use crate::text::counted;

/// Work that is over sooner than this is not shown.
const SHOWN_AFTER: Duration = Duration::from_millis(500);
const BAR_WIDTH: f32 = 240.0;
/// When the total is not known, a part this long slides to and fro. It is a fraction of the bar.
const SLIDER_LENGTH: f32 = 0.25;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn);
    app.add_systems(Update, (cancel_on_escape.after(Step::Listen).before(Step::Move), show.in_set(Step::Show)));
}

#[derive(Component)]
struct Card;

#[derive(Component)]
struct Caption;

#[derive(Component)]
struct Fill;

#[derive(Component)]
struct CancelHint;

/// The work that the player is waiting for.
#[derive(SystemParam)]
struct SlowWork<'w> {
    link: Res<'w, SessionLink>,
    preview: Res<'w, EditPreview>,
}

impl SlowWork<'_> {
    /// What has gone on for long enough to be shown, and what to call it. A real edit comes before a preview.
    fn shown(&self) -> Option<(&'static str, &Unfinished)> {
        let both = [("Building", self.link.cancellable()), ("Previewing", self.preview.unfinished())];
        both.into_iter().find_map(|(name, work)| Some((name, work.filter(|work| work.age >= SHOWN_AFTER)?)))
    }
}

fn spawn(mut commands: Commands) {
    let (node, pickable) = centred();
    let rounded = Node { height: px(8), border_radius: BorderRadius::MAX, ..default() };
    let bar = (
        Node { width: px(BAR_WIDTH), ..rounded.clone() },
        BackgroundColor(FAINT),
        Pickable::IGNORE,
        children![(Fill, rounded, BackgroundColor(GOLD), Pickable::IGNORE)],
    );
    let card = (
        Node { align_items: AlignItems::Center, ..padded(column(7.0), 18.0, 10.0) },
        BackgroundColor(INK),
        Pickable::IGNORE,
        children![(Caption, bold("", 15.0, PAPER)), bar, (CancelHint, text("", 13.0, WELL))],
    );
    let strip = Node { justify_content: JustifyContent::End, ..node };
    commands.spawn((Card, strip, pickable, GlobalZIndex(3), Visibility::Hidden, children![card]));
}

/// Takes the action for itself, so that the same press does not also open the menu.
fn cancel_on_escape(mut actions: MessageMutator<Action>, work: SlowWork) {
    for action in actions.read().filter(|action| **action == Action::Escape) {
        // A real edit can be cancelled even before it is shown, as by a player who sees their mistake at once.
        if work
            .link
            .cancellable()
            .or(work.shown().map(|(_, work)| work))
            .is_some_and(|work| !work.progress.is_cancelled())
        {
            *action = Action::CancelWork;
            work.link.cancel_all();
            work.preview.unfinished().into_iter().for_each(|preview| preview.progress.cancel());
        }
    }
}

fn show(
    work: SlowWork,
    bindings: Res<Bindings>,
    screen: Res<State<Screen>>,
    card: Single<(&mut Visibility, &mut Node), With<Card>>,
    mut caption: Single<&mut Text, With<Caption>>,
    mut hint: Single<&mut Text, (With<CancelHint>, Without<Caption>)>,
    mut fill: Single<&mut Node, (With<Fill>, Without<Card>)>,
) {
    let (mut visibility, mut strip) = card.into_inner();
    visibility.set_if_neq(shown_if(work.shown().is_some()));
    let Some((name, Unfinished { progress, age })) = work.shown() else { return };
    // In the scene the card stands above the hints. Elsewhere it keeps to the edge, clear of the screen's buttons.
    strip.padding.bottom = px(if *screen == Screen::Scene { 130 } else { 4 });
    let (words, fraction) = match progress.activity() {
        _ if progress.is_cancelled() => ("Cancelling…".to_owned(), None),
        Activity::Hooks { done: 0, .. } => (format!("{name}: a script is running"), None),
        Activity::Hooks { done, total } => {
            (format!("{name}: {done} of {}", counted(total, "hook")), Some(done as f32 / total as f32))
        }
        Activity::Blocks { done: 0 } => (format!("{name}…"), None),
        Activity::Blocks { done } => (format!("{name}: {} so far", counted(done, "change")), None),
    };
    caption.set_if_neq(Text(words));
    hint.set_if_neq(Text(format!("{} cancels", bindings.name(Action::Escape))));
    let slid = (1.0 - SLIDER_LENGTH) * (0.5 - 0.5 * (age.as_secs_f32() * 3.0).cos());
    let (start, length) = fraction.map_or((slid, SLIDER_LENGTH), |fraction| (0.0, fraction));
    (fill.left, fill.width) = (px(start * BAR_WIDTH), px(length * BAR_WIDTH));
}
