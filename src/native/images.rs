//! Decodes a screenshot within limits, as a browser shows it: upright, and in sRGB.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, RgbImage, RgbaImage, metadata};
use moxcms::{ColorProfile, DataColorSpace, Layout, TransformOptions, curve_from_gamma};

use crate::dataset::Orientation;
use crate::error::{Error, Result};
use crate::model::Side;
use crate::picture::{Pixels, check_size, check_whole};

const MAX_DECODED_BYTES: u64 = 160_000_000;
/// The gamma by which a PNG says that it is sRGB.
const USUAL_GAMMA: f32 = 0.454_55;

/// Both screenshots of a pair. An error names the side.
pub fn pixels([a, b]: [&[u8]; 2]) -> Result<[Pixels; 2]> {
    let of = |side: Side, bytes| {
        let pixels = upright(bytes).and_then(|picture| {
            let size = [picture.width(), picture.height()];
            Pixels::new(in_eight_bits(picture).into_bytes(), size)
        });
        pixels.map_err(|error| error.at(format_args!("screenshot {}", side.letter())))
    };
    Ok([of(Side::A, a)?, of(Side::B, b)?])
}

pub fn picture_of(Pixels { samples, size, channels }: Pixels) -> DynamicImage {
    let [width, height] = size.map(|length| length as u32);
    match channels {
        3 => RgbImage::from_raw(width, height, samples).unwrap_or_default().into(),
        _ => RgbaImage::from_raw(width, height, samples).unwrap_or_default().into(),
    }
}

pub fn upright(bytes: &[u8]) -> Result<DynamicImage> {
    let mut picture = decode(bytes)?;
    let Orientation(exif) = Orientation::of(bytes);
    picture.apply_orientation(metadata::Orientation::from_exif(exif).unwrap_or(metadata::Orientation::NoTransforms));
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
    let format = image::guess_format(bytes).map_err(unreadable)?;
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    check_size(decoder.dimensions().into())?;
    if decoder.total_bytes() > MAX_DECODED_BYTES {
        return Err(too_large());
    }
    // A browser passes over a profile that it cannot read.
    let profile = match decoder.icc_profile() {
        Ok(Some(icc)) => ColorProfile::new_from_slice(&icc).ok(),
        _ if format == ImageFormat::Png => profile_of_gamma(bytes),
        _ => None,
    };
    let picture = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    check_whole(bytes)?;
    Ok(match profile {
        Some(profile) if profile.color_space == DataColorSpace::Rgb => in_srgb(in_eight_bits(picture), &profile),
        _ => picture,
    })
}

fn profile_of_gamma(file: &[u8]) -> Option<ColorProfile> {
    let gamma = png::Decoder::new(Cursor::new(file)).read_info().ok()?.info().gamma()?.into_value();
    if gamma <= 0.0 || (gamma / USUAL_GAMMA - 1.0).abs() < 0.05 {
        return None;
    }
    let curve = Some(curve_from_gamma(1.0 / gamma));
    let mut profile = ColorProfile::new_srgb();
    (profile.red_trc, profile.green_trc, profile.blue_trc) = (curve.clone(), curve.clone(), curve);
    profile.cicp = None;
    Some(profile)
}

fn in_eight_bits(picture: DynamicImage) -> DynamicImage {
    if picture.color().has_alpha() { picture.into_rgba8().into() } else { picture.into_rgb8().into() }
}

fn in_srgb(mut picture: DynamicImage, profile: &ColorProfile) -> DynamicImage {
    let (layout, samples): (Layout, &mut [u8]) = match &mut picture {
        DynamicImage::ImageRgb8(samples) => (Layout::Rgb, samples),
        DynamicImage::ImageRgba8(samples) => (Layout::Rgba, samples),
        _ => return picture,
    };
    if let Ok(transform) =
        profile.create_transform_8bit(layout, &ColorProfile::new_srgb(), layout, TransformOptions::default())
    {
        // In pieces, so that no second copy of the picture is held. The length is a multiple of both layouts.
        for piece in samples.chunks_mut(12 * 1024) {
            let _ = transform.transform(&Vec::from(&*piece), piece);
        }
    }
    picture
}
