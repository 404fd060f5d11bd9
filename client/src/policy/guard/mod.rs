//! Keeping one tab within the allowed origins, in every frame and however it tries to leave.

mod warden;

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ace_cdp::new_targets::{auto_attach, let_go, release};
use ace_cdp::sharing::guard_script;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
pub(crate) use warden::Warden;

use super::Policy;
use crate::cdp::{Event, Events, Session};
use crate::{Error, Result};

/// A page that is hung or in a dialog takes its orders later, and cannot navigate until then.
const RENDERER_PATIENCE: Duration = Duration::from_secs(2);

/// Why tabs were kept from navigating.
#[derive(Debug)]
struct Refusals(tokio::sync::Mutex<mpsc::UnboundedReceiver<Error>>);

impl Refusals {
    async fn take_last(&self) -> Option<Error> {
        let mut refusals = self.0.lock().await;
        std::iter::from_fn(|| refusals.try_recv().ok()).last()
    }
}

/// Stops every request of a tab for a document from another origin, until it is dropped.
#[derive(Debug)]
pub(crate) struct Guard {
    refusals: Refusals,
    frames: Arc<Frames>,
    _task: JoinSet<()>,
}

#[derive(Debug, Default)]
struct Frames {
    /// The tab's own session, and one for each frame in another process.
    sessions: Mutex<Vec<Session>>,
    /// One of them was there before the guard, and has not been seen to be allowed.
    are_suspect: AtomicBool,
}

impl Frames {
    fn sessions(&self) -> Vec<Session> {
        self.sessions.lock().map(|sessions| sessions.clone()).unwrap_or_default()
    }
}

impl Guard {
    /// Unless it `is_driven`, the tab's dialogs are left alone, since nobody would answer them.
    pub async fn start(
        policy: &Policy,
        root: &Session,
        tab: &Session,
        target_id: &str,
        is_driven: bool,
    ) -> Result<Self> {
        let (refused, refusals) = mpsc::unbounded_channel();
        let (frames, mut task) = (Arc::<Frames>::default(), JoinSet::new());
        if policy.limits_origins() {
            let mut judge = Judge {
                policy: policy.clone(),
                target_id: target_id.to_owned(),
                is_driven,
                frames: frames.clone(),
                foreign_workers: HashSet::new(),
                skips_workers: true,
                refused,
            };
            let mut events = root.events();
            drop(tab.send("Page.setPrerenderingAllowed", json!({"isAllowed": false})));
            drop(tab.send("ServiceWorker.enable", json!({})));
            judge.cover(tab.clone(), false).await?;
            while let Some(event) = events.try_next() {
                judge.hear(&event).await;
            }
            task.spawn(judge.run(events));
        }
        Ok(Self { refusals: Refusals(refusals.into()), frames, _task: task })
    }

    /// Why the tab was last kept from navigating, if it was since this was last asked.
    pub async fn take_refusal(&self) -> Option<Error> {
        self.refusals.take_last().await
    }

    /// Refuses a tab with a frame that had loaded from another origin before it was guarded.
    pub async fn check_frames(&self, policy: &Policy) -> Result<()> {
        if !self.frames.are_suspect.load(Ordering::Relaxed) {
            return Ok(());
        }
        for session in self.frames.sessions() {
            let tree = match session
                .with_deadline(RENDERER_PATIENCE)
                .send("Page.getFrameTree", json!({}))
                .await
            {
                Err(Error::TargetClosed | Error::Cdp { .. }) => continue,
                tree => tree?,
            };
            let mut frames = vec![&tree["frameTree"]];
            while let Some(frame) = frames.pop() {
                let url = frame["frame"]["url"].as_str().unwrap_or_default();
                if frame["frame"]["parentId"].is_string()
                    && !has_parents_origin(url)
                    && policy.check_address(url).is_err()
                {
                    return Err(
                        policy.forbids("does not allow a frame of this tab; reload the page")
                    );
                }
                frames.extend(frame["childFrames"].as_array().into_iter().flatten());
            }
        }
        self.frames.are_suspect.store(false, Ordering::Relaxed);
        Ok(())
    }
}

/// Its content is written by the page around it.
fn has_parents_origin(url: &str) -> bool {
    url.is_empty() || ["about:", "data:", "blob:", ":"].iter().any(|scheme| url.starts_with(scheme))
}

fn hold_documents(session: &Session) -> impl Future<Output = Result<Value>> + use<> {
    session.send("Fetch.enable", json!({"patterns": [{"resourceType": "Document"}]}))
}

