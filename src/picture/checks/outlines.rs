//! The line around a box, measured across its left and right edges.

use super::Pair;
use super::observation::{Change, Measure, Measured};
use crate::picture::area::Area;
use crate::picture::colour::Colour;
use crate::picture::raster::Raster;

/// The least contrast of an outline with the ground on both sides of it.
const FAINTEST_OUTLINE: u8 = 8;

/// A line around a box that differs from both the fill and the ground.
pub struct Outline {
    colour: Colour,
    pub width: f32,
    /// How far its colour is from the nearer of those two.
    clearness: f32,
}

impl Outline {
    /// It must be on the left and on the right, which a shadow that is cast downwards seldom is so sharply.
    pub fn of(raster: &Raster, area: Area) -> Option<Self> {
        let left = Self::crossing(raster, [area.left, area.centre()[1]], -1.0)?;
        let right = Self::crossing(raster, [area.right, area.centre()[1]], 1.0)?;
        Some(if left.clearness > right.clearness { left } else { right })
    }

    fn crossing(raster: &Raster, [x, y]: [f32; 2], outwards: f32) -> Option<Self> {
        let at = |out: f32| raster.at([x + outwards * out, y]);
        let (inside, outside) = (at(-2.0), at(3.5));
        let stands_out = |colour: &Colour| colour.beyond(inside, outside);
        let line: Vec<Colour> = (0..8).map(|step| at(0.5 * step as f32 - 0.75)).collect();
        let colour = line.iter().copied().max_by_key(stands_out)?;
        let width = 0.5 * line.iter().filter(|other| stands_out(other) > stands_out(&colour) / 2).count() as f32;
        let clearness = colour.distance(inside).min(colour.distance(outside));
        // A shadow fades outwards, and a line ends.
        let has_ended =
            4 * u16::from(at(width + 1.0).contrast(at(width + 5.0))) < u16::from(colour.contrast(at(width + 5.0)));
        (stands_out(&colour) >= FAINTEST_OUTLINE && width <= 2.5 && has_ended).then_some(Self {
            colour,
            width,
            clearness,
        })
    }

    pub fn compare(pair: &Pair, areas: [Area; 2]) -> Option<Measured> {
        let outlines = [0, 1].map(|side| Self::of(&pair.screens[side].raster, areas[side]));
        let left_edges = areas.map(|area| Area::around([area.left, area.centre()[1]], [8.0; 2]));
        let right_edges = areas.map(|area| Area::around([area.right, area.centre()[1]], [8.0; 2]));
        if outlines.iter().all(Option::is_none)
            || [left_edges, right_edges]
                .into_iter()
                .any(|edges| pair.register.has_both(edges, 4) || pair.shows_same(edges.map(Some)))
        {
            return None;
        }
        let amount = match &outlines {
            // A thin line is paler where it falls between two pixels.
            [Some(a), Some(b)] => a.colour.distance(b.colour) - 0.6 * a.clearness.max(b.clearness),
            [Some(only), None] | [None, Some(only)] => only.clearness,
            [None, None] => return None,
        };
        let colours = outlines.each_ref().map(|outline| outline.as_ref().map(|outline| outline.colour));
        Some(Measured(Change::Outline(colours), Measure::Outline, amount))
    }
}
