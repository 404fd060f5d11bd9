//! The facts about a tab that come from events.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ace_core::effects::{FrameChanges, Observation};
use ace_core::page::{Address, Dialog, DocumentId};
use ace_core::readiness::Readiness;
use ace_core::wire::Fault;

use super::requests::Requests;
use super::{Document, Interruption, Renderer};

/// How long a navigation or a window that the page asked for may take to show up. One that the
/// browser refuses never does.
const ANNOUNCEMENT: Duration = Duration::from_millis(1_000);

/// One client's session on a tab.
pub(crate) type ClientId = u64;

/// A session's latest action.
pub(crate) struct Observed {
    pub observation: Observation,
    /// The file inputs that asked for a chooser.
    pub choosers: Vec<Address>,
    /// Set once no more can be put down to the action: it was refused, or another has begun.
    pub last_changes: Option<Vec<(DocumentId, FrameChanges)>>,
}

#[derive(Default)]
pub(crate) struct State {
    pub url: String,
    pub title: String,
    pub is_closed: bool,
    pub has_crashed: bool,

    /// The loader of the top frame's navigation.
    pub navigation: Option<String>,
    /// Counts the events that have set it.
    pub navigation_signals: u64,
    /// When the page asked for a navigation that has not yet begun.
    pub navigation_asked: Option<Instant>,
    /// `Page.navigate` commands that the browser has not yet answered.
    pub client_navigations: u32,
    /// Set while the old document lasts: how many of its dialogs such a navigation has answered.
    pub dialogs_passed: Option<u32>,

    pub frame_renderers: Vec<Arc<Renderer>>,
    /// By frame.
    pub documents: HashMap<String, Arc<Document>>,
    pub gone_documents: Vec<DocumentId>,
    last_document: DocumentId,
    /// By the frame that is read: the top one, or one that a client has attached to.
    pub readiness: HashMap<String, Readiness>,
    pub requests: Requests,

    pub dialog: Option<Dialog>,
    /// Without the bridge, the browser would have shown the dialog to nobody, and dismissed it.
    pub dialog_has_no_window: bool,
    pub clients: HashSet<ClientId>,
    /// Those that have used ACE.
    pub ace_clients: HashSet<ClientId>,
    /// Those that have enabled the `Page` domain, and so hear of dialogs.
    pub page_clients: HashSet<ClientId>,

    pub observed: HashMap<ClientId, Observed>,
    /// Who gets the page's events.
    pub last_actor: Option<ClientId>,
    /// Windows that the page has asked for, until their targets appear.
    pub windows_asked: VecDeque<(String, Instant)>,
    /// Since the latest action.
    pub downloads: u32,
}

impl State {
    pub(super) fn new(url: &str) -> Self {
        Self { url: url.to_owned(), ..Self::default() }
    }

    pub fn interruption(&self) -> Option<Interruption> {
        if self.is_closed {
            Some(Interruption::Closed)
        } else if self.dialog.is_some() {
            Some(Interruption::Dialog)
        } else if self.navigation.is_some() || self.has_crashed && self.client_navigations > 0 {
            Some(Interruption::Navigating)
        } else {
            self.has_crashed.then_some(Interruption::Fault(Fault::Crashed))
        }
    }

    /// Whether the top document may be about to go.
    pub fn is_leaving(&self) -> bool {
        self.navigation.is_some()
            || self.client_navigations > 0
            || self.navigation_asked.is_some_and(|asked| asked.elapsed() < ANNOUNCEMENT)
    }

    pub fn awaits_window(&self) -> bool {
        self.windows_asked.iter().any(|(_, asked)| asked.elapsed() < ANNOUNCEMENT)
    }

    pub fn new_document_id(&mut self) -> DocumentId {
        self.last_document += 1;
        self.last_document
    }

    /// Forgets the documents that `is_gone`, and so their ids.
    pub fn drop_documents(&mut self, is_gone: impl Fn(&Document) -> bool) {
        for (frame, document) in self.documents.extract_if(|_, document| is_gone(document)) {
            self.gone_documents.push(document.id);
            self.readiness.remove(&frame);
        }
    }

    /// The action that the page's events are put down to.
    pub fn open_action(&mut self) -> Option<&mut Observed> {
        self.observed.get_mut(&self.last_actor?).filter(|observed| observed.last_changes.is_none())
    }

    pub fn observe(&mut self, note: impl FnOnce(&mut Observation)) {
        if let Some(observed) = self.open_action() {
            note(&mut observed.observation);
        }
    }

    pub fn dialog_is_abandoned(&self) -> bool {
        self.dialog.is_some()
            && self.dialog_has_no_window
            && self.ace_clients.is_empty()
            && self.page_clients.is_empty()
    }
}
