//! The Yew page and its worker. The page holds what the user gave and renders; the worker reads and scores.

mod components;
mod messages;
mod page;
mod worker;

pub use page::start;
pub use worker::{answer, cause_of_trap};
