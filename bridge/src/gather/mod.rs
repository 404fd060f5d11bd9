//! Gathers the core's scene of each frame: a DOM snapshot, completed by the agent.

mod dom;
mod facts;
mod geometry;
mod measure;
mod paint;
mod snapshot;
mod style;

use std::collections::HashMap;
use std::sync::Arc;

use ace_cdp::Error;
use ace_core::capture::Capture;
use ace_core::page::Address;
use ace_core::scene::{Attribute, Caret, Facts, Flag, Key, Record, Scene};
use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::json;

use crate::agent::Failure;
use crate::lock;
use crate::tab::{Chooser, Document, Interruption, Renderer, Tab};
use dom::Dom;
use snapshot::Snapshot;

/// Each snapshot lays out one more level of deferred content.
const MOST_SNAPSHOTS: usize = 3;

/// One frame at one moment.
pub(crate) struct FrameScene {
    pub document: Arc<Document>,
    pub scene: Capture,
    /// The element that holds it.
    pub owner: Option<Address>,
    pub url: String,
    pub title: String,
}

/// A page at one moment.
#[derive(Default)]
pub(crate) struct Scenes {
    /// The top frame is first.
    pub frames: Vec<FrameScene>,
    /// The cross-site frames that did not answer: their elements and targets.
    pub silent: Vec<(Address, String)>,
}

/// Whether a renderer has only the documents that were gathered from it.
enum Extent {
    Whole,
    Part,
}

#[derive(Deserialize)]
struct Listeners {
    listeners: Vec<Listener>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listener {
    #[serde(rename = "type")]
    event: String,
    backend_node_id: Option<Key>,
}

impl Listener {
    fn flag(&self) -> Option<Flag> {
        match &*self.event {
            "click" | "mousedown" | "mouseup" | "pointerdown" | "pointerup" => Some(Flag::Listener),
            "wheel" | "mousewheel" => Some(Flag::WheelListener),
            "drop" => Some(Flag::DropListener),
            _ => None,
        }
    }
}

/// `links` adds each link's absolute address.
pub(crate) async fn gather(tab: &Tab, links: bool) -> Result<Scenes, Interruption> {
    // Most pages have one frame, and then listing the frames first would only cost a round trip.
    if let Some(document) = tab.only_document() {
        match gather_renderer(tab, &tab.top, &[document], links).await {
            Ok((frames, Extent::Whole)) if tab.only_document().is_some() => {
                return Ok(Scenes { frames, silent: Vec::new() }.noting_title(tab));
            }
            Err(late @ Interruption::Failed(Failure::Browser(Error::Timeout { .. }))) => {
                return Err(late);
            }
            Ok(_) | Err(Interruption::Failed(_)) => {}
            Err(interruption) => return Err(interruption),
        }
    }
    let renderers = tab.documents().await?;
    let parts = renderers.iter().map(async |(renderer, documents)| {
        let owner = renderer.holder.as_ref().map(|holder| {
            holder.with_deadline(std::time::Duration::from_millis(ace_core::limits::HUNG_MS.into()))
        });
        let is_held = |holder: &ace_cdp::Session| {
            renderers.iter().any(|(other, documents)| {
                other.session.id() == holder.id() && !documents.is_empty()
            })
        };
        let owner = owner
            .filter(is_held)
            .map(|holder| holder.send("DOM.getFrameOwner", json!({"frameId": renderer.target_id})));
        let frames =
            gather_renderer(tab, renderer, documents, links).await.map(|(frames, _)| frames);
        let owner = match owner {
            Some(owner) => owner.await.ok().and_then(|owner| owner["backendNodeId"].as_u64()),
            None => None,
        };
        (frames, owner.map(|key| key as Key))
    });
    let mut parts = join_all(parts).await.into_iter().zip(&renderers);

    let mut scenes = Scenes::default();
    if let Some(((top, _), _)) = parts.next() {
        scenes.frames = top?;
    }
    // A frame's renderer was attached after that of the frame which holds it.
    for ((frames, owner), (renderer, _)) in parts {
        let Some(owner) = owner.and_then(|key| scenes.locate(renderer, key)) else { continue };
        match frames.unwrap_or_default() {
            frames if frames.is_empty() => scenes.silent.push((owner, renderer.target_id.clone())),
            mut frames => {
                frames[0].owner = Some(owner);
                scenes.frames.append(&mut frames);
            }
        }
    }
    Ok(scenes.noting_title(tab))
}

impl Scenes {
    fn noting_title(self, tab: &Tab) -> Self {
        if let Some(top) = self.frames.first() {
            tab.state().title.clone_from(&top.title);
        }
        self
    }

