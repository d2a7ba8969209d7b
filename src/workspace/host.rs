//! Runs that the embedding page sends. Each gets the report of that run and of no other, in the order of sending.

use std::collections::VecDeque;
use std::rc::Rc;

use super::library::Stage;
use super::requests::Query;
use super::{Effect, GivenFile, Key, RunId, RunState, WorkerRequest, Workspace};
use crate::error::{Error, Result};
use crate::report::{Depth, Export};

#[derive(Clone, Default)]
pub struct Host {
    waiting: VecDeque<(u32, GivenFile)>,
    /// The host's last run, which the next one replaces on screen.
    run: Option<RunId>,
    /// The message that it came in, until that is answered.
    message: Option<u32>,
}

impl Host {
    pub fn receive(&mut self, message: u32, file: GivenFile) {
        self.waiting.push_back((message, file));
    }

    pub fn has_sent(&self, holder: &RunId) -> bool {
        self.run.as_ref() == Some(holder)
    }

    pub fn files(&self) -> impl Iterator<Item = &GivenFile> {
        self.waiting.iter().map(|(_, file)| file)
    }
}

impl Workspace {
    pub(super) fn host_request(&self) -> Option<WorkerRequest> {
        let holder = self.host.message.and(self.host.run.as_ref())?;
        self.runs_in(holder).next()?;
        self.ask(self.runs_in(holder), Query::Export(Export::Json, Depth::default()))
    }

    /// Answers the current message, or takes up the next.
    pub(super) fn serve_host(&mut self) -> bool {
        if let Some(message) = self.host.message {
            let Some(report) = self.report_for_host() else { return false };
            self.host.message = None;
            let run = self.host.run.as_ref().and_then(|id| self.runs_in(id).next()).cloned();
            match (&report, run) {
                (Ok(_), Some(run)) => self.address.route = self.route().with(Key::Run, &run.name),
                (Err(error), Some(run)) => {
                    self.remove_run(run.id.holder());
                    if self.dataset().is_some() {
                        self.messages.report(error.to_string());
                    }
                }
                (_, None) => {}
            }
            self.effects.push(Effect::TellHost { message, report });
            return true;
        }
        let Some((message, file)) = self.host.waiting.pop_front() else { return false };
        self.messages.dismiss();
        if let Some(earlier) = self.host.run.take() {
            self.address.route = self.route().without(&[Key::Run]);
            self.remove_run(&earlier);
        }
        (self.host.run, self.host.message) = (Some(self.add_run(vec![file], Stage::OneRun)), Some(message));
        true
    }

    fn report_for_host(&self) -> Option<Result<Rc<String>>> {
        if self.opening_step().is_some() {
            return None;
        }
        match (self.dataset_error(), self.runs_in(self.host.run.as_ref()?).next().map(|run| &run.state)) {
            (Some(error), _) | (_, Some(RunState::Failed(error))) => Some(Err(error.clone())),
            (_, Some(RunState::NeedsFields(_))) => {
                Some(Err(Error::input("its records have an unknown shape. Send plain records, with `id` and `issues`")))
            }
            (_, None) => Some(Err(Error::input("the run was removed before it was scored"))),
            _ if self.runs_in(self.host.run.as_ref()?).any(|run| self.is_left_unmeasured(run)) => {
                Some(Err(Error::input("its boxes are in pixels, and the screenshots were not measured")))
            }
            _ => self.text(self.host_request()).outcome(),
        }
    }
}
