//! Many links over one socket, since a hosted browser gives each socket a new browser.
//!
//! Each link's root is a session of its own. A command's id counts only within its session, so none
//! is rewritten: the root's `sessionId` is added on the way up, and taken off on the way down.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ace_cdp::Link;
use futures_util::{SinkExt, StreamExt, sink, stream};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};
use tokio_tungstenite::tungstenite::{self, Message, Utf8Bytes};

/// A link with so many bytes unread is closed, since to wait for it would hold up all the others.
const MOST_UNREAD: usize = 512 << 20;
const MOST_QUEUED: usize = 64;
const INVALID_REQUEST: i32 = -32600;
const SESSION_NOT_FOUND: i32 = -32001;
const CLOSED: &str = "its socket has closed";

#[derive(Clone)]
pub(crate) struct Funnel(mpsc::Sender<Order>);

enum Order {
    /// For a target, or else for the browser. The answer is the root session's id.
    Open(Option<String>, Inbox, oneshot::Sender<Result<Arc<str>, String>>),
    Send(Arc<str>, Utf8Bytes),
    Close(Arc<str>),
}

/// Where a link's messages go.
struct Inbox {
    messages: mpsc::UnboundedSender<Utf8Bytes>,
    unread: Arc<AtomicUsize>,
}

/// Ends a link's root session, and so all that it has attached to or set.
struct Lease(Funnel, Arc<str>);

impl Drop for Lease {
    fn drop(&mut self) {
        let (orders, close) = (self.0.0.clone(), Order::Close(self.1.clone()));
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            runtime.spawn(async move { orders.send(close).await.is_ok() });
        }
    }
}

impl Funnel {
    /// The socket closes once this, its clones and their links have gone.
    pub fn over(Link { mut commands, mut answers }: Link) -> Self {
        let (orders, mut ordered) = mpsc::channel(MOST_QUEUED);
        let (upward, mut queued) = mpsc::unbounded_channel::<String>();
        tokio::spawn(async move {
            while let Some(text) = queued.recv().await {
                commands.send(Message::text(text)).await?;
            }
            commands.close().await
        });
        tokio::spawn(async move {
            let (owners, inboxes, openings) = Default::default();
            let mut switch = Switch { upward, owners, inboxes, openings, last_id: 0 };
            loop {
                tokio::select! {
                    order = ordered.recv() => match order {
                        Some(order) => switch.obey(order),
                        None => break,
                    },
                    message = answers.next() => match message {
                        Some(Ok(Message::Text(text))) => _ = switch.deliver(text),
                        Some(Ok(_)) => {}
                        _ => break,
                    },
                }
            }
        });
        Self(orders)
    }

    /// A link that behaves as the target's own socket, or else as the browser's.
    pub async fn open(&self, target_id: Option<&str>) -> Result<Link, String> {
        let ((messages, mut received), unread) = (mpsc::unbounded_channel(), Arc::default());
        let (answer, answered) = oneshot::channel();
        let inbox = Inbox { messages, unread: Arc::clone(&unread) };
        _ = self.0.send(Order::Open(target_id.map(str::to_owned), inbox, answer)).await;
        let root = answered.await.map_err(|_| CLOSED)??;
        let commands = sink::unfold(Lease(self.clone(), root), |lease, message| async {
            if let Message::Text(text) = message {
                let sent = lease.0.0.send(Order::Send(lease.1.clone(), text)).await;
                sent.map_err(|_| tungstenite::Error::ConnectionClosed)?;
            }
            Ok(lease)
        });
        let answers =
            stream::poll_fn(move |context| received.poll_recv(context)).map(move |text| {
                unread.fetch_sub(text.len(), Ordering::Relaxed);
                Ok(Message::Text(text))
            });
        Ok(Link { commands: Box::pin(commands), answers: Box::pin(answers) })
    }
}

/// The browser would answer a malformed one outside any session, where it is nobody's.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Command<'a> {
    id: i32,
    method: String,
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    params: Option<&'a RawValue>,
    session_id: Option<String>,
}

/// An answer or an event. It is written again without its session, in Chromium's order.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Incoming<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    method: Option<&'a str>,
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    params: Option<&'a RawValue>,
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    result: Option<&'a RawValue>,
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    error: Option<&'a RawValue>,
    #[serde(skip_serializing)]
    session_id: Option<&'a str>,
}

type Opening = (Inbox, oneshot::Sender<Result<Arc<str>, String>>);

struct Switch {
    upward: mpsc::UnboundedSender<String>,
    /// The root of the link that each session belongs to.
    owners: HashMap<String, Arc<str>>,
    /// By root.
    inboxes: HashMap<Arc<str>, Inbox>,
    /// By the id of the command that attaches.
    openings: HashMap<i64, Opening>,
    last_id: i64,
}

