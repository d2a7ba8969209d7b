//! Elements that lie elsewhere than their neighbours say they should.

use super::change::{Change, Draft, Subject, beyond};
use super::{Pair, containers};
use crate::picture::area::Area;
use crate::picture::elements::Kind;
use crate::sorting;

/// In points. One step of the usual grid, by which any implementation drifts.
const DRIFT: f32 = 8.0;
/// How many blocks before and after one may be its neighbours.
const NEIGHBOURS: usize = 40;

/// A matched element or container.
#[derive(Clone, Copy)]
struct Block {
    subject: Subject,
    areas: [Area; 2],
}

pub fn drafts(pair: &Pair) -> Vec<Draft> {
    let blocks = blocks(pair);
    let mut drafts = Vec::new();
    let around = |at: usize| at.saturating_sub(NEIGHBOURS)..(at + NEIGHBOURS).min(blocks.len());
    let above: Vec<Option<&Block>> =
        (0..blocks.len()).map(|at| block_above(&blocks[at], &blocks[around(at)])).collect();
    let gap = |at: usize| Some(blocks[at].areas[0].top - above[at]?.areas[0].bottom);
    for (at, block) in blocks.iter().enumerate() {
        let near = &blocks[around(at)];
        let is_as_wide = |other: usize| gap(other).zip(gap(at)).is_some_and(|(other, own)| (other - own).abs() < 2.0);
        let is_in_list =
            around(at).any(|other| blocks[other].areas[0].shared_height(block.areas[0]) < 0.0 && is_as_wide(other));
        drafts.extend(above[at].and_then(|above| gap_above(pair, [above, block], near, is_in_list)));
        drafts.extend(sideways(pair, block, near));
    }
    drafts.extend(gap_at_top(pair, &blocks));
    drafts
}

/// Content that starts far down on either side, such as a form, is boxed whole.
fn gap_at_top(pair: &Pair, blocks: &[Block]) -> Option<Draft> {
    let first = blocks.first()?;
    let contents = pair.screens.each_ref().map(|screen| screen.content);
    let gaps = [0, 1].map(|side| first.areas[side].top - contents[side].top);
    let is_filled = |side: usize| {
        let above = Area { bottom: first.areas[side].top, ..contents[side] };
        pair.singles_in(side, above).any(|single| !pair.screens[side].cuts(single.area))
    };
    if is_filled(0) || is_filled(1) {
        return None;
    }
    // It may keep its distance from the top, follow the scale, or stay in the middle of a taller screen.
    let centred = gaps[0] + (contents[1].height() - contents[0].height()) / 2.0;
    let [least, most] =
        [f32::min, f32::max].map(|pick| pick(pick(gaps[0], gaps[0] * pair.matching.places.scale), centred));
    // The status bar of one side may be cut off, or not found.
    let confidence = beyond((gaps[1] - gaps[1].clamp(least, most)).abs(), 50.0, 0.75)?;
    let mut areas = first.areas;
    for block in blocks {
        if block.areas[0].top < areas[0].bottom + 48.0 {
            areas = [0, 1].map(|side| areas[side].union(block.areas[side]));
        }
    }
    Some(Draft::new(Subject::Area, areas, Change::GapAbove(gaps), confidence))
}

fn blocks(pair: &Pair) -> Vec<Block> {
    let mut blocks = Vec::new();
    for couple in &pair.matching.couples {
        let (kind, areas) = (couple.of(pair.screens)[0].kind, couple.areas(pair.screens));
        let is_backdrop = kind == Kind::Picture && (0..2).any(|side| pair.screens[side].cuts(areas[side]));
        // An element that was found with other bounds only seems to have moved.
        let has_same_bounds =
            couple.is_paragraph() || pair.unscaled(areas[1].height() / areas[0].height()).ln().abs() < 0.3;
        if kind != Kind::Divider && !is_backdrop && has_same_bounds && areas[0].longest_side() >= 10.0 {
            blocks.push(Block { subject: Subject::Element(kind), areas });
        }
    }
    for matched in pair.matching.containers.iter().filter(|matched| matched.is_mutual) {
        let surfaces = [0, 1].map(|side| &pair.screens[side].surfaces[matched.surfaces[side]]);
        let (areas, subject) =
            (surfaces.map(|surface| surface.area), containers::subject(pair, matched, surfaces[0].area));
        if subject != Subject::Background && surfaces.iter().all(|surface| surface.is_box) {
            blocks.push(Block { subject, areas });
        }
    }
    sorting::sort_by(&mut blocks, |one, other| one.areas[0].top.total_cmp(&other.areas[0].top));
    blocks
}

