//! The tags and the words of a finding.

use super::repeats::Gathered;
use super::whereabouts::name;
use crate::model::{Side, Tag, key_of};
use crate::picture::checks::{Change, Edge, Observation, Subject, off};
use crate::picture::elements::{Kind, Screen};

const COLOUR: &str = "Color/Background";
const EXTRA: &str = "Extra Element";
const ICON: &str = "Icon/Nav";
const IMAGE: &str = "Image/Asset";
const LAYOUT: &str = "Spacing/Layout";
const MISSING: &str = "Missing Content";
const SEPARATOR: &str = "Separator";
const SHAPE: &str = "Shape/Size";
const TYPOGRAPHY: &str = "Typography";

/// In points. A logo or a portrait is too large for an icon and too small for a picture, so people call it either.
const LOGO_SIZES: std::ops::Range<f32> = 28.0..64.0;
/// A text whose length has changed by this ratio has lost or gained something.
const OTHER_LENGTH: f32 = 1.15;

/// Whether a finding can have this tag, under its name of today or an earlier one.
pub fn is_own_tag(tag: &Tag) -> bool {
    let all = [COLOUR, EXTRA, ICON, IMAGE, LAYOUT, MISSING, SEPARATOR, SHAPE, TYPOGRAPHY];
    all.iter().any(|own| key_of(own) == tag.key())
}

/// One or two: what has changed, and then what else has, or the kind of thing.
pub fn tags(Gathered { first, second, .. }: &Gathered) -> Vec<String> {
    let mut tags = tags_of(first);
    if let Some(other) = second.as_ref().map(|second| tags_of(second)[0]).filter(|other| !tags.contains(other)) {
        tags.insert(1, other);
    }
    tags.into_iter().take(2).map(str::to_owned).collect()
}

fn tags_of(observation: &Observation) -> Vec<&'static str> {
    let of_subject = match observation.subject {
        Subject::Element(Kind::Icon) => Some(ICON),
        Subject::Element(Kind::Picture) => Some(IMAGE),
        Subject::Element(Kind::Divider) => Some(SEPARATOR),
        _ => None,
    };
    let is_text = matches!(observation.subject, Subject::Element(Kind::Text) | Subject::AllText);
    let is_logo = observation.areas.iter().flatten().any(|area| LOGO_SIZES.contains(&area.shortest_side()));
    let with_subject = |tag| std::iter::once(tag).chain(of_subject).collect();
    match observation.change {
        Change::Only(Side::A) | Change::Beyond(Side::A, ..) | Change::Empty(Side::B) => with_subject(MISSING),
        Change::Only(Side::B) | Change::Beyond(Side::B, ..) | Change::Empty(Side::A) => with_subject(EXTRA),
        Change::Wording(length) if length < 1.0 / OTHER_LENGTH => vec![TYPOGRAPHY, MISSING],
        Change::Wording(length) if length > OTHER_LENGTH => vec![TYPOGRAPHY, EXTRA],
        Change::Colour(_) | Change::Filled(..) | Change::Shading(_) | Change::Colours => with_subject(COLOUR),
        Change::Look if is_text => vec![TYPOGRAPHY],
        Change::Look if of_subject == Some(ICON) && is_logo => vec![ICON, IMAGE],
        Change::Look if of_subject == Some(IMAGE) && is_logo => vec![IMAGE, ICON],
        Change::Look => of_subject.map_or(vec![COLOUR, SHAPE], |tag| vec![tag]),
        Change::Rim => vec![SHAPE, SEPARATOR],
        Change::Border(_) => vec![SEPARATOR, SHAPE],
        Change::Outline([Some(_), Some(_)]) => vec![COLOUR, SHAPE],
        Change::Width(_) if is_text => vec![LAYOUT, TYPOGRAPHY],
        Change::Size(_) if is_text => vec![TYPOGRAPHY, SHAPE],
        Change::Weight(_) if !is_text => with_subject(SHAPE),
        Change::Wording(_)
        | Change::Letters
        | Change::Typeface
        | Change::Italic(_)
        | Change::Stretch(_)
        | Change::Weight(_) => {
            vec![TYPOGRAPHY]
        }
        Change::Size(_) | Change::Width(_) | Change::Height(_) | Change::Corners(_) | Change::Outline(_) => {
            with_subject(SHAPE)
        }
        Change::GapAbove(_) | Change::Rightwards(_) | Change::Downwards(_) | Change::CutOff | Change::Hidden(_) => {
            vec![LAYOUT]
        }
        Change::LineBreaks => vec![LAYOUT, TYPOGRAPHY],
    }
}

