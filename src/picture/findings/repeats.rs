//! Makes one finding of a difference that repeats, and of several differences of one thing.

use super::tolerances::AT_TOLERANCE;
use crate::picture::area::Area;
use crate::picture::checks::{Change, Measure, Observation, Subject};
use crate::picture::elements::{Kind, Sets};
use crate::sorting;

/// In points: the furthest that a list's rows lie apart, and the things in a row.
const LONGEST_STEP: [f32; 2] = [180.0, 160.0];
/// In points. Missing things that are this close are one block.
const ONE_BLOCK: f32 = 16.0;
/// Colours that are this close are one colour of a theme.
const ONE_COLOUR: f32 = 5.0;
/// This bounds the time, which grows with its square.
const MOST_DIFFERENCES: usize = 800;
/// What repeats is seldom an accident of measuring, so each of the first repeats closes this share of the doubt.
const FOR_A_REPEAT: f32 = 0.08;

#[derive(Clone, Copy)]
pub struct Rated {
    pub observation: Observation,
    pub confidence: f32,
}

/// The surest difference of one place, with what else is said of that place.
pub struct Gathered {
    pub first: Observation,
    pub second: Option<Observation>,
    /// Around all its repeats.
    pub areas: [Option<Area>; 2],
    pub count: usize,
    pub confidence: f32,
}

/// The surest come first. What is within its tolerance never changes a finding that is not.
pub fn gathered(mut rated: Vec<Rated>) -> Vec<Gathered> {
    sorting::sort_by(&mut rated, |one, other| other.confidence.total_cmp(&one.confidence));
    rated.truncate(MOST_DIFFERENCES);
    let mut kept: Vec<Rated> = Vec::new();
    for one in &rated {
        let (observation, enough) = (&one.observation, one.confidence.min(AT_TOLERANCE));
        let is_covered =
            rated.iter().any(|whole| whole.confidence >= enough && covers(&whole.observation, observation));
        if !is_covered && !kept.iter().any(|surer| explains(&surer.observation, observation)) {
            kept.push(*one);
        }
    }
    let (clear, faint) = kept.split_at(kept.partition_point(|one| one.confidence >= AT_TOLERANCE));
    let mut all = with_repeats(clear);
    for one in &mut all {
        one.confidence += (1.0 - one.confidence) * FOR_A_REPEAT * (one.count - 1).min(3) as f32;
    }
    sorting::sort_by(&mut all, |one, other| other.confidence.total_cmp(&one.confidence));
    all.extend(with_repeats(faint));
    all
}

fn with_repeats(rated: &[Rated]) -> Vec<Gathered> {
    let mut sets = Sets::new(rated.len());
    for (at, Rated { observation: one, .. }) in rated.iter().enumerate() {
        for (other_at, Rated { observation: other, .. }) in rated.iter().enumerate().take(at) {
            if is_part_of_same(one, other) || is_repeat(one, other) {
                sets.join(at, other_at);
            }
        }
    }
    let mut all: Vec<Gathered> = Vec::new();
    for members in sets.members() {
        let confidence = rated[members[0]].confidence;
        let members: Vec<&Observation> = members.iter().map(|&at| &rated[at].observation).collect();
        let first = headline(&members);
        let areas = [0, 1].map(|side| members.iter().filter_map(|one| one.areas[side]).reduce(Area::union));
        let is_new = |&at: &usize| !members[..at].iter().any(|before| is_part_of_same(members[at], before));
        let count = (0..members.len()).filter(is_new).count();
        let has_room = |earlier: &&mut Gathered| {
            earlier.second.is_none()
                && !matches!(first.change, Change::GapAbove(_))
                && earlier.first.subject == first.subject
                && earlier.count == count
                && is_same_place(earlier.areas, areas)
        };
        match all.iter_mut().find(has_room) {
            Some(earlier) => earlier.second = Some(first),
            None => all.push(Gathered { first, second: None, areas, count, confidence }),
        }
    }
    all
}

/// Of the differences that are like the surest, the note names the one that holds the others, or else the first.
fn headline(members: &[&Observation]) -> Observation {
    let area = |one: &Observation| one.areas[0].or(one.areas[1]);
    let comes_first = |best: &Observation, one: &Observation| {
        area(best).zip(area(one)).is_some_and(|(best_area, own)| {
            let is_before =
                if own.shared_height(best_area) > 0.0 { own.right <= best_area.left } else { own.top < best_area.top };
            best_area.share_in(own) > 0.9 && own.size() > best_area.size()
                || one.subject == best.subject && one.subject != Subject::Area && is_before
        })
    };
    let alike = members.iter().copied().filter(|one| is_like(one.change, members[0].change));
    *alike.fold(members[0], |best, one| if comes_first(best, one) { one } else { best })
}

