//! The ids that clients see: small, stable, and never reused in a page.

use std::collections::{HashMap, HashSet};

use crate::limits;
use crate::scene::Key;
use crate::wire::{Delta, Node, NodeId, Private};

/// The host's number for a document, or for a dialog. It is never reused in a page.
pub type DocumentId = u64;

/// Where a node lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub document: DocumentId,
    pub key: Key,
}

#[derive(Debug, Default)]
pub struct Ids {
    last: NodeId,
    documents: HashMap<DocumentId, HashMap<Key, NodeId>>,
    /// For each frame's element, the root of its document at the latest read.
    frames: HashMap<NodeId, Address>,
}

fn next(last: &mut NodeId) -> NodeId {
    *last = last.saturating_add(1);
    *last
}

/// These fields are the engine's to fill in, whatever a renderer has sent.
fn disown(node: &mut Node, keeps_key: bool) {
    node.backend_node_id = keeps_key.then_some(node.id);
    node.target_id.clear();
}

impl Ids {
    pub fn id(&mut self, address: Address) -> NodeId {
        *self
            .documents
            .entry(address.document)
            .or_default()
            .entry(address.key)
            .or_insert_with(|| next(&mut self.last))
    }

    /// Replaces their keys with ids; with zero, for a field that has never been in the tree.
    pub(super) fn assign_private(&self, document: DocumentId, private: &mut [Private]) {
        for own in private {
            own.id = self.known(Address { document, key: own.id }).unwrap_or(0);
        }
    }

    fn known(&self, address: Address) -> Option<NodeId> {
        self.documents.get(&address.document)?.get(&address.key).copied()
    }

    /// New ids are `lowest` or higher from now on. Half of the range stays free, whatever a client asks.
    pub fn skip_to(&mut self, lowest: NodeId) {
        self.last = self.last.max(lowest.min(i32::MAX as NodeId / 2).saturating_sub(1));
    }

    /// A search: an action is rare beside the ids that a read hands out.
    pub fn address(&self, id: NodeId) -> Option<Address> {
        self.documents.iter().find_map(|(&document, ids)| {
            ids.iter().find(|&(_, &known)| known == id).map(|(&key, _)| Address { document, key })
        })
    }

    /// The document is gone for good, and its ids are stale.
    pub fn forget(&mut self, document: DocumentId) {
        self.documents.remove(&document);
        self.frames.retain(|_, root| root.document != document);
    }

    pub fn document_in(&self, frame: NodeId) -> Option<Address> {
        self.frames.get(&frame).copied()
    }

    pub(super) fn note_frame(&mut self, frame: NodeId, root: Address) {
        self.frames.insert(frame, root);
    }

    /// Replaces the keys in a delta with ids. `None` if there are too many, which only a whole tree mends.
    pub(super) fn assign_in(&mut self, document: DocumentId, mut delta: Delta) -> Option<Delta> {
        let ids = self.documents.get_mut(&document).filter(|ids| ids.len() <= limits::IDS)?;
        let mut assign =
            |key: &mut Key| *key = *ids.entry(*key).or_insert_with(|| next(&mut self.last));
        for node in &mut delta.nodes {
            disown(node, false);
            node.children.clear();
            std::iter::once(&mut node.id).chain(&mut node.child_ids).for_each(&mut assign);
        }
        delta.removed.iter_mut().for_each(assign);
        Some(delta)
    }

    /// Replaces the keys in one document's tree with ids.
    pub(super) fn assign(&mut self, document: DocumentId, root: &mut Node, keeps_keys: bool) {
        let ids = self.documents.entry(document).or_default();
        if ids.len() > limits::IDS {
            let current: HashSet<Key> = root.descendants().map(|node| node.id).collect();
            ids.retain(|key, _| current.contains(key));
        }
        let mut stack = vec![root];
        while let Some(node) = stack.pop() {
            disown(node, keeps_keys);
            node.child_ids.clear();
            node.id = *ids.entry(node.id).or_insert_with(|| next(&mut self.last));
            stack.extend(node.children.iter_mut().rev());
        }
    }
}
