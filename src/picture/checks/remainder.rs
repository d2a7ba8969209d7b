//! Compares pixel by pixel all that the named checks leave: grounds, outlines, shadows and the insides of pictures.

use super::Pair;
use super::drawings;
use super::observation::{Change, Measure, Measured, Observation, Subject};
use super::plane::{NOISE, Plane, Window, whole_points};
use crate::model::Side;
use crate::picture::area::Area;
use crate::picture::colour::Colour;
use crate::picture::elements::{Kind, Sets};

/// In points: the side of a tile, and how far it may lie from where its neighbours put it.
const TILE: usize = 8;
const REACH: isize = 3;
/// In points: how far an element's soft edge and the ringing of JPEG reach, and how far the effects of a finding do.
const AROUND_ELEMENT: f32 = 3.0;
const AROUND_FINDING: f32 = 8.0;
/// Compression spreads one part in so many of an edge into the pixels near it.
const RINGING: u8 = 32;
/// A patch of more tiles than this is not easier to see.
const MOST_TILES: usize = 64;

struct Tile {
    area: Area,
    offset: [isize; 2],
    excess: u8,
}

/// `explained` are the differences that are findings already.
pub fn remainder(pair: &Pair, explained: &[Observation]) -> Vec<Observation> {
    let (planes, pictures) = open_planes(pair, explained);
    let mut frames: Vec<[Area; 2]> = pair
        .matching
        .containers
        .iter()
        .filter(|matched| matched.is_mutual)
        .map(|matched| matched.areas(pair.screens))
        .collect();
    frames.extend(&pictures);
    let mut observations = Vec::new();
    for side in Side::BOTH {
        let tiles = strange_tiles(pair, &planes, side, &frames);
        observations.extend(patches(&tiles).iter().map(|patch| describe(pair, side, patch, &pictures)));
    }
    observations
}

/// The planes without what is accounted for, and the pictures that are so alike that their details can be compared.
fn open_planes(pair: &Pair, explained: &[Observation]) -> ([Plane; 2], Vec<[Area; 2]>) {
    let (mut planes, mut pictures) = (pair.register.planes.clone(), Vec::new());
    let mut compared = Vec::new();
    for couple in &pair.matching.couples {
        if drawings::is_same_picture(pair, couple) {
            pictures.push(couple.areas(pair.screens));
        } else if !pair.is_misread(couple) {
            compared.push(couple);
        }
    }
    for (side, plane) in planes.iter_mut().enumerate() {
        let elements = compared.iter().flat_map(|couple| couple.elements(side));
        let is_line = |&at: &usize| pair.screens[side].elements[at].kind == Kind::Divider;
        for at in elements.chain(pair.matching.single[side].iter().copied().filter(is_line)) {
            plane.excuse(pair.screens[side].elements[at].area.grown(AROUND_ELEMENT));
        }
        for area in pair.extent.hidden(side) {
            plane.excuse(area.grown(AROUND_ELEMENT));
        }
        let is_about_place = |one: &&Observation| matches!(one.change, Change::GapAbove(_) | Change::Downwards(_));
        for area in explained.iter().filter(|one| !is_about_place(one)).filter_map(|one| one.areas[side]) {
            plane.excuse(area.grown(AROUND_FINDING));
        }
    }
    (planes, pictures)
}

/// The tiles of one side that the other does not have near their place, from top to bottom.
fn strange_tiles(pair: &Pair, planes: &[Plane; 2], side: Side, frames: &[[Area; 2]]) -> Vec<Tile> {
    let (own, other) = (&planes[side as usize], &planes[side.other() as usize]);
    let [columns, rows] = own.window(pair.screens[side as usize].content.grown(-1.0));
    let (mut tiles, mut last_found) = (Vec::new(), [0; 2]);
    for y in rows.clone().step_by(TILE) {
        let is_level = |areas: &&[Area; 2]| {
            (areas[side as usize].top - 2.0 * TILE as f32..areas[side as usize].bottom + TILE as f32)
                .contains(&(y as f32))
        };
        let frames: Vec<[Area; 2]> = frames.iter().filter(is_level).copied().collect();
        for x in columns.clone().step_by(TILE) {
            let window: Window = [x..columns.end.min(x + TILE), y..rows.end.min(y + TILE)];
            // Most tiles lie as the one before them does.
            if own.excess(&window, other, last_found, NOISE + 1) <= NOISE {
                continue;
            }
            let area =
                Area { left: x as f32, top: y as f32, right: window[0].end as f32, bottom: window[1].end as f32 };
            let (offset, excess) = own.search(&window, other, &guesses(pair, side, area, &frames), REACH);
            let excess = excess.saturating_sub(own.contrast(&own.window(area.grown(TILE as f32 / 2.0))) / RINGING);
            if excess <= NOISE {
                last_found = offset;
            } else {
                tiles.push(Tile { area, offset, excess });
            }
        }
    }
    tiles
}

