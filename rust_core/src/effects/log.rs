//! What a host records of a frame after an action. These are facts; the [`Trail`](super::Trail)
//! draws the conclusions. Times are on the frame's own clock.

use serde::{Deserialize, Serialize};

use crate::scene::Key;

/// Why the code that did something ran, as far as the host can tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Origin {
    /// The action's input, a timer that it set, or the continuation of its request.
    Action,
    /// What the page was already doing, or another action.
    Page,
    /// An event, a message or an observer; on the bridge, all but the input.
    #[default]
    Unknown,
}

/// What has happened since the last poll, and what is under way now.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Log {
    pub now: f64,
    pub entries: Vec<Entry>,
    /// The changes of unknown origin.
    pub changes: Vec<Change>,
    /// When the action itself last changed or scrolled anything, or one of its timers fired.
    pub acted_at: Option<f64>,
    /// When it last changed text or children.
    pub content_at: Option<f64>,
    /// Those set since the action began that have not fired, unless they are the page's own.
    pub timers: Vec<Timer>,
    /// Those begun since the action that are running.
    pub animations: Vec<Animation>,
    pub wants_frame: bool,
    pub has_view_transition: bool,
    /// The page has a worker whose messages the host does not see.
    pub has_unseen_worker: bool,
    /// The file input whose chooser the action asked for.
    pub chooser: Option<Key>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub at: f64,
    pub origin: Origin,
    pub signal: Signal,
}

/// A request's or a channel's number is unique in its frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Signal {
    /// `is_routine`: the page asks for this address again and again by itself.
    Requested {
        id: u64,
        method: String,
        url: String,
        kind: RequestKind,
        is_routine: bool,
    },
    /// `media_type` is that of the response.
    Responded {
        id: u64,
        status: u16,
        challenge: String,
        media_type: String,
    },
    /// `error` is empty if it succeeded or was cancelled.
    Ended {
        id: u64,
        error: String,
    },
    /// A WebSocket is connecting.
    Opening {
        channel: u64,
        url: String,
    },
    Opened {
        channel: u64,
    },
    /// To a socket, which has a `url`, or to a worker. `is_queued`: an earlier message is unanswered.
    Sent {
        channel: u64,
        url: String,
        is_queued: bool,
    },
    Received {
        channel: u64,
    },
    /// `scheduler.postTask`.
    Posted {
        delay_ms: f64,
    },
    Threw {
        message: String,
    },
    /// A link or a script has asked for a download.
    Downloads,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum RequestKind {
    /// `fetch` or `XMLHttpRequest`.
    Data,
    /// A frame's navigation.
    Document,
    /// An image, a script, a style sheet or a font.
    Resource,
    /// An `EventSource`, which does not end.
    Stream,
    /// A beacon, for which the page does not wait.
    Beacon,
    /// Media, a prefetch, or something that the browser asks for by itself.
    Other,
}

impl RequestKind {
    pub fn is_awaited(self) -> bool {
        matches!(self, Self::Data | Self::Document | Self::Resource)
    }
}

/// Whether a response of this type goes on for as long as the page listens.
pub(super) fn is_stream(media_type: &str) -> bool {
    ["text/event-stream", "multipart/x-mixed-replace"].contains(&media_type)
}

/// An element whose attributes, text or children have changed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Change {
    /// The host's name for the element, for as long as the watch lasts.
    pub group: u32,
    pub at: f64,
    /// Its text or children changed.
    pub is_content: bool,
    /// The times of its latest changes outside any action's input, also before this action.
    pub beats: Vec<f64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Timer {
    pub origin: Origin,
    pub set_at: f64,
    /// Without it, the host knows only that `count` timers were set then, and lists them until any
    /// with a delay of up to [`DELAY_MS`](crate::limits::DELAY_MS) must have fired.
    pub delay_ms: Option<f64>,
    pub count: u32,
    /// It was set by the hover or the focus that came before what the action is about.
    pub is_lead_up: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Animation {
    /// Absent for an endless one.
    pub length_ms: Option<f64>,
    pub elapsed_ms: f64,
    /// What a transition changes.
    pub property: String,
}

impl Log {
    /// Moves all times to another clock, on which it is `now`. A renderer may send any number, so
    /// none ends up in the future.
    pub(super) fn rebase(&mut self, now: f64) {
        let shift = now - self.now;
        let times = (self.entries.iter_mut().map(|entry| &mut entry.at))
            .chain(
                self.changes
                    .iter_mut()
                    .flat_map(|change| change.beats.iter_mut().chain([&mut change.at])),
            )
            .chain(self.timers.iter_mut().map(|timer| &mut timer.set_at))
            .chain(&mut self.acted_at)
            .chain(&mut self.content_at);
        times.for_each(|time| *time = (*time + shift).min(now));
        self.now = now;
    }
}
