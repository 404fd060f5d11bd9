//! When a document is ready.

use crate::limits;
pub use crate::signals::Activity;

/// How long the DOM's structure must stay as it is.
const QUIET_MS: f64 = 100.0;
/// A page that has nothing left to load, and still changes after this long, always will.
const RESTLESS_MS: f64 = 700.0;

impl Activity {
    fn is_stable(&self) -> bool {
        let has_come_to_rest =
            self.structure_idle_ms.min(self.network_idle_ms) >= QUIET_MS && !self.has_short_timer;
        self.is_loaded
            && !self.has_requests
            && (has_come_to_rest || self.network_idle_ms >= RESTLESS_MS)
    }
}

/// Remembers that a document has been ready.
#[derive(Clone, Debug, Default)]
pub struct Readiness {
    /// The document, and how often it has been reopened.
    ready: Option<(u64, u32)>,
}

impl Readiness {
    /// `frames` has the top frame first. A frame that is still navigating has a default `Activity`.
    /// While the top frame itself is navigating, the page is not ready whatever this says.
    pub fn observe(&mut self, document: u64, reopenings: u32, frames: &[Activity]) -> bool {
        let is_ready = |top: &Activity| {
            top.age_ms >= limits::READY_CAP_MS || frames.iter().all(Activity::is_stable)
        };
        if frames.first().is_some_and(is_ready) {
            self.ready = Some((document, reopenings));
        }
        self.ready == Some((document, reopenings))
    }
}
