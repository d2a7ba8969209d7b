//! A screenshot in a form whose pixels can be laid on those of another.

use std::ops::Range;

use crate::picture::area::Area;
use crate::picture::colour::Colour;
use crate::picture::raster::Raster;

/// What compression and resampling leave of a difference in a flat place.
pub const NOISE: u8 = 4;
/// A difference of this much, or less, is no more than another drawing of the same thing.
const COPY: u8 = 24;

/// A screenshot with one slightly blurred pixel for each point, so that it hardly matters how it was resampled.
#[derive(Clone)]
pub struct Plane {
    pub size: [usize; 2],
    /// Red, green and blue.
    samples: Vec<u8>,
    /// For each sample, how much it changes if the picture moves by half a point.
    slack: Vec<u8>,
}

/// Columns and rows of a plane.
pub type Window = [Range<usize>; 2];

impl Plane {
    pub fn new(raster: &Raster) -> Self {
        let size = [raster.width, raster.height].map(|length| ((length as f32 / raster.point).round() as usize).max(1));
        let (mut samples, stride) = (raster.resized(size), 3 * size[0]);
        for step in [3, stride] {
            samples = with_neighbours(&samples, stride, step, |[before, own, after]| {
                ((u16::from(before) + 2 * u16::from(own) + u16::from(after) + 2) / 4) as u8
            });
        }
        let steepest = |[before, own, after]: [u8; 3]| own.abs_diff(before).max(own.abs_diff(after));
        let mut slack = with_neighbours(&samples, stride, 3, steepest);
        for (across, down) in slack.iter_mut().zip(with_neighbours(&samples, stride, stride, steepest)) {
            *across = (u16::from(down.max(*across)) * 3 / 4) as u8;
        }
        Self { size, samples, slack }
    }

    pub fn window(&self, area: Area) -> Window {
        [(area.left, area.right, self.size[0]), (area.top, area.bottom, self.size[1])].map(|(start, end, length)| {
            let start = (start.round() as usize).min(length);
            start..(end.round() as usize).clamp(start, length)
        })
    }

    /// From now on, anything agrees with this area.
    pub fn excuse(&mut self, area: Area) {
        let [columns, rows] = self.window(area);
        for y in rows {
            self.slack[3 * y * self.size[0]..][3 * columns.start..3 * columns.end].fill(u8::MAX);
        }
    }

    /// The excess that a copy of a window may have. A faint thing would agree with bare ground,
    /// so it follows the contrast.
    pub fn allowance(&self, window: &Window) -> u8 {
        (self.contrast(window) / 5).clamp(NOISE / 2, COPY)
    }

    /// How far the colours of a window go from that of its first corner.
    pub fn contrast(&self, [columns, rows]: &Window) -> u8 {
        let corner = self.colour([columns.start, rows.start]);
        let places = rows.clone().flat_map(|y| columns.clone().map(move |x| [x, y]));
        places.map(|at| self.colour(at).contrast(corner)).max().unwrap_or(0)
    }

    pub fn colour(&self, [x, y]: [usize; 2]) -> Colour {
        Colour(self.samples.as_chunks().0[y.min(self.size[1] - 1) * self.size[0] + x.min(self.size[0] - 1)])
    }

    /// The largest difference between a window and the other's pixels at an offset, beyond the slack of both. It stops
    /// at `enough`. What falls outside the other is compared with the nearest place inside.
    pub fn excess(&self, [columns, rows]: &Window, other: &Self, offset: [isize; 2], enough: u8) -> u8 {
        let width = columns.len().min(other.size[0]);
        let left = columns.start.saturating_add_signed(offset[0]).min(other.size[0] - width);
        let mut most = 0;
        for y in rows.clone() {
            let there = y.saturating_add_signed(offset[1]).min(other.size[1] - 1);
            let [ours, theirs] =
                [y * self.size[0] + columns.start, there * other.size[0] + left].map(|at| 3 * at..3 * (at + width));
            let samples = self.samples[ours.clone()].iter().zip(&other.samples[theirs.clone()]);
            let slack = self.slack[ours].iter().zip(&other.slack[theirs]);
            most = samples.zip(slack).fold(most, |most, ((a, b), (slack_a, slack_b))| {
                most.max(a.abs_diff(*b).saturating_sub(*slack_a.max(slack_b)))
            });
            if most >= enough {
                break;
            }
        }
        most
    }

    /// The offset within reach of any guess at which a window agrees best, and the excess there.
    pub fn search(&self, window: &Window, other: &Self, guesses: &[[isize; 2]], reach: isize) -> ([isize; 2], u8) {
        let mut best = (guesses.first().copied().unwrap_or_default(), u8::MAX);
        for down in steps(reach) {
            for guess in guesses {
                for across in steps(reach) {
                    let offset = [guess[0] + across, guess[1] + down];
                    let excess = self.excess(window, other, offset, best.1);
                    if excess < best.1 {
                        best = (offset, excess);
                    }
                    if excess <= NOISE / 2 {
                        return best;
                    }
                }
            }
        }
        best
    }
}

/// Combines each sample with those one step before and after it. At an edge, the sample stands in for its neighbour.
fn with_neighbours(samples: &[u8], stride: usize, step: usize, combine: impl Fn([u8; 3]) -> u8) -> Vec<u8> {
    let mut combined = samples.to_vec();
    let length = if step == stride { samples.len() } else { stride };
    for (line, combined) in samples.chunks(length).zip(combined.chunks_mut(length)) {
        let inner = line.iter().zip(line.iter().skip(step)).zip(line.iter().skip(2 * step));
        for (combined, ((&before, &own), &after)) in combined.iter_mut().skip(step).zip(inner) {
            *combined = combine([before, own, after]);
        }
        for at in (0..step).chain(length - step..length) {
            let neighbour = |other: usize| *line.get(other).unwrap_or(&line[at]);
            combined[at] = combine([neighbour(at.wrapping_sub(step)), line[at], neighbour(at + step)]);
        }
    }
    combined
}

/// The whole numbers within reach of 0, the nearest first.
pub fn steps(reach: isize) -> impl Iterator<Item = isize> {
    (0..=2 * reach).map(|step| if step % 2 == 0 { step / 2 } else { -(step + 1) / 2 })
}

pub fn whole_points(offset: [f32; 2]) -> [isize; 2] {
    offset.map(|by| by.round() as isize)
}
