//! Annotations as JSON Lines, or as one JSON array.

use std::cell::OnceCell;
use std::sync::Arc;

use super::File;
use super::rows::{ISSUES_COLUMN, Row, RowOrigin, Screenshot, check_pairs};
use crate::error::{Error, Result};
use crate::parallel;
use crate::text::{ANSWER_KEYS, Json, Lines, Stretch, decode, items, listed, quoted, stretches, text_of_file};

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
    let respelled = OnceCell::new();
    let read = |(): &mut (), record: Result<(usize, &str)>| {
        let (line, json) = record?;
        let origin = RowOrigin { file: name.clone(), unit: "line", number: line };
        let row = Json::with_loose(json, |record| read_row(record, file, origin)).flatten();
        row.map_err(|error| error.at(format_args!("line {line}")))
    };
    let bytes = |record: &Result<(usize, &str)>| record.as_ref().map_or(0, |(_, json)| json.len());
    parallel::pipe(stretches(text, &respelled).flat_map(records_in), bytes, read, |row| {
        rows.push(row?);
        check_pairs(rows.len())
    })?;
    Ok(rows)
}

/// An object, or the items of an array, each with its line.
fn records_in(stretch: Result<Stretch<'_>>) -> Box<dyn Iterator<Item = Result<(usize, &str)>> + '_> {
    let record = match stretch {
        Ok(Stretch { line, json: Ok(array), .. }) if array.starts_with('[') => {
            let mut lines = Lines::new(array, line);
            return Box::new(items(array).map(move |item| Ok((lines.seek(item), item))));
        }
        Ok(Stretch { line, json: Ok(object), .. }) => Ok((line, object)),
        Ok(Stretch { line, json: Err(cause), .. }) => Err(Error::input(cause)
            .then("Annotations are JSON Lines, a JSON array or parquet")
            .at(format_args!("line {line}"))),
        Err(error) => Err(error),
    };
    Box::new(std::iter::once(record))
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

fn read_row(record: &Json<'_>, file: &File, origin: RowOrigin) -> Result<Row> {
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
        origin,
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
