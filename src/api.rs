//! The public Rust API. The JavaScript API is the same calls over another transport.

use bytes::Bytes;

use crate::dataset::{InMemory, Loaded, Source, Transport};
use crate::error::{Error, Result};
use crate::model::{Benchmark, BoxOrder, BoxScale, BoxSide, Convention, Conversion, Matcher, Protocol};
use crate::report::{self, Depth, Evaluation, Export, RunReport, SeriesReport};
use crate::run::{Fields, Input, RunFile, Study};
use crate::score::Metric;

/// Scores a run.
///
/// `dataset` holds the bytes of each parquet shard, or of one file of annotations as JSON Lines.
/// `run` is a predictions file in any form that the command reads. It may hold several samples, as an Inspect log does.
///
/// # Errors
///
/// If an option is out of range, the dataset cannot be read, or the run answers none of its pairs.
/// Lesser faults, such as a broken line, become [notices](Report::notices).
pub fn score(dataset: &[impl AsRef<[u8]>], run: impl AsRef<[u8]>, options: &Options) -> Result<Report, Error> {
    in_memory(dataset, options.inputs(&[run.as_ref()]), false, options)
}

/// Scores runs that each have a name. Those with one name are the samples of a series.
///
/// # Errors
///
/// As [`score()`].
pub fn score_runs(
    dataset: &[impl AsRef<[u8]>],
    runs: &[(&str, impl AsRef<[u8]>)],
    options: &Options,
) -> Result<Report, Error> {
    in_memory(dataset, named_inputs(runs), false, options)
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
    in_memory(dataset, options.inputs(&[base.as_ref(), other.as_ref()]), true, options)
}

/// Like [`compare`], for runs or series with two names. The first name is BASE.
///
/// # Errors
///
/// As [`score()`], and if there are not exactly two names.
pub fn compare_runs(
    dataset: &[impl AsRef<[u8]>],
    runs: &[(&str, impl AsRef<[u8]>)],
    options: &Options,
) -> Result<Report, Error> {
    in_memory(dataset, named_inputs(runs), true, options)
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
    /// What the numbers of a four-number array are. This and the next two apply to runs whose records do not state them.
    pub box_order: BoxOrder,
    /// The value that stands for an image's full width or height.
    pub box_scale: BoxScale,
    /// Where a box lies if it names no side.
    pub box_side: Option<BoxSide>,
    /// Where records keep the pair's id, as keys and indexes joined by dots.
    pub id_field: Option<String>,
    /// Where records keep the model's answer.
    pub answer_field: Option<String>,
    /// Also makes this file, for [`Report::exported`].
    pub export: Option<Export>,
    /// Adds the causes of misses, chance recall, curves and static controls to the JSON.
    pub explain: bool,
    /// What the report calls the run; in [`compare`], `other`.
    pub name: Option<String>,
    /// What the report of [`compare`] calls `base`.
    pub base_name: Option<String>,
    is_order_stated: bool,
}

impl Default for Options {
    fn default() -> Self {
        let Protocol { iou, matcher, min_confidence, answered_only } = Benchmark::built_in().protocol;
        let Conversion { box_order, box_scale, box_side } = Conversion::default();
        let (id_field, answer_field, export, explain, name, base_name, is_order_stated) = Default::default();
        Self {
            iou,
            matcher,
            min_confidence,
            answered_only,
            box_order,
            box_scale,
            box_side,
            id_field,
            answer_field,
            export,
            explain,
            name,
            base_name,
            is_order_stated,
        }
    }
}

/// The result of a scoring. The getters describe the last run, which is OTHER in a comparison. If that run is a sample,
/// they give the means of its series.
///
/// Ratios are fractions, and `None` where their denominator is zero. [`Report::to_json`] has every figure.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    report: report::Report,
    exported: Option<String>,
}

impl Report {
    /// The whole report, as `scry-eval score --format json` prints it.
    #[must_use]
    pub fn to_json(&self) -> String {
        self.report.to_json()
    }

    /// The text of the file that [`Options::export`] asked for.
    #[must_use]
    pub fn exported(&self) -> Option<&str> {
        self.exported.as_deref()
    }

    /// Known-issue recall, the benchmark's primary metric.
    #[must_use]
    pub fn recall(&self) -> Option<f64> {
        self.value(Metric::Recall)
    }

    /// The 95% interval of recall, if at least two apps have known issues.
    #[must_use]
    pub fn recall_interval(&self) -> Option<[f64; 2]> {
        self.series().map_or(self.run().interval(Metric::Recall), |series| series.interval(Metric::Recall))
    }

    /// After [`compare`]: the recall of `other` minus that of `base`.
    #[must_use]
    pub fn recall_difference(&self) -> Option<f64> {
        self.report.comparison.as_ref()?.known_issue_recall.difference
    }

    /// Diagnostic precision. An unmatched prediction may still be a real defect.
    #[must_use]
    pub fn precision(&self) -> Option<f64> {
        self.value(Metric::Precision)
    }

