//! The part of a screenshot that belongs to the app: what the system's bars and a device's frame leave.

use super::Kind;
use super::grouping::Group;
use super::surfaces::Surface;
use crate::picture::area::Area;
use crate::picture::raster::{FLAT, Raster};

/// A phone's screen is at least this much higher than wide.
const PHONE_SHAPE: f32 = 1.5;
/// In points.
const THINNEST_RIM: f32 = 4.0;
const BAR_SLACK: f32 = 10.0;
/// In points: how far above the screen's end a gesture bar may lie, its half widths, and what is more than its height.
const HIGHEST_GESTURE_BAR: f32 = 24.0;
const HALF_GESTURE_BAR: std::ops::Range<f32> = 30.0..80.0;
const ACROSS_GESTURE_BAR: f32 = 7.0;
/// Its least contrast with what lies above and below it.
const GESTURE_CONTRAST: u8 = 40;

pub fn content(raster: &Raster, screen: Area, surfaces: &[Surface], groups: &[Group]) -> Area {
    if screen.height() < PHONE_SHAPE * screen.width() {
        return screen;
    }
    let within = |top: f32, bottom: f32| -> Vec<Area> {
        let band = Area { top, bottom, ..screen };
        let boxes = surfaces.iter().map(|surface| surface.area).filter(|area| area.width() < 0.5 * screen.width());
        groups.iter().map(|group| group.area).chain(boxes).filter(|area| area.share_in(band) > 0.9).collect()
    };
    let mut near_top = within(screen.top, screen.top + 52.0);
    // What touches the top is a round corner, a notch or a part of the ground.
    near_top.retain(|area| area.top > screen.top + 1.0);
    let top = status_bar(screen, &near_top);
    // Signs lie in the middle of their bar. An app may draw close to a gesture bar that has no ground of its own.
    let top_of = |middle: f32| 2.0 * middle - screen.bottom;
    let bottom = match gesture_bar(raster, screen) {
        Some(middle) => Some(with_ground(raster, screen, middle - ACROSS_GESTURE_BAR, top_of(middle) - BAR_SLACK)),
        None => buttons(screen, &within(screen.bottom - 44.0, screen.bottom))
            .map(|middle| with_ground(raster, screen, top_of(middle), top_of(middle) - BAR_SLACK)),
    };
    Area { top: top.unwrap_or(screen.top), bottom: bottom.unwrap_or(screen.bottom), ..screen }
}

/// Where the screen lies in each screenshot. Without the system's bars, a rim on both sides is the page around a card.
pub fn frames(sides: [(&Raster, &[Surface], &[Group]); 2]) -> [Area; 2] {
    let insides = sides.map(|(raster, surfaces, groups)| inside_rim(raster.whole(), surfaces, groups));
    [0, 1].map(|side| {
        let (raster, surfaces, groups) = sides[side];
        let is_screen =
            |inside: &Area| content(raster, *inside, surfaces, groups) != *inside || side == 0 && insides[1].is_none();
        insides[side].filter(is_screen).unwrap_or(raster.whole())
    })
}

/// A device's frame, or the margin that holds an export's shadow, is an empty rim around something of a phone's shape.
fn inside_rim(whole: Area, surfaces: &[Surface], groups: &[Group]) -> Option<Area> {
    let is_part =
        |area: &Area| area.share_in(whole.grown(-THINNEST_RIM)) > 0.9999 && area.width() > 0.75 * whole.width();
    let inside = surfaces.iter().map(|surface| surface.area).filter(is_part).reduce(Area::union)?;
    let is_in_rim = |group: &Group| group.kind == Kind::Text && group.area.share_in(inside) < 0.5;
    let is_phone = inside.height() > PHONE_SHAPE * inside.width() && inside.height() > 0.88 * whole.height();
    (is_phone && !groups.iter().any(is_in_rim)).then_some(inside)
}

