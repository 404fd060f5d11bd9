//! `getAIPageActionChanges`: follows an action until what it started has ended.
//!
//! It begins before any client asks, so that what comes and goes in the meantime is seen.

use super::shared::{Asker, Awaiting};
use super::{Answer, CallId, Happening, Miss, Question, Reply, Ticket};
use crate::effects::{self, FrameChanges, Log, News, Observation, Origin, Trail, Wait};
use crate::page::DocumentId;
use crate::readiness;
use crate::wire::{ActionChanges, ChangesParams, PageState};

/// An action that has not settled by then is looked at again only when a client asks...
const FOLLOWING_MS: f64 = 10_000.0;
/// ...and one that has is followed this long, and this often, in case more comes of it.
const LINGERING_MS: f64 = 5_000.0;
const LINGERING_PAUSE_MS: f64 = 100.0;
/// A scene this recent still stands for the present.
const FRESH_MS: f64 = 20.0;
/// A change is compared this soon, in case it does not last...
const SAMPLE_MS: f64 = 50.0;
/// ...and a page that only may change this often, since a new value is in no log...
const IDLE_SAMPLE_MS: f64 = 250.0;
/// ...but comparing takes only a small share of the page's time.
const PAUSE_PER_COST: f64 = 6.0;

/// A client that waits for the effects.
struct Demand {
    call: CallId,
    asked_at: f64,
    deadline: f64,
}

pub(super) struct Follow {
    pub observation: Observation,
    /// Absent if nothing reached the page.
    pub trail: Option<Trail>,
    /// The frame of the action's target.
    pub document: Option<DocumentId>,
    demands: Vec<Demand>,
    awaiting: Awaiting,
    asked_at: f64,
    is_capturing: bool,
    frames: Vec<(DocumentId, FrameChanges)>,
    news: News,
    /// When the scenes behind `frames` were asked for, and how long comparing them took.
    captured_at: f64,
    cost_ms: f64,
    /// When work was last known to be under way, which an earlier scene cannot show the end of.
    waited_at: f64,
    wait: Option<Wait>,
    is_consumed: bool,
}

impl Follow {
    pub fn new(observation: Observation) -> Self {
        Self {
            observation,
            trail: None,
            document: None,
            demands: Vec::new(),
            awaiting: Awaiting::NOTHING,
            asked_at: 0.0,
            is_capturing: false,
            frames: Vec::new(),
            news: News::default(),
            captured_at: f64::NEG_INFINITY,
            cost_ms: 0.0,
            waited_at: f64::NEG_INFINITY,
            wait: None,
            is_consumed: false,
        }
    }

    pub fn awaits(&self, ticket: Ticket) -> bool {
        self.awaiting == Awaiting::Answer(ticket)
    }

    pub fn wake_at(&self) -> Option<f64> {
        self.awaiting.wake_at()
    }

    pub fn demand(&mut self, asker: &mut Asker, call: CallId, params: &ChangesParams) {
        self.demands.push(Demand {
            call,
            asked_at: asker.now,
            deadline: asker.deadline(params.wait_ms),
        });
        if matches!(self.awaiting, Awaiting::Time(_)) {
            self.awaiting = Awaiting::NOTHING;
        }
    }

    /// The session has begun another action.
    pub fn discard(mut self, asker: &mut Asker) {
        self.end(asker);
    }

    pub fn happened(&mut self, asker: &mut Asker, happening: Happening) {
        let (Some(trail), observation, now) = (&mut self.trail, &mut self.observation, asker.now)
        else {
            return;
        };
        match happening {
            Happening::Navigated { url, same_document } => {
                observation.navigated(url, same_document)
            }
            Happening::FrameReplaced => observation.frame_navigated(),
            Happening::Signalled(signal) => trail.note(now, Origin::Action, signal),
            Happening::TabAsked => trail.tabs.ask(now),
            Happening::TabOpened { target_id, url } => {
                trail.tabs.grant();
                observation.opened_target(target_id, url);
            }
            Happening::DownloadAsked => trail.downloads.ask(now),
            Happening::DownloadBegan { guid, url, file_name } => {
                trail.downloads.grant();
                observation.began_download(guid, url, file_name);
            }
            Happening::FileAsked(input) => observation.asked_for_file(asker.ids.id(input)),
            Happening::DialogOpened { .. } => {
                asker.dialog.iter().for_each(|open| observation.opened_dialog(open))
            }
            Happening::DialogClosed
            | Happening::DocumentGone(_)
            | Happening::ClientNavigates
            | Happening::Stirred => {}
        }
    }

    /// Returns false once the effects have been consumed.
    pub fn advance(&mut self, asker: &mut Asker) -> bool {
        if asker.dialog.is_some() {
            self.conclude(asker, |_| Some(PageState::Blocked));
            if matches!(self.awaiting, Awaiting::Time(_)) {
                self.awaiting = Awaiting::Time(f64::INFINITY);
            }
        } else if !self.is_consumed && self.awaiting.is_over(asker.now) {
            self.ask(asker);
        }
        !self.is_consumed
    }

