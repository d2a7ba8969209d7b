//! What the targets in `tests/fuzz/` call. An error is a fine outcome; a panic, a hang or a huge allocation is not.

use std::sync::LazyLock;

use bytes::Bytes;

use crate::dataset::{InMemory, Loaded, Measured};
use crate::model::{Convention, Side};
use crate::run::{Fields, RunFile, Submission, propose_fields};

static DEMO: LazyLock<Loaded> = LazyLock::new(|| Loaded::demo().expect("the demo opens"));

/// Any file given as a run.
pub fn run_file(bytes: &[u8]) {
    read_run(Bytes::copy_from_slice(bytes));
}

/// What a model said about one pair.
pub fn model_text(text: &str) {
    read_run(serde_json::json!({ "id": DEMO.dataset.pairs[0].id, "response": text }).to_string().into());
}

/// A file of annotations.
pub fn annotations(bytes: &[u8]) {
    read_dataset("annotations.jsonl", bytes);
}

/// A parquet shard and its first screenshots.
pub fn shard(bytes: &[u8]) {
    read_dataset("shard.parquet", bytes);
}

fn read_run(bytes: Bytes) {
    let (files, fields) = ([RunFile { name: "run".to_owned(), bytes }], Fields::default());
    match Submission::read_all("run", &files, &DEMO.dataset, &fields, None) {
        Ok(runs) => {
            runs.into_iter().for_each(|run| drop(run.into_run(&DEMO, Convention::default(), &Measured::default())))
        }
        Err(error) => drop(propose_fields(&files, &DEMO.dataset, &error)),
    }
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
