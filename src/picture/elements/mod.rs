//! Finds the elements of one screenshot.

mod bars;
mod dividers;
mod drawings;
mod grouping;
mod inline_icons;
mod marks;
mod regions;
mod surfaces;

pub use self::regions::Sets;
use self::surfaces::Surfaces;
pub use self::surfaces::{LARGEST_PLATE, Surface};
use super::area::Area;
use super::colour::Colour;
use super::look::Look;
use super::raster::{FLAT, Raster};
use crate::sorting;

/// The cells of a look, across and down. One grid serves words and icons, since a short word may be taken for either.
const LOOK: [usize; 2] = [20, 8];
/// In points: how far above a place an element that reaches into it is looked for.
const TALLEST_ELEMENT: f32 = 900.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Text,
    Icon,
    Picture,
    Divider,
}

#[derive(Clone)]
pub struct Element {
    pub kind: Kind,
    pub area: Area,
    /// The index of the surface that it lies on.
    pub surface: Option<usize>,
    pub ground: Colour,
    pub ink: Colour,
    /// Whether it fills its area, as a photo or a round button does.
    pub is_solid: bool,
    pub look: Look,
}

pub struct Screen {
    pub raster: Raster,
    /// Those of the content, from top to bottom.
    pub elements: Vec<Element>,
    pub surfaces: Vec<Surface>,
    /// What a device's frame or a margin leaves.
    pub frame: Area,
    /// What the system's bars leave of that.
    pub content: Area,
}

impl Screen {
    pub fn pair(rasters: [Raster; 2]) -> [Self; 2] {
        let [a, b] = rasters.map(|raster| {
            let mut surfaces = Surfaces::find(&raster);
            let groups = grouping::groups(&raster, marks::marks(&raster, &mut surfaces));
            (raster, surfaces.all, groups)
        });
        let frames = bars::frames([&a, &b].map(|(raster, surfaces, groups)| (raster, &surfaces[..], &groups[..])));
        [(a, frames[0]), (b, frames[1])]
            .map(|((raster, surfaces, groups), frame)| Self::new(raster, surfaces, &groups, frame))
    }

    /// The elements that touch an area, with their indexes. Dividers are left out.
    pub fn elements_at(&self, area: Area) -> impl Iterator<Item = (usize, &Element)> + Clone {
        let elements = &self.elements;
        let from = elements.partition_point(|element| element.area.top < area.top - TALLEST_ELEMENT);
        let level = elements.iter().enumerate().skip(from).take_while(move |(_, one)| one.area.top <= area.bottom);
        level.filter(move |(_, one)| one.kind != Kind::Divider && one.area.distance(area) == 0.0)
    }

    fn new(raster: Raster, mut surfaces: Vec<Surface>, groups: &[grouping::Group], frame: Area) -> Self {
        let content = bars::content(&raster, frame, &surfaces, groups);
        let mut elements = Vec::new();
        for group in groups {
            let marks::Mark { surface, ground, is_solid, .. } = group.marks[0];
            // A low bar has the shape of a word, but letters never fill their area.
            let is_bar = || {
                let is_ground = |colour: &Colour| colour.contrast(ground) <= 2 * FLAT;
                let bare = raster.colours(group.area).filter(is_ground).count();
                4 * bare < raster.colours(group.area).count() && raster.fill(group.area).is_some()
            };
            let kind = if group.kind == Kind::Text && is_bar() { Kind::Icon } else { group.kind };
            elements.push(Element { surface, is_solid, ..Element::new(&raster, kind, group.area, ground) });
        }
        for (area, ground) in dividers::dividers(&raster, &surfaces) {
            let from = groups.partition_point(|group| group.area.top < area.top - 60.0);
            let mut near = groups[from..].iter().take_while(|group| group.area.top < area.bottom + 3.0);
            // An underline, or a line in a picture.
            if !near.any(|group| area.share_in(group.area.grown(3.0)) > 0.5) {
                elements.push(Element::new(&raster, Kind::Divider, area, ground));
            }
        }
        let mut elements = drawings::joined(&raster, elements, &mut surfaces);
        elements.retain(|element| element.area.share_in(content) > 0.5);
        sorting::sort_by(&mut elements, |a, b| a.area.top.total_cmp(&b.area.top));
        Self { raster, elements, surfaces, frame, content }
    }
}

impl Element {
    pub fn new(raster: &Raster, kind: Kind, area: Area, ground: Colour) -> Self {
        let (ink, look) = (ink_colour(raster, area, ground), Look::new(raster, area, ground, LOOK));
        Self { kind, area, surface: None, ground, ink, is_solid: false, look }
    }
}

/// The colour of the pixels that stand out most. The others are mixed with the ground at the edges of strokes.
fn ink_colour(raster: &Raster, area: Area, ground: Colour) -> Colour {
    let mut counts = [0_usize; 256];
    raster.colours(area).for_each(|colour| counts[usize::from(colour.contrast(ground))] += 1);
    let (wanted, mut seen) = (counts[16..].iter().sum::<usize>() / 5, 0);
    let least = (0..=u8::MAX).rev().find(|&contrast| {
        seen += counts[usize::from(contrast)];
        seen > wanted
    });
    Colour::mean(raster.colours(area).filter(|colour| Some(colour.contrast(ground)) >= least))
}
