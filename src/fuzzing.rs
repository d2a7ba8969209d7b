//! What the targets in `tests/fuzz/` call. An error is a fine outcome; a panic, a hang or a huge allocation is not.

use std::sync::LazyLock;

use bytes::Bytes;

use crate::dataset::{ImageSizes, InMemory, Loaded};
use crate::error::Result;
use crate::model::{Conversion, Run, Side};
use crate::run::{RunFile, Submission};

static DEMO: LazyLock<Loaded> = LazyLock::new(|| Loaded::demo().expect("the demo opens"));

/// Any file given as a run.
pub fn run_file(bytes: &[u8]) {
    let _ = read_run(Bytes::copy_from_slice(bytes));
}

/// What a model said about one pair.
pub fn model_text(text: &str) {
    let _ = read_run(serde_json::json!({ "id": DEMO.dataset.pairs[0].id, "response": text }).to_string().into());
}

/// A file of annotations.
pub fn annotations(bytes: &[u8]) {
    read_dataset("annotations.jsonl", bytes);
}

/// A parquet shard and its first screenshots.
pub fn shard(bytes: &[u8]) {
    read_dataset("shard.parquet", bytes);
}

fn read_run(bytes: Bytes) -> Result<Run> {
    let submission = Submission::read("run", &[RunFile { name: "run".to_owned(), bytes }], &DEMO.dataset)?;
    Ok(submission.into_run(Conversion::default(), &ImageSizes::new()))
}

fn read_dataset(name: &str, bytes: &[u8]) {
    let memory = InMemory(vec![(name.to_owned(), bytes)]);
    InMemory::finish(async {
        let Ok(loaded) = Loaded::open(&memory.source(), &memory).await else { return };
        for pair in 0..loaded.dataset.pairs.len().min(6) {
            for side in Side::BOTH {
                let _ = loaded.screenshot(pair, side, &memory).await;
            }
        }
    });
}
