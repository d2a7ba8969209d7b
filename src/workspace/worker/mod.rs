//! Answers the workspace's requests. It keeps each dataset and run under the ticket of the request that made it,
//! and has no notion of a current one.

mod adopting;
mod bundle;
mod comparing;
mod converting;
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

use self::converting::ConvertedRuns;
use super::ask::{self, Question, Reply, Request};
use super::listing::linked_file_name;
use super::replies::{Bundled, DatasetInfo, Opened};
use super::{FileId, GivenFile, Ticket};
use crate::analysis::ALIGNED_DIFF;
use crate::dataset::{Loaded, Transport, download};
use crate::error::{Error, Result};
use crate::model::Benchmark;
use crate::picture::Diff;
use crate::run::{RunFile, Submission, check_size};
use crate::text::short_hash;

/// It reads each file of its request by that file's id, and also by its path.
pub trait WorkerTransport: Transport {
    /// This one, reading the files of `other` in place of its own.
    #[must_use]
    fn with_files_of(self, other: &Self) -> Self;

    /// Decodes two screenshots and compares them. There is no diff if they show different screens.
    async fn diff(&self, images: [&[u8]; 2]) -> Result<Option<Diff>>;

    /// Adds to a file that travels back beside the reply, and may be too large to hold here.
    fn append(&self, file: &FileId, bytes: &[u8]);
}

/// Bytes that travel back beside a reply, for the shell to keep under these ids.
pub type Attachments = Vec<(FileId, Bytes)>;

pub struct Worker<T> {
    datasets: RefCell<HashMap<Ticket, Rc<HeldDataset<T>>>>,
    readings: RefCell<HashMap<Ticket, Rc<[Submission]>>>,
    conversions: RefCell<HashMap<Ticket, ConvertedRuns>>,
}

struct HeldDataset<T> {
    loaded: Loaded,
    benchmark: Benchmark,
    is_saved_copy: bool,
    transport: Rc<T>,
}

impl<T> Default for Worker<T> {
    fn default() -> Self {
        Self { datasets: RefCell::default(), readings: RefCell::default(), conversions: RefCell::default() }
    }
}

impl<T: WorkerTransport> Worker<T> {
    pub async fn answer(&self, ticket: Ticket, request: &Request, transport: T) -> Result<(Reply, Attachments)> {
        let mut attachments = Attachments::new();
        let sent = &mut attachments;
        let reply = match request {
            Request::Roles(question) => question.reply(sorting::sort(&question.files, &transport, sent).await),
            Request::Open(question) => question.reply(self.open(ticket, question, transport, sent).await?),
            Request::Amend(question) => question.reply(self.amend(ticket, question)?),
            Request::Recognize(question) => question.reply(merging::recognize(question, &transport).await),
            Request::Merge(question) => {
                let held = self.dataset(question.dataset)?;
                question.reply(merging::merge(question, (&held.loaded, &*held.transport), &transport).await?)
            }
            Request::Download(question) => {
                let name = linked_file_name(&question.url);
                let bytes = download(&question.url, &transport).await.map_err(|error| error.at(&name))?;
                question.reply(attach(name, bytes, sent))
            }
            Request::Read(question) => {
                let files = read_whole(&question.files.iter().collect::<Vec<_>>(), &transport).await?;
                let (runs, contents) = reading::read(question, &files, &self.dataset(question.dataset)?.loaded.dataset);
                if !runs.is_empty() {
                    self.readings.borrow_mut().insert(ticket, runs.into());
                }
                question.reply(contents)
            }
            Request::Convert(question) => {
                let held = self.dataset(question.dataset)?;
                let (runs, converted) = converting::convert(question, &self.reading(question.reading)?, &held.loaded);
                self.conversions.borrow_mut().insert(ticket, runs);
                question.reply(converted)
            }
            Request::Measure(question) => {
                let held = self.dataset(question.dataset)?;
                let needs = converting::needs(question, &held.loaded, |reading| self.reading(reading))?;
                let measured = held.loaded.measure(&needs, &transport.with_files_of(&held.transport)).await?;
                question.reply(converting::by_id(measured, &held.loaded.dataset))
            }
            Request::Baseline(question) => {
                let held = self.dataset(question.dataset)?;
                let (run, measured) =
                    comparing::baseline(&held.loaded, &transport.with_files_of(&held.transport)).await?;
                let file = attach(format!("{ALIGNED_DIFF}.jsonl"), run.into(), sent);
                question.reply((file, converting::by_id(measured, &held.loaded.dataset)))
            }
            Request::Screenshot(question) => question.reply(self.screenshot(question, sent).await?),
            Request::Unpaired(question) => {
                let held = self.dataset(question.dataset)?;
                let bytes = held.loaded.unpaired_picture(&question.name, &*held.transport).await?;
                question.reply(bytes.map(|bytes| attach(question.name.clone(), bytes, sent)))
            }
            Request::Align(question) => question.reply(comparing::diff(&question.screenshots, &transport).await?),
            Request::Combine(question) => {
                let run = self.view(&question.scope, |view| view.combined(question.recipe))?;
                let name = format!("combined {} of {}.jsonl", question.recipe.votes, question.scope.runs.len());
                question.reply(attach(name, run.into(), sent))
            }
            Request::Dismissed(question) => {
                let held = self.dataset(question.scope.labels)?;
                let predicted = self.view(&question.scope, |view| Ok(view.dismissed()))?;
                question.reply(
                    comparing::dismissed(&held.loaded, predicted, &transport.with_files_of(&held.transport)).await?,
                )
            }
            Request::UnknownPairs(question) => {
                let held = self.dataset(question.dataset)?;
                question.reply(question.ids.iter().filter(|id| held.loaded.dataset.find(id).is_none()).count())
            }
            Request::Bundle(question) => question.reply(self.bundle(ticket, question, transport).await?),
            Request::Report(question) => self.view(&question.scope, |view| Ok(question.reply(view.report()?)))?,
            Request::Explanation(question) => {
                self.view(&question.scope, |view| Ok(question.reply(view.explanation()?)))?
            }
            Request::Controls(question) => self.view(&question.scope, |view| Ok(question.reply(view.controls()?)))?,
            Request::Comparison(question) => {
                self.view(&question.scope, |view| Ok(question.reply(view.comparison(question.base)?)))?
            }
            Request::Pairs(question) => {
                self.view(&question.scope, |view| Ok(question.reply(view.pairs(&question.filter, question.base)?)))?
            }
            Request::Issues(question) => {
                self.view(&question.scope, |view| Ok(question.reply(view.issues(&question.filter, question.base)?)))?
            }
            Request::SomeMisses(question) => {
                self.view(&question.scope, |view| Ok(question.reply(view.some_misses()?)))?
            }
            Request::Pair(question) => {
                self.view(&question.scope, |view| Ok(question.reply(view.pair(&question.id)?)))?
            }
            Request::Audit(question) => self.view(&question.scope, |view| Ok(question.reply(view.audit()?)))?,
            Request::Adopt(question) => {
                self.view(&question.scope, |view| Ok(question.reply(view.adopted(&question.extras)?)))?
            }
            Request::Export(question) => {
                self.view(&question.scope, |view| Ok(question.reply(view.file(question.format, question.depth)?)))?
            }
        };
        Ok((reply, attachments))
    }

