use std::rc::Rc;

use yew::Callback;

use super::Tab;
use crate::workspace::{Event, Figure, Key, Route, View, Workspace};

/// What components get: the workspace at the time of rendering, and the way to send it events.
#[derive(Clone)]
pub struct App {
    workspace: Rc<Workspace>,
    pub tab: Rc<Tab>,
}

impl App {
    pub fn of(tab: &Rc<Tab>) -> Self {
        Self { workspace: tab.workspace(), tab: tab.clone() }
    }

    pub fn send(&self, event: Event) {
        self.tab.dispatch(event);
    }

    /// A handler that sends this event.
    pub fn on<Input>(&self, event: Event) -> Callback<Input> {
        let tab = self.tab.clone();
        Callback::from(move |_| tab.dispatch(event.clone()))
    }

    /// A handler that makes an event of a field's value and of the route as it is by then.
    pub fn on_value(&self, event: impl Fn(String, &Route) -> Event + 'static) -> Callback<String> {
        let tab = self.tab.clone();
        Callback::from(move |value| tab.dispatch(event(value, tab.workspace().route())))
    }

    /// A handler that puts a field's value in the URL.
    pub fn bind(&self, key: Key) -> Callback<String> {
        self.on_value(move |value, route| Event::Adjust(route.with(key, &value)))
    }

    pub fn replace_with(&self, route: Route) -> Callback<web_sys::MouseEvent> {
        self.on(Event::Adjust(route))
    }

    pub fn link(&self, view: View) -> String {
        self.route().to(view).hash()
    }

    pub fn behind(&self, figure: Figure<'_>) -> String {
        self.route().behind(figure).hash()
    }

    pub fn pairs_link(&self, filters: &[(Key, &str)]) -> String {
        self.route().pairs(filters).hash()
    }
}

impl std::ops::Deref for App {
    type Target = Workspace;

    fn deref(&self) -> &Workspace {
        &self.workspace
    }
}

impl PartialEq for App {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.workspace, &other.workspace)
    }
}
