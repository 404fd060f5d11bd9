//! How one tree differs from another.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::{Node, NodeId};

/// Deeper than any host's tree, and shallow enough for recursion.
const MOST_LEVELS: usize = 128;

/// What turns one tree into another with the same root.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Delta {
    /// Each node that is new, or whose own fields or list of children changed, with `child_ids` in
    /// place of `children`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nodes: Vec<Node>,
    /// The nodes that have left the tree.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<NodeId>,
}

impl Delta {
    /// Whether it changes nothing.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.removed.is_empty()
    }

    /// Gives the tree that the delta leads to, or `None` if `base` is not the tree that it is from.
    pub fn apply(self, mut base: Node) -> Option<Node> {
        if self.is_empty() {
            return Some(base);
        }
        let mut patch = Patch {
            changed: self.nodes.into_iter().map(|node| (node.id, node)).collect(),
            removed: self.removed.into_iter().collect(),
            loose: HashMap::new(),
        };
        // Without these no node can come, go or move, so the walk may end early.
        if patch.removed.is_empty() && patch.changed.values().all(|node| node.child_ids.is_empty())
        {
            patch.replace_leaves(&mut base)?;
        } else {
            patch.detach(&mut base);
            patch.attach(&mut base, MOST_LEVELS)?;
        }
        let is_used_up = patch.changed.is_empty()
            && patch.loose.len() == patch.removed.len()
            && patch.loose.keys().all(|id| patch.removed.contains(id));
        is_used_up.then_some(base)
    }

    /// `None` if the trees have different roots.
    #[doc(hidden)]
    pub fn between(old: &Node, new: &Node) -> Option<Self> {
        if old.id != new.id {
            return None;
        }
        let (mut delta, mut pairs) = (Self::default(), vec![(old, new)]);
        // Subtrees whose parent has lost or gained them. Parts of them may have moved.
        let (mut lost, mut gained) = (Vec::new(), Vec::new());
        while let Some((old, new)) = pairs.pop() {
            if old.listed_ids().eq(new.listed_ids()) {
                delta.nodes.extend((!old.has_fields_of(new)).then(|| new.flat()));
                pairs.extend(old.children.iter().zip(&new.children).rev());
                continue;
            }
            delta.nodes.push(new.flat());
            let mut earlier: HashMap<_, _> = old.children.iter().map(|own| (own.id, own)).collect();
            for child in &new.children {
                match earlier.remove(&child.id) {
                    Some(same) => pairs.push((same, child)),
                    None => gained.push(child),
                }
            }
            lost.extend(earlier.into_values());
        }
        let mut lost: HashMap<_, _> =
            lost.into_iter().flat_map(Node::descendants).map(|own| (own.id, own)).collect();
        for node in gained.into_iter().flat_map(Node::descendants) {
            if !lost.remove(&node.id).is_some_and(|old| old.is_like(node)) {
                delta.nodes.push(node.flat());
            }
        }
        delta.removed = lost.into_keys().collect();
        delta.removed.sort_unstable();
        Some(delta)
    }

    /// The delta back to `base`.
    #[doc(hidden)]
    pub fn reversed(&self, base: &Node) -> Self {
        let mut ids: BTreeSet<_> = self.nodes.iter().map(|node| node.id).collect();
        ids.extend(&self.removed);
        let count = ids.len();
        let old = base.descendants().filter(|node| ids.remove(&node.id)).take(count);
        let nodes = old.map(Node::flat).collect();
        Self { nodes, removed: ids.into_iter().collect() }
    }

    /// The delta to `now` from where these lead, the first of them applied last.
    #[doc(hidden)]
    pub fn undoing<'a>(steps_back: impl Iterator<Item = &'a Self>, now: &Node) -> Self {
        let mut then: BTreeMap<NodeId, Option<&Node>> = BTreeMap::new();
        for step in steps_back {
            let nodes = step.nodes.iter().map(|node| (node.id, Some(node)));
            for (id, node) in nodes.chain(step.removed.iter().map(|&id| (id, None))) {
                then.entry(id).or_insert(node);
            }
        }
        let mut delta = Self::default();
        for node in now.descendants() {
            if then.is_empty() {
                break;
            }
            if then.remove(&node.id).is_some_and(|old| !old.is_some_and(|old| old.is_like(node))) {
                delta.nodes.push(node.flat());
            }
        }
        delta.removed = then.into_values().flatten().map(|node| node.id).collect();
        delta
    }
}

