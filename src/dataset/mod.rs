//! From a SOURCE to pairs and screenshots. Bytes arrive through a [`Transport`].

mod download;
mod folder;
mod handover;
mod hub;
mod known;
mod lines;
mod links;
mod memory;
mod numbering;
mod opening;
mod orientation;
mod pack;
mod parquet;
mod ranges;
mod row;
mod rows;
mod screenshots;
mod source;
#[cfg(all(test, not(target_family = "wasm")))]
pub mod tests;
mod transport;

use std::collections::HashSet;

use bytes::Bytes;

pub use self::parquet::{parquet_as_json_lines, parquet_columns, take_damaged_shard};
pub use download::download;
pub use folder::{HEAD_BYTES, is_dataset_file};
pub use hub::{HUGGING_FACE, Repository};
pub use lines::sheet_of_annotations;
pub use memory::InMemory;
pub use numbering::shard_numbering;
pub use orientation::Orientation;
pub use pack::Pack;
pub use screenshots::ImageSizes;
pub use source::Source;
pub use transport::{
    File, HttpRequest, HttpResponse, MAX_FILE_BYTES, Place, Progress, Transport, encode_segment, without_query,
};

use self::parquet::Shard;
use self::ranges::Ranges;
use self::row::{Row, Screenshot};
use crate::error::Result;
use crate::model::{Dataset, Provenance};

/// As many as a browser opens to one host.
const CONNECTIONS: usize = 6;

/// A dataset with the way back to its screenshots.
pub struct Loaded {
    pub dataset: Dataset,
    /// One for each pair, in the same order.
    rows: Vec<Row>,
    shards: Vec<File>,
    ranges: Ranges,
}

impl Loaded {
    /// Reads the annotations, and no screenshot.
    pub async fn open(source: &Source, transport: &impl Transport) -> Result<Self> {
        let provenance = Provenance { source: source.to_string(), ..Provenance::default() };
        match source {
            Source::Demo => Self::demo(),
            Source::Hub(repository) => repository.list(transport).await?.open(transport).await,
            Source::Url(url) => match source::file_at(url) {
                Some(file) => Self::from_files(&[file], provenance, transport).await,
                None => Self::from_folder_url(url, provenance, transport).await,
            },
            Source::Files { files, .. } => Self::from_files(files, provenance, transport).await,
        }
    }

    pub fn demo() -> Result<Self> {
        let file = File { name: "demo".into(), place: Place::Demo("annotations.jsonl".into()), size: None };
        let rows = lines::read(include_bytes!("../../www/demo/annotations.jsonl"), &file)?;
        let provenance = Provenance { source: "demo".into(), synthetic: true, ..Provenance::default() };
        Self::new(rows, Vec::new(), provenance, Ranges::default())
    }

    /// Adds the pairs of an earlier reading of other shards of the same set. `shards` names those of both.
    pub fn completed_by(self, earlier: Self, shards: &[String]) -> Result<Self> {
        let ids: HashSet<&str> = self.dataset.pairs.iter().map(|pair| pair.id.as_str()).collect();
        let mut rows = self.rows;
        rows.extend(earlier.rows.into_iter().filter(|row| !ids.contains(row.id.as_str())));
        let provenance = Provenance { partial: numbering::absent_shards(shards), ..self.dataset.provenance };
        Self::new(rows, self.shards, provenance, self.ranges)
    }

    fn new(mut rows: Vec<Row>, shards: Vec<File>, provenance: Provenance, ranges: Ranges) -> Result<Self> {
        let dataset = rows::into_dataset(&mut rows, provenance)?;
        Ok(Self { dataset, rows, shards, ranges })
    }
}

async fn whole(file: &File, transport: &impl Transport) -> Result<Bytes> {
    download::piece(file, None, transport).await.map(|piece| piece.bytes).map_err(|error| error.at(&file.name))
}
