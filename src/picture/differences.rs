//! The elements that differ between two aligned pictures.

use serde::{Deserialize, Serialize};

use super::areas::{Area, Cluster, clusters};
use super::{Alignment, Band, DRIFT, Picture, WIDTH, elements, mismatch, tint};
use crate::model::{Rect, Side};
use crate::sorting;

/// Marks this close, across and down, are of one element.
const REACH: [usize; 2] = [DRIFT, 3];
/// An element whose marks weigh less differs only in how it was rendered.
const LEAST_WEIGHT: u64 = 200;
/// The weight of a small icon that has changed.
const HALF_CONFIDENCE: u64 = 1000;
/// What a point of a changed gap weighs, and a cell of a faint change.
const GAP_WEIGHT: u64 = 40;
const TINT_WEIGHT: u64 = 4;
const MOST_DIFFERENCES: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// Indexed by [`Side`].
    pub boxes: [Option<Rect>; 2],
    pub confidence: f64,
    pub note: String,
}

#[derive(Clone, Copy)]
struct Region {
    /// One has no height if that side has no rows for it.
    areas: [Area; 2],
    weight: u64,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Element,
    Tint,
    /// With how much higher it is in B.
    Gap(isize),
    /// Content in rows that only this side has.
    Added(Side),
}

/// The most certain first.
pub fn differences(a: &Picture, b: &Picture) -> Vec<Difference> {
    let Some(alignment) = Alignment::new(a, b) else {
        let (whole, note) =
            (Rect::new([0.0, 0.0, 1.0, 1.0]).ok(), "The screenshots have nothing in common.".to_owned());
        return vec![Difference { boxes: [whole; 2], confidence: 1.0, note }];
    };
    let (pictures, mut regions, mut tints) = ([a, b], Vec::new(), Vec::new());
    for side in Side::BOTH {
        let marks = mismatch::marks(pictures, &alignment, side);
        let region = |cluster: Cluster| Region::new(cluster, side, &alignment, Kind::Element);
        let found = clusters(&marks, REACH).into_iter().filter(|cluster| cluster.weight >= LEAST_WEIGHT / 8);
        regions.extend(found.map(region).map(|region| region.fitted(pictures)));
        if side == Side::A {
            tints = tint::changes(pictures, &alignment, &marks);
        }
    }
    let mut regions = with_gaps(joined(regions), &alignment);
    regions.retain(|region| region.weight >= LEAST_WEIGHT);
    for Cluster { area, weight } in tints {
        regions.push(Region::new(Cluster { area, weight: weight * TINT_WEIGHT }, Side::A, &alignment, Kind::Tint));
    }
    sorting::sort_by_key(&mut regions, |region| std::cmp::Reverse(region.weight));
    regions.iter().take(MOST_DIFFERENCES).map(|region| region.difference(pictures)).collect()
}

/// Joins regions that touch on either side.
fn joined(mut regions: Vec<Region>) -> Vec<Region> {
    sorting::sort_by_key(&mut regions, |region| region.areas[0].top + region.areas[1].top);
    let (mut closed, mut open) = (Vec::new(), Vec::<Region>::new());
    for mut region in regions {
        let is_passed =
            |other: &mut Region| (0..2).all(|side| other.areas[side].bottom + WIDTH < region.areas[side].top);
        closed.extend(open.extract_if(.., is_passed));
        while let Some(at) = open.iter().position(|other| other.touches(&region)) {
            region = region.joined(&open.swap_remove(at));
        }
        open.push(region);
    }
    closed.extend(open);
    closed
}

