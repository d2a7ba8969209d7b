//! CSV and TSV, with a row for each pair or for each issue.

use std::io::{Read, Take};

use csv::{Reader, ReaderBuilder, StringRecord};

use super::issue_rows::{PAIR_COLUMN, is_box_column};
use super::ledger::Ledger;
use super::record::{self, RecordOrBroken};
use crate::error::{Error, Result};
use crate::model::{Dataset, Vocabulary};
use crate::parallel;
use crate::text::{ANSWER_KEYS, ID_KEYS, Json, listed, same_key};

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
    let is_readable = |header: &StringRecord| {
        let has_boxes = header.iter().any(|name| is_box_column(name.trim()));
        names(header, ID_KEYS) && (names_answer(header) || has_boxes) || names(header, &[PAIR_COLUMN]) && has_boxes
    };
    let Some((delimiter, row, header)) = find_header(text, is_readable) else {
        let is_header = |header: &StringRecord| header.len() > 1 && (names(header, ID_KEYS) || names_answer(header));
        let Some((.., header)) = find_header(text, is_header) else { return Ok(false) };
        return Err(Error::input(format!(
            "a table needs an id column (id, pair_id, custom_id or key), and either an answer column (such as issues or \
             response) or a row for each issue (with columns such as labels and box_b.x), but the columns here are {}",
            listed(&header, 12)
        )));
    };
    let (mut rows, dataset) = (reader(text, delimiter), ledger.dataset);
    for _ in 0..=row {
        next_row(&mut rows)?;
    }
    let (mut offset, mut line) = (0, 1);
    let mut with_line = |row: StringRecord| {
        // The reader's own count of lines lags behind empty lines and CRLF.
        let mut start = row.position().map_or(offset, |position| position.byte() as usize).max(offset);
        start += text.bytes().skip(start).take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        line += memchr::memchr_iter(b'\n', text.as_bytes().get(offset..start).unwrap_or_default()).count();
        offset = start;
        (line, row)
    };
    let is_filler = |row: &StringRecord| *row == header || row.iter().all(|cell| cell.trim().is_empty());
    let rows = std::iter::from_fn(|| next_row(&mut rows).transpose());
    parallel::pipe(
        rows.filter(|row| !row.as_ref().is_ok_and(is_filler)).map(|row| row.map(&mut with_line)),
        |row| row.as_ref().map_or(0, |(_, row)| row.as_slice().len() + row.len()),
        |vocabulary, row| row.and_then(|(line, row)| Ok((line, read_row(&header, &row, line, dataset, vocabulary)?))),
        |read| read.and_then(|(line, record)| ledger.add(line, record)),
    )?;
    Ok(true)
}

fn read_row(
    header: &StringRecord,
    row: &StringRecord,
    line: usize,
    dataset: &Dataset,
    vocabulary: &mut Vocabulary,
) -> Result<RecordOrBroken> {
    if row.iter().skip(header.len()).any(|cell| !cell.trim().is_empty()) {
        return Ok(Err(format!(
            "{} cells under {} columns: the answer needs quotes around it",
            row.len(),
            header.len()
        )));
    }
    let cells = header.iter().zip(row.iter().chain(std::iter::repeat("")));
    let fields = cells.map(|(name, cell)| (name.trim().into(), Json::String(cell.into())));
    record::read(&Json::Object(fields.collect()), line, None, dataset, vocabulary)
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

/// `None` at the end of the table.
fn next_row(rows: &mut Reader<Take<&[u8]>>) -> Result<Option<StringRecord>> {
    let mut row = StringRecord::new();
    rows.get_mut().set_limit(MAX_ROW_BYTES);
    let read = rows.read_record(&mut row);
    if rows.get_ref().limit() == 0 {
        return Err(Error::limit("a row of the table is longer than 16 MB, which is the limit"));
    }
    read.map(|is_row| is_row.then_some(row)).map_err(|error| Error::input(error.to_string()))
}
