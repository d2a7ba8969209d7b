//! Which files and records are one run, and which runs are one series.

use super::*;
use crate::run::run_name;

/// A record for each word, such as `P`, `Q!` for a failure, or `P,model=a,seed=1`.
fn records(name: &str, words: &str) -> RunFile {
    let record = |word: &str| {
        let mut parts = word.split(',');
        let pair = parts.next().unwrap();
        let mut record = serde_json::json!({ "id": if pair.starts_with('P') { P } else { Q } });
        record[if pair.ends_with('!') { "error" } else { "response" }] = "[]".into();
        parts.filter_map(|part| part.split_once('=')).for_each(|(key, value)| record[key] = value.into());
        record.to_string() + "\n"
    };
    file(name, words.split(' ').map(record).collect::<String>())
}

/// Such as "m epoch 1 in m: 2", with the number of answered pairs.
fn described(runs: &[Run]) -> Vec<String> {
    let describe = |run: &Run| {
        let series = run.series.as_ref().map(|series| format!(" in {series}")).unwrap_or_default();
        format!("{}{series}: {}", run.name, run.answers.iter().filter(|answer| answer.is_answered()).count())
    };
    runs.iter().map(describe).collect()
}

#[track_caller]
fn check(files: &[(&str, &str)], expected: &[&str]) {
    let files: Vec<_> = files.iter().map(|(name, words)| records(name, words)).collect();
    assert_eq!(described(&runs_in(&files).unwrap()), expected);
    assert_eq!(described(&runs_in(&[file("folder.zip", zip(&files))]).unwrap()).len(), expected.len());
}

#[test]
fn one_shared_pair_makes_two_runs() {
    check(&[("a.jsonl", "P Q"), ("b.jsonl", "P")], &["a: 2", "b: 1"]);
    check(&[("a/1.json", "P"), ("a/2.json", "Q"), ("b/1.json", "P"), ("b/2.json", "Q")], &["a: 2", "b: 2"]);
    check(&[("run", "P,model=a P,model=b Q,model=a")], &["a: 2", "b: 1"]);
}

#[test]
fn parts_and_retries_are_one_run() {
    check(&[("1.jsonl", "P"), ("2.jsonl", "Q")], &["folder: 2"]);
    check(&[("first.jsonl", "P Q!"), ("retry.jsonl", "Q")], &["folder: 2"]);
    check(
        &[("a.jsonl", "P,model=a"), ("a2.jsonl", "Q,model=a"), ("b.jsonl", "P,model=b Q,model=b")],
        &["folder: 2", "b: 2"],
    );
    let runs = runs_in(&[records("1", "P,model=a"), records("2", "Q,model=b")]).unwrap();
    assert_eq!((runs.len(), codes(&runs[0])), (1, vec![Code::MixedModels]));
}

#[test]
fn a_repeat_with_nothing_to_tell_it_apart_replaces_the_answer() {
    let runs = runs_in(&[records("run", "P,model=a P,model=a")]).unwrap();
    assert_eq!((runs.len(), codes(&runs[0])), (1, vec![Code::RepeatedPair]));
}

#[test]
fn a_part_that_fits_two_runs_is_not_guessed_at() {
    let error = runs_in(&[records("a", "P"), records("b", "P"), records("rest", "Q")]).unwrap_err().to_string();
    assert!(error.contains("`a` and `b` both answer") && error.contains("`rest` could belong to either"), "{error}");
}

#[test]
fn epochs_and_seeds_of_one_model_are_a_series() {
    check(&[("log", "P,epoch=1 P,epoch=2")], &["log epoch 1 in log: 1", "log epoch 2 in log: 1"]);
    check(
        &[("log", "P,epoch=1 P,epoch=2 P!,epoch=3")],
        &["log epoch 1 in log: 1", "log epoch 2 in log: 1", "log epoch 3 in log: 0"],
    );
    check(
        &[("all", "P,model=a,seed=1 P,model=a,seed=2 P,model=b,seed=1")],
        &["a seed 1 in a: 1", "a seed 2 in a: 1", "b: 1"],
    );
    check(&[("1", "P,model=a,seed=1"), ("2", "P,model=a,seed=2")], &["1 in a: 1", "2 in a: 1"]);
    // The same seed twice is another experiment, such as another prompt.
    check(&[("1", "P,model=a,seed=1"), ("2", "P,model=a,seed=1")], &["1: 1", "2: 1"]);
}

#[test]
fn a_name_that_is_repeated_is_a_series() {
    let [one, two] = ["1", "2"].map(|name| [records(name, "P")]);
    let runs = study(&[("m", &one), ("alone", &one), ("m", &two)], Convention::default(), &Fields::default()).unwrap();
    assert_eq!(described(&runs), ["1 in m: 1", "alone: 1", "2 in m: 1"]);
}

#[test]
fn too_many_runs_are_refused() {
    let epochs: Vec<String> = (0..101).map(|epoch| format!("P,epoch={epoch}")).collect();
    assert!(runs_in(&[records("log", &epochs.join(" "))]).unwrap_err().to_string().contains("more than 100 runs"));
}

#[test]
fn names() {
    assert_eq!(["out/m.JSON", "out\\m.csv", "out/m/", ".json", "m.eval"].map(run_name), ["m", "m", "m", ".json", "m"]);
}

#[test]
fn error_lines_never_lower_a_mean_by_becoming_a_run() {
    let seeds = ["1_output", "2_output"].map(|name| (name, "P,model=m"));
    check(&[seeds[0], ("1_error", "Q!"), seeds[1], ("2_error", "Q!")], &["1_output: 1", "2_output: 1"]);
    check(&[("m", "P,model=m,seed=1 Q!,seed=1 P,model=m,seed=2 Q!,seed=2")], &["m seed 1 in m: 1", "m seed 2 in m: 1"]);
    check(&[("a", "P,model=a Q! Q,model=a"), ("b", "P,model=b Q! Q,model=b")], &["a: 2", "b: 2"]);
    let runs = runs_in(&[records("a", "P"), records("b", "P"), records("errors", "Q!")]).unwrap();
    assert_eq!(runs.iter().map(codes).collect::<Vec<_>>(), [[Code::SkippedFile]; 2]);
}

#[test]
fn a_model_that_only_failed_is_still_a_run() {
    check(&[("run", "P,model=a P!,model=b")], &["a: 1", "b: 0"]);
}

#[test]
fn an_appended_answer_need_not_name_the_model_again() {
    let runs = runs_in(&[records("run", "P,model=a Q,model=a P")]).unwrap();
    assert_eq!((runs.len(), codes(&runs[0])), (1, vec![Code::RepeatedPair]));
}
