//! Keeping only chosen fields of each node.

use serde::{Deserialize, Serialize};

use crate::tree::{CONTROL_ROLES, for_each_mut, is_control, is_drawn_editor};
use crate::wire::Node;

/// A part of a node that a read can keep or leave out. Roles and actions always stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Field {
    /// Its id.
    Id,
    /// A control's, image's or container's name and placeholder.
    Name,
    /// The page's prose: all text but the names of buttons, fields and the like.
    Text,
    /// Its value.
    Value,
    /// Checked, disabled, invalid and the like, with its constraints.
    State,
    /// A native select's options.
    Options,
    /// A link's address. It is left out unless it is asked for.
    Href,
}

/// Clears the other fields, and drops the nodes that this leaves with nothing to say.
pub(crate) fn keep_only(fields: &[Field], root: &mut Node) {
    if !fields.is_empty() {
        for_each_mut(root, &mut |node| project(fields, node));
        prune(root);
    }
}

fn project(fields: &[Field], node: &mut Node) {
    let old = std::mem::take(node);
    let text_field = match is_control(&old) {
        _ if is_drawn_editor(&old) => Field::Value,
        true => Field::Name,
        false => Field::Text,
    };
    let is_read_too = old.role == "link" || !CONTROL_ROLES.contains(&&*old.role);
    macro_rules! carry {
        ($($name:ident),*) => {{ $(node.$name = old.$name.clone();)* }};
    }
    carry!(role, actions, level, modal, target_id, col_span, row_span);
    for &field in fields {
        // The words of a link, or of a cell that can be clicked, are a part of the page's text too.
        if field == text_field || field == Field::Text && is_read_too {
            carry!(text);
        }
        match field {
            Field::Id => carry!(id),
            Field::Name => carry!(label, placeholder),
            Field::Text => {}
            Field::Value => carry!(value, filled),
            Field::State => carry!(
                checked, expanded, pressed, selected, disabled, readonly, required, focused, inert,
                multiple, input_type, min, max, step, max_length, invalid, scroll, current, sort
            ),
            Field::Options => carry!(options),
            Field::Href => carry!(href),
        }
    }
    node.children = old.children;
}

fn prune(node: &mut Node) {
    node.children.iter_mut().for_each(prune);
    let is_row = node.role == "row";
    let says =
        |child: &Node| is_control(child) || !child.name().is_empty() || !child.children.is_empty();
    // A row keeps its empty cells, so that the columns stay apart.
    if !(is_row && node.children.iter().any(says)) {
        node.children.retain(says);
    }
}
