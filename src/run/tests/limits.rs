use super::*;
use crate::dataset::MAX_FILE_BYTES;

const MB: usize = 1024 * 1024;

fn with_issues(count: usize) -> String {
    format!(r#"{{"id": "$P", "issues": [{}]}}"#, vec!["{}"; count].join(","))
}

fn nested(depth: usize) -> String {
    format!(r#"{{"id": "$P", "issues": [], "more": {}{}}}"#, "[".repeat(depth - 1), "]".repeat(depth - 1))
}

#[test]
fn up_to_a_limit_is_read() {
    assert_eq!(read(&with_issues(1000)).answers[0].issues().len(), 1000);
    assert!(read(&nested(128)).answers[0].is_answered());
    assert_eq!(crate::run::check_size(MAX_FILE_BYTES), Ok(()));
}

#[test]
fn a_model_that_repeats_itself_fails_only_its_pair_which_can_be_retried() {
    let deep = format!("{}{}", "[".repeat(300), "]".repeat(300));
    for record in [
        with_issues(1001),
        said(&format!("Here: {}", with_issues(1500))),
        nested(129),
        said(&nested(129)),
        format!(r#"{{"predictions": [{{"id": "$P", "issues": {deep}}}]}}"#),
        format!(r#"{{"$P": {deep}}}"#),
        with_issues(1_000_000),
    ] {
        let run = read(&format!("{record}\n{{\"id\": \"$Q\", \"issues\": []}}"));
        assert_eq!((codes(&run), run.answers[1].is_answered()), (vec![Code::FailedTooLarge], true), "{record:.80}");
    }
    check(&format!("{}\n{PLAIN}", with_issues(1001)));
}

#[test]
fn past_a_limit_the_whole_run_is_refused() {
    let files = [
        text_file("unclosed", &format!("{PLAIN}{}", "[".repeat(200_000))),
        file("large", vec![0; 256 * MB + 1]),
        file("bomb.gz", gzip(&vec![b' '; MB]).repeat(257)),
        file("onion.gz", (0..4).fold(fill(PLAIN).into_bytes(), |bytes, _| gzip(&bytes))),
        file("latin-1", [&b"\xe9"[..], &vec![b' '; 64 * MB]].concat()),
        file("growth", format!("{{'{}", "\"".repeat(33 * MB))),
        file("many.zip", [&b"PK\x03\x04"[..], &b"PK\x01\x02".repeat(200_001)].concat()),
        file("$P.txt", vec![b'a'; 64 * MB + 1]),
        file("row.csv", format!("id,issues\n{P},\"{}", "a".repeat(17 * MB))),
    ];
    insta::assert_snapshot!(files.map(|file| refusal(&[file])).join("\n"));
}

/// At this size, work that grows with the square of the text would not end in any test run.
#[test]
fn unbalanced_text_is_scanned_in_linear_time() {
    for unit in
        ["{", "[", "{\"", "[{", "{\"issues\": [", "{'a': ", "[] ", "{\"a\":[]} ", "{//", "/**/", "/*", "<think>"]
    {
        let run = read(&said(&format!("{{ oops {}", unit.repeat(MB / 4 / unit.len()))));
        assert_eq!(run.answers[0].status(), "failed", "{unit}");
    }
}

#[test]
fn broken_files_are_split_in_linear_time() {
    for unit in ["{\"a\n", "{\"a\": [1,\n}\n", "/**/", "/*\n", ", ", "np.int8(]"] {
        let run = read(&format!("oops {}\n{PLAIN}", unit.repeat(MB / 4 / unit.len())));
        assert_eq!(run.answers[0].issues().len(), 1, "{unit}");
    }
}
