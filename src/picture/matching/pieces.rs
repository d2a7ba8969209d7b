//! Where one side found a thing whole and the other in pieces, this makes the two agree.

use super::{Matching, paragraphs};
use crate::model::Side;
use crate::picture::area::Area;
use crate::picture::elements::{Element, Kind, Screen};
use crate::picture::raster::Raster;
use crate::sorting;

/// In heights of the line. A narrower gap lies inside of a word, unless the other side has both pieces.
const NARROWEST_GAP: f32 = 0.25;
/// A piece of a line with this likeness is the counterpart of a shorter line.
const SAME_PIECE: f32 = 0.78;

/// Joins a single element to a matched neighbour, if the two together look more like that neighbour's counterpart.
pub fn gather(screens: &mut [Screen; 2], matching: &Matching) -> bool {
    let mut has_gathered = false;
    for side in Side::BOTH {
        let (own, other) = (side as usize, side.other() as usize);
        let mut is_gone = vec![false; screens[own].elements.len()];
        for couple in &matching.couples {
            let at = couple.first[own];
            let counterpart = screens[other].elements[couple.first[other]].clone();
            let Screen { raster, elements, .. } = &mut screens[own];
            let size = [counterpart.area.width(), counterpart.area.height()]
                .map(|length| length / matching.places.scale_from(side));
            let fits = |area: Area| area.width() <= 1.15 * size[0] + 2.0 && area.height() <= 1.2 * size[1] + 2.0;
            let near = matching.single[own].partition_point(|&single| single + 24 < at);
            let (mut area, mut pieces) = (elements[at].area, Vec::new());
            for &piece in matching.single[own][near..].iter().take(48) {
                if !is_gone[piece] && elements[piece].kind != Kind::Divider && fits(area.union(elements[piece].area)) {
                    area = area.union(elements[piece].area);
                    pieces.push(piece);
                }
            }
            if pieces.is_empty() || counterpart.kind == Kind::Divider {
                continue;
            }
            let whole = Element::new(raster, counterpart.kind, area, elements[at].ground);
            let is_drawing = counterpart.kind != Kind::Text
                && area.size() > 0.7 * size[0] * size[1]
                && elements[at].area.size() < 0.85 * size[0] * size[1];
            if is_drawing || whole.look.likeness(&counterpart.look) > couple.likeness + 0.03 {
                elements[at] = Element { surface: elements[at].surface, is_solid: elements[at].is_solid, ..whole };
                for piece in pieces {
                    is_gone[piece] = true;
                }
                has_gathered = true;
            }
        }
        // The indexes of the couples are needed for the other side, so gone elements are only marked here.
        for (element, _) in screens[own].elements.iter_mut().zip(is_gone).filter(|(_, is_gone)| *is_gone) {
            element.area.right = element.area.left;
        }
    }
    for screen in screens {
        screen.elements.retain(|element| element.area.width() > 0.0);
        sorting::sort_by(&mut screen.elements, |a, b| a.area.top.total_cmp(&b.area.top));
    }
    has_gathered
}

/// Cuts a line in two if one end of it is just what its counterpart shows, as when an icon was taken for a letter.
pub fn split(screens: &mut [Screen; 2], matching: &Matching) -> bool {
    let mut cuts = Vec::new();
    for couple in matching.couples.iter().filter(|couple| !couple.is_paragraph()) {
        // The lines of a paragraph differ in length for another reason.
        if (0..2).any(|side| paragraphs::has_more_lines(&screens[side], couple.first[side])) {
            continue;
        }
        for side in Side::BOTH {
            let elements = couple.of(screens);
            let (line, part) = (elements[side as usize], elements[side.other() as usize]);
            let width = part.area.width() / matching.places.scale_from(side);
            if line.kind != Kind::Text || line.area.width() < width + 0.5 * line.area.height() + 2.0 {
                continue;
            }
            let raster = &screens[side as usize].raster;
            let ways = gaps(raster, line).into_iter().flat_map(|[left, right]| [[left, right], [right, left]]);
            let fits = ways.filter(|[own, _]| (own.width() - width).abs() < 3.0 + 0.1 * width);
            let others = &screens[side.other() as usize];
            let singles = || {
                let near = others.elements_at(part.area.grown(line.area.width()));
                near.filter(|(at, _)| matching.is_single(side.other() as usize, *at))
            };
            let is_apart = |[own, rest]: &[Element; 2]| {
                own.area.distance(rest.area) >= NARROWEST_GAP * line.area.height()
                    || singles().any(|(_, single)| single.look.likeness(&rest.look) > SAME_PIECE)
            };
            let pieces = fits.map(|areas| areas.map(|area| piece(raster, line, area))).filter(is_apart);
            let likeness = |[own, _]: &[Element; 2]| own.look.likeness(&part.look);
            if let Some(pieces) = pieces.max_by(|one, other| likeness(one).total_cmp(&likeness(other)))
                && likeness(&pieces) > SAME_PIECE.max(couple.likeness + 0.03)
            {
                let [own, rest] = pieces;
                cuts.push((side as usize, couple.first[side as usize], Element { kind: part.kind, ..own }, rest));
            }
        }
    }
    let has_cut = !cuts.is_empty();
    for (side, at, own, rest) in cuts {
        screens[side].elements[at] = own;
        screens[side].elements.push(rest);
    }
    for screen in screens {
        sorting::sort_by(&mut screen.elements, |a, b| a.area.top.total_cmp(&b.area.top));
    }
    has_cut
}

fn has_ink(raster: &Raster, line: &Element, area: Area) -> bool {
    let least = (line.ink.contrast(line.ground) / 3).min(48);
    raster.colours(area).any(|colour| colour.contrast(line.ground) > least)
}

/// For each gap in a line, what lies left of it and what lies right of it.
fn gaps(raster: &Raster, line: &Element) -> Vec<[Area; 2]> {
    let [columns, rows] = raster.span(line.area);
    let strips = columns.map(|x| raster.area(x..x + 1, rows.clone()));
    let inked: Vec<Area> = strips.filter(|&strip| has_ink(raster, line, strip)).collect();
    let wide = inked.windows(2).filter(|two| two[1].left - two[0].right > 0.1);
    wide.map(|two| [Area { right: two[0].right, ..line.area }, Area { left: two[1].left, ..line.area }]).collect()
}

/// A piece may be lower than its line.
fn piece(raster: &Raster, line: &Element, area: Area) -> Element {
    let [columns, rows] = raster.span(area);
    let strips = rows.map(|y| raster.area(columns.clone(), y..y + 1));
    let area = strips.filter(|&strip| has_ink(raster, line, strip)).reduce(Area::union).unwrap_or(area);
    let is_word = area.width() > 1.6 * area.height() && area.height() >= 4.5;
    Element {
        surface: line.surface,
        ..Element::new(raster, if is_word { Kind::Text } else { Kind::Icon }, area, line.ground)
    }
}
