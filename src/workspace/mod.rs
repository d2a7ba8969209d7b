//! What the page holds, and how it changes. [`Workspace::update`] is the only way to change it.
//!
//! What the user gave (`library`) and the `address` are the truth. Everything else is an answer of the worker, kept
//! under the request that it answers (`derived`). After each event the workspace works out which answers it wants,
//! asks for those that it lacks, and lets the others go. So a late answer finds no place to land.

mod address;
mod baseline;
mod bundling;
mod datasets;
mod derived;
mod edits;
mod events;
mod exports;
mod figures;
mod host;
mod intake;
mod judging;
mod labelling;
mod library;
mod listing;
mod measuring;
mod merging;
mod messages;
mod migration;
mod requests;
mod route;
mod runs;
mod saving;
mod series;
mod settings;
mod tagging;
#[cfg(all(test, not(target_family = "wasm")))]
mod tests;
mod views;
mod worker;

use std::collections::HashSet;
use std::rc::Rc;

pub use self::address::Address;
pub use self::bundling::BundleForm;
use self::bundling::Bundling;
use self::datasets::Datasets;
pub use self::datasets::{DatasetChoice, OpenDataset};
use self::derived::Answers;
pub use self::derived::Derived;
pub use self::events::{Effect, Event};
pub use self::exports::ExportOrder;
pub use self::figures::Figure;
use self::host::Host;
use self::intake::Intake;
pub use self::intake::PASTED;
pub use self::judging::Judging;
pub use self::labelling::LabelEvent;
use self::labelling::Labelling;
pub use self::library::{Change, FileId, GivenFile, Library, RunId, StoredDataset};
pub use self::listing::{ListedRun, RunState};
use self::measuring::Measuring;
pub use self::messages::{Messages, Offer, Problem};
pub use self::migration::Migration;
pub use self::requests::{Ticket, WorkerReply, WorkerRequest};
pub use self::route::{Key, Route, View};
use self::saving::Saving;
pub use self::tagging::TagDraft;
pub use self::worker::{Worker, WorkerTransport, bundle_id};
use crate::error::{Error, Result};
use crate::model::{Benchmark, Protocol};

/// A worker that keeps stopping would otherwise be restarted for ever.
const RECOVERIES: u32 = 3;

/// What never changes in the life of a tab.
pub struct Setup {
    pub benchmark: Benchmark,
    /// An embed never opens storage, so it has nothing of the user's to reveal.
    pub is_embedded: bool,
    /// A page that was saved as one file opens no storage either, and starts with the dataset inside it.
    pub is_saved_page: bool,
    /// Differs from tab to tab, so that two tabs never give one id to different things.
    pub tab: String,
    /// Makes a URL that is relative to the page absolute.
    pub resolve: fn(&str) -> String,
}

impl Setup {
    pub fn may_store(&self) -> bool {
        !self.is_embedded && !self.is_saved_page
    }
}

#[derive(Clone)]
pub struct Workspace {
    setup: Rc<Setup>,
    address: Address,
    saving: Saving,
    datasets: Datasets,
    intake: Intake,
    measuring: Vec<Measuring>,
    /// The dataset whose aligned diff the user waits for.
    baseline_of: Option<Ticket>,
    exports: Vec<ExportOrder>,
    bundling: Option<Bundling>,
    labelling: Labelling,
    host: Host,
    answers: Answers,
    /// Worked out afresh after every event.
    runs: Vec<ListedRun>,
    messages: Messages,
    /// The last Forget that this tab has obeyed.
    obeyed_forget: Option<String>,
    /// The run that was being read when the worker stopped. It is not read again until the user asks.
    suspect: Option<(RunId, Error)>,
    crashes: u32,
    ids_given: u32,
    /// Whether this event's change of address is a step that Back undoes.
    is_history_step: bool,
    effects: Vec<Effect>,
}

impl Workspace {
    /// Nothing happens until the first event, which is [`Event::Navigated`].
    pub fn new(setup: Setup) -> Self {
        Self {
            saving: Saving::new(setup.may_store()),
            setup: Rc::new(setup),
            address: Address::default(),
            datasets: Datasets::default(),
            intake: Intake::default(),
            measuring: Vec::new(),
            baseline_of: None,
            exports: Vec::new(),
            bundling: None,
            labelling: Labelling::default(),
            host: Host::default(),
            answers: Answers::default(),
            runs: Vec::new(),
            messages: Messages::default(),
            obeyed_forget: None,
            suspect: None,
            crashes: 0,
            ids_given: 0,
            is_history_step: false,
            effects: Vec::new(),
        }
    }

