//! How wide a design is in CSS pixels, where nobody has said so.

use std::ops::RangeInclusive;

use super::WIDTH;
use super::pixels::Pixels;
use crate::sorting;

const PHONE_WIDTHS: RangeInclusive<usize> = 320..=440;
/// A phone on its side.
const LANDSCAPE_WIDTH: usize = 844;
/// The height of a line of ordinary text in CSS pixels, and the heights that it may have on a phone.
const USUAL_TEXT: f32 = 11.0;
const PHONE_TEXT: RangeInclusive<f32> = 5.5..=f32::INFINITY;
/// Text is looked for in some strips of the first rows. The lengths are in pixels.
const STRIPS: usize = 8;
const STRIP_WIDTH: usize = 48;
const MOST_ROWS: usize = 3000;
const FEWEST_LINES: usize = 6;
/// A line has a row with this many edges in a strip. A part of one huge letter has not.
const FEWEST_EDGES: usize = 6;
/// The least difference between a stroke and its ground.
const STROKE: u8 = 40;

pub fn design_width(design: &Pixels) -> usize {
    let [width, height] = design.size;
    if width < *PHONE_WIDTHS.start() {
        return width;
    }
    let exact =
        [2, 3, 4, 1].into_iter().find(|&density| width % density == 0 && PHONE_WIDTHS.contains(&(width / density)));
    let phone = exact.map_or(WIDTH, |density| width / density);
    let is_landscape = width > height.max(LANDSCAPE_WIDTH);
    match text_height(design) {
        Some(text) if is_landscape || !PHONE_TEXT.contains(&(text * phone as f32 / width as f32)) => {
            width / ((text / USUAL_TEXT).round() as usize).clamp(1, 4)
        }
        None if is_landscape => LANDSCAPE_WIDTH,
        _ => phone,
    }
}

/// The usual height, in pixels, of a stack of rows that each cross several strokes.
fn text_height(Pixels { samples, size: [width, height], channels }: &Pixels) -> Option<f32> {
    let mut heights = Vec::new();
    for strip in 0..STRIPS {
        let left = (width - STRIP_WIDTH) * (2 * strip + 1) / (2 * STRIPS);
        let (mut stacked, mut most_edges) = (0, 0);
        for y in 0..MOST_ROWS.min(*height) {
            let green = |x: usize| samples[(y * width + left + x) * channels + 1];
            let edges = (2..STRIP_WIDTH).step_by(2).filter(|&x| green(x).abs_diff(green(x - 2)) > STROKE).count();
            if edges >= 2 {
                (stacked, most_edges) = (stacked + 1, edges.max(most_edges));
                continue;
            }
            if stacked > 4 && most_edges >= FEWEST_EDGES {
                heights.push(stacked);
            }
            (stacked, most_edges) = (0, 0);
        }
    }
    sorting::sort(&mut heights);
    if heights.len() < FEWEST_LINES { None } else { Some(heights[heights.len() * 2 / 3] as f32) }
}
