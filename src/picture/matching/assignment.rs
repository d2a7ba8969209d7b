//! Couples elements by look and size, and then again by the places that the surest couples predict.

use super::Couple;
use super::places::Places;
use crate::model::Side;
use crate::picture::area::Area;
use crate::picture::elements::{Element, Kind, Screen};
use crate::picture::median;
use crate::sorting;

/// An element is compared with this many above and below its own rank, so that time is linear in the height.
const RANKS: usize = 160;
const ROUNDS: usize = 3;
/// In points. At this distance from where it is expected, an element gets half the credit for its place.
const NEAR: f32 = 14.0;
const LEAST_SCORE: f32 = 0.4;

struct Candidate {
    elements: [usize; 2],
    likeness: f32,
    score: f32,
}

pub fn couples(screens: &[Screen; 2]) -> (Vec<Couple>, f32) {
    let [a, b] = screens.each_ref().map(|screen| &screen.elements);
    let mut candidates = candidates(a, b);
    let areas = |candidate: &Candidate| [a[candidate.elements[0]].area, b[candidate.elements[1]].area];
    for candidate in &mut candidates {
        let [one, other] = areas(candidate);
        let from_top = other.top - one.top;
        let from_bottom = from_top - (screens[1].content.bottom - screens[0].content.bottom);
        let distance = one.sideways_from(other).hypot(from_top.abs().min(from_bottom.abs()));
        candidate.score = candidate.likeness - size_cost(one, other, 1.0) + 0.35 / (1.0 + distance / 50.0);
    }
    let mut scale = 1.0;
    for round in 0..ROUNDS {
        let least = if round == 0 { 0.75 } else { 1.05 };
        let is_sure =
            |candidate: &&Candidate| candidate.likeness > 0.55 && a[candidate.elements[0]].kind != Kind::Divider;
        let sure: Vec<[Area; 2]> =
            best(&candidates, [a.len(), b.len()], least).into_iter().filter(is_sure).map(areas).collect();
        scale = median(sure.iter().map(|[one, other]| (other.size() / one.size()).sqrt())).unwrap_or(1.0);
        let places = Places::new(screens, &sure, scale);
        let expected: Vec<Vec<Area>> = a.iter().map(|element| places.expected(Side::A, element.area, 4)).collect();
        for candidate in &mut candidates {
            let [one, other] = areas(candidate);
            let nearness = |place: &Area| 1.0 / (1.0 + (offset(*place, other) / NEAR).powi(2));
            let (most, sum) = expected[candidate.elements[0]]
                .iter()
                .map(nearness)
                .fold((0.0_f32, 0.0), |(most, sum), one| (most.max(one), sum + one));
            candidate.score = candidate.likeness.max(0.1) - size_cost(one, other, scale)
                + 0.6 * most
                + 0.4 * sum / expected[candidate.elements[0]].len() as f32
                - 0.2;
        }
    }
    let chosen = best(&candidates, [a.len(), b.len()], LEAST_SCORE);
    let couple = |candidate: &Candidate| Couple::new(candidate.elements, candidate.likeness);
    (chosen.into_iter().map(couple).collect(), scale)
}

fn candidates(a: &[Element], b: &[Element]) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for (at, one) in a.iter().enumerate() {
        // One side may be the start of the other, or both may be spread over the same height.
        let around = |rank: usize| rank.saturating_sub(RANKS)..(rank + RANKS).min(b.len());
        let [same, spread] = [around(at), around(at * b.len() / a.len())];
        for other_at in same.clone().chain(spread.filter(|other_at| !same.contains(other_at))) {
            let other = &b[other_at];
            let heights = one.area.height() / other.area.height();
            let likeness = match (one.kind == Kind::Divider, other.kind == Kind::Divider) {
                (true, true) => 0.4,
                (false, false) if (0.35..2.9).contains(&heights) => {
                    one.look.likeness(&other.look) - if one.kind == other.kind { 0.0 } else { 0.1 }
                }
                _ => continue,
            };
            candidates.push(Candidate { elements: [at, other_at], likeness, score: 0.0 });
        }
    }
    candidates
}

fn size_cost(one: Area, other: Area, scale: f32) -> f32 {
    let off = |ours: f32, theirs: f32| {
        let (ours, theirs) = (ours * scale + 3.0, theirs + 3.0);
        1.0 - ours.min(theirs) / ours.max(theirs)
    };
    0.6 * off(one.height(), other.height()) + 0.45 * off(one.width(), other.width())
}

/// How far an element is from where it was expected. A large one is allowed more.
fn offset(expected: Area, found: Area) -> f32 {
    let down = expected.centre()[1] - found.centre()[1];
    (expected.sideways_from(found) / 2.0).hypot(down) / (1.0 + found.shortest_side() / 80.0)
}

/// Couples by falling score, as long as both elements are free.
fn best(candidates: &[Candidate], counts: [usize; 2], least: f32) -> Vec<&Candidate> {
    let mut chosen: Vec<&Candidate> = candidates.iter().filter(|candidate| candidate.score >= least).collect();
    sorting::sort_by(&mut chosen, |one, other| other.score.total_cmp(&one.score));
    let [mut taken_a, mut taken_b] = counts.map(|count| vec![false; count]);
    chosen.retain(|&&Candidate { elements: [a, b], .. }| {
        let is_free = !taken_a[a] && !taken_b[b];
        (taken_a[a], taken_b[b]) = (taken_a[a] || is_free, taken_b[b] || is_free);
        is_free
    });
    chosen
}