    fn ask(&mut self, asker: &mut Asker) {
        self.asked_at = asker.now;
        let question = match asker.watch() {
            _ if self.observation.has_left_document() => {
                Question::Look { read: None, with_activity: true }
            }
            Some(watch) if self.trail.is_some() => {
                self.is_capturing = self.wants_scene(asker.now);
                Question::Poll { watch, capture: self.is_capturing }
            }
            _ => {
                let state = if asker.standing.has_crashed {
                    PageState::Unknown
                } else {
                    PageState::Settled
                };
                self.awaiting = Awaiting::Time(f64::INFINITY);
                return self.conclude(asker, |_| Some(state));
            }
        };
        self.awaiting = Awaiting::Answer(asker.ask(question));
    }

    fn wants_scene(&self, now: f64) -> bool {
        let Some(trail) = &self.trail else { return false };
        let since_scene = now - self.captured_at.max(trail.delivered_at());
        let is_due = |least_ms: f64| since_scene >= least_ms.max(PAUSE_PER_COST * self.cost_ms);
        let is_outdated = self.captured_at < trail.active_at();
        match trail.wait(now, &self.news) {
            _ if self.demands.iter().any(|demand| now >= demand.deadline) => true,
            // Until the frames have been polled, nothing is known of what they are doing.
            _ if !trail.has_logs() => false,
            None => !self.is_fresh(now),
            Some(wait) if wait.is_hope() && self.captured_at.is_infinite() => true,
            Some(wait) if wait.is_hope() && is_outdated => is_due(0.0),
            Some(wait) if wait.is_hope() => is_due(IDLE_SAMPLE_MS),
            Some(_) => is_outdated && is_due(SAMPLE_MS),
        }
    }

    /// Whether the latest comparison shows all that there is to show.
    fn is_fresh(&self, now: f64) -> bool {
        let has_news =
            |trail: &Trail| self.captured_at < trail.active_at() && !trail.is_restless(now);
        self.captured_at >= self.waited_at
            && self.captured_at.is_finite()
            && !self.trail.as_ref().is_some_and(has_news)
            && self.demands.iter().all(|demand| self.captured_at >= demand.asked_at - FRESH_MS)
    }

    pub fn answered(&mut self, asker: &mut Asker, answer: Result<Answer, Miss>) {
        let since = self.trail.as_ref().map_or(asker.now, Trail::delivered_at);
        self.awaiting = Awaiting::Time(asker.after_pause(since));
        match answer {
            Ok(Answer::Looked(sighting)) => {
                let has_been_ready =
                    asker.ready.get(&sighting.document) == Some(&sighting.reopenings);
                let is_ready = has_been_ready || readiness::is_at_rest(&sighting.activities, true);
                let is_over = is_ready && !asker.standing.is_leaving;
                self.captured_at = asker.now;
                self.judge(asker, (!is_over).then_some(Wait::Navigation));
            }
            Ok(Answer::Polled(logs)) => self.polled(asker, logs),
            Ok(Answer::Compared(frames)) => {
                (self.captured_at, self.cost_ms) = (self.asked_at, asker.now - self.asked_at);
                if let Some(trail) = &mut self.trail {
                    self.news.update(&frames, trail.content_at());
                    trail.is_busy = self.news.is_busy;
                }
                self.frames = frames;
                self.reconsider(asker);
            }
            Ok(_) => self.missed(asker, Miss::Gone),
            Err(miss) => self.missed(asker, miss),
        }
    }

    /// Takes in the frames' logs. Gives the miss of a frame that matters.
    pub fn absorb(
        &mut self,
        asker: &mut Asker,
        logs: Vec<(DocumentId, Result<Log, Miss>)>,
    ) -> Option<Miss> {
        let trail = self.trail.as_mut()?;
        let mut miss = None;
        for (place, (document, log)) in logs.into_iter().enumerate() {
            match log {
                Ok(log) => {
                    if let Some(key) = log.chooser {
                        let input = asker.ids.id(crate::page::Address { document, key });
                        self.observation.asked_for_file(input);
                    }
                    trail.absorb(asker.now, document, log);
                }
                Err(own) if place == 0 || own == Miss::Hung && Some(document) == self.document => {
                    miss.get_or_insert(own);
                }
                Err(_) => trail.lose(document),
            }
        }
        miss
    }

    fn polled(&mut self, asker: &mut Asker, logs: Vec<(DocumentId, Result<Log, Miss>)>) {
        let miss = self.absorb(asker, logs);
        let (Some(trail), Some(watch)) = (&mut self.trail, asker.watch()) else { return };
        trail.judge(&asker.history);
        for line in trail.take_journal() {
            asker.log(|| line.to_string());
        }
        if let Some(miss) = miss {
            self.missed(asker, miss);
        } else if self.is_capturing {
            let judgements = trail.judgements();
            self.awaiting = Awaiting::Answer(asker.ask(Question::Compare { watch, judgements }));
        } else {
            self.reconsider(asker);
        }
    }

