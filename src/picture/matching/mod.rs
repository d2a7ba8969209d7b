//! Says which elements of two screens correspond.

mod assignment;
mod containers;
mod paragraphs;
mod pieces;
mod places;

pub use self::containers::Containers;
pub use self::places::Places;
use super::area::Area;
use super::colour::Colour;
use super::elements::{Element, Kind, Screen};
use super::look::Look;
use super::outcome::{Found, FoundKind};
use crate::model::Side;
use crate::sorting;

/// A couple of less likeness than this may be wrong.
pub const SURE: f32 = 0.6;

/// An element of A and its counterpart in B, or a paragraph on each side.
pub struct Couple {
    /// Indexes into each side's elements.
    pub first: [usize; 2],
    /// The further lines of a paragraph.
    more: [Vec<usize>; 2],
    /// The pieces of a paragraph that lie in one line on each side.
    pub stretches: Vec<[Area; 2]>,
    pub likeness: f32,
}

impl Couple {
    fn new(first: [usize; 2], likeness: f32) -> Self {
        Self { first, more: Default::default(), stretches: Vec::new(), likeness }
    }

    pub fn elements(&self, side: usize) -> impl Iterator<Item = usize> {
        std::iter::once(self.first[side]).chain(self.more[side].iter().copied())
    }

    pub fn is_paragraph(&self) -> bool {
        self.more.iter().any(|more| !more.is_empty())
    }

    pub fn of<'s>(&self, screens: &'s [Screen; 2]) -> [&'s Element; 2] {
        [0, 1].map(|side| &screens[side].elements[self.first[side]])
    }

    pub fn areas(&self, screens: &[Screen; 2]) -> [Area; 2] {
        [0, 1].map(|side| {
            let area = |at: usize| screens[side].elements[at].area;
            self.more[side].iter().fold(area(self.first[side]), |whole, &line| whole.union(area(line)))
        })
    }
}

pub struct Matching {
    /// In A's order, from top to bottom.
    pub couples: Vec<Couple>,
    /// For each side, the elements that are in no couple.
    pub single: [Vec<usize>; 2],
    pub containers: Vec<Containers>,
    pub places: Places,
}

impl Matching {
    /// An element that only one side found in pieces is put together there, or cut on the other side.
    pub fn new(screens: &mut [Screen; 2]) -> Self {
        let (couples, scale) = assignment::couples(screens);
        let mut matching = Self {
            couples,
            single: Default::default(),
            containers: Vec::new(),
            places: Places::new(screens, &[], scale),
        };
        matching.settle(screens);
        if pieces::gather(screens, &matching) {
            matching.couples = assignment::couples(screens).0;
            matching.settle(screens);
        }
        paragraphs::join(screens, &mut matching);
        if pieces::split(screens, &matching) {
            matching.couples = assignment::couples(screens).0;
            matching.settle(screens);
            paragraphs::join(screens, &mut matching);
        }
        matching.settle(screens);
        matching.containers = containers::containers(screens, &matching);
        matching
    }

    /// Whether enough elements look alike and keep their neighbours for this to be one screen.
    pub fn is_of_one_screen(&self, screens: &[Screen; 2]) -> bool {
        let counts =
            screens.each_ref().map(|screen| screen.elements.iter().filter(|one| one.kind != Kind::Divider).count());
        let [fewer, more] = [counts[0].min(counts[1]), counts[0].max(counts[1])];
        let is_sure = |couple: &&Couple| {
            let [a, b] = couple.areas(screens);
            couple.likeness > 0.66 && self.places.expected(Side::A, a, 4).iter().any(|place| place.distance(b) < 16.0)
        };
        let sure = self.couples.iter().filter(is_sure).count();
        let [a, b] =
            screens.each_ref().map(|screen| Look::of(screen.raster.grid(screen.content, [16, 24], Colour::luma)));
        more <= 4 || sure >= fewer.min(3) && sure > 0 && sure * 4 >= fewer.min(60) || a.likeness(&b) > 0.85
    }

    /// Whether an element of a side is in no couple.
    pub fn is_single(&self, side: usize, element: usize) -> bool {
        self.single[side].binary_search(&element).is_ok()
    }

    /// For each surface of a side, whether it has a counterpart.
    pub fn matched_surfaces(&self, screens: &[Screen; 2], side: usize) -> Vec<bool> {
        let mut is_matched = vec![false; screens[side].surfaces.len()];
        for containers in &self.containers {
            is_matched[containers.surfaces[side]] = true;
        }
        is_matched
    }

    /// The elements and the containers of one side.
    pub fn found(&self, screens: &[Screen; 2], side: usize) -> Vec<Found> {
        let screen = &screens[side];
        let mut all = Vec::new();
        let mut add = |area, kind, is_matched| {
            all.extend(super::fractions(area, screen.raster.whole()).map(|rect| Found { rect, kind, is_matched }));
        };
        for (surface, is_matched) in screen.surfaces.iter().zip(self.matched_surfaces(screens, side)) {
            add(surface.area, FoundKind::Container, is_matched);
        }
        for (at, element) in screen.elements.iter().enumerate() {
            let kind = match element.kind {
                Kind::Text => FoundKind::Text,
                Kind::Icon => FoundKind::Icon,
                Kind::Picture => FoundKind::Picture,
                Kind::Divider => FoundKind::Divider,
            };
            add(element.area, kind, !self.is_single(side, at));
        }
        all
    }

    /// Works out what follows from the couples.
    fn settle(&mut self, screens: &[Screen; 2]) {
        sorting::sort_by_key(&mut self.couples, |couple| couple.first[0]);
        for (side, screen) in screens.iter().enumerate() {
            let mut is_single = vec![true; screen.elements.len()];
            self.couples.iter().flat_map(|couple| couple.elements(side)).for_each(|at| is_single[at] = false);
            self.single[side] = (0..is_single.len()).filter(|&at| is_single[at]).collect();
        }
        let is_anchor = |couple: &&Couple| couple.of(screens)[0].kind != Kind::Divider;
        let anchors: Vec<[Area; 2]> =
            self.couples.iter().filter(is_anchor).map(|couple| couple.areas(screens)).collect();
        self.places = Places::new(screens, &anchors, self.places.scale);
    }
}
