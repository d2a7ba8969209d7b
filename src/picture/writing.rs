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
/// More columns than a full stop takes, and fewer than three do.
const DOTS: usize = 4;

pub type Column = [f32; ZONES];

#[derive(Clone)]
pub struct Writing {
    pub columns: Vec<Column>,
    /// The standard deviation of the ink's height, in points. For the same words it is proportional to the font size.
    pub size: f32,
    /// The thickness of the strokes, in sizes.
    pub weight: f32,
    /// The height of the ink's middle on the screen.
    pub middle: f32,
}

impl Writing {
    pub fn new(raster: &Raster, area: Area, ink: Colour, ground: Colour) -> Self {
        let [columns, rows] = raster.span(area.grown(0.5));
        let inkiness = ink.inkiness(ground);
        let full = f32::from(inkiness(ink).max(1));
        let (mut mass, mut first, mut second, mut outline) = (f32::EPSILON, 0.0, 0.0, f32::EPSILON);
        for (down, y) in rows.clone().enumerate() {
            let (mut sum, mut steps, mut before) = (0_u32, 0_u32, 0);
            for colour in &raster.row(y)[columns.clone()] {
                let contrast = inkiness(*colour);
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
        let cells = raster.grid(frame, [count, ZONES], inkiness);
        let mean = (cells.iter().sum::<f32>() / cells.len() as f32).max(1.0);
        let column = |x: usize| std::array::from_fn(|zone| cells[zone * count + x] / mean / ZONES as f32);
        Self {
            columns: (0..count).map(column).collect(),
            size,
            weight: 2.0 * mass / outline / raster.point / size,
            middle,
        }
    }

    /// Whether it was shortened with dots, whose ink lies only in the lower half.
    pub fn ends_in_dots(&self) -> bool {
        let is_low = |column: &Column| column[..ZONES / 2].iter().sum::<f32>() < 0.08;
        self.columns.len() > WINDOW && self.columns.iter().rev().take(DOTS).all(is_low)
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
    /// What it costs to advance in one text and not in the other.
    skip: f32,
}

impl Reading {
    pub fn new(first: &[Column], second: &[Column], slope: f32) -> Self {
        let cost = |x: usize, y: usize| (0..ZONES).map(|zone| (first[x][zone] - second[y][zone]).abs()).sum();
        Self::with_costs([first.len(), second.len()], slope, (16 + first.len() / 10).min(80), SKIP, cost)
    }

    /// `cost` is that of reading a column of the first text together with one of the second.
    pub fn with_costs(
        lengths: [usize; 2],
        slope: f32,
        reach: usize,
        skip: f32,
        cost: impl Fn(usize, usize) -> f32,
    ) -> Self {
        let mut reading = Self { totals: vec![f32::INFINITY; lengths[0] * (2 * reach + 1)], slope, reach, skip };
        for x in 0..lengths[0] {
            let middle = reading.middle(x);
            for y in middle.saturating_sub(reach)..lengths[1].min(middle + reach + 1) {
                let before = if x + y == 0 { 0.0 } else { reading.best_step([x, y]).1 };
                reading.totals[x * (2 * reach + 1) + y + reach - middle] = before + cost(x, y);
            }
        }
        reading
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
        for (back, extra) in [([1, 1], 0.0), ([1, 0], self.skip), ([0, 1], self.skip)] {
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

    /// The mean cost of each stretch of so many steps. A shorter text is one stretch.
    pub fn costs_along(&self, lengths: [usize; 2], steps: usize) -> Vec<f32> {
        let totals: Vec<f32> =
            std::iter::once(0.0).chain(self.path(lengths).into_iter().map(|at| self.total(at))).collect();
        let steps = steps.min(totals.len() - 1);
        totals.windows(steps + 1).map(|window| (window[steps] - window[0]) / steps as f32).collect()
    }

    /// The mean cost of the last few letters up to these lengths.
    pub fn last_cost(&self, lengths: [usize; 2]) -> f32 {
        let path = self.path(lengths);
        let steps = (2 * WINDOW).min(path.len() - 1);
        (self.total(path[path.len() - 1]) - self.total(path[path.len() - 1 - steps])) / steps.max(1) as f32
    }
}

/// How far the stems of a line lean to the right for each step up. It is 0.1 to 0.2 for italics.
pub fn slant(raster: &Raster, area: Area) -> f32 {
    let [columns, rows] = raster.span(area);
    let (mut leaning, mut stems) = (0.0, 1.0);
    for y in rows.start + 1..rows.end {
        let [above, below] = [y - 1, y].map(|y| &raster.row(y)[columns.clone()]);
        for (above, below) in above.windows(2).zip(below.windows(2)) {
            let [top_left, top_right, left, right] =
                [above[0], above[1], below[0], below[1]].map(|colour| f32::from(colour.luma()));
            let [across, down] = [top_right + right - top_left - left, left + right - top_left - top_right];
            // Bars and bowls say nothing about it.
            if down.abs() < 0.6 * across.abs() {
                (leaning, stems) = (leaning + across * down, stems + across * across);
            }
        }
    }
    leaning / stems
}