/// Rows that one side has more of are one difference, with all that lies in them.
fn with_gaps(mut regions: Vec<Region>, alignment: &Alignment) -> Vec<Region> {
    for (index, band) in alignment.bands.iter().enumerate().filter(|(_, band)| !band.is_paired) {
        let (growth, is_last) = (band.height[1] as isize - band.height[0] as isize, index + 1 == alignment.bands.len());
        let longer = if growth > 0 { Side::B } else { Side::A };
        let is_inside = |region: &mut Region| {
            let area = region.areas[longer as usize];
            (band.top[longer as usize]..band.bottom(longer)).contains(&area.top.midpoint(area.bottom))
        };
        if growth.unsigned_abs() <= DRIFT {
            // A drift pushes a little content over the bottom edge.
            regions.retain_mut(|region| !(is_last && band.room() <= DRIFT && is_inside(region)));
            continue;
        }
        let content = regions.extract_if(.., is_inside).reduce(|all, region| all.joined(&region));
        let is_in_element = regions.iter().any(|region| {
            let area = region.areas[longer as usize];
            region.weight >= LEAST_WEIGHT && area.top <= band.top[longer as usize] && area.bottom >= band.bottom(longer)
        });
        regions.extend(match content.filter(|content| content.weight >= LEAST_WEIGHT) {
            Some(content) if band.height[longer.other() as usize] > DRIFT => Some(content),
            Some(content) => Some(Region { kind: Kind::Added(longer), ..content }),
            // Empty room at the bottom is a higher screen.
            None => (!is_last && !is_in_element).then(|| Region::gap(band, growth, alignment)),
        });
    }
    regions
}

impl Region {
    fn new(Cluster { area, weight }: Cluster, side: Side, alignment: &Alignment, kind: Kind) -> Self {
        let (first, last) =
            (alignment.band_at(side, area.top as f64), alignment.band_at(side, area.bottom as f64 - 1.0));
        let moved = |x: usize| x.saturating_add_signed(first.sideways(side).round() as isize).min(WIDTH);
        let (top, bottom) = (first.across(side, area.top as f64), last.across(side, area.bottom as f64));
        let mut areas = [area; 2];
        areas[side.other() as usize] =
            Area { left: moved(area.left), top: top as usize, right: moved(area.right), bottom: bottom as usize };
        Self { areas, weight, kind }
    }

    /// With a margin, so that the side that lacks the rows has a box too.
    fn gap(band: &Band, growth: isize, alignment: &Alignment) -> Self {
        let area = |side: Side| Area {
            left: 0,
            top: band.top[side as usize].saturating_sub(DRIFT / 2),
            right: WIDTH,
            bottom: (band.bottom(side) + DRIFT / 2).min(alignment.height(side) as usize),
        };
        Self { areas: Side::BOTH.map(area), weight: growth.unsigned_abs() as u64 * GAP_WEIGHT, kind: Kind::Gap(growth) }
    }

    fn fitted(self, pictures: [&Picture; 2]) -> Self {
        Self { areas: [0, 1].map(|side| elements::around(&pictures[side].luma, self.areas[side])), ..self }
    }

    fn touches(&self, other: &Self) -> bool {
        let mut sides = self.areas.iter().zip(other.areas);
        sides.any(|(ours, theirs)| {
            ours.top < ours.bottom && theirs.top < theirs.bottom && ours.is_near(theirs, [DRIFT - 2, 0])
        })
    }

    fn joined(self, other: &Self) -> Self {
        let areas = [0, 1].map(|side| self.areas[side].joined(other.areas[side]));
        Self { areas, weight: self.weight + other.weight, ..self }
    }

    fn difference(&self, pictures: [&Picture; 2]) -> Difference {
        let mut boxes = [0, 1].map(|side| self.areas[side].rect(pictures[side].height()));
        let note = match self.kind {
            Kind::Element => "This element differs.".to_owned(),
            Kind::Tint => "The colour of this area differs slightly.".to_owned(),
            Kind::Gap(growth) => {
                format!("This gap is {} points {} in B.", growth.abs(), if growth > 0 { "larger" } else { "smaller" })
            }
            Kind::Added(side) => {
                boxes[side.other() as usize] = None;
                format!("Only {} has this.", side.letter())
            }
        };
        let confidence = (self.weight * 1000 / (self.weight + HALF_CONFIDENCE)) as f64 / 1000.0;
        Difference { boxes, confidence, note }
    }
}
