//! What one action has started, as the frames' logs tell it.

use std::collections::HashMap;
use std::fmt;

use super::blame::{Blame, Causes, History, Judgement, Whose};
use super::exchanges::Exchanges;
use super::log::{Animation, Change, Log, Origin, RequestKind, Signal, Timer};
use super::requests::{Owner, Requests};
use super::settling::{AFTERMATH_MS, Intent};
use crate::engine::Insight;
use crate::limits;
use crate::page::DocumentId;
use crate::text::excerpt;
use crate::wire::SentRequest;

/// An exception this soon after a cause of the action's is put down to that cause.
const THROWN_WITHIN_MS: f64 = 120.0;
const MOST_LINES: usize = 200;
/// For what belongs to no frame.
const BROWSER: DocumentId = 0;

/// Windows or downloads that the page has asked for. One that the browser refuses never shows up.
#[derive(Default)]
pub struct Promised {
    asked: u32,
    granted: u32,
    asked_at: f64,
}

impl Promised {
    pub fn ask(&mut self, now: f64) {
        (self.asked, self.asked_at) = (self.asked.saturating_add(1), now);
    }

    pub fn grant(&mut self) {
        self.granted = self.granted.saturating_add(1);
    }

    pub(super) fn is_pending(&self, now: f64, patience_ms: f64) -> bool {
        self.asked > self.granted && now - self.asked_at < patience_ms
    }
}

/// What was under way in a frame at its latest poll.
#[derive(Default)]
pub(super) struct Underway {
    pub polled_at: f64,
    pub timers: Vec<Timer>,
    pub animations: Vec<Animation>,
    pub wants_frame: bool,
    pub has_view_transition: bool,
}

/// A line for the log, which is put into words only if there is one.
pub enum Line {
    Signal(f64, Origin, &'static str, String),
    Change(f64, u32, Whose),
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Signal(ms, origin, what, detail) => {
                write!(f, "at {ms:.0} ms, from {origin:?}: {what} {detail}")
            }
            Self::Change(ms, group, whose) => {
                write!(f, "at {ms:.0} ms: element {group} changed, {whose:?}")
            }
        }
    }
}

pub struct Trail {
    pub tabs: Promised,
    pub downloads: Promised,
    pub(super) intent: Intent,
    pub(super) insight: Insight,
    pub(super) began_at: f64,
    /// The end of the input; infinite until then.
    delivered_at: f64,
    /// That, or the end of the action's latest request or reply.
    cause_at: f64,
    /// The latest of that and of any change that is not the page's own.
    active_at: f64,
    content_at: f64,
    pub(super) requests: Requests,
    pub(super) exchanges: Exchanges,
    pub(super) frames: HashMap<DocumentId, Underway>,
    /// When the last task that it posted is due.
    pub(super) posted_until: f64,
    pub(super) has_unseen_worker: bool,
    /// It has set a timer of unknown length.
    pub(super) has_blind_timer: bool,
    /// When it changed something or sent a request, outside its input.
    pub(super) stirrings: Vec<f64>,
    /// The page says that it is busy, so its server may go on answering.
    pub is_busy: bool,
    pub(super) exceptions: Vec<String>,
    pub(super) causes: Causes,
    blame: Blame,
    unjudged: Vec<(DocumentId, Change)>,
    unclaimed: Vec<(f64, String)>,
    journal: Vec<Line>,
}

impl Trail {
    pub fn new(now: f64, intent: Intent, insight: Insight) -> Self {
        Self {
            tabs: Promised::default(),
            downloads: Promised::default(),
            intent,
            insight,
            began_at: now,
            delivered_at: f64::INFINITY,
            cause_at: now,
            active_at: now,
            content_at: now,
            requests: Requests::default(),
            exchanges: Exchanges::default(),
            frames: HashMap::new(),
            posted_until: now,
            has_unseen_worker: false,
            has_blind_timer: false,
            stirrings: Vec::new(),
            is_busy: false,
            exceptions: Vec::new(),
            causes: Causes::default(),
            blame: Blame::default(),
            unjudged: Vec::new(),
            unclaimed: Vec::new(),
            journal: Vec::new(),
        }
    }

    /// The input has ended. Nothing is hoped for from an action that has not succeeded.
    pub fn rest(&mut self, now: f64, has_succeeded: bool) {
        self.delivered_at = now;
        self.intent.expects_answer &= has_succeeded;
        self.renew(now);
    }

