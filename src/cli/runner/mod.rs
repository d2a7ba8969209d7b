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

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

pub use options::RunOptions;

use self::crew::{Assignment, Crew};
use self::endpoint::Endpoint;
use self::journal::Journal;
use self::key::ApiKey;
use self::record::{Asked, History};
use self::request::Question;
use super::{score, terminal};
use crate::dataset::Loaded;
use crate::error::{Error, Result};
use crate::model::{Answer, Benchmark, Code, Dataset, Failure, Protocol, Run, Side};
use crate::native::files::io_error;
use crate::report::{Depth, PROMPT_VERSION, TaskKit};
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
            |side: Side| request::image_url(&machine.wait(loaded.required_screenshot(pair, side, &machine))?, side);
        Ok([image(Side::A)?, image(Side::B)?])
    };
    let Some(endpoint) = endpoint else { return batch::write(&question, &loaded.dataset, &pairs, images, options) };

    let (mut journal, history) = Journal::open(&options.out, question.identity(&endpoint.address()), &loaded.dataset)?;
    let earlier = (options.retry_failed && !history.is_empty()).then(|| journal.run(&loaded.dataset)).transpose()?;
    let jobs = jobs(&pairs, &history, earlier.as_ref(), &loaded.dataset);
    announce(&jobs, pairs.len(), &endpoint, options);
    // It is said before anything is paid for, and again under the score.
    let reused = reuse_note(&history, &jobs, &loaded.dataset);
    if let Some(note) = reused.as_ref().filter(|_| !jobs.is_empty()) {
        terminal::say(note);
    }
    Crew::new(&endpoint, &question, &mut journal, options.retries).work(&jobs, options.concurrency.into(), images)?;
    conclude(journal.run(&loaded.dataset)?, &loaded, &benchmark, options)?;
    if let Some(note) = &reused {
        terminal::say(note);
    }
    Ok(())
}

fn read_template(path: &Path) -> Result<String> {
    let text = decode(&std::fs::read(path).map_err(io_error(path))?).into_owned();
    if text.trim().is_empty() {
        return Err(Error::input("the prompt is empty").at(path.display()));
    }
    Ok(text)
}

/// The pairs still to ask about. Those that met an error come last, so that they cannot hold up the others.
fn jobs<'a>(pairs: &[usize], history: &History, to_improve: Option<&Run>, dataset: &'a Dataset) -> Vec<Assignment<'a>> {
    let is_spoilt = |pair: usize| {
        let answer = to_improve.map(|run| &run.answers[pair]);
        matches!(answer, Some(Answer::Failed(failed)) if failed.failure != Failure::Refusal)
    };
    let job = |&pair: &usize| {
        let id = dataset.pairs[pair].id.as_str();
        let asked = history.asked(id);
        (asked != Asked::Replied || is_spoilt(pair)).then_some(Assignment {
            pair,
            id,
            failed_before: asked == Asked::InVain,
        })
    };
    let mut jobs: Vec<Assignment<'_>> = pairs.iter().filter_map(job).collect();
    jobs.sort_by_key(|job| job.failed_before);
    jobs
}

fn announce(jobs: &[Assignment<'_>], chosen: usize, endpoint: &Endpoint, options: &RunOptions) {
    let done = match chosen - jobs.len() {
        0 => String::new(),
        done => format!("; {} already has {}", options.out.display(), counted(done, "pair")),
    };
    if jobs.is_empty() {
        return terminal::say(&format!("Nothing to ask{done}"));
    }
    terminal::say(&format!(
        "Asking {} at {endpoint} about {}{done}",
        quoted(&options.model),
        counted(jobs.len(), "pair")
    ));
}

/// Says so if the score will count answers that this command would have asked for in another way.
fn reuse_note(history: &History, jobs: &[Assignment<'_>], dataset: &Dataset) -> Option<String> {
    let asked_again: HashSet<&str> = jobs.iter().map(|job| job.id).collect();
    let kept = dataset.pairs.iter().filter(|pair| !asked_again.contains(pair.id.as_str()));
    let differing: Vec<_> =
        kept.map(|pair| history.other_options(&pair.id)).filter(|other| !other.is_empty()).collect();
    let options = Vec::from_iter(BTreeSet::from_iter(differing.concat())).join(", or another ");
    (!differing.is_empty()).then(|| {
        format!(
            "note: the score counts {} asked for with another {options}. For new answers, give --out another name",
            counted(differing.len(), "earlier answer")
        )
    })
}

fn conclude(mut run: Run, loaded: &Loaded, benchmark: &Benchmark, options: &RunOptions) -> Result<()> {
    let is_error = |answer: &&Answer| matches!(answer, Answer::Failed(failed) if failed.failure == Failure::Error);
    let errors = run.answers.iter().filter(is_error).count();
    let asked = run.answers.iter().filter(|answer| !matches!(answer, Answer::Missing)).count();
    if errors == asked {
        return Err(Error::input("every request met an error, so there is nothing to score").then(crew::HOW_TO_RESUME));
    }
    let is_pilot = asked < run.answers.len();
    run.notices.retain(|notice| notice.code != Code::MissingPair);
    let protocol = Protocol { answered_only: is_pilot, ..benchmark.protocol };
    score::present(&loaded.dataset, &[run], protocol, benchmark, Depth::default(), options.format)?;
    if is_pilot {
        let all = counted(loaded.dataset.pairs.len(), "pair");
        terminal::say(&format!("note: this is a pilot on {asked} of {all}, scored on the answered pairs only"));
    }
    if errors > 0 {
        terminal::say(&format!("note: {} met an error. {}", counted(errors, "pair"), crew::HOW_TO_RESUME));
    }
    Ok(())
}
