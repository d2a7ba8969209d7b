//! Saves the findings that the user has dismissed, as a file for `review --accepted`.

use super::Job;
use crate::workspace::{Effect, Workspace, ask};

#[derive(PartialEq)]
pub struct ExportingDismissed;

impl Job for ExportingDismissed {
    type Question = ask::Dismissed;

    fn title(&self, _: &Workspace) -> String {
        "Gathering the dismissed findings".to_owned()
    }

    fn question(&self, workspace: &Workspace) -> Option<ask::Dismissed> {
        if workspace.is_reading() {
            return None;
        }
        Some(ask::Dismissed { scope: workspace.settled_scope(workspace.ready_runs())? })
    }

    fn finish(&self, workspace: &mut Workspace, text: &String) {
        workspace.effects.push(Effect::Download { name: "accepted.json".to_owned(), text: text.clone() });
    }
}
