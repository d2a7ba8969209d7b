//! What lies on the surfaces, piece by piece: letters, the parts of icons, and photos.

use super::regions::{Region, Run, add_runs, regions};
use super::surfaces::{Surface, Surfaces};
use crate::picture::area::Area;
use crate::picture::colour::Colour;
use crate::picture::raster::Raster;

/// The contrast of the faintest ink.
const FAINTEST: u8 = 18;
/// JPEG's ringing around a letter stays under this contrast.
const RINGING: u8 = 56;
/// In points. A smaller filled shape may be a bold letter.
const SMALLEST_SOLID: f32 = 26.0;
/// In points: how far the blur of an edge reaches.
const SEAM: f32 = 3.0;

#[derive(Clone, Copy)]
pub struct Mark {
    pub area: Area,
    pub surface: Option<usize>,
    pub ground: Colour,
    /// Whether it fills its area, as a photo or a round button does.
    pub is_solid: bool,
}

/// An outline with a gap, such as that of a field with its label in the line, is added to the surfaces.
pub fn marks(raster: &Raster, surfaces: &mut Surfaces) -> Vec<Mark> {
    let mut marks = Vec::new();
    for blob in surfaces.blobs(raster) {
        let (surface, ground) = ground_of(raster, surfaces, &blob);
        let solid = solid_part(raster, &blob, ground);
        marks.extend(solid.map(|area| Mark { area, surface, ground, is_solid: true }));
        let strongest = blob.colours(raster).map(|colour| colour.contrast(ground)).max().unwrap_or(0);
        let threshold = (strongest / 3).clamp(FAINTEST, RINGING);
        let [columns, rows] = solid.map_or([0..0, 0..0], |area| raster.span(area.grown(2.0)));
        let mut runs = Vec::new();
        for run in &blob.runs {
            let (row, taken) = (raster.row(run.y), if rows.contains(&run.y) { &columns } else { &(0..0) });
            add_runs(&mut runs, run.y, run.columns.clone(), |x| {
                !taken.contains(&x) && row[x].contrast(ground) >= threshold
            });
        }
        for part in regions(raster, &runs, 1) {
            let area = part.area;
            if !is_line(&part) {
                if !is_seam(raster, surfaces, &part, surface, ground) {
                    marks.push(Mark { area, surface, ground, is_solid: false });
                }
            } else if area.shortest_side() >= 24.0 && is_hollow(raster, &part) {
                surfaces.all.push(Surface { area, colour: ground, is_box: true, is_even: true, has_outline: true });
            }
        }
    }
    marks
}

/// The photo or the filled shape in a blob, without the lines and shadows that touch it.
fn solid_part(raster: &Raster, blob: &Region, ground: Colour) -> Option<Area> {
    if blob.area.shortest_side() < SMALLEST_SOLID {
        return None;
    }
    let [columns, rows] = raster.span(blob.area);
    let (mut by_column, mut by_row) = (vec![0_usize; columns.len()], vec![0_usize; rows.len()]);
    for run in &blob.runs {
        for x in run.columns.clone().filter(|&x| raster.row(run.y)[x].contrast(ground) > 5) {
            by_column[x - columns.start] += 1;
            by_row[run.y - rows.start] += 1;
        }
    }
    let thick = |counts: &[usize], start: usize| {
        let most = counts.iter().copied().max()?;
        let is_thick = |&count: &usize| count * 5 > most;
        Some(start + counts.iter().position(is_thick)?..start + counts.iter().rposition(is_thick)? + 1)
    };
    let area = raster.area(thick(&by_column, columns.start)?, thick(&by_row, rows.start)?);
    let filled = by_row.iter().sum::<usize>() as f32 / raster.point.powi(2);
    // A circle fills 79% of its square, and a bold letter less.
    let least = if area.shortest_side() > 56.0 { 0.62 } else { 0.72 };
    (area.shortest_side() >= SMALLEST_SOLID && filled > least * area.size()).then_some(area)
}

/// The surface that most of a blob's rows begin or end on, and its colour there.
fn ground_of(raster: &Raster, surfaces: &Surfaces, blob: &Region) -> (Option<usize>, Colour) {
    let ends = blob.runs.iter().flat_map(|run| [(run.columns.start.wrapping_sub(1), run.y), (run.columns.end, run.y)]);
    let around: Vec<(usize, Colour)> = ends.filter_map(|(x, y)| Some((surfaces.at(x, y)?, raster.row(y)[x]))).collect();
    // Boyer and Moore's majority vote.
    let (mut leader, mut lead) = (None, 0);
    for &(surface, _) in &around {
        if lead == 0 {
            leader = Some(surface);
        }
        lead += if leader == Some(surface) { 1 } else { -1 };
    }
    let colours = around.iter().filter(|(surface, _)| Some(*surface) == leader).map(|&(_, colour)| colour);
    let local = if leader.is_some() { Colour::mean(colours) } else { raster.at([blob.area.left, blob.area.top]) };
    // An edge's soft end tints what lies next to it, so the surface's own colour is more exact where it is even.
    let own = leader.map(|leader| surfaces.all[leader].colour).filter(|own| own.contrast(local) <= 4);
    (leader, own.unwrap_or(local))
}

/// Whether a part only mixes its ground with another surface that it touches, as a blurred or a curved edge does.
fn is_seam(raster: &Raster, surfaces: &Surfaces, part: &Region, own: Option<usize>, ground: Colour) -> bool {
    let reach = raster.pixels(SEAM);
    let around = |run: &Run| {
        let (start, end, y) = (run.columns.start, run.columns.end - 1, run.y);
        [(start.wrapping_sub(reach), y), (end + reach, y), (start, y.wrapping_sub(reach)), (end, y + reach)]
    };
    let is_on_other = |&(x, y): &(usize, usize)| surfaces.at(x, y).is_some_and(|surface| Some(surface) != own);
    let beside: Vec<Colour> =
        part.runs.iter().flat_map(around).filter(is_on_other).map(|(x, y)| raster.row(y)[x]).collect();
    // It runs along the other surface, and does not only meet it.
    if beside.len() * 2 < part.runs.len() {
        return false;
    }
    let other = beside.into_iter().max_by_key(|colour| colour.contrast(ground)).unwrap_or(ground);
    let is_mixture = |colour: &Colour| colour.beyond(ground, other) < FAINTEST.max(other.contrast(ground) / 5);
    part.colours(raster).filter(is_mixture).count() * 10 >= part.colours(raster).count() * 9
}

/// Whether it is a long stroke: a divider, an outline or a part of one.
fn is_line(part: &Region) -> bool {
    let area = part.area;
    let is_straight = area.shortest_side() <= 3.0 && area.longest_side() > 36.0;
    is_straight
        || area.longest_side() > 72.0 && area.height() > 20.0 && part.covered < 5.0 * (area.width() + area.height())
}

fn is_hollow(raster: &Raster, part: &Region) -> bool {
    let [columns, rows] = raster.span(part.area.grown(-0.3 * part.area.shortest_side().min(40.0)));
    let is_inside =
        |run: &Run| rows.contains(&run.y) && run.columns.start < columns.end && run.columns.end > columns.start;
    part.covered > 1.2 * (part.area.width() + part.area.height()) && !part.runs.iter().any(is_inside)
}
