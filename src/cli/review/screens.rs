//! Pairs the screenshots that `review` is given.

use std::path::Path;

use super::output::is_own_picture;
use crate::dataset::{File, Loaded, Source};
use crate::error::{Error, Result};
use crate::native::Machine;
use crate::native::files::dataset_files;
use crate::text::is_image_name;

/// The ids are those that the page gives the same files.
pub fn open(a: &Path, b: Option<&Path>, machine: &Machine) -> Result<Loaded> {
    let files = match b {
        None if a.is_file() && is_image_name(&a.to_string_lossy()) => {
            return Err(Error::input("one picture is no pair")
                .then("Give the design, and then the implementation")
                .at(a.display()));
        }
        None => files_in(a)?,
        Some(b) => sides(a, b)?,
    };
    machine.wait(Loaded::open(&Source::Files { label: a.display().to_string(), files }, machine))
}

/// The output of an earlier review may lie among the screenshots.
fn files_in(path: &Path) -> Result<Vec<File>> {
    let mut files = dataset_files(path)?;
    files.retain(|file| !is_own_picture(&file.name));
    Ok(files)
}

/// The order of the arguments says which is the design, so the files are named as if they lay in `a` and `b`.
fn sides(a: &Path, b: &Path) -> Result<Vec<File>> {
    let mut sides = [files_in(a)?, files_in(b)?];
    if a.is_dir() != b.is_dir() {
        return Err(Error::input("one is a folder and the other is a file").then("Give two pictures, or two folders"));
    }
    // The design names the pair, so that it keeps its id while the implementation is saved under other names.
    let id = a.file_stem().unwrap_or_default().to_string_lossy();
    for (files, side) in sides.iter_mut().zip(["a", "b"]) {
        if a.is_dir() {
            files.retain(|file| is_image_name(&file.name));
        }
        for file in files {
            file.name = if a.is_dir() { format!("{side}/{}", file.name) } else { format!("{side}/{id}.png") };
        }
    }
    Ok(sides.concat())
}