/// A tile moves with the containers that it touches, or with the elements around it.
fn guesses(pair: &Pair, side: Side, tile: Area, frames: &[[Area; 2]]) -> Vec<[isize; 2]> {
    let (own, other) = (side as usize, side.other() as usize);
    let contents = pair.screens.each_ref().map(|screen| screen.content);
    let touched = frames.iter().rev().filter(|areas| areas[own].distance(tile) < TILE as f32).take(3);
    let carried = touched.chain([&contents]).map(|areas| tile.carried(areas[own], areas[other], 1.0));
    let mut guesses: Vec<[isize; 2]> = Vec::new();
    for place in pair.matching.places.expected(side, tile, 3).into_iter().chain(carried) {
        let guess = whole_points(tile.offset_to(place));
        if !guesses.iter().any(|known| known[0].abs_diff(guess[0]).max(known[1].abs_diff(guess[1])) < 2) {
            guesses.push(guess);
        }
    }
    guesses
}

/// Tiles that touch, or have one tile between them.
fn patches(tiles: &[Tile]) -> Vec<Vec<&Tile>> {
    let (mut sets, near) = (Sets::new(tiles.len()), 1.5 * TILE as f32);
    for (at, tile) in tiles.iter().enumerate() {
        let later =
            tiles.iter().enumerate().skip(at + 1).take_while(|(_, other)| other.area.top < tile.area.bottom + near);
        for (other, _) in later.filter(|(_, other)| tile.area.shared_width(other.area) > -near) {
            sets.join(at, other);
        }
    }
    sets.members().into_iter().map(|members| members.into_iter().map(|at| &tiles[at]).collect()).collect()
}

fn describe(pair: &Pair, side: Side, patch: &[&Tile], pictures: &[[Area; 2]]) -> Observation {
    let (own, middle) = (side as usize, patch[patch.len() / 2]);
    let area = patch.iter().fold(middle.area, |area, tile| area.union(tile.area));
    let mut areas = [area.moved(middle.offset.map(|by| by as f32)); 2];
    areas[own] = area;
    let excess = patch.iter().map(|tile| f32::from(tile.excess - NOISE)).sum::<f32>() / patch.len() as f32;
    let amount = excess * (patch.len().min(MOST_TILES) as f32).sqrt();
    if pictures.iter().any(|picture| area.share_in(picture[own].grown(TILE as f32)) > 0.8) {
        return Measured(Change::Look, Measure::Detail, amount).of(Subject::Element(Kind::Picture), areas);
    }
    let fills = || {
        let [a, b] = [0, 1].map(|side| pair.screens[side].raster.fill(areas[side]));
        let fills = a.zip(b).filter(|(a, b)| a.contrast(*b) > 2 * NOISE && area.shortest_side() > 2.0 * TILE as f32)?;
        Some(fills.into())
    };
    if let Some(colours) = flat_colours(pair, side, patch).or_else(fills) {
        return Measured(Change::Colour(colours), Measure::Ground, amount).of(Subject::Area, areas);
    }
    let other = &pair.screens[side.other() as usize].raster;
    if (0..2).any(|side| is_on_element(pair, side, areas[side])) {
        let there = areas[side.other() as usize].grown(-2.0);
        let is_empty = other.colours(there).all(|colour| colour.contrast(other.at(there.centre())) <= 2 * NOISE);
        let change = if is_empty { Change::Empty(side.other()) } else { Change::Look };
        return Measured(change, Measure::Detail, amount).of(Subject::Area, areas);
    }
    let is_rim_of = |container: &[Area; 2]| {
        let is_on_rim = |tile: &&Tile| {
            tile.area.distance(container[own]) < TILE as f32 && tile.area.share_in(container[own].grown(-4.0)) < 1.0
        };
        container[own].width() < pair.screens[own].content.width() - 4.0 && patch.iter().all(is_on_rim)
    };
    let boxes = pair
        .matching
        .containers
        .iter()
        .filter(|matched| matched.is_mutual && pair.screens[own].surfaces[matched.surfaces[own]].is_box);
    match boxes.map(|matched| matched.areas(pair.screens)).find(is_rim_of) {
        Some(container) => Measured(Change::Rim, Measure::Ground, amount).of(Subject::Container, container),
        None => Measured(Change::Look, Measure::Ground, amount).of(Subject::Area, areas),
    }
}

/// Whether a patch lies on an element, which no named check has compared then.
fn is_on_element(pair: &Pair, side: usize, area: Area) -> bool {
    pair.screens[side].elements_at(area).any(|(_, element)| area.share_in(element.area.grown(TILE as f32)) > 0.5)
}

/// A's colour and B's, if much of a patch is flat on both sides and has the same two.
fn flat_colours(pair: &Pair, side: Side, patch: &[&Tile]) -> Option<[Colour; 2]> {
    let flat = |side: Side, area: Area| {
        let raster = &pair.screens[side as usize].raster;
        let colour = raster.at(area.centre());
        raster.colours(area).all(|other| other.contrast(colour) <= NOISE).then_some(colour)
    };
    let both = |tile: &&Tile| {
        let mut colours = [flat(side.other(), tile.area.moved(tile.offset.map(|by| by as f32)))?; 2];
        colours[side as usize] = flat(side, tile.area)?;
        Some(colours)
    };
    let flat: Vec<[Colour; 2]> = patch.iter().filter_map(both).collect();
    let usual = *flat.get(flat.len() / 2)?;
    let alike = flat.iter().filter(|colours| (0..2).all(|side| colours[side].contrast(usual[side]) <= NOISE));
    (alike.count() * 3 >= patch.len() && usual[0].contrast(usual[1]) > NOISE).then_some(usual)
}
