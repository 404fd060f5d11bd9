//! The `Ace.pageChanged` events on their way to one client. Each session has one here at most.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, Weak};

use ace_core::engine::{Event, SessionId};
use ace_core::wire::PageChanged;
use tokio::sync::Notify;

use crate::lock;
use crate::tab::Tab;

#[derive(Default)]
pub(crate) struct Outbox {
    events: Mutex<VecDeque<Pushed>>,
    pub filled: Notify,
}

/// One session's way into an outbox.
#[derive(Clone)]
pub(crate) struct Outlet {
    pub outbox: Arc<Outbox>,
    /// The client's name for the session.
    pub session_id: Arc<str>,
}

pub(crate) struct Pushed {
    pub session_id: Arc<str>,
    pub change: Box<PageChanged>,
    tab: Weak<Tab>,
    session: SessionId,
}

impl Outbox {
    pub fn take(&self) -> Option<Pushed> {
        lock(&self.events).pop_front()
    }
}

impl Outlet {
    pub fn push(&self, tab: Weak<Tab>, session: SessionId, change: Box<PageChanged>) {
        let session_id = self.session_id.clone();
        lock(&self.outbox.events).push_back(Pushed { session_id, change, tab, session });
        self.outbox.filled.notify_one();
    }
}

impl Pushed {
    /// The client's socket has taken it, so the next may come.
    pub fn finish(self) {
        if let Some(tab) = self.tab.upgrade() {
            tab.state().tell(Event::Taken { session: self.session });
        }
    }
}
