//! Puts marks together into lines of text, icons and pictures.

use super::Kind;
use super::inline_icons::without_icons;
use super::marks::Mark;
use super::regions::Sets;
use crate::picture::area::Area;
use crate::picture::raster::Raster;
use crate::sorting;

/// In points.
const TALLEST_LETTER: f32 = 56.0;
const LARGEST_ICON: f32 = 48.0;
const SMALLEST_ELEMENT: f32 = 5.0;
/// A line goes on over a pattern in its ground that has this contrast.
const SAME_GROUND: u8 = 24;

/// It has at least one mark. Those of a line are in order from left to right.
pub struct Group {
    pub area: Area,
    pub marks: Vec<Mark>,
    pub kind: Kind,
}

pub fn groups(raster: &Raster, marks: Vec<Mark>) -> Vec<Group> {
    let (large, small) = marks.into_iter().partition(|mark| mark.is_solid || mark.area.height() > TALLEST_LETTER);
    let mut groups: Vec<Group> =
        lines(raster, small).into_iter().flat_map(|line| without_icons(raster, line)).collect();
    groups.extend(large.into_iter().map(|mark| Group::new(vec![mark])));
    let mut groups = joined(groups);
    groups.retain(|group| group.area.longest_side() >= SMALLEST_ELEMENT);
    groups
}

impl Group {
    pub(super) fn new(marks: Vec<Mark>) -> Self {
        let area = union(&marks);
        let shape = area.width() / area.height();
        let is_word = match side_by_side(&marks) {
            1 => (2.2..9.0).contains(&shape) && area.height() <= 16.0 && area.width() >= 28.0,
            2 => shape >= 2.0 || shape >= 1.15 && area.height() <= 13.0,
            _ => shape >= 1.6 || shape >= 1.15 && area.height() <= 13.0,
        };
        let kind = if is_word && area.height() >= 4.5 && area.height() <= 1.5 * TALLEST_LETTER && !marks[0].is_solid {
            Kind::Text
        } else if area.longest_side() > LARGEST_ICON && area.shortest_side() > 20.0 {
            Kind::Picture
        } else {
            Kind::Icon
        };
        Self { area, marks, kind }
    }
}

/// How many columns of marks there are. The parts of an icon mostly lie above or in each other.
pub fn side_by_side(marks: &[Mark]) -> usize {
    let (mut count, mut right) = (0, f32::NEG_INFINITY);
    for mark in marks {
        count += usize::from(mark.area.left > right - 1.0);
        right = right.max(mark.area.right);
    }
    count
}

pub fn union(marks: &[Mark]) -> Area {
    marks.iter().fold(marks[0].area, |area, mark| area.union(mark.area))
}

/// Goes from left to right, and gives each mark to the line that it continues.
fn lines(raster: &Raster, mut marks: Vec<Mark>) -> Vec<Vec<Mark>> {
    sorting::sort_by(&mut marks, |a, b| a.area.left.total_cmp(&b.area.left));
    let mut lines: Vec<(Area, Vec<Mark>)> = Vec::new();
    let mut last_in_row = vec![None; raster.whole().bottom as usize + 2];
    for mark in marks {
        let rows = |area: Area| area.top as usize..=area.bottom as usize;
        let continued = last_in_row[rows(mark.area)].iter().flatten().copied().filter(|&line: &usize| {
            let (area, before) = &lines[line];
            (before[0].surface == mark.surface || before[0].ground.contrast(mark.ground) <= SAME_GROUND)
                && continues(*area, before, mark.area)
        });
        let shared = |line: &usize| lines[*line].0.shared_height(mark.area);
        let line = continued.max_by(|a, b| shared(a).total_cmp(&shared(b))).unwrap_or(lines.len());
        if line == lines.len() {
            lines.push((mark.area, Vec::new()));
        }
        lines[line].0 = lines[line].0.union(mark.area);
        lines[line].1.push(mark);
        last_in_row[rows(lines[line].0)].fill(Some(line));
    }
    lines.into_iter().map(|(_, marks)| marks).collect()
}

