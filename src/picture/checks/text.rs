//! How a line or a paragraph differs from its counterpart, and how all text does.

use super::observation::{Change, Measure, Measured, Observation, Subject, off};
use super::reading::Differences;
use super::{Pair, hues, ink};
use crate::model::Side;
use crate::picture::area::Area;
use crate::picture::elements::{Element, Kind};
use crate::picture::matching::Couple;
use crate::picture::median;
use crate::picture::writing::{self, Column, Writing};

/// Lines whose widths have changed alike, within this ratio, hold the same words.
const SAME_BREAKS: f32 = 1.08;
/// The heights of one text differ less than this, as a logarithm.
const SAME_HEIGHT: f32 = 0.25;
/// In points. In a line of this length, a difference of width counts half.
const LONG_LINE: f32 = 200.0;
/// The widths of lines in two typefaces usually differ from their common ratio by this much.
const UNEVEN: f32 = 0.02;
/// Fewer texts than this say nothing about all text.
pub const FEWEST_TEXTS: usize = 3;

/// B's text against A's.
struct Comparison {
    areas: [Area; 2],
    /// The ratios of the sizes, of the strokes' thickness in sizes and of the lengths in sizes.
    size: f32,
    weight: f32,
    length: f32,
    reading: Differences,
    /// Whether an edge hides a part of it on either side.
    is_cut: bool,
}

pub fn is_text(elements: [&Element; 2]) -> bool {
    let is_drawn = |element: &&Element| element.is_solid || element.kind == Kind::Picture;
    // A short word may be taken for an icon, but then it has the height of its counterpart.
    let is_level = off(elements[0].area.height() / elements[1].area.height()) < SAME_HEIGHT;
    let texts = elements.iter().filter(|element| element.kind == Kind::Text).count();
    let is_long = elements.iter().any(|element| element.area.width() > 1.15 * element.area.height());
    (texts == 2 || texts == 1 && is_level) && is_long && !elements.iter().any(is_drawn)
}

pub fn observations(pair: &Pair) -> Vec<Observation> {
    let subject = Subject::Element(Kind::Text);
    let (mut observations, mut texts) = (Vec::new(), Vec::new());
    for couple in pair.matching.couples.iter().filter(|couple| is_text(couple.of(pair.screens))) {
        let areas = couple.areas(pair.screens);
        if pair.is_misread(couple) {
            continue;
        }
        observations.extend(ink_of(pair, couple).map(|ink| ink.of(subject, areas)));
        if pair.extent.shows_alike(couple.of(pair.screens)[0].kind, areas) {
            observations.extend(hues::compare(pair, couple).map(|hue| hue.of(subject, areas)));
            observations.extend(slant(pair, couple).map(|slant| slant.of(subject, areas)));
            texts.extend(Comparison::of(pair, couple));
        }
    }
    // Another device or a similar font changes all text a little. A few texts cannot show that by themselves.
    let usual =
        |ratio: fn(&Comparison) -> f32, plain: f32| median(texts.iter().map(ratio).chain([plain; 2])).unwrap_or(plain);
    let (size, weight, length) =
        (usual(|text| text.size, pair.scale), usual(|text| text.weight, 1.0), usual(|text| text.length, 1.0));
    for text in &texts {
        observations.extend(text.against(pair, [size, weight, length]).into_iter().map(|measured| match measured {
            // What an edge cuts may be no text at all.
            Measured(change, measure, amount) if text.is_cut && change.is_about_form() => {
                Measured(Change::Look, measure, amount).of(Subject::Piece, text.areas)
            }
            measured => measured.of(subject, text.areas),
        }));
    }
    let all = texts.iter().map(|text| text.areas).reduce(|[a, b], [next_a, next_b]| [a.union(next_a), b.union(next_b)]);
    if let (Some(areas), true) = (all, texts.len() >= FEWEST_TEXTS) {
        let size = size / pair.scale;
        let measured = [
            Measured(Change::Size(size), Measure::AllTextSize, off(size)),
            Measured(Change::Stretch(length * size), Measure::AllTextWidth, off(length * size).min(off(length))),
            Measured(Change::Weight(weight), Measure::TextWeight, off(weight)),
            Measured(Change::Typeface, Measure::Typeface, usual(Comparison::usual_letter, 0.0) * unevenness(&texts)),
        ];
        observations.extend(measured.map(|measured| measured.of(Subject::AllText, areas)));
    }
    observations
}

/// A word of another colour may have moved to the next line, so a paragraph is judged by the lines that agree best.
fn ink_of(pair: &Pair, couple: &Couple) -> Option<Measured> {
    let lines = |side: usize| couple.elements(side).take(2).map(move |at| &pair.screens[side].elements[at]);
    let inks = lines(0).flat_map(|a| lines(1).filter_map(move |b| ink::compare(pair, [a, b], Measure::Ink)));
    inks.min_by(|one, other| one.2.total_cmp(&other.2))
}

/// A few letters lean as they like, as a 7 does.
fn slant(pair: &Pair, couple: &Couple) -> Option<Measured> {
    let lines = couple.of(pair.screens).map(|line| line.area);
    let [a, b] = [0, 1].map(|side| writing::slant(&pair.screens[side].raster, lines[side]));
    let side = if a > b { Side::A } else { Side::B };
    let is_long = lines.iter().all(|line| line.width() > 2.5 * line.height());
    is_long.then(|| Measured(Change::Italic(side), Measure::Slant, (a - b).abs().min(a.max(b))))
}

