//! Screenshots, each read only when it is asked for.

use std::collections::{HashMap, HashSet};

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};

use super::{CONNECTIONS, File, Loaded, Orientation, Place, Progress, Screenshot, Shard, Transport, Unzipping, whole};
use crate::error::{Error, Result};
use crate::model::Side;
use crate::text::{file_name, quoted};

/// Upright widths and heights in pixels, by pair and side.
pub type ImageSizes = HashMap<(usize, Side), [f64; 2]>;

impl Loaded {
    pub fn has_screenshots(&self) -> bool {
        self.rows
            .iter()
            .any(|row| row.screenshots.iter().flatten().any(|at| !matches!(at, Screenshot::Elsewhere { .. })))
    }

    /// The image file as the dataset stores it, or `None` where it has none.
    pub async fn screenshot(&self, pair: usize, side: Side, transport: &impl Transport) -> Result<Option<Bytes>> {
        let transport = &Unzipping(&self.stock.archives, transport);
        match self.locate(pair, side) {
            None | Some(Screenshot::Elsewhere { .. }) => Ok(None),
            Some(Screenshot::File(place)) => {
                let file = File { name: file_name(place.text()).to_owned(), place: place.clone(), size: None };
                whole(&file, transport).await.map(Some)
            }
            Some(&Screenshot::InShard { shard, row }) => {
                let Some(file) = self.stock.shards.get(shard) else { return Ok(None) };
                let turn = self.stock.ranges.turn(&file.place, side);
                let _turn = turn.lock().await;
                let read =
                    async { Shard::open(file, &self.stock.ranges, transport).await?.screenshot(row, side).await };
                read.await.map_err(|error| error.at(file_name(&file.name))).inspect_err(|_| self.forget(pair, side))
            }
        }
    }

    /// Like [`Loaded::screenshot`], for work that cannot go on without it.
    pub async fn required_screenshot(&self, pair: usize, side: Side, transport: &impl Transport) -> Result<Bytes> {
        let absent = || {
            Error::input(format!(
                "{}: the dataset has no such screenshot. Use its shards, or a pack with images",
                self.describe(pair, side)
            ))
        };
        self.screenshot(pair, side, transport).await?.ok_or_else(absent)
    }

    /// Makes the next read of this screenshot a fresh one.
    pub fn forget(&self, pair: usize, side: Side) {
        if let Some(file) = self.shard_of(pair, side).and_then(|shard| self.stock.shards.get(shard)) {
            self.stock.ranges.forget(&file.place);
        }
    }

    pub async fn image_sizes(&self, wanted: &[(usize, Side)], transport: &impl Transport) -> Result<ImageSizes> {
        let measure = async |&(pair, side): &(usize, Side)| {
            let bytes = self.required_screenshot(pair, side, transport).await?;
            let unknown = |_| Error::input(format!("{}: not an image of a known format", self.describe(pair, side)));
            let size = imagesize::blob_size(&bytes).map_err(unknown)?;
            Ok(((pair, side), Orientation::of(&bytes).turn([size.width as f64, size.height as f64])))
        };
        let measured = stream::iter(wanted).map(measure).buffered(CONNECTIONS).enumerate().map(|(done, size)| {
            transport.report(Progress::Screenshots { done: done + 1, total: wanted.len() });
            size
        });
        measured.try_collect().await.map_err(|error: Error| error.at("pixels need each screenshot's size"))
    }

    /// At most how many bytes [`Loaded::image_sizes`] downloads; `None` if the files' sizes are not known.
    pub fn download_size(&self, wanted: &[(usize, Side)]) -> Option<u64> {
        if wanted.iter().any(|&(pair, side)| matches!(self.locate(pair, side), Some(Screenshot::File(Place::Url(_))))) {
            return None;
        }
        let shards: HashSet<usize> = wanted.iter().filter_map(|&(pair, side)| self.shard_of(pair, side)).collect();
        let remote = shards
            .into_iter()
            .filter_map(|shard| self.stock.shards.get(shard))
            .filter(|file| matches!(file.place, Place::Url(_)));
        remote.map(|file| file.size).try_fold(0_u64, |sum, size| Some(sum.saturating_add(size?)))
    }

    /// The files that a pair's screenshots are, each with its size if that is known.
    pub fn files_of(&self, pair: usize) -> [Option<(&Place, Option<u64>)>; 2] {
        Side::BOTH.map(|side| match self.locate(pair, side)? {
            Screenshot::File(place) => Some((place, self.stock.sizes.get(place).copied())),
            _ => None,
        })
    }

    /// The size of all the screenshots, as far as it is known.
    pub fn screenshot_bytes(&self) -> u64 {
        let of_files = (0..self.rows.len()).flat_map(|pair| self.files_of(pair)).filter_map(|file| file?.1);
        of_files.chain(self.stock.shards.iter().filter_map(|shard| shard.size)).fold(0, u64::saturating_add)
    }

    fn locate(&self, pair: usize, side: Side) -> Option<&Screenshot> {
        self.rows.get(pair)?.screenshots[side as usize].as_ref()
    }

    fn shard_of(&self, pair: usize, side: Side) -> Option<usize> {
        if let Screenshot::InShard { shard, .. } = self.locate(pair, side)? { Some(*shard) } else { None }
    }

    fn describe(&self, pair: usize, side: Side) -> String {
        format!("screenshot {} of {}", side.letter(), quoted(self.rows.get(pair).map_or("", |row| &row.id)))
    }
}
