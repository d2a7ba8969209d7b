//! How a button, a card or the background differs from its counterpart.

use super::observation::{Change, Measure, Measured, Observation, Subject};
use super::outlines::Outline;
use super::{Pair, corners};
use crate::model::Side;
use crate::picture::area::Area;
use crate::picture::colour::Colour;
use crate::picture::elements::{Kind, Surface};
use crate::picture::matching::{Containers, Couple, SURE};
use crate::sorting;

const TALLEST_BUTTON: f32 = 90.0;

pub fn observations(pair: &Pair) -> Vec<Observation> {
    let mut observations = Vec::new();
    for containers in &pair.matching.containers {
        let surfaces = [0, 1].map(|side| &pair.screens[side].surfaces[containers.surfaces[side]]);
        let mut areas = containers.areas(pair.screens);
        if (0..2).any(|side| areas[side].share_in(pair.screens[side].content) < 0.5) {
            continue;
        }
        let mut measured = Vec::new();
        if containers.is_mutual {
            measured.push(fill(pair, containers, surfaces));
        } else {
            // One side has no container of its own here, so its box is where the other's would be.
            let smaller = if areas[0].size() < areas[1].size() { Side::A } else { Side::B };
            if !holds_all_of(pair, containers, smaller) {
                continue;
            }
            let (own, held) =
                (areas[smaller as usize], pair.matching.couples[containers.couples[0]].areas(pair.screens));
            areas[smaller.other() as usize] =
                own.moved(held[smaller as usize].offset_to(held[smaller.other() as usize]));
            let is_sure = pair.matching.couples[containers.couples[0]].likeness > SURE;
            if is_sure && (0..2).all(|side| !pair.extent.hides(side, areas[side])) {
                measured.extend(fill_in_place(pair, areas));
                if !pair.has_copy_in_place(smaller as usize, own, 2) {
                    measured.extend(Outline::compare(pair, areas));
                }
            }
        }
        let subject = subject(pair, containers, areas[0]);
        if containers.is_mutual && subject != Subject::Background {
            measured.extend(corners::compare(pair, areas));
            if surfaces.iter().all(|surface| surface.is_box) {
                measured.extend(shape(pair, containers, areas));
            }
        }
        observations.extend(measured.into_iter().map(|measured| measured.of(subject, areas)));
    }
    observations
}

/// Compares a container with the pixels in its place, where the other side was not seen to have one.
fn fill_in_place(pair: &Pair, areas: [Area; 2]) -> Option<Measured> {
    let rasters = pair.screens.each_ref().map(|screen| &screen.raster);
    let [a, b] = [rasters[0].fill(areas[0])?, rasters[1].fill(areas[1])?];
    let is_bare = |side: usize, fill: Colour| {
        let (raster, area) = (rasters[side], areas[side]);
        [area.top - 3.0, area.bottom + 3.0].iter().all(|&y| raster.at([area.centre()[0], y]).contrast(fill) <= 2)
    };
    let change = match [is_bare(0, a), is_bare(1, b)] {
        [false, true] => Change::Filled(Side::A, a),
        [true, false] => Change::Filled(Side::B, b),
        _ => Change::Colour([a, b]),
    };
    Some(Measured(change, Measure::Fill, a.difference(b)))
}

fn holds_all_of(pair: &Pair, containers: &Containers, side: Side) -> bool {
    let surface = containers.surfaces[side as usize];
    let others = pair.matching.containers.iter().filter(|other| other.surfaces[side as usize] == surface);
    others.map(|other| other.couples.len()).sum::<usize>() == containers.couples.len()
}

pub fn subject(pair: &Pair, containers: &Containers, area: Area) -> Subject {
    let design = &pair.screens[0];
    let held = || containers.couples.iter().map(|&couple| pair.matching.couples[couple].of(pair.screens)[0]);
    let label = held().map(|element| element.area).reduce(Area::union);
    let has_label = held().any(|element| element.kind == Kind::Text)
        && label.is_some_and(|label| (label.centre()[0] - area.centre()[0]).abs() < 10.0);
    let [above, below] = [area.top - 5.0, area.bottom + 5.0].map(|y| design.raster.at([area.centre()[0], y]));
    let stands_free = above.contrast(below) < 24;
    let is_wide = area.width() > 0.95 * design.content.width();
    if is_wide && area.size() > 0.4 * design.content.size() {
        Subject::Background
    } else if !is_wide && stands_free && area.height() < TALLEST_BUTTON && containers.couples.len() <= 2 && has_label {
        Subject::Button
    } else {
        Subject::Container
    }
}

