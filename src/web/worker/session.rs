//! The open dataset, with the runs that were read against it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use bytes::Bytes;
use twox_hash::XxHash64;
use web_sys::Blob;

use crate::dataset::{HUGGING_FACE, ImageSizes, Loaded, Pack, Progress, Source};
use crate::error::{Error, Result};
use crate::fetch::{Fetch, read_blob};
use crate::model::{Benchmark, BoxScale, Conversion, Run, Side};
use crate::report::{Comparable, DatasetReport, TaskKit, judge};
use crate::run::{RunFile, Submission};
use crate::text::quoted;
use crate::web::messages::{DatasetInfo, ImageSize, Origin, RunInfo, RunKey};

thread_local! {
    static CURRENT: RefCell<Option<Rc<Session>>> = const { RefCell::new(None) };
    static OPENINGS: Cell<u32> = const { Cell::new(0) };
}

pub struct Session {
    pub loaded: Loaded,
    pub benchmark: Benchmark,
    pub runs: RefCell<BTreeMap<RunKey, Run>>,
    sizes: RefCell<ImageSizes>,
    fetch: Fetch,
}

impl Session {
    pub fn current() -> Result<Rc<Self>> {
        CURRENT.with_borrow(Clone::clone).ok_or_else(|| Error::input("no dataset is loaded"))
    }

    /// Replaces the current session, unless this fails or a later opening has begun.
    pub async fn open(from: Origin, blobs: Vec<Blob>, benchmark: Benchmark, mut fetch: Fetch) -> Result<Rc<Self>> {
        OPENINGS.set(OPENINGS.get() + 1);
        let opening = OPENINGS.get();
        let loaded = match from {
            Origin::Source(text) => {
                let source = Source::parse(&text, HUGGING_FACE)?
                    .ok_or_else(|| Error::input(format!("{} is no address of a dataset", quoted(&text))))?;
                Loaded::open(&source, &fetch).await?
            }
            Origin::Dropped(paths) => {
                let files = paths.iter().zip(blobs).map(|(path, blob)| fetch.add_file(path, blob)).collect();
                Loaded::open(&Source::Files { label: "dropped files".into(), files }, &fetch).await?
            }
            Origin::Saved => {
                let damaged = || Error::input("the saved copy is damaged");
                let bytes = read_blob(blobs.first().ok_or_else(damaged)?).await?;
                serde_json::from_slice::<Pack>(&bytes).map_err(|_| damaged())?.restore()?
            }
        };
        let session = Rc::new(Self {
            loaded,
            benchmark,
            runs: RefCell::default(),
            sizes: RefCell::default(),
            fetch: fetch.with_progress(Rc::new(drop)),
        });
        if opening == OPENINGS.get() {
            CURRENT.set(Some(session.clone()));
        }
        Ok(session)
    }

    pub fn info(&self) -> DatasetInfo {
        let dataset = &self.loaded.dataset;
        let TaskKit { prompt, schema } = TaskKit::new(dataset);
        let mut apps: Vec<&str> = dataset.pairs.iter().filter_map(|pair| pair.app.as_deref()).collect();
        // An app's pairs mostly lie together, so this leaves little to sort.
        apps.dedup();
        crate::sorting::sort(&mut apps);
        apps.dedup();
        DatasetInfo {
            summary: DatasetReport::new(dataset),
            partial: dataset.provenance.partial.clone(),
            is_official: judge(dataset, self.benchmark.protocol, &self.benchmark).0 == Comparable::Yes,
            has_screenshots: self.loaded.has_screenshots(),
            tags: dataset.tags.iter().map(|tag| tag.name().to_owned()).collect(),
            apps: apps.into_iter().map(str::to_owned).collect(),
            first_id: dataset.pairs.first().map(|pair| pair.id.clone()).unwrap_or_default(),
            prompt,
            schema,
        }
    }

    pub fn snapshot(&self) -> Pack {
        Pack::new(&self.loaded, &self.benchmark, |_, _| None)
    }

    pub async fn read_run(
        &self,
        key: RunKey,
        name: &str,
        files: &[RunFile],
        conversion: Conversion,
        known_sizes: Vec<ImageSize>,
        on_progress: Rc<dyn Fn(Progress)>,
    ) -> Result<RunInfo> {
        let dataset = &self.loaded.dataset;
        let submission = Submission::read(name, files, dataset)?;
        self.sizes
            .borrow_mut()
            .extend(known_sizes.into_iter().filter_map(|(id, side, size)| Some(((dataset.find(&id)?, side), size))));
        let mut unmeasured = submission.boxed_screenshots();
        unmeasured.retain(|screenshot| !self.sizes.borrow().contains_key(screenshot));
        let mut info = RunInfo {
            digest: digest(files),
            pixels_download: self.loaded.download_size(&unmeasured),
            sizes: Vec::new(),
        };
        if conversion.box_scale == BoxScale::Pixels {
            let measured = self.loaded.image_sizes(&unmeasured, &self.fetch.clone().with_progress(on_progress)).await;
            self.sizes.borrow_mut().extend(measured?);
            let sizes = self.sizes.borrow();
            let size =
                |key @ (pair, side): (usize, Side)| Some((dataset.pairs[pair].id.clone(), side, *sizes.get(&key)?));
            info.sizes = submission.boxed_screenshots().into_iter().filter_map(size).collect();
            info.pixels_download = Some(0);
        }
        self.runs.borrow_mut().insert(key, submission.into_run(conversion, &self.sizes.borrow()));
        Ok(info)
    }

    pub async fn screenshot(&self, id: &str, side: Side, fresh: bool) -> Result<Option<Bytes>> {
        let Some(pair) = self.loaded.dataset.find(id) else { return Ok(None) };
        if fresh {
            self.loaded.forget(pair, side);
        }
        self.loaded.screenshot(pair, side, &self.fetch).await
    }
}

fn digest(files: &[RunFile]) -> u64 {
    files.iter().flat_map(|file| [file.name.as_bytes(), &file.bytes]).fold(0, XxHash64::oneshot)
}
