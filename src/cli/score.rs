//! `score` and `compare`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::args::ScoreOptions;
use super::presenter::Presenter;
use super::{inputs, terminal};
use crate::error::Result;
use crate::model::{Benchmark, Conversion, Protocol};
use crate::native::Machine;
use crate::report::{Depth, Report};
use crate::run::{Fields, Input, Study};
use crate::text::{megabytes, percent};

pub fn score(arguments: &[PathBuf], options: &ScoreOptions) -> Result<ExitCode> {
    report_on(arguments, options, false)
}

pub fn compare(arguments: &[PathBuf], options: &ScoreOptions) -> Result<ExitCode> {
    report_on(arguments, options, true)
}

fn report_on(arguments: &[PathBuf], options: &ScoreOptions, is_comparison: bool) -> Result<ExitCode> {
    let (benchmark, machine) = (Benchmark::built_in(), terminal::machine());
    let protocol = Protocol {
        iou: options.iou.unwrap_or(benchmark.protocol.iou),
        matcher: options.matcher.unwrap_or(benchmark.protocol.matcher),
        min_confidence: options.min_confidence,
        answered_only: options.answered_only,
    }
    .checked()?;
    // The runs are found first, so that a mistyped path costs no download.
    let arguments = inputs::find(arguments)?;
    let loaded = machine.open(options.dataset.source.as_deref(), &benchmark)?;
    let fields = Fields { id: options.id_field.clone(), answer: options.answer_field.clone() };
    let depth = Depth { explain: options.explain, compare: None, chart: options.chart };
    let mut presenter = Presenter::new(&loaded.dataset, protocol, &benchmark, options.format);
    let mut study = Study::new(&loaded, options.boxes.into(), &fields);
    for argument in arguments {
        // Memory holds one run at a time, unless runs must be seen together.
        if let Some(run) = (!is_comparison && !protocol.answered_only).then(|| study.take_settled()).flatten() {
            presenter.add(&[run], depth)?;
        }
        add(&mut study, argument.read(&machine)?, &machine)?;
    }
    let (runs, compare) = study.finish(is_comparison)?;
    presenter.add(&runs, Depth { compare, ..depth })?;
    let report = presenter.finish(depth)?;
    // The process ends here, which frees these much faster than dropping them would.
    std::mem::forget((loaded, runs));
    Ok(gate(&report, options))
}

pub fn add(study: &mut Study<'_>, input: Input, machine: &Machine) -> Result<()> {
    machine.wait(study.add(input, machine, |download_bytes| machine.note(&measuring_note(download_bytes))))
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
        for run in
            report.runs.iter().skip(report.comparison.as_ref().map_or(0, |comparison| comparison.base_runs.len()))
        {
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
