//! Makes a build from a schematic.

use std::collections::BTreeSet;

use glam::IVec3;
use serde::Serialize;

use super::grid::{AIR, Grid};
use super::mapping::{Lack, Mapping, PLAIN_CUBE, Target};
use super::nbt::{Checked, unpack};
use super::{METRE, SchematicError, formats, printable, water};
use crate::build::{Block, Build, MAX_BLOCKS, MAX_PARCELS, Refusal};
use crate::catalog::{Catalog, Placement};
use crate::files::{Document, Packs};
use crate::space::{Cell, PARCEL, Side};
use crate::text::{counted, folded};

/// A message names at most this many blocks.
const MAX_NAMED: usize = 20;

/// What a schematic held, in Minecraft's blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Figures {
    /// How many are not air.
    pub blocks: u64,
    /// The size of the box around those of them that can be seen.
    pub size: [i32; 3],
}

/// A schematic's blocks, with what each state becomes.
pub(super) struct Mapped<'a> {
    pub grid: Grid<'a>,
    /// These are in the order of the grid's states.
    targets: Vec<Target>,
}

pub(in crate::files) fn read(file: &[u8], packs: &Packs) -> Result<Document, SchematicError> {
    let (mapping, catalog) = (Mapping::new(packs.minecraft_rules()), catalog_for(packs)?);
    let mut grid = Grid::new(&mapping);
    formats::read(Checked::root(&unpack(file)?)?, &mut grid)?;
    let (size, limit) = (grid.size(), MAX_PARCELS * PARCEL / METRE);
    if size.cmpgt(limit).any() {
        return Err(SchematicError::TooLarge { size: size.into(), limit: limit.into() });
    }
    let targets = grid.states.iter().map(|state| mapping.target(state.clone(), &catalog)).collect();
    let mut mapped = Mapped { grid, targets };
    let is_land_replaced = mapped.replace_land_if_there_is_too_much(&catalog);

    let mut build = Build::new(Cell(size.max(IVec3::ONE) * METRE - 1).parcel().0 + 1, catalog)?;
    for (first, id, length) in mapped.grid.runs() {
        if mapped.targets[usize::from(id)].placement != Placement::Water {
            mapped.add(&mut build, first, length)?;
        }
    }
    let loose_water = water::pour(&mapped, &mut build)?;

    let approximations = [
        is_land_replaced.then(|| "its land became cubes, because it would pass the limit on blocks".to_owned()),
        (loose_water > 0)
            .then(|| format!("{} of water that nothing holds cannot be swum in", counted(loose_water, "block"))),
    ];
    let remarks: Vec<_> = mapped.losses().chain(approximations.into_iter().flatten()).collect();
    Ok(Document {
        import_remark: (!remarks.is_empty()).then(|| remarks.join("; ")),
        minecraft: Some(Figures { blocks: mapped.grid.count + mapped.grid.invisible as u64, size: size.into() }),
        ..Document::new(build)
    })
}

/// The built-in kinds, and the installed ones that the packs' rules name.
fn catalog_for(packs: &Packs) -> Result<Catalog, Refusal> {
    let rules = packs.minecraft_rules().flat_map(|rules| &rules.shapes);
    let names = rules.flat_map(|rule| rule.kind.iter().chain(&rule.alone).chain(rule.by_material.values()));
    let (names, mut catalog): (BTreeSet<_>, _) = (names.map(|name| folded(name)).collect(), Catalog::built_in());
    for kind in packs.kinds().into_iter().filter(|kind| names.contains(kind.name()) && kind.name() != PLAIN_CUBE) {
        catalog.define(kind).map_err(|_| Refusal::TooManyKinds)?;
    }
    Ok(catalog)
}

impl Mapped<'_> {
    /// What the block at a position becomes, or `None` for air.
    pub(super) fn at(&self, position: IVec3) -> Option<&Target> {
        Some(self.grid.at(position)).filter(|&id| id != AIR).map(|id| &self.targets[usize::from(id)])
    }

    /// The cell at the minimum corner of a position.
    pub(super) fn corner_of(&self, position: IVec3) -> Cell {
        Cell((position - self.grid.corners[0]) * METRE)
    }

    /// Adds what a run of equal Minecraft blocks along X becomes.
    pub(super) fn add(&self, build: &mut Build, first: IVec3, length: i32) -> Result<(), Refusal> {
        let Some(target) = self.at(first) else { return Ok(()) };
        let is_continuous = matches!(target.placement, Placement::Fill | Placement::Layer);
        let (steps, width) = if is_continuous { (1, length) } else { (length, 1) };
        for position in (0..steps).map(|step| first + IVec3::X * step) {
            let neighbours = |side: Side| self.at(position + side.step());
            for (block, repeat) in target.runs(&neighbours, build.catalog()) {
                let block = Block { at: self.corner_of(position) + block.at.0, ..block };
                build.add_run(block, repeat.with_x(repeat.x * width))?;
            }
        }
        Ok(())
    }

    /// A metre of land is eight blocks. If those would be more than a build can hold, it becomes one cube.
    fn replace_land_if_there_is_too_much(&mut self, catalog: &Catalog) -> bool {
        let blocks_in = |target: &Target| match target.follows_its_neighbours() {
            true => 3,
            false => target.runs(&|_| None, catalog).iter().map(|(_, repeat)| repeat.element_product() as u64).sum(),
        };
        let each: Vec<_> = self.targets.iter().map(blocks_in).collect();
        if self.grid.runs().map(|(_, id, length)| each[usize::from(id)] * length as u64).sum::<u64>() <= MAX_BLOCKS {
            return false;
        }
        let cube = catalog.find(PLAIN_CUBE).expect("it is built in");
        let land: Vec<_> = self.targets.iter_mut().filter(|target| catalog[target.kind].is_land()).collect();
        let has_land = !land.is_empty();
        land.into_iter().for_each(|target| target.kind = cube);
        has_land
    }

    /// What the player should know was not understood, or was left out.
    fn losses(&self) -> impl Iterator<Item = String> {
        let (mut unknown, mut missing) = (BTreeSet::new(), BTreeSet::new());
        let used: BTreeSet<_> = self.grid.runs().map(|(_, id, _)| id).collect();
        for target in used.into_iter().map(|id| &self.targets[usize::from(id)]) {
            match &target.lack {
                Some(Lack::Rule) => _ = unknown.insert(&target.state.name),
                Some(Lack::Kind(name)) => _ = missing.insert(name),
                None => {}
            }
        }
        let named = |what: &str, names: BTreeSet<&String>| {
            let mut shown: Vec<_> = names.iter().take(MAX_NAMED).map(|name| printable(name)).collect();
            shown.extend((names.len() > MAX_NAMED).then(|| format!("and {} more", names.len() - MAX_NAMED)));
            (!names.is_empty()).then(|| format!("{what}: {}", shown.join(", ")))
        };
        let Grid { invisible, entities, block_entities, .. } = self.grid;
        let losses = [
            named("these blocks are unknown, and became plain cubes", unknown),
            named(
                "a pack's rules name kinds that are missing or too large, so their blocks became plain cubes",
                missing,
            ),
            (invisible > 0).then(|| format!("invisible blocks such as barriers were left out ({invisible})")),
            (entities > 0).then(|| format!("entities such as animals and paintings were left out ({entities})")),
            (block_entities > 0).then(|| {
                format!(
                    "what is stored in {}, such as items, text or patterns, was left out",
                    counted(block_entities, "block")
                )
            }),
        ];
        losses.into_iter().flatten()
    }
}
