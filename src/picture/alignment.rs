//! What corresponds between two screenshots, and how they are laid over each other.

use serde::{Deserialize, Serialize};

use super::area::Area;
use super::colour::Colour;
use super::elements::{Element, Kind, Screen};
use super::fractions;
use super::matching::Matching;
use crate::model::{Rect, Side};
use crate::sorting;

/// An element of less likeness than this was matched by its place alone.
const SURE: f32 = 0.5;
/// In square widths of the screenshot.
const LARGEST_DRAWING: f32 = 0.15;
/// A picture this near to the side of the screen runs off it.
const EDGE: f32 = 0.01;

/// Lengths are in screenshot widths. Each array of two is indexed by [`Side`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alignment {
    /// The elements and containers that correspond, changed or not.
    matches: Vec<Match>,
    /// Every element, with where it is drawn.
    pub pieces: [Vec<Piece>; 2],
    /// Heights on A, on B and in the overlay that go together. All three rise, from 0 to the bottom.
    levels: Vec<[f32; 3]>,
    /// What the system's bars leave.
    content: [Area; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Match {
    areas: [Area; 2],
    is_sure: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub area: Area,
    pub overlaid: Area,
    pub ground: Colour,
}

const OVERLAY: usize = 2;

impl Alignment {
    pub(super) fn new(screens: &[Screen; 2], matching: &Matching) -> Self {
        let width = screens[0].raster.whole().width();
        let in_widths = |area: Area| Area {
            left: area.left / width,
            top: area.top / width,
            right: area.right / width,
            bottom: area.bottom / width,
        };
        let mut matches = Vec::new();
        for couple in &matching.couples {
            let areas = couple.areas(screens);
            let is_placed =
                matching.places.expected(Side::A, areas[0], 3).iter().any(|place| place.distance(areas[1]) == 0.0);
            let pieces = if couple.is_paragraph() { &couple.stretches[..] } else { &[areas] };
            matches.extend(
                pieces
                    .iter()
                    .map(|areas| Match { areas: areas.map(in_widths), is_sure: is_placed || couple.likeness > SURE }),
            );
        }
        for containers in matching.containers.iter().filter(|containers| containers.is_mutual) {
            let areas = [0, 1].map(|side| in_widths(screens[side].surfaces[containers.surfaces[side]].area));
            matches.push(Match { areas, is_sure: true });
        }
        let levels = levels(screens, matching).into_iter().map(|level| level.map(|y| y / width)).collect();
        let content = screens.each_ref().map(|screen| in_widths(screen.content));
        let mut alignment = Self { matches, pieces: Default::default(), levels, content };
        let scale = matching.places.scale;
        for side in Side::BOTH {
            let (own, screen) = (side as usize, &screens[side as usize]);
            let mut targets = vec![None; screen.elements.len()];
            for couple in &matching.couples {
                let areas = couple.areas(screens).map(in_widths);
                let on_a = alignment.moved_whole(Side::A, areas[0]);
                // A paragraph that breaks elsewhere starts at the same corner, and anything else shares its middle.
                let anchor = |area: Area| if couple.is_paragraph() { [area.left, area.top] } else { area.centre() };
                couple.elements(own).for_each(|at| targets[at] = Some([anchor(areas[own]), anchor(on_a)]));
            }
            let by = if side == Side::A { 1.0 } else { 1.0 / scale };
            // A backdrop, or a drawing that reaches behind other things, would paint its ground over them, so it stays in the bands.
            let is_piece = |element: &Element| match (element.kind, in_widths(element.area)) {
                (Kind::Divider, _) => false,
                (Kind::Picture, area) if area.left < EDGE || area.right > 1.0 - EDGE => false,
                (Kind::Picture, area) => element.is_solid || area.size() < LARGEST_DRAWING,
                _ => true,
            };
            for (element, target) in screen.elements.iter().zip(targets).filter(|(element, _)| is_piece(element)) {
                let area = in_widths(element.area.grown(1.0));
                let [from, to] = target.unwrap_or([area.centre(), alignment.moved_whole(side, area).centre()]);
                let centre = [0, 1].map(|axis| to[axis] + (area.centre()[axis] - from[axis]) * by);
                let overlaid = Area::around(centre, [area.width() * by, area.height() * by]);
                alignment.pieces[own].push(Piece { area, overlaid, ground: element.ground });
            }
            // What lies on a picture is drawn after it.
            sorting::sort_by(&mut alignment.pieces[own], |one, other| other.area.size().total_cmp(&one.area.size()));
        }
        alignment
    }

    /// The boxes of the elements that correspond.
    pub fn matches(&self) -> impl Iterator<Item = [Rect; 2]> {
        self.matches
            .iter()
            .filter_map(|Match { areas: [a, b], .. }| Some([self.rect(Side::A, *a)?, self.rect(Side::B, *b)?]))
    }

    fn whole(&self, side: Side) -> Area {
        Area { left: 0.0, top: 0.0, right: 1.0, bottom: self.levels[self.levels.len() - 1][side as usize] }
    }

    fn rect(&self, side: Side, area: Area) -> Option<Rect> {
        fractions(area, self.whole(side))
    }

    fn area(&self, side: Side, rect: Rect) -> Area {
        let ([x, y, w, h], height) = (rect.xywh().map(|value| value as f32), self.whole(side).bottom);
        Area { left: x, top: y * height, right: x + w, bottom: (y + h) * height }
    }

    /// Whether most of a box lies in the system's bars.
    pub fn is_in_bars(&self, side: Side, rect: Rect) -> bool {
        self.area(side, rect).share_in(self.content[side as usize]) < 0.5
    }

    /// The box of the smallest element or container at a place, which is given in fractions.
    pub fn element_at(&self, side: Side, [x, y]: [f64; 2]) -> Option<Rect> {
        let finger = Area::around([x as f32, y as f32 * self.whole(side).bottom], [0.01; 2]);
        let pieces = self.pieces[side as usize].iter().map(|piece| piece.area);
        let areas =
            pieces.chain(self.matches.iter().map(|one| one.areas[side as usize]).filter(|area| area.size() < 0.5));
        let found = areas
            .filter(|area| area.distance(finger) == 0.0)
            .min_by(|one, other| one.size().total_cmp(&other.size()))?;
        self.rect(side, found.grown(0.003))
    }

    /// The box around the counterparts of what a box holds, or the same part of what holds it. None without a sure match.
    pub fn counterpart(&self, side: Side, rect: Rect) -> Option<Rect> {
        let sure = self
            .matches
            .iter()
            .filter(|one| one.is_sure)
            .map(|one| [one.areas[side as usize], one.areas[side.other() as usize]]);
        let area = self.area(side, rect);
        let has_only_singles = !sure.clone().any(|[own, _]| own.share_in(area) > 0.6)
            && self.pieces[side as usize].iter().any(|piece| piece.area.share_in(area) > 0.6);
        if has_only_singles {
            return None;
        }
        self.rect(side.other(), followed(area, sure.filter(|[own, _]| own.size() < 0.5 || own.share_in(area) > 0.6))?)
    }

    /// Where to look on the other side: the counterpart, or else the same place between the matches above and below.
    pub fn completed(&self, boxes: [Option<Rect>; 2]) -> [Option<Rect>; 2] {
        Side::BOTH.map(|side| {
            boxes[side as usize].or_else(|| {
                let (other, rect) = (side.other(), boxes[side.other() as usize]?);
                let (area, middle) = (self.area(other, rect), self.area(other, rect).centre()[1]);
                let level = self.level(other as usize, middle, side as usize);
                self.counterpart(other, rect).or_else(|| self.rect(side, area.moved([0.0, level - middle])))
            })
        })
    }

    pub fn overlaid_height(&self) -> f64 {
        f64::from(self.levels[self.levels.len() - 1][OVERLAY])
    }

    /// The left, top, width and height of a box in the overlay. It moves with its elements.
    pub fn overlaid(&self, side: Side, rect: Rect) -> [f64; 4] {
        let area = self.area(side, rect);
        let pieces = self.pieces[side as usize].iter().map(|piece| [piece.area, piece.overlaid]);
        let area = followed(area, pieces).unwrap_or_else(|| self.moved_whole(side, area));
        [area.left, area.top, area.width(), area.height()].map(f64::from)
    }

    /// Strips of a side, from top to bottom, each with the strip of the overlay that it is stretched to.
    pub fn bands(&self, side: Side) -> impl Iterator<Item = [Area; 2]> {
        let strips = move |two: &[[f32; 3]]| {
            [side as usize, OVERLAY].map(|of| Area { left: 0.0, top: two[0][of], right: 1.0, bottom: two[1][of] })
        };
        self.levels.windows(2).map(strips)
    }

    /// Where that stretching takes an area.
    pub fn stretched(&self, side: Side, area: Area) -> Area {
        let [top, bottom] = [area.top, area.bottom].map(|y| self.level(side as usize, y, OVERLAY));
        Area { top, bottom, ..area }
    }

    /// The height in the overlay of a height on one side.
    pub fn to_overlay(&self, side: Side, y: f64) -> f64 {
        f64::from(self.level(side as usize, y as f32, OVERLAY))
    }

    /// The height on one side of a height in the overlay.
    pub fn to_side(&self, side: Side, y: f64) -> f64 {
        f64::from(self.level(OVERLAY, y as f32, side as usize))
    }

    fn moved_whole(&self, side: Side, area: Area) -> Area {
        let middle = area.centre()[1];
        area.moved([0.0, self.level(side as usize, middle, OVERLAY) - middle])
    }

    fn level(&self, from: usize, y: f32, to: usize) -> f32 {
        let next = self.levels.partition_point(|level| level[from] <= y).clamp(1, self.levels.len() - 1);
        let (above, below) = (self.levels[next - 1], self.levels[next]);
        let share = ((y - above[from]) / (below[from] - above[from]).max(f32::EPSILON)).clamp(0.0, 1.0);
        above[to] + share * (below[to] - above[to])
    }
}

/// Where an area goes with the things in it, keeping its margins; or else with the smallest thing that it is a part of.
fn followed(area: Area, moves: impl Iterator<Item = [Area; 2]> + Clone) -> Option<Area> {
    let inside = moves.clone().filter(|[from, _]| from.share_in(area) > 0.6);
    if let Some([from, to]) =
        inside.reduce(|[from, to], [other_from, other_to]| [from.union(other_from), to.union(other_to)])
    {
        return Some(Area {
            left: to.left + area.left - from.left,
            top: to.top + area.top - from.top,
            right: to.right + area.right - from.right,
            bottom: to.bottom + area.bottom - from.bottom,
        });
    }
    let around = moves.filter(|[from, _]| area.share_in(*from) > 0.3);
    let [from, to] = around.min_by(|[one, _], [other, _]| one.size().total_cmp(&other.size()))?;
    Some(area.carried(from, to, 1.0))
}

/// The overlay is A, with more room only where B has content that A lacks.
fn levels(screens: &[Screen; 2], matching: &Matching) -> Vec<[f32; 3]> {
    let mut heights: Vec<[f32; 2]> =
        matching.couples.iter().map(|couple| couple.areas(screens).map(|area| area.centre()[1])).collect();
    for containers in matching.containers.iter().filter(|containers| containers.is_mutual) {
        let surfaces = [0, 1].map(|side| &screens[side].surfaces[containers.surfaces[side]]);
        if surfaces.iter().all(|surface| surface.is_box) {
            heights.extend([surfaces.map(|one| one.area.top), surfaces.map(|one| one.area.bottom)]);
        }
    }
    let bottoms = screens.each_ref().map(|screen| screen.raster.whole().bottom);
    heights.retain(|&[a, b]| a > 0.0 && b > 0.0 && a < bottoms[0] && b < bottoms[1]);
    sorting::sort_by(&mut heights, |one, other| one[0].total_cmp(&other[0]));
    let only_in_b: Vec<f32> = matching.single[1]
        .iter()
        .map(|&at| &screens[1].elements[at])
        .filter(|one| one.kind != Kind::Divider)
        .map(|one| one.area.top)
        .collect();
    let mut levels = vec![[0.0; 3]];
    for [a, b] in longest_rising(&heights).into_iter().chain([bottoms]) {
        let [above_a, above_b, above] = levels[levels.len() - 1];
        let has_own_content =
            only_in_b.get(only_in_b.partition_point(|&top| top < above_b)).is_some_and(|&top| top < b);
        levels.push([a, b, above + if has_own_content { (a - above_a).max(b - above_b) } else { a - above_a }]);
    }
    levels
}

/// The most of these heights that keep their order on B too.
fn longest_rising(heights: &[[f32; 2]]) -> Vec<[f32; 2]> {
    let (mut ends, mut before): (Vec<usize>, Vec<Option<usize>>) = (Vec::new(), Vec::new());
    for (at, &[_, b]) in heights.iter().enumerate() {
        let length = ends.partition_point(|&end| heights[end][1] < b);
        before.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        if length == ends.len() { ends.push(at) } else { ends[length] = at }
    }
    let mut rising: Vec<[f32; 2]> =
        std::iter::successors(ends.last().copied(), |&at| before[at]).map(|at| heights[at]).collect();
    rising.reverse();
    rising
}
