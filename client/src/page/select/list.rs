//! Finding a drawn select's options in the tree.

use std::collections::HashSet;

use super::held::removes;
use crate::act::same::unticked;
use crate::text::{fold, has_phrase};
use crate::tree::{Index, is_control, is_field, names};
use crate::wire::{Checked, Node, NodeId};

/// The nodes that were there while the list was closed. None of them is one of its options.
pub(super) type Closed = HashSet<NodeId>;

pub(super) fn is_option(node: &Node) -> bool {
    node.role.starts_with("menuitem") || matches!(&*node.role, "option" | "treeitem")
}

pub(super) fn is_on(option: &Node) -> bool {
    option.selected || option.checked == Some(Checked::Is(true))
}

/// A control's own options, or those of its list. With `closed`, they need no role.
pub(super) fn options<'a>(root: &'a Node, id: NodeId, closed: Option<&Closed>) -> Vec<&'a Node> {
    let index = Index::new(root);
    let Some(at) = index.position(id) else { return Vec::new() };
    let control = index.nodes[at];
    let is_choice = |node: &&Node| is_option(node) || matches!(&*node.role, "radio" | "tab");
    let is_new = |node: &Node| closed.is_none_or(|closed| !closed.contains(&node.id));
    let is_closed = control.expanded == Some(false);
    // A control may draw the choices that it holds as options too.
    let is_listed = |node: &&Node| {
        is_new(node)
            && !node.children.iter().any(removes)
            && !(is_closed && control.find(node.id).is_some())
    };
    let own: Vec<_> = control.descendants().skip(1).filter(is_choice).filter(is_listed).collect();
    let is_open = control.expanded.unwrap_or(closed.is_some());
    if !own.is_empty() || !is_open && closed.is_none() {
        return own;
    }
    let nearest = index.lineage(at).map(|above| -> Vec<_> {
        index.nodes[above].descendants().filter(|node| is_option(node)).filter(is_listed).collect()
    });
    match nearest.into_iter().find(|options| !options.is_empty()) {
        Some(options) => options,
        None if closed.is_some() && is_open => {
            let (before, after) = (&index.nodes[..at], &index.nodes[index.subtree(at).end..]);
            let inside = &index.nodes[index.subtree(at)][1..];
            // What is new before the control is the choices that it holds, unless it opens upwards.
            let mut sides =
                [inside, after, before].into_iter().map(|side| plain_options(side, is_new));
            sides.find(|options| !options.is_empty()).unwrap_or_default()
        }
        None => Vec::new(),
    }
}

fn plain_options<'a>(nodes: &[&'a Node], is_new: impl Fn(&Node) -> bool) -> Vec<&'a Node> {
    let has_words = |node: &&Node| is_new(node) && !node.text.is_empty() && !is_field(node);
    let mut found: Vec<_> = nodes.iter().copied().filter(has_words).collect();
    // Beside things that can be clicked, plain text is a heading or a hint.
    if found.iter().any(|node| is_control(node)) {
        found.retain(|node| is_control(node));
    }
    found
}

pub(super) fn named<'a>(options: &'a [Node], choice: &str) -> Option<&'a Node> {
    let (folded, bare) = (fold(choice), unticked(choice));
    let exact = options.iter().find(|option| names(option).any(|name| fold(name) == folded));
    exact.or_else(|| options.iter().find(|option| names(option).any(|own| unticked(own) == bare)))
}

/// An option among those that are there now. It may have been drawn anew, or have gained or lost a
/// mark of being chosen.
pub(super) fn recognise<'a>(old: &Node, options: &'a [Node]) -> Option<&'a Node> {
    let name = unticked(old.name());
    let is_named = |option: &&Node| unticked(option.name()) == name;
    let is_marked = |option: &&Node| {
        let own = unticked(option.name());
        is_on(option) != is_on(old) && (has_phrase(&own, &name) || has_phrase(&name, &own))
    };
    let same = options.iter().find(|option| option.id == old.id);
    same.filter(is_named)
        .or_else(|| options.iter().find(is_named))
        .or(same.filter(is_marked))
        .or_else(|| options.iter().find(|option| is_on(option) && is_marked(option)))
}

/// Where several can be chosen, a second click takes a choice back.
pub(super) fn toggles(root: &Node, option: &Node) -> bool {
    option.role == "menuitemcheckbox"
        || option.role.is_empty()
        || root.descendants().any(|list| list.multiple && list.find(option.id).is_some())
}

/// The nearest scroller around an option, unless that is the page.
pub(super) fn scroller(root: &Node, option: NodeId) -> Option<&Node> {
    let index = Index::new(root);
    let mut around = index.lineage(index.position(option)?).map(|at| index.nodes[at]);
    let scrolls = |node: &&Node| node.scroll.is_some_and(|scroll| scroll.max_y > 0);
    around.find(scrolls).filter(|node| node.role != "document")
}

/// The combobox around a field, which outlasts it; or else the node itself.
pub(super) fn outermost(root: &Node, id: NodeId) -> NodeId {
    let holds =
        |node: &&Node| node.role == "combobox" && node.children.iter().any(|own| own.id == id);
    root.descendants().find(holds).map_or(id, |node| node.id)
}
