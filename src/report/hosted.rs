//! A site's own leaderboard: rows that were computed from runs, which a visitor can score again.

use super::{Depth, Evaluation, Report, Standing, leaderboard};
use crate::error::{Error, Result};
use crate::model::{Answer, Benchmark, ComputedRow, Dataset, Failed, Origin, RecordDetails, Run};
use crate::run::plain_records;

/// A row for each run or series, with the text of its file. `url_of` names that file by its number.
pub fn hosted_rows(
    dataset: &Dataset,
    runs: &[Run],
    benchmark: &Benchmark,
    url_of: impl Fn(usize, &str) -> String,
) -> Result<Vec<(ComputedRow, String)>> {
    let runs: Vec<Run> = runs.iter().map(only_answers).collect();
    let report = Evaluation::new(dataset, &runs, benchmark.protocol, benchmark)?.report(Depth::default());
    if let Some(run) =
        report.runs.iter().find(|run| run.metrics.known_issue_recall.is_none() || run.reviewed_coverage().answered == 0)
    {
        return Err(Error::input("it answers no reviewed pair, so it has no score").at(&run.name));
    }
    let row = |(number, standing): (usize, Standing)| {
        let is_own = |run: &&Run| {
            if standing.samples.is_empty() {
                run.series.is_none() && run.name == standing.name
            } else {
                run.series.as_ref() == Some(&standing.name)
            }
        };
        let own: Vec<&Run> = runs.iter().filter(is_own).collect();
        let records = plain_records(&own, dataset, benchmark.protocol.keeping_all());
        let row = ComputedRow {
            url: url_of(number, &records),
            first_run: own[0].name.clone(),
            fingerprint: dataset.fingerprint().to_owned(),
            remark: standing.caveats.join("; "),
            samples: own.len(),
            is_ranked: standing.is_rankable,
            figures: standing.figures,
            sd: standing.sd,
            interval: standing.intervals[0],
            name: standing.name,
        };
        (row, records)
    };
    Ok(leaderboard(&report.runs, &report.series, &[], &[]).into_iter().enumerate().map(row).collect())
}

/// Without what a model said in place of an answer, and without anything that could name a machine.
fn only_answers(run: &Run) -> Run {
    let answer = |answer: &Answer| match answer {
        Answer::Failed(failed) => Answer::Failed(Failed::new(failed.failure, "").into()),
        other => other.clone(),
    };
    let Origin { model, prompt, epoch, seed, .. } = run.origin.clone();
    Run {
        name: without_place(&run.name),
        series: run.series.as_deref().map(without_place),
        origin: Origin {
            model: model.as_deref().map(without_place),
            prompt: prompt.as_deref().map(without_place),
            epoch,
            seed,
            ..Origin::default()
        },
        answers: run.answers.iter().map(answer).collect(),
        details: run
            .details
            .iter()
            .map(|details| RecordDetails { usage: details.usage, ..RecordDetails::default() })
            .collect(),
        ..run.clone()
    }
}

/// A local server names a model by its path. `OWNER/NAME` stays whole.
fn without_place(name: &str) -> String {
    let is_place = name.starts_with(['/', '.', '~']) || name.contains(":/") || name.contains('\\');
    let end = name.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or_default();
    if is_place { end } else { name }.to_owned()
}

impl ComputedRow {
    /// Whether a report that was made from this row's file gives its figures.
    pub fn is_confirmed_by(&self, report: &Report, standing: &Standing) -> bool {
        report.dataset.fingerprint == self.fingerprint
            && standing.figures.is_close_to(&self.figures)
            && standing.sd.is_close_to(&self.sd)
    }
}
