//! Finding nodes, each with enough around it to tell it from its look-alikes.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Line;
use super::outline::{self, Matches};
use crate::text::{clip, fold, quote};
use crate::tree::{Index, RECORD_ROLES, SECTION_ROLES, is_control, words};
use crate::wire::{Action, Node};

/// A context of more nodes or characters than this is not shown whole.
const CONTEXT_NODES: usize = 60;
const CONTEXT_CHARS: usize = 240;
/// Enough to tell one card or section from the others.
const PLACE_CHARS: usize = 48;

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

    /// A line for each row or card with a match.
    pub(crate) fn lines(&self, root: &Node) -> Vec<Line> {
        let root = super::spans::filled(root);
        let index = Index::new(&root);
        let text = self.text.as_deref().map(fold);
        let is_match = |node: &Node| {
            node.id != 0
                && self.role.as_ref().is_none_or(|role| super::has_role(node, role))
                && self.action.is_none_or(|action| node.actions.contains(&action))
                && text.as_ref().is_none_or(|text| words(node).any(|own| fold(own).contains(text)))
        };
        let found: Vec<_> =
            (0..index.nodes.len()).filter(|&at| is_match(index.nodes[at])).collect();

        if found.is_empty() {
            let scrolls = index.nodes[1..].iter().any(|node| node.scroll.is_some());
            let hint = if scrolls { "; a scroller may load more as it scrolls" } else { "" };
            let sought = self.text.as_ref().or(self.role.as_ref());
            let sought = sought.map(|sought| format!(" for {}", quote(sought))).unwrap_or_default();
            return vec![Line::new(0, format!("[no match{sought}{hint}]"))];
        }
        in_context(&index, &found, text.as_deref())
    }
}

/// The nodes at these ascending positions, each in its row or card. `sought` is folded.
pub(crate) fn in_context(index: &Index, found: &[usize], sought: Option<&str>) -> Vec<Line> {
    let ids = found.iter().map(|&at| index.nodes[at].id).collect();
    let matches = Matches { ids, text: sought };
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

        let context = surroundings(index, at);
        let around = (context.len() <= CONTEXT_NODES)
            .then(|| outline::one_line(index.tops(context.clone()), Some(&matches)));
        let own = || outline::describe(index.nodes[at], sought);
        let text = match around {
            Some(around) if around.len() <= CONTEXT_CHARS => {
                shown = context;
                around
            }
            _ if index.is_unmistakable(at) && index.nodes[context.start].role != "row" => own(),
            _ => own() + &whereabouts(index, at, context, heading).unwrap_or_default(),
        };
        lines.push(Line::new(index.nodes[at].id, text));
    }
    lines
}

/// A match that cannot be mistaken still brings its record or card, but no section of the page.
/// A field or a button in no record says all by itself.
fn surroundings(index: &Index, at: usize) -> Range<usize> {
    let (node, context) = (index.nodes[at], index.context(at));
    let top = &*index.nodes[context.start].role;
    if !index.is_unmistakable(at) || top != "form" && RECORD_ROLES.contains(&top) {
        return context;
    }
    let is_title = !is_control(node) || node.role == "link" || node.checked.is_some();
    let is_card = |above: &usize| {
        is_title && context.contains(above) && !SECTION_ROLES.contains(&&*index.nodes[*above].role)
    };
    index.subtree(index.lineage(at).take_while(is_card).last().unwrap_or(at))
}

/// How the match's card begins, or else the heading that it comes under.
fn whereabouts(
    index: &Index,
    at: usize,
    context: Range<usize>,
    heading: Option<usize>,
) -> Option<String> {
    let (place, range) = if context.len() <= CONTEXT_NODES {
        ("in", context)
    } else {
        ("under", index.subtree(heading?))
    };
    let others = range.filter(|&other| other != at).map(|other| index.nodes[other].name());
    let others: Vec<_> =
        others.filter(|name| !name.is_empty()).map(|name| clip(name, PLACE_CHARS)).collect();
    (!others.is_empty())
        .then(|| format!(" [{place} {}]", quote(&clip(&others.join(" "), PLACE_CHARS))))
}
