//! `leaderboard`: adds runs, and the table that is computed from them, to a built site.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::args::ReadingOptions;
use super::{score, terminal};
use crate::error::{Error, Result};
use crate::model::{Benchmark, short_hash};
use crate::native::files::io_error;
use crate::native::inputs;
use crate::report::hosted_rows;
use crate::text::{counted, is_hidden};

const SETTINGS: &str = "benchmark.json";
const AS_PLAIN: &str =
    "A submission must be scored with no flags; `scry-eval score RUN FLAGS --format run` writes such a file";
const FOLDER: &str = "leaderboard";

/// Each file or folder in `runs` is one submission. They are scored as the site will score them.
pub fn leaderboard(site: &Path, runs: &Path, command: &[OsString]) -> Result<()> {
    let path = site.join(SETTINGS);
    let text = fs::read_to_string(&path).map_err(io_error(&path))?;
    let (benchmark, machine) = (Benchmark::parse(&text)?, terminal::machine());
    let arguments = inputs::find(&submissions(runs).map_err(io_error(runs))?)?;
    let bundled =
        benchmark.default_source.strip_prefix("./").map(|folder| site.join(folder).to_string_lossy().into_owned());
    let loaded = machine.open(bundled.as_deref(), &benchmark)?;
    let runs = if arguments.is_empty() {
        Vec::new()
    } else {
        score::read_all(arguments, &ReadingOptions::default(), command, &loaded, &machine)
            .map_err(|error| error.then(AS_PLAIN))?
    };
    // A name that changes with the content keeps a cache from giving an old run.
    let url_of =
        |number: usize, records: &str| format!("{FOLDER}/{}-{}.jsonl", number + 1, short_hash(records.as_bytes()));
    let rows = hosted_rows(&loaded.dataset, &runs, &benchmark, url_of)?;
    for run in &runs {
        terminal::say_notices_of(&run.name, &run.notices);
    }
    fs::create_dir_all(site.join(FOLDER)).map_err(io_error(site))?;
    for (row, records) in &rows {
        fs::write(site.join(&row.url), records).map_err(io_error(site))?;
    }
    let mut settings: Value = serde_json::from_str(&text).map_err(|error| Error::input(error.to_string()))?;
    settings["computed"] = serde_json::json!(rows.iter().map(|(row, _)| row).collect::<Vec<_>>());
    fs::write(&path, format!("{settings:#}\n")).map_err(io_error(&path))?;
    terminal::say(&format!("The leaderboard has {}", counted(rows.len(), "computed row")));
    Ok(())
}

/// A folder of submissions may have a README.
fn submissions(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        !is_hidden(&name) && !name.starts_with("readme")
    });
    paths.sort();
    Ok(paths)
}
