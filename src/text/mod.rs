//! Text as people save it and as we word it. Both readers build on this.

mod decode;
mod file_kind;
mod issue;
mod json;
mod path;
mod plain;
mod respell;
mod scanner;
mod values;
mod wording;

pub use decode::{decode, text_of_file};
pub use file_kind::FileKind;
pub use issue::{WrittenBox, WrittenIssue, check_issues, is_issue_key, looks_like_issue};
pub use json::{Json, MAX_NESTING, check_record_size, entries, for_each_item, same_key};
pub use path::{file_name, has_extension, is_hidden};
pub use plain::PlainIssues;
pub use respell::{Strings, respell};
pub use scanner::Scanner;
pub use values::{Lines, Rest, for_each_value, leading_lines};
pub use wording::{counted, decimal, grouped, listed, megabytes, percent, points, quoted, short_hash, shorten};
