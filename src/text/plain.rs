//! Issues in exactly the benchmark's own form, read in one pass and without a tree.
//! Anything else is left to the general reader, which gives the same result for these.

use super::issue::{distinct, tag};
use super::values::MAX_QUICK_BYTES;
use super::{Scanner, WrittenBox, WrittenIssue, check_issues};
use crate::model::Vocabulary;

/// One pair's. Their tags are still text, so that they can be read on any thread.
#[derive(Default)]
pub struct PlainIssues<'a> {
    issues: Vec<WrittenIssue>,
    /// Each with the position of its issue.
    labels: Vec<(usize, &'a str)>,
}

impl<'a> PlainIssues<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        (text.len() <= MAX_QUICK_BYTES).then(|| Scanner::whole(text, Self::scan))?
    }

    pub fn scan(scanner: &mut Scanner<'a>) -> Option<Self> {
        let mut found = Self::default();
        scanner.array(|scanner| found.scan_issue(scanner))?;
        Some(found)
    }

    fn scan_issue(&mut self, scanner: &mut Scanner<'a>) -> Option<()> {
        let (mut issue, position, earlier_labels) = (WrittenIssue::default(), self.issues.len(), self.labels.len());
        scanner.object(|scanner, key| {
            match key.as_bytes() {
                b"labels" => {
                    // Of repeated keys the last counts.
                    self.labels.truncate(earlier_labels);
                    scanner.array(|scanner| scanner.word().map(|label| self.labels.push((position, label))))?;
                }
                b"box_a" => issue.boxes[0] = scanner.nullable(scan_box)?,
                b"box_b" => issue.boxes[1] = scanner.nullable(scan_box)?,
                b"note" => {
                    issue.note = scanner.nullable(Scanner::string)?.filter(|note| !note.is_empty()).map(Box::from);
                }
                b"confidence" => issue.confidence = scanner.nullable(Scanner::number)?,
                b"issue_id" | b"created_at" => drop(scanner.nullable(Scanner::ignore)?),
                _ => return None,
            }
            Some(())
        })?;
        self.issues.push(issue);
        check_issues(self.issues.len()).ok()
    }

    pub fn written(mut self, vocabulary: &mut Vocabulary) -> Vec<WrittenIssue> {
        for (position, label) in self.labels {
            self.issues[position].tags.extend(tag(label.trim(), vocabulary));
        }
        self.issues.iter_mut().for_each(|issue| distinct(&mut issue.tags));
        self.issues
    }
}

fn scan_box(scanner: &mut Scanner<'_>) -> Option<WrittenBox> {
    let [mut x, mut y, mut w, mut h] = [None; 4];
    scanner.object(|scanner, key| {
        let field = match key.as_bytes() {
            b"x" => &mut x,
            b"y" => &mut y,
            b"w" => &mut w,
            b"h" => &mut h,
            _ => return None,
        };
        scanner.number().map(|number| *field = Some(number))
    })?;
    Some(WrittenBox::Sized([x?, y?, w?, h?]))
}
