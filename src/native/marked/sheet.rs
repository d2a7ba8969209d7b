//! Two screenshots side by side, with a margin outside each for its numbers. Lengths are in pixels.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ImageBuffer, Rgb, RgbImage, Rgba, imageops};

use super::lettering;
use crate::error::{Error, Result};
use crate::model::Rect;
use crate::picture::Pixels;

const WIDEST_SIDE: u32 = 780;
const HIGHEST_SIDE: u32 = 16_000;
const TOP: u32 = 44;
const BETWEEN: u32 = 28;
const MARGIN: u32 = 72;
const BADGE: [u32; 2] = [60, 36];
const BADGE_PITCH: u32 = BADGE[1] + 4;
/// A model may report any number of findings. The sheet grows to hold the numbers of this many.
const MOST_BADGES: usize = 400;

const PAPER: Rgb<u8> = Rgb([226, 228, 233]);
const INK: Rgb<u8> = Rgb([60, 66, 78]);

pub struct Sheet {
    picture: RgbImage,
    /// The left, top, width and height of each screenshot.
    sides: [[u32; 4]; 2],
}

impl Sheet {
    /// It is high enough for this many numbers beside each side.
    pub fn new(pair: &[Pixels; 2], numbers: usize) -> Self {
        let width = (pair[0].size[0].max(pair[1].size[0]) as u32).clamp(WIDEST_SIDE / 2, WIDEST_SIDE);
        let sides = [0, 1].map(|side| {
            let [across, down] = pair[side].size.map(|length| length as u64);
            let height = (down * u64::from(width) / across).clamp(1, HIGHEST_SIDE.into()) as u32;
            [MARGIN + side as u32 * (width + BETWEEN), TOP, width, height]
        });
        let height = sides[0][3].max(sides[1][3]).max(numbers.min(MOST_BADGES) as u32 * BADGE_PITCH);
        let mut picture = RgbImage::from_pixel(2 * (width + MARGIN) + BETWEEN, TOP + height + BETWEEN, PAPER);
        for ((pixels, [left, top, width, height]), name) in pair.iter().zip(sides).zip(["A", "B"]) {
            imageops::replace(&mut picture, &resized(pixels, width, height), left.into(), top.into());
            lettering::write(&mut picture, name, [left + width / 2, TOP / 2], INK);
        }
        Self { picture, sides }
    }

    /// The line lies outside the box, so that it hides nothing of it.
    pub fn outline(&mut self, side: usize, rect: Rect, line: u32, colour: Rgb<u8>) {
        let [x, y, w, h] = self.place(side, rect);
        let (left, top, across, down) = (x - line, y - line, w + 2 * line, h + 2 * line);
        for edge in
            [[left, top, across, line], [left, y + h, across, line], [left, top, line, down], [x + w, top, line, down]]
        {
            self.fill(edge, colour);
        }
    }

    /// Puts each number in the margin, with a dotted line to the top of its box.
    pub fn number(&mut self, side: usize, mut numbers: Vec<(usize, Rect, Rgb<u8>)>) {
        numbers.sort_by_key(|&(number, rect, _)| (self.place(side, rect)[1], number));
        let left = if side == 0 { (MARGIN - BADGE[0]) / 2 } else { self.picture.width() - MARGIN.midpoint(BADGE[0]) };
        let mut free = 0;
        for (at, &(number, rect, colour)) in numbers.iter().enumerate() {
            let [x, y, w, _] = self.place(side, rect);
            let lowest = self.picture.height().saturating_sub((numbers.len() - at) as u32 * BADGE_PITCH);
            let top = (y - BADGE[1] / 2).min(lowest).max(free);
            free = top + BADGE_PITCH;
            let middle = top + BADGE[1] / 2;
            let [from, to] = if side == 0 { [left + BADGE[0], x] } else { [left, x + w] };
            self.line([from, middle], [to, y - 2], 6, colour);
            self.fill([left, top, BADGE[0], BADGE[1]], colour);
            lettering::write(&mut self.picture, &number.to_string(), [left + BADGE[0] / 2, middle], Rgb([255; 3]));
        }
    }

    /// A line from a box on A to a box on B.
    pub fn join(&mut self, boxes: [Rect; 2], colour: Rgb<u8>) {
        let [a, b] = [0, 1].map(|side| self.place(side, boxes[side]));
        self.line([a[0] + a[2], a[1] + a[3] / 2], [b[0], b[1] + b[3] / 2], 2, colour);
    }

    pub fn hatch(&mut self, side: usize, rect: Rect, colour: Rgb<u8>) {
        let [left, top, width, height] = self.place(side, rect);
        for y in top..top + height {
            for x in (left..left + width).filter(|x| (x + y).is_multiple_of(8)) {
                self.fill([x, y, 1, 1], colour);
            }
        }
    }

    pub fn into_png(self) -> Result<Vec<u8>> {
        let mut png = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Adaptive);
        DynamicImage::from(self.picture)
            .write_with_encoder(encoder)
            .map_err(|error| Error::input(error.to_string()))?;
        Ok(png)
    }

    fn place(&self, side: usize, rect: Rect) -> [u32; 4] {
        let ([x, y, w, h], [left, top, width, height]) = (rect.xywh(), self.sides[side]);
        let [x, w] = [x, w].map(|share| (share * f64::from(width)) as u32);
        let [y, h] = [y, h].map(|share| (share * f64::from(height)) as u32);
        [left + x, top + y, w, h]
    }

    /// A dot at every `pitch` pixels.
    fn line(&mut self, from: [u32; 2], to: [u32; 2], pitch: usize, colour: Rgb<u8>) {
        let length = from[0].abs_diff(to[0]).max(from[1].abs_diff(to[1])).max(1);
        for step in (0..=length).step_by(pitch) {
            let [x, y] = [0, 1].map(|axis| (from[axis] * (length - step) + to[axis] * step) / length);
            self.fill([x, y, 2, if pitch > 2 { 2 } else { 1 }], colour);
        }
    }

    fn fill(&mut self, [x, y, w, h]: [u32; 4], colour: Rgb<u8>) {
        imageops::replace(&mut self.picture, &RgbImage::from_pixel(w, h, colour), x.into(), y.into());
    }
}

fn resized(pixels: &Pixels, width: u32, height: u32) -> RgbImage {
    let [across, down] = pixels.size.map(|length| length as u32);
    let samples = pixels.samples.as_slice();
    let resized = if pixels.channels == 3 {
        ImageBuffer::<Rgb<u8>, _>::from_raw(across, down, samples)
            .map(|all| imageops::resize(&all, width, height, imageops::Triangle))
    } else {
        let with_alpha = ImageBuffer::<Rgba<u8>, _>::from_raw(across, down, samples);
        with_alpha.map(|all| DynamicImage::from(imageops::resize(&all, width, height, imageops::Triangle)).into_rgb8())
    };
    resized.unwrap_or_default()
}
