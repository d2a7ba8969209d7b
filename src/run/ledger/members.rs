//! Accounts for each file of a run that has several.

use std::sync::Arc;

use super::Ledger;
use crate::error::{Error, Result};
use crate::model::{Code, Example};
use crate::text::quoted;

/// Two files that share more answered pairs than this are two runs, not parts of one.
const SHARED_PAIRS_OF_TWO_RUNS: usize = 10;

/// The file being read, where a run has several.
pub struct FileTally {
    pub name: Arc<str>,
    /// Records with an id.
    pub identified: usize,
    /// Pairs that an earlier file answered too.
    pub shared: usize,
    pub broken: usize,
    pub first_broken: Option<Example>,
}

impl Ledger<'_> {
    pub fn enter_file(&mut self, name: &str) {
        self.file = Some(FileTally { name: name.into(), identified: 0, shared: 0, broken: 0, first_broken: None });
    }

    /// Accounts for a file as a whole: one without any record is skipped, not blamed line by line.
    pub fn leave_file(&mut self, name: &str, error: Option<Error>) -> Result<()> {
        self.count_record()?;
        let file = self.file.take();
        let cause = match (error, file) {
            (Some(error), _) => error.to_string(),
            (None, Some(file)) if file.identified == 0 => {
                file.first_broken.map_or("it is empty".to_owned(), |broken| broken.detail)
            }
            (None, Some(file)) => {
                if file.shared > SHARED_PAIRS_OF_TWO_RUNS
                    && file.shared * 2 > self.dataset.pairs.len().min(self.joined - file.shared)
                {
                    let message = format!(
                        "it holds several runs: {} answers the same pairs as a file before it. Give each run by itself",
                        quoted(name)
                    );
                    self.two_runs.get_or_insert(Error::input(message));
                }
                if let Some(example) = file.first_broken {
                    self.notices.add_many(Code::BrokenLine, file.broken, || example);
                }
                return Ok(());
            }
            // An archive, whose members have been accounted for.
            (None, None) => return Ok(()),
        };
        self.first_trouble.get_or_insert_with(|| Error::input(&cause).at(name));
        self.notices.add(Code::SkippedFile, || Example {
            file: Some(name.to_owned()),
            detail: cause,
            ..Example::default()
        });
        Ok(())
    }
}
