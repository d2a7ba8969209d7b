//! The quick way through the lines of a run that are in exactly the benchmark's form.

use super::ledger::Ledger;
use crate::error::Result;
use crate::text::{PlainIssues, Rest, Scanner, leading_lines};

/// Reads up to the first line that is not plain or names no pair.
pub fn read<'a>(text: &'a str, ledger: &mut Ledger<'_>) -> Result<Rest<'a>> {
    let dataset = ledger.dataset;
    let parse = |line| Scanner::whole(line, scan_record).and_then(|(id, issues)| Some((dataset.find(id)?, issues)));
    leading_lines(text, parse, |line, (pair, issues)| ledger.add_plain(line, pair, issues))
}

fn scan_record<'a>(scanner: &mut Scanner<'a>) -> Option<(&'a str, PlainIssues<'a>)> {
    let (mut id, mut issues) = (None, None);
    scanner.object(|scanner, key| {
        match key {
            "id" => id = Some(scanner.word()?),
            "issues" => issues = Some(PlainIssues::scan(scanner)?),
            _ => return None,
        }
        Some(())
    })?;
    id.zip(issues)
}
