//! Telling look-alikes apart by a text that is near one of them.

use crate::text::{bare_name, fold, has_phrase};
use crate::tree::{Index, names, words_in};

/// Those of `found` that are nearest to the text, which is a [`bare_name`].
pub(super) fn nearest(index: &Index, mut found: Vec<usize>, near: &str) -> Vec<usize> {
    let closeness: Vec<_> = found.iter().map(|&at| in_context(index, at, near)).collect();
    match closeness.iter().max() {
        Some(best @ Some(_)) => {
            let close = found.into_iter().zip(&closeness).filter(|(_, own)| *own == best);
            close.map(|(at, _)| at).collect()
        }
        _ => {
            let sections = sections(index, near);
            found.retain(|at| sections.iter().any(|section| section.contains(at)));
            found
        }
    }
}

/// Whether its row or card is headed by the text, and whether one of its texts is just that.
fn in_context(index: &Index, at: usize, near: &str) -> Option<(bool, bool)> {
    let context = index.context(at);
    if !has_phrase(&words_in(index, context.clone()), near) {
        return None;
    }
    let others = || context.clone().filter(|&other| other != at);
    let heading = others().find(|&other| index.nodes[other].role == "heading");
    let title = heading.or_else(|| others().find(|&other| !index.nodes[other].name().is_empty()));
    let is_just = |other: usize| names(index.nodes[other]).any(|name| bare_name(name) == near);
    let is_title = |title| words_in(index, index.subtree(title)) == near || is_just(title);
    Some((title.is_some_and(is_title), others().any(is_just)))
}

/// What comes under a heading with the text, or lies in a container that it names.
fn sections(index: &Index, near: &str) -> Vec<std::ops::Range<usize>> {
    let is_named = |&at: &usize| match index.nodes[at] {
        node if node.role == "heading" => has_phrase(&words_in(index, index.subtree(at)), near),
        node => !node.children.is_empty() && has_phrase(&fold(&node.label), near),
    };
    (0..index.nodes.len()).filter(is_named).map(|at| index.section(at)).collect()
}
