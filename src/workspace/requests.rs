//! What the workspace asks of the worker. Both come from one build, so none of this is a stable format.
//!
//! A request holds, or names by ticket, every input of its answer. Equal requests have equal answers.

use std::collections::BTreeSet;
use std::mem::discriminant;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::edits::{DatasetSetup, Labels};
use super::library::{ImageSize, SavedCopy};
use super::{FileId, GivenFile, RunId};
use crate::analysis::{Audit, Comparison, Explanation, Extra, Verdicts};
use crate::dataset::Pairing;
use crate::error::{Error, Result};
use crate::model::{
    Benchmark, Convention, Conversion, Counts, DeclaredTag, Notice, OrderExample, Origin, PairEdit, Protocol, Side,
};
use crate::picture::{Alignment, Difference};
use crate::report::{ControlReport, DatasetReport, Depth, Export, Filter, IssueRow, PairDetail, PairRow, Report};
use crate::run::{Fields, Proposal};

/// Names a request, and afterwards the dataset or run that the worker keeps from it. None is used twice.
pub type Ticket = u32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum WorkerRequest {
    /// What each file of a drop is.
    Sort(Vec<GivenFile>),
    Open(Box<OpenRequest>),
    /// That dataset with these labels. It is kept under this request's ticket.
    Amend(Ticket, Labels),
    /// What these files would add to that dataset.
    Merge {
        dataset: Ticket,
        files: Vec<GivenFile>,
        is_swapped: bool,
    },
    Bundle(Box<BundleRequest>),
    Download(String),
    Read(ReadRequest),
    /// The sizes that the run's boxes need and that the request does not have.
    Measure(ReadRequest),
    Query(Scope, Query),
    /// The aligned diff of every pair of this dataset, as a run's file.
    Baseline(Ticket),
    /// This and the next are about two screenshots that the page already holds.
    Align([GivenFile; 2]),
    Differences([GivenFile; 2]),
    /// `is_fresh` passes over what was fetched before.
    Screenshot {
        dataset: Ticket,
        pair: String,
        side: Side,
        is_fresh: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenRequest {
    pub source: String,
    /// Of a dropped dataset: the files that can be read, and whether they are all that it has.
    pub files: Vec<GivenFile>,
    pub has_all_files: bool,
    pub copy: Option<SavedCopy>,
    /// Whether to ask the Hub for its latest commit although there is a copy.
    pub is_latest: bool,
    pub setup: DatasetSetup,
    pub benchmark: Benchmark,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BundleRequest {
    pub scope: Scope,
    pub route: String,
    pub verdicts: Verdicts,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadRequest {
    pub dataset: Ticket,
    pub run: RunId,
    pub files: Rc<[GivenFile]>,
    pub may_be_several: bool,
    pub fields: Fields,
    /// For each run in the files, by its [`RunReading::key`]. Of two with one key, the later counts.
    pub conventions: Vec<(String, Convention)>,
    pub sizes: Vec<ImageSize>,
}

/// The dataset and the runs that a query is about, and the rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    pub dataset: Ticket,
    /// The same dataset with the user's labels, if there are any.
    pub labels: Ticket,
    pub runs: Vec<ScopedRun>,
    pub protocol: Protocol,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScopedRun {
    pub id: RunId,
    pub reading: Ticket,
    pub name: String,
    pub series: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Query {
    Report,
    Explanation,
    Controls,
    /// With how many of the first runs are BASE's.
    Comparison(usize),
    MostMissed,
    /// A few missed issues, each from another pair.
    SomeMisses,
    /// With how many of the first runs are BASE's.
    Pairs(Box<Filter>, usize),
    Issues(Box<Filter>, usize),
    Pair(String),
    Audit,
    /// The labels that these extras would become.
    Adopted(Vec<Extra>),
    /// The labels, with the first of each two tags replaced by the second.
    Retagged(Vec<[String; 2]>),
    Export(Export, Depth),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum WorkerReply {
    Roles(Vec<Role>),
    Opened(Rc<DatasetInfo>, Option<SavedCopy>),
    /// The bytes travel beside the reply. A dataset may have no such screenshot.
    File(Option<GivenFile>),
    /// The digest is of the files' content, by which a run is known when it is dropped again.
    Read {
        digest: u64,
        reading: Reading,
    },
    Sizes(Vec<ImageSize>),
    /// `None` where the screenshots have nothing in common.
    Alignment(Option<Rc<Alignment>>),
    Differences(Rc<Vec<Difference>>),
    Bundle {
        file: FileId,
        lost_screenshots: usize,
    },
    Merge(Option<Merge>),
    Steps(Vec<PairEdit>),
    Report(Rc<Report>),
    /// With the notice about confidences, which its curves use even if the report does not.
    Explanation(Rc<(Explanation, Option<Notice>)>),
    Controls(Rc<Vec<ControlReport>>),
    Comparison(Rc<Comparison>),
    Pairs(Rc<Vec<PairRow>>),
    Issues(Rc<Vec<IssueRow>>),
    Pair(Rc<PairDetail>),
    Audit(Rc<Audit>),
    Text(Rc<String>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    Dataset,
    /// A dataset in a zip.
    Archive(Enclosed),
    /// It lies among screenshots, as a test tool's report does.
    Ignored,
    /// With the size of what is kept of it. Of a log, that is only the answers.
    Run(u64),
    /// A dataset, or a run with its answers under this key.
    Undecided(String),
    Verdicts(Verdicts),
    Refused(Error),
}

/// What the page's export holds beside its dataset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Enclosed {
    /// Each with its name.
    pub runs: Vec<(String, GivenFile)>,
    pub verdicts: Option<Verdicts>,
    pub route: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Merge {
    /// From our labels to theirs, where theirs say something else.
    pub steps: Vec<PairEdit>,
    /// Whether their A is our B.
    pub is_swapped: bool,
    pub tags: Vec<DeclaredTag>,
    pub new_pairs: usize,
    /// Those that the labels of the new pairs have.
    pub tags_of_new_pairs: Vec<String>,
    /// How many pairs without labels get other screenshots.
    pub retaken_pairs: usize,
    /// The files that the new and the retaken pairs come from.
    pub needed: BTreeSet<FileId>,
    /// The ids of the pairs that stay as they are, since their screenshots differ.
    pub other_screenshots: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reading {
    Runs(Vec<Rc<RunReading>>),
    /// The files are to be stored apart, in these groups.
    Several(Vec<FileGroup>),
    NeedsFields(Rc<Proposal>),
    Failed(Error),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunReading {
    /// Its name among the runs in its files. It is empty if it is the only one.
    pub key: String,
    /// Where it lies in an archive of several files.
    pub home: String,
    pub origin: Origin,
    /// What its records state about their boxes.
    pub declared: Convention,
    pub suggested: Option<Conversion>,
    pub order_examples: Vec<OrderExample>,
    pub needs_sizes: bool,
    /// What measuring its screenshots would download, if that is known.
    pub download: Option<u64>,
    /// A hash of its predictions, by which it is known when it comes back in an export.
    pub digest: u64,
    /// About how large it is as plain records.
    pub plain_bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileGroup {
    pub name: String,
    /// As indexes.
    pub files: Vec<usize>,
    /// Whether it gave a run under the fields that were chosen.
    pub is_read: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "they are separate facts")]
pub struct DatasetInfo {
    pub summary: DatasetReport,
    pub counts: Counts,
    /// What is absent from a partial set of shards.
    pub partial: Option<String>,
    pub is_official: bool,
    /// Whether it stands by itself, so that nothing sets it against the benchmark.
    pub is_own: bool,
    pub is_amended: bool,
    pub is_saved_copy: bool,
    /// Whether it is made for labelling, so that no copy is needed.
    pub declares_tags: bool,
    pub offered_tags: Vec<DeclaredTag>,
    /// How many apps, or pairs without one, have a known issue. An interval needs enough of them.
    pub clusters: usize,
    pub first_unreviewed: Option<String>,
    pub pairing: Option<Rc<Pairing>>,
    /// Whether they may be the benchmark's, which an export only links to.
    pub has_borrowed_screenshots: bool,
    /// About how large it is in an export.
    pub packed_bytes: u64,
    pub has_screenshots: bool,
    /// What reading all of them would download, if that is known.
    pub screenshot_bytes: Option<u64>,
    pub tags: Vec<String>,
    pub apps: Vec<String>,
    pub first_id: String,
    pub prompt: String,
    pub schema: String,
}

impl WorkerRequest {
    /// The files whose bytes must travel with it.
    pub fn files(&self) -> Vec<&GivenFile> {
        match self {
            Self::Sort(files) | Self::Merge { files, .. } => files.iter().collect(),
            Self::Open(open) => {
                let added = open.setup.additions.iter().flatten();
                open.files.iter().chain(added).chain(open.copy.iter().map(|copy| &copy.file)).collect()
            }
            Self::Read(read) | Self::Measure(read) => read.files.iter().collect(),
            Self::Align(files) | Self::Differences(files) => files.iter().collect(),
            Self::Amend(..)
            | Self::Bundle(_)
            | Self::Download(_)
            | Self::Baseline(_)
            | Self::Query(..)
            | Self::Screenshot { .. } => Vec::new(),
        }
    }

    /// Whether both ask one question about the same dataset and runs, and differ at most in its settings.
    pub(super) fn has_subject_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Read(ours), Self::Read(theirs)) => ours.dataset == theirs.dataset && ours.run == theirs.run,
            (Self::Amend(ours, _), Self::Amend(theirs, _)) => ours == theirs,
            (Self::Query(ours, query), Self::Query(theirs, other)) => {
                let is_one_question = match query {
                    Query::Export(..) => query == other,
                    _ => discriminant(query) == discriminant(other),
                };
                is_one_question
                    && ours.dataset == theirs.dataset
                    && ours.runs.iter().map(|run| &run.id).eq(theirs.runs.iter().map(|run| &run.id))
            }
            _ => self == other,
        }
    }
}

pub(super) fn misunderstood<T>() -> Result<T> {
    Err(Error::input("the page and its worker did not understand each other. Reload the page"))
}
