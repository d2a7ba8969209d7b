//! `run`: its file, across kills, retries, pilots and releases.

use std::process::Stdio;

use image::ImageFormat;
use serde_json::json;

use crate::endpoint::{Endpoint, Reply};
use crate::support::{Desk, screenshot};

fn ids(desk: &Desk) -> Vec<String> {
    desk.records("run.jsonl").iter().map(|record| record["id"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_killed_run_resumes_and_a_second_process_is_kept_out() {
    let endpoint = Endpoint::right_after(5, |call| if call.number < 3 { Reply::right() } else { Reply::Silence });
    let desk = Desk::with_pairs(7);
    let mut first = desk.command(&endpoint.arguments("--concurrency 2")).stderr(Stdio::null()).spawn().unwrap();
    endpoint.await_calls(5);
    let second = desk.run(&endpoint.arguments(""));
    first.kill().unwrap();
    first.wait().unwrap();
    second.refuses("another `scry-eval run` is writing to it");

    let kept = desk.read("run.jsonl");
    let run = desk.run(&endpoint.arguments("")).says("already has 3 pairs").scored();
    assert_eq!(run["metrics"]["matched_issues"], 7);
    assert!(desk.read("run.jsonl").starts_with(&kept));
    desk.run(&endpoint.arguments("")).exits(0).says("Nothing to ask");
    assert_eq!((endpoint.calls().len(), ids(&desk).len()), (9, 7));
}

#[test]
fn a_line_cut_anywhere_costs_only_itself() {
    let (desk, endpoint) = (Desk::with_pairs(2), Endpoint::right());
    desk.run(&endpoint.arguments("")).exits(0);
    let whole = desk.read("run.jsonl");
    let second = whole.find('\n').unwrap() + 1;
    for (end, missing) in [(4, 2), (second - 2, 2), (second - 1, 1), (second + 1, 1), (second + 90, 1)] {
        let before = endpoint.calls().len();
        desk.write("run.jsonl", &whole[..end]);
        let run = desk.run(&endpoint.arguments("")).scored();
        assert_eq!((&run["coverage"]["answered"], &run["notices"]), (&json!(2), &json!([])), "cut at {end}");
        assert_eq!((endpoint.calls().len() - before, ids(&desk).len()), (missing, 2), "cut at {end}");
    }
}

#[test]
fn errors_are_asked_again_spoilt_answers_on_request_and_refusals_never() {
    let endpoint = Endpoint::right_after(5, |call| match call.number {
        0 => Reply::right(),
        1 => Reply::error(500, "Broken"),
        2 => Reply::text(r#"{"issues": [{"labels": ["Br"#, "length"),
        3 => Reply::text("They look alike.", "stop"),
        _ => Reply::message(&json!({ "content": null, "refusal": "I cannot help" }), "stop"),
    });
    let desk = Desk::with_pairs(5);
    let finished = desk.run(&endpoint.arguments("--concurrency 1 --retries 0")).says("1 pair met an error");
    let run = finished.says("failed_refusal").says("failed_truncated").says("failed_no_json").scored();
    assert_eq!(run["metrics"]["known_issue_recall"], 0.2);
    let first_answers = desk.read("run.jsonl");

    desk.run(&endpoint.arguments("")).exits(0);
    assert_eq!(ids(&desk)[5..], ["shop__2"]);
    let run = desk.run(&endpoint.arguments("--retry-failed --max-tokens 9000 --concurrency 1")).scored();
    assert_eq!(ids(&desk)[6..], ["shop__3", "shop__4"]);
    assert_eq!(run["metrics"]["known_issue_recall"], 0.8);
    assert!(desk.read("run.jsonl").starts_with(&first_answers));
}

#[test]
fn another_model_prompt_or_dataset_is_not_mixed_in() {
    let (desk, endpoint) = (Desk::with_pairs(3), Endpoint::right());
    desk.run(&endpoint.arguments("--limit 1")).exits(0);
    // Even a cut line stays, since the file is another run's.
    let before = desk.read("run.jsonl") + r#"{"format":1,"id":"sho"#;
    desk.write("run.jsonl", &before);
    desk.write("prompt.txt", "Find defects.");
    desk.run(&endpoint.arguments("").replace("--model m", "--model other")).refuses("the model `m`, not `other`");
    desk.run(&endpoint.arguments("--prompt prompt.txt")).refuses("another prompt");
    desk.own_pairs(&["bank__1"]);
    desk.run(&endpoint.arguments("")).refuses("another dataset");
    assert_eq!((desk.read("run.jsonl"), endpoint.calls().len()), (before, 1));
}

#[test]
fn answers_from_another_server_or_with_other_settings_are_not_mixed_in() {
    let (desk, endpoint, other) = (Desk::with_pairs(2), Endpoint::right(), Endpoint::right());
    let first = r#"--extra {"seed":1,"temperature":1}"#;
    desk.run(&endpoint.arguments(&format!("{first} --limit 1"))).exits(0);
    let before = desk.read("run.jsonl");
    for (arguments, options) in [
        (endpoint.arguments(r#"--extra {"seed":2,"temperature":1}"#), "--extra"),
        (endpoint.arguments(&format!("{first} --schema")), "--schema"),
        (endpoint.arguments(&format!("{first} --max-side 100")), "--max-side"),
        (other.arguments(first), "--base-url"),
    ] {
        desk.run(&arguments).refuses(options);
    }
    assert_eq!(desk.read("run.jsonl"), before);
    desk.run(&endpoint.arguments(r#"--extra {"temperature":1,"seed":1} --max-tokens 9"#)).exits(0);
}

#[test]
fn a_server_that_gave_only_errors_can_be_replaced() {
    let (desk, broken) = (Desk::with_pairs(2), Endpoint::start(|_| Reply::error(400, "No")));
    desk.run(&broken.arguments("--schema")).refuses("every request met an error");
    desk.run(&Endpoint::right().arguments("")).exits(0);
}

#[test]
fn a_mistaken_box_scale_can_be_undone_as_the_messages_say() {
    let (desk, endpoint) = (Desk::with_pairs(3), Endpoint::right());
    desk.run(&endpoint.arguments("--box-scale 1000 --limit 2")).refuses("`--box-scale 1`").says("--restate-boxes");
    let matches = |arguments: &str| desk.run(arguments).scored()["metrics"]["matched_issues"].clone();
    assert_eq!(matches("score run.jsonl --dataset own --format json --box-scale 1"), 2);
    desk.run(&endpoint.arguments("--box-scale 1")).refuses("add --restate-boxes");
    assert_eq!(matches(&endpoint.arguments("--box-scale 1 --restate-boxes")), 3);
    assert_eq!(matches("score run.jsonl --dataset own --format json"), 3);
    assert_eq!(endpoint.calls().len(), 3);
}

#[test]
fn a_foreign_file_is_left_alone() {
    let (desk, endpoint) = (Desk::with_pairs(1), Endpoint::right());
    let cases = [
        ("my notes", "not written by `scry-eval run`"),
        ("{\"id\": \"shop__1\", \"issues\": []}\n", "not written by `scry-eval run`"),
        ("{\n  \"format\": 1,\n  \"runs\": []\n}", "not written by `scry-eval run`"),
        ("{\"format\":2,\"id\":\"shop__1\"}\n", "needs a newer scry-eval"),
    ];
    for (content, words) in cases {
        desk.write("run.jsonl", content);
        desk.run(&endpoint.arguments("")).refuses(words);
        assert_eq!(desk.read("run.jsonl"), content);
    }
    desk.run(&endpoint.arguments("").replace("run.jsonl", "own")).refuses("--out must be a file");
    assert!(endpoint.calls().is_empty());
}

#[test]
fn a_pilot_spreads_over_the_apps_is_labelled_and_grows() {
    let (desk, endpoint) = (Desk::new(), Endpoint::right());
    desk.own_pairs(&["bank__1", "bank__2", "bank__3", "bank__4", "maps__1", "maps__2", "shop__1"]);
    let pilot = desk.run(&endpoint.arguments("--limit 3 --concurrency 1")).says("a pilot on 3 of 7 pairs").scored();
    assert_eq!([&pilot["metrics"]["known_issues"], &pilot["metrics"]["matched_issues"]], [3, 3]);
    assert!(pilot["comparable_reason"].as_str().unwrap().contains("answered pairs only"));
    // Pinned, because a pilot begun with one release must grow with the next.
    assert_eq!(ids(&desk), ["bank__4", "maps__2", "shop__1"]);

    desk.run(&endpoint.arguments("--limit 5")).exits(0).says("a pilot on 5 of 7 pairs");
    assert_eq!(endpoint.calls().len(), 5);
    assert_eq!(desk.run(&endpoint.arguments("--limit 99")).json()["protocol"]["answered_only"], false);
    assert_eq!(endpoint.calls().len(), 7);
}

/// Users hold files like this one, so it is never edited.
#[test]
fn a_file_of_format_1_scores_and_resumes() {
    let (desk, endpoint) = (Desk::with_pairs(8), Endpoint::right());
    desk.write("run.jsonl", include_str!("fixtures/format-1.jsonl"));
    desk.write("prompt.txt", "List the defects of B. Tags:\n{tags}\n");
    let run = desk.run("score run.jsonl --dataset own --format json").scored();
    assert_eq!(run["coverage"], json!({ "answered": 3, "failed": 4, "missing": 1, "unknown_ids": 0 }));
    assert_eq!(run["metrics"]["matched_issues"], 2);

    let finished = desk.run(&endpoint.arguments("--prompt prompt.txt --concurrency 1"));
    assert_eq!(finished.scored()["metrics"]["matched_issues"], 4);
    assert_eq!(ids(&desk)[8..], ["shop__8", "shop__3"]);
}

#[test]
fn a_pair_whose_screenshot_was_taken_again_is_asked_again_once() {
    let (desk, endpoint) = (Desk::new(), Endpoint::right());
    let shot = |name: &str, width| desk.write(&format!("own/{name}.png"), screenshot(ImageFormat::Png, width, false));
    for name in ["a/x", "b/x", "a/y", "b/y"] {
        shot(name, 40);
    }
    desk.run(&endpoint.arguments("")).exits(0);
    shot("b/y", 400);
    desk.run(&endpoint.arguments("")).exits(0).says("the screenshots have changed since 1 earlier answer");
    desk.run(&endpoint.arguments("")).exits(0).says("Nothing to ask");
    assert_eq!(ids(&desk)[2..], ["y"]);
}
