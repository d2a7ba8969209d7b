//! `score` and `compare`.

use serde_json::json;

use crate::support::{Desk, finish, known_issue};

/// The version would otherwise change every snapshot at each release.
fn printed(arguments: &str) -> String {
    Desk::new().run(arguments).exits(0).stdout.replace(env!("CARGO_PKG_VERSION"), "VERSION")
}

#[test]
fn the_table_of_one_run() {
    insta::assert_snapshot!(printed("score careful.jsonl --dataset demo"));
}

#[test]
fn the_table_of_two_runs_explained() {
    insta::assert_snapshot!(printed("score careful.jsonl eager.jsonl --dataset demo --explain"));
}

#[test]
fn the_table_of_a_comparison() {
    insta::assert_snapshot!(printed("compare careful.jsonl eager.jsonl --dataset demo"));
}

#[test]
fn every_format_carries_the_runs_and_the_fingerprint() {
    let desk = Desk::new();
    let report = desk.run("score careful.jsonl --dataset demo --format json").json();
    assert_eq!(report["runs"][0]["metrics"]["known_issue_recall"], 14.0 / 25.0);
    let fingerprint = report["dataset"]["fingerprint"].as_str().unwrap();
    let marks = [
        ("table", "56.0%"),
        ("json", "\"matched_issues\": 14"),
        ("markdown", "| 56.0% |"),
        ("latex", "{56.0}"),
        ("csv", "quillmint__1,"),
        ("csv-issues", "The balance is light instead of bold."),
    ];
    for command in ["score", "compare"] {
        for (format, mark) in marks {
            let arguments = format!("{command} careful.jsonl eager.jsonl --dataset demo --format {format}");
            let output = desk.run(&arguments).exits(0).stdout;
            for part in [mark, fingerprint, "careful", "eager"] {
                assert!(output.contains(part), "{arguments} lacks {part}:\n{output}");
            }
        }
    }
}

#[test]
fn runs_scored_in_turns_give_the_rows_of_runs_scored_together_or_none() {
    let desk = Desk::new();
    desk.write_lines("part.jsonl", desk.records("eager.jsonl").into_iter().skip(2));
    desk.write("empty.jsonl", "");
    for format in ["csv", "csv-issues", "retry-ids"] {
        let run = |command: &str| desk.run(&format!("{command} --dataset demo --format {format}"));
        let [in_turns, together] =
            ["score", "compare"].map(|command| run(&format!("{command} part.jsonl careful.jsonl")).exits(0).stdout);
        assert!(!together.is_empty() && in_turns == together, "{format}");
        run("score part.jsonl empty.jsonl").refuses("no predictions were found");
    }
}

#[test]
fn a_comparison_is_other_minus_base() {
    let report = Desk::new().run("compare careful.jsonl eager.jsonl --dataset demo --format json").json();
    let [base, other] = [0, 1].map(|run| report["runs"][run]["metrics"]["known_issue_recall"].as_f64().unwrap());
    let difference = report["comparison"]["known_issue_recall"]["difference"].as_f64().unwrap();
    assert!(other > base && (difference - (other - base)).abs() < 1e-9);
}

#[test]
fn standard_input_and_a_folder_score_as_the_file_does() {
    let desk = Desk::new();
    for record in desk.records("careful.jsonl") {
        desk.write(&format!("answers/{}.json", record["id"].as_str().unwrap()), record["issues"].to_string());
    }
    let score = |run: &str, input: &str| {
        finish(desk.command(&format!("score {run} --dataset demo --format json")), input).scored()
    };
    let file = score("careful.jsonl", "");
    for (run, name) in [(score("-", &desk.read("careful.jsonl")), "stdin"), (score("answers", ""), "answers")] {
        assert_eq!((&run["name"], &run["metrics"]), (&json!(name), &file["metrics"]));
    }
}

#[test]
fn runs_with_one_file_name_are_told_apart() {
    let desk = Desk::new();
    desk.write("old/careful.jsonl", desk.read("eager.jsonl"));
    let report = desk.run("score careful.jsonl old/careful.jsonl --dataset demo --format json").json();
    assert_eq!([0, 1].map(|run| &report["runs"][run]["name"]), ["careful.jsonl", "old/careful.jsonl"]);
}

