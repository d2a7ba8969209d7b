//! Answers the workspace's requests. It keeps each dataset and run under the ticket of the request that made it,
//! and has no notion of a current one.

mod bundle;
mod comparing;
mod grouping;
mod merging;
mod opening;
mod queries;
mod reading;
mod sorting;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use bytes::Bytes;

use super::listing::linked_file_name;
use super::requests::{DatasetInfo, ReadRequest};
use super::{FileId, GivenFile, Ticket, WorkerReply, WorkerRequest};
use crate::analysis::ALIGNED_DIFF;
use crate::dataset::{Loaded, Transport, download};
use crate::error::{Error, Result};
use crate::model::{Benchmark, Run};
use crate::picture::{Alignment, Picture, differences};
use crate::run::{RunFile, check_size};
use crate::text::short_hash;

/// It reads each file of its request by that file's id, and also by its path.
pub trait WorkerTransport: Transport {
    /// This one, reading the files of `other` in place of its own.
    #[must_use]
    fn with_files_of(self, other: &Self) -> Self;

    /// The page brings no decoders of its own.
    async fn decode(&self, image: &[u8]) -> Result<Picture>;

    /// Adds to a file that travels back beside the reply, and may be too large to hold here.
    fn append(&self, file: &FileId, bytes: &[u8]);
}

/// Bytes that travel back beside a reply, for the shell to keep under these ids.
pub type Attachments = Vec<(FileId, Bytes)>;

/// Those of one reading, each under its key.
type Runs = Vec<(String, Run)>;

pub struct Worker<T> {
    datasets: RefCell<HashMap<Ticket, Rc<HeldDataset<T>>>>,
    runs: RefCell<HashMap<Ticket, Runs>>,
}

struct HeldDataset<T> {
    loaded: Loaded,
    benchmark: Benchmark,
    is_saved_copy: bool,
    transport: Rc<T>,
}

impl<T> Default for Worker<T> {
    fn default() -> Self {
        Self { datasets: RefCell::default(), runs: RefCell::default() }
    }
}

impl<T: WorkerTransport> Worker<T> {
    pub async fn answer(
        &self,
        ticket: Ticket,
        request: &WorkerRequest,
        transport: T,
    ) -> Result<(WorkerReply, Attachments)> {
        let mut attachments = Attachments::new();
        let reply = match request {
            WorkerRequest::Sort(files) => WorkerReply::Roles(sorting::sort(files, &transport, &mut attachments).await),
            WorkerRequest::Open(open) => {
                let (loaded, is_saved_copy, copy) = opening::open(open, &transport, &mut attachments).await?;
                let (benchmark, transport) = (open.benchmark.clone(), Rc::new(transport));
                WorkerReply::Opened(
                    self.keep(ticket, HeldDataset { loaded, benchmark, is_saved_copy, transport }),
                    copy,
                )
            }
            WorkerRequest::Amend(dataset, labels) => {
                let held = self.dataset(*dataset)?;
                let (loaded, benchmark, transport) =
                    (held.loaded.amended(labels)?, held.benchmark.clone(), held.transport.clone());
                WorkerReply::Opened(self.keep(ticket, HeldDataset { loaded, benchmark, transport, ..*held }), None)
            }
            WorkerRequest::Merge { dataset, files, is_swapped } => WorkerReply::Merge(
                merging::merge(&self.dataset(*dataset)?.loaded, files, *is_swapped, &transport).await?,
            ),
            WorkerRequest::Bundle(order) => {
                let (held, id) = (self.dataset(order.scope.labels)?, bundle_id(ticket));
                let runs = queries::plain_runs(&order.scope, &held.loaded.dataset, &mut self.runs.borrow_mut())?;
                let transport = transport.with_files_of(&held.transport);
                let append = |bytes: &[u8]| transport.append(&id, bytes);
                let lost_screenshots =
                    bundle::write(order, (&held.loaded, &held.benchmark), runs, &transport, &append).await?;
                WorkerReply::Bundle { file: id, lost_screenshots }
            }
            WorkerRequest::Download(url) => {
                let name = linked_file_name(url);
                let bytes = download(url, &transport).await.map_err(|error| error.at(&name))?;
                WorkerReply::File(Some(attach(name, bytes, &mut attachments)))
            }
            WorkerRequest::Read(read) => {
                let (held, files) = self.dataset_and_files(read, &transport).await?;
                let (runs, reply) = reading::read(read, &files, &held.loaded);
                self.runs.borrow_mut().extend((!runs.is_empty()).then_some((ticket, runs)));
                reply
            }
            WorkerRequest::Measure(read) => {
                let (held, files) = self.dataset_and_files(read, &transport).await?;
                let transport = transport.with_files_of(&held.transport);
                WorkerReply::Sizes(reading::measure(read, &files, &held.loaded, &transport).await?)
            }
            WorkerRequest::Query(scope, query) => {
                let held = self.dataset(scope.labels)?;
                queries::answer(scope, query, &held.loaded, &held.benchmark, &mut self.runs.borrow_mut())?
            }
            WorkerRequest::Baseline(dataset) => {
                let held = self.dataset(*dataset)?;
                let run = comparing::baseline(&held.loaded, &transport.with_files_of(&held.transport)).await?;
                WorkerReply::File(Some(attach(format!("{ALIGNED_DIFF}.jsonl"), run.into(), &mut attachments)))
            }
            WorkerRequest::Align(files) => {
                let [a, b] = comparing::decoded(files, &transport).await?;
                WorkerReply::Alignment(Alignment::new(&a, &b).map(Rc::new))
            }
            WorkerRequest::Differences(files) => {
                let [a, b] = comparing::decoded(files, &transport).await?;
                WorkerReply::Differences(Rc::new(differences(&a, &b)))
            }
            WorkerRequest::Screenshot { dataset, pair, side, is_fresh } => {
                let HeldDataset { loaded, transport, .. } = &*self.dataset(*dataset)?;
                let Some(index) = loaded.dataset.find(pair) else { return Ok((WorkerReply::File(None), attachments)) };
                if *is_fresh {
                    loaded.forget(index, *side);
                }
                let bytes = loaded.screenshot(index, *side, &**transport).await?;
                WorkerReply::File(bytes.map(|bytes| attach(pair.clone(), bytes, &mut attachments)))
            }
        };
        Ok((reply, attachments))
    }

