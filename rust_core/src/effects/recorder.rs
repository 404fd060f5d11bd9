//! Keeps track of a page's requests and sockets, for readiness and for each watch's log.
//!
//! A host feeds it from the start, since a request that is under way cannot be asked about later.

use std::collections::{BTreeMap, HashMap};

use super::log::{Entry, Log, Origin, Signal, is_stream};
use super::requests::endpoint;
use super::rhythm::{self, Rhythms};
use super::settling::AFTERMATH_MS;
use crate::engine::WatchId;
use crate::limits;
use crate::readiness::Activity;
use crate::text::excerpt;

const MOST_FLIGHTS: usize = 10_000;
/// Entries of one log between two polls.
const MOST_ENTRIES: usize = 2_000;
/// After this long, messages are a feed and no longer an answer, and a message is past answering.
const LONGEST_ANSWER_MS: f64 = 3_000.0;
const LONGEST_ANSWER: u32 = 200;

struct Flight {
    request: Signal,
    is_awaited: bool,
    is_in_wake: bool,
}

#[derive(Default)]
struct Channel {
    url: String,
    is_opening: bool,
    sent_at: Option<f64>,
    replies: u32,
    active_at: f64,
}

#[derive(Default)]
pub struct Recorder {
    flights: BTreeMap<u64, Flight>,
    channels: HashMap<u64, Channel>,
    routines: Rhythms,
    /// Until then a request may be an action's, and so must not count towards a routine.
    wake_until: Option<f64>,
    ended_at: Option<f64>,
    logs: HashMap<WatchId, Vec<Entry>>,
}

impl Recorder {
    /// Starts a log, which first lists the requests that are under way.
    pub fn watch(&mut self, now: f64, watch: WatchId) {
        let older = |flight: &Flight| Entry {
            at: now,
            origin: Origin::Page,
            signal: flight.request.clone(),
        };
        self.logs.insert(watch, self.flights.values().take(MOST_ENTRIES / 2).map(older).collect());
    }

    pub fn unwatch(&mut self, watch: WatchId) {
        self.logs.remove(&watch);
    }

    /// An action is sending input.
    pub fn acts(&mut self, now: f64) {
        self.wake_until = Some(now + AFTERMATH_MS);
    }

    /// `origins` has the origin for each watch where it is known.
    pub fn note(&mut self, now: f64, origins: &[(WatchId, Origin)], mut signal: Signal) {
        if !self.track(now, &mut signal) {
            return;
        }
        for (watch, entries) in self.logs.iter_mut() {
            // A request whose end is lost would be awaited for ever.
            if entries.len() < MOST_ENTRIES
                || matches!(signal, Signal::Ended { .. }) && entries.len() < 2 * MOST_ENTRIES
            {
                let origin = origins.iter().find(|known| known.0 == *watch).map(|known| known.1);
                entries.push(Entry {
                    at: now,
                    origin: origin.unwrap_or_default(),
                    signal: signal.clone(),
                });
            }
        }
    }

    /// Completes the signal from what is known, and tells whether it is news.
    fn track(&mut self, now: f64, signal: &mut Signal) -> bool {
        match signal {
            // A redirect is the same request again.
            Signal::Requested { id, .. }
                if self.flights.contains_key(id) || self.flights.len() >= MOST_FLIGHTS =>
            {
                return false;
            }
            Signal::Requested { id, method, url, kind, is_routine } => {
                *url = super::requests::shown(url);
                let key = endpoint(method, url);
                *is_routine = rhythm::expects(self.routines.of(key), now);
                let is_in_wake = !*is_routine && self.wake_until.is_some_and(|until| now <= until);
                if !is_in_wake {
                    self.routines.record(key, now);
                }
                let (id, is_awaited) = (*id, kind.is_awaited());
                self.flights.insert(id, Flight { request: signal.clone(), is_awaited, is_in_wake });
            }
            Signal::Responded { id, media_type, .. } => match self.flights.get_mut(id) {
                Some(flight) => flight.is_awaited &= !is_stream(media_type),
                None => return false,
            },
            Signal::Ended { id, .. } => {
                let Some(flight) = self.flights.remove(id) else {
                    self.ended_at = Some(now);
                    return false;
                };
                if flight.is_awaited {
                    self.ended_at = Some(now);
                }
                if flight.is_in_wake {
                    self.acts(now);
                }
            }
            Signal::Opening { channel, url } => {
                *url = super::requests::shown(url);
                let opening = Channel {
                    url: url.clone(),
                    is_opening: true,
                    active_at: now,
                    ..Channel::default()
                };
                *self.channel(now, *channel) = opening;
            }
            Signal::Opened { channel } => {
                self.channel(now, *channel).is_opening = false;
            }
            Signal::Sent { channel, url, is_queued } => {
                let channel = self.channel(now, *channel);
                if !url.is_empty() {
                    channel.url = super::requests::shown(url);
                }
                url.clone_from(&channel.url);
                *is_queued = channel.replies == 0
                    && channel.sent_at.is_some_and(|at| now - at < LONGEST_ANSWER_MS);
                (channel.sent_at, channel.replies) = (Some(now), 0);
            }
            Signal::Received { channel } => {
                let channel = self.channel(now, *channel);
                channel.replies = channel.replies.saturating_add(1);
            }
            Signal::Threw { message } => *message = excerpt(message, limits::EXCERPT),
            Signal::Posted { .. } | Signal::Downloads => {}
        }
        true
    }

    fn channel(&mut self, now: f64, id: u64) -> &mut Channel {
        if self.channels.len() >= MOST_ENTRIES {
            self.channels.clear();
        }
        let channel = self.channels.entry(id).or_default();
        channel.active_at = now;
        channel
    }

    /// The document has been replaced, and its channels with it.
    pub fn forget_channels(&mut self) {
        self.channels.clear();
    }

    /// Requests under way that never end, or that nothing waits for.
    pub fn unawaited(&self) -> usize {
        self.flights.values().filter(|flight| !flight.is_awaited).count()
    }

    pub fn has_requests(&self) -> bool {
        self.flights.values().any(|flight| flight.is_awaited)
    }

    /// Adds what is known of requests and sockets.
    pub fn complete(&self, now: f64, activity: &mut Activity) {
        activity.network_idle_ms =
            self.ended_at.iter().fold(activity.network_idle_ms, |idle, at| idle.min(now - at));
        activity.message_idle_ms = f64::MAX;
        for channel in self.channels.values().filter(|channel| !channel.url.is_empty()) {
            let is_recent = channel.sent_at.is_some_and(|at| now - at < LONGEST_ANSWER_MS);
            activity.has_socket = true;
            activity.awaits_reply |= channel.is_opening || is_recent && channel.replies == 0;
            activity.has_long_answer |= is_recent && (2..LONGEST_ANSWER).contains(&channel.replies);
            activity.message_idle_ms = activity.message_idle_ms.min(now - channel.active_at);
        }
    }

    /// The watch's entries since the last call, as the start of its log.
    pub fn take(&mut self, now: f64, watch: WatchId) -> Log {
        let entries = self.logs.get_mut(&watch).map(std::mem::take).unwrap_or_default();
        Log { now, entries, ..Log::default() }
    }
}
