//! `getAIPageContent`.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Action, Delta, NodeId, is_default};

/// What to read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ReadParams {
    /// Adds `bounds`, `tag` and `backend_node_id` to nodes, and `omitted` to the result.
    #[serde(skip_serializing_if = "is_default")]
    pub include_debug_info: bool,
    /// Adds `href` to links.
    #[serde(skip_serializing_if = "is_default")]
    pub include_links: bool,
    /// Reads only this node's subtree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root_id: Option<NodeId>,
    /// Answers as soon as the document is ready, or after this long.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wait_for_ready_ms: Option<u32>,
    /// Nodes that have no id yet get this one or a higher one. A client that works in several tabs
    /// keeps their ids apart with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_id: Option<NodeId>,
    /// Adds `private` to the result, secrets included.
    #[serde(skip_serializing_if = "is_default")]
    pub include_private: bool,
    /// Asks for a `delta` from this revision. One that is not known gives the whole tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since_revision: Option<u64>,
}

/// One read of a page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct PageContent {
    /// The document's address.
    pub url: String,
    /// The document's title.
    #[serde(skip_serializing_if = "is_default")]
    pub title: String,
    /// Whether the document has been stable. It stays true for that document.
    pub ready: bool,
    /// The document's HTTP status, if it is 400 or more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// What a 401 or 407 asks for, such as `Basic realm="staff"`.
    #[serde(skip_serializing_if = "is_default")]
    pub challenge: String,
    /// The tree; empty when there is a `fault` or a `delta`.
    pub content: Node,
    /// Names this state of the tree, for the session that read it.
    #[serde(skip_serializing_if = "is_default")]
    pub revision: u64,
    /// What has changed since `since_revision`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delta: Option<Delta>,
    /// Whether a stated limit cut the tree.
    #[serde(skip_serializing_if = "is_default")]
    pub truncated: bool,
    /// Why the page could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
    /// What was left out, with `include_debug_info`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub omitted: Option<Omitted>,
    /// The first things with a box that the top frame left out, with `include_debug_info`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<Dropped>,
    /// With `include_private`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub private: Vec<Private>,
}

/// What a client needs to know of a node, in order to keep it from a model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Private {
    /// Zero for a field that has never been in the tree.
    #[serde(skip_serializing_if = "is_default")]
    pub id: NodeId,
    /// The node is a secret field, and this is its value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret: Option<String>,
    /// Another field's value that is a part of the node's name.
    #[serde(skip_serializing_if = "is_default")]
    pub embedded: String,
}

/// Why a page cannot answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fault {
    /// Its process is gone.
    Crashed,
    /// Its script has not yielded for five seconds.
    Hung,
    /// A fault from a later version of the protocol.
    #[serde(other)]
    Other,
}

/// How many texts, images and controls were left out, by cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Omitted {
    /// Without a box, or hidden by style.
    pub hidden: u32,
    /// Fully transparent.
    pub transparent: u32,
    /// Where no scrolling reaches.
    pub clipped: u32,
    /// Provably covered.
    pub occluded: u32,
}

/// A text, image or control that has a box and was left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Dropped {
    /// The name of a field of [`Omitted`].
    pub cause: String,
    /// Its box.
    pub bounds: Bounds,
    /// Its tag name.
    pub tag: String,
    /// The start of a text.
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
}

