//! One picture of a review: A beside B, with a numbered box for each finding.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, Rgb, RgbImage, imageops};

use super::images;
use crate::error::{Error, Result};
use crate::model::Rect;
use crate::picture::make_opaque;
use crate::review::{PairReview, Status};

/// In pixels.
const WIDEST_SIDE: u32 = 780;
const HIGHEST_SIDE: u32 = 16_000;
const MARGIN: u32 = 28;
const LINE: u32 = 3;
/// The side of one dot of a digit.
const DOT: u32 = 4;

const PAPER: Rgb<u8> = Rgb([226, 228, 233]);
const WHITE: Rgb<u8> = Rgb([255; 3]);
const NEW: Rgb<u8> = Rgb([214, 0, 110]);
const ACCEPTED: Rgb<u8> = Rgb([105, 112, 125]);

/// Five rows of three dots each, with one octal digit for a row.
const DIGITS: [u16; 10] = [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
const SIDES: [u16; 2] = [0o25755, 0o65656];

pub fn marked_png(files: [&[u8]; 2], review: &PairReview) -> Result<Vec<u8>> {
    let mut pair = images::pixels(files)?;
    make_opaque(&mut pair);
    let width = (pair[0].size[0].max(pair[1].size[0]) as u32).clamp(WIDEST_SIDE / 2, WIDEST_SIDE);
    let sides = pair.map(|pixels| {
        let height = (pixels.size[1] as u64 * u64::from(width) / pixels.size[0] as u64).clamp(1, HIGHEST_SIDE.into());
        images::picture_of(pixels).thumbnail_exact(width, height as u32).into_rgb8()
    });
    let mut sheet =
        RgbImage::from_pixel(2 * width + 3 * MARGIN, sides[0].height().max(sides[1].height()) + 2 * MARGIN, PAPER);
    for (side, picture) in sides.iter().enumerate() {
        let left = MARGIN + side as u32 * (width + MARGIN);
        imageops::replace(&mut sheet, picture, left.into(), MARGIN.into());
        glyph(&mut sheet, [left + width / 2, DOT], SIDES[side], ACCEPTED);
        // The most important are drawn last, so that they lie on top.
        for (at, finding) in review.issues.iter().enumerate().rev() {
            if let Some(rect) = [finding.box_a, finding.box_b][side] {
                let colour = if finding.status == Status::New { NEW } else { ACCEPTED };
                numbered_box(&mut sheet, on_sheet(rect, left, picture), at + 1, colour);
            }
        }
    }
    let mut png = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Adaptive);
    DynamicImage::from(sheet).write_with_encoder(encoder).map_err(|error| Error::input(error.to_string()))?;
    Ok(png)
}

fn on_sheet(rect: Rect, left: u32, picture: &RgbImage) -> [u32; 4] {
    let [x, y, w, h] = rect.xywh();
    let (across, down) =
        (|x: f64| (x * f64::from(picture.width())) as u32, |y: f64| (y * f64::from(picture.height())) as u32);
    [left + across(x), MARGIN + down(y), across(w), down(h)]
}

/// The line and the number lie outside the box, so that they hide nothing of it.
fn numbered_box(sheet: &mut RgbImage, [x, y, w, h]: [u32; 4], number: usize, colour: Rgb<u8>) {
    let (left, top, across, down) = (x - LINE, y - LINE, w + 2 * LINE, h + 2 * LINE);
    for edge in
        [[left, top, across, LINE], [left, y + h, across, LINE], [left, top, LINE, down], [x + w, top, LINE, down]]
    {
        fill(sheet, edge, colour);
    }
    let (digits, top) = (number.to_string(), y - 7 * DOT);
    fill(sheet, [left, top, (4 * digits.len() as u32 + 1) * DOT, 7 * DOT], colour);
    for (digit, at) in digits.bytes().zip(0..) {
        glyph(sheet, [left + (4 * at + 1) * DOT, top + DOT], DIGITS[usize::from(digit - b'0')], WHITE);
    }
}

fn glyph(sheet: &mut RgbImage, [left, top]: [u32; 2], dots: u16, colour: Rgb<u8>) {
    for at in (0..15).filter(|at| dots >> (14 - at) & 1 == 1) {
        fill(sheet, [left + at % 3 * DOT, top + at / 3 * DOT, DOT, DOT], colour);
    }
}

fn fill(sheet: &mut RgbImage, [x, y, w, h]: [u32; 4], colour: Rgb<u8>) {
    imageops::replace(sheet, &RgbImage::from_pixel(w, h, colour), x.into(), y.into());
}
