//! Views of the runs. Matching is quick, so each question does its own.

use std::collections::HashMap;

use super::converting::ConvertedRuns;
use super::{adopting, unloaded};
use crate::analysis::{Audit, Comparison, Explanation, Extra, Recipe, combine};
use crate::dataset::Loaded;
use crate::error::{Error, Result};
use crate::model::{Benchmark, Issue, Notice, PairEdit, Protocol, Run};
use crate::report::{
    ControlReport, Depth, Evaluation, Export, Filter, IssueRow, Outcome, PairDetail, PairRow, Report, Sort,
};
use crate::run::plain_records;
use crate::text::quoted;
use crate::workspace::Ticket;
use crate::workspace::ask::Scope;

const MISSES_SHOWN: usize = 4;

/// What a [`Scope`] names.
pub struct View<'a> {
    loaded: &'a Loaded,
    benchmark: &'a Benchmark,
    runs: Vec<&'a Run>,
    protocol: Protocol,
}

impl<'a> View<'a> {
    /// The runs get the names and the series that the scope gives them.
    pub fn new(
        scope: &Scope,
        loaded: &'a Loaded,
        benchmark: &'a Benchmark,
        held: &'a mut HashMap<Ticket, ConvertedRuns>,
    ) -> Result<Self> {
        for scoped in &scope.runs {
            let found = held.get_mut(&scoped.conversion).and_then(|runs| runs.get_mut(scoped.position)?.as_mut());
            let run = found.ok_or_else(unloaded)?;
            run.name.clone_from(&scoped.name);
            run.series.clone_from(&scoped.series);
        }
        let held = &*held;
        let runs = scope.runs.iter().filter_map(|scoped| held[&scoped.conversion][scoped.position].as_ref()).collect();
        Ok(Self { loaded, benchmark, runs, protocol: scope.protocol.checked()? })
    }

    fn evaluation(&self) -> Result<Evaluation<'a>> {
        Evaluation::new(&self.loaded.dataset, self.runs.iter().copied(), self.protocol, self.benchmark)
    }

    pub fn report(&self) -> Result<Report> {
        Ok(self.evaluation()?.report(Depth::default()))
    }

    pub fn explanation(&self) -> Result<(Explanation, Option<Notice>)> {
        let explanation = self.evaluation()?.explanation().ok_or_else(unloaded)?;
        Ok((explanation, self.runs.first().and_then(|run| run.confidence_notice()).cloned()))
    }

    pub fn controls(&self) -> Result<Vec<ControlReport>> {
        Ok(self.evaluation()?.controls())
    }

    pub fn comparison(&self, base: usize) -> Result<Comparison> {
        self.evaluation()?.comparison(base).ok_or_else(unloaded)
    }

    pub fn pairs(&self, filter: &Filter, base: usize) -> Result<Vec<PairRow>> {
        Ok(self.evaluation()?.pairs(filter, base))
    }

    pub fn issues(&self, filter: &Filter, base: usize) -> Result<Vec<IssueRow>> {
        Ok(self.evaluation()?.issues(filter, base))
    }

    pub fn some_misses(&self) -> Result<Vec<IssueRow>> {
        let filter = if self.loaded.dataset.pairs.iter().all(|pair| pair.is_unreviewed) {
            Filter { sort: Some(Sort::Extras), ..Filter::default() }
        } else {
            Filter { outcome: Some(Outcome::Missed), sort: Some(Sort::Misses), ..Filter::default() }
        };
        let mut misses = self.issues(&filter, 0)?;
        misses.dedup_by_key(|miss| miss.index);
        misses.truncate(MISSES_SHOWN);
        Ok(misses)
    }

    pub fn pair(&self, id: &str) -> Result<PairDetail> {
        let absent = || Error::input(format!("The dataset has no pair {}.", quoted(id)));
        let index = self.loaded.dataset.find(id).ok_or_else(absent)?;
        Ok(Evaluation::of_one_pair(self.loaded, index, &self.runs, self.protocol))
    }

    pub fn audit(&self) -> Result<Audit> {
        self.evaluation()?.audit().ok_or_else(unloaded)
    }

    pub fn adopted(&self, extras: &[Extra]) -> Result<Vec<PairEdit>> {
        Ok(self.evaluation()?.scorings.iter().flat_map(|run| adopting::steps(self.loaded, run, extras)).collect())
    }

    /// Each pair of which the user has dismissed something, with all that the runs predict on it.
    pub fn dismissed(&self) -> Vec<(usize, Vec<Issue>)> {
        let pairs = (0..self.loaded.dataset.pairs.len()).filter(|&pair| !self.loaded.labels(pair).dismissed.is_empty());
        pairs
            .map(|pair| (pair, self.runs.iter().flat_map(|run| run.answers[pair].issues()).cloned().collect()))
            .collect()
    }

    pub fn combined(&self, recipe: Recipe) -> Result<String> {
        Ok(plain_records(&[&combine(&self.runs, recipe)?], &self.loaded.dataset, self.protocol.keeping_all()))
    }

    pub fn file(&self, export: Export, depth: Depth) -> Result<String> {
        Ok(self.evaluation()?.file(export, depth))
    }

    /// Each run's name and records.
    pub fn plain_runs(&self) -> Vec<(String, String)> {
        let plain = |&run: &&Run| {
            let mut run = run.clone();
            // Each gets a file of its own, and those that are in no series here must not form one when they are read.
            if self.runs.len() > 1 && run.origin.is_sample() {
                run.series.get_or_insert_default();
            }
            let records = plain_records(&[&run], &self.loaded.dataset, self.protocol.keeping_all());
            (run.name, records)
        };
        self.runs.iter().map(plain).collect()
    }
}
