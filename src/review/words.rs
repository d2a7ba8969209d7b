//! A review for a person: as lines for a terminal, and as Markdown for a pull request.

use std::fmt::Write;

use super::{Finding, LeftOut, PairReview, PixelBox, Review, Status};
use crate::model::Rect;
use crate::report::markdown_text;
use crate::text::{counted, shorten};

/// GitHub refuses a comment of more than 65,536 characters.
const LONGEST_COMMENT: usize = 60_000;
const LONGEST_NOTE: usize = 400;

impl Review {
    /// The answer first, and then each pair about which there is something to say.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.summary()];
        for pair in self.worth_listing() {
            lines.extend([String::new(), pair.id.clone()]);
            lines.extend(pair.failure.iter().map(|cause| format!("  Not reviewed: {cause}")));
            for (finding, number) in pair.issues.iter().zip(1..).filter(|(finding, _)| finding.status == Status::New) {
                let about = [
                    Some(finding.tags()),
                    finding.place(),
                    finding.confidence.map(|value| format!("confidence {value}")),
                ];
                lines.push(format!("{number:>3}. {}", about.into_iter().flatten().collect::<Vec<_>>().join(" · ")));
                lines.extend(finding.note.lines().map(|line| format!("     {line}")));
            }
            lines
                .extend(pair.not_new().map(|(how, finding)| format!("  {how}: {} · {}", finding.tags(), finding.note)));
        }
        lines
    }

    pub fn markdown(&self) -> String {
        let mut text = format!("### Design review\n\n{}\n", self.summary());
        let pairs = self.worth_listing();
        for (done, pair) in pairs.iter().enumerate() {
            let section = pair.markdown();
            if text.len() + section.len() > LONGEST_COMMENT {
                let rest = counted(pairs.len() - done, "more pair");
                return format!("{text}\nA comment has no room for {rest}. `--format json` lists everything.\n");
            }
            text += &section;
        }
        text
    }

    /// Failures come first, and then new findings.
    fn worth_listing(&self) -> Vec<&PairReview> {
        let mut pairs: Vec<&PairReview> = self.pairs.iter().collect();
        pairs.retain(|pair| pair.failure.is_some() || !pair.issues.is_empty() || !pair.fixed.is_empty());
        crate::sorting::sort_by_key(&mut pairs, |pair| (pair.failure.is_none(), !pair.has_new()));
        pairs
    }

    fn summary(&self) -> String {
        let (all, failed, new) = (self.pairs.len(), self.failures(), self.count(Status::New));
        let (accepted, fixed) = (self.count(Status::Accepted), self.count(Status::Fixed));
        let mut sentences = Vec::new();
        if failed > 0 {
            sentences.push(format!("{failed} of {} could not be reviewed.", counted(all, "pair")));
        }
        let noun = if accepted + fixed > 0 { "new finding" } else { "finding" };
        let (with_new, reviewed) =
            (self.pairs.iter().filter(|pair| pair.has_new()).count(), counted(all - failed, "pair"));
        match new {
            _ if failed == all => {}
            0 => sentences.push(format!("No {noun}s on {reviewed}.")),
            _ if with_new == all => sentences.push(format!("{} on {reviewed}.", counted(new, noun))),
            _ => sentences.push(format!("{} on {with_new} of {reviewed}.", counted(new, noun))),
        }
        if accepted + fixed > 0 {
            sentences.push(format!("Of the accepted findings, {accepted} still there and {fixed} fixed."));
        }
        let total = |count: fn(&LeftOut) -> usize| self.pairs.iter().map(|pair| count(&pair.left_out)).sum::<usize>();
        let left_out = [
            (total(|out| out.in_system_bars), "in the system bars"),
            (total(|out| out.ignored), "in ignored regions"),
            (total(|out| out.under_cutoff), "under the confidence cutoff"),
        ];
        let left_out: Vec<String> =
            left_out.iter().filter(|(count, _)| *count > 0).map(|(count, why)| format!("{count} {why}")).collect();
        if !left_out.is_empty() {
            sentences.push(format!("Left out: {}.", left_out.join(", ")));
        }
        sentences.join(" ")
    }
}

impl PairReview {
    fn has_new(&self) -> bool {
        self.issues.iter().any(|finding| finding.status == Status::New)
    }

    fn not_new(&self) -> impl Iterator<Item = (&'static str, &Finding)> {
        let accepted = self.issues.iter().filter(|finding| finding.status == Status::Accepted);
        accepted.map(|finding| ("Accepted", finding)).chain(self.fixed.iter().map(|finding| ("Fixed", finding)))
    }

    fn markdown(&self) -> String {
        let safe = |text: &str| markdown_text(&shorten(text, LONGEST_NOTE));
        let mut text = format!("\n#### {}\n\n", safe(&self.id));
        if let Some(cause) = &self.failure {
            let _ = writeln!(text, "**Not reviewed:** {}", safe(cause));
        }
        if self.has_new() {
            text += "| | Tag | Finding | Place |\n|---:|---|---|---|\n";
        }
        for (finding, number) in self.issues.iter().zip(1..).filter(|(finding, _)| finding.status == Status::New) {
            let (tags, note, place) = (safe(&finding.tags()), safe(&finding.note), finding.place().unwrap_or_default());
            let _ = writeln!(text, "| {number} | {tags} | {note} | {place} |");
        }
        for (at, (how, finding)) in self.not_new().enumerate() {
            let gap = if at == 0 && self.has_new() { "\n" } else { "" };
            let _ = writeln!(text, "{gap}- {how}: {} · {}", safe(&finding.tags()), safe(&finding.note));
        }
        text
    }
}

impl Finding {
    fn tags(&self) -> String {
        if self.labels.is_empty() { "No tag".to_owned() } else { self.labels.join(", ") }
    }

    fn place(&self) -> Option<String> {
        let in_percent = |side: &str, rect: Rect| {
            let [x, y, w, h] = rect.xywh().map(|fraction| (fraction * 100.0).round());
            format!("in {side} at x {x}%, y {y}%, {w}% × {h}%")
        };
        let in_pixels = self.pixels_b.map(|PixelBox { x, y, w, h }| format!("in B at x {x}, y {y}, {w} × {h} px"));
        if let Some(rect) = self.box_b {
            return in_pixels.or_else(|| Some(in_percent("B", rect)));
        }
        // Whoever adds what is missing must look it up in the design.
        let in_design = in_percent("A", self.box_a?);
        Some(in_pixels.map_or(in_design.clone(), |place| format!("{in_design}; it belongs {place}")))
    }
}
