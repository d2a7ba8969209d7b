//! Reads two texts side by side, and says how much their letters and words differ.

use super::Pair;
use super::stencil::Stencil;
use crate::picture::area::Area;
use crate::picture::elements::Element;
use crate::picture::median;
use crate::picture::writing::{Column, Reading, Writing};

/// The rows of a line's stencil, and how far it reaches above and below the middle of the ink, in sizes.
const ROWS: usize = 16;
const HALF_HEIGHT: f32 = 2.6;
/// In cells: the widths of a letter and of a short word.
const LETTER: usize = 5;
const WORD: usize = 16;
/// What it costs to advance in one line and not in the other, in percent.
const SKIP: f32 = 2.0;
/// In the coarser columns by which paragraphs are read.
const PHRASE: usize = 16;
/// Two lines that share words cost less than this to read side by side. Up to this many words may have moved.
const SHARED_WORDS: f32 = 0.8;
const MOVED_WORDS: usize = 3;

/// How much two texts differ when they are read side by side.
pub enum Differences {
    /// At the usual letter, at the worst letter and at the worst word.
    Line { usual: f32, letter: f32, word: f32 },
    /// At the worst few letters of a paragraph that breaks elsewhere.
    Paragraph(f32),
}

impl Differences {
    /// Each side has a writing for each of its lines, and the columns of them all.
    pub fn of(pair: &Pair, lines: &[Vec<&Element>; 2], writings: &[Vec<Writing>; 2], [a, b]: [&[Column]; 2]) -> Self {
        // Other letters leave room for more or fewer words before the dots.
        let is_shortened = writings.iter().any(|lines| lines.last().is_some_and(Writing::ends_in_dots));
        let ([one], [other]) = (&writings[0][..], &writings[1][..]) else {
            let costs = Reading::new(a, b, b.len() as f32 / a.len() as f32).costs_along([a.len(), b.len()], PHRASE);
            let shared = is_shortened.then(|| shared_words(a, b, 0)).flatten();
            return Self::Paragraph(worst(&costs).min(shared.unwrap_or(f32::INFINITY)));
        };
        let lines = [lines[0][0], lines[1][0]];
        let line = read_lines(pair, lines, [one, other]);
        let [has_line_above, has_line_below] =
            [-1.0, 1.0].map(|downwards| (0..2).any(|side| has_next_line(pair, side, lines[side], downwards)));
        let may_end_elsewhere = matches!(line, Self::Line { word, letter, .. }
            if word > 2.0 * SKIP && has_line_below || letter > 2.0 * SKIP && is_shortened && a.len() != b.len());
        let moved_words = if has_line_above { MOVED_WORDS } else { 0 };
        may_end_elsewhere.then(|| shared_words(a, b, moved_words)).flatten().map_or(line, Self::Paragraph)
    }
}

/// Whether a line has another one of its paragraph right below it, or right above it.
fn has_next_line(pair: &Pair, side: usize, line: &Element, downwards: f32) -> bool {
    let area = line.area;
    let middle = Area::around(area.centre(), [area.width(), 0.6 * area.height()]);
    let mut near = pair.screens[side].elements_at(middle.moved([0.0, downwards * area.height()]));
    near.any(|(_, next)| next.area.sideways_from(area) < 2.0 && next.ink.contrast(line.ink) < 24)
}

/// The cost of reading two lines together, if one begins with the words on which the other goes on.
///
/// Matching cannot join such lines to a paragraph if its end is cut off or shortened with dots.
fn shared_words(a: &[Column], b: &[Column], moved_words: usize) -> Option<f32> {
    let is_blank = |column: &Column| column.iter().sum::<f32>() < 0.15;
    let mut least = f32::INFINITY;
    for (one, other) in [(a, b), (b, a)] {
        let starts = (2..one.len() / 2).filter(|&at| one[at - 2..at].iter().all(is_blank) && !is_blank(&one[at]));
        for rest in std::iter::once(0).chain(starts.take(moved_words)).map(|start| &one[start..]) {
            let length = rest.len().min(other.len()) * 9 / 10;
            if length < 3 * PHRASE {
                continue;
            }
            let reading = Reading::new(&rest[..length], other, 1.0);
            let ends = (length * 9 / 10..=other.len().min(length * 11 / 10)).map(|end| [length, end]);
            let end = ends.min_by(|one, other| reading.cost(*one).total_cmp(&reading.cost(*other)))?;
            least = least.min(worst(&reading.costs_along(end, PHRASE)));
        }
    }
    (least < SHARED_WORDS).then_some(least)
}

/// Lays two lines on each other letter by letter. The differences are in percent.
fn read_lines(pair: &Pair, lines: [&Element; 2], writings: [&Writing; 2]) -> Differences {
    let cell = 2.0 * HALF_HEIGHT * writings[0].size / ROWS as f32;
    let columns = (lines[0].area.width() / cell) as usize + 2;
    let [a, b] = [0, 1].map(|side| {
        let (Writing { middle, size, .. }, line) = (writings[side], lines[side]);
        let frame = Area {
            top: middle - HALF_HEIGHT * size,
            bottom: middle + HALF_HEIGHT * size,
            ..line.area.grown(0.25 * size)
        };
        Stencil::new(&pair.screens[side].raster, line, frame, [columns, ROWS])
    });
    let cost = |x: usize, y: usize| 100.0 * a.column_difference(x, &b, y);
    let reading = Reading::with_costs([columns; 2], 1.0, (4 + columns / 16).min(16), SKIP, cost);
    let [letters, words] = [LETTER, WORD].map(|steps| reading.costs_along([columns; 2], steps));
    Differences::Line {
        usual: median(letters.iter().copied()).unwrap_or(0.0),
        letter: worst(&letters),
        word: worst(&words),
    }
}

fn worst(costs: &[f32]) -> f32 {
    costs.iter().copied().fold(0.0, f32::max).min(100.0)
}
