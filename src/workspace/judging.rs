//! The user's verdicts on a run's extras.

use std::collections::HashSet;

use super::{Change, Library, Workspace};
use crate::analysis::{Audit, AuditEstimate, Extra, Verdict, Verdicts};
use crate::text::counted;

/// The user's way through the queue in this tab.
#[derive(Clone, Default)]
pub struct Round {
    /// The keys of the extras that were skipped, or called unsure in this round.
    passed: HashSet<String>,
    revisits_unsure: bool,
}

impl Round {
    pub fn again() -> Self {
        Self { revisits_unsure: true, ..Self::default() }
    }

    pub fn skip(&mut self, extra: Extra) {
        self.passed.insert(extra.key);
    }

    fn is_open(&self, extra: &Extra, verdict: Option<Verdict>) -> bool {
        !self.passed.contains(&extra.key)
            && verdict.is_none_or(|verdict| verdict == Verdict::Unsure && self.revisits_unsure)
    }
}

pub fn judge(workspace: &mut Workspace, extra: Extra, verdict: Option<Verdict>) {
    if verdict == Some(Verdict::Unsure) {
        workspace.round.skip(extra.clone());
    } else {
        workspace.round.passed.remove(&extra.key);
    }
    workspace.saving.change(Change::Judge(extra, verdict));
}

/// Where the user is in the queue of extras.
#[derive(Clone, Debug, PartialEq)]
pub struct Judging {
    /// The first without a verdict, and its position.
    pub current: Option<(usize, Extra)>,
    pub next: Option<Extra>,
    /// The verdict that was given last, if it is on one of these extras. Undo never passes over it to an older one.
    pub last_judged: Option<Extra>,
    pub extras: usize,
    /// How many are skipped or unsure, once no other is left.
    pub undecided: usize,
    pub estimate: AuditEstimate,
}

impl Judging {
    pub(super) fn of(audit: &Audit, library: &Library, round: &Round) -> Self {
        let mut open =
            audit.queue.iter().enumerate().filter(|(_, extra)| round.is_open(extra, library.verdicts.get(extra)));
        Self {
            current: open.next().map(|(position, extra)| (position, extra.clone())),
            next: open.next().map(|(_, extra)| extra.clone()),
            last_judged: library.judged.last().filter(|last| audit.queue.contains(last)).cloned(),
            extras: audit.queue.len(),
            undecided: audit
                .queue
                .iter()
                .filter(|extra| library.verdicts.get(extra).is_none_or(|verdict| verdict == Verdict::Unsure))
                .count(),
            estimate: audit.estimate(&library.verdicts),
        }
    }
}

/// Returns what to tell the user.
pub fn import_verdicts(workspace: &mut Workspace, imported: &Verdicts) -> String {
    let own = &workspace.library().verdicts;
    let added = imported.iter().filter(|(extra, _)| own.get(extra).is_none()).count();
    let same = imported.iter().filter(|(extra, verdict)| own.get(extra) == Some(*verdict)).count();
    workspace.saving.change(Change::Import(imported.clone()));
    let known = if same > 0 { format!(" You already had {}.", counted(same, "other")) } else { String::new() };
    format!("Imported {}.{known}", counted(added, "verdict"))
}

pub fn settle_conflicts(workspace: &mut Workspace, takes_imported: bool) {
    let conflicts = workspace.library().verdict_conflicts.clone();
    for (extra, imported) in &conflicts {
        let kept = if takes_imported { Some(*imported) } else { workspace.library().verdicts.get(extra) };
        workspace.saving.change(Change::Judge(extra.clone(), kept));
    }
    if takes_imported && !conflicts.is_empty() {
        let replaced = counted(conflicts.len(), "verdict");
        workspace.messages.confirm(format!("Replaced {replaced} with the imported ones."));
    }
}
