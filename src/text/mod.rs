//! Text as people save it and as we word it. Both readers build on this.

mod decode;
mod file_kind;
mod issue;
mod json;
mod plain;
mod respell;
mod values;
mod wording;

pub use decode::{decode, text_of_file};
pub use file_kind::FileKind;
pub use issue::{MAX_ISSUES, WrittenBox, WrittenIssue, is_issue_key, looks_like_issue, too_many_issues};
pub use json::{Json, MAX_NESTING, check_record_size, entries, for_each_item, same_key};
pub use plain::{Object, PlainIssue, parse_plain};
pub use respell::{Strings, respell};
pub use values::{Lines, for_each_value};
pub use wording::{
    counted, decimal, file_name, grouped, is_hidden, listed, megabytes, percent, points, quoted, short_hex, shorten,
};
