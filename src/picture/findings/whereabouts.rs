//! Names a thing by its place, so that a reader can find it without the picture.

use crate::picture::area::Area;
use crate::picture::checks::{Observation, Subject};
use crate::picture::elements::{Element, Kind, Screen};
use crate::sorting;

const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];
const NUMBERS: [&str; 6] = ["one", "two", "three", "four", "five", "six"];
/// In points. A bar spans the screen at its top or bottom, and is no higher than this.
const TALLEST_BAR: f32 = 125.0;
/// In points. A narrower icon may be a digit or a letter.
const WIDEST_DIGIT: f32 = 11.0;
/// In points. A lower picture may be a switch or a slider.
const TALLEST_CONTROL: f32 = 36.0;

/// Such as "the second of four icons in the bottom bar". The place is that on A, unless only B has the thing.
pub fn name(screens: &[Screen; 2], observation: &Observation) -> String {
    let is_narrow = |area: &Area| area.width() <= WIDEST_DIGIT;
    let is_low = |area: &Area| area.height() <= TALLEST_CONTROL;
    let noun = match observation.subject {
        Subject::Element(Kind::Text) => "text",
        Subject::Element(Kind::Icon) if observation.areas.iter().flatten().all(is_narrow) => "symbol",
        Subject::Element(Kind::Icon) => "icon",
        Subject::Element(Kind::Picture) if observation.areas.iter().flatten().all(is_low) => "element",
        Subject::Element(Kind::Picture) => "picture",
        Subject::Element(Kind::Divider) => "divider",
        Subject::Piece => "element",
        Subject::Button => "button",
        Subject::Container => "container",
        Subject::Area => "area",
        Subject::Background => return "the background".to_owned(),
        Subject::AllText => return "most text".to_owned(),
        Subject::Screen => return "the screen".to_owned(),
    };
    let Some((screen, area)) = screens.iter().zip(observation.areas).find_map(|(screen, area)| Some((screen, area?)))
    else {
        return format!("this {noun}");
    };
    let thing = match rank_in_row(screen, observation.subject, area) {
        Some((rank, count)) => format!("the {} of {} {noun}s", ORDINALS[rank], NUMBERS[count - 1]),
        None => format!("the {noun}{}", side_of(screen.frame, area)),
    };
    match bar_of(screen, area) {
        Some((edge, bar)) if bar == area => format!("the {edge} bar"),
        Some((edge, _)) => format!("{thing} in the {edge} bar"),
        None => format!("{thing} {} px from the top", (area.top - screen.frame.top).max(0.0).round() as u32),
    }
}

fn side_of(frame: Area, area: Area) -> &'static str {
    let [left, right] = [area.left - frame.left, frame.right - area.right];
    if area.width() > 0.7 * frame.width() {
        ""
    } else if (left - right).abs() < 0.1 * frame.width() {
        " in the middle"
    } else if left < right {
        " at the left"
    } else {
        " at the right"
    }
}

/// Only a row that holds nothing but things of one kind is counted, since a reader may count any other differently.
fn rank_in_row(screen: &Screen, subject: Subject, area: Area) -> Option<(usize, usize)> {
    let is_in_row =
        |element: &&Element| element.area.shared_height(area) > 0.5 * element.area.height().min(area.height());
    let mut row: Vec<&Element> = screen.elements.iter().filter(is_in_row).collect();
    let is_peer =
        |element: &&Element| Subject::Element(element.kind) == subject && element.area.height() > 0.5 * area.height();
    if !(2..=ORDINALS.len()).contains(&row.len()) || !row.iter().all(is_peer) {
        return None;
    }
    sorting::sort_by(&mut row, |one, other| one.area.left.total_cmp(&other.area.left));
    Some((row.iter().position(|element| element.area == area)?, row.len()))
}

fn bar_of(screen: &Screen, area: Area) -> Option<(&'static str, Area)> {
    let is_bar = |bar: &Area| {
        bar.width() > 0.97 * screen.frame.width() && bar.height() <= TALLEST_BAR && area.share_in(*bar) > 0.9
    };
    let bar = screen.surfaces.iter().map(|surface| surface.area).find(is_bar)?;
    if screen.frame.height() < 3.0 * TALLEST_BAR {
        None
    } else if bar.top <= screen.content.top + 2.0 {
        Some(("top", bar))
    } else if bar.bottom >= screen.content.bottom - 2.0 {
        Some(("bottom", bar))
    } else {
        None
    }
}
