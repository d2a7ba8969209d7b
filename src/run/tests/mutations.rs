use super::*;
use crate::dataset::tests::for_each_mutation;

/// However it is damaged, a run is refused with a reason or has a place for every pair.
fn check(name: &str, bytes: &[u8]) {
    for_each_mutation(bytes, |bytes| match read_files(&[file(name, bytes)], Convention::default()) {
        Ok(run) => assert_eq!(run.answers.len(), DATASET.pairs.len()),
        Err(error) => assert!(error.to_string().starts_with(&fill(name)), "{error}"),
    });
}

#[test]
fn json() {
    for template in [
        PLAIN,
        r#"{"model": "é", "predictions": {"$P": $TEXT, "$Q": []}}"#,
        r#"{"id":{"0":"$P"},"issues":{"0":[$ISSUE]}} {"columns":["id","issues"],"data":[["$Q",[]]]} [["$Q", []]]"#,
        r#"{"custom_id": "$P", "response": {"body": {"choices": [{"message": {"content": $TEXT}}]}}}"#,
        r"{'id': '$P', /* é */ 'issues': [{'note': '\xe9\ud83d\ude00\U0001f600', box_a: (.1, np.float64(2), NaN, 4),}]}",
    ] {
        check("run", fill(template).as_bytes());
    }
}

#[test]
fn tables() {
    check("run", fill("é\r\nid;issues\r\n$P;\"[{'label': 'é'}]\"\r\n\r\n$Q;[]").as_bytes());
}

#[test]
fn archives_and_utf16() {
    check("run", &gzip(fill(PLAIN).as_bytes()));
    check("run", &zip(&[text_file("$P.json", "$ANSWER"), text_file("$Q.json", "[]")]));
    check("run", &utf16(&fill(PLAIN), u16::to_le_bytes));
}

#[test]
fn model_text() {
    check("$P.txt", fill("◁think▷$DECOY◁/think▷ It's “[here]”:\n```json\n$ANSWER // é\n```\n[]").as_bytes());
}
