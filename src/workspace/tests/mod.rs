//! The workspace and its real worker, in a browser that the tests simulate.

mod browser;
mod data;
mod datasets;
mod drops;
mod figures;
mod labelling;
mod random;
mod runs;
mod storage;
mod studies;
mod verdicts;

use self::browser::Browser;
use super::{Event, RunId, Workspace};
use crate::model::{BoxScale, Convention};
use crate::text::percent;

/// A browser with one tab at this address, once everything has finished.
fn visit(url: &str) -> Browser {
    let mut browser = Browser::new(data::web());
    browser.open_tab(url);
    browser.finish();
    browser
}

impl Workspace {
    /// The selected run's name and recall, if they are on show.
    fn headline(&self) -> Option<String> {
        let (report, selected) = self.report().value()?.clone();
        let run = &report.runs[selected];
        Some(format!("{} {}", run.name, percent(run.metrics.known_issue_recall)))
    }

    fn id_of(&self, name: &str) -> RunId {
        self.runs().iter().find(|run| run.name == name).expect("a run has that name").id.clone()
    }

    fn names(&self) -> Vec<&str> {
        self.runs().iter().map(|run| run.name.as_str()).collect()
    }

    fn url(&self) -> String {
        percent_encoding::percent_decode_str(&(self.address().query() + &self.route().hash()))
            .decode_utf8_lossy()
            .into()
    }

    fn problems(&self) -> Vec<&str> {
        self.messages().problems.iter().map(|problem| problem.text.as_str()).collect()
    }

    fn converting_pixels(&self, name: &str) -> Event {
        Event::Convert {
            run: self.id_of(name),
            convention: Convention { box_scale: Some(BoxScale::Pixels), ..Convention::default() },
        }
    }
}
