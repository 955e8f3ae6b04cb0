//! The block browser: every kind, by category and by search, for filling the hotbar.

use std::collections::BTreeSet;

use bevy::ecs::system::SystemParam;
use bevy::input_focus::{FocusCause, InputFocus};
use bevy::prelude::*;
use bevy::text::{EditableText, EditableTextFilter};
use bevy::ui_widgets::{Activate, observe};

use super::Hotbar;
use super::portraits::Portraits;
use crate::catalog::{Catalog, KindId};
use crate::edit::Edit;
use crate::files::shown;
use crate::game::folders::Folders;
use crate::game::hand::{PlayerHand, Source};
use crate::game::input::{AcceptedCharacters, Bindings, Cue};
use crate::game::packs::InstalledPacks;
use crate::game::player::OfPlayer;
use crate::game::screen::Screen;
use crate::game::session::{CurrentBuild, SessionLink};
use crate::game::step::Step;
use crate::game::ui::widgets::*;
use crate::text::folded;

/// How many tiles are added in one frame. The limit keeps a pack of thousands of kinds from stalling the game.
const TILES_A_FRAME: usize = 40;

/// The categories for building a place, in the order of their tabs.
const FIRST_TABS: [&str; 10] =
    ["Shapes", "Houses", "Furniture", "Street", "Materials", "Walls", "Roofs", "Fittings", "Joining", "Garden"];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Browser), spawn);
    let systems = (accept_digits, read_search, submitted.pipe(take_first), refill, add_tiles, show_tabs, offer_updates);
    app.add_systems(Update, systems.chain().run_if(in_state(Screen::Browser)).in_set(Step::Show));
}

#[derive(Component, Default)]
struct Filter {
    category: Option<String>,
    search: String,
}

/// The kinds that pass the filter, and how many of them have their tile yet.
#[derive(Component, Default)]
struct Grid {
    kinds: Vec<KindId>,
    tiled: usize,
}

/// A tab that chooses a category, or all categories if it holds `None`.
#[derive(Component)]
struct Tab(Option<String>);

#[derive(Component)]
struct NoMatch;

/// The button that updates the build's kinds from the installed packs.
#[derive(Component)]
struct UpdateOffer;

impl Filter {
    /// The kinds that pass the filter. A search covers every category, and names that begin with the search text come
    /// first.
    fn apply(&self, catalog: &Catalog) -> Vec<KindId> {
        let mut kinds: Vec<_> = catalog.kinds().filter(|(_, kind)| kind.is_listed()).collect();
        kinds.retain(|(_, kind)| match (&*self.search, &self.category) {
            ("", category) => category.as_ref().is_none_or(|category| category == kind.category()),
            (search, _) => {
                kind.name().contains(&search.replace(' ', "-"))
                    || kind.name().contains(search)
                    || kind.category().to_lowercase().contains(search)
            }
        });
        if self.search.is_empty() {
            kinds.sort_by_key(|(_, kind)| place_of(kind.category()));
        }
        kinds.sort_by_key(|(_, kind)| {
            (kind.name() != self.search, !kind.name().starts_with(&self.search), !kind.is_custom())
        });
        kinds.into_iter().map(|(id, _)| id).collect()
    }
}

/// What a category is sorted by. Those that are not among the [`FIRST_TABS`] follow them in the order of their names.
fn place_of(category: &str) -> (usize, &str) {
    (FIRST_TABS.iter().position(|&tab| tab == category).unwrap_or(FIRST_TABS.len()), category)
}

/// Digits and brackets choose the slot until a search has been begun.
fn can_begin_a_search(character: char) -> bool {
    !character.is_ascii_digit() && !"[]".contains(character)
}

/// Lets digits into a search that has been begun, if only with a space.
fn accept_digits(mut commands: Commands, field: Single<(Entity, &EditableText), Changed<EditableText>>) {
    let (entity, field) = *field;
    let accepts: fn(char) -> bool = if field.value().to_string().is_empty() { can_begin_a_search } else { |_| true };
    commands.entity(entity).insert((AcceptedCharacters(accepts), EditableTextFilter::new(accepts)));
}

fn spawn(mut commands: Commands, build: Res<CurrentBuild>, folders: Res<Folders>, bindings: Res<Bindings>) {
    let categories: BTreeSet<_> = build.catalog().kinds().map(|(_, kind)| place_of(kind.category())).collect();
    let categories: Vec<_> =
        [None].into_iter().chain(categories.into_iter().map(|(_, name)| Some(name.to_owned()))).collect();
    let tab = |category: Option<String>| {
        let label = shortened(category.as_deref().unwrap_or("All"), 20);
        (
            Name::new(label.clone()),
            Tab(category),
            Look::Plain,
            padded(default(), 10.0, 4.0),
            observe(choose_tab),
            children![text(label, 15.0, INK)],
        )
    };
    let wrapping = Node { align_items: AlignItems::Start, ..wrapping(5.0) };
    let contents = children![
        (row(14.0), children![title("Blocks"), note("Search"), field_for(64, can_begin_a_search, "")]),
        (scrolling(wrapping.clone(), 66.0), Children::spawn(SpawnIter(categories.into_iter().map(tab)))),
        (NoMatch, note("No block has that name.")),
        (Grid::default(), Filter::default(), scrolling(Node { height: px(352), ..wrapping }, 352.0)),
        (UpdateOffer, button("Update this build's blocks from your packs", Look::Primary), observe(update_kinds)),
        note(format!(
            "A block goes in the framed slot, and {} chooses the slot.\nYour own blocks go in {}",
            bindings.name(Cue::Slots),
            shown(&folders.packs())
        )),
    ];
    commands.spawn(modal(Screen::Browser, 877.0, contents));
}

