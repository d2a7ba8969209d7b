//! Where two screenshots that were rendered alike are not copies of each other, apart from drift and compression.

use super::change::{Change, Draft, Subject};
use crate::model::Side;
use crate::picture::area::Area;
use crate::picture::colour::Colour;
use crate::picture::elements::{Kind, Screen, Sets};
use crate::picture::matching::{Matching, median};
use crate::picture::raster::Raster;

/// In points. A tile is low, so that a gap that has grown leaves its content in one piece.
const TILE: [f32; 2] = [16.0, 7.0];
/// In points: how far a tile may have drifted from where its neighbours put it, across and down.
const REACH: [f32; 2] = [5.0, 8.0];
/// What JPEG and resampling leave of a difference in luma, after the blur.
const TOLERANCE: u8 = 14;

/// For each side, the tiles that the other side does not have, from top to bottom.
pub struct Changed([Vec<Area>; 2]);

impl Changed {
    /// None unless most elements are copies. Only then does every other pixel matter.
    pub fn of(screens: &[Screen; 2], matching: &Matching) -> Option<Self> {
        let lettered = || matching.couples.iter().filter(|couple| couple.of(screens)[0].kind != Kind::Divider);
        if median(lettered().map(|couple| couple.likeness)).is_some_and(|likeness| likeness < 0.8)
            || (matching.places.scale - 1.0).abs() > 0.03
        {
            return None;
        }
        let planes = screens.each_ref().map(|screen| Plane::new(&screen.raster));
        let changed = Side::BOTH.map(|side| {
            let search = Search { own: &planes[side as usize], other: &planes[side.other() as usize] };
            let offsets = |tile: Area| -> Vec<[f32; 2]> {
                let near = matching.places.around(side, tile).into_iter().take(5);
                near.map(|[own, other]| [0, 1].map(|axis| other.centre()[axis] - own.centre()[axis]))
                    .chain([[0.0; 2]])
                    .collect()
            };
            search.changed_tiles(screens[side as usize].content, screens[side.other() as usize].content, offsets)
        });
        let changed = Self(changed);
        let copies = lettered().filter(|couple| !changed.touches(couple.areas(screens).map(Some))).count();
        (copies * 5 >= lettered().count().saturating_sub(3) * 4).then_some(changed)
    }

    pub fn touches(&self, areas: [Option<Area>; 2]) -> bool {
        self.0.iter().zip(areas).any(|(tiles, area)| {
            area.is_some_and(|area| {
                let from = tiles.partition_point(|tile| tile.bottom < area.top);
                let mut level = tiles[from..].iter().take_while(|tile| tile.top < area.bottom);
                let smaller = area.width().min(TILE[0]) * area.height().min(TILE[1]);
                level.any(|tile| tile.share_in(area) * tile.size() > 0.2 * smaller)
            })
        })
    }

    /// A difference for each patch of changed tiles that no other explains.
    pub fn unexplained(&self, screens: &[Screen; 2], matching: &Matching, explained: &[Draft]) -> Vec<Draft> {
        let mut drafts: Vec<Draft> = Vec::new();
        for side in Side::BOTH {
            for (patch, tiles) in patches(&self.0[side as usize]).into_iter().take(200) {
                let covers = |draft: &Draft| {
                    draft.areas[side as usize]
                        .is_some_and(|area| patch.share_in(area.grown(8.0)) > 0.4 && area.size() < 40.0 * patch.size())
                };
                // A bar for gestures that lies over the content is not found as an element.
                let is_at_bottom = patch.top > screens[side as usize].content.bottom - 20.0;
                if is_at_bottom || explained.iter().chain(&drafts).any(covers) {
                    continue;
                }
                let shared = |area: Area| patch.share_in(area);
                let couples = matching.couples.iter().map(|couple| (couple, couple.areas(screens)));
                let element = couples
                    .max_by(|one, other| shared(one.1[side as usize]).total_cmp(&shared(other.1[side as usize])));
                let mut areas = [matching.places.expected(side, patch, 1)[0]; 2];
                areas[side as usize] = patch;
                let (subject, change) = match element.filter(|(_, areas)| shared(areas[side as usize]) > 0.3) {
                    Some((couple, whole)) if couple.is_paragraph() => {
                        areas = whole;
                        (Subject::Element(Kind::Text), Change::LineBreaks)
                    }
                    Some((couple, whole)) => {
                        let kind = couple.of(screens)[side as usize].kind;
                        if whole[side as usize].size() < 6.0 * patch.size() {
                            areas = whole;
                        }
                        (Subject::Element(kind), if kind == Kind::Text { Change::Wording } else { Change::Drawing })
                    }
                    None => (Subject::Area, Change::Drawing),
                };
                drafts.push(Draft::new(subject, areas, change, 0.8 - 1.0 / tiles as f32));
            }
        }
        drafts
    }
}

