//! Finds and reads the files that a user names.

use std::io::Read;
use std::path::Path;

use walkdir::WalkDir;

use crate::dataset::{File, MAX_FILE_BYTES, Place};
use crate::error::{Error, Result};
use crate::run::{RunFile, check_size, run_name};
use crate::text::is_hidden;

/// A file, or every file under a folder. Links are followed, since the Hub's cache is made of them.
pub fn dataset_files(path: &Path) -> Result<Vec<File>> {
    let entries = WalkDir::new(path).follow_links(true).into_iter();
    let mut files = Vec::new();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(&entry.file_name().to_string_lossy())) {
        let entry = entry.map_err(|error| {
            let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
            Error::input(cause).at(error.path().unwrap_or(path).display())
        })?;
        if !entry.file_type().is_dir() {
            let inside = entry
                .path()
                .strip_prefix(path)
                .ok()
                .filter(|_| entry.depth() > 0)
                .unwrap_or(entry.file_name().as_ref());
            files.push(File {
                name: inside.to_string_lossy().replace('\\', "/"),
                place: Place::Local(entry.path().to_string_lossy().into_owned()),
                size: entry.metadata().ok().map(|metadata| metadata.len()),
            });
        }
    }
    Ok(files)
}

/// A RUN's name, once its files are found and not too large. They are not read.
pub fn find_run(path: &Path) -> Result<String> {
    if path == "-" {
        return Ok("stdin".to_owned());
    }
    list_run(path)?;
    let full_path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    Ok(run_name(&full_path.to_string_lossy()))
}

fn list_run(path: &Path) -> Result<Vec<File>> {
    let files = dataset_files(path)?;
    check_size(files.iter().filter_map(|file| file.size).sum()).map_err(|error| error.at(path.display()))?;
    Ok(files)
}

pub fn run_files(path: &Path) -> Result<Vec<RunFile>> {
    if path == "-" {
        return Ok(vec![read("standard input", 0, Ok(std::io::stdin().lock()))?]);
    }
    let is_folder = path.is_dir();
    let open = |file: &File| {
        let (own, name) = if is_folder {
            (path.join(&file.name), file.name.as_str().into())
        } else {
            (path.to_owned(), path.to_string_lossy())
        };
        read(&name, file.size.unwrap_or(0), std::fs::File::open(own))
    };
    list_run(path)?.iter().map(open).collect()
}

/// Stops just past the limit, which the core then refuses.
fn read(name: &str, size: u64, source: std::io::Result<impl Read>) -> Result<RunFile> {
    let mut bytes = Vec::with_capacity(size as usize);
    source
        .and_then(|source| source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::input(error.to_string()).at(name))?;
    Ok(RunFile { name: name.to_owned(), bytes: bytes.into() })
}

/// Names the file in an I/O error.
pub fn io_error(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |error| Error::input(error.to_string()).at(path.display())
}
