//! Brings a screenshot to the common width. Each browser resizes in its own way, so this is not left to the decoder.

use super::WIDTH;
use super::plane::Plane;
use crate::error::{Error, Result};

/// Ten times a large phone's screenshot.
const MAX_PIXELS: u64 = 40_000_000;
/// It also bounds the height in points, so a very narrow picture is squeezed.
const MAX_SIDE: u32 = 32_768;
/// The weights of the pixels that make up one point add up to this.
const WHOLE: u32 = 256;

/// An upright, opaque screenshot as a decoder gives it: rows of red, green and blue, and perhaps a fourth value.
pub struct Pixels<'a> {
    samples: &'a [u8],
    size: [usize; 2],
    channels: usize,
}

/// To be asked before decoding.
pub fn check_size([width, height]: [u32; 2]) -> Result<()> {
    if u64::from(width) * u64::from(height) > MAX_PIXELS || width.max(height) > MAX_SIDE {
        return Err(Error::input("the image is over the limit of 40 megapixels, or 32,768 pixels a side"));
    }
    Ok(())
}

impl<'a> Pixels<'a> {
    pub fn new(samples: &'a [u8], size: [u32; 2]) -> Result<Self> {
        check_size(size)?;
        let size = size.map(|length| length as usize);
        match samples.len().checked_div(size[0] * size[1]) {
            Some(channels @ (3 | 4)) => Ok(Self { samples, size, channels }),
            _ => Err(Error::input("the image has no pixels")),
        }
    }

    /// Luma and the two chromas. Each point is the mean of the pixels that it covers.
    pub(super) fn shrunk(&self) -> [Plane; 3] {
        let ([width, height], stride) = (self.size, self.size[0] * self.channels);
        let rows = ((height * WIDTH + width / 2) / width).clamp(1, MAX_SIDE as usize);
        let columns: Vec<_> = (0..WIDTH).map(|x| coverage(x, WIDTH, width)).collect();
        let [mut luma, mut blueness, mut redness] = [(); 3].map(|()| vec![[0; WIDTH]; rows]);
        let mut sums = vec![0_u16; stride];
        for y in 0..rows {
            sums.fill(0);
            for (source, weight) in coverage(y, rows, height) {
                let (samples, weight) = (&self.samples[source * stride..][..stride], weight as u16);
                for at in 0..stride {
                    sums[at] += u16::from(samples[at]) * weight;
                }
            }
            for (x, column) in columns.iter().enumerate() {
                let (mut red, mut green, mut blue) = (0, 0, 0);
                for &(source, weight) in column {
                    let pixel = &sums[source * self.channels..][..3];
                    red += u32::from(pixel[0]) * weight;
                    green += u32::from(pixel[1]) * weight;
                    blue += u32::from(pixel[2]) * weight;
                }
                let (red, green, blue) = ((red >> 8) as i32, (green >> 8) as i32, (blue >> 8) as i32);
                // JPEG's coefficients, in 256ths.
                luma[y][x] = ((77 * red + 150 * green + 29 * blue + 0x8000) >> 16) as u8;
                blueness[y][x] = ((128 * blue - 43 * red - 85 * green + 0x80_7fff) >> 16) as u8;
                redness[y][x] = ((128 * red - 107 * green - 21 * blue + 0x80_7fff) >> 16) as u8;
            }
        }
        [luma, blueness, redness].map(Plane)
    }
}

/// The pixels under one of `points` equal parts of a length, each with its weight.
fn coverage(point: usize, points: usize, pixels: usize) -> Vec<(usize, u32)> {
    let (start, end) = (point * pixels, (point + 1) * pixels);
    let share_before = |pixel: usize| ((pixel * points).clamp(start, end) - start) as u32 * WHOLE / pixels as u32;
    (start / points..end.div_ceil(points)).map(|pixel| (pixel, share_before(pixel + 1) - share_before(pixel))).collect()
}
