//! What each view asks of the worker, and the typed answers that components draw.

use std::rc::Rc;

use super::requests::{Query, Scope, ScopedRun, misunderstood};
use super::{Derived, ListedRun, RunState, View, WorkerReply, WorkerRequest, Workspace};
use crate::analysis::{Audit, Comparison, Explanation};
use crate::model::Notice;
use crate::report::{ControlReport, Filter, IssueRow, PairDetail, PairRow, Report};

/// The answer to a request, which must be this variant of [`WorkerReply`].
macro_rules! answer {
    ($workspace:expr, $request:expr, $variant:ident) => {
        $workspace.answer($request, |reply| if let WorkerReply::$variant(value) = reply { Some(value) } else { None })
    };
}

impl Workspace {
    /// All that the current view draws. A new view adds its line here.
    pub(super) fn view_requests(&self) -> Vec<WorkerRequest> {
        let own = match self.route().view {
            _ if self.is_embedded() => vec![],
            View::Score if self.selected().is_some() => {
                vec![self.ask_controls(), self.ask_most_missed(), self.ask_some_misses()]
            }
            View::Analysis => vec![self.ask_explanation(), self.ask_controls()],
            View::Compare => vec![self.ask_comparison(), self.ask_controls()],
            View::Pairs => vec![self.ask_pairs(), self.ask_issues()],
            View::Pair(_) => vec![self.ask_pair(), self.ask_pairs(), self.ask_issues()],
            View::Audit => vec![self.ask_audit(), self.ask_pair()],
            View::Score | View::Task => vec![],
        };
        let mut requests: Vec<_> = [self.ask_report()].into_iter().chain(own).collect();
        // Each label changes the report, and the next pair must not wait for that.
        requests.rotate_left(usize::from(self.is_labelling()));
        requests.into_iter().flatten().collect()
    }

    /// Of all the ready runs, with the selected run's position among them.
    pub fn report(&self) -> Derived<(Rc<Report>, usize)> {
        let position = self.selected().and_then(|selected| self.ready_runs().position(|run| run.id == selected.id));
        position.map_or(Derived::Loading, |at| answer!(self, self.ask_report(), Report).map(|report| (report, at)))
    }

    pub fn explanation(&self) -> Derived<Rc<(Explanation, Option<Notice>)>> {
        answer!(self, self.ask_explanation(), Explanation)
    }

    pub fn controls(&self) -> Derived<Rc<Vec<ControlReport>>> {
        answer!(self, self.ask_controls(), Controls)
    }

    pub fn comparison(&self) -> Derived<Rc<Comparison>> {
        answer!(self, self.ask_comparison(), Comparison)
    }

    pub fn most_missed(&self) -> Derived<Rc<Vec<PairRow>>> {
        answer!(self, self.ask_most_missed(), Pairs)
    }

    /// Those that pass the route's filters.
    pub fn pairs(&self) -> Derived<Rc<Vec<PairRow>>> {
        answer!(self, self.ask_pairs(), Pairs)
    }

    /// The issues that the route's filters are about, if it [lists issues](super::Route::lists_issues).
    pub fn issues(&self) -> Derived<Rc<Vec<IssueRow>>> {
        answer!(self, self.ask_issues(), Issues)
    }

    pub fn some_misses(&self) -> Derived<Rc<Vec<IssueRow>>> {
        answer!(self, self.ask_some_misses(), Issues)
    }

    /// The pair that the route names, or the one whose extra is to be judged.
    pub fn pair(&self) -> Derived<Rc<PairDetail>> {
        answer!(self, self.ask_pair(), Pair)
    }

    pub(super) fn audit(&self) -> Derived<Rc<Audit>> {
        answer!(self, self.ask_audit(), Audit)
    }

    /// Whether something on show is about to be replaced.
    pub fn is_outdated(&self) -> bool {
        self.answers.is_outdated()
    }

    fn ask_report(&self) -> Option<WorkerRequest> {
        // Each run that joins would change the report, and so make the view blink.
        self.selected().filter(|_| !self.is_reading())?;
        self.ask(self.ready_runs(), Query::Report)
    }

    fn ask_explanation(&self) -> Option<WorkerRequest> {
        self.ask([self.selected()?], Query::Explanation)
    }

    fn ask_controls(&self) -> Option<WorkerRequest> {
        // With answered pairs only, they are scored on the pairs of the runs that they stand beside.
        let is_beside = |run: &&ListedRun| {
            self.route().view != View::Analysis || self.selected().is_some_and(|selected| selected.id == run.id)
        };
        let runs = self.ready_runs().filter(|_| self.protocol().answered_only).filter(is_beside);
        self.ask_report().and(self.ask(runs, Query::Controls))
    }

