//! Turns the `Network` domain's events into the core's signals.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use ace_cdp::Event;
use ace_core::effects::{Recorder, RequestKind, Signal};
use serde::Deserialize;

use crate::now_ms;

/// The fields of any of the events that are used.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Params {
    pub request_id: String,
    pub loader_id: String,
    pub frame_id: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub canceled: bool,
    url: String,
    request: Request,
    response: Response,
    error_text: String,
    status_code: u16,
    headers: HashMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    method: String,
    url: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Response {
    status: u16,
    mime_type: String,
    headers: HashMap<String, String>,
}

fn number(request_id: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    request_id.hash(&mut hasher);
    hasher.finish()
}

fn responded(id: u64, status: u16, headers: &HashMap<String, String>, media_type: &str) -> Signal {
    let name = if status == 407 { "proxy-authenticate" } else { "www-authenticate" };
    let challenge = headers.iter().find(|header| header.0.eq_ignore_ascii_case(name));
    Signal::Responded {
        id,
        status,
        challenge: challenge.map(|header| header.1.clone()).unwrap_or_default(),
        media_type: media_type.into(),
    }
}

impl Params {
    pub fn of(event: &Event) -> Option<Self> {
        Self::deserialize(&event.params)
            .inspect_err(|error| tracing::warn!("{}: {error}", event.method))
            .ok()
    }

    pub fn signal(&self, method: &str) -> Option<Signal> {
        let id = number(&self.request_id);
        Some(match method.strip_prefix("Network.")? {
            "requestWillBeSent" => {
                let kind = match &*self.kind {
                    "XHR" | "Fetch" => RequestKind::Data,
                    "Document" => RequestKind::Document,
                    "EventSource" => RequestKind::Stream,
                    "Ping" => RequestKind::Beacon,
                    "Media" | "Prefetch" | "Preflight" | "CSPViolationReport" | "Other" => {
                        RequestKind::Other
                    }
                    _ => RequestKind::Resource,
                };
                let Request { method, url } = &self.request;
                Signal::Requested {
                    id,
                    method: method.clone(),
                    url: url.clone(),
                    kind,
                    is_routine: false,
                }
            }
            "responseReceived" => responded(
                id,
                self.response.status,
                &self.response.headers,
                &self.response.mime_type,
            ),
            // A challenge that nobody answers fails the request, and then only this tells of it.
            "responseReceivedExtraInfo" if matches!(self.status_code, 401 | 407) => {
                responded(id, self.status_code, &self.headers, "")
            }
            "loadingFinished" => Signal::Ended { id, error: String::new() },
            "loadingFailed" => Signal::Ended {
                id,
                error: if self.canceled { String::new() } else { self.error_text.clone() },
            },
            "webSocketCreated" => Signal::Opening { channel: id, url: self.url.clone() },
            "webSocketHandshakeResponseReceived" => Signal::Opened { channel: id },
            "webSocketFrameSent" => {
                Signal::Sent { channel: id, url: String::new(), is_queued: false }
            }
            "webSocketFrameReceived" => Signal::Received { channel: id },
            _ => return None,
        })
    }
}

/// Who made a request.
struct Source {
    /// A frame, or a worker's session.
    owner: String,
    loader: String,
}

/// The requests of a tab's frames and workers, but for the top frame's navigations.
#[derive(Default)]
pub(crate) struct Network {
    pub recorder: Recorder,
    sources: HashMap<u64, Source>,
}

impl Network {
    /// `worker` is the session of the worker that the event came from, if it did.
    pub(super) fn note(&mut self, params: &Params, signal: Signal, worker: Option<&str>) {
        match (&signal, worker) {
            // A worker's script has no loader, and may end on a session that the bridge does not have.
            (Signal::Requested { .. }, None) if params.loader_id.is_empty() => return,
            (Signal::Requested { id, .. }, _) => {
                let owner = worker.unwrap_or(&params.frame_id).to_owned();
                self.sources.insert(*id, Source { owner, loader: params.loader_id.clone() });
            }
            (Signal::Ended { id, .. }, _) if self.sources.remove(id).is_none() => return,
            _ => {}
        }
        self.recorder.note(now_ms(), &[], signal);
    }

    /// A document or a worker that goes does not report the end of its requests. Without an `owner`
    /// all have gone. `keep` is the loader of the document's successor.
    pub(super) fn abandon(&mut self, owner: Option<&str>, keep: Option<&str>) {
        let is_lost = |source: &Source| {
            Some(&*source.loader) != keep && owner.is_none_or(|owner| source.owner == owner)
        };
        for (id, _) in self.sources.extract_if(|_, source| is_lost(source)) {
            self.recorder.note(now_ms(), &[], Signal::Ended { id, error: String::new() });
        }
        if owner.is_none() {
            self.recorder.forget_channels();
        }
    }
}
