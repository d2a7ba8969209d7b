//! From two decoded screenshots to their alignment, and to the elements that differ. No score depends on it.
//!
//! Both are first brought to one width, so that every length here is in a phone's points.

mod alignment;
mod areas;
mod bands;
mod differences;
mod elements;
mod mismatch;
mod plane;
mod rows;
mod shrinking;
#[cfg(all(test, not(target_family = "wasm")))]
mod tests;
mod tint;

pub use self::alignment::{Alignment, Band};
pub use self::differences::{Difference, differences};
use self::plane::Plane;
pub use self::shrinking::{Pixels, check_size};

/// A phone's width in points, which are the unit that designers work in.
pub const WIDTH: usize = 390;
/// A gap may change by this much, or an element move, before that is a defect. It is one step of the usual grid.
pub const DRIFT: usize = 8;

/// A screenshot on white, [`WIDTH`] wide and slightly blurred, so that it hardly matters how it was resampled.
pub struct Picture {
    luma: Plane,
    /// Blurred more, since JPEG keeps colour at half the resolution.
    chroma: [Plane; 2],
}

impl Picture {
    pub fn new(pixels: &Pixels<'_>) -> Self {
        let [luma, blue, red] = pixels.shrunk();
        Self { luma: luma.blurred(), chroma: [blue, red].map(|plane| plane.blurred().blurred()) }
    }

    fn height(&self) -> usize {
        self.luma.height()
    }

    fn planes(&self) -> [&Plane; 3] {
        [&self.luma, &self.chroma[0], &self.chroma[1]]
    }
}
