//! The sorts of kind that the rules and the mesher tell apart.

use glam::IVec3;

use super::Kind;
use crate::catalog::Paint;
use crate::catalog::house::Style;
use crate::catalog::schema::{KindSpec, Nature, Soil};

/// How a kind occupies its cells. Every kind is exactly one of these.
#[derive(Clone, Debug)]
pub(super) enum Structure {
    /// One opaque box that fills its cells and hides its neighbours' faces, with the paint of each side.
    Solid([Paint; 6]),
    /// Solid like a box, but drawn as its neighbours shape it.
    House { walls: [Paint; 6], style: Box<Style> },
    /// One cell of land, which is drawn and walked as its neighbours shape it.
    Land(Soil),
    /// A tree, a boulder or the like, whose model reaches beyond its cells.
    Nature(Nature),
    /// It lies on a surface and takes no cell.
    Flat,
    /// It can lose this many cells of its height under a weight.
    Cushion { elasticity: u8 },
    /// A part of a figure, such as a knight's legs, body or head. Only legs climb.
    Figure { climbs: Option<u8>, elasticity: u8 },
    /// Any other shape.
    Model,
}

impl Structure {
    /// The structure of a kind whose fields have been checked not to contradict each other.
    pub(super) fn of(spec: &KindSpec, size: IVec3, solid: Option<[Paint; 6]>, style: Option<Box<Style>>) -> Self {
        let KindSpec { climbs, elasticity, .. } = *spec;
        match (solid, style) {
            (Some(walls), Some(style)) => Self::House { walls, style },
            _ if let Some(soil) = spec.land => Self::Land(soil),
            _ if let Some(nature) = spec.nature => Self::Nature(nature),
            _ if size.y == 0 => Self::Flat,
            (Some(paints), None) => Self::Solid(paints),
            _ if spec.figure || climbs.is_some() => Self::Figure { climbs, elasticity },
            _ if elasticity > 0 => Self::Cushion { elasticity },
            _ => Self::Model,
        }
    }
}

impl Kind {
    /// Whether it lies on a surface and takes no cell.
    pub fn is_flat(&self) -> bool {
        matches!(self.structure, Structure::Flat)
    }

    /// Whether it is land, which is drawn and walked as slopes, and never falls.
    pub fn is_land(&self) -> bool {
        self.soil().is_some()
    }

    pub(crate) fn soil(&self) -> Option<Soil> {
        if let Structure::Land(soil) = self.structure { Some(soil) } else { None }
    }

    pub(crate) fn nature(&self) -> Option<Nature> {
        if let Structure::Nature(nature) = self.structure { Some(nature) } else { None }
    }

    /// How many cells of its height a block can lose under a weight.
    pub fn elasticity(&self) -> u8 {
        match self.structure {
            Structure::Cushion { elasticity } | Structure::Figure { elasticity, .. } => elasticity,
            _ => 0,
        }
    }

    /// For legs, the greatest rise or drop that they can step, in cells.
    pub fn climbs(&self) -> Option<u8> {
        if let Structure::Figure { climbs, .. } = self.structure { climbs } else { None }
    }

    /// Whether it is a part of a figure, such as a knight's legs, body or head.
    pub(crate) fn is_figure(&self) -> bool {
        matches!(self.structure, Structure::Figure { .. })
    }

    /// The paint of each side, if the kind is one opaque box that fills its cells.
    pub(crate) fn solid(&self) -> Option<&[Paint; 6]> {
        match &self.structure {
            Structure::Solid(paints) | Structure::House { walls: paints, .. } => Some(paints),
            _ => None,
        }
    }

    /// The style, if the kind is a house.
    pub(crate) fn house(&self) -> Option<&Style> {
        if let Structure::House { style, .. } = &self.structure { Some(style) } else { None }
    }
}
