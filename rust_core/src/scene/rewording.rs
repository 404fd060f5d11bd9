//! Tells a scene that differs from another only in its words, and in the boxes that those move.

use super::{Flag, Record, Scene, Span};
use crate::text::is_blank;

/// String buffers are compared in pieces of this size.
const PIECE: usize = 1_024;

impl Scene {
    /// Whether the same boxes clip and cover, in the same places.
    pub(crate) fn has_stage_of(&self, base: &Self) -> bool {
        let (now, then) = (&self.facts, &base.facts);
        (&now.ports, &now.clips, &now.backgrounds) == (&then.ports, &then.clips, &then.backgrounds)
    }

    /// The nodes whose words, bounds or port are not those in `base`. `None` if anything else
    /// differs, clips and backgrounds aside: those matter only to what is seen.
    pub(crate) fn reworded_from(&self, base: &Self) -> Option<Vec<usize>> {
        let (now, then) = (&self.facts, &base.facts);
        let has_same_parts = self.len() == base.len()
            && now.attributes.len() == then.attributes.len()
            && now.ports.iter().map(|port| port.node).eq(then.ports.iter().map(|port| port.node))
            && now.truncated == then.truncated;
        if !has_same_parts {
            return None;
        }
        // A host that keeps its facts only appends to their strings.
        let pieces =
            now.strings.as_bytes().chunks(PIECE).zip(then.strings.as_bytes().chunks(PIECE));
        let shared: usize = pieces.take_while(|(a, b)| a == b).map(|(same, _)| same.len()).sum();
        let is_same = |own: Span, old: Span| {
            own == old && (own.start as usize).saturating_add(own.length as usize) < shared
                || self.string(own) == base.string(old)
        };
        let mut attributes = now.attributes.iter().zip(&then.attributes);
        if !attributes
            .all(|(own, old)| is_same(own.name, old.name) && is_same(own.value, old.value))
        {
            return None;
        }
        let moved = now.ports.iter().zip(&then.ports).filter(|(own, old)| own != old);
        let mut changed: Vec<_> =
            moved.map(|(port, _)| port.node as usize).filter(|&node| node < self.len()).collect();
        for (node, (own, old)) in now.records.iter().zip(&then.records).enumerate() {
            let Record { key, tag, text, bounds, .. } = *old;
            if (Record { key, tag, text, bounds, ..*own }) != *old || !is_same(own.tag, tag) {
                return None;
            }
            let has_new_words = !is_same(own.text, text);
            if has_new_words && (is_blank(self.text(node)) || is_blank(base.text(node)))
                || own.key != key && !own.has(Flag::Text)
            {
                return None;
            }
            if has_new_words || own.key != key || own.bounds != bounds {
                changed.push(node);
            }
        }
        changed.sort_unstable();
        Some(changed)
    }
}
