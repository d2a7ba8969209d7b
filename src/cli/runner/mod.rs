//! `run`: asks a model about each pair, and scores the answers.
//!
//! `request`, `reply`, `record` and `key` decide what is asked and what an answer means, without I/O.
//! `endpoint` calls, `crew` calls in parallel and tries again, `journal` keeps the answers, `batch` writes requests.

mod batch;
mod crew;
mod endpoint;
mod journal;
mod key;
mod options;
mod record;
mod reply;
mod request;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

pub use options::RunOptions;

use self::crew::{Assignment, Crew, Screenshots};
use self::endpoint::Endpoint;
use self::journal::Journal;
use self::request::Question;
use super::presenter::Presenter;
use super::{score, terminal};
use crate::dataset::{Loaded, Measured, Needs, pilot};
use crate::error::{Error, Kind, Result};
use crate::model::{Answer, Benchmark, Code, Convention, Dataset, Failure, Protocol, Run, Side};
use crate::native::Machine;
use crate::native::chat::Images;
use crate::native::files::io_error;
use crate::report::{Depth, PROMPT_VERSION, TaskKit};
use crate::run::{Fields, Input, Study, Submission};
use crate::text::{counted, decode, quoted};

pub fn run(options: &RunOptions) -> Result<()> {
    // What the arguments can get wrong comes first, so that a typing error costs no download.
    let template = options.prompt.as_deref().map(read_template).transpose()?;
    let endpoint = match &options.base_url {
        Some(url) if !options.requests_only => Some(Endpoint::new(url, options)?),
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
    let pairs = pilot(&loaded.dataset.pairs, options.limit.map_or(usize::MAX, usize::from));
    let screenshots = |pair: usize| {
        let read = |side: Side| machine.wait(loaded.required_screenshot(pair, side, &machine));
        let (a, b) = (read(Side::A)?, read(Side::B)?);
        Ok(Screenshots { seen: loaded.seen([&a, &b]), files: [a, b] })
    };
    let Some(endpoint) = endpoint else {
        let images =
            |pair: usize| screenshots(pair).and_then(|Screenshots { files: [a, b], .. }| Images::new([&a, &b], None));
        return batch::write(&question, &loaded.dataset, &pairs, images, options);
    };

    let identity = question.identity(&endpoint.address(), options.boxes.into());
    let (mut journal, history) = Journal::open(&options.out, identity, &loaded.dataset, options.restate_boxes)?;
    let (earlier, measured) =
        if history.is_empty() { Default::default() } else { earlier_samples(&journal.input()?, &loaded, &machine)? };
    let jobs = jobs(&pairs, &earlier, &loaded.dataset, options);
    announce(&jobs, pairs.len(), &endpoint, options);
    let is_outdated = |job: &&Assignment<'_>| job.earlier_failure == Some(Failure::OutOfDate);
    if let outdated @ 1.. = jobs.iter().filter(is_outdated).count() {
        terminal::say(&format!(
            "note: the screenshots have changed since {}, so the model is asked again",
            counted(outdated, "earlier answer")
        ));
    }
    // The hashes of what is sent are kept, so that scoring need not download those screenshots again.
    let measured = Mutex::new(measured);
    let noting_hashes = |pair: usize| {
        screenshots(pair).inspect(|Screenshots { seen, .. }| {
            measured.lock().unwrap_or_else(PoisonError::into_inner).hashes.insert(pair, seen.screenshots.clone());
        })
    };
    let crew = Crew::new(&endpoint, &question, &mut journal, options.retries);
    crew.work(&jobs, options.concurrency.into(), noting_hashes)?;
    let fields = Fields::default();
    let mut study = Study::new(&loaded, options.boxes.into(), &fields);
    study.measured = measured.into_inner().unwrap_or_else(PoisonError::into_inner);
    study.command = Some(format!("scry-eval score {}", options.out.display()));
    score::add(&mut study, journal.input()?, &machine).map_err(|error| match error.kind() {
        Kind::Misread => error.then("The answers are saved: repeat this command with those flags and --restate-boxes"),
        _ => error,
    })?;
    conclude(study.finish(false)?.0, &loaded, &benchmark, options)
}

fn read_template(path: &Path) -> Result<String> {
    let text = decode(&std::fs::read(path).map_err(io_error(path))?).into_owned();
    if text.trim().is_empty() {
        return Err(Error::input("the prompt is empty").at(path.display()));
    }
    Ok(text)
}

/// The file's samples by their numbers, as the scorer reads them. They tell only which answers count, so no size is measured.
fn earlier_samples(input: &Input, loaded: &Loaded, machine: &Machine) -> Result<(BTreeMap<u8, Run>, Measured)> {
    let submissions = Submission::read_all(&input.name, &input.files, &loaded.dataset, &Fields::default(), None)?;
    let mut needs = Needs::default();
    for submission in &submissions {
        needs.add(submission.needs(loaded, Convention::default(), &Measured::default()));
    }
    needs.sizes.clear();
    if let Some(note) = loaded.measuring_note(&needs) {
        machine.note(&note);
    }
    let measured = machine.wait(loaded.measure(&needs, machine))?;
    let mut samples = BTreeMap::new();
    for submission in submissions {
        let number = submission.origin.epoch.as_ref().and_then(|epoch| epoch.parse().ok()).unwrap_or(1);
        samples.insert(number, submission.into_run(loaded, Convention::default(), &measured));
    }
    Ok((samples, measured))
}

/// What is still to ask, sample by sample. Pairs that met an error come last, so that they cannot hold up the others.
fn jobs<'a>(
    pairs: &[usize],
    earlier: &BTreeMap<u8, Run>,
    dataset: &'a Dataset,
    options: &RunOptions,
) -> Vec<Assignment<'a>> {
    let is_asked_again = |failure| match failure {
        Failure::Error | Failure::OutOfDate => true,
        Failure::Refusal => false,
        Failure::Truncated | Failure::NoJson | Failure::OnlyReasoning | Failure::TooLarge => options.retry_failed,
    };
    let mut jobs = Vec::new();
    for sample in 1..=options.samples.unwrap_or(1) {
        for &pair in pairs {
            let earlier_failure = match earlier.get(&sample).map(|run| &run.answers[pair]) {
                None | Some(Answer::Missing) => None,
                Some(Answer::Failed(failed)) if is_asked_again(failed.failure) => Some(failed.failure),
                Some(Answer::Failed(_) | Answer::Issues(_)) => continue,
            };
            let epoch = options.samples.and(Some(sample));
            jobs.push(Assignment { pair, id: &dataset.pairs[pair].id, epoch, earlier_failure });
        }
    }
    jobs.sort_by_key(Assignment::met_error_before);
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