    pub fn delivered_at(&self) -> f64 {
        self.delivered_at
    }

    pub fn cause_at(&self) -> f64 {
        self.cause_at
    }

    pub fn active_at(&self) -> f64 {
        self.active_at
    }

    /// When text or children last changed, unless by the page's own doing.
    pub fn content_at(&self) -> f64 {
        self.content_at
    }

    pub fn has_logs(&self) -> bool {
        !self.frames.is_empty()
    }

    fn renew(&mut self, at: f64) {
        (self.cause_at, self.active_at) = (self.cause_at.max(at), self.active_at.max(at));
    }

    /// Whether work that began at this time, in a task of this origin, is the action's.
    pub(super) fn claims(&self, at: f64, origin: Origin) -> bool {
        origin == Origin::Action
            || origin == Origin::Unknown
                && at >= self.began_at
                && at - self.cause_at <= AFTERMATH_MS
    }

    pub fn absorb(&mut self, now: f64, document: DocumentId, mut log: Log) {
        log.rebase(now);
        for entry in log.entries {
            self.note_in(document, entry.at, entry.origin, entry.signal);
        }
        self.active_at = log.acted_at.into_iter().fold(self.active_at, f64::max);
        self.content_at = log.content_at.into_iter().fold(self.content_at, f64::max);
        self.has_unseen_worker |= log.has_unseen_worker;
        self.has_blind_timer |= log
            .timers
            .iter()
            .any(|timer| timer.delay_ms.is_none() && timer.origin == Origin::Action);
        self.unjudged.extend(log.changes.into_iter().map(|change| (document, change)));
        // What a timer does whose origin is unknown is of unknown origin too.
        let polled_at = self.frames.get(&document).map_or(self.began_at, |frame| frame.polled_at);
        for timer in log
            .timers
            .iter()
            .filter(|timer| timer.origin == Origin::Unknown && timer.set_at >= polled_at)
        {
            if let Some(delay_ms) = timer.delay_ms.filter(|_| self.awaits_timer(timer)) {
                self.causes.own_answers.add(timer.set_at + delay_ms);
            }
        }
        let Log { timers, animations, wants_frame, has_view_transition, .. } = log;
        self.frames.insert(
            document,
            Underway { polled_at: now, timers, animations, wants_frame, has_view_transition },
        );
    }

    /// The frame has gone, and what was under way in it.
    pub fn lose(&mut self, document: DocumentId) {
        self.frames.insert(document, Underway::default());
        self.requests.abandon(document);
    }

    pub fn note(&mut self, now: f64, origin: Origin, signal: Signal) {
        self.note_in(BROWSER, now, origin, signal);
    }

    fn note_in(&mut self, document: DocumentId, at: f64, origin: Origin, signal: Signal) {
        let is_claimed = self.claims(at, origin);
        let is_direct = at <= self.delivered_at;
        let (what, detail) = match signal {
            Signal::Requested { id, method, url, kind, is_routine } => {
                let is_habit = origin != Origin::Action
                    && (is_routine && !is_direct || self.requests.renews(at, &method, &url));
                if !is_claimed || is_habit {
                    self.requests.add_foreign((document, id), &method, &url);
                    ("the page's request", format!("{id} {}", super::requests::shown(&url)))
                } else {
                    self.requests.add_own((document, id), at, &method, &url, kind, is_direct);
                    if kind != RequestKind::Resource {
                        self.stir(at);
                    }
                    (
                        "the action's request",
                        format!("{id} {kind:?} {}", super::requests::shown(&url)),
                    )
                }
            }
            Signal::Responded { id, status, challenge, media_type } => {
                let owner =
                    self.requests.responded((document, id), status, &challenge, &media_type);
                self.answered(at, owner);
                ("response to", format!("{id}: {status}"))
            }
            Signal::Ended { id, error } => {
                let owner = self.requests.ended((document, id), at, &error);
                self.answered(at, owner);
                ("end of", id.to_string())
            }
            Signal::Opening { channel, url } | Signal::Sent { channel, url, is_queued: false }
                if self.may_send(at, origin) =>
            {
                self.exchanges.sent((document, channel), at, &url, false);
                ("message to", channel.to_string())
            }
            Signal::Sent { channel, url, .. } if self.may_send(at, origin) => {
                self.exchanges.sent((document, channel), at, &url, true);
                ("message, behind an unanswered one, to", channel.to_string())
            }
            Signal::Received { channel } => {
                let reply = self.exchanges.received((document, channel), at, self.is_busy);
                if reply.is_some() {
                    self.answered(at, Some(Owner::Action));
                }
                if reply != Some(false) {
                    self.causes.foreign_messages.add(at);
                }
                (
                    if reply.is_some() { "reply from" } else { "the page's message from" },
                    channel.to_string(),
                )
            }
            Signal::Posted { delay_ms } if is_claimed && self.awaits(at, delay_ms) => {
                self.posted_until = self.posted_until.max(at + delay_ms);
                ("task", format!("in {delay_ms} ms"))
            }
            Signal::Threw { message } if origin == Origin::Action => {
                self.threw(message);
                ("exception", String::new())
            }
            Signal::Threw { message } if is_claimed => {
                self.unclaimed.push((at, message));
                ("exception", String::new())
            }
            Signal::Downloads => {
                self.downloads.ask(at);
                ("download", String::new())
            }
            _ => return,
        };
        self.write(Line::Signal(at - self.began_at, origin, what, detail));
    }

