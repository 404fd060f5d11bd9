//! Naming the node to act on.

use crate::Error;
use crate::text::quote;
use crate::wire::{Code, NodeId};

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
    pub(super) css: Option<String>,
    pub(super) is_loose: bool,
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

    /// By a CSS selector, which must match one visible element of the top document or its open
    /// shadow roots.
    pub fn css(selector: impl Into<String>) -> Self {
        Self { css: Some(selector.into()), ..Self::default() }
    }

    /// If no node has the whole name: one that has it with decoration, or else the only control
    /// whose name holds it.
    pub fn loosely(self) -> Self {
        Self { is_loose: true, ..self }
    }

    /// The one whose row, card or section holds this text.
    pub fn near(self, text: impl Into<String>) -> Self {
        Self { near: Some(text.into()), ..self }
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self { is_loose: self.is_loose, ..Self::default() }
    }
}

impl std::fmt::Display for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let parts = [
            self.id.map(|id| id.to_string()),
            self.role.as_deref().map(crate::text::escape),
            self.name.as_deref().or(self.css.as_deref()).map(quote),
            self.near.as_deref().map(|near| format!("near {}", quote(near))),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}

pub(crate) fn stale(id: NodeId) -> Error {
    Error::refused(Code::StaleId, format!("node {id} is not in the page; read it again"))
}
