//! What a comparison takes and gives.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::alignment::Alignment;
use crate::model::{Rect, Side};

/// A difference that is just at its tolerance has this confidence.
pub const LEAST_CONFIDENCE: f64 = 0.35;
/// One that is at about three quarters of its tolerance has this. Those are counted, though they are not listed.
pub const NEARLY: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// The width of the design in CSS pixels. Without it, that is estimated from A.
    pub width: Option<u32>,
    /// Below the default, this adds the differences that are within their tolerance.
    pub least_confidence: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self { width: None, least_confidence: LEAST_CONFIDENCE }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    pub alignment: Rc<Alignment>,
    /// The surest come first.
    pub findings: Vec<Finding>,
    /// How many more there would be from a confidence of [`NEARLY`].
    pub near_misses: usize,
    /// The width of the design in CSS pixels, as given or estimated. The notes state their lengths in this unit.
    pub width: u32,
    /// It is 1 for equal screens and falls towards 0. It does not depend on the least confidence.
    pub closeness: f64,
    /// The share of the two screenshots that lies in the exemptions.
    pub not_compared: f64,
    pub exemptions: Vec<Exemption>,
    /// The elements and containers of A and of B.
    pub elements: [Vec<Found>; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// One or two of the benchmark's tags.
    pub tags: Vec<String>,
    pub note: String,
    /// A's and B's.
    pub boxes: [Option<Rect>; 2],
    pub confidence: f64,
}

/// A part of one screenshot that was not compared.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exemption {
    pub side: Side,
    pub rect: Rect,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reason {
    /// The status bar, or the system's navigation bar.
    SystemBar,
    /// A device's frame, a margin around the screen, or a gallery's footer.
    Frame,
    /// The other screen is a little shorter or narrower, and does not show this part.
    OutOfView,
}

/// An element or a container, for a drawing of what the comparison saw.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Found {
    pub rect: Rect,
    pub kind: FoundKind,
    pub is_matched: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum FoundKind {
    Text,
    Icon,
    Picture,
    Divider,
    Container,
}
