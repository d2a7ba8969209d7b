//! Splits a file into its top-level JSON values, whether one a line or pretty-printed.

use serde_json::value::RawValue;

use super::json::too_deep;
use super::{MAX_NESTING, Strings, quoted, respell};
use crate::error::{Error, Result};
use crate::parallel;

/// How many times over the text may be read again inside broken values.
const RESCANS: u64 = 4;
/// The quick readers leave longer text to the general ones, which have the limits on memory.
pub(super) const MAX_QUICK_BYTES: usize = 64 * 1024;

/// What is left of a file to read.
#[derive(Clone, Copy)]
pub struct Rest<'a> {
    text: &'a str,
    first_line: usize,
}

impl<'a> From<&'a str> for Rest<'a> {
    fn from(text: &'a str) -> Self {
        Self { text, first_line: 1 }
    }
}

/// Reads lines for as long as `parse` takes each as a whole record. That is one pass, where [`for_each_value`] needs two.
pub fn leading_lines<'a, T: Send>(
    text: &'a str,
    parse: impl Fn(&'a str) -> Option<T> + Sync,
    mut each: impl FnMut(usize, T) -> Result<()>,
) -> Result<Rest<'a>> {
    let mut rest = Rest::from(text);
    let parse = |line: &'a str| (line.len() <= MAX_QUICK_BYTES).then(|| Some((parse(line)?, line.len())))?;
    // It stops with an error, or with `None` at the first other line.
    let stop = parallel::pipe(lines_of(text), parse, |parsed| {
        let (record, length) = parsed.ok_or(None)?;
        each(rest.first_line, record).map_err(Some)?;
        rest = Rest { text: &rest.text[length..], first_line: rest.first_line + 1 };
        Ok(())
    });
    stop.err().flatten().map_or(Ok(rest), Err)
}

/// Each with its line break. `split_inclusive` takes several times as long.
fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end)..end])
}

/// Calls `each` with every value's text, or with why a stretch is not JSON, and with the lines it lies on.
/// After a broken value, reading goes on at the next line that opens one.
pub fn for_each_value(
    Rest { text, first_line }: Rest<'_>,
    mut each: impl FnMut(Result<&str, String>, &mut Lines<'_>) -> Result<()>,
) -> Result<()> {
    let mut lines = Lines::new(text, first_line);
    let Some((broken, error)) = read_valid(text, &mut lines, &mut each)? else { return Ok(()) };
    let line = lines.seek(broken);
    // Before the copy is made, so that the refusal is quick.
    check_nesting(&broken[..offset_of(&error, broken)]).map_err(|error| error.at(format_args!("line {line}")))?;
    let respelled = respell(broken, Strings::EndWithLine)?;
    let mut lines = Lines::new(&respelled, line);
    let (mut rest, mut allowance) = (respelled.as_str(), RESCANS * respelled.len() as u64);
    while let Some((broken, error)) = read_valid(rest, &mut lines, &mut each)? {
        let line = lines.seek(broken);
        let read = &broken[..offset_of(&error, broken)];
        check_nesting(read).map_err(|error| error.at(format_args!("line {line}")))?;
        allowance = allowance.saturating_sub(read.len() as u64);
        rest = next_opening_line(if allowance > 0 { broken } else { &broken[read.len()..] });
        each(Err(describe(&error, read, &broken[..broken.len() - rest.len()], line)), &mut lines)?;
    }
    Ok(())
}

/// Reads values up to the end, or up to a broken one, which it returns with the rest of the text.
fn read_valid<'a>(
    mut rest: &'a str,
    lines: &mut Lines<'_>,
    each: &mut impl FnMut(Result<&str, String>, &mut Lines<'_>) -> Result<()>,
) -> Result<Option<(&'a str, serde_json::Error)>> {
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, ',' | '\u{feff}'));
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<&RawValue>();
        match values.next() {
            None => return Ok(None),
            Some(Err(error)) => return Ok(Some((rest, error))),
            Some(Ok(value)) if value.get().starts_with(['{', '[']) => {
                let line = lines.seek(rest);
                check_nesting(value.get()).map_err(|error| error.at(format_args!("line {line}")))?;
                each(Ok(value.get()), lines)?;
                rest = &rest[values.byte_offset()..];
            }
            Some(Ok(_)) => return Ok(Some((rest, serde::de::Error::custom("expected an object")))),
        }
    }
}

fn next_opening_line(text: &str) -> &str {
    let opens = |&end: &usize| matches!(text.as_bytes().get(end + 1), Some(b'{' | b'['));
    memchr::memchr_iter(b'\n', text.as_bytes()).find(opens).map_or(&text[text.len()..], |end| &text[end + 1..])
}

fn offset_of(error: &serde_json::Error, text: &str) -> usize {
    let earlier_lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    text.floor_char_boundary(earlier_lines.map(str::len).sum::<usize>() + error.column())
}

/// `read` is the value up to its fault, and `skipped` the text that is lost with it.
fn describe(error: &serde_json::Error, read: &str, skipped: &str, first_line: usize) -> String {
    let ending = |text: &str| quoted(&text[text.floor_char_boundary(text.len().saturating_sub(40))..]);
    if !skipped.starts_with(['{', '[']) {
        return format!("{} is not a JSON object", quoted(skipped.lines().next().unwrap_or_default()));
    }
    if error.is_eof() || read.len() >= skipped.len() {
        return format!("the JSON is cut off after {}", ending(read[..read.len().min(skipped.len())].trim_end()));
    }
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    let place = if error.line() > 1 { format!(" on line {}", first_line + error.line() - 1) } else { String::new() };
    format!("invalid JSON{place}: {cause} at the end of {}", ending(read))
}

fn check_nesting(json: &str) -> Result<(), Error> {
    if memchr::memchr2_iter(b'{', b'[', json.as_bytes()).nth(MAX_NESTING).is_none() {
        return Ok(());
    }
    let (mut depth, mut in_string, mut bytes) = (0_usize, false, json.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => drop(bytes.next()),
            b'{' | b'[' if !in_string => depth += 1,
            b'}' | b']' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_NESTING {
            return Err(too_deep());
        }
    }
    Ok(())
}

/// Finds the line on which a slice of a text starts, in time linear over a forward pass.
pub struct Lines<'a> {
    text: &'a [u8],
    offset: usize,
    line: usize,
}

impl<'a> Lines<'a> {
    fn new(text: &'a str, first_line: usize) -> Self {
        Self { text: text.as_bytes(), offset: 0, line: first_line }
    }

    /// Moves on to `part`, a slice of the text, and returns its line.
    pub fn seek(&mut self, part: &str) -> usize {
        let offset = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        if let Some(passed) = self.text.get(self.offset..offset) {
            self.line += memchr::memchr_iter(b'\n', passed).count();
            self.offset = offset;
        }
        self.line
    }

    pub fn current(&self) -> usize {
        self.line
    }
}