fn answer_request(session: &Session, paused: &Value, is_allowed: bool) {
    let id = &paused["requestId"];
    drop(if is_allowed {
        session.send("Fetch.continueRequest", json!({"requestId": id}))
    } else {
        // An aborted navigation leaves the page as it was.
        session.send("Fetch.failRequest", json!({"requestId": id, "errorReason": "Aborted"}))
    });
}

struct Judge {
    policy: Policy,
    target_id: String,
    is_driven: bool,
    frames: Arc<Frames>,
    /// The profile's service workers of other origins, which would answer without a request.
    foreign_workers: HashSet<String>,
    skips_workers: bool,
    refused: mpsc::UnboundedSender<Error>,
}

impl Judge {
    async fn run(mut self, mut events: Events) {
        while let Some(event) = events.next().await {
            self.hear(&event).await;
        }
    }

    /// `is_new`: its document has not begun, and waits for this.
    async fn cover(&self, session: Session, is_new: bool) -> Result<()> {
        _ = self.frames.sessions.lock().map(|mut sessions| sessions.push(session.clone()));
        self.frames.are_suspect.fetch_or(!is_new, Ordering::Relaxed);
        let held = hold_documents(&session);
        if self.skips_workers {
            skip_workers(&session, true);
        }
        if self.is_driven {
            let source = guard_script(self.policy.allowed_origins.as_deref().unwrap_or_default());
            drop(session.send("Page.enable", json!({})));
            let script = json!({"source": source, "worldName": "ace-policy"});
            drop(session.send("Page.addScriptToEvaluateOnNewDocument", script));
        }
        let attaching = session
            .with_deadline(RENDERER_PATIENCE)
            .send("Target.setAutoAttach", auto_attach(None));
        if is_new {
            drop(release(&session));
        } else {
            held.await?;
            _ = attaching.await;
        }
        Ok(())
    }

    async fn hear(&mut self, Event { method, params, session_id, .. }: &Event) {
        const HEARD: [&str; 4] = [
            "Fetch.requestPaused",
            "Target.attachedToTarget",
            "Target.detachedFromTarget",
            "ServiceWorker.workerRegistrationUpdated",
        ];
        let sessions = if HEARD.contains(&&**method) { self.frames.sessions() } else { Vec::new() };
        let Some(session) = sessions.iter().find(|own| own.id() == session_id.as_deref()) else {
            return;
        };
        let other = params["sessionId"].as_str().unwrap_or_default();
        match &**method {
            "Fetch.requestPaused" => {
                let verdict = self
                    .policy
                    .check_address(params["request"]["url"].as_str().unwrap_or_default());
                let is_allowed = verdict.is_ok();
                // A tab's main frame has the id of its target.
                if let Some(refusal) = verdict.err().filter(|_| params["frameId"] == self.target_id)
                {
                    _ = self.refused.send(refusal);
                }
                answer_request(session, params, is_allowed);
            }
            "Target.attachedToTarget" if params["targetInfo"]["type"] != "iframe" => {
                let_go(session.clone(), session.with_id(other));
            }
            "Target.attachedToTarget" => {
                _ = self.cover(session.with_id(other), params["waitingForDebugger"] == true).await;
            }
            "Target.detachedFromTarget" => {
                _ = self
                    .frames
                    .sessions
                    .lock()
                    .map(|mut all| all.retain(|own| own.id() != Some(other)));
            }
            _ => self.note_workers(&params["registrations"], &sessions),
        }
    }

    /// An allowed site keeps its own worker, unless the profile has one of another origin.
    fn note_workers(&mut self, registrations: &Value, sessions: &[Session]) {
        for registration in registrations.as_array().into_iter().flatten() {
            let scope = registration["scopeURL"].as_str().unwrap_or_default();
            if registration["isDeleted"] == true {
                self.foreign_workers.remove(scope);
            } else if scope.starts_with("http") && self.policy.check_address(scope).is_err() {
                self.foreign_workers.insert(scope.to_owned());
            }
        }
        let skips = !self.foreign_workers.is_empty();
        if std::mem::replace(&mut self.skips_workers, skips) != skips {
            sessions.iter().for_each(|session| skip_workers(session, skips));
        }
    }
}

fn skip_workers(session: &Session, skips: bool) {
    if skips {
        let no_bodies = json!({"maxTotalBufferSize": 0, "maxResourceBufferSize": 0});
        drop(session.send("Network.enable", no_bodies));
    }
    drop(session.send("Network.setBypassServiceWorker", json!({"bypass": skips})));
}
