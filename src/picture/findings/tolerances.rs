//! The one place that decides how much of each measure is a finding.

use crate::picture::checks::{Measure, Observation};
use crate::picture::outcome::LEAST_CONFIDENCE;
use crate::sorting;

pub const AT_TOLERANCE: f32 = LEAST_CONFIDENCE as f32;

/// The ways in which two good drawings of one screen differ throughout.
#[derive(Clone, Copy)]
enum Drift {
    /// A similar font, or another way to draw letters.
    Lettering,
    /// The same, by the second worst letter of the screen. A letter that is far worse than that is another letter.
    Letters,
    /// Sizes and gaps that were judged by eye.
    Layout,
    /// The larger of the two.
    Either,
}

struct Tolerance {
    /// The amount that passes in a pair with no drift, and in a pair with the most.
    strict: f32,
    loose: f32,
    drift: Drift,
    /// The confidence of a very large amount. It ranks what users ask to have fixed above what they often let go.
    most: f32,
}

/// The values were chosen on some apps, and `docs/alignment.md` gives the results on others.
#[rustfmt::skip]
fn tolerance(measure: Measure) -> Tolerance {
    use Drift::{Either, Layout, Lettering, Letters};
    let (strict, loose, drift, most) = match measure {
        Measure::Presence     => (5.0,   11.0,  Layout,    0.90),
        Measure::Part         => (8.0,   16.0,  Layout,    0.60),
        Measure::TextPart     => (8.0,   40.0,  Lettering, 0.55),
        Measure::Hidden       => (3.0,   11.0,  Either,    0.55),
        Measure::LinePresence => (6.0,   12.0,  Layout,    0.70),
        Measure::FillPresence => (2.0,   4.0,   Layout,    0.70),
        Measure::Lost         => (0.5,   0.5,   Layout,    1.00),
        Measure::Length       => (0.12,  0.16,  Layout,    0.80),
        Measure::Zoom         => (0.16,  0.22,  Layout,    0.95),
        Measure::Margin       => (12.0,  20.0,  Layout,    0.95),
        Measure::Fill         => (2.2,   4.0,   Layout,    0.95),
        Measure::Gradient     => (6.0,   10.0,  Layout,    0.80),
        Measure::Tint         => (5.0,   18.0,  Layout,    0.70),
        Measure::Ink          => (10.5,  22.0,  Layout,    0.80),
        Measure::LineInk      => (12.0,  25.0,  Layout,    0.55),
        Measure::LineWeight   => (9.0,   18.0,  Layout,    0.55),
        Measure::Hue          => (0.45,  0.55,  Layout,    0.75),
        Measure::Words        => (5.0,   7.0,   Lettering, 0.80),
        Measure::Phrase       => (0.8,   1.05,  Lettering, 0.70),
        Measure::Letter       => (2.8,   12.0,  Letters,   0.55),
        Measure::Lettering    => (3.5,   8.0,   Lettering, 0.50),
        Measure::Typeface     => (0.5,   0.55,  Lettering, 0.85),
        Measure::Slant        => (0.07,  0.075, Lettering, 0.80),
        Measure::Breaks       => (0.7,   3.0,   Lettering, 0.50),
        Measure::TextSize     => (0.08,  0.13,  Lettering, 0.85),
        Measure::TextWidth    => (4.5,   30.0,  Lettering, 0.55),
        Measure::AllTextSize  => (0.055, 0.10,  Lettering, 0.85),
        Measure::AllTextWidth => (0.09,  0.095, Lettering, 0.70),
        Measure::TextWeight   => (0.16,  0.22,  Lettering, 0.85),
        Measure::Icon         => (0.1,   0.16,  Layout,    0.80),
        Measure::IconWeight   => (0.35,  0.5,   Layout,    0.55),
        Measure::Glyph        => (0.15,  0.35,  Lettering, 0.65),
        Measure::Picture      => (0.12,  0.30,  Layout,    0.85),
        Measure::DrawingSize  => (0.10,  0.17,  Layout,    0.85),
        Measure::Height       => (2.5,   5.5,   Layout,    0.75),
        Measure::Width        => (5.0,   12.0,  Layout,    0.65),
        Measure::Radius       => (3.0,   5.5,   Layout,    0.65),
        Measure::Gap          => (4.5,   11.0,  Layout,    0.65),
        Measure::FirstGap     => (10.0,  30.0,  Layout,    0.75),
        Measure::Shift        => (4.5,   10.0,  Layout,    0.60),
        Measure::Outline      => (6.0,   20.0,  Layout,    0.70),
        Measure::Ground       => (16.0,  120.0, Layout,    0.60),
        Measure::Detail       => (30.0,  200.0, Either,    0.55),
    };
    Tolerance { strict, loose, drift, most }
}

/// The tolerances of one pair. Each lies between its strict and its loose value, by how much the pair drifts.
#[derive(Default)]
pub struct Tolerances {
    lettering: f32,
    letters: f32,
    layout: f32,
}

impl Tolerances {
    pub fn of(observations: &[Observation]) -> Self {
        let on_scale = |amount: f32, [none, most]: [f32; 2]| ((amount - none) / (most - none)).clamp(0.0, 1.0);
        // A cap and some zeros keep one change from being drift.
        let drift = |measures: &[Measure], cap: f32, scale: [f32; 2]| {
            let amounts =
                || observations.iter().filter(|one| measures.contains(&one.measure)).map(|one| one.amount.min(cap));
            let mean = (amounts().sum::<f32>() - amounts().fold(0.0, f32::max)) / (amounts().count() + 1) as f32;
            on_scale(mean, scale)
        };
        let lettering = drift(&[Measure::Letter], 2.0, [0.1, 0.8]);
        let mut worst: Vec<f32> =
            observations.iter().filter(|one| one.measure == Measure::Letter).map(|one| one.amount).collect();
        sorting::sort_by(&mut worst, |one, other| other.total_cmp(one));
        Self {
            lettering,
            letters: lettering.min(on_scale(worst.get(1).copied().unwrap_or(0.0), [1.5, 7.5]).max(0.3)),
            layout: drift(&[Measure::Gap, Measure::Height], 4.0, [0.35, 1.1]),
        }
    }

    /// It is [`AT_TOLERANCE`] for an amount that is just at its tolerance.
    pub fn confidence(&self, observation: &Observation) -> f32 {
        let Tolerance { strict, loose, drift, most } = tolerance(observation.measure);
        let drift = match drift {
            Drift::Lettering => self.lettering,
            Drift::Letters => self.letters,
            Drift::Layout => self.layout,
            Drift::Either => self.lettering.max(self.layout),
        };
        match observation.amount / (strict + drift * (loose - strict)) {
            times if times >= 1.0 => most - (most - AT_TOLERANCE) / times,
            // The step down keeps the rounded figure below the default.
            times => (AT_TOLERANCE - 0.01) * times * times,
        }
    }
}
