//! The facts about a tab that come from events, and the engine that they are told to.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use ace_cdp::Session;
use ace_core::engine::{
    CallId, Engine, Event, Happening, Insight, Reply, Request, SessionId, Standing,
};
use ace_core::page::DocumentId;
use serde_json::json;
use tokio::sync::{mpsc, oneshot};
use tokio::task::AbortHandle;

use super::network::Network;
use super::{Document, Interruption, Renderer, Tab};
use crate::now_ms;
use crate::outlet::Outlet;

/// How long a navigation that the page asked for may take to show up. One that the browser refuses
/// never does.
const ANNOUNCEMENT: Duration = Duration::from_millis(1_000);
const LOG: &str = "ace::engine";

pub(crate) struct OpenDialog {
    pub document: DocumentId,
    pub is_before_unload: bool,
    /// Without the bridge, the browser would have shown it to nobody, and dismissed it.
    pub has_no_window: bool,
}

/// The HTTP status and the challenge that a document came with.
#[derive(Clone, Default)]
pub(super) struct Response {
    pub loader: String,
    pub status: u16,
    pub challenge: String,
}

pub(crate) struct State {
    pub url: String,
    pub title: String,
    pub is_closed: bool,
    pub has_crashed: bool,

    /// The loader of the top frame's navigation.
    pub navigation: Option<String>,
    /// Counts the events that have set it.
    pub navigation_signals: u64,
    /// Counts the new documents of all frames.
    pub commits: u64,
    /// When the page asked for a navigation that has not yet begun.
    pub navigation_asked: Option<Instant>,
    /// `Page.navigate` commands that the browser has not yet answered.
    pub client_navigations: u32,
    /// Set while the old document lasts: how many of its dialogs such a navigation has answered.
    pub dialogs_passed: Option<u32>,
    /// For the top frame's latest navigation, and for its document.
    pub(super) next_response: Response,
    pub(super) response: Response,

    pub frame_renderers: Vec<Arc<Renderer>>,
    /// The sessions of its dedicated workers.
    pub workers: HashSet<String>,
    /// By frame.
    pub documents: HashMap<String, Arc<Document>>,
    last_document: DocumentId,
    pub network: Network,
    /// The addresses of the windows that the page has asked for, until their targets appear.
    pub windows_asked: VecDeque<String>,
    pub dialog: Option<OpenDialog>,
    pub intercepts_choosers: bool,

    pub clients: HashSet<SessionId>,
    /// Those that have used ACE, each with the frame that it is attached to.
    pub sessions: HashMap<SessionId, String>,
    /// Those that have enabled the `Page` domain, and so hear of dialogs.
    pub page_clients: HashSet<SessionId>,

    engine: Engine,
    pub calls: HashMap<(SessionId, CallId), oneshot::Sender<Reply>>,
    /// Where each session's events go.
    pub outlets: HashMap<SessionId, Outlet>,
    questions: mpsc::UnboundedSender<Request>,
    alarm: Option<AbortHandle>,
    session: Session,
    pub tab: Weak<Tab>,
}

impl State {
    pub(super) fn new(
        tab: Weak<Tab>,
        session: Session,
        url: &str,
        questions: mpsc::UnboundedSender<Request>,
    ) -> Self {
        Self {
            url: url.to_owned(),
            title: String::new(),
            is_closed: false,
            has_crashed: false,
            navigation: None,
            navigation_signals: 0,
            commits: 0,
            navigation_asked: None,
            client_navigations: 0,
            dialogs_passed: None,
            next_response: Response::default(),
            response: Response::default(),
            frame_renderers: Vec::new(),
            workers: HashSet::new(),
            documents: HashMap::new(),
            last_document: 0,
            network: Network::default(),
            windows_asked: VecDeque::new(),
            dialog: None,
            intercepts_choosers: false,
            clients: HashSet::new(),
            sessions: HashMap::new(),
            page_clients: HashSet::new(),
            engine: Engine::new(
                Insight::Traces,
                tracing::enabled!(target: LOG, tracing::Level::DEBUG),
            ),
            calls: HashMap::new(),
            outlets: HashMap::new(),
            questions,
            alarm: None,
            session,
            tab,
        }
    }

