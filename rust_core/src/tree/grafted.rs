//! A tree as an earlier one with some subtrees replaced, so that a small change copies nothing else.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::FrameTree;
use crate::scene::Key;
use crate::wire::{Delta, Node};

pub(super) struct Graft {
    pub old: Node,
    pub new: Node,
}

#[derive(Clone)]
pub struct Grafted {
    /// All but its nodes holds as it is.
    pub(crate) stock: Arc<FrameTree>,
    /// By the key of their roots. None lies in another.
    pub(super) grafts: Arc<BTreeMap<Key, Graft>>,
}

impl From<FrameTree> for Grafted {
    fn from(tree: FrameTree) -> Self {
        Self { stock: Arc::new(tree), grafts: Arc::default() }
    }
}

impl Grafted {
    pub fn has_grafts(&self) -> bool {
        !self.grafts.is_empty()
    }

    /// In reading order. A node's `children` may be those from before a graft.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        let mut stack = vec![(&self.stock.root, true)];
        std::iter::from_fn(move || {
            let (node, is_stock) = stack.pop()?;
            let graft = self.grafts.get(&node.id).filter(|_| is_stock);
            let node = graft.map_or(node, |graft| &graft.new);
            let is_stock = is_stock && graft.is_none();
            stack.extend(node.children.iter().rev().map(|child| (child, is_stock)));
            Some(node)
        })
    }

    pub fn whole(&self) -> Arc<FrameTree> {
        let mut tree = self.stock.clone();
        if self.has_grafts() {
            self.graft_onto(&mut Arc::make_mut(&mut tree).root);
        }
        tree
    }

    /// `None` if the trees have different roots.
    pub fn delta_to(&self, later: &Self) -> Option<Delta> {
        if !Arc::ptr_eq(&self.stock, &later.stock) {
            return Delta::between(&self.whole().root, &later.whole().root);
        }
        let both = self.grafts.iter().chain(&*later.grafts);
        let mut cut: BTreeMap<_, _> = both.map(|(&key, graft)| (key, &graft.old)).collect();
        let inner: Vec<_> = cut.values().flat_map(|old| old.descendants().skip(1)).collect();
        inner.into_iter().for_each(|node| _ = cut.remove(&node.id));
        let [then, now] = [self, later].map(|tree| {
            let mut parts = build!(Node { children: cut.values().copied().cloned().collect() });
            parts.children.iter_mut().for_each(|part| tree.graft_onto(part));
            parts
        });
        Delta::between(&then, &now)
    }

    fn graft_onto(&self, root: &mut Node) {
        let mut stack = vec![root];
        while let Some(node) = stack.pop() {
            match self.grafts.get(&node.id) {
                Some(graft) => node.clone_from(&graft.new),
                None => stack.extend(&mut node.children),
            }
        }
    }
}