/// A gradient has no one colour, so the places beside the elements on it are compared.
fn fill(pair: &Pair, containers: &Containers, surfaces: [&Surface; 2]) -> Measured {
    let own = surfaces.map(|surface| surface.colour);
    let beside = |area: Area| {
        [[area.left - 2.5, area.centre()[1]], [area.right + 2.5, area.centre()[1]], [area.centre()[0], area.top - 2.5]]
    };
    let mut colours = Vec::new();
    for &couple in &containers.couples {
        let [a, b] = pair.matching.couples[couple].areas(pair.screens).map(beside);
        colours.extend((0..3).map(|at| [pair.screens[0].raster.at(a[at]), pair.screens[1].raster.at(b[at])]));
    }
    sorting::sort_by_key(&mut colours, |[a, b]| a.contrast(*b));
    let seen = colours.get(colours.len() * 2 / 5).copied().unwrap_or(own);
    let amount = seen[0].difference(seen[1]);
    // Compression tints the pixels beside an element, so an even surface's own colour is more exact.
    if surfaces.iter().all(|surface| surface.is_even) {
        Measured(Change::Colour(own), Measure::Fill, own[0].difference(own[1]).min(2.0 * amount))
    } else {
        Measured(Change::Shading(seen), Measure::Gradient, amount)
    }
}

fn shape(pair: &Pair, containers: &Containers, areas: [Area; 2]) -> Vec<Measured> {
    let is_cut = |size: fn(Area) -> [f32; 2]| {
        (0..2).any(|side| pair.extent.cuts(side, Area::around(areas[side].centre(), size(areas[side]))))
    };
    if is_cut(|area| [area.width(), 1.0]) {
        return Vec::new();
    }
    let mut measured = Vec::from_iter(Outline::compare(pair, areas));
    let outlines = [0, 1].map(|side| Outline::of(&pair.screens[side].raster, areas[side]));
    // CSS counts a border as a part of the box.
    let boxes = [0, 1].map(|side| areas[side].grown(outlines[side].as_ref().map_or(0.0, |outline| outline.width)));
    let off = |[a, b]: [f32; 2], long: f32| (pair.unscaled(b / a) - 1.0).abs() * a / (1.0 + a / long);
    let (heights, widths) = (boxes.map(Area::height), boxes.map(Area::width));
    // A box grows with its text, which is no fault of the box.
    let held = || containers.couples.iter().map(|&couple| &pair.matching.couples[couple]);
    let upper_and_lower =
        |area: Area| [area.top, area.bottom].map(|y| Area::around([area.centre()[0], y], [area.width() / 2.0, 6.0]));
    if !is_cut(|area| [1.0, area.height()])
        && !held().any(Couple::is_paragraph)
        && !has_same_ends(pair, areas, upper_and_lower)
    {
        measured.push(Measured(Change::Height(pair.in_design(heights)), Measure::Height, off(heights, 100.0)));
    }
    let growth = held()
        .map(|couple| couple.areas(pair.screens))
        .map(|[a, b]| (b.width() - a.width() * pair.scale).abs())
        .fold(0.0, f32::max);
    let margins = [0, 1].map(|side| pair.screens[side].frame.width() - widths[side]);
    let amount = (off(widths, 400.0) - growth).min((margins[1] - margins[0] * pair.scale).abs());
    let left_and_right =
        |area: Area| [area.left, area.right].map(|x| Area::around([x, area.centre()[1]], [6.0, area.height() / 2.0]));
    if !has_same_ends(pair, areas, left_and_right) {
        measured.push(Measured(Change::Width(pair.in_design(widths)), Measure::Width, amount));
    }
    measured
}

/// Whether each side shows both ends of the other's box, as far apart. Then only other bounds were found.
fn has_same_ends(pair: &Pair, areas: [Area; 2], ends: impl Fn(Area) -> [Area; 2]) -> bool {
    (0..2).all(|side| {
        let offsets = areas[side].offsets_by_corners(areas[1 - side]);
        offsets.into_iter().any(|offset| pair.register.has_together(side, ends(areas[side]), offset, 2))
    })
}