/// Another typeface gives each letter another width, so its lines do not all grow alike. Noise changes no width.
/// This is 0.5 where they do, and rises to 1.
fn unevenness(texts: &[Comparison]) -> f32 {
    let growths = || texts.iter().map(|text| text.areas[1].width() / text.areas[0].width());
    let usual = median(growths()).unwrap_or(1.0);
    let spread = median(growths().map(|growth| off(growth / usual))).unwrap_or(0.0);
    f32::midpoint(1.0, (spread / UNEVEN).min(1.0))
}

/// Compares a label on a small plate, which is no element of its own.
pub fn compare_labels(pair: &Pair, labels: [&Element; 2]) -> Vec<Measured> {
    Comparison::of_lines(pair, &labels.map(|label| vec![label])).against(pair, [pair.scale, 1.0, 1.0])
}

impl Comparison {
    /// A paragraph whose lines end at the same words is compared line by line.
    fn of(pair: &Pair, couple: &Couple) -> Vec<Self> {
        let [a, b] =
            [0, 1].map(|side| couple.elements(side).map(|at| &pair.screens[side].elements[at]).collect::<Vec<_>>());
        let ratios = || a.iter().zip(&b).map(|(a, b)| b.area.width() / a.area.width());
        // A word that moves to another line changes the widths of two.
        let odd = |usual: f32| ratios().filter(|ratio| off(ratio / usual) > off(SAME_BREAKS)).count();
        if a.len() == b.len()
            && ratios().any(|usual| odd(usual) == 0 || odd(usual) == 1 && off(usual / pair.scale) < 0.01)
        {
            a.into_iter().zip(b).map(|(a, b)| Self::of_lines(pair, &[vec![a], vec![b]])).collect()
        } else {
            vec![Self::of_lines(pair, &[a, b])]
        }
    }

    fn usual_letter(&self) -> f32 {
        if let Differences::Line { usual, .. } = self.reading { usual } else { f32::NAN }
    }

    fn of_lines(pair: &Pair, lines: &[Vec<&Element>; 2]) -> Self {
        let writings = [0, 1].map(|side| {
            let write = |line: &&Element| Writing::new(&pair.screens[side].raster, line.area, line.ink, line.ground);
            lines[side].iter().map(write).collect::<Vec<_>>()
        });
        let [a, b] = writings.each_ref().map(|writings| {
            let columns: Vec<&[Column]> = writings.iter().map(|writing| &writing.columns[..]).collect();
            columns.join(&Writing::SPACE[..])
        });
        let ratio = |value: fn(&Writing) -> f32| {
            let [a, b] = writings.each_ref().map(|writings| {
                let length = |writing: &Writing| writing.columns.len() as f32;
                writings.iter().map(|one| value(one) * length(one)).sum::<f32>()
                    / writings.iter().map(length).sum::<f32>()
            });
            b / a
        };
        let areas = lines.each_ref().map(|lines| lines.iter().fold(lines[0].area, |area, line| area.union(line.area)));
        Self {
            areas,
            is_cut: (0..2).any(|side| pair.extent.cuts(side, areas[side].grown(1.0))),
            size: ratio(|writing| writing.size),
            weight: ratio(|writing| writing.weight),
            length: b.len() as f32 / a.len() as f32,
            reading: Differences::of(pair, lines, &writings, [&a, &b]),
        }
    }

    /// Measures this text against the usual ratios of size, weight and length.
    fn against(&self, pair: &Pair, usual: [f32; 3]) -> Vec<Measured> {
        let (size, weight, length) = (self.size / usual[0], self.weight / usual[1], self.length / usual[2]);
        // Other words have another height too, but only another size changes the width to match.
        let size_off = off(size).min(off(size * length) + 0.02).min(off(self.size / pair.scale));
        let weight_off = off(weight).min(off(weight * size)).min(off(self.weight * size));
        let mut measured = vec![
            Measured(Change::Size(self.size / pair.scale), Measure::TextSize, size_off),
            Measured(Change::Weight(self.weight * size), Measure::TextWeight, weight_off),
        ];
        // The same letters take other room if their spacing has changed, or if a part of the line has moved.
        let widths @ [a, b] = self.areas.map(Area::width);
        let stretch = (b - a * usual[0] * usual[2]).abs().min((b - a * pair.scale).abs()) / (1.0 + a / LONG_LINE);
        match self.reading {
            Differences::Line { usual, letter, word } => measured.extend([
                Measured(Change::Width(pair.in_design(widths)), Measure::TextWidth, stretch),
                Measured(Change::Wording(length), Measure::Words, word * (1.0 + 2.0 * off(length))),
                // The last letter before an edge shows more or less of itself.
                Measured(Change::Letters, Measure::Letter, if self.is_cut { 0.0 } else { letter - usual }),
                Measured(Change::Letters, Measure::Lettering, usual),
            ]),
            Differences::Paragraph(phrase) => measured.extend([
                Measured(Change::Wording(length), Measure::Phrase, phrase),
                Measured(Change::LineBreaks, Measure::Breaks, if pair.scale == 1.0 { 1.0 } else { 0.5 }),
            ]),
        }
        measured
    }
}
