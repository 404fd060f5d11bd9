//! Questions about a tree: what is a field, what has the focus, and which dialog is in front.

use std::ops::Range;

use crate::text::fold;
pub(crate) use crate::wire::index::{
    CONTROL_ROLES, Index, RECORD_ROLES, SECTION_ROLES, is_control, names, words,
};
use crate::wire::{Action, Node, NodeId};

/// Whether it takes a value.
pub(crate) fn is_field(node: &Node) -> bool {
    node.actions.iter().any(|action| matches!(action, Action::Input | Action::Select))
        || matches!(&*node.role, "textbox" | "searchbox" | "combobox" | "spinbutton" | "slider")
}

/// Whether it is a native select. A text field's options are suggestions.
pub(crate) fn is_select(node: &Node) -> bool {
    node.actions.contains(&Action::Select)
        || !node.options.is_empty()
            && matches!(&*node.role, "" | "combobox" | "listbox")
            && !node.actions.contains(&Action::Input)
}

/// Whether a script draws its text. Hosts repeat such a value as text, which is what it once was.
pub(crate) fn is_drawn_editor(node: &Node) -> bool {
    node.role == "textbox" && !node.text.is_empty()
}

/// The node that has the focus, or else the root.
pub(crate) fn focused(root: &Node) -> NodeId {
    root.descendants().filter(|node| node.focused).last().unwrap_or(root).id
}

/// The modal dialog on top.
pub(crate) fn modal(root: &Node) -> Option<&Node> {
    let usable = |node: &Node| node.descendants().any(|inside| !inside.actions.is_empty());
    root.descendants().filter(|node| node.modal).max_by_key(|node| usable(node))
}

/// The dialog to deal with first. Many block the page without saying that they are modal.
pub(crate) fn front(root: &Node) -> Option<&Node> {
    let is_open = |node: &&Node| {
        matches!(&*node.role, "dialog" | "alertdialog")
            && node.descendants().any(|inside| !inside.actions.is_empty())
    };
    modal(root).or_else(|| root.descendants().filter(is_open).last())
}

/// The dialog in front, if it is modal or has taken the focus, which is as good.
pub(crate) fn dialog_in_use(root: &Node) -> Option<&Node> {
    front(root).filter(|dialog| dialog.modal || dialog.descendants().any(|node| node.focused))
}

/// The folded words of these nodes, in reading order.
pub(crate) fn folded_words<'a>(nodes: impl Iterator<Item = &'a Node>) -> String {
    fold(&nodes.flat_map(words).collect::<Vec<_>>().join(" "))
}

pub(crate) fn words_in(index: &Index, range: Range<usize>) -> String {
    folded_words(index.nodes[range].iter().copied())
}

pub(crate) fn for_each_mut(node: &mut Node, visit: &mut impl FnMut(&mut Node)) {
    visit(node);
    node.children.iter_mut().for_each(|child| for_each_mut(child, visit));
}
