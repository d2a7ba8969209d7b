//! What the workspace asks of the worker. Both come from one build, so none of this is a stable format.
//!
//! A question holds every input of its answer, or names it by a ticket. Equal questions have equal answers.

use std::mem::discriminant;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::edits::{DatasetSetup, Labels};
use super::library::SavedCopy;
use super::replies::{self, Measurements};
use super::{GivenFile, RunId};
use crate::analysis::{self, Extra, Verdicts};
use crate::model::{Benchmark, Convention, FileRelation, Notice, PairEdit, Protocol, Side};
use crate::picture::Diff;
use crate::report::{self, ControlReport, Depth, Filter, IssueRow, PairDetail, PairRow};
use crate::run::Fields;
use crate::text::is_image_name;

/// Names a request, and afterwards what the worker keeps from it. None is used twice.
pub type Ticket = u32;

/// A question names the type of its answer, so nobody who asks has to match on a [`Reply`].
pub trait Question: Clone + Into<Request> {
    type Answer;

    fn reply(&self, answer: Self::Answer) -> Reply;

    /// `None` if the reply is to another kind of question.
    fn answer_in(reply: &Reply) -> Option<&Rc<Self::Answer>>;
}

/// Declares each question as a struct, and the two enums in which questions and answers travel.
macro_rules! questions {
    ($($(#[$about:meta])* $name:ident { $($(#[$field_about:meta])* $field:ident: $type:ty),+ $(,)? } -> $answer:ty;)+) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub enum Request {
            $($name(Box<$name>),)+
        }

        #[derive(Clone, Debug, Serialize, Deserialize)]
        pub enum Reply {
            $($name(Rc<$answer>),)+
        }

        $(
            $(#[$about])*
            #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
            pub struct $name {
                $($(#[$field_about])* pub $field: $type,)+
            }

            impl From<$name> for Request {
                fn from(question: $name) -> Self {
                    Self::$name(Box::new(question))
                }
            }

            impl Question for $name {
                type Answer = $answer;

                fn reply(&self, answer: $answer) -> Reply {
                    Reply::$name(Rc::new(answer))
                }

                fn answer_in(reply: &Reply) -> Option<&Rc<$answer>> {
                    if let Reply::$name(answer) = reply { Some(answer) } else { None }
                }
            }
        )+
    };
}

questions! {
    /// What each file of a drop is.
    Roles { files: Rc<[GivenFile]> } -> Vec<replies::Role>;

    /// The worker keeps the dataset under this question's ticket.
    Open {
        source: String,
        /// Of a dropped dataset: the files that can be read, and whether they are all that it has.
        files: Vec<GivenFile>,
        has_all_files: bool,
        copy: Option<SavedCopy>,
        /// Whether to ask the Hub for its latest commit although there is a copy.
        is_latest: bool,
        setup: DatasetSetup,
        benchmark: Benchmark,
    } -> replies::Opened;

    /// That dataset with these labels. The worker keeps it too.
    Amend { dataset: Ticket, labels: Labels } -> replies::DatasetInfo;

    /// Which of these datasets has the most pairs with the same ids as the files.
    Recognize { files: Rc<[GivenFile]>, datasets: Vec<Open> } -> Option<replies::Relative>;

    /// What these files would add to that dataset. There is no answer if they are not meant for it.
    Merge {
        dataset: Ticket,
        files: Rc<[GivenFile]>,
        /// What the user has said of the names of screenshots.
        is_swapped: bool,
        /// Whether the user has chosen this dataset for them. If not, they must share a pair of screenshots with it.
        is_chosen: bool,
    } -> Option<replies::Merged>;

    Download { url: String } -> GivenFile;

    /// The runs in some files, as they were written. The worker keeps them.
    Read {
        dataset: Ticket,
        run: RunId,
        files: Rc<[GivenFile]>,
        /// Whether the files came in one drop, and are still to be stored apart.
        is_ungrouped: bool,
        fields: Fields,
        relation: Option<FileRelation>,
    } -> replies::Contents;

    /// The runs of a reading as they are scored, each under its convention. The worker keeps them too.
    Convert {
        dataset: Ticket,
        run: RunId,
        reading: Ticket,
        conventions: Vec<Convention>,
        measured: Rc<Measurements>,
    } -> Vec<replies::Converted>;

    /// What these runs need to know about the screenshots, beyond what is measured already.
    Measure { dataset: Ticket, runs: Vec<(WrittenRun, Convention)>, measured: Rc<Measurements> } -> Measurements;

    /// The aligned diff of every pair, as a run's file, and the hashes of the screenshots that it read.
    Baseline { dataset: Ticket } -> (GivenFile, Measurements);

    /// There is no answer if the dataset has no such screenshot. `is_fresh` passes over what was fetched before.
    Screenshot { dataset: Ticket, pair: String, side: Side, is_fresh: bool } -> Option<GivenFile>;

    /// A picture that was left over when the others were paired.
    Unpaired { dataset: Ticket, name: String } -> Option<GivenFile>;

    /// There is no answer if the screenshots show different screens.
    Align { screenshots: [GivenFile; 2] } -> Option<Diff>;

    Report { scope: Scope } -> report::Report;

    /// With the notice about confidences, which its curves use even if the report does not.
    Explanation { scope: Scope } -> (analysis::Explanation, Option<Notice>);

    Controls { scope: Scope } -> Vec<ControlReport>;

    /// `base` is how many of the first runs are BASE's, here and in the two lists.
    Comparison { scope: Scope, base: usize } -> analysis::Comparison;

    Pairs { scope: Scope, filter: Filter, base: usize } -> Vec<PairRow>;

    Issues { scope: Scope, filter: Filter, base: usize } -> Vec<IssueRow>;

    /// A few missed issues, each from another pair. Before any pair is reviewed, a few findings.
    SomeMisses { scope: Scope } -> Vec<IssueRow>;

    Pair { scope: Scope, id: String } -> PairDetail;

    Audit { scope: Scope } -> analysis::Audit;

    /// The steps that make labels of these extras.
    Adopt { scope: Scope, extras: Vec<Extra> } -> Vec<PairEdit>;

    Export { scope: Scope, format: report::Export, depth: Depth } -> String;

    /// One run of these, as a file.
    Combine { scope: Scope, recipe: analysis::Recipe } -> GivenFile;

    /// The findings that the user has dismissed, as the JSON of a review.
    Dismissed { scope: Scope } -> String;

    /// How many of these ids name no pair.
    UnknownPairs { dataset: Ticket, ids: Vec<String> } -> usize;

    /// The page's zip.
    Bundle { scope: Scope, route: String, verdicts: Verdicts, with_screenshots: bool } -> replies::Bundled;
}

/// One of the runs that the worker keeps from a [`Read`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WrittenRun {
    pub reading: Ticket,
    pub position: usize,
}

/// The dataset and the runs that a question is about, and the rules.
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
    /// The ticket of its [`Convert`], and its position there.
    pub conversion: Ticket,
    pub position: usize,
    pub name: String,
    pub series: Option<String>,
}

impl Open {
    fn all_files(&self) -> impl Iterator<Item = &GivenFile> {
        let added = self.setup.additions.iter().flatten();
        self.files.iter().chain(added).chain(self.copy.iter().map(|copy| &copy.file))
    }
}

impl Request {
    /// The files whose bytes must travel with it.
    pub fn files(&self) -> Vec<&GivenFile> {
        match self {
            Self::Roles(question) => question.files.iter().collect(),
            Self::Open(question) => question.all_files().collect(),
            Self::Recognize(question) => {
                let files = question.datasets.iter().flat_map(Open::all_files).chain(question.files.iter());
                // The name of a screenshot is enough to give the id of its pair.
                files.filter(|file| !is_image_name(&file.path)).collect()
            }
            Self::Merge(question) => question.files.iter().collect(),
            Self::Read(question) => question.files.iter().collect(),
            Self::Align(question) => question.screenshots.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// The stored or linked run whose records the worker goes through for it.
    pub(super) fn run(&self) -> Option<&RunId> {
        match self {
            Self::Read(question) => Some(&question.run),
            Self::Convert(question) => Some(&question.run),
            _ => None,
        }
    }

    /// The scope of a question whose answer a view draws.
    pub(super) fn viewed_scope(&self) -> Option<&Scope> {
        match self {
            Self::Report(question) => Some(&question.scope),
            Self::Explanation(question) => Some(&question.scope),
            Self::Controls(question) => Some(&question.scope),
            Self::Comparison(question) => Some(&question.scope),
            Self::Pairs(question) => Some(&question.scope),
            Self::Issues(question) => Some(&question.scope),
            Self::SomeMisses(question) => Some(&question.scope),
            Self::Pair(question) => Some(&question.scope),
            Self::Audit(question) => Some(&question.scope),
            _ => None,
        }
    }

    /// Whether both ask one question about the same dataset and runs, and differ at most in its settings.
    pub(super) fn has_subject_of(&self, other: &Self) -> bool {
        if let (Some(ours), Some(theirs)) = (self.viewed_scope(), other.viewed_scope()) {
            return discriminant(self) == discriminant(other)
                && ours.dataset == theirs.dataset
                && ours.runs.iter().map(|run| &run.id).eq(theirs.runs.iter().map(|run| &run.id));
        }
        match (self, other) {
            (Self::Convert(ours), Self::Convert(theirs)) => ours.reading == theirs.reading,
            (Self::Amend(ours), Self::Amend(theirs)) => ours.dataset == theirs.dataset,
            _ => self == other,
        }
    }
}
