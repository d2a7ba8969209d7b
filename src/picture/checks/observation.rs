//! What a check gives: a kind of difference and a measurement. Whether it matters is decided in `findings`.

use crate::model::Side;
use crate::picture::area::Area;
use crate::picture::colour::Colour;
use crate::picture::elements::Kind;

#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub subject: Subject,
    /// A's and B's. At least one is given.
    pub areas: [Option<Area>; 2],
    pub change: Change,
    pub measure: Measure,
    /// It is 0 where the two sides agree. Its unit is that of the measure.
    pub amount: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Element(Kind),
    /// A part of an element, which is too little to say what that is.
    Piece,
    Button,
    Container,
    Background,
    /// Pixels that belong to no element.
    Area,
    AllText,
    Screen,
}

/// Each array has A's value and B's. Lengths are in the design's CSS pixels, and a ratio is B's value over A's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Only(Side),
    /// This side has nothing on a thing that both sides have.
    Empty(Side),
    /// This side goes on past an edge of the other, with this many whole elements.
    Beyond(Side, Edge, usize),
    /// Something lies over a part of it, and over more on this side.
    Hidden(Side),
    /// The side of B's screen cuts a part off.
    CutOff,
    Colour([Colour; 2]),
    /// Only this side has a fill that differs from the ground.
    Filled(Side, Colour),
    /// A gradient or a shadow differs. These are the colours at one place.
    Shading([Colour; 2]),
    /// The colours differ, but one side has no single colour to name.
    Colours,
    /// The pixels differ, and no check can say how.
    Look,
    /// The same along the edge of a container.
    Rim,
    /// It holds the ratio of the texts' lengths.
    Wording(f32),
    Letters,
    Typeface,
    /// Only on this side do the letters lean.
    Italic(Side),
    LineBreaks,
    Size(f32),
    /// Letters of one height take other room.
    Stretch(f32),
    Weight(f32),
    Width([f32; 2]),
    Height([f32; 2]),
    Corners([f32; 2]),
    Outline([Option<Colour>; 2]),
    /// Only this side has a line along the upper or lower edge.
    Border(Side),
    GapAbove([f32; 2]),
    Rightwards(f32),
    Downwards(f32),
}

impl Change {
    /// Whether it is about the shape of a thing, and not about its colour or its place.
    pub fn is_about_form(self) -> bool {
        use Change::{Letters, LineBreaks, Look, Size, Typeface, Weight, Wording};
        matches!(self, Look | Wording(_) | Letters | Typeface | LineBreaks | Size(_) | Weight(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edge {
    Top,
    Bottom,
}

/// Each has one row in the table of tolerances. A distance of colours is by CIE94,
/// and a ratio is given as its logarithm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    /// The side of a square as large as an element that only one side has, in pixels. A faint element counts less.
    Presence,
    /// The same, where the other side has something else in its place: away from text, and at a text.
    Part,
    TextPart,
    /// How much more one side shows of the height of a thing that is partly hidden, in pixels.
    Hidden,
    /// The contrast of a divider that only one side has.
    LinePresence,
    /// The distance in colour between a container that only one side has and what the other shows there.
    FillPresence,
    /// The number of whole elements that lie beyond the other side's edge, or that it cuts.
    Lost,
    /// The ratio of the screens' heights.
    Length,
    /// The ratio of the sizes of everything.
    Zoom,
    /// How much the right margin has changed with those sizes, in pixels.
    Margin,
    /// The distances between two flat fills, two gradients, the mean colours of drawings,
    /// and the inks of strokes and lines.
    Fill,
    Gradient,
    Tint,
    Ink,
    LineInk,
    /// How much more ink a far thicker line has, as the distance of colours over one pixel.
    LineWeight,
    /// How far the hue of a part of a text is from all hues of its counterpart. It is 1 between red and black.
    Hue,
    /// The cost of reading side by side the few letters that agree least, in a line and in a paragraph.
    Words,
    Phrase,
    /// How much more the worst place of a line differs than its usual place does.
    Letter,
    /// How much the usual place of a line differs, in one text and in the usual text.
    Lettering,
    Typeface,
    /// How much further the letters lean for each step up.
    Slant,
    /// It is 1 for a paragraph that breaks at other words, and half of that on a phone of another width.
    Breaks,
    /// The ratios of one text's size, of all text's size and width, and of the thickness of strokes.
    TextSize,
    AllTextSize,
    AllTextWidth,
    TextWeight,
    /// How much two shapes differ, from 0 to about 1. A glyph is so small that it may be a letter.
    Icon,
    Glyph,
    Picture,
    /// The ratio of the thickness of an icon's strokes.
    IconWeight,
    /// The ratio of the sizes of an icon or a picture.
    DrawingSize,
    /// Differences of lengths in pixels. That of a long length counts less.
    Height,
    Width,
    TextWidth,
    Radius,
    Gap,
    FirstGap,
    Shift,
    /// The distance between two outlines' colours, or between an outline and its absence.
    Outline,
    /// The contrast of the pixels that nothing explains, times the root of their extent: on the ground,
    /// and in an element.
    Ground,
    Detail,
}

/// What was measured of one thing, before the thing is named.
#[derive(Clone, Copy)]
pub struct Measured(pub Change, pub Measure, pub f32);

impl Measured {
    pub fn of(self, subject: Subject, areas: [Area; 2]) -> Observation {
        self.at(subject, areas.map(Some))
    }

    pub fn only_on(self, side: Side, subject: Subject, area: Area) -> Observation {
        let mut areas = [None; 2];
        areas[side as usize] = Some(area);
        self.at(subject, areas)
    }

    pub fn at(self, subject: Subject, areas: [Option<Area>; 2]) -> Observation {
        let Self(change, measure, amount) = self;
        Observation { subject, areas, change, measure, amount: amount.max(0.0) }
    }
}

/// How far a ratio is from 1, the same for its inverse.
pub fn off(ratio: f32) -> f32 {
    ratio.ln().abs()
}
