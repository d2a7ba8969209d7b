//! Which files and records are one run, and which runs are one series.

use serde_json::{Value, json};

use super::*;
use crate::dataset::tests::from_lines;
use crate::error::Kind;
use crate::model::FileRelation;
use crate::run::{plain_records, run_name};

/// A record for each word, such as `P`, `Q!` for a failure, or `P,model=a,seed=1`. The pairs are `P`, `Q` and `R`.
fn records(name: &str, words: &str) -> RunFile {
    let record = |word: &str| {
        let mut parts = word.split(',');
        let pair = parts.next().unwrap();
        let mut record = json!({ "id": DATASET.pairs["PQR".find(&pair[..1]).unwrap()].id });
        record[if pair.ends_with('!') { "error" } else { "response" }] = "[]".into();
        parts.filter_map(|part| part.split_once('=')).for_each(|(key, value)| record[key] = value.into());
        record.to_string() + "\n"
    };
    file(name, words.split(' ').map(record).collect::<String>())
}

fn folder(files: &[(&str, &str)]) -> Vec<RunFile> {
    files.iter().map(|(name, words)| records(name, words)).collect()
}

/// Such as "m epoch 1 in m: 2", with the number of answered pairs.
fn described(runs: &[Run]) -> Vec<String> {
    let describe = |run: &Run| {
        let series = run.series.as_ref().map(|series| format!(" in {series}")).unwrap_or_default();
        format!("{}{series}: {}", run.name, run.answers.iter().filter(|answer| answer.is_answered()).count())
    };
    runs.iter().map(describe).collect()
}

/// How many pairs each run answers.
fn answered(files: &[RunFile], relation: Option<FileRelation>) -> Result<Vec<usize>> {
    let runs = Submission::read_all("folder", files, &DATASET, &Fields::default(), relation)?;
    Ok(runs.iter().map(Submission::answered).collect())
}

/// The files give these runs: as a folder, as a zip, under either answer to an open question, and after an export.
#[track_caller]
fn check(files: &[(&str, &str)], expected: &[&str]) {
    let files = folder(files);
    let runs = runs_in(&files).unwrap();
    assert_eq!(described(&runs), expected);
    assert_eq!(answered(&[file("folder.zip", zip(&files))], None), answered(&files, None));
    for &relation in FileRelation::ALL {
        assert_eq!(answered(&files, Some(relation)), answered(&files, None), "{relation}");
    }
    let exported = plain_records(&Vec::from_iter(&runs), &DATASET, crate::model::tests::DEFAULT);
    assert_eq!(described(&runs_in(&[file("exported", exported)]).unwrap()), expected, "after an export");
}

#[track_caller]
fn check_question(files: &[(&str, &str)], cause: &str, together: &[usize], apart: &[usize]) {
    let files = folder(files);
    let error = answered(&files, None).unwrap_err();
    assert!(error.kind() == Kind::SeveralRuns && error.to_string().contains(cause), "{error}");
    assert_eq!(answered(&files, Some(FileRelation::Together)).unwrap(), together);
    assert_eq!(answered(&files, Some(FileRelation::Apart)).unwrap(), apart);
}

#[test]
fn what_records_state_comes_first() {
    check(&[("run", "P,model=a P,model=b Q,model=a")], &["a: 2", "b: 1"]);
    check(&[("1", "P,model=a"), ("2", "Q,model=b")], &["1: 1", "2: 1"]);
    check(&[("run", "P,model=a P!,model=b")], &["a: 1", "b: 0"]);
    check(&[("1", "P,prompt_hash=x Q,prompt_hash=x"), ("2", "R,prompt_hash=y")], &["1: 2", "2: 1"]);
    check(&[("run", "P,prompt_hash=x P,prompt_hash=y")], &["run prompt x: 1", "run prompt y: 1"]);
}

#[test]
fn an_echoed_prompt_and_the_hash_of_lm_eval_name_no_prompt() {
    check(&[("run", "P,prompt=x P,prompt=y")], &["run: 1"]);
    check(&[("run", "P,prompt_hash=x,doc_hash=1 P,prompt_hash=y,doc_hash=1")], &["run: 1"]);
}

#[test]
fn a_file_with_the_same_pairs_is_another_run_however_it_fared() {
    check(&[("a", "P Q"), ("b", "P! Q!")], &["a: 2", "b: 0"]);
    check(&[("a", "P Q!"), ("b", "P! Q")], &["a: 1", "b: 1"]);
    check(&[("a", "P Q"), ("b", "P! Q!"), ("pilot", "P")], &["a: 2", "b: 0", "pilot: 1"]);
    check(&[("a/1", "P"), ("a/2", "Q"), ("b/1", "P"), ("b/2", "Q")], &["a: 2", "b: 2"]);
    check(&[("a/1", "P"), ("a/2", "Q"), ("b/1", "P!"), ("b/2", "Q!")], &["a: 2", "b: 0"]);
}

