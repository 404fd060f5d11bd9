//! Guarding the tabs that the agent's pages open, whose first request leaves before anyone can attach.
//! Other clients' tabs are let through.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;

use super::{Guard, Refusals, answer_request, hold_documents};
use crate::cdp::Events;
use crate::context::Context;
use crate::{Error, Policy, Result};

/// How long after a press with a held key a tab without an opener is taken to be its doing.
const TAB_DELAY: Duration = Duration::from_secs(3);

#[derive(Debug)]
pub(crate) struct Warden {
    refusals: Refusals,
    latest_chord: watch::Sender<Option<Instant>>,
    _task: JoinSet<()>,
}

impl Warden {
    pub async fn start(policy: &Policy, context: &Context) -> Result<Self> {
        let (refused, refusals) = mpsc::unbounded_channel();
        let ((latest_chord, chords), mut task) = (watch::channel(None), JoinSet::new());
        if policy.limits_origins() {
            let (policy, context, root) = (policy.clone(), context.clone(), &context.session);
            task.spawn(
                Rounds { policy, context, chords, guards: HashMap::new(), refused }
                    .run(root.events()),
            );
            hold_documents(root).await?;
            root.send(
                "Target.setDiscoverTargets",
                json!({"discover": true, "filter": [{"type": "page"}]}),
            )
            .await?;
        }
        Ok(Self { refusals: Refusals(refusals.into()), latest_chord, _task: task })
    }

    /// A link that is pressed with a held key opens a tab that names no opener.
    pub fn expect_tab(&self) {
        self.latest_chord.send_replace(Some(Instant::now()));
    }

    /// Why a new tab was last kept from loading, if one was since this was last asked.
    pub async fn take_refusal(&self) -> Option<Error> {
        self.refusals.take_last().await
    }
}

struct Rounds {
    policy: Policy,
    context: Context,
    chords: watch::Receiver<Option<Instant>>,
    /// By target id.
    guards: HashMap<String, Guard>,
    refused: mpsc::UnboundedSender<Error>,
}

impl Rounds {
    async fn run(mut self, mut events: Events) {
        while let Some(event) = events.next().await {
            let (params, tab) = (&event.params, &event.params["targetInfo"]);
            match &*event.method {
                _ if event.session_id.is_some() => {}
                "Fetch.requestPaused" => self.judge(params).await,
                "Target.targetCreated" => self.meet(tab).await,
                "Target.targetInfoChanged" => self.check(tab),
                "Target.targetDestroyed" => _ = self.guards.remove(text(&params["targetId"])),
                _ => {}
            }
        }
    }

    async fn meet(&mut self, tab: &Value) {
        let id = text(&tab["targetId"]);
        let is_expected = self.chords.borrow().is_some_and(|at| at.elapsed() < TAB_DELAY)
            && tab["openerId"].is_null()
            && tab["url"] != "about:blank"
            && self.context.holds(id).await == Some(true);
        if !is_expected && !self.context.tabs.has(text(&tab["openerId"])) {
            return;
        }
        self.context.tabs.add(id);
        let root = &self.context.session;
        if let Ok(session) = root.attach(id).await
            && let Ok(guard) = Guard::start(&self.policy, root, &session, id, false).await
        {
            self.guards.insert(id.to_owned(), guard);
        }
        self.check(tab);
    }

    /// A new tab for another origin has no use, and a service worker may have answered it.
    fn check(&self, tab: &Value) {
        let (id, url) = (text(&tab["targetId"]), text(&tab["url"]));
        if self.guards.contains_key(id)
            && url.starts_with("http")
            && let Err(refusal) = self.policy.check_address(url)
        {
            _ = self.refused.send(refusal);
            drop(self.context.session.send("Target.closeTarget", json!({"targetId": id})));
        }
    }

    async fn judge(&self, paused: &Value) {
        let frame = text(&paused["frameId"]);
        let is_allowed = match self.policy.check_address(text(&paused["request"]["url"])) {
            Ok(()) => true,
            Err(refusal) if self.context.tabs.has(frame) => {
                _ = self.refused.send(refusal);
                false
            }
            // A page may put a frame into its new tab before that is guarded.
            Err(_) => self.context.drives(frame).await != Some(true),
        };
        answer_request(&self.context.session, paused, is_allowed);
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
