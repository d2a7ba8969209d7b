use std::rc::Rc;

use web_sys::Blob;

use super::Tab;
use super::thumbnails::Thumbnails;
use crate::workspace::{GivenFile, Ticket, WorkerReply, WorkerRequest};

/// The way to load the open dataset's screenshots. It changes only when another dataset is opened.
#[derive(Clone)]
pub struct Pictures {
    tab: Rc<Tab>,
    dataset: Option<Ticket>,
}

impl Pictures {
    pub(super) fn new(tab: Rc<Tab>, dataset: Option<Ticket>) -> Self {
        Self { tab, dataset }
    }

    pub async fn thumbnails(&self, pair: &str) -> Thumbnails {
        self.tab.thumbnails(pair).await
    }

    /// Asks the worker about two screenshots that the page holds.
    pub async fn compare(&self, blobs: [Blob; 2], request: fn([GivenFile; 2]) -> WorkerRequest) -> Option<WorkerReply> {
        self.tab.compare(blobs, request).await
    }
}

impl PartialEq for Pictures {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.tab, &other.tab) && self.dataset == other.dataset
    }
}
