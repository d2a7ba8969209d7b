//! How a matched element differs from its counterpart.

use super::Pair;
use super::change::{Change, Draft, Subject, beyond};
use crate::picture::area::Area;
use crate::picture::colour::Colour;
use crate::picture::elements::{Element, Kind};
use crate::picture::look::Look;
use crate::picture::matching::{Couple, median};
use crate::picture::raster::Raster;
use crate::picture::writing::{Reading, Writing};

/// B's text against A's. Each is a ratio, except for `mismatch`.
#[derive(Clone, Copy)]
struct TextMeasures {
    size: f32,
    weight: f32,
    length: f32,
    /// The cost of the letters that agree least.
    mismatch: f32,
}

pub fn drafts(pair: &Pair) -> Vec<Draft> {
    let couples = &pair.matching.couples;
    let texts: Vec<Option<TextMeasures>> = couples.iter().map(|couple| TextMeasures::of(pair, couple)).collect();
    let usual = TextMeasures::usual(&texts, pair);
    let mut drafts = Vec::new();
    for (couple, text) in couples.iter().zip(&texts) {
        let (elements, areas) = (couple.of(pair.screens), couple.areas(pair.screens));
        let kind = if text.is_some() { Kind::Text } else { drawing_kind(elements) };
        let mut changes: Vec<(Change, f32)> = colour_change(pair, elements, kind).into_iter().collect();
        let is_cut = (0..2).any(|side| pair.may_be_cut(side, areas[side]));
        match text {
            _ if kind == Kind::Divider => changes.extend(length_change(pair, areas)),
            _ if is_cut && !(pair.is_rendered_alike && (areas[0].width() - areas[1].width()).abs() < 3.0) => {}
            Some(text) => changes.extend(text.changes(&usual, couple.is_paragraph(), pair.is_rendered_alike)),
            None => changes.extend(drawing_changes(pair, elements, kind)),
        }
        // The size and the colour of something else say little.
        if let Some(&other) =
            changes.iter().find(|&&(change, confidence)| change == Change::Drawing && confidence > 0.5)
        {
            changes = vec![other];
        }
        drafts.extend(
            changes
                .into_iter()
                .map(|(change, confidence)| Draft::new(Subject::Element(kind), areas, change, confidence)),
        );
    }
    drafts
}

fn drawing_kind(elements: [&Element; 2]) -> Kind {
    match elements.map(|element| element.kind) {
        [Kind::Divider, _] => Kind::Divider,
        [Kind::Picture, _] | [_, Kind::Picture] => Kind::Picture,
        _ => Kind::Icon,
    }
}

fn colour_change(pair: &Pair, [a, b]: [&Element; 2], kind: Kind) -> Option<(Change, f32)> {
    // On a ground of another colour, other ink is a consequence.
    if kind == Kind::Picture || a.ground.distance(b.ground) > 25.0 {
        return None;
    }
    let (limit, most) = match kind {
        Kind::Divider => (30.0, 0.5),
        _ if a.is_solid && b.is_solid => (16.0, 0.7),
        // Thin strokes never reach their full colour, and JPEG washes them out.
        _ => (16.0 + 0.12 * a.ink.distance(a.ground).max(b.ink.distance(b.ground)), 0.85),
    };
    let confidence = beyond(a.ink.distance(b.ink), limit, most)?;
    // JPEG spreads a colour over the pixels around it, and so keeps their mean.
    let [mean_a, mean_b] = [(0, a), (1, b)]
        .map(|(side, element)| Colour::mean(pair.screens[side].raster.colours(element.area.grown(1.5))));
    (mean_a.distance(mean_b) > 5.0).then_some((Change::Colour([a.ink, b.ink]), confidence))
}

fn length_change(pair: &Pair, [a, b]: [Area; 2]) -> Option<(Change, f32)> {
    let off = (a.left * pair.matching.places.scale - b.left)
        .abs()
        .min((a.left - b.left).abs())
        .max((a.right - b.right).abs());
    Some((Change::Width([a.width(), b.width()]), beyond(off.min((a.width() - b.width()).abs()), 14.0, 0.7)?))
}

