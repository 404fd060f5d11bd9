//! What a drawn select shows of the choices that it holds.

use std::collections::HashSet;

use crate::act::same::unticked;
use crate::text::{fold, has_phrase};
use crate::tree::{Index, folded_words, is_control, is_field, names};
use crate::wire::{Action, Node, NodeId};

/// More nodes than this around a control are a form, and not the control's own box.
const BOX_NODES: usize = 60;
/// How the button that takes a choice back is named.
const REMOVING: [&str; 8] = ["remove", "delete", "deselect", "unselect", "close", "×", "✕", "x"];

/// A control and what is drawn with it, without its list and without any other field.
pub(super) struct Held<'a>(Vec<&'a Node>);

/// A choice that is shown with a button to take it back.
pub(super) struct Chip {
    pub name: String,
    pub remove: NodeId,
    parent: NodeId,
}

pub(super) fn removes(node: &Node) -> bool {
    is_control(node) && REMOVING.contains(&fold(node.name()).split(' ').next().unwrap_or_default())
}

fn is_among(name: &str, options: &[Node]) -> bool {
    options.iter().flat_map(names).any(|own| unticked(own) == name)
}

impl<'a> Held<'a> {
    pub fn of(root: &'a Node, id: NodeId, options: &[Node]) -> Self {
        let index = Index::new(root);
        let Some(at) = index.position(id) else { return Self(Vec::new()) };
        let listed: HashSet<_> =
            options.iter().flat_map(Node::descendants).map(|node| node.id).collect();
        let drawn = |top| index.subtree(top).filter(|&at| !listed.contains(&index.nodes[at].id));
        let is_other_field =
            |other| is_field(index.nodes[other]) && !index.subtree(at).contains(&other);
        let is_alone = |&above: &usize| {
            above > 0 && drawn(above).count() <= BOX_NODES && !drawn(above).any(is_other_field)
        };
        let top = index.lineage(at).nth(1).filter(is_alone).unwrap_or(at);
        Self(drawn(top).map(|at| index.nodes[at]).collect())
    }

    pub fn words(&self) -> String {
        folded_words(self.0.iter().copied())
    }

    /// Without what is typed into it, which is no choice yet.
    pub fn drawn_words(&self) -> String {
        folded_words(self.0.iter().copied().filter(|node| !node.actions.contains(&Action::Input)))
    }

    pub fn chips(&self) -> Vec<Chip> {
        let words = folded_words(self.0.iter().copied().filter(|node| !removes(node)));
        let chip = |parent: &Node, node: &Node| {
            let (name, button) = match &node.children[..] {
                // The button may be all that tells one choice from the next: "Remove Mint".
                [] if parent.children.len() > 2 || is_field(parent) => {
                    let name = fold(node.name()).split_once(' ')?.1.to_owned();
                    (Some(name).filter(|name| has_phrase(&words, name))?, node)
                }
                [button] if !is_field(node) => (unticked(&node.text), button),
                [first, second] => {
                    let (text, button) =
                        if removes(first) { (second, first) } else { (first, second) };
                    (
                        Some(unticked(&text.text)).filter(|_| !removes(text) && !is_field(text))?,
                        button,
                    )
                }
                _ => return None,
            };
            (removes(button) && !name.is_empty()).then_some(Chip {
                name,
                remove: button.id,
                parent: parent.id,
            })
        };
        let pairs =
            self.0.iter().flat_map(|&parent| parent.children.iter().map(move |own| (parent, own)));
        pairs.filter_map(|(parent, node)| chip(parent, node)).collect()
    }

    /// The chips of other choices than these. A dialog's title and its "Close" look like a chip too,
    /// so one counts only if it names an option, or stands with the chip of a choice.
    pub fn surplus(&self, chosen: &[Node], options: &[Node]) -> Vec<Chip> {
        let (wanted, mut others): (Vec<_>, Vec<_>) =
            self.chips().into_iter().partition(|chip| is_among(&chip.name, chosen));
        others.retain(|chip| {
            is_among(&chip.name, options) || wanted.iter().any(|own| own.parent == chip.parent)
        });
        others
    }

    /// Whether it shows, beside several choices, something that is drawn just like them.
    pub fn shows_others(&self, chosen: &[Node]) -> bool {
        let is_chosen = |node: &&Node| is_control(node) && is_among(&unticked(&node.text), chosen);
        self.0.iter().any(|group| {
            let Some(model) = group.children.iter().filter(is_chosen).nth(1) else { return false };
            group.children.iter().filter(|node| !is_chosen(node)).any(|node| {
                (&node.role, &node.actions, &node.label)
                    == (&model.role, &model.actions, &model.label)
                    && node.text.contains(char::is_alphanumeric)
                    && !removes(node)
                    && self.0.iter().any(|own| own.id == node.id)
            })
        })
    }
}
