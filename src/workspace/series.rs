//! Which runs are the samples of one series, and which two sides are compared.

use indexmap::IndexMap;

use super::settings::Setting;
use super::{Change, Key, ListedRun, RunId, Workspace};
use crate::run::{Member, arrange};
use crate::text::file_name;

pub(super) fn assign(runs: &mut [ListedRun]) {
    let ready: Vec<&ListedRun> = runs.iter().filter(|run| run.is_ready()).collect();
    let members = ready.iter().map(|run| Member {
        input: ready.iter().position(|other| other.id.holder() == run.id.holder()).unwrap_or_default(),
        input_name: &run.home,
        name: &run.name,
        home: &run.home,
        origin: &run.reading.origin,
        answered: 0,
        chosen_series: run.chosen_series.as_deref(),
    });
    let names = arrange(&members.collect::<Vec<_>>()).into_iter().map(|placed| placed?.series);
    runs.iter_mut().filter(|run| run.is_ready()).zip(names).for_each(|(run, name)| run.series = name);
}

impl ListedRun {
    /// What the user has typed for its series, or else the series that it is in.
    pub fn series_name(&self) -> &str {
        self.chosen_series.as_ref().or(self.series.as_ref()).map_or("", String::as_str)
    }

    pub fn is_in_series_of(&self, other: &Self) -> bool {
        self.series.is_some() && self.series == other.series
    }

    /// The model that its records name, or else the folder that it came in.
    fn family(&self) -> Option<&str> {
        let path = if let [only] = &self.files[..] { &only.path } else { &self.home };
        // Seeds of one model that formed no series repeat, so they are different experiments.
        self.reading
            .origin
            .model
            .as_deref()
            .filter(|_| !self.reading.origin.is_sample())
            .or_else(|| Some(file_name(path.rsplit_once('/')?.0)))
    }
}

impl Workspace {
    /// This run, and then the other samples of its series.
    pub fn with_samples<'a>(&'a self, run: &'a ListedRun) -> Vec<&'a ListedRun> {
        std::iter::once(run)
            .chain(self.runs.iter().filter(|other| other.id != run.id && other.is_in_series_of(run)))
            .collect()
    }

    /// Runs that may be samples of one model, by the name that their series would have. Only the user can say so.
    pub fn possible_series(&self) -> IndexMap<&str, Vec<&ListedRun>> {
        let mut families = IndexMap::<&str, Vec<&ListedRun>>::new();
        for run in self.ready_runs().filter(|run| run.series.is_none() && run.chosen_series.is_none()) {
            if let Some(family) = run.family() {
                families.entry(family).or_default().push(run);
            }
        }
        families.retain(|_, runs| runs.len() > 1);
        families
    }

    /// BASE and OTHER. Only where the URL names no base is it the first other run, if possible of another series.
    pub fn compared(&self) -> Option<[&ListedRun; 2]> {
        let other = self.selected().filter(|run| run.is_ready())?;
        let is_named = self.route().get(Key::Versus).is_some_and(|name| name != other.name);
        let first = || self.ready_runs().filter(|run| run.id != other.id).min_by_key(|run| run.is_in_series_of(other));
        Some([if is_named { self.versus() } else { first() }?, other])
    }

    /// Each of those two stands for its series, unless they are of one series or the URL asks for single samples.
    pub fn compared_sides(&self) -> Option<[Vec<&ListedRun>; 2]> {
        let [base, other] = self.compared()?;
        let are_single = base.is_in_series_of(other) || self.route().get(Key::SingleSamples).is_some();
        Some([base, other].map(|run| if are_single { vec![run] } else { self.with_samples(run) }))
    }

    pub(super) fn group(&mut self, choices: Vec<(RunId, String)>) {
        for (id, name) in choices {
            if self.run(&id).is_some() {
                self.saving.change(Change::Set(id, Setting::Series(Some(name.trim().to_owned()))));
            }
        }
    }
}
