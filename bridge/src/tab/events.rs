//! How the browser's events change a tab's state.
//!
//! These run while events are being routed, so they take the state as it is, without catching up.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ace_cdp::{Event, Session};
use ace_core::effects::Signal;
use ace_core::engine::Happening;
use ace_core::limits;
use ace_core::page::Address;
use ace_core::scene::Key;
use serde_json::{Value, json};

use super::renderer::network_events;
use super::state::{OpenDialog, Response};
use super::{Chooser, Renderer, State, Tab, network};
use crate::lock;

/// For a client that is connected to the browser directly to answer a dialog.
const DIRECT_CLIENT_GRACE: Duration = Duration::from_secs(1);

/// So many in a row are a loop.
const ENDLESS_DIALOGS: u32 = 10;

/// A pause ends, and a commit during it is told of, only some time after the popup's release.
const PAUSE_AFTERMATH: Duration = Duration::from_millis(100);

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

impl Tab {
    pub fn add_frame_target(&self, session: Session, target_id: &str, holder: Session) {
        let renderer = Renderer::start(session, target_id, Some(holder));
        let mut state = lock(&self.state);
        if state.intercepts_choosers {
            renderer.intercept_file_choosers(true);
        }
        renderer.release();
        state.frame_renderers.push(renderer);
    }

    /// A worker's requests may be an action's.
    pub fn add_worker(&self, session: &Session) {
        drop(session.send("Network.enable", network_events()));
        lock(&self.state).workers.extend(session.id().map(str::to_owned));
    }

    /// A frame's or a worker's session has ended.
    pub fn remove_target(&self, session_id: &str) {
        let mut state = lock(&self.state);
        if state.workers.remove(session_id) {
            state.network.abandon(Some(session_id), None);
        }
        state.frame_renderers.retain(|renderer| renderer.session.id() != Some(session_id));
        state.drop_documents(|document| document.agent.session().id() == Some(session_id));
    }

    /// The tab has opened another. A new target has no address yet, but the page has named it.
    pub fn opened_target(&self, target_id: &str, url: &str) {
        let mut state = lock(&self.state);
        let url = state.windows_asked.pop_front().unwrap_or(url.to_owned());
        state.happened(Happening::TabOpened { target_id: target_id.to_owned(), url });
    }

    /// A popup that waits for the bridge pauses its opener's process. Blink never resumes the load of
    /// a document that commits meanwhile, unless the process is paused and resumed once more.
    pub fn outlast_pause_of(self: &Arc<Self>, popup: Arc<Renderer>) {
        let (tab, commits) = (self.clone(), lock(&self.state).commits);
        tokio::spawn(async move {
            popup.is_released().await;
            tab.top.ping().await;
            tokio::time::sleep(PAUSE_AFTERMATH).await;
            if tab.state().commits != commits {
                tab.renderers().iter().for_each(|renderer| renderer.pause_and_resume());
            }
        });
    }

    pub fn close(&self) {
        lock(&self.state).is_closed = true;
        self.changed.notify_waiters();
    }

    pub fn apply(self: &Arc<Self>, event: &Event) {
        let params = &event.params;
        let state = &mut *lock(&self.state);
        let is_own_session = event.session_id.as_deref() == self.session().id();
        let is_top = params["frameId"] == self.target_id;
        match &*event.method {
            method if method.starts_with("Network.") => _ = self.apply_network(state, event),
            "Page.frameRequestedNavigation" if is_top && params["disposition"] == "currentTab" => {
                (state.navigation_asked, state.dialogs_passed) = (Some(Instant::now()), None);
            }
            "Page.frameStartedNavigating"
                if is_top && !text(&params["navigationType"]).ends_with("ameDocument") =>
            {
                self.began_navigation(state, text(&params["loaderId"]));
            }
            "Page.frameNavigated" => self.committed(state, &params["frame"]),
            "Page.navigatedWithinDocument" if is_top => {
                (state.url, state.navigation_asked) = (text(&params["url"]).to_owned(), None);
                state
                    .happened(Happening::Navigated { url: state.url.clone(), same_document: true });
            }
            "Page.documentOpened" => {
                if let Some(document) = state.documents.get(text(&params["frame"]["id"])) {
                    let reopened = &mut *lock(&document.reopened);
                    *reopened = (reopened.0 + 1, Some(Instant::now()));
                    drop(document.agent.call::<()>("listen", vec![]));
                }
            }
            "Page.frameDetached" if params["reason"] == "remove" => {
                state.drop_documents(|document| params["frameId"] == document.frame);
                state.network.abandon(Some(text(&params["frameId"])), None);
            }
            "Page.windowOpen" => {
                // One that the browser has refused would lend its address to the next.
                state.windows_asked.truncate(if params["userGesture"] == true {
                    0
                } else {
                    limits::EXCERPTS
                });
                state.windows_asked.push_back(text(&params["url"]).to_owned());
                state.happened(Happening::TabAsked);
            }
            "Page.downloadWillBegin" => {
                let [guid, url, file_name] = ["guid", "url", "suggestedFilename"]
                    .map(|field| text(&params[field]).to_owned());
                state.happened(Happening::DownloadBegan { guid, url, file_name });
            }
            "Page.fileChooserOpened" => _ = asked_for_file(state, params),
            "Page.javascriptDialogOpening" if is_own_session => self.opened_dialog(state, params),
            "Page.javascriptDialogClosed" if is_own_session => {
                state.dialog = None;
                state.happened(Happening::DialogClosed);
                state.navigation_asked.take_if(|_| params["result"] == false);
            }
            "Inspector.targetCrashed" if is_own_session => {
                (state.has_crashed, state.dialog, state.navigation) = (true, None, None);
                state.drop_documents(|_| true);
                state.network.abandon(None, None);
                state.happened(Happening::DialogClosed);
            }
            "Inspector.targetReloadedAfterCrash" if is_own_session => state.has_crashed = false,
            _ => return,
        }
        self.changed.notify_waiters();
    }

