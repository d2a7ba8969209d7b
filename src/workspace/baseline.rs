//! The aligned diff of the open dataset. It is a long job, whose result arrives as a dropped run would.

use super::{WorkerReply, WorkerRequest, Workspace};

impl Workspace {
    /// How far the job has come, if there is one.
    pub fn baseline_step(&self) -> Option<&str> {
        Some(self.answers.step(&self.baseline_request()?).unwrap_or("Comparing screenshots"))
    }

    pub(super) fn baseline_request(&self) -> Option<WorkerRequest> {
        self.baseline_of.filter(|&of| self.dataset().is_some_and(|open| open.ticket == of)).map(WorkerRequest::Baseline)
    }

    pub(super) fn finish_baseline(&mut self) -> bool {
        let Some(outcome) = self.baseline_request().and_then(|request| self.answers.outcome(&request)) else {
            return false;
        };
        self.baseline_of = None;
        match outcome {
            Ok(WorkerReply::File(Some(run))) => self.take_files(vec![run]),
            Ok(_) => {}
            Err(error) => self.messages.report(format!("The aligned diff could not be finished. {error}")),
        }
        true
    }
}
