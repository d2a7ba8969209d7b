//! Finds the final answer in a model's text, among prose, code fences and thinking.

use super::answer::{WrittenAnswer, no_json};
use crate::error::{Kind, Result};
use crate::model::{Failed, Failure};
use crate::text::{Json, looks_like_issue};

const THINKING: &[(&str, &str)] = &[
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("◁think▷", "◁/think▷"),
    ("[THINK]", "[/THINK]"),
    ("<|channel>thought", "<channel|>"),
];
/// How many times over the text may be searched inside spans that proved not to be JSON. This keeps the search linear.
const RESCANS: usize = 8;

type ReadValue<'r> = &'r mut dyn FnMut(&Json<'_>) -> Result<Option<WrittenAnswer>>;

pub fn final_answer(raw: &str, read: ReadValue<'_>) -> Result<WrittenAnswer> {
    // A note inside an answer may mention anything, so text that is only JSON is taken whole.
    let text = after_thinking(raw).filter(|_| !is_only_json(raw)).unwrap_or(raw);
    if let Some(reading) = parse(unfenced(text), |_| true, read)? {
        return Ok(reading);
    }
    let (text, still_thinking) = match THINKING.iter().filter_map(|(open, _)| text.find(open)).min() {
        Some(start) => (&text[..start], true),
        None => (text, false),
    };
    Ok(match scan(text, read)? {
        Ok(reading) if !still_thinking => reading,
        Err(Failure::NoJson) if !still_thinking => no_json(raw),
        _ => Err(Failed::new(Failure::Truncated, raw)),
    })
}

/// Whether the text is one whole JSON value, perhaps fenced, and nothing else.
pub fn is_only_json(text: &str) -> bool {
    let text = unfenced(text);
    text.starts_with(['{', '[']) && span(text) == Span::Closed(text.len())
}

/// `None` if no thinking ends in the text.
fn after_thinking(text: &str) -> Option<&str> {
    // Most replies have none, and `contains` is many times faster than `rfind`.
    let closes = THINKING.iter().map(|(_, close)| close).filter(|close| text.contains(*close));
    closes.filter_map(|close| Some(text.rfind(close)? + close.len())).max().map(|end| &text[end..])
}

fn unfenced(text: &str) -> &str {
    let text = text.trim();
    let inside = text.strip_prefix("```").map(|inside| inside.strip_suffix("```").unwrap_or(inside));
    inside.map_or(text, |inside| inside.trim_start_matches(char::is_alphabetic).trim())
}

fn parse(text: &str, is_candidate: impl Fn(&Json<'_>) -> bool, read: ReadValue<'_>) -> Result<Option<WrittenAnswer>> {
    if !text.starts_with(['{', '[', '"']) {
        return Ok(None);
    }
    match Json::with_loose(text, |value| if is_candidate(value) { read(value) } else { Ok(None) }) {
        Ok(reading) => reading,
        Err(error) if error.kind() == Kind::Limit && is_only_json(text) => Err(error),
        Err(_) => Ok(None),
    }
}

/// The last answer in the text, or what is wrong with the last attempt at one.
fn scan(text: &str, read: ReadValue<'_>) -> Result<Result<WrittenAnswer, Failure>> {
    let (mut last, mut position, mut allowance) = (Err(Failure::NoJson), 0, RESCANS * text.len());
    // A list before this point is part of something larger, so it is not the answer.
    let mut enclosed_until = 0;
    while let Some(start) = text[position..].find(['{', '[']).map(|offset| position + offset) {
        position = start + 1;
        let (before, rest) = text.split_at(start);
        let is_list = rest.starts_with('[');
        if !opens_json(rest) || is_list && start < enclosed_until {
            continue;
        }
        let span = span(rest);
        let (Span::Closed(length) | Span::Open(length)) = span;
        let candidate = &rest[..length];
        // In prose, `[]` is a checkbox or an aside unless it stands alone on its line.
        let stands_alone = || {
            let blank = [' ', '\t', '\r'];
            let starts_line = before.trim_end_matches(blank);
            let ends_line = rest[length..].trim_start_matches(blank);
            (starts_line.is_empty() || starts_line.ends_with('\n'))
                && (ends_line.is_empty() || ends_line.starts_with(['\n', '`']))
        };
        let is_answer = |value: &Json<'_>| match value {
            Json::Array(items) if items.is_empty() => stands_alone(),
            Json::Array(items) => items.iter().any(|item| looks_like_issue(item) || item.field("issues").is_some()),
            _ => value.field("issues").is_some(),
        };
        if let Span::Closed(_) = span
            && let Some(reading) = parse(candidate, is_answer, read)?
        {
            (last, position) = (Ok(reading), start + length);
            continue;
        }
        if is_attempt(candidate) {
            last = Err(if span == Span::Open(length) { Failure::Truncated } else { Failure::NoJson });
        }
        enclosed_until = enclosed_until.max(start + length);
        match allowance.checked_sub(length) {
            Some(left) => allowance = left,
            None => position = start + length,
        }
    }
    Ok(last)
}

/// Whether a bracket is followed by what JSON would have there, unlike `{placeholder}` or `[1]`.
fn opens_json(text: &str) -> bool {
    let inside = text[1..].trim_start();
    let starts = |prefixes: &[&str]| inside.is_empty() || prefixes.iter().any(|prefix| inside.starts_with(prefix));
    if text.starts_with('{') { starts(&["\"", "'", "//", "issues"]) } else { starts(&["{", "]"]) }
}

/// Whether a span that could not be read was meant as the answer, so that an earlier draft must not stand in for it.
fn is_attempt(span: &str) -> bool {
    let key = span.trim_start_matches(|c: char| c.is_whitespace() || "[{\"'".contains(c));
    let is_cut_at_start = span.len() < 40 && !span.ends_with([']', '}']) && "issues".starts_with(key.trim_end());
    let has_key = |key: &str| {
        span.match_indices(key)
            .any(|(at, _)| span[at + key.len()..].trim_start_matches(['"', '\'', ' ']).starts_with(':'))
    };
    is_cut_at_start
        || has_key("issues")
        || key.starts_with("issues")
        || span.starts_with('[') && ["labels", "label", "tags"].into_iter().any(has_key)
}

#[derive(Clone, Copy, PartialEq)]
enum Span {
    /// The brackets balance after this many bytes.
    Closed(usize),
    /// The text or its code fence ends after this many bytes, with brackets still open.
    Open(usize),
}

fn span(text: &str) -> Span {
    let (mut depth, mut quote, mut previous) = (0_usize, None, b' ');
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match (quote, byte) {
            (Some(_), b'\\') => drop(bytes.next()),
            (Some(open), _) => quote = quote.filter(|_| byte != open),
            (None, b'"') => quote = Some(byte),
            (None, b'\'') if !previous.is_ascii_alphanumeric() => quote = Some(byte),
            (None, b'/') if previous == b'/' => drop(bytes.find(|&(_, byte)| byte == b'\n')),
            (None, b'`') => return Span::Open(at),
            (None, b'{' | b'[') => depth += 1,
            (None, b'}' | b']') if depth <= 1 => return Span::Closed(at + 1),
            (None, b'}' | b']') => depth -= 1,
            _ => {}
        }
        previous = byte;
    }
    Span::Open(text.len())
}
