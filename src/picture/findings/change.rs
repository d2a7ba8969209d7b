//! The kinds of difference, with their tags and their words.

use crate::model::{Side, Tag, key_of};
use crate::picture::area::Area;
use crate::picture::colour::Colour;
use crate::picture::elements::Kind;

const COLOUR: &str = "Color/Background";
const EXTRA: &str = "Extra Element";
const ICON: &str = "Icon/Nav";
const IMAGE: &str = "Image/Asset";
const LAYOUT: &str = "Spacing/Layout";
const MISSING: &str = "Missing Content";
const SEPARATOR: &str = "Separator";
const SHAPE: &str = "Shape/Size";
const TYPOGRAPHY: &str = "Typography";

/// Whether a finding can have this tag, under its name of today or an earlier one.
pub fn is_own_tag(tag: &Tag) -> bool {
    let all = [COLOUR, EXTRA, ICON, IMAGE, LAYOUT, MISSING, SEPARATOR, SHAPE, TYPOGRAPHY];
    all.iter().any(|own| key_of(own) == tag.key())
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Element(Kind),
    Button,
    Container,
    Background,
    /// Pixels that are of no element.
    Area,
}

/// Each array has A's value and B's. Lengths are in points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Only(Side),
    Colour([Colour; 2]),
    Drawing,
    Wording,
    LineBreaks,
    /// B's over A's, beyond what the whole pair differs by.
    Size(f32),
    Weight(f32),
    Width([f32; 2]),
    Height([f32; 2]),
    Corners([f32; 2]),
    Outline(Side),
    GapAbove([f32; 2]),
    /// To the right.
    Sideways(f32),
}

/// A difference, before repeats are put together.
#[derive(Clone, Debug)]
pub struct Draft {
    pub subject: Subject,
    pub areas: [Option<Area>; 2],
    pub change: Change,
    pub confidence: f32,
}

impl Draft {
    pub fn new(subject: Subject, areas: [Area; 2], change: Change, confidence: f32) -> Self {
        Self { subject, areas: areas.map(Some), change, confidence }
    }

    /// Where pixels must have changed if this is real. None for what moves whole, and for a container's faint tint.
    pub fn pixels(&self) -> Option<[Option<Area>; 2]> {
        let near =
            |place: fn(Area) -> [f32; 2]| Some(self.areas.map(|area| Some(Area::around(place(area?), [14.0; 2]))));
        match (self.subject, self.change) {
            (_, Change::GapAbove(_) | Change::Sideways(_)) => None,
            // With a letter more or less, each part of a line is still found nearby.
            (_, Change::Wording) if matches!(self.areas, [Some(a), Some(b)] if (3.0..12.0).contains(&(a.width() - b.width()).abs())) => {
                None
            }
            (Subject::Element(_), _) => Some(self.areas),
            (_, Change::Colour([a, b])) if a.contrast(b) < 32 => None,
            (_, Change::Height([a, b])) if (a - b).abs() > 16.0 => None,
            (_, Change::Corners(_)) => near(|area| [area.left + 2.0, area.top + 2.0]),
            (_, Change::Outline(_)) => near(|area| [area.left, area.centre()[1]]),
            (_, Change::Height(_)) => near(|area| [area.centre()[0], area.bottom]),
            _ => Some(self.areas),
        }
    }

