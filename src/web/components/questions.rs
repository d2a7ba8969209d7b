//! What the page asks where only the user can know the answer.

use yew::prelude::*;

use super::banners::banner;
use super::fields::FieldChooser;
use super::parts::button;
use crate::model::FileRelation;
use crate::text::{counted, quoted};
use crate::web::page::Sender;
use crate::workspace::{Destination, Event, ListedRun, Relative, RunAction, RunState, StoredDataset};

pub fn verdicts(sender: &Sender, conflicts: usize) -> Option<Html> {
    if conflicts == 0 {
        return None;
    }
    let settle = |label, takes_imported| button("", label, sender.on(Event::SettleConflicts { takes_imported }));
    let text = format!(
        "The imported file disagrees with you on {}. Your verdicts stay unless you choose otherwise.",
        counted(conflicts, "extra")
    );
    Some(banner("warn", &text, html! { <>{ settle("Keep mine", false) }{ settle("Use the imported ones", true) }</> }))
}

/// For a drop that has pairs of `dataset`.
pub fn destination(sender: &Sender, name: &str, relative: &Relative, dataset: &StoredDataset) -> Html {
    let text = format!(
        "{} has {}, and your dataset {} has the names of {} of them. If you add it, the pairs that you have labelled \
         keep their screenshots.",
        quoted(name),
        counted(relative.dropped_pairs, "pair"),
        quoted(&dataset.label),
        relative.shared_pairs,
    );
    let choose = |class, label, destination| button(class, label, sender.on(Event::Place(destination)));
    let actions = html! {
        <>
            { choose("primary", "Add to that dataset", Destination::ThatDataset) }
            { choose("", "Start another dataset", Destination::NewDataset) }
            { choose("quiet", "Cancel", Destination::Nowhere) }
        </>
    };
    banner("warn", &text, actions)
}

/// The runs of one file share their question.
pub fn about_runs(sender: &Sender, runs: &[ListedRun]) -> Html {
    let by_file = runs.chunk_by(|one, next| one.id.holder() == next.id.holder());
    by_file.filter_map(|of_file| about_run(sender, &of_file[0], runs)).collect()
}

fn about_run(sender: &Sender, run: &ListedRun, all: &[ListedRun]) -> Option<Html> {
    let choose = |class, label, action| button(class, label, sender.on(Event::Run(run.id.clone(), action)));
    let (text, choices) = match &run.state {
        RunState::NeedsFields(proposal) => {
            return Some(
                html! { <FieldChooser sender={sender.clone()} run={run.id.clone()} name={run.name.clone()} proposal={proposal.clone()} /> },
            );
        }
        RunState::Undecided(key) => (
            format!(
                "Is {} a dataset or a run? It has known issues, as a dataset does, and also {}, which may hold a model's answers.",
                quoted(&run.name),
                quoted(key)
            ),
            vec![
                choose("", "It is a run", RunAction::Decide { is_dataset: false }),
                choose("", "It is a dataset", RunAction::Decide { is_dataset: true }),
                choose("quiet", "Discard it", RunAction::Remove),
            ],
        ),
        RunState::NeedsRelation(cause) => (
            format!("Are these files one run? {cause}."),
            vec![
                choose("", "They are one run", RunAction::Relate(FileRelation::Together)),
                choose("", "They are separate runs", RunAction::Relate(FileRelation::Apart)),
                choose("quiet", "Discard them", RunAction::Remove),
            ],
        ),
        _ => {
            let old = all.iter().find(|old| Some(old.id.holder()) == run.replaces.as_ref())?;
            let text = format!(
                "The file of {} has the same name as that of {}. If it replaces the old one, it keeps that run's name, \
                 series and box settings.",
                quoted(&run.name),
                quoted(&old.name)
            );
            let replace = choose("primary", "Replace the old one", RunAction::Replace);
            (text, vec![replace, choose("", "Keep both", RunAction::KeepBoth)])
        }
    };
    Some(banner("warn", &text, choices.into_iter().collect()))
}
