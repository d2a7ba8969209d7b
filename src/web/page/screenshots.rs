//! The few decoded screenshots that the page holds: this pair's, and its neighbours'.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use futures_util::FutureExt;
use futures_util::future::{LocalBoxFuture, Shared};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, HtmlImageElement, Url};

use super::engine::Answer;
use super::{Engine, Tab};
use crate::model::Side;
use crate::workspace::{GivenFile, Ticket, WorkerReply, WorkerRequest};

const HELD: usize = 8;

#[derive(Clone, PartialEq)]
pub enum Shot {
    Loading,
    /// The dataset has none.
    Absent,
    Ready(Rc<Picture>),
    Failed(String),
}

#[derive(PartialEq)]
pub struct Picture {
    pub url: String,
    pub blob: Blob,
    /// Height over width.
    pub aspect: f64,
    /// In pixels.
    pub width: f64,
}

impl Drop for Picture {
    fn drop(&mut self) {
        let _ = Url::revoke_object_url(&self.url);
    }
}

type Pending = Shared<LocalBoxFuture<'static, Shot>>;

#[derive(Default)]
pub struct Screenshots {
    /// The one that they are of.
    dataset: Cell<Option<Ticket>>,
    /// The least recently used first.
    held: RefCell<VecDeque<(String, Side, Pending)>>,
    requests: Cell<Ticket>,
}

impl Screenshots {
    pub fn peek(&self, pair: &str, side: Side) -> Shot {
        let found = self.find(pair, side).and_then(|pending| pending.peek().cloned());
        found.filter(|shot| !matches!(shot, Shot::Failed(_))).unwrap_or(Shot::Loading)
    }

    /// Waits for a screenshot that was asked for, without asking.
    pub async fn arrival(&self, pair: &str, side: Side) -> Option<Shot> {
        Some(self.find(pair, side)?.await)
    }

    fn find(&self, pair: &str, side: Side) -> Option<Pending> {
        self.held.borrow().iter().find(|held| held.0 == pair && held.1 == side).map(|held| held.2.clone())
    }

    pub(super) fn keep_only(&self, dataset: Option<Ticket>) {
        if self.dataset.replace(dataset) != dataset {
            self.held.borrow_mut().clear();
        }
    }

    /// These count down, and the workspace's count up.
    fn new_ticket(&self) -> Ticket {
        Ticket::MAX - self.requests.replace(self.requests.get() + 1)
    }
}

impl Tab {
    /// A screenshot that failed before is read afresh.
    pub fn screenshot(self: &Rc<Self>, pair: &str, side: Side) -> Pending {
        let mut held = self.screenshots.held.borrow_mut();
        let earlier = held
            .iter()
            .position(|held| held.0 == pair && held.1 == side)
            .and_then(|at| held.remove(at))
            .map(|held| held.2);
        let is_fresh = earlier.as_ref().is_some_and(|earlier| matches!(earlier.peek(), Some(Shot::Failed(_))));
        let pending = earlier.filter(|_| !is_fresh).unwrap_or_else(|| {
            let (this, pair) = (self.clone(), pair.to_owned());
            async move { load(&this, &pair, side, is_fresh).await.unwrap_or_else(Shot::Failed) }.boxed_local().shared()
        });
        held.push_back((pair.to_owned(), side, pending.clone()));
        if held.len() > HELD {
            held.pop_front();
        }
        // It must run to its end even if it is let go, or the worker's reply would find nobody.
        wasm_bindgen_futures::spawn_local(pending.clone().map(drop));
        pending
    }

    /// Asks the worker about two screenshots that the page holds. They travel with the request, so nothing is downloaded again.
    pub async fn compare(&self, blobs: [Blob; 2], request: fn([GivenFile; 2]) -> WorkerRequest) -> Option<WorkerReply> {
        let file = |side: Side| {
            let size = blobs[side as usize].size() as u64;
            GivenFile { id: side.to_string(), path: side.to_string(), size, modified: 0.0 }
        };
        let request = request(Side::BOTH.map(file));
        self.ask_for_view(&request, &blobs.map(Some)).await?.0.ok()
    }

    /// `None` where the dataset has no such screenshot.
    pub(super) async fn screenshot_file(&self, pair: &str, side: Side, is_fresh: bool) -> Result<Option<Blob>, String> {
        let (dataset, pair) = (self.screenshots.dataset.get().unwrap_or_default(), pair.to_owned());
        let answer = self.ask_for_view(&WorkerRequest::Screenshot { dataset, pair, side, is_fresh }, &[]).await;
        let (reply, mut attachments) = answer.ok_or("The scorer stopped.")?;
        reply.map_err(|error| error.to_string())?;
        Ok(attachments.pop().map(|(_, blob)| blob))
    }

    /// A request that the workspace does not know of. Dropping the future cancels it.
    async fn ask_for_view(&self, request: &WorkerRequest, blobs: &[Option<Blob>]) -> Option<Answer> {
        struct Release<'a>(&'a Engine, Ticket);
        impl Drop for Release<'_> {
            fn drop(&mut self) {
                self.0.release(self.1);
            }
        }
        let Release(engine, ticket) = &Release(&self.engine, self.screenshots.new_ticket());
        engine.ask(*ticket, request, blobs, Box::new(drop)).await
    }
}

async fn load(tab: &Tab, pair: &str, side: Side, is_fresh: bool) -> Result<Shot, String> {
    let Some(blob) = tab.screenshot_file(pair, side, is_fresh).await? else { return Ok(Shot::Absent) };
    let undecodable = |_| "The file is not an image that this browser can decode.".to_owned();
    let mut picture =
        Picture { url: Url::create_object_url_with_blob(&blob).map_err(undecodable)?, blob, aspect: 1.0, width: 1.0 };
    let image = HtmlImageElement::new().map_err(undecodable)?;
    image.set_src(&picture.url);
    JsFuture::from(image.decode()).await.map_err(undecodable)?;
    picture.width = f64::from(image.natural_width().max(1));
    picture.aspect = f64::from(image.natural_height()) / picture.width;
    Ok(Shot::Ready(Rc::new(picture)))
}
