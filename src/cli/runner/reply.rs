//! What an endpoint's reply means, and how long to wait before the next try.

use std::time::Duration;

use serde_json::Value;

use super::key::ApiKey;
use super::record::Completion;
use crate::text::{Strings, respell, shorten};

const LONGEST_BACKOFF: Duration = Duration::from_mins(1);
const KEPT_CHARACTERS: usize = 500;
const NO_CREDIT: &[&str] = &["insufficient quota", "credit balance", "spend limit", "billing hard limit"];

const NO_IMAGES: &[&str] =
    &["image input is not supported", "not support image", "not a multimodal model", "support image input"];
const TOO_LARGE: &[&str] = &["exceed", "too large", "too big", "larger than"];

#[derive(Debug, PartialEq)]
pub enum Attempt {
    /// The model spoke, or refused to.
    Completed(Completion),
    /// Worth another try, after the wait that the server asked for, if it did.
    Passing { cause: String, wait: Option<Duration> },
    /// The server wants its token limit as `max_completion_tokens`.
    OtherTokenField(String),
    /// The server wants smaller images, and may name the longest side that it takes.
    TooLarge { cause: String, max_side: Option<u32> },
    /// This request will not succeed, though others may.
    Rejected(String),
    /// No request will succeed.
    Fatal(String),
}

pub fn judge(status: u16, body: &[u8], wait: Option<Duration>, key: &ApiKey) -> Attempt {
    let text = String::from_utf8_lossy(body);
    let mut json: Value = parse(&text).unwrap_or_default();
    key.hide_in_reply(&mut json);
    // Gemini wraps an error in a list.
    let json = json.get(0).unwrap_or(&json);
    let choice = &json["choices"][0];
    let error = [&json["error"], &choice["error"]].into_iter().find(|error| !is_blank(error));
    let finish = choice["finish_reason"].as_str().map(kind_of_finish);
    let broke_off = matches!(finish, Some("error" | "network_error" | "abort" | "function_call_filter"));
    let is_success = (200..300).contains(&status);
    // Gemini leaves out a message that it has filtered.
    let has_spoken = choice["message"].is_object() || matches!(finish, Some("content_filter" | "length"));
    if is_success && has_spoken && error.is_none() && !broke_off {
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
    let error = error.unwrap_or(&Value::Null);
    failure(status, error, said, wait.or_else(|| retry_delay(error)), key)
}

/// A server in Python writes `NaN`, and one that cuts text in the middle of an emoji writes half of it.
fn parse(text: &str) -> Option<Value> {
    serde_json::from_str(text).ok().or_else(|| serde_json::from_str(&respell(text, Strings::MaySpanLines).ok()?).ok())
}

/// Some servers always send an `error`, and leave it empty when there is none.
fn is_blank(value: &Value) -> bool {
    match value {
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.iter().all(is_blank),
        Value::Object(fields) => fields.values().all(is_blank),
        _ => value.is_null() || *value == false || *value == 0,
    }
}

/// Gemini adds its own reason after a colon, as in `content_filter: RECITATION`.
fn kind_of_finish(reason: &str) -> &str {
    reason.split(':').next().unwrap_or(reason)
}

/// Google's wait, such as `"37s"`, which is rounded down.
fn retry_delay(error: &Value) -> Option<Duration> {
    let delay = error["details"].as_array()?.iter().find_map(|detail| detail["retryDelay"].as_str())?;
    Duration::try_from_secs_f64(delay.strip_suffix('s')?.parse::<f64>().ok()? + 1.0).ok()
}

/// Google names the quota, and may ask for a wait of seconds even where that is the whole day's.
fn is_daily_quota(error: &Value) -> bool {
    let details = error["details"].as_array().into_iter().flatten();
    let mut quotas = details.filter_map(|detail| detail["violations"].as_array()).flatten();
    quotas.any(|quota| quota["quotaId"].as_str().is_some_and(|name| name.contains("PerDay")))
}

/// Servers disagree on the status for a bad key or model, so their words count too.
fn failure(status: u16, error: &Value, said: String, wait: Option<Duration>, key: &ApiKey) -> Attempt {
    let [code, kind] = ["code", "type"].map(|key| error[key].as_str().unwrap_or_default());
    let words = format!("{code} {kind} {said}").to_lowercase().replace('_', " ");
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
        400 | 402 | 403 | 429 if status == 402 || says(NO_CREDIT) => fatal("Check the account's credit"),
        429 if is_daily_quota(error) => fatal("The day's quota is spent. The same command goes on once it is renewed"),
        401 | 403 => fatal(&key.advice()),
        400 if says(&["api key"]) => fatal(&key.advice()),
        400 | 404 | 422 | 500 | 501 if says(NO_IMAGES) => {
            fatal("Use a vision model. llama.cpp also needs its --mmproj file")
        }
        400 | 413 | 422 if status == 413 || says(&["image"]) && says(TOO_LARGE) && !says(&["token", "context"]) => {
            Attempt::TooLarge { cause, max_side: stated_pixels(&words) }
        }
        404 | 405 => fatal("Check --model, and that --base-url ends as the API's documentation says, often in /v1"),
        400 | 422 if says(&["model"]) && says(&no_such_model) || says(&["pinned to"]) => fatal("Check --model"),
        400 | 422 if says(&["response format", "json schema"]) => fatal("Try without --schema"),
        408 | 409 | 425 | 429 | 500.. => Attempt::Passing { cause, wait },
        _ => Attempt::Rejected(cause),
    }
}

