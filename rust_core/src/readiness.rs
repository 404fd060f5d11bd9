//! When a document is ready.

pub use crate::signals::Activity;
use crate::wire::PageContent;
use crate::{busy, limits};

/// How long the DOM's structure must stay as it is.
const QUIET_MS: f64 = 100.0;
/// A page that has nothing left to load, and still changes after this long, always will.
const RESTLESS_MS: f64 = 700.0;
/// How long a page may take to draw itself, from its scripts or from what comes over a socket.
const DRAWING_CAP_MS: f64 = 10_000.0;
/// It has given up on that once the socket has been silent for this long.
const SOCKET_SILENCE_MS: f64 = 3_000.0;
/// A server that answers in several messages may pause this long between two.
const SOCKET_PAUSE_MS: f64 = 600.0;

impl Activity {
    fn is_stable(&self) -> bool {
        let awaits_reply = self.awaits_reply && self.message_idle_ms < limits::DELAY_MS;
        let has_come_to_rest =
            self.structure_idle_ms.min(self.network_idle_ms) >= QUIET_MS && !self.has_short_timer;
        self.is_loaded
            && !self.has_requests
            && !awaits_reply
            && (has_come_to_rest || self.network_idle_ms >= RESTLESS_MS)
    }
}

/// `frames` has the top frame first. With `is_capped`, an old enough document is at rest whatever
/// it still waits for.
pub fn is_at_rest(frames: &[Activity], is_capped: bool) -> bool {
    frames.first().is_some_and(|top| {
        is_capped && top.age_ms >= limits::READY_CAP_MS || frames.iter().all(Activity::is_stable)
    })
}

/// Whether a page that is at rest has yet to draw itself, from a script or from a socket's messages.
pub fn is_unfinished(frames: &[Activity], page: &PageContent) -> bool {
    let Some(top) = frames.first().filter(|top| top.age_ms < DRAWING_CAP_MS) else { return false };
    let is_blank = || {
        page.content.descendants().skip(1).all(|node| node.name().is_empty())
            && page.content.text.is_empty()
    };
    // The cap on slow requests is for a page that already shows something.
    if (top.has_requests || !top.is_loaded) && is_blank() {
        return true;
    } else if !top.has_socket {
        return page.url.starts_with("http") && top.network_idle_ms < RESTLESS_MS && is_blank();
    }
    let is_in_mid_answer = top.has_long_answer && top.message_idle_ms < SOCKET_PAUSE_MS;
    let is_waiting = || is_blank() || page.content.descendants().any(busy::is_shown_by);
    is_in_mid_answer || top.message_idle_ms < SOCKET_SILENCE_MS && is_waiting()
}
