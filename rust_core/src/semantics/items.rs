//! Cards and rows that share one listener, and things that are there to be dragged.

use super::Semantics;
use crate::scene::Flag;

/// Nodes below a listener that are tried as the list, and children of one that are compared.
const SEARCHED: usize = 48;
const COMPARED: usize = 4_096;
/// A box this much higher than its words, in CSS pixels, is drawn as a thing of its own.
const PADDING: f32 = 6.0;
/// A crosshair on anything larger is for reading a chart, not for drawing a wire.
const LARGEST_PORT: f32 = 40.0;

impl Semantics<'_> {
    /// A framework's root listens to every event, for the sake of what is in it.
    pub(super) fn hears_everything(&self, node: usize) -> bool {
        [Flag::Listener, Flag::WheelListener, Flag::DropListener]
            .into_iter()
            .all(|flag| self.scene.has(node, flag))
    }

    /// The items of the lists in this element, if its listener or cursor is for each of them.
    pub(super) fn items_under(&self, listener: usize) -> Vec<usize> {
        let scene = self.scene;
        // A tile has a cursor for all of it, and may well hold a list of tags.
        let depth = if scene.has(listener, Flag::Pointer) { 1 } else { SEARCHED };
        let may_be_list = |&node: &usize| self.content(node).blocks > 1 && !self.is_control(node);
        let (mut nodes, mut items) = (scene.subtree(listener), Vec::new());
        for _ in 0..depth {
            let Some(node) = nodes.next() else { break };
            let own = may_be_list(&node).then(|| self.alike_children(node, node == listener));
            if let Some(own) = own.filter(|own| !own.is_empty()) {
                items.extend(own);
                nodes.start = scene.subtree(node).end;
            }
        }
        items
    }

    fn alike_children(&self, list: usize, listens: bool) -> Vec<usize> {
        let scene = self.scene;
        let kind = |node| {
            let mut classes =
                scene.attribute(node, "class").unwrap_or_default().split_ascii_whitespace();
            (scene.tag(node), classes.next().filter(|_| scene.tag(node) != "li"))
        };
        let has_text = |&child: &usize| self.content(child).has_text;
        let children: Vec<_> = scene.children(list).take(COMPARED).filter(has_text).collect();
        let Some(model) = children.last().map(|&last| kind(last)) else { return Vec::new() };
        let may_be_item = |&child: &usize| {
            kind(child) == model
                && (scene.has(child, Flag::Block) || scene.has(child, Flag::Atomic))
                && !self.is_control(child)
                && matches!(self.role(child).name, "" | "listitem" | "article" | "group" | "figure")
        };
        let items: Vec<_> = children.iter().copied().filter(may_be_item).collect();
        let is_boxed = items.iter().take(2).all(|&item| self.is_boxed(item));
        let is_all = items.len() == children.len();
        let is_list = match items.len() {
            0 | 1 => false,
            _ if is_boxed => is_all || model.1.is_some() && !scene.has(list, Flag::Pointer),
            count => is_all && listens && (model.0 == "li" || count > 2 && model.1.is_some()),
        };
        let has_no_controls = |&item: &usize| !self.content(item).has_controls;
        if is_list { items.into_iter().filter(has_no_controls).collect() } else { Vec::new() }
    }

    pub(super) fn is_boxed(&self, item: usize) -> bool {
        let scene = self.scene;
        let is_words = |&node: &usize| scene.has(node, Flag::Text) && self.content(node).has_text;
        let words =
            scene.subtree(item).take(SEARCHED).filter(is_words).map(|text| scene.bounds(text));
        let words = words.reduce(|all, more| all.union(more)).unwrap_or_default();
        scene.record(item).ground.alpha > 0
            || scene.bounds(item).height() >= words.height() + PADDING
    }

    /// Whether the cursor says that a drag starts here, and not anywhere around it.
    pub(super) fn looks_grabbable(&self, node: usize) -> bool {
        let scene = self.scene;
        let starts = |cursor| scene.has(node, cursor) && !scene.has(scene.parent(node), cursor);
        (starts(Flag::GrabCursor) || self.is_port(node))
            && !scene.has(node, Flag::Text)
            && !scene.has(node, Flag::NoPointer)
            && !matches!(scene.tag(node), "html" | "body" | "::before" | "::after")
    }

    /// Where a wire of a diagram starts or ends.
    pub(super) fn is_port(&self, node: usize) -> bool {
        let (scene, bounds) = (self.scene, self.scene.bounds(node));
        scene.has(node, Flag::CrossCursor)
            && !scene.has(scene.parent(node), Flag::CrossCursor)
            && bounds.width().max(bounds.height()) <= LARGEST_PORT
    }

    /// The side of its shape on which a port lies.
    pub(super) fn side_of(&self, port: usize) -> Option<&'static str> {
        let scene = self.scene;
        let is_shape = |&above: &usize| self.content(above).has_text || self.is_control(above);
        let shape = scene.bounds(scene.ancestors(port).take(3).find(is_shape)?);
        let (own, centre) = (scene.bounds(port).centre(), shape.centre());
        let (x, y) =
            ((own.left - centre.left) / shape.width(), (own.top - centre.top) / shape.height());
        Some(match x.abs() > y.abs() {
            true if x < 0.0 => "left",
            true => "right",
            false if y < 0.0 => "top",
            false => "bottom",
        })
    }

    pub fn is_draggable(&self, element: usize) -> bool {
        let scene = self.scene;
        self.meanings[element].is_grip
            || self.is_guessed_clickable(element) && scene.has(element, Flag::GrabCursor)
            || scene.attribute_is(element, "draggable", "true")
    }
}
