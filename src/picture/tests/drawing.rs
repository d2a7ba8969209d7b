//! Synthetic screens, drawn from blocks.

use crate::analysis::Random;
use crate::model::Rect;
use crate::picture::{Pixels, WIDTH};

/// Left, top, width and height in points.
type Place = [usize; 4];

pub const WHITE: [u8; 3] = [255; 3];
pub const INK: [u8; 3] = [30; 3];
pub const RED: [u8; 3] = [0xe5, 0x39, 0x2b];

/// A synthetic screen.
#[derive(Clone)]
pub struct Drawing {
    pub size: [usize; 2],
    pub ground: [u8; 3],
    pub shapes: Vec<(Place, [u8; 3])>,
}

impl Drawing {
    pub fn new(height: usize) -> Self {
        Self { size: [WIDTH, height], ground: WHITE, shapes: Vec::new() }
    }

    pub fn block(mut self, place: Place, colour: [u8; 3]) -> Self {
        self.shapes.push((place, colour));
        self
    }

    pub fn disc(self, [x, y]: [usize; 2], radius: usize, colour: [u8; 3]) -> Self {
        self.rounded([x - radius, y - radius, 2 * radius, 2 * radius], radius, colour)
    }

    pub fn rounded(self, [left, top, width, height]: Place, radius: usize, colour: [u8; 3]) -> Self {
        (0..height).fold(self, |drawing, row| {
            let into_corner = radius.saturating_sub(row.min(height - 1 - row) + 1);
            let inset = radius - (radius.pow(2) - into_corner.pow(2)).isqrt();
            drawing.block([left + inset, top + row, width - 2 * inset, 1], colour)
        })
    }

    /// Each seed is a word. Its letters are strokes of three heights.
    pub fn text(mut self, [mut x, top]: [usize; 2], words: impl IntoIterator<Item = u64>, colour: [u8; 3]) -> Self {
        for seed in words {
            let mut random = Random::new(seed);
            for letter in 0..4 + random.below(4) {
                let [from, to] =
                    if letter < 2 { [[0, 11], [4, 14]][letter] } else { [[0, 11], [4, 11], [4, 14]][random.below(3)] };
                self.shapes.push(([x, top + from, 2, to - from], colour));
                self.shapes.push(([x, top + 4 + 2 * random.below(3), 5, 2], colour));
                x += 7;
            }
            x += 4;
        }
        self
    }

    /// Lines of two words, 44 points apart.
    pub fn list(self, top: usize, lines: std::ops::Range<u64>) -> Self {
        let first = lines.start;
        lines.fold(self, |drawing, n| drawing.text([20, top + 44 * (n - first) as usize], [2 * n, 2 * n + 1], INK))
    }

    pub fn button(self, top: usize, colour: [u8; 3]) -> Self {
        self.block([20, top, 350, 48], colour).text([180, top + 17], [900], WHITE)
    }

    pub fn pixels(&self, scale: usize) -> Pixels {
        let [width, height] = self.size.map(|length| length * scale);
        let mut samples = vec![self.ground; width * height];
        for &([left, top, w, h], colour) in &self.shapes {
            for y in top * scale..((top + h) * scale).min(height) {
                samples[y * width + left * scale..][..w * scale].fill(colour);
            }
        }
        Pixels::new(samples.into_flattened(), [width as u32, height as u32]).unwrap()
    }

    /// As after resampling: each edge takes three pixels.
    pub fn blurred(&self) -> Pixels {
        let Pixels { samples, size, .. } = self.pixels(1);
        let [width, height] = size.map(|length| length as u32);
        let sharp = image::RgbImage::from_raw(width, height, samples).unwrap();
        Pixels::new(image::imageops::blur(&sharp, 0.6).into_raw(), [width, height]).unwrap()
    }

    pub fn rect(&self, [x, y, w, h]: Place) -> Rect {
        let [width, height] = self.size.map(|length| length as f64);
        Rect::new([x as f64 / width, y as f64 / height, w as f64 / width, h as f64 / height]).unwrap()
    }
}
