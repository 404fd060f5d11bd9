//! The three commands, as one client's session on a tab or frame sees them.

mod act;
mod aim;
mod changes;
mod log;
mod pointer;
mod read;
mod steps;
mod trail;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use ace_core::{action, limits, wire};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use serde::Serialize;
use tokio::sync::oneshot;

pub(crate) use trail::Trail;

use crate::tab::{ClientId, State, Tab};
use crate::tabs::Tabs;

const INVALID_PARAMS: i32 = -32602;
const SERVER_ERROR: i32 = -32000;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Command {
    Read,
    Act,
    Changes,
}

impl Command {
    pub fn named(method: &str) -> Option<Self> {
        match method.strip_prefix("Ace.").or_else(|| method.strip_prefix("Page."))? {
            "getAIPageContent" => Some(Self::Read),
            "performDOMAction" => Some(Self::Act),
            "getAIPageActionChanges" => Some(Self::Changes),
            _ => None,
        }
    }
}

/// A CDP error.
#[derive(Serialize)]
pub(crate) struct Rejection {
    pub code: i32,
    pub message: String,
}

impl Rejection {
    fn invalid(message: String) -> Self {
        Self { code: INVALID_PARAMS, message }
    }

    fn failed(message: impl ToString) -> Self {
        Self { code: SERVER_ERROR, message: message.to_string() }
    }

    fn closed() -> Self {
        Self::failed("The page has been closed. Attach to another.")
    }
}

/// Ends the client's hold on the tab when dropped.
pub(crate) struct ClientSession {
    id: ClientId,
    target_id: String,
    tabs: Arc<Tabs>,
    tab: Option<Arc<Tab>>,
    /// Ends when the session's latest action has been answered.
    latest_action: Option<Shared<oneshot::Receiver<()>>>,
}

pub(crate) type Turn = oneshot::Sender<()>;

/// Counts as a navigation of the tab until it is dropped.
pub(crate) struct Navigation(Arc<Tab>);

impl ClientSession {
    pub fn new(tabs: Arc<Tabs>, target_id: &str) -> Self {
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
        let id = LAST_ID.fetch_add(1, Ordering::Relaxed);
        let mut session =
            Self { id, target_id: target_id.to_owned(), tab: None, tabs, latest_action: None };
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
            if !state.ace_clients.is_empty() {
                state.dialogs_passed = Some(0);
                if state.interruption().is_none() && tab.top.is_hung() {
                    tab.top.end_script();
                }
                tab.close_dialog(state, |dialog| dialog.kind == "beforeunload");
            }
        });
        tab.top.is_set_up().await;
        Some(Navigation(tab))
    }

    /// Gives the work of answering. The session's later commands wait for an action until the
    /// `Turn` that comes with its answer is dropped.
    pub async fn start(
        &mut self,
        command: Command,
        params: &str,
    ) -> BoxFuture<'static, (Result<String, Rejection>, Turn)> {
        let tab = self.tab().await;
        if let Some(tab) = &tab {
            tab.state().ace_clients.insert(self.id);
        }
        let (turn, ended) = oneshot::channel();
        let earlier = self.latest_action.clone();
        if command == Command::Act {
            self.latest_action = Some(ended.shared());
        }
        let (client, frame, params) =
            (self.id, self.target_id.clone(), params.as_bytes().to_owned());
        Box::pin(async move {
            if let Some(earlier) = earlier {
                _ = earlier.await;
            }
            let answer = AssertUnwindSafe(answer(tab, client, &frame, command, &params))
                .catch_unwind()
                .await;
            (
                answer.unwrap_or_else(|_| {
                    Err(Rejection::failed("The bridge failed on this page. Please report it."))
                }),
                turn,
            )
        })
    }
}

async fn answer(
    tab: Option<Arc<Tab>>,
    client: ClientId,
    frame: &str,
    command: Command,
    params: &[u8],
) -> Result<String, Rejection> {
    let tab = tab.ok_or_else(|| {
        Rejection::failed("Only a page or a frame answers this command. Attach to one.")
    })?;
    let json = match command {
        Command::Read => {
            let params = wire::parse(params).map_err(Rejection::invalid)?;
            serde_json::to_string(&read::read(&tab, frame, &params).await?)
        }
        Command::Act => {
            let params = action::parse(params).map_err(Rejection::invalid)?;
            // An action runs to its end even if the client leaves, so that no button stays down.
            let acting = tokio::spawn(act::act(tab, client, params));
            serde_json::to_string(&acting.await.map_err(Rejection::failed)?)
        }
        Command::Changes => {
            let params = wire::parse(params).map_err(Rejection::invalid)?;
            serde_json::to_string(&changes::changes(&tab, client, &params).await)
        }
    };
    json.map_err(Rejection::failed)
}

impl Drop for ClientSession {
    fn drop(&mut self) {
        let Some(tab) = &self.tab else { return };
        let was_last = tab.update(|state| {
            state.clients.remove(&self.id);
            state.page_clients.remove(&self.id);
            state.observed.remove(&self.id);
            let was_last = state.ace_clients.remove(&self.id) && state.ace_clients.is_empty();
            tab.dismiss_abandoned_dialog(state);
            was_last && state.last_actor.take().is_some()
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

fn deadline(wait_ms: Option<u32>) -> Instant {
    Instant::now() + Duration::from_millis(wait_ms.unwrap_or(0).min(limits::WAIT_MS).into())
}

/// Waits for the top frame's navigation to end, or to be interrupted, but not past `deadline`.
async fn await_navigation(tab: &Tab, deadline: Instant) {
    let has_ended = |state: &State| {
        (!matches!(state.interruption(), Some(crate::tab::Interruption::Navigating))).then_some(())
    };
    _ = tokio::time::timeout_at(deadline.into(), tab.until(has_ended)).await;
}
