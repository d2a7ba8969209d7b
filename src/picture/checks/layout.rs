//! How far each thing lies from where its neighbours say it should.

use super::observation::{Change, Measure, Measured, Observation, Subject, off};
use super::{Pair, containers};
use crate::model::Side;
use crate::picture::area::Area;
use crate::picture::elements::Kind;
use crate::sorting;

/// How many blocks before and after one may be its neighbours.
pub const NEIGHBOURS: usize = 40;
/// In points. Edges that are this close are in line.
pub const IN_LINE: f32 = 2.0;
/// In points. Things that are closer than this belong together, and so do a thing and the edge of what holds it.
const CLOSE: f32 = 26.0;
/// In points. A gap that is larger may take up a taller screen's spare room.
const SPACER: f32 = 48.0;
/// In points. In a gap of this length, a difference counts half.
const LONG_GAP: f32 = 100.0;
/// In points. What starts this near the end of both screens may be fixed there.
const AT_BOTTOM: f32 = 145.0;
/// In points: what a status bar may add, if only one side is known to have one.
const STATUS_BAR: f32 = 36.0;

/// A matched element or container.
#[derive(Clone, Copy)]
struct Block {
    subject: Subject,
    areas: [Area; 2],
}

/// A block with what lies around it on A.
struct Setting<'b> {
    block: &'b Block,
    near: &'b [Block],
    parent: Option<&'b Block>,
    above: Option<&'b Block>,
    /// Those in the same row and the same parent.
    beside: Vec<&'b Block>,
}

pub fn observations(pair: &Pair) -> Vec<Observation> {
    let blocks = blocks(pair);
    let around = |at: usize| at.saturating_sub(NEIGHBOURS)..(at + NEIGHBOURS).min(blocks.len());
    let settings: Vec<Setting> = (0..blocks.len()).map(|at| Setting::new(&blocks[at], &blocks[around(at)])).collect();
    let mut observations = Vec::from_iter(first_gap(pair, &blocks));
    for (at, setting) in settings.iter().enumerate() {
        let is_in_list = settings[around(at)].iter().any(|other| {
            let is_as_wide =
                other.gaps().zip(setting.gaps()).is_some_and(|(one, other)| (one[0] - other[0]).abs() < IN_LINE);
            is_as_wide && other.block.areas[0].shared_height(setting.block.areas[0]) < 0.0
        });
        observations.extend(setting.gap_above(pair, is_in_list).or_else(|| setting.downwards(pair)));
        observations.extend(setting.cut_off(pair).or_else(|| setting.rightwards(pair)));
    }
    observations.into_iter().filter_map(|observation| checked(pair, observation)).collect()
}

/// A thing may have been matched with its like elsewhere. It has not moved if the other side has its pixels in place.
fn checked(pair: &Pair, observation: Observation) -> Option<Observation> {
    let Observation { subject, areas: [Some(a), Some(b)], measure: Measure::Shift, amount, .. } = observation else {
        return Some(observation);
    };
    let (areas, is_far) = ([a, b], amount > CLOSE);
    if amount < IN_LINE || !is_far && matches!(subject, Subject::Element(Kind::Text) | Subject::Button) {
        return Some(observation);
    }
    let is_in_place = |side: Side| {
        let area = areas[side as usize].grown(if is_far { 1.0 } else { 8.0 });
        pair.has_copy_at(side as usize, area, &pair.matching.places.expected_from_outside(side, area, 3), 1)
    };
    let place = |side: Side| pair.matching.places.expected(side, areas[side as usize], 1)[0];
    let is_replaced = |side: Side| {
        let other = side.other() as usize;
        pair.screens[other].elements_at(place(side)).any(|(at, _)| pair.matching.is_single(other, at))
    };
    let changed = match Side::BOTH.map(is_in_place) {
        [true, true] => return None,
        [true, false] => Some(Side::B),
        [false, true] => Some(Side::A),
        [false, false] => Side::BOTH.into_iter().find(|&side| is_replaced(side)),
    };
    let Some(side) = changed.filter(|_| is_far) else { return Some(observation) };
    let mut places = [place(side); 2];
    places[side as usize] = areas[side as usize];
    Some(Measured(Change::Look, Measure::Presence, areas[side as usize].size().sqrt()).of(subject, places))
}

