//! From two decoded screenshots to their elements, the matches between those, and what differs. No score depends on it.
//!
//! Both are first brought to one width, so that lengths are in *points*: the design's CSS pixels.

mod alignment;
mod area;
mod checks;
mod colour;
mod elements;
mod findings;
mod look;
mod matching;
mod outcome;
mod pixels;
mod raster;
#[cfg(all(test, not(target_family = "wasm")))]
mod tests;
mod unit;
mod writing;

pub use self::alignment::Alignment;
pub use self::area::Area;
use self::checks::Pair;
use self::elements::Screen;
use self::findings::Findings;
pub use self::findings::is_own_tag;
use self::matching::Matching;
#[allow(unused_imports, reason = "each shell uses a part of these")]
pub use self::outcome::{Diff, Exemption, Finding, Found, FoundKind, LEAST_CONFIDENCE, Options, Reason};
pub use self::pixels::{Pixels, check_size, check_whole, make_opaque};
use self::raster::Raster;
use crate::error::Error;
use crate::model::{Rect, Side};

/// A phone's width in points, which are the unit that designers work in.
pub const WIDTH: usize = 390;

/// `None` if the screenshots show different screens. Transparent screenshots are left on their backdrop.
pub fn diff(pair: &mut [Pixels; 2], options: Options) -> Option<Diff> {
    make_opaque(pair);
    let mut screens = Screen::pair(Raster::pair(pair, options.width));
    let matching = Matching::new(&mut screens);
    if !matching.is_of_one_screen(&screens) {
        return None;
    }
    let compared = Pair::new(pair, &screens, &matching);
    let Findings { listed: findings, near_misses, closeness } =
        findings::findings(&compared, options.least_confidence as f32);
    let exemptions = exemptions(&compared);
    let shares =
        exemptions.iter().map(|exemption| exemption.rect.xywh()).map(|[.., width, height]| width * height / 2.0);
    Some(Diff {
        alignment: Alignment::new(&screens, &matching).into(),
        findings,
        near_misses,
        width: screens[0].frame.width().round() as u32,
        closeness,
        not_compared: (shares.fold(0.0, |sum, share| sum + share).min(1.0) * 1e3).round() / 1e3,
        exemptions,
        elements: [0, 1].map(|side| matching.found(&screens, side)),
    })
}

fn exemptions(pair: &Pair) -> Vec<Exemption> {
    let mut exemptions = Vec::new();
    for side in Side::BOTH {
        let whole = pair.screens[side as usize].raster.whole();
        for &(area, reason) in &pair.extent.exempt[side as usize] {
            exemptions.extend(fractions(area, whole).map(|rect| Exemption { side, rect, reason }));
        }
    }
    exemptions
}

pub fn different_screens() -> Error {
    Error::input("the screenshots show different screens: too few of their elements correspond")
}

/// A `Result` of what [`diff`] gives, as the page's first module reads it.
#[cfg(feature = "pictures")]
#[must_use]
pub fn encoded_diff([a, b]: [(Vec<u8>, [u32; 2]); 2]) -> Vec<u8> {
    let outcome = Pixels::new(a.0, a.1).and_then(|a| Ok(diff(&mut [a, Pixels::new(b.0, b.1)?], Options::default())));
    postcard::to_allocvec(&outcome).unwrap_or_default()
}

/// To four decimals, which is finer than a pixel and short in a file.
fn fractions(area: Area, whole: Area) -> Option<Rect> {
    let steps = |length: f32, of: f32| (f64::from(length / of).clamp(0.0, 1.0) * 1e4).round();
    let [left, right] = [area.left, area.right].map(|x| steps(x, whole.right));
    let [top, bottom] = [area.top, area.bottom].map(|y| steps(y, whole.bottom));
    Rect::new([left, top, right - left, bottom - top].map(|steps| steps / 1e4)).ok()
}

fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<f32> = values.filter(|value| value.is_finite()).collect();
    crate::sorting::sort_by(&mut values, f32::total_cmp);
    values.get(values.len() / 2).copied()
}