fn continues(line: Area, before: &[Mark], mark: Area) -> bool {
    let gap = mark.left - line.right;
    let [lower, higher] = [line.height().min(mark.height()), line.height().max(mark.height())];
    // A dash is long too, but shorter than a letter is high.
    let is_long = line.width() > (1.6 * line.height()).max(0.7 * mark.height());
    // A short word such as "By" is as tall as an icon, but its first letter stands on the baseline of the next word.
    let is_word = before.len() > 1 && (before[0].area.bottom - mark.bottom).abs() < 1.0;
    let widest_gap = if is_long && mark.height() > 1.6 * line.height() {
        0.3 * lower
    } else if !is_long && !is_word && higher > 1.7 * lower {
        (0.5 * lower).max(if mark.bottom > line.bottom - 2.0 { 0.3 * higher } else { 0.0 })
    } else {
        higher.min(6.0 + 0.6 * higher)
    };
    line.shared_height(mark) >= 0.4 * lower && gap <= widest_gap
}

/// Joins the parts of an icon, gives dots and accents to their line, and lets a picture take what lies on it.
fn joined(mut groups: Vec<Group>) -> Vec<Group> {
    sorting::sort_by(&mut groups, |a, b| a.area.top.total_cmp(&b.area.top));
    let mut sets = Sets::new(groups.len());
    for (at, upper) in groups.iter().enumerate() {
        for (later, lower) in
            groups.iter().enumerate().skip(at + 1).take_while(|(_, lower)| lower.area.top < upper.area.bottom + 5.0)
        {
            let [small, large] = if upper.area.size() < lower.area.size() { [upper, lower] } else { [lower, upper] };
            if is_part_of(small, large) {
                sets.join(at, later);
            }
        }
    }
    let join = |members: Vec<usize>| {
        let marks: Vec<Mark> = members.iter().flat_map(|&member| groups[member].marks.iter().copied()).collect();
        let largest =
            members.iter().map(|&member| &groups[member]).max_by(|a, b| a.area.size().total_cmp(&b.area.size()));
        let (largest, area) = (largest.unwrap_or(&groups[members[0]]), union(&marks));
        let has_grown = largest.kind == Kind::Icon && area.longest_side() > LARGEST_ICON && area.shortest_side() > 20.0;
        Group {
            area,
            kind: if has_grown { Kind::Picture } else { largest.kind },
            marks: [&largest.marks[..1], &marks].concat(),
        }
    };
    sets.members().into_iter().map(join).collect()
}

fn is_part_of(small: &Group, large: &Group) -> bool {
    let distance = small.area.distance(large.area);
    let is_same_surface = small.marks[0].surface == large.marks[0].surface;
    let is_underscore = small.area.height() <= 2.5 && small.area.width() <= large.area.height();
    match (small.kind, large.kind) {
        (Kind::Text, Kind::Picture) => {
            small.area.share_in(large.area) > 0.9 && is_same_surface && large.area.longest_side() < 130.0
        }
        (_, Kind::Picture) => {
            small.area.share_in(large.area) > 0.6 && (is_same_surface || small.area.longest_side() < 12.0)
        }
        (_, Kind::Text) => {
            small.area.share_in(large.area) > 0.6
                || distance <= 2.0 && (small.area.longest_side() <= 0.4 * large.area.height() || is_underscore)
        }
        (Kind::Icon, _) => is_same_surface && distance <= if large.marks[0].is_solid { 0.0 } else { 4.5 },
        _ => small.area.share_in(large.area) > 0.6,
    }
}

#[cfg(test)]
#[test]
fn a_short_word_stays_in_its_line_and_an_icon_does_not() {
    let area = |left, top, right, bottom| Area { left, top, right, bottom };
    let mark = |area| Mark { area, surface: None, ground: crate::picture::colour::Colour::default(), is_solid: false };
    let (start, small_letter) = (area(20.0, 0.0, 35.0, 12.0), area(39.0, 2.5, 45.0, 9.0));
    let by = [area(20.0, 0.0, 28.0, 9.0), area(29.0, 2.5, 35.0, 12.0)].map(mark);
    assert!(continues(start, &by, small_letter));
    assert!(!continues(start, &[mark(start)], small_letter));
}
