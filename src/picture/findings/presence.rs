//! Elements that only one side has, though the other side shows their place.

use super::Pair;
use super::change::{Change, Draft, Subject, beyond};
use crate::model::Side;
use crate::picture::area::Area;
use crate::picture::elements::{Element, Kind};

pub fn drafts(pair: &Pair) -> Vec<Draft> {
    let mut drafts = Vec::new();
    for side in Side::BOTH {
        let screen = &pair.screens[side as usize];
        for element in pair.matching.single[side as usize].iter().map(|&at| &screen.elements[at]) {
            if let Some(confidence) = confidence(pair, side, element) {
                let mut areas = [None; 2];
                areas[side as usize] = Some(element.area);
                drafts.push(Draft {
                    subject: Subject::Element(element.kind),
                    areas,
                    change: Change::Only(side),
                    confidence,
                });
            }
        }
        drafts.extend(containers(pair, side));
    }
    drafts
}

/// Boxes in whose place the other side shows only the ground around them.
fn containers(pair: &Pair, side: Side) -> Vec<Draft> {
    let [own, other] = [side, side.other()].map(|side| &pair.screens[side as usize]);
    let mut is_matched = vec![false; own.surfaces.len()];
    for containers in &pair.matching.containers {
        is_matched[containers.surfaces[side as usize]] = true;
    }
    let mut drafts = Vec::new();
    for (surface, is_matched) in own.surfaces.iter().zip(is_matched) {
        let area = surface.area;
        if is_matched || !surface.is_box || pair.may_be_cut(side as usize, area) || is_out_of_view(pair, side, area) {
            continue;
        }
        let places = pair.matching.places.expected(side, area, 3);
        let beside = own.raster.at([area.left - 3.0, area.centre()[1]]);
        let samples = |place: &Area| {
            [-0.3, 0.3].map(|off| other.raster.at([place.centre()[0] + off * place.width(), place.centre()[1]]))
        };
        let is_bare = places.iter().flat_map(samples).all(|colour| colour.distance(beside) < 3.0);
        if let (true, Some(confidence)) = (is_bare, beyond(surface.colour.distance(beside), 3.0, 0.7)) {
            let mut areas = [None; 2];
            areas[side as usize] = Some(area);
            drafts.push(Draft { subject: Subject::Container, areas, change: Change::Only(side), confidence });
        }
    }
    drafts
}

fn confidence(pair: &Pair, side: Side, element: &Element) -> Option<f32> {
    let (area, other) = (element.area, &pair.screens[side.other() as usize]);
    let places = pair.matching.places.expected(side, area, 3);
    let is_in_other_bar = area.bottom < other.content.top + 4.0 && pair.screens[side as usize].content.top == 0.0;
    let is_there = |&place: &Area| {
        Element::new(&other.raster, element.kind, place, element.ground).look.likeness(&element.look) > 0.7
    };
    if is_in_other_bar || is_out_of_view(pair, side, area) || is_in_footer(pair, side, element) {
        return None;
    }
    // The other side may have it, though it was not found there as an element.
    if element.kind != Kind::Divider && places.iter().any(is_there) {
        return None;
    }
    let clearness = (element.ink.distance(element.ground) / 25.0).min(1.0);
    let largeness = (area.size().sqrt() / if pair.is_rendered_alike { 12.0 } else { 18.0 }).min(1.0).powi(2);
    if pair.is_rendered_alike {
        return Some(if element.kind == Kind::Divider { 0.6 } else { 0.9 * largeness * clearness.sqrt() });
    }
    // The other side may have it as a part of a larger element.
    let from = other.elements.partition_point(|one| one.area.top < places[0].top - 400.0);
    let mut near = other.elements[from..].iter().take_while(|one| one.area.top < places[0].bottom);
    let is_covered =
        near.any(|one| places[0].share_in(one.area.grown(2.0)) > 0.7 && one.area.size() > 1.3 * places[0].size());
    if is_covered || pair.may_be_cut(side as usize, area) && element.kind != Kind::Divider {
        return None;
    }
    Some(if element.kind == Kind::Divider { 0.55 } else { 0.7 * largeness * clearness })
}

/// Whether the other screen ends before this place, or has its bottom bar there.
fn is_out_of_view(pair: &Pair, side: Side, area: Area) -> bool {
    let [own, other] = [side, side.other()].map(|side| pair.screens[side as usize].content);
    let places = &pair.matching.places;
    let around = places.around(side, area);
    let stays_at_bottom = |[ours, theirs]: &[Area; 2]| {
        let (below_ours, below_theirs) = (own.bottom - ours.bottom, other.bottom - theirs.bottom);
        below_ours.max(below_theirs) < 130.0 && (below_ours - below_theirs).abs() < 45.0 && ours.top > area.bottom
    };
    let Some(&[ours, theirs]) = around.iter().find(|anchor| anchor[0].top < area.bottom && !stays_at_bottom(anchor))
    else {
        return false;
    };
    let place = area.carried(ours, theirs, places.scale_from(side));
    let is_followed = around.iter().any(|anchor| anchor[0].top > area.bottom && !stays_at_bottom(anchor));
    let bar =
        around.iter().filter(|anchor| stays_at_bottom(anchor)).map(|[_, theirs]| theirs.top - 22.0).reduce(f32::min);
    let end = if pair.is_rendered_alike { other.bottom + 4.0 } else { bar.unwrap_or(other.bottom - 4.0) };
    let is_beside_cut =
        around.iter().any(|&[ours, theirs]| ours.distance(area) < 16.0 && theirs.right > other.right - 2.0);
    place.centre()[0] > other.right - 8.0 || is_beside_cut || !is_followed && place.bottom > end
}

/// A footer is a low strip at the very bottom with a few words, such as the name of the gallery that a design is from.
fn is_in_footer(pair: &Pair, side: Side, element: &Element) -> bool {
    let screen = &pair.screens[side as usize];
    let Some(surface) = element.surface else { return false };
    let (strip, whole) = (screen.surfaces[surface].area, screen.raster.whole());
    let is_strip = strip.bottom >= whole.bottom - 2.0 && strip.width() >= whole.width() - 4.0 && strip.height() <= 60.0;
    let is_matched = pair.matching.containers.iter().any(|containers| containers.surfaces[side as usize] == surface);
    let on_it = || screen.elements.iter().filter(|one| one.surface == Some(surface));
    is_strip && !is_matched && on_it().count() <= 6 && on_it().all(|one| one.area.shared_height(element.area) > 0.0)
}
