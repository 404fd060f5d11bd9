//! The requests under way, and which of them the latest action started.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Instant;

use ace_core::effects::{Rhythms, awaits};
use serde_json::Value;

use crate::ms_since;

/// These never end, or nothing waits for them.
const IGNORED_TYPES: [&str; 7] =
    ["EventSource", "Media", "Ping", "Prefetch", "Preflight", "CSPViolationReport", "Other"];
const MOST_REQUESTS: usize = 10_000;

struct Request {
    frame: String,
    loader: String,
    /// Its address without the query, which a poll repeats.
    endpoint: u32,
    cause: Cause,
}

#[derive(Clone, Copy, PartialEq)]
enum Cause {
    Page,
    LatestAction,
    EarlierAction,
}

/// What follows from the latest action.
struct Wake {
    /// The end of its input, or of its latest request. `None` while the input goes on.
    cause: Option<Instant>,
    has_requested: bool,
    /// The page's own requests that were under way, such as a long poll that it will renew.
    polled: HashSet<u32>,
    repeats: Rhythms,
}

pub(crate) struct Requests {
    pending: HashMap<String, Request>,
    epoch: Instant,
    last_end: Option<Instant>,
    rhythms: Rhythms,
    wake: Option<Wake>,
}

impl Default for Requests {
    fn default() -> Self {
        Self {
            pending: HashMap::new(),
            epoch: Instant::now(),
            last_end: None,
            rhythms: Rhythms::default(),
            wake: None,
        }
    }
}

impl Requests {
    /// Takes `Network.requestWillBeSent`.
    pub(super) fn begin(&mut self, event: &Value) {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (id, loader) = (text(&event["requestId"]), text(&event["loaderId"]));
        // A worker's script has no loader, and ends on the worker's own session.
        let is_ignored =
            loader.is_empty() || IGNORED_TYPES.iter().any(|kind| event["type"] == *kind);
        if is_ignored || self.pending.len() >= MOST_REQUESTS || self.pending.contains_key(&id) {
            return;
        }
        let mut hasher = DefaultHasher::new();
        let url = event["request"]["url"].as_str().unwrap_or_default();
        (url.split('?').next(), event["request"]["method"].as_str()).hash(&mut hasher);
        let endpoint = hasher.finish() as u32;
        let cause = self.cause_of(endpoint);
        self.pending
            .insert(id, Request { frame: text(&event["frameId"]), loader, endpoint, cause });
    }

    fn cause_of(&mut self, endpoint: u32) -> Cause {
        let now = ms_since(self.epoch);
        if let Some(wake) = &mut self.wake
            && wake.cause.is_none_or(|cause| awaits(0.0, ms_since(cause)))
            && !(wake.polled.contains(&endpoint)
                || wake.repeats.expects(endpoint, now)
                || self.rhythms.expects(endpoint, now))
        {
            if wake.cause.is_some() {
                wake.repeats.record(endpoint, now);
            }
            wake.has_requested = true;
            return Cause::LatestAction;
        }
        self.rhythms.record(endpoint, now);
        Cause::Page
    }

    pub(super) fn end(&mut self, id: &str) {
        let Some(request) = self.pending.remove(id) else { return };
        self.last_end = Some(Instant::now());
        if let Some(wake) = self.wake.as_mut().filter(|_| request.cause == Cause::LatestAction) {
            wake.cause = wake.cause.and(self.last_end);
        }
    }

    /// A document that goes does not report the end of its requests. `keep` is its successor's loader.
    pub(super) fn drop_frame(&mut self, frame: Option<&str>, keep: &str) {
        self.pending.retain(|_, request| {
            request.loader == keep || frame.is_some_and(|frame| request.frame != frame)
        });
    }

    pub fn any_in(&self, frame: &str) -> bool {
        self.pending.values().any(|request| request.frame == frame)
    }

    pub fn idle_ms(&self) -> f64 {
        self.last_end.map_or(f64::INFINITY, ms_since)
    }

    pub fn action_began(&mut self) {
        let mut polled = HashSet::new();
        for request in self.pending.values_mut() {
            match request.cause {
                Cause::Page => _ = polled.insert(request.endpoint),
                _ => request.cause = Cause::EarlierAction,
            }
        }
        self.wake =
            Some(Wake { cause: None, has_requested: false, polled, repeats: Rhythms::default() });
    }

    pub fn action_dispatched(&mut self) {
        if let Some(wake) = &mut self.wake {
            wake.cause = Some(Instant::now());
        }
    }

    pub fn action_is_waiting(&self) -> bool {
        self.pending.values().any(|request| request.cause == Cause::LatestAction)
    }

    pub fn action_has_requested(&self) -> bool {
        self.wake.as_ref().is_some_and(|wake| wake.has_requested)
    }

    /// The end of the action's input, or of the latest request that it started.
    pub fn action_cause(&self) -> Instant {
        self.wake.as_ref().and_then(|wake| wake.cause).unwrap_or_else(Instant::now)
    }
}