impl TextMeasures {
    fn of(pair: &Pair, couple: &Couple) -> Option<Self> {
        let elements = couple.of(pair.screens);
        let is_text = |element: &&Element| element.kind == Kind::Text;
        if !elements.iter().any(is_text)
            || elements.iter().any(|element| element.is_solid || element.kind == Kind::Picture)
        {
            return None;
        }
        let [a, b] = [0, 1].map(|side| {
            let Element { area, ink, ground, .. } = *elements[side];
            Writing::new(&pair.screens[side].raster, area, ink, ground)
        });
        let lengths = [a.columns.len(), b.columns.len()];
        let (length, mismatch) = if couple.is_paragraph() {
            (f32::NAN, f32::NAN)
        } else {
            (
                lengths[1] as f32 / lengths[0] as f32,
                Reading::of_whole(&a.columns, &b.columns).worst_cost(lengths).min(3.0),
            )
        };
        Some(Self { size: b.size / a.size, weight: b.weight / a.weight, length, mismatch })
    }

    /// What another device or a similar font does to all text. A few texts cannot show that by themselves.
    fn usual(texts: &[Option<Self>], pair: &Pair) -> Self {
        let usual = |measure: fn(&Self) -> f32, plain: f32| {
            median(texts.iter().flatten().map(measure).chain([plain; 2])).unwrap_or(plain)
        };
        Self {
            size: usual(|text| text.size, pair.matching.places.scale),
            weight: usual(|text| text.weight, 1.0),
            length: usual(|text| text.length, 1.0),
            mismatch: usual(|text| text.mismatch, if pair.is_rendered_alike { 0.1 } else { 0.55 }),
        }
    }

    fn changes(&self, usual: &Self, is_paragraph: bool, is_rendered_alike: bool) -> Vec<(Change, f32)> {
        let off = |ratio: f32| ratio.ln().abs();
        let (size, weight, length) = (self.size / usual.size, self.weight / usual.weight, self.length / usual.length);
        let limit = if is_rendered_alike { 0.4 + usual.mismatch } else { 0.55 + 0.75 * usual.mismatch };
        let wording = beyond(self.mismatch * (1.0 + 2.0 * off(length)), limit, 0.8);
        if let Some(confidence) = wording.filter(|_| off(size) < 0.25 || off(length) > 0.15) {
            return vec![(Change::Wording, confidence)];
        }
        let strictness = if is_rendered_alike {
            0.85
        } else if is_paragraph {
            1.3
        } else {
            1.0
        };
        // Small text is measured less exactly, but its width agrees if the size has really changed.
        let size_off = off(size).min(if length.is_nan() { f32::INFINITY } else { off(size * length) + 0.02 });
        let sized = beyond(size_off, 0.115 * strictness, 0.75).map(|confidence| (Change::Size(size), confidence));
        let weighted = beyond(off(weight).min(off(weight * size)), 0.21 * strictness, 0.7)
            .map(|confidence| (Change::Weight(weight), confidence));
        sized.into_iter().chain(weighted).collect()
    }
}

