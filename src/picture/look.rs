//! What an element looks like, whatever its size and colours.

use super::area::Area;
use super::colour::Colour;
use super::raster::Raster;

/// A small picture of where an element stands out from its ground, with a mean of 0 and a length of 1.
#[derive(Clone)]
pub struct Look(Vec<f32>);

impl Look {
    pub fn new(raster: &Raster, area: Area, ground: Colour, grid: [usize; 2]) -> Self {
        Self::of(raster.grid(area, grid, |colour| colour.contrast(ground)))
    }

    pub fn of(mut cells: Vec<f32>) -> Self {
        let mean = cells.iter().sum::<f32>() / cells.len() as f32;
        // The floor keeps the noise of a flat element from looking like a pattern.
        let length = cells.iter().map(|cell| (cell - mean).powi(2) + 1.0).sum::<f32>().sqrt();
        for cell in &mut cells {
            *cell = (*cell - mean) / length;
        }
        Self(cells)
    }

    /// 1 for the same look, and about 0 for unrelated ones.
    pub fn likeness(&self, other: &Self) -> f32 {
        let mut sums = [0.0; 8];
        for (ours, theirs) in self.0.as_chunks::<8>().0.iter().zip(other.0.as_chunks::<8>().0) {
            for lane in 0..8 {
                sums[lane] += (ours[lane] - theirs[lane]) * (ours[lane] - theirs[lane]);
            }
        }
        1.0 - sums.iter().sum::<f32>() / 2.0
    }
}
