//! When what an action started has ended.

use crate::limits;
pub use crate::signals::Progress;

/// How long nothing must have changed: more than a frame, for handlers that paint in the next.
const QUIET_MS: f64 = 20.0;
/// Timers and changes that go on for this long after their cause are a clock or an animation.
pub const AFTERMATH_MS: f64 = 1_000.0;

/// Whether a timer or an animation of this length, started now, is still part of the action.
/// `since_cause_ms` is as in [`Progress`].
pub fn awaits(length_ms: f64, since_cause_ms: f64) -> bool {
    length_ms <= limits::SHORT_TIMER_MS && since_cause_ms < AFTERMATH_MS
}

impl Progress {
    pub fn is_settled(&self) -> bool {
        !self.is_pending
            && (self.since_change_ms >= QUIET_MS && !self.is_drawing
                || self.since_cause_ms >= AFTERMATH_MS)
    }
}
