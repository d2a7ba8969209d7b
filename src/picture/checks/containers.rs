//! How a button, a card or the background differs from its counterpart.

use super::observation::{Change, Measure, Measured, Observation, Subject};
use super::{Pair, corners};
use crate::model::Side;
use crate::picture::area::Area;
use crate::picture::colour::Colour;
use crate::picture::elements::{Kind, Surface};
use crate::picture::matching::{Containers, Couple, SURE};
use crate::picture::raster::Raster;
use crate::sorting;

const TALLEST_BUTTON: f32 = 90.0;
/// The least contrast of an outline with the ground on both sides of it.
const FAINTEST_OUTLINE: u8 = 8;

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
            if is_sure
                && !pair.has_copy_in_place(smaller as usize, own, 2)
                && (0..2).all(|side| !pair.extent.hides(side, areas[side]))
            {
                measured.extend(against_place(pair, areas));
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
fn against_place(pair: &Pair, areas: [Area; 2]) -> Vec<Measured> {
    let rasters = pair.screens.each_ref().map(|screen| &screen.raster);
    let mut measured = Vec::from_iter(Outline::compare(pair, areas));
    if let [Some(a), Some(b)] = [0, 1].map(|side| rasters[side].fill(areas[side])) {
        let is_bare = |side: usize, fill: Colour| {
            let [above, below] = [areas[side].top - 3.0, areas[side].bottom + 3.0]
                .map(|y| rasters[side].at([areas[side].centre()[0], y]));
            fill.contrast(above).max(fill.contrast(below)) <= 2
        };
        let change = match [is_bare(0, a), is_bare(1, b)] {
            [false, true] => Change::Filled(Side::A, a),
            [true, false] => Change::Filled(Side::B, b),
            _ => Change::Colour([a, b]),
        };
        measured.push(Measured(change, Measure::Fill, a.difference(b)));
    }
    measured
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
        && label.is_some_and(|label| (label.centre()[0] - area.centre()[0]).abs() < 5.0);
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

/// A line around a box that differs from both the fill and the ground.
struct Outline {
    colour: Colour,
    width: f32,
    /// How far its colour is from the nearer of those two.
    clearness: f32,
}

impl Outline {
    /// It must be on the left and on the right, which a shadow that is cast downwards seldom is so sharply.
    fn of(raster: &Raster, area: Area) -> Option<Self> {
        let left = Self::crossing(raster, [area.left, area.centre()[1]], -1.0)?;
        let right = Self::crossing(raster, [area.right, area.centre()[1]], 1.0)?;
        Some(if left.clearness > right.clearness { left } else { right })
    }

    fn crossing(raster: &Raster, [x, y]: [f32; 2], outwards: f32) -> Option<Self> {
        let at = |out: f32| raster.at([x + outwards * out, y]);
        let (inside, outside) = (at(-2.0), at(3.5));
        let stands_out = |colour: &Colour| colour.beyond(inside, outside);
        let line: Vec<Colour> = (0..8).map(|step| at(0.5 * step as f32 - 0.75)).collect();
        let colour = line.iter().copied().max_by_key(stands_out)?;
        let width = 0.5 * line.iter().filter(|other| stands_out(other) > stands_out(&colour) / 2).count() as f32;
        let clearness = colour.distance(inside).min(colour.distance(outside));
        // A shadow fades outwards, and a line ends.
        let has_ended =
            4 * u16::from(at(width + 1.0).contrast(at(width + 5.0))) < u16::from(colour.contrast(at(width + 5.0)));
        (stands_out(&colour) >= FAINTEST_OUTLINE && width <= 2.5 && has_ended).then_some(Self {
            colour,
            width,
            clearness,
        })
    }

    fn compare(pair: &Pair, areas: [Area; 2]) -> Option<Measured> {
        let outlines = [0, 1].map(|side| Self::of(&pair.screens[side].raster, areas[side]));
        let left_edges = areas.map(|area| Area::around([area.left, area.centre()[1]], [8.0; 2]));
        let right_edges = areas.map(|area| Area::around([area.right, area.centre()[1]], [8.0; 2]));
        if outlines.iter().all(Option::is_none)
            || [left_edges, right_edges]
                .into_iter()
                .any(|edges| pair.register.has_both(edges, 4) || pair.shows_same(edges.map(Some)))
        {
            return None;
        }
        let amount = match &outlines {
            // A thin line is paler where it falls between two pixels.
            [Some(a), Some(b)] => a.colour.distance(b.colour) - 0.6 * a.clearness.max(b.clearness),
            [Some(only), None] | [None, Some(only)] => only.clearness,
            [None, None] => return None,
        };
        let colours = outlines.each_ref().map(|outline| outline.as_ref().map(|outline| outline.colour));
        Some(Measured(Change::Outline(colours), Measure::Outline, amount))
    }
}