fn drawing_changes(pair: &Pair, elements: [&Element; 2], kind: Kind) -> Vec<(Change, f32)> {
    let rasters = pair.screens.each_ref().map(|screen| &screen.raster);
    let mut changes = Vec::new();
    let [a, b] = elements.map(|element| element.area);
    let (difference, limit) = if elements.iter().all(|element| element.is_solid) {
        (picture_difference(rasters, [a, b]), 0.3)
    } else {
        let [one, other] = [0, 1]
            .map(|side| Look::new(rasters[side], elements[side].area.grown(0.5), elements[side].ground, [12, 12]));
        let shapes = (a.width() / a.height() * b.height() / b.width()).ln().abs();
        (1.0 - one.likeness(&other) + 0.4 * (shapes - 0.1).max(0.0), if kind == Kind::Picture { 0.22 } else { 0.27 })
    };
    let limit = if pair.is_rendered_alike { 0.7 * limit } else { limit };
    // A speck has too few pixels for a shape.
    let most = (a.longest_side().max(b.longest_side()) / 16.0).min(1.0) * 0.85;
    changes.extend(beyond(difference, limit, most).map(|confidence| (Change::Drawing, confidence)));
    let ratio = pair.unscaled(b.longest_side() / a.longest_side());
    let off = ratio.ln().abs() - 1.0 / a.longest_side();
    changes.extend(beyond(off, 0.17, 0.65).map(|confidence| (Change::Size(ratio), confidence)));
    if changes.is_empty() && elements.iter().all(|element| element.is_solid) {
        let radii = [0, 1].map(|side| corner_radius(rasters[side], elements[side]));
        let off = (radii[0] / a.shortest_side() - radii[1] / b.shortest_side()).abs();
        changes.extend(beyond(off, 0.11, 0.7).map(|confidence| (Change::Corners(radii), confidence)));
    }
    changes
}

/// About 0 for one picture, even if it is cropped a little differently, and 1 for two others.
fn picture_difference(rasters: [&Raster; 2], areas: [Area; 2]) -> f32 {
    // Corners may be round on one side only.
    let inner = areas.map(|area| area.grown(-0.13 * area.shortest_side()));
    let look = |side: usize, area: Area| Look::of(rasters[side].grid(area, [8, 8], Colour::luma));
    let whole = [0, 1].map(|side| look(side, inner[side]));
    let mut likeness = whole[0].likeness(&whole[1]);
    for side in (0..2).filter(|_| whole[0].likeness(&whole[1]) < 0.8) {
        let (area, step) = (inner[side], 0.12 * inner[side].shortest_side());
        for crop in [
            area.grown(-step),
            area.moved([step, 0.0]),
            area.moved([-step, 0.0]),
            area.moved([0.0, step]),
            area.moved([0.0, -step]),
        ] {
            likeness = likeness.max(look(side, crop).likeness(&whole[1 - side]) - 0.05);
        }
    }
    let [tint_a, tint_b] = [0, 1].map(|side| Colour::mean(rasters[side].colours(inner[side]).step_by(5)));
    let [detail_a, detail_b] = [0, 1].map(|side| {
        let cells = rasters[side].grid(inner[side], [16, 16], Colour::luma);
        2.0 + cells.windows(2).map(|two| (two[0] - two[1]).abs()).sum::<f32>() / cells.len() as f32
    });
    // Another crop of a photo keeps its colours and its amount of detail, and a placeholder does not keep both.
    let unlike = tint_a.distance(tint_b) / 20.0 + (detail_a / detail_b).ln().abs();
    (1.0 - likeness) * (0.15 + unlike).min(1.2) + tint_a.distance(tint_b) / 150.0
}

/// From how far the ground reaches in along the diagonals. The second least counts, since a corner may be as pale as the ground.
fn corner_radius(raster: &Raster, Element { area, ground, .. }: &Element) -> f32 {
    let corners = [
        (area.left, area.top, 1.0, 1.0),
        (area.right, area.top, -1.0, 1.0),
        (area.left, area.bottom, 1.0, -1.0),
        (area.right, area.bottom, -1.0, -1.0),
    ];
    let mut depths = corners.map(|(x, y, right, down)| {
        let depths = (0..).map(|step| 0.25 + 0.5 * step as f32).take_while(|&depth| depth < 0.2 * area.shortest_side());
        depths.take_while(|depth| raster.at([x + right * depth, y + down * depth]).contrast(*ground) < 12).count()
    });
    crate::sorting::sort(&mut depths);
    0.5 * depths[1] as f32 / (1.0 - std::f32::consts::FRAC_1_SQRT_2)
}
