//! What is a control, and what is its row or card. Hosts and clients must agree on it for a ban.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::OnceLock;

use super::{Action, Node, NodeId};

pub const CONTROL_ROLES: &[&str] = &[
    "button",
    "checkbox",
    "combobox",
    "link",
    "menuitem",
    "menuitemcheckbox",
    "menuitemradio",
    "option",
    "radio",
    "searchbox",
    "slider",
    "spinbutton",
    "switch",
    "tab",
    "textbox",
    "treeitem",
];
/// Each holds one thing, with its controls.
pub const RECORD_ROLES: &[&str] = &["row", "listitem", "article", "dialog", "alertdialog", "form"];
pub const SECTION_ROLES: &[&str] =
    &["document", "main", "banner", "contentinfo", "navigation", "complementary"];
/// More text or nodes than this is a section of the page, not a card.
const CARD_TEXT: usize = 400;
const CARD_NODES: usize = 16;
const SHELVES: usize = 64;

/// Whether a person operates it, or could if it were enabled.
pub fn is_control(node: &Node) -> bool {
    node.actions.iter().any(|&action| action != Action::Scroll)
        || node.disabled
        || node.inert
        || !node.options.is_empty()
        || CONTROL_ROLES.contains(&&*node.role)
}

/// What can name the node.
pub fn names(node: &Node) -> impl Iterator<Item = &str> {
    [&node.label, &node.text, &node.placeholder]
        .into_iter()
        .map(String::as_str)
        .filter(|name| !name.is_empty())
}

/// All that a person reads on the node itself.
pub fn words(node: &Node) -> impl Iterator<Item = &str> {
    let options = node.options.iter().map(|option| &option.text);
    names(node).chain([&node.value, &node.invalid].into_iter().chain(options).map(String::as_str))
}

/// What is left of two lists without the start and the end that they share.
pub fn between_alike_ends<T>(
    old: &[T],
    new: &[T],
    is_alike: impl Fn(&T, &T) -> bool,
) -> (Range<usize>, Range<usize>) {
    let is_alike = |&(a, b): &(&T, &T)| is_alike(a, b);
    let head = old.iter().zip(new).take_while(is_alike).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_alike).count();
    (head..old.len() - tail, head..new.len() - tail)
}

/// A tree in reading order, so that a subtree or a run of siblings is a range of positions.
pub struct Index<'a> {
    pub nodes: Vec<&'a Node>,
    parents: Vec<usize>,
    ends: Vec<usize>,
    /// How much telling text comes before each position. A button's name tells nothing.
    text_before: Vec<usize>,
    /// By the length of a name, so that a question about one node hashes few of the others.
    shelves: [Shelf<'a>; SHELVES],
}

#[derive(Default)]
struct Shelf<'a> {
    positions: Vec<usize>,
    by_role_and_name: OnceLock<HashMap<(&'a str, &'a str), Vec<usize>>>,
}

impl<'a> Index<'a> {
    pub fn new(root: &'a Node) -> Self {
        let mut index = Self {
            nodes: Vec::new(),
            parents: Vec::new(),
            ends: Vec::new(),
            text_before: vec![0],
            shelves: std::array::from_fn(|_| Shelf::default()),
        };
        index.add(root, 0);
        index
    }

    fn add(&mut self, node: &'a Node, parent: usize) {
        let at = self.nodes.len();
        self.nodes.push(node);
        self.parents.push(parent);
        self.ends.push(at);
        let telling = if node.role == "button" { 0 } else { node.name().len() };
        self.text_before.push(self.text_before[at] + telling);
        self.shelves[node.name().len() % SHELVES].positions.push(at);
        node.children.iter().for_each(|child| self.add(child, at));
        self.ends[at] = self.nodes.len();
    }

    pub fn position(&self, id: NodeId) -> Option<usize> {
        self.nodes.iter().position(|node| node.id == id)
    }

    pub fn subtree(&self, at: usize) -> Range<usize> {
        at..self.ends[at]
    }

