//! `score` and `compare`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::args::{Format, ScoreOptions};
use super::machine::Machine;
use super::{files, terminal};
use crate::dataset::Loaded;
use crate::error::Result;
use crate::model::{Benchmark, BoxScale, Conversion, Dataset, Protocol, Run};
use crate::report::{self, Depth, Report};
use crate::run::{RunFile, Submission};
use crate::score::Scoring;
use crate::text::{megabytes, percent};

pub fn score(paths: &[PathBuf], options: &ScoreOptions) -> Result<ExitCode> {
    report_on(paths, options, None)
}

pub fn compare(base: PathBuf, other: PathBuf, options: &ScoreOptions) -> Result<ExitCode> {
    report_on(&[base, other], options, Some([0, 1]))
}

fn report_on(paths: &[PathBuf], options: &ScoreOptions, compare: Option<[usize; 2]>) -> Result<ExitCode> {
    let (benchmark, machine) = (Benchmark::built_in(), Machine::new());
    let protocol = Protocol {
        iou: options.iou.unwrap_or(benchmark.protocol.iou),
        matcher: options.matcher.unwrap_or(benchmark.protocol.matcher),
        min_confidence: options.min_confidence,
        answered_only: options.answered_only,
    }
    .checked()?;
    // The runs come first, so that a mistyped path costs no download.
    let inputs: Vec<(String, Vec<RunFile>)> = paths.iter().map(|path| files::run_files(path)).collect::<Result<_>>()?;
    let loaded = machine.open(options.dataset.source.as_deref(), &benchmark)?;
    let conversion = Conversion { box_order: options.box_order, box_scale: options.box_scale };
    let read = |((name, files), path): (&(String, Vec<RunFile>), &PathBuf)| {
        // Runs whose files have one name, such as `a/run.jsonl` and `b/run.jsonl`, go by their paths.
        let is_shared = inputs.iter().filter(|(other, _)| other == name).count() > 1;
        let name = if is_shared { path.display().to_string() } else { name.clone() };
        Submission::read(&name, files, &loaded.dataset)
    };
    let submissions: Vec<Submission<'_>> = inputs.iter().zip(paths).map(read).collect::<Result<_>>()?;
    let runs: Vec<Run> = std::thread::scope(|scope| {
        // Converting leaves a core free. The dataset keeps its fingerprint, which the report will need.
        scope.spawn(|| loaded.dataset.fingerprint());
        submissions.into_iter().map(|run| convert(run, conversion, &loaded, &machine)).collect::<Result<_>>()
    })?;

    let depth = Depth { explain: options.explain, compare };
    let report = present(&loaded.dataset, &runs, protocol, &benchmark, depth, options.format)?;
    // The process ends here, which frees these much faster than dropping them would.
    std::mem::forget((loaded, runs));
    Ok(gate(&report, options))
}

/// Scores the runs, and prints the notices and the report.
pub fn present(
    dataset: &Dataset,
    runs: &[Run],
    protocol: Protocol,
    benchmark: &Benchmark,
    depth: Depth,
    format: Format,
) -> Result<Report> {
    let scorings: Vec<Scoring<'_>> = runs.iter().map(|run| Scoring::new(dataset, run, protocol)).collect();
    let report = Report::new(dataset, &scorings, protocol, benchmark, depth);
    terminal::say_notices(&report);
    terminal::print(&match format {
        Format::Table => terminal::report(&report, benchmark),
        Format::Json => report.to_json(),
        Format::Markdown => report::markdown(&report, benchmark),
        Format::Latex => report::latex(&report, benchmark),
        Format::Csv => report::pairs_csv(&report, &scorings),
        Format::CsvIssues => report::issues_csv(&report, &scorings),
        Format::RetryIds => runs.iter().map(|run| terminal::plain_lines(&run.retry_ids(dataset))).collect(),
    })?;
    Ok(report)
}

fn convert(submission: Submission<'_>, conversion: Conversion, loaded: &Loaded, machine: &Machine) -> Result<Run> {
    if conversion.box_scale == BoxScale::Pixels {
        let download = match loaded.download_size(&submission.boxed_screenshots()) {
            Some(0) => "which downloads nothing".to_owned(),
            Some(bytes) => format!("which downloads up to {}", megabytes(bytes)),
            None => "which downloads them".to_owned(),
        };
        terminal::say(&format!("note: measuring the screenshots, {download}. {}", Conversion::PIXELS_WARNING));
    }
    machine.wait(submission.convert(conversion, loaded, machine))
}

fn gate(report: &Report, options: &ScoreOptions) -> ExitCode {
    let mut failures = Vec::new();
    if let Some(least) = options.fail_under {
        for run in report.runs.iter().skip(usize::from(report.comparison.is_some())) {
            let recall = run.metrics.known_issue_recall;
            if recall.is_none_or(|recall| recall < least) {
                failures.push(format!("{} has recall {}, under --fail-under {least}", run.name, percent(recall)));
            }
        }
    }
    if options.strict {
        let noticed = report.runs.iter().filter(|run| !run.notices.is_empty());
        failures.extend(noticed.map(|run| format!("{} has notices, and --strict allows none", run.name)));
    }
    for failure in &failures {
        terminal::say(&format!("failed: {failure}"));
    }
    ExitCode::from(u8::from(!failures.is_empty()))
}
