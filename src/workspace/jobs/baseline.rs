//! The aligned diff of the open dataset. Its result arrives as a dropped run would.

use super::Job;
use crate::workspace::replies::Measurements;
use crate::workspace::{GivenFile, Workspace, ask, drops};

#[derive(PartialEq)]
pub struct RunningBaseline;

impl Job for RunningBaseline {
    type Question = ask::Baseline;

    fn title(&self, _: &Workspace) -> String {
        "Running the aligned diff".to_owned()
    }

    fn question(&self, workspace: &Workspace) -> Option<ask::Baseline> {
        Some(ask::Baseline { dataset: workspace.dataset()?.ticket })
    }

    fn finish(&self, workspace: &mut Workspace, (run, measured): &(GivenFile, Measurements)) {
        // Otherwise the run would ask for the same screenshots again, to check which ones it saw.
        workspace.keep_measurements(measured);
        drops::take_files(workspace, vec![run.clone()]);
    }
}
