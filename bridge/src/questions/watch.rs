//! The frames as they were before an action, their logs, and how they have changed since.

use std::collections::HashMap;
use std::sync::Arc;

use ace_core::action::Verdict;
use ace_core::action::aim::Role;
use ace_core::effects::{FrameChanges, Judgement, Log, Noise, Watch};
use ace_core::engine::{Miss, WatchId};
use ace_core::limits;
use ace_core::page::{Address, DocumentId};
use ace_core::scene::{Flag, Key, Point, Scene};
use ace_core::wire::{Action, ActionParams, ReadParams};
use futures_util::future::{join_all, try_join_all};
use serde::Deserialize;
use serde_json::json;

use crate::agent::{Argument, Handle};
use crate::gather::{FrameScene, Scenes, chooser_scene, gather};
use crate::tab::{Document, Interruption, Tab, promptly};
use crate::{lock, now_ms};

/// The log of the tab's requests goes under this number, which no document has.
const NETWORK: DocumentId = DocumentId::MAX;

pub(super) struct Watching {
    pub id: WatchId,
    /// The top frame is first.
    pub frames: Vec<Watched>,
    /// The scenes for the next comparison.
    after: Option<Scenes>,
    /// Where a mouse button is down, and which.
    pub held: Option<(Point, bool)>,
    /// The HTML drag that the browser has handed over, if one is under way.
    pub drag: super::pointer::Drag,
    /// The frames around the target hold back all presses and keys.
    pub has_shut_frames: bool,
}

pub(super) struct Watched {
    pub document: Arc<Document>,
    pub owner: Option<Address>,
    pub watch: Watch,
    /// The planned target, where it is an input that is in no scene.
    pub loose_input: Option<Key>,
    handles: HashMap<Key, Arc<Handle>>,
    /// Its log has nodes that a comparison needs, whatever the engine makes of its groups.
    has_noise: bool,
    changes: FrameChanges,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Polled {
    log: Log,
    has_noise: bool,
}

impl Watching {
    pub async fn start(tab: &Tab, id: WatchId) -> Result<Self, Interruption> {
        // A tab in the background draws no frames, which input waits for, and fires no focus events.
        drop(tab.session().send("Emulation.setFocusEmulationEnabled", json!({"enabled": true})));
        if !std::mem::replace(&mut tab.state().intercepts_choosers, true) {
            tab.renderers().iter().for_each(|renderer| renderer.intercept_file_choosers(true));
        }
        let watched = |FrameScene { document, scene, owner, .. }| Watched {
            document,
            owner,
            watch: Watch::of(Arc::new(scene)),
            loose_input: None,
            handles: HashMap::new(),
            has_noise: false,
            changes: FrameChanges::default(),
        };
        let frames = gather(tab, false).await?.frames.into_iter().map(watched).collect();
        let watching = Self {
            id,
            frames,
            after: None,
            held: None,
            drag: Default::default(),
            has_shut_frames: false,
        };
        tab.state().network.recorder.watch(now_ms(), id);
        watching.tell_frames("watch");
        Ok(watching)
    }

    fn tell_frames(&self, name: &str) {
        for frame in &self.frames {
            drop(frame.document.agent.call::<()>(name, vec![Argument::Value(self.id.into())]));
        }
    }

    /// The action's input has ended, also if it was cut short.
    pub fn rest(&mut self, tab: &Tab) {
        self.let_go(tab);
        self.tell_frames("rest");
        self.has_shut_frames = false;
        tab.state().network.recorder.acts(now_ms());
    }

    pub fn end(mut self, tab: &Tab) {
        self.let_go(tab);
        self.tell_frames("unwatch");
        tab.state().network.recorder.unwatch(self.id);
        // Between actions, a person must get their own dialog for files.
        if tab.is_a_persons() && std::mem::take(&mut tab.state().intercepts_choosers) {
            tab.renderers().iter().for_each(|renderer| renderer.intercept_file_choosers(false));
        }
    }

    pub fn place_of(&self, document: DocumentId) -> Result<usize, Interruption> {
        self.frames.iter().position(|frame| frame.document.id == document).ok_or(Interruption::Gone)
    }

    /// `None` if the node's frame is not watched.
    pub fn plan(&mut self, node: Address, role: Role, params: &ActionParams) -> Option<Verdict> {
        let frame = self.frames.iter_mut().find(|frame| frame.document.id == node.document)?;
        let chooser = lock(&frame.document.chooser)
            .filter(|chooser| chooser.key == node.key && params.action == Action::Upload);
        let verdict = frame.watch.plan(role, node.key, params);
        frame.loose_input = chooser.map(|chooser| chooser.key);
        Some(chooser.map_or(verdict, |chooser| {
            Watch::new(chooser_scene(chooser)).plan(role, node.key, params)
        }))
    }

