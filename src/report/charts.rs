//! Which charts there are, and what goes on their axes.

use super::chart::{Axis, Chart, Trace};
use super::{Comparable, Report, RunReport};
use crate::analysis::Curves;
use crate::model::{Benchmark, Notice};

pub fn curve_charts(
    report: &Report,
    run: &RunReport,
    curves: &Curves,
    confidence_notice: Option<&Notice>,
) -> [Chart; 3] {
    let line = |name, points: Vec<(f64, Option<f64>)>| Trace {
        name,
        points: points.into_iter().filter_map(|(x, y)| Some(([x, y?], None))).collect(),
    };
    let chart = |slug, title, label, end, marker, series: Vec<Trace>| Chart {
        slug,
        title,
        x: Axis { label, end, is_percent: false },
        y: percent_axis(if series.len() > 1 { "Rate" } else { "Recall" }, &series, 1),
        series,
        marker,
        footnotes: footnotes(report, std::slice::from_ref(run)),
    };
    let by_iou = curves.iou.iter().map(|point| (point.at, point.known_issue_recall)).collect();
    let by_count = curves.top_k.iter().map(|point| (point.at, point.known_issue_recall)).collect();
    let by_cutoff = vec![
        line("Recall", curves.confidence.iter().map(|point| (point.at, point.known_issue_recall)).collect()),
        line("Precision", curves.confidence.iter().map(|point| (point.at, point.diagnostic_precision)).collect()),
        line("Control flag rate", curves.confidence.iter().map(|point| (point.at, point.control_flag_rate)).collect()),
    ];
    let (iou, cutoff) = (Some(report.protocol.iou), report.protocol.min_confidence.filter(|&cutoff| cutoff <= 1.0));
    let with_notice = |mut chart: Chart| {
        chart.footnotes.extend(confidence_notice.map(|notice| format!("{} {}", notice.message, notice.effect)));
        chart
    };
    [
        chart(
            "recall-by-iou",
            "Recall against the IoU threshold",
            "IoU threshold",
            1.0,
            iou,
            vec![line("Recall", by_iou)],
        ),
        with_notice(chart(
            "confidence-cutoff",
            "Against a confidence cutoff",
            "Confidence cutoff",
            1.0,
            cutoff,
            by_cutoff,
        )),
        with_notice(chart(
            "recall-by-top-k",
            "Recall of the top k predictions a pair",
            "Predictions kept a pair",
            10.0,
            None,
            vec![line("Recall", by_count)],
        )),
    ]
}

/// The runs, with the published rows if any run may be set against them.
pub fn recall_against_precision(report: &Report, benchmark: &Benchmark) -> Chart {
    let run = |run: &RunReport| {
        let name = if run.caveats.is_empty() { run.name.clone() } else { format!("{}*", run.name) };
        Some(([run.metrics.diagnostic_precision?, run.metrics.known_issue_recall?], Some(name)))
    };
    let is_comparable = report.runs.iter().any(|run| run.comparable != Comparable::No);
    let published = benchmark
        .published
        .iter()
        .filter(|_| is_comparable)
        .map(|row| ([row.precision, row.recall], Some(row.model.clone())));
    let is_unverified = report.runs.iter().any(|run| run.comparable == Comparable::Unverified);
    let series = vec![
        Trace {
            name: if is_unverified { "Your runs (source not verified)" } else { "Your runs" },
            points: report.runs.iter().filter_map(run).collect(),
        },
        Trace { name: "Published", points: published.collect() },
    ];
    Chart {
        slug: "recall-against-precision",
        title: "Recall against precision",
        x: percent_axis("Diagnostic precision", &series, 0),
        y: percent_axis("Known-issue recall", &series, 1),
        series,
        marker: None,
        footnotes: footnotes(report, &report.runs),
    }
}

/// Ends at the first round value that holds every point.
fn percent_axis(label: &'static str, series: &[Trace], dimension: usize) -> Axis {
    let largest =
        series.iter().flat_map(|series| &series.points).map(|(point, _)| point[dimension]).fold(0.01, f64::max);
    let end = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.75].into_iter().find(|&end| largest <= end).unwrap_or(1.0);
    Axis { label, end, is_percent: true }
}

fn footnotes(report: &Report, runs: &[RunReport]) -> Vec<String> {
    runs.iter().map(|run| format!("{}: {}", run.name, run.standing())).chain([report.stamp()]).collect()
}
