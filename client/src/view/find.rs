//! Finding nodes, each with enough around it to tell it from its look-alikes.

use std::collections::HashSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Line, outline};
use crate::text::{clip, fold, quote};
use crate::tree::{Index, words};
use crate::wire::{Action, Node};

/// A context of more nodes or characters than this is not shown whole.
const CONTEXT_NODES: usize = 60;
const CONTEXT_CHARS: usize = 320;

/// What to look for. A node must meet every condition that is set.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Find {
    /// A part of its text, name, value or options, in any case.
    pub text: Option<String>,
    /// Its ARIA role.
    pub role: Option<String>,
    /// An action that it offers.
    pub action: Option<Action>,
    /// The most tokens to give, in place of the default; zero for no limit.
    pub budget: Option<usize>,
}

impl Find {
    /// Looks for this text.
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..Self::default() }
    }

    /// A line with the count, then one for each row or card with a match.
    pub(crate) fn lines(&self, root: &Node) -> Vec<Line> {
        let index = Index::new(root);
        let text = self.text.as_deref().map(fold);
        let is_match = |node: &Node| {
            self.role.as_ref().is_none_or(|role| super::has_role(node, role))
                && self.action.is_none_or(|action| node.actions.contains(&action))
                && text.as_ref().is_none_or(|text| words(node).any(|own| fold(own).contains(text)))
        };
        let found: Vec<_> =
            (0..index.nodes.len()).filter(|&at| is_match(index.nodes[at])).collect();

        let scrolls = index.nodes[1..].iter().any(|node| node.scroll.is_some());
        let count = match found.len() {
            0 if scrolls => "[no match; a scroller may load more as it scrolls]".to_owned(),
            0 => "[no match]".to_owned(),
            1 => "[found 1]".to_owned(),
            count => format!("[found {count}]"),
        };
        [Line::new(0, count)].into_iter().chain(in_context(&index, &found)).collect()
    }
}

/// The nodes at these ascending positions, each in its row or card.
pub(crate) fn in_context(index: &Index, found: &[usize]) -> Vec<Line> {
    let ids: HashSet<_> = found.iter().map(|&at| index.nodes[at].id).collect();
    let mut lines = Vec::new();
    let mut shown = 0..0;
    let (mut heading, mut passed) = (None, 0);
    for &at in found {
        if shown.contains(&at) {
            continue;
        }
        let is_heading = |&before: &usize| index.nodes[before].role == "heading";
        heading = (passed..at).rfind(is_heading).or(heading);
        passed = at;

        let context = index.context(at);
        let around = (context.len() <= CONTEXT_NODES)
            .then(|| outline::one_line(index.tops(context.clone()), &|id| ids.contains(&id)));
        let text = match around {
            Some(around) if around.len() <= CONTEXT_CHARS => {
                shown = context;
                around
            }
            _ => alone(index, at, context, heading),
        };
        lines.push(Line::new(index.nodes[at].id, text));
    }
    lines
}

/// The match, then how its card begins, or else the heading that it comes under.
fn alone(index: &Index, at: usize, context: Range<usize>, heading: Option<usize>) -> String {
    let own = outline::describe(index.nodes[at]);
    let (place, range) = match heading {
        _ if context.len() <= CONTEXT_NODES => ("in", context),
        Some(heading) => ("under", index.subtree(heading)),
        None => return own,
    };
    let others = range.filter(|&other| other != at).map(|other| index.nodes[other].name());
    let others: Vec<_> =
        others.filter(|name| !name.is_empty()).map(|name| clip(name, 80)).collect();
    if others.is_empty() { own } else { format!("{own} [{place} {}]", quote(&others.join(" "))) }
}
