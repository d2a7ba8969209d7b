//! What an endpoint's reply means, and how long to wait before the next try.

use std::time::{Duration, SystemTime};

use serde_json::Value;

use super::key::ApiKey;
use super::record::Completion;
use crate::text::shorten;

const LONGEST_BACKOFF: Duration = Duration::from_mins(1);
const KEPT_CHARACTERS: usize = 500;

#[derive(Debug, PartialEq)]
pub enum Attempt {
    /// The model spoke, or refused to.
    Completed(Completion),
    /// Worth another try, after the wait that the server asked for, if it did.
    Passing { cause: String, wait: Option<Duration> },
    /// The server wants its token limit as `max_completion_tokens`.
    OtherTokenField(String),
    /// This request will not succeed, though others may.
    Rejected(String),
    /// No request will succeed.
    Fatal(String),
}

pub fn judge(status: u16, body: &[u8], wait: Option<Duration>, key: &ApiKey) -> Attempt {
    let text = String::from_utf8_lossy(body);
    let mut json: Value = serde_json::from_str(&text).unwrap_or_default();
    key.hide_in_reply(&mut json);
    // Gemini wraps an error in a list.
    let json = json.get(0).unwrap_or(&json);
    let choice = &json["choices"][0];
    let error = [&json["error"], &choice["error"]].into_iter().find(|error| !error.is_null());
    let broke_off = matches!(choice["finish_reason"].as_str(), Some("error" | "abort"));
    let is_success = (200..300).contains(&status);
    if is_success && choice["message"].is_object() && error.is_none() && !broke_off {
        return Attempt::Completed(completion(choice, &json["usage"]));
    }
    let said = match message(error.unwrap_or(json)) {
        Some(message) => message.to_owned(),
        None if json.is_null() => text.into_owned(),
        None => json.to_string(),
    };
    let said = shorten(key.hide_in_error(&said).trim(), KEPT_CHARACTERS);
    // A router that has already sent 200 puts its provider's status in the body.
    let status = match error.map(|error| error["code"].as_u64()) {
        _ if !is_success => status,
        Some(Some(code @ 400..600)) => code as u16,
        None if !broke_off => return Attempt::Rejected(format!("the reply is not a chat completion: {said}")),
        _ => 502,
    };
    let code = error.and_then(|error| error["code"].as_str()).unwrap_or_default();
    failure(status, code, said, wait)
}

/// Servers disagree on the status for a bad key or model, so their words count too.
fn failure(status: u16, code: &str, said: String, wait: Option<Duration>) -> Attempt {
    let words = format!("{code} {said}").to_lowercase().replace('_', " ");
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
    let cause = if said.is_empty() { format!("HTTP {status}") } else { format!("HTTP {status}: {said}") };
    let fatal = |advice: &str| Attempt::Fatal(format!("{}. {advice}", cause.trim_end_matches('.')));
    let no_such_model = ["not found", "not exist", "invalid model", "valid model", "unknown model"];
    match status {
        300..400 => fatal("Redirects are not followed, so that the key goes to one host. Check --base-url"),
        400 | 403 if says(&["content filter", "content policy", "moderation"]) => {
            Attempt::Completed(Completion { refusal: Some(said), ..Completion::default() })
        }
        400 | 422 if says(&["max completion tokens"]) && says(&["unsupported", "not supported"]) => {
            Attempt::OtherTokenField(cause)
        }
        402 | 429 if status == 402 || says(&["insufficient quota"]) => fatal("Check the account's credit"),
        401 | 403 => fatal("Check the key, and --api-key-env"),
        400 if says(&["api key"]) => fatal("Check the key, and --api-key-env"),
        404 | 405 => fatal("Check --model, and that --base-url ends as the API's documentation says, often in /v1"),
        400 | 422 if says(&["model"]) && says(&no_such_model) || says(&["pinned to"]) => fatal("Check --model"),
        400 | 422 if says(&["response format", "json schema"]) => fatal("Try without --schema"),
        408 | 409 | 425 | 429 | 500.. => Attempt::Passing { cause, wait },
        _ => Attempt::Rejected(cause),
    }
}

fn message(error: &Value) -> Option<&str> {
    [error, &error["message"], &error["detail"]].into_iter().find_map(Value::as_str)
}

fn completion(choice: &Value, usage: &Value) -> Completion {
    let message = &choice["message"];
    let text = |value: &Value| value.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
    let content = match &message["content"] {
        Value::Array(parts) => {
            let spoken = parts.iter().filter(|part| part["type"] == "text");
            text(&spoken.filter_map(|part| part["text"].as_str()).collect::<String>().into())
        }
        content => text(content),
    };
    // A tool is called only if `--extra` offered one, and then its arguments are the answer.
    let response = text(&message["tool_calls"][0]["function"]["arguments"]).or(content);
    Completion {
        response: Some(response.unwrap_or_default()),
        refusal: text(&message["refusal"]),
        reasoning: text(&message["reasoning"]).or_else(|| text(&message["reasoning_content"])),
        finish_reason: text(&choice["finish_reason"]),
        usage: usage.is_object().then(|| usage.clone()),
    }
}

