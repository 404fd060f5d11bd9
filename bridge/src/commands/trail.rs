//! The frames as they were before the latest action, and how they have changed since.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use ace_core::effects::{self, FrameChanges, Noise, Progress, Watch};
use ace_core::limits;
use ace_core::page::{Address, DocumentId};
use ace_core::scene::Key;
use ace_core::tree::FrameTree;
use ace_core::wire::{Action, ReadParams};
use futures_util::future::join_all;
use serde_json::json;

use super::log::Log;
use crate::agent::Argument;
use crate::gather::{FrameScene, Scenes, gather};
use crate::ms_since;
use crate::tab::{Document, Interruption, Tab, promptly};

/// While the page keeps changing, it is compared this often, so that a toast is seen before it goes.
const COMPARISON_PAUSE: Duration = Duration::from_millis(80);
/// How long a download that the page has asked for may take to begin.
const DOWNLOAD_MS: f64 = 5_000.0;

pub(crate) struct Trail {
    frames: Vec<Watched>,
    /// Tells the task that follows an action when another has taken over.
    pub(super) serial: u64,
    pub(super) action: Action,
    /// When the latest comparison began, and how long it took.
    compared: Option<(Instant, Duration)>,
    has_compared: bool,
    /// Something has happened since the latest comparison.
    is_outdated: bool,
    awaits_timer: bool,
}

/// A client is waiting for the effects.
#[derive(Clone, Copy)]
pub(super) struct Demand {
    /// An older comparison does not do, since not every change is noticed.
    pub fresh_since: Instant,
    /// It waits no longer.
    pub is_last: bool,
}

pub(super) struct Watched {
    pub document: Arc<Document>,
    pub owner: Option<Address>,
    pub watch: Watch,
    changes: FrameChanges,
    /// Places in the agent's log of the elements that the page changes by itself.
    restless: Vec<usize>,
    /// The page changed between the scene and the action.
    has_early_changes: bool,
    /// The latest change by anything else, on the agent's clock.
    changed_at: f64,
    is_gone: bool,
}

impl Trail {
    pub(super) fn new(scenes: Scenes) -> Self {
        let watched = |FrameScene { document, scene, owner, .. }| Watched {
            document,
            owner,
            watch: Watch::new(scene),
            changes: FrameChanges::default(),
            restless: Vec::new(),
            has_early_changes: false,
            changed_at: 0.0,
            is_gone: false,
        };
        let frames = scenes.frames.into_iter().map(watched).collect();
        Self {
            frames,
            serial: 0,
            action: Action::Other,
            compared: None,
            has_compared: false,
            is_outdated: true,
            awaits_timer: false,
        }
    }

    pub(super) fn frame(&self, document: DocumentId) -> Option<&Watched> {
        self.frames.iter().find(|frame| frame.document.id == document)
    }

    pub(super) fn watch(&mut self, document: DocumentId) -> Option<&mut Watch> {
        self.frames
            .iter_mut()
            .find(|frame| frame.document.id == document)
            .map(|frame| &mut frame.watch)
    }

    /// The top frame's document node.
    pub(super) fn root(&self) -> Option<Address> {
        let top = self.frames.first()?;
        Some(Address {
            document: top.document.id,
            key: top.watch.before().facts().records.first()?.key,
        })
    }

    /// Starts each frame's log.
    pub(super) fn arm(&self) {
        for frame in &self.frames {
            drop(
                frame.document.agent.call::<()>(
                    "arm",
                    [effects::AFTERMATH_MS, limits::SHORT_TIMER_MS]
                        .map(|ms| Argument::Value(ms.into()))
                        .into(),
                ),
            );
        }
    }

    /// The input has been delivered. Gives the new serial.
    pub(super) fn dispatched(&mut self, action: Action) -> u64 {
        static LAST_SERIAL: AtomicU64 = AtomicU64::new(0);
        for frame in &self.frames {
            drop(frame.document.agent.call::<()>("dispatched", vec![]));
        }
        (self.serial, self.action, self.compared) =
            (LAST_SERIAL.fetch_add(1, Ordering::Relaxed) + 1, action, None);
        self.serial
    }

    /// Whether nothing that the action caused can have been reported yet.
    pub(super) fn was_interrupted(&self) -> bool {
        !self.has_compared
    }

    pub(super) fn changes(&self) -> Vec<(DocumentId, FrameChanges)> {
        self.frames.iter().map(|frame| (frame.document.id, frame.changes.clone())).collect()
    }