#[test]
fn a_pilot_and_any_overlap_across_folders_are_runs_of_their_own() {
    check(&[("a.jsonl", "P Q"), ("b.jsonl", "P")], &["a: 2", "b: 1"]);
    check(&[("a/run", "P Q"), ("b/run", "Q R")], &["a/run: 2", "b/run: 2"]);
}

#[test]
fn parts_and_retries_are_one_run() {
    check(&[("1.jsonl", "P"), ("2.jsonl", "Q")], &["folder: 2"]);
    check(&[("first.jsonl", "P Q!"), ("retry.jsonl", "Q")], &["folder: 2"]);
    check(&[("1_output", "P"), ("1_error", "Q!"), ("2_output", "R"), ("retry", "Q")], &["folder: 3"]);
    check(&[("monday/run", "P,model=a"), ("tuesday/run", "Q,model=a"), ("errors/run", "R!")], &["folder: 2"]);
    check(
        &[("a.jsonl", "P,model=a"), ("a2.jsonl", "Q,model=a"), ("b.jsonl", "P,model=b Q,model=b")],
        &["folder: 2", "b: 2"],
    );
}

#[test]
fn what_the_records_leave_open_is_asked() {
    check_question(
        &[("a", "P"), ("b", "P"), ("rest", "Q")],
        "`rest` fills the gaps of both `a` and `b`",
        &[2, 1],
        &[1, 1, 1],
    );
    check_question(&[("a", "P Q"), ("b", "Q R")], "`b` answers pairs that `a` lacks, but also repeats", &[3], &[2, 2]);
    check_question(&[("a/run", "P"), ("b/run", "Q")], "`b/run` fills the gaps of `a/run`, but lies in", &[2], &[1, 1]);
}

#[test]
fn two_files_that_fill_the_same_gaps_are_asked_about() {
    let files = [("run", "P Q R!"), ("x", "R"), ("y", "R")];
    check_question(&files, "`x` fills the gaps of `run`, but so does `y`", &[3, 1], &[2, 1, 1]);
    check(&[("1", "P,model=a Q,model=a"), ("2", "R,model=a"), ("3", "R,model=b")], &["folder: 3", "3: 1"]);
    check(&[("run", "P Q R!"), ("retry-1", "R!"), ("retry-2", "R")], &["folder: 3"]);
}

#[test]
fn a_repeat_with_nothing_to_tell_it_apart_replaces_the_answer() {
    for words in ["P,model=a P,model=a", "P,model=a,prompt_hash=x Q,model=a,prompt_hash=x P"] {
        let runs = runs_in(&[records("run", words)]).unwrap();
        assert_eq!((runs.len(), codes(&runs[0])), (1, vec![Code::RepeatedPair]), "{words}");
    }
}

#[test]
fn epochs_and_seeds_of_one_model_and_prompt_are_a_series() {
    check(
        &[("log", "P,epoch=1 P,epoch=2 P!,epoch=3")],
        &["log epoch 1 in log: 1", "log epoch 2 in log: 1", "log epoch 3 in log: 0"],
    );
    check(
        &[("all", "P,model=a,seed=1 P,model=a,seed=2 P,model=b,seed=1")],
        &["a seed 1 in a: 1", "a seed 2 in a: 1", "b: 1"],
    );
    check(&[("1", "P,model=a,seed=1"), ("2", "P,model=a,seed=2")], &["1 in a: 1", "2 in a: 1"]);
    check(&[("1", "P,model=a,seed=1"), ("2", "P,model=a,seed=1")], &["1: 1", "2: 1"]);
    check(&[("1", "P,model=a,seed=1,prompt_hash=x"), ("2", "P,model=a,seed=2,prompt_hash=y")], &["1: 1", "2: 1"]);
}

#[test]
fn a_seed_or_prompt_that_changes_with_each_record_names_no_sample() {
    let two_samples = ["m epoch 1 in m: 2", "m epoch 2 in m: 2"];
    check(&[("m", "P,epoch=1,seed=1 Q,epoch=1,seed=2 P,epoch=2,seed=3 Q,epoch=2,seed=4")], &two_samples);
    check(&[("m", "P,seed=1 P,seed=2 Q,seed=3 Q,seed=4")], &two_samples);
    check(&[("m", "P,prompt_hash=p Q,prompt_hash=q P,prompt_hash=p Q,prompt_hash=q")], &two_samples);
    check(&[("m", "P,seed=1 Q!,seed=2 Q,seed=3")], &["m: 2"]);
    check(&[("$P.json", "P,seed=1"), ("$Q.json", "Q,seed=2")], &["folder: 2"]);
    let files = [("1", "P,model=m,seed=1 Q,model=m,seed=2"), ("2", "P,model=m,seed=3 Q,model=m,seed=4")];
    check(&files, &["1 in m: 2", "2 in m: 2"]);
}