fn holds(outer: &Block, inner: &Block) -> bool {
    outer.areas != inner.areas && inner.areas[0].share_in(outer.areas[0]) > 0.9
}

fn block_above<'b>(block: &Block, near: &'b [Block]) -> Option<&'b Block> {
    let a = block.areas[0];
    let parent = near.iter().rfind(|other| holds(other, block));
    let is_above = |other: &&Block| {
        other.areas[0].bottom <= a.top + 2.0
            && other.areas[0].shared_width(a) > 0.0
            && parent.is_none_or(|parent| holds(parent, other))
    };
    near.iter().filter(is_above).max_by(|one, other| one.areas[0].bottom.total_cmp(&other.areas[0].bottom))
}

/// A gap is in a list if others of its size are near.
fn gap_above(pair: &Pair, [above, block]: [&Block; 2], near: &[Block], is_in_list: bool) -> Option<Draft> {
    let a = block.areas[0];
    let gaps = [0, 1].map(|side| block.areas[side].top - above.areas[side].bottom);
    // What only one side has explains the gap, and so does a neighbour that has moved along.
    let is_filled = |side: usize| {
        let between =
            Area { top: above.areas[side].bottom, bottom: block.areas[side].top, ..pair.screens[side].content };
        pair.singles_in(side, between).any(|single| single.kind != Kind::Divider)
    };
    let is_beside = |other: &&Block| {
        let own = other.areas[0];
        own.shared_width(a) < 0.0
            && own.bottom > above.areas[0].bottom + 4.0
            && own.top < a.top - 4.0
            && !holds(other, above)
    };
    if gaps[1] < -2.0 || is_filled(0) || is_filled(1) || near.iter().any(|other| is_beside(&other)) {
        return None;
    }
    // A taller screen has room to share out, and it goes to a large gap that stands alone.
    let scale = pair.matching.places.scale;
    let room = pair.screens[1].content.height() - pair.screens[0].content.height() * scale;
    let shared_out = if gaps[0] > 48.0 && !is_in_list { room } else { 0.0 };
    let growth = gaps[1] - gaps[0] * scale;
    let off = (growth - growth.clamp(shared_out.min(0.0), shared_out.max(0.0))).abs().min((gaps[1] - gaps[0]).abs());
    let is_at_bottom = (0..2).all(|side| pair.screens[side].content.bottom - block.areas[side].top < 130.0);
    let limit = if is_at_bottom && room.abs() > DRIFT { return None } else { DRIFT + 1.0 + 0.2 * gaps[0].min(gaps[1]) };
    let confidence = beyond(off, limit, 0.65)?;
    let with_gap = [0, 1].map(|side| {
        let (own, above) = (block.areas[side], above.areas[side]);
        Area { top: (above.bottom - 8.0).min(own.top), bottom: own.bottom.min(own.top + 64.0), ..own }
    });
    Some(Draft::new(block.subject, with_gap, Change::GapAbove(gaps), confidence))
}

/// It must have moved against the screen, against what holds it, and against what is beside it.
fn sideways(pair: &Pair, block: &Block, near: &[Block]) -> Option<Draft> {
    let [a, b] = block.areas;
    if (0..2).any(|side| pair.screens[side].cuts(block.areas[side])) {
        return None;
    }
    let scale = pair.matching.places.scale;
    let screen = pair.screens.each_ref().map(|screen| screen.content);
    let in_row = near.iter().filter(|other| other.areas != block.areas && other.areas[0].shared_height(a) > 0.0);
    let parent = in_row.clone().rfind(|other| holds(other, block));
    let before = in_row
        .filter(|other| other.areas[0].right <= a.left)
        .max_by(|one, other| one.areas[0].right.total_cmp(&other.areas[0].right));
    let edges = |area: Area| [area.left, area.centre()[0], area.right];
    let mut moves = vec![b.centre()[0] - a.centre()[0]];
    for [from, to] in std::iter::once(screen).chain(parent.map(|parent| parent.areas)) {
        for scale in [1.0, scale] {
            moves.extend(
                (0..3).map(|edge| edges(b)[edge] - edges(to)[edge] - (edges(a)[edge] - edges(from)[edge]) * scale),
            );
        }
    }
    moves.extend(before.map(|Block { areas: [from, to], .. }| b.left - to.right - (a.left - from.right) * scale));
    let least = moves.into_iter().min_by(|one, other| one.abs().total_cmp(&other.abs()))?;
    let confidence = beyond(least.abs(), DRIFT, 0.6)?;
    let by = if a.width() > 2.0 * a.height() { b.left - a.left } else { b.centre()[0] - a.centre()[0] };
    Some(Draft::new(block.subject, block.areas, Change::Sideways(by), confidence))
}
