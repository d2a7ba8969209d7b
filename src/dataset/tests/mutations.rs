use proptest::collection::vec;
use proptest::prelude::any;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;

/// Calls `check` on the same few hundred damaged copies of `original` every time.
pub fn for_each_mutation(original: &[u8], check: impl Fn(Vec<u8>)) {
    const SYNTAX: &[u8] = b"{}[]\"'\\,:\n\0\xff";
    let config = Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&vec((0..8, any::<Index>(), any::<u8>()), 1..4), |edits| {
        let mut bytes = original.to_vec();
        for (kind, place, byte) in edits {
            let (at, syntax) = (place.index(bytes.len()), SYNTAX[usize::from(byte) % SYNTAX.len()]);
            match kind {
                0 => bytes.truncate(at + 1),
                1 if bytes.len() > 1 => drop(bytes.remove(at)),
                2 => bytes.insert(at, syntax),
                3 => bytes[at] = syntax,
                4 => bytes[at] ^= 1 << (byte % 8),
                _ => bytes[at] = byte,
            }
        }
        check(bytes);
        Ok(())
    });
    outcome.unwrap();
}

/// However it is damaged, a dataset is refused with a reason or has pairs whose screenshots can be asked for.
fn check(memory: &Memory) {
    match memory.open_files() {
        Ok(loaded) => {
            assert!(!loaded.dataset.pairs.is_empty());
            for (pair, side) in [(0, Side::A), (3, Side::B), (5, Side::A)] {
                if let Err(error) = block_on(loaded.screenshot(pair, side, memory)) {
                    assert!(error.to_string().contains(": "), "{error}");
                }
            }
        }
        Err(error) => assert!(error.to_string().contains(": "), "{error}"),
    }
}

#[test]
fn shards() {
    for name in [
        "none",
        "snappy",
        "gzip-indexed",
        "v2-zstd",
        "delta",
        "dictionary",
        "row-groups-indexed",
        "nested",
        "nested-v2",
    ] {
        for_each_mutation(&fixture(&format!("good-{name}.parquet")), |bytes| {
            check(&Memory::with([("a.parquet", bytes)]));
        });
    }
}

#[test]
fn annotations() {
    for_each_mutation(&fixture("annotations.jsonl"), |bytes| check(&Memory::with([("a.jsonl", bytes)])));
}

#[test]
fn packs() {
    let names = ["pack.json", "annotations.jsonl"];
    let files = names.map(|name| (name, std::fs::read(fixtures().join("pack-format-1").join(name)).unwrap()));
    for (name, original) in &files {
        for_each_mutation(original, |bytes| check(&Memory::with(files.clone().into_iter().chain([(*name, bytes)]))));
    }
}
