//! `pack`: writes a dataset as plain files.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use serde_json::Value;

use super::terminal;
use crate::dataset::{Loaded, Pack};
use crate::error::{Error, Result};
use crate::model::{Benchmark, Side};
use crate::native::Machine;
use crate::native::files::io_error;
use crate::text::{FileKind, counted, is_hidden, quoted};

const IMAGES: &str = "images";

/// The path inside the pack of each screenshot that it holds.
type ImagePaths = HashMap<(usize, Side), String>;

pub fn pack(out: &Path, source: Option<&str>, with_images: bool) -> Result<()> {
    let old_images = replaceable_images(out, source)?;
    let (benchmark, machine) = (Benchmark::built_in(), terminal::machine());
    let loaded = machine.open(source, &benchmark)?;
    if with_images {
        super::require_screenshots(&loaded)?;
    }
    // Screenshots gather in a hidden folder, so that a failed download leaves an earlier pack whole.
    fs::create_dir_all(out).map_err(io_error(out))?;
    let staging = tempfile::Builder::new().prefix(".packing").tempdir_in(out).map_err(io_error(out))?;
    let images = if with_images { stage_images(&loaded, &machine, staging.path())? } else { ImagePaths::new() };
    let pack = Pack::new(&loaded, &benchmark, |pair, side| images.get(&(pair, side)).cloned());
    install(&pack, &images, &old_images, staging.path(), out).map_err(io_error(out))?;

    let pairs = counted(loaded.dataset.pairs.len(), "pair");
    terminal::say(&format!("Packed {pairs} and {} into {}", counted(images.len(), "screenshot"), out.display()));
    if with_images {
        terminal::say(
            "note: the benchmark's screenshots belong to the apps' owners and are not ours to republish. \
             Share this pack only if you hold the rights to its screenshots",
        );
    } else if loaded.has_screenshots() {
        terminal::say("note: screenshots that have a URL are linked, and others are left out. --images copies them");
    }
    Ok(())
}

/// Refuses an OUT that is not ours to write in, and lists the screenshots of the pack that is there.
fn replaceable_images(out: &Path, source: Option<&str>) -> Result<Vec<String>> {
    if !out.exists() {
        return Ok(Vec::new());
    }
    let mut entries = fs::read_dir(out).map_err(io_error(out))?.flatten();
    if entries.all(|entry| is_hidden(&entry.file_name().to_string_lossy())) {
        return Ok(Vec::new());
    }
    let refuse = |cause: &str| Err(Error::input(cause).then("Name a new or empty folder").at(out.display()));
    let text = |name: &str| fs::read_to_string(out.join(name)).unwrap_or_default();
    let manifest: Value = serde_json::from_str(&text("pack.json")).unwrap_or_default();
    if manifest.get("packed_from").is_none() {
        return refuse("this folder holds other files and is not a pack");
    }
    let source = source.and_then(|source| fs::canonicalize(source).ok());
    if source.zip(fs::canonicalize(out).ok()).is_some_and(|(source, out)| source.starts_with(out)) {
        return refuse("this is the pack that is being read");
    }
    Ok(packed_images(&text("annotations.jsonl")))
}

/// Only names of the kind that [`image_path`] gives, so that an edited pack cannot have other files removed.
fn packed_images(annotations: &str) -> Vec<String> {
    let rows = annotations.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let paths = rows.flat_map(|row| ["image_a", "image_b"].map(|key| row[key].as_str().map(str::to_owned)));
    let is_ours =
        |name: &str| name.starts_with(|c: char| c.is_ascii_digit()) && name.chars().all(|c| is_safe(c) || c == '.');
    paths
        .flatten()
        .filter(|path| path.split_once('/').is_some_and(|(top, name)| top == IMAGES && is_ours(name)))
        .collect()
}

fn stage_images(loaded: &Loaded, machine: &Machine, staging: &Path) -> Result<ImagePaths> {
    fs::create_dir(staging.join(IMAGES)).map_err(io_error(staging))?;
    let (pairs, mut paths) = (&loaded.dataset.pairs, ImagePaths::new());
    let bar = terminal::progress_bar("Copying screenshots", pairs.len());
    for (index, pair) in bar.wrap_iter(pairs.iter().enumerate()) {
        for side in Side::BOTH {
            let Some(bytes) = machine.wait(loaded.screenshot(index, side, machine))? else { continue };
            let FileKind::Image { extension, .. } = FileKind::of(&bytes) else {
                let screenshot = format!("screenshot {} of {}", side.letter(), quoted(&pair.id));
                return Err(Error::input("not an image of a known format").at(screenshot));
            };
            let path = image_path(index, &pair.id, side, extension);
            fs::write(staging.join(&path), bytes).map_err(io_error(staging))?;
            paths.insert((index, side), path);
        }
    }
    Ok(paths)
}

/// The number keeps names apart where ids differ only in case or in what is replaced, and off reserved names.
fn image_path(index: usize, id: &str, side: Side, extension: &str) -> String {
    let id: String = id.chars().take(80).map(|c| if is_safe(c) { c } else { '_' }).collect();
    format!("{IMAGES}/{:04}-{id}_{side}.{extension}", index + 1)
}

fn is_safe(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_')
}

fn install(pack: &Pack, images: &ImagePaths, old_images: &[String], staging: &Path, out: &Path) -> std::io::Result<()> {
    for (name, text) in pack.files() {
        fs::write(staging.join(name), text)?;
    }
    for path in old_images.iter().map(|path| out.join(path)).filter(|path| path.exists()) {
        fs::remove_file(path)?;
    }
    // The manifest goes first: with it in place, an interrupted pack can be packed again.
    for (name, _) in pack.files().into_iter().rev() {
        fs::rename(staging.join(name), out.join(name))?;
    }
    if images.is_empty() {
        // This fails, as it should, where the folder holds someone else's files.
        let _ = fs::remove_dir(out.join(IMAGES));
        return Ok(());
    }
    fs::create_dir_all(out.join(IMAGES))?;
    images.values().try_for_each(|path| fs::rename(staging.join(path), out.join(path)))
}
