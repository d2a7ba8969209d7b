//! One channel of a picture.

use super::WIDTH;

pub type Row = [u8; WIDTH];

/// It has at least one row.
pub struct Plane(pub Vec<Row>);

impl Plane {
    pub fn height(&self) -> usize {
        self.0.len()
    }

    /// Beyond the picture, its first or last row continues.
    pub fn row(&self, y: isize) -> &Row {
        &self.0[y.clamp(0, self.0.len() as isize - 1) as usize]
    }

    pub fn blurred(&self) -> Self {
        self.filtered(|before, own, after| ((u16::from(before) + 2 * u16::from(own) + u16::from(after) + 2) / 4) as u8)
    }

    /// Combines each value with its neighbours above and below, and the results with theirs on the left and right.
    pub fn filtered(&self, combine: impl Fn(u8, u8, u8) -> u8) -> Self {
        let (mut rows, mut down) = (vec![[0; WIDTH]; self.height()], [0; WIDTH + 2]);
        for (y, row) in (0..).zip(&mut rows) {
            let (above, own, below) = (self.row(y - 1), self.row(y), self.row(y + 1));
            for x in 0..WIDTH {
                down[x + 1] = combine(above[x], own[x], below[x]);
            }
            (down[0], down[WIDTH + 1]) = (down[1], down[WIDTH]);
            for x in 0..WIDTH {
                row[x] = combine(down[x], down[x + 1], down[x + 2]);
            }
        }
        Self(rows)
    }
}

/// The sum of the differences between two rows' values.
pub fn distance(ours: &[u8], theirs: &[u8]) -> u32 {
    let mut sum = 0;
    for x in 0..ours.len().min(theirs.len()) {
        sum += u32::from(ours[x].abs_diff(theirs[x]));
    }
    sum
}