    /// The element that holds a renderer's topmost frame. A key is unique only within a process.
    fn locate(&self, renderer: &Renderer, key: Key) -> Option<Address> {
        let holder = renderer.holder.as_ref()?.id();
        let mut frames =
            self.frames.iter().filter(|frame| frame.document.agent.session().id() == holder);
        let frame = frames
            .find(|frame| frame.scene.facts().records.iter().any(|record| record.key == key))?;
        Some(Address { document: frame.document.id, key })
    }
}

/// The scenes of one renderer's frames, the topmost first.
async fn gather_renderer(
    tab: &Tab,
    renderer: &Renderer,
    documents: &[Arc<Document>],
    links: bool,
) -> Result<(Vec<FrameScene>, Extent), Interruption> {
    let Some(top) = documents.first() else { return Ok((Vec::new(), Extent::Part)) };
    let mut snapshots_left = MOST_SNAPSHOTS;
    loop {
        let yields = renderer.yields();
        let serials: Vec<_> = documents
            .iter()
            .map(|document| document.agent.call::<(u64, Caret)>("begin", vec![]))
            .collect();
        let snapshot =
            renderer.session.call::<Snapshot, _>("DOMSnapshot.captureSnapshot", snapshot::params());
        let everywhere = json!({"objectId": top.agent.top_document, "depth": -1, "pierce": true});
        let listeners =
            renderer.session.call::<Listeners, _>("DOMDebugger.getEventListeners", everywhere);
        yields.await?;
        let (serials, snapshot) = (join_all(serials).await, snapshot.await?);

        let doms: HashMap<_, _> = (snapshot.documents.iter())
            .filter_map(|one| {
                Some((snapshot.strings.get(one.frame_id), Dom::new(one, &snapshot.strings)?))
            })
            .collect();
        let measured = documents.iter().zip(serials).map(async |(document, serial)| {
            let (serial, caret) = tab.checked(document, serial)?;
            let dom = doms
                .get(&*document.frame)
                .ok_or_else(|| Failure::Script("the snapshot lacks the document".into()))?;
            let measures =
                tab.checked(document, measure::measure(&document.agent, dom, serial).await)?;
            Ok::<_, Interruption>((document, dom, measures, caret))
        });
        // The renderer lists the listeners first, and that time is not the page's.
        let yields = renderer.yields();
        let listed = async {
            let listeners = listeners.await;
            yields.await.map(|()| listeners)
        };
        let measured = join_all(measured);
        let (measured, listeners) = tokio::try_join!(async { Ok(measured.await) }, listed)?;
        let mut measured = measured.into_iter();
        let measured: Vec<_> =
            measured.next().transpose()?.into_iter().chain(measured.flatten()).collect();

        snapshots_left -= 1;
        if snapshots_left > 0 && measured.iter().any(|(_, _, measures, _)| measures.found_deferred)
        {
            continue;
        }
        let mut listening: HashMap<Key, u64> = HashMap::new();
        for listener in listeners?.listeners {
            if let (Some(key), Some(flag)) = (listener.backend_node_id, listener.flag()) {
                *listening.entry(key).or_default() |= flag.repr;
            }
        }
        let mut owners = HashMap::new();
        for (document, dom, ..) in &measured {
            for (node, inner) in dom
                .document
                .nodes
                .content_document_index
                .iter()
                .filter(|&(node, _)| node < dom.len())
            {
                let frame = snapshot
                    .documents
                    .get(inner as usize)
                    .map(|inner| snapshot.strings.get(inner.frame_id));
                owners.extend(
                    frame.map(|frame| {
                        (frame, Address { document: document.id, key: dom.key(node) })
                    }),
                );
            }
        }
        let frames = measured.iter().map(|(document, dom, measures, caret)| {
            let mut facts =
                facts::Builder::new(dom, measures, &mut lock(&document.secrets), links).build();
            facts.caret = *caret;
            for record in facts.records.iter_mut().filter(|record| !record.has(Flag::Text)) {
                record.flags |= listening.get(&record.key).unwrap_or(&0);
            }
            FrameScene {
                document: Arc::clone(document),
                scene: Scene::new(facts).into(),
                owner: owners.get(&*document.frame).copied(),
                url: snapshot.strings.get(dom.document.url).to_owned(),
                title: snapshot.strings.get(dom.document.title).to_owned(),
            }
        });
        let is_whole = snapshot.documents.len() == measured.len();
        return Ok((frames.collect(), if is_whole { Extent::Whole } else { Extent::Part }));
    }
}

/// A scene of just the input that asked for a file. Pages often make one and never attach it.
pub(crate) fn chooser_scene(Chooser { key, takes_several }: Chooser) -> Scene {
    let mut facts = Facts::default();
    let input = Record { key, tag: facts.store("input"), ..Record::default() };
    facts.records = vec![Record::default(), input];
    for (name, value) in
        [("type", "file")].into_iter().chain(takes_several.then_some(("multiple", "")))
    {
        let attribute = Attribute { name: facts.store(name), value: facts.store(value) };
        facts.attributes.push(attribute);
    }
    Scene::new(facts)
}
