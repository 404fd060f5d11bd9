//! What the agent has logged since an action, and which of it the page did by itself.

use ace_core::effects::Rhythms;
use serde::Deserialize;

/// Times are on the agent's clock.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Log {
    pub now: f64,
    pub started_at: f64,
    /// By input, or by scrolling.
    pub changed_at: f64,
    /// Absent once any short timer that the page has set must have fired.
    pub timer_set_at: Option<f64>,
    /// The input's handlers set a timer or asked for a frame.
    pub has_scheduled: bool,
    pub is_drawing: bool,
    pub shortest_animation: Option<f64>,
    pub downloads: u32,
    pub has_early_changes: bool,
    pub entries: Vec<Entry>,
}

/// An element that changed outside any input event.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entry {
    /// Its changes before the action.
    pub before: Vec<f64>,
    /// How many there have been since.
    pub count: usize,
    pub changed_at: f64,
    pub by_event: bool,
    pub only_digits: bool,
}

impl Entry {
    /// Whether it is the page's own doing: it keeps a rhythm, or it looks like a clock or a feed
    /// and the action has left nothing behind that could have caused it.
    pub fn is_restless(&self, log: &Log, has_other_cause: bool) -> bool {
        let mut rhythm = Rhythms::default();
        self.before.iter().for_each(|&time| rhythm.record(0, time));
        let has_no_cause = !(log.has_scheduled || has_other_cause || self.by_event);
        rhythm.expects(0, log.started_at)
            || has_no_cause && (self.only_digits || self.before.len() + self.count > 1)
    }
}
