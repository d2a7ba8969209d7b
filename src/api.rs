//! The public Rust API. The JavaScript API is the same calls over another transport.

use bytes::Bytes;

use crate::dataset::{InMemory, Loaded, Source, Transport};
use crate::error::{Error, Result};
use crate::model::{Benchmark, BoxOrder, BoxScale, Conversion, Matcher, Protocol};
use crate::report::{self, Depth, Evaluation, RunReport};
use crate::run::{RunFile, read_runs};
use crate::score::Metric;

/// Scores a run.
///
/// `dataset` holds the bytes of each parquet shard, or of one file of annotations as JSON Lines.
/// `run` is a predictions file in any form that the command reads.
///
/// # Errors
///
/// If an option is out of range, the dataset cannot be read, or the run answers none of its pairs.
/// Lesser faults, such as a broken line, become [notices](Report::notices).
pub fn score(dataset: &[impl AsRef<[u8]>], run: impl AsRef<[u8]>, options: &Options) -> Result<Report, Error> {
    in_memory(dataset, &[run.as_ref()], options)
}

/// Scores two runs, and gives each metric of `other` minus that of `base` with a paired interval.
///
/// # Errors
///
/// As [`score()`].
pub fn compare(
    dataset: &[impl AsRef<[u8]>],
    base: impl AsRef<[u8]>,
    other: impl AsRef<[u8]>,
    options: &Options,
) -> Result<Report, Error> {
    in_memory(dataset, &[base.as_ref(), other.as_ref()], options)
}

/// The command's flags. Start from [`Options::default`], which is the benchmark's rules.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The overlap that a match needs, from 0 to 1.
    pub iou: f64,
    /// How predictions are assigned to known issues.
    pub matcher: Matcher,
    /// Removes predictions under this confidence. A missing confidence is 1.
    pub min_confidence: Option<f64>,
    /// Leaves out failed and missing pairs, to score a pilot.
    pub answered_only: bool,
    /// What the numbers of a four-number array are.
    pub box_order: BoxOrder,
    /// The value that stands for an image's full width or height.
    pub box_scale: BoxScale,
    /// Adds the causes of misses, chance recall, curves and static controls to the JSON.
    pub explain: bool,
    /// What the report calls the run; in [`compare`], `other`.
    pub name: Option<String>,
    /// What the report of [`compare`] calls `base`.
    pub base_name: Option<String>,
}

impl Default for Options {
    fn default() -> Self {
        let Protocol { iou, matcher, min_confidence, answered_only } = Benchmark::built_in().protocol;
        let Conversion { box_order, box_scale } = Conversion::default();
        let (name, base_name) = (None, None);
        Self { iou, matcher, min_confidence, answered_only, box_order, box_scale, explain: false, name, base_name }
    }
}

/// The result of a scoring. After [`compare`], the getters describe `other`.
///
/// Ratios are fractions, and `None` where their denominator is zero. [`Report::to_json`] has every figure.
#[derive(Clone, Debug, PartialEq)]
pub struct Report(report::Report);

impl Report {
    /// The whole report, as `scry-eval score --format json` prints it.
    #[must_use]
    pub fn to_json(&self) -> String {
        self.0.to_json()
    }

    /// Known-issue recall, the benchmark's primary metric.
    #[must_use]
    pub fn recall(&self) -> Option<f64> {
        self.run().metrics.known_issue_recall
    }

    /// The 95% interval of recall, if at least two apps have known issues.
    #[must_use]
    pub fn recall_interval(&self) -> Option<[f64; 2]> {
        self.run().interval(Metric::Recall)
    }

    /// After [`compare`]: the recall of `other` minus that of `base`.
    #[must_use]
    pub fn recall_difference(&self) -> Option<f64> {
        self.0.comparison.as_ref()?.known_issue_recall.difference
    }

    /// Diagnostic precision. An unmatched prediction may still be a real defect.
    #[must_use]
    pub fn precision(&self) -> Option<f64> {
        self.run().metrics.diagnostic_precision
    }

    /// Issue F1.
    #[must_use]
    pub fn f1(&self) -> Option<f64> {
        self.run().metrics.issue_f1
    }

    /// What in the input may have changed the score, the most serious first.
    pub fn notices(&self) -> impl Iterator<Item = &str> {
        self.run().notices.iter().map(|notice| notice.message.as_str())
    }

    fn run(&self) -> &RunReport {
        self.0.runs.last().expect("a report is made from one run or two")
    }
}

impl Options {
    /// The names of one run, or of BASE and OTHER, where their files have none.
    pub(crate) fn names(&self, runs: usize) -> Vec<&str> {
        let (name, base_name) = (self.name.as_deref(), self.base_name.as_deref());
        if runs == 1 { vec![name.unwrap_or("run")] } else { vec![base_name.unwrap_or("base"), name.unwrap_or("other")] }
    }
}

/// Names the file at `index` among `count` that came as bare bytes. Several are shards; one may be anything.
pub(crate) fn unnamed_file(index: usize, count: usize) -> String {
    if count == 1 { "dataset".to_owned() } else { format!("dataset[{index}].parquet") }
}

/// Scores one run, or compares two.
pub(crate) async fn evaluate(
    source: &Source,
    files: Vec<RunFile>,
    options: &Options,
    transport: &impl Transport,
) -> Result<Report> {
    let Options { iou, matcher, min_confidence, answered_only, box_order, box_scale, explain, .. } = *options;
    let protocol = Protocol { iou, matcher, min_confidence, answered_only }.checked()?;
    let loaded = Loaded::open(source, transport).await?;
    let names = options.names(files.len());
    let inputs: Vec<_> = names.into_iter().zip(files).map(|(name, file)| (name.to_owned(), vec![file])).collect();
    let runs = read_runs(&inputs, Conversion { box_order, box_scale }, &loaded, transport, |_| ()).await?;
    let depth = Depth { explain, compare: (runs.len() == 2).then_some([0, 1]) };
    Ok(Report(Evaluation::new(&loaded.dataset, &runs, protocol, &Benchmark::built_in()).report(depth)))
}

fn in_memory(dataset: &[impl AsRef<[u8]>], runs: &[&[u8]], options: &Options) -> Result<Report> {
    let named = dataset.iter().enumerate().map(|(index, bytes)| (unnamed_file(index, dataset.len()), bytes.as_ref()));
    let memory = InMemory(named.collect());
    let run_file =
        |(name, bytes): (&str, &&[u8])| RunFile { name: name.to_owned(), bytes: Bytes::copy_from_slice(bytes) };
    let files = options.names(runs.len()).into_iter().zip(runs).map(run_file).collect();
    InMemory::finish(evaluate(&memory.source(), files, options, &memory))
}
