//! A small difference that repeats is no error of measuring, so it counts more.

use super::layout::{IN_LINE, NEIGHBOURS};
use super::observation::{Change, Observation, Subject};
use super::text::FEWEST_TEXTS;
use crate::picture::area::Area;
use crate::picture::elements::Kind;

/// More rows than this do not make a repeated difference clearer.
const MOST_ROWS: usize = 4;
/// A change of weight of more than this counts so many times as much if it repeats.
const SHARED_WEIGHT: f32 = 0.16;
const FOR_A_STYLE: f32 = 1.25;

pub fn add_up(observations: &mut [Observation]) {
    add_up_rows(observations);
    add_up_weights(observations);
}

/// The same small difference in every row of a list moves the last row far,
/// so it counts more than one that stands alone.
fn add_up_rows(observations: &mut [Observation]) {
    let step = |observation: &Observation| match (observation.change, observation.areas[0]) {
        (Change::Height(lengths) | Change::GapAbove(lengths), Some(area)) if observation.amount > 1.0 => {
            Some((lengths, area))
        }
        _ => None,
    };
    let steps: Vec<_> = observations.iter().enumerate().filter_map(|(at, one)| Some((at, step(one)?))).collect();
    for (rank, &(at, (lengths, area))) in steps.iter().enumerate() {
        let near = &steps[rank.saturating_sub(NEIGHBOURS)..(rank + NEIGHBOURS).min(steps.len())];
        let is_repeat = |(_, (other_lengths, other)): &&(usize, ([f32; 2], Area))| {
            other.sideways_from(area) < IN_LINE && (0..2).all(|side| (other_lengths[side] - lengths[side]).abs() <= 1.0)
        };
        observations[at].amount *= (near.iter().filter(is_repeat).count().min(MOST_ROWS) as f32).sqrt();
    }
}

/// A change of weight that several texts share is a change of their style.
fn add_up_weights(observations: &mut [Observation]) {
    let weight = |one: &Observation| match (one.subject, one.change) {
        (Subject::Element(Kind::Text), Change::Weight(ratio)) if one.amount > SHARED_WEIGHT => Some(ratio > 1.0),
        _ => None,
    };
    for is_bolder in [true, false] {
        let alike: Vec<_> = observations.iter_mut().filter(|one| weight(one) == Some(is_bolder)).collect();
        if alike.len() >= FEWEST_TEXTS {
            for one in alike {
                one.amount *= FOR_A_STYLE;
            }
        }
    }
}
