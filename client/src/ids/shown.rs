//! What each id stood for when the agent was last shown it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Succession;
use super::meaning::Meaning;
use crate::tree::Index;
use crate::wire::{Node, NodeId, PageContent};

/// Few ids are ever used, so whole reads are kept, and a meaning is worked out when it is needed.
const READS_KEPT: usize = 4;

/// All pages here are as the agent sees them.
#[derive(Debug, Default)]
pub(crate) struct Shown {
    /// The root of the document that the ids are from.
    document: Option<NodeId>,
    /// Each with the ids that were last shown from it.
    reads: Vec<(Arc<PageContent>, HashSet<NodeId>)>,
    /// Of the ids whose read has been let go.
    meanings: HashMap<NodeId, Meaning>,
    /// The page as the agent's own steps left it, or as it was last told of in full.
    pub known: Option<Arc<PageContent>>,
}

impl Shown {
    /// These ids have been shown, as they are in `page`.
    pub fn note(&mut self, page: &Arc<PageContent>, ids: impl IntoIterator<Item = NodeId>) {
        let ids: HashSet<_> = ids.into_iter().collect();
        let root = &page.content;
        // A JavaScript dialog stands in for the tree, which comes back.
        if root.role == "document" && self.document.replace(root.id) != Some(root.id) {
            (self.reads, self.meanings) = Default::default();
            self.known = Some(page.clone());
        }
        self.meanings.retain(|id, _| !ids.contains(id));
        self.reads.iter_mut().for_each(|(_, older)| older.retain(|id| !ids.contains(id)));
        match self.reads.iter_mut().find(|(read, _)| Arc::ptr_eq(read, page)) {
            Some((_, own)) => own.extend(ids),
            None => self.reads.push((page.clone(), ids)),
        }
        self.reads.retain(|(_, ids)| !ids.is_empty());
        if self.reads.len() > READS_KEPT {
            self.let_go();
        }
    }

    /// Of the read that has the fewest ids, only their meanings stay.
    fn let_go(&mut self) {
        let least = (0..self.reads.len()).min_by_key(|&n| self.reads[n].1.len()).unwrap_or(0);
        let (page, ids) = self.reads.swap_remove(least);
        let index = Index::new(&page.content);
        for (at, node) in index.nodes.iter().enumerate().filter(|(_, node)| ids.contains(&node.id))
        {
            self.meanings.insert(node.id, Meaning::of(&index, at));
        }
    }

    pub fn has(&self, id: NodeId) -> bool {
        self.meanings.contains_key(&id) || self.reads.iter().any(|(_, ids)| ids.contains(&id))
    }

    /// The one node that has taken the place of this one in the same document.
    pub fn successor(&self, id: NodeId, now: &Node) -> Option<NodeId> {
        let (page, _) =
            self.reads.iter().find(|(page, ids)| ids.contains(&id) && page.content.id == now.id)?;
        let (old, succession) = (page.content.find(id)?, Succession::new(&page.content, now));
        let alike =
            now.descendants().filter(|new| new.role == old.role && new.name() == old.name());
        let mut heirs = alike.filter(|new| succession.holds(id, new.id, false));
        heirs.next().filter(|_| heirs.next().is_none()).map(|heir| heir.id)
    }

    /// How the node has stopped being what was shown, if it has. One that was never shown, or is
    /// not in the page, is left to the host. `start` is the page that the batch began on.
    pub fn change(&self, id: NodeId, now: &Node, start: &Node) -> Option<&'static str> {
        let worked_out;
        let old = match self.reads.iter().find(|(_, ids)| ids.contains(&id)) {
            Some((page, _)) if page.content == *now => return None,
            Some((page, _)) => {
                worked_out = meaning(&page.content, id)?.0;
                &worked_out
            }
            None => self.meanings.get(&id)?,
        };
        let (new, index) = meaning(now, id)?;
        if !old.has_name_of(&new, &index) {
            return Some("has been relabelled");
        }
        // A wizard's only "Next" stays that, while the agent's own steps change what is around it.
        let is_own_doing = || {
            let (known, _) = meaning(&self.known.as_ref()?.content, id)?;
            let (start, index) = meaning(start, id)?;
            Some(known.has_record_of(&start, &index))
        };
        let is_same = old.has_record_of(&new, &index)
            || old.is_alone && new.is_alone && is_own_doing() == Some(true);
        (!is_same).then_some("has been reused for another record")
    }
}

fn meaning(root: &Node, id: NodeId) -> Option<(Meaning, Index<'_>)> {
    let index = Index::new(root);
    Some((Meaning::of(&index, index.position(id)?), index))
}

/// The ids in a text of the outline's form, where a bare `[` is always the client's.
pub(crate) fn ids_in(text: &str) -> impl Iterator<Item = NodeId> {
    let ours = text.match_indices('[').filter(|&(at, _)| !text[..at].ends_with('\\'));
    ours.filter_map(|(at, _)| {
        text[at + 1..].split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    })
}