    /// A page answers a server's messages with its own, so such an exchange need never end. Only
    /// what is sent soon after the input counts, unless the host knows it for the action's.
    fn may_send(&self, at: f64, origin: Origin) -> bool {
        self.claims(at, origin)
            && (origin == Origin::Action || at - self.delivered_at <= AFTERMATH_MS)
    }

    fn answered(&mut self, at: f64, owner: Option<Owner>) {
        match owner {
            Some(Owner::Action) => {
                self.causes.own_answers.add(at);
                self.renew(at);
            }
            Some(Owner::Page) => self.causes.foreign_answers.add(at),
            None => {}
        }
    }

    fn stir(&mut self, at: f64) {
        if at > self.delivered_at && self.stirrings.len() < MOST_LINES {
            self.stirrings.push(at);
        }
    }

    fn threw(&mut self, message: String) {
        let message = excerpt(&message, limits::EXCERPT + 3);
        if self.exceptions.len() < limits::EXCERPTS && !self.exceptions.contains(&message) {
            self.exceptions.push(message);
        }
    }

    fn write(&mut self, line: Line) {
        if self.journal.len() < MOST_LINES {
            self.journal.push(line);
        }
    }

    /// Decides whose the changes and exceptions of unknown origin are. All frames' logs are in by now,
    /// since one frame's request may change another.
    pub fn judge(&mut self, history: &History) {
        let mut changes = std::mem::take(&mut self.unjudged);
        changes.sort_by(|a, b| a.1.at.total_cmp(&b.1.at));
        for (document, change) in changes {
            let whose = super::blame::judge(self, history, &change);
            let whose = self.blame.record(document, change.group, whose);
            if matches!(whose, Whose::Action | Whose::Unsure) {
                self.active_at = self.active_at.max(change.at);
                if change.is_content {
                    self.content_at = self.content_at.max(change.at);
                    self.stir(change.at);
                }
            }
            self.write(Line::Change(change.at - self.began_at, change.group, whose));
        }
        for (at, message) in std::mem::take(&mut self.unclaimed) {
            let may_be_timer = self.has_blind_timer && !self.causes.foreign_answers.explain(at);
            if at - self.delivered_at <= THROWN_WITHIN_MS
                || self.causes.own_answers.explain(at)
                || may_be_timer
            {
                self.threw(message);
            }
        }
    }

    pub fn judgements(&mut self) -> Vec<(DocumentId, Judgement)> {
        self.blame.judgements()
    }

    /// Whether a change that counts as the action's may be another's.
    pub(super) fn is_unsure(&self) -> bool {
        self.blame.is_unsure()
    }

    pub fn take_journal(&mut self) -> Vec<Line> {
        std::mem::take(&mut self.journal)
    }

    /// Those that failed come first.
    pub(super) fn sent_requests(&self, has_navigated: bool) -> Vec<SentRequest> {
        let mut all = self.requests.report(has_navigated);
        all.extend(self.exchanges.report());
        all.sort_by_key(|request| !request.has_failed());
        all.dedup();
        all.truncate(limits::EXCERPTS);
        all
    }
}
