//! Where two screenshots of one width differ. The constants come from how screens are designed, not from a score.

use std::collections::BTreeMap;

use image::imageops::FilterType;
use image::{DynamicImage, GrayImage, Luma, RgbImage};
use imageproc::distance_transform::Norm;
use imageproc::morphology::dilate;
use imageproc::region_labelling::{Connectivity, connected_components};

use crate::model::{Issue, Rect, Tag};
use crate::native::images::picture_of;
use crate::picture::{Pixels, WIDTH, make_opaque};

/// A tenth of a channel's range: above what compression and resampling leave behind.
const THRESHOLD: u8 = 25;
/// Changes up to twice this far apart are one region. Layouts keep 8 points between separate elements.
const REACH: u8 = 4;
/// A change smaller than 4 by 4 points is a speck.
const FEWEST_PIXELS: u32 = 16;
/// A region has confidence one half when it differs as much as a 24-point icon at half contrast.
const HALF_CONFIDENCE: f64 = 24.0 * 24.0 * 128.0;
/// As many as the grid control has cells, so that the baseline never outbids it by volume.
const MOST_REGIONS: usize = 32;

/// About ten screens. A longer capture is squeezed.
const MAX_HEIGHT: u32 = 8192;

/// To a phone's width in points.
pub fn scaled(mut pair: [Pixels; 2]) -> [RgbImage; 2] {
    make_opaque(&mut pair);
    pair.map(picture_of).map(|picture| {
        let height = (f64::from(picture.height()) * WIDTH as f64 / f64::from(picture.width())).round() as u32;
        picture.resize_exact(WIDTH as u32, height.clamp(1, MAX_HEIGHT), FilterType::Triangle).into_rgb8()
    })
}

fn stretched(picture: &RgbImage, height: u32) -> RgbImage {
    DynamicImage::from(picture.clone()).resize_exact(picture.width(), height, FilterType::Triangle).into_rgb8()
}

/// An issue with all of `tags` for each region that differs, the strongest first.
pub fn issues(a: &RgbImage, b: &RgbImage, tags: &[Tag]) -> Vec<Issue> {
    let (changes, heights) = aligned_changes(a, b);
    let mut regions = regions(&changes);
    regions.retain(|region| region.pixels >= FEWEST_PIXELS);
    regions.sort_by_key(|region| std::cmp::Reverse(region.strength));
    let issue = |region: &Region| Issue {
        tags: tags.to_vec(),
        boxes: heights.map(|height| region.rect(changes.width(), height)),
        note: None,
        confidence: Some(rounded(region.strength as f64 / (region.strength as f64 + HALF_CONFIDENCE))),
    };
    regions.iter().take(MOST_REGIONS).map(issue).collect()
}

/// A B of another shape either has more room for the same layout or stretches it. The reading under which fewer pixels
/// change is taken. Also gives the heights that A and B have in that reading.
fn aligned_changes(a: &RgbImage, b: &RgbImage) -> (GrayImage, [u32; 2]) {
    let from_top = (changes(a, b), [a.height(), b.height()]);
    if a.height() == b.height() {
        return from_top;
    }
    let count = |changes: &GrayImage| changes.as_raw().iter().filter(|&&change| change > 0).count();
    let in_proportion = (changes(a, &stretched(b, a.height())), [a.height(); 2]);
    if count(&in_proportion.0) < count(&from_top.0) { in_proportion } else { from_top }
}

/// Each pixel's largest difference in any channel, or 0 under the threshold.
fn changes(a: &RgbImage, b: &RgbImage) -> GrayImage {
    // The shorter picture's last row continues, so that empty room is no change but content in it is.
    let pixel = |picture: &RgbImage, x, y: u32| picture.get_pixel(x, y.min(picture.height() - 1)).0;
    GrayImage::from_fn(a.width(), a.height().max(b.height()), |x, y| {
        let (a, b) = (pixel(a, x, y), pixel(b, x, y));
        let change = a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]));
        Luma([if change > THRESHOLD { change } else { 0 }])
    })
}

