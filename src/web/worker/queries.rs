//! Views of the loaded runs. Matching is quick, so each query does its own and nothing can go stale.

use super::Reply;
use super::session::Session;
use crate::analysis::{Audit, Comparison, Explanation};
use crate::error::{Error, Result};
use crate::model::Run;
use crate::report::{self, ControlReport, Depth, Evaluation, PairDetail, RunOnPair};
use crate::score::PairScore;
use crate::text::quoted;
use crate::web::messages::{Query, Scope};

pub fn answer(session: &Session, scope: &Scope, query: &Query) -> Result<Reply> {
    let (dataset, benchmark, protocol) = (&session.loaded.dataset, &session.benchmark, scope.protocol.checked()?);
    let absent = || Error::input("the run is not loaded");
    let all_runs = session.runs.borrow();
    let runs: Vec<&Run> = scope.runs.iter().map(|key| all_runs.get(key).ok_or_else(absent)).collect::<Result<_>>()?;
    let evaluation = || Evaluation::new(dataset, runs.iter().copied(), protocol, benchmark);
    let scorings = || evaluation().scorings;
    Ok(match query {
        Query::Report => Reply::of(&evaluation().report(Depth::default())),
        Query::Explanation => Reply::of(&Explanation::new(scorings().first().ok_or_else(absent)?)),
        Query::Controls => Reply::of(&ControlReport::all(dataset, protocol)),
        Query::Comparison => match &scorings()[..] {
            [base, other] => Reply::of(&Comparison::new(base, other)),
            _ => return Err(absent()),
        },
        Query::Pairs(filter) => Reply::of(&report::list_pairs(dataset, &scorings(), filter)),
        Query::Audit => Reply::of(&Audit::new(scorings().first().ok_or_else(absent)?)),
        Query::Pair(id) => {
            let index =
                dataset.find(id).ok_or_else(|| Error::input(format!("The dataset has no pair {}.", quoted(id))))?;
            let pair = &dataset.pairs[index];
            let on_pair = |run: &&Run| {
                RunOnPair::new(&run.name, &PairScore::new(index, pair, &run.answers[index], protocol), protocol.into())
            };
            Reply::of(&PairDetail::new(pair, runs.iter().map(on_pair).collect()))
        }
        Query::Export(export, depth) => {
            let evaluation = evaluation();
            Reply::of(&evaluation.export(*export, &evaluation.report(*depth)))
        }
    })
}
