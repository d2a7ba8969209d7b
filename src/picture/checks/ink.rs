//! The colour of an element's strokes. It is read from the screenshot at its own size,
//! where thin strokes are least pale.

use super::Pair;
use super::observation::{Change, Measure, Measured};
use crate::picture::colour::Colour;
use crate::picture::elements::Element;

/// On grounds that are further apart than this, other ink is only a consequence.
const OTHER_GROUND: f32 = 25.0;
/// The share of its contrast that a stroke may lose by being thinner or blurred.
const PALING: f32 = 0.12;
/// The shares of its saturation that JPEG may take from a stroke.
const FADINGS: [f32; 3] = [0.0, 0.12, 0.24];
/// In pixels of the screenshot. A thinner stroke never reaches its colour.
const FULL_STROKE: f32 = 2.0;

struct Ink {
    ground: [f32; 3],
    /// The way from the ground to the ink.
    step: [f32; 3],
    /// Whether the element has this one colour.
    is_plain: bool,
    /// The least share of its true contrast that it shows.
    fullness: f32,
    /// How many times its true contrast it may show, since sharpening and ringing overshoot.
    overshoot: f32,
}

pub fn compare(pair: &Pair, elements @ [a, b]: [&Element; 2], measure: Measure) -> Option<Measured> {
    if a.ground.distance(b.ground) > OTHER_GROUND {
        return None;
    }
    let ground = b.ground;
    let [a, b] = [0, 1].map(|side| Ink::of(pair, side, elements[side]));
    let (a, b) = (a?, b?);
    // The paler one may be as strong as the other in truth.
    let [paler, stronger] = if length(a.step) < length(b.step) { [&a, &b] } else { [&b, &a] };
    let boost = (length(stronger.step) / length(paler.step)).min(stronger.overshoot / paler.fullness);
    let [one, other] = [paler.colour(boost), stronger.colour(1.0)];
    let distances =
        FADINGS.map(|by| bled(one, ground, by).difference(other).min(bled(other, ground, by).difference(one)));
    let amount = distances.into_iter().fold(a.colour(1.0).difference(b.colour(1.0)), f32::min);
    let change =
        if a.is_plain && b.is_plain { Change::Colour([a.colour(1.0), b.colour(1.0)]) } else { Change::Colours };
    Some(Measured(change, measure, amount))
}

impl Ink {
    /// Blur and JPEG spread a colour but keep its sum, so the sum gives the hue.
    /// The strongest pixels give the strength.
    fn of(pair: &Pair, side: usize, element: &Element) -> Option<Self> {
        let source = &pair.sources[side];
        let density = source.size[0] as f32 / pair.screens[side].raster.whole().width();
        let ground = element.ground.0.map(f32::from);
        let step_to = |colour: Colour| [0, 1, 2].map(|channel| f32::from(colour.0[channel]) - ground[channel]);
        let colours = source.colours(element.area.grown(0.75), density);
        let inked: Vec<Colour> = colours.filter(|colour| colour.contrast(element.ground) > 3).collect();
        let sum = step_to(Colour::mean(inked.iter().copied()));
        if inked.is_empty() || length(sum) < 1.0 {
            return None;
        }
        let hue = sum.map(|part| part / length(sum));
        let strength = |colour: &Colour| dot(step_to(*colour), hue).max(0.0) as usize;
        let mut counts = [0_usize; 443];
        for colour in &inked {
            counts[strength(colour).min(442)] += 1;
        }
        let mut seen = 0;
        let peak = counts.iter().rposition(|count| {
            seen += count;
            seen * 16 > inked.len()
        })?;
        let step = hue.map(|part| part * (peak as f32).max(1.0));
        let strong: Vec<Colour> = inked.iter().copied().filter(|colour| strength(colour) * 10 >= peak * 9).collect();
        let is_on_line = |colour: &&Colour| {
            let own = step_to(**colour);
            (dot(own, own) - dot(own, hue).powi(2)).max(0.0).sqrt() < 0.15 * length(step) + 8.0
        };
        let is_plain = inked.iter().filter(is_on_line).count() * 10 >= inked.len() * 9;
        let thinness = (1.0 - density / FULL_STROKE).max(0.0);
        // Where the strongest pixels have the hue, they are the exact colour.
        let exact = most_common(&strong)
            .map(step_to)
            .filter(|exact| dot(*exact, hue) > 0.998 * length(*exact) && length(*exact) > peak as f32 - 1.0);
        let (fullness, overshoot) =
            if exact.is_some() { (1.0, 1.0) } else { (1.0 - PALING - thinness / 2.0, 1.0 + thinness / 2.0) };
        Some(Self { ground, step: exact.unwrap_or(step), is_plain, fullness, overshoot })
    }

    fn colour(&self, boost: f32) -> Colour {
        Colour([0, 1, 2].map(|channel| (self.ground[channel] + boost * self.step[channel]).round() as u8))
    }
}

/// JPEG keeps a stroke's luma, and mixes its colour with the ground's.
fn bled(ink: Colour, ground: Colour, by: f32) -> Colour {
    let tint = |colour: Colour, channel: usize| f32::from(colour.0[channel]) - f32::from(colour.luma());
    let channel = |at: usize| f32::from(ink.0[at]) + by * (tint(ground, at) - tint(ink, at));
    Colour([0, 1, 2].map(|at| channel(at).round() as u8))
}

/// The colour of more than half of these, if there is one.
fn most_common(colours: &[Colour]) -> Option<Colour> {
    let median = Colour::median(colours.iter().copied());
    (colours.iter().filter(|&&colour| colour == median).count() * 2 > colours.len()).then_some(median)
}

fn dot(one: [f32; 3], other: [f32; 3]) -> f32 {
    one[0] * other[0] + one[1] * other[1] + one[2] * other[2]
}

fn length(step: [f32; 3]) -> f32 {
    dot(step, step).sqrt()
}
