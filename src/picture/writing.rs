//! Text as a row of narrow columns, so that two fonts can be compared without reading either.

use super::area::Area;
use super::colour::Colour;
use super::raster::Raster;

/// From the top of the tall letters to the bottom of the descending ones.
const ZONES: usize = 6;
/// In sizes. A letter takes about four columns.
const COLUMN_WIDTH: f32 = 0.55;
const HALF_HEIGHT: f32 = 2.3;
/// What it costs to advance in one text and not in the other.
const SKIP: f32 = 0.3;
/// As many columns as two letters take.
const WINDOW: usize = 9;

pub type Column = [f32; ZONES];

#[derive(Clone)]
pub struct Writing {
    pub columns: Vec<Column>,
    /// The standard deviation of the ink's height, in points. For the same words it is proportional to the font size.
    pub size: f32,
    /// The thickness of the strokes, in sizes.
    pub weight: f32,
}

impl Writing {
    pub fn new(raster: &Raster, area: Area, ink: Colour, ground: Colour) -> Self {
        let [columns, rows] = raster.span(area.grown(0.5));
        let full = f32::from(ink.contrast(ground).max(1));
        let (mut mass, mut first, mut second, mut outline) = (f32::EPSILON, 0.0, 0.0, f32::EPSILON);
        for (down, y) in rows.clone().enumerate() {
            let (mut sum, mut steps, mut before) = (0_u32, 0_u32, 0);
            for colour in &raster.row(y)[columns.clone()] {
                let contrast = colour.contrast(ground);
                sum += u32::from(contrast);
                steps += u32::from(contrast.abs_diff(before));
                before = contrast;
            }
            let (row, down) = (sum as f32 / full, down as f32 + 0.5);
            (mass, first, second) = (mass + row, first + row * down, second + row * down * down);
            outline += steps as f32 / full;
        }
        let middle = (rows.start as f32 + first / mass) / raster.point;
        let size = ((second / mass - (first / mass).powi(2)).max(0.0).sqrt() / raster.point).max(0.8);
        let count = (area.width() / (size * COLUMN_WIDTH)).ceil().max(1.0) as usize;
        let frame = Area { top: middle - HALF_HEIGHT * size, bottom: middle + HALF_HEIGHT * size, ..area };
        let cells = raster.grid(frame, [count, ZONES], |colour| colour.contrast(ground));
        let mean = (cells.iter().sum::<f32>() / cells.len() as f32).max(1.0);
        let column = |x: usize| std::array::from_fn(|zone| cells[zone * count + x] / mean / ZONES as f32);
        Self { columns: (0..count).map(column).collect(), size, weight: 2.0 * mass / outline / raster.point / size }
    }

    /// The columns of a space between words.
    pub const SPACE: [Column; 2] = [[0.0; ZONES]; 2];
}

/// The cheapest ways to read two texts side by side, by dynamic time warping.
pub struct Reading {
    /// For each column of the first text, the total costs for a band of columns of the second.
    totals: Vec<f32>,
    /// How many columns of the second text go with one of the first, along the middle of the band.
    slope: f32,
    reach: usize,
}

impl Reading {
    pub fn new(first: &[Column], second: &[Column], slope: f32) -> Self {
        let reach = (16 + first.len() / 10).min(80);
        let mut reading = Self { totals: vec![f32::INFINITY; first.len() * (2 * reach + 1)], slope, reach };
        for (x, ours) in first.iter().enumerate() {
            let middle = reading.middle(x);
            for (y, theirs) in second.iter().enumerate().take(middle + reach + 1).skip(middle.saturating_sub(reach)) {
                let cost: f32 = (0..ZONES).map(|zone| (ours[zone] - theirs[zone]).abs()).sum();
                let before = if x + y == 0 { 0.0 } else { reading.best_step([x, y]).1 };
                reading.totals[x * (2 * reach + 1) + y + reach - middle] = before + cost;
            }
        }
        reading
    }

    /// Reads both from end to end.
    pub fn of_whole(first: &[Column], second: &[Column]) -> Self {
        Self::new(first, second, second.len() as f32 / first.len() as f32)
    }

    fn middle(&self, x: usize) -> usize {
        (x as f32 * self.slope) as usize
    }

    #[inline]
    fn total(&self, [x, y]: [usize; 2]) -> f32 {
        match (y + self.reach).checked_sub(self.middle(x)) {
            Some(at) if at <= 2 * self.reach => self.totals[x * (2 * self.reach + 1) + at],
            _ => f32::INFINITY,
        }
    }

    /// The couple of columns from which this one is cheapest to reach, and the total with that step.
    #[inline]
    fn best_step(&self, [x, y]: [usize; 2]) -> ([usize; 2], f32) {
        let mut best = ([0, 0], f32::INFINITY);
        for (back, extra) in [([1, 1], 0.0), ([1, 0], SKIP), ([0, 1], SKIP)] {
            if x >= back[0] && y >= back[1] {
                let from = [x - back[0], y - back[1]];
                let total = self.total(from) + extra;
                if total < best.1 {
                    best = (from, total);
                }
            }
        }
        best
    }

    /// The mean cost of a column, up to these lengths. It is infinite if they are too different.
    pub fn cost(&self, [first, second]: [usize; 2]) -> f32 {
        self.total([first - 1, second - 1]) / ((first + second) as f32 / 2.0)
    }

    /// The columns that go together, up to these lengths.
    pub fn path(&self, [first, second]: [usize; 2]) -> Vec<[usize; 2]> {
        let mut path = vec![[first - 1, second - 1]];
        while let Some(&last) = path.last().filter(|&&last| last != [0, 0]) {
            path.push(self.best_step(last).0);
        }
        path.reverse();
        path
    }

    /// The mean cost of the two letters that agree least.
    pub fn worst_cost(&self, lengths: [usize; 2]) -> f32 {
        let totals: Vec<f32> = self.path(lengths).into_iter().map(|at| self.total(at)).collect();
        let windows = totals.windows(WINDOW + 1).map(|window| (window[WINDOW] - window[0]) / WINDOW as f32);
        windows.fold(self.cost(lengths), f32::max)
    }

    /// The mean cost of the last few letters up to these lengths.
    pub fn last_cost(&self, lengths: [usize; 2]) -> f32 {
        let path = self.path(lengths);
        let steps = (2 * WINDOW).min(path.len() - 1);
        (self.total(path[path.len() - 1]) - self.total(path[path.len() - 1 - steps])) / steps.max(1) as f32
    }
}
