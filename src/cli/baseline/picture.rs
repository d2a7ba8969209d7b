//! Decodes a screenshot, within limits, to the scale at which screenshots are compared.

use std::io::Cursor;

use image::imageops::FilterType;
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, Limits, Rgb, RgbImage};

use crate::error::{Error, Result};

/// A phone's width in points, so that a pixel here is the unit that designers work in.
const WIDTH: u32 = 390;
/// About ten screens. A longer capture is squeezed.
const MAX_HEIGHT: u32 = 8192;
/// Ten times a large phone's screenshot.
const MAX_PIXELS: u64 = 40_000_000;
const MAX_SIDE: u32 = 32_768;
const MAX_DECODED_BYTES: u64 = 4 * MAX_PIXELS;

pub fn decode(bytes: &[u8]) -> Result<RgbImage> {
    let unreadable = |error: ImageError| match error {
        ImageError::Limits(_) => too_large(),
        error => Error::input(format!("not a readable PNG, JPEG or WebP image ({error})")),
    };
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    let mut reader = ImageReader::new(Cursor::new(bytes));
    reader.set_format(image::guess_format(bytes).map_err(unreadable)?);
    reader.limits(limits);
    let decoder = reader.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS || decoder.total_bytes() > MAX_DECODED_BYTES {
        return Err(too_large());
    }
    let height = (f64::from(height) * f64::from(WIDTH) / f64::from(width)).round() as u32;
    let picture = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    Ok(on_white(&picture.resize_exact(WIDTH, height.clamp(1, MAX_HEIGHT), FilterType::Triangle)))
}

pub fn stretched(picture: &RgbImage, height: u32) -> RgbImage {
    DynamicImage::from(picture.clone()).resize_exact(picture.width(), height, FilterType::Triangle).into_rgb8()
}

fn too_large() -> Error {
    Error::input("the image is over the limit of 40 megapixels, 160 MB decoded, or 32,768 pixels a side")
}

/// What lies under a transparent pixel is not seen, and so is no difference.
fn on_white(picture: &DynamicImage) -> RgbImage {
    if !picture.color().has_alpha() {
        return picture.to_rgb8();
    }
    let picture = picture.to_rgba8();
    RgbImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [red, green, blue, alpha] = picture.get_pixel(x, y).0.map(u16::from);
        Rgb([red, green, blue].map(|value| (255 - (255 - value) * alpha / 255) as u8))
    })
}
