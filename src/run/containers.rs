//! The shapes in which JSON holds a run's records.

use std::borrow::Cow;

use indexmap::IndexMap;
use serde_json::value::RawValue;

use super::answer::{ANSWER_KEYS, ID_KEYS};
use super::ledger::{Ledger, check_records};
use super::plain;
use crate::error::{Error, Result};
use crate::text::{
    Json, Lines, check_record_size, entries, for_each_item, for_each_value, is_issue_key, looks_like_issue, same_key,
};

const WRAPPER_KEYS: &[&str] = &[
    "predictions",
    "results",
    "records",
    "responses",
    "outputs",
    "answers",
    "samples",
    "items",
    "rows",
    "data",
    "dest",
    "inlined_responses",
];
/// An object this short is parsed before asking whether it is a record, which saves a pass over most lines.
const SHORT_OBJECT_BYTES: usize = 64 * 1024;

/// Each container around a record costs a pass over the file.
const MAX_CONTAINER_DEPTH: usize = 8;

type Entries<'a> = [(Cow<'a, str>, &'a str)];

/// `file_name` stands in for the id of a record that has none.
pub fn read(text: &str, file_name: &str, ledger: &mut Ledger<'_>) -> Result<()> {
    let pair = ledger.dataset.find(file_name).map(|_| file_name);
    for_each_value(plain::read(text, ledger)?, |value, lines| match value {
        Ok(value) => Walk { ledger, lines, pair, depth: 0 }.value(value),
        Err(cause) => ledger.add_broken(lines.current(), cause),
    })
}

/// Whether a file that is named after a pair is JSON objects throughout, and not a model's raw text.
pub fn holds_records(text: &str) -> bool {
    let mut objects = 0;
    let is_object = |value: Result<&str, String>| value.is_ok_and(|value| value.starts_with('{'));
    let read =
        for_each_value(text.into(), |value, _| is_object(value).then(|| objects += 1).ok_or_else(|| Error::input("")));
    read.is_ok() && objects > 0
}

struct Walk<'w, 'a, 't> {
    ledger: &'w mut Ledger<'a>,
    lines: &'w mut Lines<'t>,
    /// The pair that the file is named after.
    pair: Option<&'w str>,
    depth: usize,
}

