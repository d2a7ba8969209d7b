//! Which parts of each screen the other one shows at all. The rest is a finding, or a stated exemption.

use super::observation::{Change, Edge, Measure, Measured, Observation, Subject, off};
use super::{Pair, hidden};
use crate::model::Side;
use crate::picture::area::Area;
use crate::picture::elements::{Element, Kind, Screen};
use crate::picture::matching::{Couple, Matching, SURE};
use crate::picture::median;
use crate::picture::outcome::Reason;
use crate::picture::raster::FLAT;

/// Heights over widths, from 16:9 to 21:9.
const PHONE_SHAPES: std::ops::RangeInclusive<f32> = 1.74..=2.36;
/// The largest share of a phone's screen that a shorter phone may leave out.
const MOST_HIDDEN: f32 = 0.25;
/// In points. Elements that have moved by amounts this close have moved together.
const TOGETHER: f32 = 8.0;
/// In points: the room between a bar's edge and what is in it.
const BAR_PADDING: f32 = 10.0;
/// In points. A thing that is nearer to the side of the screen than this keeps its margin on any phone.
const WIDEST_MARGIN: f32 = 32.0;
/// In points: what counts as the end of a row that scrolls, and the greatest height of such a row.
const NEAR_EDGE: f32 = 24.0;
const TALLEST_ROW: f32 = 300.0;
const TALLEST_BAR: f32 = 130.0;
const TALLEST_SYSTEM_BAR: f32 = 54.0;
const TALLEST_FOOTER: f32 = 60.0;
/// In points. Less of an icon than this says nothing about its shape.
const LOWEST_CUT_ICON: f32 = 12.0;

pub struct Extent {
    /// For each side, what is not compared and why.
    pub exempt: [Vec<(Area, Reason)>; 2],
    /// For each side, what lies past an edge of the other though it should not.
    beyond: [Vec<(Area, Edge)>; 2],
    /// What something else hides in part.
    half_hidden: Vec<Observation>,
    /// For each side, the content above any bar that stays at the bottom.
    views: [Area; 2],
    contents: [Area; 2],
}

impl Extent {
    pub fn new(screens: &[Screen; 2], matching: &Matching, scale: f32) -> Self {
        let contents = screens.each_ref().map(|screen| screen.content);
        let exempt = [0, 1].map(|side| surroundings(screens, matching, side));
        let mut extent =
            Self { exempt, beyond: Default::default(), half_hidden: Vec::new(), views: contents, contents };
        let is_drawn = |couple: &&Couple| couple.of(screens)[0].kind != Kind::Divider;
        let is_anchor = |couple: &&Couple| is_drawn(couple) && couple.likeness > SURE;
        let mut anchors: Vec<[Area; 2]> =
            matching.couples.iter().filter(is_anchor).map(|couple| couple.areas(screens)).collect();
        if let Some(tops) = bottom_bar(screens, matching).or_else(|| pinned(&anchors, contents, scale)) {
            extent.views = [0, 1].map(|side| Area { bottom: tops[side], ..contents[side] });
            anchors.retain(|areas| (0..2).all(|side| areas[side].top < tops[side]));
        }
        for (side, scale) in [(0, scale), (1, 1.0 / scale)] {
            // One wrong match must not move an edge, so the middle one of three places it.
            let carried = |y: f32, anchors: &[[Area; 2]]| {
                median(anchors.iter().map(|areas| areas[side].top + (y - areas[1 - side].top) / scale)).unwrap_or(y)
            };
            let top = carried(contents[1 - side].top, &anchors[..anchors.len().min(3)]);
            let bottom = carried(extent.views[1 - side].bottom, &anchors[anchors.len().saturating_sub(3)..]);
            extent.add_top(screens, matching, side, top);
            extent.add_bottom(screens, matching, side, bottom);
        }
        let is_in_view =
            |one: &Observation| (0..2).all(|side| one.areas[side].is_none_or(|area| !extent.hides(side, area)));
        extent.half_hidden = hidden::observations(screens, matching).into_iter().filter(is_in_view).collect();
        for side in 0..2 {
            let areas = extent.half_hidden.iter().filter_map(|one| one.areas[side]);
            extent.exempt[side].extend(areas.map(|area| (area, Reason::OutOfView)));
        }
        for couple in matching.couples.iter().filter(is_drawn) {
            let areas = couple.areas(screens);
            if !extent.shows_alike(couple.of(screens)[0].kind, areas) {
                (0..2).for_each(|side| extent.exempt[side].push((areas[side], Reason::OutOfView)));
            }
        }
        for side in Side::BOTH {
            let singles = matching.single[side as usize].iter().map(|&at| screens[side as usize].elements[at].area);
            let away = singles.filter(|&area| is_scrolled_away(screens, matching, side, area));
            extent.exempt[side as usize].extend(away.map(|area| (area, Reason::OutOfView)));
        }
        extent
    }

