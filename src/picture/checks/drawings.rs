//! How an icon, a picture or a divider differs from its counterpart.

use super::observation::{Change, Measure, Measured, Observation, Subject, off};
use super::stencil::Stencil;
use super::{Pair, corners, dividers, ink, text};
use crate::model::Side;
use crate::picture::area::Area;
use crate::picture::colour::Colour;
use crate::picture::elements::{Element, Kind, LARGEST_PLATE};
use crate::picture::look::Look;
use crate::picture::matching::Couple;
use crate::picture::raster::{FLAT, Raster};
use crate::picture::writing::Writing;

/// The most cells along each side of an icon's stencil.
const CELLS: usize = 18;
/// A cell of fewer points or pixels than this would show how a stroke was rounded.
const SMALLEST_CELL: f32 = 0.8;
const PIXELS_A_CELL: f32 = 1.1;
/// In points. A lower and narrower icon may be a letter or a digit.
const LARGEST_GLYPH: [f32; 2] = [14.0, 16.0];
/// Two shapes that differ less than this are one shape, which has a size.
const SAME_SHAPE: f32 = 0.2;
/// In points. The blurred pixels of a drawing of this size still show its details.
const LARGE: f32 = 25.0;
/// The least contrast of what lies on a plate.
const ON_PLATE: u8 = 40;
/// Two pictures that differ less than this are one picture.
const SAME_PICTURE: f32 = 0.12;

pub fn observations(pair: &Pair) -> Vec<Observation> {
    let mut observations = Vec::new();
    for couple in pair.matching.couples.iter().filter(|couple| !text::is_text(couple.of(pair.screens))) {
        let (elements, areas) = (couple.of(pair.screens), couple.areas(pair.screens));
        let kind = kind_of(elements);
        let measured = match kind {
            Kind::Divider => dividers::compare(pair, elements),
            _ if pair.is_misread(couple) => continue,
            _ if !pair.extent.shows_alike(kind, areas) => colours(pair, elements),
            // Whatever was measured of its parts, a large drawing whose pixels agree has not changed.
            _ if is_large_copy(pair, areas) => {
                colours(pair, elements).into_iter().chain(corners::compare(pair, areas)).collect()
            }
            _ if elements.iter().all(|element| element.is_solid) => solids(pair, elements),
            // Another ground is a finding of its own, and it changes what stands out in a drawing of several colours.
            Kind::Picture if is_on_other_ground(pair, areas) => vec![size(pair, elements, false)],
            _ => shapes(pair, elements, kind),
        };
        let subject = subject(pair, elements, kind);
        observations.extend(measured.into_iter().map(|measured| measured.of(subject, areas)));
    }
    observations
}

/// A small plate is a button if it has a word on it, and an icon if it has a sign.
fn subject(pair: &Pair, [own, _]: [&Element; 2], kind: Kind) -> Subject {
    let is_plate = own.is_solid && own.area.longest_side() <= LARGEST_PLATE;
    match is_plate.then(|| Plate::of(&pair.screens[0].raster, own.area)).flatten().and_then(|plate| plate.sign) {
        Some(sign) if sign.kind == Kind::Text && sign.area.width() > 2.2 * sign.area.height() => Subject::Button,
        Some(_) => Subject::Element(Kind::Icon),
        None => Subject::Element(kind),
    }
}

/// Whether a couple shows one picture in one size, so that its details can be compared pixel by pixel.
pub fn is_same_picture(pair: &Pair, couple: &Couple) -> bool {
    let (elements, areas @ [a, b]) = (couple.of(pair.screens), couple.areas(pair.screens));
    let has_same_size = (a.width() - b.width()).abs().max((a.height() - b.height()).abs()) < 2.0;
    kind_of(elements) == Kind::Picture && has_same_size && picture_difference(pair, areas) < SAME_PICTURE
        || !text::is_text(elements) && is_large_copy(pair, areas)
}

fn is_large_copy(pair: &Pair, areas: [Area; 2]) -> bool {
    areas[0].shortest_side() >= LARGE && pair.register.has_both(areas, 1)
}

/// What can be said of two things without their shapes. A fill that is the ground is not the thing's own.
fn colours(pair: &Pair, elements: [&Element; 2]) -> Vec<Measured> {
    let fills = [0, 1].map(|side| {
        let Element { area, ground, .. } = elements[side];
        pair.screens[side].raster.fill(*area).filter(|fill| fill.contrast(*ground) > FLAT)
    });
    match fills {
        [Some(a), Some(b)] => vec![Measured(Change::Colour([a, b]), Measure::Fill, a.difference(b))],
        _ => Vec::new(),
    }
}