fn blocks(pair: &Pair) -> Vec<Block> {
    let mut blocks = Vec::new();
    for couple in &pair.matching.couples {
        let (kind, areas) = (couple.of(pair.screens)[0].kind, couple.areas(pair.screens));
        let is_backdrop = kind == Kind::Picture && (0..2).any(|side| pair.extent.cuts(side, areas[side]));
        // An element that was found with other bounds only seems to have moved.
        let has_same_bounds = couple.is_paragraph()
            || off(pair.unscaled(areas[1].height() / areas[0].height())) < 0.3 && !pair.is_misread(couple);
        if kind != Kind::Divider && !is_backdrop && has_same_bounds && areas[0].longest_side() >= 8.0 {
            blocks.push(Block { subject: Subject::Element(kind), areas });
        }
    }
    for matched in pair.matching.containers.iter().filter(|matched| matched.is_mutual) {
        let areas = matched.areas(pair.screens);
        let subject = containers::subject(pair, matched, areas[0]);
        if subject != Subject::Background
            && areas[0].share_in(pair.screens[0].content) > 0.5
            && (0..2).all(|side| pair.screens[side].surfaces[matched.surfaces[side]].is_box)
        {
            blocks.push(Block { subject, areas });
        }
    }
    sorting::sort_by(&mut blocks, |one, other| one.areas[0].top.total_cmp(&other.areas[0].top));
    blocks
}

/// The gap above all content. Content that starts far down on either side, such as a form, is boxed whole.
fn first_gap(pair: &Pair, blocks: &[Block]) -> Option<Observation> {
    let first =
        blocks.iter().find(|block| (0..2).any(|side| block.areas[side].top > pair.screens[side].content.top + 1.0))?;
    let is_filled = |side: usize| {
        let above = Area { bottom: first.areas[side].top - IN_LINE, ..pair.screens[side].content };
        pair.singles_in(side, above).any(|single| single.kind != Kind::Divider && !pair.extent.cuts(side, single.area))
    };
    if is_filled(0) || is_filled(1) {
        return None;
    }
    let [frames, contents] =
        [pair.screens.each_ref().map(|screen| screen.frame), pair.screens.each_ref().map(|screen| screen.content)];
    let [gaps, below_bars] = [frames, contents].map(|tops| [0, 1].map(|side| first.areas[side].top - tops[side].top));
    // It may keep its distance from the top or from the status bar, or stay in the middle of a taller screen.
    let room = frames[1].height() - frames[0].height() * pair.scale;
    let shared_out = if gaps[0] > 2.0 * SPACER { room / 2.0 } else { 0.0 };
    let amount = unexplained(pair, gaps, shared_out).min(unexplained(pair, below_bars, shared_out));
    let has_one_bar = (contents[0].top > frames[0].top) != (contents[1].top > frames[1].top);
    let mut areas = first.areas;
    for block in blocks {
        if block.areas[0].top < areas[0].bottom + SPACER {
            areas = [0, 1].map(|side| areas[side].union(block.areas[side]));
        }
    }
    let amount = if has_one_bar { amount - STATUS_BAR } else { amount };
    Some(Measured(Change::GapAbove(pair.in_design(gaps)), Measure::FirstGap, amount).of(Subject::Area, areas))
}

/// How much a gap has changed beyond the pair's scale and any part of the spare room.
fn unexplained(pair: &Pair, [a, b]: [f32; 2], room: f32) -> f32 {
    let growth = b - a * pair.scale;
    (growth - growth.clamp(room.min(0.0), room.max(0.0))).abs().min((b - a).abs())
}

