use serde_json::json;

use super::{ELSEWHERE, HIT};
use crate::analysis::{Control, Curves, Explanation};
use crate::model::Protocol;
use crate::model::tests::{Case, CaseRow, DEFAULT, issues};
use crate::run::baseline_record;
use crate::score::Scoring;

fn explain(rows: &[CaseRow<'_>]) -> Explanation {
    Explanation::new(&Case::new(rows).score(DEFAULT))
}

#[test]
fn each_relaxed_recall_waives_one_condition() {
    let mut rows: Vec<CaseRow<'_>> = vec![("p", &[HIT], &[HIT]), ("p", &[HIT], &["font A=0.1,0.2"])];
    rows.extend([("p", &[HIT][..], &["font B=0.1,0.2"][..]); 1]);
    rows.extend([("p", &[HIT][..], &["nav A=0.1,0.2"][..]); 2]);
    rows.extend([("p", &[HIT][..], &["nav B=0.29,0.2"][..]); 3]);
    let expected = [("Tags ignored", Some(0.25)), ("Sides ignored", Some(0.375)), ("Any overlap", Some(0.5))];
    assert_eq!(explain(&rows).relaxed_recalls().map(|(waiver, recall)| (waiver.label(), recall)), expected);
}

#[test]
fn confusion_counts_the_tags_given_at_a_known_place() {
    let explanation = explain(&[
        ("a", &[HIT], &["nav color B=0.1,0.2"]),
        ("b", &[HIT], &["font color B=0.1,0.2"]),
        ("c", &["nav font B=0.1,0.2"], &["font B=0.1,0.2"]),
        ("d", &[HIT], &["font B=0.7,0.2"]),
    ]);
    assert_eq!(
        json!(explanation.tag_confusion),
        json!({"nav": {"nav": 1, "color": 1, "font": 2}, "font": {"font": 1}})
    );
}

#[test]
fn a_run_that_never_looks_is_no_better_than_chance() {
    let blind = explain(&[("a", &[HIT], &[HIT]), ("b", &[ELSEWHERE], &[HIT]), ("c", &[], &[HIT])]);
    assert_eq!(blind.chance_recall, Some(0.5));
    assert_eq!(explain(&[("a", &[], &[HIT])]).chance_recall, None);
}

#[test]
fn chance_deals_the_answers_among_all_pairs() {
    // Each answer fits one pair of four, controls and unanswered pairs included.
    let rows: &[CaseRow<'_>] =
        &[("a", &[HIT], &[HIT]), ("b", &[ELSEWHERE], &[ELSEWHERE]), ("c", &[], &[]), ("d", &[], &["missing"])];
    let chance = explain(rows).chance_recall.unwrap();
    assert!((chance - 0.25).abs() < 0.07, "{chance}");
}

#[test]
fn each_curve_moves_one_setting() {
    let case = Case::new(&[
        ("a", &[HIT, ELSEWHERE], &["nav B=0.7,0.1 @0.3", "font B=0.4,0.1 @0.6", "nav B=0.1,0.2 @0.9"]),
        ("b", &[], &["nav B=0.1,0.2 @0.6"]),
        ("c", &[], &["nav B=0.1,0.2 @0"]),
    ]);
    let Curves { iou, confidence, top_k } = Curves::new(&case.score(DEFAULT));
    let recall = [0, 10, 11, 20].map(|step| (iou[step].at, iou[step].known_issue_recall.unwrap()));
    assert_eq!(recall, [(0.0, 1.0), (0.5, 1.0), (0.55, 0.5), (1.0, 0.5)]);
    let recall = [0, 1, 2, 9].map(|step| (top_k[step].at, top_k[step].known_issue_recall.unwrap()));
    assert_eq!(recall, [(1.0, 0.5), (2.0, 0.5), (3.0, 1.0), (10.0, 1.0)]);
    let table = [
        (0, 0.0, [Some(1.0), Some(0.4), Some(1.0)]),
        (6, 0.3, [Some(1.0), Some(0.5), Some(0.5)]),
        (7, 0.35, [Some(0.5), Some(1.0 / 3.0), Some(0.5)]),
        (18, 0.9, [Some(0.5), Some(1.0), Some(0.0)]),
        (20, 1.0, [Some(0.0), None, Some(0.0)]),
    ];
    for (step, at, expected) in table {
        let point = &confidence[step];
        assert_eq!(
            (point.at, [point.known_issue_recall, point.diagnostic_precision, point.control_flag_rate]),
            (at, expected)
        );
    }

    let strict = Curves::new(&case.score(Protocol { iou: 0.8, min_confidence: Some(0.95), ..DEFAULT }));
    assert_eq!((strict.iou[0].known_issue_recall, strict.confidence[0].known_issue_recall), (Some(0.0), Some(0.5)));
}

#[test]
fn the_controls_claim_every_tag_on_both_sides() {
    let known = &["nav A=0.76,0.9,0.2,0.1", "nav font B=0,0,1,0.5", "font B=0.3,0.3,0.01,0.01"];
    let Case { dataset, .. } = Case::new(&[("a", known, &[]), ("b", &[], &[])]);
    for (control, expected) in
        [(Control::Empty, [0; 4]), (Control::FullScreen, [2, 4, 1, 1]), (Control::Grid, [64, 128, 1, 1])]
    {
        let run = control.run(&dataset);
        let total = Scoring::new(&dataset, &run, DEFAULT).total();
        assert_eq!([total.predicted, total.predicted_tags, total.matched, total.flagged_controls], expected);
        assert_eq!(run.baseline, Some(control.to_string()));
    }
    let grid = Control::Grid.run(&dataset);
    let cells = grid.answers[0].issues();
    let corners = issues(&[
        "nav font A=0,0,0.25,0.125 B=0,0,0.25,0.125",
        "nav font A=0.75,0.875,0.25,0.125 B=0.75,0.875,0.25,0.125",
    ]);
    assert_eq!([&cells[0], &cells[31]], [&corners[0], &corners[1]]);
}

#[test]
fn a_baseline_is_written_as_a_plain_record() {
    let record: serde_json::Value =
        baseline_record("grid", "a", Ok(&issues(&["Icon/Nav B=0,0,1,0.5"])), None).parse().unwrap();
    let issue = json!({"labels": ["Icon/Nav"], "box_a": null, "box_b": {"x": 0.0, "y": 0.0, "w": 1.0, "h": 0.5}, "confidence": null});
    assert_eq!(record, json!({"id": "a", "issues": [issue], "scry_eval_baseline": "grid"}));
}
