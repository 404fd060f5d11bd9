//! One client's session on a tab or frame: it hands the ACE commands to the tab's engine.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ace_core::engine::{CallId, Event, Happening, Method, Reply, SessionId};
use serde::Serialize;
use tokio::sync::oneshot;

use crate::outlet::Outlet;
use crate::tab::Tab;
use crate::tabs::Tabs;

const INVALID_PARAMS: i32 = -32602;
const SERVER_ERROR: i32 = -32000;
const SESSION_NOT_FOUND: i32 = -32001;

/// The command of this name, in either of its domains.
pub(crate) fn method_named(method: &str) -> Option<Method> {
    Method::named(method.strip_prefix("Ace.").or_else(|| method.strip_prefix("Page."))?)
}

/// A CDP error.
#[derive(Serialize)]
pub(crate) struct Rejection {
    pub code: i32,
    pub message: String,
}

impl Rejection {
    pub fn failed(message: impl ToString) -> Self {
        Self { code: SERVER_ERROR, message: message.to_string() }
    }

    pub fn forbidden(message: impl ToString) -> Self {
        Self { code: ace_cdp::sharing::FORBIDDEN as i32, message: message.to_string() }
    }

    pub fn no_session() -> Self {
        Self { code: SESSION_NOT_FOUND, message: "The session has ended.".into() }
    }
}

/// Ends the client's hold on the tab when dropped.
pub(crate) struct ClientSession {
    id: SessionId,
    target_id: String,
    tabs: Arc<Tabs>,
    tab: Option<Arc<Tab>>,
    last_call: CallId,
    outlet: Outlet,
}

/// Counts as a navigation of the tab until it is dropped.
pub(crate) struct Navigation(Arc<Tab>);

impl ClientSession {
    pub fn new(tabs: Arc<Tabs>, target_id: &str, outlet: Outlet) -> Self {
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
        let id = LAST_ID.fetch_add(1, Ordering::Relaxed);
        let mut session =
            Self { id, target_id: target_id.to_owned(), tab: None, tabs, last_call: 0, outlet };
        session.join(session.tabs.get(target_id));
        session
    }

    fn join(&mut self, tab: Option<Arc<Tab>>) {
        if let Some(tab) = &tab {
            tab.state().clients.insert(self.id);
        }
        self.tab = tab;
    }

    async fn tab(&mut self) -> Option<Arc<Tab>> {
        if self.tab.is_none() {
            self.join(self.tabs.find(&self.target_id).await);
        }
        self.tab.clone()
    }

    /// The client has enabled or disabled the `Page` domain.
    pub async fn hears_dialogs(&mut self, hears: bool) {
        let Some(tab) = self.tab().await else { return };
        let mut state = tab.state();
        _ = if hears {
            state.page_clients.insert(self.id)
        } else {
            state.page_clients.remove(&self.id)
        };
    }

    /// The client has let a new tab go on.
    pub async fn released(&mut self) {
        if let Some(tab) = self.tab().await {
            tab.top.release();
        }
    }

    /// The client is about to send `Page.navigate`.
    pub async fn navigates(&mut self) -> Option<Navigation> {
        let tab = self.tab().await.filter(|tab| tab.target_id == self.target_id)?;
        tab.update(|state| {
            state.client_navigations += 1;
            if !state.sessions.is_empty() {
                state.happened(Happening::ClientNavigates);
                state.dialogs_passed = Some(0);
                if state.interruption().is_none() && tab.top.is_hung() {
                    tab.top.end_script();
                }
                state.dismiss_dialog();
            }
        });
        tab.top.is_set_up().await;
        Some(Navigation(tab))
    }

    /// Hands a command to the engine, and gives the wait for its result as JSON.
    pub async fn start(
        &mut self,
        method: Method,
        params: &str,
    ) -> impl Future<Output = Result<String, Rejection>> + use<> {
        let (caller, reply) = oneshot::channel();
        if let Some(tab) = self.tab().await {
            self.last_call += 1;
            let (session, call, mut state) = (self.id, self.last_call, tab.state());
            state.sessions.entry(session).or_insert_with(|| self.target_id.clone());
            state.outlets.entry(session).or_insert_with(|| self.outlet.clone());
            state.calls.insert((session, call), caller);
            let standing = state.standing();
            state.tell(Event::Command { session, call, method, params: params.into(), standing });
        } else {
            _ = caller.send(Reply::Failed(
                "Only a page or a frame answers this command. Attach to one.".into(),
            ));
        }
        async {
            match reply
                .await
                .map_err(|_| Rejection::failed("The page has been closed. Attach to another."))?
            {
                Reply::Invalid(message) => Err(Rejection { code: INVALID_PARAMS, message }),
                Reply::Failed(message) => Err(Rejection::failed(message)),
                result => serde_json::to_string(&result).map_err(Rejection::failed),
            }
        }
    }
}

impl Drop for ClientSession {
    fn drop(&mut self) {
        let Some(tab) = &self.tab else { return };
        let was_last = tab.update(|state| {
            state.clients.remove(&self.id);
            state.page_clients.remove(&self.id);
            state.outlets.remove(&self.id);
            state.calls.retain(|(session, _), _| *session != self.id);
            let was_last = state.sessions.remove(&self.id).is_some() && state.sessions.is_empty();
            state.tell(Event::Left { session: self.id });
            state.dismiss_abandoned_dialog();
            was_last && std::mem::take(&mut state.intercepts_choosers)
        });
        if was_last {
            tab.renderers().iter().for_each(|renderer| renderer.intercept_file_choosers(false));
        }
    }
}

impl Drop for Navigation {
    fn drop(&mut self) {
        self.0.update(|state| state.client_navigations -= 1);
    }
}
