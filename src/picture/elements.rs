//! Fits an area to the word, icon or button that it touches.

use super::WIDTH;
use super::areas::Area;
use super::plane::Plane;

/// The step between two neighbouring points at which something is drawn there.
const INK: u8 = 6;
/// The space between two words, and between a letter and its accent.
const GAPS: [usize; 2] = [4, 1];
/// Ink that goes on for longer than this, across or down, is a photo or a frame and not an element.
const FARTHEST: [usize; 2] = [160, 32];

/// Where nothing is drawn, the area stays as it is.
pub fn around(plane: &Plane, area: Area) -> Area {
    let is_ink = |x: usize, y: usize| {
        let (row, below) = (&plane.0[y], plane.row(y as isize + 1));
        row[x].abs_diff(row[(x + 1).min(WIDTH - 1)]).max(row[x].abs_diff(below[x])) >= INK
    };
    let down = |area: Area| {
        let has_ink = |y| (area.left..area.right).any(|x| is_ink(x, y));
        let (top, bottom) = fitted(area.top, area.bottom, plane.height(), 1, &has_ink);
        Area { top, bottom, ..area }
    };
    let across = |area: Area| {
        let has_ink = |x| (area.top..area.bottom).any(|y| is_ink(x, y));
        let (left, right) = fitted(area.left, area.right, WIDTH, 0, &has_ink);
        Area { left, right, ..area }
    };
    down(across(down(area)))
}

/// Trims a stretch to its ink, and then follows that ink outwards.
fn fitted(start: usize, end: usize, length: usize, axis: usize, has_ink: &dyn Fn(usize) -> bool) -> (usize, usize) {
    let mut inked = (start..end).filter(|&at| has_ink(at));
    let Some(first) = inked.next() else { return (start, end) };
    let last = inked.next_back().unwrap_or(first);
    let follow = |from: usize, step: isize| {
        let mut reached = from;
        for at in (1..FARTHEST[axis] as isize).map(|steps| from.wrapping_add_signed(steps * step)) {
            if at >= length || at.abs_diff(reached) > GAPS[axis] + 1 {
                return reached;
            }
            reached = if has_ink(at) { at } else { reached };
        }
        from
    };
    (follow(first, -1), follow(last, 1) + 1)
}
