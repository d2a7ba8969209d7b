//! Measures how two matched screens differ. A check reports small differences too, and decides nothing.

mod containers;
mod corners;
mod dividers;
mod drawings;
mod extent;
mod hidden;
mod hues;
mod identity;
mod ink;
mod layout;
mod observation;
mod outlines;
mod plane;
mod presence;
mod reading;
mod register;
mod remainder;
mod stencil;
mod sums;
mod text;

use self::extent::Extent;
pub use self::observation::{Change, Edge, Measure, Observation, Subject, off};
use self::register::Register;
pub use self::remainder::remainder;
use super::area::Area;
use super::elements::{Element, Kind, Screen};
use super::look::Look;
use super::matching::{Couple, Matching};
use super::median;
use super::pixels::Pixels;
use super::raster::FLAT;
use crate::model::Side;

/// A scale that is nearer to 1 than this is an error of measuring.
const SAME_SCALE: f32 = 0.015;
/// Two crops of this likeness show one thing, perhaps in another font.
const SAME_CROP: f32 = 0.9;
/// In points. The bounds of a smaller icon are not exact enough to show the scale.
const LARGE_ICON: f32 = 32.0;
/// In points: the distances between rows that are long enough to show the scale, and too short to hold spare room.
const PITCHES: std::ops::Range<f32> = 24.0..130.0;
/// In points: how much of the things above and below a gap is looked at with it.
const GAP_END: f32 = 6.0;

pub struct Pair<'p> {
    pub screens: &'p [Screen; 2],
    pub matching: &'p Matching,
    pub extent: Extent,
    /// The screenshots at their own size, where thin strokes still have their full colour.
    sources: &'p [Pixels; 2],
    register: Register,
    /// How much larger things are in B, as on a narrower phone.
    scale: f32,
    /// For each element of A,
    /// whether its couple differs only because the two sides were split into elements differently.
    is_misread: Vec<bool>,
}

impl<'p> Pair<'p> {
    pub fn new(sources: &'p [Pixels; 2], screens: &'p [Screen; 2], matching: &'p Matching) -> Self {
        let scale = scale(screens, matching);
        let extent = Extent::new(screens, matching, scale);
        let mut pair = Self {
            screens,
            matching,
            extent,
            sources,
            register: Register::new(screens, scale),
            scale,
            is_misread: Vec::new(),
        };
        let mut is_misread = vec![false; screens[0].elements.len()];
        for couple in &matching.couples {
            is_misread[couple.first[0]] = pair.only_seems_to_differ(couple);
        }
        pair.is_misread = is_misread;
        pair
    }

    /// All that the named checks measure. [`remainder`] then compares what they leave.
    pub fn observations(&self) -> Vec<Observation> {
        let checks = [
            extent::observations,
            text::observations,
            drawings::observations,
            containers::observations,
            presence::observations,
            layout::observations,
        ];
        let mut observations: Vec<Observation> = checks.into_iter().flat_map(|check| check(self)).collect();
        sums::add_up(&mut observations);
        observations
    }

    /// Whether the pixels refute a claim: each side shows just what the other shows in that place.
    pub fn refutes(&self, observation: &Observation) -> bool {
        match (observation.subject, observation.change) {
            (Subject::Screen, _) | (_, Change::Rightwards(_) | Change::Downwards(_)) => false,
            // The top of a screen has no pixels above it that could show where it is.
            _ if observation.measure == Measure::FirstGap => false,
            (_, Change::GapAbove(gaps)) => {
                let with_ends = |area: Area, gap: f32| Area {
                    top: area.top - gap.max(0.0) - GAP_END,
                    bottom: area.top + GAP_END,
                    ..area
                };
                self.shows_same([0, 1].map(|side| Some(with_ends(observation.areas[side]?, gaps[side]))))
            }
            _ => self.shows_same(observation.areas),
        }
    }

    /// Whether each area is on the other side too, in its expected place or in line with the other area.
    fn shows_same(&self, areas: [Option<Area>; 2]) -> bool {
        Side::BOTH.into_iter().all(|side| {
            let Some(area) = areas[side as usize] else { return true };
            let places = self.matching.places.expected(side, area, 3);
            let mut offsets: Vec<[f32; 2]> = places.iter().map(|place| area.offset_to(*place)).collect();
            offsets.extend(areas[side.other() as usize].iter().flat_map(|to| area.offsets_by_corners(*to)));
            self.register.has_identical(side as usize, area.grown(2.0), &offsets)
        })
    }

    /// What is left of a ratio of B's length to A's. A length may follow the pair's scale, or the screen's width.
    fn unscaled(&self, ratio: f32) -> f32 {
        ratio / ratio.clamp(self.scale.min(1.0), self.scale.max(1.0))
    }

    /// A's length and B's, both in the design's CSS pixels.
    fn in_design(&self, [a, b]: [f32; 2]) -> [f32; 2] {
        [a, b / self.scale]
    }

    fn is_misread(&self, couple: &Couple) -> bool {
        self.is_misread[couple.first[0]]
    }

