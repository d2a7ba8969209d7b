//! Where each place of one screenshot is in the other.

use serde::{Deserialize, Serialize};

use super::{Picture, WIDTH, bands};
use crate::model::{Rect, Side};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alignment {
    /// They cover both pictures from top to bottom, and there is at least one.
    pub bands: Vec<Band>,
}

/// Rows of A and the rows of B that stand in their place. Each array is indexed by [`Side`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Band {
    pub top: [usize; 2],
    pub height: [usize; 2],
    /// How much further right and down the content lies in B. The second is less than a point.
    pub shift: [f32; 2],
    /// If not, the rows have no counterpart, and one side may have none at all.
    pub is_paired: bool,
}

impl Band {
    /// Its height where both pictures are laid over each other.
    pub fn room(&self) -> usize {
        self.height[0].max(self.height[1])
    }

    pub(super) fn bottom(&self, side: Side) -> usize {
        self.top[side as usize] + self.height[side as usize]
    }

    /// How far the other side's content lies to the right of this side's.
    pub(super) fn sideways(&self, side: Side) -> f32 {
        if side == Side::A { self.shift[0] } else { -self.shift[0] }
    }

    /// The other side's place for a place in this band, in points from the top.
    pub(super) fn across(&self, side: Side, y: f64) -> f64 {
        let (own, other) = (side as usize, side.other() as usize);
        self.top[other] as f64 + (y - self.top[own] as f64).clamp(0.0, self.height[other] as f64)
    }
}

impl Alignment {
    /// `None` where the pictures have nothing in common.
    pub fn new(a: &Picture, b: &Picture) -> Option<Self> {
        bands::find(&a.luma, &b.luma).map(|bands| Self { bands })
    }

    /// In points.
    pub fn height(&self, side: Side) -> f64 {
        self.bands.last().map_or(1, |band| band.bottom(side)) as f64
    }

    /// The place on the other side that corresponds to a box, at the box's own size.
    pub fn counterpart(&self, side: Side, rect: Rect) -> Option<Rect> {
        let ([x, y, w, h], own, other) = (rect.xywh(), self.height(side), self.height(side.other()));
        let middle = (y + h / 2.0) * own;
        let (band, h) = (self.band_at(side, middle), (h * own / other).min(1.0));
        let y = (band.across(side, middle) / other - h / 2.0).clamp(0.0, 1.0 - h);
        Rect::new([x + f64::from(band.sideways(side)) / WIDTH as f64, y, w, h]).ok()
    }

    /// With the corresponding place for a side that has no box.
    pub fn completed(&self, boxes: [Option<Rect>; 2]) -> [Option<Rect>; 2] {
        Side::BOTH
            .map(|side| boxes[side as usize].or_else(|| self.counterpart(side.other(), boxes[side.other() as usize]?)))
    }

    /// At this fraction of a side's height, how many widths further right the other side's content lies.
    pub fn sideways_at(&self, side: Side, fraction: f64) -> f64 {
        f64::from(self.band_at(side, fraction * self.height(side)).sideways(side)) / WIDTH as f64
    }

    /// In points.
    pub fn overlaid_height(&self) -> usize {
        self.bands.iter().map(Band::room).sum()
    }

    /// Where the pictures are laid over each other, each band takes the room of its higher side. This gives the place
    /// there of a fraction of one side's height, in points.
    pub fn overlaid(&self, side: Side, fraction: f64) -> f64 {
        let y = fraction * self.height(side);
        let before = |band: &Band| {
            let inside = y - band.top[side as usize] as f64;
            if inside > band.height[side as usize] as f64 { band.room() as f64 } else { inside.max(0.0) }
        };
        self.bands.iter().map(before).sum()
    }

    /// The reverse of [`Alignment::overlaid`].
    pub fn fraction_at(&self, side: Side, mut overlaid: f64) -> f64 {
        let mut y = 0.0;
        for band in &self.bands {
            y += overlaid.clamp(0.0, band.height[side as usize] as f64);
            overlaid -= band.room() as f64;
        }
        y / self.height(side)
    }

    pub(super) fn band_at(&self, side: Side, y: f64) -> &Band {
        let before = self.bands.partition_point(|band| band.bottom(side) as f64 <= y);
        &self.bands[before.min(self.bands.len() - 1)]
    }
}
