//! Browsers compile wasm a function at a time, on its first call, which would double the wait after the first drop.
//! So a page that has no run yet has one made up for the demo and scored, and throws the result away.

use crate::analysis::issues_record;
use crate::dataset::{ImageSizes, Loaded};
use crate::error::Result;
use crate::model::{Benchmark, Conversion};
use crate::report::Report;
use crate::run::{RunFile, Submission};
use crate::score::Scoring;

/// Enough for the browser to optimize the loops too.
const RECORDS: usize = 600;

pub fn rehearse(benchmark: &Benchmark) -> Result<Report> {
    let dataset = &Loaded::demo()?.dataset;
    let lines =
        dataset.pairs.iter().cycle().take(RECORDS).map(|pair| issues_record(&pair.id, &pair.known).to_string() + "\n");
    let file = RunFile { name: String::new(), bytes: lines.collect::<String>().into() };
    let run = Submission::read("", &[file], dataset)?.into_run(Conversion::default(), &ImageSizes::new());
    Ok(Report::draft(dataset, &[Scoring::new(dataset, &run, benchmark.protocol)], benchmark.protocol, benchmark))
}
