use serde_json::{Value, json};

use super::{FONT, NAV, ROWS};
use crate::model::Protocol;
use crate::model::tests::{Case, DEFAULT, run};
use crate::report::{Filter, PairRow, list_pairs};
use crate::score::Scoring;

/// `runs` is how many are loaded: the model, then one to set it against.
#[track_caller]
fn check(runs: usize, filter: Value, expected: &str) {
    let case = Case::new(ROWS);
    let base = run("base", [&[FONT][..], &[NAV], &[], &[], &[], &[]]);
    let scorings = [case.score(DEFAULT), Scoring::new(&case.dataset, &base, DEFAULT)];
    let rows = list_pairs(
        &case.dataset,
        &scorings[..runs.min(1)],
        &scorings[1..runs.max(1)],
        &serde_json::from_value(filter).unwrap(),
    );
    assert_eq!(rows.iter().map(|row| row.id.as_str()).collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn the_dataset_is_filtered_with_or_without_a_run() {
    for runs in [0, 1] {
        check(runs, json!({}), "bank__1 bank__2 bank__3 shop__1 shop__2 shop__3");
        check(runs, json!({"tag": "Typography"}), "bank__1 shop__1");
        check(runs, json!({"density": "no_diff"}), "bank__3 shop__3");
        check(runs, json!({"app": "shop", "tag": "Icon/Nav"}), "shop__2");
        check(runs, json!({"search": " K__2"}), "bank__2");
        check(runs, json!({"search": "bell"}), "bank__1");
    }
    check(0, json!({"search": "darker"}), "");
    check(1, json!({"search": "darker"}), "bank__1");
}

#[test]
fn each_outcome_and_cause_leads_to_its_pairs() {
    check(1, json!({"outcome": "matched"}), "bank__1");
    check(1, json!({"outcome": "missed"}), "bank__1 bank__2 shop__1 shop__2");
    check(1, json!({"outcome": "extra"}), "bank__1 bank__3 shop__1");
    check(1, json!({"outcome": "no_hit"}), "bank__2 shop__1 shop__2");
    check(1, json!({"outcome": "flagged_control"}), "bank__3");
    check(1, json!({"outcome": "answered"}), "bank__1 bank__3 shop__1 shop__3");
    check(1, json!({"outcome": "failed"}), "bank__2");
    check(1, json!({"outcome": "missing"}), "shop__2");
    check(1, json!({"missed": "unanswered"}), "bank__2 shop__2");
    check(1, json!({"missed": "wrong_side"}), "shop__1");
    check(1, json!({"unmatched": "extra"}), "bank__3");
}

#[test]
fn with_a_tag_the_condition_must_hold_for_an_issue_with_that_tag() {
    check(1, json!({"tag": "Icon/Nav", "outcome": "missed"}), "bank__2 shop__2");
    check(1, json!({"tag": "Typography", "outcome": "matched"}), "");
    check(1, json!({"tag": "Typography", "outcome": "extra"}), "bank__3 shop__1");
    check(1, json!({"tag": "Icon/Nav", "missed": "wrong_tag"}), "");
    check(1, json!({"tag": "Color", "unmatched": "wrong_tag"}), "bank__1");
    check(1, json!({"tag": "Typography", "predicted_tag": "Color"}), "bank__1");
    check(1, json!({"tag": "Icon/Nav", "predicted_tag": "Color"}), "");
}

#[test]
fn two_runs_are_filtered_by_which_found_an_issue() {
    check(2, json!({"found": "other_only"}), "bank__1");
    check(2, json!({"found": "base_only"}), "bank__1 bank__2");
    check(2, json!({"found": "base_only", "tag": "Icon/Nav"}), "bank__2");
    check(2, json!({"found": "neither"}), "shop__1 shop__2");
    check(2, json!({"found": "both"}), "");
}

#[test]
fn sorting_keeps_the_datasets_order_among_equals() {
    check(1, json!({"sort": "misses"}), "bank__1 bank__2 shop__1 shop__2 bank__3 shop__3");
    check(1, json!({"sort": "extras"}), "bank__1 bank__3 shop__1 bank__2 shop__2 shop__3");
}

#[test]
fn rows_hold_the_counts_of_the_pairs_that_are_scored() {
    let case = Case::new(ROWS);
    let list = |answered_only| {
        list_pairs(&case.dataset, &[case.score(Protocol { answered_only, ..DEFAULT })], &[], &Filter::default())
    };
    let first = PairRow {
        index: 0,
        is_unreviewed: false,
        id: "bank__1".into(),
        tags: "Icon/Nav, Typography".into(),
        known: 2,
        matched: 1,
        extra: 1,
        trouble: None,
    };
    assert_eq!((&list(false)[0], list(false)[1].trouble.as_deref()), (&first, Some("failed")));
    assert_eq!(list(true).len(), 4);
}