/// Tiles that touch, with their number.
fn patches(tiles: &[Area]) -> Vec<(Area, usize)> {
    let mut sets = Sets::new(tiles.len());
    for (at, tile) in tiles.iter().enumerate() {
        let later = tiles.iter().enumerate().skip(at + 1).take_while(|(_, other)| other.top < tile.bottom + 1.0);
        later.filter(|(_, other)| tile.distance(**other) < 1.0).for_each(|(other, _)| sets.join(at, other));
    }
    let patch = |members: Vec<usize>| {
        (members.iter().fold(tiles[members[0]], |area, &at| area.union(tiles[at])), members.len())
    };
    sets.members().into_iter().map(patch).collect()
}

/// A screenshot's luma, slightly blurred, so that it hardly matters how it was resampled.
struct Plane<'r> {
    raster: &'r Raster,
    luma: Vec<u8>,
}

impl<'r> Plane<'r> {
    fn new(raster: &'r Raster) -> Self {
        let (width, mut across) = (raster.width, Vec::with_capacity(raster.width * (raster.height + 2)));
        let mut row = vec![0; width + 2];
        for y in 0..raster.height + 2 {
            for (luma, colour) in row[1..].iter_mut().zip(raster.row(y.clamp(1, raster.height) - 1)) {
                *luma = u16::from(colour.luma());
            }
            (row[0], row[width + 1]) = (row[1], row[width]);
            across.extend(row.iter().zip(&row[1..]).zip(&row[2..]).map(|((left, own), right)| left + own + right));
        }
        let down = across.iter().zip(&across[width..]).zip(&across[2 * width..]);
        Self { raster, luma: down.map(|((above, own), below)| ((above + own + below) / 9) as u8).collect() }
    }

    fn row(&self, [x, y]: [usize; 2], length: usize) -> &[u8] {
        &self.luma[y * self.raster.width + x..][..length]
    }
}

struct Search<'s> {
    own: &'s Plane<'s>,
    other: &'s Plane<'s>,
}