    pub fn release(&self, ticket: Ticket) {
        self.datasets.borrow_mut().remove(&ticket);
        self.readings.borrow_mut().remove(&ticket);
        self.conversions.borrow_mut().remove(&ticket);
    }

    /// How many datasets and runs it keeps.
    #[cfg(test)]
    pub fn held(&self) -> [usize; 2] {
        let written: usize = self.readings.borrow().values().map(|runs| runs.len()).sum();
        let converted = self.conversions.borrow().values().flatten().flatten().count();
        [self.datasets.borrow().len(), written.max(converted)]
    }

    async fn open(&self, ticket: Ticket, question: &ask::Open, transport: T, sent: &mut Attachments) -> Result<Opened> {
        let (loaded, is_saved_copy, copy) = opening::open(question, &transport, sent).await?;
        let held =
            HeldDataset { loaded, benchmark: question.benchmark.clone(), is_saved_copy, transport: Rc::new(transport) };
        Ok(Opened { info: Rc::new(self.keep(ticket, held)), copy })
    }

    fn amend(&self, ticket: Ticket, question: &ask::Amend) -> Result<DatasetInfo> {
        let original = self.dataset(question.dataset)?;
        let amended = HeldDataset {
            loaded: original.loaded.amended(&question.labels)?,
            benchmark: original.benchmark.clone(),
            is_saved_copy: original.is_saved_copy,
            transport: original.transport.clone(),
        };
        Ok(self.keep(ticket, amended))
    }

    async fn screenshot(&self, question: &ask::Screenshot, sent: &mut Attachments) -> Result<Option<GivenFile>> {
        let HeldDataset { loaded, transport, .. } = &*self.dataset(question.dataset)?;
        let Some(index) = loaded.dataset.find(&question.pair) else { return Ok(None) };
        if question.is_fresh {
            loaded.forget(index, question.side);
        }
        let bytes = loaded.screenshot(index, question.side, &**transport).await?;
        Ok(bytes.map(|bytes| attach(question.pair.clone(), bytes, sent)))
    }

    async fn bundle(&self, ticket: Ticket, question: &ask::Bundle, transport: T) -> Result<Bundled> {
        let held = self.dataset(question.scope.labels)?;
        let runs = self.view(&question.scope, |view| Ok(view.plain_runs()))?;
        let transport = transport.with_files_of(&held.transport);
        let file = bundle_id(ticket);
        let append = |bytes: &[u8]| transport.append(&file, bytes);
        let lost_screenshots =
            bundle::write(question, (&held.loaded, &held.benchmark), runs, &transport, &append).await?;
        Ok(Bundled { file, lost_screenshots })
    }

    fn view<A>(&self, scope: &ask::Scope, look: impl FnOnce(queries::View<'_>) -> Result<A>) -> Result<A> {
        let held = self.dataset(scope.labels)?;
        look(queries::View::new(scope, &held.loaded, &held.benchmark, &mut self.conversions.borrow_mut())?)
    }

    fn keep(&self, ticket: Ticket, held: HeldDataset<T>) -> DatasetInfo {
        let info = opening::describe(&held.loaded, &held.benchmark, held.is_saved_copy);
        self.datasets.borrow_mut().insert(ticket, Rc::new(held));
        info
    }

    fn dataset(&self, ticket: Ticket) -> Result<Rc<HeldDataset<T>>> {
        self.datasets.borrow().get(&ticket).cloned().ok_or_else(|| Error::input("the dataset is no longer open"))
    }

    fn reading(&self, ticket: Ticket) -> Result<Rc<[Submission]>> {
        self.readings.borrow().get(&ticket).cloned().ok_or_else(unloaded)
    }
}

fn unloaded() -> Error {
    Error::input("the run is no longer loaded")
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
