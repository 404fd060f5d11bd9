//! Finds a point at which the pointer reaches a node, through any frames around it.

use std::time::Duration;

use ace_core::action::aim::{self, Aim};
use ace_core::page::{DocumentId, refusal};
use ace_core::scene::{Flag, Key, Rect, Scene};
use serde_json::json;

use super::steps::Stop;
use super::trail::{Trail, Watched};
use crate::agent::{Agent, Argument, Handle};
use crate::tab::promptly;

/// A frame that is never drawn must not hold an action up.
const DRAWING_DEADLINE: Duration = Duration::from_millis(250);
/// Bars are at the edges, so the centre comes first.
const ALIGNMENTS: [&str; 3] = ["center", "start", "end"];

type Point = [f32; 2];

/// One place, in the viewport of the node's frame and in that of the page.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Spot {
    pub in_frame: Point,
    pub in_page: Point,
}

pub(super) struct Aimer<'a> {
    trail: &'a Trail,
    frame: &'a Watched,
    aim: &'a Aim,
    /// What took the pointer instead, at the likeliest point of the latest try.
    cover: Vec<Key>,
    pub has_scrolled: bool,
}

impl<'a> Aimer<'a> {
    pub fn new(trail: &'a Trail, document: DocumentId, aim: &'a Aim) -> Result<Self, Stop> {
        let frame = trail.frame(document).ok_or_else(refusal::stale)?;
        Ok(Self { trail, frame, aim, cover: Vec::new(), has_scrolled: false })
    }

    fn agent(&self) -> &'a Agent {
        &self.frame.document.agent
    }

    pub async fn find_in_view(&mut self) -> Result<Option<Spot>, Stop> {
        for &key in &self.aim.surfaces {
            if let Some(spot) = self.try_surface(&resolve(self.frame, key).await?.1).await? {
                return Ok(Some(spot));
            }
        }
        Ok(None)
    }

    /// Scrolls only if no point is exposed as things are.
    pub async fn find(&mut self) -> Result<Spot, Stop> {
        if let Some(spot) = self.find_in_view().await? {
            return Ok(spot);
        }
        self.has_scrolled = true;
        for alignment in std::iter::once(None).chain(ALIGNMENTS.map(Some)) {
            for &key in &self.aim.surfaces {
                let (key, node) = &resolve(self.frame, key).await?;
                match alignment {
                    None => reveal(self.agent(), *key).await?,
                    Some(to) => {
                        ask(
                            self.agent(),
                            "scrollTo",
                            vec![Argument::Value(to.into()), Argument::of(node)],
                        )
                        .await?
                    }
                }
                self.await_drawing().await;
                if let Some(spot) = self.try_surface(node).await? {
                    return Ok(spot);
                }
            }
        }
        Err(self.refusal())
    }

    /// Scroll handlers run, and the browser learns where cross-site frames are, with the next frame.
    pub async fn await_drawing(&self) {
        let mut frame = self.frame;
        drawn(&frame.document.agent).await;
        while let Some(holder) = frame.owner.and_then(|owner| self.trail.frame(owner.document)) {
            frame = holder;
        }
        if self.frame.owner.is_some() {
            drawn(&frame.document.agent).await;
        }
    }

    /// Whether the pointer, now at the spot, is on the node. Hovering may have changed the page.
    pub async fn confirms(&mut self, spot: Spot) -> Result<bool, Stop> {
        let point = vec![Argument::Value(json!(spot.in_frame))];
        let has_arrived =
            self.frame.owner.is_none() || ask(self.agent(), "isHovered", point).await?;
        Ok(has_arrived && self.try_points(&[spot.in_frame]).await? == Some(spot))
    }

    pub fn refusal(&self) -> Stop {
        self.frame.watch.obscured_by(&self.cover).into()
    }

    async fn try_surface(&mut self, node: &Handle) -> Result<Option<Spot>, Stop> {
        let boxes: Vec<[f32; 4]> = ask(self.agent(), "boxes", vec![Argument::of(node)]).await?;
        let boxes: Vec<_> = boxes
            .into_iter()
            .map(|[left, top, right, bottom]| Rect { left, top, right, bottom })
            .collect();
        let Some((&viewport, boxes)) = boxes.split_first() else { return Ok(None) };
        let points: Vec<_> =
            aim::points(boxes, viewport).into_iter().map(|point| [point.x, point.y]).collect();
        let Some((likeliest, others)) = points.split_first() else { return Ok(None) };
        if let Some(spot) = self.try_points(&[*likeliest]).await? {
            return Ok(Some(spot));
        }
        let cover = std::mem::take(&mut self.cover);
        let spot = self.try_points(others).await?;
        self.cover = cover;
        Ok(spot)
    }

    async fn try_points(&mut self, points: &[Point]) -> Result<Option<Spot>, Stop> {
        let hits = self.agent().call_with_nodes("hits", vec![Argument::Value(json!(points))]);
        let (places, keys): (Vec<Option<usize>>, _) = promptly(async { Ok(hits.await?) }).await?;
        let scene = self.frame.watch.before();
        let paths: Vec<_> = keys.iter().map(|&key| path(scene, key, &self.aim.surfaces)).collect();
        let path_at = |place: &Option<usize>| paths.get((*place)?);
        self.cover = places.first().and_then(path_at).cloned().unwrap_or_default();

        let accepted = |(point, place): (&Point, _)| {
            path_at(place).is_some_and(|path| self.aim.accepts(path)).then_some(*point)
        };
        let mut mapped: Vec<_> = points.iter().zip(&places).map(accepted).collect();
        let mut frame = self.frame;
        while let Some(owner) = frame.owner.filter(|_| mapped.iter().any(Option::is_some)) {
            frame = self.trail.frame(owner.document).ok_or_else(refusal::stale)?;
            let (_, element) = resolve(frame, owner.key).await?;
            mapped = ask(
                &frame.document.agent,
                "throughFrame",
                vec![Argument::Value(json!(mapped)), Argument::of(&element)],
            )
            .await?;
        }
        if mapped.iter().any(Option::is_some) {
            mapped = ask(&frame.document.agent, "toScreen", vec![Argument::Value(json!(mapped))])
                .await?;
        }
        Ok(points
            .iter()
            .zip(mapped)
            .find_map(|(&in_frame, in_page)| Some(Spot { in_frame, in_page: in_page? })))
    }
}