/// The last number of pixels in a message such as "dimensions exceed max allowed size: 8000 pixels".
fn stated_pixels(words: &str) -> Option<u32> {
    words.rsplit_once(" pixels")?.0.rsplit(' ').next()?.parse().ok()
}

fn message(error: &Value) -> Option<&str> {
    [error, &error["message"], &error["detail"]].into_iter().find_map(Value::as_str)
}

fn completion(choice: &Value, usage: &Value) -> Completion {
    let message = &choice["message"];
    let text = |value: &Value| value.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
    let content = text(&written(&message["content"], "text").into());
    let thinking = text(&written(&message["content"], "thinking").into()).filter(|_| message["content"].is_array());
    // A tool is called only if `--extra` offered one, and then its arguments are the answer.
    let arguments = &message["tool_calls"][0]["function"]["arguments"];
    let response = text(arguments).or_else(|| arguments.is_object().then(|| arguments.to_string())).or(content);
    Completion {
        response: Some(response.unwrap_or_default()),
        refusal: text(&message["refusal"]),
        reasoning: text(&message["reasoning"]).or_else(|| text(&message["reasoning_content"])).or(thinking),
        finish_reason: text(&choice["finish_reason"]),
        usage: usage.is_object().then(|| usage.clone()),
    }
}

/// A string, or the text in a list's parts of one type.
fn written(content: &Value, kind: &str) -> String {
    let Value::Array(parts) = content else { return content.as_str().unwrap_or_default().to_owned() };
    let parts = parts.iter().filter(|part| part["type"] == kind);
    parts.map(|part| written(part.get(kind).unwrap_or(&part["text"]), "text")).collect()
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
            (429, json!({ "error": { "type": "insufficient_quota", "code": "new", "message": "Pay up" } }), "Fatal"),
            (429, json!({ "error": { "code": "credit_balance_exhausted", "message": "Pay up" } }), "Fatal"),
            (429, json!({ "error": { "code": "project_spend_limit_exceeded", "message": "Pay up" } }), "Fatal"),
            (400, error("Your credit balance is too low"), "Fatal"),
            (429, error("Slow down"), "Passing"),
            (200, json!({ "choices": [{ "finish_reason": "content_filter: RECITATION" }] }), "Completed"),
            (200, json!({ "choices": [{ "finish_reason": "function_call_filter: MALFORMED" }] }), "Passing"),
            (200, json!({ "choices": [{ "message": { "content": "{" } }], "error": "Out of memory" }), "Passing"),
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
            (413, Value::Null, "TooLarge"),
            (400, error("image exceeds 5 MB maximum"), "TooLarge"),
            (500, error("image input is not supported - hint: you may need to provide the mmproj"), "Fatal"),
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
            (json!({ "tool_calls": [{ "function": { "arguments": { "issues": [] } } }] }), r#"{"issues":[]}"#),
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
    fn googles_wait_is_taken_unless_the_days_quota_is_spent() {
        let limited = |quota: &str, delay: &str| {
            let details = json!([{ "violations": [{ "quotaId": quota }] }, { "retryDelay": delay }]);
            let message = "You exceeded your current quota, please check your plan and billing details";
            verdict(429, &json!([{ "error": { "code": 429, "message": message, "details": details } }]))
        };
        for (delay, expected) in [("37s", Some(38_000)), ("0.5s", Some(1500)), ("1e99s", None), ("soon", None)] {
            let Attempt::Passing { wait, .. } = limited("RequestsPerMinutePerProject", delay) else {
                panic!("{delay}")
            };
            assert_eq!(wait, expected.map(Duration::from_millis));
        }
        assert!(matches!(limited("RequestsPerDayPerProject", "3s"), Attempt::Fatal(cause) if cause.contains("day's")));
    }

    #[test]
    fn backoff_doubles_up_to_a_minute() {
        assert_eq!([0, 1, 5, 6, 255].map(|retries| backoff(retries, 0).as_secs()), [1, 2, 32, 60, 60]);
    }
}
