//! The quick reader must never give another result than the general one.

use super::*;
use crate::dataset::plain::read_row;

const LINE: &str = r#"{"id": " app__1 ", "app_name": "É", "app_slug": null, "screen_index": 1, "split": "x", "n_issues": 2, "issue_labels": ["a"], "ground_truth_issues": "[{\"labels\": [\"Icon\/Nav\"], \"note\": \"é \\\"\\u00e9\\\"\", \"box_a\": {\"x\": 0, \"y\": 0, \"w\": 1, \"h\": 1}}]"}"#;

/// A comma after the first line leaves the whole file to the general reader.
#[track_caller]
fn check_both_readers(lines: &[u8]) {
    let [quick, general] = [" ", ","].map(|end| {
        let first = format!("{{\"id\": \"first\", \"ground_truth_issues\": \"[]\"}}{end}\n");
        let opened = Memory::with([("a.jsonl", [first.as_bytes(), lines].concat())]).open_files();
        format!("{:?}", opened.map(|loaded| (loaded.dataset.pairs, loaded.dataset.notices)))
    });
    assert_eq!(quick, general, "{}", String::from_utf8_lossy(lines));
}

#[test]
fn on_any_value_in_any_column() {
    let values = ["null", "\"\"", "\" \"", "\" b \"", "\"2\"", "3", "1e999", "01", "[]", "[1]", "{}", "true"];
    let escapes = [r#""\n[]""#, r#""\u005b]""#, r#""\x""#, r#""\""#, "\"\t\""];
    for column in ["id", "app_name", "app_slug", "n_issues", "split", "issue_labels", "ground_truth_issues", "ID"] {
        for value in values.into_iter().chain(escapes) {
            for start in [&LINE[..LINE.len() - 1], r#"{"id": "a""#] {
                check_both_readers(format!("{start}, \"{column}\": {value}}}").as_bytes());
            }
        }
    }
}

#[test]
fn on_an_escape_at_every_place_and_a_line_cut_anywhere() {
    for place in 0..10 {
        check_both_readers(LINE.replace("é ", &"a".repeat(place)).as_bytes());
    }
    for end in 0..LINE.len() {
        check_both_readers(&LINE.as_bytes()[..end]);
    }
}

#[test]
fn on_damaged_lines() {
    assert!(read_row(LINE, &"a.jsonl".into()).is_some());
    check_both_readers(LINE.as_bytes());
    for_each_mutation(LINE.as_bytes(), |bytes| check_both_readers(&bytes));
}
