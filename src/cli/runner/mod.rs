//! `run`: asks a model about each pair, and scores the answers.
//!
//! `order`, `request`, `reply`, `record` and `key` decide what is asked and what an answer means, without I/O.
//! `endpoint` calls, `crew` calls in parallel and tries again, `journal` keeps the answers, `batch` writes requests.

mod batch;
mod crew;
mod endpoint;
mod journal;
mod key;
mod options;
mod order;
mod record;
mod reply;
mod request;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

pub use options::RunOptions;

use self::crew::{Assignment, Crew};
use self::endpoint::Endpoint;
use self::journal::Journal;
use self::key::ApiKey;
use self::record::{Asked, History, Identity};
use self::request::Question;
use super::presenter::Presenter;
use super::{score, terminal};
use crate::dataset::{ImageSizes, Loaded};
use crate::error::{Error, Result};
use crate::model::{Answer, Benchmark, Code, Convention, Dataset, Failure, Pair, Protocol, Run, Side};
use crate::native::chat;
use crate::native::files::io_error;
use crate::report::{Depth, PROMPT_VERSION, TaskKit};
use crate::run::{Fields, Input, Study, Submission};
use crate::text::{counted, decode, quoted};

pub fn run(options: &RunOptions) -> Result<()> {
    // What the arguments can get wrong comes first, so that a typing error costs no download.
    let template = options.prompt.as_deref().map(read_template).transpose()?;
    let endpoint = match &options.base_url {
        Some(url) if !options.requests_only => {
            Some(Endpoint::new(url, ApiKey::from_environment(options.api_key_env.as_deref())?, options)?)
        }
        _ => None,
    };
    let (benchmark, machine) = (Benchmark::built_in(), terminal::machine());
    let loaded = machine.open(options.dataset.source.as_deref(), &benchmark)?;
    super::require_screenshots(&loaded)?;
    let kit = if let Some(template) = &template {
        TaskKit::with_template(&loaded.dataset, template)
    } else {
        terminal::say(&format!("note: prompt version {PROMPT_VERSION}. {}", TaskKit::DISCLAIMER));
        TaskKit::new(&loaded.dataset)
    };
    let question = Question::new(kit, options);
    let pairs = order::first(&loaded.dataset.pairs, options.limit.map_or(usize::MAX, usize::from));
    let images = |pair: usize| {
        let image =
            |side: Side| chat::image_url(&machine.wait(loaded.required_screenshot(pair, side, &machine))?, side);
        Ok([image(Side::A)?, image(Side::B)?])
    };
    let Some(endpoint) = endpoint else { return batch::write(&question, &loaded.dataset, &pairs, images, options) };

    let identity =
        Identity { file_sizes: file_sizes(&loaded), ..question.identity(&endpoint.address(), options.boxes.into()) };
    let (mut journal, history) = Journal::open(&options.out, identity, &loaded.dataset)?;
    let to_improve = if options.retry_failed && !history.is_empty() {
        as_written(&journal.input()?, &loaded.dataset)?
    } else {
        Vec::new()
    };
    let jobs = jobs(&pairs, options.samples, &history, &to_improve, &loaded.dataset);
    announce(&jobs, pairs.len(), &endpoint, options);
    let is_outdated =
        |job: &&Assignment<'_>| history.asked(job.epoch.unwrap_or(1), job.id) == Asked::AboutOtherScreenshots;
    if let outdated @ 1.. = jobs.iter().filter(is_outdated).count() {
        terminal::say(&format!(
            "note: the screenshots have changed since {}, so the model is asked again",
            counted(outdated, "earlier answer")
        ));
    }
    // It is said before anything is paid for, and again under the score.
    let reused = reuse_note(&history, &jobs, &loaded.dataset);
    if let Some(note) = reused.as_ref().filter(|_| !jobs.is_empty()) {
        terminal::say(note);
    }
    Crew::new(&endpoint, &question, &mut journal, options.retries).work(&jobs, options.concurrency.into(), images)?;
    let fields = Fields::default();
    let mut study = Study::new(&loaded, options.boxes.into(), &fields);
    score::add(&mut study, journal.input()?, &machine)?;
    conclude(study.finish(false)?.0, &loaded, &benchmark, options)?;
    if let Some(note) = &reused {
        terminal::say(note);
    }
    Ok(())
}

/// They tell that a screenshot was taken again, and no file has to be read for them.
fn file_sizes(loaded: &Loaded) -> HashMap<String, [u64; 2]> {
    let of_pair = |(index, pair): (usize, &Pair)| {
        let [a, b] = loaded.files_of(index).map(|file| file?.1);
        Some((pair.id.clone(), [a?, b?]))
    };
    loaded.dataset.pairs.iter().enumerate().filter_map(of_pair).collect()
}

fn read_template(path: &Path) -> Result<String> {
    let text = decode(&std::fs::read(path).map_err(io_error(path))?).into_owned();
    if text.trim().is_empty() {
        return Err(Error::input("the prompt is empty").at(path.display()));
    }
    Ok(text)
}

