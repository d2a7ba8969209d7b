//! Works out the list of runs from what is stored or linked, and from what the worker has made of it.

use std::rc::Rc;

use percent_encoding::percent_decode_str;

use super::library::{ImageSize, Stage};
use super::requests::{FileGroup, ReadRequest, Reading, RunReading, misunderstood};
use super::settings::RunSettings;
use super::{Derived, GivenFile, RunId, Ticket, WorkerReply, WorkerRequest, Workspace, series};
use crate::dataset::without_query;
use crate::error::{Error, Kind};
use crate::model::Convention;
use crate::run::{Fields, Proposal, run_name};
use crate::text::{file_name, free_name};

#[derive(Clone, Debug)]
pub struct ListedRun {
    pub id: RunId,
    /// No other run of this dataset has it, since the URL tells runs apart by name.
    pub name: String,
    pub series: Option<String>,
    /// What the user has stated.
    pub convention: Convention,
    pub fields: Fields,
    pub state: RunState,
    pub reading: Rc<RunReading>,
    pub(super) files: Rc<[GivenFile]>,
    /// Where its files are to be stored apart.
    pub(super) groups: Option<Vec<FileGroup>>,
    pub(super) request: Option<ReadRequest>,
    pub(super) stored_name: String,
    pub(super) chosen_series: Option<String>,
    /// The name of the file that holds it.
    pub(super) home: String,
    digest: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum RunState {
    /// It could also be a dataset. The key is the one that may hold its answers.
    Undecided(String),
    Downloading,
    /// For a dataset.
    Waiting,
    Reading,
    /// `is_earlier` while it is read again under other settings.
    Ready {
        reading: Ticket,
        is_earlier: bool,
    },
    /// Its boxes are in pixels, and this dataset's screenshots have not been measured.
    NeedsSizes,
    /// Its records have an unknown shape, so the user must say which fields to read.
    NeedsFields(Rc<Proposal>),
    Failed(Error),
}

impl RunState {
    pub(super) fn is_pending(&self) -> bool {
        matches!(self, Self::Downloading | Self::Waiting | Self::Reading)
    }

    pub fn is_of_other_dataset(&self) -> bool {
        matches!(self, Self::Failed(error) if error.kind() == Kind::OtherDataset)
    }
}

impl ListedRun {
    pub fn is_ready(&self) -> bool {
        matches!(self.state, RunState::Ready { .. })
    }

    /// Whether it answers pairs of the open dataset.
    pub fn fits(&self) -> bool {
        matches!(self.state, RunState::Ready { .. } | RunState::NeedsSizes)
    }

    /// Whether it comes from another copy of the same files.
    pub(super) fn is_twin_of(&self, other: &Self) -> bool {
        self.digest.is_some() && self.digest == other.digest && self.id.holder() != other.id.holder()
    }

    fn new(id: RunId, settings: &RunSettings, files: &[GivenFile], state: RunState) -> Self {
        let RunSettings { name, convention, fields, series: chosen_series, .. } = settings.clone();
        let (series, reading, groups, request, digest) = Default::default();
        let (stored_name, home, files) = (name.clone(), name.clone(), files.into());
        Self {
            id,
            name,
            series,
            convention,
            fields,
            state,
            reading,
            files,
            groups,
            request,
            stored_name,
            chosen_series,
            home,
            digest,
        }
    }

    /// One of the runs that its files have proved to hold, unless the user has removed that one.
    fn holding(&self, reading: &Rc<RunReading>, settings: &RunSettings, when_sized: RunState) -> Option<Self> {
        let state = if reading.needs_sizes { RunState::NeedsSizes } else { when_sized };
        let whole = Self { state, reading: reading.clone(), ..self.clone() };
        if reading.key.is_empty() {
            return Some(whole);
        }
        let own = settings.parts.get(&reading.key).cloned().unwrap_or_default();
        (!own.is_removed).then(|| Self {
            id: RunId::Part(Box::new(self.id.clone()), reading.key.clone()),
            name: if own.name.is_empty() { reading.key.clone() } else { own.name.clone() },
            stored_name: own.name,
            convention: own.convention.or(settings.convention),
            chosen_series: own.series.or(settings.series.clone()),
            home: if reading.home.is_empty() { self.home.clone() } else { reading.home.clone() },
            ..whole
        })
    }
}

impl Workspace {
    pub(super) fn list_runs(&self) -> Vec<ListedRun> {
        let mut runs = Vec::new();
        for stored in &self.library().runs {
            let listed = |state| ListedRun::new(stored.id.clone(), &stored.settings, &stored.files, state);
            runs.extend(match &stored.stage {
                Stage::Undecided(key) => vec![listed(RunState::Undecided(key.clone()))],
                stage => self.read(
                    listed(RunState::Waiting),
                    &stored.settings,
                    *stage == Stage::Ungrouped,
                    &stored.inherited_sizes,
                ),
            });
        }
        for linked in self.linked_runs() {
            // The same file by a link and by a drop is one run, unless the link reads it in a way of its own.
            let is_same = |run: &ListedRun, linked: &ListedRun| {
                let is_read_alike = linked.convention == Convention::default() || linked.convention == run.convention;
                run.id == linked.id || run.is_twin_of(linked) && run.reading.key == linked.reading.key && is_read_alike
            };
            let new: Vec<_> =
                linked.into_iter().filter(|linked| !runs.iter().any(|run| is_same(run, linked))).collect();
            runs.extend(new);
        }
        let mut taken = Vec::new();
        for run in runs.iter_mut().filter(|run| run.fits()) {
            run.name = free_name(&run.name, &|name| taken.contains(&name));
            taken.push(&run.name);
        }
        series::assign(&mut runs);
        runs
    }

