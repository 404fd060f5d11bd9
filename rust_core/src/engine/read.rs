//! `getAIPageContent`: waits for the page to be ready, and joins its frames' trees.

use super::shared::{Asker, Awaiting};
use super::{Answer, CallId, Miss, Question, Reply, Sighting, Ticket};
use crate::text::excerpt;
use crate::wire::{Fault, PageContent, ReadParams};
use crate::{limits, page, readiness};

/// Even a read that is not to wait gives a navigation this long, rather than show nothing.
const NAVIGATION_GRACE_MS: f64 = 100.0;
/// Misses that are put down to chance, such as a document replaced while it was read.
const MOST_MISSES: u32 = 3;
/// An answer this late comes from a page that was busy...
const LATE_MS: f64 = 1_000.0;
/// ...which then gets this long to go on loading, however old its document is by now.
const RECOVERY_MS: f64 = 1_000.0;
/// Between reads of a page that has yet to draw itself.
const REREAD_MS: f64 = 80.0;

pub(super) struct Read {
    call: CallId,
    params: ReadParams,
    started: f64,
    deadline: f64,
    awaiting: Awaiting,
    asked_at: f64,
    /// The open question asks for trees.
    reads: bool,
    /// The latest look found the page at rest.
    seems_ready: bool,
    recovers_until: f64,
    misses: u32,
    reply: Option<Reply>,
}

impl Read {
    pub fn new(asker: &mut Asker, call: CallId, params: ReadParams) -> Self {
        asker.ids.skip_to(params.min_id.unwrap_or(0));
        Self {
            call,
            started: asker.now,
            deadline: asker.deadline(params.wait_for_ready_ms),
            params,
            awaiting: Awaiting::NOTHING,
            asked_at: asker.now,
            reads: false,
            seems_ready: false,
            recovers_until: f64::NEG_INFINITY,
            misses: 0,
            reply: None,
        }
    }

    pub fn awaits(&self, ticket: Ticket) -> bool {
        self.awaiting == Awaiting::Answer(ticket)
    }

    pub fn wake_at(&self) -> Option<f64> {
        self.awaiting.wake_at()
    }

    /// Returns false once it has replied.
    pub fn advance(&mut self, asker: &mut Asker) -> bool {
        if let Some(dialog) = self.reply.is_none().then(|| asker.dialog_page()).flatten() {
            self.conclude(asker, dialog, false);
        }
        if let Some(reply) = self.reply.take() {
            asker.reply(self.call, reply);
            return false;
        }
        if self.awaiting.is_over(asker.now) {
            // Most reads are of a page that has been ready, and need not ask about that first.
            let has_been_ready = !asker.standing.is_leaving
                && asker
                    .documents
                    .get(&asker.session)
                    .is_some_and(|top| asker.ready.contains_key(top));
            self.reads = has_been_ready || self.seems_ready || asker.now >= self.deadline;
            let read = self.reads.then(|| asker.view(&self.params).reading(&self.params));
            self.awaiting = Awaiting::Answer(
                asker.ask(Question::Look { read, with_activity: !has_been_ready }),
            );
            self.asked_at = asker.now;
        }
        true
    }

    pub fn answered(&mut self, asker: &mut Asker, answer: Result<Answer, Miss>) {
        let is_late = !self.reads && asker.now - self.asked_at >= LATE_MS;
        if is_late && self.recovers_until.is_infinite() || matches!(answer, Err(Miss::Hung)) {
            self.recovers_until = self.deadline.min(asker.now + RECOVERY_MS);
        }
        self.awaiting = Awaiting::Time(asker.after_pause(self.started));
        self.seems_ready = false;
        match answer {
            Ok(Answer::Looked(sighting)) => self.looked(asker, sighting),
            Ok(_) => self.missed(asker, Miss::Gone),
            Err(miss) => self.missed(asker, miss),
        }
    }

    fn looked(&mut self, asker: &mut Asker, mut sighting: Sighting) {
        let Sighting { document, reopenings, .. } = sighting;
        let activities = std::mem::take(&mut sighting.activities);
        let session = asker.session;
        asker.documents.insert(session, document);
        let has_been_ready = asker.ready.get(&document) == Some(&reopenings);
        if !has_been_ready {
            asker.ready.remove(&document);
        }
        let is_at_rest = !asker.standing.is_leaving
            && (has_been_ready
                || readiness::is_at_rest(&activities, asker.now >= self.recovers_until));
        let lacks_activities =
            !has_been_ready && activities.is_empty() && self.misses < MOST_MISSES;
        if !self.reads || lacks_activities {
            self.misses += u32::from(lacks_activities);
            self.seems_ready = is_at_rest;
            if is_at_rest || lacks_activities {
                self.awaiting = Awaiting::NOTHING;
            }
            return;
        }
        let Some(mut page) = asker.join(sighting, &self.params, has_been_ready) else {
            self.awaiting = Awaiting::NOTHING;
            return self
                .missed(asker, Miss::Failed("a frame's changes did not fit its tree".into()));
        };
        page.ready =
            is_at_rest && (has_been_ready || !readiness::is_unfinished(&activities, &page));
        if page.ready {
            asker.ready.insert(document, reopenings);
        } else if asker.now < self.deadline {
            self.awaiting = Awaiting::Time(self.deadline.min(asker.now + REREAD_MS));
            return;
        }
        if !has_been_ready {
            asker.log(|| format!("read: ready {}, from {activities:?}", page.ready));
        }
        page.status = Some(asker.standing.status).filter(|&status| status >= 400);
        if page.status.is_some() {
            page.challenge = excerpt(&asker.standing.challenge, limits::EXCERPT);
        }
        self.conclude(asker, page, true);
    }

    fn missed(&mut self, asker: &mut Asker, miss: Miss) {
        let standing = asker.standing;
        let empty = |fault| page::empty(standing.url.clone(), fault);
        let may_wait = asker.now < self.deadline;
        match miss {
            Miss::Crashed => self.conclude(asker, empty(Some(Fault::Crashed)), false),
            Miss::Closed => {
                self.reply =
                    Some(Reply::Failed("The page has been closed. Attach to another.".into()));
            }
            Miss::Hung if !may_wait => self.conclude(asker, empty(Some(Fault::Hung)), false),
            Miss::Navigating if !may_wait && asker.now >= self.started + NAVIGATION_GRACE_MS => {
                self.conclude(asker, empty(None), false);
            }
            Miss::Hung | Miss::Navigating | Miss::Dialog => {}
            Miss::Gone if may_wait => {}
            _ if self.misses < MOST_MISSES => self.misses += 1,
            Miss::Gone => self.conclude(asker, empty(None), false),
            Miss::Failed(cause) => {
                let advice =
                    format!("The page could not be read: {cause}. Reload it and try again.");
                self.reply = Some(Reply::Failed(advice));
            }
        }
    }

    fn conclude(&mut self, asker: &mut Asker, mut page: PageContent, is_joined: bool) {
        self.reply = Some(match page::scope(&mut page, self.params.root_id) {
            Ok(()) => {
                asker.record(&self.params, page, is_joined);
                Reply::Content(asker.view(&self.params).give(self.params.since_revision))
            }
            Err(error) => Reply::Invalid(error),
        });
    }
}
