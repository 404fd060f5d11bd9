//! What is still to be awaited of an action.
//!
//! *Work* is known to be under way, and is awaited until it ends. A *hope* is something that may or
//! may not come, such as a reply. It is awaited for a limited time, and only until the page shows it.

use super::log::{Animation, Origin, Timer};
use super::trail::{Trail, Underway};
use super::watch::FrameChanges;
use crate::engine::Insight;
use crate::limits::{DELAY_MS, SHORT_TIMER_MS};
use crate::page::DocumentId;
use crate::wire::Action;

/// How long nothing must have changed: more than a frame, for handlers that paint in the next.
const QUIET_MS: f64 = 20.0;
/// Timers and changes that go on for this long after their cause are a clock or an endless animation.
pub(super) const AFTERMATH_MS: f64 = DELAY_MS + 100.0;
/// A page with an endless animation loop always wants another frame.
const LONGEST_FRAME_MS: f64 = 100.0;
const TAB_MS: f64 = 1_000.0;
const DOWNLOAD_MS: f64 = 5_000.0;
/// What a host that sees tasks still cannot see, such as a database's answer, is in by then.
const UNSEEN_TASK_MS: f64 = 300.0;
/// Changes sooner than this after a timer was set may be those of a task that the handler queued,
/// and changes closer than this to each other are taken for one timer's.
const STIRRING_MS: f64 = 40.0;

/// What kind of answer the action would get from a page.
#[derive(Clone, Copy, Debug, Default)]
pub struct Intent {
    /// It edits a field, which a page often answers only after a pause.
    pub(super) is_edit: bool,
    /// It presses something that the page listens to, so silence is suspect.
    pub(super) expects_answer: bool,
    /// It hands over files, whose reading leaves no trace.
    pub(super) is_upload: bool,
}

impl Intent {
    pub fn of(action: Action, is_field: bool, is_heard: bool) -> Self {
        use Action::*;
        Self {
            is_edit: matches!(action, Input | InputSubmit | Type | Select | Change | Replace)
                || action == Keydown && is_field,
            expects_answer: matches!(action, Click | DoubleClick) && is_heard && !is_field,
            is_upload: action == Upload,
        }
    }
}

/// What the comparisons so far have found.
#[derive(Clone, Copy, Debug, Default)]
pub struct News {
    /// The page has answered in its tree. The target's own value is no answer.
    pub has_shown: bool,
    /// When it last did.
    pub shown_at: f64,
    /// It shows a sign to wait that it did not show before.
    pub is_busy: bool,
    /// Anything at all has changed, the focus aside.
    pub has_stirred: bool,
    /// The action has navigated, opened something or asked for a file.
    pub has_events: bool,
    fingerprint: u64,
}

