//! What the page asks of its worker. Both come from one build, so none of this is a stable format.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::model::{Benchmark, Conversion, Protocol, Side};
pub use crate::report::Export;
use crate::report::{DatasetReport, Depth, Filter};

pub type RunKey = u32;

/// Files travel beside a request as blobs, in the order of its `paths`. Each variant names its reply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// A [`Role`] for each file.
    Classify {
        paths: Vec<String>,
    },
    /// [`DatasetInfo`]. Success forgets all runs.
    Open {
        from: Origin,
        benchmark: Box<Benchmark>,
        demo_url: String,
    },
    /// A blob that [`Origin::Saved`] opens.
    Snapshot,
    /// A blob.
    Download {
        url: String,
    },
    /// Each run's name, and its files as indexes.
    Group {
        paths: Vec<String>,
    },
    /// [`RunInfo`].
    ReadRun {
        key: RunKey,
        name: String,
        paths: Vec<String>,
        conversion: Conversion,
        sizes: Vec<ImageSize>,
    },
    RenameRun {
        key: RunKey,
        name: String,
    },
    RemoveRun {
        key: RunKey,
    },
    /// A blob, unless the dataset has no such screenshot.
    Screenshot {
        pair: String,
        side: Side,
        fresh: bool,
    },
    Query(Scope, Query),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    Source(String),
    Dropped(Vec<String>),
    Saved,
}

/// The runs that a query is about, and the rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    pub runs: Vec<RunKey>,
    pub protocol: Protocol,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Query {
    Report,
    Explanation,
    Controls,
    Comparison,
    Pairs(Box<Filter>),
    Pair(String),
    Audit,
    /// The file's text.
    Export(Export, Depth),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    Dataset,
    /// With the file's text: decoding it here spares the page a second copy of the decoder.
    Verdicts(Result<String>),
    Other,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DatasetInfo {
    pub summary: DatasetReport,
    /// What is absent from a partial set of shards.
    pub partial: Option<String>,
    pub is_official: bool,
    pub has_screenshots: bool,
    pub tags: Vec<String>,
    pub apps: Vec<String>,
    pub first_id: String,
    pub prompt: String,
    pub schema: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunInfo {
    /// Of the files' content, to recognize a run that is dropped again.
    pub digest: u64,
    /// What a conversion from pixels would download, if that is known.
    pub pixels_download: Option<u64>,
    /// What a conversion from pixels measured, so that it is never downloaded twice.
    pub sizes: Vec<ImageSize>,
}

/// A pair's id, a side, and that screenshot's width and height. Saved runs hold these.
pub type ImageSize = (String, Side, [f64; 2]);
