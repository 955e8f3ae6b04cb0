//! What the crosshair or the cursor is on.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::build::{Block, Build};
use crate::game::camera::{SeenBuild, Viewpoint};
use crate::game::player::OfPlayer;
use crate::rules::knight::{Knight, legs_of};
use crate::rules::weld::piece;
use crate::rules::{Hit, house, land, pick, pick_usable, water};
use crate::space::{Bounds, Cell, Ray};

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Aim {
    pub target: Target,
    /// Where the line of sight ends.
    pub point: Vec3,
    /// The block that the Use action would go to. It may be an open door that the player is looking through.
    pub usable: Option<Block>,
    /// The legs of the knight that the target is part of.
    pub knight: Option<Block>,
    /// The free cell in front of, or on top of, what the line of sight ends on, if that cell is in the build.
    pub air: Option<Cell>,
    /// Where the line of sight first meets anything, water included, unless that is a fixture.
    pub surface: Option<Vec3>,
    /// The cell of water that the line of sight goes in by, if it does.
    pub water: Option<Cell>,
    /// Whether the target is the inside of a house, and the player is indoors.
    pub is_at_a_room: bool,
    /// The house that the line of sight ends on, or whose open door it passes first, and where it does so.
    pub wall: Option<(Block, Vec3)>,
}

impl Aim {
    pub(crate) fn block(&self) -> Option<Block> {
        if let Target::Block(block) = self.target { Some(block) } else { None }
    }

    pub(crate) fn fixture(&self) -> Option<Entity> {
        if let Target::Fixture(entity) = self.target { Some(entity) } else { None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Target {
    /// The ground, or the sky.
    #[default]
    Nothing,
    Block(Block),
    Fixture(Entity),
}

/// Something in the scene that is no block and can be clicked, such as a shelf of the workshop. It gets the click
/// whatever is in the hand, and cannot be aimed at while it is hidden.
#[derive(Component, Clone, Copy, Debug)]
#[require(Visibility)]
pub(crate) struct Fixture(pub Bounds);

/// Marks a fixture that held blocks are thrown into. They are shown on it while it is aimed at.
#[derive(Component)]
pub(crate) struct Bin;

/// A box that hides the fixtures behind it from the aim.
#[derive(Component)]
#[require(Visibility)]
pub(crate) struct Obstruction(pub Bounds);

#[derive(Message, Clone, Copy, Debug)]
pub(crate) struct FixtureClicked(pub Entity);

/// The blocks that a hand takes together with one: its knight with that knight's load, or else its welded piece
/// and the contents of any houses.
pub(super) fn taken_with(build: &Build, block: Block) -> Vec<Block> {
    let knight = legs_of(build, block).and_then(|legs| Knight::on(build, legs).ok());
    knight
        .map(|knight| knight.blocks().to_vec())
        .filter(|load| load.contains(&block))
        .unwrap_or_else(|| build.with_contents(piece(build, block)))
}

#[derive(SystemParam)]
pub(super) struct Fixtures<'w, 's> {
    fixtures: Query<'w, 's, (Entity, &'static Fixture, &'static Visibility)>,
    obstructions: Query<'w, 's, (&'static Obstruction, &'static Visibility)>,
}

impl Fixtures<'_, '_> {
    /// The nearest fixture within `reach` that nothing obstructs, and its distance.
    fn pick(&self, sight: Ray, reach: f32) -> Option<(Entity, f32)> {
        let distance = |bounds: Bounds, visibility: &Visibility| {
            sight
                .through(bounds)
                .map(|span| span.enter)
                .filter(|&enter| enter >= 0.0 && visibility != Visibility::Hidden)
        };
        let obstructed = self.obstructions.iter().filter_map(|(obstruction, shown)| distance(obstruction.0, shown));
        let reach = obstructed.fold(reach, f32::min);
        let hits = self.fixtures.iter().filter_map(|(entity, own, shown)| Some((entity, distance(own.0, shown)?)));
        hits.filter(|&(_, distance)| distance <= reach).min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

pub(super) fn take_aim(viewpoint: Res<Viewpoint>, build: SeenBuild, fixtures: Fixtures, mut aim: OfPlayer<&mut Aim>) {
    let Viewpoint { sight, reach, .. } = *viewpoint;
    let Hit { block, distance } = pick(&build, sight, reach).unwrap_or(Hit { block: None, distance: reach });
    let (target, block, distance) = match fixtures.pick(sight, distance) {
        Some((fixture, nearer)) => (Target::Fixture(fixture), None, nearer),
        None => (block.map_or(Target::Nothing, Target::Block), block, distance),
    };
    let knight = block.and_then(|block| legs_of(&build, block));
    // The line of sight may end deep within the cells of a model, and then the free cell is the one above it.
    let in_front = Cell::containing(sight.at(distance - 0.01));
    let above = |model: Block| Cell(in_front.0.with_y(model.cells(build.catalog()).end().y));
    let air = match block.filter(|block| build.is_land(block.at)) {
        Some(land) => land.at + land::open_side(&build, land.at, sight.direction()).step(),
        None => build.object_at(in_front).map_or(in_front, above),
    };
    let house = block.filter(|block| build.catalog()[block.kind].house().is_some());
    let water = water::hit(&build, sight, distance);
    let to_the_surface = water.map_or(distance, |(distance, _)| distance);
    aim.set_if_neq(Aim {
        target,
        point: sight.at(distance),
        usable: pick_usable(&build, sight, distance).or(block).filter(|_| knight.is_none()),
        knight,
        air: Some(air).filter(|&air| distance < reach && build.cells().contains(air)),
        surface: (to_the_surface < reach && !matches!(target, Target::Fixture(_))).then(|| sight.at(to_the_surface)),
        water: water.map(|(_, cell)| cell - IVec3::Y),
        is_at_a_room: house.is_some()
            && build.is_in_a_house(sight.origin())
            && build.is_in_a_house(sight.at(distance - 0.01)),
        wall: house::doorway_passed(&build, sight, distance).or(house.map(|house| (house, sight.at(distance)))),
    });
}
