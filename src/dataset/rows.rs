//! From the rows of any container to a [`Dataset`].

use std::sync::Arc;

use super::Place;
use crate::error::{Error, Result};
use crate::model::{
    BoxOrder, Code, Dataset, Example, Issue, Notices, Pair, Provenance, Rect, Side, Unusable, Vocabulary,
};
use crate::text::{Json, WrittenBox, WrittenIssue, check_issues, grouped, issues_of_columns, quoted};
use crate::{parallel, sorting};

/// An id is held several times over.
const MAX_ID_BYTES: usize = 255;

pub const ISSUES_COLUMN: &str = "ground_truth_issues";

/// Bounds the memory that a file can take by saying little, many times.
const MAX_PAIRS: usize = 500_000;
const MAX_KNOWN_ISSUES: usize = 1_000_000;
/// Each tag is a slice of the report, and takes a pass over the apps.
const MAX_TAG_SPELLINGS: usize = 10_000;

/// A pair as its file states it. A pack writes these back, so nothing is lost on the way.
pub struct Row {
    pub id: String,
    /// JSON text.
    pub issues: String,
    pub app_slug: Option<String>,
    pub app_name: Option<String>,
    pub stated_issues: Option<f64>,
    pub screenshots: [Option<Screenshot>; 2],
    pub origin: RowOrigin,
}

/// For messages, such as `annotations.jsonl: line 12`.
pub struct RowOrigin {
    pub file: Arc<str>,
    pub unit: &'static str,
    pub number: usize,
}

impl std::fmt::Display for RowOrigin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {} {}", self.file, self.unit, self.number)
    }
}

#[derive(Clone)]
pub enum Screenshot {
    InShard { shard: usize, row: usize },
    File(Place),
}

pub fn check_pairs(count: usize) -> Result<()> {
    check_count(count, MAX_PAIRS, "pairs")
}

fn check_count(count: usize, most: usize, things: &str) -> Result<()> {
    if count > most {
        return Err(Error::limit(format!("it holds more than {} {things}, which is the limit", grouped(most))));
    }
    Ok(())
}

/// Sorts `rows` into the order of the dataset's pairs.
pub fn into_dataset(rows: &mut [Row], provenance: Provenance) -> Result<Dataset> {
    if rows.is_empty() {
        return Err(Error::input("it holds no pairs").at(&provenance.source));
    }
    if let Some(row) = rows.iter().find(|row| row.id.len() > MAX_ID_BYTES) {
        return Err(
            Error::limit(format!("the id is longer than {MAX_ID_BYTES} bytes, which is the limit")).at(&row.origin)
        );
    }
    sorting::sort_by(rows, |a, b| natural_order(&a.id).cmp(&natural_order(&b.id)));
    if let Some([first, second]) = rows.array_windows().find(|[a, b]| a.id == b.id) {
        let message = format!("the id {} is repeated; it is also at {}", quoted(&first.id), first.origin);
        return Err(Error::input(message).at(&second.origin));
    }
    let (mut vocabulary, mut notices) = (Vocabulary::default(), Notices::default());
    let apps_in_ids = ids_name_apps(rows);
    let (mut pairs, mut issues) = (Vec::with_capacity(rows.len()), 0);
    let add = |(row, written): (&Row, Result<Vec<WrittenIssue>>)| {
        let mut written = written
            .map_err(|error| error.at(format_args!("{}: `{ISSUES_COLUMN}` of {}", row.origin, quoted(&row.id))))?;
        vocabulary.adopt(written.iter_mut().flat_map(|issue| &mut issue.tags));
        let known = known_issues(row, written, &mut notices);
        issues += known.len();
        check_count(issues, MAX_KNOWN_ISSUES, "known issues")
            .and(check_count(vocabulary.spellings(), MAX_TAG_SPELLINGS, "spellings of tags"))
            .map_err(|error| error.at(&provenance.source))?;
        let app =
            row.app_slug.as_deref().or(row.app_name.as_deref()).or_else(|| app_in(&row.id).filter(|_| apps_in_ids));
        pairs.push(Pair { id: row.id.clone(), app: app.map(str::to_owned), known });
        Ok(())
    };
    parallel::pipe(rows.iter(), |row| row.issues.len(), |tags, row| (row, written_issues(&row.issues, tags)), add)?;
    if let Some(partial) = &provenance.partial {
        notices.add(Code::PartialDataset, || Example { detail: partial.clone(), ..Example::default() });
    }
    Ok(Dataset::new(pairs, vocabulary, provenance, notices.finish()))
}

/// Puts `app__9` before `app__10`.
fn natural_order(id: &str) -> (&[u8], usize, &str) {
    let stem = id.bytes().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |last| last + 1);
    (&id.as_bytes()[..stem], id.len(), id)
}

/// The app in an id such as `amazon-shopping__801`.
fn app_in(id: &str) -> Option<&str> {
    id.rsplit_once("__").filter(|(_, screen)| screen.parse::<u64>().is_ok()).map(|(app, _)| app)
}

fn ids_name_apps(rows: &[Row]) -> bool {
    let apps = || rows.iter().map(|row| app_in(&row.id));
    apps().all(|app| app.is_some()) && apps().zip(apps().skip(1)).any(|(one, next)| one != next)
}

fn written_issues(json: &str, vocabulary: &mut Vocabulary) -> Result<Vec<WrittenIssue>> {
    let read = |list: &Json<'_>| {
        let columns = issues_of_columns(list).map(Json::Array);
        let list = columns.as_ref().unwrap_or(list);
        check_issues(list.items().len())?;
        match list {
            Json::Array(items) if items.iter().all(|item| matches!(item, Json::Object(_))) => {
                Ok(items.iter().map(|item| WrittenIssue::read(item, vocabulary, None)).collect())
            }
            Json::Null => Ok(Vec::new()),
            _ => Err(Error::input(format!("expected a JSON array of issues, but found {}", quoted(json)))),
        }
    };
    let text = Some(json.trim()).filter(|text| !text.is_empty()).unwrap_or("[]");
    Json::with_loose(text, read).map_err(|error| error.at("reading it as JSON"))?
}

fn known_issues(row: &Row, written: Vec<WrittenIssue>, notices: &mut Notices) -> Vec<Issue> {
    let example = |detail| Example { pair: Some(row.id.clone()), detail, ..Example::default() };
    let (listed, mut known) = (written.len(), Vec::with_capacity(written.len()));
    for (index, issue) in written.into_iter().enumerate().filter(|(_, issue)| !issue.tags.is_empty()) {
        let boxes = Side::BOTH.map(|side| {
            let written = issue.boxes[side as usize].as_ref()?;
            let rect = written.xywh(BoxOrder::Xywh).map(Rect::new);
            if matches!(written, WrittenBox::Array(_))
                || matches!(rect, None | Some(Err(Unusable::NotNormalized { .. })))
            {
                notices.add(Code::DoubtfulKnownBox, || example(format!("issue {}: box_{side}", index + 1)));
            }
            rect?.ok()
        });
        let issue = Issue { tags: issue.tags, boxes, note: issue.note, confidence: None };
        if !issue.has_box() {
            notices.add(Code::KnownWithoutBox, || example(format!("issue {}", index + 1)));
        }
        known.push(issue);
    }
    known.shrink_to_fit();
    let (stated, name) = row.stated_issues.map_or((listed as f64, "the number listed"), |stated| (stated, "n_issues"));
    if stated != known.len() as f64 {
        notices.add(Code::IssueCount, || {
            example(format!("{name} is {stated}, and the number with a tag is {}", known.len()))
        });
    }
    known
}
