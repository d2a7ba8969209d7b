//! What a bar, a menu or the edge of a list hides in part. Its shape says little, but how much of it shows is measured.

use super::observation::{Change, Measure, Measured, Observation, Subject};
use crate::model::Side;
use crate::picture::area::Area;
use crate::picture::colour::Colour;
use crate::picture::elements::{Element, Kind, Screen};
use crate::picture::matching::Matching;
use crate::picture::raster::Raster;

/// The least contrast between a ground and what lies over it.
const FAINTEST_COVER: u8 = 3;
/// In points. Things whose bounds agree within this show the same part, so their shapes can be compared.
const SAME_BOUNDS: f32 = 1.0;
/// Things of this likeness show the same part, perhaps in another size.
const SAME_WHOLE: f32 = 0.85;
/// In points: how far from its expected place the rest of a thing is looked for.
const REACH: f32 = 6.0;
/// In points: how far the edge of a cover goes on beside a thing. The noise around a letter does not.
const BESIDE: f32 = 12.0;
/// In points. A higher thing that meets an edge, such as the photo on a card, is meant to.
const HIGHEST: f32 = 32.0;

pub fn observations(screens: &[Screen; 2], matching: &Matching) -> Vec<Observation> {
    let is_cut = |side: usize, element: &Element| is_cut(&screens[side].raster, element);
    let mut observations = Vec::new();
    for couple in matching.couples.iter().filter(|couple| !couple.is_paragraph() && couple.likeness < SAME_WHOLE) {
        let elements @ [a, b] = couple.of(screens);
        let growth = [b.area.width() / matching.places.scale - a.area.width(), b.area.height() - a.area.height()];
        if growth.iter().any(|by| by.abs() > SAME_BOUNDS) && (0..2).any(|side| is_cut(side, elements[side])) {
            observations.push(compare([a.area, b.area]));
        }
    }
    for side in Side::BOTH {
        let (own, other) = (side as usize, side.other() as usize);
        for single in matching.single[own].iter().map(|&at| &screens[own].elements[at]) {
            let place = matching.places.expected(side, single.area, 1)[0].grown(REACH);
            let is_own_cut = is_cut(own, single);
            let is_rest =
                |&(at, one): &(usize, &Element)| is_cut(other, one) || is_own_cut && matching.is_single(other, at);
            let is_level = |(_, one): &(usize, &Element)| {
                (one.area.top - place.top - REACH).abs() < REACH && one.ground.contrast(single.ground) < 16
            };
            let rest = screens[other]
                .elements_at(place)
                .filter(is_level)
                .filter(is_rest)
                .map(|(_, one)| one.area)
                .reduce(Area::union);
            if let Some(rest) = rest.filter(|_| single.kind != Kind::Divider && single.area.height() < HIGHEST) {
                let mut areas = [rest; 2];
                areas[own] = single.area;
                observations.push(compare(areas));
            }
        }
    }
    observations
}

fn compare(areas @ [a, b]: [Area; 2]) -> Observation {
    let side = if a.height() < b.height() { Side::A } else { Side::B };
    Measured(Change::Hidden(side), Measure::Hidden, (a.height() - b.height()).abs()).of(Subject::Piece, areas)
}

/// Whether an element ends just where another ground begins, above it or below it.
pub fn is_cut(raster: &Raster, element: &Element) -> bool {
    let area = element.area;
    // A flat bar, such as that under the chosen tab, lies on an edge and is whole.
    let is_flat = || raster.fill(area).is_some_and(|fill| fill.contrast(element.ink) < 8);
    let is_cut_at = |(edge, outwards): (f32, f32)| {
        let strip = |from: f32, to: f32| {
            let [one, other] = [from, to].map(|by| edge + outwards * by);
            raster.colours(Area { top: one.min(other), bottom: one.max(other), ..area.grown(BESIDE) })
        };
        let is_ground = |colour: &Colour| colour.contrast(element.ground) < 16;
        let inside: Vec<Colour> = strip(-2.5, -1.0).filter(is_ground).collect();
        let outside: Vec<Colour> = strip(0.5, 3.0).collect();
        let beyond = Colour::median(outside.iter().copied());
        let is_even = outside.iter().filter(|colour| colour.contrast(beyond) <= 6).count() * 4 >= outside.len() * 3;
        !inside.is_empty() && is_even && beyond.contrast(Colour::median(inside)) >= FAINTEST_COVER
    };
    element.kind != Kind::Divider
        && !element.is_solid
        && area.height() < HIGHEST
        && [(area.top, -1.0), (area.bottom, 1.0)].into_iter().any(is_cut_at)
        && !is_flat()
}
