//! The ink of an element on a fine grid, so that two shapes can be laid on each other whatever their sizes and colours.

use crate::picture::area::Area;
use crate::picture::elements::Element;
use crate::picture::raster::Raster;

/// The ink of a shape that is drawn in strokes is up to this many times its slack.
const RIM: f32 = 2.2;

pub struct Stencil {
    /// Column by column, from 0 for the ground to 1 for the ink.
    cells: Vec<f32>,
    /// For each cell, how much it changes if the shape moves by half a cell.
    slack: Vec<f32>,
    rows: usize,
}

impl Stencil {
    pub fn new(raster: &Raster, element: &Element, frame: Area, [columns, rows]: [usize; 2]) -> Self {
        let inkiness = element.ink.inkiness(element.ground);
        let grid = raster.soft_grid(frame, [columns, rows], inkiness);
        let full = grid.iter().copied().fold(1.0, f32::max) * 0.9;
        let cell = |x: usize, y: usize| (grid[y.min(rows - 1) * columns + x.min(columns - 1)] / full).min(1.0);
        let (mut cells, mut slack) = (Vec::new(), Vec::new());
        for x in 0..columns {
            for y in 0..rows {
                let around =
                    [cell(x.saturating_sub(1), y), cell(x + 1, y), cell(x, y.saturating_sub(1)), cell(x, y + 1)];
                cells.push(cell(x, y));
                slack.push(around.iter().fold(0.0_f32, |most, other| most.max((other - cell(x, y)).abs())) * 0.5);
            }
        }
        Self { cells, slack, rows }
    }

    fn columns(&self) -> usize {
        self.cells.len() / self.rows
    }

    /// The mean difference of a column from one of the other's, beyond their slack.
    pub fn column_difference(&self, x: usize, other: &Self, other_x: usize) -> f32 {
        let [ours, theirs] = [x, other_x].map(|x| x * self.rows..(x + 1) * self.rows);
        let cells = self.cells[ours.clone()].iter().zip(&other.cells[theirs.clone()]);
        let slack = self.slack[ours].iter().zip(&other.slack[theirs]);
        let excess =
            cells.zip(slack).map(|((a, b), (slack_a, slack_b))| ((a - b).abs() - slack_a.max(*slack_b)).max(0.0));
        excess.sum::<f32>() / self.rows as f32
    }

    /// The difference of two stencils of one size, as a share of their ink.
    pub fn difference(&self, other: &Self) -> f32 {
        let total: f32 = (0..self.columns()).map(|x| self.column_difference(x, other, x)).sum();
        let ink = self.cells.iter().chain(&other.cells).sum::<f32>() / 2.0;
        // The inside of a filled shape agrees with that of any other, so only its rim counts.
        let rim = self.slack.iter().chain(&other.slack).sum::<f32>() / 2.0;
        total * self.rows as f32 / ink.min(RIM * rim).max(1.0)
    }
}