fn holds(outer: &Block, inner: &Block) -> bool {
    outer.areas != inner.areas && inner.areas[0].share_in(outer.areas[0]) > 0.9
}

/// The start, the middle and the end of an area, across or down.
fn edges(area: Area, axis: usize) -> [f32; 3] {
    if axis == 0 { [area.left, area.centre()[0], area.right] } else { [area.top, area.centre()[1], area.bottom] }
}

/// How far each of a thing's three edges has moved against the same edge of another.
fn moves(pair: &Pair, [a, b]: [Area; 2], [from, to]: [Area; 2], axis: usize) -> [f32; 3] {
    [0, 1, 2].map(|edge| {
        let [before, after] =
            [edges(a, axis)[edge] - edges(from, axis)[edge], edges(b, axis)[edge] - edges(to, axis)[edge]];
        after / pair.scale - before
    })
}

fn least(moves: impl IntoIterator<Item = f32>) -> Option<f32> {
    moves.into_iter().min_by(|one, other| one.abs().total_cmp(&other.abs()))
}

impl<'b> Setting<'b> {
    fn new(block: &'b Block, near: &'b [Block]) -> Self {
        let own = block.areas[0];
        let parent = near.iter().rfind(|other| holds(other, block));
        let siblings =
            near.iter().filter(|other| other.areas != block.areas && parent.is_none_or(|parent| holds(parent, other)));
        let above = siblings
            .clone()
            .filter(|other| other.areas[0].bottom <= own.top + IN_LINE && other.areas[0].shared_width(own) > 0.0);
        let above = above.max_by(|one, other| one.areas[0].bottom.total_cmp(&other.areas[0].bottom));
        let beside =
            siblings.filter(|other| other.areas[0].shared_height(own) > 0.0 && other.areas[0].shared_width(own) <= 0.0);
        Self { block, near, parent, above, beside: beside.collect() }
    }

    fn gaps(&self) -> Option<[f32; 2]> {
        let above = self.above?;
        Some([0, 1].map(|side| self.block.areas[side].top - above.areas[side].bottom))
    }

    /// None where something else lies in the gap, or beside it. A gap is in a list if others of its size are near.
    fn gap_above(&self, pair: &Pair, is_in_list: bool) -> Option<Observation> {
        let (above, gaps, areas) = (self.above?, self.gaps()?, self.block.areas);
        let is_beside = |other: &Block| {
            let own = other.areas[0];
            own.shared_width(areas[0]) < 0.0
                && own.bottom > above.areas[0].bottom + 4.0
                && own.top < areas[0].top - 4.0
                && !holds(other, above)
        };
        if gaps[1] < -IN_LINE || self.near.iter().any(is_beside) {
            return None;
        }
        // What only one side has there explains the gap.
        let is_filled = |side: usize| {
            let between =
                Area { top: above.areas[side].bottom, bottom: areas[side].top - IN_LINE, ..pair.screens[side].content };
            let has_moved_in = |other: &Block| {
                other.areas[side].share_in(between) > 0.9 && other.areas[side].shared_width(areas[side]) > 0.0
            };
            pair.singles_in(side, between).any(|single| single.kind != Kind::Divider)
                || self.near.iter().any(has_moved_in)
        };
        // A taller screen has room to share out. It goes to a large gap that stands alone,
        // or to the gap above a bottom bar.
        let contents = pair.screens.each_ref().map(|screen| screen.content);
        let room = contents[1].height() - contents[0].height() * pair.scale;
        let from_bottom = [0, 1].map(|side| contents[side].bottom - areas[side].top);
        let takes_what_is_left = gaps[0].min(gaps[1]) > SPACER && (from_bottom[0] - from_bottom[1]).abs() < IN_LINE;
        let stays_at_bottom = from_bottom.iter().all(|&by| by < AT_BOTTOM) && (room.abs() > 8.0 || takes_what_is_left);
        let amount = if is_filled(0) || is_filled(1) || stays_at_bottom {
            0.0
        } else {
            unexplained(pair, gaps, if gaps[0] > SPACER && !is_in_list { room } else { 0.0 })
                / (1.0 + gaps[0].min(gaps[1]).max(0.0) / LONG_GAP)
        };
        Some(Measured(Change::GapAbove(pair.in_design(gaps)), Measure::Gap, amount).of(self.block.subject, areas))
    }

