//! Notices when a run's boxes look like another convention. It looks at the numbers alone,
//! never at the known issues, so a suggestion cannot be the reading that happens to score best.

use super::ledger::Entry;
use crate::model::{BoxOrder, BoxScale, Code, Conversion, CornerSigns, Dataset, Notices, Rect, Side};
use crate::text::{WrittenBox, WrittenIssue};

struct Sample<'a> {
    entry: &'a Entry,
    pair: usize,
    issue: usize,
    side: Side,
    written: &'a WrittenBox,
    values: [f64; 4],
}

impl Sample<'_> {
    fn largest(&self) -> f64 {
        self.values.iter().fold(0.0, |largest, value| value.abs().max(largest))
    }

    fn rises(&self) -> bool {
        CornerSigns::rises(self.values)
    }
}

/// Adds the notices, and returns the conversion that would answer them.
pub fn review(
    entries: &[Option<Entry>],
    dataset: &Dataset,
    applied: Conversion,
    notices: &mut Notices,
) -> Option<Conversion> {
    if applied.is_identity() && entries.iter().flatten().flat_map(Entry::issues).all(is_as_asked) {
        return None;
    }
    let mut report = |code, samples: &mut dyn Iterator<Item = Sample<'_>>| {
        for Sample { entry, pair, issue, side, values, .. } in samples {
            notices.add(code, || {
                entry.place.example(&dataset.pairs[pair].id, format!("issue {}: box_{side} is {values:?}", issue + 1))
            });
        }
    };
    let box_scale = likely_scale(entries, applied.box_scale);
    let full = full_size(box_scale);
    let arrays = || samples(entries).filter(|sample| matches!(sample.written, WrittenBox::Array(_)));
    let named = || samples(entries).filter(|sample| matches!(sample.written, WrittenBox::Sized(_)));
    let arrays_are_corners = applied.box_order == BoxOrder::Xywh && look_like_corners(arrays(), full, false);
    if arrays_are_corners {
        report(Code::BoxOrder, &mut arrays().filter(Sample::rises));
    }
    if look_like_corners(named(), full, true) {
        report(Code::BoxCorners, &mut named().filter(Sample::rises));
    }
    let is_fraction = |sample: &Sample<'_>| fits(sample, BoxScale::One);
    // However few: divided again they are still boxes, so nothing else would notice.
    if applied.box_scale != BoxScale::One {
        report(Code::BoxFractions, &mut samples(entries).filter(is_fraction));
    }
    if box_scale != applied.box_scale {
        let misfits = samples(entries).filter(|sample| !fits(sample, applied.box_scale));
        report(Code::BoxScale, &mut misfits.filter(|sample| !is_fraction(sample)));
        let or_pixels = if matches!(box_scale, BoxScale::Hundred | BoxScale::Thousand) {
            ", though pixels would look the same"
        } else {
            ""
        };
        notices.remark(
            Code::BoxScale,
            format!("They look like {} (--box-scale {box_scale}){or_pixels}.", box_scale.label()),
        );
    }
    let box_order = if arrays_are_corners { BoxOrder::Xyxy } else { applied.box_order };
    Some(Conversion { box_order, box_scale }).filter(|suggested| *suggested != applied)
}

/// Whether its boxes are named fractions inside the image, which one quick pass can tell.
fn is_as_asked(issue: &WrittenIssue) -> bool {
    let is_inside = |values: [f64; 4]| values[2] >= 0.0 && values[3] >= 0.0 && !Rect::overhangs(values);
    issue.boxes.iter().flatten().all(|written| matches!(*written, WrittenBox::Sized(values) if is_inside(values)))
}

/// Every box with numbers, but for the zeros that models write in place of no box.
fn samples(entries: &[Option<Entry>]) -> impl Iterator<Item = Sample<'_>> {
    let entries = entries.iter().enumerate().filter_map(|(pair, entry)| Some((pair, entry.as_ref()?)));
    let samples = entries.flat_map(|(pair, entry)| {
        entry.issues().iter().enumerate().flat_map(move |(issue, written)| {
            Side::BOTH.into_iter().filter_map(move |side| {
                let written = written.boxes[side as usize].as_ref()?;
                Some(Sample { entry, pair, issue, side, written, values: written.values()? })
            })
        })
    });
    samples.filter(|sample| sample.largest() > 0.0 && sample.largest().is_finite())
}

fn full_size(scale: BoxScale) -> Option<f64> {
    match scale {
        BoxScale::One => Some(1.0),
        BoxScale::Hundred => Some(100.0),
        BoxScale::Thousand => Some(1000.0),
        BoxScale::Pixels => None,
    }
}

fn fits(sample: &Sample<'_>, scale: BoxScale) -> bool {
    let is_fraction = sample.largest() <= 2.0;
    if scale == BoxScale::One {
        is_fraction
    } else {
        !is_fraction && full_size(scale).is_none_or(|full| sample.largest() <= full * 1.02)
    }
}

/// The applied scale, unless a good part of the boxes cannot be on it.
fn likely_scale(entries: &[Option<Entry>], applied: BoxScale) -> BoxScale {
    let count = |keep: &dyn Fn(&Sample<'_>) -> bool| samples(entries).filter(|sample| keep(sample)).count();
    let (all, misfits) = (count(&|_| true), count(&|sample| !fits(sample, applied)));
    if misfits * 4 <= all {
        return applied;
    }
    let large = count(&|sample| !fits(sample, BoxScale::One));
    if applied != BoxScale::One && large * 2 < all {
        return BoxScale::One;
    }
    let holds_nearly_all = |scale: &BoxScale| count(&|sample| fits(sample, *scale)) * 100 >= large * 98;
    [BoxScale::Hundred, BoxScale::Thousand].into_iter().find(holds_nearly_all).unwrap_or(BoxScale::Pixels)
}

fn look_like_corners<'a>(samples: impl Iterator<Item = Sample<'a>>, full: Option<f64>, are_named: bool) -> bool {
    let mut signs = CornerSigns::default();
    samples.for_each(|sample| signs.add(sample.values, full));
    signs.show_corners(are_named)
}
