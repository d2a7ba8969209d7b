//! The report as plain tables, which the terminal, Markdown and LaTeX each draw in their way.

use super::{Comparable, Report, RunReport, Standing, leaderboard};
use crate::analysis::{CauseShare, Comparison, Difference, Explanation, Interval};
use crate::model::Benchmark;
use crate::score::Metric;
use crate::sorting;
use crate::text::{decimal, grouped, percent, points};

pub struct Table {
    pub title: String,
    /// Columns whose names start with `>` hold figures, and are aligned right.
    columns: &'static [&'static str],
    pub rows: Vec<Vec<String>>,
}

impl Table {
    fn new<const N: usize>(
        title: impl Into<String>,
        columns: &'static [&'static str; N],
        rows: impl Iterator<Item = [String; N]>,
    ) -> Self {
        Self { title: title.into(), columns, rows: rows.map(Vec::from).collect() }
    }

    pub fn header(&self) -> impl Iterator<Item = &'static str> {
        self.columns.iter().map(|name| name.trim_start_matches('>'))
    }

    pub fn aligned_right(&self) -> impl Iterator<Item = bool> {
        self.columns.iter().map(|name| name.starts_with('>'))
    }
}

/// Such as "36.1–44.9%".
pub fn range(interval: Option<Interval>) -> String {
    interval.map_or(percent(None), |[low, high]| format!("{:.1}–{}", low * 100.0, percent(Some(high))))
}

/// The runs, with the published rows if any run may be set against them.
pub fn leaderboard_table(report: &Report, benchmark: &Benchmark) -> Table {
    let is_comparable = report.runs.iter().any(|run| run.comparable != Comparable::No);
    let published = if is_comparable { &benchmark.published[..] } else { &[] };
    let row = |row: Standing| {
        [
            row.rank.map(|rank| rank.to_string()).unwrap_or_default(),
            row.name,
            percent(row.recall),
            range(row.interval),
            percent(row.precision),
            percent(row.f1),
            decimal(row.predictions_per_pair),
            decimal(row.tags_per_prediction),
            if row.run.is_none() && !row.is_published { format!("{}, ours", row.remark) } else { row.remark },
        ]
    };
    let rows = leaderboard(&report.runs, report.static_controls.as_deref().unwrap_or_default(), published);
    let columns =
        &[">Rank", "Run", ">Recall", ">95% interval", ">Precision", ">F1", ">Pred./pair", ">Tags/pred.", "Standing"];
    Table::new("Results", columns, rows.into_iter().map(row))
}

pub fn run_tables(run: &RunReport) -> Vec<Table> {
    let metric = |&metric: &Metric| {
        [
            metric.label().to_owned(),
            percent(run.metrics.value(metric)),
            range(run.interval(metric)),
            run.metrics.counts(metric),
        ]
    };
    let densities = run.by_density.iter().map(|(density, slice)| {
        let [pairs, known, matched, predicted] =
            [slice.pairs, slice.known_issues, slice.matched_issues, slice.predicted_issues].map(grouped);
        [
            density.label().to_owned(),
            percent(slice.known_issue_recall),
            range(slice.interval),
            matched,
            known,
            predicted,
            pairs,
        ]
    });
    let tags = run.by_tag.iter().map(|(tag, slice)| {
        let [known, matched, named] = [slice.known_issues, slice.matched_issues, slice.matched_with_tag].map(grouped);
        [tag.clone(), percent(slice.known_issue_recall), range(slice.interval), matched, known, named]
    });
    let mut tables = vec![
        Table::new("Metrics", &["Metric", ">Value", ">95% interval", "Counts"], Metric::ALL.iter().map(metric)),
        Table::new(
            "By density",
            &["Density", ">Recall", ">95% interval", ">Matched", ">Known", ">Predicted", ">Pairs"],
            densities,
        ),
        Table::new("By tag", &["Tag", ">Recall", ">95% interval", ">Matched", ">Known", ">Named the tag"], tags),
    ];
    tables.extend(run.explanation.iter().flat_map(explanation_tables));
    tables.retain(|table| !table.rows.is_empty());
    tables
}

fn explanation_tables(explanation: &Explanation) -> [Table; 4] {
    let causes = |title: &str, (_, shares): (usize, Vec<CauseShare>)| {
        let row = |CauseShare { wording: [name, meaning], count, share, .. }| {
            [name.to_owned(), grouped(count), percent(share), meaning.to_owned()]
        };
        Table::new(title, &["Cause", ">Count", ">Share", "Meaning"], shares.into_iter().map(row))
    };
    let recalls = explanation
        .relaxed_recalls()
        .into_iter()
        .chain([("By chance: answers shuffled among the pairs", explanation.chance_recall)]);
    let cells = explanation
        .tag_confusion
        .iter()
        .flat_map(|(known, row)| row.iter().map(move |(given, &count)| (known, given, count)));
    let mut confused: Vec<_> = cells.filter(|(known, given, _)| known != given).collect();
    sorting::sort_by_key(&mut confused, |&(.., count)| std::cmp::Reverse(count));
    let confused =
        confused.into_iter().take(8).map(|(known, given, count)| [known.clone(), given.clone(), grouped(count)]);
    [
        causes("Why known issues were missed (diagnostic)", explanation.miss_shares()),
        causes("Why predictions went unmatched (diagnostic)", explanation.unmatched_shares()),
        Table::new(
            "Recall under other rules (diagnostic; the gains do not add up)",
            &["Rule", ">Recall"],
            recalls.map(|(name, recall)| [name.to_owned(), percent(recall)]),
        ),
        Table::new("Tags most often not named (diagnostic)", &["Known tag", "Predicted instead", ">Count"], confused),
    ]
}

pub fn comparison_tables(comparison: &Comparison) -> Vec<Table> {
    const COLUMNS: &[&str; 5] = &["", ">Base", ">Other", ">Points", ">95% interval"];
    let row = |name: &str, found: &Difference| {
        [name.to_owned(), percent(found.base), percent(found.other), points(found.difference), found.interval_text()]
    };
    let Comparison { base, other, .. } = comparison;
    let found = comparison.found_by.iter().map(|(found, &count)| [found.label(base, other), grouped(count)]);
    vec![
        Table::new(
            format!("{other} (other) minus {base} (base)"),
            COLUMNS,
            Metric::ALL.iter().map(|&metric| row(metric.label(), comparison.metric(metric))),
        ),
        Table::new(
            "Difference in recall by density",
            COLUMNS,
            comparison.by_density.iter().map(|(density, found)| row(density.label(), found)),
        ),
        Table::new(
            "Difference in recall by tag",
            COLUMNS,
            comparison.by_tag.iter().map(|(tag, found)| row(tag, found)),
        ),
        Table::new("Known issues found", &["By", ">Count"], found),
    ]
}
