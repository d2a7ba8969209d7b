//! The public Rust API, as another crate sees it.

use scry_eval::{BoxOrder, BoxScale, Export, Matcher, Options, compare, compare_runs, score, score_runs};
use serde_json::{Value, json};

const DEMO: &[u8] = include_bytes!("../www/demo/annotations.jsonl");
const CAREFUL: &[u8] = include_bytes!("../www/demo/runs/careful.jsonl");
const EAGER: &[u8] = include_bytes!("../www/demo/runs/eager.jsonl");
const SHARD: &[u8] = include_bytes!("fixtures/parquet/good-zstd.parquet");
const LINES: &[u8] = include_bytes!("fixtures/parquet/annotations.jsonl");

fn parsed(report: &scry_eval::Report) -> Value {
    serde_json::from_str(&report.to_json()).unwrap()
}

#[test]
fn the_getters_give_the_reports_figures() {
    let report = score(&[DEMO], CAREFUL, &Options::default()).unwrap();
    let run = &parsed(&report)["runs"][0];
    let metrics = ["known_issue_recall", "diagnostic_precision", "issue_f1"].map(|key| run["metrics"][key].as_f64());
    assert_eq!([report.recall(), report.precision(), report.f1()], metrics);
    assert!(report.recall() > Some(0.0));
    assert_eq!(json!(report.recall_interval().unwrap()), run["intervals"]["known_issue_recall"]);
    assert_eq!(report.recall_difference(), None);
}

#[test]
fn compare_is_other_minus_base_under_the_options() {
    let mut options = Options::default();
    (options.iou, options.matcher, options.name) = (0.3, Matcher::GreedyIou, Some("eager".into()));
    let [base, other] = [CAREFUL, EAGER].map(|run| score(&[DEMO], run, &options).unwrap().recall().unwrap());
    let report = compare(&[DEMO], CAREFUL, EAGER, &options).unwrap();
    assert_ne!(base, other);
    assert_eq!((report.recall(), report.recall_difference()), (Some(other), Some(other - base)));
    let Value::Object(json) = parsed(&report) else { panic!("a report is an object") };
    assert_eq!([&json["comparison"]["base"], &json["comparison"]["other"]], ["base", "eager"]);
    assert_eq!([&json["protocol"]["iou"], &json["protocol"]["matcher"]], [&json!(0.3), &json!("greedy-iou")]);
}

#[test]
fn a_shard_and_its_annotations_give_one_report() {
    let run = r#"{"id": "alpha-notes__1", "issues": []}"#;
    let [shard, lines] = [SHARD, LINES].map(|dataset| score(&[dataset], run, &Options::default()).unwrap());
    assert_eq!(shard, lines);
    assert_eq!(shard.notices().next(), Some("5 pairs not in the run."));
}

#[test]
fn bad_input_is_an_error_that_says_why() {
    #[track_caller]
    fn check(dataset: &[&[u8]], run: &[u8], change: fn(&mut Options), expected: &str) {
        let mut options = Options::default();
        change(&mut options);
        let said = score(dataset, run, &options).unwrap_err().to_string();
        assert!(said.contains(expected), "{said}");
    }
    check(&[DEMO], CAREFUL, |options| options.iou = 10.0, "from 0 to 1");
    check(&[DEMO], CAREFUL, |options| options.box_scale = Some(BoxScale::Pixels), "not among the bytes given");
    check(&[DEMO], b"", |_| {}, "run: ");
    check(&[], CAREFUL, |_| {}, "dataset: no parquet shard");
    check(&[SHARD, &SHARD[..100]], CAREFUL, |_| {}, "dataset[1].parquet: ");
    check(&[SHARD, SHARD], CAREFUL, |_| {}, "is repeated");
}

#[test]
fn runs_with_one_name_are_a_series() {
    let mut options = Options::default();
    let [careful, eager] = [CAREFUL, EAGER].map(|run| score(&[DEMO], run, &options).unwrap().recall().unwrap());
    options.export = Some(Export::Markdown);
    let report = score_runs(&[DEMO], &[("m", CAREFUL), ("m", EAGER)], &options).unwrap();
    assert!((report.recall().unwrap() - careful.midpoint(eager)).abs() < 1e-12);
    assert!(report.exported().unwrap().contains("mean of 2 samples"));
    let compared = compare_runs(&[DEMO], &[("base", CAREFUL), ("m", CAREFUL), ("m", EAGER)], &options).unwrap();
    assert!((compared.recall_difference().unwrap() - (eager - careful) / 2.0).abs() < 1e-12);
    assert!(score_runs(&[DEMO], &[("", CAREFUL); 0], &options).is_err());
}

#[test]
fn fields_and_a_stated_order_reach_the_reader() {
    let run = r#"{"doc": {"id": "alpha-notes__1"}, "said": [{"label": "Icon/Nav", "box_b": [0.1, 0.9, 0.12, 0.07]}]}"#;
    let mut options = Options::default();
    (options.id_field, options.answer_field) = (Some("doc.id".into()), Some("said".into()));
    assert_eq!(score(&[LINES], run, &options).unwrap().notices().count(), 2);
    options.box_order = Some(BoxOrder::Xywh);
    assert_eq!(score(&[LINES], run, &options).unwrap().notices().count(), 1);
}
