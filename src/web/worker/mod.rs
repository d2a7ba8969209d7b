//! The worker: holds the dataset and the runs, and answers the page's requests.

mod queries;
mod session;

use std::rc::Rc;

use js_sys::{Array, Function, Uint8Array};
use serde::Serialize;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, BlobPropertyBag};

use self::session::Session;
use super::messages::{Request, Role};
use crate::analysis::Verdicts;
use crate::dataset::{HEAD_BYTES, Progress, download, is_dataset_file, take_damaged_shard};
use crate::error::{Error, Result};
use crate::fetch::{Fetch, read_blob, read_run_files};
use crate::run::group_into_runs;
use crate::text::{FileKind, decode};

/// Replies with `[value or error, blob, whether it is an error]`.
pub async fn answer(request: &str, blobs: &Array, on_progress: Function) -> Array {
    let blobs: Vec<Blob> = blobs.iter().map(JsCast::unchecked_into).collect();
    let report = move |progress: Progress| drop(on_progress.call1(&JsValue::NULL, &progress.to_string().into()));
    let reply = match serde_json::from_str(request) {
        Ok(request) => handle(request, blobs, Rc::new(report)).await,
        Err(error) => Err(Error::input(format!("the worker did not understand the page: {error}"))),
    };
    let is_error = reply.is_err();
    let Reply { encoded, blob } = reply.unwrap_or_else(|error| Reply::of(&error));
    Array::of3(&Uint8Array::from(&encoded[..]), &blob.into(), &is_error.into())
}

/// After a trap: why, as far as that can be told.
#[must_use]
pub fn cause_of_trap() -> String {
    take_damaged_shard().map_or("it ran out of memory or met a fault of its own".to_owned(), |error| error.to_string())
}

struct Reply {
    /// In postcard's encoding, whose readers are far smaller than JSON's.
    encoded: Vec<u8>,
    blob: Option<Blob>,
}

impl Reply {
    fn of(value: &impl Serialize) -> Self {
        Self { encoded: postcard::to_allocvec(value).unwrap_or_default(), blob: None }
    }

    fn file(bytes: &[u8]) -> Self {
        let options = BlobPropertyBag::new();
        // Never a type that the data chose: an SVG opened from a blob would run as this page.
        options.set_type(if let FileKind::Image { media_type, .. } = FileKind::of(bytes) {
            media_type
        } else {
            "application/octet-stream"
        });
        let blob = Blob::new_with_u8_array_sequence_and_options(&Array::of1(&Uint8Array::from(bytes)), &options);
        Self { blob: blob.ok(), ..Self::of(&()) }
    }
}

async fn handle(request: Request, blobs: Vec<Blob>, on_progress: Rc<dyn Fn(Progress)>) -> Result<Reply> {
    let named = |paths: Vec<String>| paths.into_iter().zip(blobs.iter().cloned()).collect::<Vec<_>>();
    Ok(match request {
        Request::Classify { paths } => {
            Reply::of(&futures_util::future::join_all(named(paths).into_iter().map(classify)).await)
        }
        Request::Open { from, benchmark, demo_url } => {
            let fetch = Fetch::default().with_demo(demo_url).with_progress(on_progress);
            Reply::of(&Session::open(from, blobs, *benchmark, fetch).await?.info())
        }
        Request::Snapshot => {
            // Indented only because the exports are: a second formatter would be a second copy of the serializer.
            Reply::file(&serde_json::to_vec_pretty(&Session::current()?.snapshot()).unwrap_or_default())
        }
        Request::Download { url } => Reply::file(&download(&url, &Fetch::default()).await?),
        Request::Group { paths } => {
            let files = read_run_files(&named(paths)).await?;
            Reply::of(&group_into_runs(&files, &Session::current()?.loaded.dataset))
        }
        Request::ReadRun { key, name, paths, conversion, sizes } => {
            let files = read_run_files(&named(paths)).await?;
            Reply::of(&Session::current()?.read_run(key, &name, &files, conversion, sizes, on_progress).await?)
        }
        Request::RenameRun { key, name } => {
            Session::current()?.runs.borrow_mut().entry(key).and_modify(|run| run.name = name);
            Reply::of(&())
        }
        Request::RemoveRun { key } => {
            Session::current()?.runs.borrow_mut().remove(&key);
            Reply::of(&())
        }
        Request::Screenshot { pair, side, fresh } => Session::current()?
            .screenshot(&pair, side, fresh)
            .await?
            .map_or(Reply::of(&()), |bytes| Reply::file(&bytes)),
        Request::Query(scope, query) => queries::answer(&*Session::current()?, &scope, &query)?,
    })
}

async fn classify((path, blob): (String, Blob)) -> Role {
    // Where the name says enough, nothing is read.
    if is_dataset_file(&path, &[]) {
        return Role::Dataset;
    }
    let head = async { read_blob(&blob.slice_with_i32_and_i32(0, HEAD_BYTES as i32).ok()?).await.ok() };
    let head = head.await.unwrap_or_default();
    if Verdicts::starts(&decode(&head)) {
        let files = read_run_files(&[(path, blob)]).await;
        Role::Verdicts(files.map(|files| files.iter().map(|file| decode(&file.bytes)).collect()))
    } else if is_dataset_file(&path, &head) {
        Role::Dataset
    } else {
        Role::Other
    }
}
