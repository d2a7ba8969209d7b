//! The large flat regions on which everything else lies: backgrounds, cards, fields and buttons.

use super::regions::{Region, Run, add_runs, regions};
use crate::picture::area::Area;
use crate::picture::colour::Colour;
use crate::picture::raster::Raster;

/// Pixels that differ by more than this, two apart, are an edge.
/// A white card on a grey page differs by about twice as much.
const EDGE: u8 = 5;
/// In points. A thinner line between two surfaces is their border or a shadow.
const WIDEST_BORDER: f32 = 5.0;
/// In points. A smaller square or circle is an icon or a picture, together with what it holds.
pub const LARGEST_PLATE: f32 = 76.0;

/// In the map of surfaces.
const INK: u16 = u16::MAX;
const BORDER: u16 = u16::MAX - 1;

#[derive(Clone)]
pub struct Surface {
    pub area: Area,
    pub colour: Colour,
    /// Whether it is a rectangle, perhaps with round corners.
    pub is_box: bool,
    /// Whether it has one colour, and no gradient.
    pub is_even: bool,
    pub has_outline: bool,
}

pub struct Surfaces {
    pub all: Vec<Surface>,
    /// For each pixel, the index of its surface.
    map: Vec<u16>,
    width: usize,
}

impl Surfaces {
    pub fn find(raster: &Raster) -> Self {
        let mut found = Self { all: Vec::new(), map: vec![INK; raster.width * raster.height], width: raster.width };
        for region in flat_regions(raster) {
            if let Some(surface) = Surface::of(raster, &region)
                && found.all.len() < usize::from(BORDER)
            {
                for run in &region.runs {
                    found.map[run.y * raster.width..][run.columns.clone()].fill(found.all.len() as u16);
                }
                found.all.push(surface);
            }
        }
        found
    }

    pub fn at(&self, x: usize, y: usize) -> Option<usize> {
        let index = *self.map.get(y.checked_mul(self.width)?..)?.get(..self.width)?.get(x)?;
        (index < BORDER).then_some(usize::from(index))
    }

    /// What lies on the surfaces, without the borders between them.
    pub fn blobs(&mut self, raster: &Raster) -> Vec<Region> {
        let (widest, mut runs) = (raster.pixels(WIDEST_BORDER), Vec::new());
        for (y, row) in self.map.chunks(self.width).enumerate() {
            add_runs(&mut runs, y, 0..self.width, |x| row[x] == INK);
        }
        for run in &runs {
            let (y, columns) = (run.y, run.columns.clone());
            if columns.len() <= widest && self.at(columns.start.wrapping_sub(1), y) != self.at(columns.end, y) {
                self.map[y * self.width..][columns.clone()].fill(BORDER);
            }
            for x in columns {
                let Some(above) = self.at(x, y.wrapping_sub(1)) else { continue };
                let below = (y..=y + widest).find_map(|end| Some((end, self.at(x, end)?)));
                if let Some((end, _)) = below.filter(|&(_, below)| below != above) {
                    (y..end).for_each(|y| self.map[y * self.width + x] = BORDER);
                }
            }
        }
        let mut inked = Vec::new();
        for run in runs {
            let row = &self.map[run.y * self.width..];
            add_runs(&mut inked, run.y, run.columns, |x| row[x] == INK);
        }
        regions(raster, &inked, 0)
    }
}

fn flat_regions(raster: &Raster) -> Vec<Region> {
    let (mut runs, last) = (Vec::new(), raster.width - 1);
    let is_level = |one: Colour, other: Colour| one == other || one.contrast(other) <= EDGE;
    for y in 0..raster.height {
        let [above, row, below] = [y.saturating_sub(1), y, (y + 1).min(raster.height - 1)].map(|y| raster.row(y));
        add_runs(&mut runs, y, 0..raster.width, |x| {
            is_level(above[x], below[x]) && is_level(row[x.saturating_sub(1)], row[(x + 1).min(last)])
        });
    }
    regions(raster, &runs, 0)
}

impl Surface {
    fn of(raster: &Raster, region: &Region) -> Option<Self> {
        let Region { area, covered, runs } = region;
        let is_plate = area.longest_side() <= LARGEST_PLATE && area.longest_side() < 1.75 * area.shortest_side();
        let is_thin = *covered < 4.0 * (area.width() + area.height()) || area.shortest_side() < 14.0;
        if is_plate || is_thin || runs.iter().all(|run| run.columns.len() < raster.pixels(30.0)) {
            return None;
        }
        let sample =
            || runs.iter().step_by(3).flat_map(|run| raster.row(run.y)[run.columns.clone()].iter().step_by(7)).copied();
        let colour = Colour::mean(sample());
        let is_even = sample().filter(|other| other.contrast(colour) > EDGE).count() * 8 <= sample().count();
        let is_box = is_box(raster, region);
        // The sky of a photo is smooth, but it is neither even nor wide.
        if !is_even && area.width() < if is_box { 130.0 } else { 0.6 * raster.whole().width() } {
            return None;
        }
        let area = area.grown(1.0 / raster.point);
        Some(Self { area, colour, is_box, is_even, has_outline: has_outline(raster, area) })
    }
}

/// The rows of a box end at its bounds, except in round corners.
fn is_box(raster: &Raster, region: &Region) -> bool {
    let [columns, _] = raster.span(region.area);
    let insets_of = |row: &[Run]| [row[0].columns.start - columns.start, columns.end - row[row.len() - 1].columns.end];
    let insets: Vec<[usize; 2]> = region.runs.chunk_by(|a, b| a.y == b.y).map(insets_of).collect();
    let depth = raster.pixels(48.0).min(insets.len().div_ceil(2));
    let mut radii = [(0, true), (1, true), (0, false), (1, false)].map(|(end, is_top)| {
        let rows = || (0..depth).map(|row| insets[if is_top { row } else { insets.len() - 1 - row }][end]);
        let straight = rows().min().unwrap_or(0);
        let left_out: usize = rows().map(|inset| inset - straight).take_while(|&inset| inset > 0).sum();
        (left_out as f32 / (1.0 - std::f32::consts::FRAC_PI_4)).sqrt() / raster.point
    });
    crate::sorting::sort_by(&mut radii, f32::total_cmp);
    // Something may lie over a corner or two.
    let radius = radii[1];
    let is_straight = |row: &&[usize; 2]| row[0] + row[1] <= raster.pixels(6.0);
    let straight = insets.iter().filter(is_straight).count() as f32 / raster.point;
    radius <= 0.56 * region.area.shortest_side() && straight >= (0.7 * (region.area.height() - 2.0 * radius)).max(8.0)
}

/// Whether a line that is darker or lighter than both sides runs along the left edge.
fn has_outline(raster: &Raster, area: Area) -> bool {
    let luma = |x: f32| i32::from(raster.at([area.left + x, area.centre()[1]]).luma());
    let (inside, outside) = (luma(2.0), luma(-4.0));
    let stands_out = |line: i32| line < inside.min(outside) - 16 || line > inside.max(outside) + 16;
    area.left >= 4.0 && (0..6).any(|step| stands_out(luma(0.25 - 0.5 * step as f32)))
}
