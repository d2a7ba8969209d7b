//! Files that the user has asked for. One that is not ready when its dataset or a run goes is never saved.

use super::requests::Query;
use super::{Effect, RunId, WorkerRequest, Workspace};
use crate::report::{Depth, Export};

#[derive(Clone, Debug, PartialEq)]
pub struct ExportOrder {
    pub runs: Vec<RunId>,
    pub export: Export,
    pub depth: Depth,
}

impl ExportOrder {
    fn file_name(&self) -> String {
        let stem = if self.depth.compare.is_some() { "comparison" } else { "report" };
        match self.export {
            Export::Json => format!("{stem}.json"),
            Export::Markdown => format!("{stem}.md"),
            Export::Latex => format!("{stem}.tex"),
            Export::PairsCsv => "pairs.csv".to_owned(),
            Export::IssuesCsv => "issues.csv".to_owned(),
            Export::Run => "plain-run.jsonl".to_owned(),
            Export::Svg => format!("{}.svg", self.depth.chart),
            Export::RetryIds => "ids-to-run-again.txt".to_owned(),
        }
    }
}

impl Workspace {
    pub(super) fn order_export(&mut self, order: ExportOrder) {
        if !self.exports.contains(&order) {
            self.exports.push(order);
        }
    }

    pub(super) fn export_requests(&self) -> impl Iterator<Item = WorkerRequest> {
        self.exports.iter().filter_map(|order| self.ask_export(order))
    }

    pub(super) fn finish_exports(&mut self) {
        for order in std::mem::take(&mut self.exports) {
            let Some(request) = self.ask_export(&order) else { continue };
            match self.text(Some(request)).outcome() {
                None => self.exports.push(order),
                Some(Ok(text)) => self.effects.push(Effect::Download { name: order.file_name(), text }),
                Some(Err(error)) => self.messages.report(error.at(order.file_name()).to_string()),
            }
        }
    }

    fn ask_export(&self, order: &ExportOrder) -> Option<WorkerRequest> {
        let runs = order.runs.iter().map(|id| self.run(id)).collect::<Option<Vec<_>>>()?;
        self.ask(runs, Query::Export(order.export, order.depth))
    }
}