#[test]
fn promptfoo_has_a_series_for_each_prompt_that_it_repeats() {
    let row =
        |(label, id)| json!({ "provider": { "id": "m" }, "prompt": { "label": label }, "id": id, "response": "[]" });
    let rows = ["x", "y"].into_iter().flat_map(|label| [P, P, Q, Q].map(|id| (label, id))).map(row);
    let runs = runs_in(&[file("out.json", rows.collect::<Value>().to_string())]).unwrap();
    let expected = [("x", 1), ("x", 2), ("y", 1), ("y", 2)]
        .map(|(label, epoch)| format!("m prompt {label} epoch {epoch} in m prompt {label}: 2"));
    assert_eq!(described(&runs), expected);
}

#[test]
fn a_name_that_is_repeated_is_a_series() {
    let [one, two] = ["1", "2"].map(|name| [records(name, "P")]);
    let runs = study(&[("m", &one), ("alone", &one), ("m", &two)], Convention::default(), &Fields::default()).unwrap();
    assert_eq!(described(&runs), ["1 in m: 1", "alone: 1", "2 in m: 1"]);
}

#[test]
fn the_first_run_to_want_a_name_keeps_it() {
    let [one, two] = ["1", "2"].map(|name| [records(name, "P,model=a P,model=b")]);
    let inputs = [&one, &two, &two].map(|files| ("", &files[..]));
    let runs = study(&inputs, Convention::default(), &Fields::default()).unwrap();
    assert_eq!(runs.iter().map(|run| &run.name).collect::<Vec<_>>(), ["a", "b", "2/a", "2/b", "2/a (2)", "2/b (2)"]);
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
    let notices = |files| runs_in(&folder(files)).unwrap().iter().map(codes).collect::<Vec<_>>();
    assert_eq!(notices(&[("a", "P"), ("b", "P"), ("errors", "Q!")]), [[Code::SkippedFile]; 2]);
    let in_folders = [("a/output", "P"), ("a/errors", "Q!"), ("b/output", "P"), ("b/errors", "Q!")];
    assert_eq!(notices(&in_folders), [[Code::FailedError]; 2]);
}

/// How many issues a file gives each pair of a dataset with these ids.
fn issues_by_pair(ids: &[&str], files: &[RunFile]) -> Vec<Option<usize>> {
    let pair = |id| json!({ "id": id, "ground_truth_issues": [] }).to_string() + "\n";
    let loaded = from_lines(&ids.iter().map(pair).collect::<String>()).unwrap();
    let run =
        one_run("run", files, &loaded.dataset).unwrap().into_run(&loaded, Convention::default(), &Measured::default());
    run.answers.iter().map(|answer| Some(outcome(answer)?.ok()?.len())).collect()
}

#[test]
fn a_files_name_never_changes_its_score() {
    let list = r#"[{"id": "home", "issues": [$ISSUE]}, {"id": "results", "issues": []}]"#;
    let forms = [
        list.to_owned(),
        format!(r#"{{"results": {list}}}"#),
        r#"{"home": [$ISSUE], "results": []}"#.to_owned(),
        r#"{"results": {"home": [$ISSUE], "results": []}}"#.to_owned(),
        "id\tissues\nhome\t[$ISSUE]\nresults\t[]".to_owned(),
        "{\"id\": \"home\", \"issues\": [$ISSUE]}\noops\n{\"id\": \"results\", \"issues\": []}".to_owned(),
    ];
    for form in forms {
        let packed = file("results.json.gz", gzip(fill(&form).as_bytes()));
        for file in [text_file("other.json", &form), text_file("results.json", &form), packed] {
            assert_eq!(issues_by_pair(&["home", "results"], &[file]), [Some(1), Some(0)], "{form}");
        }
    }
}

#[test]
fn a_pairs_own_file_may_number_its_issues_and_have_folders_in_its_id() {
    let numbered = r#"[{"id": 1, "label": "Icon/Nav", "box_b": $BOX}, {"id": 2, "label": "Icon/Nav", "box_b": $BOX}]"#;
    assert_eq!(issues_by_pair(&["1", "2"], &[text_file("2.json", numbered)]), [None, Some(2)]);
    let files = [text_file("run/app/home.json", "[$ISSUE]"), text_file("run/web/home.json", "[]")];
    assert_eq!(issues_by_pair(&["app/home", "web/home"], &files), [Some(1), Some(0)]);
}

#[test]
fn runs_of_one_name_need_not_be_held_and_get_the_same_names() {
    let (files, fields) = ([records("run.jsonl", "P Q")], Fields::default());
    let (loaded, transport) = crate::dataset::tests::shard("good-snappy");
    let mut one_by_one = Study::new(&loaded, Convention::default(), &fields);
    let names = [(); 3].map(|()| {
        let input = Input { name: "run".to_owned(), given_name: None, files: files.to_vec() };
        pollster::block_on(one_by_one.add(input, &transport, drop)).unwrap();
        one_by_one.take_settled().unwrap().name
    });
    assert_eq!(names, ["run", "run (2)", "run (3)"]);
    let held = study(&[("", &files[..]); 3], Convention::default(), &fields).unwrap();
    assert!(held.iter().map(|run| &run.name).eq(&names));
}
