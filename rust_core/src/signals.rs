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
        /// A request of its own is in flight, other than one that never ends.
        has_requests: bool,
        /// A `setTimeout` is due within the limit of a short timer.
        has_short_timer: bool,
        /// Since the load event or the end of the latest request, whichever is later.
        network_idle_ms: f64,
        /// Since an element was added or removed.
        structure_idle_ms: f64,
        /// It has opened a WebSocket.
        has_socket: bool,
        /// A socket is connecting, or nothing has come over it since the page last sent.
        awaits_reply: bool,
        /// Several messages have come since then, and not so many or for so long as to be a feed.
        has_long_answer: bool,
        /// Since a socket last connected, sent or received.
        message_idle_ms: f64,
    }
}