fn choose_tab(
    activate: On<Activate>,
    tabs: Query<&Tab>,
    mut filter: Single<&mut Filter>,
    mut search: Single<&mut EditableText>,
) {
    filter.category = tabs.get(activate.entity).ok().and_then(|tab| tab.0.clone());
    search.clear();
}

fn show_tabs(filter: Single<&Filter>, mut tabs: Query<(&Tab, &mut Look)>) {
    let lit = filter.category.as_ref().filter(|_| filter.search.is_empty());
    for (tab, mut look) in &mut tabs {
        look.set_if_neq(Look::chosen_if(tab.0.as_ref() == lit));
    }
}

/// Copies the search field into the filter. The field keeps the keyboard focus, whatever is clicked.
fn read_search(field: Single<(Entity, &EditableText)>, mut filter: Single<&mut Filter>, mut focus: ResMut<InputFocus>) {
    let (entity, field) = *field;
    if focus.get() != Some(entity) {
        focus.set(entity, FocusCause::Navigated);
    }
    let search = folded(&field.value().to_string());
    if filter.search != search {
        filter.search = search;
    }
}

fn refill(
    mut commands: Commands,
    build: Res<CurrentBuild>,
    grid: Single<(Entity, &mut Grid, &mut ScrollPosition, Ref<Filter>)>,
    mut no_match: Single<&mut Node, With<NoMatch>>,
) {
    let (entity, mut grid, mut scroll, filter) = grid.into_inner();
    if filter.is_changed() || build.is_changed() {
        *grid = Grid { kinds: filter.apply(build.catalog()), tiled: 0 };
        *scroll = ScrollPosition::default();
        no_match.display = if grid.kinds.is_empty() { Display::Flex } else { Display::None };
        commands.entity(entity).despawn_children();
    }
}

fn add_tiles(mut commands: Commands, mut portraits: Portraits, grid: Single<(Entity, &mut Grid)>) {
    let (entity, mut grid) = grid.into_inner();
    for &kind in grid.kinds[grid.tiled..].iter().take(TILES_A_FRAME) {
        let definition = &portraits.build.catalog()[kind];
        let (name, caption) = (definition.name().to_owned(), shortened(&definition.name_in_words(), 24));
        let node = Node {
            width: px(77),
            align_items: AlignItems::Center,
            border_radius: BorderRadius::all(px(9)),
            ..padded(column(0.0), 2.0, 4.0)
        };
        let parts = children![picture(portraits.of(kind), 58.0), text(caption, 13.0, INK)];
        let takes = observe(move |_: On<Activate>, mut filler: SlotFiller| filler.take(kind));
        commands.spawn((Name::new(name), Look::Plain, node, takes, parts, ChildOf(entity)));
    }
    grid.tiled = grid.kinds.len().min(grid.tiled + TILES_A_FRAME);
}

#[derive(SystemParam)]
struct SlotFiller<'w, 's> {
    build: Res<'w, CurrentBuild>,
    hotbar: OfPlayer<'w, 's, &'static mut Hotbar>,
    hand: PlayerHand<'w, 's>,
}

impl SlotFiller<'_, '_> {
    /// Puts a kind in the chosen slot and in the hand.
    fn take(&mut self, kind: KindId) {
        let (catalog, slot) = (self.build.catalog(), self.hotbar.chosen);
        self.hotbar.slots[slot] = catalog[kind].name().to_owned();
        self.hotbar.orientations[slot] = default();
        self.hand.take_new(kind, Source::Refilled);
    }
}

/// Takes the first match of the search and closes the browser when Enter is pressed.
fn take_first(
    In(search): In<Option<String>>,
    filter: Single<&Filter>,
    mut filler: SlotFiller,
    mut screen: ResMut<NextState<Screen>>,
) {
    if let Some(search) = search {
        if let Some(&first) = filter.apply(filler.build.catalog()).first().filter(|_| !search.is_empty()) {
            filler.take(first);
        }
        screen.set(Screen::Scene);
    }
}

fn offer_updates(
    build: Res<CurrentBuild>,
    installed: Res<InstalledPacks>,
    offer: Single<(&mut Node, Ref<UpdateOffer>)>,
) {
    let (mut node, offer) = offer.into_inner();
    if offer.is_added() || build.is_changed() || installed.is_changed() {
        node.display = if installed.updates_for(&build).is_empty() { Display::None } else { Display::Flex };
    }
}

fn update_kinds(
    _: On<Activate>,
    build: Res<CurrentBuild>,
    installed: Res<InstalledPacks>,
    mut link: ResMut<SessionLink>,
) {
    let edit = if link.is_remote() { Edit::AddKinds } else { Edit::UpdateKinds };
    link.send(edit(installed.updates_for(&build)));
}
