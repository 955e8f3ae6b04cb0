//! Which sides of a block join its neighbours. Joins are always derived, and never stored.

use glam::IVec3;

use super::{ground, land};
use crate::build::{Block, Build};
use crate::catalog::{Form, Joins};
use crate::space::{Cell, CellBox, Side, Sides};

/// The sides, in world directions, on which a block joins its neighbours. The block need not be in the build yet.
///
/// Two blocks that can both join do so where their faces coincide and either kind names a group of the other, so such a
/// join is always mutual. Neighbours that cannot join are joined only if they cover the whole face. A house joins the
/// houses whose faces line up with its own, and a flat thing joins only flat things. On land, narrow blocks such as
/// fences also join up and down a slope.
pub fn joins(build: &Build, block: Block) -> Sides {
    if build.catalog()[block.kind].house().is_some() {
        return Side::ALL.into_iter().filter(|&side| build.house_beside(block, side).is_some()).collect();
    }
    let joinable = block.orientation.sides(build.catalog()[block.kind].joining_sides());
    joinable.each().filter(|&side| joins_on(build, block, side) || joins_on_a_slope(build, block, side)).collect()
}

/// The form that a block has, given its state, how far it is squashed, and its joins to its neighbours.
pub(crate) fn form_of(build: &Build, block: Block) -> &Form {
    build.catalog()[block.kind].form(block.state, own_joins(build, block), block.squashed)
}

/// How a block joins its neighbours, in its own directions.
pub(crate) fn own_joins(build: &Build, block: Block) -> Joins {
    let (kind, sides) = (&build.catalog()[block.kind], block.orientation.inverse().sides(joins(build, block)));
    // A corner is surrounded if the pieces on its two sides both join the fourth. All four then agree on it.
    let is_surrounded = |own: &Side| {
        let pair = [*own, own.turned_about(Side::Up)];
        let [a, b] = pair.map(|side| block.orientation.side(side));
        let leads_on = |first: Side, then: Side| {
            build
                .object_at(block.cells(build.catalog()).beside(first).min)
                .is_some_and(|next| joins_on(build, next, then))
        };
        pair.iter().all(|&side| sides.has(side)) && leads_on(a, b) && leads_on(b, a)
    };
    Joins { sides, corners: if kind.is_roof() { sides.each().filter(is_surrounded).collect() } else { Sides::empty() } }
}

/// Whether a block joins whatever is on one of the sides on which it is able to join.
fn joins_on(build: &Build, block: Block, side: Side) -> bool {
    let catalog = build.catalog();
    let (kind, cells) = (&catalog[block.kind], block.room(catalog));
    let layer = cells.beside(side);
    if side == Side::Down && ground::contains(build, layer.min) {
        return kind.reaches_for_ground();
    }
    let met = |cell: Cell| if kind.is_flat() { build.flat_at(cell) } else { build.facing(cell - side.step(), side) };
    let Some(first) = met(layer.min) else { return false };
    let (theirs, their_sides) = (&catalog[first.kind], catalog[first.kind].joining_sides());
    if their_sides.is_empty() {
        let is_reached =
            |other: Block| catalog[other.kind].joining_sides().is_empty() && kind.reaches_for(&catalog[other.kind]);
        return layer.cells().all(|cell| met(cell).is_some_and(is_reached));
    }
    // A neighbour whose face coincides with the block's is in every cell of the layer.
    first.orientation.sides(their_sides).has(side.opposite())
        && faces_coincide(cells, first.room(catalog), side)
        && (kind.reaches_for(theirs) || theirs.reaches_for(kind))
}

/// Whether a block that follows the land joins one like it that stands a little higher or lower.
fn joins_on_a_slope(build: &Build, block: Block, side: Side) -> bool {
    let (catalog, kind) = (build.catalog(), &build.catalog()[block.kind]);
    let is_joined = |rise: i32| {
        let at = block.at + side.step() + IVec3::Y * rise;
        build.alike_at(kind, at).is_some_and(|other| {
            let theirs = &catalog[other.kind];
            (other.at, theirs.size()) == (at, kind.size())
                && land::is_followed_by(build, other)
                && other.orientation.sides(theirs.joining_sides()).has(side.opposite())
                && (kind.reaches_for(theirs) || theirs.reaches_for(kind))
        })
    };
    side.axis() != 1 && land::is_followed_by(build, block) && [-2, -1, 1, 2].into_iter().any(is_joined)
}

