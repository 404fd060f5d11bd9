//! Naming the node to act on.

use crate::text::{bare_name, fold, has_phrase, quote};
use crate::tree::{self, Index, is_control, names};
use crate::view::{self, has_role};
use crate::wire::{Code, Node, NodeId};
use crate::{Error, Result};

/// How many candidates an error lists.
const LISTED: usize = 6;
/// More candidates than this are ambiguous however they nest.
const COMPARED: usize = 64;

/// A node: by its id, or by a description that fits it alone.
///
/// A description is resolved when its step runs, so a batch can go on across a navigation.
///
/// ```
/// use ace_client::Target;
///
/// let by_id = Target::from(42);
/// let by_name = Target::from("Delete").near("Invoice 17");
/// let nameless = Target::role("checkbox").near("Buy milk");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Target {
    pub(super) id: Option<NodeId>,
    pub(super) name: Option<String>,
    pub(super) role: Option<String>,
    pub(super) near: Option<String>,
}

impl From<NodeId> for Target {
    fn from(id: NodeId) -> Self {
        Self { id: Some(id), ..Self::default() }
    }
}

/// By its whole name, in any case.
impl From<&str> for Target {
    fn from(name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..Self::default() }
    }
}

impl Target {
    /// By its role.
    pub fn role(role: impl Into<String>) -> Self {
        Self { role: Some(role.into()), ..Self::default() }
    }

    /// The one whose row or card holds this text.
    pub fn near(self, text: impl Into<String>) -> Self {
        Self { near: Some(text.into()), ..self }
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Controls come before other nodes, and what is in a modal dialog before what is behind it.
    pub(crate) fn resolve(&self, root: &Node) -> Result<NodeId> {
        if let Some(id) = self.id {
            return Ok(id);
        }
        let index = Index::new(root);
        let name = self.name.as_deref().map(bare_name);
        let near = self.near.as_deref().map(bare_name);
        let modal = tree::modal(root).and_then(|modal| index.position(modal.id));
        let fits = |&at: &usize| {
            let node = index.nodes[at];
            self.role.as_ref().is_none_or(|role| has_role(node, role))
                && name.as_ref().is_none_or(|name| names(node).any(|own| bare_name(own) == *name))
        };
        let is_near = |&at: &usize| {
            near.as_ref()
                .is_none_or(|near| has_phrase(&index.folded_words(index.context(at)), near))
        };
        let rank = |&at: &usize| {
            let in_modal = modal.is_some_and(|modal| index.subtree(modal).contains(&at));
            // A caption stands for what it names.
            let node = index.nodes[at];
            (
                in_modal,
                is_control(node),
                name.is_some() && !node.label.is_empty() && !is_control(node),
            )
        };
        let mut found: Vec<_> = (0..index.nodes.len()).filter(fits).filter(is_near).collect();
        let best = found.iter().map(rank).max();
        found.retain(|at| Some(rank(at)) == best);
        // Of a tab and its link, or of a list's own checkbox and an item's, the inner one is meant.
        let extent = |at| if near.is_some() { index.context(at) } else { index.subtree(at) };
        let extents: Vec<_> = found.iter().map(|&at| extent(at)).take(COMPARED).collect();
        found.retain(|&at| {
            let own = extent(at);
            !extents
                .iter()
                .any(|other| *other != own && own.start <= other.start && other.end <= own.end)
        });

        match found[..] {
            [only] => Ok(index.nodes[only].id),
            [] => {
                let is_similar = |&at: &usize| {
                    let has =
                        |name: &String| names(index.nodes[at]).any(|own| fold(own).contains(name));
                    fits(&at) || name.as_ref().is_some_and(has)
                };
                let similar: Vec<_> =
                    (0..index.nodes.len()).filter(is_similar).take(LISTED).collect();
                let next = if similar.is_empty() { "read the page" } else { "the closest are:" };
                Err(Error::NotFound(format!(
                    "nothing fits {self}; {next}{}",
                    list(&index, &similar)
                )))
            }
            _ => Err(Error::Ambiguous(format!(
                "{} nodes fit {self}; give an id, a role, or text near it:{}",
                found.len(),
                list(&index, &found[..found.len().min(LISTED)])
            ))),
        }
    }
}

impl std::fmt::Display for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let parts = [
            self.id.map(|id| id.to_string()),
            self.role.as_deref().map(crate::text::escape),
            self.name.as_deref().map(quote),
            self.near.as_deref().map(|near| format!("near {}", quote(near))),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}

fn list(index: &Index, found: &[usize]) -> String {
    let lines = view::in_context(index, found, None);
    lines.iter().flat_map(|line| ["\n ".into(), crate::text::clip(&line.text, 400)]).collect()
}

pub(crate) fn stale(id: NodeId) -> Error {
    Error::refused(Code::StaleId, format!("node {id} is not in the page; read it again"))
}
