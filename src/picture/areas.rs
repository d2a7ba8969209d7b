//! Rectangles of points, and how marked points gather into them.

use super::WIDTH;
use super::plane::Plane;
use crate::model::Rect;

/// The far edges are exclusive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub left: usize,
    pub top: usize,
    pub right: usize,
    pub bottom: usize,
}

impl Area {
    pub fn joined(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// Whether at most this many points lie between them, across and down.
    pub fn is_near(self, other: Self, [across, down]: [usize; 2]) -> bool {
        self.left.max(other.left) <= self.right.min(other.right) + across
            && self.top.max(other.top) <= self.bottom.min(other.bottom) + down
    }

    /// As fractions of a picture of this height, finer than a point and short in a file. `None` if it is empty.
    pub fn rect(self, height: usize) -> Option<Rect> {
        let part = |length: usize, whole: usize| (length as f64 / whole as f64 * 1e5).round() / 1e5;
        let (x, w) = (part(self.left, WIDTH), part(self.right - self.left, WIDTH));
        Rect::new([x, part(self.top, height), w, part(self.bottom - self.top, height)]).ok()
    }
}

/// Marked points that lie together.
#[derive(Clone, Copy)]
pub struct Cluster {
    pub area: Area,
    /// The sum of the marks.
    pub weight: u64,
}

/// Joins the points that are not zero, over gaps of up to `reach` across and down.
pub fn clusters(marks: &Plane, reach: [usize; 2]) -> Vec<Cluster> {
    let mut runs = Vec::<Cluster>::new();
    for (top, row) in marks.0.iter().enumerate().filter(|(_, row)| **row != [0; WIDTH]) {
        for (left, &mark) in row.iter().enumerate().filter(|(_, mark)| **mark > 0) {
            match runs.last_mut() {
                Some(run) if run.area.top == top && left <= run.area.right + reach[0] => {
                    (run.area.right, run.weight) = (left + 1, run.weight + u64::from(mark));
                }
                _ => runs
                    .push(Cluster { area: Area { left, top, right: left + 1, bottom: top + 1 }, weight: mark.into() }),
            }
        }
    }
    // Each run points to an earlier one of its cluster, and the first to itself.
    let mut parents: Vec<usize> = (0..runs.len()).collect();
    for (index, run) in runs.iter().enumerate() {
        let above = (0..index).rev().take_while(|&earlier| runs[earlier].area.bottom + reach[1] >= run.area.top);
        for earlier in above.filter(|&earlier| runs[earlier].area.is_near(run.area, reach)) {
            let (ours, theirs) = (first_of(&mut parents, index), first_of(&mut parents, earlier));
            parents[ours.max(theirs)] = ours.min(theirs);
        }
    }
    for index in (0..runs.len()).rev().filter(|&index| parents[index] != index) {
        let (run, parent) = (runs[index], &mut runs[parents[index]]);
        *parent = Cluster { area: parent.area.joined(run.area), weight: parent.weight + run.weight };
    }
    runs.into_iter().enumerate().filter(|(index, _)| parents[*index] == *index).map(|(_, run)| run).collect()
}

fn first_of(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}
