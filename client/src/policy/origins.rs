//! Keeping pages within the allowed origins, however they try to leave.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::{Value, json};
use tokio::sync::{Mutex, mpsc};
use tokio::task::JoinSet;
use url::Url;

use super::Policy;
use crate::cdp::{Events, Session};
use crate::{Error, Result};

/// The origin as a policy writes it. All local files share one.
pub(super) fn of(url: &Url) -> String {
    if url.scheme() == "file" { "file://".into() } else { url.origin().ascii_serialization() }
}

pub(super) fn parse(written: &str) -> Option<String> {
    let url = Url::parse(written).ok()?;
    let is_bare = url.path() == "/" && url.query().is_none() && !written.contains(['*', '#', '@']);
    (is_bare && matches!(url.scheme(), "http" | "https" | "file")).then(|| of(&url))
}

/// Whose requests a guard judges.
#[derive(Debug)]
pub(crate) enum Guarded {
    /// The page with this target id, and its frames.
    Page(String),
    /// The tabs that these targets open, whose first request leaves before anyone can attach.
    /// Other clients' tabs are let through.
    PopupsOf(Arc<Mutex<HashSet<String>>>),
}

/// Stops every request for a document from another origin, until it is dropped.
#[derive(Debug)]
pub(crate) struct Guard {
    refusals: Mutex<mpsc::UnboundedReceiver<Error>>,
    _task: JoinSet<()>,
}

impl Guard {
    pub async fn start(policy: &Policy, session: &Session, guarded: Guarded) -> Result<Self> {
        let (refused, refusals) = mpsc::unbounded_channel();
        let mut task = JoinSet::new();
        if policy.limits_origins() {
            let judge =
                Judge { policy: policy.clone(), session: session.clone(), guarded, refused };
            task.spawn(judge.run(session.events()));
            session
                .send("Fetch.enable", json!({"patterns": [{"resourceType": "Document"}]}))
                .await?;
        }
        Ok(Self { refusals: refusals.into(), _task: task })
    }

    /// Why a tab was last kept from navigating, if one was since this was last asked.
    pub async fn take_refusal(&self) -> Option<Error> {
        let mut refusals = self.refusals.lock().await;
        std::iter::from_fn(|| refusals.try_recv().ok()).last()
    }
}

struct Judge {
    policy: Policy,
    session: Session,
    guarded: Guarded,
    refused: mpsc::UnboundedSender<Error>,
}

impl Judge {
    async fn run(self, mut events: Events) {
        while let Some(event) = events.next().await {
            if event.method != "Fetch.requestPaused"
                || event.session_id.as_deref() != self.session.id()
            {
                continue;
            }
            let id = &event.params["requestId"];
            _ = if self.refuses(&event.params).await {
                // An aborted navigation leaves the page as it was.
                self.session
                    .send("Fetch.failRequest", json!({"requestId": id, "errorReason": "Aborted"}))
            } else {
                self.session.send("Fetch.continueRequest", json!({"requestId": id}))
            }
            .await;
        }
    }

    async fn refuses(&self, paused: &Value) -> bool {
        let url = paused["request"]["url"].as_str().unwrap_or_default();
        let Err(refusal) = self.policy.check_address(url) else { return false };
        // A tab's main frame has the id of its target.
        let frame = &paused["frameId"];
        match &self.guarded {
            Guarded::Page(target) if frame != target => return true,
            Guarded::PopupsOf(ours) if !self.descends(frame.clone(), ours).await => return false,
            _ => _ = self.refused.send(refusal),
        }
        true
    }

    async fn descends(&self, mut target: Value, openers: &Mutex<HashSet<String>>) -> bool {
        while let Ok(info) =
            self.session.send("Target.getTargetInfo", json!({"targetId": target})).await
        {
            target = info["targetInfo"]["openerId"].clone();
            match target.as_str() {
                Some(opener) if openers.lock().await.contains(opener) => return true,
                Some(_) => {}
                None => break,
            }
        }
        false
    }
}
