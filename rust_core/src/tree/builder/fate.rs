//! Which elements become nodes.

use super::Builder;
use crate::scene::Flag;

/// A control with more blocks of text than this keeps them as children.
const MERGED_BLOCKS: u32 = 12;

/// What becomes of an element.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    /// A node whose text is all of the text inside it; only controls remain its children.
    Merged,
    /// A node with children.
    Container,
    /// A node only if it holds several things together.
    Wrapper,
    /// A block inside a merged node: just a space on each side.
    Dissolved,
}

impl Builder<'_> {
    /// A list's numbers are text, and its bullets are not.
    pub(super) fn is_bullet(&self, node: usize) -> bool {
        let scene = self.scene;
        scene.tag(node) == "::marker"
            && !scene.children(node).any(|text| scene.text(text).contains(char::is_alphanumeric))
    }

    /// `None` for an inline element, whose text just flows on.
    pub(super) fn fate(&self, element: usize) -> Option<Fate> {
        let (scene, semantics) = (self.scene, self.semantics);
        let (role, content) = (semantics.role(element), semantics.content(element));
        let is_block = scene.has(element, Flag::Block);
        let sink = self.open.last().map(|top| &self.open[top.sink]);
        let in_merged = sink.is_some_and(|sink| sink.fate == Fate::Merged);
        if scene.tag(element) == "::marker" {
            return None;
        }
        if !content.is_present {
            let is_in_flow =
                !(scene.has(element, Flag::Absolute) || scene.has(element, Flag::Fixed));
            return (is_block && is_in_flow).then_some(if in_merged {
                Fate::Dissolved
            } else {
                Fate::Wrapper
            });
        }
        if semantics.is_control(element) {
            let is_large =
                content.has_structure || role.name == "row" || content.blocks > MERGED_BLOCKS;
            return Some(if is_large { Fate::Container } else { Fate::Merged });
        }
        if role.name == "iframe" || semantics.scroll(element).is_some() {
            return Some(Fate::Container);
        }
        if in_merged {
            return is_block.then_some(Fate::Dissolved);
        }
        if role.name == "heading" && !content.has_controls {
            return Some(Fate::Merged);
        }
        let is_singled_out = semantics.is_draggable(element)
            || is_block && scene.has(element, Flag::Focused)
            || (is_block || !content.has_text) && scene.has_attribute(element, "aria-label");
        if !role.is_none() || is_singled_out || self.is_named_icon(element) {
            return Some(Fate::Container);
        }
        // An inline element is a card too where it starts a line and ties text to controls.
        let is_card = content.has_text && (content.has_controls || content.blocks > 1);
        (is_block || is_card && sink.is_none_or(|sink| sink.passage.run.is_empty()))
            .then_some(Fate::Wrapper)
    }

    fn is_named_icon(&self, element: usize) -> bool {
        let (scene, content) = (self.scene, self.semantics.content(element));
        let has_title = || {
            scene.has_attribute(element, "title")
                || scene.tag(element) == "svg"
                    && scene.children(element).any(|child| scene.tag(child) == "title")
        };
        !content.has_text
            && !content.has_controls
            && matches!(scene.tag(element), "svg" | "i" | "span")
            && has_title()
    }
}
