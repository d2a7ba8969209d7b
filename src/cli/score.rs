//! `score` and `compare`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::args::{Format, ScoreOptions};
use super::presenter::Presenter;
use super::terminal;
use crate::error::Result;
use crate::model::{Benchmark, Conversion, Dataset, Protocol, Run};
use crate::native::files;
use crate::report::{Depth, Report};
use crate::run::read_runs;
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
    // The runs are found first, so that a mistyped path costs no download.
    let named = named_paths(paths)?;
    let loaded = machine.open(options.dataset.source.as_deref(), &benchmark)?;
    let conversion = Conversion { box_order: options.box_order, box_scale: options.box_scale };
    let warn = |download_bytes| machine.note(&measuring_note(download_bytes));
    let depth = Depth { explain: options.explain, compare };
    let mut presenter = Presenter::new(&loaded.dataset, protocol, &benchmark, depth, options.format);
    // Memory holds one run at a time, or the two of a comparison.
    let mut runs = Vec::new();
    for turn in named.chunks(if compare.is_some() { 2 } else { 1 }) {
        runs.clear();
        let inputs = turn.iter().map(|(name, path)| Ok((name.clone(), files::run_files(path)?)));
        runs = machine.wait(read_runs(&inputs.collect::<Result<Vec<_>>>()?, conversion, &loaded, &machine, warn))?;
        presenter.add(&runs)?;
    }
    let report = presenter.finish()?;
    // The process ends here, which frees these much faster than dropping them would.
    std::mem::forget((loaded, runs));
    Ok(gate(&report, options))
}

/// Runs whose files have one name, such as `a/run.jsonl` and `b/run.jsonl`, go by their paths.
fn named_paths(paths: &[PathBuf]) -> Result<Vec<(String, &PathBuf)>> {
    let names = paths.iter().map(|path| files::find_run(path)).collect::<Result<Vec<_>>>()?;
    let is_shared = |name: &String| names.iter().filter(|other| *other == name).count() > 1;
    let unique = names
        .iter()
        .zip(paths)
        .map(|(name, path)| if is_shared(name) { path.display().to_string() } else { name.clone() });
    Ok(unique.zip(paths).collect())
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
    let mut presenter = Presenter::new(dataset, protocol, benchmark, depth, format);
    presenter.add(runs)?;
    presenter.finish()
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
