//! What a host reports of a frame between reads. C++ sees the same definitions through cxx.

pub use bridge::*;

#[cxx::bridge(namespace = "ace")]
mod bridge {
    /// What one frame's document is doing. A time that the host did not see is as long ago as it can be.
    #[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
    struct Activity {
        /// Since the document was created, or reopened by `document.open()`.
        age_ms: f64,
        /// Its load event has ended.
        is_loaded: bool,
        /// A request of its own is in flight.
        has_requests: bool,
        /// A `setTimeout` is due within the limit of a short timer.
        has_short_timer: bool,
        /// Since the load event or the end of the latest request, whichever is later.
        network_idle_ms: f64,
        /// Since an element was added or removed.
        structure_idle_ms: f64,
    }

    /// How far the action has got in one frame.
    #[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
    struct Progress {
        /// A request, or a timer that it awaits, has not ended.
        is_pending: bool,
        /// The page has yet to draw a frame or finish an animation that the action asked for.
        is_drawing: bool,
        /// Since the action, or the end of the latest request that it started.
        since_cause_ms: f64,
        /// Since that cause, or the latest change that was not the page's own doing.
        since_change_ms: f64,
    }
}
