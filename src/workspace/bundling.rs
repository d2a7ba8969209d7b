//! Saves the dataset, its labels, the runs, the verdicts and the view as one file.

use super::requests::{BundleRequest, Query};
use super::{Effect, Ticket, WorkerReply, WorkerRequest, Workspace};
use crate::run::run_name;
use crate::text::counted;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BundleForm {
    Zip,
    /// The same zip inside a copy of the page.
    Page,
}

#[derive(Clone)]
pub struct Bundling {
    dataset: Ticket,
    form: BundleForm,
    /// As it was when the user asked.
    route: String,
}

impl Workspace {
    pub fn bundle_step(&self) -> Option<&str> {
        self.bundling.as_ref()?;
        Some(self.bundle_request().and_then(|request| self.answers.step(&request)).unwrap_or("Packing"))
    }

    /// About how large the zip will be.
    pub fn bundle_bytes(&self) -> u64 {
        let of_runs = self.ready_runs().map(|run| run.reading.plain_bytes);
        self.info().map_or(0, |info| info.packed_bytes) + of_runs.sum::<u64>()
    }

    /// Without an extension.
    pub fn bundle_name(&self) -> String {
        let stored = self.dataset().and_then(|open| self.library().dataset(&open.source)).filter(|_| self.is_dropped());
        let name = stored.map_or("scry-eval".to_owned(), |stored| run_name(&stored.label).replace(", ", "-"));
        name.replace(|c: char| !c.is_alphanumeric() && c != '_', "-")
    }

    pub(super) fn order_bundle(&mut self, form: Option<BundleForm>) {
        let route = self.route().hash();
        self.bundling = self.dataset().zip(form).map(|(open, form)| Bundling { dataset: open.ticket, form, route });
    }

    pub(super) fn bundle_request(&self) -> Option<WorkerRequest> {
        let order = self.bundling.as_ref().filter(|_| !self.labelling.is_behind && !self.is_reading())?;
        let WorkerRequest::Query(scope, _) = self.ask(self.ready_runs(), Query::Report)? else { return None };
        let (route, verdicts) = (order.route.clone(), self.library().verdicts.clone());
        Some(WorkerRequest::Bundle(Box::new(BundleRequest { scope, route, verdicts })))
    }

    pub(super) fn finish_bundle(&mut self) {
        let open = self.dataset().map(|open| open.ticket);
        self.bundling.take_if(|order| Some(order.dataset) != open);
        let Some(outcome) = self.bundle_request().and_then(|request| self.answers.outcome(&request)) else { return };
        let name = self.bundle_name();
        match (self.bundling.take(), outcome) {
            (Some(Bundling { form, .. }), Ok(WorkerReply::Bundle { file, lost_screenshots })) => {
                self.effects.push(Effect::SaveBundle { name, file, form });
                if lost_screenshots > 0 {
                    self.messages.report(format!(
                        "The file has all the labels, but lacks {} that could not be read. If you have moved the pictures since you dropped them, reload the page and save again.",
                        counted(lost_screenshots, "screenshot")
                    ));
                }
            }
            (_, Err(error)) => self.messages.report(format!("The file could not be made. {error}")),
            _ => {}
        }
    }
}
