//! The runs of all the inputs that a command or a call was given, with their names and series.

use super::{Candidate, Fields, Proposal, RunFile, Submission, propose_fields, series_of};
use crate::dataset::{ImageSizes, Loaded, Transport};
use crate::error::{Error, Kind, Result};
use crate::model::{Convention, Run};
use crate::text::{free_name, listed};

/// A file or a folder, which holds one run or several.
pub struct Input {
    pub name: String,
    /// The NAME of `NAME=PATH`: that of its one run, or of the series of all the runs that are given it.
    pub given_name: Option<String>,
    pub files: Vec<RunFile>,
}

pub struct Study<'a> {
    loaded: &'a Loaded,
    /// For runs that state none.
    convention: Convention,
    fields: &'a Fields,
    /// Why the fields did not fit the first input, for as long as they have fitted none.
    misfit: Option<Error>,
    have_fields_fitted: bool,
    sizes: ImageSizes,
    inputs: usize,
    held: Vec<Held>,
    /// The names of the runs that were taken early.
    taken: Vec<String>,
}

struct Held {
    run: Run,
    input: usize,
    input_name: String,
    given_name: Option<String>,
    home: String,
}

impl<'a> Study<'a> {
    pub fn new(loaded: &'a Loaded, convention: Convention, fields: &'a Fields) -> Self {
        let (misfit, have_fields_fitted, sizes, inputs, held, taken) = Default::default();
        Self { loaded, convention, fields, misfit, have_fields_fitted, sizes, inputs, held, taken }
    }

    /// Reads an input's runs, and converts their boxes.
    ///
    /// A conversion from pixels measures screenshots. Before it does so, `before_measuring` is told how many bytes that
    /// may download, if that is known.
    pub async fn add(
        &mut self,
        input: Input,
        transport: &impl Transport,
        before_measuring: impl Fn(Option<u64>),
    ) -> Result<()> {
        for submission in self.read(&input)? {
            let mut screenshots = submission.screenshots_in_pixels(self.convention);
            screenshots.retain(|screenshot| !self.sizes.contains_key(screenshot));
            if !screenshots.is_empty() {
                before_measuring(self.loaded.download_size(&screenshots));
                self.sizes.extend(self.loaded.image_sizes(&screenshots, transport).await?);
            }
            let (home, input_name, given_name) =
                (submission.home.clone(), input.name.clone(), input.given_name.clone());
            let mut run = submission.into_run(self.convention, &self.sizes);
            // The page's zip is named for its dataset, and says what its runs are called.
            if matches!(&input.files[..], [only] if only.name.to_ascii_lowercase().ends_with(".zip")) {
                run.name = run.origin.run.clone().unwrap_or(run.name);
            }
            self.held.push(Held { run, input: self.inputs, input_name, given_name, home });
        }
        self.inputs += 1;
        Ok(())
    }

    /// The run that was added last, if no later input can change its name or make it a sample. Memory then need not
    /// hold it any longer.
    pub fn take_settled(&mut self) -> Option<Run> {
        let [only] = &self.held[..] else { return None };
        if only.given_name.is_some() || only.run.origin.is_sample() || only.run.origin.series.is_some() {
            return None;
        }
        self.taken.push(only.run.name.clone());
        self.held.pop().map(|held| held.run)
    }

    /// The runs that were not taken, in the order given. In a comparison, BASE's come first, and it says how many they
    /// are. BASE and OTHER are each a run or a series.
    pub fn finish(self, is_comparison: bool) -> Result<(Vec<Run>, Option<usize>)> {
        if !is_comparison {
            return Ok((self.arrange(false)?, None));
        }
        // Two inputs are BASE and OTHER, even if they are samples of one model.
        let are_sides = self.inputs == 2;
        let runs = self.arrange(are_sides)?;
        let entrant = |run: &Run| (run.series.is_some(), run.series.as_ref().unwrap_or(&run.name).clone());
        let entrants: indexmap::IndexSet<(bool, String)> = runs.iter().map(entrant).collect();
        if entrants.len() != 2 {
            return Err(Error::input(format!(
                "a comparison needs two runs or series, but this is {}: {}. Give the samples of a series one name, as in \
                 NAME=PATH",
                entrants.len(),
                listed(entrants.iter().map(|(_, name)| name), 6)
            )));
        }
        let (mut base, other): (Vec<Run>, Vec<Run>) = runs.into_iter().partition(|run| entrant(run) == entrants[0]);
        let count = base.len();
        base.extend(other);
        Ok((base, Some(count)))
    }

