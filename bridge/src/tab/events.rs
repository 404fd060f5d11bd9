//! How the browser's events change a tab's state.
//!
//! These run while events are being routed, so they take the state as it is, without catching up.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ace_cdp::{Event, Session};
use ace_core::limits;
use ace_core::page::{Address, Dialog};
use ace_core::scene::Key;
use serde_json::{Value, json};

use super::{Chooser, Renderer, State, Tab};
use crate::lock;

/// For a client that is connected to the browser directly to answer a dialog.
const DIRECT_CLIENT_GRACE: Duration = Duration::from_secs(1);

/// So many in a row are a loop.
const ENDLESS_DIALOGS: u32 = 10;

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

impl Tab {
    pub fn add_frame_target(&self, session: Session, target_id: &str, holder: Session) {
        let renderer = Renderer::start(session, target_id, Some(holder));
        let mut state = lock(&self.state);
        if !state.ace_clients.is_empty() && state.last_actor.is_some() {
            renderer.intercept_file_choosers(true);
        }
        renderer.release();
        state.frame_renderers.push(renderer);
    }

    pub fn remove_frame_target(&self, session_id: &str) {
        let mut state = lock(&self.state);
        state.frame_renderers.retain(|renderer| renderer.session.id() != Some(session_id));
        state.drop_documents(|document| document.agent.session().id() == Some(session_id));
    }

    /// The tab has opened another. A new target has no address yet, but the page has named it.
    pub fn opened_target(&self, target_id: &str, url: &str) {
        let mut state = lock(&self.state);
        let url = state.windows_asked.pop_front().map_or(url.to_owned(), |(url, _)| url);
        state.observe(|observation| observation.opened_target(target_id.to_owned(), url));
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
            "Network.requestWillBeSent" => {
                if is_top && params["type"] == "Document" {
                    self.began_navigation(state, text(&params["loaderId"]));
                }
                state.requests.begin(params);
            }
            "Network.loadingFinished" => state.requests.end(text(&params["requestId"])),
            "Network.loadingFailed" => {
                state.requests.end(text(&params["requestId"]));
                // Any other failure goes on to commit an error page.
                state
                    .navigation
                    .take_if(|loader| params["requestId"] == *loader && params["canceled"] == true);
            }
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
                state.observe(|observation| {
                    observation.navigated(text(&params["url"]).to_owned(), true)
                });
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
                state.requests.drop_frame(Some(text(&params["frameId"])), "");
            }
            "Page.windowOpen"
                if state.open_action().is_some()
                    && state.windows_asked.len() < limits::EXCERPTS =>
            {
                state.windows_asked.push_back((text(&params["url"]).to_owned(), Instant::now()));
            }
            "Page.downloadWillBegin" => {
                let [guid, url, name] = ["guid", "url", "suggestedFilename"]
                    .map(|field| text(&params[field]).to_owned());
                state.downloads += 1;
                state.observe(|observation| observation.began_download(guid, url, name));
            }
            "Page.fileChooserOpened" => _ = asked_for_file(state, params),
            "Page.javascriptDialogOpening" if is_own_session => self.opened_dialog(state, params),
            "Page.javascriptDialogClosed" if is_own_session => {
                let closed = state.dialog.take();
                state.gone_documents.extend(closed.map(|dialog| dialog.document));
                state.navigation_asked.take_if(|_| params["result"] == false);
            }
            "Inspector.targetCrashed" if is_own_session => {
                (state.has_crashed, state.dialog, state.navigation) = (true, None, None);
                state.drop_documents(|_| true);
            }
            "Inspector.targetReloadedAfterCrash" if is_own_session => state.has_crashed = false,
            _ => return,
        }
        self.changed.notify_waiters();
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
        state.drop_documents(|document| is_top || document.frame == id);
        state.requests.drop_frame((!is_top).then_some(id), loader);
        if is_top {
            let url = [
                text(frame.get("unreachableUrl").unwrap_or(&frame["url"])),
                text(&frame["urlFragment"]),
            ]
            .concat();
            state.observe(|observation| observation.navigated(url.clone(), false));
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
            return self.answer_dialog(kind == "beforeunload", "");
        }
        let dialog = Dialog::new(
            state.new_document_id(),
            kind,
            text(&params["message"]),
            text(&params["defaultPrompt"]),
        );
        state.observe(|observation| observation.opened_dialog(&dialog));
        let (tab, document) = (self.clone(), dialog.document);
        (state.dialog, state.dialog_has_no_window) =
            (Some(dialog), params["hasBrowserHandler"] == false);
        let grace = if state.clients.is_empty() { DIRECT_CLIENT_GRACE } else { Duration::ZERO };
        tokio::spawn(async move {
            tokio::time::sleep(grace).await;
            tab.update(|state| {
                if state.dialog.as_ref().is_some_and(|open| open.document == document) {
                    tab.dismiss_abandoned_dialog(state);
                }
            });
        });
    }

    /// The bridge's own session must not hold a dialog that would not have opened without it.
    pub fn dismiss_abandoned_dialog(&self, state: &mut State) {
        if state.dialog_is_abandoned() {
            self.close_dialog(state, |dialog| dialog.kind == "beforeunload");
        }
    }

    /// Answers the open dialog. The page counts as free at once, so that no read shows it again.
    pub fn close_dialog(&self, state: &mut State, accepts: impl FnOnce(&Dialog) -> bool) {
        if let Some(dialog) = state.dialog.take() {
            self.answer_dialog(accepts(&dialog), &dialog.input);
            state.gone_documents.push(dialog.document);
        }
    }

    fn answer_dialog(&self, accept: bool, input: &str) {
        drop(
            self.session().send(
                "Page.handleJavaScriptDialog",
                json!({"accept": accept, "promptText": input}),
            ),
        );
    }
}

fn asked_for_file(state: &mut State, params: &Value) -> Option<()> {
    let document = state.documents.get(text(&params["frameId"]))?.clone();
    let key = params["backendNodeId"].as_u64()? as Key;
    let observed =
        state.open_action().filter(|observed| observed.choosers.len() < limits::EXCERPTS)?;
    observed.choosers.push(Address { document: document.id, key });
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
