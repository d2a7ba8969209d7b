//! What a record says about itself: where it came from, and how its boxes are to be read.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::model::{Convention, Origin};
use crate::text::{Json, quoted, shorten};

/// Keys that only our own exports write.
pub const RUN_KEY: &str = "scry_eval_run";
pub const SERIES_KEY: &str = "scry_eval_series";
pub const BASELINE_KEY: &str = "scry_eval_baseline";
pub const CONVERTED_KEY: &str = "scry_eval_converted_from";
pub const DOUBT_KEY: &str = "scry_eval_in_doubt";

/// A script's own key comes first, then those of providers' replies and of promptfoo.
const MODEL_PATHS: &[&[&str]] = &[
    &["model"],
    &["response", "body", "model"],
    &["response", "model"],
    &["response", "model_version"],
    &["result", "message", "model"],
    &["provider", "label"],
    &["provider", "id"],
];

#[derive(Clone, Default)]
pub struct Stated {
    pub origin: Origin,
    pub convention: Convention,
    pub marks: Marks,
}

/// What an export has passed on about the run that it was made from.
#[derive(Clone, Default)]
pub struct Marks {
    pub baseline: Option<String>,
    pub converted_from: Option<String>,
    pub is_in_doubt: bool,
}

impl Stated {
    /// `is_row` if the record is one issue, as in our CSV. A convention that we do not know is an error.
    pub fn read(record: &Json<'_>, is_row: bool) -> Result<Self> {
        let name = |key| record.get(key).and_then(name_in);
        let origin = Origin {
            run: name(if is_row { "run" } else { RUN_KEY }),
            series: name(if is_row { "series" } else { SERIES_KEY }),
            model: MODEL_PATHS.iter().find_map(|path| name_in(record.at(path)?)),
            // Our runner numbers its lines only once it is asked for several samples.
            epoch: name("epoch").or_else(|| record.get("prompt_hash").and(record.get("format")).map(|_| "1".into())),
            seed: name("seed"),
        };
        let convention = Convention {
            box_order: choice(record, "box_order")?,
            box_scale: choice(record, "box_scale")?,
            box_side: choice(record, "box_side")?,
        };
        let marks = Marks {
            baseline: record.text_of(BASELINE_KEY).map(|name| shorten(name, 40)),
            converted_from: name(CONVERTED_KEY),
            is_in_doubt: record.get(DOUBT_KEY) == Some(&Json::Bool(true)),
        };
        Ok(Self { origin, convention, marks })
    }

    /// Takes from the object around the record what the record does not state.
    pub fn inside(self, wrapper: &Self) -> Self {
        Self { origin: self.origin.or(&wrapper.origin), convention: self.convention.or(wrapper.convention), ..self }
    }
}

/// A table writes the whole number 3 as `3.0` in a column that has empty cells.
fn name_in(value: &Json<'_>) -> Option<String> {
    let name = value.name()?;
    let whole = name.strip_suffix(".0").filter(|digits| digits.parse::<u64>().is_ok());
    Some(shorten(whole.unwrap_or(&name), 200))
}

fn choice<T: FromStr<Err = Error>>(record: &Json<'_>, key: &str) -> Result<Option<T>> {
    let Some(value) = record.get(key).filter(|value| value.text().is_none_or(|text| !text.trim().is_empty())) else {
        return Ok(None);
    };
    let name = name_in(value).unwrap_or_else(|| value.to_string());
    name.to_lowercase().parse().map(Some).map_err(|error: Error| error.at(format_args!("`{key}` is {}", quoted(&name))))
}