    /// The fields are for the inputs that have them. A plain run beside those is read as usual.
    fn read(&mut self, Input { name, files, .. }: &Input) -> Result<Vec<Submission<'a>>> {
        static USUAL: Fields = Fields { id: None, answer: None };
        let dataset = &self.loaded.dataset;
        let error = match Submission::read_all(name, files, dataset, self.fields) {
            Err(error) if error.kind() != Kind::Limit => error,
            read => {
                self.have_fields_fitted = true;
                return read;
            }
        };
        let proposal = propose_fields(files, dataset, &error);
        // A usual key that the survey passed over may hold the ground truth, so that one never stands in.
        let is_plain = || {
            let plain = Fields { id: None, answer: Some("issues".to_owned()) };
            proposal.as_ref().is_some_and(Proposal::is_under_usual_key)
                || Submission::read_all(name, files, dataset, &plain).is_ok()
        };
        if *self.fields != USUAL
            && is_plain()
            && let Ok(runs) = Submission::read_all(name, files, dataset, &USUAL)
        {
            self.misfit.get_or_insert(error);
            return Ok(runs);
        }
        Err(match proposal.filter(|proposal| !proposal.is_usual()) {
            Some(proposal) => without_example(&error).then(&proposal.advice()),
            None => error,
        })
    }

    fn arrange(mut self, are_sides: bool) -> Result<Vec<Run>> {
        if let Some(misfit) = self.misfit.filter(|_| !self.have_fields_fitted) {
            return Err(misfit);
        }
        let held = &self.held;
        let home = |own: &Held| {
            let is_shared = held.iter().any(|other| other.home == own.home && other.input != own.input);
            if is_shared { format!("{}/{}", own.input_name, own.home) } else { own.home.clone() }
        };
        let homes: Vec<String> = held.iter().map(home).collect();
        let candidates: Vec<Candidate<'_>> = (held.iter().zip(&homes))
            .map(|(held, home)| Candidate { home, origin: &held.run.origin, chosen: held.given_name.as_deref() })
            .collect();
        let series = if are_sides { series_of_sides(held, &candidates) } else { series_of(&candidates) };
        let wanted = |(held, series): (&Held, &Option<String>)| {
            held.given_name.clone().filter(|_| series.is_none()).unwrap_or_else(|| held.run.name.clone())
        };
        let wanted: Vec<String> = held.iter().zip(&series).map(wanted).collect();
        let mut runs = Vec::new();
        for ((held, series), name) in self.held.into_iter().zip(series).zip(&wanted) {
            let is_shared = wanted.iter().chain(&self.taken).filter(|other| *other == name).count() > 1;
            let prefix = held.given_name.unwrap_or(held.input_name);
            let name = if is_shared && prefix != *name { format!("{prefix}/{name}") } else { name.clone() };
            let name = free_name(&name, &|name| self.taken.iter().any(|taken| taken == name));
            self.taken.push(name.clone());
            runs.push(Run { name, series, ..held.run });
        }
        Ok(runs)
    }
}

/// No series spans the two inputs. Where both have one of the same name, each goes by its input's name.
fn series_of_sides(held: &[Held], candidates: &[Candidate<'_>]) -> Vec<Option<String>> {
    let (first, second) = candidates.split_at(held.iter().filter(|held| held.input == 0).count());
    let (ours, theirs) = (series_of(first), series_of(second));
    let told_apart = |(own, series): (&Held, &Option<String>)| {
        let is_on_both = ours.contains(series) && theirs.contains(series);
        let by_input = || free_name(&own.input_name, &|name| own.input > 0 && name == held[0].input_name);
        series.clone().map(|name| if is_on_both { by_input() } else { name })
    };
    held.iter().zip(ours.iter().chain(&theirs)).map(told_apart).collect()
}

/// A valid line is no help to someone whose harness wrote the file.
fn without_example(error: &Error) -> Error {
    let message = error.to_string();
    Error::new(error.kind(), message.split(". A valid line:").next().unwrap_or_default())
}
