//! From two decoded screenshots to their elements, the matches between those, and what differs. No score depends on it.
//!
//! Both are first brought to one width, so that lengths are in a phone's points.

mod alignment;
mod area;
mod colour;
mod elements;
mod findings;
mod look;
mod matching;
mod pixels;
mod raster;
#[cfg(all(test, not(target_family = "wasm")))]
mod tests;
mod writing;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub use self::alignment::Alignment;
pub use self::area::Area;
use self::elements::Screen;
pub use self::findings::{Finding, is_own_tag};
use self::matching::Matching;
pub use self::pixels::{Pixels, check_size, check_whole, make_opaque};
use self::raster::Raster;
use crate::error::Error;
use crate::model::Rect;

/// A phone's width in points, which are the unit that designers work in.
pub const WIDTH: usize = 390;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    pub alignment: Rc<Alignment>,
    /// The surest first.
    pub findings: Vec<Finding>,
}

/// `None` if the screenshots show different screens.
pub fn diff(pair: [Pixels; 2]) -> Option<Diff> {
    let mut screens = Raster::pair(pair).map(Screen::new);
    let matching = Matching::new(&mut screens);
    if !matching.is_of_one_screen(&screens) {
        return None;
    }
    Some(Diff {
        alignment: Alignment::new(&screens, &matching).into(),
        findings: findings::findings(&screens, &matching),
    })
}

pub fn different_screens() -> Error {
    Error::input("the screenshots show different screens: too few of their elements correspond")
}

/// A `Result` of what [`diff`] gives, as the page's first module reads it.
#[cfg(feature = "pictures")]
#[must_use]
pub fn encoded_diff([a, b]: [(Vec<u8>, [u32; 2]); 2]) -> Vec<u8> {
    let outcome = Pixels::new(a.0, a.1).and_then(|a| Ok(diff([a, Pixels::new(b.0, b.1)?])));
    postcard::to_allocvec(&outcome).unwrap_or_default()
}

/// To four decimals, which is finer than a pixel and short in a file.
fn fractions(area: Area, whole: Area) -> Option<Rect> {
    let steps = |length: f32, of: f32| (f64::from(length / of).clamp(0.0, 1.0) * 1e4).round();
    let [left, right] = [area.left, area.right].map(|x| steps(x, whole.right));
    let [top, bottom] = [area.top, area.bottom].map(|y| steps(y, whole.bottom));
    Rect::new([left, top, right - left, bottom - top].map(|steps| steps / 1e4)).ok()
}
