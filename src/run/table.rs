//! A run as a table, with a row for each pair or for each issue.

use super::issue_rows::{PAIR_COLUMN, is_box_column};
use super::ledger::Ledger;
use super::record;
use crate::error::{Error, Result};
use crate::model::Vocabulary;
use crate::parallel;
use crate::text::{ID_KEYS, Sheet, SheetRow, is_answer_key, listed};

/// Whether a table with this column holds predictions.
pub fn is_prediction_column(name: &str) -> bool {
    is_answer_key(name) || is_box_column(name)
}

/// Reads CSV or TSV. `false` if the text is neither.
pub fn read(text: &str, ledger: &mut Ledger<'_>) -> Result<bool> {
    let is_readable = |sheet: &Sheet<'_>| {
        sheet.has_any(ID_KEYS) && sheet.columns().any(is_prediction_column)
            || sheet.has_any(&[PAIR_COLUMN]) && sheet.columns().any(is_box_column)
    };
    let Some(sheet) = Sheet::find(text, is_readable) else {
        let has_header = |sheet: &Sheet<'_>| {
            sheet.columns().count() > 1 && (sheet.has_any(ID_KEYS) || sheet.columns().any(is_answer_key))
        };
        let Some(sheet) = Sheet::find(text, has_header) else { return Ok(false) };
        return Err(Error::input(format!(
            "a table needs an id column (id, pair_id, custom_id or key), and either an answer column (such as issues or \
             response) or a row for each issue (with columns such as labels and box_b.x), but the columns here are {}",
            listed(sheet.columns(), 12)
        )));
    };
    let dataset = ledger.dataset;
    let read = |vocabulary: &mut Vocabulary, row: Result<SheetRow>| {
        let row = row?;
        let record = match sheet.record(&row) {
            Ok(record) => record::read(&record, row.line, None, dataset, vocabulary)?,
            Err(misfit) => Err(format!("{misfit}: the answer needs quotes around it")),
        };
        Ok((row.line, record))
    };
    let bytes = |row: &Result<SheetRow>| row.as_ref().map_or(0, SheetRow::bytes);
    parallel::pipe(sheet.rows(), bytes, read, |read: Result<_>| {
        read.and_then(|(line, record)| ledger.add(line, record))
    })?;
    Ok(true)
}
