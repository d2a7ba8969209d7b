//! The part of a screenshot that belongs to the app: what the system's bars and a device's frame leave.

use super::grouping::Group;
use super::surfaces::Surface;
use crate::picture::area::Area;

/// A phone's screen is at least this much higher than wide.
const PHONE_SHAPE: f32 = 1.5;

pub fn content(whole: Area, surfaces: &[Surface], groups: &[Group]) -> Area {
    let screen = inside_frame(whole, surfaces).unwrap_or(whole);
    if screen.height() < PHONE_SHAPE * screen.width() {
        return screen;
    }
    let within = |top: f32, bottom: f32| -> Vec<Area> {
        let band = Area { top, bottom, ..screen };
        groups.iter().map(|group| group.area).filter(|area| area.share_in(band) > 0.9).collect()
    };
    let top = status_bar(screen, &within(screen.top, screen.top + 50.0));
    let bottom = navigation_bar(screen, &within(screen.bottom - 44.0, screen.bottom));
    Area { top: top.unwrap_or(screen.top), bottom: bottom.unwrap_or(screen.bottom), ..screen }
}

/// A frame is a dark or light rim around everything, with round corners inside.
fn inside_frame(whole: Area, surfaces: &[Surface]) -> Option<Area> {
    let is_inset = |area: Area| {
        area.left > 4.0 && area.right < whole.right - 4.0 && area.top > 4.0 && area.bottom < whole.bottom - 4.0
    };
    let is_screen = |surface: &&Surface| {
        is_inset(surface.area) && surface.area.size() > 0.7 * whole.size() && surface.corner_radius > 16.0
    };
    surfaces.iter().filter(is_screen).map(|surface| surface.area).min_by(|a, b| a.size().total_cmp(&b.size()))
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
    (is_at_edge && near_top.iter().all(is_low) && signs.width() >= 2.2 * signs.height()).then_some(signs.bottom + 4.0)
}

/// Its upper edge. It holds a bar for gestures, or up to three small buttons around the middle.
fn navigation_bar(screen: Area, near_bottom: &[Area]) -> Option<f32> {
    let last = near_bottom.iter().map(|area| area.centre()[1]).reduce(f32::max)?;
    let row: Vec<Area> = near_bottom.iter().copied().filter(|area| area.bottom > last).collect();
    let middle = row.iter().find(|area| (area.centre()[0] - screen.centre()[0]).abs() < 4.0)?;
    if middle.width() > 60.0 && middle.height() < 8.0 {
        return Some((middle.top - 2.0).min(2.0 * last - screen.bottom));
    }
    let is_button =
        |area: &Area| area.height() <= 21.0 && area.width() <= if area == middle { 40.0 } else { 1.3 * area.height() };
    ((2..=3).contains(&row.len()) && row.iter().all(is_button)).then_some(2.0 * last - screen.bottom)
}
