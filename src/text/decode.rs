//! From a file's bytes to its text.

use std::borrow::Cow;

use super::FileKind;
use crate::error::{Error, Result};

/// What is not UTF-8 is copied, at up to three times its size, and perhaps respelled beside that.
const MAX_COPIED_BYTES: usize = 64 * 1024 * 1024;

/// Honours a byte-order mark, and so UTF-16.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Like [`decode`], but refuses what is not text, saying what it is.
pub fn text_of_file(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if let Some(cause) = FileKind::of(bytes).instead_of_text() {
        return Err(Error::input(cause));
    }
    if bytes.len() > MAX_COPIED_BYTES && str::from_utf8(bytes).is_err() {
        return Err(Error::limit("a file over 64 MB must be valid UTF-8, and this is not. Save it as UTF-8"));
    }
    let text = decode(bytes);
    if text.chars().take(64).any(|c| c == '\0') {
        return Err(Error::input("this is binary data, or UTF-16 without a byte-order mark. Save it as UTF-8 text"));
    }
    Ok(text)
}