    pub async fn poll(
        &mut self,
        tab: &Tab,
        capture: bool,
    ) -> Result<Vec<(DocumentId, Result<Log, Miss>)>, Interruption> {
        if capture {
            self.after = Some(gather(tab, false).await?);
        }
        let (id, renderers) = (self.id, tab.renderers());
        let logs = self.frames.iter_mut().map(async |frame| {
            let agent = &frame.document.agent;
            let renderer =
                renderers.iter().find(|renderer| renderer.session.id() == agent.session().id());
            let polled = match renderer {
                Some(renderer) => {
                    renderer
                        .in_time(|| {
                            agent.call::<Option<Polled>>("poll", vec![Argument::Value(id.into())])
                        })
                        .await
                }
                None => Err(Interruption::Gone),
            };
            let log = match polled {
                Ok(Some(Polled { log, has_noise })) => {
                    frame.has_noise = has_noise;
                    Ok(log)
                }
                Err(Interruption::Hung | Interruption::FrameHung) => Err(Miss::Hung),
                _ => Err(Miss::Gone),
            };
            (frame.document.id, log)
        });
        let mut logs = join_all(logs).await;
        let mut state = tab.state();
        let has_unseen_worker = !state.workers.is_empty();
        logs.push((
            NETWORK,
            Ok(Log { has_unseen_worker, ..state.network.recorder.take(now_ms(), id) }),
        ));
        Ok(logs)
    }

    pub async fn compare(
        &mut self,
        judgements: &[(DocumentId, Judgement)],
    ) -> Result<Vec<(DocumentId, FrameChanges)>, Interruption> {
        let after = self.after.take().unwrap_or_default();
        for frame in &mut self.frames {
            let Some(now) =
                after.frames.iter().find(|now| now.document.frame == frame.document.frame)
            else {
                continue;
            };
            let changes = if now.document.id == frame.document.id {
                let judgement = judgements.iter().find(|judged| judged.0 == frame.document.id);
                let judgement = judgement.map(|judged| judged.1.clone()).unwrap_or_default();
                let [restless, touched, styled] = frame.noise(self.id, &judgement.restless).await;
                let noise = Noise {
                    restless: &restless,
                    touched: &touched,
                    styled: &styled,
                    is_revised: judgement.is_revised,
                };
                frame.watch.compare(&now.scene, noise)
            } else {
                FrameChanges { mutated: true, ..FrameChanges::default() }
            };
            if changes == frame.changes || is_shown(now, &after) {
                frame.changes = changes;
            }
        }
        Ok(self.frames.iter().map(|frame| (frame.document.id, frame.changes.clone())).collect())
    }
}

impl Watched {
    /// The fields of a `Noise`, given the groups that are the page's doing.
    async fn noise(&self, watch: WatchId, restless_groups: &[u32]) -> [Vec<Key>; 3] {
        if restless_groups.is_empty() && !self.has_noise {
            return Default::default();
        }
        let arguments =
            vec![Argument::Value(watch.into()), Argument::Value(json!(restless_groups))];
        let answer = self.document.agent.call_with_nodes::<[usize; 3]>("noise", arguments);
        let (counts, keys) = promptly(async { Ok(answer.await?) }).await.unwrap_or_default();
        let mut keys = keys.into_iter();
        counts.map(|count| keys.by_ref().take(count).collect())
    }

    /// The DOM nodes for keys of the frame's scene. A key whose node has gone has none.
    pub async fn resolve(&mut self, keys: &[Key]) -> Result<Vec<Arc<Handle>>, Interruption> {
        let keys: Vec<_> = keys.iter().map(|&key| dom_key(self.watch.before(), key)).collect();
        let agent = &self.document.agent;
        let unknown = keys.iter().filter(|key| !self.handles.contains_key(key));
        let resolving = unknown.map(|&key| {
            let node = agent.resolve(key);
            promptly(async move { Ok(node.await.ok().map(|node| (key, Arc::new(node)))) })
        });
        let resolved = try_join_all(resolving).await?;
        self.handles.extend(resolved.into_iter().flatten());
        Ok(keys.iter().filter_map(|key| self.handles.get(key).cloned()).collect())
    }
}

/// A pseudo-element stands for its element, since script cannot name it.
pub(super) fn dom_key(scene: &Scene, key: Key) -> Key {
    let records = &scene.facts().records;
    let is_pseudo =
        |&node: &usize| !records[node].has(Flag::Text) && scene.tag(node).starts_with("::");
    let mut chain = std::iter::successors(scene.find(key), |node| {
        is_pseudo(node).then(|| records[*node].parent as usize)
    });
    chain.find(|node| !is_pseudo(node)).map_or(key, |node| records[node].key)
}

/// Whether the page's tree has a place for the frame.
fn is_shown<'a>(mut frame: &'a FrameScene, scenes: &'a Scenes) -> bool {
    for _ in 0..limits::DEPTH {
        let Some(owner) = frame.owner else { break };
        let Some(holder) = scenes.frames.iter().find(|holder| holder.document.id == owner.document)
        else {
            return false;
        };
        if holder.scene.tree(&ReadParams::default()).nodes().all(|node| node.id != owner.key) {
            return false;
        }
        frame = holder;
    }
    true
}
