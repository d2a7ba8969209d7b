//! From a SOURCE to pairs and screenshots. Bytes arrive through a [`Transport`].

mod download;
mod folder;
mod hub;
mod lines;
mod memory;
mod pack;
mod parquet;
mod ranges;
mod rows;
mod screenshots;
mod source;
#[cfg(all(test, not(target_family = "wasm")))]
pub mod tests;
mod transport;

use std::collections::HashSet;

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};

pub use self::parquet::take_damaged_shard;
pub use download::download;
pub use folder::{HEAD_BYTES, is_dataset_file, shard_numbering};
pub use hub::{HUGGING_FACE, Repository};
pub use memory::InMemory;
pub use pack::Pack;
pub use screenshots::ImageSizes;
pub use source::Source;
pub use transport::{
    File, HttpRequest, HttpResponse, MAX_FILE_BYTES, Place, Progress, Transport, encode_segment, without_query,
};

use self::folder::Contents;
use self::parquet::Shard;
use self::ranges::Ranges;
use self::rows::{Row, Screenshot};
use crate::error::{Error, Result};
use crate::model::{Dataset, Provenance};
use crate::text::{FileKind, file_name};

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
            Source::Url(url) => Self::from_files(&[source::file_at(url)], provenance, transport).await,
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
        let provenance = Provenance { partial: folder::absent_shards(shards), ..self.dataset.provenance };
        Self::new(rows, self.shards, provenance, self.ranges)
    }

    async fn from_files(files: &[File], provenance: Provenance, transport: &impl Transport) -> Result<Self> {
        match folder::contents(files, transport).await.map_err(|error| error.at(&provenance.source))? {
            Contents::Pack(manifest) => pack::open(manifest, provenance.source, transport).await,
            Contents::Shards(shards) => Self::from_shards(shards, provenance, transport).await,
            Contents::Lines(files) => {
                let mut rows = Vec::new();
                for &file in &files {
                    let bytes = whole(file, transport).await?;
                    // Only a URL gets this far unseen, and its name need not say what it is.
                    if FileKind::of(&bytes) == FileKind::Parquet {
                        return Self::from_shards(vec![file.clone()], provenance, transport).await;
                    }
                    let read = lines::read(&bytes, file)?;
                    if rows.is_empty() { rows = read } else { rows.extend(read) }
                }
                let provenance =
                    Provenance { partial: folder::absent_shards(files.iter().map(|file| &file.name)), ..provenance };
                Self::new(rows, Vec::new(), provenance, Ranges::default())
            }
        }
    }

    async fn from_shards(mut shards: Vec<File>, provenance: Provenance, transport: &impl Transport) -> Result<Self> {
        let (ranges, total) = (Ranges::default(), shards.len());
        transport.report(Progress::Shards { done: 0, total });
        let read = async |(index, file): (usize, &File)| {
            let read = async {
                let shard = Shard::open(file, &ranges, transport).await?;
                Ok((shard.size(), shard.rows(index).await?))
            };
            read.await.map_err(|error: Error| error.at(file_name(&file.name)))
        };
        let reading = stream::iter(shards.iter().enumerate()).map(read).buffered(CONNECTIONS).enumerate();
        let reported = reading.map(|(done, shard)| {
            transport.report(Progress::Shards { done: done + 1, total });
            shard
        });
        let read: Vec<(u64, Vec<Row>)> = reported.try_collect().await?;
        let mut rows = Vec::new();
        for (file, (size, shard_rows)) in shards.iter_mut().zip(read) {
            file.size = Some(size);
            rows.extend(shard_rows);
        }
        let provenance =
            Provenance { partial: folder::absent_shards(shards.iter().map(|file| &file.name)), ..provenance };
        Self::new(rows, shards, provenance, ranges)
    }

    fn new(mut rows: Vec<Row>, shards: Vec<File>, provenance: Provenance, ranges: Ranges) -> Result<Self> {
        let dataset = rows::into_dataset(&mut rows, provenance)?;
        Ok(Self { dataset, rows, shards, ranges })
    }
}

async fn whole(file: &File, transport: &impl Transport) -> Result<Bytes> {
    download::piece(file, None, transport).await.map(|piece| piece.bytes).map_err(|error| error.at(&file.name))
}
