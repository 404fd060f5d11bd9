//! A node that the page draws afresh has a new id, and is still the thing that was shown.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::meaning::Meaning;
use crate::tree::Index;
use crate::wire::{Node, NodeId};

/// A page that draws itself afresh for hours must not fill the memory.
const MOST_HEIRS: usize = 200_000;

/// For an id whose node has gone, the node that has taken its place.
#[derive(Debug, Default)]
pub(crate) struct Heirs(HashMap<NodeId, NodeId>);

impl Heirs {
    pub fn of(&self, id: NodeId) -> NodeId {
        self.0.get(&id).copied().unwrap_or(id)
    }

    pub fn add(&mut self, heirs: &[(NodeId, NodeId)]) {
        if heirs.is_empty() {
            return;
        }
        let next: HashMap<_, _> = heirs.iter().copied().collect();
        self.0.values_mut().for_each(|heir| *heir = *next.get(heir).unwrap_or(heir));
        self.0.extend(next);
        if self.0.len() > MOST_HEIRS {
            // The first ids are those that the agent was shown, and the last may have been.
            let mut ids: Vec<_> = self.0.keys().copied().collect();
            ids.sort_unstable();
            let between = ids[MOST_HEIRS / 4]..ids[ids.len() - MOST_HEIRS / 4];
            self.0.retain(|id, _| !between.contains(id));
        }
    }

    /// For a new document, in which all other ids end.
    pub fn replace(&mut self, heirs: &[(NodeId, NodeId)]) {
        self.add(heirs);
        let present: HashSet<_> = heirs.iter().map(|&(_, heir)| heir).collect();
        self.0.retain(|_, heir| present.contains(heir));
    }
}

/// Judges whether a node of one tree has taken the place of a node of an earlier one.
pub(crate) struct Succession<'a> {
    roots: [&'a Node; 2],
    /// Most changes never ask.
    trees: OnceCell<[(Index<'a>, HashMap<NodeId, usize>); 2]>,
}

impl<'a> Succession<'a> {
    pub fn new(earlier: &'a Node, now: &'a Node) -> Self {
        Self { roots: [earlier, now], trees: OnceCell::new() }
    }

    /// `is_in_frame`: it is in a menu, a header or the like, and so about no record of the page.
    pub fn holds(&self, old: NodeId, new: NodeId, is_in_frame: bool) -> bool {
        let [(earlier, old_places), (now, new_places)] = self.trees.get_or_init(|| {
            self.roots.map(|root| {
                let index = Index::new(root);
                let places =
                    index.nodes.iter().enumerate().map(|(at, node)| (node.id, at)).collect();
                (index, places)
            })
        });
        match [(old_places, old), (new_places, new), (old_places, new), (new_places, old)]
            .map(|(places, id)| places.get(&id))
        {
            [Some(&old), Some(&new), None, None] => {
                Meaning::of(earlier, old).is_redrawn_as(&Meaning::of(now, new), now, is_in_frame)
            }
            _ => false,
        }
    }
}
