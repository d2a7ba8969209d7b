//! The user's verdicts on a run's extras.

use super::{Change, Derived, Workspace};
use crate::analysis::{AuditEstimate, Extra, Verdicts};
use crate::text::counted;

/// Where the user is in the queue of extras.
#[derive(Clone, Debug, PartialEq)]
pub struct Judging {
    /// The first without a verdict, and its position.
    pub current: Option<(usize, Extra)>,
    pub next: Option<Extra>,
    /// The verdict that was given last, if it is on one of these extras. Undo never passes over it to an older one.
    pub last_judged: Option<Extra>,
    pub extras: usize,
    pub estimate: AuditEstimate,
}

impl Workspace {
    pub fn judging(&self) -> Derived<Judging> {
        let library = self.library();
        self.audit().map(|audit| {
            let mut open = audit.queue.iter().enumerate().filter(|(_, extra)| library.verdicts.get(extra).is_none());
            Judging {
                current: open.next().map(|(position, extra)| (position, extra.clone())),
                next: open.next().map(|(_, extra)| extra.clone()),
                last_judged: library.judged.last().filter(|last| audit.queue.contains(last)).cloned(),
                extras: audit.queue.len(),
                estimate: audit.estimate(&library.verdicts),
            }
        })
    }

    pub(super) fn import_verdicts(&mut self, imported: Verdicts) {
        let (mut added, mut same) = (0, 0);
        for (extra, verdict) in imported.iter() {
            match self.library().verdicts.get(&extra) {
                None => added += 1,
                Some(own) if own == verdict => same += 1,
                Some(_) if self.messages.conflicts.contains(&(extra.clone(), verdict)) => {}
                Some(_) => self.messages.conflicts.push((extra, verdict)),
            }
        }
        let known = if same > 0 { format!(" You already had {}.", counted(same, "other")) } else { String::new() };
        self.messages.confirm(format!("Imported {}.{known}", counted(added, "verdict")));
        self.saving.change(Change::Import(imported));
    }

    pub(super) fn settle_conflicts(&mut self, takes_imported: bool) {
        let conflicts = std::mem::take(&mut self.messages.conflicts);
        if takes_imported && !conflicts.is_empty() {
            self.messages.confirm(format!("Replaced {} with the imported ones.", counted(conflicts.len(), "verdict")));
            for (extra, verdict) in conflicts {
                self.saving.change(Change::Judge(extra, Some(verdict)));
            }
        }
    }
}