/// Changed pixels that lie together. The far edges are exclusive.
struct Region {
    left: u32,
    top: u32,
    right: u32,
    bottom: u32,
    pixels: u32,
    /// The sum of the pixels' differences.
    strength: u64,
}

fn regions(changes: &GrayImage) -> Vec<Region> {
    let labels = connected_components(&dilate(changes, Norm::LInf, REACH), Connectivity::Eight, Luma([0]));
    let mut regions = BTreeMap::new();
    for (x, y, &Luma([change])) in changes.enumerate_pixels().filter(|(.., change)| change[0] > 0) {
        let first = Region { left: x, top: y, right: x, bottom: y, pixels: 0, strength: 0 };
        let region = regions.entry(labels.get_pixel(x, y)[0]).or_insert(first);
        (region.left, region.right, region.bottom) = (region.left.min(x), region.right.max(x + 1), y + 1);
        region.pixels += 1;
        region.strength += u64::from(change);
    }
    regions.into_values().collect()
}

impl Region {
    /// `None` where the region lies below the end of a picture of this size.
    fn rect(&self, width: u32, height: u32) -> Option<Rect> {
        let across = |x: u32| rounded(f64::from(x) / f64::from(width));
        let down = |y: u32| rounded(f64::from(y.min(height)) / f64::from(height));
        let (x, y) = (across(self.left), down(self.top));
        Rect::new([x, y, rounded(across(self.right) - x), rounded(down(self.bottom) - y)]).ok()
    }
}

/// Finer than a pixel, and short in a file.
fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

    /// A white screen, 100 wide, with grey blocks: left, top, width, height and shade.
    fn screen(height: u32, blocks: &[[u32; 5]]) -> RgbImage {
        RgbImage::from_fn(100, height, |x, y| {
            let covers =
                |[left, top, w, h, _]: &&[u32; 5]| (*left..left + w).contains(&x) && (*top..top + h).contains(&y);
            Rgb([blocks.iter().find(covers).map_or(255, |block| block[4] as u8); 3])
        })
    }

    fn boxes(a: &RgbImage, b: &RgbImage) -> Vec<[Option<[f64; 4]>; 2]> {
        issues(a, b, &[]).iter().map(|issue| issue.boxes.map(|rect| rect.map(Rect::xywh))).collect()
    }

    #[test]
    fn specks_and_faint_changes_are_no_issue() {
        assert!(boxes(&screen(200, &[]), &screen(200, &[[10, 10, 3, 3, 0], [40, 40, 50, 50, 240]])).is_empty());
    }

    #[test]
    fn near_changes_merge_and_the_strongest_comes_first() {
        let b = screen(200, &[[10, 10, 10, 10, 200], [10, 100, 10, 20, 0], [26, 100, 14, 20, 0]]);
        assert_eq!(boxes(&screen(200, &[]), &b), [[Some([0.1, 0.5, 0.3, 0.1]); 2], [Some([0.1, 0.05, 0.1, 0.05]); 2]]);
    }

    #[test]
    fn a_taller_screen_is_compared_from_the_top_and_boxed_in_its_own_fractions() {
        let header = [0, 20, 100, 60, 0];
        let b = screen(250, &[header, [10, 100, 20, 20, 0], [10, 220, 20, 10, 0]]);
        assert_eq!(
            boxes(&screen(200, &[header]), &b),
            [[Some([0.1, 0.5, 0.2, 0.1]), Some([0.1, 0.4, 0.2, 0.08])], [None, Some([0.1, 0.88, 0.2, 0.04])]]
        );
    }

    #[test]
    fn a_stretched_screen_is_compared_in_proportion() {
        let b = screen(400, &[[0, 200, 100, 200, 150], [10, 40, 20, 40, 150]]);
        assert_eq!(boxes(&screen(200, &[[0, 100, 100, 100, 150]]), &b), [[Some([0.1, 0.1, 0.2, 0.1]); 2]]);
    }
}
