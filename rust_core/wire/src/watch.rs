//! `watchPage` and its event.

use serde::{Deserialize, Serialize};

use super::{Delta, Fault, Node, is_default};

/// Starts or ends a session's `Ace.pageChanged` events.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WatchParams {
    /// Whether to send them.
    pub enabled: bool,
}

/// The event `Ace.pageChanged`. It has either a `delta` or a `content`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct PageChanged {
    /// The revision before the change.
    pub base_revision: u64,
    /// The revision now.
    pub revision: u64,
    /// The document's address.
    pub url: String,
    /// The document's title.
    #[serde(skip_serializing_if = "is_default")]
    pub title: String,
    /// What has changed since `base_revision`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delta: Option<Delta>,
    /// The whole tree: it has a new root, or the client lacks the base or has fallen behind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<Node>,
    /// Why the page could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
}