    /// Looks at how far the action has got, and compares if that is due. Tells whether it has
    /// settled.
    pub(super) async fn advance(
        &mut self,
        tab: &Tab,
        demand: Option<Demand>,
    ) -> Result<bool, Interruption> {
        let logs = self.logs(tab).await?;
        let (cause, is_waiting, has_requested, downloads) = {
            let state = tab.state();
            let is_waiting =
                state.requests.action_is_waiting() || state.is_leaving() || state.awaits_window();
            (
                state.requests.action_cause(),
                is_waiting,
                state.requests.action_has_requested(),
                state.downloads,
            )
        };
        let since_cause_ms = ms_since(cause);
        let mut progress = Progress {
            is_pending: is_waiting,
            is_drawing: false,
            since_cause_ms,
            since_change_ms: since_cause_ms,
        };
        let (mut may_have_timer, mut has_news) = (false, false);
        for (frame, log) in self.frames.iter_mut().zip(logs) {
            let Some(log) = log else {
                has_news |= !std::mem::replace(&mut frame.is_gone, true);
                continue;
            };
            // Reading a file is a cause that leaves no trace.
            let has_cause = has_requested || self.action == Action::Upload;
            let (restless, own): (Vec<_>, Vec<_>) = (0..log.entries.len())
                .partition(|&place| log.entries[place].is_restless(&log, has_cause));
            let changed_at = own
                .iter()
                .map(|&place| log.entries[place].changed_at)
                .fold(log.changed_at, f64::max);
            has_news |= changed_at > frame.changed_at;
            (frame.restless, frame.changed_at) = (restless, changed_at);
            frame.has_early_changes = log.has_early_changes;

            let is_animating = log
                .shortest_animation
                .is_some_and(|length| effects::awaits(length, since_cause_ms));
            progress.since_change_ms = progress.since_change_ms.min(log.now - changed_at);
            progress.is_drawing |= log.is_drawing || is_animating;
            progress.is_pending |= log.downloads > downloads && since_cause_ms < DOWNLOAD_MS;
            may_have_timer |= log
                .timer_set_at
                .is_some_and(|set_at| effects::awaits(0.0, since_cause_ms - (log.now - set_at)));
        }

        let is_quiet = progress.is_settled();
        let is_stale = |began: Instant| {
            began < cause || demand.is_some_and(|demand| began < demand.fresh_since)
        };
        self.is_outdated |= has_news
            || progress.is_drawing
            || self.compared.is_none_or(|(began, _)| is_stale(began));
        let (last, cost) = self.compared.unwrap_or((cause, Duration::ZERO));
        let is_due = is_quiet
            || demand.is_some_and(|demand| demand.is_last)
            || last.elapsed() > COMPARISON_PAUSE.max(4 * cost);
        // A timer may have set a value or a style sheet, which no observer reports.
        let timer_has_passed = std::mem::replace(&mut self.awaits_timer, false) && !may_have_timer;
        if self.is_outdated && is_due || timer_has_passed {
            let began = Instant::now();
            self.compare(tab, &gather(tab, false).await?).await;
            self.compared = Some((began, began.elapsed()));
            self.is_outdated = progress.is_drawing;
        }
        // Only that a timer was set is known, not for how long, so it is awaited only for want of news.
        self.awaits_timer = may_have_timer && !self.has_changed(tab);
        let state = tab.state();
        Ok(is_quiet
            && !self.awaits_timer
            && !state.is_leaving()
            && !state.requests.action_is_waiting())
    }

    /// `None` for a frame that does not answer.
    async fn logs(&self, tab: &Tab) -> Result<Vec<Option<Log>>, Interruption> {
        let renderers = tab.renderers();
        let mut answering = join_all(renderers.iter().map(|renderer| renderer.yields())).await;
        answering.first_mut().map_or(Ok(()), |top| std::mem::replace(top, Ok(())))?;
        let answers = |frame: &Watched| {
            let session = frame.document.agent.session().id();
            renderers
                .iter()
                .zip(&answering)
                .any(|(renderer, answer)| renderer.session.id() == session && answer.is_ok())
        };
        let awaits_request = tab.state().requests.action_is_waiting();
        let logs = self.frames.iter().map(async |frame| {
            let log = (!frame.is_gone && answers(frame)).then(|| {
                frame.document.agent.call("progress", vec![Argument::Value(awaits_request.into())])
            })?;
            promptly(async { Ok(log.await?) }).await.ok()
        });
        Ok(join_all(logs).await)
    }

    fn has_changed(&self, tab: &Tab) -> bool {
        let shows = |changes: &FrameChanges| {
            changes.mutated
                || !changes.values.is_empty()
                || changes.focus_moved && self.action == Action::Focus
                || changes.scrolled && self.action == Action::Scroll
        };
        self.frames.iter().any(|frame| shows(&frame.changes))
            || tab.state().open_action().is_some_and(|observed| {
                observed.observation.has_events() || !observed.choosers.is_empty()
            })
    }

    pub(super) async fn compare(&mut self, tab: &Tab, after: &Scenes) {
        self.has_compared = true;
        for frame in &mut self.frames {
            let Some(now) =
                after.frames.iter().find(|now| now.document.frame == frame.document.frame)
            else {
                continue;
            };
            if now.document.id != frame.document.id {
                if is_shown(now, after) {
                    tab.state().observe(|observation| observation.frame_navigated());
                }
                continue;
            }
            let (restless, touched) = frame.noise().await;
            let changes =
                frame.watch.compare(&now.scene, Noise { restless: &restless, touched: &touched });
            if changes == frame.changes || is_shown(now, after) {
                frame.changes = changes;
            }
        }
    }
}

impl Watched {
    /// The restless nodes, and the touched ones.
    async fn noise(&self) -> (Vec<Key>, Vec<Key>) {
        if self.restless.is_empty() && !self.has_early_changes {
            return Default::default();
        }
        let answer = self
            .document
            .agent
            .call_with_nodes::<usize>("noise", vec![Argument::Value(json!(self.restless))]);
        let (count, mut restless) = promptly(async { Ok(answer.await?) }).await.unwrap_or_default();
        let touched = restless.split_off(count.min(restless.len()));
        (restless, touched)
    }
}

/// Whether the page's tree has a place for the frame.
fn is_shown<'a>(mut frame: &'a FrameScene, scenes: &'a Scenes) -> bool {
    for _ in 0..limits::DEPTH {
        let Some(owner) = frame.owner else { break };
        let Some(holder) = scenes.frames.iter().find(|holder| holder.document.id == owner.document)
        else {
            return false;
        };
        if FrameTree::of(&holder.scene, &ReadParams::default()).root.find(owner.key).is_none() {
            return false;
        }
        frame = holder;
    }
    true
}
