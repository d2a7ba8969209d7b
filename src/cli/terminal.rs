//! Everything that the command prints. Users' text passes through [`plain`] on its way.

use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::Mutex;

use comfy_table::{CellAlignment, presets};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::dataset::Progress;
use crate::error::{Error, Result};
use crate::model::Benchmark;
use crate::native::{Machine, Observer};
use crate::report::{
    Report, RunReport, SeriesReport, Table, comparison_tables, leaderboard_table, plus_minus, run_tables, series_tables,
};
use crate::text::{counted, decimal, grouped, percent};

const EXAMPLES_SHOWN: usize = 3;

/// Text that cannot move the cursor, change colours or reverse what follows.
pub fn plain(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'), "\u{fffd}")
}

pub fn plain_lines(text: &str) -> String {
    text.lines().map(|line| plain(line) + "\n").collect()
}

/// One line to standard error.
pub fn say(line: &str) {
    // With standard error closed there is nowhere left to complain.
    let _ = writeln!(std::io::stderr(), "{}", plain(line));
}

/// A result to standard output. A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    // Data formats keep users' text exact in a file or a pipe, but a terminal would act on it.
    let shown = stdout.is_terminal().then(|| plain_lines(text));
    match stdout.write_all(shown.as_deref().unwrap_or(text).as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::input(error.to_string()).at("standard output"))
        }
        _ => Ok(()),
    }
}

/// Drawn only on a terminal, and cleared when dropped.
pub fn progress_bar(title: &'static str, pairs: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {bar:24} {pos}/{len}, {eta} left{msg}");
    ProgressBar::new(pairs as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_prefix(title)
        .with_finish(ProgressFinish::AndClear)
}

/// A machine whose progress and notes go to standard error.
pub fn machine() -> Machine {
    Machine::new(StatusLine::default())
}

#[derive(Default)]
struct StatusLine(Mutex<Option<ProgressBar>>);

impl Observer for StatusLine {
    fn progress(&self, progress: &Progress) {
        if let Ok(mut line) = self.0.lock() {
            line.get_or_insert_with(ProgressBar::new_spinner).set_message(plain(&progress.to_string()));
        }
    }

    fn finish(&self) {
        if let Some(line) = self.0.lock().ok().and_then(|mut line| line.take()) {
            line.finish_and_clear();
        }
    }

    fn note(&self, note: &str) {
        self.finish();
        say(&format!("note: {note}"));
    }

    fn advice_without_hub(&self) -> &'static str {
        "Try again, give --dataset a folder of downloaded shards, or try --dataset demo"
    }
}

/// The `parquet` crate's panics become messages about the file, so their own text would only alarm.
pub fn quiet_caught_panics() {
    let default = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if crate::dataset::take_damaged_shard().is_none() {
            default(panic);
        }
    }));
}

pub fn say_notices(report: &Report) {
    for run in &report.runs {
        for notice in &run.notices {
            say(&format!("notice[{}] {}: {} {}", notice.code, run.name, notice.message, notice.effect));
            for example in notice.examples.iter().take(EXAMPLES_SHOWN) {
                say(&format!("    {example}"));
            }
            say(&format!("  fix: {}", notice.fix));
        }
    }
}

pub fn report(report: &Report, benchmark: &Benchmark) -> String {
    let mut blocks = Vec::new();
    for series in &report.series {
        let (mean, sd) = (percent(series.mean.known_issue_recall), plus_minus(series.sd.known_issue_recall));
        let samples = counted(series.runs.len(), "sample");
        let pilot = report.samples_of(series).find_map(pilot_advice).map(|advice| format!("\n  {advice}"));
        blocks.push(
            plain(&format!("{}: {mean}{sd} recall over {samples} ({})", series.name, series.standing()))
                + &pilot.unwrap_or_default(),
        );
        blocks.extend(series_tables(report, series, benchmark).iter().map(table));
    }
    // A series has a table of its samples, and a comparison has its own slices. The rest is left out unless asked for.
    for run in report.runs.iter().filter(|run| run.series.is_none() || run.explanation.is_some()) {
        blocks.push(summary(run));
        let shown = if report.comparison.is_some() && run.explanation.is_none() { 1 } else { usize::MAX };
        blocks.extend(run_tables(run, benchmark).iter().take(shown).map(table));
    }
    if let Some(comparison) = &report.comparison {
        blocks.extend(comparison_tables(comparison).iter().map(table));
        blocks.extend([comparison.legend(), plain(&comparison.summary)]);
    } else if report.runs.len() > 1 || report.static_controls.is_some() || report.is_comparable() {
        blocks.push(table(&leaderboard_table(report, benchmark)));
    }
    blocks.extend(report.series.first().map(|_| SeriesReport::METHOD.to_owned()));
    blocks.push(plain(&report.stamp_naming(&report.dataset.source)));
    blocks.join("\n\n") + "\n"
}

fn pilot_advice(run: &RunReport) -> Option<String> {
    run.pilot_remark().map(|remark| format!("{remark} To score only the answered pairs, add --answered-only."))
}

fn summary(run: &RunReport) -> String {
    let (metrics, coverage) = (&run.metrics, &run.coverage);
    let [answered, failed, missing] = [coverage.answered, coverage.failed, coverage.missing].map(grouped);
    let lines = [
        Some(format!("{}: {} recall ({})", run.name, percent(metrics.known_issue_recall), run.standing())),
        Some(format!(
            "{} predictions per pair, {} tags per prediction",
            decimal(metrics.predictions_per_pair),
            decimal(metrics.tags_per_prediction)
        )),
        Some(format!(
            "{answered} answered, {failed} failed, {missing} missing, {}",
            counted(coverage.unknown_ids, "unknown id")
        )),
        pilot_advice(run),
        run.cost_text(),
        run.matcher_spread(),
    ];
    lines.into_iter().flatten().map(|line| plain(&line)).collect::<Vec<_>>().join("\n  ")
}

fn table(table: &Table) -> String {
    let mut drawn = comfy_table::Table::new();
    drawn.load_style(presets::NOTHING).set_header(table.header());
    drawn.add_rows(table.rows.iter().map(|row| row.iter().map(|cell| plain(cell))));
    for (column, is_right) in drawn.column_iter_mut().zip(table.aligned_right()) {
        column.set_padding((2, 0)).set_cell_alignment(if is_right {
            CellAlignment::Right
        } else {
            CellAlignment::Left
        });
    }
    format!("{}\n{}", plain(&table.title), drawn.trim_fmt())
}
