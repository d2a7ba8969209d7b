//! `review`: says what differs between designs and their implementations.

mod options;
mod output;
mod screens;

use self::options::ReviewFormat;
pub use self::options::ReviewOptions;
use self::output::Output;
use super::each_pair::each_pair;
use super::runner::{self, Asking, Errand};
use super::terminal;
use crate::analysis::{ALIGNED_DIFF, Recipe, combine};
use crate::dataset::Loaded;
use crate::error::{Error, Result};
use crate::model::{Answer, Benchmark, Code, Dataset, Failed, Failure, Protocol, Run, Seen};
use crate::native::Machine;
use crate::native::files::io_error;
use crate::native::reviewing::review_pair;
use crate::review::{Accepted, PairReview, Quiet, Review};
use crate::run::BASELINE_KEY;
use crate::text::listed;

/// Gives the exit status.
pub fn review(options: &ReviewOptions) -> Result<u8> {
    if options.votes > options.samples {
        return Err(Error::input("--votes cannot be more than --samples"));
    }
    let quiet = quiet(options)?;
    let asking = match options.base_url.as_deref().zip(options.model.as_deref()) {
        Some((url, model)) => Some(Asking::new(Some(url), model, &options.ask)?),
        None => None,
    };
    let machine = terminal::machine();
    let mut loaded = screens::open(&options.a, options.b.as_deref(), &machine)?;
    super::require_screenshots(&loaded)?;
    let measured_on =
        options.dataset.as_deref().map(|source| machine.open(Some(source), &Benchmark::built_in())).transpose()?;
    if let Some(Loaded { dataset, .. }) = &measured_on {
        loaded = loaded.declaring(dataset.offered_tags())?;
    }
    let output = options.out.as_deref().map(Output::prepare).transpose()?;
    let prompted_by = &measured_on.as_ref().unwrap_or(&loaded).dataset;
    let run =
        asking.map(|asking| ask(&asking, &loaded, prompted_by, output.as_ref(), &machine, options)).transpose()?;

    let pairs = review_pairs(&loaded, run.as_ref(), &quiet, output.as_ref(), &machine)?;
    if let Some(output) = &output {
        output.write_run(
            &pairs,
            options.model.as_deref().map_or((BASELINE_KEY, ALIGNED_DIFF), |model| ("model", model)),
        )?;
    }
    let alone = loaded.pairing.iter().flat_map(|pairing| &pairing.left_over);
    let alone = alone.map(|name| PairReview::failed(name, &"this screenshot has no partner on the other side"));
    let review = Review::new(pairs.into_iter().map(|(pair, _)| pair).chain(alone).collect());
    note_absent_pairs(&quiet.accepted, &loaded.dataset);
    terminal::print(&match options.format {
        ReviewFormat::Table => terminal::lines(&review.lines()),
        ReviewFormat::Json => review.to_json(),
        ReviewFormat::Markdown => review.markdown(),
    })?;
    Ok(review.exit_status())
}

fn quiet(options: &ReviewOptions) -> Result<Quiet> {
    let accepted = match &options.accepted {
        Some(path) => {
            Accepted::read(&std::fs::read(path).map_err(io_error(path))?).map_err(|error| error.at(path.display()))?
        }
        None => Accepted::default(),
    };
    Ok(Quiet { accepted, ignored: options.ignore.clone(), min_confidence: options.min_confidence })
}

/// Where the asking stops early, that is the failure of each pair that it did not reach.
fn ask(
    asking: &Asking<'_>,
    loaded: &Loaded,
    prompted_by: &Dataset,
    output: Option<&Output<'_>>,
    machine: &Machine,
    options: &ReviewOptions,
) -> Result<Run> {
    let scratch = tempfile::tempdir().map_err(|error| Error::input(error.to_string()).at("a temporary folder"))?;
    let file = output.map_or_else(|| scratch.path().join("answers.jsonl"), Output::answers);
    let errand = Errand {
        file: &file,
        pairs: (0..loaded.dataset.pairs.len()).collect(),
        samples: options.samples,
        retries_failed: true,
        restates_boxes: true,
    };
    let (mut runs, stop) = runner::answers(asking, &errand, loaded, prompted_by, machine)?;
    // The file may hold more samples from an earlier review, and fewer if the asking stopped.
    let is_wanted = |run: &Run| {
        run.origin
            .epoch
            .as_ref()
            .and_then(|epoch| epoch.parse().ok())
            .is_none_or(|number: u8| number <= options.samples.unwrap_or(1))
    };
    runs.retain(is_wanted);
    let notices: Vec<_> = runs.iter().flat_map(|run| run.notices.clone()).collect();
    let votes = usize::from(options.votes.unwrap_or(1));
    let mut run = match options.samples {
        _ if runs.len() < votes => Run::default(),
        Some(_) => combine(&Vec::from_iter(&runs), Recipe { votes, top: None, min_confidence: None })?,
        None => runs.swap_remove(0),
    };
    run.check_cutoff(Protocol { min_confidence: options.min_confidence, ..Benchmark::built_in().protocol })?;
    run.answers.resize(loaded.dataset.pairs.len(), Answer::Missing);
    if let Some(stop) = stop {
        terminal::say(&format!("error: {stop}"));
        for answer in run.answers.iter_mut().filter(|answer| matches!(answer, Answer::Missing)) {
            *answer = Answer::Failed(Failed::new(Failure::Error, &stop.to_string()).into());
        }
    }
    // A failure is listed with its pair.
    for notice in notices.iter().filter(|notice| matches!(notice.code, Code::UnusableBox | Code::NoBox)) {
        terminal::say(&format!("notice[{}] {} {}", notice.code, notice.message, notice.fix));
    }
    Ok(run)
}

/// Each with the hashes of its screenshots, if they could be read.
fn review_pairs(
    loaded: &Loaded,
    run: Option<&Run>,
    quiet: &Quiet,
    output: Option<&Output<'_>>,
    machine: &Machine,
) -> Result<Vec<(PairReview, Option<Seen>)>> {
    let pairs = &loaded.dataset.pairs;
    each_pair((0..pairs.len()).collect(), loaded, machine, |pair, files| {
        let id = &pairs[pair].id;
        let [a, b] = match files {
            Ok(files) => files,
            Err(error) => return Ok((PairReview::failed(id, &error), None)),
        };
        let review = review_pair(id, [&a, &b], run.map(|run| &run.answers[pair]), &loaded.dataset, quiet);
        if let (Some(output), None) = (output, &review.failure) {
            output.write_picture([&a, &b], &review)?;
        }
        Ok((review, output.map(|_| loaded.seen([&a, &b]))))
    })
}

fn note_absent_pairs(accepted: &Accepted, dataset: &Dataset) {
    let absent: Vec<&str> = accepted.ids().filter(|id| dataset.find(id).is_none()).collect();
    if !absent.is_empty() {
        terminal::say(&format!(
            "note: these pairs have accepted findings, but are not in this review: {}",
            listed(&absent, 5)
        ));
    }
}
