//! Files that are dropped, picked, pasted or linked: which are a dataset, and which are runs.

use std::rc::Rc;

use futures_util::future::try_join_all;
use gloo::utils::document;
use js_sys::Array;
use wasm_bindgen::JsCast;
use web_sys::Blob;

use super::address;
use super::controller::Controller;
use super::state::{Action, Files, RunOrigin};
use crate::analysis::Verdicts;
use crate::dataset::without_query;
use crate::error::Result;
use crate::fetch::buffer_of;
use crate::run::{check_size, run_name};
use crate::text::{counted, file_name, is_hidden};
use crate::web::messages::{Request, Role};

impl Controller {
    /// `www/scripts/intake.js` gathers files from every way in, and sends them as `[path, blob]` couples.
    pub(super) fn listen_for_files(self: &Rc<Self>) {
        self.listen(&document(), "scry-files", |this, event| {
            let couples = Array::from(&super::browser::detail(event))
                .iter()
                .map(|couple| Array::from(&couple))
                .collect::<Vec<_>>();
            let files = couples
                .iter()
                .map(|couple| (couple.get(0).as_string().unwrap_or_default(), couple.get(1).unchecked_into()))
                .collect();
            this.spawn(async |this| this.take_files(files).await);
        });
    }

    pub async fn take_files(self: &Rc<Self>, mut files: Files) {
        // Even an idle redraw would delay the score.
        if !self.state().problems.is_empty() || self.state().dataset_error.is_some() {
            self.dispatch(Action::DismissAll);
        }
        if files.len() > 1 {
            files.retain(|(path, _)| !is_hidden(path));
        }
        if files.is_empty() {
            return self.dispatch(Action::Problem("No file came with that. If it was a folder, it is empty.".into()));
        }
        let request = Request::Classify { paths: files.iter().map(|(path, _)| path.clone()).collect() };
        let reply = self.engine.ask_with(&request, &files, Box::new(drop)).await;
        let Some(roles) = self.or_problem(reply.and_then(|reply| reply.value::<Vec<Role>>())) else { return };
        let has_dataset = roles.contains(&Role::Dataset);
        let (mut dataset, mut runs) = (Vec::new(), Vec::new());
        for ((path, blob), role) in files.into_iter().zip(roles) {
            // Beside a dataset lie its screenshots and its README, which are no runs.
            let looks_like_run = run_name(&path) != file_name(&path);
            match role {
                Role::Verdicts(json) => self.import_verdicts(json, &path),
                Role::Other if looks_like_run || !has_dataset => runs.push((path, blob)),
                Role::Dataset | Role::Other => dataset.push((path, blob)),
            }
        }
        if has_dataset {
            self.open_dropped(dataset).await;
        }
        if let Some(runs) = self.or_problem(copies(runs).await).filter(|runs| !runs.is_empty()) {
            self.add_runs(runs, RunOrigin::User).await;
        }
    }

    pub(super) async fn add_linked_runs(self: &Rc<Self>) {
        for url in address::parameters("run") {
            self.add_from_url(&url).await;
        }
    }

    async fn add_from_url(self: &Rc<Self>, url: &str) {
        let name = percent_encoding::percent_decode_str(file_name(without_query(url))).decode_utf8_lossy();
        let reply = self.engine.ask(&Request::Download { url: address::absolute(url) }).await;
        if let Some(blob) = self.or_problem(reply.map_err(|error| error.at(&name))).and_then(|reply| reply.blob) {
            self.add_runs(vec![(name.into_owned(), blob)], RunOrigin::Link(url.to_owned())).await;
        }
    }

    fn import_verdicts(self: &Rc<Self>, json: Result<String>, path: &str) {
        if let Some(imported) =
            self.or_problem(json.and_then(|json| Verdicts::parse(&json)).map_err(|error| error.at(path)))
        {
            self.dispatch(Action::Announce(format!("Imported {}.", counted(imported.count(), "verdict"))));
            self.change_verdicts(move |verdicts| verdicts.merge(imported));
        }
    }
}

/// A `File` becomes unreadable once it changes on disk, as a run that is still being written does.
async fn copies(files: Files) -> Result<Files> {
    check_size(files.iter().map(|(_, blob)| blob.size() as u64).sum()).map_err(|error| error.at(&files[0].0))?;
    let copy = async |(path, blob): (String, Blob)| {
        let bytes = buffer_of(&blob).await.map_err(|error| error.at(&path))?;
        let copy = Blob::new_with_buffer_source_sequence(&Array::of1(&bytes)).unwrap_or(blob);
        Ok((path, copy))
    };
    try_join_all(files.into_iter().map(copy)).await
}