impl Search<'_> {
    /// A tile that has moved out of the other's content is not changed.
    fn changed_tiles(&self, content: Area, other_content: Area, offsets: impl Fn(Area) -> Vec<[f32; 2]>) -> Vec<Area> {
        let raster = self.own.raster;
        let ([columns, rows], size) = (raster.span(content.grown(-REACH[0])), TILE.map(|length| raster.pixels(length)));
        let (mut changed, mut last_found) = (Vec::new(), [0; 2]);
        for y in rows.clone().step_by(size[1]).filter(|y| y + size[1] <= rows.end) {
            for x in columns.clone().step_by(size[0]).filter(|x| x + size[0] <= columns.end) {
                // Most tiles lie as the one before them does.
                if self.agrees([x, y], size, last_found) {
                    continue;
                }
                let tile = raster.area(x..x + size[0], y..y + size[1]);
                let offsets = offsets(tile);
                let in_pixels: Vec<[isize; 2]> =
                    offsets.iter().map(|offset| offset.map(|by| (by * raster.point).round() as isize)).collect();
                let stays_in_view = |offset: &[f32; 2]| tile.moved(*offset).share_in(other_content) > 0.99;
                match self.find([x, y], size, &in_pixels) {
                    Some(offset) => last_found = offset,
                    None if offsets.iter().take(2).all(stays_in_view) => changed.push(tile),
                    None => {}
                }
            }
        }
        changed
    }

    fn find(&self, at: [usize; 2], size: [usize; 2], offsets: &[[isize; 2]]) -> Option<[isize; 2]> {
        let nearest = |[x, y]: [isize; 2], [across, down]: [isize; 2]| {
            let shifts = (y - down..=y + down).flat_map(|y| (x - across..=x + across).map(move |x| [x, y]));
            shifts.min_by_key(|&offset| self.distance(at, size, offset)).filter(|&offset| self.agrees(at, size, offset))
        };
        let wide = REACH.map(|reach| self.own.raster.pixels(reach) as isize);
        offsets.iter().find_map(|&offset| nearest(offset, [1, 1])).or_else(|| nearest(offsets[0], wide))
    }

    /// Where a tile lies on the other side, if there is a pixel of room around it there.
    fn moved(&self, at: [usize; 2], size: [usize; 2], offset: [isize; 2]) -> Option<[usize; 2]> {
        let [x, y] = [at[0].checked_add_signed(offset[0])?, at[1].checked_add_signed(offset[1])?];
        (x > 0 && y > 0 && x + size[0] < self.other.raster.width && y + size[1] < self.other.raster.height)
            .then_some([x, y])
    }

    fn distance(&self, at: [usize; 2], size: [usize; 2], offset: [isize; 2]) -> u32 {
        let Some(there) = self.moved(at, size, offset) else { return u32::MAX };
        let row = |y: usize| {
            let [own, other] =
                [(self.own, at), (self.other, there)].map(|(plane, [x, top])| plane.row([x, top + y], size[0]));
            own.iter().zip(other).map(|(own, other)| u32::from(own.abs_diff(*other))).sum::<u32>()
        };
        (0..size[1]).step_by(size[1] / 4).map(row).sum()
    }

    /// Whether each pixel lies between the other's pixels around its place, and the colours agree.
    fn agrees(&self, at: [usize; 2], size: [usize; 2], offset: [isize; 2]) -> bool {
        let Some([x, top]) = self.moved(at, size, offset) else { return false };
        let mut strays = 0;
        for y in 0..size[1] {
            let (own, other) =
                (self.own.row([at[0], at[1] + y], size[0]), self.other.row([x - 1, top + y], size[0] + 2));
            if own.iter().zip(&other[1..]).fold(0, |most, (own, other)| own.abs_diff(*other).max(most)) <= TOLERANCE {
                continue;
            }
            let [above, below] = [top + y - 1, top + y + 1].map(|y| self.other.row([x, y], size[0]));
            for (column, &own) in own.iter().enumerate() {
                let around = [other[column], other[column + 1], other[column + 2], above[column], below[column]];
                let (least, most) =
                    around.iter().fold((u8::MAX, 0), |(least, most), &one| (one.min(least), one.max(most)));
                let tolerance = TOLERANCE + (most - least) / 8;
                strays += usize::from(own < least.saturating_sub(tolerance) || own > most.saturating_add(tolerance));
            }
        }
        let mean = |plane: &Plane, [x, top]: [usize; 2]| {
            let rows = (top..top + size[1]).step_by(2);
            Colour::mean(rows.flat_map(|y| plane.raster.row(y)[x..x + size[0]].iter().step_by(2).copied()))
        };
        strays * 50 < size[0] * size[1] && mean(self.own, at).contrast(mean(self.other, [x, top])) <= 28
    }
}
