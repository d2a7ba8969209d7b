//! The quick way through a line of annotations that has only the benchmark's own columns, and no screenshots.

use std::sync::Arc;

use super::rows::{ISSUES_COLUMN, Row, RowOrigin};
use crate::text::Scanner;

/// The caller numbers its line.
pub fn read_row(line: &str, file_name: &Arc<str>) -> Option<Row> {
    let (mut id, mut issues, mut app_slug, mut app_name, mut stated_issues) = (None, None, None, None, None);
    Scanner::whole(line, |scanner| {
        scanner.object(|scanner, key| {
            match key {
                "id" => id = Some(scan_name(scanner)?),
                // Only once: each read clears a buffer as long as the rest of the line.
                ISSUES_COLUMN if issues.is_none() => issues = Some(scanner.embedded_json()?),
                "app_slug" => app_slug = scanner.nullable(scan_name)?,
                "app_name" => app_name = scanner.nullable(scan_name)?,
                "n_issues" => stated_issues = scanner.nullable(Scanner::number)?,
                "screen_index" | "split" | "task_type" => scanner.ignore()?,
                "issue_labels" => scanner.array(Scanner::ignore)?,
                _ => return None,
            }
            Some(())
        })
    })?;
    let origin = RowOrigin::line_of(file_name);
    Some(Row { id: id?, issues: issues?, app_slug, app_name, stated_issues, screenshots: [None, None], origin })
}

fn scan_name(scanner: &mut Scanner<'_>) -> Option<String> {
    scanner.word().map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned)
}