/// The file's samples, with no screenshot measured. They tell only which answers failed.
fn as_written(input: &Input, dataset: &Dataset) -> Result<Vec<Run>> {
    let fields = Fields::default();
    let samples = Submission::read_all(&input.name, &input.files, dataset, &fields)?;
    Ok(samples.into_iter().map(|sample| sample.into_run(Convention::default(), &ImageSizes::new())).collect())
}

/// What is still to ask, sample by sample. Pairs that met an error come last, so that they cannot hold up the others.
fn jobs<'a>(
    pairs: &[usize],
    samples: Option<u8>,
    history: &History,
    to_improve: &[Run],
    dataset: &'a Dataset,
) -> Vec<Assignment<'a>> {
    let mut jobs = Vec::new();
    for sample in 1..=samples.unwrap_or(1) {
        let earlier =
            to_improve.iter().find(|run| run.origin.epoch.as_ref().is_none_or(|epoch| *epoch == sample.to_string()));
        jobs.extend(pairs.iter().filter_map(|&pair| {
            let (id, epoch) = (dataset.pairs[pair].id.as_str(), samples.and(Some(sample)));
            let (asked, answer) = (history.asked(sample, id), earlier.map(|run| &run.answers[pair]));
            let is_spoilt = matches!(answer, Some(Answer::Failed(failed)) if failed.failure != Failure::Refusal);
            (asked != Asked::Replied || is_spoilt).then_some(Assignment {
                pair,
                id,
                epoch,
                failed_before: asked == Asked::InVain,
            })
        }));
    }
    jobs.sort_by_key(|job| job.failed_before);
    jobs
}

fn announce(jobs: &[Assignment<'_>], chosen: usize, endpoint: &Endpoint, options: &RunOptions) {
    let samples = usize::from(options.samples.unwrap_or(1));
    let (verb, noun) = if samples == 1 { ("about", "pair") } else { ("for", "answer") };
    let done = match chosen * samples - jobs.len() {
        0 => String::new(),
        done => format!("; {} already has {}", options.out.display(), counted(done, noun)),
    };
    if jobs.is_empty() {
        return terminal::say(&format!("Nothing to ask{done}"));
    }
    if samples > 1 && options.extra.as_ref().is_some_and(|extra| extra.contains_key("seed")) {
        terminal::say("note: every sample gets the one `seed` of --extra, so the samples may be the same");
    }
    terminal::say(&format!(
        "Asking {} at {endpoint} {verb} {}{done}",
        quoted(&options.model),
        counted(jobs.len(), noun)
    ));
}

/// Says so if the score will count answers that this command would have asked for in another way.
fn reuse_note(history: &History, jobs: &[Assignment<'_>], dataset: &Dataset) -> Option<String> {
    let asked_again: HashSet<(u8, &str)> = jobs.iter().map(|job| (job.epoch.unwrap_or(1), job.id)).collect();
    let all =
        (1..=history.samples()).flat_map(|sample| dataset.pairs.iter().map(move |pair| (sample, pair.id.as_str())));
    let kept = all.filter(|answer| !asked_again.contains(answer));
    let differing: Vec<_> =
        kept.map(|(sample, id)| history.other_options(sample, id)).filter(|other| !other.is_empty()).collect();
    let options = Vec::from_iter(BTreeSet::from_iter(differing.concat())).join(", or another ");
    (!differing.is_empty()).then(|| {
        format!(
            "note: the score counts {} asked for with another {options}. For new answers, give --out another name",
            counted(differing.len(), "earlier answer")
        )
    })
}

fn conclude(mut runs: Vec<Run>, loaded: &Loaded, benchmark: &Benchmark, options: &RunOptions) -> Result<()> {
    let is_error = |answer: &&Answer| matches!(answer, Answer::Failed(failed) if failed.failure == Failure::Error);
    let errors = runs.iter().flat_map(|run| &run.answers).filter(is_error).count();
    let asked = |run: &Run| run.answers.iter().filter(|answer| !matches!(answer, Answer::Missing)).count();
    if errors == runs.iter().map(asked).sum::<usize>() {
        return Err(Error::input("every request met an error, so there is nothing to score").then(crew::HOW_TO_RESUME));
    }
    let asked = runs.iter().map(asked).min().unwrap_or(0);
    let is_pilot = asked < loaded.dataset.pairs.len();
    for run in &mut runs {
        run.notices.retain(|notice| notice.code != Code::MissingPair);
    }
    let protocol = Protocol { answered_only: is_pilot, ..benchmark.protocol };
    let mut presenter = Presenter::new(&loaded.dataset, protocol, benchmark, options.format);
    presenter.add(&runs, Depth::default())?;
    presenter.finish(Depth::default())?;
    if is_pilot {
        let all = counted(loaded.dataset.pairs.len(), "pair");
        terminal::say(&format!("note: this is a pilot on {asked} of {all}, scored on the answered pairs only"));
    }
    if errors > 0 {
        terminal::say(&format!("note: {} met an error. {}", counted(errors, "pair"), crew::HOW_TO_RESUME));
    }
    Ok(())
}