    /// `y` is where the other side's content begins.
    fn add_top(&mut self, screens: &[Screen; 2], matching: &Matching, side: usize, y: f32) {
        let band = Area { bottom: y, ..self.contents[side] };
        if band.height() < 1.0 {
            return;
        }
        // A status bar may be known on one side only.
        let has_bar = |side: usize| self.contents[side].top > screens[side].frame.top;
        if has_bar(1 - side) && !has_bar(side) && y < screens[side].frame.top + TALLEST_SYSTEM_BAR {
            self.exempt[side].push((band, Reason::SystemBar));
        } else if !lost(screens, matching, side, band).is_empty() {
            self.beyond[side].push((band, Edge::Top));
        }
    }

    /// `y` is where the other side's view ends.
    fn add_bottom(&mut self, screens: &[Screen; 2], matching: &Matching, side: usize, y: f32) {
        let (view, screen) = (self.views[side], &screens[side]);
        let band = Area { top: y.max(view.top), ..view };
        // Bare ground hides nothing.
        let ground = screen.raster.at(band.centre());
        if band.height() < 1.0 || screen.raster.colours(band.grown(-1.0)).all(|colour| colour.contrast(ground) <= FLAT)
        {
            return;
        }
        let lost = lost(screens, matching, side, band);
        let is_small = band.height() <= MOST_HIDDEN * screen.frame.height();
        if lost.is_empty() || are_phones(screens) && is_small && !has_tab_bar(&lost, view) {
            self.exempt[side].push((band, Reason::OutOfView));
        } else {
            // What lies between the last match and the other's end is a part of the same loss.
            let bottoms = matching.couples.iter().map(|couple| couple.areas(screens)[side].bottom);
            let top = bottoms.filter(|&bottom| bottom < band.top).reduce(f32::max).unwrap_or(band.top);
            self.beyond[side].push((Area { top, ..band }, Edge::Bottom));
        }
    }

    /// The parts of a side that no check needs to look at.
    pub fn hidden(&self, side: usize) -> impl Iterator<Item = Area> {
        self.exempt[side].iter().map(|(area, _)| *area).chain(self.beyond[side].iter().map(|(area, _)| *area))
    }

    /// Whether the other side lacks the room to show most of an area.
    pub fn hides(&self, side: usize, area: Area) -> bool {
        self.hidden(side).any(|hidden| area.share_in(hidden.grown(2.0)) > 0.3)
    }

    /// Whether the shapes of a couple can be compared: both are whole, or the edges cut them alike.
    pub fn shows_alike(&self, kind: Kind, areas @ [a, b]: [Area; 2]) -> bool {
        let is_whole = |side: usize| {
            let (area, content) = (areas[side], self.contents[side]);
            let spans_screen = area.width() > content.width() - 2.0;
            // The edge may cut a text between two letters.
            let width = if kind == Kind::Text { area.width() + 2.0 } else { area.width() };
            !self.cuts(side, Area::around(area.centre(), [if spans_screen { 1.0 } else { width }, area.height()]))
        };
        let has_same_proportions = (a.width() * b.height() / a.height() - b.width()).abs() < 2.0 + 0.04 * b.width();
        let has_same_size = (a.width() - b.width()).abs().max((a.height() - b.height()).abs()) < 1.5;
        let is_cut_alike = match kind {
            Kind::Text => has_same_size,
            // The top of a cut letter may be taken for an icon.
            Kind::Icon => has_same_proportions && a.height().min(b.height()) > LOWEST_CUT_ICON,
            _ => has_same_proportions,
        };
        (is_whole(0) && is_whole(1) || is_cut_alike) && !self.half_hidden.iter().any(|one| one.areas == areas.map(Some))
    }