impl News {
    pub fn update(&mut self, frames: &[(DocumentId, FrameChanges)], content_at: f64) {
        let any = |holds: fn(&FrameChanges) -> bool| frames.iter().any(|(_, frame)| holds(frame));
        let fingerprint =
            frames.iter().fold(0, |all: u64, (_, frame)| all.wrapping_add(frame.fingerprint));
        self.has_shown = any(|frame| frame.mutated || frame.has_other_values);
        self.is_busy = any(|frame| frame.is_busy);
        self.has_stirred = self.has_shown
            || any(|frame| {
                frame.restyled
                    || frame.scrolled
                    || !frame.values.is_empty()
                    || frame.selection.is_some()
            });
        if std::mem::replace(&mut self.fingerprint, fingerprint) != fingerprint && self.has_shown {
            self.shown_at = content_at;
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wait {
    Navigation,
    Request,
    /// A window or a download that has been asked for.
    Promise,
    Timer,
    Animation,
    /// Only for a moment without a change.
    Quiet,
    Reply,
    /// A timer of unknown length.
    BlindTimer,
    /// Anything at all, since nothing has come of an action that the page listens to.
    Sign,
}

impl Wait {
    pub fn is_hope(self) -> bool {
        matches!(self, Self::Reply | Self::BlindTimer | Self::Sign)
    }

    /// Whether a client that does not wait is told `loading`.
    pub fn is_loading(self) -> bool {
        !matches!(self, Self::Animation | Self::Quiet | Self::Sign)
    }
}

impl Trail {
    pub fn wait(&self, now: f64, news: &News) -> Option<Wait> {
        let has_endless = self.animations().any(|(_, animation)| animation.length_ms.is_none());
        let news = &News { is_busy: news.is_busy || has_endless, ..*news };
        let page_waits = news.is_busy || !(news.has_shown || news.has_events);
        let is_quiet = now >= self.quiet_at() || self.is_restless(now);
        [
            (Wait::Request, self.requests.is_pending(now, page_waits)),
            (
                Wait::Promise,
                self.tabs.is_pending(now, TAB_MS) || self.downloads.is_pending(now, DOWNLOAD_MS),
            ),
            (
                Wait::Timer,
                now < self.posted_until || self.timers().any(|timer| self.awaits_timer(timer)),
            ),
            (Wait::Animation, self.is_drawing(now)),
            (Wait::Quiet, !is_quiet),
            (
                Wait::Reply,
                self.exchanges.is_pending(now, news) || self.hopes_for_worker(now, page_waits),
            ),
            (Wait::BlindTimer, self.timers().any(|timer| self.hopes_for(timer, page_waits, news))),
            (Wait::Sign, self.hopes_for_sign(now, news) || self.may_be_reading(now, page_waits)),
        ]
        .into_iter()
        .find_map(|(wait, holds)| holds.then_some(wait))
    }

    pub fn quiet_at(&self) -> f64 {
        self.active_at().max(self.posted_until) + QUIET_MS
    }

    /// Whether it is too late for a change to hold the action up.
    pub fn is_restless(&self, now: f64) -> bool {
        now - self.cause_at() >= AFTERMATH_MS + LONGEST_FRAME_MS
    }

    /// Whether something that begins then, and takes this long, is still part of the action.
    pub(super) fn awaits(&self, at: f64, length_ms: f64) -> bool {
        length_ms <= DELAY_MS && at + length_ms - self.cause_at() <= AFTERMATH_MS
    }

    fn timers(&self) -> impl Iterator<Item = &Timer> {
        self.frames.values().flat_map(|frame| &frame.timers)
    }

    pub(super) fn awaits_timer(&self, timer: &Timer) -> bool {
        // A tooltip's delay must not hold a click up, and neither must a timer that may be the page's.
        let is_sure = timer.origin == Origin::Action && !timer.is_lead_up;
        timer.delay_ms.is_some_and(|delay_ms| {
            self.claims(timer.set_at, timer.origin)
                && self.awaits(timer.set_at, delay_ms)
                && (delay_ms <= SHORT_TIMER_MS || is_sure || self.follows_edit(timer))
        })
    }

    /// Frameworks set a debounce's timer in a task of their own, just after the edit.
    fn follows_edit(&self, timer: &Timer) -> bool {
        self.intent.is_edit
            && !timer.is_lead_up
            && timer.set_at - self.delivered_at() <= LONGEST_FRAME_MS
    }

    fn hopes_for(&self, timer: &Timer, page_waits: bool, news: &News) -> bool {
        if timer.delay_ms.is_some() || timer.is_lead_up || !self.claims(timer.set_at, timer.origin)
        {
            return false;
        }
        // Any timer of a page may be a later link of a chain that the action began.
        let has_begun_chain =
            self.has_blind_timer || self.causes.own_answers.explain(timer.set_at) || news.is_busy;
        match timer.origin {
            Origin::Action if self.intent.is_edit => {
                news.is_busy || self.stirrings_since(timer.set_at) < timer.count
            }
            Origin::Action => page_waits,
            _ => page_waits && (has_begun_chain || self.follows_edit(timer)),
        }
    }

    fn stirrings_since(&self, set_at: f64) -> u32 {
        let count = |(count, last): (u32, f64), &at: &f64| {
            (count + u32::from(at - last >= STIRRING_MS), at.max(last))
        };
        self.stirrings.iter().fold((0, set_at), count).0
    }

    /// Whether it has set a timer that may yet fire unawaited.
    pub(super) fn has_loose_timer(&self) -> bool {
        self.has_blind_timer && self.stirrings_since(self.delivered_at()) == 0
    }

    fn hopes_for_worker(&self, now: f64, page_waits: bool) -> bool {
        let may_have_asked =
            self.intent.is_edit || self.intent.expects_answer || self.intent.is_upload;
        self.has_unseen_worker
            && may_have_asked
            && page_waits
            && now - self.cause_at() < AFTERMATH_MS
    }

    fn may_be_reading(&self, now: f64, page_waits: bool) -> bool {
        self.intent.is_upload && page_waits && now - self.delivered_at() < AFTERMATH_MS
    }

    fn hopes_for_sign(&self, now: f64, news: &News) -> bool {
        let patience = if self.insight == Insight::Tasks { UNSEEN_TASK_MS } else { AFTERMATH_MS };
        let is_silent = !(news.has_stirred || news.has_events || self.requests.has_sent_data())
            && self.exchanges.is_empty()
            && self.exceptions.is_empty();
        self.intent.expects_answer
            && (is_silent || news.is_busy)
            && now - self.delivered_at() < patience
    }

    /// Those that began just after something that the action did, each with when it began.
    fn animations(&self) -> impl Iterator<Item = (f64, &Animation)> {
        let all = self.frames.values().flat_map(|frame: &Underway| {
            frame
                .animations
                .iter()
                .map(|animation| (frame.polled_at - animation.elapsed_ms, animation))
        });
        // One that changes only a colour moves nothing, and hides or shows nothing.
        let is_tint = |property: &str| property.ends_with("color") || property.ends_with("shadow");
        all.filter(move |(began_at, animation)| {
            !is_tint(&animation.property)
                && began_at - self.active_at() <= LONGEST_FRAME_MS
                && began_at - self.cause_at() <= AFTERMATH_MS
        })
    }

    fn is_drawing(&self, now: f64) -> bool {
        let is_short = |length_ms: f64| length_ms <= DELAY_MS;
        self.animations().any(|(_, animation)| animation.length_ms.is_some_and(is_short))
            || self.frames.values().any(|frame| {
                frame.wants_frame
                    && now - self.active_at() < LONGEST_FRAME_MS
                    && !self.is_restless(now)
                    || frame.has_view_transition && now - self.cause_at() < 2.0 * AFTERMATH_MS
            })
    }

    /// Whether the action has left anything behind that could make a change at this time.
    pub(super) fn may_have_caused(&self, at: f64) -> bool {
        let is_in_wake = at - self.cause_at() <= AFTERMATH_MS;
        let has_left_work = self.has_blind_timer || self.has_unseen_worker || self.intent.is_upload;
        let is_drawing = self.frames.values().any(|frame| frame.has_view_transition)
            || self.animations().next().is_some();
        is_in_wake && (has_left_work || is_drawing || at - self.active_at() <= LONGEST_FRAME_MS)
    }
}
