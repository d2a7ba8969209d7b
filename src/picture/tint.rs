//! Finds flat colour that has changed too faintly for any single point to show it.

use super::areas::{Cluster, clusters};
use super::plane::Plane;
use super::{Alignment, DRIFT, Picture, WIDTH};
use crate::model::Side;

/// Narrower than a screen's margin.
const CELL: usize = 5;
/// The values of a flat cell differ by no more than this.
const FLAT: u8 = 3;
/// In luma and in chroma. Compression moves a mean by less.
const LEAST_CHANGE: [u8; 3] = [4, 3, 3];
/// The cells of a square as large as a small button.
const FEWEST_CELLS: u64 = 48;

/// On A. Each weight is a number of cells. `marks` are A's stronger differences, which are not found again.
pub fn changes([a, b]: [&Picture; 2], alignment: &Alignment, marks: &Plane) -> Vec<Cluster> {
    let mut changed = vec![[0; WIDTH]; a.height()];
    for band in alignment.bands.iter().filter(|band| band.is_paired) {
        let right = band.sideways(Side::A).round() as isize;
        for down in (0..band.height[0] / CELL).map(|cell| cell * CELL) {
            let [top, top_in_b] = band.top.map(|top| top + down);
            for left in (0..WIDTH).step_by(CELL) {
                let left_in_b = left.saturating_add_signed(right).min(WIDTH - CELL);
                let couples = || a.planes().into_iter().zip(b.planes());
                let has_changed = |((a, b), least): ((&Plane, &Plane), u8)| {
                    a.0[top + CELL / 2][left + CELL / 2].abs_diff(b.0[top_in_b + CELL / 2][left_in_b + CELL / 2])
                        >= least
                };
                if couples().zip(LEAST_CHANGE).any(has_changed)
                    && couples().all(|(a, b)| is_flat(a, left, top) && is_flat(b, left_in_b, top_in_b))
                    && cell(marks, left, top).all(|mark| mark == 0)
                {
                    changed[top..top + CELL].iter_mut().for_each(|row| row[left..left + CELL].fill(1));
                }
            }
        }
    }
    let in_cells = |cluster: Cluster| Cluster { weight: cluster.weight / (CELL * CELL) as u64, ..cluster };
    let found = clusters(&Plane(changed), [3 * DRIFT; 2]).into_iter().map(in_cells);
    found.filter(|cluster| cluster.weight >= FEWEST_CELLS).collect()
}

fn cell(plane: &Plane, left: usize, top: usize) -> impl Iterator<Item = u8> {
    plane.0[top..top + CELL].iter().flat_map(move |row| &row[left..left + CELL]).copied()
}

fn is_flat(plane: &Plane, left: usize, top: usize) -> bool {
    let (low, high) = cell(plane, left, top).fold((u8::MAX, 0), |(low, high), value| (value.min(low), value.max(high)));
    high - low <= FLAT
}
