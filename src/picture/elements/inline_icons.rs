//! Takes out of a line of text the icons that stand in it.

use super::grouping::{Group, side_by_side, union};
use super::marks::Mark;
use crate::picture::area::Area;
use crate::picture::median;
use crate::picture::raster::Raster;

/// An icon beside a text has fewer marks than this.
const MOST_ICON_MARKS: usize = 20;

pub fn without_icons(raster: &Raster, mut line: Vec<Mark>) -> Vec<Group> {
    let mut groups = Vec::new();
    while let Some(start) = (1..line.len()).find(|&start| starts_inner_icon(&line, start)) {
        groups.extend(without_outer_icons(raster, line.drain(..start).collect()));
    }
    groups.extend(without_outer_icons(raster, line));
    groups
}

/// Whether a mark stands free between words, and is square and far higher than their letters.
fn starts_inner_icon(line: &[Mark], start: usize) -> bool {
    let (own, before) = (line[start].area, line[start - 1].area);
    let Some(after) = line[start..].iter().map(|mark| mark.area).find(|area| area.left > own.right) else {
        return false;
    };
    let is_free_of = |other: Area| {
        own.distance(other) > 0.15 * own.height() && overhangs(own, other) && own.height() > 1.4 * other.height()
    };
    is_square(own) && is_free_of(before) && is_free_of(after)
}

fn is_square(area: Area) -> bool {
    (0.75..1.35).contains(&(area.width() / area.height()))
}

/// No square letter reaches both above and below the rest of its line.
fn overhangs(own: Area, other: Area) -> bool {
    own.top < other.top - 1.0 && own.bottom > other.bottom + 1.0
}

/// Cuts off an icon that stands at the start or the end of a line.
fn without_outer_icons(raster: &Raster, mut line: Vec<Mark>) -> Vec<Group> {
    let mut groups = Vec::new();
    for is_at_start in [true, false] {
        let is_cut = |&cut: &usize| {
            let (before, after) = line.split_at(cut);
            if is_at_start { is_icon_beside(raster, before, after) } else { is_icon_beside(raster, after, before) }
        };
        let cuts =
            (1..line.len().min(MOST_ICON_MARKS)).map(|count| if is_at_start { count } else { line.len() - count });
        if let Some(cut) = cuts.into_iter().find(is_cut) {
            groups.push(Group::new(if is_at_start { line.drain(..cut).collect() } else { line.split_off(cut) }));
        }
    }
    groups.push(Group::new(line));
    groups
}

fn is_icon_beside(raster: &Raster, icon: &[Mark], text: &[Mark]) -> bool {
    let (own, other) = (union(icon), union(text));
    let gap = -own.shared_width(other);
    if other.width() < 1.5 * other.height() || gap <= 0.15 * other.height() {
        return false;
    }
    let spaces = || text.windows(2).map(|two| two[1].area.left - two[0].area.right);
    let colour = |area| super::ink_colour(raster, area, icon[0].ground);
    let has_own_colour = || own.longest_side() > 6.0 && colour(own).distance(colour(other)) > 30.0;
    let is_one_column = side_by_side(icon) == 1;
    // A wide letter, such as an M, stands close to the rest of its word.
    let is_wider_than_letters = || {
        own.width() > 1.25 * text.iter().map(|mark| mark.area.width()).fold(0.0, f32::max)
            && own.height() > other.height() - 1.0
            && gap > 2.0 * median(spaces()).unwrap_or(0.0) + 0.1 * other.height()
    };
    let is_no_letter = || is_wider_than_letters() || gap > 0.3 * other.height() && has_own_colour();
    if is_square(own) && (overhangs(own, other) || is_one_column && is_no_letter()) {
        return true;
    }
    if gap < 0.3 * other.height() {
        return false;
    }
    let widest_space = spaces().fold(0.0, f32::max);
    let is_apart = gap > (1.5 * widest_space).max(0.55 * other.height());
    let is_taller = own.height() > 1.25 * other.height() && own.width() < 1.4 * own.height();
    let is_one_piece = is_one_column && own.width() <= 2.2 * own.height();
    is_one_piece && (is_apart || is_taller) || is_apart && has_own_colour()
}
