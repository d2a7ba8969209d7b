//! CSV and TSV, with an id column and an answer column.

use std::io::{Read, Take};

use csv::{Reader, ReaderBuilder, StringRecord};

use super::answer::{ANSWER_KEYS, ID_KEYS};
use super::ledger::Ledger;
use crate::error::{Error, Result};
use crate::text::{Json, listed, same_key};

const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
/// Titles and empty rows may come before the header.
const ROWS_BEFORE_HEADER: usize = 30;
const HEADER_SEARCH_BYTES: usize = 64 * 1024;
/// The CSV reader spends a word on each cell of a row, however many there are.
const MAX_ROW_BYTES: u64 = 16 * 1024 * 1024;

/// `false` if the text is no table.
pub fn read(text: &str, ledger: &mut Ledger<'_>) -> Result<bool> {
    let names = |header: &StringRecord, keys: &[&str]| {
        header.iter().any(|name| keys.iter().any(|key| same_key(name.trim(), key)))
    };
    let names_answer = |header: &StringRecord| ANSWER_KEYS.iter().any(|keys| names(header, keys));
    let Some((delimiter, row, header)) = find_header(text, |header| names(header, ID_KEYS) && names_answer(header))
    else {
        let is_header = |header: &StringRecord| header.len() > 1 && (names(header, ID_KEYS) || names_answer(header));
        let Some((.., header)) = find_header(text, is_header) else { return Ok(false) };
        return Err(Error::input(format!(
            "a table needs a row for each pair, with an id column (id, pair_id, custom_id or key) and an answer column \
             (such as issues or response), but the columns here are {}",
            listed(&header, 12)
        )));
    };
    let (mut rows, mut record) = (reader(text, delimiter), StringRecord::new());
    let (mut offset, mut line) = (0, 1);
    for _ in 0..=row {
        next_row(&mut rows, &mut record)?;
    }
    while next_row(&mut rows, &mut record)? {
        // The reader's own count of lines lags behind empty lines and CRLF.
        let mut start = record.position().map_or(offset, |position| position.byte() as usize).max(offset);
        start += text.bytes().skip(start).take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        line += memchr::memchr_iter(b'\n', text.as_bytes().get(offset..start).unwrap_or_default()).count();
        offset = start;
        if record == header || record.iter().all(|cell| cell.trim().is_empty()) {
            continue;
        }
        if record.iter().skip(header.len()).any(|cell| !cell.trim().is_empty()) {
            ledger.add_broken(
                line,
                format!("{} cells under {} columns: the answer needs quotes around it", record.len(), header.len()),
            )?;
            continue;
        }
        let cells = header.iter().zip(record.iter().chain(std::iter::repeat("")));
        ledger.add(
            line,
            None,
            &Json::Object(cells.map(|(name, cell)| (name.trim().into(), Json::String(cell.into()))).collect()),
        )?;
    }
    Ok(true)
}

/// The delimiter under which an early row is a header, with that row's number.
fn find_header(text: &str, is_header: impl Fn(&StringRecord) -> bool) -> Option<(u8, usize, StringRecord)> {
    let start = &text[..text.floor_char_boundary(HEADER_SEARCH_BYTES)];
    DELIMITERS.into_iter().find_map(|delimiter| {
        let rows = reader(start, delimiter).into_records().take(ROWS_BEFORE_HEADER).map_while(Result::ok);
        rows.enumerate().find(|(_, row)| is_header(row)).map(|(row, header)| (delimiter, row, header))
    })
}

fn reader(text: &str, delimiter: u8) -> Reader<Take<&[u8]>> {
    let bytes = text.as_bytes().take(MAX_ROW_BYTES);
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(bytes)
}

/// `false` at the end of the table.
fn next_row(rows: &mut Reader<Take<&[u8]>>, record: &mut StringRecord) -> Result<bool> {
    rows.get_mut().set_limit(MAX_ROW_BYTES);
    let read = rows.read_record(record);
    if rows.get_ref().limit() == 0 {
        return Err(Error::limit("a row of the table is longer than 16 MB, which is the limit"));
    }
    read.map_err(|error| Error::input(error.to_string()))
}
