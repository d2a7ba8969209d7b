//! The `--accepted` file, and what `--accept` changes in it.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;

use crate::error::{Error, Result};
use crate::model::Dataset;
use crate::native::files::{io_error, replace};
use crate::review::{Acceptance, Accepted, PairReview};
use crate::text::quoted;

/// What one `--accept` names.
#[derive(Clone, PartialEq)]
pub enum Choice {
    All,
    One { id: String, number: usize },
}

impl Choice {
    pub fn parse(text: &str) -> Result<Self, String> {
        match text.rsplit_once(':').map(|(id, number)| (id, number.parse())) {
            _ if text == "all" => Ok(Self::All),
            Some((id, Ok(number @ 1..))) => Ok(Self::One { id: id.to_owned(), number }),
            _ => Err("expected `all`, or a pair's id and a finding's number, such as home:2".to_owned()),
        }
    }
}

/// Refuses a choice that names no pair, before any work is paid for.
pub fn check(choices: &[Choice], dataset: &Dataset) -> Result<()> {
    for choice in choices {
        if let Choice::One { id, .. } = choice
            && !dataset.pairs.iter().any(|pair| pair.id == *id)
        {
            let example = dataset.pairs.first().map(|pair| format!(". One of its pairs is {}", quoted(&pair.id)));
            let message = format!("--accept names {}, which is no pair of this review", quoted(id));
            return Err(Error::input(message + &example.unwrap_or_default()));
        }
    }
    Ok(())
}

/// Accepts what is chosen of this pair, and gives the changes to the file.
pub fn accept(choices: &[Choice], pair: &mut PairReview) -> Result<Vec<Acceptance>> {
    let mut changes = Vec::new();
    for choice in choices {
        match choice {
            Choice::All => changes.push(pair.accept_all()),
            Choice::One { id, number } if *id == pair.id => changes.push(pair.accept(*number)?),
            Choice::One { .. } => {}
        }
    }
    Ok(changes)
}

/// A file that is about to be written need not exist yet.
pub fn read(path: &Path, will_write: bool) -> Result<Accepted> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound && will_write => Ok(Accepted::default()),
        Ok(bytes) if bytes.is_empty() && will_write => Ok(Accepted::default()),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Err(io_error(path)(error).then("To start this file, add `--accept all`"))
        }
        bytes => Accepted::read(&bytes.map_err(io_error(path))?).map_err(|error| error.at(path.display())),
    }
}

/// Changes what the file holds by now, since another review may have written to it. It is replaced whole or not at all.
/// Gives how many findings were added, and how many removed.
pub fn write(named: &Path, changes: &[Acceptance]) -> Result<[usize; 2]> {
    // A link stays a link.
    let path = fs::canonicalize(named).or_else(|_| std::path::absolute(named)).map_err(io_error(named))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder).map_err(io_error(folder))?;
    // Some systems cannot lock a folder, which is no reason to refuse.
    let _lock = File::open(folder).and_then(|folder| folder.lock().map(|()| folder));
    let mut accepted = read(named, true)?;
    let before = accepted.clone();
    for change in changes {
        accepted.apply(change);
    }
    let only_in = |one: &Accepted, other: &Accepted| {
        one.pairs().map(|(id, entries)| entries.iter().filter(|entry| !other.of(id).contains(entry)).count()).sum()
    };
    let counts = [only_in(&accepted, &before), only_in(&before, &accepted)];
    if accepted == before && fs::metadata(&path).is_ok_and(|metadata| metadata.len() > 0) {
        return Ok(counts);
    }
    replace(&path, &accepted.to_json()).map_err(io_error(named))?;
    Ok(counts)
}