    /// The tag of what has changed, and perhaps that of the thing that has.
    pub fn tags(&self) -> Vec<&'static str> {
        let of_subject = match self.subject {
            Subject::Element(Kind::Icon) => Some(ICON),
            Subject::Element(Kind::Picture) => Some(IMAGE),
            Subject::Element(Kind::Divider) => Some(SEPARATOR),
            _ => None,
        };
        let is_text = self.subject == Subject::Element(Kind::Text);
        let of_change = match self.change {
            Change::Only(Side::A) => MISSING,
            Change::Only(Side::B) => EXTRA,
            Change::Colour(_) => COLOUR,
            // A logo or a portrait is too large for an icon and too small for a picture, so people call it either.
            Change::Drawing
                if of_subject.is_some()
                    && self.areas.iter().flatten().any(|area| (28.0..64.0).contains(&area.shortest_side())) =>
            {
                return vec![IMAGE, ICON];
            }
            Change::Drawing => return of_subject.map_or(vec![COLOUR, SHAPE], |tag| vec![tag]),
            Change::Size(_) if is_text => return vec![TYPOGRAPHY, SHAPE],
            Change::Wording | Change::Weight(_) => TYPOGRAPHY,
            Change::Size(_) | Change::Width(_) | Change::Height(_) | Change::Corners(_) | Change::Outline(_) => SHAPE,
            Change::GapAbove(_) | Change::Sideways(_) => return vec![LAYOUT],
            Change::LineBreaks => return vec![LAYOUT, TYPOGRAPHY],
        };
        std::iter::once(of_change).chain(of_subject).collect()
    }

    pub fn sentence(&self) -> String {
        let thing = match self.subject {
            Subject::Element(Kind::Text) => "text",
            Subject::Element(Kind::Icon) => "icon",
            Subject::Element(Kind::Picture) => "picture",
            Subject::Element(Kind::Divider) => "divider",
            Subject::Button => "button",
            Subject::Container => "container",
            Subject::Background => "background",
            Subject::Area => "area",
        };
        let percent = |ratio: f32| ((ratio - 1.0).abs() * 100.0).round() as u32;
        let points = |lengths: [f32; 2]| lengths.map(|length| length.round() as i32);
        let measured = |lengths, how: &str| {
            let [a, b] = points(lengths);
            format!("This {thing} is {b} points {how} in B, not {a}.")
        };
        match self.change {
            Change::Only(side) => format!("Only {} has this {thing}.", side.letter()),
            Change::Colour([a, b]) => format!("This {thing} is {a} in A and {b} in B."),
            Change::Drawing if self.subject == Subject::Area => "This area looks different in B.".to_owned(),
            Change::Drawing => format!("This {thing} shows something else in B."),
            Change::LineBreaks => "This text breaks into lines at other words in B.".to_owned(),
            Change::Wording => "This text has other words, letters or line breaks in B.".to_owned(),
            Change::Size(ratio) => {
                format!("This {thing} is {}% {} in B.", percent(ratio), if ratio > 1.0 { "larger" } else { "smaller" })
            }
            Change::Weight(ratio) => {
                let (percent, how) = (percent(ratio), if ratio > 1.0 { "thicker" } else { "thinner" });
                format!("The strokes of this {thing} are {percent}% {how} in B.")
            }
            Change::Width(widths) => measured(widths, "wide"),
            Change::Height(heights) => measured(heights, "high"),
            Change::Corners(radii) => {
                let [a, b] = points(radii);
                format!("The corners of this {thing} have a radius of about {b} points in B, not {a}.")
            }
            Change::Outline(side) => format!("This {thing} has an outline only in {}.", side.letter()),
            Change::GapAbove(gaps) => {
                let [a, b] = points(gaps);
                format!("The gap above this {thing} is {b} points in B, not {a}.")
            }
            Change::Sideways(by) => {
                let way = if by > 0.0 { "right" } else { "left" };
                format!("This {thing} lies {} points further {way} in B.", by.abs().round() as u32)
            }
        }
    }
}

impl Change {
    /// Whether two elements have changed in the same way.
    pub fn is_like(self, other: Self) -> bool {
        let grows = |[a, b]: [f32; 2]| b > a;
        match (self, other) {
            (Self::Colour(ours), Self::Colour(theirs)) => (0..2).all(|side| ours[side].distance(theirs[side]) < 14.0),
            (Self::Size(ours), Self::Size(theirs)) | (Self::Weight(ours), Self::Weight(theirs)) => {
                (ours > 1.0) == (theirs > 1.0)
            }
            (Self::Width(ours), Self::Width(theirs))
            | (Self::Height(ours), Self::Height(theirs))
            | (Self::Corners(ours), Self::Corners(theirs)) => grows(ours) == grows(theirs),
            (Self::GapAbove([a, b]), Self::GapAbove([other_a, other_b])) => ((b - a) - (other_b - other_a)).abs() < 8.0,
            (Self::Sideways(ours), Self::Sideways(theirs)) => (ours - theirs).abs() < 8.0,
            _ => self == other,
        }
    }
}

/// A confidence for a measurement that has passed its limit. It is 40% of `most` at the limit, and rises towards `most`.
pub fn beyond(value: f32, limit: f32, most: f32) -> Option<f32> {
    if value > limit { Some(most * (1.0 - 0.6 * (limit / value).powi(2))) } else { None }
}
