//! Views of the runs. Matching is quick, so each query does its own.

use std::collections::HashMap;
use std::rc::Rc;

use crate::analysis::{Audit, Comparison, Explanation};
use crate::error::{Error, Result};
use crate::model::{Benchmark, Dataset, Run};
use crate::report::{ControlReport, Depth, Evaluation, Filter, PairDetail, RunOnPair, Sort, list_pairs};
use crate::score::PairScore;
use crate::text::quoted;
use crate::workspace::requests::{Query, Scope, misunderstood};
use crate::workspace::{Ticket, WorkerReply};

pub fn answer(
    scope: &Scope,
    query: &Query,
    dataset: &Dataset,
    benchmark: &Benchmark,
    held: &mut HashMap<Ticket, Run>,
) -> Result<WorkerReply> {
    for scoped in &scope.runs {
        let run = held.get_mut(&scoped.reading).ok_or_else(|| Error::input("the run is no longer loaded"))?;
        run.name.clone_from(&scoped.name);
    }
    let (runs, protocol) = (scope.runs.iter().map(|scoped| &held[&scoped.reading]), scope.protocol.checked()?);
    if let Query::Pair(id) = query {
        let index = dataset.find(id).ok_or_else(|| Error::input(format!("The dataset has no pair {}.", quoted(id))))?;
        let pair = &dataset.pairs[index];
        let on_pair = |run: &Run| {
            RunOnPair::new(&run.name, &PairScore::new(index, pair, &run.answers[index], protocol), protocol.into())
        };
        return Ok(WorkerReply::Pair(Rc::new(PairDetail::new(pair, runs.map(on_pair).collect()))));
    }
    let evaluation = Evaluation::new(dataset, runs, protocol, benchmark);
    Ok(match (query, &evaluation.scorings[..]) {
        (Query::Report, _) => WorkerReply::Report(Rc::new(evaluation.report(Depth::default()))),
        (Query::Explanation, [run]) => {
            WorkerReply::Explanation(Rc::new((Explanation::new(run), run.run.confidence_notice().cloned())))
        }
        (Query::Controls, _) => WorkerReply::Controls(Rc::new(ControlReport::all(dataset, protocol))),
        (Query::Comparison, [base, other]) => WorkerReply::Comparison(Rc::new(Comparison::new(base, other))),
        (Query::MostMissed, runs) => {
            let filter = Filter { sort: Some(Sort::Misses), ..Filter::default() };
            WorkerReply::Pairs(Rc::new(list_pairs(dataset, runs, &filter)))
        }
        (Query::Pairs(filter), runs) => WorkerReply::Pairs(Rc::new(list_pairs(dataset, runs, filter))),
        (Query::Audit, [run]) => WorkerReply::Audit(Rc::new(Audit::new(run))),
        (Query::Export(export, depth), _) => {
            WorkerReply::Text(Rc::new(evaluation.export(*export, &evaluation.report(*depth))))
        }
        _ => return misunderstood(),
    })
}
