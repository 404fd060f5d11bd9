//! Finding the one node that a description means.

use super::names::{Fit, fit};
use super::{Target, Verb, near};
use crate::text::{bare_name, clip, fold};
use crate::tree::{self, Index, is_control, is_field, names};
use crate::view::{self, has_role, outline};
use crate::wire::{Action, Node, NodeId};
use crate::{Error, Result};

/// How many candidates an error lists.
const LISTED: usize = 6;
/// More candidates than this are ambiguous however they nest.
const COMPARED: usize = 64;
/// A title lies at most this deep in its section.
const TITLE_LEVELS: usize = 4;
/// Names with this share of their pairs of letters in common are worth a mention.
const SIMILAR: f64 = 0.5;

/// Whether the node is of a kind that the verb is for, if the verb is for only some.
fn suits(verb: Verb, node: &Node) -> Option<bool> {
    use Verb::*;
    Some(match verb {
        Input | InputSubmit | Type | Change | SelectText | Replace => {
            is_field(node) && !tree::is_select(node) || node.role == "gridcell"
        }
        Select => {
            let is_list = matches!(&*node.role, "combobox" | "listbox" | "radiogroup" | "menu");
            is_list || !node.options.is_empty() || node.expanded.is_some()
        }
        Upload => node.actions.contains(&Action::Upload),
        _ => return None,
    })
}

/// It is behind a dialog, or the like.
fn is_out_of_reach(node: &Node) -> bool {
    node.inert || is_control(node) && node.actions.is_empty() && !node.disabled && !node.readonly
}

impl Target {
    pub(crate) fn resolve(&self, root: &Node, verb: Verb) -> Result<(NodeId, Fit)> {
        if let Some(id) = self.id {
            return Ok((id, Fit::Whole));
        }
        let index = Index::new(root);
        let name = self.name.as_deref().map(bare_name);
        let fit_of = |node: &Node| match &name {
            _ if self.role.as_ref().is_some_and(|role| !has_role(node, role)) => None,
            Some(name) => names(node).filter_map(|own| fit(own, name)).min(),
            None => Some(Fit::Whole),
        };
        let fits: Vec<_> = index.nodes.iter().map(|node| fit_of(node)).collect();
        let with_fit = |fit: Fit| {
            let has_it = |&at: &usize| {
                fits[at] == Some(fit) && (fit != Fit::Part || is_control(index.nodes[at]))
            };
            let found = (0..fits.len()).filter(has_it).collect();
            let found = match self.near.as_deref().map(bare_name) {
                Some(near) => near::nearest(&index, found, &near),
                None => found,
            };
            (!found.is_empty()).then_some((found, fit))
        };
        let tiers = [Fit::Whole, Fit::Undecorated, Fit::Part];
        let tiers =
            || tiers.into_iter().take(if self.is_loose { 3 } else { 1 }).filter_map(with_fit);
        // A disabled control is still the one that is meant, and so gives way to no looser one.
        let could_be_meant = |&at: &usize| {
            suits(verb, index.nodes[at]) != Some(false) && !is_out_of_reach(index.nodes[at])
        };
        let best = tiers().find(|(found, _)| found.iter().any(could_be_meant));
        let titled =
            || Some((vec![self.titled_field(&index, name.as_deref()?, verb)?], Fit::Undecorated));
        let Some((found, fit)) = best.or_else(titled).or_else(|| tiers().next()) else {
            return Err(self.missing(&index, &fits, verb));
        };
        match self.narrow(&index, found, verb)[..] {
            [only] => Ok((index.nodes[only].id, fit)),
            ref found => Err(Error::Ambiguous(format!(
                "{} nodes fit {self}; give an id, a role, or text near it:{}",
                found.len(),
                list(&index, &found[..found.len().min(LISTED)])
            ))),
        }
    }

