//! Where a place of one screenshot is expected on the other, going by the matches around it.

use crate::model::Side;
use crate::picture::area::Area;
use crate::picture::elements::Screen;
use crate::sorting;

/// How many matches above a place, and how many below it, are searched for the nearest.
const SEARCHED: usize = 16;

pub struct Places {
    /// For each side, its own area and the other side's, from top to bottom.
    anchors: [Vec<[Area; 2]>; 2],
    frames: [Area; 2],
    /// How much larger things are in B.
    pub scale: f32,
}

impl Places {
    pub fn new(screens: &[Screen; 2], matches: &[[Area; 2]], scale: f32) -> Self {
        let mut anchors = [matches.to_vec(), matches.iter().map(|&[a, b]| [b, a]).collect()];
        for anchors in &mut anchors {
            sorting::sort_by(anchors, |one, other| one[0].top.total_cmp(&other[0].top));
        }
        Self { anchors, frames: screens.each_ref().map(|screen| screen.frame), scale }
    }

    pub fn scale_from(&self, side: Side) -> f32 {
        if side == Side::A { self.scale } else { 1.0 / self.scale }
    }

    /// The matches around a place, nearest first, each as this side's area and the other's. Its own is left out.
    fn around(&self, side: Side, area: Area) -> Vec<[Area; 2]> {
        let anchors = &self.anchors[side as usize];
        let middle = anchors.partition_point(|[own, _]| own.top < area.top);
        let mut near = anchors[middle.saturating_sub(SEARCHED)..(middle + SEARCHED).min(anchors.len())].to_vec();
        near.retain(|[own, _]| *own != area);
        // What is in one row moves together, so a distance across counts less.
        let distance = |own: Area| (own.shared_width(area).min(0.0) / 4.0).hypot(own.shared_height(area).min(0.0));
        sorting::sort_by(&mut near, |one, other| distance(one[0]).total_cmp(&distance(other[0])));
        near
    }

    /// Where each of the nearest matches puts an area. With no matches, that is the same place.
    pub fn expected(&self, side: Side, area: Area, count: usize) -> Vec<Area> {
        self.carried(side, area, &self.around(side, area), count)
    }

    /// The same without the matches inside the area, which would move with it.
    pub fn expected_from_outside(&self, side: Side, area: Area, count: usize) -> Vec<Area> {
        let mut near = self.around(side, area);
        near.retain(|[own, _]| own.share_in(area) < 0.5);
        self.carried(side, area, &near, count)
    }

    fn carried(&self, side: Side, area: Area, near: &[[Area; 2]], count: usize) -> Vec<Area> {
        let scale = self.scale_from(side);
        let [from, to] = [side, side.other()].map(|side| self.frames[side as usize]);
        let in_width = area.carried(from, to, scale).centre()[0];
        let carried = |[own, other]: [Area; 2]| {
            let carried = area.carried(own, other, scale);
            // Far to the side of its neighbour, an element rather keeps its place in the width of the screen.
            let is_far = area.shared_width(own) < -40.0;
            if is_far { carried.moved([in_width - carried.centre()[0], 0.0]) } else { carried }
        };
        let places: Vec<Area> = near.iter().copied().take(count).map(carried).collect();
        if places.is_empty() { vec![area] } else { places }
    }
}
