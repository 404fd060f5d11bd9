//! Keeping the ids of a connection's tabs apart, since each tab numbers its own nodes.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::wire::NodeId;

/// Left free above another tab's ids, for those that its host has given out and no read has had.
const GAP: NodeId = 100;
/// Left free for a read that is still under way in another tab.
const ROOM_FOR_A_READ: NodeId = 100_000;

/// Who was given an id.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Owner {
    /// The tab with this target id.
    Tab(String),
    /// A tab of an earlier connection.
    Earlier,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Numbering(Arc<Mutex<Ledger>>);

#[derive(Debug, Default)]
struct Ledger {
    /// Ascending.
    spans: Vec<Span>,
    /// The tab and the `min_id` of each read that is under way.
    reading: Vec<(String, NodeId)>,
}

#[derive(Debug)]
struct Span {
    lowest: NodeId,
    highest: NodeId,
    owner: Owner,
}

/// A read that is under way.
pub(crate) struct Lease {
    numbering: Numbering,
    tab: String,
    /// The lowest id for the read's new nodes.
    pub min_id: NodeId,
}

impl Numbering {
    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn lease(&self, tab: &str) -> Lease {
        let mut ledger = self.ledger();
        let above_seen = match ledger.spans.last() {
            None => 1,
            Some(Span { highest, owner: Owner::Tab(owner), .. }) if owner == tab => {
                highest.saturating_add(1)
            }
            Some(span) => (span.highest / GAP + 2).saturating_mul(GAP),
        };
        let others = ledger.reading.iter().filter(|(other, _)| other != tab);
        // The lowest room that is free, or two tabs that always overlap would climb without end.
        let mut taken: Vec<_> = others.map(|&(_, min_id)| min_id).collect();
        taken.sort_unstable();
        let min_id = taken.into_iter().fold(above_seen, |lowest, taken| {
            let is_clear = lowest.abs_diff(taken) >= ROOM_FOR_A_READ;
            if is_clear { lowest } else { taken.saturating_add(ROOM_FOR_A_READ) }
        });
        ledger.reading.push((tab.to_owned(), min_id));
        Lease { numbering: self.clone(), tab: tab.to_owned(), min_id }
    }

    pub fn owner(&self, id: NodeId) -> Option<Owner> {
        let spans = &self.ledger().spans;
        let span = spans.get(spans.partition_point(|span| span.highest < id))?;
        (span.lowest <= id).then(|| span.owner.clone())
    }

    /// Goes on above the ids of an earlier connection.
    pub fn follow(&self, earlier: &Self) {
        let highest = earlier.ledger().spans.last().map(|span| span.highest);
        if let Some(highest) = highest {
            self.ledger().claim(1, highest, Owner::Earlier);
        }
    }
}

impl Ledger {
    fn claim(&mut self, lowest: NodeId, highest: NodeId, owner: Owner) {
        // A read that overlapped another tab's may end last, though its ids are the lower ones.
        let at = self.spans.partition_point(|span| span.highest < highest);
        if self.spans.get(at).is_some_and(|span| span.lowest <= highest) {
            return;
        }
        match at.checked_sub(1).map(|before| &mut self.spans[before]) {
            Some(before) if before.owner == owner => before.highest = highest,
            // A tab may have had its ids from another client, lower than was asked for.
            before if highest < lowest => {
                let lowest = before.map_or(1, |before| before.highest + 1);
                self.spans.insert(at, Span { lowest, highest, owner });
            }
            _ => self.spans.insert(at, Span { lowest, highest, owner }),
        }
    }
}

impl Lease {
    /// The read has come back, with ids up to this one.
    pub fn settle(self, highest: NodeId) {
        if highest > 0 {
            self.numbering.ledger().claim(self.min_id, highest, Owner::Tab(self.tab.clone()));
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let reading = &mut self.numbering.ledger().reading;
        let own = reading.iter().position(|(tab, min)| (tab, *min) == (&self.tab, self.min_id));
        own.map(|own| reading.swap_remove(own));
    }
}
