//! What only one side has. Each is first looked for in the other side's pixels, however those were split into elements.

use super::observation::{Change, Measure, Measured, Observation, Subject};
use super::{Pair, dividers, hidden};
use crate::model::Side;
use crate::picture::area::Area;
use crate::picture::colour::Colour;
use crate::picture::elements::{Element, Kind};
use crate::picture::raster::{FLAT, Raster};

/// In points: how far from its expected place a thing is looked for.
const REACH: f32 = 6.0;
/// A crop with this likeness shows the same thing, perhaps in another font.
const ALIKE: f32 = 0.7;
/// An element whose ink is this far from its ground is seen clearly.
const CLEAR: f32 = 25.0;

pub fn observations(pair: &Pair) -> Vec<Observation> {
    let mut observations = Vec::new();
    for side in Side::BOTH {
        let screen = &pair.screens[side as usize];
        for element in pair.matching.single[side as usize].iter().map(|&at| &screen.elements[at]) {
            if !pair.extent.hides(side as usize, element.area) {
                observations.extend(if element.kind == Kind::Divider {
                    dividers::single(pair, side, element)
                } else {
                    single(pair, side, element)
                });
            }
        }
        observations.extend(containers(pair, side));
    }
    observations
}

fn single(pair: &Pair, side: Side, element: &Element) -> Option<Observation> {
    let (area, other) = (element.area, side.other() as usize);
    let places = pair.matching.places.expected(side, area, 3);
    if is_found(pair, side, element, &places) {
        return None;
    }
    let clearness = (element.ink.distance(element.ground) / CLEAR).min(1.0);
    let (amount, subject) = (area.size().sqrt() * clearness.sqrt(), Subject::Element(element.kind));
    // Where the other side has something larger, or something else without a counterpart, this may be a part of that.
    let near = pair.screens[other].elements_at(places[0]);
    let is_single = |at: usize| pair.matching.is_single(other, at);
    let is_taken = near.clone().any(|(at, one)| {
        let is_larger = one.area.size() > 1.3 * places[0].size() && places[0].share_in(one.area.grown(2.0)) > 0.7;
        is_larger || is_single(at) && places[0].share_in(one.area).max(one.area.share_in(places[0])) > 0.5
    });
    // Where a row is gone, the next one has moved into its place.
    let has_closed_up = near.clone().any(|(at, _)| !is_single(at))
        || element.kind != Kind::Picture && places.iter().any(|place| (place.top - places[0].top).abs() > REACH);
    if is_taken || !has_closed_up && is_filled(pair, side, element, places[0]) {
        let mut areas = [places[0]; 2];
        areas[side as usize] = area;
        let measure = if pair.is_at_text(areas) { Measure::TextPart } else { Measure::Part };
        return Some(Measured(Change::Look, measure, amount).of(subject, areas));
    }
    if hidden::is_cut(&pair.screens[side as usize].raster, element) {
        return Some(Measured(Change::Only(side), Measure::Hidden, area.height()).only_on(side, Subject::Piece, area));
    }
    Some(Measured(Change::Only(side), Measure::Presence, amount).only_on(side, subject, area))
}

fn is_found(pair: &Pair, side: Side, element: &Element, places: &[Area]) -> bool {
    pair.has_copy_at(side as usize, element.area, places, REACH as isize)
        || pair.likeness_near(side as usize, element, places) > ALIKE
}

/// Whether the other side has something in this place that no match accounts for,
/// though it was not found as an element.
fn is_filled(pair: &Pair, side: Side, element: &Element, place: Area) -> bool {
    let [own, other] = [side, side.other()].map(|side| &pair.screens[side as usize].raster);
    let around = place.grown(3.0);
    let corners = [around.left, around.right].map(|x| [around.top, around.bottom].map(|y| other.at([x, y])));
    let least = (element.ink.contrast(element.ground) / 3).max(FLAT);
    let inked = |raster: &Raster, area: Area, ground: Colour| {
        raster.colours(area).step_by(3).filter(|colour| colour.contrast(ground) > least).count()
    };
    let there = corners.as_flattened().iter().map(|&ground| inked(other, place, ground)).min().unwrap_or(0);
    2 * there > inked(own, element.area, element.ground)
}

/// Boxes in whose place the other side shows only the ground around them.
fn containers(pair: &Pair, side: Side) -> Vec<Observation> {
    let [own, other] = [side, side.other()].map(|side| &pair.screens[side as usize]);
    let mut observations = Vec::new();
    for (surface, is_matched) in own.surfaces.iter().zip(pair.matching.matched_surfaces(pair.screens, side as usize)) {
        let area = surface.area;
        if is_matched
            || !surface.is_box
            || pair.extent.cuts(side as usize, area)
            || pair.extent.hides(side as usize, area)
        {
            continue;
        }
        let beside = own.raster.at([area.left - 3.0, area.centre()[1]]);
        let is_bare = |raster: &Raster, place: Area| {
            let sample = || raster.colours(place).step_by(7);
            sample().filter(|colour| colour.contrast(beside) <= 3).count() * 4 >= sample().count() * 3
        };
        // A wide border is found as a box, though it is hollow.
        if !is_bare(&own.raster, area)
            && pair.matching.places.expected(side, area, 3).iter().all(|&place| is_bare(&other.raster, place))
        {
            let measured = Measured(Change::Only(side), Measure::FillPresence, surface.colour.distance(beside));
            observations.push(measured.only_on(side, Subject::Container, area));
        }
    }
    observations
}