/// Its lower edge. It is known by the small signs for signal and battery at the right, in the first row.
fn status_bar(screen: Area, near_top: &[Area]) -> Option<f32> {
    let first = near_top.iter().filter(|area| area.height() >= 6.0).map(|area| area.bottom).reduce(f32::min)?;
    let is_sign =
        |area: &&Area| area.top < first && area.height() <= 20.0 && area.left > screen.left + 0.55 * screen.width();
    let signs = near_top.iter().filter(is_sign).copied().reduce(Area::union)?;
    let is_at_edge = signs.right > screen.right - 0.13 * screen.width();
    // Only a camera's cut-out in the middle may be higher.
    let is_low =
        |area: &Area| area.top >= first || area.height() <= 22.0 || (area.centre()[0] - screen.centre()[0]).abs() < 8.0;
    let bottom = near_top
        .iter()
        .filter(|area| area.top < first)
        .fold(signs.bottom, |bottom, area| bottom.max(area.bottom - 3.0));
    (is_at_edge && near_top.iter().all(is_low) && signs.width() >= 2.2 * signs.height()).then_some(bottom + 4.0)
}

/// The height of the middle of the bar for gestures. It is found in the pixels, since it may touch what it lies over.
fn gesture_bar(raster: &Raster, screen: Area) -> Option<f32> {
    let middle = screen.centre()[0];
    let is_bar = |y: &f32| {
        let colour = raster.at([middle - 20.0, *y]);
        let stands_out = |x: f32| {
            let is_apart = |by: f32| raster.at([x, y + by]).contrast(colour) >= GESTURE_CONTRAST;
            is_apart(-ACROSS_GESTURE_BAR) && is_apart(ACROSS_GESTURE_BAR)
        };
        let [left, right] = [-1.0, 1.0].map(|way| {
            let is_on_it = |away: &f32| raster.at([middle + way * away, *y]).contrast(colour) < GESTURE_CONTRAST;
            (0..=HALF_GESTURE_BAR.end as u8).map(f32::from).take_while(is_on_it).last().unwrap_or(0.0)
        });
        HALF_GESTURE_BAR.contains(&left)
            && (left - right).abs() <= 4.0
            && [-20.0, 20.0].iter().all(|x| stands_out(middle + x))
    };
    let rows = (2..2 * HIGHEST_GESTURE_BAR as u8).map(|step| screen.bottom - f32::from(step) / 2.0);
    let mut on_bar = rows.skip_while(|y| !is_bar(y)).take_while(is_bar);
    let lowest = on_bar.next()?;
    Some(f32::midpoint(lowest, on_bar.last().unwrap_or(lowest)))
}

/// The same for up to three small buttons around the middle.
fn buttons(screen: Area, near_bottom: &[Area]) -> Option<f32> {
    let last = near_bottom.iter().map(|area| area.centre()[1]).reduce(f32::max)?;
    let row: Vec<Area> = near_bottom.iter().copied().filter(|area| area.bottom > last).collect();
    let middle = row.iter().find(|area| (area.centre()[0] - screen.centre()[0]).abs() < 4.0)?;
    let is_button =
        |area: &Area| area.height() <= 21.0 && area.width() <= if area == middle { 40.0 } else { 1.3 * area.height() };
    ((2..=3).contains(&row.len()) && row.iter().all(is_button)).then_some(last)
}

/// The navigation bar may have a ground of its own, which reaches further up than its signs show.
fn with_ground(raster: &Raster, screen: Area, edge: f32, highest: f32) -> f32 {
    let columns = [0.1, 0.35, 0.65, 0.9].map(|share| screen.left + share * screen.width());
    let is_other =
        |y: &f32| columns.iter().all(|&x| raster.at([x, *y]).contrast(raster.at([x, screen.bottom - 1.5])) > FLAT);
    (0..=(edge - highest) as u8).map(|up| edge - f32::from(up)).find(is_other).unwrap_or(edge)
}
