//! Converting a run. Pixels need each screenshot's size, which is a long job: the run stays as it is until that ends.

use super::library::ImageSize;
use super::migration::is_inherited;
use super::requests::ReadRequest;
use super::{Change, ListedRun, RunId, RunState, WorkerReply, WorkerRequest, Workspace};
use crate::model::{BoxScale, Conversion};

/// It belongs to the open dataset, and ends when that closes.
#[derive(Clone)]
pub struct Measuring {
    pub run: RunId,
    /// `None` where the run is in pixels already.
    conversion: Option<Conversion>,
    request: WorkerRequest,
}

impl Workspace {
    /// The runs whose screenshots are being measured, each with how far that has come.
    pub fn jobs(&self) -> impl Iterator<Item = (&ListedRun, Option<&str>)> {
        self.measuring.iter().filter_map(|job| Some((self.run(&job.run)?, self.answers.step(&job.request))))
    }

    pub(super) fn convert(&mut self, run: RunId, conversion: Conversion) {
        if conversion.box_scale == BoxScale::Pixels {
            return self.start_measuring(&run, Some(conversion));
        }
        self.measuring.retain(|job| job.run != run);
        if self.run(&run).is_some() {
            self.saving.change(Change::Convert(run, conversion));
        }
    }

    /// The sizes of the open dataset's screenshots, as far as they have been measured.
    pub(super) fn known_sizes(&self, inherited: &[ImageSize]) -> Vec<ImageSize> {
        let Some(open) = self.dataset() else { return Vec::new() };
        let stored =
            self.library().dataset(&open.source).filter(|stored| stored.has_screenshots_of(open.copy.as_ref()));
        let inherited = if open.copy.as_ref().is_some_and(is_inherited) { inherited } else { &[] };
        [inherited, stored.map_or(&[], |stored| &stored.sizes), &open.sizes].concat()
    }

    pub(super) fn measure_requests(&self) -> Vec<WorkerRequest> {
        self.measuring.iter().map(|job| job.request.clone()).collect()
    }

    /// Finishes a job that has been answered, or starts one that costs the user nothing.
    pub(super) fn measure(&mut self) -> bool {
        let runs = &self.runs;
        self.measuring.retain(|job| runs.iter().any(|run| run.id == job.run));
        let answered = |(at, job): (usize, &Measuring)| Some((at, self.answers.outcome(&job.request)?));
        if let Some((at, outcome)) = self.measuring.iter().enumerate().find_map(answered) {
            let job = self.measuring.remove(at);
            match outcome {
                Ok(WorkerReply::Sizes(sizes)) => self.finish_measuring(job, sizes),
                Ok(_) => {}
                Err(error) => self.messages.report(error.to_string()),
            }
            return true;
        }
        let is_free = |run: &&ListedRun| run.state == RunState::NeedsSizes { download: Some(0) };
        let untried = |run: &&ListedRun| self.dataset().is_some_and(|open| !open.measured.contains(&run.id));
        let Some(id) = self.runs.iter().filter(is_free).find(untried).map(|run| run.id.clone()) else { return false };
        self.start_measuring(&id, None);
        true
    }

    fn start_measuring(&mut self, id: &RunId, conversion: Option<Conversion>) {
        self.datasets.note_measuring(id);
        if let Some(job) = self.measuring.iter_mut().find(|job| job.run == *id) {
            job.conversion = conversion.or(job.conversion);
        } else if let Some(read) = self.run(id).filter(|run| run.fits()).and_then(|run| run.request.clone()) {
            let sizes = if read.sizes.is_empty() { self.known_sizes(&[]) } else { read.sizes };
            let request = WorkerRequest::Measure(ReadRequest { sizes, ..read });
            self.measuring.push(Measuring { run: id.clone(), conversion, request });
        }
    }

    fn finish_measuring(&mut self, job: Measuring, sizes: Vec<ImageSize>) {
        self.datasets.note_sizes(&sizes);
        if let Some(open) = self.dataset().filter(|_| !sizes.is_empty()) {
            self.saving.change(Change::Measured { source: open.source.clone(), copy: open.copy.clone(), sizes });
        }
        if let Some(conversion) = job.conversion {
            self.saving.change(Change::Convert(job.run, conversion));
        }
    }
}