    fn ask_comparison(&self) -> Option<WorkerRequest> {
        let [base, other] = self.compared_sides()?;
        self.ask([&base[..], &other].concat(), Query::Comparison(base.len()))
    }

    fn ask_most_missed(&self) -> Option<WorkerRequest> {
        self.ask([self.selected()?], Query::MostMissed)
    }

    fn ask_some_misses(&self) -> Option<WorkerRequest> {
        self.ask([self.selected()?], Query::SomeMisses)
    }

    fn ask_pairs(&self) -> Option<WorkerRequest> {
        self.ask_filtered(Query::Pairs)
    }

    fn ask_issues(&self) -> Option<WorkerRequest> {
        self.route().lists_issues().then(|| self.ask_filtered(Query::Issues))?
    }

    fn ask_filtered(&self, query: fn(Box<Filter>, usize) -> Query) -> Option<WorkerRequest> {
        let (filter, selected) = (Box::new(self.route().filter()), self.selected().filter(|run| run.is_ready()));
        let [base, other] = match (self.compared_sides(), selected) {
            (Some(sides), _) if filter.found.is_some() || filter.is_shared => sides,
            (_, Some(run)) if filter.samples.is_some() => [Vec::new(), self.with_samples(run)],
            _ => [Vec::new(), Vec::from_iter(selected)],
        };
        (selected.is_some() || !self.is_reading())
            .then(|| self.ask([&base[..], &other].concat(), query(filter, base.len())))?
    }

    fn ask_pair(&self) -> Option<WorkerRequest> {
        match &self.route().view {
            View::Pair(id) if self.is_labelling() => {
                self.ask(self.ready_runs(), Query::Pair(id.clone())).filter(|_| !self.is_reading())
            }
            View::Pair(id) => self.ask_of_viewed(Query::Pair(id.clone())),
            _ => self.ask([self.selected()?], Query::Pair(self.judging().value()?.current.as_ref()?.1.pair.clone())),
        }
    }

    fn ask_audit(&self) -> Option<WorkerRequest> {
        self.ask([self.selected()?], Query::Audit)
    }

    /// About the selected run and the one that it is set against, as far as there are any.
    fn ask_of_viewed(&self, query: Query) -> Option<WorkerRequest> {
        let selected = self.selected().filter(|run| run.is_ready());
        (selected.is_some() || !self.is_reading())
            .then(|| self.ask(selected.into_iter().chain(self.versus()), query))?
    }

    /// `None` unless the dataset and all the runs are ready.
    pub(super) fn ask<'a>(&self, runs: impl IntoIterator<Item = &'a ListedRun>, query: Query) -> Option<WorkerRequest> {
        let runs: Vec<&ListedRun> = runs.into_iter().collect();
        let scoped = |run: &&ListedRun| {
            let RunState::Ready { reading, .. } = run.state else { return None };
            // A part of a series is none.
            let is_whole = |_: &String| {
                runs.iter().filter(|other| other.is_in_series_of(run)).count() == self.with_samples(run).len()
            };
            Some(ScopedRun {
                id: run.id.clone(),
                reading,
                name: run.name.clone(),
                series: run.series.clone().filter(is_whole),
            })
        };
        let runs = runs.iter().map(scoped).collect::<Option<_>>()?;
        let open = self.dataset()?;
        Some(WorkerRequest::Query(
            Scope { dataset: open.ticket, labels: open.labels?, runs, protocol: self.protocol() },
            query,
        ))
    }

    pub(super) fn text(&self, request: Option<WorkerRequest>) -> Derived<Rc<String>> {
        answer!(self, request, Text)
    }

    fn answer<T>(&self, request: Option<WorkerRequest>, pick: fn(&WorkerReply) -> Option<&Rc<T>>) -> Derived<Rc<T>> {
        let Some(request) = request else { return Derived::Loading };
        let WorkerRequest::Query(scope, _) = &request else { return Derived::Loading };
        let is_read_again = |scoped: &ScopedRun| {
            self.run(&scoped.id).is_some_and(|run| matches!(run.state, RunState::Ready { is_earlier: true, .. }))
        };
        match self.answers.get(&request).and_then(|(_, reply)| pick(reply).cloned().map_or_else(misunderstood, Ok)) {
            Derived::Ready(value) if self.labelling.is_behind || scope.runs.iter().any(is_read_again) => {
                Derived::Earlier(value)
            }
            answer => answer,
        }
    }
}
