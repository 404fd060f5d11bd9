//! Showing lines, and holding each id to what it was shown as.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Page;
use crate::browser::short_id;
use crate::ids::{Owner, ids_in};
use crate::text::{clip, escape, quote};
use crate::tree::Index;
use crate::view::{Rank, fits, in_context, outline};
use crate::wire::{Code, NodeId, PageContent};
use crate::{Change, Error, Line, Result, View};

/// Lines that have not been shown yet.
#[derive(Debug, Default)]
pub(super) struct Draft {
    lines: VecDeque<Line>,
    /// For each line, the read that it is from, as the agent sees it.
    sources: VecDeque<Arc<PageContent>>,
}

impl Draft {
    pub fn of(lines: Vec<Line>, source: &Arc<PageContent>) -> Self {
        Self { sources: vec![source.clone(); lines.len()].into(), lines: lines.into() }
    }

    pub fn append(&mut self, mut other: Self) {
        self.lines.append(&mut other.lines);
        self.sources.append(&mut other.sources);
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// What was asked for comes before anything else, in its own order.
    pub fn leading(mut self) -> Self {
        self.lines.iter_mut().for_each(|line| line.rank = Rank::Lead);
        self
    }

    pub fn has_nodes(&self) -> bool {
        self.lines.iter().any(|line| line.id != 0)
    }

    fn put_essentials_first(&mut self) {
        let mut all: Vec<_> = self.lines.drain(..).zip(self.sources.drain(..)).collect();
        all.sort_by_key(|(line, _)| line.rank);
        (self.lines, self.sources) = all.into_iter().unzip();
    }
}

impl Page {
    pub(super) fn show(&mut self, draft: Draft, budget: Option<usize>) -> View {
        self.rest = draft;
        let is_folded = self.rest.lines.iter().any(|line| line.rank == Rank::Surplus);
        if is_folded || !fits(&self.rest.lines, budget.or(self.browser.0.options.budget)) {
            self.rest.put_essentials_first();
        }
        self.show_rest(budget)
    }

    pub(super) fn show_rest(&mut self, budget: Option<usize>) -> View {
        let Draft { lines, sources } = &mut self.rest;
        let view = View::take(lines, budget.or(self.browser.0.options.budget));
        let taken: Vec<_> = view.lines.iter().zip(&*sources).collect();
        for run in taken.chunk_by(|a, b| Arc::ptr_eq(a.1, b.1)) {
            // A removed line is from an earlier read, and a landmark may be cut short.
            let is_told = |line: &&Line| {
                line.id != 0 && !matches!(line.change, Some(Change::Removed | Change::Landmark))
            };
            let told = run.iter().map(|&(line, _)| line).filter(is_told);
            self.told.extend(told.clone().map(|line| line.id));
            self.shown.note(run[0].1, told.flat_map(|line| ids_in(&line.text).chain([line.id])));
        }
        // A line that was split is still there.
        sources.drain(..sources.len() - lines.len());
        view
    }

    pub(super) fn whole(&mut self, page: &PageContent, body: Vec<Line>) -> Vec<Line> {
        self.briefing().into_iter().chain([outline::header(page)]).chain(body).collect()
    }

    /// The policy's words, the first time.
    pub(super) fn briefing(&mut self) -> Option<Line> {
        let is_first = !std::mem::replace(&mut self.is_briefed, true);
        let (name, behavior) = (self.policy().name(), self.policy().behavior());
        (is_first && !behavior.is_empty()).then(|| {
            Line::new(0, format!("[policy {}: {}]", quote(name), escape(behavior)))
                .ranked(Rank::Lead)
        })
    }

    /// Refuses an id that was given for another tab, or by an earlier connection.
    pub(super) fn check_owner(&self, id: NodeId) -> Result<()> {
        let reason = match self.browser.0.numbering.owner(id).filter(|_| !self.shown.has(id)) {
            Some(Owner::Earlier) => {
                format!("node {id} is from an earlier browser or connection; read the page again")
            }
            Some(Owner::Tab(tab)) if tab != self.target_id => {
                let tab = short_id(&tab);
                format!("node {id} is from another tab, {tab}; switch to it, or read this page")
            }
            _ => return Ok(()),
        };
        Err(Error::refused(Code::StaleId, reason))
    }

    /// Refuses an id whose node is no longer what was shown, and shows it anew.
    pub(super) fn check_meaning(
        &mut self,
        id: NodeId,
        now: &Arc<PageContent>,
        start: &PageContent,
    ) -> Result<()> {
        let Some(change) = self.shown.change(id, &now.content, &start.content) else {
            return Ok(());
        };
        let index = Index::new(&now.content);
        let lines = in_context(&index, index.position(id).as_slice(), None);
        let line = lines.first().map(|line| clip(&line.text, 400)).unwrap_or_default();
        self.shown.note(now, ids_in(&line).chain([id]));
        let reason = format!("node {id} {change} since it was shown; it is now:\n {line}");
        Err(Error::refused(Code::StaleId, reason))
    }
}
