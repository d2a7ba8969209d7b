//! What survives a reload, in `IndexedDB`. Every method gives `None` where storage is denied or full.
//!
//! This is a stored format: a change to the stores or to [`SavedRun`] needs a new version and a migration.

use std::cell::OnceCell;
use std::rc::Rc;

use futures_util::FutureExt;
use futures_util::future::{LocalBoxFuture, Shared, select};
use gloo::timers::future::TimeoutFuture;
use idb::{Database, DatabaseEvent, Factory, ObjectStore, ObjectStoreParams, Transaction, TransactionMode};
use js_sys::Array;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};

use super::browser::{object, property};
use super::state::{RunEntry, RunOrigin};
use crate::model::{Conversion, named_enum};
use crate::sorting;
use crate::web::messages::{ImageSize, RunInfo, RunKey};

const NAME: &str = "scry-eval";
const VERSION: u32 = 1;
/// Some browsers never answer a frame that may not store.
const PATIENCE_MS: u32 = 5000;

named_enum! {
    Store {
        /// By key: `{about: JSON of a SavedRun, blobs}`.
        Runs = "runs",
        /// By SOURCE: a blob that holds a pack.
        Datasets = "datasets",
        /// The text of a verdicts file.
        Verdicts = "verdicts",
    }
}

#[derive(Serialize, Deserialize)]
struct SavedRun {
    key: RunKey,
    /// Milliseconds since 1970, for the order of the runs.
    added: f64,
    name: String,
    paths: Vec<String>,
    conversion: Conversion,
    sizes: Vec<ImageSize>,
}

type Opening = Shared<LocalBoxFuture<'static, Option<Rc<Database>>>>;

pub struct Storage {
    is_allowed: bool,
    database: OnceCell<Opening>,
}

impl Storage {
    pub fn new(is_allowed: bool) -> Self {
        Self { is_allowed, database: OnceCell::new() }
    }

    pub async fn get(&self, store: Store, key: &str) -> Option<JsValue> {
        let (_transaction, store) = self.begin(store, TransactionMode::ReadOnly).await?;
        store.get(JsValue::from(key)).ok()?.await.ok()?
    }

    /// `None` as the value deletes the key.
    pub async fn set(&self, store: Store, key: &str, value: Option<&JsValue>) -> Option<()> {
        let (transaction, store) = self.begin(store, TransactionMode::ReadWrite).await?;
        match value {
            Some(value) => drop(store.put(value, Some(&key.into())).ok()?),
            None => drop(store.delete(JsValue::from(key)).ok()?),
        }
        finish(transaction).await
    }

    /// Reads and writes in one transaction. If `update` gives nothing, what is stored stays.
    pub async fn update_text(
        &self,
        store: Store,
        key: &str,
        update: Box<dyn FnOnce(Option<String>) -> Option<String>>,
    ) -> Option<()> {
        let (transaction, store) = self.begin(store, TransactionMode::ReadWrite).await?;
        let stored = store.get(JsValue::from(key)).ok()?.await.ok()?;
        store.put(&update(stored.and_then(|text| text.as_string()))?.into(), Some(&key.into())).ok()?;
        finish(transaction).await
    }

    pub async fn clear(&self) -> Option<()> {
        for &store in Store::ALL {
            let (transaction, store) = self.begin(store, TransactionMode::ReadWrite).await?;
            store.clear().ok()?;
            finish(transaction).await?;
        }
        Some(())
    }

    pub async fn save_run(&self, run: &RunEntry) -> Option<()> {
        let paths = run.files.iter().map(|(path, _)| path.clone()).collect();
        let about = SavedRun {
            key: run.key,
            added: run.added,
            name: run.name.clone(),
            paths,
            conversion: run.conversion,
            sizes: run.info.sizes.clone(),
        };
        let blobs: Array = run.files.iter().map(|(_, blob)| blob).collect();
        let value = object(&[("about", serde_json::to_string_pretty(&about).ok()?.into()), ("blobs", blobs.into())]);
        self.set(Store::Runs, &run.key.to_string(), Some(&value)).await
    }

    /// The oldest first. None is ready yet.
    pub async fn runs(&self) -> Option<Vec<RunEntry>> {
        let (_transaction, store) = self.begin(Store::Runs, TransactionMode::ReadOnly).await?;
        let entry = |value: &JsValue| {
            let SavedRun { key, added, name, paths, conversion, sizes } =
                serde_json::from_str(&property(value, "about").as_string()?).ok()?;
            let blobs = property(value, "blobs").dyn_into::<Array>().ok()?;
            let files = Rc::new(paths.into_iter().zip(blobs.iter().map(JsCast::unchecked_into)).collect());
            let info = RunInfo { sizes, ..RunInfo::default() };
            Some(RunEntry {
                key,
                added,
                name,
                files,
                conversion,
                origin: RunOrigin::User,
                info,
                is_ready: false,
                is_new: false,
            })
        };
        let mut runs: Vec<RunEntry> = store.get_all(None, None).ok()?.await.ok()?.iter().filter_map(entry).collect();
        sorting::sort_by(&mut runs, |a, b| a.added.total_cmp(&b.added));
        Some(runs)
    }

    async fn begin(&self, store: Store, mode: TransactionMode) -> Option<(Transaction, ObjectStore)> {
        let patient = async {
            select(open().boxed_local(), TimeoutFuture::new(PATIENCE_MS).map(|()| None)).await.factor_first().0
        };
        let database =
            self.is_allowed.then(|| self.database.get_or_init(|| patient.boxed_local().shared()).clone())?.await?;
        let transaction = database.transaction(&[store.name()], mode).ok()?;
        let store = transaction.object_store(store.name()).ok()?;
        Some((transaction, store))
    }
}

async fn open() -> Option<Rc<Database>> {
    let mut request = Factory::new().ok()?.open(NAME, Some(VERSION)).ok()?;
    request.on_upgrade_needed(|event| {
        for store in Store::ALL {
            let _ =
                event.database().map(|database| database.create_object_store(store.name(), ObjectStoreParams::new()));
        }
    });
    let mut database = request.await.ok()?;
    // A tab left open must not block a later release's migration.
    database.on_version_change(|event| drop(event.database().map(|database| database.close())));
    Some(Rc::new(database))
}

async fn finish(transaction: Transaction) -> Option<()> {
    transaction.await.ok()?.is_committed().then_some(())
}