    /// The only field in a section with this title, if it has no name of its own.
    fn titled_field(&self, index: &Index, title: &str, verb: Verb) -> Option<usize> {
        let is_title = |&at: &usize| {
            self.is_loose && names(index.nodes[at]).any(|own| bare_name(own) == title)
        };
        let field_under = |title: usize| {
            let is_suited = |&at: &usize| suits(verb, index.nodes[at]) == Some(true);
            let fields = |above| index.subtree(above).filter(is_suited).take(2).collect::<Vec<_>>();
            let around = index.lineage(title).take(TITLE_LEVELS).map(fields);
            match around.into_iter().find(|fields| !fields.is_empty())?[..] {
                [only] if only > title && index.nodes[only].name().is_empty() => Some(only),
                _ => None,
            }
        };
        let mut found: Vec<_> = (0..index.nodes.len())
            .filter(is_title)
            .take(COMPARED)
            .filter_map(field_under)
            .collect();
        found.dedup();
        found.pop().filter(|_| found.is_empty() && self.near.is_none())
    }

    /// Controls come before other nodes, and what is in a modal dialog before what is behind it.
    fn narrow(&self, index: &Index, mut found: Vec<usize>, verb: Verb) -> Vec<usize> {
        let front = tree::dialog_in_use(index.nodes[0]);
        let modal = front.and_then(|dialog| index.position(dialog.id));
        let rank = |&at: &usize| {
            let node = index.nodes[at];
            (
                modal.is_some_and(|modal| index.subtree(modal).contains(&at)),
                is_control(node) && !matches!(verb, Verb::Read),
                // A caption stands for what it names.
                self.name.is_some() && !node.label.is_empty() && !is_control(node),
                verb == Verb::Read && node.role == "heading",
                suits(verb, node) != Some(false),
            )
        };
        let best = found.iter().map(rank).max();
        found.retain(|at| Some(rank(at)) == best);
        // Of a tab and its link, or of a list's own checkbox and an item's, the inner one is meant.
        let extent = |at| if self.near.is_some() { index.context(at) } else { index.subtree(at) };
        let extents: Vec<_> = found.iter().map(|&at| extent(at)).take(COMPARED).collect();
        found.retain(|&at| {
            let own = extent(at);
            !extents
                .iter()
                .any(|other| *other != own && own.start <= other.start && other.end <= own.end)
        });
        let rank = |&at: &usize| {
            let node = index.nodes[at];
            let is_literal = names(node).any(|own| Some(own.trim()) == self.name.as_deref());
            (!node.disabled && !is_out_of_reach(node), is_literal)
        };
        let best = found.iter().map(rank).max();
        found.retain(|at| Some(rank(at)) == best);
        found
    }

    /// Lists what may have been meant, so that no further look is needed.
    fn missing(&self, index: &Index, fits: &[Option<Fit>], verb: Verb) -> Error {
        let sought = self.name.as_deref().map(bare_name).unwrap_or_default();
        let likeness = |at: usize| {
            let of_name = |name: &str| match fold(&clip(name, 200)) {
                _ if sought.is_empty() => 0.0,
                name if name.contains(&sought) || name.len() > 3 && sought.contains(&name) => 0.9,
                name => strsim::sorensen_dice(&name, &sought),
            };
            let own = names(index.nodes[at]).map(of_name).fold(0.0, f64::max);
            let own = if fits[at] == Some(Fit::Whole) { 1.0 } else { own };
            (own >= SIMILAR).then(|| (at, own + f64::from(u8::from(is_control(index.nodes[at])))))
        };
        let mut similar: Vec<_> = (0..fits.len()).filter_map(likeness).collect();
        similar.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut similar: Vec<_> = similar.into_iter().map(|(at, _)| at).take(LISTED).collect();
        similar.sort_unstable();

        let is_suited = |node: &Node| suits(verb, node) == Some(true) && !is_out_of_reach(node);
        let next = if index.nodes.iter().any(|node| is_suited(node))
            && !similar.iter().any(|&at| is_suited(index.nodes[at]))
        {
            let suited = index.nodes.iter().filter(|node| is_suited(node)).take(2 * LISTED);
            let suited: String =
                suited.map(|node| line(&outline::describe(node, None), 120)).collect();
            format!("{verb} is for these:{suited}")
        } else if similar.is_empty() {
            "find it by a part of its name, or read the page".into()
        } else {
            format!("the closest are:{}", list(index, &similar))
        };
        Error::NotFound(format!("nothing fits {self}; {next}"))
    }
}

fn list(index: &Index, found: &[usize]) -> String {
    view::in_context(index, found, None).iter().map(|own| line(&own.text, 240)).collect()
}

fn line(text: &str, chars: usize) -> String {
    format!("\n {}", clip(text, chars))
}
