//! From a file's bytes to its text.

use std::borrow::Cow;

use super::FileKind;
use crate::error::{Error, Result};

/// Each becomes three bytes of text, so a large binary file would triple. Accents saved as Latin-1 stay far below.
const MAX_INVALID_BYTES: usize = 1_000_000;
/// Text that was not UTF-8 is held beside the file, and perhaps respelled beside both.
const MAX_COPY_BYTES: usize = 128 * 1024 * 1024;

/// Honours a byte-order mark, and so UTF-16.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Like [`decode`], but refuses what is not text, saying what it is.
pub fn text_of_file(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if let Some(cause) = FileKind::of(bytes).instead_of_text() {
        return Err(Error::input(cause));
    }
    let is_utf16 = matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) && !bytes.starts_with(&[0xff, 0xfe, 0, 0]);
    let has_zeros = memchr::memchr_iter(0, &bytes[..bytes.len().min(64)]).nth(2).is_some();
    let is_garbled = || str::from_utf8(bytes).is_err() && bytes.utf8_chunks().nth(MAX_INVALID_BYTES).is_some();
    if !is_utf16 && (has_zeros || is_garbled()) {
        return Err(Error::input("this is binary data, or UTF-16 without a byte-order mark. Save it as UTF-8 text"));
    }
    let mut text = decode(bytes);
    if let Cow::Owned(copy) = &mut text {
        if copy.len() > MAX_COPY_BYTES {
            return Err(Error::limit("over 128 MB of text must be valid UTF-8, and this is not. Save it as UTF-8"));
        }
        copy.shrink_to_fit();
    }
    Ok(text)
}
