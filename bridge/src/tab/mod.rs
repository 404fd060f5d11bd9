//! What the bridge knows of one tab, and how it waits on it.

mod events;
mod renderer;
mod requests;
mod state;

use std::sync::{Arc, Mutex, MutexGuard, Weak};

use ace_cdp::Session;
use ace_core::page::Ids;
use ace_core::wire::Fault;
use tokio::sync::Notify;

pub(crate) use renderer::{Chooser, Document, Renderer};
pub(crate) use state::{ClientId, Observed, State};

use crate::agent::Failure;
use crate::commands::Trail;
use crate::lock;
use crate::tabs::Tabs;

/// Why the page cannot be asked now.
#[derive(Debug)]
pub(crate) enum Interruption {
    Dialog,
    /// The browser holds back all commands until the navigation has committed or failed.
    Navigating,
    Fault(Fault),
    Closed,
    /// Usually the document went in the meantime.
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
    /// Held while the page is read or acted on, so that the bridge's own work never looks like a
    /// hang. It guards what the latest action is compared with.
    pub turn: tokio::sync::Mutex<Option<Trail>>,
    ids: Mutex<Ids>,
    state: Mutex<State>,
    changed: Notify,
    tabs: Weak<Tabs>,
}

impl Tab {
    pub fn new(tabs: Weak<Tabs>, session: Session, target_id: &str, url: &str) -> Arc<Self> {
        Arc::new(Self {
            target_id: target_id.to_owned(),
            top: Renderer::start(session, target_id, None),
            turn: Default::default(),
            ids: Default::default(),
            state: Mutex::new(State::new(url)),
            changed: Notify::new(),
            tabs,
        })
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

    /// The ids, less those of documents that have gone. They come before the state in lock order.
    pub fn ids(&self) -> MutexGuard<'_, Ids> {
        let gone = std::mem::take(&mut self.state().gone_documents);
        let mut ids = lock(&self.ids);
        gone.into_iter().for_each(|document| ids.forget(document));
        ids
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
    tokio::time::timeout(patience, work).await.unwrap_or(Err(Interruption::Fault(Fault::Hung)))
}