impl Walk<'_, '_, '_> {
    fn value(&mut self, value: &str) -> Result<()> {
        self.depth += 1;
        let read = if self.depth > MAX_CONTAINER_DEPTH {
            self.record(None, value)
        } else if value.starts_with('[') {
            self.list(value)
        } else {
            self.object(value)
        };
        self.depth -= 1;
        read
    }

    /// A list of records, or one `[ID, ANSWER]`.
    fn list(&mut self, list: &str) -> Result<()> {
        if list[1..].trim_start().starts_with('"')
            && let Ok((id, answer)) = serde_json::from_str::<(String, &RawValue)>(list)
        {
            return self.record(Some(&id), answer.get());
        }
        for_each_item(list, |item| self.value(item))
    }

    fn object(&mut self, value: &str) -> Result<()> {
        let line = self.lines.seek(value);
        if value.len() <= SHORT_OBJECT_BYTES
            && let Ok(record) = Json::parse(value)
            && self.ledger.pair_of(&record, None).is_some()
        {
            return self.ledger.add(line, self.pair, &record);
        }
        if self.pair.is_none() && value.starts_with('{') && self.container(&entries(value)?)? {
            return Ok(());
        }
        self.record(self.pair, value)
    }

    fn record(&mut self, id: Option<&str>, value: &str) -> Result<()> {
        let line = self.lines.seek(value);
        match Json::with_loose(value, |record| self.ledger.add(line, id, record)) {
            Ok(added) => added,
            Err(error) => self.ledger.add_unreadable(line, error),
        }
    }

    /// Reads an object that holds records. `false` if it is none, and so must be a record itself.
    fn container(&mut self, entries: &Entries<'_>) -> Result<bool> {
        let under = |keys: &[&str]| {
            keys.iter().find_map(|key| entries.iter().find(|(name, _)| same_key(name, key))).map(|entry| entry.1)
        };
        let is_nested = |value: &str| value.starts_with(['{', '[']);
        let id = under(ID_KEYS);
        let answer = ANSWER_KEYS.into_iter().find_map(under);
        let wrapped =
            WRAPPER_KEYS.iter().filter_map(|key| under(&[key])).find(|value| self.is_wrapped(value, id.is_some()));
        if entries.iter().any(|(key, _)| self.ledger.dataset.find(key).is_some()) {
            self.keyed(entries)?;
        } else if id.is_some_and(is_nested) {
            self.columns(entries)?;
        } else if let (Some(columns), Some(rows), None) = (under(&["columns"]), under(&["data"]), id) {
            self.split(columns, under(&["index"]), rows)?;
        } else if let Some(records) = wrapped {
            self.value(records)?;
        } else if id.is_none()
            && answer.is_none()
            && !entries.is_empty()
            && entries.iter().all(|(key, value)| could_be_answer(value) && !is_issue_key(key))
        {
            self.keyed(entries)?;
        } else if id.is_none() && answer.is_some_and(|column| self.is_keyed_by_pair(column)) {
            // pandas, with the ids as its index.
            self.columns(entries)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Whether the value under a key such as `predictions` holds records, and not one pair's issues.
    fn is_wrapped(&self, value: &str, beside_id: bool) -> bool {
        if value.starts_with('{') {
            return !beside_id || self.is_keyed_by_pair(value);
        }
        let mut items = serde_json::Deserializer::from_str(value.get(1..).unwrap_or_default()).into_iter::<&RawValue>();
        let is_record = |item: &Json<'_>| {
            let could_be = !item.fields().is_empty() && (!beside_id || item.first_of(ID_KEYS).is_some());
            self.ledger.pair_of(item, None).is_some() || could_be && !looks_like_issue(item)
        };
        value.starts_with('[')
            && items.next().and_then(Result::ok).is_some_and(|item| Json::with_loose(item.get(), is_record) == Ok(true))
    }

    fn is_keyed_by_pair(&self, value: &str) -> bool {
        entries(value).is_ok_and(|entries| entries.iter().any(|(key, _)| self.ledger.dataset.find(key).is_some()))
    }

    /// `{"pair-1": ANSWER, ...}`, perhaps with a remark such as `"model": "..."` among them.
    fn keyed(&mut self, entries: &Entries<'_>) -> Result<()> {
        for (key, value) in entries {
            if could_be_answer(value) || self.ledger.dataset.find(key).is_some() {
                self.record(Some(key), value)?;
            }
        }
        Ok(())
    }

    /// pandas' default, `{"id": {"0": ...}, "issues": {"0": ...}}`, or the same with lists.
    fn columns(&mut self, columns: &Entries<'_>) -> Result<()> {
        let mut rows: IndexMap<Cow<'_, str>, Vec<(&str, &str)>> = IndexMap::new();
        let mut cells = 0;
        for (name, column) in columns {
            let mut add = |index, cell| {
                cells += 1;
                check_records(cells / 4)?;
                rows.entry(index).or_default().push((name, cell));
                check_records(rows.len())
            };
            if column.starts_with('{') {
                entries(column)?.into_iter().try_for_each(|(index, cell)| add(index, cell))?;
            } else if column.starts_with('[') {
                let mut indexes = (0_usize..).map(|index| index.to_string().into());
                for_each_item(column, |cell| add(indexes.next().unwrap_or_default(), cell))?;
            }
        }
        // An index is an id only where no column holds one; otherwise it counts rows.
        let has_ids = columns.iter().any(|(name, _)| ID_KEYS.iter().any(|key| same_key(name, key)));
        rows.iter().try_for_each(|(index, cells)| self.row((!has_ids).then_some(index), cells))
    }

    /// pandas' `orient="split"`.
    fn split(&mut self, columns: &str, index: Option<&str>, rows: &str) -> Result<()> {
        let (columns, index) = (Json::parse(columns)?, Json::parse(index.unwrap_or("[]"))?);
        let mut ids = index.items().iter().map(Json::text);
        for_each_item(rows, |row| {
            let (mut names, mut cells) =
                (columns.items().iter().map(|name| name.text().unwrap_or_default()), Vec::new());
            for_each_item(row, |cell| {
                cells.extend(names.next().map(|name| (name, cell)));
                Ok(())
            })?;
            self.lines.seek(row);
            self.row(ids.next().flatten(), &cells)
        })
    }

    fn row(&mut self, id: Option<&str>, cells: &[(&str, &str)]) -> Result<()> {
        check_record_size(cells.iter().map(|(name, cell)| name.len() + cell.len()).sum())?;
        let fields: Vec<String> =
            cells.iter().map(|&(name, cell)| format!("{}:{cell}", serde_json::Value::from(name))).collect();
        self.record(id, &format!("{{{}}}", fields.join(",")))
    }
}

fn could_be_answer(value: &str) -> bool {
    value.starts_with(['{', '[']) || value.starts_with('"') && value.contains("issues")
}
