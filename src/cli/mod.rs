//! The command: arguments, files, HTTP and the terminal.

mod args;
mod cache;
mod files;
mod http;
mod machine;
mod score;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use self::args::{Args, Command};

/// Exits with 0 if scored, 1 if scored but a gate failed, and 2 if there is no score.
#[must_use]
pub fn main() -> ExitCode {
    terminal::quiet_caught_panics();
    let outcome = match Args::parse().command {
        Command::Score { runs, options } => score::score(&runs, &options),
        Command::Compare { base, other, options } => score::compare(base, other, &options),
    };
    outcome.unwrap_or_else(|error| {
        terminal::say(&format!("error: {error}"));
        ExitCode::from(2)
    })
}
