//! Compares a place of one screenshot with the pixels around its place on the other,
//! whatever elements were found there.

use super::identity::is_identical;
use super::plane::{Plane, steps, whole_points};
use crate::picture::area::Area;
use crate::picture::elements::Screen;

/// In points: the side of a piece that is too small for the scale to matter.
const PIECE: usize = 16;

pub struct Register {
    pub planes: [Plane; 2],
    /// How much larger things are in B.
    scale: f32,
}

impl Register {
    pub fn new(screens: &[Screen; 2], scale: f32) -> Self {
        Self { planes: screens.each_ref().map(|screen| Plane::new(&screen.raster)), scale }
    }

    /// Whether the other side shows a copy of an area, within reach of any of these offsets.
    pub fn has_copy(&self, side: usize, area: Area, offsets: &[[f32; 2]], reach: isize) -> bool {
        let (own, other) = (&self.planes[side], &self.planes[1 - side]);
        let window @ [columns, rows] = &own.window(area);
        let allowance = own.allowance(window);
        // On a phone of another width, a large thing has the size of its kind or follows the screen.
        // So it is taken in pieces.
        let growth = if side == 0 { self.scale } else { 1.0 / self.scale } - 1.0;
        let starts = rows.clone().step_by(PIECE).flat_map(|y| columns.clone().step_by(PIECE).map(move |x| [x, y]));
        let is_copy_at = |offset: [f32; 2], growth: f32| {
            starts.clone().all(|[x, y]| {
                let piece = [x..columns.end.min(x + PIECE), y..rows.end.min(y + PIECE)];
                let from_centre =
                    |axis: usize| (piece[axis].start + piece[axis].end) as f32 / 2.0 - area.centre()[axis];
                let offset = whole_points([0, 1].map(|axis| offset[axis] + growth * from_centre(axis)));
                own.excess(&piece, other, offset, allowance + 1) <= allowance
                    || growth != 0.0 && own.search(&piece, other, &[offset], 1).1 <= allowance
            })
        };
        let shifts = steps(reach).flat_map(|down| steps(reach).map(move |across| [across as f32, down as f32]));
        let mut shifted =
            shifts.flat_map(|shift| offsets.iter().map(move |offset| [offset[0] + shift[0], offset[1] + shift[1]]));
        shifted.any(|offset| is_copy_at(offset, 0.0) || growth != 0.0 && is_copy_at(offset, growth))
    }

    /// The same with no difference but those of resampling and compression.
    pub fn has_identical(&self, side: usize, area: Area, offsets: &[[f32; 2]]) -> bool {
        let (own, other) = (&self.planes[side], &self.planes[1 - side]);
        let (window, mut tried) = (own.window(area), Vec::new());
        for [x, y] in offsets.iter().copied().map(whole_points) {
            tried.extend(steps(2).flat_map(|down| steps(2).map(move |across| [x + across, y + down])));
        }
        crate::sorting::sort(&mut tried);
        tried.dedup();
        let allowance = own.allowance(&window);
        let is_copy = |offset: &[isize; 2]| own.excess(&window, other, *offset, allowance + 1) <= allowance;
        tried.into_iter().filter(is_copy).any(|offset| is_identical([own, other], &window, offset))
    }

    /// Whether each of two areas has a copy within reach of the other.
    pub fn has_both(&self, areas: [Area; 2], reach: isize) -> bool {
        (0..2).all(|side| self.has_copy(side, areas[side], &[areas[side].offset_to(areas[1 - side])], reach))
    }

    /// Whether the other side shows copies of two areas at the same distance from each other, within reach up or down.
    pub fn has_together(&self, side: usize, areas: [Area; 2], offset: [f32; 2], reach: isize) -> bool {
        (-reach..=reach)
            .any(|down| areas.iter().all(|&area| self.has_copy(side, area, &[[offset[0], offset[1] + down as f32]], 0)))
    }
}
