//! Text that breaks into lines at other words on each side.

use super::{Couple, Matching};
use crate::picture::area::Area;
use crate::picture::elements::{Element, Kind, Screen};
use crate::picture::writing::{Column, Reading, Writing};

const MOST_LINES: usize = 10;
/// The mean cost of a column up to which two texts have the same words.
const SAME_WORDS: f32 = 0.56;

/// Lines that may be one paragraph, read as one long line.
struct Flow {
    lines: Vec<usize>,
    columns: Vec<Column>,
    /// The columns of each line.
    spans: Vec<std::ops::Range<usize>>,
}

/// Replaces the couples of such lines with one for each paragraph.
pub fn join(screens: &[Screen; 2], matching: &mut Matching) {
    let mut is_taken = screens.each_ref().map(|screen| vec![false; screen.elements.len()]);
    let mut paragraphs = Vec::new();
    for couple in &matching.couples {
        let [a, b] = couple.first;
        let is_open = |side: usize, at: usize| screens[side].elements[at].kind == Kind::Text && !is_taken[side][at];
        if !is_open(0, a) || !is_open(1, b) || couple.likeness > 0.93 {
            continue;
        }
        // The first line of one side may have been taken for the second of the other.
        let above = |side: usize, at: usize| line_above(&screens[side], at);
        let starts = [Some([a, b]), above(0, a).map(|a| [a, b]), above(1, b).map(|b| [a, b])];
        let open = starts.into_iter().flatten().filter(|&[a, b]| is_open(0, a) && is_open(1, b));
        let best = open.filter_map(|start| read(screens, start)).min_by(|one, other| one.0.total_cmp(&other.0));
        if let Some((_, paragraph)) = best.filter(|(_, paragraph)| paragraph.is_paragraph()) {
            for (side, is_taken) in is_taken.iter_mut().enumerate() {
                paragraph.elements(side).for_each(|line| is_taken[line] = true);
            }
            paragraphs.push(paragraph);
        }
    }
    matching.couples.retain(|couple| !is_taken[0][couple.first[0]] && !is_taken[1][couple.first[1]]);
    matching.couples.extend(paragraphs);
}

/// Whether a line may be one of several in a paragraph.
pub fn has_more_lines(screen: &Screen, line: usize) -> bool {
    next_line(screen, line).or_else(|| line_above(screen, line)).is_some()
}

fn line_above(screen: &Screen, line: usize) -> Option<usize> {
    (line.saturating_sub(6)..line).find(|&above| next_line(screen, above) == Some(line))
}

fn next_line(screen: &Screen, line: usize) -> Option<usize> {
    let upper = &screen.elements[line];
    let follows = |lower: &Element| {
        let heights = lower.area.height() / upper.area.height();
        lower.kind != Kind::Divider
            && lower.area.top > upper.area.centre()[1]
            && lower.area.sideways_from(upper.area) < 12.0
            && lower.area.shared_width(upper.area) > 0.0
            && (0.5..1.6).contains(&heights)
            && lower.ink.distance(upper.ink) < 20.0
    };
    let is_near = |&at: &usize| screen.elements[at].area.top < upper.area.bottom + 1.3 * upper.area.height();
    (line + 1..screen.elements.len()).take_while(is_near).find(|&at| follows(&screen.elements[at]))
}

impl Flow {
    fn from(screen: &Screen, first: usize) -> Self {
        let lines: Vec<usize> =
            std::iter::successors(Some(first), |&line| next_line(screen, line)).take(MOST_LINES).collect();
        let (mut columns, mut spans) = (Vec::new(), Vec::new());
        for element in lines.iter().map(|&line| &screen.elements[line]) {
            let start = columns.len();
            columns.extend(Writing::new(&screen.raster, element.area, element.ink, element.ground).columns);
            spans.push(start..columns.len());
            columns.extend(Writing::SPACE);
        }
        Self { lines, columns, spans }
    }

    /// The line that holds a column, and the column's place in its width.
    fn place(&self, screen: &Screen, column: usize) -> (usize, Area) {
        let line = self.spans.partition_point(|span| span.start <= column) - 1;
        let (span, area) = (&self.spans[line], screen.elements[self.lines[line]].area);
        let x =
            |column: usize| area.left + area.width() * (column.min(span.end) - span.start) as f32 / span.len() as f32;
        (line, Area { left: x(column), right: x(column + 1), ..area })
    }
}

/// The fewest lines of each side that hold the same words, and the cost of reading them side by side.
fn read(screens: &[Screen; 2], first: [usize; 2]) -> Option<(f32, Couple)> {
    if (0..2).all(|side| next_line(&screens[side], first[side]).is_none()) {
        return None;
    }
    let [a, b] = [0, 1].map(|side| Flow::from(&screens[side], first[side]));
    let reading = Reading::new(&a.columns, &b.columns, 1.0);
    let lengths = |[lines_a, lines_b]: [usize; 2]| [a.spans[lines_a - 1].end, b.spans[lines_b - 1].end];
    let counts = || (1..=a.lines.len()).flat_map(|lines_a| (1..=b.lines.len()).map(move |lines_b| [lines_a, lines_b]));
    let lowest = counts().map(|counts| reading.cost(lengths(counts))).fold(f32::INFINITY, f32::min);
    // Lines end at the same word only if their last letters agree too.
    let ends_agree = |counts| reading.last_cost(lengths(counts)) < 1.45 * lowest + 0.08;
    let is_good = |&counts: &[usize; 2]| reading.cost(lengths(counts)) <= 1.12 * lowest;
    // The end of a paragraph may be hidden or cut short. Then no lines end alike,
    // but one side reads on as the other does.
    let reads_on = || {
        let goes_on = |y: usize| reading.cost([a.spans[1].end, y]) <= 1.12 * lowest;
        (a.lines.len() > 1 && b.lines.len() > 1 && (1..b.columns.len()).any(goes_on))
            .then_some([a.lines.len(), b.lines.len()])
    };
    let closed = counts().filter(is_good).find(|&counts| ends_agree(counts));
    let open = reads_on().filter(|&counts| reading.cost(lengths(counts)).is_finite());
    let counts = closed.or(open).or_else(|| counts().rfind(is_good))?;
    if lowest > SAME_WORDS {
        return None;
    }
    let places: Vec<_> = reading
        .path(lengths(counts))
        .iter()
        .map(|&[x, y]| [a.place(&screens[0], x), b.place(&screens[1], y)])
        .collect();
    let stretch =
        |places: &[[(usize, Area); 2]]| [0, 1].map(|side| places[0][side].1.union(places[places.len() - 1][side].1));
    let stretches = places.chunk_by(|one, other| one[0].0 == other[0].0 && one[1].0 == other[1].0).map(stretch);
    Some((
        lowest,
        Couple {
            more: [a.lines[1..counts[0]].to_vec(), b.lines[1..counts[1]].to_vec()],
            stretches: stretches.filter(|[one, other]| one.width().min(other.width()) > 0.8 * one.height()).collect(),
            ..Couple::new(first, 1.0 - lowest / 2.0)
        },
    ))
}
