//! Says whether two windows show the very same thing, however each was resampled and compressed.

use super::plane::{Plane, Window};

/// In points: the side of a piece that has one shift and one sharpness. Letters are placed one by one.
const PIECE: usize = 12;
/// The most that is explained by a shift across, by a shift down, and by another sharpness.
const MOST_EXPLAINED: [f32; 3] = [0.7, 0.7, 0.2];
/// What may be left of a difference in one pixel's luma: some levels, and a share of the contrast around it.
const AT_A_PIXEL: [f32; 2] = [4.0, 0.09];
/// The same for the mean of each channel. Compression moves colour about, but keeps its sum.
const IN_THE_MEAN: [f32; 2] = [1.5, 0.012];

/// One pixel of both windows. Each array has red, green, blue and luma.
struct Sample {
    difference: [f32; 4],
    /// How the pixel changes with a shift across, with a shift down, and with more blur.
    slopes: [[f32; 4]; 3],
}

pub fn is_identical(planes: [&Plane; 2], window @ [columns, rows]: &Window, offset: [isize; 2]) -> bool {
    let allowed = |[levels, share]: [f32; 2], window: &Window| levels + share * f32::from(planes[0].contrast(window));
    let mut sums = [0.0_f32; 4];
    for top in rows.clone().step_by(PIECE) {
        for left in columns.clone().step_by(PIECE) {
            let piece = [left..columns.end.min(left + PIECE), top..rows.end.min(top + PIECE)];
            let pixels = piece[1].clone().flat_map(|y| piece[0].clone().map(move |x| [x, y]));
            let mut samples: Vec<Sample> = pixels.map(|place| Sample::new(planes, place, offset)).collect();
            let at_a_pixel = allowed(AT_A_PIXEL, &piece.map(|span| span.start.saturating_sub(2)..span.end + 2));
            explain(&mut samples);
            for Sample { difference, .. } in samples {
                if difference[3].abs() > at_a_pixel {
                    return false;
                }
                (0..4).for_each(|channel| sums[channel] += difference[channel]);
            }
        }
    }
    sums.iter().all(|sum| sum.abs() <= allowed(IN_THE_MEAN, window) * (columns.len() * rows.len()) as f32)
}

impl Sample {
    fn new(planes: [&Plane; 2], [x, y]: [usize; 2], offset: [isize; 2]) -> Self {
        let [own, other] = [(planes[0], [0, 0]), (planes[1], offset)].map(|(plane, [right, down])| {
            [[0, 0], [-1, 0], [1, 0], [0, -1], [0, 1]].map(|step| {
                let colour =
                    plane.colour([x.saturating_add_signed(right + step[0]), y.saturating_add_signed(down + step[1])]);
                [colour.0[0], colour.0[1], colour.0[2], colour.luma()].map(f32::from)
            })
        });
        let mixed = |weights: [f32; 5]| {
            [0, 1, 2, 3]
                .map(|channel| (0..5).map(|at| weights[at] * (own[at][channel] + other[at][channel]) / 2.0).sum())
        };
        Self {
            difference: [0, 1, 2, 3].map(|channel| own[0][channel] - other[0][channel]),
            slopes: [[0.0, -0.5, 0.5, 0.0, 0.0], [0.0, 0.0, 0.0, -0.5, 0.5], [-4.0, 1.0, 1.0, 1.0, 1.0]].map(mixed),
        }
    }
}

/// Takes out of the differences what a small shift and another sharpness explain, by least squares on the luma.
fn explain(samples: &mut [Sample]) {
    for (cause, most) in MOST_EXPLAINED.into_iter().enumerate() {
        let along: f32 = samples.iter().map(|sample| sample.difference[3] * sample.slopes[cause][3]).sum();
        let energy: f32 = samples.iter().map(|sample| sample.slopes[cause][3].powi(2)).sum();
        let amount = (along / (energy + 1.0)).clamp(-most, most);
        for sample in samples.iter_mut() {
            (0..4).for_each(|channel| sample.difference[channel] -= amount * sample.slopes[cause][channel]);
        }
    }
}
