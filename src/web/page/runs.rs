//! Adding, converting, renaming and removing runs.

use std::rc::Rc;

use super::address;
use super::controller::Controller;
use super::route::{Key, View};
use super::state::{Action, Files, RunEntry, RunOrigin};
use super::storage::Store;
use crate::error::{Kind, Result};
use crate::model::Conversion;
use crate::run::run_name;
use crate::web::messages::{Request, RunInfo, RunKey};

/// Reading that ends sooner than this goes unmentioned, which spares a flicker and a redraw.
const MENTION_MS: u32 = 150;

impl RunEntry {
    pub(super) fn new(name: String, files: Files, origin: RunOrigin) -> Self {
        // Random, so that two tabs do not save different runs under one key.
        let key = (js_sys::Math::random() * f64::from(RunKey::MAX)) as RunKey;
        let (conversion, info) = Default::default();
        Self {
            key,
            added: js_sys::Date::now(),
            name,
            files: Rc::new(files),
            conversion,
            origin,
            info,
            is_ready: false,
            is_new: true,
        }
    }
}

impl Controller {
    /// Reads the files as one run or several, as soon as there is a dataset.
    pub(super) async fn add_runs(self: &Rc<Self>, files: Files, origin: RunOrigin) {
        let _turn = self.reading.lock().await;
        let state = self.state();
        if state.dataset.is_none() || state.opening.is_some() {
            return self.dispatch(Action::Wait(files, origin));
        }
        self.read_new(files, origin).await;
    }

    /// Reads against the current dataset all that was kept or has waited.
    pub(super) async fn read_held_runs(self: &Rc<Self>) {
        let _turn = self.reading.lock().await;
        for run in self.state().runs.iter().filter(|run| !run.is_ready) {
            match self.read((**run).clone()).await {
                Err(error) if error.kind() == Kind::OtherDataset => {}
                Err(error) => self.dispatch(Action::Problem(error.to_string())),
                Ok(read) if run.is_new => {
                    self.dispatch(Action::DismissAll);
                    self.admit(read).await;
                }
                Ok(read) => self.dispatch(Action::PutRun(read)),
            }
        }
        let waiting = self.state().waiting.clone();
        self.dispatch(Action::StopWaiting);
        for (files, origin) in waiting {
            self.read_new(files, origin).await;
        }
    }

    async fn read_new(self: &Rc<Self>, files: Files, origin: RunOrigin) {
        let groups: Result<Vec<(String, Vec<usize>)>> = if let [(path, _)] = &files[..] {
            Ok(vec![(run_name(path), vec![0])])
        } else {
            let request = Request::Group { paths: files.iter().map(|(path, _)| path.clone()).collect() };
            self.engine.ask_with(&request, &files, Box::new(drop)).await.and_then(|reply| reply.value())
        };
        for (name, members) in self.or_problem(groups).unwrap_or_default() {
            let run = RunEntry::new(
                name,
                members.iter().filter_map(|&index| files.get(index).cloned()).collect(),
                origin.clone(),
            );
            match self.read(run.clone()).await {
                Ok(run) => self.admit(run).await,
                Err(error) => {
                    // Its dataset may be the next thing dropped.
                    if error.kind() == Kind::OtherDataset {
                        self.dispatch(Action::PutRun(run));
                    }
                    self.dispatch(Action::Problem(error.to_string()));
                }
            }
        }
    }

    /// Shows a run that was just read. The same files a second time only select the first.
    async fn admit(self: &Rc<Self>, run: RunEntry) {
        let state = self.state();
        let twin = state.ready_runs().find(|other| other.info.digest == run.info.digest);
        let (name, is_linked) =
            (twin.map_or(&run.name, |twin| &twin.name).clone(), matches!(run.origin, RunOrigin::Link(_)));
        if twin.is_some() {
            self.dispatch(Action::RemoveRun(run.key));
            let _ = self.engine.ask(&Request::RemoveRun { key: run.key }).await;
        } else {
            self.keep(run);
        }
        // A link says itself what to look at.
        if !is_linked {
            let route = self.state().route.with(Key::Run, &name);
            self.replace(if route.view == View::Task { route.to(View::Score) } else { route });
        }
    }

    pub(super) async fn read(self: &Rc<Self>, run: RunEntry) -> Result<RunEntry> {
        let name = self.state().free_name(&run.name, run.key);
        let paths = run.files.iter().map(|(path, _)| path.clone()).collect();
        let request = Request::ReadRun {
            key: run.key,
            name: name.clone(),
            paths,
            conversion: run.conversion,
            sizes: run.info.sizes.clone(),
        };
        let this = self.clone();
        let (slow, step) = (self.clone(), format!("Reading {name}"));
        let mention =
            gloo::timers::callback::Timeout::new(MENTION_MS, move || slow.dispatch(Action::Activity(Some(step))));
        let reply = self
            .engine
            .ask_with(&request, &run.files, Box::new(move |step| this.dispatch(Action::Activity(Some(step)))))
            .await;
        drop(mention);
        self.dispatch(Action::Activity(None));
        Ok(RunEntry { info: reply?.value::<RunInfo>()?, name, is_ready: true, is_new: false, ..run })
    }

    pub async fn convert(self: &Rc<Self>, key: RunKey, conversion: Conversion) {
        let _turn = self.reading.lock().await;
        let Some(run) = self.state().run(key).cloned() else { return };
        if let Some(run) = self.or_problem(self.read(RunEntry { conversion, ..run }).await)
            && self.state().run(key).is_some()
        {
            self.keep(run);
        }
    }

    pub async fn rename(self: &Rc<Self>, key: RunKey, wanted: &str) {
        let state = self.state();
        let Some(run) = state.run(key).filter(|_| !wanted.trim().is_empty()) else { return };
        let name = state.free_name(wanted.trim(), key);
        if self.or_problem(self.engine.ask(&Request::RenameRun { key, name: name.clone() }).await).is_some() {
            let naming_it = [Key::Run, Key::Versus].into_iter().filter(|&key| state.route.get(key) == Some(&run.name));
            let route = naming_it.fold(self.state().route.clone(), |route, key| route.with(key, &name));
            self.keep(RunEntry { name, ..run.clone() });
            self.replace(route);
        }
    }

    pub async fn remove_run(&self, key: RunKey) {
        let Some(origin) = self.state().run(key).map(|run| run.origin.clone()) else { return };
        self.dispatch(Action::RemoveRun(key));
        match origin {
            RunOrigin::User => drop(self.storage.set(Store::Runs, &key.to_string(), None).await),
            RunOrigin::Link(url) => address::set_parameter(
                "run",
                &address::parameters("run").into_iter().filter(|other| *other != url).collect::<Vec<_>>(),
            ),
            RunOrigin::Host => {}
        }
        let _ = self.engine.ask(&Request::RemoveRun { key }).await;
    }

    fn keep(self: &Rc<Self>, run: RunEntry) {
        self.dispatch(Action::PutRun(run.clone()));
        if run.origin == RunOrigin::User {
            self.spawn(async move |this| this.note_saved(this.storage.save_run(&run).await));
        }
    }
}
