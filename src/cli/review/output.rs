//! The folder of `review --out`. Its files have names of their own, so that none can replace a screenshot.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::error::Result;
use crate::model::{Seen, short_hash};
use crate::native::files::io_error;
use crate::native::marked::marked_png;
use crate::review::PairReview;

const PICTURE_ENDING: &str = ".review.png";
const RUN: &str = "review.jsonl";
/// It is hidden, so that the page takes only the run when the folder is dropped.
const ANSWERS: &str = ".answers.jsonl";

pub fn is_own_picture(name: &str) -> bool {
    name.ends_with(PICTURE_ENDING)
}

pub struct Output<'o>(&'o Path);

impl<'o> Output<'o> {
    /// Removes the pictures of an earlier review, since one that stayed would show findings that are gone.
    pub fn prepare(folder: &'o Path) -> Result<Self> {
        let entries = fs::create_dir_all(folder).and_then(|()| fs::read_dir(folder)).map_err(io_error(folder))?;
        for entry in entries.flatten().filter(|entry| is_own_picture(&entry.file_name().to_string_lossy())) {
            fs::remove_file(entry.path()).map_err(io_error(&entry.path()))?;
        }
        Ok(Self(folder))
    }

    /// Where a model's answers are kept, so that a screen that has not changed is not paid for again.
    pub fn answers(&self) -> PathBuf {
        self.0.join(ANSWERS)
    }

    pub fn write_picture(&self, files: [&[u8]; 2], review: &PairReview) -> Result<()> {
        let path = self.0.join(file_name(&review.id));
        fs::write(&path, marked_png(files, review)?).map_err(io_error(&path))
    }

    /// `reviewer` is the key and the value by which each record says who answered.
    pub fn write_run(&self, pairs: &[(PairReview, Option<Seen>)], (key, reviewer): (&str, &str)) -> Result<()> {
        let mut lines = String::new();
        for (PairReview { id, failure, issues, .. }, seen) in pairs {
            let issue = |one: &crate::review::Finding| json!({ "labels": one.labels, "note": one.note, "box_a": one.box_a, "box_b": one.box_b, "confidence": one.confidence });
            let mut record = match failure {
                Some(cause) => json!({ "id": id, "error": cause }),
                None => json!({ "id": id, "issues": issues.iter().map(issue).collect::<Vec<_>>() }),
            };
            for (key, value) in seen.iter().flat_map(Seen::entries) {
                record[key] = value;
            }
            record[key] = reviewer.into();
            lines.extend([record.to_string().as_str(), "\n"]);
        }
        let path = self.0.join(RUN);
        fs::write(&path, lines).map_err(io_error(&path))
    }
}

/// An id may hold folders, or anything else. A hash keeps apart those that had to be changed.
fn file_name(id: &str) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || "-_@ ".contains(c);
    let safe: String = id.chars().take(60).map(|c| if is_safe(c) { c } else { '-' }).collect();
    if safe == id {
        format!("{id}{PICTURE_ENDING}")
    } else {
        format!("{safe}-{}{PICTURE_ENDING}", &short_hash(id.as_bytes())[..6])
    }
}
