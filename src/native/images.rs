//! Decodes a screenshot, within limits, upright and on white, to the scale at which screenshots are compared.

use std::io::Cursor;

use image::imageops::FilterType;
use image::{ColorType, DynamicImage, ImageDecoder, ImageError, ImageReader, Limits, RgbImage, metadata};

use crate::dataset::Orientation;
use crate::error::{Error, Result};
use crate::picture::{Picture, Pixels, WIDTH, check_size};

/// About ten screens. For the pixel diff, a longer capture is squeezed.
const MAX_HEIGHT: u32 = 8192;
const MAX_DECODED_BYTES: u64 = 160_000_000;

pub fn for_aligning(bytes: &[u8]) -> Result<Picture> {
    let mut decoded = on_white(bytes)?;
    turn(&mut decoded, Orientation::of(bytes));
    if !matches!(decoded.color(), ColorType::Rgb8 | ColorType::Rgba8) {
        decoded = decoded.into_rgb8().into();
    }
    Ok(Picture::new(&Pixels::new(decoded.as_bytes(), [decoded.width(), decoded.height()])?))
}

/// To a phone's width in points.
pub fn scaled(bytes: &[u8]) -> Result<RgbImage> {
    let (decoded, orientation) = (on_white(bytes)?, Orientation::of(bytes));
    let [width, height] = orientation.turn([decoded.width(), decoded.height()]);
    let height = (f64::from(height) * WIDTH as f64 / f64::from(width)).round() as u32;
    // Turning makes a copy, so it comes after shrinking.
    let [width, height] = orientation.turn([WIDTH as u32, height.clamp(1, MAX_HEIGHT)]);
    let mut picture = decoded.resize_exact(width, height, FilterType::Triangle);
    turn(&mut picture, orientation);
    Ok(picture.into_rgb8())
}

pub fn upright(bytes: &[u8]) -> Result<DynamicImage> {
    let mut picture = decode(bytes)?;
    turn(&mut picture, Orientation::of(bytes));
    Ok(picture)
}

fn on_white(bytes: &[u8]) -> Result<DynamicImage> {
    let mut picture = decode(bytes)?;
    put_on_white(&mut picture);
    Ok(picture)
}

fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    let too_large = || Error::input("the image is over the limit of 40 megapixels, or 160 MB decoded");
    let unreadable = |error: ImageError| match error {
        ImageError::Limits(_) => too_large(),
        error => Error::input(format!("not a readable PNG, JPEG, WebP, GIF or BMP image ({error})")),
    };
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    let mut reader = ImageReader::new(Cursor::new(bytes));
    reader.set_format(image::guess_format(bytes).map_err(unreadable)?);
    reader.limits(limits);
    let decoder = reader.into_decoder().map_err(unreadable)?;
    check_size(decoder.dimensions().into())?;
    if decoder.total_bytes() > MAX_DECODED_BYTES {
        return Err(too_large());
    }
    DynamicImage::from_decoder(decoder).map_err(unreadable)
}

fn turn(picture: &mut DynamicImage, Orientation(exif): Orientation) {
    picture.apply_orientation(metadata::Orientation::from_exif(exif).unwrap_or(metadata::Orientation::NoTransforms));
}

pub fn stretched(picture: &RgbImage, height: u32) -> RgbImage {
    DynamicImage::from(picture.clone()).resize_exact(picture.width(), height, FilterType::Triangle).into_rgb8()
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
