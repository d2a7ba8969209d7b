//! Views of the runs. Matching is quick, so each query does its own.

use std::collections::HashMap;
use std::rc::Rc;

use super::{Runs, merging};
use crate::analysis::{Audit, Explanation};
use crate::dataset::Loaded;
use crate::error::{Error, Result};
use crate::model::{Benchmark, Dataset, Run};
use crate::report::{Depth, Evaluation, Filter, Outcome, PairDetail, RunOnPair, Sort, list_issues, list_pairs};
use crate::run::plain_records;
use crate::score::PairScore;
use crate::text::quoted;
use crate::workspace::requests::{Query, Scope, ScopedRun, misunderstood};
use crate::workspace::{Ticket, WorkerReply};

const MISSES_SHOWN: usize = 4;

/// The runs of a scope, under the names that it gives them.
fn scoped_runs<'h>(scope: &Scope, held: &'h mut HashMap<Ticket, Runs>) -> Result<Vec<&'h Run>> {
    for scoped in &scope.runs {
        let found =
            held.get_mut(&scoped.reading).and_then(|runs| runs.iter_mut().find(|(key, _)| key == scoped.id.split().1));
        let (_, run) = found.ok_or_else(|| Error::input("the run is no longer loaded"))?;
        (run.name, run.series) = (scoped.name.clone(), scoped.series.clone());
    }
    let held = &*held;
    let find = |scoped: &ScopedRun| {
        held[&scoped.reading].iter().find(|(key, _)| key == scoped.id.split().1).map(|(_, run)| run)
    };
    Ok(scope.runs.iter().filter_map(find).collect())
}

/// Each run's name and records.
pub fn plain_runs(scope: &Scope, dataset: &Dataset, held: &mut HashMap<Ticket, Runs>) -> Result<Vec<(String, String)>> {
    Ok(scoped_runs(scope, held)?.into_iter().map(|run| (run.name.clone(), plain_records(&[run], dataset))).collect())
}

pub fn answer(
    scope: &Scope,
    query: &Query,
    loaded: &Loaded,
    benchmark: &Benchmark,
    held: &mut HashMap<Ticket, Runs>,
) -> Result<WorkerReply> {
    let (dataset, runs, protocol) = (&loaded.dataset, scoped_runs(scope, held)?.into_iter(), scope.protocol.checked()?);
    if let Query::Pair(id) = query {
        let index = dataset.find(id).ok_or_else(|| Error::input(format!("The dataset has no pair {}.", quoted(id))))?;
        let pair = &dataset.pairs[index];
        let on_pair = |run: &Run| {
            let matched = PairScore::new(index, pair, &run.answers[index], protocol);
            RunOnPair { baseline: run.baseline.clone(), ..RunOnPair::new(&run.name, &matched, protocol.into()) }
        };
        return Ok(WorkerReply::Pair(Rc::new(PairDetail::new(
            index,
            pair,
            loaded.labels(index),
            runs.map(on_pair).collect(),
        ))));
    }
    let evaluation = Evaluation::new(dataset, runs, protocol, benchmark);
    Ok(match (query, &evaluation.scorings[..]) {
        (Query::Report, _) => WorkerReply::Report(Rc::new(evaluation.report(Depth::default()))),
        (Query::Explanation, [run]) => {
            WorkerReply::Explanation(Rc::new((Explanation::new(run), run.run.confidence_notice().cloned())))
        }
        (Query::Controls, _) => WorkerReply::Controls(Rc::new(evaluation.controls())),
        (Query::Comparison(base), _) => {
            WorkerReply::Comparison(Rc::new(evaluation.comparison(*base).map_or_else(misunderstood, Ok)?))
        }
        (Query::MostMissed, runs) => {
            let filter = Filter { sort: Some(Sort::Misses), ..Filter::default() };
            WorkerReply::Pairs(Rc::new(list_pairs(dataset, runs, &[], &filter)))
        }
        (Query::Pairs(filter, base), runs) if *base <= runs.len() => {
            WorkerReply::Pairs(Rc::new(list_pairs(dataset, &runs[*base..], &runs[..*base], filter)))
        }
        (Query::Issues(filter, base), runs) if *base <= runs.len() => {
            WorkerReply::Issues(Rc::new(list_issues(dataset, &runs[*base..], &runs[..*base], filter)))
        }
        (Query::SomeMisses, runs) => {
            let filter = Filter { outcome: Some(Outcome::Missed), sort: Some(Sort::Misses), ..Filter::default() };
            let mut misses = list_issues(dataset, runs, &[], &filter);
            misses.dedup_by_key(|miss| miss.index);
            misses.truncate(MISSES_SHOWN);
            WorkerReply::Issues(Rc::new(misses))
        }
        (Query::Audit, [run]) => WorkerReply::Audit(Rc::new(Audit::new(run))),
        (Query::Adopted(extras), [run]) => WorkerReply::Steps(merging::adopted(loaded, run, extras)),
        (Query::Retagged(renames), _) => WorkerReply::Steps(merging::retagged(loaded, renames)),
        (Query::Export(export, depth), _) => WorkerReply::Text(Rc::new(evaluation.file(*export, *depth))),
        _ => return misunderstood(),
    })
}