    /// Whether the screen's edge, or a bar that lies over the content, may hide a part of an area.
    pub fn cuts(&self, side: usize, area: Area) -> bool {
        let bar = self.views[side].bottom;
        let is_at_bar = area.top < bar - 1.0 && area.bottom > bar - 1.5;
        is_at_bar || area.share_in(self.contents[side].grown(-1.0)) < 1.0 - 1e-4
    }
}

/// Whether an area is at the end of a row that runs off the screen's side, of which a narrower phone shows less.
fn is_scrolled_away(screens: &[Screen; 2], matching: &Matching, side: Side, area: Area) -> bool {
    let runs_off = |side: Side, level: Area| {
        let Screen { elements, surfaces, content, .. } = &screens[side as usize];
        let from = elements.partition_point(|one| one.area.top < level.top - TALLEST_ROW);
        let near = elements[from..].iter().take_while(|one| one.area.top < level.bottom).map(|one| one.area);
        let mut things = near.chain(surfaces.iter().map(|surface| surface.area));
        things.any(|thing| {
            thing.right > content.right - 2.0 && thing.left > content.centre()[0] && thing.distance(level) < NEAR_EDGE
        })
    };
    let place = matching.places.expected(side, area, 1)[0];
    let is_near_edge = area.right.max(place.right) > screens[side.other() as usize].content.right - NEAR_EDGE;
    is_near_edge
        && area.left > screens[side as usize].content.centre()[0]
        && (runs_off(side, area) || runs_off(side.other(), place))
}

/// The system's bars, a device's frame and a gallery's footer.
fn surroundings(screens: &[Screen; 2], matching: &Matching, side: usize) -> Vec<(Area, Reason)> {
    let Screen { frame, content, raster, .. } = &screens[side];
    let whole = raster.whole();
    let mut parts = vec![
        (Area { bottom: frame.top, ..whole }, Reason::Frame),
        (Area { top: frame.bottom, ..whole }, Reason::Frame),
        (Area { left: 0.0, right: frame.left, ..*frame }, Reason::Frame),
        (Area { left: frame.right, right: whole.right, ..*frame }, Reason::Frame),
        (Area { bottom: content.top, ..*frame }, Reason::SystemBar),
        (Area { top: content.bottom, ..*frame }, Reason::SystemBar),
    ];
    if side == 0 {
        parts.extend(footer(screens, matching).map(|strip| (strip, Reason::Frame)));
    }
    parts.retain(|(area, _)| area.shortest_side() > 0.0);
    parts
}

/// A gallery adds a dark strip with its name below a design, which makes the design higher than B.
fn footer(screens: &[Screen; 2], matching: &Matching) -> Option<Area> {
    let (design, whole) = (&screens[0], screens[0].raster.whole());
    let (at, strip) = design.surfaces.iter().enumerate().find(|(_, strip)| {
        let area = strip.area;
        area.bottom >= whole.bottom - 2.0 && area.width() >= whole.width() - 4.0 && area.height() <= TALLEST_FOOTER
    })?;
    let is_matched = matching.containers.iter().any(|containers| containers.surfaces[0] == at);
    let on_it = || design.elements.iter().filter(|element| element.surface == Some(at));
    let is_name = on_it().any(|element| element.kind == Kind::Text) && on_it().count() <= 6;
    let is_added =
        whole.bottom - screens[1].raster.whole().bottom > strip.area.height() / 2.0 || strip.colour.luma() < 64;
    (!is_matched && is_name && is_added && are_phones(screens)).then_some(strip.area)
}

/// The upper edges of a bar that both screens have at the bottom. What scrolls goes under it.
fn bottom_bar(screens: &[Screen; 2], matching: &Matching) -> Option<[f32; 2]> {
    let is_bar = |areas: &[Area; 2]| {
        screens.iter().zip(areas).all(|(Screen { content, .. }, area)| {
            area.width() > 0.97 * content.width()
                && area.bottom > content.bottom - 2.0
                && content.bottom - area.top < TALLEST_BAR
        })
    };
    let filled = matching.containers.iter().filter(|containers| containers.is_mutual && !containers.couples.is_empty());
    filled.map(|containers| containers.areas(screens)).find(is_bar).map(|areas| areas.map(|area| area.top))
}

