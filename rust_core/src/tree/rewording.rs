//! When only words have changed, builds again just the subtrees around them.
//!
//! Such a subtree must keep its box and its shape, and nothing outside may have read what is in it.
//! In any doubt the whole tree is built.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::grafted::Graft;
use super::{Builder, FrameTree, Grafted};
use crate::scene::{Key, Scene};
use crate::semantics::{Semantics, Survey};
use crate::wire::{Node, ReadParams};

/// Past either of these, starting afresh is as quick, and gives later changes a nearer stock.
const MOST_GRAFTS: usize = 16;
const MOST_NODES: usize = 1_000;

/// A tree that was built whole, and the nodes that others in it depend on.
pub(crate) struct Stock {
    pub tree: Grafted,
    cited: HashSet<Key>,
}

impl Stock {
    pub fn of(semantics: &Semantics) -> Self {
        let tree = FrameTree::with(semantics, &ReadParams::default()).into();
        Self { tree, cited: semantics.relations.cited.take() }
    }

    /// The tree of `scene`, for which the survey then holds too. This stock and `survey` are of `base`.
    pub fn reworded(&self, survey: &Survey, base: &Scene, scene: &Scene) -> Option<Grafted> {
        let changed = scene.reworded_from(base).filter(|_| !self.tree.stock.truncated)?;
        let (then, now) = (survey.on(base), survey.on(scene));
        let (mut parts, mut room) = (Vec::<(usize, Node)>::new(), MOST_NODES);
        // A box that has moved comes before what is in it, so no part has one for its root.
        for &node in &changed {
            if parts.last().is_none_or(|&(root, _)| !scene.subtree(root).contains(&node)) {
                let (root, old) = self.part_around(node, &then, &mut room)?;
                parts.retain(|&(earlier, _)| earlier < root);
                parts.push((root, old));
            }
            if parts.len() > MOST_GRAFTS {
                return None;
            }
        }
        let (roots, mut grafts) =
            (parts.iter().map(|&(root, _)| root).collect::<Vec<_>>(), BTreeMap::new());
        for (root, old) in parts {
            let new = part(&now, root).filter(|new| has_shape_of(new, &old))?;
            grafts.insert(old.id, Graft { old, new });
        }
        let newly_cited = now.relations.cited.take();
        let is_cited =
            |node| self.cited.contains(&base.key(node)) || newly_cited.contains(&scene.key(node));
        let is_read =
            |&root: &usize| scene.subtree(root).chain(scene.ancestors(root)).any(is_cited);
        let holds = !roots.iter().any(is_read)
            && !then.has_embedded_values()
            && !now.has_embedded_values()
            && survey.outlasts(base, scene, &roots, &changed);
        holds.then(|| Grafted { stock: self.tree.stock.clone(), grafts: Arc::new(grafts) })
    }

    /// The nearest element around the node that comes out by itself as it is in the tree.
    /// What is built on the way is taken from `room`.
    fn part_around(
        &self,
        node: usize,
        then: &Semantics,
        room: &mut usize,
    ) -> Option<(usize, Node)> {
        let scene = then.scene;
        let around: Vec<_> = scene.ancestors(node).take(MOST_NODES).collect();
        let keys: HashSet<_> = around.iter().map(|&element| scene.key(element)).collect();
        let path: Vec<_> = std::iter::successors(Some(&self.tree.stock.root), |outer| {
            outer.children.iter().find(|child| keys.contains(&child.id))
        })
        .collect();
        // These are named by all that is in them.
        let is_merging =
            |&above: &usize| then.is_control(above) || then.role(above).name == "heading";
        for &root in &around[around.iter().rposition(is_merging).unwrap_or(0)..] {
            let listed = path.iter().find(|listed| listed.id == scene.key(root));
            let Some(&listed) = listed else { continue };
            *room = room.checked_sub(scene.subtree(root).len())?;
            if let Some(old) = part(then, root).filter(|old| old == listed) {
                return Some((root, old));
            }
        }
        None
    }
}

fn part(semantics: &Semantics, root: usize) -> Option<Node> {
    let (node, truncated) = Builder::without_labels(semantics, &ReadParams::default()).build(root);
    (!truncated).then_some(node)
}

/// Whether they are alike in all that the nodes above them go by.
fn has_shape_of(new: &Node, old: &Node) -> bool {
    let shape = |node: &Node| {
        let words = (node.text.is_empty(), node.label.is_empty());
        (node.role.clone(), node.children.len(), words, node.actions.clone(), node.scroll)
    };
    new.id == old.id && new.descendants().map(shape).eq(old.descendants().map(shape))
}
