//! `watchPage`: looks again when the page stirs, and sends what has changed.
//!
//! One event at most is on its way, so whatever happens in the meantime is merged into the next.

use super::shared::{Asker, Awaiting};
use super::{Answer, CallId, Insight, Miss, Question, Reading, Reply, Request, Ticket};
use crate::page;
use crate::wire::{Fault, PageChanged, ReadParams};

/// After a look the page has its thread to itself for this many times as long, within the bounds.
const PAUSE_PER_COST: f64 = 2.0;
const PAUSE_MS: (f64, f64) = (8.0, 1_000.0);
/// Where no stir can be relied on, the page is looked at this often, unless a look is slow.
const UNSURE_MS: f64 = 200.0;
const UNSURE_PER_COST: f64 = 5.0;
/// A client that takes longer than this over an event has fallen behind.
const BEHIND_MS: f64 = 1_000.0;

pub(super) struct Push {
    /// The commands that await the first look.
    calls: Vec<CallId>,
    awaiting: Awaiting,
    asked_at: f64,
    is_stirred: bool,
    /// That was the reason for the latest look.
    was_stirred: bool,
    /// When to look though nothing has stirred.
    unsure_at: f64,
    /// The revision that the next event starts from, and whether the client has that tree.
    base: Option<u64>,
    has_base: bool,
    has_looked: bool,
    has_pushed: bool,
    /// When the event that the client has not taken yet was sent.
    sent_at: Option<f64>,
}

impl Push {
    pub fn new() -> Self {
        Self {
            calls: Vec::new(),
            awaiting: Awaiting::NOTHING,
            asked_at: 0.0,
            is_stirred: true,
            was_stirred: true,
            unsure_at: f64::INFINITY,
            base: None,
            has_base: false,
            has_looked: false,
            has_pushed: false,
            sent_at: None,
        }
    }

    pub fn start(&mut self, asker: &mut Asker, call: CallId) {
        if self.has_looked {
            asker.reply(call, Reply::Done {});
        } else {
            self.calls.push(call);
        }
    }

    pub fn end(self, asker: &mut Asker) {
        self.calls.into_iter().for_each(|call| asker.reply(call, Reply::Done {}));
    }

    pub fn stir(&mut self) {
        self.is_stirred = true;
    }

    pub fn taken(&mut self, now: f64) {
        self.has_base &= self.sent_at.take().is_none_or(|at| now - at < BEHIND_MS);
    }

    pub fn awaits(&self, ticket: Ticket) -> bool {
        self.awaiting == Awaiting::Answer(ticket)
    }

    pub fn wake_at(&self) -> Option<f64> {
        let Awaiting::Time(rested_at) = self.awaiting else { return None };
        let at = if self.is_stirred { rested_at } else { self.unsure_at.max(rested_at) };
        Some(at).filter(|at| at.is_finite() && self.sent_at.is_none())
    }

    /// No look comes between the steps of an action, which it would only slow down.
    pub fn advance(&mut self, asker: &mut Asker, is_acting: bool) {
        self.send(asker);
        // A read that got no answer has left an empty page, whose end no frame would tell of.
        let page = &asker.view(&ReadParams::default()).page;
        if page.content.id == 0 && page.fault != Some(Fault::Crashed) && self.has_looked {
            self.unsure_at = self.unsure_at.min(asker.now + UNSURE_MS);
        }
        if is_acting {
            // What an action does is worth a look at once.
            self.is_stirred = true;
            if matches!(self.awaiting, Awaiting::Time(_)) {
                self.awaiting = Awaiting::NOTHING;
            }
        }
        let is_due = self.is_stirred || asker.now >= self.unsure_at;
        if !is_due || is_acting || self.sent_at.is_some() || !self.awaiting.is_over(asker.now) {
            return;
        }
        self.was_stirred = self.is_stirred;
        (self.is_stirred, self.unsure_at, self.asked_at) = (false, f64::INFINITY, asker.now);
        let params = build!(ReadParams { since_revision: Some(0) });
        if let Some(dialog) = asker.dialog_page() {
            asker.record(&params, dialog, false);
            return self.confirm(asker);
        }
        let read = Reading { listens: true, ..asker.view(&params).reading(&params) };
        let question = Question::Look { read: Some(read), with_activity: false };
        self.awaiting = Awaiting::Answer(asker.ask(question));
    }

    /// Tells whether it found a change.
    pub fn answered(&mut self, asker: &mut Asker, answer: Result<Answer, Miss>) -> bool {
        let (params, cost_ms) = (ReadParams::default(), asker.now - self.asked_at);
        let before = asker.view(&params).page.revision;
        let mut is_sure = asker.insight == Insight::Tasks;
        match answer {
            Ok(Answer::Looked(sighting)) => {
                is_sure &= sighting.frames.iter().all(|frame| frame.tree.is_some());
                match asker.join(sighting, &params, true) {
                    Some(page) => asker.record(&params, page, true),
                    None => self.is_stirred = true,
                }
            }
            Err(Miss::Crashed) => {
                let page = page::empty(asker.standing.url.clone(), Some(Fault::Crashed));
                asker.record(&params, page, false);
            }
            _ => is_sure = false,
        }
        let pause_ms = (PAUSE_PER_COST * cost_ms).clamp(PAUSE_MS.0, PAUSE_MS.1);
        let has_changed = asker.view(&params).page.revision != before;
        // A look that nothing had prompted must not delay the one that something does.
        let is_routine = !has_changed && !self.was_stirred;
        self.awaiting = Awaiting::Time(asker.now + if is_routine { 0.0 } else { pause_ms });
        if !is_sure {
            self.unsure_at = asker.now + UNSURE_MS.max(UNSURE_PER_COST * pause_ms / PAUSE_PER_COST);
        }
        self.confirm(asker);
        has_changed
    }

    /// A look has ended.
    fn confirm(&mut self, asker: &mut Asker) {
        self.has_looked = true;
        self.calls.drain(..).for_each(|call| asker.reply(call, Reply::Done {}));
        self.send(asker);
    }

    fn send(&mut self, asker: &mut Asker) {
        let view = asker.view(&ReadParams::default());
        let page = &view.page;
        if !self.has_pushed && !self.has_base && view.given.is_some() {
            (self.base, self.has_base) = (view.given, true);
        }
        if !self.has_looked || self.sent_at.is_some() {
            return;
        }
        let base_revision = *self.base.get_or_insert(page.revision);
        if base_revision == page.revision {
            return;
        }
        let delta = self.has_base.then(|| view.since(base_revision)).flatten();
        let change = build!(PageChanged {
            base_revision,
            revision: page.revision,
            url: page.url.clone(),
            title: page.title.clone(),
            content: delta.is_none().then(|| page.content.clone()),
            fault: page.fault,
            delta,
        });
        (self.base, self.has_base, self.has_pushed) = (Some(change.revision), true, true);
        self.sent_at = Some(asker.now);
        let session = asker.session;
        asker.requests.push(Request::Push { session, change: Box::new(change) });
    }
}
