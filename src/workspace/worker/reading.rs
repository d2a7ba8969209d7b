//! Reads a run against a dataset, and measures the screenshots that its boxes need.

use twox_hash::XxHash64;

use crate::dataset::{ImageSizes, Loaded, Transport};
use crate::error::{Error, Kind, Result};
use crate::model::{BoxScale, Dataset, Run, Side};
use crate::run::{RunFile, Submission, group_into_runs};
use crate::text::counted;
use crate::workspace::WorkerReply;
use crate::workspace::library::{ImageSize, label_of};
use crate::workspace::requests::{ReadRequest, Reading};

pub fn read(request: &ReadRequest, files: &[RunFile], loaded: &Loaded) -> (Option<Run>, WorkerReply) {
    let read = if request.may_be_several {
        group(files, &loaded.dataset).map(|reading| (None, reading))
    } else {
        convert(request, files, loaded)
    };
    let (run, reading) = read.unwrap_or_else(|error| (None, Reading::Failed(error)));
    let digest = files.iter().flat_map(|file| [file.name.as_bytes(), &file.bytes]).fold(0, XxHash64::oneshot);
    (run, WorkerReply::Read { digest, reading })
}

pub async fn measure(
    request: &ReadRequest,
    files: &[RunFile],
    loaded: &Loaded,
    transport: &impl Transport,
) -> Result<Vec<ImageSize>> {
    let dataset = &loaded.dataset;
    let wanted =
        unmeasured(&Submission::read(&label_of(&request.files), files, dataset)?, &known_sizes(request, dataset));
    let sizes = loaded.image_sizes(&wanted, transport).await?;
    let named = |key @ (pair, side): (usize, Side)| Some((dataset.pairs[pair].id.clone(), side, *sizes.get(&key)?));
    Ok(wanted.into_iter().filter_map(named).collect())
}

fn convert(request: &ReadRequest, files: &[RunFile], loaded: &Loaded) -> Result<(Option<Run>, Reading)> {
    let submission = Submission::read(&label_of(&request.files), files, &loaded.dataset)?;
    let sizes = known_sizes(request, &loaded.dataset);
    let unmeasured = unmeasured(&submission, &sizes);
    let download = loaded.download_size(&unmeasured);
    if request.conversion.box_scale == BoxScale::Pixels && !unmeasured.is_empty() {
        return Ok((None, Reading::NeedsSizes { download }));
    }
    Ok((Some(submission.into_run(request.conversion, &sizes)), Reading::Ready { download }))
}

/// Files stay together while no part of them fits the dataset, since only their own dataset can tell them apart.
fn group(files: &[RunFile], dataset: &Dataset) -> Result<Reading> {
    let (groups, mut errors) = (group_into_runs(files, dataset), Vec::new());
    for (name, members) in &groups {
        let members: Vec<RunFile> = members.iter().map(|&index| files[index].clone()).collect();
        match Submission::read(name, &members, dataset) {
            Ok(_) => return Ok(Reading::Several(groups)),
            Err(error) => errors.push(error),
        }
    }
    let error = errors.iter().find(|error| error.kind() == Kind::OtherDataset).or(errors.first());
    let error = error.cloned().unwrap_or_else(|| Error::input("no file holds predictions"));
    Err(if errors.len() > 1 {
        error.at(format_args!("none of the {} can be scored", counted(files.len(), "file")))
    } else {
        error
    })
}

fn known_sizes(request: &ReadRequest, dataset: &Dataset) -> ImageSizes {
    request.sizes.iter().filter_map(|(id, side, size)| Some(((dataset.find(id)?, *side), *size))).collect()
}

fn unmeasured(submission: &Submission<'_>, sizes: &ImageSizes) -> Vec<(usize, Side)> {
    submission.boxed_screenshots().into_iter().filter(|screenshot| !sizes.contains_key(screenshot)).collect()
}
