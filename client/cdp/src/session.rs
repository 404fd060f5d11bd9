use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::socket::Socket;
use super::{Command, Link, sharing, socket_url};
use crate::{Error, Result};

const DEFAULT_DEADLINE: Duration = Duration::from_secs(30);

/// Where commands go: the browser itself, or a target attached on the same socket.
///
/// Clones share the socket, which closes when the last one is dropped. A command is queued when
/// it is called, not when it is awaited, so several can be in flight in a known order.
#[derive(Clone, Debug)]
pub struct Session {
    socket: Arc<Socket>,
    id: Option<Arc<str>>,
    deadline: Duration,
}

impl Session {
    /// Connects to an address as [`socket_url`] takes it, and gives the socket's root session.
    /// `shared`, or `shared:NAME`, stands for the tabs that a person has shared.
    pub async fn connect(endpoint: &str) -> Result<Self> {
        if let Some(name) = sharing::session_of(endpoint) {
            let root = Self::over(Link::to_shared_tabs().await?);
            return root.send(sharing::INTRODUCE, json!({"name": name})).await.map(|_| root);
        }
        Ok(Self::over(Link::connect(&socket_url(endpoint).await?).await?))
    }

    #[doc(hidden)]
    pub fn over(link: Link) -> Self {
        Self { socket: Arc::new(Socket::over(link)), id: None, deadline: DEFAULT_DEADLINE }
    }

    /// Attaches to a target.
    pub async fn attach(&self, target_id: &str) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Attached {
            session_id: String,
        }
        let params = json!({"targetId": target_id, "flatten": true});
        let attached: Attached = self.call("Target.attachToTarget", params).await?;
        Ok(self.with_id(&attached.session_id))
    }

    /// Another session of this socket, such as one that `Target.attachedToTarget` announced.
    pub fn with_id(&self, session_id: &str) -> Self {
        Self { id: Some(session_id.into()), ..self.clone() }
    }

    /// This session, with another deadline for each command than 30 seconds.
    pub fn with_deadline(&self, deadline: Duration) -> Self {
        Self { deadline, ..self.clone() }
    }

    /// The session's id; `None` for the root session.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// Whether the socket has closed.
    pub fn is_closed(&self) -> bool {
        self.socket.is_closed()
    }

    /// Sends a typed command.
    pub fn execute<C: Command>(
        &self,
        command: &C,
    ) -> impl Future<Output = Result<C::Response>> + use<C> {
        self.call::<C::Response, _>(C::METHOD, serde_json::to_value(command).unwrap_or_default())
    }

    /// Sends any command.
    pub fn send(&self, method: &str, params: Value) -> impl Future<Output = Result<Value>> + use<> {
        self.call(method, params)
    }

    /// Sends any command, and parses its result straight into `R`.
    pub fn call<R: DeserializeOwned, P: Serialize>(
        &self,
        method: &str,
        params: P,
    ) -> impl Future<Output = Result<R>> + use<R, P> {
        let queued = self.socket.call(self.id.as_ref(), method, params);
        let (method, after) = (method.to_owned(), self.deadline);
        let sent = Instant::now();
        async move {
            let answer = tokio::time::timeout(after, queued?).await;
            // Parameters and results stay out of the log, since they hold what was typed.
            let ok = matches!(answer, Ok(Ok(Ok(_))));
            tracing::trace!(target: "ace::cdp", %method, ok, took = ?sent.elapsed());
            let Ok(answer) = answer else {
                return Err(Error::Timeout { waiting_for: method, after });
            };
            let result = answer.map_err(|_| Error::Disconnected)??;
            serde_json::from_str(result.get()).map_err(|cause| Error::malformed(&method, cause))
        }
    }

    /// This session's events from now on; for the root session, those of every session.
    pub fn events(&self) -> Events {
        Events(self.socket.listen(self.id.clone()))
    }
}

/// A notification from the browser.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Event {
    /// Its name, with its domain.
    pub method: String,
    /// Its parameters.
    pub params: Value,
    /// The session that it came from; `None` for the root session.
    pub session_id: Option<String>,
}

/// Events in order. None is lost, so they pile up until they are taken or this is dropped.
#[derive(Debug)]
pub struct Events(mpsc::UnboundedReceiver<Arc<Event>>);

impl Events {
    /// The next event; `None` once the session or the socket has ended.
    pub async fn next(&mut self) -> Option<Arc<Event>> {
        self.0.recv().await
    }

    /// The next event that has already arrived. Once a command has been answered, every event
    /// that the browser sent before that answer has arrived.
    pub fn try_next(&mut self) -> Option<Arc<Event>> {
        self.0.try_recv().ok()
    }
}
