//! Unpacks archives, and decides how each file of a run is to be read.

use std::io::{Cursor, Read};

use bytes::Bytes;

use super::ledger::Ledger;
use super::{containers, inspect, table};
use crate::dataset::{MAX_FILE_BYTES, check_zip_members, parquet_as_json_lines};
use crate::error::{Error, Kind, Result};
use crate::model::Vocabulary;
use crate::sorting;
use crate::text::{FileKind, Json, check_record_size, file_name, is_hidden, text_of_file};

/// A zip of gzipped files, gzipped. Deeper than that is a trap, not a run.
const MAX_ARCHIVE_DEPTH: usize = 3;

#[derive(Clone)]
pub struct RunFile {
    /// Its path, which may name a pair.
    pub name: String,
    pub bytes: Bytes,
}

/// What a run is called: its file's or folder's name, without extensions.
pub fn run_name(path: &str) -> String {
    let mut name = file_name(path);
    while let Some((stem, extension)) = name.rsplit_once('.')
        && !stem.is_empty()
        && ["gz", "zip", "jsonl", "ndjson", "json", "csv", "tsv", "txt", "parquet", "eval"]
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    {
        name = stem;
    }
    name.to_owned()
}

/// Lets a shell refuse a run before reading it.
pub fn check_size(bytes: u64) -> Result<()> {
    if bytes > MAX_FILE_BYTES {
        return Err(Error::limit(
            "the run is larger than 256 MB, which is the limit. Leave out echoed prompts and images",
        ));
    }
    Ok(())
}

pub fn read_all(files: &[RunFile], ledger: &mut Ledger<'_>) -> Result<()> {
    check_size(files.iter().map(|file| file.bytes.len() as u64).sum())?;
    let mut unpacker = Unpacker { ledger, unpacked: 0 };
    if let [only] = files {
        return unpacker.read(&only.name, &only.bytes, 0);
    }
    let mut files: Vec<(usize, &RunFile)> =
        files.iter().enumerate().filter(|(_, file)| !is_hidden(&file.name)).collect();
    sorting::sort_by(&mut files, |a, b| a.1.name.cmp(&b.1.name));
    files.into_iter().try_for_each(|(given, file)| unpacker.read_member(&file.name, Some(given), &file.bytes, 0))
}

struct Unpacker<'l, 'a> {
    ledger: &'l mut Ledger<'a>,
    unpacked: u64,
}

impl Unpacker<'_, '_> {
    /// Reads one file of several. One that holds no predictions costs a notice, not the run.
    fn read_member(&mut self, name: &str, given: Option<usize>, bytes: &[u8], depth: usize) -> Result<()> {
        self.ledger.enter_file(name, given);
        match self.read(name, bytes, depth) {
            Err(error) if error.kind() == Kind::Limit => Err(error.at(name)),
            read => self.ledger.leave_file(read.err()),
        }
    }

    fn read(&mut self, name: &str, bytes: &[u8], depth: usize) -> Result<()> {
        if let Some(answers) = inspect::answers_in_memory(bytes)? {
            self.count_unpacked(answers.len())?;
            return containers::read(&answers, "", self.ledger);
        }
        match FileKind::of(bytes) {
            FileKind::Gzip | FileKind::Zip if depth == MAX_ARCHIVE_DEPTH => {
                Err(Error::limit(format!("archives are nested more than {MAX_ARCHIVE_DEPTH} deep, which is the limit")))
            }
            FileKind::Gzip => {
                let bytes = self.inflate(flate2::bufread::MultiGzDecoder::new(bytes))?;
                self.read(name.strip_suffix(".gz").unwrap_or(name), &bytes, depth + 1)
            }
            FileKind::Zip => self.read_zip(bytes, depth + 1),
            FileKind::Parquet => {
                let records = parquet_as_json_lines(name, bytes)?;
                self.count_unpacked(records.len())?;
                containers::read(&records, name, self.ledger)
            }
            _ => read_text(name, &text_of_file(bytes)?, self.ledger),
        }
    }

    fn read_zip(&mut self, bytes: &[u8], depth: usize) -> Result<()> {
        let damaged = |error| {
            Error::input(format!("the zip is cut off or of an unusual kind ({error}). Unpack it, and give the folder"))
        };
        check_zip_members(bytes)?;
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        if ["xl/workbook.xml", "content.xml", "Index/Document.iwa"]
            .iter()
            .any(|name| archive.index_for_name(name).is_some())
        {
            return Err(Error::input(FileKind::OldSpreadsheet.instead_of_text().unwrap_or_default()));
        }
        let name_of = |index| Some((archive.name_for_index(index)?.ok()?.into_owned(), index));
        let mut members: Vec<(String, usize)> = (0..archive.len()).filter_map(name_of).collect();
        members.retain(|(name, _)| !name.ends_with(['/', '\\']) && !is_hidden(name));
        sorting::sort(&mut members);
        for (name, index) in &members {
            let bytes = self.inflate(archive.by_index(*index).map_err(damaged)?)?;
            if members.len() == 1 {
                self.read(name, &bytes, depth)?;
            } else {
                self.read_member(name, None, &bytes, depth)?;
            }
        }
        Ok(())
    }

    fn inflate(&mut self, archive: impl Read) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = archive.take(MAX_FILE_BYTES + 1 - self.unpacked).read_to_end(&mut bytes);
        self.count_unpacked(bytes.len())?;
        read.map_err(|error| Error::input(format!("the archive is cut off or damaged ({error})")))?;
        Ok(bytes)
    }

    fn count_unpacked(&mut self, bytes: usize) -> Result<()> {
        self.unpacked += bytes as u64;
        check_size(self.unpacked).map_err(|error| error.at("unpacked"))
    }
}

/// Text pasted from a chat comes in a code fence. Its lines keep their numbers.
fn inside_fence(text: &str) -> Option<&str> {
    Some(text.strip_prefix("```")?.trim_end().strip_suffix("```")?.trim_start_matches(char::is_alphabetic))
}

fn read_text(name: &str, text: &str, ledger: &mut Ledger<'_>) -> Result<()> {
    if let Some(id) = ledger.reader.dataset.id_of_file(name).filter(|_| !containers::holds_records(text)) {
        check_record_size(text.len())?;
        let reply = Json::String(text.into());
        return ledger.add(1, ledger.reader.read(&reply, 1, Some(id), &mut Vocabulary::default())?);
    }
    let text = inside_fence(text).unwrap_or(text);
    if !table::read(text, ledger)? {
        containers::read(text, name, ledger)?;
    }
    Ok(())
}