/// Whether two boxes have the same position and size in the plane of `side`.
fn faces_coincide(a: CellBox, b: CellBox, side: Side) -> bool {
    ((a.min.0.cmpeq(b.min.0) & a.size.cmpeq(b.size)) | side.step().cmpne(IVec3::ZERO)).all()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;
    use crate::catalog::Solid;
    use crate::space::{CELL, Cell, Orientation};
    use crate::testing::{block, build_of, seeded};

    /// Checks each of a kind's first `masks` sets of neighbours, at a place where parcels meet. The block must join
    /// exactly those neighbours, and its model must touch exactly those sides.
    fn check_masks(name: &str, masks: u8) {
        let middle = block(name, [31, 31, 32]);
        let mut models = HashSet::new();
        for mask in (0..masks).map(Sides::from_bits_retain) {
            let neighbours = mask.each().map(|side| middle.moved_to(middle.at + side.step()));
            let build = build_of(neighbours.chain([middle]));
            assert_eq!(joins(&build, middle), mask);

            let (form, half) = (form_of(&build, middle), build.catalog()[middle.kind].size().as_vec3() * CELL / 2.0);
            let touches = |side: Side| {
                let reach = |solid: &Solid| matches!(solid, Solid::Box(b) if b.face(side)[0][side.axis()].abs() == half[side.axis()]);
                form.solids.iter().any(reach)
            };
            let can_join = Sides::from_bits_retain(masks - 1);
            assert_eq!(can_join.each().filter(|&side| touches(side)).collect::<Sides>(), mask);
            models.insert(std::ptr::from_ref(form));
        }
        assert_eq!(models.len(), usize::from(masks), "each mask has one model, shared by every build");
    }

    #[test]
    fn a_fence_has_all_16_forms() {
        check_masks("fence", 16);
    }

    #[test]
    fn a_pipe_has_all_64_forms() {
        check_masks("pipe", 64);
    }

    #[test]
    fn fence_between_two_posts_joins_both_even_before_it_is_placed() {
        let build = build_of([block("fence", [4, 0, 4]), block("fence", [6, 0, 4])]);
        assert_eq!(joins(&build, block("fence", [5, 0, 4])), Sides::EAST | Sides::WEST);
    }

    #[test]
    fn a_fence_joins_gates_walls_and_solids_but_not_other_levels_or_round_things() {
        let joined = |neighbour| joins(&build_of([neighbour]), block("fence", [4, 0, 4]));
        for name in ["gate", "wall", "cube"] {
            assert_eq!(joined(block(name, [5, 0, 4])), Sides::EAST, "{name}");
        }
        for other in
            [block("fence", [5, 1, 4]), block("sphere", [5, 0, 4]), block("voxel", [5, 0, 4]), block("gate", [4, 0, 5])]
        {
            assert_eq!(joined(other), Sides::empty(), "{other:?}");
        }
    }

    fn crowd() -> impl Strategy<Value = Vec<Block>> {
        let names = prop::sample::select(&["fence", "wall", "pane", "pipe", "beam", "rails", "gate", "cube"][..]);
        let one = (names, 29..35, 0..3, 29..35, 0..4_u8).prop_map(|(name, x, y, z, turns)| {
            let mut block = block(name, [x, y, z]);
            block.orientation = Orientation::new(Side::Up, turns);
            block
        });
        prop::collection::vec(one, 0..80).prop_map(|blocks| {
            let mut build = build_of([]);
            blocks.into_iter().filter(|&block| build.add_run(block, IVec3::ONE).is_ok()).collect()
        })
    }

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn joins_are_mutual_and_do_not_depend_on_the_order_of_placing(
            (blocks, shuffled) in crowd().prop_flat_map(|blocks| (Just(blocks.clone()), Just(blocks).prop_shuffle())),
        ) {
            let (build, other) = (build_of(blocks.clone()), build_of(shuffled));
            for block in blocks {
                prop_assert_eq!(joins(&build, block), joins(&other, block));
                for side in joins(&build, block).each() {
                    let beside: Cell = block.cells(build.catalog()).beside(side).min;
                    let joining = build.block_at(beside).filter(|b| !build.catalog()[b.kind].joining_sides().is_empty());
                    prop_assert!(joining.is_none_or(|neighbour| joins(&build, neighbour).has(side.opposite())));
                }
            }
        }
    }
}
