use super::*;

pub fn names(prefix: &str) -> Vec<String> {
    let files = std::fs::read_dir(fixtures().join("parquet")).unwrap();
    let mut names: Vec<_> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name.starts_with(prefix));
    names.sort();
    assert!(!names.is_empty());
    names
}

#[test]
fn every_layout_gives_the_same_pairs_and_screenshots() {
    for name in names("good-") {
        for bytes in [fixture(&name), padded(&fixture(&name))] {
            let memory = Memory::with([(&name, bytes)]);
            let loaded = memory.open_files().unwrap();
            check_pairs(&loaded, &name);
            assert_eq!(loaded.has_screenshots(), !name.contains("noimages"), "{name}");
            if loaded.has_screenshots() {
                check_screenshots(&loaded, &memory, &name);
            }
        }
    }
}

#[test]
fn a_null_screenshot_does_not_shift_the_others() {
    let (loaded, memory) = shard("null-image");
    assert_eq!(screenshot(&loaded, 2, Side::B, &memory), None);
    assert_eq!(screenshot(&loaded, 3, Side::B, &memory), Some(fixture("images/beta-bank__4_b.png")));
}

#[test]
fn bad_files_are_named_with_the_column_and_the_cause() {
    let good = fixture("good-snappy.parquet");
    let with_ending = |ending: &[u8]| [&good[..good.len() - ending.len()], ending].concat();
    let made = [
        ("empty.parquet", vec![]),
        ("pointer.parquet", b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 12\n".into()),
        ("cut.parquet", good[..3000].into()),
        ("magic.parquet", b"PAR1".into()),
        ("page.parquet", b"<!doctype html><title>Sign in</title>".into()),
        ("text.parquet", b"id,ground_truth_issues".into()),
        ("encrypted.parquet", with_ending(b"PARE")),
        ("huge-footer.parquet", with_ending(b"\xff\xff\xff\x7fPAR1")),
        ("no-footer.parquet", with_ending(b"\0\0\0\0PAR1")),
        ("no-pages.parquet", good[2500..].into()),
    ];
    let bad = names("bad-").into_iter().map(|name| (name.clone(), fixture(&name)));
    let files = bad.chain(made.map(|(name, bytes)| (name.to_owned(), bytes)));
    insta::assert_snapshot!(
        files.map(|file| refusal(Memory::with([file]).open_files())).collect::<Vec<_>>().join("\n")
    );
}

#[test]
fn one_bad_shard_refuses_the_set() {
    let files = [("a.parquet", fixture("good-snappy.parquet")), ("b.parquet", b"PAR1".into())];
    assert!(refusal(Memory::with(files).open_files()).starts_with("b.parquet: "));
}

#[test]
fn a_partial_set_is_labelled() {
    for (name, source, expected) in [
        ("data/test-00001-of-00003.parquet", "good-snappy.parquet", Some("1 of 3 shards; absent: 00000, 00002")),
        ("data/test-00000-of-00002.jsonl", "annotations.jsonl", Some("1 of 2 shards; absent: 00001")),
        ("data/test-00000-of-00001.parquet", "good-snappy.parquet", None),
    ] {
        let loaded = Memory::with([(name, fixture(source))]).open_files().unwrap();
        assert_eq!(loaded.dataset.provenance.partial.as_deref(), expected);
        assert_eq!(codes(&loaded), Vec::from_iter(expected.map(|_| Code::PartialDataset)));
    }
}

#[test]
fn a_shard_may_hold_only_the_paths_of_its_screenshots() {
    for name in names("paths-") {
        let memory = with_screenshots(&name, fixture(&name));
        let loaded = memory.open_files().unwrap();
        check_pairs(&loaded, &name);
        check_screenshots(&loaded, &memory, &name);
    }
}

#[test]
fn lists_and_structs_are_put_together_with_their_nulls() {
    let lines = crate::dataset::parquet_as_json_lines("run", &fixture("run-nested.parquet")).unwrap();
    let records: Vec<serde_json::Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(records[1], serde_json::json!({"id": "alpha-notes__2", "issues": [], "ok": true}));
    let second = &records[2]["issues"][1];
    assert_eq!(second["labels"], serde_json::json!(["Typography", "Color/Background"]));
    assert_eq!((second.get("box_a"), &second["box_b"]["h"]), (Some(&serde_json::Value::Null), &0.1.into()));
}