    /// It must have moved against what holds it, what is beside it and what is above it.
    fn downwards(&self, pair: &Pair) -> Option<Observation> {
        let areas = self.block.areas;
        if (0..2).any(|side| pair.extent.cuts(side, areas[side])) {
            return None;
        }
        let has_swapped = self.gaps().is_some_and(|gaps| gaps[1] < -IN_LINE);
        let neighbours = self.parent.into_iter().chain(self.beside.iter().copied());
        let against = neighbours.flat_map(|other| moves(pair, areas, other.areas, 1));
        let against_above = self.gaps().map(|gaps| gaps[1] / pair.scale - gaps[0]);
        if !has_swapped && self.parent.is_none() && self.beside.is_empty() {
            return None;
        }
        // What was above it may have moved instead.
        let on_screen =
            has_swapped.then(|| moves(pair, areas, pair.screens.each_ref().map(|screen| screen.content), 1)[0]);
        let by = least(against.chain(against_above).chain(on_screen))?;
        Some(Measured(Change::Downwards(by), Measure::Shift, by.abs()).of(self.block.subject, areas))
    }

    /// A thing that has a margin in the design, and runs off the screen in B.
    fn cut_off(&self, pair: &Pair) -> Option<Observation> {
        let areas @ [a, b] = self.block.areas;
        let [design, built] = pair.screens.each_ref().map(|screen| screen.content);
        let margin = |area: Area, content: Area| (area.left - content.left).min(content.right - area.right);
        if margin(a, design).min(margin(b, built)) >= 1.0 {
            return None;
        }
        // A narrower phone shows less of a row that scrolls.
        let scrolls = self.near.iter().map(|near| near.areas[0]).any(|near| {
            near.shared_height(a) > 0.0 && margin(near, design) < 1.0 && near.width() < 0.9 * design.width()
        });
        // A box may have grown to the edge, but a text that ends there is cut.
        let is_whole = b.width() >= a.width() - IN_LINE && self.block.subject != Subject::Element(Kind::Text);
        let amount = if scrolls || is_whole { 0.0 } else { margin(a, design) };
        Some(Measured(Change::CutOff, Measure::Shift, amount).of(self.block.subject, areas))
    }

