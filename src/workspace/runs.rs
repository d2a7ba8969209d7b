//! Every run that the user has given or linked, and how it stands with the open dataset.

use std::rc::Rc;

use percent_encoding::percent_decode_str;

use super::library::{ImageSize, RunSettings, Stage};
use super::requests::{ReadRequest, Reading, misunderstood};
use super::{Change, Derived, GivenFile, Key, RunId, Ticket, WorkerReply, WorkerRequest, Workspace};
use crate::dataset::without_query;
use crate::error::{Error, Kind};
use crate::model::{BoxScale, Conversion};
use crate::run::run_name;
use crate::text::file_name;

#[derive(Clone, Debug)]
pub struct ListedRun {
    pub id: RunId,
    /// No other run of this dataset has it, since the URL tells runs apart by name.
    pub name: String,
    pub conversion: Conversion,
    pub state: RunState,
    pub(super) files: Rc<[GivenFile]>,
    /// Where its files are several runs: each one's name, and its files as indexes.
    pub(super) groups: Option<Vec<(String, Vec<usize>)>>,
    pub(super) request: Option<ReadRequest>,
    stored_name: String,
    digest: Option<u64>,
}

/// `download` is what measuring the screenshots would download, if that is known.
#[derive(Clone, Debug, PartialEq)]
pub enum RunState {
    /// It could also be a dataset. The key is the one that may hold its answers.
    Undecided(String),
    Downloading,
    /// For a dataset.
    Waiting,
    Reading,
    /// `is_earlier` while it is read again under another conversion.
    Ready {
        reading: Ticket,
        download: Option<u64>,
        is_earlier: bool,
    },
    /// Its boxes are in pixels, and this dataset's screenshots have not been measured.
    NeedsSizes {
        download: Option<u64>,
    },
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
        matches!(self.state, RunState::Ready { .. } | RunState::NeedsSizes { .. })
    }

    pub(super) fn is_twin_of(&self, other: &Self) -> bool {
        self.digest.is_some() && self.digest == other.digest
    }

    fn new(id: RunId, settings: &RunSettings, files: &[GivenFile], state: RunState) -> Self {
        let RunSettings { name, conversion } = settings.clone();
        let (groups, request, digest) = Default::default();
        Self { id, stored_name: name.clone(), name, conversion, state, files: files.into(), groups, request, digest }
    }
}

impl Workspace {
    /// The given ones, the oldest first, and then the linked ones.
    pub fn runs(&self) -> &[ListedRun] {
        &self.runs
    }

    pub fn run(&self, id: &RunId) -> Option<&ListedRun> {
        self.runs.iter().find(|run| run.id == *id)
    }

    pub fn ready_runs(&self) -> impl DoubleEndedIterator<Item = &ListedRun> {
        self.runs.iter().filter(|run| run.is_ready())
    }

    /// The run that the URL names. Only where it names none, the newest.
    pub fn selected(&self) -> Option<&ListedRun> {
        if self.route().get(Key::Run).is_some() {
            return self.named_by(Key::Run).filter(|run| run.fits());
        }
        self.ready_runs().next_back().or_else(|| self.runs.iter().rfind(|run| run.fits()))
    }

    /// The run that the URL sets the selected one against.
    pub fn versus(&self) -> Option<&ListedRun> {
        let selected = self.selected().filter(|run| run.is_ready())?;
        self.named_by(Key::Versus).filter(|run| run.is_ready() && run.id != selected.id)
    }

    /// The names in the URL that no run of this dataset has, each with the run of that name, if there is one.
    pub fn absent_runs(&self) -> Vec<(Key, &str, Option<&ListedRun>)> {
        let absent = |key| {
            let (name, run) = (self.route().get(key)?, self.named_by(key));
            run.is_none_or(|run| !run.fits() && !run.state.is_pending()).then_some((key, name, run))
        };
        let is_known = self.saving.is_loaded() && !self.is_reading();
        [Key::Run, Key::Versus].into_iter().filter_map(absent).filter(|_| is_known).collect()
    }

    /// Whether some run has yet to show if it fits the dataset.
    pub fn is_reading(&self) -> bool {
        self.runs.iter().any(|run| run.state == RunState::Reading)
    }

    pub(super) fn named_by(&self, key: Key) -> Option<&ListedRun> {
        let name = self.route().get(key)?;
        self.runs.iter().filter(|run| run.name == name).min_by_key(|run| !run.fits())
    }

    pub(super) fn rename(&mut self, id: &RunId, wanted: &str) {
        let others = self.runs.iter().filter(|run| run.id != *id && run.fits());
        let name = free_name(wanted.trim(), &others.map(|run| run.name.as_str()).collect::<Vec<_>>());
        if !name.is_empty() && self.run(id).is_some_and(|run| run.stored_name != name) {
            self.saving.change(Change::Rename(id.clone(), name));
        }
    }

