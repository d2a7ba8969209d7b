//! Pairs the rows of two pictures in order, as a text diff pairs lines, except that rows need only be similar.
//!
//! The best path is found for a short summary of the rows, and then refined near that path at twice the length, again
//! and again. So the work grows linearly with the height.

use std::ops::Range;

use super::WIDTH;
use super::plane::{Plane, distance};

/// Wide enough that a sideways move of a few points hardly shows.
const CELL: usize = 15;
const CELLS: usize = WIDTH / CELL;
/// Every pairing is tried for summaries up to this length.
const SHORT: usize = 256;
/// How far a path may stray from the coarser one.
const REACH: usize = 24;
/// For each skipped row, even a blank one.
const SKIPPING_COST: u32 = 6;

/// For each cell of a row, how much changes across it and how much down it. A flat colour of any kind gives zeros.
#[derive(Clone)]
struct Edges([u8; 2 * CELLS]);

/// A pairing of two rows, or the skipping of one.
#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Both,
    OnlyA,
    OnlyB,
}

/// From the top of both pictures to their bottom.
pub fn path(a: &Plane, b: &Plane) -> Vec<Step> {
    refined_path(&edges(a), &edges(b), Skipping { opening: 160, percent: 60 })
}

fn edges(plane: &Plane) -> Vec<Edges> {
    // Compression leaves a little noise. The root lets a faint line count beside black text.
    let strength = |sum: u32| (sum.saturating_sub(CELL as u32 / 2) as f32).sqrt() as u8 * 3;
    let of_row = |y: isize| {
        let (above, own, below, mut edges) = (plane.row(y - 1), plane.row(y), plane.row(y + 1), [0; 2 * CELLS]);
        for cell in 0..CELLS {
            let (left, right) = (cell * CELL, (cell + 1) * CELL);
            edges[2 * cell] = strength(2 * distance(&own[left..right], &own[left + 1..]).min(3000));
            edges[2 * cell + 1] = strength(distance(&above[left..right], &below[left..right]));
        }
        Edges(edges)
    };
    (0..plane.height() as isize).map(of_row).collect()
}

/// What it costs to leave rows without a counterpart.
#[derive(Clone, Copy)]
struct Skipping {
    /// For starting to skip. It keeps the change of one gap in one piece.
    opening: u32,
    /// Two rows are paired if they differ by less than this share of what they hold together.
    percent: u32,
}

impl Skipping {
    /// In a summary all lines of text look alike, so it pairs only rows that are very similar.
    fn coarser(self) -> Self {
        Self { opening: self.opening / 2, percent: 25 }
    }

    fn cost(self, row: &Edges) -> u32 {
        SKIPPING_COST + distance(&row.0, &[0; 2 * CELLS]) * self.percent / 100
    }
}

fn halved(rows: &[Edges]) -> Vec<Edges> {
    let mean = |two: &[Edges]| Edges(std::array::from_fn(|at| two[0].0[at].midpoint(two[two.len() - 1].0[at])));
    rows.chunks(2).map(mean).collect()
}

fn refined_path(a: &[Edges], b: &[Edges], prices: Skipping) -> Vec<Step> {
    if a.len().max(b.len()) <= SHORT {
        return best_path(a, b, &vec![0..b.len() + 1; a.len() + 1], prices);
    }
    let coarse = refined_path(&halved(a), &halved(b), prices.coarser());
    // Where the coarse path first and last is, after each number of A's rows.
    let (mut visits, mut at_b) = (vec![(0, 0)], 0);
    for step in coarse {
        at_b += 2 * usize::from(step != Step::OnlyA);
        match visits.last_mut() {
            Some((_, last)) if step == Step::OnlyB => *last = at_b,
            _ => visits.extend([(at_b, at_b); 2]),
        }
    }
    let window = |at_a: usize| {
        let (first, last) = (visits[at_a.saturating_sub(REACH)].0, visits[(at_a + REACH).min(visits.len() - 1)].1);
        first.saturating_sub(REACH / 2)..(last + REACH / 2).min(b.len()) + 1
    };
    best_path(a, b, &(0..=a.len()).map(window).collect::<Vec<_>>(), prices)
}

/// The cheapest ways to a place: the one that ends by pairing, and the one that ends by skipping.
#[derive(Clone, Copy)]
struct Costs {
    paired: u32,
    skipped: u32,
}

/// How those two ways came to a place.
#[derive(Clone, Copy)]
struct Trace {
    is_paired_after_skip: bool,
    skip: Step,
    is_skip_after_skip: bool,
}

const NO_WAY: Costs = Costs { paired: u32::MAX / 2, skipped: u32::MAX / 2 };

/// Gotoh's algorithm. `windows` says how many of B's rows may have been used after each number of A's.
fn best_path(a: &[Edges], b: &[Edges], windows: &[Range<usize>], prices: Skipping) -> Vec<Step> {
    let [skip_a, skip_b] = [a, b].map(|rows| rows.iter().map(|row| prices.cost(row)).collect::<Vec<_>>());
    let skipping = |from: Costs, cost: u32| {
        let opened = from.paired + prices.opening;
        (opened.min(from.skipped) + cost, from.skipped <= opened)
    };
    let (mut traces, mut above, mut above_start) = (Vec::<Vec<Trace>>::new(), Vec::<Costs>::new(), 0);
    for (i, window) in windows.iter().enumerate() {
        let (mut costs, mut trace) = (Vec::with_capacity(window.len()), Vec::with_capacity(window.len()));
        let above_at = |j: usize| *above.get(j.wrapping_sub(above_start)).unwrap_or(&NO_WAY);
        let mut left = NO_WAY;
        for j in window.clone() {
            let diagonal = above_at(j.wrapping_sub(1));
            let paired = match (i, j) {
                (0, 0) => 0,
                (0, _) | (_, 0) => NO_WAY.paired,
                _ => diagonal.paired.min(diagonal.skipped) + distance(&a[i - 1].0, &b[j - 1].0),
            };
            let down = skipping(above_at(j), skip_a[i.saturating_sub(1)]);
            let across = skipping(left, skip_b[j.saturating_sub(1)]);
            let (skip, (skipped, is_skip_after_skip)) =
                if down.0 < across.0 { (Step::OnlyA, down) } else { (Step::OnlyB, across) };
            left = Costs { paired, skipped };
            costs.push(left);
            trace.push(Trace { is_paired_after_skip: diagonal.skipped <= diagonal.paired, skip, is_skip_after_skip });
        }
        traces.push(trace);
        (above, above_start) = (costs, window.start);
    }
    // More room at the bottom is usual, so a skip that reaches the end is spared its opening.
    let mut is_skipping = above.last().is_some_and(|end| end.skipped <= end.paired + prices.opening);
    let (mut steps, mut i, mut j) = (Vec::new(), a.len(), b.len());
    while i + j > 0 {
        let trace = traces[i][j - windows[i].start];
        let step = if is_skipping { trace.skip } else { Step::Both };
        is_skipping = if is_skipping { trace.is_skip_after_skip } else { trace.is_paired_after_skip };
        (i, j) = (i - usize::from(step != Step::OnlyB), j - usize::from(step != Step::OnlyA));
        steps.push(step);
    }
    steps.reverse();
    steps
}
