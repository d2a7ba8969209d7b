//! Files, HTTP and the cache, for a shell that runs on a computer. It knows nothing of the terminal or of arguments.

mod cache;
pub mod files;
mod headers;
mod http;
mod machine;
mod proxy;
mod route;
mod token;

pub use headers::requested_wait;
pub use machine::Machine;
pub use route::HttpRoute;

use crate::dataset::Progress;

/// How a shell tells its user what a [`Machine`] is doing.
pub trait Observer: Send + Sync {
    /// Replaces the progress that is shown.
    fn progress(&self, progress: &Progress);

    /// The work has ended, so its progress can be taken away.
    fn finish(&self);

    /// Something that the user should know, although the work goes on.
    fn note(&self, note: &str);

    /// What the user can do, in this shell's terms, when the Hub cannot be reached and nothing is cached.
    fn advice_without_hub(&self) -> &'static str;
}

/// An environment variable, unless it is blank.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
