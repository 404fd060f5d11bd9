//! Ports, clips and backgrounds: the agent's insets, laid on the snapshot's boxes.

use ace_core::scene::{Background, Clip, Facts, Port, Reach, Rect};

use super::dom::Dom;
use super::measure::{Insets, Measure, Measures};
use super::style::Style;

pub(super) struct Geometry {
    /// The renderer's pixels in one CSS pixel.
    zoom: f32,
    pub viewport: Port,
}

impl Geometry {
    pub fn new(dom: &Dom, measures: &Measures) -> Self {
        let root = dom.children(0).find(|&child| dom.is_element(child));
        let ratio = root.and_then(|root| {
            Some(dom.box_bounds(dom.first_box(root)?).width() / measures.by_node.get(&root)?.width)
        });
        let zoom =
            ratio.filter(|ratio| ratio.is_normal() && (ratio - 1.0).abs() > 0.001).unwrap_or(1.0);
        let at = [dom.document.scroll_offset_x / zoom, dom.document.scroll_offset_y / zoom];
        let [width, height] = measures.viewport.size;
        let viewport = Port {
            node: 0,
            rect: Rect::new(at[0], at[1], width, height),
            clips_x: true,
            clips_y: true,
            reach: reach(at, measures.viewport.range, [1.0; 2]),
        };
        Self { zoom, viewport }
    }

    pub fn in_css_pixels(&self, rect: Rect) -> Rect {
        let [left, top, right, bottom] =
            [rect.left, rect.top, rect.right, rect.bottom].map(|edge| edge / self.zoom);
        Rect { left, top, right, bottom }
    }

    pub fn in_viewport(&self, [x, y, width, height]: [f32; 4]) -> Rect {
        Rect::new(self.viewport.rect.left + x, self.viewport.rect.top + y, width, height)
    }

    pub fn add_shapes(
        &self,
        facts: &mut Facts,
        node: u32,
        style: &Style,
        measure: &Measure,
        paint_order: u32,
    ) {
        let record = facts.records[node as usize];
        let bounds = record.bounds;
        // The agent's sizes are rounded, so a difference under a pixel is no transform.
        let ratio = |shown: f32, own: f32| {
            if own > 0.0 && (shown - own).abs() >= 1.0 { shown / own } else { 1.0 }
        };
        let scale =
            [ratio(bounds.width(), measure.size[0]), ratio(bounds.height(), measure.size[1])];
        let inset = |[left, top, right, bottom]: Insets| Rect {
            left: bounds.left + left * scale[0],
            top: bounds.top + top * scale[1],
            right: bounds.right - right * scale[0],
            bottom: bounds.bottom - bottom * scale[1],
        };
        if let Some(port) = &measure.port {
            let [clips_x, clips_y] = port.clips;
            let reach = reach(port.at, port.range, scale);
            facts.ports.push(Port { node, rect: inset(port.insets), clips_x, clips_y, reach });
        } else if style.may_clip() && facts.strings[record.tag.start as usize..].starts_with("svg")
        {
            let (clips_x, clips_y) = style.clipped_axes();
            facts.ports.push(Port {
                node,
                rect: bounds,
                clips_x,
                clips_y,
                reach: Reach::default(),
            });
        }
        if let Some(clip) = measure.clip {
            facts.clips.push(Clip { node, rect: inset(clip) });
        }
        if let Some(background) = measure.background {
            facts.backgrounds.push(Background { node, rect: inset(background), paint_order });
        }
    }
}

/// An axis that the user cannot scroll has an empty range, wherever a script has scrolled it to.
fn reach(at: [f32; 2], [min_x, min_y, max_x, max_y]: [f32; 4], scale: [f32; 2]) -> Reach {
    let along = |at: f32, min: f32, max: f32, scale: f32| {
        if max > min { ((at - min) * scale, (max - at) * scale) } else { (0.0, 0.0) }
    };
    let ((left, right), (up, down)) =
        (along(at[0], min_x, max_x, scale[0]), along(at[1], min_y, max_y, scale[1]));
    Reach { left, up, right, down }
}
