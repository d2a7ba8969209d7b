//! `task`: prints what to ask a model.

use super::args::TaskPart;
use super::terminal;
use crate::error::Result;
use crate::model::Benchmark;
use crate::report::{PROMPT_VERSION, TaskKit};

pub fn task(part: TaskPart, source: Option<&str>) -> Result<()> {
    let kit = TaskKit::new(&terminal::machine().open(source, &Benchmark::built_in())?.dataset);
    terminal::say(&format!("note: prompt version {PROMPT_VERSION}. {}", TaskKit::DISCLAIMER));
    terminal::print(match part {
        TaskPart::Prompt => &kit.prompt,
        TaskPart::Schema => &kit.schema,
    })
}
