//! Finds a point at which the pointer reaches a node, through any frames around it.

use std::time::Duration;

use ace_core::action::aim::{Aim, Placement, Role, Spot};
use ace_core::page::{DocumentId, refusal};
use ace_core::scene::{Key, Point, Rect, Scene};
use ace_core::wire::Refusal;
use serde_json::json;

use super::perform::ask;
use super::watch::{Watching, dom_key};
use crate::agent::{Agent, Argument, Handle};
use crate::tab::{Interruption, promptly};

/// A frame that is never drawn must not hold an action up.
const DRAWING_DEADLINE: Duration = Duration::from_millis(250);

type Pair = [f32; 2];

struct Aimer<'a> {
    watching: &'a mut Watching,
    /// The place of the node's frame.
    frame: usize,
    role: Role,
    /// What took the pointer instead, at the likeliest point.
    cover: Vec<Key>,
}

pub(super) async fn aim(
    watching: &mut Watching,
    document: DocumentId,
    role: Role,
    placement: Placement,
) -> Result<Result<Spot, Refusal>, Interruption> {
    let frame = watching.place_of(document)?;
    let agent = &watching.frames[frame].document.clone().agent;
    let surfaces = watching.frames[frame].watch.aim(role).surfaces.clone();
    let surfaces = watching.frames[frame].resolve(&surfaces).await?;
    let mut aimer = Aimer { watching, frame, role, cover: Vec::new() };
    let mut is_there = false;
    for surface in &surfaces {
        if placement != Placement::Stay {
            let block = Argument::Value(format!("{placement:?}").to_lowercase().into());
            ask::<()>(agent, "scrollTo", vec![block, Argument::of(surface)]).await?;
            aimer.await_drawing(agent).await;
        }
        let aim = aimer.watching.frames[frame].watch.aim(role);
        let Some(points) = points_of(agent, surface, aim).await? else { continue };
        is_there = true;
        // The likeliest point nearly always does, and the others take many hit tests.
        for points in [&points[..points.len().min(1)], points.get(1..).unwrap_or_default()] {
            if let Some(spot) = aimer.try_points(agent, points).await? {
                return Ok(Ok(spot));
            }
        }
    }
    Ok(Err(if is_there {
        aimer.watching.frames[frame].watch.obscured_by(role, &aimer.cover)
    } else {
        refusal::stale()
    }))
}

/// `None` if the node has left the document.
async fn points_of(
    agent: &Agent,
    node: &Handle,
    aim: &Aim,
) -> Result<Option<Vec<Pair>>, Interruption> {
    let boxes: Vec<[f32; 4]> = ask(agent, "boxes", vec![Argument::of(node)]).await?;
    let boxes: Vec<_> = boxes
        .into_iter()
        .map(|[left, top, right, bottom]| Rect { left, top, right, bottom })
        .collect();
    Ok(boxes.split_first().map(|(&viewport, boxes)| {
        aim.points(boxes, viewport).into_iter().map(|point| [point.x, point.y]).collect()
    }))
}

impl Aimer<'_> {
    /// Scroll handlers run, and the browser learns where cross-site frames are, with the next frame.
    async fn await_drawing(&self, agent: &Agent) {
        drawn(agent).await;
        if self.frame > 0 {
            drawn(&self.watching.frames[0].document.agent).await;
        }
    }

    async fn try_points(
        &mut self,
        agent: &Agent,
        points: &[Pair],
    ) -> Result<Option<Spot>, Interruption> {
        if points.is_empty() {
            return Ok(None);
        }
        let as_argument = || vec![Argument::Value(json!(points))];
        let hits = agent.call_with_nodes("hits", as_argument());
        // For a node of the top frame, this saves a round trip.
        let on_screen =
            (self.frame == 0).then(|| agent.call::<Vec<Option<Pair>>>("toScreen", as_argument()));
        let (places, keys): (Vec<Option<usize>>, _) = promptly(async { Ok(hits.await?) }).await?;
        let watch = &self.watching.frames[self.frame].watch;
        let aim = watch.aim(self.role);
        let paths: Vec<_> =
            keys.iter().map(|&key| path(watch.before(), key, &aim.surfaces)).collect();
        let path_at = |place: &Option<usize>| paths.get((*place)?);
        if self.cover.is_empty() {
            self.cover = places.first().and_then(path_at).cloned().unwrap_or_default();
        }
        let accepted: Vec<_> = places
            .iter()
            .map(|place| path_at(place).is_some_and(|path| watch.accepts(self.role, path)))
            .collect();
        if !accepted.contains(&true) {
            return Ok(None);
        }
        let mapped = match on_screen {
            Some(on_screen) => promptly(async { Ok(on_screen.await?) }).await?,
            None => {
                self.through_frames(
                    points
                        .iter()
                        .zip(&accepted)
                        .map(|(&point, accepted)| accepted.then_some(point))
                        .collect(),
                )
                .await?
            }
        };
        let point = |[x, y]: Pair| Point { x, y };
        let mut found = points.iter().zip(mapped).zip(accepted).filter(|(_, accepted)| *accepted);
        Ok(found.find_map(|((&in_frame, in_page), _)| {
            Some(Spot { in_frame: point(in_frame), in_page: point(in_page?) })
        }))
    }

    /// The points in the page's viewport, where no frame around them covers them.
    async fn through_frames(
        &mut self,
        mut points: Vec<Option<Pair>>,
    ) -> Result<Vec<Option<Pair>>, Interruption> {
        let mut frame = self.frame;
        while let Some(owner) = self.watching.frames[frame].owner {
            frame = self.watching.place_of(owner.document)?;
            let holder = &mut self.watching.frames[frame];
            let element = holder.resolve(&[owner.key]).await?.pop().ok_or(Interruption::Gone)?;
            points = ask(
                &holder.document.agent,
                "throughFrame",
                vec![Argument::Value(json!(points)), Argument::of(&element)],
            )
            .await?;
        }
        ask(
            &self.watching.frames[frame].document.agent,
            "toScreen",
            vec![Argument::Value(json!(points))],
        )
        .await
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

pub(super) async fn drawn(agent: &Agent) {
    _ = tokio::time::timeout(DRAWING_DEADLINE, agent.call::<()>("drawn", vec![])).await;
}