fn on_one_side(one: [Option<Area>; 2], other: [Option<Area>; 2]) -> Option<(Area, Area)> {
    (0..2).find_map(|side| one[side].zip(other[side]))
}

fn is_same_place(one: [Option<Area>; 2], other: [Option<Area>; 2]) -> bool {
    on_one_side(one, other).is_some_and(|(one, other)| one.share_in(other).min(other.share_in(one)) > 0.6)
}

/// Whether a difference of a whole already says this of a part.
fn covers(whole: &Observation, part: &Observation) -> bool {
    let is_inside = || {
        let sides = whole.areas.iter().zip(part.areas).filter_map(|(whole, part)| whole.zip(part));
        sides.into_iter().any(|(whole, part)| part.share_in(whole.grown(6.0)) > 0.5 && part.size() < 0.8 * whole.size())
    };
    match (whole.subject, whole.change) {
        (Subject::AllText, _) if part.measure == Measure::TextWidth => true,
        (Subject::Element(Kind::Text), change) if part.measure == Measure::TextWidth => {
            change.is_about_form() && whole.areas == part.areas
        }
        (_, Change::Wording(_)) if whole.areas == part.areas => part.change == Change::Letters,
        (_, Change::Italic(_)) if whole.areas == part.areas => {
            matches!(part.change, Change::Letters | Change::Wording(_))
        }
        // The height of a few letters depends on which they are.
        (_, Change::Letters) if whole.areas == part.areas => {
            part.measure == Measure::TextSize && part.areas[0].is_some_and(|area| area.width() < 2.5 * area.height())
        }
        (Subject::AllText, Change::Typeface) => match part.subject {
            Subject::Element(Kind::Text) => part.change.is_about_form(),
            Subject::AllText => matches!(part.change, Change::Weight(_) | Change::Stretch(_)),
            _ => part.measure == Measure::Glyph,
        },
        (Subject::AllText, _) => matches!(part.change, Change::Letters | Change::LineBreaks),
        // Something else has other colours and strokes as a matter of course.
        (Subject::Element(_), Change::Look) if whole.areas == part.areas => {
            part.change == Change::Colours || part.measure == Measure::IconWeight
        }
        (Subject::Screen, Change::Size(_)) => {
            part.measure == Measure::Ground
                || matches!(part.change, Change::Rightwards(_) | Change::CutOff | Change::Width(_) | Change::Letters)
        }
        // The round ends of an outline are found as elements of their own.
        (_, Change::Outline(_)) if matches!(part.change, Change::Only(_)) => {
            let is_on_rim = |(whole, part): (Area, Area)| part.distance(whole) < 4.0 && part.share_in(whole) < 0.99;
            on_one_side(whole.areas, part.areas).is_some_and(is_on_rim)
        }
        // Where the content has moved against its backdrop,
        // the pixels between the elements cannot be laid on each other.
        (Subject::Area, Change::GapAbove(_)) => part.measure == Measure::Ground,
        (Subject::Element(Kind::Picture), Change::Look | Change::Only(_)) => {
            whole.measure != Measure::Detail && is_inside()
        }
        _ => false,
    }
}

/// Whether a surer difference of the same thing makes another say nothing more, or something doubtful.
fn explains(surer: &Observation, other: &Observation) -> bool {
    if surer.subject != other.subject || surer.areas != other.areas {
        return false;
    }
    let is_something_else = matches!(surer.change, Change::Look | Change::Wording(_));
    match other.change {
        Change::Rightwards(_) | Change::Downwards(_) | Change::Corners(_) => surer.change.is_about_form(),
        Change::Colour(_) | Change::Colours => is_something_else && surer.subject != Subject::Element(Kind::Text),
        change => change.is_about_form() && surer.change.is_about_form(),
    }
}