    /// Whether two elements were found with other bounds or on other grounds, though the pixels around them agree.
    fn only_seems_to_differ(&self, couple: &Couple) -> bool {
        let ([one, other], areas @ [a, b]) = (couple.of(self.screens), couple.areas(self.screens));
        let has_other_bounds =
            (a.width() * self.scale - b.width()).abs().max((a.height() * self.scale - b.height()).abs()) > 1.6;
        let is_seen_otherwise =
            one.kind != other.kind || one.is_solid != other.is_solid || one.ground.contrast(other.ground) > FLAT;
        if couple.is_paragraph() || !has_other_bounds && !is_seen_otherwise {
            return false;
        }
        let larger = usize::from(b.size() > a.size());
        let are_texts = one.kind == Kind::Text && !is_seen_otherwise;
        let extent = if are_texts { Area::width } else { Area::size };
        // Two elements that look alike as wholes have the same bounds, so one of them really is larger.
        let is_far_larger = extent(areas[larger]) > 1.4 * extent(areas[1 - larger]) && couple.likeness < 0.8;
        let places = areas[larger].offsets_by_corners(areas[1 - larger]).map(|offset| areas[larger].moved(offset));
        let has_copy = |side: usize| {
            let (own, other) = (areas[side], areas[1 - side]);
            let by_corners = own.offsets_by_corners(other).map(|offset| own.moved(offset));
            self.has_copy_at(side, own, &by_corners, 2) || self.has_copy_in_place(side, own, 2)
        };
        // Any pale text is nearly a copy of any other.
        let is_copy =
            if are_texts { self.shows_same(areas.map(Some)) } else { has_copy(larger) && has_copy(1 - larger) };
        is_copy || is_far_larger && self.likeness_near(larger, [one, other][larger], &places) > SAME_CROP
    }

    /// Whether the other side shows a copy of an area where the matches around it expect one.
    fn has_copy_in_place(&self, side: usize, area: Area, reach: isize) -> bool {
        self.has_copy_at(side, area, &self.matching.places.expected(Side::BOTH[side], area, 3), reach)
    }

    fn has_copy_at(&self, side: usize, area: Area, places: &[Area], reach: isize) -> bool {
        let offsets: Vec<[f32; 2]> = places.iter().map(|place| area.offset_to(*place)).collect();
        self.register.has_copy(side, area.grown(1.0), &offsets, reach)
    }

    /// The best likeness of an element to the other side's pixels at any of these places, or a little beside them.
    fn likeness_near(&self, side: usize, element: &Element, places: &[Area]) -> f32 {
        let look =
            |side: usize, area: Area| Look::new(&self.screens[side].raster, area.grown(1.0), element.ground, [12, 8]);
        let (own, steps) = (look(side, element.area), [0.0, -1.5, 1.5]);
        let shifts = steps.into_iter().flat_map(|down| steps.map(|across| [across, down]));
        let shifted = shifts.flat_map(|shift| places.iter().map(move |place| place.moved(shift)));
        shifted.map(|place| look(1 - side, place).likeness(&own)).fold(0.0, f32::max)
    }

    /// Whether either side has text in its area, so that another font would change the pixels there.
    fn is_at_text(&self, areas: [Area; 2]) -> bool {
        (0..2).any(|side| self.screens[side].elements_at(areas[side].grown(4.0)).any(|(_, one)| one.kind == Kind::Text))
    }

    /// The elements of one side that have no counterpart and begin at the height of an area.
    fn singles_in(&self, side: usize, area: Area) -> impl Iterator<Item = &Element> {
        let (elements, singles) = (&self.screens[side].elements, &self.matching.single[side]);
        let from = singles.partition_point(|&at| elements[at].area.top < area.top - 2.0);
        singles[from..].iter().map(|&at| &elements[at]).take_while(move |element| element.area.top < area.bottom)
    }
}

/// Text says little about the scale, since its size depends on the font. Icons and the distances between rows say more.
fn scale(screens: &[Screen; 2], matching: &Matching) -> f32 {
    let mut ratios = vec![matching.places.scale];
    for couple in &matching.couples {
        let [a, b] = couple.of(screens);
        if a.kind == Kind::Icon && couple.likeness > 0.85 && a.area.longest_side() > LARGE_ICON {
            ratios.push(b.area.longest_side() / a.area.longest_side());
        }
    }
    for two in matching.couples.windows(2) {
        let [upper, lower] = [&two[0], &two[1]].map(|couple| couple.of(screens));
        let [a, b] = [0, 1].map(|side| lower[side].area.centre()[1] - upper[side].area.centre()[1]);
        if PITCHES.contains(&a) && b > 0.0 {
            ratios.push(b / a);
        }
    }
    // Where the two estimates disagree, something has changed, and the one that excuses less holds.
    let [least, most] = [matching.places.scale.min(1.0), matching.places.scale.max(1.0)];
    let scale = median(ratios.into_iter()).unwrap_or(1.0).clamp(least - SAME_SCALE, most + SAME_SCALE);
    if (scale - 1.0).abs() <= SAME_SCALE + f32::EPSILON { 1.0 } else { scale }
}
