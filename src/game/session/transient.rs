//! Entities that act out something in the open build, and must not outlast it.

use bevy::prelude::*;

use super::BuildResized;
use crate::game::step::Step;
use crate::space::CELL;

pub(super) fn plugin(app: &mut App) {
    app.init_state::<BuildNumber>().add_observer(scope_to_the_open_build);
    app.add_systems(Update, shift_with_the_blocks.in_set(Step::Settle));
}

/// Marks something such as debris. It is despawned when another build opens, and moves when the blocks shift.
#[derive(Component, Default)]
#[require(Transform, Visibility)]
pub(crate) struct Transient;

/// Counts the builds that have been opened. It is a state so that [`DespawnOnExit`] can go by it.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct BuildNumber(u64);

pub(super) fn despawn_all(world: &mut World) {
    let BuildNumber(number) = **world.resource::<State<BuildNumber>>();
    world.resource_mut::<NextState<BuildNumber>>().set(BuildNumber(number + 1));
}

fn scope_to_the_open_build(added: On<Add, Transient>, number: Res<State<BuildNumber>>, mut commands: Commands) {
    commands.entity(added.entity).insert(DespawnOnExit(**number));
}

fn shift_with_the_blocks(mut resizes: MessageReader<BuildResized>, mut things: Query<&mut Transform, With<Transient>>) {
    for BuildResized(shift) in resizes.read() {
        things.iter_mut().for_each(|mut transform| transform.translation += shift.as_vec3() * CELL);
    }
}
