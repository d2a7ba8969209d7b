//! Finds a word, or an icon inside a line, whose colour the other side's text has nowhere.

use super::Pair;
use super::observation::{Change, Measure, Measured};
use crate::picture::area::Area;
use crate::picture::elements::Element;
use crate::picture::matching::Couple;
use crate::picture::median;

/// A line is read in square windows, each of this many slices. The next window starts one slice further.
const SLICES: usize = 4;
/// A pixel is ink from this contrast, and a window has a hue from this mean contrast.
const INK: u8 = 24;
const LEAST_MEAN: f32 = 10.0;
/// Hues are rounded to this many steps, so that a long paragraph has only a few.
const STEPS: f32 = 16.0;

/// This is the way from the ground to the ink, scaled so that its strongest channel has all the steps.
type Hue = [i8; 3];

pub fn compare(pair: &Pair, couple: &Couple) -> Option<Measured> {
    let [a, b] = [0, 1].map(|side| {
        let lines = couple.elements(side).map(|at| &pair.screens[side].elements[at]);
        lines.flat_map(|line| hues_along(pair, side, line)).collect::<Vec<_>>()
    });
    let amount = strangeness(&a, &b)?.max(strangeness(&b, &a)?);
    Some(Measured(Change::Colours, Measure::Hue, amount))
}

/// How much further the strangest window is from the other side's hues than the usual one. If the whole text has
/// another colour, the check of its ink says so.
fn strangeness(own: &[Hue], other: &[Hue]) -> Option<f32> {
    let mut known = other.to_vec();
    known.sort_unstable();
    known.dedup();
    let apart = |one: &Hue, other: &Hue| (0..3).map(|channel| one[channel].abs_diff(other[channel])).max();
    let nearest = |hue: &Hue| Some(f32::from(known.iter().filter_map(|other| apart(hue, other)).min()?) / STEPS);
    let distances: Vec<f32> = own.iter().filter_map(nearest).collect();
    Some(distances.iter().copied().fold(0.0, f32::max) - median(distances.iter().copied())?)
}

/// Blur, JPEG and the coloured fringes of letters all keep the sum of a window, so the sum gives its hue.
fn hues_along(pair: &Pair, side: usize, line: &Element) -> Vec<Hue> {
    let source = &pair.sources[side];
    let density = source.size[0] as f32 / pair.screens[side].raster.whole().width();
    let area = line.area.grown(0.75);
    let count = ((area.width() / area.height() * SLICES as f32) as usize).max(SLICES);
    let edge = |slice: usize| area.left + area.width() * slice as f32 / count as f32;
    let mut slices = vec![([0.0_f32; 3], 0.0_f32); count];
    for (slice, (sum, pixels)) in slices.iter_mut().enumerate() {
        for colour in source.colours(Area { left: edge(slice), right: edge(slice + 1), ..area }, density) {
            *pixels += 1.0;
            if colour.contrast(line.ground) > INK {
                for (channel, total) in sum.iter_mut().enumerate() {
                    *total += f32::from(colour.0[channel]) - f32::from(line.ground.0[channel]);
                }
            }
        }
    }
    let hue = |window: &[([f32; 3], f32)]| {
        let sum = [0, 1, 2].map(|channel| window.iter().map(|(sum, _)| sum[channel]).sum::<f32>());
        let strongest = sum.into_iter().map(f32::abs).fold(0.0, f32::max);
        let pixels: f32 = window.iter().map(|(_, pixels)| pixels).sum();
        (strongest > LEAST_MEAN * pixels).then(|| sum.map(|total| (total / strongest * STEPS).round() as i8))
    };
    slices.windows(SLICES).filter_map(hue).collect()
}