/// Something that a person can see or use.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Node {
    /// Zero only in the empty content of a faulty page.
    #[serde(skip_serializing_if = "is_default")]
    pub id: NodeId,
    /// An ARIA role name; empty for plain text and plain groups.
    #[serde(skip_serializing_if = "is_default")]
    pub role: Cow<'static, str>,
    /// Its own text; for a button, link or heading, its name.
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    /// A control's or container's name.
    #[serde(skip_serializing_if = "is_default")]
    pub label: String,
    /// A field's hint.
    #[serde(skip_serializing_if = "is_default")]
    pub placeholder: String,
    /// The live value, unless it is a secret.
    #[serde(skip_serializing_if = "is_default")]
    pub value: String,
    /// A secret field holds a value.
    #[serde(skip_serializing_if = "is_default")]
    pub filled: bool,
    /// What is particular to this node and possible now.
    #[serde(rename = "action", skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
    /// A native select's options, or a field's suggestions.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<SelectOption>,
    /// Several options or files can be chosen.
    #[serde(skip_serializing_if = "is_default")]
    pub multiple: bool,
    /// On a node that can be checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<Checked>,
    /// On a node that can be expanded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expanded: Option<bool>,
    /// On a toggle button.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pressed: Option<bool>,
    /// A chosen tab, option, row or cell.
    #[serde(skip_serializing_if = "is_default")]
    pub selected: bool,
    /// It is the current one of its set: `true`, `page`, `step`, `location`, `date` or `time`.
    #[serde(skip_serializing_if = "is_default")]
    pub current: Cow<'static, str>,
    /// How its column or row is sorted: `ascending`, `descending` or `other`.
    #[serde(skip_serializing_if = "is_default")]
    pub sort: Cow<'static, str>,
    /// The columns that a cell takes, if more than one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub col_span: Option<u16>,
    /// The rows that a cell takes, if more than one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row_span: Option<u16>,
    /// It cannot be used now.
    #[serde(skip_serializing_if = "is_default")]
    pub disabled: bool,
    /// Its value cannot be edited.
    #[serde(skip_serializing_if = "is_default")]
    pub readonly: bool,
    /// Its form needs a value here.
    #[serde(skip_serializing_if = "is_default")]
    pub required: bool,
    /// It has the keyboard focus.
    #[serde(skip_serializing_if = "is_default")]
    pub focused: bool,
    /// It blocks the rest of the page.
    #[serde(skip_serializing_if = "is_default")]
    pub modal: bool,
    /// It is visible, but takes no input.
    #[serde(skip_serializing_if = "is_default")]
    pub inert: bool,
    /// An input's type, where its role does not tell.
    #[serde(rename = "type", skip_serializing_if = "is_default")]
    pub input_type: String,
    /// A heading's or tree item's level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<u32>,
    /// The lowest value, in the format of `value`.
    #[serde(skip_serializing_if = "is_default")]
    pub min: String,
    /// The highest value, in the format of `value`.
    #[serde(skip_serializing_if = "is_default")]
    pub max: String,
    /// The distance between two values that it takes.
    #[serde(skip_serializing_if = "is_default")]
    pub step: String,
    /// The longest value, in UTF-16 code units.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<u32>,
    /// The validation message of a field that the user has touched or submitted.
    #[serde(skip_serializing_if = "is_default")]
    pub invalid: String,
    /// On a scroller with more to show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scroll: Option<Scroll>,
    /// A link's address, with `include_links`.
    #[serde(skip_serializing_if = "is_default")]
    pub href: String,
    /// On a frame that could not be inlined: the target to attach to and read.
    #[serde(skip_serializing_if = "is_default")]
    pub target_id: String,
    /// Its box, with `include_debug_info`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounds: Option<Bounds>,
    /// Its tag name, with `include_debug_info`.
    #[serde(skip_serializing_if = "is_default")]
    pub tag: String,
    /// Its id in the `DOM` domain, with `include_debug_info`, in the page's own process.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backend_node_id: Option<u32>,
    /// In reading order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Node>,
    /// In a delta, in place of `children`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub child_ids: Vec<NodeId>,
}

impl Node {
    /// This node and all below it, in reading order.
    pub fn descendants(&self) -> impl Iterator<Item = &Node> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let node = stack.pop()?;
            stack.extend(node.children.iter().rev());
            Some(node)
        })
    }

    /// The node with this id, at or below this one.
    pub fn find(&self, id: NodeId) -> Option<&Node> {
        self.descendants().find(|node| node.id == id)
    }

    /// What identifies the node: its label, or else its text, or else its placeholder.
    pub fn name(&self) -> &str {
        [&self.label, &self.text].into_iter().find(|s| !s.is_empty()).unwrap_or(&self.placeholder)
    }
}

/// The state of a checkbox, radio or switch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Checked {
    /// Partly checked; `"mixed"` on the wire.
    Mixed,
    /// Checked or not; a boolean on the wire.
    #[serde(untagged)]
    Is(bool),
}

/// One option of a native select, or one suggestion for a field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct SelectOption {
    /// What a person reads.
    pub text: String,
    /// What `select` takes.
    pub value: String,
    /// It is chosen.
    pub selected: bool,
    /// It cannot be chosen.
    pub disabled: bool,
    /// The label of its group.
    #[serde(skip_serializing_if = "is_default")]
    pub group: String,
}

/// How far a scroller is scrolled and how far it goes, in CSS pixels from its left and top ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Scroll {
    /// From the left end.
    #[serde(skip_serializing_if = "is_default")]
    pub x: u32,
    /// From the top.
    #[serde(skip_serializing_if = "is_default")]
    pub y: u32,
    /// The greatest `x`.
    #[serde(skip_serializing_if = "is_default")]
    pub max_x: u32,
    /// The greatest `y`.
    #[serde(skip_serializing_if = "is_default")]
    pub max_y: u32,
}

/// A box in CSS pixels, from the origin of its own frame's document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Bounds {
    /// Its left edge.
    pub x: i32,
    /// Its top edge.
    pub y: i32,
    /// Its width.
    pub width: i32,
    /// Its height.
    pub height: i32,
}
