//! What the user has made of a dataset. It is stored beside the dataset's own files, which never change.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::GivenFile;
use crate::model::{DeclaredTag, PairEdit, PairLabels};

/// What a copy of the demo is a copy of. It has no files, since the demo is built in.
pub const DEMO_COPY: &str = "the synthetic demo";

/// By pair id.
pub type Labels = Rc<BTreeMap<String, PairLabels>>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edits {
    pub setup: DatasetSetup,
    /// These take the place of what the files say about their pairs.
    pub labels: Labels,
}

/// The dataset is opened again when any of this changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DatasetSetup {
    /// Empty to keep those of the files.
    pub tags: Vec<DeclaredTag>,
    /// `None` until the user has said which side is the design.
    pub is_swapped: Option<bool>,
    /// As the report names the original.
    pub copy_of: Option<String>,
    /// Later drops that brought more pairs. The paths of each start with a folder of its own.
    pub additions: Vec<Vec<GivenFile>>,
    /// Those whose A is the B of the dataset's own files.
    #[serde(default)]
    pub swapped_additions: BTreeSet<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Makes the dataset one that can be labelled.
    Begin,
    Label(PairEdit),
    Tags(Vec<DeclaredTag>),
    Sides {
        is_swapped: bool,
    },
    /// `is_swapped` if their A is the B that the user sees.
    Add {
        files: Vec<GivenFile>,
        is_swapped: bool,
    },
}

impl Edits {
    pub(super) fn apply(&mut self, edit: &Edit) {
        match edit {
            Edit::Begin => {}
            Edit::Label(step) => {
                let labels = Rc::make_mut(&mut self.labels).entry(step.pair.clone());
                step.apply_to(labels.or_insert_with(|| step.before.clone()));
            }
            Edit::Tags(tags) => self.setup.tags.clone_from(tags),
            Edit::Sides { is_swapped } => {
                // A box stays on the screenshot that it was drawn on.
                if self.setup.is_swapped.replace(*is_swapped).unwrap_or(false) != *is_swapped {
                    let labels = Rc::make_mut(&mut self.labels).values_mut().flat_map(|pair| &mut pair.labels);
                    labels.for_each(|label| label.boxes.reverse());
                }
            }
            Edit::Add { files, is_swapped } => {
                if *is_swapped != (self.setup.is_swapped == Some(true)) {
                    self.setup.swapped_additions.insert(self.setup.additions.len());
                }
                self.setup.additions.push(files.clone());
            }
        }
    }
}
