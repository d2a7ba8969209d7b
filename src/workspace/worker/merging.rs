//! Works out what other labels would change: a colleague's, a run's extras, or the same labels under new tags.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::opening::open_files;
use crate::analysis::{Extra, prediction_key};
use crate::dataset::{Loaded, Transport};
use crate::error::Result;
use crate::model::{Accepted, Label, Pair, PairEdit, PairLabels, Vocabulary};
use crate::score::{PairScore, Scoring};
use crate::text::is_image_name;
use crate::workspace::GivenFile;
use crate::workspace::requests::Merge;

/// `None` unless the files are work on some of the same screenshots. `is_swapped` is what the user has said of the
/// names of screenshots.
pub async fn merge(
    ours: &Loaded,
    files: &[GivenFile],
    is_swapped: bool,
    transport: &impl Transport,
) -> Result<Option<Merge>> {
    let theirs = open_files(files.iter(), transport).await?;
    let shared = [false, true].map(|is_swapped| {
        let is_shared = |&pair: &usize| namesake(ours, &theirs, pair, is_swapped).is_some_and(|(_, is_same)| is_same);
        (0..theirs.dataset.pairs.len()).filter(is_shared).count()
    });
    if shared == [0; 2] || theirs.dataset.declared.is_empty() {
        return Ok(None);
    }
    let are_screenshots = theirs.pairing.is_some();
    let is_swapped = if shared[0] == shared[1] { is_swapped && are_screenshots } else { shared[1] > shared[0] };
    let theirs = if is_swapped { theirs.swapped()? } else { theirs };
    let (mut merge, mut new_screenshots) = (Merge { is_swapped, ..Merge::default() }, HashSet::new());
    for (index, pair) in theirs.dataset.pairs.iter().enumerate() {
        let after = theirs.labels(index);
        match namesake(ours, &theirs, index, false).map(|(own, is_same)| (ours.labels(own), is_same)) {
            None => {
                merge.new_pairs += 1;
                merge.tags_of_new_pairs.extend(after.labels.into_iter().flat_map(|label| label.tags));
            }
            Some((before, false)) if are_screenshots && before.is_blank() => merge.retaken_pairs += 1,
            // Boxes that were drawn on another picture would be wrong here.
            Some((_, false)) => {
                merge.other_screenshots.push(pair.id.clone());
                continue;
            }
            Some((before, true)) => {
                let after = PairLabels { dismissed: before.dismissed.clone(), ..after };
                if before != after && !after.is_blank() && (after.is_reviewed || !before.is_reviewed) {
                    merge.steps.push(PairEdit { pair: pair.id.clone(), before, after });
                }
                continue;
            }
        }
        new_screenshots.extend(theirs.files_of(index).into_iter().flatten().map(|(place, _)| place.text()));
    }
    let is_needed = |file: &&GivenFile| !is_image_name(&file.path) || new_screenshots.contains(file.path.as_str());
    merge.needed = files.iter().filter(is_needed).map(|file| file.id.clone()).collect();
    merge.tags.clone_from(&theirs.dataset.declared);
    Ok(Some(merge))
}

/// Our pair with the id of this one of theirs, and whether the files of their screenshots have the same sizes.
fn namesake(ours: &Loaded, theirs: &Loaded, pair: usize, is_swapped: bool) -> Option<(usize, bool)> {
    let id = &theirs.dataset.pairs[pair].id;
    let own = ours.dataset.find(id).filter(|&own| ours.dataset.pairs[own].id == *id)?;
    let sizes = |loaded: &Loaded, pair| loaded.files_of(pair).map(|file| file?.1);
    let mut other = sizes(theirs, pair);
    other.rotate_left(is_swapped.into());
    Some((own, sizes(ours, own).into_iter().zip(other).all(|(a, b)| a.zip(b).is_none_or(|(a, b)| a == b))))
}

/// The steps that add these extras as known issues. One without a box or a known tag could never be matched.
pub fn adopted(loaded: &Loaded, scoring: &Scoring<'_>, extras: &[Extra]) -> Vec<PairEdit> {
    let step = |score: &PairScore<'_>| {
        let own: Vec<&Extra> = extras.iter().filter(|extra| extra.pair == score.pair.id).collect();
        let label = |index: usize| {
            let (issue, key) = (score.predicted[index], prediction_key(score, index));
            let tags = issue.tags.iter().filter(|tag| scoring.dataset.has_tag(tag));
            let from = scoring.run.baseline.as_ref().unwrap_or(&scoring.run.name).clone();
            let label = Label {
                tags: tags.map(|tag| tag.name().to_owned()).collect(),
                boxes: issue.boxes,
                note: issue.note.as_deref().unwrap_or_default().to_owned(),
                accepted: Some(Accepted { from, key: Accepted::key_of(issue.boxes) }),
            };
            (own.iter().any(|extra| extra.key == key) && issue.has_box() && !label.tags.is_empty()).then_some(label)
        };
        let unmatched =
            (0..score.predicted.len()).filter(|&index| !own.is_empty() && score.match_of_predicted(index).is_none());
        let added: Vec<Label> = unmatched.filter_map(label).collect();
        (!added.is_empty()).then(|| {
            let before = loaded.labels(score.index);
            let after = PairLabels { labels: [&before.labels[..], &added].concat(), ..before.clone() };
            PairEdit { pair: score.pair.id.clone(), before, after }
        })
    };
    scoring.pairs.iter().filter_map(step).collect()
}

/// The steps that replace the first of each two tags by the second.
pub fn retagged(loaded: &Loaded, renames: &[[String; 2]]) -> Vec<PairEdit> {
    let mut vocabulary = Vocabulary::default();
    let renames: Vec<_> = renames.iter().map(|[old, new]| (vocabulary.tag(old), new)).collect();
    let step = |(index, pair): (usize, &Pair)| {
        let before = loaded.labels(index);
        let mut after = before.clone();
        for label in &mut after.labels {
            let successor = |tag: &String| {
                let rename = renames.iter().find(|(old, _)| old.as_ref() == vocabulary.get(tag));
                rename.map_or(tag, |(_, new)| new).clone()
            };
            label.tags = Vec::from_iter(label.tags.iter().map(successor).collect::<IndexSet<_>>());
        }
        (before != after).then(|| PairEdit { pair: pair.id.clone(), before, after })
    };
    loaded.dataset.pairs.iter().enumerate().filter_map(step).collect()
}