    fn apply_network(self: &Arc<Self>, state: &mut State, event: &Event) -> Option<()> {
        let params = network::Params::of(event)?;
        let signal = params.signal(&event.method)?;
        let is_request = matches!(signal, Signal::Requested { .. });
        if is_request && params.frame_id == self.target_id && params.kind == "Document" {
            self.began_navigation(state, &params.loader_id);
            let is_redirect = state.next_response.loader == params.loader_id;
            state.next_response = Response { loader: params.loader_id, ..Response::default() };
            if !is_redirect {
                state.happened(Happening::Signalled(signal));
            }
        } else if params.request_id == state.next_response.loader {
            if let Signal::Responded { status, challenge, .. } = &signal {
                for response in [&mut state.next_response, &mut state.response] {
                    if response.loader == params.request_id {
                        (response.status, response.challenge) = (*status, challenge.clone());
                    }
                }
            }
            // Any other failure goes on to commit an error page.
            state.navigation.take_if(|loader| params.canceled && params.request_id == *loader);
            state.happened(Happening::Signalled(signal));
        } else {
            let worker =
                event.session_id.as_deref().filter(|session| state.workers.contains(*session));
            state.network.note(&params, signal, worker);
        }
        Some(())
    }

    /// Not every navigation reports its end, but the browser holds a command back until then.
    fn began_navigation(self: &Arc<Self>, state: &mut State, loader: &str) {
        (state.navigation, state.navigation_asked) = (Some(loader.to_owned()), None);
        state.navigation_signals += 1;
        let (tab, ping, signal) = (self.clone(), self.top.ping(), state.navigation_signals);
        tokio::spawn(async move {
            ping.await;
            tab.update(|state| state.navigation.take_if(|_| state.navigation_signals == signal));
        });
    }

    fn committed(&self, state: &mut State, frame: &Value) {
        let (id, loader) = (text(&frame["id"]), text(&frame["loaderId"]));
        let is_top = id == self.target_id;
        state.commits += 1;
        state.drop_documents(|document| is_top || document.frame == id);
        state.network.abandon((!is_top).then_some(id), Some(loader));
        if is_top {
            let url = [
                text(frame.get("unreachableUrl").unwrap_or(&frame["url"])),
                text(&frame["urlFragment"]),
            ]
            .concat();
            state.happened(Happening::Navigated { url: url.clone(), same_document: false });
            state.response = Some(state.next_response.clone())
                .filter(|next| next.loader == loader)
                .unwrap_or_default();
            state.navigation.take_if(|pending| pending == loader);
            (state.url, state.has_crashed, state.navigation_asked) = (url, false, None);
            (state.title, state.dialogs_passed) = (String::new(), None);
        }
    }

    fn opened_dialog(self: &Arc<Self>, state: &mut State, params: &Value) {
        let kind = text(&params["type"]);
        let is_leaving = state.client_navigations > 0 || state.navigation.is_some();
        if let Some(passed) = state.dialogs_passed.as_mut().filter(|_| is_leaving) {
            *passed += 1;
            if *passed == ENDLESS_DIALOGS {
                self.top.end_script();
            }
            return state.answer_dialog(kind == "beforeunload", "");
        }
        let (tab, document) = (self.clone(), state.new_document_id());
        let has_no_window = params["hasBrowserHandler"] == false;
        state.dialog =
            Some(OpenDialog { document, is_before_unload: kind == "beforeunload", has_no_window });
        let [kind, message, input] =
            ["type", "message", "defaultPrompt"].map(|field| text(&params[field]).to_owned());
        state.happened(Happening::DialogOpened { document, kind, message, input });
        let grace = if state.clients.is_empty() { DIRECT_CLIENT_GRACE } else { Duration::ZERO };
        tokio::spawn(async move {
            tokio::time::sleep(grace).await;
            tab.update(|state| {
                if state.dialog.as_ref().is_some_and(|open| open.document == document) {
                    state.dismiss_abandoned_dialog();
                }
            });
        });
    }
}

fn asked_for_file(state: &mut State, params: &Value) -> Option<()> {
    let document = state.documents.get(text(&params["frameId"]))?.clone();
    let key = params["backendNodeId"].as_u64()? as Key;
    state.happened(Happening::FileAsked(Address { document: document.id, key }));
    // The input may be in no tree. The handle that this makes keeps it for as long as the document.
    drop(document.agent.resolve(key));
    *lock(&document.chooser) =
        Some(Chooser { key, takes_several: params["mode"] == "selectMultiple" });
    Some(())
}

impl Renderer {
    /// Has the browser report a file chooser instead of opening it.
    pub fn intercept_file_choosers(&self, enabled: bool) {
        drop(self.session.send("Page.setInterceptFileChooserDialog", json!({"enabled": enabled})));
    }
}
