//! The bridge's session on a tab or on a cross-site frame, and the documents that it reaches.

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ace_cdp::Session;
use ace_cdp::new_targets::{auto_attach, release};
use ace_core::limits;
use ace_core::page::DocumentId;
use ace_core::scene::Key;
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared, join_all};
use serde_json::{Value, json};
use tokio::sync::Notify;

use super::{Interruption, Tab, promptly};
use crate::agent::{self, Agent};
use crate::lock;

/// For work that a renderer has begun, such as the snapshot of a huge page.
const WORK_DEADLINE: Duration = Duration::from_secs(25);
/// For a renderer that is known to hang, and may just have been released.
const SECOND_CHANCE: Duration = Duration::from_millis(50);
const SET_UP_DEADLINE: Duration = Duration::from_secs(2);
const FOREVER: Duration = Duration::from_secs(365 * 24 * 3600);
/// Chromium's own limit on the frames of a page.
const MOST_FRAMES: usize = 1_000;
const AGENTS_AT_ONCE: usize = 16;

type Ping = Shared<BoxFuture<'static, ()>>;

pub(crate) struct Renderer {
    pub session: Session,
    /// Also the id of its topmost frame.
    pub target_id: String,
    /// The session whose documents hold that frame's element.
    pub holder: Option<Session>,
    /// Ends once the renderer has run the commands that set the session up.
    set_up: Ping,
    released: Arc<Notify>,
    /// A ping that ran out of time.
    unanswered: Mutex<Option<Ping>>,
}

/// One document of one frame.
pub(crate) struct Document {
    pub id: DocumentId,
    pub frame: String,
    loader: String,
    pub agent: Agent,
    /// The fields that have been secret at some read.
    pub secrets: Mutex<HashSet<Key>>,
    /// The file input that last asked for a chooser.
    pub chooser: Mutex<Option<Chooser>>,
    /// How often `document.open()` has run, and when last.
    pub reopened: Mutex<(u32, Option<Instant>)>,
    /// A call awaits its next change.
    pub is_listening: AtomicBool,
}

#[derive(Clone, Copy)]
pub(crate) struct Chooser {
    pub key: Key,
    pub takes_several: bool,
}

fn ping(session: &Session) -> Ping {
    // An empty group: the cheapest command that waits for its turn.
    let group = json!({"objectGroup": agent::WORLD});
    session.send("Runtime.releaseObjectGroup", group).map(drop).boxed().shared()
}

/// Only the events are wanted, so the browser need keep no bodies.
pub(super) fn network_events() -> Value {
    json!({"maxTotalBufferSize": 1, "maxResourceBufferSize": 1, "maxPostDataSize": 1})
}

impl Renderer {
    pub(super) fn start(session: Session, target_id: &str, holder: Option<Session>) -> Arc<Self> {
        let script =
            json!({"source": *agent::SOURCE, "worldName": agent::WORLD, "runImmediately": true});
        let reporter = json!({"source": *agent::REPORTER, "runImmediately": true});
        for (method, params) in [
            ("Inspector.enable", json!({})),
            ("Page.enable", json!({})),
            ("Network.enable", network_events()),
            ("Page.addScriptToEvaluateOnNewDocument", script),
            ("Page.addScriptToEvaluateOnNewDocument", reporter),
            ("Target.setAutoAttach", auto_attach(None)),
        ] {
            drop(session.send(method, params));
        }
        let set_up = ping(&session.with_deadline(SET_UP_DEADLINE));
        let session = session.with_deadline(WORK_DEADLINE);
        Arc::new(Self {
            session,
            target_id: target_id.to_owned(),
            holder,
            set_up,
            released: Arc::default(),
            unanswered: Mutex::default(),
        })
    }

    /// A navigation that began before then would hold the set-up back until its scripts had run.
    pub async fn is_set_up(&self) {
        self.set_up.clone().await;
    }

    /// Ends when the renderer's main thread has come to it, behind all that was sent before.
    pub fn ping(&self) -> Ping {
        ping(&self.session.with_deadline(FOREVER))
    }

    /// Lets a new target, which waits for the bridge, go on.
    pub fn release(&self) {
        let (answer, released) = (release(&self.session), self.released.clone());
        tokio::spawn(answer.map(move |_| released.notify_one()));
    }

    /// For one caller.
    pub async fn is_released(&self) {
        self.released.notified().await;
    }

    pub fn pause_and_resume(&self) {
        drop(self.session.send("Page.waitForDebugger", json!({})));
        self.release();
    }

