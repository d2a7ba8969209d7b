//! Files that the user gives. Each is stored as soon as the worker has said what it is.

use std::rc::Rc;

use super::Job;
use crate::text::quoted;
use crate::workspace::drops::{self, DatasetDrop};
use crate::workspace::library::Stage;
use crate::workspace::replies::Role;
use crate::workspace::{GivenFile, Workspace, arrivals, ask, judging};

#[derive(PartialEq)]
pub struct Sorting(pub Rc<[GivenFile]>);

impl Job for Sorting {
    type Question = ask::Roles;

    fn title(&self, _: &Workspace) -> String {
        "Opening the files".to_owned()
    }

    fn question(&self, _: &Workspace) -> Option<ask::Roles> {
        Some(ask::Roles { files: self.0.clone() })
    }

    fn finish(&self, workspace: &mut Workspace, roles: &Vec<Role>) {
        let mut dataset = Vec::new();
        let mut runs = Vec::new();
        let mut enclosed = None;
        for (file, role) in self.0.iter().cloned().zip(roles) {
            match role {
                Role::Dataset => dataset.push(file),
                Role::Archive(_) if enclosed.is_some() => {
                    let path = quoted(&file.path);
                    workspace.messages.report(format!("Drop one dataset at a time. {path} was left out."));
                }
                Role::Archive(inside) => {
                    dataset.push(file);
                    enclosed = Some(inside.clone());
                }
                Role::Ignored => {}
                Role::Run(size) => runs.push(GivenFile { size: *size, ..file }),
                Role::Undecided(key) => drop(arrivals::store_run(workspace, vec![file], Stage::Undecided(key.clone()))),
                Role::Verdicts(verdicts) => {
                    let said = judging::import_verdicts(workspace, verdicts);
                    workspace.messages.confirm(said);
                    workspace.start_job(super::foreign::CheckingVerdicts(
                        verdicts.iter().map(|(extra, _)| extra.pair).collect(),
                    ));
                }
                Role::Refused(error) => workspace.messages.report(error.to_string()),
            }
        }
        if dataset.is_empty() {
            arrivals::take_runs(workspace, runs);
        } else {
            let enclosed = enclosed.unwrap_or_default();
            drops::place(workspace, DatasetDrop { files: dataset.into(), enclosed, runs });
        }
    }

    fn is_quiet(&self) -> bool {
        true
    }

    fn files(&self) -> Vec<&GivenFile> {
        self.0.iter().collect()
    }
}
