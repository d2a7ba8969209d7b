//! A parquet shard, read by byte ranges.

mod claims;
mod codec;
mod column;
mod guard;
mod sparse;

use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use parquet::basic::Type;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader, RowGroupMetaData};

use self::column::{Cell, Chunk};
use self::guard::guarded;
pub use self::guard::take_damaged_shard;
use self::sparse::Sparse;
use super::download::{self, Piece};
use super::rows::{ISSUES_COLUMN, Row, RowOrigin, Screenshot, check_pairs};
use super::{File, MAX_FILE_BYTES, Ranges, Transport};
use crate::error::{Error, Result};
use crate::model::Side;
use crate::sorting;
use crate::text::{FileKind, file_name, grouped, listed, megabytes, same_key};

/// Holds the footer and the page index of a shard like the benchmark's.
const TAIL_BYTES: u64 = 16 * 1024;
const MAX_FOOTER_BYTES: u64 = 16 * 1024 * 1024;
/// Reading across a gap this small is cheaper than another request.
const GAP_BYTES: u64 = 4096;

const TEXT_COLUMNS: [&str; 5] = ["id", ISSUES_COLUMN, "app_slug", "app_name", "n_issues"];
const IMAGE_COLUMNS: [&str; 2] = ["image_a", "image_b"];

pub struct Shard<'a, T> {
    file: File,
    metadata: ParquetMetaData,
    tail: Piece,
    ranges: &'a Ranges,
    transport: &'a T,
}

impl<'a, T: Transport> Shard<'a, T> {
    pub async fn open(file: &File, ranges: &'a Ranges, transport: &'a T) -> Result<Self> {
        let size = size_of(file, ranges, transport).await?;
        let file = File { size: Some(size), ..file.clone() };
        if size == 0 {
            return Err(Error::input("the file is empty. Download it again"));
        }
        let mut tail = ranges.get(&file, size.saturating_sub(TAIL_BYTES)..size, transport).await?;
        let ending = tail.slice(&(size.saturating_sub(8)..size)).unwrap_or_default();
        let &[a, b, c, d, b'P', b'A', b'R', b'1'] = &ending[..] else {
            let head = ranges.get(&file, 0..size.min(64), transport).await?;
            return Err(not_parquet(&head.bytes, &ending, size));
        };
        let length = u64::from(u32::from_le_bytes([a, b, c, d]));
        if length > MAX_FOOTER_BYTES.min(size - 8) {
            return Err(Error::limit(format!(
                "the footer claims {}: more than the file or the limit of 16 MB allows",
                megabytes(length)
            )));
        }
        let footer = size - 8 - length..size - 8;
        if tail.start > footer.start {
            tail = ranges.get(&file, footer.start..size, transport).await?;
        }
        let footer = tail.slice(&footer).unwrap_or_default();
        let metadata = guarded(file_name(&file.name), || ParquetMetaDataReader::decode_metadata(&footer))
            .map_err(|error| error.at("the footer"))?;
        let rows = metadata
            .row_groups()
            .iter()
            .try_fold(0_usize, |sum, group| sum.checked_add(group.num_rows().try_into().ok()?));
        check_pairs(rows.unwrap_or(usize::MAX))?;
        Ok(Self { file, metadata, tail, ranges, transport })
    }

    pub fn size(&self) -> u64 {
        self.file.size.unwrap_or_default()
    }

    /// The annotations. `shard` is the number by which their screenshots will refer to this file.
    pub async fn rows(&self, shard: usize) -> Result<Vec<Row>> {
        let columns = TEXT_COLUMNS.map(|name| self.column(&[name]));
        if let Some((name, _)) = TEXT_COLUMNS.iter().zip(columns).take(2).find(|(_, column)| column.is_none()) {
            return Err(self.lacks(name));
        }
        let mut chunks = Vec::new();
        for group in self.metadata.row_groups() {
            chunks.extend(columns.iter().flatten().map(|&column| self.chunk(group, column).map(|chunk| chunk.range)));
        }
        let pieces =
            stream::iter(merged(chunks.into_iter().collect::<Result<_>>()?)).map(|range| self.fetch(range)).buffered(4);
        let sparse = Sparse::new(self.size(), pieces.try_collect().await?);

        let images = IMAGE_COLUMNS.map(|name| self.image_column(name));
        let name = Arc::<str>::from(file_name(&self.file.name));
        let (mut rows, mut text_bytes) = (Vec::new(), 0);
        for group in self.metadata.row_groups() {
            let count = group.num_rows() as usize;
            let [id, issues, slug, app, stated] = columns.map(|column| match column {
                Some(column) => self.chunk(group, column)?.read(&sparse, None, 0..count).map(Vec::into_iter),
                None => Ok(Vec::new().into_iter()),
            });
            let mut cells = [id?, issues?, slug?, app?, stated?];
            // A dictionary can repeat one long text in every row.
            text_bytes += cells.iter().flat_map(std::vec::IntoIter::as_slice).map(Cell::size).sum::<u64>();
            if text_bytes > MAX_FILE_BYTES {
                return Err(Error::limit("its annotations are larger than 256 MB, which is the limit"));
            }
            for _ in 0..count {
                let [id, issues, app_slug, app_name, stated] =
                    cells.each_mut().map(|cells| cells.next().and_then(Cell::into_text));
                let row = rows.len();
                rows.push(Row {
                    id: id.ok_or_else(|| Error::input(format!("row {}: the column `id` is empty", row + 1)))?,
                    issues: issues.unwrap_or_default(),
                    app_slug,
                    app_name,
                    stated_issues: stated
                        .and_then(|stated| stated.parse().ok())
                        .filter(|stated: &f64| stated.is_finite()),
                    screenshots: images.map(|column| column.map(|_| Screenshot::InShard { shard, row })),
                    origin: RowOrigin { file: name.clone(), unit: "row", number: row + 1 },
                });
            }
        }
        Ok(rows)
    }

