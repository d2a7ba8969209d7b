//! `score` and `compare`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::args::{Format, ScoreOptions};
use super::terminal;
use crate::error::Result;
use crate::model::{Benchmark, Conversion, Dataset, Protocol, Run};
use crate::native::files;
use crate::report::{Depth, Evaluation, Export, Report};
use crate::run::{RunFile, read_runs};
use crate::text::{megabytes, percent};

pub fn score(paths: &[PathBuf], options: &ScoreOptions) -> Result<ExitCode> {
    report_on(paths, options, None)
}

pub fn compare(base: PathBuf, other: PathBuf, options: &ScoreOptions) -> Result<ExitCode> {
    report_on(&[base, other], options, Some([0, 1]))
}

fn report_on(paths: &[PathBuf], options: &ScoreOptions, compare: Option<[usize; 2]>) -> Result<ExitCode> {
    let (benchmark, machine) = (Benchmark::built_in(), terminal::machine());
    let protocol = Protocol {
        iou: options.iou.unwrap_or(benchmark.protocol.iou),
        matcher: options.matcher.unwrap_or(benchmark.protocol.matcher),
        min_confidence: options.min_confidence,
        answered_only: options.answered_only,
    }
    .checked()?;
    // The runs come first, so that a mistyped path costs no download.
    let inputs = named_inputs(paths)?;
    let loaded = machine.open(options.dataset.source.as_deref(), &benchmark)?;
    let conversion = Conversion { box_order: options.box_order, box_scale: options.box_scale };
    let warn = |download_bytes| machine.note(&measuring_note(download_bytes));
    let runs = machine.wait(read_runs(&inputs, conversion, &loaded, &machine, warn))?;

    let depth = Depth { explain: options.explain, compare };
    let report = present(&loaded.dataset, &runs, protocol, &benchmark, depth, options.format)?;
    // The process ends here, which frees these much faster than dropping them would.
    std::mem::forget((loaded, runs));
    Ok(gate(&report, options))
}

/// Runs whose files have one name, such as `a/run.jsonl` and `b/run.jsonl`, go by their paths.
fn named_inputs(paths: &[PathBuf]) -> Result<Vec<(String, Vec<RunFile>)>> {
    let mut inputs = paths.iter().map(|path| files::run_files(path)).collect::<Result<Vec<_>>>()?;
    let names: Vec<String> = inputs.iter().map(|(name, _)| name.clone()).collect();
    for ((name, _), path) in inputs.iter_mut().zip(paths) {
        if names.iter().filter(|other| *other == name).count() > 1 {
            *name = path.display().to_string();
        }
    }
    Ok(inputs)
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
    let evaluation = Evaluation::new(dataset, runs, protocol, benchmark);
    let report = evaluation.report(depth);
    let export = |export| evaluation.export(export, &report);
    terminal::say_notices(&report);
    terminal::print(&match format {
        Format::Table => terminal::report(&report, benchmark),
        Format::Json => export(Export::Json),
        Format::Markdown => export(Export::Markdown),
        Format::Latex => export(Export::Latex),
        Format::Csv => export(Export::PairsCsv),
        Format::CsvIssues => export(Export::IssuesCsv),
        Format::RetryIds => terminal::plain_lines(&export(Export::RetryIds)),
    })?;
    Ok(report)
}

fn measuring_note(download_bytes: Option<u64>) -> String {
    let download = match download_bytes {
        Some(0) => "which downloads nothing".to_owned(),
        Some(bytes) => format!("which downloads up to {}", megabytes(bytes)),
        None => "which downloads them".to_owned(),
    };
    format!("measuring the screenshots, {download}. {}", Conversion::PIXELS_WARNING)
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
