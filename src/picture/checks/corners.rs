//! The radius of a box's corners, measured in the same way on both sides or not at all.

use std::f32::consts::FRAC_1_SQRT_2;

use super::Pair;
use super::observation::{Change, Measure, Measured};
use crate::picture::area::Area;
use crate::picture::raster::Raster;
use crate::sorting;

/// In points: how far outside of a box the way in begins, and the length of its steps.
const OUTSIDE: f32 = 3.0;
const STEP: f32 = 0.25;
/// The contrast of the faintest edge.
const FAINTEST: u8 = 6;
const LARGEST_RADIUS: f32 = 64.0;
/// Noise makes a radius wrong by up to this many points, divided by the contrast of its edge.
const NOISE: f32 = 30.0;

struct Radius {
    length: f32,
    /// Where the corner would be if it were square.
    corner: [f32; 2],
    sharpness: u8,
}

struct Edge {
    along: f32,
    sharpness: u8,
}

pub fn compare(pair: &Pair, areas: [Area; 2]) -> Option<Measured> {
    let mut corners = Vec::new();
    for inwards in [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]] {
        let radius = |side: usize| {
            let found = radius(&pair.screens[side].raster, areas[side], inwards)?;
            (!pair.extent.cuts(side, Area::around(found.corner, [2.0; 2]))).then_some(found)
        };
        let [Some(a), Some(b)] = [0, 1].map(radius) else {
            continue;
        };
        let doubt = NOISE / f32::from(a.sharpness.min(b.sharpness));
        let radii @ [ours, theirs] = pair.in_design([a.length, b.length]);
        // Two pills of other heights have the same shape.
        let roundness = [ours / areas[0].shortest_side(), theirs * pair.scale / areas[1].shortest_side()];
        let by = (ours - theirs).abs().min((roundness[0] - roundness[1]).abs() * areas[0].shortest_side());
        let shows = by > doubt && shows_in_pixels(pair, [&a, &b], inwards);
        corners.push((radii, if shows { (by - doubt) / (1.0 + ours.min(theirs) / 16.0) } else { 0.0 }));
    }
    // Something may lie over one corner, so two must agree.
    sorting::sort_by(&mut corners, |one, other| other.1.total_cmp(&one.1));
    let (radii, amount) = *corners.get(1)?;
    Some(Measured(Change::Corners(radii), Measure::Radius, amount))
}

/// Whether the two sides differ between the two edges that were measured. Noise can be taken for an edge.
fn shows_in_pixels(pair: &Pair, radii @ [a, b]: [&Radius; 2], inwards: [f32; 2]) -> bool {
    let differs_at = |share: f32| {
        let depth = (a.length + share * (b.length - a.length)) * (1.0 - FRAC_1_SQRT_2);
        let [one, other] = [0, 1].map(|side| {
            pair.screens[side].raster.between([0, 1].map(|axis| radii[side].corner[axis] + inwards[axis] * depth))
        });
        one.contrast(other) >= a.sharpness.min(b.sharpness) / 2
    };
    let side = a.length.max(b.length) + 4.0;
    let around = radii.map(|one| {
        Some(Area::around([0, 1].map(|axis| one.corner[axis] + inwards[axis] * (side / 2.0 - 2.0)), [side; 2]))
    });
    [0.1, 0.5, 0.9].into_iter().any(differs_at) && !pair.shows_same(around)
}

/// A round corner lies further in along the diagonal than the straight edges beside it do.
fn radius(raster: &Raster, area: Area, inwards: [f32; 2]) -> Option<Radius> {
    let corner =
        [if inwards[0] > 0.0 { area.left } else { area.right }, if inwards[1] > 0.0 { area.top } else { area.bottom }];
    let most = (area.shortest_side() / 2.0).min(LARGEST_RADIUS);
    let across = edge(raster, [corner[0], corner[1] + inwards[1] * most], [inwards[0], 0.0], OUTSIDE, u8::MAX)?;
    let down = edge(raster, [corner[0] + inwards[0] * most, corner[1]], [0.0, inwards[1]], OUTSIDE, u8::MAX)?;
    let start = [corner[0] + inwards[0] * across.along, corner[1] + inwards[1] * down.along];
    // What the box holds may have a far sharper edge than the box itself.
    let sharpness = across.sharpness.max(down.sharpness);
    let depth = edge(raster, start, inwards, (1.0 - FRAC_1_SQRT_2) * most + 2.0, sharpness)?.along;
    Some(Radius { length: (depth / (1.0 - FRAC_1_SQRT_2)).clamp(0.0, most), corner: start, sharpness })
}

/// The first sharp change of colour along a way. One that is as sharp as expected counts, whatever follows it.
fn edge(raster: &Raster, from: [f32; 2], way: [f32; 2], furthest: f32, expected: u8) -> Option<Edge> {
    let colour = |along: f32| raster.between([from[0] + way[0] * along, from[1] + way[1] * along]);
    let places = (0..=((OUTSIDE + furthest) / STEP) as usize).map(|step| step as f32 * STEP - OUTSIDE);
    let changes: Vec<(f32, u8)> =
        places.map(|along| (along, colour(along - 0.5).contrast(colour(along + 0.5)))).collect();
    let sharpest = changes.iter().map(|&(_, change)| change).max()?.min(expected);
    if sharpest < FAINTEST {
        return None;
    }
    let is_sharp = |change: &&(f32, u8)| change.1 >= sharpest / 2;
    let first = changes.iter().skip_while(|change| !is_sharp(change)).take_while(is_sharp).take(6);
    let (sum, weight) = first.fold((0.0, 0.0), |(sum, weight), &(along, change)| {
        (sum + along * f32::from(change), weight + f32::from(change))
    });
    Some(Edge { along: sum / weight, sharpness: sharpest })
}
