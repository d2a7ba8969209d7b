//! The quick reader must never give another result than the general one.

use super::*;
use crate::dataset::tests::for_each_mutation;
use crate::text::PlainIssues;

const ISSUES: &str = r#"[{"labels": [" icon nav", "Typo", "Icon/Nav", ""], "box_a": null, "confidence": 5e-1,
    "box_b": {"x": -0.0, "y": 0.9, "w": 0.12, "h": 1}, "note": "\u00e9 \"é\"", "issue_id": 7}, {"note": ""}, {}]"#;

/// A first line with a key of its own leaves the whole file to the general reader.
#[track_caller]
fn check_both_readers(lines: &[u8]) {
    let [quick, general] = ["      ", r#","a":0"#].map(|more| {
        let first = fill(&format!("{{\"id\": \"$Q\", \"issues\": []{more}}}\n"));
        let run = read_files(&[file("run", [first.as_bytes(), lines].concat())], Conversion::default());
        format!("{run:?}")
    });
    assert_eq!(quick, general, "{}", String::from_utf8_lossy(lines));
}

fn line(issues: &str) -> String {
    fill(&format!("{{\"id\": \"$P\", \"issues\": {}}}\n", issues.replace('\n', "")))
}

#[test]
fn on_the_edges_of_json() {
    let numbers =
        ["0", "-0", "00", "01", "1.", ".5", "-", "+1", "1e", "1e+", "1e-2", "1E-2", "1e999", "1e-999", "1e1e1"];
    let others = ["0.1234567890123456789012", "nul", "nullx", "NaN", "true", "\"0.5\"", "\"\\ud83d\"", "\"\t\"", "[]"];
    for value in numbers.into_iter().chain(others) {
        for field in ["\"confidence\": $", "\"note\": $", "\"issue_id\": $", "\"box_a\": $", "\"labels\": [$]"] {
            check_both_readers(line(&format!("[{{{}}}]", field.replace('$', value))).as_bytes());
        }
        check_both_readers(line(&format!(r#"[{{"box_b": {{"x": {value}, "y": 0, "w": 0.5, "h": 0.5}}}}]"#)).as_bytes());
    }
}

#[test]
fn on_fractions_of_every_length() {
    for digits in ["00000000000000000001", "12345678901234567890", "90071992547409930000", "99999999999999999999"] {
        for length in 0..=digits.len() {
            check_both_readers(
                line(&format!(r#"[{{"labels": ["a"], "confidence": 0.{}}}]"#, &digits[..length])).as_bytes(),
            );
        }
    }
}

#[test]
fn on_every_character_at_every_place_in_a_string() {
    for character in ('\0'..='\u{ff}').chain(['\u{2200}', '\u{1f600}']) {
        for place in 0..10 {
            let note = format!("{}{character}", "a".repeat(place));
            check_both_readers(line(&format!(r#"[{{"labels": ["a"], "note": "{note}"}}]"#)).as_bytes());
        }
    }
}

#[test]
fn on_repeated_keys() {
    for issues in [
        r#"[{"labels": ["a"]}, {"labels": ["b"], "labels": ["c"]}]"#,
        r#"[{"labels": ["a"], "box_b": $BOX, "box_b": null, "note": "a", "note": null}]"#,
        r#"[{"labels": ["a"], "box_b": {"x": 0, "x": 0.5, "y": 0, "w": 0.5, "h": 0.5}, "confidence": 1, "confidence": 0}]"#,
        r#"[$ISSUE], "issues": []"#,
        r#"[$ISSUE], "id": "$Q""#,
    ] {
        check_both_readers(line(issues).as_bytes());
    }
}

#[test]
fn on_damaged_lines() {
    assert!(PlainIssues::parse(ISSUES).is_some());
    for original in [line(ISSUES), line(ISSUES) + &line("[$ISSUE]"), line("[$ISSUE, $ISSUE]")] {
        for_each_mutation(original.as_bytes(), |bytes| check_both_readers(&bytes));
    }
}

#[test]
fn when_the_general_one_takes_over_in_a_long_file() {
    for plain_lines in [510, 511, 512, 1023, 1500] {
        let plain = line(ISSUES).repeat(plain_lines);
        check_both_readers(format!("{plain}{{\"id\": \n{plain}{}", line("[$ISSUE]")).as_bytes());
    }
}
