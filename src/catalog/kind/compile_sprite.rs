//! Checks a sprite as it was written, and cuts its sheet into frames.

use glam::{BVec3, IVec2, IVec3, U64Vec2, UVec2, Vec2};

use super::compile::Compiler;
use super::{KindError, MAX_CELLS};
use crate::catalog::boxes::{SIXTEENTHS, metres};
use crate::catalog::schema::{ClipSpec, CutSpec, SpriteSpec, Triple};
use crate::catalog::sprite::{Frame, MAX_FRAMES};
use crate::catalog::{Clip, Picture, Sprite};
use crate::space::CELL;

impl Compiler<'_> {
    pub(super) fn sprite(&mut self, spec: &SpriteSpec) -> Result<Sprite, KindError> {
        let sheet = self.picture(&spec.sheet)?;
        let fault = |cause: String| KindError::Sprite(spec.sheet.clone(), cause);
        let cuts = if spec.cuts.is_empty() { grid(spec, &sheet).map_err(fault)? } else { spec.cuts.clone() };
        let frames = frames(&cuts, &sheet).map_err(fault)?;
        let (at, size, limit) = (IVec3::from(spec.at), IVec2::from(spec.size), self.size * SIXTEENTHS);
        if at.min_element() < 0 || at.cmpgt(limit).any() {
            return Err(fault(format!("`at` must lie within (0, 0, 0) to {:?}", Triple::from(limit))));
        }
        if size.min_element() < 1 || size.max_element() > MAX_CELLS * SIXTEENTHS {
            return Err(fault(format!("`size` must be 1 to {} sixteenths each way", MAX_CELLS * SIXTEENTHS)));
        }
        let count = frames.len() as u32;
        if let Some(ClipSpec { name, .. }) =
            spec.clips.iter().find(|clip| clip.count == 0 || clip.first.saturating_add(clip.count) > count)
        {
            return Err(fault(format!(
                "clip {name:?} must have at least one frame, and end within the sheet's {count}"
            )));
        }

        let count = count - empty_cells_at_the_end(spec, &frames, &sheet);
        let clip = |wanted: Option<&String>| {
            let named = spec.clips.iter().find(|clip| Some(&clip.name) == wanted).or(spec.clips.first());
            let whole_sheet = Clip { first: 0, count, once: false, glow: None };
            named.map_or(whole_sheet, |&ClipSpec { first, count, once, glow, .. }| Clip { first, count, once, glow })
        };
        let mut clips: Vec<_> = self.spec.states.iter().map(|state| clip(state.clip.as_ref())).collect();
        if clips.is_empty() {
            clips.push(clip(None));
        }
        let largest = frames.iter().map(|frame| frame.size).fold(UVec2::ONE, UVec2::max);
        Ok(Sprite {
            filter: self.filter_for(&spec.sheet, largest),
            sheet,
            frames: frames.into(),
            centre: metres(at, self.size),
            size: size.as_vec2() * CELL / SIXTEENTHS as f32,
            billboard: BVec3::from(<[bool; 3]>::from(spec.billboard)),
            tint: spec.tint,
            clips,
        })
    }
}

/// The cells of a sheet that is laid out in columns and rows.
fn grid(spec: &SpriteSpec, sheet: &Picture) -> Result<Vec<CutSpec>, String> {
    let SpriteSpec { columns, rows, margin, spacing, seconds, .. } = *spec;
    let cells = columns.saturating_mul(rows);
    if !(1..=MAX_FRAMES).contains(&cells) {
        return Err(format!("`columns` times `rows` must be 1 to {MAX_FRAMES}"));
    }
    let count = spec.frames.unwrap_or(cells);
    if !(1..=cells).contains(&count) {
        return Err(format!("`frames` must be 1 to {cells}, which is `columns` times `rows`"));
    }
    let length = |pixels: u32, cells: u32| {
        let gaps = margin.saturating_mul(2).saturating_add(spacing.saturating_mul(cells - 1));
        pixels.checked_sub(gaps).filter(|&rest| rest > 0 && rest.is_multiple_of(cells)).map(|rest| rest / cells)
    };
    let (width, height) = length(sheet.width, columns).zip(length(sheet.height, rows)).ok_or_else(|| {
        format!(
            "{} × {} pixels do not divide into {columns} columns and {rows} rows, with a `margin` of {margin} and a \
             `spacing` of {spacing}",
            sheet.width, sheet.height
        )
    })?;
    let start = |cell: u32, length: u32| margin + cell * length + cell * spacing;
    let cut = |cell: u32| {
        let at = (start(cell % columns, width), start(cell / columns, height));
        CutSpec { at, size: (width, height), trimmed: None, seconds }
    };
    Ok((0..count).map(cut).collect())
}

fn frames(cuts: &[CutSpec], sheet: &Picture) -> Result<Vec<Frame>, String> {
    if cuts.len() > MAX_FRAMES as usize {
        return Err(format!("it has more than {MAX_FRAMES} frames"));
    }
    let fits =
        |at: UVec2, size: UVec2, room: UVec2| (at.as_u64vec2() + size.as_u64vec2()).cmple(U64Vec2::from(room)).all();
    let mut ends_at = 0.0;
    let frame = |(index, cut): (usize, &CutSpec)| {
        let (at, size) = (UVec2::from(cut.at), UVec2::from(cut.size));
        let (offset, whole) = cut.trimmed.map_or((UVec2::ZERO, size), |(offset, whole)| (offset.into(), whole.into()));
        if size.min_element() == 0 || !fits(at, size, sheet.size()) || !fits(offset, size, whole) {
            return Err(format!("frame {index} does not lie within the picture"));
        }
        if !(0.001..=3600.0).contains(&cut.seconds) {
            return Err("`seconds` must be between 0.001 and 3600".to_owned());
        }
        ends_at += f64::from(cut.seconds);
        let place: [Vec2; 2] = [offset, offset + size].map(|corner| corner.as_vec2() / whole.as_vec2());
        Ok(Frame { at, size, place, ends_at })
    };
    cuts.iter().enumerate().map(frame).collect()
}

/// How many cells at the end of a grid's last row are wholly clear, unless the pack says how many frames there are.
fn empty_cells_at_the_end(spec: &SpriteSpec, frames: &[Frame], sheet: &Picture) -> u32 {
    let is_clear = |frame: &&Frame| {
        let row = |y: u32| &sheet.pixels[(y * sheet.width + frame.at.x) as usize..][..frame.size.x as usize];
        (frame.at.y..frame.at.y + frame.size.y).flat_map(row).all(|pixel| pixel[3] == 0)
    };
    let most = if spec.frames.is_none() && spec.cuts.is_empty() { spec.columns - 1 } else { 0 };
    frames.iter().rev().take(most as usize).take_while(is_clear).count() as u32
}
