use super::*;
use crate::run::{group_into_runs, run_name};

/// A file whose name holds `$` answers that pair; any other is a whole run.
#[track_caller]
fn check(names: &[&str], expected: &[(&str, &[usize])]) {
    let files: Vec<_> =
        names.iter().map(|name| text_file(name, if name.contains('$') { "[]" } else { PLAIN })).collect();
    let runs = group_into_runs(&files, &DATASET);
    assert_eq!(runs.iter().map(|(name, files)| (name.as_str(), &files[..])).collect::<Vec<_>>(), expected);
}

#[test]
fn dropped_files() {
    check(&[], &[]);
    check(&["gpt-5.5.jsonl.gz"], &[("gpt-5.5", &[0])]);
    check(&["a.jsonl", "b.jsonl", ".DS_Store"], &[("a", &[0]), ("b", &[1])]);
    check(&["$P.json", "$Q.json"], &[("2 files", &[0, 1])]);
    check(&["m/$P.json", "m/$Q.json", "other.jsonl"], &[("other", &[2]), ("m", &[0, 1])]);
}

#[test]
fn subfolders_are_one_run_unless_they_answer_the_same_pairs() {
    check(&["m/one/$P.json", "m/two/$Q.json"], &[("m", &[0, 1])]);
    check(&["all/a/$P.json", "all/a/$Q.json", "all/b/$P.json", "all/b/$Q.json"], &[("a", &[0, 1]), ("b", &[2, 3])]);
}

#[test]
fn a_folder_of_whole_runs_is_split() {
    let demo = crate::dataset::Loaded::demo().unwrap();
    let run = include_str!("../../../www/demo/runs/careful.jsonl");
    let runs = group_into_runs(&[file("runs/a.jsonl", run), file("runs/b.jsonl", run)], &demo.dataset);
    assert_eq!(runs, [("a".to_owned(), vec![0]), ("b".to_owned(), vec![1])]);
}

#[test]
fn names() {
    assert_eq!(["out/m.JSON", "out\\m.csv", "out/m/", ".json"].map(run_name), ["m", "m", "m", ".json"]);
}