pub fn note(screens: &[Screen; 2], Gathered { first, second, count, .. }: &Gathered) -> String {
    let mut sentences = vec![sentence(first, &name(screens, first))];
    sentences.extend(second.map(|second| sentence(&second, "it")));
    if *count > 1 {
        sentences.push(format!("the box holds {} more like it", count - 1));
    }
    let finished = |sentence: &String| {
        let mut letters = sentence.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect::<String>()
    };
    sentences.iter().map(finished).collect::<Vec<_>>().join(" ")
}

fn sentence(observation: &Observation, thing: &str) -> String {
    let percent = |ratio: f32| ((ratio - 1.0).abs() * 100.0).round() as u32;
    let whole = |length: f32| length.round() as i32;
    match observation.change {
        Change::Only(side) => format!("only {} has {thing}", side.letter()),
        Change::Empty(side) => format!("{thing} is empty in {}", side.letter()),
        Change::Beyond(side, edge, count) => beyond(side, edge, count),
        Change::Hidden(side) => format!("more of {thing} is hidden in {}", side.letter()),
        Change::CutOff => format!("{thing} runs off the side of the screen in B"),
        Change::Colour([a, b]) => format!("{thing} is {a} in A and {b} in B"),
        Change::Filled(side, fill) => format!("{thing} has its fill of {fill} only in {}", side.letter()),
        Change::Shading([a, b]) => {
            format!("{thing} has another gradient or shadow: one place is {a} in A and {b} in B")
        }
        Change::Colours => format!("{thing} has other colours in B"),
        Change::Look => format!("{thing} looks different in B"),
        Change::Rim => format!("{thing} has another edge, outline or shadow in B"),
        Change::Wording(length) if off(length) > off(OTHER_LENGTH) => {
            format!("{thing} has other words in B, and is {}", if length > 1.0 { "longer" } else { "shorter" })
        }
        Change::Wording(_) => format!("{thing} has other words or letters in B"),
        Change::Letters => format!("{thing} differs in a letter, or in how its letters are drawn"),
        Change::Italic(side) => format!("{thing} is italic only in {}", side.letter()),
        Change::Typeface => format!("{thing} has another typeface in B"),
        Change::LineBreaks => format!("{thing} wraps or is cut short at other words in B"),
        Change::Size(ratio) => {
            let thing = if observation.subject == Subject::Screen { "everything" } else { thing };
            format!("{thing} is about {}% {} in B", percent(ratio), if ratio > 1.0 { "larger" } else { "smaller" })
        }
        Change::Stretch(ratio) => {
            format!(
                "{thing} runs about {}% {} in B, by its typeface or its spacing",
                percent(ratio),
                if ratio > 1.0 { "wider" } else { "narrower" }
            )
        }
        Change::Weight(ratio) if observation.subject == Subject::Element(Kind::Divider) => {
            format!("{thing} is {} in B", if ratio > 1.0 { "thicker" } else { "thinner" })
        }
        Change::Weight(ratio) => {
            format!("{thing} is {} in B", if ratio > 1.0 { "bolder" } else { "lighter in weight" })
        }
        Change::Width([a, b]) => format!("{thing} is {} px wide in B, not {}", whole(b), whole(a)),
        Change::Height([a, b]) => format!("{thing} is {} px high in B, not {}", whole(b), whole(a)),
        Change::Corners([a, b]) => {
            format!("{thing} has a corner radius of about {} px in B, not {}", whole(b), whole(a))
        }
        Change::Outline([Some(a), Some(b)]) => format!("{thing} has an outline of about {a} in A and {b} in B"),
        Change::Outline([a, _]) => format!("{thing} has an outline only in {}", if a.is_some() { 'A' } else { 'B' }),
        Change::Border(side) => format!("{thing} has a line along an edge only in {}", side.letter()),
        Change::GapAbove([a, b]) => format!("the gap above {thing} is {} px in B, not {}", whole(b), whole(a)),
        Change::Rightwards(by) => {
            format!("{thing} lies {} px further {} in B", whole(by.abs()), if by > 0.0 { "right" } else { "left" })
        }
        Change::Downwards(by) => {
            format!(
                "{thing} lies {} px {} in B, against what is around it",
                whole(by.abs()),
                if by > 0.0 { "lower" } else { "higher" }
            )
        }
    }
}

fn beyond(side: Side, edge: Edge, count: usize) -> String {
    let elements = if count == 1 { "1 element".to_owned() } else { format!("{count} elements") };
    let (own, other) = (side.letter(), side.other().letter());
    match edge {
        Edge::Top => format!("{own} has {elements} above the place where {other} begins"),
        Edge::Bottom => format!("{own} goes on where {other} ends, with {elements} more"),
    }
}
