//! The messages that an action has sent to sockets and workers, and the replies to them.
//!
//! A channel does not say which message answers which, or whether any will. So a reply is awaited
//! until one has changed the page, and for a limited time.

use std::collections::BTreeMap;

use super::requests::{RequestId, shown};
use super::settling::News;
use crate::limits;
use crate::wire::SentRequest;

/// How long a first reply may take while the action has shown nothing.
const FIRST_REPLY_MS: f64 = 3_000.0;
/// How long an answer may take while the page says that it is busy.
const BUSY_MS: f64 = 10_000.0;
/// The pause that ends an answer of one message, and one of several. A server that sends several is
/// working through something, and a page tends to own up to that only after half a second.
const PAUSE_MS: (f64, f64) = (40.0, 600.0);
/// Messages that go on for this long after the action's own are a feed.
const FEED_MS: f64 = 2_000.0;
const MOST_CHANNELS: usize = 64;

struct Exchange {
    /// Empty for a worker.
    url: String,
    sent_at: f64,
    is_queued: bool,
    replies: u32,
    first_reply_at: f64,
    last_reply_at: f64,
}

#[derive(Default)]
pub(super) struct Exchanges(BTreeMap<RequestId, Exchange>);

impl Exchanges {
    pub fn sent(&mut self, channel: RequestId, at: f64, url: &str, is_queued: bool) {
        // The action's own earlier message does not make its reply another's.
        let is_queued = self.0.get(&channel).map_or(is_queued, |earlier| earlier.is_queued);
        if self.0.len() < MOST_CHANNELS {
            let (first_reply_at, last_reply_at) = (f64::INFINITY, at);
            self.0.insert(
                channel,
                Exchange {
                    url: shown(url),
                    sent_at: at,
                    is_queued,
                    replies: 0,
                    first_reply_at,
                    last_reply_at,
                },
            );
        }
    }

    /// `None` unless it is a reply; then, whether it may as well answer an earlier action's message.
    pub fn received(&mut self, channel: RequestId, at: f64, is_busy: bool) -> Option<bool> {
        let exchange = self.0.get_mut(&channel)?;
        let patience = if is_busy || exchange.replies == 0 { BUSY_MS } else { FEED_MS };
        if at - exchange.sent_at > patience {
            return None;
        }
        exchange.replies = exchange.replies.saturating_add(1);
        (exchange.first_reply_at, exchange.last_reply_at) = (exchange.first_reply_at.min(at), at);
        Some(exchange.is_queued)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_pending(&self, now: f64, news: &News) -> bool {
        self.0.values().any(|exchange| {
            let patience = match exchange.replies {
                _ if news.is_busy => return now - exchange.sent_at < BUSY_MS,
                0 if !news.has_shown => FIRST_REPLY_MS,
                // The two times come from different clocks.
                _ if news.shown_at + super::blame::SKEW_MS < exchange.first_reply_at => {
                    limits::DELAY_MS
                }
                1 if !exchange.is_queued => PAUSE_MS.0,
                _ => PAUSE_MS.1,
            };
            now - exchange.last_reply_at < patience
        })
    }

    pub fn report(&self) -> impl Iterator<Item = SentRequest> {
        self.0.values().filter(|exchange| !exchange.url.is_empty()).map(|exchange| {
            build!(SentRequest {
                method: "SEND".into(),
                url: exchange.url.clone(),
                pending: exchange.replies == 0
            })
        })
    }
}
