//! Marks what one picture shows and the other does not, at or near the aligned place.

use std::ops::Range;

use super::plane::Plane;
use super::{Alignment, DRIFT, Picture, WIDTH};
use crate::model::Side;

/// About a letter or two. Each tile may have moved by itself, as letters do in another rendering of a font.
const TILE: usize = 13;
const ACROSS: isize = DRIFT as isize - 2;
const DOWN: isize = 3;
/// What compression leaves behind anywhere.
const NOISE: u8 = 9;
/// An edge may lose an eighth of its contrast in luma, and half in chroma, since JPEG washes the colour out of thin lines.
/// These are shifts, which are much quicker than dividing.
const SOFTENING: [u8; 3] = [3, 1, 1];

/// The values that could be another rendering of each point of a plane.
struct Envelope {
    low: Plane,
    high: Plane,
}

impl Envelope {
    /// An edge may lie half a point away, and be a little sharper or softer.
    fn new(plane: &Plane, softening: u8) -> Self {
        let mut low = plane.filtered(|before, own, after| own.min(before).min(after));
        let mut high = plane.filtered(|before, own, after| own.max(before).max(after));
        for ((row, low), high) in plane.0.iter().zip(&mut low.0).zip(&mut high.0) {
            for x in 0..WIDTH {
                let slack = NOISE + ((high[x] - low[x]) >> softening);
                low[x] = row[x].midpoint(low[x]).saturating_sub(slack);
                high[x] = row[x].midpoint(high[x]).saturating_add(slack);
            }
        }
        Self { low, high }
    }
}

struct Search<'a> {
    own: [&'a Plane; 3],
    other: [Envelope; 3],
    /// The other side's row for each of this side's.
    rows: Vec<isize>,
}

/// For each point of `side`, how far it is from anything that the other side has there.
pub fn marks(pictures: [&Picture; 2], alignment: &Alignment, side: Side) -> Plane {
    let (own, other) = (pictures[side as usize], pictures[side.other() as usize].planes());
    let row = |y: usize| alignment.band_at(side, y as f64).across(side, y as f64) as isize;
    let search = Search {
        own: own.planes(),
        other: [0, 1, 2].map(|channel| Envelope::new(other[channel], SOFTENING[channel])),
        rows: (0..own.height()).map(row).collect(),
    };
    let mut marks = vec![[0; WIDTH]; own.height()];
    for band in &alignment.bands {
        let (bottom, usual) = (band.bottom(side), (band.sideways(side).round() as isize, 0));
        for top in (band.top[side as usize]..bottom).step_by(TILE) {
            let rows = top..(top + TILE).min(bottom);
            for left in (0..WIDTH).step_by(TILE) {
                let Some(shift) = search.closest(left, &rows, usual) else { continue };
                for y in rows.clone() {
                    search.compare(left, y, shift, |x, excess| marks[y][x] = marks[y][x].max(excess));
                }
            }
        }
    }
    Plane(marks)
}

impl Search<'_> {
    /// The shift at which a tile differs least, or `None` if there is one at which it does not differ.
    fn closest(&self, left: usize, rows: &Range<usize>, usual: (isize, isize)) -> Option<(isize, isize)> {
        let (mut best, mut least) = (usual, self.excess(left, rows, usual, u32::MAX));
        for down in -DOWN..=DOWN {
            for right in -ACROSS..=ACROSS {
                if least == 0 {
                    return None;
                }
                // Only a much better fit shows that the content has moved. Any other is chance.
                let enough = if best == usual { least.div_ceil(3) } else { least };
                let excess = self.excess(left, rows, (right, down), enough);
                if excess < enough {
                    (best, least) = ((right, down), excess);
                }
            }
        }
        Some(best)
    }

    /// It stops counting once it has `enough`.
    fn excess(&self, left: usize, rows: &Range<usize>, shift: (isize, isize), enough: u32) -> u32 {
        let mut sum = 0;
        for y in rows.clone() {
            self.compare(left, y, shift, |_, excess| sum += u32::from(excess));
            if sum >= enough {
                break;
            }
        }
        sum
    }

    /// One row of a tile. What a shift moves out of the picture is not compared.
    fn compare(&self, left: usize, y: usize, (right, down): (isize, isize), mut note: impl FnMut(usize, u8)) {
        let start = (left as isize).max(-right) as usize;
        let length = (left + TILE).min(WIDTH.saturating_add_signed(-right)) - start;
        let (there, row) = (start.saturating_add_signed(right), self.rows[y] + down);
        for (own, other) in self.own.iter().zip(&self.other) {
            let own = &own.0[y][start..][..length];
            let (low, high) = (&other.low.row(row)[there..][..length], &other.high.row(row)[there..][..length]);
            for x in 0..length {
                note(start + x, low[x].saturating_sub(own[x]) | own[x].saturating_sub(high[x]));
            }
        }
    }
}
