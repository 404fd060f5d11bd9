//! Whose doing a change is, where the host cannot tell which task made it.
//!
//! The evidence is the element's own history, and what else happened just before the change.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::log::Change;
use super::rhythm::{self, BEATS, KEPT_BEATS};
use super::settling::AFTERMATH_MS;
use super::trail::Trail;
use crate::page::DocumentId;

/// How far apart the host's clock and a frame's may put one moment.
pub(super) const SKEW_MS: f64 = 15.0;
/// A page has drawn an answer within this long of getting it.
const HANDLING_MS: f64 = 150.0;
/// Tasks that the input's handlers have queued have run within this long.
const SOON_MS: f64 = 60.0;
/// An earlier action's timer of unknown length may fire for this long.
const LOOSE_END_MS: f64 = 5_000.0;
const KEPT_MOMENTS: usize = 256;
const MOST_GROUPS: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Whose {
    Page,
    /// It is reported, and marked as uncertain.
    Unsure,
    Action,
    /// The page's, whatever was thought of the element before: it keeps a rhythm.
    Clock,
}

/// When something happened that a page would answer with a change.
#[derive(Default)]
pub(super) struct Moments(VecDeque<f64>);

impl Moments {
    pub fn add(&mut self, at: f64) {
        if self.0.len() == KEPT_MOMENTS {
            self.0.pop_front();
        }
        self.0.push_back(at);
    }

    pub fn explain(&self, change_at: f64) -> bool {
        self.0.iter().any(|at| (-SKEW_MS..=HANDLING_MS).contains(&(change_at - at)))
    }
}

#[derive(Default)]
pub(super) struct Causes {
    /// Responses and replies to the action.
    pub own_answers: Moments,
    pub foreign_answers: Moments,
    pub foreign_messages: Moments,
}

/// The tab's earlier actions.
#[derive(Default)]
pub struct History {
    /// From the start of each until it settled, or was given up on.
    wakes: VecDeque<(f64, f64)>,
    loose_until: f64,
}

impl History {
    pub fn settled(&mut self, trail: &Trail, now: f64) {
        if self.wakes.iter().all(|wake| wake.0 != trail.began_at) {
            self.wakes.truncate(2 * KEPT_BEATS);
            self.wakes.push_front((trail.began_at, now));
        }
    }

    pub fn ended(&mut self, trail: &Trail, now: f64) {
        self.settled(trail, now);
        if trail.has_loose_timer() {
            self.loose_until = self.loose_until.max(trail.began_at + LOOSE_END_MS);
        }
    }

    /// The start of the action in whose wake this time lies.
    fn wake_of(&self, trail: &Trail, at: f64) -> Option<f64> {
        let mut wakes =
            [(trail.began_at, f64::INFINITY)].into_iter().chain(self.wakes.iter().copied());
        wakes.find(|wake| (wake.0..=wake.1 + SKEW_MS).contains(&at)).map(|wake| wake.0)
    }

    /// Whether the element was changing by itself. Actions that change it one after another must not
    /// make it look so.
    fn finds_rhythm(&self, trail: &Trail, beats: &[f64]) -> bool {
        let before = &beats[..beats.partition_point(|&at| at < trail.began_at)];
        let mut wakes: Vec<_> = beats.iter().filter_map(|&at| self.wake_of(trail, at)).collect();
        let idle = beats.len() - wakes.len();
        wakes.dedup();
        let unexplained = beats.len() - wakes.len();
        idle >= BEATS - 1 && rhythm::expects(before, trail.began_at)
            || !before.is_empty() && unexplained >= BEATS - 1 && rhythm::is_even(beats)
    }
}

pub(super) fn judge(trail: &Trail, history: &History, change: &Change) -> Whose {
    let (at, causes) = (change.at, &trail.causes);
    let beats = rhythm::unbroken(&change.beats[change.beats.len().saturating_sub(KEPT_BEATS)..]);
    if history.finds_rhythm(trail, beats) {
        return Whose::Clock;
    }
    let idle_beats = beats.iter().filter(|&&at| history.wake_of(trail, at).is_none()).count();
    let is_soon = at - trail.delivered_at() <= SOON_MS;
    let is_answer = causes.own_answers.explain(at);
    let may_be_own = is_soon || trail.may_have_caused(at);
    // A server may answer a request over a socket.
    let has_asked = trail.requests.has_sent_data();
    let (by_response, by_message) =
        (causes.foreign_answers.explain(at), causes.foreign_messages.explain(at));
    match () {
        _ if at < trail.began_at => Whose::Page,
        _ if by_response || by_message => {
            if is_answer || may_be_own || by_message && has_asked {
                Whose::Unsure
            } else {
                Whose::Page
            }
        }
        _ if is_answer => Whose::Action,
        // The element may be a clock that has not ticked often enough to show it.
        _ if idle_beats >= BEATS - 1 => Whose::Unsure,
        _ if is_soon => Whose::Action,
        _ if may_be_own => {
            if at < history.loose_until {
                Whose::Unsure
            } else {
                Whose::Action
            }
        }
        // Nothing is known that could have caused it.
        _ if beats.len() >= BEATS && idle_beats > 0 => Whose::Clock,
        _ if at < history.loose_until && trail.requests.is_pending(at, true) => Whose::Page,
        _ if idle_beats == 0
            && at >= history.loose_until
            && !has_asked
            && at - trail.cause_at() <= AFTERMATH_MS =>
        {
            Whose::Action
        }
        _ => Whose::Unsure,
    }
}

/// What a frame is to leave out of its next comparison.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    /// The groups of its log that are the page's own doing.
    pub restless: Vec<u32>,
    /// An earlier comparison took one of them for the action's, so what that saw is void.
    pub is_revised: bool,
}

#[derive(Default)]
pub(super) struct Blame {
    groups: BTreeMap<(DocumentId, u32), Whose>,
    revised: Vec<DocumentId>,
}

impl Blame {
    /// Gives the verdict on this one change, which is the page's if the element is a known clock.
    pub fn record(&mut self, document: DocumentId, group: u32, whose: Whose) -> Whose {
        if self.groups.len() >= MOST_GROUPS {
            return whose;
        }
        let known = self.groups.entry((document, group)).or_insert(whose);
        if whose == Whose::Clock
            && matches!(known, Whose::Action | Whose::Unsure)
            && !self.revised.contains(&document)
        {
            self.revised.push(document);
        }
        if whose > *known {
            *known = whose;
        }
        if *known == Whose::Clock { Whose::Clock } else { whose }
    }

    pub fn is_unsure(&self) -> bool {
        self.groups.values().any(|&whose| whose == Whose::Unsure)
    }

    pub fn judgements(&mut self) -> Vec<(DocumentId, Judgement)> {
        let mut all = BTreeMap::<DocumentId, Judgement>::new();
        for (&(document, group), whose) in &self.groups {
            if matches!(whose, Whose::Page | Whose::Clock) {
                all.entry(document).or_default().restless.push(group);
            }
        }
        self.revised
            .drain(..)
            .for_each(|document| all.entry(document).or_default().is_revised = true);
        all.into_iter().collect()
    }
}
