//! The WebSocket: matches answers to calls, hands out events, and fails what can get no answer.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use futures_util::{SinkExt, StreamExt};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::sync::{mpsc, oneshot};
use tokio_tungstenite::tungstenite::Message;

use super::{Event, Link};
use crate::{Error, Result};

/// Chromium's code for a command sent to a session that has ended.
const SESSION_NOT_FOUND: i64 = -32001;

/// Closes when dropped.
#[derive(Debug)]
pub(super) struct Socket {
    outgoing: mpsc::UnboundedSender<Message>,
    routes: Arc<Mutex<Routes>>,
}

#[derive(Debug, Default)]
struct Routes {
    closed: bool,
    last_id: u64,
    calls: HashMap<u64, Call>,
    listeners: Vec<Listener>,
}

#[derive(Debug)]
struct Call {
    session: Option<Arc<str>>,
    method: String,
    answer: oneshot::Sender<Result<Box<RawValue>>>,
}

#[derive(Debug)]
struct Listener {
    /// `None` hears every session.
    session: Option<Arc<str>>,
    events: mpsc::UnboundedSender<Arc<Event>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Request<'a, P> {
    id: u64,
    method: &'a str,
    params: P,
    #[serde(skip_serializing_if = "Option::is_none")]
    session_id: Option<&'a str>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Incoming {
    id: Option<u64>,
    result: Option<Box<RawValue>>,
    error: Option<Failure>,
    method: Option<String>,
    params: Option<Box<RawValue>>,
    session_id: Option<String>,
}

#[derive(Deserialize)]
struct Failure {
    code: i64,
    message: String,
    data: Option<String>,
}

impl Socket {
    pub(super) fn over(Link { commands: mut sink, answers: mut source }: Link) -> Self {
        let (outgoing, mut queue) = mpsc::unbounded_channel();
        let socket = Self { outgoing, routes: Arc::default() };
        let routes = socket.routes.clone();
        tokio::spawn(async move {
            let write = async {
                while let Some(message) = queue.recv().await {
                    sink.send(message).await?;
                }
                sink.close().await
            };
            let read = async {
                while let Some(Ok(message)) = source.next().await {
                    if let Message::Text(text) = message
                        && let Ok(incoming) = serde_json::from_str(&super::surrogates::mend(&text))
                    {
                        lock(&routes).deliver(incoming);
                    }
                }
            };
            tokio::select! { _ = write => {}, () = read => {} }
            // Dropping the senders ends every call and event stream.
            *lock(&routes) = Routes { closed: true, ..Routes::default() };
        });
        socket
    }

    /// Queues the command at once; the receiver fails if the socket closes first.
    pub(super) fn call(
        &self,
        session: Option<&Arc<str>>,
        method: &str,
        params: impl Serialize,
    ) -> Result<oneshot::Receiver<Result<Box<RawValue>>>> {
        let mut routes = lock(&self.routes);
        if routes.closed {
            return Err(Error::Disconnected);
        }
        routes.last_id += 1;
        let id = routes.last_id;
        let request = Request { id, method, params, session_id: session.map(|id| &**id) };
        let text =
            serde_json::to_string(&request).map_err(|cause| Error::malformed(method, cause))?;
        self.outgoing.send(Message::text(text)).map_err(|_| Error::Disconnected)?;

        let (answer, receiver) = oneshot::channel();
        routes.calls.retain(|_, call| !call.answer.is_closed());
        routes.calls.insert(id, Call { session: session.cloned(), method: method.into(), answer });
        Ok(receiver)
    }

    pub(super) fn listen(&self, session: Option<Arc<str>>) -> mpsc::UnboundedReceiver<Arc<Event>> {
        let (events, receiver) = mpsc::unbounded_channel();
        let mut routes = lock(&self.routes);
        if !routes.closed {
            routes.listeners.retain(|listener| !listener.events.is_closed());
            routes.listeners.push(Listener { session, events });
        }
        receiver
    }

    pub(super) fn is_closed(&self) -> bool {
        lock(&self.routes).closed
    }
}

impl Routes {
    fn deliver(&mut self, incoming: Incoming) {
        if let Some(call) = incoming.id.and_then(|id| self.calls.remove(&id)) {
            let answer = match incoming.error {
                None => Ok(incoming.result.unwrap_or_default()),
                Some(failure) => Err(failure.into_error(call.method)),
            };
            call.answer.send(answer).ok();
        } else if let Some(method) = incoming.method {
            let params = incoming.params.and_then(|raw| serde_json::from_str(raw.get()).ok());
            let params = params.unwrap_or(Value::Null);
            self.publish(Arc::new(Event { method, params, session_id: incoming.session_id }));
        }
    }

    fn publish(&mut self, event: Arc<Event>) {
        for listener in &self.listeners {
            let session = listener.session.as_deref();
            if session.is_none() || session == event.session_id.as_deref() {
                listener.events.send(event.clone()).ok();
            }
        }
        if event.method == "Target.detachedFromTarget"
            && let Some(ended) = event.params["sessionId"].as_str()
        {
            self.listeners.retain(|listener| listener.session.as_deref() != Some(ended));
            let orphans = self.calls.extract_if(|_, call| call.session.as_deref() == Some(ended));
            for (_, call) in orphans {
                call.answer.send(Err(Error::TargetClosed)).ok();
            }
        }
    }
}

impl Failure {
    fn into_error(self, method: String) -> Error {
        let Self { code, message, data } = self;
        match (code, data) {
            (SESSION_NOT_FOUND, _) => Error::TargetClosed,
            (super::sharing::FORBIDDEN, _) => Error::Forbidden(message),
            (_, Some(data)) => Error::Cdp { method, code, message: format!("{message}: {data}") },
            (_, None) => Error::Cdp { method, code, message },
        }
    }
}

fn lock(routes: &Mutex<Routes>) -> MutexGuard<'_, Routes> {
    routes.lock().unwrap_or_else(PoisonError::into_inner)
}
