//! Reads the runs in some files against a dataset.

use std::rc::Rc;

use twox_hash::XxHash64;

use super::grouping;
use crate::error::{Error, Kind};
use crate::model::Dataset;
use crate::run::{RunFile, Submission, propose_fields, run_name};
use crate::text::counted;
use crate::workspace::ask;
use crate::workspace::library::label_of;
use crate::workspace::replies::{Contents, Reading, RunReading};

/// With the runs that are to be kept.
pub fn read(question: &ask::Read, files: &[RunFile], dataset: &Dataset) -> (Vec<Submission>, Contents) {
    let name = run_name(&label_of(&question.files));
    let mut kept = Vec::new();
    // Files stay together while none of them fits the dataset, since only their own dataset can tell them apart.
    let reading = match Submission::read_all(&name, files, dataset, &question.fields, question.relation) {
        Ok(runs) if question.is_ungrouped => Reading::Groups(grouping::file_groups(&runs, &question.files)),
        Ok(runs) => {
            kept = runs;
            let describe = |run: &Submission| RunReading {
                key: if kept.len() > 1 { run.name.clone() } else { String::new() },
                home: if run.home == name { String::new() } else { run.home.clone() },
                origin: run.origin.clone(),
                answered: run.answered(),
                declared: run.declared(),
                looks_like: run.looks_like(dataset),
                order_examples: run.order_examples(dataset),
            };
            Reading::Runs(kept.iter().map(describe).map(Rc::new).collect())
        }
        Err(error) => refusal(error, files, dataset),
    };
    let digest = files.iter().flat_map(|file| [file.name.as_bytes(), &file.bytes]).fold(0, XxHash64::oneshot);
    (kept, Contents { digest, reading })
}

/// A question for the user, where an answer could make the files readable.
fn refusal(error: Error, files: &[RunFile], dataset: &Dataset) -> Reading {
    if error.kind() == Kind::SeveralRuns {
        return Reading::NeedsRelation(error.to_string());
    }
    match propose_fields(files, dataset, &error) {
        Some(proposal) if !proposal.is_usual() || error.kind() == Kind::SeveralAnswers => {
            Reading::NeedsFields(Rc::new(proposal))
        }
        _ if files.len() > 1 && error.kind() == Kind::Input => {
            Reading::Failed(error.at(format_args!("none of the {} can be scored", counted(files.len(), "file"))))
        }
        _ => Reading::Failed(error),
    }
}
