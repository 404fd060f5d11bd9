//! One client's WebSocket, joined to its own link to the browser.
//!
//! Of a command only the envelope is parsed, and of the browser's messages only the first few
//! bytes. Nothing is queued: a client that does not read holds up its own socket, and no other.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use ace_cdp::Link;
use ace_core::engine::Method;
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{Sink, SinkExt, Stream, StreamExt};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::{Mutex as AsyncMutex, Semaphore};
use tokio::task::JoinSet;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::{self, Message};

use super::MAX_COMMAND;
use super::hidden::Hidden;
use crate::outlet::{Outbox, Outlet, Pushed};
use crate::session::{ClientSession, Navigation, Rejection, method_named};
use crate::shared::Overseer;
use crate::tabs::Tabs;
use crate::{confine, lock};

/// ACE commands that one client may have under way. Further ones wait in its socket.
const MOST_COMMANDS: usize = 64;
const PARSE_ERROR: i32 = -32700;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope<'a> {
    id: i32,
    #[serde(borrow)]
    method: Cow<'a, str>,
    #[serde(borrow, default)]
    session_id: Cow<'a, str>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
}

struct Relay<S> {
    to_client: AsyncMutex<SplitSink<WebSocketStream<S>, Message>>,
    tabs: Option<Arc<Tabs>>,
    overseer: Option<Overseer>,
    outbox: Arc<Outbox>,
    /// Those on a page or a frame, by id. The socket's own has none.
    sessions: Mutex<HashMap<String, Arc<AsyncMutex<ClientSession>>>>,
    /// `Page.navigate` commands that await their answers, by id and session.
    navigations: Mutex<HashMap<(i32, String), Navigation>>,
}

/// `target_id` is set for a page's own socket.
pub(super) async fn run<S: AsyncRead + AsyncWrite + Unpin + Send + 'static>(
    client: WebSocketStream<S>,
    Link { commands: to_browser, answers: from_browser }: Link,
    tabs: Option<Arc<Tabs>>,
    target_id: Option<String>,
    overseer: Option<Overseer>,
) {
    let (to_client, from_client) = client.split();
    let relay = Arc::new(Relay {
        to_client: to_client.into(),
        tabs,
        overseer,
        outbox: Arc::default(),
        sessions: Mutex::default(),
        navigations: Mutex::default(),
    });
    if let Some(target_id) = target_id {
        relay.attached("", &target_id);
    }
    tokio::select! {
        _ = relay.pass_commands(from_client, to_browser) => {}
        _ = relay.pass_answers(from_browser) => {}
        _ = relay.pass_events() => {}
    }
    lock(&relay.sessions).clear();
    lock(&relay.navigations).clear();
    _ = tokio::time::timeout(super::UPSTREAM_DEADLINE, async {
        relay.to_client.lock().await.close().await
    })
    .await;
}