/// The same for a bar with no ground of its own: the last matches stay at the bottom,
/// and those above have moved otherwise.
fn pinned(anchors: &[[Area; 2]], contents: [Area; 2], scale: f32) -> Option<[f32; 2]> {
    let last = anchors.last()?;
    let moved = |[a, b]: &[Area; 2]| b.centre()[1] - a.centre()[1] * scale;
    let is_pinned = |areas: &&[Area; 2]| {
        (0..2).all(|side| contents[side].bottom - areas[side].top < TALLEST_BAR)
            && (moved(areas) - moved(last)).abs() < TOGETHER
    };
    let before = anchors.iter().rfind(|areas| !is_pinned(areas))?;
    let first = anchors.iter().find(is_pinned)?;
    ((moved(before) - moved(last)).abs() > TOGETHER).then(|| first.map(|area| area.top - BAR_PADDING))
}

fn are_phones(screens: &[Screen; 2]) -> bool {
    screens.iter().all(|screen| PHONE_SHAPES.contains(&(screen.frame.height() / screen.frame.width())))
}

/// The elements without a counterpart that lie whole in a band.
fn lost<'s>(screens: &'s [Screen; 2], matching: &Matching, side: usize, band: Area) -> Vec<&'s Element> {
    let singles = matching.single[side].iter().map(|&at| &screens[side].elements[at]);
    singles.filter(|element| element.kind != Kind::Divider && element.area.share_in(band) > 0.7).collect()
}

/// A bar of tabs stays in view on any phone, so a shorter screen does not excuse its loss.
fn has_tab_bar(lost: &[&Element], view: Area) -> bool {
    let low = || lost.iter().filter(|one| one.kind == Kind::Icon && view.bottom - one.area.top < TALLEST_BAR);
    low().any(|first| {
        let row: Vec<f32> =
            low().filter(|one| one.area.shared_height(first.area) > 0.0).map(|one| one.area.centre()[0]).collect();
        let is_mirrored = |x: &f32| row.iter().any(|other| (f32::midpoint(*x, *other) - view.centre()[0]).abs() < 2.0);
        row.len() >= 3 && row.iter().all(is_mirrored)
    })
}

pub fn observations(pair: &Pair) -> Vec<Observation> {
    let mut observations = pair.extent.half_hidden.clone();
    for side in Side::BOTH {
        for &(band, edge) in &pair.extent.beyond[side as usize] {
            let lost = lost(pair.screens, pair.matching, side as usize, band);
            if let Some(area) = lost.iter().map(|element| element.area).reduce(Area::union) {
                let measured = Measured(Change::Beyond(side, edge, lost.len()), Measure::Lost, lost.len() as f32);
                observations.push(measured.only_on(side, Subject::Screen, area));
            }
        }
    }
    let frames = pair.screens.each_ref().map(|screen| screen.frame);
    let has_lost_end = observations.iter().any(|one| matches!(one.change, Change::Beyond(_, Edge::Bottom, _)));
    if !has_lost_end && !are_phones(pair.screens) {
        let heights = frames.map(Area::height);
        let amount = off(pair.unscaled(heights[1] / heights[0]));
        observations.push(
            Measured(Change::Height(pair.in_design(heights)), Measure::Length, amount).of(Subject::Screen, frames),
        );
    }
    let zoom = pair.scale * frames[0].width() / frames[1].width();
    observations.push(Measured(Change::Size(zoom), Measure::Zoom, off(zoom)).of(Subject::Screen, frames));
    if pair.scale != 1.0 {
        observations.extend(
            lost_margin(pair).map(|by| Measured(Change::Size(zoom), Measure::Margin, by).of(Subject::Screen, frames)),
        );
    }
    observations
}

/// Another phone lays the screen out anew, so something keeps its margin at the right. A zoomed screen keeps none.
fn lost_margin(pair: &Pair) -> Option<f32> {
    let drawn = pair.matching.couples.iter().filter(|couple| couple.of(pair.screens)[0].kind != Kind::Text);
    let boxes = pair.matching.containers.iter().filter(|containers| containers.is_mutual);
    let areas =
        drawn.map(|couple| couple.areas(pair.screens)).chain(boxes.map(|containers| containers.areas(pair.screens)));
    let margins =
        areas.map(|areas| pair.in_design([0, 1].map(|side| pair.screens[side].frame.right - areas[side].right)));
    margins.filter(|[a, _]| (4.0..WIDEST_MARGIN).contains(a)).map(|[a, b]| (a - b).abs()).reduce(f32::min)
}
