//! The messages of `?embed=1`, which `docs/hosting.md` describes. They are a public interface.

use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use gloo::utils::window;
use js_sys::{Array, ArrayBuffer};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, MessageEvent};

use super::address;
use super::browser::{object, property};
use super::controller::Controller;
use super::route::Key;
use super::state::{Action, RunEntry, RunOrigin};
use crate::error::{Error, Result};
use crate::report::Depth;
use crate::run::run_name;
use crate::web::messages::{Export, Query, Request};

impl Controller {
    pub(super) fn listen_to_host(self: &Rc<Self>) {
        self.listen(&window(), "message", |this, event| {
            let message: MessageEvent = event.clone().unchecked_into();
            let sender = message.source().map(JsValue::from);
            let Some(parent) = address::parent().filter(|parent| sender.as_ref() == Some(parent.as_ref())) else {
                return;
            };
            let data = message.data();
            if property(&data, "type") != "scry-eval:score" {
                return;
            }
            this.spawn(async move |this| {
                let (kind, key, value) = match this.score_for_host(&data).await {
                    Ok(report) => ("scry-eval:report", "report", js_sys::JSON::parse(&report).unwrap_or_default()),
                    Err(error) => ("scry-eval:error", "message", error.to_string().into()),
                };
                let reply = object(&[("type", kind.into()), ("id", property(&data, "id")), (key, value)]);
                // A parent from a file or a sandbox has an origin that cannot be named.
                let origin = Some(message.origin()).filter(|origin| origin.starts_with("http"));
                let _ = parent.post_message(&reply, origin.as_deref().unwrap_or("*"));
            });
        });
        if let Some(parent) = address::parent() {
            let _ = parent.post_message(&object(&[("type", "scry-eval:ready".into())]), "*");
        }
    }

    /// The report of the run in this message, and of no other. It replaces the host's last run on screen.
    async fn score_for_host(self: &Rc<Self>, message: &JsValue) -> Result<String> {
        let run = property(message, "run");
        let is_file = run.is_string()
            || run.is_instance_of::<Blob>()
            || run.is_instance_of::<ArrayBuffer>()
            || ArrayBuffer::is_view(&run);
        let blob = Blob::new_with_blob_sequence(&Array::of1(&run)).ok().filter(|_| is_file);
        let blob = blob.ok_or_else(|| Error::input("`run` must be a file's text, its bytes or a Blob"))?;
        let path =
            [message, &run].into_iter().find_map(|named| property(named, "name").as_string()).unwrap_or("run".into());
        while self.state().opening.is_some() {
            TimeoutFuture::new(50).await;
        }
        let _turn = self.reading.lock().await;
        let state = self.state();
        if let (None, Some(error)) = (&state.dataset, &state.dataset_error) {
            return Err(error.clone());
        }
        self.dispatch(Action::DismissAll);
        for earlier in state.runs.iter().filter(|run| run.origin == RunOrigin::Host) {
            self.remove_run(earlier.key).await;
        }
        let read = self.read(RunEntry::new(run_name(&path), vec![(path, blob)], RunOrigin::Host)).await;
        let run = read.inspect_err(|error| self.dispatch(Action::Problem(error.to_string())))?;
        let request = Request::Query(state.scope([&run]), Query::Export(Export::Json, Depth::default()));
        self.replace(state.route.with(Key::Run, &run.name));
        self.dispatch(Action::PutRun(run));
        self.engine.ask(&request).await?.value()
    }
}
