//! Turns written issues into issues that can be scored, with a notice for whatever is lost.

use std::collections::BTreeMap;

use super::ledger::RecordPosition;
use crate::dataset::ImageSizes;
use crate::model::{BoxScale, Code, Conversion, Dataset, Example, Issue, Notice, Notices, Rect, Side, Tag};
use crate::sorting;
use crate::text::{WrittenBox, WrittenIssue, quoted};

/// More tags than this on one issue is a way of guessing.
const USUAL_TAGS: usize = 4;

pub struct Placer<'a> {
    dataset: &'a Dataset,
    conversion: Conversion,
    sizes: &'a ImageSizes,
    /// How often each was used, and where first.
    unknown_tags: BTreeMap<Tag, (usize, Example)>,
    pub notices: Notices,
}

impl<'a> Placer<'a> {
    pub fn new(dataset: &'a Dataset, conversion: Conversion, sizes: &'a ImageSizes, notices: Notices) -> Self {
        Self { dataset, conversion, sizes, unknown_tags: BTreeMap::new(), notices }
    }

    pub fn place(&mut self, pair: usize, place: &RecordPosition, issues: Vec<WrittenIssue>) -> Vec<Issue> {
        let id = &self.dataset.pairs[pair].id;
        let issue = |(index, written): (usize, WrittenIssue)| {
            let example = |detail: &str| place.example(id, format!("issue {}{detail}", index + 1));
            self.review(&written, &example);
            let boxes = Side::BOTH.map(|side| self.rect(pair, side, written.boxes[side as usize].as_ref()?, &example));
            Issue { tags: written.tags, boxes, note: written.note, confidence: written.confidence.and_then(Result::ok) }
        };
        issues.into_iter().enumerate().map(issue).collect()
    }

    fn review(&mut self, issue: &WrittenIssue, example: &impl Fn(&str) -> Example) {
        for tag in issue.tags.iter().filter(|tag| !self.dataset.has_tag(tag)) {
            self.unknown_tags.entry(tag.clone()).or_insert_with(|| (0, example(""))).0 += 1;
        }
        if issue.is_repaired {
            self.notices.add(Code::RepairedNote, || example(""));
        }
        let mut odd_confidence = |written: &dyn std::fmt::Display| {
            self.notices.add(Code::OddConfidence, || example(&format!(" has the confidence {written}")));
        };
        match &issue.confidence {
            None | Some(Ok(0.0..=1.0)) => {}
            Some(Ok(number)) => odd_confidence(number),
            Some(Err(text)) => odd_confidence(text),
        }
        match issue.tags.len() {
            0 => self.notices.add(Code::NoTag, || example("")),
            1..=USUAL_TAGS => {}
            count => self.notices.add(Code::ManyTags, || example(&format!(" has {count} tags"))),
        }
        if issue.boxes.iter().all(Option::is_none) {
            self.notices.add(if issue.has_sideless_box { Code::SidelessBox } else { Code::NoBox }, || example(""));
        }
    }

    fn rect(
        &mut self,
        pair: usize,
        side: Side,
        written: &WrittenBox,
        example: &impl Fn(&str) -> Example,
    ) -> Option<Rect> {
        let mut notice = |code, detail: &dyn std::fmt::Display| {
            self.notices.add(code, || example(&format!(": box_{side} {detail}")));
        };
        match written {
            WrittenBox::Unreadable(text) => {
                notice(Code::UnusableBox, &format_args!("is {text}, but it needs the numbers x, y, w and h"));
            }
            WrittenBox::Array(values) => notice(Code::ArrayBox, &format_args!("is {values:?}")),
            WrittenBox::Sized(_) | WrittenBox::Corners(_) => {}
        }
        let [x, y, w, h] = written.xywh(self.conversion.box_order)?;
        let [width, height] = match self.conversion.box_scale {
            BoxScale::One => [1.0; 2],
            BoxScale::Hundred => [100.0; 2],
            BoxScale::Thousand => [1000.0; 2],
            BoxScale::Pixels => *self.sizes.get(&(pair, side))?,
        };
        let values = [x / width, y / height, w / width, h / height];
        let rect = Rect::new(values).inspect_err(|unusable| notice(Code::UnusableBox, unusable)).ok()?;
        if let Some(span) = Rect::overhang(values) {
            notice(Code::ClippedBox, &span);
        }
        Some(rect)
    }

    pub fn finish(mut self) -> Vec<Notice> {
        let mut unknown: Vec<_> = std::mem::take(&mut self.unknown_tags).into_iter().collect();
        sorting::sort_by_key(&mut unknown, |(_, (count, _))| std::cmp::Reverse(*count));
        for (tag, (count, first)) in unknown {
            self.notices.add_many(Code::UnknownTag, count, || {
                let nearest =
                    nearest(&tag, &self.dataset.tags).map(|tag| format!("; the nearest is {}", quoted(tag.name())));
                Example {
                    detail: format!("{}: {}{}", first.detail, quoted(tag.name()), nearest.unwrap_or_default()),
                    ..first
                }
            });
        }
        self.notices.remark(Code::ArrayBox, format!("Read as {}.", self.conversion.box_order));
        self.notices.finish()
    }
}

fn nearest<'t>(unknown: &Tag, tags: &'t [Tag]) -> Option<&'t Tag> {
    let unknown = crate::text::shorten(unknown.key(), 100);
    let likeness = |tag: &Tag| strsim::sorensen_dice(&unknown, tag.key()) + strsim::jaro_winkler(&unknown, tag.key());
    tags.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}