    /// Gives the engine an event, and carries out what it asks for.
    pub fn tell(&mut self, event: Event) {
        for request in self.engine.step(now_ms(), event) {
            match request {
                Request::Reply { session, call, reply } => {
                    _ = self.calls.remove(&(session, call)).map(|caller| caller.send(reply));
                }
                Request::Push { session, change } => {
                    let tab = self.tab.clone();
                    self.outlets.get(&session).inspect(|outlet| outlet.push(tab, session, change));
                }
                Request::CloseDialog { accept, input, .. } => {
                    if self.dialog.take().is_some_and(|dialog| dialog.is_before_unload) {
                        self.navigation_asked = accept.then(Instant::now);
                    }
                    self.answer_dialog(accept, &input);
                }
                Request::Wake { at_ms } => self.set_alarm(at_ms),
                Request::Log(line) => tracing::debug!(target: LOG, "{line}"),
                question => _ = self.questions.send(question),
            }
        }
    }

    pub fn happened(&mut self, happening: Happening) {
        self.tell(Event::Happened(happening));
    }

    fn set_alarm(&mut self, at_ms: f64) {
        let (tab, delay) =
            (self.tab.clone(), Duration::from_secs_f64((at_ms - now_ms()).max(0.0) / 1000.0));
        let alarm = tokio::spawn(async move {
            tokio::time::sleep(delay).await;
            if let Some(tab) = tab.upgrade() {
                tab.state().tell(Event::Woken);
            }
        });
        self.alarm.replace(alarm.abort_handle()).inspect(AbortHandle::abort);
    }

    pub fn standing(&self) -> Standing {
        Standing {
            url: self.url.clone(),
            title: self.title.clone(),
            status: self.response.status,
            challenge: self.response.challenge.clone(),
            is_leaving: self.is_leaving(),
            has_crashed: matches!(self.interruption(), Some(Interruption::Crashed)),
        }
    }

    pub fn interruption(&self) -> Option<Interruption> {
        if self.is_closed {
            Some(Interruption::Closed)
        } else if self.dialog.is_some() {
            Some(Interruption::Dialog)
        } else if self.navigation.is_some() || self.has_crashed && self.client_navigations > 0 {
            Some(Interruption::Navigating)
        } else {
            self.has_crashed.then_some(Interruption::Crashed)
        }
    }

    /// Whether the top document may be about to go.
    fn is_leaving(&self) -> bool {
        self.navigation.is_some()
            || self.client_navigations > 0
            || self.navigation_asked.is_some_and(|asked| asked.elapsed() < ANNOUNCEMENT)
    }

    pub fn new_document_id(&mut self) -> DocumentId {
        self.last_document += 1;
        self.last_document
    }

    pub fn has_document(&self, id: DocumentId) -> bool {
        self.documents.values().any(|document| document.id == id)
    }

    /// Forgets the documents that `is_gone`, and so their ids.
    pub fn drop_documents(&mut self, is_gone: impl Fn(&Document) -> bool) {
        let gone: Vec<_> = self.documents.extract_if(|_, document| is_gone(document)).collect();
        gone.into_iter()
            .for_each(|(_, document)| self.happened(Happening::DocumentGone(document.id)));
    }

    /// Gives the open dialog the answer that lets the page go on. The page counts as free at once, so
    /// that no read shows the dialog again.
    pub fn dismiss_dialog(&mut self) {
        if let Some(dialog) = self.dialog.take() {
            self.answer_dialog(dialog.is_before_unload, "");
            self.happened(Happening::DialogClosed);
        }
    }

    /// The bridge's own session must not hold a dialog that would not have opened without it.
    pub fn dismiss_abandoned_dialog(&mut self) {
        let is_unheard = self.sessions.is_empty() && self.page_clients.is_empty();
        if is_unheard && self.dialog.as_ref().is_some_and(|dialog| dialog.has_no_window) {
            self.dismiss_dialog();
        }
    }

    pub(super) fn answer_dialog(&self, accept: bool, input: &str) {
        drop(
            self.session.send(
                "Page.handleJavaScriptDialog",
                json!({"accept": accept, "promptText": input}),
            ),
        );
    }
}
