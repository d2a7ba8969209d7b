//! Decodes a screenshot, within limits, upright and on white, to the scale at which screenshots are compared.

use std::io::Cursor;

use image::imageops::FilterType;
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, Limits, RgbImage, metadata};

use crate::dataset::Orientation;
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
    let orientation = Orientation::of(bytes);
    let [width, height] = orientation.turn(decoder.dimensions().into());
    if u64::from(width) * u64::from(height) > MAX_PIXELS || decoder.total_bytes() > MAX_DECODED_BYTES {
        return Err(too_large());
    }
    let height = (f64::from(height) * f64::from(WIDTH) / f64::from(width)).round() as u32;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    put_on_white(&mut picture);
    // Turning makes a copy, so it comes after shrinking.
    let [width, height] = orientation.turn([WIDTH, height.clamp(1, MAX_HEIGHT)]);
    picture = picture.resize_exact(width, height, FilterType::Triangle);
    picture.apply_orientation(
        metadata::Orientation::from_exif(orientation.0).unwrap_or(metadata::Orientation::NoTransforms),
    );
    Ok(picture.into_rgb8())
}

pub fn stretched(picture: &RgbImage, height: u32) -> RgbImage {
    DynamicImage::from(picture.clone()).resize_exact(picture.width(), height, FilterType::Triangle).into_rgb8()
}

fn too_large() -> Error {
    Error::input("the image is over the limit of 40 megapixels, 160 MB decoded, or 32,768 pixels a side")
}

/// What lies under a transparent pixel is not seen, and so is no difference. Scaling would mix it into its neighbours.
fn put_on_white(picture: &mut DynamicImage) {
    match picture {
        DynamicImage::ImageLumaA8(samples) => blend(samples, 2, u8::MAX),
        DynamicImage::ImageRgba8(samples) => blend(samples, 4, u8::MAX),
        DynamicImage::ImageLumaA16(samples) => blend(samples, 2, u16::MAX),
        DynamicImage::ImageRgba16(samples) => blend(samples, 4, u16::MAX),
        _ => {}
    }
}

/// The last of each pixel's `channels` is its alpha.
fn blend<Sample: Copy + Into<u32> + TryFrom<u32>>(samples: &mut [Sample], channels: usize, white: Sample) {
    let full = white.into();
    for pixel in samples.chunks_exact_mut(channels) {
        let alpha = std::mem::replace(&mut pixel[channels - 1], white).into();
        if alpha < full {
            for sample in pixel {
                *sample = Sample::try_from(full - (full - (*sample).into()) * alpha / full).unwrap_or(white);
            }
        }
    }
}
