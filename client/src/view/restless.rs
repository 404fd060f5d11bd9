//! Texts that the page keeps replacing by itself, such as tips and tickers.

use std::collections::{HashMap, HashSet};

use super::Line;
use super::Rank;
use super::changes::content;
use super::moves::without_ids;
use crate::text::{clip, quote};
use crate::wire::NodeId;

/// A place is restless once its text has been replaced this often between actions.
const TIMES: u32 = 2;
/// A longer stretch is content that has come.
const MOST_LINES: usize = 3;
/// A state such as "Build failed" fits whole.
const GIST_CHARS: usize = 32;

#[derive(Debug, Default)]
pub(crate) struct Restless {
    /// For the line before each place: how often that place has changed.
    counts: HashMap<NodeId, u32>,
    /// For the next receipt, in place of the changes that were absorbed.
    pub notes: Vec<Line>,
}

impl Restless {
    /// Brings the restless places of `seen` up to date, so that a later comparison passes over them.
    pub fn absorb(&mut self, seen: &mut Vec<Line>, now: &[Line]) {
        let (gone, came) = (stretches_not_in(seen, now), stretches_not_in(now, seen));
        let came: HashMap<_, _> = came.into_iter().collect();
        for (before, old) in gone.into_iter().rev() {
            let Some(new) = came.get(&before).map(|new| &now[new.clone()]) else { continue };
            let count = self.counts.entry(before).or_default();
            *count += 1;
            // A control that is new has an id which the agent needs.
            let ids = |lines: &[Line]| {
                lines.iter().flat_map(|line| crate::ids::ids_in(&line.text)).collect::<Vec<_>>()
            };
            let is_text = ids(&seen[old.clone()]) == ids(new)
                && new.iter().all(|line| line.rank != Rank::Urgent);
            if *count >= TIMES && is_text && old.len().max(new.len()) <= MOST_LINES {
                let gist = quote(&clip(&without_ids(content(&new[0])), GIST_CHARS));
                self.notes.push(Line::new(0, format!("[changes by itself: {gist}]")));
                seen.splice(old, new.iter().cloned());
            }
        }
    }
}

/// Each with the id of the line before it.
fn stretches_not_in(lines: &[Line], others: &[Line]) -> Vec<(NodeId, std::ops::Range<usize>)> {
    let others: HashSet<_> = others.iter().map(content).collect();
    let places: Vec<_> =
        (0..lines.len()).filter(|&at| !others.contains(content(&lines[at]))).collect();
    let before = |at: usize| at.checked_sub(1).map_or(0, |at| lines[at].id);
    places
        .chunk_by(|a, b| a + 1 == *b)
        .map(|run| (before(run[0]), run[0]..run[0] + run.len()))
        .collect()
}
