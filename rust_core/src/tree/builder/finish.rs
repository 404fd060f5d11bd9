//! Makes the node for an element whose content is known.

use super::{Builder, Fate, Open};
use crate::limits;
use crate::semantics::Traits;
use crate::text::{excerpt, start_of};
use crate::tree::naming;
use crate::wire::Node;

impl Builder<'_> {
    /// Rows belong right under their table, and cells under their row.
    pub(super) fn holds_table_parts(&self, open: &Open) -> bool {
        let is_part = |node: &Node| matches!(&*node.role, "row" | "cell" | "gridcell");
        let parent = self
            .open
            .iter()
            .rev()
            .take(10)
            .map(|above| self.semantics.role(above.element))
            .find(|role| !role.is_none());
        parent.is_some_and(|role| matches!(role.name, "table" | "grid" | "treegrid" | "row"))
            && self.finished[open.first_child..].iter().all(is_part)
    }

    /// A list item around one control, say.
    pub(super) fn adds_nothing(&self, open: &Open) -> bool {
        let semantics = self.semantics;
        !self.open.is_empty()
            && semantics.role(open.element).name == "listitem"
            && open.label.is_empty()
            && !semantics.is_control(open.element)
            && !semantics.is_draggable(open.element)
            && semantics.current(open.element).is_empty()
            && semantics.scroll(open.element).is_none()
            && self.finished.last().is_some_and(|child| !is_plain(child))
    }

    /// `None` if there is nothing to say about the element.
    pub(super) fn node(&mut self, open: Open, children: Vec<Node>) -> Option<Node> {
        let (scene, semantics, element) = (self.scene, self.semantics, open.element);
        let mut node = match open.fate {
            Fate::Wrapper => build!(Node { id: scene.key(element) }),
            _ => semantics.describe(element),
        };
        (node.text, node.label, node.children) =
            (open.passage.prose.run.finish(), open.label, children);
        let is_root = self.open.is_empty();
        let role = semantics.role(element);
        if matches!(role.name, "grid" | "treegrid") {
            self.join_panes(element, &mut node.children);
        }
        if open.fate == Fate::Container {
            adopt_plain_content(&mut node, role.name == "heading", is_root && element == 0);
        }
        let is_empty = node.text.is_empty() && node.children.is_empty();
        if is_empty
            && semantics.is_guessed_clickable(element)
            && semantics.content(element).has_text
            && !is_root
        {
            // Its words are a field's label, and clicking them stands for clicking that.
            return None;
        }
        if semantics.is_control(element) || open.fate == Fate::Merged {
            // A name made from content would bring back what is left out.
            if !self
                .left_out
                .get(scene.subtree(element))
                .is_some_and(|inside| inside.contains(&true))
            {
                naming::name_control(semantics, element, &mut node);
            }
        } else if role.is(Traits::PICTURE) {
            naming::name_picture(semantics, element, &mut node);
        } else if self.repeats_content(&node) {
            node.label.clear();
        }
        if open.fate != Fate::Wrapper && is_empty && !semantics.is_control(element) {
            self.finish_empty(element, &mut node, is_root)?;
        }
        self.apply_limits(&mut node);
        if self.params.include_links {
            node.href =
                start_of(scene.attribute(element, ":href").unwrap_or_default(), limits::NAME)
                    .into();
        }
        if self.params.include_debug_info {
            node.bounds = Some(scene.record(element).bounds.rounded());
            node.tag = excerpt(scene.tag(element), limits::EXCERPT);
        }
        Some(node)
    }

    /// Decides about an element without text or children.
    fn finish_empty(&self, element: usize, node: &mut Node, is_root: bool) -> Option<()> {
        let semantics = self.semantics;
        let (role, is_sizeable) = (semantics.role(element), self.is_sizeable_picture(element));
        if role.is(Traits::CELL) && node.label.is_empty() && !semantics.content(element).has_text {
            // A tick or a cross is all that many a cell says.
            node.label = self
                .scene
                .children(element)
                .take(4)
                .find_map(|icon| semantics.icon_hint(icon))
                .unwrap_or_default();
        } else if self.is_vacant(element) {
            if role.is_none() {
                node.role = "group".into();
            }
            if node.label.is_empty() && !role.is(Traits::CONTAINER) {
                node.label = "drop area".into();
            }
            return Some(());
        } else if role.is_none()
            && (!node.label.is_empty() || is_sizeable)
            && node.actions.is_empty()
        {
            node.role = "img".into();
        }
        let is_labelled = !node.label.is_empty()
            && (!role.is(Traits::CONTAINER) || semantics.content(element).has_text);
        let stays = role.is(Traits::CELL | Traits::RANGE | Traits::PICTURE) && role.name != "img";
        (is_root || stays || is_sizeable || is_labelled || !node.actions.is_empty()).then_some(())
    }

    /// Whether a container's label is what its content begins with. A dialog keeps it, to be found by.
    fn repeats_content(&self, node: &Node) -> bool {
        if node.label.is_empty() || node.role.ends_with("dialog") || !node.actions.is_empty() {
            return false;
        }
        let first = node.descendants().find(|inner| !inner.text.is_empty());
        self.semantics.relations.cited.borrow_mut().extend(first.map(|first| first.id));
        first.is_some_and(|first| first.text == node.label)
    }

    fn apply_limits(&mut self, node: &mut Node) {
        self.truncated |=
            node.options.len() > limits::OPTIONS || node.value.len() > limits::NODE_TEXT;
        node.options.truncate(limits::OPTIONS);
        for text in [&mut node.value, &mut node.text] {
            text.truncate(start_of(text, limits::NODE_TEXT).len());
        }
    }
}

fn is_plain(node: &Node) -> bool {
    node.role.is_empty()
        && node.actions.is_empty()
        && node.label.is_empty()
        && !(node.focused || node.disabled || node.inert)
        && node.current.is_empty()
        && node.scroll.is_none()
        && !node.modal
}

/// A container says itself what its only, plain child would. A heading also says its leading words.
fn adopt_plain_content(node: &mut Node, is_heading: bool, is_document: bool) {
    match node.children.as_slice() {
        [only] if is_plain(only) && (!is_document || only.text.is_empty()) => {
            let only = node.children.remove(0);
            (node.text, node.children) = (only.text, only.children);
        }
        _ => {}
    }
    if is_heading
        && node.children.first().is_some_and(|first| is_plain(first) && first.children.is_empty())
    {
        node.text = node.children.remove(0).text;
    }
}
