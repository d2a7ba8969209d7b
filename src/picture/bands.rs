//! Turns paired rows into bands, and finds how far the content of each has moved sideways.

use super::plane::{Plane, Row, distance};
use super::rows::{self, Step};
use super::{Band, DRIFT, WIDTH};

/// A band is cut at a blank row once it is this high, so that each line of a screen can move by itself.
const LEAST_HEIGHT: usize = 8;
const SIDEWAYS: isize = DRIFT as isize - 2;
/// Under this share of the emptier picture's content, what the two have in common is chance.
const LEAST_COMMON_SHARE: f32 = 0.12;

/// `None` where the pictures have nothing in common.
pub fn find(a: &Plane, b: &Plane) -> Option<Vec<Band>> {
    let (mut bands, mut top, mut common) = (Vec::<Band>::new(), [0; 2], 0);
    for steps in rows::path(a, b).chunk_by(|one, next| (*one == Step::Both) == (*next == Step::Both)) {
        let height = [Step::OnlyB, Step::OnlyA].map(|absent| steps.iter().filter(|&&step| step != absent).count());
        if steps[0] == Step::Both {
            for (start, rows) in lines(a, top[0], height[0]) {
                let line = Line { a, b, top: top.map(|top| top + start), rows };
                let shift = line.shift(bands.last().map_or(0.0, |band| band.shift[0]));
                common += line.common_content(shift[0].round() as isize);
                bands.push(Band { top: line.top, height: [rows; 2], shift, is_paired: true });
            }
        } else {
            let shift = [bands.last().map_or(0.0, |band| band.shift[0]), 0.0];
            bands.push(Band { top, height, shift, is_paired: false });
        }
        top = [top[0] + height[0], top[1] + height[1]];
    }
    let [in_a, in_b] = [a, b].map(|plane| plane.0.iter().map(|row| u64::from(content(row))).sum::<u64>());
    (common as f32 >= LEAST_COMMON_SHARE * in_a.min(in_b) as f32).then_some(bands)
}

fn content(row: &Row) -> u32 {
    distance(row, &row[1..])
}

/// The start and the height of each part of these rows. A part ends with the blank rows under its content.
fn lines(plane: &Plane, top: usize, height: usize) -> Vec<(usize, usize)> {
    let is_blank = |y: usize| distance(plane.row((top + y) as isize), plane.row((top + y) as isize + 1)) < 40;
    let (mut lines, mut start) = (Vec::new(), 0);
    for y in LEAST_HEIGHT..height {
        if y >= start + LEAST_HEIGHT && is_blank(y) && !is_blank(y + 1) {
            lines.push((start, y - start));
            start = y;
        }
    }
    lines.push((start, height - start));
    lines
}

/// Paired rows.
struct Line<'a> {
    a: &'a Plane,
    b: &'a Plane,
    top: [usize; 2],
    rows: usize,
}

impl Line<'_> {
    /// To a fraction of a point. Where the content does not tell, the line moves as the one `above` it does.
    fn shift(&self, above: f32) -> [f32; 2] {
        let (usual, mut best) = (above.round() as isize, (u32::MAX, 0));
        if self.cost(0, 0) == 0 {
            return [0.0; 2];
        }
        for right in -SIDEWAYS..=SIDEWAYS {
            let cost = self.cost(right, 0);
            best = best.min((if right == usual || right == 0 { cost } else { cost + cost / 4 + 100 }, right));
        }
        let (right, least) = (best.1, self.cost(best.1, 0));
        // Near its minimum the cost is a V, whose tip three values give.
        let tip = |before: u32, after: u32| {
            let is_sharp = before.min(after) >= least && before.max(after) > least + least / 2;
            if is_sharp { (before as f32 - after as f32) / (2 * (before.max(after) - least)) as f32 } else { 0.0 }
        };
        [
            right as f32 + tip(self.cost(right - 1, 0), self.cost(right + 1, 0)),
            tip(self.cost(right, -1), self.cost(right, 1)),
        ]
    }

    fn cost(&self, right: isize, down: isize) -> u32 {
        (0..self.rows).step_by(2).map(|y| self.couple(y, right, down)).map(|[a, b]| distance(a, b)).sum()
    }

    /// The content of the rows whose edges lie in the same places, whatever the colours.
    fn common_content(&self, right: isize) -> u64 {
        let of_row = |y: usize| {
            let ([a, b], mut apart, mut both) = (self.couple(y, right, 0), 0, 0);
            for x in 1..a.len() {
                let (ours, theirs) = (a[x].abs_diff(a[x - 1]), b[x].abs_diff(b[x - 1]));
                apart += u32::from(ours.abs_diff(theirs));
                both += u32::from(ours) + u32::from(theirs);
            }
            if 3 * apart < both { u64::from(both) } else { 0 }
        };
        (0..self.rows).step_by(2).map(of_row).sum()
    }

    /// A row of A without its margins, and what lies this far from it in B.
    fn couple(&self, y: usize, right: isize, down: isize) -> [&[u8]; 2] {
        let (a, b) = (self.a.row((self.top[0] + y) as isize), self.b.row((self.top[1] + y) as isize + down));
        [&a[DRIFT..WIDTH - DRIFT], &b[DRIFT.saturating_add_signed(right)..][..WIDTH - 2 * DRIFT]]
    }
}
