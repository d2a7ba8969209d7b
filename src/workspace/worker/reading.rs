//! Reads a run against a dataset, and measures the screenshots that its boxes need.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use twox_hash::XxHash64;

use super::{Runs, grouping};
use crate::dataset::{ImageSizes, Loaded, Measured, Needs, Transport};
use crate::error::{Kind, Result};
use crate::model::{Answer, BoxScale, Convention, Dataset, Run, Side};
use crate::run::{RunFile, Submission, propose_fields, run_name};
use crate::sorting;
use crate::text::counted;
use crate::workspace::WorkerReply;
use crate::workspace::library::{ImageSize, label_of};
use crate::workspace::requests::{ReadRequest, Reading, RunReading};

/// What a plain record takes, and each of its issues without its note, as a rule.
const RECORD_BYTES: usize = 110;
const ISSUE_BYTES: usize = 170;

pub fn read(request: &ReadRequest, files: &[RunFile], loaded: &Loaded) -> (Runs, WorkerReply) {
    let mut runs = Runs::new();
    // Files stay together while none of them fits the dataset, since only their own dataset can tell them apart.
    let reading = match submissions(request, files, &loaded.dataset) {
        Ok(all) if request.may_be_several => Reading::Several(grouping::file_groups(&all, &request.files)),
        Ok(all) => {
            let sizes = known_sizes(request, &loaded.dataset);
            Reading::Runs(
                keyed(all)
                    .map(|(key, submission)| convert(key, submission, request, &sizes, loaded, &mut runs))
                    .collect(),
            )
        }
        Err(error) => {
            let proposal = propose_fields(files, &loaded.dataset, &error).filter(|proposal| !proposal.is_usual());
            let are_many = files.len() > 1 && error.kind() == Kind::Input;
            let error = if are_many {
                error.at(format_args!("none of the {} can be scored", counted(files.len(), "file")))
            } else {
                error
            };
            proposal.map_or(Reading::Failed(error), |proposal| Reading::NeedsFields(Rc::new(proposal)))
        }
    };
    let digest = files.iter().flat_map(|file| [file.name.as_bytes(), &file.bytes]).fold(0, XxHash64::oneshot);
    (runs, WorkerReply::Read { digest, reading })
}

pub async fn measure(
    request: &ReadRequest,
    files: &[RunFile],
    loaded: &Loaded,
    transport: &impl Transport,
) -> Result<Vec<ImageSize>> {
    let (dataset, known) = (&loaded.dataset, known_sizes(request, &loaded.dataset));
    let of_run =
        |(key, submission): (String, Submission)| unmeasured(&submission, convention(request, &key), &known, loaded);
    let mut wanted: Vec<_> = keyed(submissions(request, files, dataset)?).flat_map(of_run).collect();
    sorting::sort(&mut wanted);
    wanted.dedup();
    let sizes = loaded.measure(&Needs { sizes: wanted.clone(), hashes: Vec::new() }, transport).await?.sizes;
    let named = |key @ (pair, side): (usize, Side)| Some((dataset.pairs[pair].id.clone(), side, *sizes.get(&key)?));
    Ok(wanted.into_iter().filter_map(named).collect())
}

fn submissions(request: &ReadRequest, files: &[RunFile], dataset: &Dataset) -> Result<Vec<Submission>> {
    Submission::read_all(&input_name(request), files, dataset, &request.fields, None)
}

fn input_name(request: &ReadRequest) -> String {
    run_name(&label_of(&request.files))
}

fn keyed(all: Vec<Submission>) -> impl Iterator<Item = (String, Submission)> {
    let are_several = all.len() > 1;
    all.into_iter()
        .map(move |submission| (if are_several { submission.name.clone() } else { String::new() }, submission))
}

/// What is set for a part comes before what is set for the whole.
fn convention(request: &ReadRequest, key: &str) -> Convention {
    let of = |wanted: &str| request.conventions.iter().rfind(|(key, _)| key == wanted).map(|&(_, stated)| stated);
    of(key).unwrap_or_default().or(of("").unwrap_or_default())
}

/// Adds the run to `runs`, unless it needs sizes that are not there.
fn convert(
    key: String,
    submission: Submission,
    request: &ReadRequest,
    sizes: &ImageSizes,
    loaded: &Loaded,
    runs: &mut Runs,
) -> Rc<RunReading> {
    let given = convention(request, &key);
    let in_pixels = Convention { box_scale: Some(BoxScale::Pixels), ..given };
    let mut reading = RunReading {
        key,
        home: Some(submission.home.clone()).filter(|home| *home != input_name(request)).unwrap_or_default(),
        origin: submission.origin.clone(),
        declared: submission.declared(),
        suggested: submission.looks_like(&loaded.dataset),
        order_examples: submission.order_examples(&loaded.dataset),
        needs_sizes: !unmeasured(&submission, given, sizes, loaded).is_empty(),
        download: loaded.download_size(&unmeasured(&submission, in_pixels, sizes, loaded)),
        digest: 0,
        plain_bytes: 0,
    };
    if !reading.needs_sizes {
        let run = submission.into_run(loaded, given, &Measured { sizes: sizes.clone(), ..Measured::default() });
        reading.suggested = run.suggested_conversion;
        reading.digest = digest_of(&run);
        let issues = run.answers.iter().flat_map(Answer::issues);
        let of_issues = issues.map(|issue| ISSUE_BYTES + issue.note.as_deref().map_or(0, str::len));
        reading.plain_bytes = (run.answers.len() * RECORD_BYTES + of_issues.sum::<usize>()) as u64;
        runs.push((reading.key.clone(), run));
    }
    Rc::new(reading)
}

/// Boxes are rounded, since an export has converted them.
fn digest_of(run: &Run) -> u64 {
    let mut hasher = XxHash64::default();
    for (pair, answer) in run.answers.iter().enumerate() {
        for issue in answer.issues() {
            let boxes = issue.boxes.map(|rect| rect.map(|rect| rect.xywh().map(|value| (value * 1e6).round() as u32)));
            (pair, boxes, issue.tags.len()).hash(&mut hasher);
        }
    }
    hasher.finish()
}

fn known_sizes(request: &ReadRequest, dataset: &Dataset) -> ImageSizes {
    request.sizes.iter().filter_map(|(id, side, size)| Some(((dataset.find(id)?, *side), *size))).collect()
}

fn unmeasured(submission: &Submission, given: Convention, sizes: &ImageSizes, loaded: &Loaded) -> Vec<(usize, Side)> {
    submission.needs(loaded, given, &Measured { sizes: sizes.clone(), ..Measured::default() }).sizes
}
