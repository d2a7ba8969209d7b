//! How a thin line differs from its counterpart, or from the pixels in its place.

use super::observation::{Change, Measure, Measured, Observation, Subject, off};
use super::{Pair, ink};
use crate::model::Side;
use crate::picture::area::Area;
use crate::picture::colour::Colour;
use crate::picture::elements::{Element, Kind};
use crate::picture::raster::{FLAT, Raster};

/// In points: how far from its expected place a line is looked for, and how far from an edge its echo lies.
const REACH: f32 = 6.0;
const ECHO: f32 = 8.0;
/// In points: the height of a band that holds all the ink of a blurred line.
const BAND: f32 = 4.0;
/// Rounding to the pixels of a device changes the thickness of a line by less than this ratio.
const OTHER_THICKNESS: f32 = 1.8;

pub fn compare(pair: &Pair, elements @ [a, b]: [&Element; 2]) -> Vec<Measured> {
    let mut measured = Vec::new();
    if let Some(Measured(change, measure, amount)) = ink::compare(pair, elements, Measure::LineInk) {
        // A hairline is paler where it is blurred, but its band keeps its mean.
        let [one, other] = [0, 1].map(|side| {
            let area = elements[side].area;
            Colour::mean(pair.screens[side].raster.colours(Area::around(area.centre(), [area.width(), BAND])))
        });
        let in_band = BAND * one.difference(other);
        measured.push(Measured(change, measure, amount.min(in_band)));
        let weight = other.distance(b.ground) / one.distance(a.ground).max(f32::EPSILON);
        if a.ground.contrast(b.ground) <= FLAT && off(weight) > off(OTHER_THICKNESS) && amount < in_band / 2.0 {
            measured.push(Measured(Change::Weight(weight), Measure::LineWeight, in_band));
        }
    }
    let widths = [a.area.width(), b.area.width()];
    let margins = [0, 1].map(|side| pair.screens[side].frame.width() - widths[side]);
    let amount = (margins[1] - margins[0] * pair.scale).abs().min((widths[1] - widths[0] * pair.scale).abs());
    let longer = if widths[0] * pair.scale > widths[1] { Side::A } else { Side::B };
    let (line, more) = (elements[longer as usize].area, (widths[0] - widths[1]).abs() / 2.0);
    // A faint line may have been found only in part.
    let is_missing = |end: Area| matches!(contrasts(pair, longer, end), (own, there) if there <= own / 3);
    if [Area { right: line.left + more, ..line }, Area { left: line.right - more, ..line }].into_iter().any(is_missing)
    {
        measured.push(Measured(Change::Width(pair.in_design(widths)), Measure::Width, amount / 2.0));
    }
    measured
}

/// A line that only one side was seen to have.
pub fn single(pair: &Pair, side: Side, line: &Element) -> Option<Observation> {
    let raster = |side: Side| &pair.screens[side as usize].raster;
    let (own, there) = contrasts(pair, side, line.area);
    let strongest = raster(side)
        .colours(Area::around(line.area.centre(), [1.0, 2.0 * ECHO]))
        .map(|colour| colour.contrast(line.ground))
        .max()?;
    // Sharpening and compression leave a faint echo beside a strong edge.
    if there > own / 3 || own < strongest / 4 {
        return None;
    }
    let amount = f32::from(own - there);
    let is_border_of = |areas: &[Area; 2]| {
        let (area, screen) = (areas[side as usize], pair.screens[side as usize].content);
        let has_its_width = (area.left - line.area.left).abs().max((area.right - line.area.right).abs()) < 4.0;
        has_its_width
            && area.width() < screen.width() - 8.0
            && area.distance(line.area) < 2.0
            && line.area.share_in(area.grown(-3.0)) == 0.0
    };
    let containers = pair.matching.containers.iter().filter(|containers| containers.is_mutual);
    if let Some(areas) = containers.map(|containers| containers.areas(pair.screens)).find(is_border_of) {
        return Some(Measured(Change::Border(side), Measure::LinePresence, amount).of(Subject::Container, areas));
    }
    let measured = Measured(Change::Only(side), Measure::LinePresence, amount);
    Some(measured.only_on(side, Subject::Element(Kind::Divider), line.area))
}

/// The contrast of a line, and that of the other side's pixels in its place.
fn contrasts(pair: &Pair, side: Side, line: Area) -> (u8, u8) {
    let [own, other] = [side, side.other()].map(|side| &pair.screens[side as usize].raster);
    let places = pair.matching.places.expected(side, line, 3);
    (line_contrast(own, line), places.iter().map(|place| line_contrast(other, *place)).max().unwrap_or(0))
}

/// How much the clearest row within reach of a line stands out from the rows above and below, along most of its length.
fn line_contrast(raster: &Raster, line: Area) -> u8 {
    let stands_out = |y: f32| {
        let mut contrasts = [-0.4, -0.2, 0.0, 0.2, 0.4].map(|along| {
            let x = line.centre()[0] + along * line.width();
            let against = |away: f32| raster.at([x, y]).beyond(raster.at([x, y - away]), raster.at([x, y + away]));
            against(2.5).max(against(5.0))
        });
        crate::sorting::sort(&mut contrasts);
        contrasts[1]
    };
    let rows = (0..=(4.0 * REACH) as usize).map(|step| line.centre()[1] - REACH + 0.5 * step as f32);
    rows.map(stands_out).max().unwrap_or(0)
}