impl<S: AsyncRead + AsyncWrite + Unpin + Send + 'static> Relay<S> {
    async fn send(&self, message: Message) -> tungstenite::Result<()> {
        self.to_client.lock().await.send(message).await
    }

    fn confined(&self) -> Option<&Tabs> {
        self.tabs.as_deref().filter(|tabs| tabs.is_confined())
    }

    async fn pass_events(&self) -> tungstenite::Result<()> {
        loop {
            self.outbox.filled.notified().await;
            self.send_events().await?;
        }
    }

    async fn send_events(&self) -> tungstenite::Result<()> {
        let mut to_client = self.to_client.lock().await;
        while let Some(pushed) = self.outbox.take() {
            to_client.send(event(&pushed)).await?;
            pushed.finish();
        }
        Ok(())
    }

    async fn pass_commands(
        self: &Arc<Self>,
        mut from_client: SplitStream<WebSocketStream<S>>,
        mut to_browser: impl Sink<Message, Error = tungstenite::Error> + Unpin,
    ) -> tungstenite::Result<()> {
        let (mut answering, mut _releases) = (JoinSet::new(), None);
        let room = Arc::new(Semaphore::new(MOST_COMMANDS));
        while let Some(message) = from_client.next().await {
            let text = match message {
                Ok(Message::Text(text)) => text,
                Ok(Message::Binary(_)) => {
                    self.send(unreadable("A message must be text.")).await?;
                    continue;
                }
                Ok(_) => continue,
                Err(tungstenite::Error::Capacity(_)) => {
                    return self
                        .send(unreadable(&format!(
                            "A message may have at most {} MiB.",
                            MAX_COMMAND >> 20
                        )))
                        .await;
                }
                Err(error) => return self.send(unreadable(&error.to_string())).await,
            };
            // What is malformed goes on too, and the browser says what is wrong with it.
            let envelope = serde_json::from_str::<Envelope>(&text).unwrap_or_default();
            let Envelope { id, method, session_id, params } = &envelope;
            let params = params.map_or("", RawValue::get);
            let Some(session) = lock(&self.sessions).get(&**session_id).cloned() else {
                if let Some(tabs) = self.confined().filter(|_| session_id.is_empty())
                    && let Some(answer) =
                        confine::answer(tabs, method, params.parse().unwrap_or(json!({}))).await
                {
                    self.send(reply(*id, "", answer.map(|result| result.to_string()))).await?;
                    continue;
                }
                if method == "Target.setAutoAttach" {
                    _releases = self.tabs.as_ref().map(|tabs| tabs.expect_releases());
                }
                to_browser.send(Message::Text(text.clone())).await?;
                continue;
            };
            let mut session = session.lock().await;
            if let Some(command) = method_named(method) {
                let place = room.clone().acquire_owned().await;
                if let Some(Err(refusal)) =
                    self.overseer.as_ref().map(|own| own.admit(session_id, command, params))
                {
                    self.send(reply(*id, session_id, Err(refusal))).await?;
                    continue;
                }
                let action = (self.overseer.is_some() && matches!(command, Method::Act))
                    .then(|| params.to_owned());
                let answer = session.start(command, params).await;
                let (relay, id, session_id) = (self.clone(), *id, session_id.to_string());
                while answering.try_join_next().is_some() {}
                answering.spawn(async move {
                    let answer = answer.await;
                    if let (Some(overseer), Some(action), Ok(result)) =
                        (&relay.overseer, action, &answer)
                    {
                        overseer.note_result(&session_id, &action, result);
                    }
                    let reply = reply(id, &session_id, answer);
                    // No event follows the reply that ends them, or one with a later revision.
                    _ = relay.send_events().await;
                    _ = relay.send(reply).await;
                    drop(place);
                });
                continue;
            }
            if matches!(&**method, "Page.enable" | "Page.disable") {
                session.hears_dialogs(method == "Page.enable").await;
            } else if method == "Page.navigate"
                && let Some(navigation) = session.navigates().await
            {
                lock(&self.navigations).insert((*id, session_id.to_string()), navigation);
            } else if method == "Page.bringToFront" && self.confined().is_some() {
                let (method, params) = confine::in_place_of_raising();
                let (command, session) = (json!(method), session_field(session_id));
                to_browser
                    .send(
                        format!(r#"{{"id":{id},"method":{command},"params":{params}{session}}}"#)
                            .into(),
                    )
                    .await?;
                continue;
            }
            to_browser.send(Message::Text(text.clone())).await?;
            if method == "Runtime.runIfWaitingForDebugger" {
                session.released().await;
            }
        }
        Ok(())
    }

    async fn pass_answers(
        &self,
        mut from_browser: impl Stream<Item = tungstenite::Result<Message>> + Unpin,
    ) -> tungstenite::Result<()> {
        let mut hidden = Hidden::default();
        while let Some(message) = from_browser.next().await {
            let Message::Text(text) = message? else { continue };
            // Chromium writes `id` or `method` first.
            if let Some((method, _)) =
                text.strip_prefix(r#"{"method":""#).and_then(|rest| rest.split_once('"'))
            {
                self.note_event(method, &text);
                if self.tabs.is_some() && hidden.holds(method, &text)
                    || self.confined().is_some_and(|tabs| confine::hides(tabs, method, &text))
                {
                    continue;
                }
            } else if let Some((id, body)) =
                text.strip_prefix(r#"{"id":"#).and_then(|rest| rest.split_once(','))
            {
                let is_answered = |(own, session): &(i32, String)| {
                    id.parse() == Ok(*own) && text.contains(session)
                };
                lock(&self.navigations).retain(|command, _| !is_answered(command));
                let made = body.strip_prefix(r#""result":{"browserContextId":""#);
                if let Some((tabs, rest)) = self.tabs.as_ref().zip(made) {
                    tabs.report_downloads(rest.split('"').next()).await;
                }
            }
            self.send(Message::Text(text)).await?;
        }
        Ok(())
    }

    fn note_event(&self, method: &str, text: &str) {
        if !matches!(method, "Target.attachedToTarget" | "Target.detachedFromTarget") {
            return;
        }
        let params = &serde_json::from_str::<Value>(text).unwrap_or_default()["params"];
        let (Some(session_id), target) = (params["sessionId"].as_str(), &params["targetInfo"])
        else {
            return;
        };
        if method == "Target.detachedFromTarget" {
            lock(&self.sessions).remove(session_id);
            lock(&self.navigations).retain(|(_, session), _| session != session_id);
        } else if target["type"] == "page" || target["type"] == "iframe" {
            self.attached(session_id, target["targetId"].as_str().unwrap_or_default());
        }
    }

    fn attached(&self, session_id: &str, target_id: &str) {
        if let Some(tabs) = &self.tabs {
            let outlet = Outlet { outbox: self.outbox.clone(), session_id: session_id.into() };
            let session = ClientSession::new(tabs.clone(), target_id, outlet);
            lock(&self.sessions).insert(session_id.to_owned(), Arc::new(session.into()));
        }
    }
}

fn reply(id: i32, session_id: &str, answer: Result<String, Rejection>) -> Message {
    let (field, body) = answer.map_or_else(
        |rejection| ("error", json!(rejection).to_string()),
        |result| ("result", result),
    );
    format!(r#"{{"id":{id},"{field}":{body}{}}}"#, session_field(session_id)).into()
}

fn event(Pushed { change, session_id, .. }: &Pushed) -> Message {
    let (params, session) =
        (serde_json::to_string(change).unwrap_or_default(), session_field(session_id));
    format!(r#"{{"method":"Ace.pageChanged","params":{params}{session}}}"#).into()
}

fn session_field(session_id: &str) -> String {
    if session_id.is_empty() {
        String::new()
    } else {
        format!(r#","sessionId":{}"#, json!(session_id))
    }
}

fn unreadable(message: &str) -> Message {
    json!({"error": {"code": PARSE_ERROR, "message": message}}).to_string().into()
}