    pub(super) fn remove_run(&mut self, id: RunId) {
        self.address.links = self.address.links.iter().filter(|url| self.link_id(url) != id).cloned().collect();
        self.saving.change(Change::ReplaceRun(id, Vec::new()));
    }

    pub(super) fn run_requests(&self) -> Vec<WorkerRequest> {
        let downloads = self.address.links.iter().map(|url| WorkerRequest::Download((self.setup.resolve)(url)));
        let hidden =
            self.linked_runs().into_iter().filter(|run| self.run(&run.id).is_none()).filter_map(|run| run.request);
        let reads = self.runs.iter().filter_map(|run| run.request.clone()).chain(hidden);
        reads.map(WorkerRequest::Read).chain(downloads).collect()
    }

    pub(super) fn list_runs(&self) -> Vec<ListedRun> {
        let mut runs = Vec::new();
        for stored in &self.library().runs {
            let listed = |state| ListedRun::new(stored.id.clone(), &stored.settings, &stored.files, state);
            runs.push(match &stored.stage {
                Stage::Undecided(key) => listed(RunState::Undecided(key.clone())),
                stage => self.read(listed(RunState::Waiting), *stage == Stage::Ungrouped, &stored.inherited_sizes),
            });
        }
        for linked in self.linked_runs() {
            // The same file by a link and by a drop is one run.
            if !runs.iter().any(|run| run.id == linked.id || run.is_twin_of(&linked)) {
                runs.push(linked);
            }
        }
        let mut taken = Vec::new();
        for run in runs.iter_mut().filter(|run| run.fits()) {
            run.name = free_name(&run.name, &taken);
            taken.push(&run.name);
        }
        runs
    }

    pub(super) fn linked_runs(&self) -> Vec<ListedRun> {
        let listed = |url: &String| {
            let url = (self.setup.resolve)(url);
            let mut settings = self.library().links.get(&url).cloned().unwrap_or_default();
            if settings.name.is_empty() {
                settings.name = run_name(&linked_file_name(&url));
            }
            let listed =
                |files: &[GivenFile], state| ListedRun::new(RunId::Linked(url.clone()), &settings, files, state);
            match self.answers.outcome(&WorkerRequest::Download(url.clone())) {
                Some(Ok(WorkerReply::File(Some(file)))) => self.read(listed(&[file], RunState::Waiting), false, &[]),
                Some(Err(error)) => listed(&[], RunState::Failed(error)),
                _ => listed(&[], RunState::Downloading),
            }
        };
        self.address.links.iter().map(listed).collect()
    }

    /// Fills in what the open dataset makes of a run.
    fn read(&self, mut run: ListedRun, may_be_several: bool, inherited: &[ImageSize]) -> ListedRun {
        // A run that came while a dataset opens is meant for that one.
        let is_early = self.opening_step().is_some() && self.intake.arrivals.contains(&run.id);
        let Some(dataset) = self.dataset().filter(|_| !is_early) else { return run };
        if let Some((_, error)) = self.suspect.as_ref().filter(|(suspect, _)| *suspect == run.id) {
            return ListedRun { state: RunState::Failed(error.clone()), ..run };
        }
        let request = ReadRequest {
            dataset: dataset.ticket,
            run: run.id.clone(),
            files: run.files.clone(),
            may_be_several,
            conversion: run.conversion,
            sizes: if run.conversion.box_scale == BoxScale::Pixels { self.known_sizes(inherited) } else { Vec::new() },
        };
        let answer = self.answers.get(&WorkerRequest::Read(request.clone())).and_then(|(ticket, reply)| match reply {
            WorkerReply::Read { digest, reading } => Ok((ticket, *digest, reading.clone())),
            _ => misunderstood(),
        });
        (run.request, run.digest) = (Some(request), answer.value().map(|&(_, digest, _)| digest));
        run.state = match answer {
            Derived::Ready((reading, _, Reading::Ready { download })) => {
                RunState::Ready { reading, download, is_earlier: false }
            }
            Derived::Earlier((reading, _, Reading::Ready { download })) => {
                RunState::Ready { reading, download, is_earlier: true }
            }
            Derived::Ready((.., Reading::NeedsSizes { download })) => RunState::NeedsSizes { download },
            Derived::Ready((.., Reading::Failed(error))) | Derived::Failed(error) => RunState::Failed(error),
            Derived::Ready((.., Reading::Several(groups))) => {
                run.groups = Some(groups);
                RunState::Reading
            }
            Derived::Loading | Derived::Earlier(_) => RunState::Reading,
        };
        run
    }
}

pub(super) fn linked_file_name(url: &str) -> String {
    percent_decode_str(file_name(without_query(url))).decode_utf8_lossy().into_owned()
}

/// `wanted`, numbered if it is taken.
fn free_name(wanted: &str, taken: &[&str]) -> String {
    let numbered = (2..taken.len() + 3).map(|number| format!("{wanted} ({number})"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| !taken.contains(&name.as_str())).unwrap_or_default()
}
