//! Which elements become nodes.

use super::Builder;
use crate::scene::Flag;
use crate::semantics::Traits;

/// A control with more blocks of text than this keeps them as children.
const MERGED_BLOCKS: u32 = 12;
/// The least side, in CSS pixels, of a picture that is more than an icon, and of one that is more
/// than the decoration that its empty `alt` claims.
const SIZEABLE: f32 = 64.0;
const LARGE: f32 = 160.0;
/// The least side of a box that something could be dropped into.
const ROOMY: f32 = 24.0;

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
            let is_large = content.has_structure
                || role.name == "row"
                || content.blocks > if semantics.is_item(element) { 1 } else { MERGED_BLOCKS };
            return Some(if is_large { Fate::Container } else { Fate::Merged });
        }
        if semantics.is_on_face(element) && role.is_none() {
            return is_block.then_some(if in_merged { Fate::Dissolved } else { Fate::Wrapper });
        }
        if role.name == "iframe"
            || role.name == "canvas" && (!in_merged || self.is_sizeable_picture(element))
            || semantics.scroll(element).is_some()
        {
            return Some(Fate::Container);
        }
        if in_merged {
            return is_block.then_some(Fate::Dissolved);
        }
        if role.name == "heading" && !content.has_controls {
            return Some(Fate::Merged);
        }
        let is_singled_out = semantics.is_draggable(element)
            || !semantics.current(element).is_empty()
            || self.is_sizeable_picture(element)
            || self.is_vacant(element)
            || is_block && scene.has(element, Flag::Focused)
            || (is_block || !content.has_text) && scene.has_attribute(element, "aria-label");
        if !role.is_none() || is_singled_out || self.is_named_icon(element) {
            return Some(Fate::Container);
        }
        // An inline element is a card too where it starts a line and ties text to controls.
        let is_card = content.has_text && (content.has_controls || content.blocks > 1);
        (is_block || is_card && sink.is_none_or(|sink| sink.passage.prose.run.is_empty()))
            .then_some(Fate::Wrapper)
    }

    fn is_named_icon(&self, element: usize) -> bool {
        let (scene, content) = (self.scene, self.semantics.content(element));
        let has_title = || match scene.tag(element) {
            "svg" | "i" | "span" if scene.has_attribute(element, "title") => true,
            _ => scene.has(element, Flag::Foreign) && self.semantics.svg_title(element).is_some(),
        };
        !content.has_text && !content.has_controls && has_title()
    }

    /// It is worth a screenshot, though it may have no name.
    pub(super) fn is_sizeable_picture(&self, element: usize) -> bool {
        let (scene, content) = (self.scene, self.semantics.content(element));
        let least = match scene.tag(element) {
            "canvas" => SIZEABLE,
            "img" if !scene.has_attribute(element, "alt") => SIZEABLE,
            "img" => LARGE,
            "svg" if !content.has_text && !content.has_controls => LARGE,
            _ => return false,
        };
        scene.bounds(element).is_at_least(least, least.min(2.0 * SIZEABLE))
    }

    /// It is empty, and has room for what a person may put there.
    pub(super) fn is_vacant(&self, element: usize) -> bool {
        let (scene, semantics) = (self.scene, self.semantics);
        let (role, content) = (semantics.role(element), semantics.content(element));
        let is_named = || {
            scene.has_attribute(element, "aria-label")
                || scene.has_attribute(element, "aria-labelledby")
        };
        let takes_things = scene.has(element, Flag::DropListener)
            || role.is(Traits::CONTAINER)
                && (matches!(role.name, "listbox" | "tree") || is_named());
        takes_things
            && !content.has_text
            && !content.has_controls
            && scene.bounds(element).is_at_least(ROOMY, ROOMY)
    }
}