impl Switch {
    fn obey(&mut self, order: Order) {
        match order {
            Order::Open(target_id, inbox, answer) => {
                let id = match target_id {
                    Some(id) => {
                        self.ask("Target.attachToTarget", json!({"targetId": id, "flatten": true}))
                    }
                    None => self.ask("Target.attachToBrowserTarget", json!({})),
                };
                self.openings.insert(id, (inbox, answer));
            }
            Order::Send(root, text) => {
                if let Err(refusal) = self.send(&root, &text) {
                    self.hand(&root, refusal.to_string().into());
                }
            }
            Order::Close(root) => self.close(&root),
        }
    }

    /// On the socket's own session.
    fn ask(&mut self, method: &str, params: Value) -> i64 {
        self.last_id += 1;
        let command = json!({"id": self.last_id, "method": method, "params": params});
        _ = self.upward.send(command.to_string());
        self.last_id
    }

    fn send(&self, root: &Arc<str>, text: &str) -> Result<(), Value> {
        let refusal = |code, message: &str| {
            let mut refusal = json!({"error": {"code": code, "message": message}});
            let id = parse(Some(text))["id"].take();
            id.is_i64().then(|| refusal["id"] = id);
            refusal
        };
        let mut command: Command = serde_json::from_str(text)
            .map_err(|error| refusal(INVALID_REQUEST, &error.to_string()))?;
        if command.params.is_some_and(|params| !params.get().starts_with('{')) {
            return Err(refusal(INVALID_REQUEST, "`params` must be an object."));
        }
        let session = command.session_id.take().filter(|id| !id.is_empty());
        let session = command.session_id.insert(session.unwrap_or_else(|| root.to_string()));
        if self.owners.get(session) != Some(root) {
            return Err(refusal(SESSION_NOT_FOUND, "Session with given id not found."));
        }
        _ = self.upward.send(serde_json::to_string(&command).unwrap_or_default());
        Ok(())
    }

    fn deliver(&mut self, text: Utf8Bytes) -> Option<()> {
        let incoming: Incoming = serde_json::from_str(&text).ok()?;
        let child = matches!(
            incoming.method,
            Some("Target.attachedToTarget" | "Target.detachedFromTarget")
        )
        .then(|| parse(incoming.params.map(RawValue::get))["sessionId"].as_str().map(str::to_owned))
        .flatten();
        let has_attached = incoming.method == Some("Target.attachedToTarget");
        let Some(session) = incoming.session_id else {
            child.filter(|_| !has_attached).inspect(|root| self.forget(root));
            return self.finish_opening(&incoming);
        };
        let root = self.owners.get(session)?.clone();
        match child {
            Some(child) if has_attached => _ = self.owners.insert(child, root.clone()),
            Some(child) => _ = self.owners.remove(&child),
            None => {}
        }
        let is_root = session == &*root;
        let text =
            if is_root { serde_json::to_string(&incoming).ok()?.into() } else { text.clone() };
        self.hand(&root, text);
        Some(())
    }

    fn finish_opening(&mut self, incoming: &Incoming) -> Option<()> {
        let [result, error] =
            [incoming.result, incoming.error].map(|raw| parse(raw.map(RawValue::get)));
        // That answers some link's command, which has crossed the news of its session's end.
        if error["code"] == SESSION_NOT_FOUND {
            return None;
        }
        let (inbox, answer) = self.openings.remove(&incoming.id?)?;
        let Some(root) = result["sessionId"].as_str().map(Arc::<str>::from) else {
            return answer.send(Err(error["message"].to_string())).ok();
        };
        self.owners.insert(root.to_string(), root.clone());
        self.inboxes.insert(root.clone(), inbox);
        answer.send(Ok(root.clone())).map_err(|_| self.close(&root)).ok()
    }

    fn hand(&mut self, root: &str, text: Utf8Bytes) {
        let is_taken = self.inboxes.get(root).is_some_and(|inbox| {
            inbox.unread.fetch_add(text.len(), Ordering::Relaxed) < MOST_UNREAD
                && inbox.messages.send(text).is_ok()
        });
        if !is_taken {
            self.close(root);
        }
    }

    fn close(&mut self, root: &str) {
        if self.inboxes.contains_key(root) {
            self.ask("Target.detachFromTarget", json!({"sessionId": root}));
            self.forget(root);
        }
    }

    fn forget(&mut self, root: &str) {
        self.inboxes.remove(root);
        self.owners.retain(|_, owner| &**owner != root);
    }
}

fn parse(json: Option<&str>) -> Value {
    json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
}
