use super::Expected::{Failed, NoIssues, TheIssue};
use super::*;
use crate::model::Failure::{Error, NoJson, Truncated};

#[test]
fn every_answer_key_takes_an_object_a_list_or_text() {
    for key in crate::text::ANSWER_KEYS.into_iter().flatten() {
        for (value, expected) in [("$ANSWER", TheIssue), ("[$ISSUE]", TheIssue), ("$TEXT", TheIssue), ("[]", NoIssues)]
        {
            check_record(&format!(r#"{{"id": "$P", "{key}": {value}}}"#), expected);
        }
    }
}

#[test]
fn what_stands_beside_the_answer() {
    for (fields, expected) in [
        (r#""prompt": $DRAFT, "ground_truth_issues": $DECOY, "answer": $DECOY, "response": $TEXT"#, TheIssue),
        (r#""prompt": $DRAFT, "answer": $DECOY, "response": null"#, Failed(NoJson)),
        (r#""issues": [$ISSUE], "response": $TEXT"#, TheIssue),
        (r#""issues": 1, "response": $TEXT"#, TheIssue),
        (r#""issues": $ISSUE"#, TheIssue),
        (r#""issues": [], "error": "None", "result": "ok""#, NoIssues),
        (r#""issues": [], "error": "timeout""#, Failed(Error)),
        (r#""issues": [], "response": "{\"issues\": [{\"lab""#, Failed(Truncated)),
        (r#""issues": NaN"#, Failed(NoJson)),
    ] {
        check_record(&format!(r#"{{"id": "$P", {fields}}}"#), expected);
    }
}

#[test]
fn model_text() {
    for (text, expected) in [
        ("```json\n$ANSWER\n```", TheIssue),
        ("I compared [A] and {B}. It's clear:\n\n```\n$ANSWER\n```\nHope that helps [1].", TheIssue),
        ("A draft:\n$DECOY\nOn reflection:\n$ANSWER", TheIssue),
        ("A draft: {\"issues\": [{\"labels\":\n```json\n$ANSWER\n```", TheIssue),
        ("<think>$DECOY</think>$ANSWER", TheIssue),
        ("$DECOY</think>\n$ANSWER", TheIssue),
        ("{\"issues\": [$ISSUE,],}", TheIssue),
        ("Sure: {issues: [$ISSUE] /* done */, // really\n}", TheIssue),
        ("Found:\n[$ISSUE]", TheIssue),
        ("$ANSWER\n- [] check the footer", TheIssue),
        ("{\"result\": $ANSWER}", TheIssue),
        ("$TEXT", TheIssue),
        ("{\"why\": \"a } and a </think>\nin a string\", \"issues\": [$ISSUE]}", TheIssue),
        ("[]", NoIssues),
        ("Nothing differs.\n```json\n[]\n```", NoIssues),
        ("$DECOY\nNo, wait: {\"issues\": []}", NoIssues),
        ("", Failed(NoJson)),
        ("Sorry, I can't compare these.", Failed(NoJson)),
        ("Boxes run over [0, 1].", Failed(NoJson)),
        ("{\"defects\": [$ISSUE]}", Failed(NoJson)),
        ("<think>$DECOY</think>They look alike.", Failed(NoJson)),
        ("$DECOY\nFinal: {\"issues\": [oops]}", Failed(NoJson)),
        ("$DECOY\nFinal: {\"issues\": [$ISSUE", Failed(Truncated)),
        ("$DECOY\nFinal: {\"iss", Failed(Truncated)),
        ("<think>$DECOY", Failed(Truncated)),
        ("[THINK]$DECOY", Failed(Truncated)),
        ("<|channel>thought\n$DECOY", Failed(Truncated)),
    ] {
        check_record(&said(text), expected);
    }
}

#[test]
fn a_failed_pair_keeps_what_was_said() {
    for (record, raw) in [
        (r#"{"id": "$P", "response": "They look alike."}"#, "They look alike."),
        (r#"{"id": "$P", "issues": null, "raw_response": "Hmm."}"#, "Hmm."),
        (r#"{"id": "$P", "error": {"message": "Overloaded"}}"#, "Overloaded"),
    ] {
        let Answer::Failed(failed) = &read(record).answers[0] else { panic!("{record} is no failure") };
        assert_eq!(failed.raw, raw);
    }
}