    /// Fetches only the pages that hold the screenshot and, where there is no page index, the headers before them.
    pub async fn screenshot(&self, mut row: usize, side: Side) -> Result<Option<Bytes>> {
        let Some(column) = self.image_column(IMAGE_COLUMNS[side as usize]) else { return Ok(None) };
        let holds_row = |group: &&RowGroupMetaData| {
            row.checked_sub(group.num_rows() as usize).inspect(|&later| row = later).is_none()
        };
        let Some(group) = self.metadata.row_groups().iter().find(holds_row) else { return Ok(None) };
        let chunk = self.chunk(group, column)?;
        let mut pages = None;
        if let Some(range) = chunk.index.clone() {
            let index = self.fetch(range.clone()).await?.slice(&range).unwrap_or_default();
            pages = chunk.pages(&index);
        }
        let mut pieces = vec![self.tail.clone()];
        loop {
            let sparse = Sparse::new(self.size(), pieces.clone());
            let read = chunk.read(&sparse, pages.clone(), row..row + 1);
            let Some(missed) = sparse.missed() else {
                return Ok(read?.pop().and_then(Cell::into_bytes));
            };
            // Without an index, the next header is read along with each page.
            let ahead = if pages.is_some() { 0 } else { GAP_BYTES };
            pieces.push(self.fetch(missed.start..(missed.end + ahead).min(chunk.range.end).max(missed.end)).await?);
        }
    }

    async fn fetch(&self, range: Range<u64>) -> Result<Piece> {
        if range.is_empty() || self.tail.slice(&range).is_some() {
            return Ok(self.tail.clone());
        }
        self.ranges.get(&self.file, range, self.transport).await
    }

    fn chunk<'m>(&'m self, group: &'m RowGroupMetaData, column: usize) -> Result<Chunk<'m>> {
        Chunk::new(file_name(&self.file.name), group, column, self.size())
    }

    fn column(&self, path: &[&str]) -> Option<usize> {
        self.metadata.file_metadata().schema_descr().columns().iter().position(|column| {
            let parts = column.path().parts();
            column.max_rep_level() == 0
                && parts.len() == path.len()
                && parts.iter().zip(path).all(|(part, name)| same_key(part, name))
        })
    }

    fn image_column(&self, name: &str) -> Option<usize> {
        let schema = self.metadata.file_metadata().schema_descr();
        let column = self.column(&[name, "bytes"]).or_else(|| self.column(&[name]))?;
        let is_text = schema.column(column).converted_type() == parquet::basic::ConvertedType::UTF8;
        (schema.column(column).physical_type() == Type::BYTE_ARRAY && !is_text).then_some(column)
    }

    fn lacks(&self, name: &str) -> Error {
        let fields = self.metadata.file_metadata().schema().get_fields();
        Error::input(if fields.iter().any(|field| same_key(field.name(), name)) {
            format!("the column `{name}` is a list or a struct, but it must be text. Store it with `json.dumps`")
        } else {
            let found = listed(fields.iter().map(|field| field.name()), 12);
            format!(
                "a dataset needs the column `{name}`, but the columns here are {found}. If these are predictions, save them as JSON Lines or CSV"
            )
        })
    }
}

async fn size_of(file: &File, ranges: &Ranges, transport: &impl Transport) -> Result<u64> {
    if let Some(size) = file.size {
        return Ok(size);
    }
    let mut piece = download::piece(file, Some(0..1), transport).await?;
    // A server on another origin may hide `Content-Range`.
    if piece.file_size.is_none() {
        piece = download::piece(file, None, transport).await?;
    }
    ranges.keep(&file.place, &piece);
    Ok(piece.file_size.unwrap_or(piece.bytes.len() as u64))
}

fn not_parquet(head: &[u8], ending: &[u8], size: u64) -> Error {
    Error::input(match FileKind::of(head) {
        _ if ending.ends_with(b"PARE") => "the file is encrypted, which is not supported".to_owned(),
        FileKind::Parquet => format!(
            "the file ends after {} bytes, before its footer: the download was cut off. Download it again",
            grouped(size as usize)
        ),
        kind => kind
            .instead_of_text()
            .unwrap_or("this is not a parquet file: it neither starts nor ends with `PAR1`")
            .to_owned(),
    })
}

fn merged(mut ranges: Vec<Range<u64>>) -> Vec<Range<u64>> {
    sorting::sort_by_key(&mut ranges, |range| range.start);
    ranges.dedup_by(|next, last| {
        let near = next.start <= last.end + GAP_BYTES;
        if near {
            last.end = last.end.max(next.end);
        }
        near
    });
    ranges
}
