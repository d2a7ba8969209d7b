//! Which runs are the samples of one series.

use crate::model::Origin;

/// A run, as far as its series depends on it.
pub struct Candidate<'a> {
    /// The name of the file that holds it. No other file has that name.
    pub home: &'a str,
    pub origin: &'a Origin,
    /// The series that the user has put it in. An empty name keeps it out of any.
    pub chosen: Option<&'a str>,
}

impl Candidate<'_> {
    fn stated(&self) -> Option<&str> {
        self.chosen.or(self.origin.series.as_deref())
    }
}

/// The name of each run's series. A series has at least two samples.
///
/// The epochs or seeds of one model in one file are a series. So are those in several files, unless one repeats: the
/// files are then different experiments with that model.
pub fn series_of(runs: &[Candidate<'_>]) -> Vec<Option<String>> {
    let samples: Vec<&Candidate<'_>> =
        runs.iter().filter(|run| run.stated().is_none() && run.origin.is_sample()).collect();
    let name = |run: &Candidate<'_>| {
        if run.stated().is_some() || !run.origin.is_sample() {
            return run.stated().filter(|name| !name.is_empty()).map(str::to_owned);
        }
        let Some(model) = &run.origin.model else { return Some(run.home.to_owned()) };
        let (of_model, of_others): (Vec<&Candidate<'_>>, Vec<_>) =
            samples.iter().copied().partition(|other| other.origin.model == run.origin.model);
        let tries: foldhash::HashSet<_> =
            of_model.iter().map(|other| (&other.origin.epoch, &other.origin.seed)).collect();
        Some(if tries.len() == of_model.len() || of_model.iter().all(|other| other.home == run.home) {
            model.clone()
        } else if of_others.iter().any(|other| other.home == run.home) {
            format!("{}/{model}", run.home)
        } else {
            run.home.to_owned()
        })
    };
    let names: Vec<Option<String>> = runs.iter().map(name).collect();
    let is_shared = |name: &Option<String>| names.iter().filter(|other| *other == name).count() > 1;
    names.iter().map(|name| name.clone().filter(|_| is_shared(name))).collect()
}