    /// Whether its script yields in time. The ping is sent at once; the time counts from the
    /// first poll. One that has already had its time is not given it again.
    pub fn yields(&self) -> impl Future<Output = Result<(), Interruption>> + use<'_> {
        let (ping, patience) = match self.overdue() {
            Some(ping) => (ping, SECOND_CHANCE),
            None => (self.ping(), self.patience()),
        };
        async move {
            let is_late = tokio::time::timeout(patience, ping.clone()).await.is_err();
            *lock(&self.unanswered) = is_late.then_some(ping);
            if is_late { Err(Interruption::Hung) } else { Ok(()) }
        }
    }

    /// A brief call, which is made only if the script yields, and is given as long as `yields` would.
    pub async fn in_time<T, F: Future<Output = Result<T, agent::Failure>>>(
        &self,
        call: impl FnOnce() -> F,
    ) -> Result<T, Interruption> {
        if self.is_hung() {
            self.yields().await?;
        }
        let answer = tokio::time::timeout(self.patience(), call()).await;
        Ok(answer.map_err(|_| Interruption::Hung).inspect_err(|_| self.hangs())??)
    }

    fn patience(&self) -> Duration {
        Duration::from_millis(
            if self.holder.is_none() { limits::HUNG_MS } else { limits::FRAME_MS }.into(),
        )
    }

    /// Notes that the script has not yielded for as long as it may.
    pub fn hangs(&self) {
        let ping = self.overdue().unwrap_or_else(|| self.ping());
        *lock(&self.unanswered) = Some(ping);
    }

    pub fn is_hung(&self) -> bool {
        self.overdue().is_some()
    }

    fn overdue(&self) -> Option<Ping> {
        lock(&self.unanswered).clone().filter(|ping| ping.clone().now_or_never().is_none())
    }

    /// Ends the script that is running, which would keep a navigation from ever committing.
    pub fn end_script(&self) {
        drop(self.session.send("Runtime.terminateExecution", json!({})));
    }

    /// The documents of its frames, the topmost first. A frame between documents is left out.
    pub async fn documents(&self, tab: &Tab) -> Result<Vec<Arc<Document>>, Interruption> {
        let (yields, tree) = (self.yields(), self.session.send("Page.getFrameTree", json!({})));
        yields.await?;
        let tree = promptly(async { Ok(tree.await?) }).await?;
        let mut branches = vec![&tree["frameTree"]];
        let mut frames = Vec::new();
        while let Some(branch) = branches.pop().filter(|_| frames.len() < MOST_FRAMES) {
            frames.push(promptly(self.document(tab, &branch["frame"])));
            branches.extend(branch["childFrames"].as_array().into_iter().flatten().rev());
        }
        let mut documents = Vec::new();
        // A few at a time, so that none waits so long for the others as to look hung.
        while !frames.is_empty() {
            for document in join_all(frames.drain(..frames.len().min(AGENTS_AT_ONCE))).await {
                match document {
                    Ok(document) => documents.push(document),
                    Err(Interruption::Failed(_)) if !documents.is_empty() => {}
                    Err(interruption) => return Err(interruption),
                }
            }
        }
        Ok(documents)
    }

    async fn document(&self, tab: &Tab, frame: &Value) -> Result<Arc<Document>, Interruption> {
        let text = |name: &str| frame[name].as_str().map(str::to_owned);
        let (id, loader) = (text("id").unwrap_or_default(), text("loaderId").unwrap_or_default());
        let is_same = |known: &&Arc<Document>| {
            known.loader == loader && known.agent.session().id() == self.session.id()
        };
        if let Some(known) = tab.state().documents.get(&id).filter(is_same) {
            return Ok(known.clone());
        }
        let agent = Agent::start(&self.session, &id).await?;
        let mut state = tab.state();
        state.drop_documents(|document| document.frame == id);
        let document = Arc::new(Document {
            id: state.new_document_id(),
            frame: id.clone(),
            loader,
            agent,
            secrets: Mutex::default(),
            chooser: Mutex::default(),
            reopened: Mutex::default(),
            is_listening: AtomicBool::default(),
        });
        state.documents.insert(id, document.clone());
        Ok(document)
    }
}

impl Tab {
    /// The top frame's document, if no other frame is known.
    pub fn only_document(&self) -> Option<Arc<Document>> {
        let state = self.state();
        let is_alone = state.documents.len() == 1 && state.frame_renderers.is_empty();
        state.documents.get(&self.target_id).filter(|_| is_alone).cloned()
    }
    /// Every renderer with its documents, the top frame's first. One that does not answer has none.
    pub async fn documents(
        &self,
    ) -> Result<Vec<(Arc<Renderer>, Vec<Arc<Document>>)>, Interruption> {
        let top = self.top.documents(self).await?;
        let others = self.renderers().into_iter().skip(1).map(async |renderer| {
            let documents = renderer.documents(self).await.unwrap_or_default();
            (renderer, documents)
        });
        Ok(std::iter::once((self.top.clone(), top)).chain(join_all(others).await).collect())
    }

    /// Passes on the outcome of a call to a document's agent. If the browser knows the agent no
    /// more, the document was replaced without an event, as a `javascript:` address does it.
    pub fn checked<T>(
        &self,
        document: &Document,
        outcome: Result<T, agent::Failure>,
    ) -> Result<T, Interruption> {
        if let Err(agent::Failure::Browser(ace_cdp::Error::Cdp { .. })) = outcome {
            self.state().drop_documents(|known| known.id == document.id);
        }
        Ok(outcome?)
    }
}
