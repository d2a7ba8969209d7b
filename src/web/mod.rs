//! The Yew page and its worker: the shell around `workspace`.

mod components;
mod decoding;
mod page;
mod worker;

pub use page::start;
pub use worker::{answer, cause_of_trap, release};
