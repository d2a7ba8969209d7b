//! The `.eval` form of a log: a zip with a member for each sample.

use std::cell::RefCell;
use std::io::{self, Read, Seek, SeekFrom};

use bytes::Bytes;
use indexmap::IndexMap;
use zip::{CompressionMethod, ZipArchive};

use super::ReadRange;
use super::sample::Answers;
use crate::dataset::{MAX_FILE_BYTES, Progress};
use crate::error::{Error, Result};
use crate::run::files::check_zip_members;
use crate::text::{WithoutBlobs, decode, entries};

/// A run that was killed has only the second.
const HEADERS: [&str; 2] = ["header.json", "_journal/start.json"];
/// The directory is sought in this much of the file's end, and then in more.
const TAIL_BYTES: [u64; 3] = [256 << 10, 4 << 20, 32 << 20];
/// A member's own header, with its name and extra fields, is never longer.
const MEMBER_HEADER_BYTES: u64 = 30 + 2 * 65_535;
const MAX_STORED_BYTES: u64 = 64 << 20;
const MAX_KEPT_BYTES: usize = 32 << 20;
const MAX_UNPACKED_BYTES: u64 = 32 << 30;
const ZSTD: u16 = 93;

/// The part of the file that is in memory, and where it starts.
type Window = RefCell<(u64, Bytes)>;

struct Member {
    index: usize,
    start: u64,
    stored: u64,
    unpacked: u64,
}

struct Log<'l, 'f> {
    archive: ZipArchive<WindowReader<'l>>,
    window: &'l Window,
    read: ReadRange<'l, 'f>,
}

/// `None` for any other zip.
pub async fn answers(
    head: &[u8],
    size: u64,
    read: ReadRange<'_, '_>,
    report: &dyn Fn(Progress),
) -> Result<Option<String>> {
    let window = Window::default();
    let Some(archive) = open(size, read, &window).await? else {
        let is_log = head.get(30..).is_some_and(|name| name.starts_with(HEADERS[1].as_bytes()));
        let cut_off = || Error::input("this Inspect log is cut off: the list of its samples is missing. Copy it again");
        return if is_log { Err(cut_off()) } else { Ok(None) };
    };
    let mut log = Log { archive, window: &window, read };
    let members = log.members();
    let Some(header) = HEADERS.iter().find_map(|name| members.get(*name)) else { return Ok(None) };
    let header = log.json(header).await?.unwrap_or_default();
    let Some((_, eval)) = entries(&header)?.into_iter().find(|(key, _)| key == "eval") else { return Ok(None) };
    let samples: Vec<_> = members.iter().filter_map(|(name, member)| Some((sample_in(name)?, member))).collect();
    if samples.iter().fold(0, |sum, (_, member)| member.unpacked.saturating_add(sum)) > MAX_UNPACKED_BYTES {
        return Err(Error::limit("unpacked, the log is larger than 32 GB, which is the limit"));
    }
    let mut answers = Answers::new(eval);
    for ((id, epoch), member) in samples {
        report(Progress::Log { done: member.start, total: size });
        if let Err(cause) = log.json(member).await?.and_then(|json| answers.add(&json)) {
            answers.add_broken(&serde_json::json!({ "id": id, "epoch": epoch }).to_string(), &cause)?;
        }
    }
    answers.finish().map(Some)
}

/// The id and the epoch, if this member is a sample. In the chunked layout, the others beside it hold its history.
fn sample_in(name: &str) -> Option<(&str, u32)> {
    let name = name.strip_prefix("samples/")?;
    let (id, epoch) = name.strip_suffix("/sample.json").or(name.strip_suffix(".json"))?.rsplit_once("_epoch_")?;
    Some((id, epoch.parse().ok()?))
}

async fn open<'w>(
    size: u64,
    read: ReadRange<'_, '_>,
    window: &'w Window,
) -> Result<Option<ZipArchive<WindowReader<'w>>>> {
    for tail in TAIL_BYTES {
        let start = size.saturating_sub(tail);
        let bytes = read(start..size).await?;
        check_zip_members(&bytes)?;
        window.replace((start, bytes));
        let archive = ZipArchive::new(WindowReader { window, size, position: 0 }).ok();
        if archive.is_some() || start == 0 {
            return Ok(archive);
        }
    }
    Ok(None)
}

impl Log<'_, '_> {
    /// Of two with one name the later counts, as when a sample was run again.
    fn members(&self) -> IndexMap<String, Member> {
        let member = |index| {
            let entry = self.archive.by_index_data(index).ok()?;
            let (start, stored, unpacked) = (entry.header_start(), entry.compressed_size(), entry.size());
            Some((entry.name().ok()?.into_owned(), Member { index, start, stored, unpacked }))
        };
        (0..self.archive.len()).filter_map(member).collect()
    }

    /// A member's text without its images. The outer error is the file's, and the inner one only this member's.
    async fn json(&mut self, member: &Member) -> Result<Result<String>> {
        if member.stored > MAX_STORED_BYTES || member.unpacked > MAX_FILE_BYTES {
            return Ok(Err(Error::limit("it is larger than 64 MB, or 256 MB unpacked, which is the limit")));
        }
        let end = member.start.saturating_add(MEMBER_HEADER_BYTES + member.stored);
        self.window.replace((member.start, (self.read)(member.start..end).await?));
        let mut kept = WithoutBlobs::new(MAX_KEPT_BYTES);
        Ok(match self.unpack(member, &mut kept) {
            Ok(()) => Ok(decode(&kept.json).into_owned()),
            Err(_) if kept.is_past_limit() => {
                Err(Error::limit("without its images it is larger than 32 MB, which is the limit"))
            }
            Err(error) => Err(Error::input(format!("it is damaged ({error})"))),
        })
    }

    /// The zip crate's own zstd needs a C compiler for wasm.
    fn unpack(&mut self, member: &Member, out: &mut WithoutBlobs) -> io::Result<()> {
        let mut raw = self.archive.by_index_raw(member.index)?;
        #[expect(deprecated, reason = "only this variant names a method whose feature is off")]
        if raw.compression() != CompressionMethod::Unsupported(ZSTD) {
            drop(raw);
            return io::copy(&mut self.archive.by_index(member.index)?.take(member.unpacked + 1), out).map(drop);
        }
        let (mut stored, mut checked) = (Vec::new(), flate2::CrcWriter::new(out));
        raw.read_to_end(&mut stored)?;
        let (mut frames, mut left) = (&stored[..], member.unpacked);
        while !frames.is_empty() && left > 0 {
            let frame = ruzstd::decoding::StreamingDecoder::new(&mut frames).map_err(io::Error::other)?;
            left -= io::copy(&mut frame.take(left), &mut checked)?;
        }
        if checked.crc().sum() == raw.crc32() { Ok(()) } else { Err(io::Error::other("its checksum is wrong")) }
    }
}

/// Shows the zip reader a whole file, of which only the window can be read.
struct WindowReader<'w> {
    window: &'w Window,
    size: u64,
    position: u64,
}

impl Read for WindowReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (start, bytes) = &*self.window.borrow();
        let offset = self.position.checked_sub(*start).and_then(|offset| usize::try_from(offset).ok());
        let count = offset.and_then(|offset| bytes.get(offset..)).ok_or(io::ErrorKind::UnexpectedEof)?.read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for WindowReader<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