    /// Those of each link.
    pub(super) fn linked_runs(&self) -> Vec<Vec<ListedRun>> {
        let listed = |url: &String| {
            let url = (self.setup.resolve)(url);
            let mut settings = self.library().links.get(&url).cloned().unwrap_or_default();
            if settings.name.is_empty() {
                settings.name = run_name(&linked_file_name(&url));
            }
            let listed =
                |files: &[GivenFile], state| ListedRun::new(RunId::Linked(url.clone()), &settings, files, state);
            match self.answers.outcome(&WorkerRequest::Download(url.clone())) {
                Some(Ok(WorkerReply::File(Some(file)))) => {
                    self.read(listed(&[file], RunState::Waiting), &settings, false, &[])
                }
                Some(Err(error)) => vec![listed(&[], RunState::Failed(error))],
                _ => vec![listed(&[], RunState::Downloading)],
            }
        };
        self.address.links.iter().map(listed).collect()
    }

    /// What the open dataset makes of some files: the runs in them, or one entry that says why there are none yet.
    fn read(
        &self,
        mut run: ListedRun,
        settings: &RunSettings,
        may_be_several: bool,
        inherited: &[ImageSize],
    ) -> Vec<ListedRun> {
        // A run that came while a dataset opens is meant for that one.
        let is_early =
            (self.opening_step().is_some() || self.intake.merging.is_some()) && self.intake.arrivals.contains(&run.id);
        let Some(dataset) = self.dataset().filter(|_| !is_early) else { return vec![run] };
        if let Some((_, error)) = self.suspect.as_ref().filter(|(suspect, _)| *suspect == run.id) {
            return vec![ListedRun { state: RunState::Failed(error.clone()), ..run }];
        }
        let of_parts = settings.parts.iter().map(|(key, part)| (key.clone(), part.convention));
        let conventions = std::iter::once((String::new(), settings.convention)).chain(of_parts);
        let request = ReadRequest {
            dataset: dataset.ticket,
            run: run.id.clone(),
            files: run.files.clone(),
            may_be_several,
            fields: settings.fields.clone(),
            conventions: conventions.filter(|(_, convention)| *convention != Convention::default()).collect(),
            sizes: self.known_sizes(inherited),
        };
        let answer = self.answers.get(&WorkerRequest::Read(request.clone())).and_then(|(ticket, reply)| match reply {
            WorkerReply::Read { digest, reading } => Ok((ticket, *digest, reading.clone())),
            _ => misunderstood(),
        });
        (run.request, run.digest) = (Some(request), answer.value().map(|&(_, digest, _)| digest));
        let is_earlier = matches!(answer, Derived::Earlier(_));
        run.state = match answer {
            Derived::Ready((reading, _, Reading::Runs(runs))) | Derived::Earlier((reading, _, Reading::Runs(runs))) => {
                let mut runs: Vec<_> = runs
                    .iter()
                    .filter_map(|own| run.holding(own, settings, RunState::Ready { reading, is_earlier }))
                    .collect();
                // The sizes that it lacked may be the very thing that has changed.
                runs.iter_mut()
                    .filter(|run| is_earlier && !run.is_ready())
                    .for_each(|run| run.state = RunState::Reading);
                if !runs.is_empty() {
                    return runs;
                }
                RunState::Failed(Error::input("all the runs in it were removed"))
            }
            Derived::Ready((.., Reading::NeedsFields(proposal))) => RunState::NeedsFields(proposal),
            Derived::Ready((.., Reading::Failed(error))) | Derived::Failed(error) => RunState::Failed(error),
            Derived::Ready((.., Reading::Several(groups))) => {
                run.groups = Some(groups);
                RunState::Reading
            }
            Derived::Loading | Derived::Earlier(_) => RunState::Reading,
        };
        vec![run]
    }
}

pub(super) fn linked_file_name(url: &str) -> String {
    percent_decode_str(file_name(without_query(url))).decode_utf8_lossy().into_owned()
}
