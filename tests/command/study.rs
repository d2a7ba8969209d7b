//! Series: `NAME=PATH`, their comparison, and `run --samples`.

use serde_json::{Value, json};

use crate::endpoint::{Endpoint, Reply};
use crate::support::Desk;

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|entry| entry["name"].as_str().unwrap()).collect()
}

#[test]
fn the_table_of_a_series() {
    let printed = Desk::new().run("score both=careful.jsonl both=eager.jsonl --dataset demo").exits(0).stdout;
    insta::assert_snapshot!(printed.replace(env!("CARGO_PKG_VERSION"), "VERSION"));
}

#[test]
fn a_file_comes_before_a_name() {
    let desk = Desk::new();
    desk.write("t=0.jsonl", desk.read("eager.jsonl"));
    let report = desk.run("score t=0.jsonl T=0.7=careful.jsonl cold=t=0.jsonl --dataset demo --format json").json();
    assert_eq!(names(&report["runs"]), ["t=0.jsonl", "T=0.7", "cold"]);
    desk.run("score m=absent.jsonl --dataset demo").refuses("error: absent.jsonl");
}

#[test]
fn series_are_compared_in_the_order_of_their_first_samples() {
    let desk = Desk::new();
    desk.write("again.jsonl", desk.read("eager.jsonl"));
    let compare = |rest: &str| {
        desk.run(&format!("compare old=careful.jsonl new=eager.jsonl {rest} --dataset demo --format json"))
    };
    let report = compare("old=again.jsonl --fail-under 0.57").json();
    let comparison = &report["comparison"];
    assert_eq!([&comparison["base_runs"], &comparison["other_runs"]], [&json!(["careful", "again"]), &json!(["new"])]);
    assert_eq!(comparison["known_issue_recall"]["base"], report["series"][0]["mean"]["known_issue_recall"]);
    compare("again.jsonl").refuses("but this is 3: `old`, `new`, `again`");
}

#[test]
fn plain_records_keep_a_series_and_its_figures() {
    let desk = Desk::new();
    let score = |runs: &str, format: &str| desk.run(&format!("score {runs} --dataset demo --format {format}"));
    desk.write("plain.jsonl", score("m=careful.jsonl m=eager.jsonl", "run").exits(0).stdout);
    let [before, after] =
        ["m=careful.jsonl m=eager.jsonl", "plain.jsonl --box-scale 1000"].map(|runs| score(runs, "json").json());
    assert_eq!(after["series"], before["series"]);
}

#[test]
fn samples_are_collected_resumed_and_added_to() {
    let endpoint = Endpoint::start(|call| match call.number {
        3 => Reply::text("[]", "stop"),
        4 => Reply::error(500, "Broken"),
        5 => Reply::text("{\"iss", "length"),
        _ => Reply::right(),
    });
    let desk = Desk::with_pairs(3);
    desk.run(&endpoint.arguments("")).exits(0);
    desk.run(&endpoint.arguments("--samples 3 --concurrency 1 --retries 0"))
        .exits(0)
        .says("for 6 answers; run.jsonl already has 3");
    let report = desk.run(&endpoint.arguments("--samples 3 --retry-failed")).says("for 2 answers").json();
    assert_eq!(names(&report["runs"]), ["m epoch 1", "m epoch 2", "m epoch 3"]);
    assert_eq!(report["series"][0]["found_by"], json!({ "every": 2, "some": 1, "none": 0 }));
    desk.run(&endpoint.arguments("--samples 3")).exits(0).says("Nothing to ask");
}

#[test]
fn the_runner_records_its_convention() {
    let issue = json!([{ "label": "Brand", "bbox_2d": [50, 15, 150, 25] }]).to_string();
    let (desk, endpoint) = (Desk::with_pairs(2), Endpoint::start(move |_| Reply::text(&issue, "stop")));
    let ran = desk.run(&endpoint.arguments("--box-order xyxy --box-scale pixels --box-side b")).scored();
    let scored = desk.run("score run.jsonl --dataset own --format json --strict").scored();
    assert_eq!((&ran["metrics"]["matched_issues"], &scored), (&json!(2), &ran));
    desk.run(&endpoint.arguments("--box-order yxyx")).refuses("whose `box_order` is `xyxy`, not `yxyx`");
}

#[test]
fn two_folders_of_one_model_are_the_two_sides() {
    let desk = Desk::new();
    for (folder, run) in [("old", "careful.jsonl"), ("new", "eager.jsonl")] {
        for seed in [1, 2] {
            let stated = |mut record: Value| {
                (record["model"], record["seed"]) = ("m".into(), seed.into());
                record
            };
            desk.write_lines(&format!("{folder}/{seed}.jsonl"), desk.records(run).into_iter().map(stated));
        }
    }
    let report = desk.run("compare old new --dataset demo --format json").json();
    assert!(
        report["comparison"]["summary"].as_str().unwrap().starts_with("new has 16.0 points more mean recall than old")
    );
}
