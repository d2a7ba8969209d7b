//! `baseline`.

use image::ImageFormat::{Jpeg, Png, WebP};
use serde_json::json;

use crate::support::{Desk, known_issue, records, screenshot};

#[test]
fn each_control_scores_as_the_explanation_says_it_does() {
    let desk = Desk::new();
    let report = desk.run("score careful.jsonl --dataset demo --explain --format json").json();
    for (index, (name, issues)) in [("empty", 0), ("full-screen", 12), ("grid", 12 * 32)].into_iter().enumerate() {
        desk.write("run.jsonl", desk.run(&format!("baseline {name} --dataset demo")).exits(0).stdout);
        let run = desk.run("score run.jsonl --dataset demo --format json").scored();
        assert_eq!((&run["baseline"], &run["metrics"]["predicted_issues"]), (&json!(name), &json!(issues)));
        assert_eq!(run["metrics"], report["static_controls"][index]["metrics"]);
    }
}

#[test]
fn pixel_diff_finds_the_change_in_any_format_and_size() {
    let desk = Desk::with_pairs(1);
    for (a, b, width) in [(Png, Jpeg, 200), (Jpeg, WebP, 400), (WebP, Png, 600)] {
        desk.write("own/shots/a.png", screenshot(a, 400, false));
        desk.write("own/shots/b.png", screenshot(b, width, true));
        desk.write("run.jsonl", desk.run("baseline pixel-diff --dataset own").exits(0).stdout);
        let metrics = &desk.run("score run.jsonl --dataset own --iou 0.8 --format json").scored()["metrics"];
        assert_eq!([&metrics["predicted_issues"], &metrics["matched_issues"]], [1, 1], "{a:?} and {b:?}");
    }
    assert!(desk.run("score run.jsonl --dataset own").stdout.contains("measures location only"));
}

#[test]
fn pixel_diff_sees_nothing_in_one_screen_saved_two_ways() {
    let desk = Desk::with_pairs(1);
    desk.write("own/shots/a.png", screenshot(Png, 200, true));
    assert_eq!(desk.run("baseline pixel-diff --dataset own").json()["issues"], json!([]));
}

#[test]
fn pixel_diff_reads_only_the_tags_of_the_annotations() {
    let desk = Desk::with_pairs(2);
    let before = desk.run("baseline pixel-diff --dataset own").exits(0).stdout;
    let mut pairs = desk.records("own/pairs.jsonl");
    pairs[0]["ground_truth_issues"] = json!([]);
    pairs[1]["ground_truth_issues"] = json!([known_issue(), { "labels": ["Brand"], "box_a": [0, 0, 1, 1] }]);
    desk.write_lines("own/pairs.jsonl", pairs);
    assert_eq!(desk.run("baseline pixel-diff --dataset own").exits(0).stdout, before);
}

#[test]
fn a_screenshot_that_cannot_be_decoded_costs_only_its_pair() {
    let desk = Desk::with_pairs(4);
    desk.write("own/cut.png", &screenshot(Png, 200, true)[..60]);
    // The frame header is made to claim 30,000 pixels each way.
    let mut huge = screenshot(Jpeg, 200, true);
    let frame = huge.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    huge[frame + 5..frame + 9].copy_from_slice(&[0x75, 0x30, 0x75, 0x30]);
    desk.write("own/huge.jpg", huge);
    let mut pairs = desk.records("own/pairs.jsonl");
    for (pair, name) in pairs.iter_mut().zip(["cut.png", "huge.jpg", "absent.png"]) {
        pair["image_b"] = json!(name);
    }
    desk.write_lines("own/pairs.jsonl", pairs);
    let run = records(&desk.run("baseline pixel-diff --dataset own").exits(0).says("is written as failed").stdout);
    for (record, words) in run.iter().zip(["not a readable", "over the limit", "absent.png"]) {
        assert!(record["error"].as_str().unwrap().contains(words), "{record}");
    }
    assert_eq!(run[3]["issues"].as_array().unwrap().len(), 1);
}