    /// It must have moved in each way in which it may be aligned: to the screen, to what holds it,
    /// or to what is before it.
    fn rightwards(&self, pair: &Pair) -> Option<Observation> {
        let areas @ [a, b] = self.block.areas;
        let screen = pair.screens.each_ref().map(|screen| screen.content);
        let (run, growth) = self.run(pair);
        // What starts in line with things of other widths is aligned at the left, and not by its middle.
        let starts_alike = |other: &Block| {
            (other.areas[0].left - a.left).abs() < IN_LINE && (other.areas[0].right - a.right).abs() > CLOSE
        };
        let keeps_left = self.near.iter().any(starts_alike);
        let mut explanations = Vec::new();
        for frame in std::iter::once(screen).chain(self.parent.map(|parent| parent.areas)) {
            let [left, centre, right] = moves(pair, areas, frame, 0);
            let is_centred = |area: Area| (area.centre()[0] - frame[0].centre()[0]).abs() < 2.0 * IN_LINE;
            let is_at_right = |area: Area| frame[0].right - area.right < CLOSE;
            let is_text = self.block.subject == Subject::Element(Kind::Text);
            if !keeps_left || is_centred(a) {
                explanations.push(centre);
            }
            // A text that stands alone in the middle of the screen is centred, unless it has kept its start.
            let may_keep_start = keeps_left || left.abs() < IN_LINE || frame != screen || !self.beside.is_empty();
            if is_text && may_keep_start || !is_centred(a) {
                explanations.push(left);
            }
            if !is_text || is_at_right(a) || a.left > frame[0].centre()[0] || self.is_in_line_at_right() {
                explanations.push(right);
            }
            // A row that is centred or ends at the right moves its parts when one of them grows.
            let fills_width = is_at_right(run[0]) && run[0].left - frame[0].left < CLOSE;
            let [_, run_centre, run_right] = moves(pair, run, frame, 0);
            let beyond_growth = left.signum() * (left.abs() - growth).max(0.0);
            for (applies, by) in [(is_centred(run[0]), run_centre), (is_at_right(run[0]), run_right)] {
                if applies && !fills_width {
                    explanations.push(if by.abs() > beyond_growth.abs() { by } else { beyond_growth });
                }
            }
        }
        // Things that are spread evenly keep their place in the width of the screen.
        let share = |area: Area, frame: Area| (area.centre()[0] - frame.left) / frame.width();
        if !keeps_left {
            explanations.push((share(b, screen[1]) - share(a, screen[0])) * screen[0].width());
        }
        let before = self.beside.iter().filter(|other| other.areas[0].right <= a.left);
        if let Some(Block { areas: [from, to], .. }) =
            before.max_by(|one, other| one.areas[0].right.total_cmp(&other.areas[0].right))
        {
            explanations.push((b.left - to.right) / pair.scale - (a.left - from.right));
        }
        // The lines of a paragraph stay under its first one.
        if let Some(Block { subject: Subject::Element(Kind::Text), areas: [from, to] }) = self.above
            && (a.left - from.left).abs() < IN_LINE
            && a.top - from.bottom < a.height()
        {
            explanations.push((b.left - to.left) / pair.scale - (a.left - from.left));
        }
        let amount = least(explanations)?.abs();
        // On another phone, the figure is taken from the edge of the screen that the thing keeps to.
        let [left, centre, right] = moves(pair, areas, screen, 0);
        let by = match a.centre()[0] - screen[0].centre()[0] {
            _ if pair.scale == 1.0 => left,
            from_middle if from_middle.abs() < IN_LINE => centre,
            from_middle if from_middle > 0.0 => right,
            _ => left,
        };
        Some(Measured(Change::Rightwards(by), Measure::Shift, amount.min(by.abs())).of(self.block.subject, areas))
    }

    /// This block together with those that follow each other closely in its row,
    /// and how much their widths have changed.
    fn run(&self, pair: &Pair) -> ([Area; 2], f32) {
        let mut beside = self.beside.clone();
        sorting::sort_by(&mut beside, |one, other| {
            one.areas[0].distance(self.block.areas[0]).total_cmp(&other.areas[0].distance(self.block.areas[0]))
        });
        let growth_of = |[a, b]: [Area; 2]| (b.width() / pair.scale - a.width()).abs();
        let (mut run, mut growth) = (self.block.areas, growth_of(self.block.areas));
        for other in beside {
            if run[0].distance(other.areas[0]) < CLOSE {
                run = [0, 1].map(|side| run[side].union(other.areas[side]));
                growth += growth_of(other.areas);
            }
        }
        (run, growth)
    }

    /// Whether another block ends where this one does on both sides, though it starts elsewhere.
    fn is_in_line_at_right(&self) -> bool {
        let own = self.block.areas;
        self.near.iter().any(|other| {
            (0..2).all(|side| (other.areas[side].right - own[side].right).abs() < IN_LINE)
                && (other.areas[0].left - own[0].left).abs() > IN_LINE
        })
    }
}
