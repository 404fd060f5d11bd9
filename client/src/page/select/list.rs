//! What a tree shows of a drawn select: its options, and the choices that it holds.

use std::collections::HashSet;

use crate::act::same::unticked;
use crate::text::{fold, has_phrase};
use crate::tree::{Index, folded_words, is_control, is_field, names};
use crate::wire::{Action, Checked, Node, NodeId};

/// More nodes than this around a control are a form, and not the control's own box.
const BOX_NODES: usize = 60;
/// How the button that takes a choice back is named.
const REMOVING: [&str; 8] = ["remove", "delete", "deselect", "unselect", "close", "×", "✕", "x"];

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
    let own: Vec<_> = control.descendants().skip(1).filter(is_choice).collect();
    let is_open = control.expanded.unwrap_or(closed.is_some());
    if !own.is_empty() && control.expanded != Some(false) || !is_open && closed.is_none() {
        return own;
    }
    let is_new = |node: &Node| closed.is_none_or(|closed| !closed.contains(&node.id));
    let nearest = index.lineage(at).map(|above| -> Vec<_> {
        index.nodes[above].descendants().filter(|node| is_option(node) && is_new(node)).collect()
    });
    match nearest.into_iter().find(|options| !options.is_empty()) {
        Some(options) => options,
        None if closed.is_some() && is_open => {
            let (before, after) = (&index.nodes[..at], &index.nodes[index.subtree(at).end..]);
            // What is new before the control is the choices that it holds, unless it opens upwards.
            let mut sides = [after, before].into_iter().map(|side| plain_options(side, is_new));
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
pub(super) fn scroller<'a>(root: &'a Node, option: NodeId) -> Option<&'a Node> {
    let index = Index::new(root);
    let mut around = index.lineage(index.position(option)?).map(|at| index.nodes[at]);
    let scrolls = |node: &&Node| node.scroll.is_some_and(|scroll| scroll.max_y > 0);
    around.find(scrolls).filter(|node| node.role != "document")
}

/// The control and what is drawn with it, without its list and without any other field.
fn own_box<'a>(root: &'a Node, id: NodeId, options: &[Node]) -> Vec<&'a Node> {
    let index = Index::new(root);
    let Some(at) = index.position(id) else { return Vec::new() };
    let is_listed = |node: &Node| options.iter().any(|option| option.find(node.id).is_some());
    let own = index.subtree(at);
    let is_alone = |&above: &usize| {
        let mut nodes = index.subtree(above).filter(|&at| !is_listed(index.nodes[at]));
        let is_other_field = |at: usize| is_field(index.nodes[at]) && !own.contains(&at);
        above > 0 && nodes.clone().count() <= BOX_NODES && !nodes.any(is_other_field)
    };
    let around = index.lineage(at).skip(1).take(1).find(is_alone).unwrap_or(at);
    index.nodes[around].descendants().filter(|node| !is_listed(node)).collect()
}

/// The folded words by which the control shows what it holds.
pub(super) fn shown(root: &Node, id: NodeId, options: &[Node]) -> String {
    folded_words(own_box(root, id, options).into_iter())
}

/// The same without what is typed into it, which is no choice yet.
pub(super) fn shown_beside(root: &Node, id: NodeId, options: &[Node]) -> String {
    let is_drawn = |node: &&Node| !node.actions.contains(&Action::Input);
    folded_words(own_box(root, id, options).into_iter().filter(is_drawn))
}

/// A choice that the control shows with a button to take it back.
pub(super) struct Chip {
    pub name: String,
    pub remove: NodeId,
}

pub(super) fn chips(root: &Node, id: NodeId, options: &[Node]) -> Vec<Chip> {
    let removes = |node: &Node| {
        let name = fold(node.name());
        is_control(node) && REMOVING.contains(&name.split(' ').next().unwrap_or_default())
    };
    let as_chip = |node: &Node| {
        let [first, second] = &node.children[..] else { return None };
        let (text, button) = if removes(first) { (second, first) } else { (first, second) };
        let is_chip = removes(button) && !is_field(text) && !text.text.is_empty();
        is_chip.then(|| Chip { name: unticked(&text.text), remove: button.id })
    };
    let nodes = own_box(root, id, options);
    let mut chips: Vec<_> = nodes.iter().filter_map(|node| as_chip(node)).collect();
    // The button may be all that ties a choice to its name: "Remove Mint".
    for button in nodes.iter().filter(|node| removes(node)) {
        let name = fold(button.name());
        let name = name.split_once(' ').map_or("", |(_, rest)| rest);
        let is_shown = nodes.iter().any(|node| !name.is_empty() && fold(&node.text) == name);
        if is_shown && chips.iter().all(|chip| chip.remove != button.id) {
            chips.push(Chip { name: name.to_owned(), remove: button.id });
        }
    }
    chips
}