/// The node and its ancestors in the flat tree. A hit test names a pseudo-element's element, so
/// one of the `surfaces` that is such an element's is put first.
fn path(scene: &Scene, key: Key, surfaces: &[Key]) -> Vec<Key> {
    let records = &scene.facts().records;
    let parent = |&node: &usize| (node > 0).then(|| records[node].parent as usize);
    let path = std::iter::successors(scene.find(key), parent).map(|node| records[node].key);
    let pseudo =
        surfaces.iter().copied().find(|&surface| surface != key && dom_key(scene, surface) == key);
    pseudo.into_iter().chain(path).collect()
}

/// A pseudo-element stands for its element, since script cannot name it.
fn dom_key(scene: &Scene, key: Key) -> Key {
    let records = &scene.facts().records;
    let is_pseudo =
        |&node: &usize| !records[node].has(Flag::Text) && scene.tag(node).starts_with("::");
    let mut chain = std::iter::successors(scene.find(key), |node| {
        is_pseudo(node).then(|| records[*node].parent as usize)
    });
    chain.find(|node| !is_pseudo(node)).map_or(key, |node| records[node].key)
}

/// The DOM node for a key of the frame's scene, with its own key.
pub(super) async fn resolve(frame: &Watched, key: Key) -> Result<(Key, Handle), Stop> {
    let key = dom_key(frame.watch.before(), key);
    let node = frame.document.agent.resolve(key);
    Ok((key, promptly(async { Ok(node.await?) }).await?))
}

/// Scrolls a node, even a text, into view if it is not.
pub(super) async fn reveal(agent: &Agent, key: Key) -> Result<(), Stop> {
    let scrolled =
        agent.session().send("DOM.scrollIntoViewIfNeeded", json!({"backendNodeId": key}));
    // It refuses a node without a box, which leaves nothing to bring into view.
    promptly(async { Ok(scrolled.await.ok()) }).await?;
    Ok(())
}

pub(super) async fn drawn(agent: &Agent) {
    _ = tokio::time::timeout(DRAWING_DEADLINE, agent.call::<()>("drawn", vec![])).await;
}

pub(super) async fn ask<R: serde::de::DeserializeOwned>(
    agent: &Agent,
    name: &str,
    arguments: Vec<Argument<'_>>,
) -> Result<R, Stop> {
    let answer = agent.call(name, arguments);
    Ok(promptly(async { Ok(answer.await?) }).await?)
}