fn tints(pair: &Pair, areas: [Area; 2]) -> Measured {
    let [a, b] = [0, 1].map(|side| Colour::mean(pair.screens[side].raster.colours(inner(areas[side])).step_by(5)));
    Measured(Change::Colours, Measure::Tint, a.difference(b))
}

/// Corners may be round on one side only.
fn inner(area: Area) -> Area {
    area.grown(-0.15 * area.shortest_side())
}

fn is_on_other_ground(pair: &Pair, areas: [Area; 2]) -> bool {
    let around = |area: Area| [[area.left - 3.0, area.top - 3.0], [area.right + 3.0, area.bottom + 3.0]];
    let [a, b] = [0, 1].map(|side| around(areas[side]).map(|corner| pair.screens[side].raster.at(corner)));
    a.iter().zip(b).all(|(a, b)| a.contrast(b) > 2 * FLAT)
}

fn kind_of(elements: [&Element; 2]) -> Kind {
    match elements.map(|element| element.kind) {
        [Kind::Divider, _] => Kind::Divider,
        [Kind::Picture, _] | [_, Kind::Picture] => Kind::Picture,
        _ => Kind::Icon,
    }
}

/// Compares things that are drawn in strokes or patches on a ground.
fn shapes(pair: &Pair, elements @ [a, b]: [&Element; 2], kind: Kind) -> Vec<Measured> {
    let smallest_cell = (PIXELS_A_CELL / pair.screens[0].raster.point).max(SMALLEST_CELL);
    let cells =
        [a.area.width(), a.area.height()].map(|length| ((length / smallest_cell).round() as usize).clamp(3, CELLS));
    let [one, other] = [0, 1].map(|side| {
        let area = elements[side].area;
        Stencil::new(&pair.screens[side].raster, elements[side], area.grown(0.06 * area.longest_side()), cells)
    });
    // The bounds of a small thing are not known exactly.
    let proportions =
        off(a.area.width() / a.area.height() * b.area.height() / b.area.width()) - 1.5 / a.area.shortest_side();
    let is_glyph = |area: Area| area.width() <= LARGEST_GLYPH[0] && area.height() <= LARGEST_GLYPH[1];
    let measure = if is_glyph(a.area) && is_glyph(b.area) { Measure::Glyph } else { Measure::Icon };
    let difference = one.difference(&other) + proportions.max(0.0) / 2.0;
    let mut measured = vec![Measured(Change::Look, measure, difference), size(pair, elements, difference < SAME_SHAPE)];
    if kind == Kind::Picture {
        if difference < SAME_SHAPE {
            measured.extend(corners::compare(pair, [a.area, b.area]));
        }
        measured.push(tints(pair, [a.area, b.area]));
    } else {
        measured.extend(ink::compare(pair, elements, Measure::Ink));
        if difference < SAME_SHAPE && a.area.shortest_side() > LARGEST_GLYPH[1] && a.area.longest_side() < 2.0 * LARGE {
            let [ours, theirs] = [0, 1].map(|side| {
                let Element { area, ink, ground, .. } = *elements[side];
                Writing::new(&pair.screens[side].raster, area, ink, ground).weight
            });
            measured.push(Measured(Change::Weight(theirs / ours), Measure::IconWeight, off(theirs / ours)));
        }
    }
    measured
}

/// The size of something else says nothing, so then the difference is not named.
fn size(pair: &Pair, [a, b]: [&Element; 2], is_same_shape: bool) -> Measured {
    let ratio = b.area.longest_side() / a.area.longest_side();
    let change = if is_same_shape { Change::Size(ratio / pair.scale) } else { Change::Look };
    Measured(change, Measure::DrawingSize, off(pair.unscaled(ratio)) - 1.0 / a.area.longest_side())
}

/// Compares things that fill their area: photos, and plates such as round buttons, chips and switches.
fn solids(pair: &Pair, elements: [&Element; 2]) -> Vec<Measured> {
    let areas = elements.map(|element| element.area);
    let proportions = off(areas[0].width() / areas[0].height() * areas[1].height() / areas[1].width());
    let mut measured = vec![size(pair, elements, proportions < SAME_SHAPE / 2.0)];
    measured.extend(corners::compare(pair, areas));
    let [Some(a), Some(b)] = [0, 1].map(|side| Plate::of(&pair.screens[side].raster, areas[side])) else {
        let difference = picture_difference(pair, areas);
        measured.push(Measured(Change::Look, Measure::Picture, difference));
        if difference < SAME_SHAPE {
            measured.push(tints(pair, areas));
        }
        return measured;
    };
    measured.push(Measured(Change::Colour([a.fill, b.fill]), Measure::Fill, a.fill.difference(b.fill)));
    match (&a.sign, &b.sign) {
        (Some(a), Some(b)) => measured.extend(signs(pair, [a, b], areas)),
        (Some(sign), None) | (None, Some(sign)) => {
            let empty = if a.sign.is_none() { Side::A } else { Side::B };
            measured.push(Measured(Change::Empty(empty), Measure::Presence, sign.area.size().sqrt()));
        }
        (None, None) => {}
    }
    measured
}