/// Each node of the tree is looked up in these, which are mostly too small to be worth a hash.
struct Patch {
    changed: BTreeMap<NodeId, Node>,
    removed: BTreeSet<NodeId>,
    // Subtrees that wait for a parent.
    loose: HashMap<NodeId, Node>,
}

impl Patch {
    fn replace_leaves(&mut self, root: &mut Node) -> Option<()> {
        let mut stack = vec![root];
        while let Some(node) = stack.pop().filter(|_| !self.changed.is_empty()) {
            match self.changed.remove(&node.id) {
                Some(_) if !node.children.is_empty() => return None,
                Some(new) => *node = Node { children: Vec::new(), ..new },
                None => stack.extend(node.children.iter_mut().rev()),
            }
        }
        Some(())
    }

    fn detach(&mut self, node: &mut Node) {
        node.children.iter_mut().for_each(|child| self.detach(child));
        if node.children.is_empty() {
            return;
        }
        let is_rearranged = |new: &Node| !new.listed_ids().eq(node.listed_ids());
        if self.removed.contains(&node.id) || self.changed.get(&node.id).is_some_and(is_rearranged)
        {
            self.loose.extend(node.children.drain(..).map(|child| (child.id, child)));
        }
    }

    fn attach(&mut self, node: &mut Node, levels: usize) -> Option<()> {
        if let Some(mut new) = self.changed.remove(&node.id) {
            let ids = std::mem::take(&mut new.child_ids);
            new.children = std::mem::take(&mut node.children);
            if new.children.is_empty() {
                new.children = ids.into_iter().map(|id| self.take(id)).collect::<Option<_>>()?;
            }
            *node = new;
        }
        let levels = levels.checked_sub(1)?;
        node.children.iter_mut().try_for_each(|child| self.attach(child, levels))
    }

    /// A new node gets its fields when it is attached.
    fn take(&mut self, id: NodeId) -> Option<Node> {
        let is_new = self.changed.contains_key(&id);
        self.loose.remove(&id).or_else(|| is_new.then(|| Node { id, ..Node::default() }))
    }
}

/// The lists are exhaustive, so a new field of `Node` does not compile until it is added.
macro_rules! own_fields {
    (plain: $($plain:ident)*; mostly_empty: $($list:ident)*) => {
        impl Node {
            fn has_fields_of(&self, other: &Self) -> bool {
                // `memcmp` is very slow on the dangling pointer of an empty string.
                $(self.$plain == other.$plain &&)*
                $((self.$list.is_empty() && other.$list.is_empty() || self.$list == other.$list))&&*
            }

            fn flat(&self) -> Self {
                Self {
                    $($plain: self.$plain,)*
                    $($list: self.$list.clone(),)*
                    children: Vec::new(),
                    child_ids: self.listed_ids().collect(),
                }
            }
        }
    };
}

own_fields!(
    plain: id filled multiple checked expanded pressed selected col_span row_span disabled readonly
        required focused modal inert level max_length scroll bounds backend_node_id;
    mostly_empty: role text label placeholder value actions options current sort input_type min max
        step invalid href target_id tag
);

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        let has_same_ids = self.child_ids.iter().eq(&other.child_ids);
        self.has_fields_of(other) && has_same_ids && self.children == other.children
    }
}

impl Node {
    /// Its children's ids, whichever way it lists them.
    fn listed_ids(&self) -> impl Iterator<Item = NodeId> {
        self.children.iter().map(|child| child.id).chain(self.child_ids.iter().copied())
    }

    fn is_like(&self, other: &Self) -> bool {
        self.has_fields_of(other) && self.listed_ids().eq(other.listed_ids())
    }
}
