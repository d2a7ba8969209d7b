//! Makes known issues of a run's extras that were judged real.

use super::Job;
use crate::analysis::Verdict;
use crate::model::PairEdit;
use crate::text::counted;
use crate::workspace::{RunId, Workspace, ask};

#[derive(PartialEq)]
pub struct Adopting(pub RunId);

impl Job for Adopting {
    type Question = ask::Adopt;

    fn title(&self, _: &Workspace) -> String {
        "Adding the real extras to the labels".to_owned()
    }

    fn question(&self, workspace: &Workspace) -> Option<ask::Adopt> {
        let real = workspace.library().verdicts.iter().filter(|&(_, verdict)| verdict == Verdict::Real);
        let scope = workspace.settled_scope([workspace.run(&self.0)?])?;
        Some(ask::Adopt { scope, extras: real.map(|(extra, _)| extra).collect() })
    }

    fn finish(&self, workspace: &mut Workspace, steps: &Vec<PairEdit>) {
        let added: usize = steps.iter().map(|step| step.after.labels.len() - step.before.labels.len()).sum();
        let real = workspace.judging().value().map_or(0, |judging| judging.estimate.real_to_adopt());
        if real > added {
            workspace.messages.report(format!(
                "{} could not be added: a known issue needs a box, and a tag that this dataset has.",
                counted(real - added, "real extra")
            ));
        }
        if added == 0 {
            return;
        }
        if workspace.edits().is_some() {
            for step in steps {
                workspace.replace_labels(step);
            }
        } else {
            workspace.amend_copy(steps);
        }
        let added = counted(added, "known issue");
        workspace.messages.confirm(format!("Added {added}. The dataset's own files are not changed."));
    }

    fn is_obsolete(&self, workspace: &Workspace) -> bool {
        workspace.has_lost(&self.0)
    }

    fn is_quiet(&self) -> bool {
        true
    }
}
