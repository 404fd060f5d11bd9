//! What the bridge knows of one tab, and how it waits on it.

mod events;
mod network;
mod renderer;
mod state;

use std::sync::{Arc, Mutex, MutexGuard, Weak};

use ace_cdp::Session;
use ace_core::engine::Miss;
use tokio::sync::Notify;

pub(crate) use renderer::{Chooser, Document, Renderer};
pub(crate) use state::State;

use crate::agent::Failure;
use crate::lock;
use crate::tabs::{Scope, Tabs};

/// Why the page cannot be asked now.
#[derive(Debug)]
pub(crate) enum Interruption {
    Dialog,
    /// The browser holds back all commands until the navigation has committed or failed.
    Navigating,
    Crashed,
    Hung,
    /// A cross-site frame does not answer, though the page does.
    FrameHung,
    Closed,
    /// The document has been replaced or removed.
    Gone,
    Failed(Failure),
}

impl<E: Into<Failure>> From<E> for Interruption {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

pub(crate) struct Tab {
    /// Also the id of its top frame.
    pub target_id: String,
    pub top: Arc<Renderer>,
    state: Mutex<State>,
    changed: Notify,
    tabs: Weak<Tabs>,
}

impl Tab {
    pub fn new(tabs: Weak<Tabs>, session: Session, target_id: &str, url: &str) -> Arc<Self> {
        let (questions, asked) = tokio::sync::mpsc::unbounded_channel();
        let tab = Arc::new_cyclic(|tab| Self {
            target_id: target_id.to_owned(),
            state: Mutex::new(State::new(tab.clone(), session.clone(), url, questions)),
            top: Renderer::start(session, target_id, None),
            changed: Notify::new(),
            tabs,
        });
        tokio::spawn(crate::questions::serve(Arc::downgrade(&tab), asked));
        tab
    }

    pub fn is_a_persons(&self) -> bool {
        self.tabs.upgrade().is_some_and(|tabs| tabs.scope != Scope::All)
    }

    pub fn is_on_mac(&self) -> bool {
        self.tabs.upgrade().is_some_and(|tabs| tabs.is_mac)
    }

    pub fn session(&self) -> &Session {
        &self.top.session
    }

    /// The state, with every event so far applied. It must not be asked for while it is held.
    pub fn state(&self) -> MutexGuard<'_, State> {
        if let Some(tabs) = self.tabs.upgrade() {
            tabs.catch_up();
        }
        lock(&self.state)
    }

    pub fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state());
        self.changed.notify_waiters();
        result
    }

    /// The engine's word for an interruption.
    pub fn miss(&self, interruption: Interruption) -> Miss {
        match interruption {
            Interruption::Dialog => Miss::Dialog,
            Interruption::Navigating => Miss::Navigating,
            Interruption::Crashed => Miss::Crashed,
            Interruption::Closed => Miss::Closed,
            Interruption::FrameHung => Miss::Hung,
            Interruption::Hung
            | Interruption::Failed(Failure::Browser(ace_cdp::Error::Timeout { .. })) => {
                self.top.hangs();
                Miss::Hung
            }
            // The browser refuses a call into a document or a frame that has gone.
            Interruption::Gone
            | Interruption::Failed(Failure::Browser(
                ace_cdp::Error::Cdp { .. } | ace_cdp::Error::TargetClosed,
            )) => Miss::Gone,
            Interruption::Failed(failure) => Miss::Failed(failure.to_string()),
        }
    }

    /// Waits until `probe` finds something in the state.
    pub async fn until<T>(&self, probe: impl Fn(&State) -> Option<T>) -> T {
        loop {
            let changed = self.changed.notified();
            if let Some(found) = probe(&self.state()) {
                return found;
            }
            changed.await;
        }
    }

    /// Gives up on `work` as soon as the page cannot answer it.
    pub async fn guard<T>(
        &self,
        work: impl Future<Output = Result<T, Interruption>>,
    ) -> Result<T, Interruption> {
        tokio::select! {
            biased;
            interruption = self.until(State::interruption) => Err(interruption),
            result = work => result.map_err(|own| self.state().interruption().unwrap_or(own)),
        }
    }

    /// The top frame's first.
    pub fn renderers(&self) -> Vec<Arc<Renderer>> {
        std::iter::once(self.top.clone())
            .chain(self.state().frame_renderers.iter().cloned())
            .collect()
    }
}

/// For work that is brief, unless the page's script does not yield.
pub(crate) async fn promptly<T>(
    work: impl Future<Output = Result<T, Interruption>>,
) -> Result<T, Interruption> {
    let patience = std::time::Duration::from_millis(ace_core::limits::HUNG_MS.into());
    tokio::time::timeout(patience, work).await.unwrap_or(Err(Interruption::Hung))
}
