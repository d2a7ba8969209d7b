//! Turns the checks' measurements into findings: it rates them, puts repeats together and words them.

mod closeness;
mod notes;
mod repeats;
mod tolerances;
mod whereabouts;

pub use self::notes::is_own_tag;
use self::repeats::{Gathered, Rated};
use self::tolerances::{AT_TOLERANCE, Tolerances};
use super::area::Area;
use super::checks::{Change, Observation, Pair, Subject, remainder};
use super::outcome::{Finding, NEARLY};

const MOST_FINDINGS: usize = 100;
/// A difference of less confidence than this is an error of measuring.
const FAINTEST: f32 = 0.03;
/// In points. People draw a box with some room around the thing.
const ROOM: f32 = 2.0;
/// In points: the least height of a box, so that that of a hairline can be seen,
/// and how much a gap's box shows below it.
const LOWEST_BOX: f32 = 12.0;
const BELOW_GAP: f32 = 64.0;

pub struct Findings {
    /// The surest come first.
    pub listed: Vec<Finding>,
    pub near_misses: usize,
    pub closeness: f64,
}

pub fn findings(pair: &Pair, least_confidence: f32) -> Findings {
    let mut observations = pair.observations();
    // Only what could matter is worth the time.
    observations.retain(|one| Tolerances::default().confidence(one) < FAINTEST || !pair.refutes(one));
    let tolerances = Tolerances::of(&observations);
    let explained: Vec<Observation> =
        observations.iter().filter(|one| tolerances.confidence(one) >= AT_TOLERANCE).copied().collect();
    observations.extend(remainder(pair, &explained));
    let rated =
        observations.iter().map(|&observation| Rated { observation, confidence: tolerances.confidence(&observation) });
    let gathered = repeats::gathered(
        rated.filter(|one| one.confidence >= least_confidence.clamp(FAINTEST, NEARLY as f32)).collect(),
    );
    let listed = gathered.partition_point(|one| rounded(one.confidence) as f32 >= least_confidence);
    Findings {
        listed: gathered[..listed.min(MOST_FINDINGS)].iter().map(|one| finding(pair, one)).collect(),
        near_misses: gathered[listed..].iter().filter(|one| one.confidence >= NEARLY as f32).count(),
        closeness: closeness::closeness(pair.screens, &observations),
    }
}

fn rounded(confidence: f32) -> f64 {
    (f64::from(confidence) * 100.0).round() / 100.0
}

fn finding(pair: &Pair, gathered: &Gathered) -> Finding {
    // The box of a gap holds the gap, and the start of what follows it.
    let shown = |side: usize, area: Area| match gathered.first.change {
        Change::GapAbove(gaps) if gathered.first.subject != Subject::Area => {
            let bottom = if gathered.count > 1 { area.bottom } else { area.bottom.min(area.top + BELOW_GAP) };
            Area { top: area.top - gaps[side].max(0.0) - 4.0 * ROOM, bottom, ..area }
        }
        _ => area.union(Area::around(area.centre(), [0.0, LOWEST_BOX])),
    };
    Finding {
        tags: notes::tags(gathered),
        note: notes::note(pair.screens, gathered),
        boxes: [0, 1].map(|side| {
            super::fractions(shown(side, gathered.areas[side]?).grown(ROOM), pair.screens[side].raster.whole())
        }),
        confidence: rounded(gathered.confidence),
    }
}