/// Compares what lies on two plates. A note is about the whole plate, so it gives no measurement of this part.
fn signs(pair: &Pair, signs: [&Element; 2], plates: [Area; 2]) -> Vec<Measured> {
    let mut measured = if signs.iter().all(|sign| sign.kind == Kind::Text) {
        [text::compare_labels(pair, signs), Vec::from_iter(ink::compare(pair, signs, Measure::Ink))].concat()
    } else {
        shapes(pair, signs, Kind::Icon)
    };
    let [a, b] = [0, 1].map(|side| plates[side].offset_to(signs[side].area));
    measured.push(Measured(Change::Look, Measure::Shift, (b[0] / pair.scale - a[0]).hypot(b[1] / pair.scale - a[1])));
    for Measured(change, measure, _) in &mut measured {
        *change = match measure {
            Measure::Ink => Change::Colours,
            Measure::Words | Measure::Letter | Measure::Lettering => Change::Letters,
            _ => Change::Look,
        };
    }
    measured
}

/// A shape with one flat fill, and perhaps a sign or a word on it.
struct Plate {
    fill: Colour,
    sign: Option<Element>,
}

impl Plate {
    fn of(raster: &Raster, area: Area) -> Option<Self> {
        let fill = raster.fill(area.grown(-0.08 * area.shortest_side()))?;
        let is_fill = |colour: &Colour| colour.contrast(fill) <= FLAT;
        let ([columns, rows], mut bounds) = (raster.span(area), None);
        for y in rows {
            // Outside of the fill lies the ground, at round corners.
            let row = &raster.row(y)[columns.clone()];
            let is_run = |two: &[Colour]| two.iter().all(is_fill);
            let Some((first, last)) = row.windows(3).position(is_run).zip(row.windows(3).rposition(is_run)) else {
                continue;
            };
            let is_sign = |x: &usize| row[*x].contrast(fill) >= ON_PLATE;
            if let Some((left, right)) = (first..last).find(is_sign).zip((first..last).rfind(is_sign)) {
                let run = raster.area(columns.start + left..columns.start + right + 1, y..y + 1);
                bounds = Some(bounds.map_or(run, |bounds| run.union(bounds)));
            }
        }
        let sign = bounds.map(|area| {
            let is_word = area.width() > 1.5 * area.height() && (5.0..=LARGEST_GLYPH[1]).contains(&area.height());
            Element::new(raster, if is_word { Kind::Text } else { Kind::Icon }, area, fill)
        });
        Some(Self { fill, sign })
    }
}

/// It is about 0 for one picture, even if that is cropped a little differently, and 1 for two others.
fn picture_difference(pair: &Pair, areas: [Area; 2]) -> f32 {
    let rasters = pair.screens.each_ref().map(|screen| &screen.raster);
    let inner = areas.map(inner);
    let look = |side: usize, area: Area| Look::of(rasters[side].grid(area, [8, 8], Colour::luma));
    let whole = [0, 1].map(|side| look(side, inner[side]));
    let mut likeness = whole[0].likeness(&whole[1]);
    for side in 0..2 {
        let (area, step) = (inner[side], 0.12 * inner[side].shortest_side());
        let moves = [[step, 0.0], [-step, 0.0], [0.0, step], [0.0, -step]];
        for crop in moves.map(|by| area.moved(by)).into_iter().chain([area.grown(-step)]) {
            if likeness < 0.8 {
                likeness = likeness.max(look(side, crop).likeness(&whole[1 - side]) - 0.05);
            }
        }
    }
    let [tint_a, tint_b] = [0, 1].map(|side| Colour::mean(rasters[side].colours(inner[side]).step_by(5)));
    let [detail_a, detail_b] = [0, 1].map(|side| {
        let cells = rasters[side].grid(inner[side], [16, 16], Colour::luma);
        2.0 + cells.windows(2).map(|two| (two[0] - two[1]).abs()).sum::<f32>() / cells.len() as f32
    });
    // Another crop of a photo keeps its colours and its amount of detail, and a placeholder does not keep both.
    let unlike = tint_a.distance(tint_b) / 20.0 + off(detail_a / detail_b);
    (1.0 - likeness) * (0.15 + unlike).min(1.2) + tint_a.distance(tint_b) / 150.0
}
