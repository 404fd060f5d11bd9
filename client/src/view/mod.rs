//! What a model is shown: an outline, its changes or the matches of a search, within a budget.

mod budget;
mod changes;
mod fields;
mod find;
mod folding;
pub(crate) mod kin;
mod moves;
pub(crate) mod outline;
mod restless;
mod spans;
mod tag;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::fmt;

use serde::{Deserialize, Serialize};

pub(crate) use budget::fits;
pub(crate) use changes::{Snapshot, content};
pub use fields::Field;
pub(crate) use fields::keep_only;
pub use find::Find;
pub(crate) use find::in_context;
pub(crate) use folding::{fold, fold_frame};
pub(crate) use restless::Restless;

use crate::wire::{Node, NodeId, PageContent};

/// How much of a page to read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Read {
    /// Only this node and all below it.
    pub scope: Option<NodeId>,
    /// Only these fields; with none, all but [`Field::Href`].
    pub fields: Vec<Field>,
    /// The most tokens to give, in place of the default; zero for no limit.
    pub budget: Option<usize>,
}

/// Lines for a model. `Display` writes them, and says if there are more.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct View {
    /// What fits the budget.
    pub lines: Vec<Line>,
    /// How many lines did not fit. [`Page::more`](crate::Page::more) gives them.
    pub more: usize,
}

/// A line of a [`View`]. It holds no line break, and nothing that a terminal would obey.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Line {
    /// The node that it shows, or the first of several; zero for a remark of the client's.
    pub id: NodeId,
    /// The text, with its indentation.
    pub text: String,
    /// In a view of changes: what happened to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<Change>,
    /// The list that it is in, which has no line of its own; or zero.
    #[serde(skip)]
    pub(crate) list: NodeId,
    #[serde(skip)]
    pub(crate) rank: Rank,
}

/// The order of lines that do not all fit the budget.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    /// What says where the agent is: the page's first line, and the dialog in front.
    Lead,
    /// Alerts and dialogs.
    Urgent,
    Main,
    #[default]
    Ordinary,
    /// What a site has around each page's content.
    Frame,
    /// What a remark stands for.
    Surplus,
}

/// What happened to a line since the last read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Change {
    /// It is new: `+`.
    Added,
    /// It reads differently now: `~`.
    Updated,
    /// It has gone: `-`.
    Removed,
    /// It is in a stretch whose order is new: `>`.
    Moved,
    /// It has not changed, and tells where the lines beside it are: `=`.
    Landmark,
}

impl View {
    /// The whole outline of a tree, for those who send the commands themselves.
    ///
    /// ```
    /// let page = serde_json::from_str(r#"{
    ///     "url": "https://shop.example/", "title": "Basket", "ready": true,
    ///     "content": {"id": 1, "role": "document", "children": [
    ///         {"id": 2, "role": "textbox", "label": "Code", "value": "X1", "action": ["input"]},
    ///         {"id": 3, "role": "button", "text": "Pay", "disabled": true}
    ///     ]}
    /// }"#)?;
    /// assert_eq!(
    ///     ace_client::View::of(&page).to_string(),
    ///     r#"[1 page "Basket" https://shop.example/]
    /// [2 textbox "Code"="X1"]
    /// [3 button "Pay" disabled]"#
    /// );
    /// # Ok::<(), serde_json::Error>(())
    /// ```
    pub fn of(page: &PageContent) -> Self {
        let mut lines = Snapshot::new(page).lines();
        lines.insert(0, outline::header(page));
        Self { lines, more: 0 }
    }

    /// Takes what fits `budget` from the front of `lines`.
    pub(crate) fn take(lines: &mut VecDeque<Line>, budget: Option<usize>) -> Self {
        let taken = match budget {
            Some(budget @ 1..) => budget::take(lines, budget),
            _ => std::mem::take(lines).into(),
        };
        Self { lines: taken, more: lines.len() }
    }
}

impl Line {
    pub(crate) fn new(id: NodeId, text: String) -> Self {
        Self { id, text, change: None, list: 0, rank: Rank::default() }
    }

    pub(crate) fn ranked(self, rank: Rank) -> Self {
        Self { rank, ..self }
    }
}

impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (n, line) in self.lines.iter().enumerate() {
            let sign = match line.change {
                None => "",
                Some(Change::Added) => "+ ",
                Some(Change::Updated) => "~ ",
                Some(Change::Removed) => "- ",
                Some(Change::Moved) => "> ",
                Some(Change::Landmark) => "= ",
            };
            write!(f, "{}{sign}{}", if n == 0 { "" } else { "\n" }, line.text)?;
        }
        if self.more > 0 {
            write!(f, "\n[cut: {} more lines; read more, or find]", self.more)?;
        }
        Ok(())
    }
}

/// By its ARIA role, or by the word that the outline has for it.
pub(crate) fn has_role(node: &Node, role: &str) -> bool {
    node.role.eq_ignore_ascii_case(role)
        || tag::is_tagged(node) && tag::kind(node).eq_ignore_ascii_case(role)
}
