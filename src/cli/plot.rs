//! The arguments of `blockyard new`.

use clap::{Args, ValueEnum};
use glam::IVec3;

use crate::build::{MAX_PARCELS, Refusal};
use crate::files::Plot;
use crate::rules::land::Landscape;

#[derive(Args)]
pub(super) struct PlotArguments {
    /// What the build stands on.
    #[arg(long, value_enum, default_value = "lawn", ignore_case = true)]
    land: Land,
    /// Chooses the shape of the land. The same seed gives the same land on every machine.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The size in parcels of 16 m, up to 64,16,64, or 16,16,16 with land. [default: 1,1,1 for a lawn, and otherwise 4,1,4]
    #[arg(long, value_name = "X,Y,Z", value_parser = parcels)]
    parcels: Option<IVec3>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Land {
    Lawn,
    Sea,
    Island,
    Hills,
    Valley,
}

fn parcels(text: &str) -> Result<IVec3, String> {
    let lengths: Result<Vec<i32>, _> = text.split(',').map(|length| length.trim().parse()).collect();
    match lengths.as_deref() {
        Ok(&[x, y, z])
            if let size = IVec3::new(x, y, z)
                && size.clamp(IVec3::ONE, MAX_PARCELS) == size =>
        {
            Ok(size)
        }
        Ok([_, _, _]) => Err(Refusal::Size.to_string()),
        _ => Err("write three whole numbers, such as 8,1,8".to_owned()),
    }
}

impl From<PlotArguments> for Plot {
    fn from(PlotArguments { land, seed, parcels }: PlotArguments) -> Self {
        let landscape = match land {
            Land::Lawn => Landscape::Lawn,
            Land::Sea => Landscape::Sea,
            Land::Island => Landscape::Island,
            Land::Hills => Landscape::Hills,
            Land::Valley => Landscape::Valley,
        };
        Self { landscape, parcels: parcels.unwrap_or(landscape.usual_size()), seed }
    }
}