#[test]
fn the_rules_reach_the_report() {
    let rules = "--iou 0.5 --matcher greedy-iou --min-confidence 0.9 --answered-only";
    let report = Desk::new().run(&format!("score careful.jsonl --dataset demo --format json {rules}")).json();
    let expected =
        json!({ "iou": 0.5, "matcher": "greedy-iou", "min_confidence": 0.9, "answered_only": true, "part": null });
    assert_eq!(report["protocol"], expected);
    assert!(report["runs"][0]["metrics"]["matched_issues"].as_u64().unwrap() < 14);
}

#[test]
fn fail_under_holds_every_run_but_a_comparisons_base() {
    let desk = Desk::new();
    desk.run("score careful.jsonl --dataset demo --fail-under 0.56").exits(0);
    let failed = desk.run("score eager.jsonl careful.jsonl --dataset demo --fail-under 0.57").exits(1);
    assert!(failed.says("careful has recall 56.0%, under --fail-under 0.57").stdout.contains("56.0%"));
    desk.run("compare careful.jsonl eager.jsonl --dataset demo --fail-under 0.57").exits(0);
    desk.run("compare eager.jsonl careful.jsonl --dataset demo --fail-under 0.57").exits(1);
}

#[test]
fn notices_go_to_standard_error_and_fail_only_under_strict() {
    let desk = Desk::with_pairs(2);
    let answer = |id| json!({ "id": id, "issues": [known_issue()] });
    desk.write_lines("whole.jsonl", [answer("shop__1"), answer("shop__2")]);
    desk.write_lines("half.jsonl", [answer("shop__1")]);
    assert_eq!(desk.run("score whole.jsonl --dataset own --strict").exits(0).stderr, "");
    let retry = desk.run("score half.jsonl --dataset own --format retry-ids").exits(0).says("notice[missing_pair]");
    assert_eq!(retry.stdout, "shop__2\n");
    desk.run("score half.jsonl --dataset own --strict").exits(1).says("--strict allows none");
}

#[test]
fn odd_confidences_are_noticed_only_where_confidence_is_used() {
    let desk = Desk::with_pairs(1);
    let confidences = json!([0, "0.5", 1, null, "", "NaN", 85, "low", -0.2, "85%", true]);
    let issue = |confidence| json!({ "labels": ["Brand"], "box_b": known_issue()["box_b"], "confidence": confidence });
    let issues: Vec<_> = confidences.as_array().unwrap().iter().map(issue).collect();
    desk.write_lines("run.jsonl", [json!({ "id": "shop__1", "issues": issues })]);
    let score = |flags: &str| desk.run(&format!("score run.jsonl --dataset own --format json {flags}"));
    for flags in ["", "--min-confidence 0", "--matcher greedy-iou"] {
        assert_eq!(score(flags).scored()["notices"], json!([]), "{flags}");
    }
    score("--min-confidence 0.5").refuses("no score under a confidence cutoff");
    assert_eq!(score("--explain").scored()["explanation"]["curves"]["confidence"], json!([]));
    for flags in ["--matcher greedy-confidence", "--explain"] {
        let run = score(flags).says("notice[odd_confidence] run: 4 issues with a confidence").scored();
        let details = [0, 1].map(|example| &run["notices"][0]["examples"][example]["detail"]);
        assert_eq!(details, ["issue 7 has the confidence 85", "issue 8 has the confidence `low`"]);
    }
}

#[test]
fn what_cannot_be_scored_exits_with_2_and_says_why() {
    let desk = Desk::with_pairs(1);
    desk.write("empty.jsonl", "");
    let cases = [
        ("score absent.jsonl --dataset demo", "absent.jsonl"),
        ("score careful.jsonl --dataset absent", "absent"),
        ("score empty.jsonl --dataset demo", "no predictions were found"),
        ("score careful.jsonl --dataset own", "none of its ids is in the dataset"),
        ("score own/shots/a.png --dataset demo", "this is an image"),
        ("score careful.jsonl --dataset demo --fail-under 40", "a fraction from 0 to 1"),
        ("score careful.jsonl --dataset demo --iou NaN", "a fraction from 0 to 1"),
        ("score careful.jsonl --dataset demo --min-confidence inf", "must be a number"),
        ("compare careful.jsonl --dataset demo", "a comparison needs two runs or series"),
    ];
    for (arguments, words) in cases {
        desk.run(arguments).refuses(words);
    }
}

