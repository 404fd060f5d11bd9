//! Actions at a point that the client has chosen.

use serde::{Deserialize, Serialize};

use super::aim::{Aim, Role};
use super::{invalid, missing};
use crate::scene::{Key, Point, Rect, Scene};
use crate::semantics::Semantics;
use crate::wire::{Action, ActionParams, Refusal};

/// A frame that the point may lie in.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub frame: Key,
    /// In that frame's viewport.
    pub point: Point,
}

/// Refuses a point or a held key that the action has no use for, or half of a point.
pub(super) fn check(params: &ActionParams) -> Result<(), Refusal> {
    use Action::*;
    let ActionParams { action, x, y, to_x, to_y, .. } = *params;
    let uses_pointer = matches!(action, Click | DoubleClick | RightClick | Mousemove | Drag)
        || action == Scroll && params.delta_x.or(params.delta_y).is_some();
    if x.is_some() != y.is_some() || to_x.is_some() != to_y.is_some() {
        Err(missing("both coordinates of a point"))
    } else if !uses_pointer && is_pointed(params) {
        Err(invalid("Only a click, a move, a drag or the wheel takes a point or a held key."))
    } else if to_x.is_some() && action != Drag {
        Err(invalid("Only a drag has a point to end at."))
    } else {
        Ok(())
    }
}

pub(super) fn is_pointed(params: &ActionParams) -> bool {
    params.x.is_some() || !params.modifiers.is_empty()
}

/// What a point on this node is measured in.
fn area(scene: &Scene, node: usize) -> Rect {
    scene.port(node).filter(|_| node == 0).map_or(scene.bounds(node), |viewport| viewport.rect)
}

/// How to aim at the point, if the client has given one. For a goal, `params` has that as `x` and `y`.
pub(super) fn aim(
    semantics: &Semantics,
    node: usize,
    role: Role,
    params: &ActionParams,
) -> Result<Option<(Aim, Option<Entry>)>, Refusal> {
    let Some((x, y)) = params.x.zip(params.y) else { return Ok(None) };
    let scene = semantics.scene;
    let (surface, offset) =
        (semantics.face(node).unwrap_or(node), Point { x: x as f32, y: y as f32 });
    let area = area(scene, surface);
    // A drag may end anywhere, as measured from its source.
    let is_free = role == Role::Goal && params.to_id.is_none() && node != 0;
    let is_inside =
        (0.0..area.width()).contains(&offset.x) && (0.0..area.height()).contains(&offset.y);
    if !is_inside && !is_free {
        let what = if node == 0 { "viewport" } else { "node" };
        let (width, height) = (area.width().round(), area.height().round());
        return Err(invalid(format!(
            "The point is outside the {what}. Give one within {width} by {height} pixels."
        )));
    }
    let at = Point { x: area.left + offset.x, y: area.top + offset.y };
    let aim = Aim::at_point(scene, surface, if is_free { 0 } else { surface }, offset);
    Ok(Some((aim, frame_at(semantics, surface, at).filter(|_| role == Role::Target))))
}

fn frame_at(semantics: &Semantics, node: usize, at: Point) -> Option<Entry> {
    let scene = semantics.scene;
    let inside = |frame: usize| scene.port(frame).map_or(scene.bounds(frame), |port| port.rect);
    let holds_point = |&frame: &usize| {
        semantics.role(frame).name == "iframe"
            && semantics.is_offered(frame)
            && inside(frame).holds(at)
    };
    let frames = scene.subtree(node).filter(holds_point);
    let frame = frames.max_by_key(|&frame| scene.facts().records[frame].paint_order)?;
    let Rect { left, top, .. } = inside(frame);
    Some(Entry { frame: scene.key(frame), point: Point { x: at.x - left, y: at.y - top } })
}
