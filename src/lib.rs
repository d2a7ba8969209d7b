//! Scores vision-language models on Scry Design Diff Eval.

// Each shell uses its own part of the core. Dead code is caught by the build with all of them.
#![cfg_attr(not(all(feature = "cli", feature = "web", feature = "js")), allow(dead_code, unused_imports))]

mod analysis;
mod dataset;
mod error;
#[cfg(feature = "fetch")]
mod fetch;
mod model;
mod report;
mod run;
mod score;
mod text;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use error::Error;
pub use model::{BoxOrder, BoxScale, Matcher};