/// `Retry-After`, in seconds or as a date, or the finer `Retry-After-Ms` that some servers add.
pub fn requested_wait<'a>(header: impl Fn(&str) -> Option<&'a str>, now: SystemTime) -> Option<Duration> {
    let amount = |name, per_second: f64| {
        Duration::try_from_secs_f64(header(name)?.trim().parse::<f64>().ok()? / per_second).ok()
    };
    let until =
        || Some(httpdate::parse_http_date(header("retry-after")?).ok()?.duration_since(now).unwrap_or_default());
    amount("retry-after-ms", 1000.0).or_else(|| amount("retry-after", 1.0)).or_else(until)
}

/// Doubles from a second. Each pair waits a little differently, so that failures do not return together.
pub fn backoff(retries_so_far: u8, pair: usize) -> Duration {
    let stagger = 1.0 + (pair % 8) as f64 / 32.0;
    Duration::from_secs(1 << retries_so_far.min(6)).mul_f64(stagger).min(LONGEST_BACKOFF)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn verdict(status: u16, body: &Value) -> Attempt {
        judge(status, body.to_string().as_bytes(), None, &ApiKey::default())
    }

    #[test]
    fn each_kind_of_failure_has_its_verdict() {
        let error = |message: &str| json!({ "error": { "message": message } });
        let cases = [
            (401, error("Incorrect API key provided"), "Fatal"),
            (400, json!([error("API key not valid. Please pass a valid API key.")]), "Fatal"),
            (400, error("acme/none is not a valid model ID"), "Fatal"),
            (400, json!({ "detail": "Server is pinned to 'one'; requested 'other'." }), "Fatal"),
            (404, json!({ "detail": "Not Found" }), "Fatal"),
            (307, Value::Null, "Fatal"),
            (400, error("response_format is not supported by this model"), "Fatal"),
            (429, json!({ "error": { "code": "insufficient_quota", "message": "Pay up" } }), "Fatal"),
            (429, error("Slow down"), "Passing"),
            (503, json!("Overloaded"), "Passing"),
            (200, json!({ "error": { "code": 502, "message": "Provider failed" } }), "Passing"),
            (200, json!({ "choices": [{ "message": { "content": "{" }, "finish_reason": "error" }] }), "Passing"),
            (
                400,
                error("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
                "OtherTokenField",
            ),
            (400, error("'max_tokens' or 'max_completion_tokens' is too large"), "Rejected"),
            (400, error("The prompt is longer than the model's context"), "Rejected"),
            (413, Value::Null, "Rejected"),
            (200, json!({ "choices": [] }), "Rejected"),
            (400, json!({ "error": { "code": "content_filter", "message": "Filtered" } }), "Completed"),
        ];
        for (status, body, expected) in cases {
            let found = format!("{:?}", verdict(status, &body));
            assert!(found.starts_with(expected), "{status} {body} gave {found}");
        }
    }

    #[test]
    fn the_answer_is_found_in_each_shape_of_message() {
        let cases = [
            (json!({ "content": " raw\n" }), " raw\n"),
            (json!({ "content": null, "reasoning_content": "Hmm" }), ""),
            (json!({ "content": [{ "type": "thinking", "text": "Hmm" }, { "type": "text", "text": "said" }] }), "said"),
            (json!({ "content": "Calling", "tool_calls": [{ "function": { "arguments": "{}" } }] }), "{}"),
        ];
        for (message, expected) in cases {
            let found = verdict(200, &json!({ "choices": [{ "message": message }] }));
            assert!(
                matches!(&found, Attempt::Completed(said) if said.response.as_deref() == Some(expected)),
                "{found:?}"
            );
        }
    }

    #[test]
    fn a_wait_is_read_from_seconds_milliseconds_or_a_date() {
        let wait = |name: &str, value| requested_wait(|asked| (asked == name).then_some(value), SystemTime::UNIX_EPOCH);
        assert_eq!(wait("retry-after", "7"), Some(Duration::from_secs(7)));
        assert_eq!(wait("retry-after-ms", "250"), Some(Duration::from_millis(250)));
        assert_eq!(wait("retry-after", "Thu, 01 Jan 1970 00:00:30 GMT"), Some(Duration::from_secs(30)));
        for nonsense in ["-1", "NaN", "1e300", "soon", ""] {
            assert_eq!(wait("retry-after", nonsense), None);
        }
    }

    #[test]
    fn backoff_doubles_up_to_a_minute() {
        assert_eq!([0, 1, 5, 6, 255].map(|retries| backoff(retries, 0).as_secs()), [1, 2, 32, 60, 60]);
    }
}