    fn reconsider(&mut self, asker: &mut Asker) {
        let is_leaving = asker.standing.is_leaving && asker.actor == Some(asker.session)
            || self.observation.has_left_document();
        self.news.has_events = self.observation.has_events();
        let wait = self.trail.as_ref().and_then(|trail| trail.wait(asker.now, &self.news));
        self.judge(asker, if is_leaving { Some(Wait::Navigation) } else { wait });
    }

    /// Answers the clients that need wait no longer, and plans the next look.
    fn judge(&mut self, asker: &mut Asker, wait: Option<Wait>) {
        let now = asker.now;
        if std::mem::replace(&mut self.wait, wait) != wait {
            let (since, news) = (self.trail.as_ref().map_or(now, Trail::delivered_at), self.news);
            asker.log(|| format!("after {:.0} ms, awaits {wait:?}; {news:?}", now - since));
        }
        if wait.is_some_and(|wait| wait != Wait::Quiet) {
            self.waited_at = now;
        }
        let has_left = self.observation.has_left_document();
        let is_settled = wait.is_none() && (has_left || self.is_fresh(now));
        let captured_at = self.captured_at;
        self.conclude(asker, |demand| match wait {
            _ if is_settled => Some(PageState::Settled),
            _ if now < demand.deadline || captured_at < demand.deadline - FRESH_MS => None,
            _ => Some(demand.unfinished(wait)),
        });

        let Some(trail) = &self.trail else { return };
        let age_ms = now - trail.cause_at();
        let at = match wait {
            _ if is_settled => {
                asker.history.settled(trail, now);
                if has_left || age_ms > LINGERING_MS {
                    f64::INFINITY
                } else {
                    now + LINGERING_PAUSE_MS
                }
            }
            _ if self.demands.is_empty() && now - trail.delivered_at() > FOLLOWING_MS => {
                f64::INFINITY
            }
            None => now,
            Some(Wait::Quiet) => trail.quiet_at(),
            Some(_) => asker.after_pause(trail.cause_at()),
        };
        let deadlines = self.demands.iter().map(|demand| demand.deadline);
        self.awaiting = Awaiting::Time(deadlines.fold(at, f64::min));
    }

    fn missed(&mut self, asker: &mut Asker, miss: Miss) {
        let now = asker.now;
        let is_over = |demand: &Demand| now >= demand.deadline;
        let is_leaving = asker.standing.is_leaving || self.observation.has_left_document();
        let since = self.trail.as_ref().map_or(now, Trail::delivered_at);
        match miss {
            Miss::Crashed | Miss::Closed => self.conclude(asker, |_| Some(PageState::Unknown)),
            Miss::Hung => {
                self.conclude(asker, |demand| is_over(demand).then_some(PageState::Unknown))
            }
            // Something else has replaced the document, so no more can come of the action.
            Miss::Gone if !is_leaving => self.conclude(asker, |_| Some(PageState::Settled)),
            _ => self.conclude(asker, |demand| {
                is_over(demand).then(|| demand.unfinished(Some(Wait::Navigation)))
            }),
        }
        self.waited_at = now;
        let may_go_on = is_leaving && now - since < FOLLOWING_MS;
        if self.demands.is_empty() && !may_go_on {
            self.awaiting = Awaiting::Time(f64::INFINITY);
        }
    }

    /// Replies to each client for which `state_for` gives a state.
    fn conclude(&mut self, asker: &mut Asker, state_for: impl Fn(&Demand) -> Option<PageState>) {
        while let Some((place, state)) = self
            .demands
            .iter()
            .enumerate()
            .find_map(|(place, demand)| Some((place, state_for(demand)?)))
        {
            let changes =
                self.observation.effects(&mut asker.ids, &self.frames, self.trail.as_ref(), state);
            self.is_consumed = effects::consumes(&changes);
            asker.log(|| effects::summary(&changes));
            asker.reply(self.demands.remove(place).call, Reply::Changes(changes));
            if self.is_consumed {
                self.end(asker);
                // What the page does once its dialog is answered is compared with the same scenes.
                if state != PageState::Blocked {
                    asker.unwatch();
                }
            }
        }
    }

    fn end(&mut self, asker: &mut Asker) {
        if let Some(trail) = &self.trail {
            let now = asker.now;
            asker.history.ended(trail, now);
        }
        for demand in self.demands.drain(..) {
            asker.reply(demand.call, Reply::Changes(ActionChanges::default()));
        }
    }
}

impl Demand {
    /// The state to report when the client's time is up.
    fn unfinished(&self, wait: Option<Wait>) -> PageState {
        match wait {
            _ if self.deadline > self.asked_at => PageState::Timeout,
            Some(wait) if wait.is_loading() => PageState::Loading,
            _ => PageState::Settled,
        }
    }
}
