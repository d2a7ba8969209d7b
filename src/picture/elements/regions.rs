//! Pixels that hang together.

use std::ops::Range;

use crate::picture::area::Area;
use crate::picture::colour::Colour;
use crate::picture::raster::Raster;

/// Neighbouring pixels of one row.
#[derive(Clone)]
pub struct Run {
    pub y: usize,
    pub columns: Range<usize>,
}

pub struct Region {
    /// From top to bottom, and from left to right.
    pub runs: Vec<Run>,
    pub area: Area,
    /// In square points.
    pub covered: f32,
}

/// Adds the runs of those columns of a row that pass a test.
#[inline]
pub fn add_runs(runs: &mut Vec<Run>, y: usize, columns: Range<usize>, passes: impl Fn(usize) -> bool) {
    let mut x = columns.start;
    while x < columns.end {
        let start = x;
        while x < columns.end && passes(x) {
            x += 1;
        }
        if x > start {
            runs.push(Run { y, columns: start..x });
        }
        x += 1;
    }
}

/// Joins runs that share a column with one in the row above. With a `slack` of 1, a shared corner is enough.
pub fn regions(raster: &Raster, runs: &[Run], slack: usize) -> Vec<Region> {
    let mut sets = Sets::new(runs.len());
    let mut above = 0;
    for (at, run) in runs.iter().enumerate() {
        let is_passed = |other: &Run| (other.y + 1, other.columns.end + slack) <= (run.y, run.columns.start);
        while is_passed(&runs[above]) {
            above += 1;
        }
        let touches =
            |&other: &usize| runs[other].y + 1 == run.y && runs[other].columns.start < run.columns.end + slack;
        for other in (above..at).take_while(touches) {
            sets.join(at, other);
        }
    }
    sets.members()
        .into_iter()
        .map(|members| Region::new(raster, members.iter().map(|&at| runs[at].clone()).collect()))
        .collect()
}

impl Region {
    fn new(raster: &Raster, runs: Vec<Run>) -> Self {
        let (mut left, mut right, mut count) = (usize::MAX, 0, 0);
        for Run { columns, .. } in &runs {
            (left, right, count) = (left.min(columns.start), right.max(columns.end), count + columns.len());
        }
        let area = raster.area(left..right, runs[0].y..runs[runs.len() - 1].y + 1);
        Self { runs, area, covered: count as f32 / raster.point.powi(2) }
    }

    pub fn colours(&self, raster: &Raster) -> impl Iterator<Item = Colour> {
        self.runs.iter().flat_map(|run| raster.row(run.y)[run.columns.clone()].iter().copied())
    }
}

/// Disjoint sets of indexes.
pub struct Sets(Vec<usize>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    fn first(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.first(one), self.first(other));
        self.0[one.max(other)] = one.min(other);
    }

    /// In the order of their first members.
    pub fn members(mut self) -> Vec<Vec<usize>> {
        let (mut sets, mut places): (Vec<Vec<usize>>, _) = (Vec::new(), vec![0; self.0.len()]);
        for member in 0..self.0.len() {
            let first = self.first(member);
            if first == member {
                places[member] = sets.len();
                sets.push(Vec::new());
            }
            sets[places[first]].push(member);
        }
        sets
    }
}