    pub fn update(&mut self, event: Event) -> Vec<Effect> {
        let (in_browser, named) = match &event {
            Event::Navigated(address) => (address.clone(), Vec::new()),
            _ => (self.address.clone(), self.named_runs()),
        };
        self.handle(event);
        self.settle();
        self.follow_names(&named);
        self.state_readings();
        let wanted = self.wanted();
        self.answers.reconcile(wanted, &mut self.effects);
        self.effects.extend(self.saving.next_batch().map(Effect::Sync));
        let is_step = std::mem::take(&mut self.is_history_step);
        if self.address != in_browser {
            self.effects.push(Effect::SetAddress { address: self.address.clone(), is_step });
        }
        std::mem::take(&mut self.effects)
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Navigated(address) => self.navigate(address),
            Event::Go(route) => (self.address.route, self.is_history_step) = (route, true),
            Event::Adjust(route) => self.address.route = route,
            Event::Given(files) => self.take_files(files),
            Event::HostSent { message, file } => self.host.receive(message, file),
            Event::Decide { run, is_dataset } => self.decide(&run, is_dataset),
            Event::Choose(choice) => self.choose_dataset(choice),
            Event::LeaveDemo => self.leave_demo(),
            Event::CancelOpening => self.cancel_opening(),
            Event::KeepShards(source) => self.keep_shards(&source),
            Event::RemoveDataset(source) => self.saving.change(Change::RemoveDataset(source)),
            Event::Rename { run, name } => self.rename(&run, &name),
            Event::Convert { run, convention } => self.convert(&run, convention),
            Event::MeasureAll => self.measure_all(),
            Event::CancelMeasuring => self.measuring.clear(),
            Event::RunBaseline => self.baseline_of = self.dataset().map(|open| open.ticket),
            Event::CancelBaseline => self.baseline_of = None,
            Event::ChooseFields { run, fields } => self.choose_fields(&run, fields),
            Event::Group(choices) => self.group(choices),
            Event::CancelDrop => self.intake.cancel(),
            Event::RemoveRun(run) => self.remove_run(&run),
            Event::Judge(extra, verdict) => self.saving.change(Change::Judge(extra, verdict)),
            Event::SettleConflicts { takes_imported } => self.settle_conflicts(takes_imported),
            Event::Export(order) => self.order_export(order),
            Event::Bundle(form) => self.order_bundle(form),
            Event::Label(event) => self.label(event),
            Event::Persisted(is_promised) => self.saving.is_lasting = Some(is_promised),
            Event::SavingFailed(cause) => self
                .messages
                .report(format!("The page could not be saved ({cause}). Reload it and try again, or export the zip.")),
            Event::Dismiss => self.messages.dismiss(),
            Event::Retry => self.retry(),
            Event::Forget => {
                let id = self.new_id();
                self.saving.change(Change::Forget(id));
                self.obey_forget();
            }
            Event::Progressed(ticket, step) => {
                self.datasets.note_progress(ticket, &step);
                self.answers.note_progress(ticket, step);
            }
            Event::Answered(ticket, reply) => self.take_answer(ticket, reply),
            Event::WorkerStopped(cause) => self.recover(&cause),
            Event::Synced(library) => self.synced(library),
            Event::ChangedElsewhere => self.saving.look_again(),
        }
    }

    /// Acts on the answers that call for a change. One change may lead to another.
    fn settle(&mut self) {
        loop {
            self.follow_dataset();
            self.follow_labels();
            self.runs = self.list_runs();
            let has_changed = self.saving.is_loaded()
                && (self.finish_baseline()
                    || self.finish_adoption()
                    || self.finish_retagging()
                    || self.finish_merge()
                    || self.place_drop()
                    || self.split_run()
                    || self.admit_run()
                    || self.remove_returned_runs()
                    || self.measure()
                    || self.serve_host());
            if !has_changed {
                self.finish_bundle();
                return self.finish_exports();
            }
        }
    }

    /// The worker takes them in this order, so the headline comes before the rest of a view.
    fn wanted(&self) -> Vec<WorkerRequest> {
        [self.intake.requests(), self.labelling_requests().collect(), self.run_requests(), self.view_requests()]
            .into_iter()
            .flatten()
            .chain(self.merge_request())
            .chain(self.bundle_request())
            .chain(self.measure_request())
            .chain(self.baseline_request())
            .chain(self.export_requests())
            .chain(self.host_request())
            .collect()
    }

    fn take_answer(&mut self, ticket: Ticket, reply: Result<WorkerReply>) {
        if self.datasets.is_opening(ticket) {
            self.finish_opening(ticket, reply);
        } else {
            self.answers.receive(ticket, reply);
        }
    }

    fn synced(&mut self, library: Option<Library>) {
        let was_loaded = self.saving.is_loaded();
        if self.saving.finish_batch(library) {
            self.messages.report("This browser has no room for the shards. Their annotations are still kept.");
        }
        if was_loaded && self.library().last_forget != self.obeyed_forget {
            self.obey_forget();
        }
        self.obeyed_forget.clone_from(&self.saving.library().last_forget);
    }

    /// Clears what this tab holds beside the library, whichever tab was asked to forget.
    fn obey_forget(&mut self) {
        self.obeyed_forget.clone_from(&self.saving.library().last_forget);
        self.address.links.clear();
        self.address.route = self.address.route.without(&[Key::Run, Key::Versus, Key::Search]);
        self.intake = Intake::default();
        self.measuring.clear();
        self.baseline_of = None;
        self.exports.clear();
        self.labelling = Labelling::default();
        self.forget_datasets();
        self.messages = Messages::default();
        self.messages.confirm("Your runs, labels, verdicts and datasets are removed from this browser.");
        self.effects.push(Effect::ClearFields);
    }

    fn retry(&mut self) {
        (self.suspect, self.crashes, self.datasets.error) = (None, 0, None);
        self.answers.forget_failures();
        self.messages.dismiss();
        self.intake.arrivals.extend(self.address.links.iter().map(|url| self.link_id(url)).collect::<Vec<_>>());
    }

    /// The worker only holds what was derived, so a new one can be asked for everything again.
    fn recover(&mut self, cause: &str) {
        self.crashes += 1;
        let stopped = Error::input(format!("The scorer stopped ({cause})"));
        self.suspect = self.answers.run_being_read().map(|run| (run, stopped.clone())).or(self.suspect.take());
        self.answers.forget_all();
        if !self.fail_opening(Error::input(cause)) {
            self.messages.report(format!("{stopped}. It was restarted; your runs are kept."));
        }
        self.close_dataset();
        if self.crashes > RECOVERIES {
            // Sorting a drop reads the footers of its shards, so that may be the cause.
            self.intake.abandon_shards();
            self.messages.dismiss();
            self.datasets.error = Some(stopped.then("It keeps stopping; your runs are kept."));
        }
    }

    fn new_id(&mut self) -> String {
        self.ids_given += 1;
        format!("{}-{}", self.setup.tab, self.ids_given)
    }

    pub fn benchmark(&self) -> &Benchmark {
        &self.setup.benchmark
    }

    pub fn is_embedded(&self) -> bool {
        self.setup.is_embedded
    }

    pub fn is_saved_page(&self) -> bool {
        self.setup.is_saved_page
    }

    pub fn address(&self) -> &Address {
        &self.address
    }

    pub fn route(&self) -> &Route {
        &self.address.route
    }

    pub fn protocol(&self) -> Protocol {
        self.route().protocol(self.benchmark().protocol)
    }

    pub fn library(&self) -> &Library {
        self.saving.library()
    }

    pub fn can_save(&self) -> bool {
        !self.saving.has_failed()
    }

    /// Whether the browser may clear its storage by itself, as it does when the disk is nearly full.
    pub fn may_lose_storage(&self) -> bool {
        self.saving.is_lasting != Some(true)
    }

    pub fn has_unsaved_labels(&self) -> bool {
        self.saving.has_unsaved_labels()
    }

    pub fn messages(&self) -> &Messages {
        &self.messages
    }

    /// The files that the tab must hold itself, since they are in use and storage does not have them.
    pub fn files_to_hold(&self) -> HashSet<FileId> {
        let linked: Vec<FileId> =
            self.linked_runs().iter().flatten().flat_map(|run| run.files.iter()).map(|file| file.id.clone()).collect();
        let shards = self.library().datasets.iter().flat_map(|dataset| &dataset.unkept);
        let given = shards.chain(self.intake.files()).chain(self.host.files()).map(|file| &file.id);
        let stored = self.saving.stored().map(Library::file_ids).unwrap_or_default();
        given.chain(self.library().file_ids()).filter(|id| !stored.contains(id)).cloned().chain(linked).collect()
    }
}