    /// Issue F1.
    #[must_use]
    pub fn f1(&self) -> Option<f64> {
        self.value(Metric::F1)
    }

    /// What in the input may have changed the score, the most serious first.
    pub fn notices(&self) -> impl Iterator<Item = &str> {
        let last = self.run();
        let runs = self
            .report
            .runs
            .iter()
            .filter(|run| run.name == last.name || run.series.is_some() && run.series == last.series);
        runs.flat_map(|run| &run.notices).map(|notice| notice.message.as_str())
    }

    fn run(&self) -> &RunReport {
        self.report.runs.last().expect("a report has at least one run")
    }

    fn series(&self) -> Option<&SeriesReport> {
        self.report.series_of(self.run())
    }

    fn value(&self, metric: Metric) -> Option<f64> {
        self.series().map_or(self.run().metrics.value(metric), |series| series.mean.value(metric))
    }
}

impl Options {
    /// Sets [`Options::box_order`]. An order that is stated raises no `array_box` notice, even if it is the default.
    pub fn state_box_order(&mut self, order: BoxOrder) {
        (self.box_order, self.is_order_stated) = (order, true);
    }

    /// For one input, or for BASE and OTHER: what it is called by default, and the name that the caller gave it.
    pub(crate) fn names(&self, inputs: usize) -> Vec<(&str, Option<String>)> {
        let names = if inputs == 1 {
            vec![("run", &self.name)]
        } else {
            vec![("base", &self.base_name), ("other", &self.name)]
        };
        // One name for both would make them one series.
        let are_distinct = inputs == 1 || self.name != self.base_name;
        names
            .into_iter()
            .map(|(usual, given)| (given.as_deref().unwrap_or(usual), given.clone().filter(|_| are_distinct)))
            .collect()
    }

    fn inputs(&self, runs: &[&[u8]]) -> Vec<Input> {
        self.names(runs.len())
            .into_iter()
            .zip(runs)
            .map(|((name, given_name), bytes)| input(name, given_name, bytes))
            .collect()
    }

    fn convention(&self) -> Convention {
        let Self { box_order, box_scale, box_side, is_order_stated, .. } = *self;
        let stated = Convention { box_order: is_order_stated.then_some(box_order), ..Convention::default() };
        stated.or(Conversion { box_order, box_scale, box_side }.into())
    }
}

fn named_inputs(runs: &[(&str, impl AsRef<[u8]>)]) -> Vec<Input> {
    let number = |at: usize| runs[..=at].iter().filter(|(name, _)| *name == runs[at].0).count();
    let named = |(at, (name, bytes)): (usize, &(&str, _))| {
        input(&format!("{name} {}", number(at)), Some((*name).to_owned()), AsRef::as_ref(bytes))
    };
    runs.iter().enumerate().map(named).collect()
}

fn input(name: &str, given_name: Option<String>, bytes: &[u8]) -> Input {
    let file = RunFile { name: name.to_owned(), bytes: Bytes::copy_from_slice(bytes) };
    Input { name: name.to_owned(), given_name, files: vec![file] }
}

/// Names the file at `index` among `count` that came as bare bytes. Several are shards; one may be anything.
pub(crate) fn unnamed_file(index: usize, count: usize) -> String {
    if count == 1 { "dataset".to_owned() } else { format!("dataset[{index}].parquet") }
}

pub(crate) async fn evaluate(
    source: &Source,
    inputs: Vec<Input>,
    is_comparison: bool,
    options: &Options,
    transport: &impl Transport,
) -> Result<Report> {
    let Options { iou, matcher, min_confidence, answered_only, explain, .. } = *options;
    let protocol = Protocol { iou, matcher, min_confidence, answered_only }.checked()?;
    if inputs.is_empty() {
        return Err(Error::input("no run was given"));
    }
    let (loaded, benchmark) = (Loaded::open(source, transport).await?, Benchmark::built_in());
    let fields = Fields { id: options.id_field.clone(), answer: options.answer_field.clone() };
    let mut study = Study::new(&loaded, options.convention(), &fields);
    for input in inputs {
        study.add(input, transport, drop).await?;
    }
    let (runs, compare) = study.finish(is_comparison)?;
    let (evaluation, depth) =
        (Evaluation::new(&loaded.dataset, &runs, protocol, &benchmark), Depth { explain, compare, ..Depth::default() });
    Ok(Report {
        report: evaluation.report(depth),
        exported: options.export.map(|export| evaluation.file(export, depth)),
    })
}

fn in_memory(
    dataset: &[impl AsRef<[u8]>],
    inputs: Vec<Input>,
    is_comparison: bool,
    options: &Options,
) -> Result<Report> {
    let named = dataset.iter().enumerate().map(|(index, bytes)| (unnamed_file(index, dataset.len()), bytes.as_ref()));
    let memory = InMemory(named.collect());
    InMemory::finish(evaluate(&memory.source(), inputs, is_comparison, options, &memory))
}
