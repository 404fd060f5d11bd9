//! Which requests are an action's, which of those are awaited, and what to report of them.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::log::{RequestKind, is_stream};
use super::rhythm::{self, Rhythms};
use crate::limits;
use crate::page::DocumentId;
use crate::text::excerpt;
use crate::wire::SentRequest;

/// A request to an address whose last one ended this lately renews a long poll.
const RENEWAL_MS: f64 = 250.0;
/// A `GET` that has been open this long is a long poll, if the page does not seem to be waiting.
const LONG_POLL_MS: f64 = 3_000.0;
const MOST_REQUESTS: usize = 10_000;

/// A request's frame, and its number there.
pub(super) type RequestId = (DocumentId, u64);

/// An address without the parts that may hold secrets, and that a poll varies.
pub(super) fn shown(url: &str) -> String {
    let url = url.split(['?', '#']).next().unwrap_or_default();
    let bare = match url.split_once("://") {
        Some((scheme, rest)) => {
            let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            format!("{scheme}://{}{path}", authority.rsplit('@').next().unwrap_or_default())
        }
        // What follows `data:` is the content.
        None => url.split_inclusive(':').next().unwrap_or_default().to_owned(),
    };
    excerpt(&bare, limits::EXCERPT)
}

pub(super) fn endpoint(method: &str, url: &str) -> u32 {
    let mut hasher = DefaultHasher::new();
    (method, url).hash(&mut hasher);
    hasher.finish() as u32
}

struct Own {
    report: SentRequest,
    kind: RequestKind,
    sent_at: f64,
    is_awaited: bool,
}

#[derive(Default)]
pub(super) struct Requests {
    own: Vec<Own>,
    places: HashMap<RequestId, usize>,
    /// The endpoints of the others that are under way.
    foreign: HashMap<RequestId, u32>,
    foreign_ends: HashMap<u32, f64>,
    repeats: Rhythms,
}

/// Whose request has got an answer.
#[derive(PartialEq)]
pub(super) enum Owner {
    Action,
    Page,
}

impl Requests {
    /// Whether a request now would only renew a long poll that is not the action's.
    pub fn renews(&self, at: f64, method: &str, url: &str) -> bool {
        self.foreign_ends.get(&endpoint(method, url)).is_some_and(|ended| at - ended <= RENEWAL_MS)
    }

    pub fn add_foreign(&mut self, id: RequestId, method: &str, url: &str) {
        if self.foreign.len() < MOST_REQUESTS {
            self.foreign.insert(id, endpoint(method, url));
        }
    }

    /// `is_direct`: the input's own handlers sent it.
    pub fn add_own(
        &mut self,
        id: RequestId,
        at: f64,
        method: &str,
        url: &str,
        kind: RequestKind,
        is_direct: bool,
    ) {
        let key = endpoint(method, url);
        // The action has started a poll, which is the page's own from now on.
        let is_poll = !is_direct && rhythm::expects(self.repeats.of(key), at);
        if !is_direct {
            self.repeats.record(key, at);
        }
        if is_poll || self.own.len() >= MOST_REQUESTS {
            return self.add_foreign(id, method, url);
        }
        let (method, url) = (excerpt(method, limits::EXCERPT), shown(url));
        let report = build!(SentRequest { method, url, pending: kind != RequestKind::Beacon });
        self.places.insert(id, self.own.len());
        self.own.push(Own { report, kind, sent_at: at, is_awaited: kind.is_awaited() });
    }

    pub fn responded(
        &mut self,
        id: RequestId,
        status: u16,
        challenge: &str,
        media_type: &str,
    ) -> Option<Owner> {
        let Some(own) = self.own_mut(id) else {
            return self.foreign.contains_key(&id).then_some(Owner::Page);
        };
        own.report.status = Some(status).filter(|&status| status > 0);
        if matches!(status, 401 | 407) {
            own.report.challenge = excerpt(challenge, limits::EXCERPT);
        }
        own.is_awaited &= !is_stream(media_type);
        Some(Owner::Action)
    }

    pub fn ended(&mut self, id: RequestId, at: f64, error: &str) -> Option<Owner> {
        if let Some(endpoint) = self.foreign.remove(&id) {
            self.foreign_ends.retain(|_, ended| at - *ended <= RENEWAL_MS);
            self.foreign_ends.insert(endpoint, at);
            return Some(Owner::Page);
        }
        let own = self.own_mut(id)?;
        // The browser also calls a status that it has no page for an error.
        if own.report.status < Some(400) {
            own.report.error = excerpt(error, limits::EXCERPT);
        }
        (own.report.pending, own.is_awaited) = (false, false);
        Some(Owner::Action)
    }

    /// A frame that has gone does not report the end of its requests.
    pub fn abandon(&mut self, document: DocumentId) {
        for (_, &place) in self.places.iter().filter(|(id, _)| id.0 == document) {
            self.own[place].is_awaited = false;
        }
    }

    fn own_mut(&mut self, id: RequestId) -> Option<&mut Own> {
        self.own.get_mut(*self.places.get(&id)?)
    }

    /// `page_waits`: the page has shown nothing yet, or says that it is busy.
    pub fn is_pending(&self, now: f64, page_waits: bool) -> bool {
        let is_long_poll = |own: &Own| {
            own.kind == RequestKind::Data
                && own.report.method == "GET"
                && now - own.sent_at >= LONG_POLL_MS
        };
        self.own.iter().any(|own| own.is_awaited && (page_waits || !is_long_poll(own)))
    }

    /// Whether the action has told a server anything.
    pub fn has_sent_data(&self) -> bool {
        self.own.iter().any(|own| !matches!(own.kind, RequestKind::Resource | RequestKind::Other))
    }

    /// `has_navigated`: another effect tells of the document.
    pub fn report(&self, has_navigated: bool) -> Vec<SentRequest> {
        let is_told = |own: &&Own| match own.kind {
            RequestKind::Other => false,
            _ if own.report.has_failed() => true,
            RequestKind::Resource => false,
            _ => !has_navigated || own.kind != RequestKind::Document,
        };
        self.own.iter().filter(is_told).map(|own| own.report.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_address_loses_what_may_be_secret() {
        for (url, shown) in [
            ("https://kim:p@ss@a.example/x@y?token=1#f", "https://a.example/x@y"),
            ("ws://a.example", "ws://a.example"),
            ("data:text/plain,hush", "data:"),
        ] {
            assert_eq!(super::shown(url), shown);
        }
    }
}