    /// A heading with what comes under it; of any other node, its subtree.
    pub fn section(&self, at: usize) -> Range<usize> {
        let level = |at: usize| {
            (self.nodes[at].role == "heading").then(|| self.nodes[at].level.unwrap_or(2))
        };
        let Some(own) = level(at) else { return self.subtree(at) };
        let is_bound = |&above: &usize| {
            let role = &*self.nodes[above].role;
            above == 0 || SECTION_ROLES.contains(&role) || RECORD_ROLES.contains(&role)
        };
        let end = self.ends[self.lineage(at).find(is_bound).unwrap_or(0)];
        let next = (self.ends[at]..end).find(|&next| level(next).is_some_and(|next| next <= own));
        // The next heading's wrapper belongs to the next section.
        let wrapper =
            next.and_then(|next| self.lineage(next).take_while(|&above| above > at).last());
        let begins_with_it = |&wrapper: &usize| self.text_in(wrapper..next.unwrap_or(end)) == 0;
        at..wrapper.filter(begins_with_it).or(next).unwrap_or(end)
    }

    /// The node itself, then its ancestors up to the root.
    pub fn lineage(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(at), |&at| (at > 0).then(|| self.parents[at]))
    }

    /// The outermost nodes of a range.
    pub fn tops(&self, range: Range<usize>) -> impl Iterator<Item = &'a Node> {
        std::iter::successors(Some(range.start), |&at| self.ends.get(at).copied())
            .take_while(move |at| range.contains(at))
            .map(|at| self.nodes[at])
    }

    fn text_in(&self, range: Range<usize>) -> usize {
        self.text_before[range.end] - self.text_before[range.start]
    }

    /// The positions of all nodes with this one's role and name, in order.
    fn look_alikes(&self, at: usize) -> &[usize] {
        let likeness = |at: usize| (&*self.nodes[at].role, self.nodes[at].name());
        let shelf = &self.shelves[self.nodes[at].name().len() % SHELVES];
        let groups = shelf.by_role_and_name.get_or_init(|| {
            let mut groups = HashMap::<_, Vec<_>>::new();
            shelf
                .positions
                .iter()
                .for_each(|&own| groups.entry(likeness(own)).or_default().push(own));
            groups
        });
        &groups[&likeness(at)]
    }

    /// Whether it has a name, and no other node has that name and its role.
    pub fn is_unmistakable(&self, at: usize) -> bool {
        !self.nodes[at].name().is_empty() && self.look_alikes(at).len() == 1
    }

    /// The node's row or card: as much around it as belongs to none of its look-alikes.
    pub fn context(&self, at: usize) -> Range<usize> {
        let alike = self.look_alikes(at);
        let before = alike[..alike.partition_point(|&other| other < at)].last().copied();
        let after = alike.get(alike.partition_point(|&other| other < self.ends[at])).copied();
        let own_text = self.text_in(at..at + 1);

        let mut held = at;
        for parent in self.lineage(at).skip(1) {
            let tells = self.text_in(self.subtree(held)) > own_text;
            let around = self.subtree(parent);
            if tells && RECORD_ROLES.contains(&&*self.nodes[held].role) {
                break;
            } else if self.nodes[parent].role == "row" {
                return around;
            } else if [before, after].iter().flatten().any(|other| around.contains(other)) {
                if tells {
                    break;
                }
                return self.share_of(parent, held, alike);
            }
            let is_section =
                parent == 0 || around.len() > CARD_NODES || self.text_in(around) > CARD_TEXT;
            let is_cell = self.nodes[parent].role.ends_with("cell");
            if tells && alike.len() == 1 && is_section && !is_cell {
                break;
            }
            held = parent;
        }
        self.subtree(held)
    }

    /// Where look-alikes share a parent: the siblings that lead up to `held`, or, if the list
    /// begins with a look-alike as a list of checkboxes does, those that follow it.
    fn share_of(&self, parent: usize, held: usize, alike: &[usize]) -> Range<usize> {
        let first_from = |start| alike.partition_point(|&other| other < start);
        let inside = |at: &usize| (parent + 1..self.ends[parent]).contains(at);
        let child_with = |&at: &usize| {
            self.lineage(at).find(|&above| self.parents[above] == parent).unwrap_or(held)
        };
        let node = self.nodes[alike[0]];
        let first = alike[first_from(parent + 1)];
        if node.checked.is_some() || self.text_in(parent + 1..first) == 0 {
            let next = alike.get(first_from(self.ends[held])).filter(|at| inside(at));
            held..next.map_or(self.ends[parent], child_with)
        } else {
            let previous = alike[..first_from(held)].last().filter(|at| inside(at));
            previous.map_or(parent + 1, |at| self.ends[child_with(at)])..self.ends[held]
        }
    }
}