#[test]
fn pixel_boxes_match_only_once_converted() {
    let desk = Desk::with_pairs(1);
    let issue = json!({ "labels": ["Brand"], "box_b": [50, 15, 150, 25] });
    desk.write_lines("pixels.jsonl", [json!({ "id": "shop__1", "issues": [issue] })]);
    let score = |flags: &str| desk.run(&format!("score pixels.jsonl --dataset own --format json --iou 1 {flags}"));
    score("").refuses("`--box-scale pixels`");
    assert_eq!(score("--box-scale 1").says("notice[box_scale]").scored()["metrics"]["matched_issues"], 0);
    let converted = score("--box-scale pixels --box-order xyxy").says("measuring the screenshots");
    assert_eq!(converted.scored()["metrics"]["matched_issues"], 1);
}

#[test]
fn users_text_cannot_steer_the_terminal() {
    const ESCAPES: &str = "\u{1b}[2J\u{7}\u{9b}31m\r\u{202e}";
    let desk = Desk::new();
    let issue = |tag: &str| json!({ "labels": [format!("{tag}{ESCAPES}")], "box_b": known_issue()["box_b"] });
    let id = |name: &str| format!("{name}{ESCAPES}x");
    let pairs = ["one", "two", "three"].map(|name| json!({ "id": id(name), "ground_truth_issues": [issue("Known")] }));
    desk.write_lines("pairs.jsonl", pairs);
    let answers = [
        json!({ "id": id("one"), "issues": [issue("Invented")] }),
        json!({ "id": id("two"), "error": id("error") }),
        json!({ "id": id("stranger"), "issues": [] }),
    ];
    desk.write_lines("run.jsonl", answers);
    let commands = [
        "score run.jsonl --dataset pairs.jsonl --explain",
        "compare run.jsonl run.jsonl --dataset pairs.jsonl",
        "score run.jsonl --dataset pairs.jsonl --format retry-ids",
        "score run.jsonl --dataset demo",
    ];
    for arguments in commands {
        let finished = desk.run(arguments);
        let shown = finished.stdout + &finished.stderr;
        assert!(shown.contains("[2J"), "{arguments} shows none of the text");
        assert!(!shown.contains(|c: char| c != '\n' && c.is_control() || c == '\u{202e}'), "{arguments}: {shown:?}");
    }
}

#[test]
fn a_part_of_the_shards_cannot_pass_a_gate() {
    let desk = Desk::new();
    desk.write_lines(
        "own/test-00000-of-00016.jsonl",
        [json!({ "id": "x", "ground_truth_issues": [crate::support::known_issue()] })],
    );
    desk.write_lines("run.jsonl", [json!({ "id": "x", "issues": [crate::support::known_issue()] })]);
    desk.run("score run.jsonl --dataset own --fail-under 0.1").exits(1).says("cannot pass");
}

#[test]
fn a_run_that_does_not_look_at_the_screens_is_not_ranked() {
    let desk = Desk::new();
    let cell = |at: u32| json!({ "labels": ["Brand"], "box_b": { "x": f64::from(at % 5) / 5.0, "y": f64::from(at / 5) / 5.0, "w": 0.2, "h": 0.2 } });
    desk.write_lines("own.jsonl", (0..25).map(|at| json!({ "id": at, "ground_truth_issues": [cell(at)] })));
    desk.write_lines(
        "blind.jsonl",
        (0..25).map(|at| json!({ "id": at, "issues": (0..20).map(cell).collect::<Vec<_>>() })),
    );
    desk.write_lines("seeing.jsonl", (0..25).map(|at| json!({ "id": at, "issues": [cell(at.min(7))] })));
    let blind = desk.run("score blind.jsonl --dataset own.jsonl --format json").says("no_better_than_chance").scored();
    assert!(blind["comparable_reason"].as_str().unwrap().contains("not ranked"));
    desk.run("score seeing.jsonl --dataset own.jsonl --strict").exits(0);
}
