//! What all commands of a tab share, and how one of them reaches the host.

use std::collections::HashMap;
use std::ops::{Deref, DerefMut};

use super::revisions::{Revisions, View};
use super::{
    CallId, Insight, Question, Reply, Request, SessionId, Sighting, Standing, Ticket, WatchId,
};
use crate::effects::History;
use crate::limits;
use crate::page::{Dialog, DocumentId, Ids};
use crate::wire::{PageContent, ReadParams};

/// Polls are quick at first, when most waits end, and then slow down.
const PAUSE_MS: (f64, f64) = (3.0, 25.0);
const WAITED_PER_PAUSE: f64 = 10.0;

pub(super) struct Shared {
    pub now: f64,
    pub insight: Insight,
    pub ids: Ids,
    pub dialog: Option<Dialog>,
    /// The documents that have been ready, with how often they had been reopened by then.
    pub ready: HashMap<DocumentId, u32>,
    /// The document that each session's frame had at its latest look.
    pub documents: HashMap<SessionId, DocumentId>,
    /// Whose action gets what the browser reports.
    pub actor: Option<SessionId>,
    pub history: History,
    pub requests: Vec<Request>,
    revisions: HashMap<SessionId, Revisions>,
    watches: HashMap<SessionId, WatchId>,
    open_questions: HashMap<Ticket, SessionId>,
    last_number: u64,
    last_revision: u64,
    logs: bool,
}

impl Shared {
    pub fn new(insight: Insight, logs: bool) -> Self {
        Self {
            now: 0.0,
            insight,
            ids: Ids::default(),
            dialog: None,
            ready: HashMap::new(),
            documents: HashMap::new(),
            actor: None,
            history: History::default(),
            requests: Vec::new(),
            revisions: HashMap::new(),
            watches: HashMap::new(),
            open_questions: HashMap::new(),
            last_number: 0,
            last_revision: 0,
            logs,
        }
    }

    pub fn asker<'a>(&'a mut self, session: SessionId, standing: &'a Standing) -> Asker<'a> {
        Asker { shared: self, session, standing }
    }

    /// The session that asked, the first time.
    pub fn redeem(&mut self, ticket: Ticket) -> Option<SessionId> {
        self.open_questions.remove(&ticket)
    }

    pub fn leave(&mut self, session: SessionId) {
        self.asker(session, &Standing::default()).unwatch();
        self.documents.remove(&session);
        self.revisions.remove(&session);
        self.open_questions.retain(|_, asker| *asker != session);
        self.actor.take_if(|actor| *actor == session);
    }

    pub fn forget(&mut self, document: DocumentId) {
        self.ids.forget(document);
        self.ready.remove(&document);
    }

    pub fn close_dialog(&mut self) {
        if let Some(dialog) = self.dialog.take() {
            self.ids.forget(dialog.document);
        }
    }

    /// When a wait that a client asks for now ends.
    pub fn deadline(&self, wait_ms: Option<u32>) -> f64 {
        self.now + f64::from(wait_ms.unwrap_or(0).min(limits::WAIT_MS))
    }

    /// When to look again, in a wait that began at `since`.
    pub fn after_pause(&self, since: f64) -> f64 {
        self.now + ((self.now - since) / WAITED_PER_PAUSE).clamp(PAUSE_MS.0, PAUSE_MS.1)
    }
}

/// The shared state, as one session's command has it.
pub(super) struct Asker<'a> {
    shared: &'a mut Shared,
    pub session: SessionId,
    pub standing: &'a Standing,
}

impl Deref for Asker<'_> {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        self.shared
    }
}

impl DerefMut for Asker<'_> {
    fn deref_mut(&mut self) -> &mut Shared {
        self.shared
    }
}

impl Asker<'_> {
    pub fn ask(&mut self, question: Question) -> Ticket {
        let (ticket, session) = (self.next_number(), self.session);
        self.open_questions.insert(ticket, session);
        self.requests.push(Request::Ask { ticket, session, question });
        ticket
    }

    pub fn reply(&mut self, call: CallId, reply: Reply) {
        self.shared.requests.push(Request::Reply { session: self.session, call, reply });
    }

    pub fn log(&mut self, line: impl FnOnce() -> String) {
        if self.logs {
            let line = format!("session {}: {}", self.session, line());
            self.requests.push(Request::Log(line));
        }
    }

    pub fn view(&mut self, params: &ReadParams) -> &mut View {
        self.shared.revisions.entry(self.session).or_default().view(params)
    }

    /// As `View::record`. No two sessions share a revision, so none can pass for another's.
    pub fn record(&mut self, params: &ReadParams, page: PageContent, is_joined: bool) {
        self.last_revision += 1;
        let revision = self.last_revision;
        self.view(params).record(page, revision, params, is_joined);
    }

    /// As `View::join`.
    pub fn join(
        &mut self,
        sighting: Sighting,
        params: &ReadParams,
        may_skip: bool,
    ) -> Option<PageContent> {
        let Shared { revisions, ids, .. } = self.shared;
        revisions
            .entry(self.session)
            .or_default()
            .view(params)
            .join(ids, sighting, params, may_skip)
    }

    /// What a read gives while a dialog is open.
    pub fn dialog_page(&mut self) -> Option<PageContent> {
        let (url, title) = (&self.standing.url, &self.standing.title);
        let Shared { dialog, ids, .. } = self.shared;
        Some(dialog.as_ref()?.content(ids, url.clone(), title.clone()))
    }

    /// A session has at most one.
    pub fn watch(&self) -> Option<WatchId> {
        self.watches.get(&self.session).copied()
    }

    pub fn ask_to_watch(&mut self) -> Ticket {
        self.unwatch();
        let watch = self.next_number();
        self.shared.watches.insert(self.session, watch);
        self.ask(Question::Watch(watch))
    }

    pub fn unwatch(&mut self) {
        let session = self.session;
        if let Some(watch) = self.watches.remove(&session) {
            self.requests.push(Request::Unwatch { session, watch });
        }
    }

    fn next_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }
}

/// What a machine is waiting for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Awaiting {
    Answer(Ticket),
    Time(f64),
}

impl Awaiting {
    /// It can go on at once.
    pub const NOTHING: Self = Self::Time(f64::NEG_INFINITY);

    pub fn is_over(self, now: f64) -> bool {
        matches!(self, Self::Time(at) if at <= now)
    }

    pub fn wake_at(self) -> Option<f64> {
        match self {
            Self::Time(at) if at.is_finite() => Some(at),
            _ => None,
        }
    }
}
