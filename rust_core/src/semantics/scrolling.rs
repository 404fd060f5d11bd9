//! How far an element scrolls, by itself or by a script that listens to the wheel.

use super::Semantics;
use crate::scene::{Flag, Port, Reach, Rect};
use crate::wire::Scroll;

/// Less overflow than this is rounding.
const LEAST_SCROLL: f32 = 1.5;
/// Under the wheel, less than this is a shadow or a border that is cut off.
const LEAST_WHEEL: f32 = 8.0;
/// A box this large is a script's coordinate system, not content.
const BOUNDLESS: f32 = 1e6;

impl Semantics<'_> {
    pub fn scroll(&self, element: usize) -> Option<Scroll> {
        // A bare scrollbar, which some grids keep in step with their rows, shows nothing itself.
        let reach = match (self.field(element), self.face(element)) {
            (Some(_), Some(face)) => {
                let mut ports = self.scene.subtree(face).filter(|&node| self.is_on_face(node));
                ports.find_map(|node| self.reach(node))?
            }
            (None, _) if !self.is_on_face(element) => self.reach(element)?,
            _ => return None,
        };
        let axis = |back: f32, on: f32| {
            if back + on < LEAST_SCROLL {
                (0, 0)
            } else {
                (back.round() as u32, (back + on).round() as u32)
            }
        };
        let ((x, max_x), (y, max_y)) = (axis(reach.left, reach.right), axis(reach.up, reach.down));
        (max_x > 0 || max_y > 0).then_some(build!(Scroll { x, y, max_x, max_y }))
    }

    fn reach(&self, element: usize) -> Option<Reach> {
        let port = self.scene.port(element).filter(|port| !port.rect.is_empty())?;
        let reach =
            if port.reach.is_zero() { self.wheel_reach(element, port)? } else { port.reach };
        (!reach.is_zero()).then_some(reach)
    }

    /// What a box cuts off, if the wheel brings it. On a map, the wheel zooms.
    fn wheel_reach(&self, element: usize, port: &Port) -> Option<Reach> {
        let scene = self.scene;
        let mut around = std::iter::once(element).chain(scene.ancestors(element)).take(2);
        let listens = |node| scene.has(node, Flag::WheelListener) && !self.hears_everything(node);
        if element == 0 || !around.any(listens) || scene.has(element, Flag::GrabCursor) {
            return None;
        }
        let (mut extent, mut has_text) = (port.rect, false);
        let mut nodes = scene.subtree(self.relations.cite(element));
        nodes.next();
        while let Some(node) = nodes.next() {
            let bounds = scene.bounds(node);
            if scene.has(node, Flag::GrabCursor) && bounds.contains(port.rect) {
                return None;
            }
            has_text |= scene.has(node, Flag::Text) && !bounds.is_empty();
            if !is_content(bounds) || scene.has(node, Flag::Invisible) {
                continue;
            }
            extent = extent.union(bounds);
            if scene.port(node).is_some() && scene.subtree(node).len() > 1 {
                has_text |= self.content(node).has_text || self.content(node).has_controls;
                nodes.start = scene.subtree(node).end;
            }
        }
        let beyond = |clips: bool, distance: f32| {
            if clips && distance >= LEAST_WHEEL { distance } else { 0.0 }
        };
        has_text.then_some(Reach {
            left: beyond(port.clips_x, port.rect.left - extent.left),
            up: beyond(port.clips_y, port.rect.top - extent.top),
            right: beyond(port.clips_x, extent.right - port.rect.right),
            down: beyond(port.clips_y, extent.bottom - port.rect.bottom),
        })
    }
}

fn is_content(bounds: Rect) -> bool {
    !bounds.is_empty() && bounds.width().max(bounds.height()) < BOUNDLESS
}