/// The lines of a missing row are one thing, and so are the parts of a drawing.
fn is_part_of_same(one: &Observation, other: &Observation) -> bool {
    let Some((ours, theirs)) = on_one_side(one.areas, other.areas) else { return false };
    let subjects = [one.subject, other.subject];
    match (one.change, other.change) {
        (Change::Only(_), Change::Only(_)) => {
            ours.distance(theirs) < ONE_BLOCK
                && (!subjects.contains(&Subject::Element(Kind::Divider)) || ours.distance(theirs) == 0.0)
        }
        (Change::Wording(_) | Change::Letters, Change::Look | Change::Only(_))
        | (Change::Look | Change::Only(_), Change::Wording(_) | Change::Letters) => {
            ours.distance(theirs) < 6.0 && ours.shared_height(theirs) > 0.0
        }
        (Change::Rim, Change::Rim) => one.areas == other.areas,
        (Change::Look, Change::Look) => ours.distance(theirs) < 2.0,
        _ => {
            let is_drawn =
                |subject: &Subject| matches!(subject, Subject::Element(Kind::Picture | Kind::Icon) | Subject::Area);
            let has_picture = subjects.contains(&Subject::Element(Kind::Picture));
            let is_same_area = subjects == [Subject::Area; 2] && is_like(one.change, other.change);
            (is_same_area || has_picture && subjects.iter().all(is_drawn) && ours != theirs)
                && ours.distance(theirs) < 2.0
        }
    }
}

fn is_repeat(one: &Observation, other: &Observation) -> bool {
    let Some((ours, theirs)) = on_one_side(one.areas, other.areas) else { return false };
    if !is_like(one.change, other.change) {
        return false;
    }
    let is_similar = ours.height().min(theirs.height()) + 4.0 > 0.7 * ours.height().max(theirs.height());
    let is_in_column = ours.sideways_from(theirs) < 6.0 && -ours.shared_height(theirs) < LONGEST_STEP[0];
    let is_in_row = ours.shared_height(theirs) > 0.5 * ours.height().min(theirs.height())
        && ours.distance(theirs) < LONGEST_STEP[1];
    let is_box = |subject: Subject| matches!(subject, Subject::Button | Subject::Container);
    if let (Change::Colour(ours), Change::Colour(theirs)) = (one.change, other.change)
        && (0..2).all(|side| ours[side].distance(theirs[side]) < ONE_COLOUR)
    {
        // One colour for another is one value in the code, wherever it is used.
        return true;
    }
    match one.change {
        // What has moved by the same amount has mostly done so for one reason, whatever it is.
        Change::Rightwards(_) => {
            is_in_column
                || is_in_row && is_similar && one.subject == other.subject
                || ours.distance(theirs) < LONGEST_STEP[0] / 3.0
        }
        _ if one.subject != other.subject && !(is_box(one.subject) && is_box(other.subject)) => false,
        // Two texts that say something else are two faults, unless they said the same.
        Change::Wording(_) if (ours.width() - theirs.width()).abs() > 1.5 => false,
        _ => (is_in_column || is_in_row) && is_similar,
    }
}

/// Whether two things have changed in the same way.
fn is_like(one: Change, other: Change) -> bool {
    let is_near = |ours: [f32; 2], theirs: [f32; 2]| ((ours[1] - ours[0]) - (theirs[1] - theirs[0])).abs() < 8.0;
    match (one, other) {
        (Change::Colour(ours), Change::Colour(theirs)) => (0..2).all(|side| ours[side].distance(theirs[side]) < 14.0),
        (Change::Outline(ours), Change::Outline(theirs)) => {
            ours.map(|one| one.is_some()) == theirs.map(|one| one.is_some())
        }
        (Change::Size(ours), Change::Size(theirs)) | (Change::Weight(ours), Change::Weight(theirs)) => {
            (ours > 1.0) == (theirs > 1.0)
        }
        (Change::Width(ours), Change::Width(theirs))
        | (Change::Height(ours), Change::Height(theirs))
        | (Change::Corners(ours), Change::Corners(theirs)) => (ours[1] > ours[0]) == (theirs[1] > theirs[0]),
        (Change::GapAbove(ours), Change::GapAbove(theirs)) => is_near(ours, theirs),
        (Change::Rightwards(ours), Change::Rightwards(theirs))
        | (Change::Downwards(ours), Change::Downwards(theirs)) => {
            is_near([0.0, ours], [0.0, theirs]) || (0.5..2.0).contains(&(ours / theirs))
        }
        (Change::Wording(_), Change::Wording(_)) => true,
        _ => one == other,
    }
}
