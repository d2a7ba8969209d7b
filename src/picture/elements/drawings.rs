//! Makes one picture of the shapes that touch or overlap. Each rendering of an illustration falls into other pieces.

use super::regions::Sets;
use super::surfaces::Surface;
use super::{Element, Kind};
use crate::picture::area::Area;
use crate::picture::raster::Raster;
use crate::sorting;

/// In points. Pieces that are this close touch.
const TOUCHING: f32 = 1.5;
/// A box is the backdrop of a drawing if that covers this share of it.
const BACKDROP: f32 = 0.35;

/// The elements with each drawing as one. A surface in a drawing no longer counts as a box.
pub fn joined(raster: &Raster, elements: Vec<Element>, surfaces: &mut [Surface]) -> Vec<Element> {
    let texts: Vec<Area> = elements.iter().filter(|one| one.kind == Kind::Text).map(|text| text.area).collect();
    let is_plain = |surface: &Surface| {
        surface.area.width() < 0.97 * raster.whole().width()
            && !texts.iter().any(|text| text.share_in(surface.area) > 0.9)
    };
    let plain: Vec<usize> = (0..surfaces.len()).filter(|&at| is_plain(&surfaces[at])).collect();
    let (mut pieces, mut others): (Vec<_>, Vec<_>) = elements.into_iter().partition(|one| one.kind == Kind::Picture);
    pieces.extend(plain.iter().map(|&at| &surfaces[at]).filter(|one| !one.is_box).map(|one| shape(raster, one)));
    let mut drawings = touching(raster, pieces);
    let mut backdrops = Vec::new();
    for &at in &plain {
        let surface = &mut surfaces[at];
        if surface.is_box && drawings.iter().map(|drawing| surface.area.share_in(drawing.area)).sum::<f32>() > BACKDROP
        {
            surface.is_box = false;
            backdrops.push(shape(raster, surface));
        }
    }
    drawings = touching(raster, [drawings, backdrops].concat());
    // A button that floats over a picture lies on a surface of its own.
    let is_on_box = |element: &Element| element.surface.is_some_and(|at| surfaces[at].is_box && plain.contains(&at));
    others.retain(|element| {
        element.kind == Kind::Text
            || is_on_box(element)
            || !drawings.iter().any(|drawing| element.area.share_in(drawing.area.grown(TOUCHING)) > 0.6)
    });
    [others, drawings].concat()
}

fn shape(raster: &Raster, surface: &Surface) -> Element {
    let Area { left, top, right, bottom } = surface.area.grown(2.0);
    let corners = [[left, top], [right, top], [left, bottom], [right, bottom]].map(|corner| raster.at(corner));
    let ground = corners.into_iter().max_by_key(|corner| corner.contrast(surface.colour)).unwrap_or_default();
    Element { is_solid: true, ..Element::new(raster, Kind::Picture, surface.area, ground) }
}

fn touching(raster: &Raster, mut pieces: Vec<Element>) -> Vec<Element> {
    sorting::sort_by(&mut pieces, |one, other| one.area.top.total_cmp(&other.area.top));
    let mut sets = Sets::new(pieces.len());
    for (at, upper) in pieces.iter().enumerate() {
        let level = (at + 1..pieces.len()).take_while(|&lower| pieces[lower].area.top < upper.area.bottom + TOUCHING);
        for lower in level.filter(|&lower| pieces[lower].area.distance(upper.area) < TOUCHING) {
            sets.join(at, lower);
        }
    }
    let whole = |members: Vec<usize>| {
        let first = &pieces[members[0]];
        if members.len() == 1 {
            return first.clone();
        }
        let area = members.iter().fold(first.area, |area, &member| area.union(pieces[member].area));
        let ground = raster.at([area.left - 2.0, area.top - 2.0]);
        Element { is_solid: true, ..Element::new(raster, Kind::Picture, area, ground) }
    };
    sets.members().into_iter().map(whole).collect()
}