    pub fn release(&self, ticket: Ticket) {
        self.datasets.borrow_mut().remove(&ticket);
        self.runs.borrow_mut().remove(&ticket);
    }

    /// How many datasets and runs it keeps.
    #[cfg(test)]
    pub fn held(&self) -> [usize; 2] {
        [self.datasets.borrow().len(), self.runs.borrow().values().map(Vec::len).sum()]
    }

    fn keep(&self, ticket: Ticket, held: HeldDataset<T>) -> Rc<DatasetInfo> {
        let info = opening::describe(&held.loaded, &held.benchmark, held.is_saved_copy);
        self.datasets.borrow_mut().insert(ticket, Rc::new(held));
        Rc::new(info)
    }

    fn dataset(&self, ticket: Ticket) -> Result<Rc<HeldDataset<T>>> {
        self.datasets.borrow().get(&ticket).cloned().ok_or_else(|| Error::input("the dataset is no longer open"))
    }

    async fn dataset_and_files(&self, read: &ReadRequest, transport: &T) -> Result<(Rc<HeldDataset<T>>, Vec<RunFile>)> {
        let files = read_whole(&read.files.iter().collect::<Vec<_>>(), transport).await?;
        Ok((self.dataset(read.dataset)?, files))
    }
}

/// Names the file that this request writes with [`WorkerTransport::append`].
pub fn bundle_id(ticket: Ticket) -> FileId {
    format!("bundle-{ticket}")
}

/// Refuses files that together are past the limit of a run.
async fn read_whole(files: &[&GivenFile], transport: &impl Transport) -> Result<Vec<RunFile>> {
    let first = files.first().map_or("", |file| &file.path);
    check_size(files.iter().map(|file| file.size).sum()).map_err(|error| error.at(first))?;
    let read = async |file: &&GivenFile| {
        let bytes = transport.read(&file.id, 0..file.size).await.map_err(|error| error.at(&file.path))?;
        Ok(RunFile { name: file.path.clone(), bytes })
    };
    futures_util::future::try_join_all(files.iter().map(read)).await
}

/// Its id follows from its content, so that the same bytes are stored once.
fn attach(path: String, bytes: Bytes, attachments: &mut Attachments) -> GivenFile {
    let file = GivenFile { id: short_hash(&bytes), path, size: bytes.len() as u64, modified: 0.0 };
    attachments.push((file.id.clone(), bytes));
    file
}
