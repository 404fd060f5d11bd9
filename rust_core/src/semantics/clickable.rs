//! Elements that are clickable only by a listener, by delegation or by their cursor.

use super::{Meaning, Semantics, Traits};
use crate::scene::Flag;

/// More blocks of text than this under one listener are an application, not a tile.
const TILE_BLOCKS: u32 = 8;
/// In CSS pixels.
const WIDEST_EDGE: f32 = 10.0;

impl Semantics<'_> {
    /// The node's content is complete, and its parent's is not.
    pub(super) fn guess_uses(&mut self, node: usize) {
        let scene = self.scene;
        let Meaning { role, field, content, in_control, .. } = self.meanings[node];
        let is_free = !in_control && field.is_none() && !role.is(Traits::CONTROL);
        let listens = scene.has(node, Flag::Listener) && !self.hears_everything(node)
            || scene.has(node, Flag::Pointer) && !scene.has(scene.parent(node), Flag::Pointer);
        let may_hold_items = is_free && listens && content.blocks > 1 && !self.is_page(node);
        let items = if may_hold_items { self.items_under(node) } else { Vec::new() };
        for &item in &items {
            self.meaning_mut(item).is_item = true;
            self.meaning_mut(item).is_guessed_clickable = true;
        }
        if items.is_empty() {
            self.meaning_mut(node).is_guessed_clickable = self.looks_clickable(node);
            self.meaning_mut(node).is_grip = (!in_control || self.is_port(node))
                && field.is_none()
                && self.looks_grabbable(node);
        } else {
            let content = &mut self.meaning_mut(node).content;
            (content.has_controls, content.has_structure) = (true, true);
        }
    }

    /// All that boxes have a say in, of the guesses above.
    pub(super) fn guesses_by_boxes(&self, node: usize) -> [bool; 4] {
        [
            self.looks_clickable(node),
            self.looks_grabbable(node),
            self.is_port(node),
            self.is_boxed(node),
        ]
    }

    fn is_page(&self, node: usize) -> bool {
        matches!(self.scene.tag(node), "html" | "body")
    }

    fn looks_clickable(&self, node: usize) -> bool {
        let scene = self.scene;
        let Meaning { role, field, content, in_control, .. } = self.meanings[node];
        let has_listener = scene.has(node, Flag::Listener);
        let has_pointer = scene.has(node, Flag::Pointer) && !scene.has(node, Flag::Text);
        if !(has_listener || has_pointer)
            || role.is(Traits::CONTROL)
            || field.is_some()
            || in_control
            || self.fills_control(node)
            || self.is_page(node)
            || scene.tag(node).starts_with("::")
        {
            return false;
        }
        let starts_pointer_region = has_pointer && !scene.has(scene.parent(node), Flag::Pointer);
        if starts_pointer_region {
            // Around nothing but controls, the cursor is theirs.
            return content.has_text || !content.has_controls;
        }
        // A chart listens on each of its shapes, for tooltips.
        let is_shape =
            matches!(scene.tag(node), "path" | "rect" | "circle" | "line" | "polygon" | "g");
        if !has_listener
            || is_shape && !has_pointer && !content.has_text && !scene.has(node, Flag::GrabCursor)
            || self.is_column_edge(node)
            || role.is(Traits::CONTAINER)
            || scene.has(node, Flag::Contents) && !has_pointer
        {
            return false;
        }
        let is_tab_stop =
            scene.filled_attribute(node, "tabindex").is_some_and(|index| !index.starts_with('-'));
        if content.has_controls {
            return content.has_text
                && (has_pointer
                    || is_tab_stop && !content.has_structure && !self.fills_viewport(node));
        }
        has_pointer
            || role.name == "row"
            || !content.has_structure
                && content.blocks <= TILE_BLOCKS
                && !self.is_application_root(node)
    }

    /// The strip between two cells, by which a column is resized. It would count as a column itself.
    fn is_column_edge(&self, node: usize) -> bool {
        self.role(self.scene.parent(node)).name == "row"
            && self.role(node).is_none()
            && !self.content(node).has_text
            && self.scene.bounds(node).width() <= WIDEST_EDGE
    }

    /// It is the face of the control around it, as in a web component's shadow tree.
    fn fills_control(&self, node: usize) -> bool {
        let parent = self.scene.parent(node);
        let [own, around] = [node, parent].map(|node| self.scene.record(node).bounds);
        self.role(parent).is(Traits::CLICK)
            && own.width() >= around.width() - 1.0
            && own.height() >= around.height() - 1.0
    }

    /// Prose that fills the viewport, or several blocks of it across the whole page.
    fn is_application_root(&self, node: usize) -> bool {
        let content = self.content(node);
        let is_top_level = self.scene.tag(self.scene.parent(node)) == "body";
        content.has_text
            && (self.fills_viewport(node)
                || content.blocks > 1 && is_top_level && self.spans_viewport(node))
    }

    fn spans_viewport(&self, node: usize) -> bool {
        self.scene.port(0).is_some_and(|viewport| {
            self.scene.record(node).bounds.width() > 0.9 * viewport.rect.width()
        })
    }

    fn fills_viewport(&self, node: usize) -> bool {
        let height = self.scene.record(node).bounds.height();
        self.spans_viewport(node)
            && self.scene.port(0).is_some_and(|viewport| height > 0.5 * viewport.rect.height())
    }
}
