//! Annotations as JSON Lines, or as one JSON array.

use std::sync::Arc;

use super::rows::{ISSUES_COLUMN, Row, RowOrigin, Screenshot, check_pairs};
use super::{File, plain};
use crate::error::{Error, Result};
use crate::run::ANSWER_KEYS;
use crate::text::{Json, decode, for_each_item, for_each_value, leading_lines, listed, quoted, text_of_file};

pub fn read(bytes: &[u8], file: &File) -> Result<Vec<Row>> {
    let text = text_of_file(bytes).map_err(|error| error.at(&file.name))?;
    let rows = read_rows(&text, file).map_err(|error| error.at(&file.name))?;
    if rows.is_empty() {
        return Err(Error::input("it holds no pairs").at(&file.name));
    }
    Ok(rows)
}

/// One bad line refuses the file: a score over the rest would pass for the whole.
fn read_rows(text: &str, file: &File) -> Result<Vec<Row>> {
    let (mut rows, name) = (Vec::new(), Arc::<str>::from(file.name.as_str()));
    let mut add = |line, mut row: Row| {
        row.origin.number = line;
        rows.push(row);
        check_pairs(rows.len())
    };
    let parse = |line| plain::read_row(line, &name).or_else(|| read_row(&Json::parse(line).ok()?, file, &name).ok());
    let rest = leading_lines(text, parse, &mut add)?;
    for_each_value(rest, |value, lines| {
        let broken = |cause| Error::input(cause).then("Annotations are JSON Lines, a JSON array or parquet");
        let value = value.map_err(|cause| broken(cause).at(format_args!("line {}", lines.current())))?;
        let mut add_record = |record: &str| {
            let line = lines.seek(record);
            let row = Json::with_loose(record, |record| read_row(record, file, &name)).flatten();
            add(line, row.map_err(|error| error.at(format_args!("line {line}")))?)
        };
        if value.starts_with('[') { for_each_item(value, add_record) } else { add_record(value) }
    })?;
    Ok(rows)
}

/// Whether a file that starts like this is annotations, and not a run that carries a copy of them.
pub fn starts_annotations(head: &[u8]) -> bool {
    let text = decode(head);
    let has_key = |key: &str| {
        ['"', '\''].iter().any(|quote| {
            let name = format!("{quote}{key}{quote}");
            text.match_indices(&name).any(|(at, _)| text[at + name.len()..].trim_start().starts_with(':'))
        })
    };
    text.trim_start().starts_with(['{', '['])
        && has_key(ISSUES_COLUMN)
        && !ANSWER_KEYS.iter().copied().flatten().any(|key| has_key(key))
}

/// The caller numbers its line.
fn read_row(record: &Json<'_>, file: &File, file_name: &Arc<str>) -> Result<Row> {
    let lacks = |column: &str| {
        let found = listed(record.fields().iter().map(|(key, _)| key), 12);
        Error::input(format!("a dataset needs the column `{column}`, but the keys here are {found}"))
    };
    let name = |key| record.get(key).and_then(Json::name).map(String::from);
    Ok(Row {
        id: name("id").ok_or_else(|| record.field("id").map_or_else(|| lacks("id"), no_id))?,
        issues: record.field(ISSUES_COLUMN).ok_or_else(|| lacks(ISSUES_COLUMN))?.to_string(),
        app_slug: name("app_slug"),
        app_name: name("app_name"),
        stated_issues: record.get("n_issues").and_then(Json::number),
        screenshots: [screenshot(record.get("image_a"), file)?, screenshot(record.get("image_b"), file)?],
        origin: RowOrigin::line_of(file_name),
    })
}

fn no_id(value: &Json<'_>) -> Error {
    Error::input(format!(
        "expected one pair's id, but found {}. Write a record for each pair, as `to_json(orient=\"records\")` does",
        quoted(&value.to_string())
    ))
}

fn screenshot(value: Option<&Json<'_>>, file: &File) -> Result<Option<Screenshot>> {
    let Some(value) = value else { return Ok(None) };
    let number = |key| value.get(key)?.number().map(|number| number as usize);
    if let (Some(shard), Some(row)) = (number("shard"), number("row")) {
        return Ok(Some(Screenshot::InShard { shard, row }));
    }
    // The `path` of an exported image column names a file on the exporter's machine, so it may not exist.
    if let Some(path) = value.text_of("path") {
        return Ok(file.place.beside(path).map(Screenshot::File));
    }
    let Some(path) = value.name() else { return Ok(None) };
    let outside = || {
        Error::input(format!(
            "the screenshot {} is outside the dataset's folder. Use a relative path without `..`",
            quoted(&path)
        ))
    };
    file.place.beside(&path).map(|place| Some(Screenshot::File(place))).ok_or_else(outside)
}
