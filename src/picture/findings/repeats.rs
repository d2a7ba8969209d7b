//! Makes one finding of a difference that repeats, and of several differences of one thing.

use super::change::{Change, Draft, Subject};
use crate::picture::area::Area;
use crate::picture::elements::{Kind, Sets};
use crate::sorting;

/// In points. A list's rows are no further apart than this.
const LONGEST_STEP: f32 = 130.0;

/// The surest difference of one place, with what else is said of that place.
pub struct Gathered {
    pub first: Draft,
    pub count: usize,
    pub second: Option<Draft>,
}

pub fn gathered(mut drafts: Vec<Draft>, is_rendered_alike: bool) -> Vec<Gathered> {
    sorting::sort_by(&mut drafts, |one, other| other.confidence.total_cmp(&one.confidence));
    // This bounds the time that follows.
    drafts.truncate(600);
    let mut sets = Sets::new(drafts.len());
    for (at, one) in drafts.iter().enumerate() {
        for (other_at, other) in drafts.iter().enumerate().take(at) {
            if is_part_of_same(one, other) || is_repeat(one, other, is_rendered_alike) {
                sets.join(at, other_at);
            }
        }
    }
    let mut all: Vec<Gathered> = Vec::new();
    for members in sets.members() {
        let mut first = drafts[members[0]].clone();
        let mut count = 0;
        for (at, &member) in members.iter().enumerate() {
            first.areas = [0, 1].map(|side| union(first.areas[side], drafts[member].areas[side]));
            count +=
                usize::from(!members[..at].iter().any(|&before| is_part_of_same(&drafts[member], &drafts[before])));
        }
        // What repeats is seldom an accident of measuring.
        first.confidence += (1.0 - first.confidence) * 0.08 * (count - 1).min(3) as f32;
        // What lies in a missing block goes with it.
        let swallows = |earlier: &Gathered| {
            matches!(earlier.first.change, Change::Only(_))
                && on_one_side(&first, &earlier.first).is_some_and(|(own, block)| own.share_in(block.grown(10.0)) > 0.9)
        };
        if all.iter().any(swallows) {
            continue;
        }
        match all.iter_mut().find(|earlier| is_same_place(&earlier.first, &first)) {
            Some(earlier) => drop(earlier.second.get_or_insert(first)),
            None => all.push(Gathered { first, count, second: None }),
        }
    }
    all
}

fn union(one: Option<Area>, other: Option<Area>) -> Option<Area> {
    one.into_iter().chain(other).reduce(Area::union)
}

fn on_one_side(one: &Draft, other: &Draft) -> Option<(Area, Area)> {
    (0..2).find_map(|side| one.areas[side].zip(other.areas[side]))
}

fn is_same_place(one: &Draft, other: &Draft) -> bool {
    on_one_side(one, other).is_some_and(|(one, other)| one.share_in(other).min(other.share_in(one)) > 0.6)
}

/// The lines of a missing row are one thing, and so are the parts of a drawing.
fn is_part_of_same(one: &Draft, other: &Draft) -> bool {
    let Some((ours, theirs)) = on_one_side(one, other) else { return false };
    let is_drawn = |draft: &Draft| matches!(draft.subject, Subject::Element(Kind::Picture | Kind::Icon));
    let has_picture = [one, other].iter().any(|draft| draft.subject == Subject::Element(Kind::Picture));
    match (one.change, other.change) {
        (Change::Only(_), Change::Only(_))
            if one.subject != Subject::Element(Kind::Divider) && other.subject != Subject::Element(Kind::Divider) =>
        {
            ours.distance(theirs) < 16.0
        }
        (Change::Wording, Change::Wording | Change::Only(_)) | (Change::Only(_), Change::Wording) => {
            ours.distance(theirs) < 6.0
        }
        _ => is_drawn(one) && is_drawn(other) && has_picture && ours != theirs && ours.distance(theirs) < 2.0,
    }
}

fn is_repeat(one: &Draft, other: &Draft, is_rendered_alike: bool) -> bool {
    let Some((ours, theirs)) = on_one_side(one, other) else { return false };
    if one.subject != other.subject || !one.change.is_like(other.change) {
        return false;
    }
    let is_similar = |one: f32, other: f32| one.min(other) + 4.0 > 0.7 * one.max(other);
    let is_in_column = ours.sideways_from(theirs) < 6.0 && -ours.shared_height(theirs) < LONGEST_STEP;
    let is_in_row = ours.shared_height(theirs) > 0.5 * ours.height().min(theirs.height())
        && ours.distance(theirs) < if one.change == Change::Drawing { 90.0 } else { 160.0 };
    let can_repeat = match one.change {
        // Two texts that say something else are two faults, unless they said the same.
        Change::Wording => (ours.width() - theirs.width()).abs() < 1.5,
        Change::Drawing => !is_rendered_alike || one.subject == Subject::Area,
        _ => true,
    };
    can_repeat && (is_in_column || is_in_row) && is_similar(ours.height(), theirs.height())
}
