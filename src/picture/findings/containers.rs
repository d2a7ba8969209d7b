//! How a button, a card or the background differs from its counterpart.

use super::Pair;
use super::change::{Change, Draft, Subject, beyond};
use crate::model::Side;
use crate::picture::area::Area;
use crate::picture::elements::{Kind, Surface};
use crate::picture::matching::Containers;

pub fn drafts(pair: &Pair) -> Vec<Draft> {
    let mut drafts = Vec::new();
    for containers in &pair.matching.containers {
        let surfaces = [0, 1].map(|side| &pair.screens[side].surfaces[containers.surfaces[side]]);
        let mut areas = surfaces.map(|surface| surface.area);
        if (0..2).any(|side| areas[side].share_in(pair.screens[side].content) < 0.5) {
            continue;
        }
        if !containers.is_mutual {
            // One side has no container of its own here, so its box is where the other's would be.
            let smaller = if areas[0].size() < areas[1].size() { Side::A } else { Side::B };
            let own = areas[smaller as usize];
            if !surfaces[smaller as usize].is_box || !holds_all_of(pair, containers, smaller) {
                continue;
            }
            areas[smaller.other() as usize] = pair.matching.places.expected(smaller, own, 1)[0];
        }
        let subject = subject(pair, containers, areas[0]);
        let mut changes: Vec<(Change, f32)> = colour_change(pair, containers, surfaces).into_iter().collect();
        if containers.is_mutual && subject != Subject::Background && surfaces.iter().all(|surface| surface.is_box) {
            changes.extend(shape_changes(pair, containers, surfaces));
        }
        drafts.extend(changes.into_iter().map(|(change, confidence)| Draft::new(subject, areas, change, confidence)));
    }
    drafts
}

fn holds_all_of(pair: &Pair, containers: &Containers, side: Side) -> bool {
    let surface = containers.surfaces[side as usize];
    let others = pair.matching.containers.iter().filter(|other| other.surfaces[side as usize] == surface);
    others.map(|other| other.couples.len()).sum::<usize>() == containers.couples.len()
}

pub fn subject(pair: &Pair, containers: &Containers, area: Area) -> Subject {
    let is_label = |&couple: &usize| {
        let label = pair.matching.couples[couple].of(pair.screens)[0];
        label.kind == Kind::Text && (label.area.centre()[0] - area.centre()[0]).abs() < 20.0
    };
    let [above, below] = [area.top - 5.0, area.bottom + 5.0].map(|y| pair.screens[0].raster.at([area.centre()[0], y]));
    let stands_free = above.contrast(below) < 24;
    if area.size() > 0.4 * pair.screens[0].content.size() && area.width() > 0.95 * pair.screens[0].content.width() {
        Subject::Background
    } else if area.height() < 90.0
        && stands_free
        && containers.couples.len() <= 2
        && containers.couples.iter().any(is_label)
    {
        Subject::Button
    } else {
        Subject::Container
    }
}

/// A gradient has no one colour, so the places beside the elements on it are compared.
fn colour_change(pair: &Pair, containers: &Containers, surfaces: [&Surface; 2]) -> Option<(Change, f32)> {
    let beside = |area: Area| {
        [[area.left - 2.5, area.centre()[1]], [area.right + 2.5, area.centre()[1]], [area.centre()[0], area.top - 2.5]]
    };
    let mut colours = Vec::new();
    for &couple in &containers.couples {
        let [a, b] = pair.matching.couples[couple].areas(pair.screens).map(beside);
        colours.extend((0..3).map(|at| [pair.screens[0].raster.at(a[at]), pair.screens[1].raster.at(b[at])]));
    }
    crate::sorting::sort_by(&mut colours, |[a, b], [other_a, other_b]| {
        a.distance(*b).total_cmp(&other_a.distance(*other_b))
    });
    let own = surfaces.map(|surface| surface.colour);
    let seen = colours.get(colours.len() * 2 / 5).copied().unwrap_or(own);
    // Compression tints the pixels beside an element, so an even surface's own colour is more exact.
    let is_even = (0..2).all(|side| seen[side].contrast(own[side]) <= 6);
    let [a, b] = if is_even { own } else { seen };
    let limit = if !is_even {
        9.0
    } else if pair.is_rendered_alike && containers.is_mutual {
        2.0
    } else {
        5.0
    };
    Some((Change::Colour([a, b]), beyond(a.distance(b), limit, 0.95)?))
}

fn shape_changes(pair: &Pair, containers: &Containers, surfaces @ [a, b]: [&Surface; 2]) -> Vec<(Change, f32)> {
    let mut changes = Vec::new();
    let mut add = |change, confidence: Option<f32>| changes.extend(confidence.map(|confidence| (change, confidence)));
    let is_inside = |side: usize| !pair.screens[side].cuts(surfaces[side].area);
    if !is_inside(0) || !is_inside(1) {
        return changes;
    }
    let (heights, widths) = (surfaces.map(|one| one.area.height()), surfaces.map(|one| one.area.width()));
    let off = |[a, b]: [f32; 2]| (pair.unscaled(b / a) - 1.0).abs() * a;
    // A card grows with its text, which is no fault of the card.
    let has_rewrapped = containers.couples.iter().any(|&couple| pair.matching.couples[couple].is_paragraph());
    let may_be_cut = (0..2).any(|side| pair.may_be_cut(side, surfaces[side].area));
    if !has_rewrapped && !may_be_cut {
        add(Change::Height(heights), beyond(off(heights), (0.125 * heights[0]).max(5.0), 0.75));
    }
    add(Change::Width(widths), beyond(off(widths), (0.14 * widths[0]).max(12.0), 0.65));
    let is_pill = |one: &Surface| one.corner_radius > 0.42 * one.area.shortest_side();
    if !is_pill(a) || !is_pill(b) {
        let radii = surfaces.map(|one| one.corner_radius);
        let limit = if pair.is_rendered_alike { 5.0 } else { 6.5 };
        add(Change::Corners(radii), beyond((radii[0] - radii[1]).abs(), limit, 0.65));
    }
    if a.has_outline != b.has_outline {
        add(Change::Outline(if a.has_outline { Side::A } else { Side::B }), Some(0.33));
    }
    changes
}
