use super::DEFAULT;
use crate::model::{Benchmark, Counts, Matcher, Protocol};

#[test]
fn the_built_in_benchmark_is_the_published_one() {
    let benchmark = Benchmark::built_in();
    assert_eq!(benchmark.protocol, DEFAULT);
    assert_eq!(benchmark.counts, Counts { pairs: 311, known_issues: 557, controls: 77, unreviewed: 0 });
}

#[test]
fn a_hosts_bad_benchmark_file_is_named() {
    let json = include_str!("../../../www/benchmark.json").replace("\"iou\": 0.1", "\"iou\": 10");
    let said = Benchmark::parse(&json).unwrap_err().to_string();
    assert_eq!(said, "benchmark.json: the IoU threshold is 10, but it must be from 0 to 1");
}

#[test]
fn rules_that_no_scoring_can_use_are_refused() {
    let table = [
        (0.0, None, true),
        (1.0, Some(1.0), true),
        (0.1, Some(80.0), false),
        (-0.1, None, false),
        (1.1, None, false),
        (f64::NAN, None, false),
        (0.1, Some(-0.5), false),
        (0.1, Some(f64::NAN), false),
    ];
    for (iou, min_confidence, is_usable) in table {
        let protocol = Protocol { iou, min_confidence, ..DEFAULT };
        assert_eq!(protocol.checked().is_ok(), is_usable, "{protocol}");
    }
}

#[test]
fn a_cutoff_of_zero_is_no_cutoff() {
    assert_eq!(Protocol { min_confidence: Some(0.0), ..DEFAULT }.checked(), Ok(DEFAULT));
}

#[test]
fn a_matcher_is_read_by_its_name() {
    assert_eq!("greedy-iou".parse(), Ok(Matcher::GreedyIou));
    let said = "best".parse::<Matcher>().unwrap_err().to_string();
    assert_eq!(said, "expected one of maximum, greedy-iou, greedy-confidence");
}
