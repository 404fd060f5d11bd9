//! Tells a clock or a feed by its history, where the host cannot tell which task made a change.

use std::collections::HashMap;

use crate::scene::Key;

/// Changes closer than this are one.
const BEAT_MS: f64 = 10.0;
/// Separate changes that make a rhythm.
const BEATS: u32 = 3;
/// A longer pause ends one.
const LONGEST_PAUSE_MS: f64 = 5_000.0;
const MOST_NODES: usize = 4_096;

#[derive(Clone, Copy)]
struct Beats {
    count: u32,
    first_ms: f64,
    last_ms: f64,
}

#[derive(Default)]
pub struct Rhythms {
    nodes: HashMap<Key, Beats>,
    swept_ms: f64,
}

impl Rhythms {
    /// The page changed this element, or its children, when no action can have been the cause.
    pub fn record(&mut self, node: Key, now_ms: f64) {
        if now_ms - self.swept_ms > LONGEST_PAUSE_MS {
            self.nodes.retain(|_, beats| now_ms - beats.last_ms <= LONGEST_PAUSE_MS);
            self.swept_ms = now_ms;
        }
        let has_room = self.nodes.len() < MOST_NODES;
        match self.nodes.get_mut(&node) {
            Some(beats) if now_ms - beats.last_ms < BEAT_MS => {}
            Some(beats) => (beats.count, beats.last_ms) = (beats.count.saturating_add(1), now_ms),
            None if has_room => {
                _ = self.nodes.insert(node, Beats { count: 1, first_ms: now_ms, last_ms: now_ms })
            }
            None => {}
        }
    }

    /// Whether a change to this element now would only continue what it has been doing.
    pub fn expects(&self, node: Key, now_ms: f64) -> bool {
        self.nodes.get(&node).is_some_and(|beats| {
            let period = (beats.last_ms - beats.first_ms) / f64::from(beats.count.max(2) - 1);
            beats.count >= BEATS && now_ms - beats.last_ms <= 3.0 * period + 100.0
        })
    }
}
