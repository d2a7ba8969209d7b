//! What the targets in `fuzz/` call. An error is a fine outcome; a panic, a hang or a huge allocation is not.

use std::ops::Range;
use std::pin::pin;
use std::sync::LazyLock;

use bytes::Bytes;
use futures_util::FutureExt;

use crate::dataset::{File, ImageSizes, Loaded, Place, Reply, Request, Source, Transport};
use crate::error::{Error, Result};
use crate::model::{Conversion, Side};
use crate::run::{RunFile, Submission};

static DEMO: LazyLock<Loaded> = LazyLock::new(|| Loaded::demo().expect("the demo opens"));

/// Any file given as a run.
pub fn run_file(bytes: &[u8]) {
    read_run("run", Bytes::copy_from_slice(bytes));
}

/// What a model said about one pair.
pub fn model_text(text: &str) {
    read_run("run", serde_json::json!({ "id": DEMO.dataset.pairs[0].id, "response": text }).to_string().into());
}

/// A file of annotations.
pub fn annotations(bytes: &[u8]) {
    read_dataset("annotations.jsonl", bytes);
}

/// A parquet shard and its first screenshots.
pub fn shard(bytes: &[u8]) {
    read_dataset("shard.parquet", bytes);
}

fn read_run(name: &str, bytes: Bytes) {
    if let Ok(submission) = Submission::read(name, &[RunFile { name: name.to_owned(), bytes }], &DEMO.dataset) {
        submission.into_run(Conversion::default(), &ImageSizes::new());
    }
}

fn read_dataset(name: &str, bytes: &[u8]) {
    let file = File { name: name.to_owned(), place: Place::Local(name.to_owned()), size: Some(bytes.len() as u64) };
    let (source, transport) = (Source::Files { label: name.to_owned(), files: vec![file] }, OneFile(bytes));
    let mut work = pin!(async {
        let Ok(loaded) = Loaded::open(&source, &transport).await else { return };
        for pair in 0..loaded.dataset.pairs.len().min(6) {
            for side in Side::BOTH {
                let _ = loaded.screenshot(pair, side, &transport).await;
            }
        }
    });
    while work.as_mut().now_or_never().is_none() {}
}

/// Every path holds the same bytes, and there is no network.
struct OneFile<'a>(&'a [u8]);

impl Transport for OneFile<'_> {
    async fn get(&self, _request: &Request<'_>) -> Result<Reply> {
        Err(Error::input("no network"))
    }

    async fn read(&self, _path: &str, range: Range<u64>) -> Result<Bytes> {
        let [start, end] = [range.start, range.end].map(|offset| self.0.len().min(offset as usize));
        Ok(Bytes::copy_from_slice(&self.0[start..end]))
    }

    async fn read_demo(&self, _path: &str) -> Result<Bytes> {
        Err(Error::input("no demo"))
    }

    async fn pause(&self, _milliseconds: u32) {}
}
