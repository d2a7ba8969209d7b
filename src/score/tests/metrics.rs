use crate::model::tests::{Case, CaseRow, DEFAULT, issue};
use crate::model::{Benchmark, Matcher, Protocol};
use crate::score::{Fraction, Metric, Rule, TagTally, Tally};
use crate::text::percent;

const HIT: &str = "nav B=0.1,0.2";
const ELSEWHERE: &str = "nav B=0.7,0.2";

/// `expected` is recall, precision, F1, screen hit rate and control flag rate.
#[track_caller]
fn check(rows: &[CaseRow<'_>], protocol: Protocol, expected: &str) {
    let total = Case::new(rows).score(protocol).total();
    let fractions = Metric::ALL.iter().map(|metric| metric.of(&total));
    let found: Vec<_> = fractions.map(|Fraction { part, whole }| format!("{part}/{whole}")).collect();
    assert_eq!(found.join(" "), expected);
}

const MIXED: &[CaseRow<'_>] = &[
    ("a__1", &[HIT, ELSEWHERE, "font B=0.4,0.1"], &["nav font B=0.1,0.2 @0.5", "nav B=0.7,0.2 @0.49"]),
    ("a__2", &[HIT], &[ELSEWHERE, "nav", ""]),
    ("a__3", &[HIT], &["failed"]),
    ("a__4", &[HIT, ELSEWHERE], &["missing"]),
    ("b__1", &[], &["nav B=0.1,0.2 @0.2", "nav @0.1"]),
    ("b__2", &[], &[]),
    ("b__3", &[], &["missing"]),
];

#[test]
fn every_prediction_and_every_pair_counts() {
    check(MIXED, DEFAULT, "2/7 2/7 4/14 1/4 1/3");
    let expected = Tally {
        pairs: 7,
        known: 7,
        predicted: 7,
        matched: 2,
        predicted_tags: 7,
        hit_pairs: 1,
        controls: 3,
        flagged_controls: 1,
    };
    assert_eq!(Case::new(MIXED).score(DEFAULT).total(), expected);
}

#[test]
fn a_cutoff_removes_predictions_before_anything_is_counted() {
    check(MIXED, Protocol { min_confidence: Some(0.5), ..DEFAULT }, "1/7 1/4 2/11 1/4 0/3");
    check(MIXED, Protocol { min_confidence: Some(1.0), ..DEFAULT }, "0/7 0/3 0/10 0/4 0/3");
    check(MIXED, Protocol { min_confidence: Some(1.5), ..DEFAULT }, "0/7 0/0 0/7 0/4 0/3");
}

#[test]
fn answered_only_removes_failed_and_missing_pairs() {
    let (case, protocol) = (Case::new(MIXED), Protocol { answered_only: true, ..DEFAULT });
    check(MIXED, protocol, "2/4 2/7 4/11 1/2 1/2");
    let scoring = case.score(protocol);
    let id = |index| scoring.pair(index).map(|score| score.pair.id.as_str());
    assert_eq!([1, 2, 3, 4].map(id), [Some("a__2"), None, None, Some("b__1")]);
}

/// supervision once left such predictions out.
#[test]
fn a_prediction_on_a_control_lowers_precision() {
    check(&[("a__1", &[HIT], &[HIT]), ("a__2", &[], &[HIT])], DEFAULT, "1/1 1/2 2/3 1/1 1/1");
}

#[test]
fn a_ratio_over_zero_is_undefined() {
    let total = Case::new(&[("a__1", &[HIT], &[])]).score(DEFAULT).total();
    let values: Vec<_> = Metric::ALL.iter().map(|metric| metric.of(&total).value()).collect();
    assert_eq!(values, [Some(0.0), None, Some(0.0), Some(0.0), None]);
}

#[test]
fn totals_and_overlays_come_from_one_matching() {
    let case = Case::new(&[("a__1", &["nav B=0.10,0.2", "nav B=0.16,0.2"], &["nav B=0.12,0.2", "nav B=0.06,0.2"])]);
    let scoring = case.score(Protocol { iou: 0.5, ..DEFAULT });
    let score = &scoring.pairs[0];
    assert_eq!(scoring.total().matched, 2);
    assert_eq!([0, 1].map(|known| score.match_of_known(known).unwrap().predicted), [1, 0]);
    assert_eq!([0, 1].map(|predicted| score.match_of_predicted(predicted).unwrap().known), [1, 0]);
    assert_eq!(score.match_of_known(0).unwrap().overlap, 0.666_666_667);
    assert_eq!(scoring.rematched(scoring.rule()), 2);
    assert_eq!(scoring.rematched(Rule { matcher: Matcher::GreedyIou, ..scoring.rule() }), 1);
}

#[test]
fn a_tags_recall_regroups_the_matches() {
    let case = Case::new(&[
        ("a__1", &["nav font B=0.1,0.2", "font B=0.7,0.2"], &["color B=0.7,0.2", HIT]),
        ("a__2", &["font B=0.1,0.2", "font B=0.4,0.2"], &["font nav B=0.1,0.2", "font B=0.4,0.2"]),
    ]);
    let scoring = case.score(DEFAULT);
    let tally = |tag| super::tag_tally(&scoring, &issue(tag).tags[0]);
    assert_eq!(tally("font"), TagTally { recall: Fraction { part: 3, whole: 4 }, named: 2 });
    assert_eq!(tally("nav"), TagTally { recall: Fraction { part: 1, whole: 1 }, named: 1 });
    assert_eq!(tally("color"), TagTally::default());
    let both: Fraction = [tally("font").recall, tally("nav").recall].into_iter().sum();
    assert_eq!(both, Fraction { part: 4, whole: 5 });
}

#[test]
fn the_published_rows_follow_from_their_implied_counts() {
    let implied = [
        ("Claude Fable 5", 225, 1404..=1410),
        ("Kimi K2.7 Code", 213, 1336..=1340),
        ("Gemini 3.5 Flash", 209, 1033..=1035),
        ("Codex GPT-5.5 xhigh", 208, 1529..=1535),
        ("MiniMax M3", 122, 1065..=1065),
        ("Gemma 4 26B A4B", 113, 908..=914),
        ("Gemma 4 31B", 99, 742..=747),
    ];
    let Benchmark { published, counts, .. } = Benchmark::built_in();
    for (model, matched, predictions) in implied {
        let row = published.iter().find(|row| row.model == model).unwrap();
        let gives_the_row = |&predicted: &usize| {
            let tally = Tally { known: counts.known_issues, predicted, matched, ..Tally::default() };
            [Metric::Recall, Metric::Precision, Metric::F1].map(|metric| percent(metric.of(&tally).value()))
                == [row.recall, row.precision, row.f1].map(|value| percent(Some(value)))
        };
        assert!((0..2000).filter(gives_the_row).eq(predictions), "{model}");
    }
}
