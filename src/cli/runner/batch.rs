//! `--requests-only`: the requests as input files for a Batch API.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;
use tempfile::NamedTempFile;

use super::options::{RunOptions, TokenField};
use super::request::{Images, Question};
use crate::cli::terminal;
use crate::error::{Error, Result};
use crate::model::Dataset;
use crate::native::files::io_error;
use crate::text::{counted, grouped, quoted};

/// The API's documented limit for one file, beside that on its size.
const MOST_REQUESTS: usize = 50_000;

struct Part {
    file: NamedTempFile,
    path: PathBuf,
    bytes: usize,
    requests: usize,
}

/// Prints the files' names. They appear only once all are whole, so that half a batch is never taken for all of it.
pub fn write(
    question: &Question,
    dataset: &Dataset,
    pairs: &[usize],
    images: impl Fn(usize) -> Result<Images>,
    options: &RunOptions,
) -> Result<()> {
    // No server can object here, so the field is the one that the API documents.
    let token_field = options.token_field.unwrap_or(TokenField::MaxCompletionTokens);
    let (mut full, mut part) = (Vec::new(), Part::new(&options.out, 1)?);
    let bar = terminal::progress_bar("Writing requests", pairs.len());
    for &pair in bar.wrap_iter(pairs.iter()) {
        let id = &dataset.pairs[pair].id;
        let mut request = json!({ "custom_id": id, "method": "POST", "url": "/v1/chat/completions" });
        request["body"] = question.body(&images(pair).map_err(|error| error.at(quoted(id)))?, token_field);
        let line = request.to_string() + "\n";
        if line.len() > options.batch_bytes {
            let cause = format!("its request alone takes {} bytes, more than --batch-bytes", grouped(line.len()));
            return Err(Error::limit(cause).at(quoted(id)));
        }
        if part.bytes + line.len() > options.batch_bytes || part.requests == MOST_REQUESTS {
            let next = Part::new(&options.out, full.len() + 2)?;
            // Closed, since there may be more parts than a process can have open.
            let Part { file, path, .. } = std::mem::replace(&mut part, next);
            full.push((file.into_temp_path(), path));
        }
        part.file.write_all(line.as_bytes()).map_err(io_error(&part.path))?;
        (part.bytes, part.requests) = (part.bytes + line.len(), part.requests + 1);
    }
    full.push((part.file.into_temp_path(), part.path));
    let summary = format!("Wrote {} to {}", counted(pairs.len(), "request"), counted(full.len(), "file"));
    for (file, path) in full {
        file.persist_noclobber(&path).map_err(|error| io_error(&path)(error.error))?;
        terminal::print(&terminal::plain_lines(&path.to_string_lossy()))?;
    }
    terminal::say(&format!("{summary}. Put the batches' output and error files in one folder, and score that"));
    Ok(())
}

impl Part {
    fn new(out: &Path, number: usize) -> Result<Self> {
        let path = numbered(out, number);
        if path.exists() {
            return Err(Error::input("it exists, and is never overwritten. Give --out another name").at(path.display()));
        }
        let folder = out.parent().unwrap_or(out);
        let file =
            std::fs::create_dir_all(folder).and_then(|()| NamedTempFile::new_in(folder)).map_err(io_error(out))?;
        Ok(Self { file, path, bytes: 0, requests: 0 })
    }
}

/// `requests.jsonl`, then `requests-2.jsonl`.
fn numbered(out: &Path, number: usize) -> PathBuf {
    if number == 1 {
        return out.to_owned();
    }
    let mut name = out.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}"));
    out.with_file_name(name).with_added_extension(out.extension().unwrap_or_default())
}
