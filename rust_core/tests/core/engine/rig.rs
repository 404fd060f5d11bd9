//! A host with one sketched frame. Its clock jumps from one event to the next.

use std::collections::{HashMap, VecDeque};

use ace_core::action::aim::{self, Spot};
use ace_core::action::{AfterPress, Focus, Op, Outcome};
use ace_core::effects::{
    Animation, ChangeKind, ChangeLog, Noise, Origin, Recorder, RequestKind, Signal, Timer, Watch,
};
use ace_core::engine::*;
use ace_core::limits::HUNG_MS;
use ace_core::page::Frame;
use ace_core::readiness::Activity;
use ace_core::scene::{Flag, Key};
use ace_core::wire::PageContent;
use serde_json::{Value, json};

use crate::readiness::AT_REST;
use crate::sketch::Sketch;

pub const BUTTON: Key = 1;
pub const FIELD: Key = 3;
/// Two paragraphs, which say "Idle" and "Aside".
pub const STATUS: Key = 4;
pub const ASIDE: Key = 6;

type Deed = Box<dyn FnOnce(&mut Rig)>;

pub struct Rig {
    pub now: f64,
    pub page: Sketch,
    pub activity: Activity,
    pub reopenings: u32,
    pub standing: Standing,
    /// What every question meets, while it is set.
    pub miss: Option<Miss>,
    pub covered: Vec<Key>,
    pub animations: Vec<(f64, Animation)>,
    /// The names of the ops so far.
    pub ops: Vec<String>,
    pub log: Vec<String>,
    pub events: Vec<Value>,
    /// How long the client takes over an event.
    pub taking_ms: f64,
    pub looks: usize,
    engine: Engine,
    insight: Insight,
    agenda: Vec<(f64, Deed)>,
    wake_at: Option<f64>,
    /// The page's handler for the next release, key or edit.
    handler: Option<Deed>,
    outcomes: HashMap<&'static str, VecDeque<Result<Outcome, Miss>>>,
    watch: Option<(WatchId, Watch)>,
    captured: Sketch,
    recorder: Recorder,
    changes: ChangeLog,
    timers: Vec<(f64, Timer)>,
    replies: HashMap<CallId, Value>,
    last_call: CallId,
    ids: HashMap<Key, u32>,
}

impl Rig {
    /// A page with a button that has a listener, a field and two paragraphs.
    pub fn new(insight: Insight) -> Self {
        let mut page = Sketch::new();
        page.holding(0, "button", &[], "Go");
        page.at(BUTTON).set(Flag::Listener, true);
        page.element(0, "input", &[]);
        page.holding(0, "p", &[], "Idle");
        page.holding(0, "p", &[], "Aside");
        Self {
            now: 100_000.0,
            captured: page.clone(),
            page,
            activity: AT_REST,
            reopenings: 0,
            standing: Standing { url: "http://a/".into(), ..Standing::default() },
            miss: None,
            covered: Vec::new(),
            animations: Vec::new(),
            ops: Vec::new(),
            log: Vec::new(),
            events: Vec::new(),
            taking_ms: 0.0,
            looks: 0,
            engine: Engine::new(insight, true),
            insight,
            agenda: Vec::new(),
            wake_at: None,
            handler: None,
            outcomes: HashMap::new(),
            watch: None,
            recorder: Recorder::default(),
            changes: ChangeLog::default(),
            timers: Vec::new(),
            replies: HashMap::new(),
            last_call: 0,
            ids: HashMap::new(),
        }
    }

    /// One for each kind of host.
    pub fn both() -> [Self; 2] {
        [Insight::Tasks, Insight::Traces].map(Self::new)
    }

    // What a client does.

    pub fn send(&mut self, session: SessionId, method: Method, params: Value) -> CallId {
        self.last_call += 1;
        let (call, standing) = (self.last_call, self.standing.clone());
        self.tell(Event::Command {
            session,
            call,
            method,
            params: params.to_string().into(),
            standing,
        });
        call
    }

    pub fn reply_to(&mut self, call: CallId) -> Value {
        while !self.replies.contains_key(&call) {
            assert!(self.next(f64::INFINITY), "the engine is stuck: {:#?}", self.log);
        }
        self.replies.remove(&call).unwrap()
    }

    /// The reply, and how long it took.
    pub fn call(&mut self, method: Method, params: Value) -> (Value, f64) {
        let (start, call) = (self.now, self.send(1, method, params));
        (self.reply_to(call), self.now - start)
    }

    pub fn id(&mut self, key: Key) -> u32 {
        if self.ids.is_empty() {
            let read = self.call(Method::Read, json!({})).0;
            let page: PageContent = serde_json::from_value(read).unwrap();
            let keys = self.page.tree();
            self.ids = keys
                .descendants()
                .zip(page.content.descendants())
                .map(|(own, shown)| (own.id, shown.id))
                .collect();
        }
        self.ids[&key]
    }

    pub fn act(&mut self, key: Key, mut params: Value) -> Value {
        params["id"] = self.id(key).into();
        self.call(Method::Act, params).0
    }

    /// The settled changes, and how long they took.
    pub fn changes(&mut self) -> (Value, f64) {
        self.call(Method::Changes, json!({"waitMs": 20_000}))
    }

    /// Clicks the button, which has this handler, and waits for the changes.
    pub fn click(&mut self, handler: impl FnOnce(&mut Rig) + 'static) -> (Value, f64) {
        self.handles(handler);
        assert_eq!(self.act(BUTTON, json!({"action": "click"}))["ok"], true);
        self.changes()
    }

    pub fn pass(&mut self, ms: f64) {
        let end = self.now + ms;
        while self.next(end) {}
        self.now = end;
    }

    // What a page does.

    pub fn handles(&mut self, handler: impl FnOnce(&mut Rig) + 'static) {
        self.handler = Some(Box::new(handler));
    }

    /// The next ops of this name end so.
    pub fn ends(
        &mut self,
        op: &'static str,
        outcomes: impl IntoIterator<Item = Result<Outcome, Miss>>,
    ) {
        self.outcomes.entry(op).or_default().extend(outcomes);
    }

    pub fn after(&mut self, ms: f64, deed: impl FnOnce(&mut Rig) + 'static) {
        self.agenda.push((self.now + ms, Box::new(deed)));
    }

    /// Does it `times` times, the first after `ms`, and gives it the count.
    pub fn every(&mut self, ms: f64, times: u32, deed: fn(&mut Rig, u32)) {
        (1..=times)
            .for_each(|count| self.after(ms * f64::from(count), move |rig| deed(rig, count)));
    }

    /// The origin that this host sees for a later task, which truly has this one.
    pub fn seen(&self, origin: Origin) -> Origin {
        if self.insight == Insight::Tasks { origin } else { Origin::Unknown }
    }

    /// A `setTimeout` by the action's handler. `deed` gets the origin of its task.
    pub fn timer(&mut self, ms: f64, deed: impl FnOnce(&mut Rig, Origin) + 'static) {
        let delay_ms = (self.insight == Insight::Tasks).then_some(ms);
        let timer = Timer {
            origin: Origin::Action,
            set_at: self.now,
            delay_ms,
            count: 1,
            is_lead_up: false,
        };
        self.timers.push((self.now + delay_ms.unwrap_or(ace_core::limits::DELAY_MS), timer));
        let watch = self.watch_id();
        self.after(ms, move |rig| {
            deed(rig, rig.seen(if rig.watch_id() == watch { Origin::Action } else { Origin::Page }))
        });
    }

    pub fn write(&mut self, origin: Origin, paragraph: Key, text: &str) {
        self.page.write(paragraph + 1, text);
        self.changes.changed(
            self.now,
            &[(self.watch_id(), origin)],
            paragraph,
            paragraph + 1,
            ChangeKind::Content,
        );
    }

    pub fn signal(&mut self, origin: Origin, signal: Signal) {
        self.recorder.note(self.now, &[(self.watch_id(), origin)], signal);
    }

    pub fn request(&mut self, origin: Origin, id: u64, method: &str, kind: RequestKind) {
        let (method, url) = (method.into(), "http://a/api?token=hush".into());
        self.signal(origin, Signal::Requested { id, method, url, kind, is_routine: false });
    }

    pub fn respond(&mut self, id: u64, status: u16) {
        let (challenge, media_type) = ("Basic".into(), String::new());
        self.signal(Origin::Unknown, Signal::Responded { id, status, challenge, media_type });
        self.signal(Origin::Unknown, Signal::Ended { id, error: String::new() });
    }

    pub fn tell(&mut self, event: Event) {
        for request in self.engine.step(self.now, event) {
            match request {
                Request::Ask { ticket, question, .. } => {
                    let ms = if self.miss == Some(Miss::Hung) { HUNG_MS.into() } else { 1.0 };
                    self.after(ms, move |rig| {
                        let answer =
                            rig.miss.clone().map_or_else(|| rig.answer(ticket, question), Err);
                        rig.tell(Event::Answered {
                            ticket,
                            answer,
                            standing: rig.standing.clone(),
                        });
                    });
                }
                Request::Reply { call, reply, .. } => {
                    assert!(self.replies.insert(call, json!(reply)).is_none())
                }
                Request::Push { session, change } => {
                    self.events.push(json!(change));
                    self.after(self.taking_ms, move |rig| rig.tell(Event::Taken { session }));
                }
                Request::Wake { at_ms } => self.wake_at = Some(at_ms),
                Request::Log(line) => self.log.push(line),
                _ => {}
            }
        }
    }

    /// Runs the next event, unless it comes after `end`.
    fn next(&mut self, end: f64) -> bool {
        let first =
            (0..self.agenda.len()).min_by(|&a, &b| self.agenda[a].0.total_cmp(&self.agenda[b].0));
        let deed_at = first.map_or(f64::INFINITY, |place| self.agenda[place].0);
        let at = deed_at.min(self.wake_at.unwrap_or(f64::INFINITY));
        if at.is_infinite() || at > end {
            return false;
        }
        self.now = self.now.max(at);
        match first.filter(|_| deed_at == at) {
            Some(place) => self.agenda.remove(place).1(self),
            None => {
                self.wake_at = None;
                self.tell(Event::Woken);
            }
        }
        true
    }

    fn watch_id(&self) -> WatchId {
        self.watch.as_ref().map_or(0, |watch| watch.0)
    }

    fn answer(&mut self, ticket: Ticket, question: Question) -> Result<Answer, Miss> {
        let now = self.now;
        Ok(match question {
            Question::Look { read, with_activity } => {
                self.looks += 1;
                let frame =
                    |_| Frame { document: 1, tree: Some(self.page.frame()), ..Frame::default() };
                Answer::Looked(Sighting {
                    document: 1,
                    reopenings: self.reopenings,
                    url: self.standing.url.clone(),
                    title: String::new(),
                    activities: Vec::from_iter(with_activity.then_some(self.activity)),
                    frames: Vec::from_iter(read.map(frame)),
                })
            }
            Question::CheckFiles(_) => Answer::Files(Ok(())),
            Question::Watch(id) => {
                self.watch = Some((id, Watch::new(self.page.scene())));
                self.recorder.watch(now, id);
                self.changes.watch(id);
                self.timers.clear();
                Answer::Watching
            }
            Question::Plan { node, role, params, .. } => {
                Answer::Planned(self.watch.as_mut().unwrap().1.plan(role, node.key, &params))
            }
            Question::Fence { terms, .. } => {
                let watch = &mut self.watch.as_mut().unwrap().1;
                Answer::Fenced(vec![watch.renew_fence(&self.page.scene().into(), &terms)])
            }
            Question::Aim { role, .. } => {
                let is_covered = self.covered.contains(&self.watch.as_ref().unwrap().1.node(role));
                Answer::Aimed(if is_covered {
                    Err(aim::obscured("a banner"))
                } else {
                    Ok(Spot::default())
                })
            }
            Question::Perform { op, .. } => Answer::Performed(self.perform(ticket, &op)?),
            Question::Poll { watch, capture } => {
                if capture {
                    self.captured = self.page.clone();
                }
                let mut log = self.recorder.take(now, watch);
                self.changes.complete(watch, &mut log);
                log.timers.extend(
                    self.timers.iter().filter(|timer| now < timer.0).map(|timer| timer.1.clone()),
                );
                let running = self
                    .animations
                    .iter()
                    .map(|(at, animation)| Animation { elapsed_ms: now - at, ..animation.clone() });
                log.animations.extend(
                    running.filter(|it| it.length_ms.is_none_or(|length| it.elapsed_ms < length)),
                );
                Answer::Polled(vec![(1, Ok(log))])
            }
            Question::Compare { watch, judgements } => {
                let judgement = judgements.into_iter().next().unwrap_or_default().1;
                let [restless, touched, styled] = &self.changes.noise(watch, &judgement.restless);
                let noise = Noise { restless, touched, styled, is_revised: judgement.is_revised };
                Answer::Compared(vec![(
                    1,
                    self.watch.as_mut().unwrap().1.compare(&self.captured.scene().into(), noise),
                )])
            }
        })
    }

    fn perform(&mut self, ticket: Ticket, op: &Op) -> Result<Outcome, Miss> {
        self.ops.push(op.name());
        self.recorder.acts(self.now);
        if let Some(outcome) = self.outcomes.get_mut(&*op.name()).and_then(VecDeque::pop_front) {
            if outcome.is_err() {
                self.tell(Event::Delivered { ticket, is_certain: true });
            }
            return outcome;
        }
        if let Op::ReplaceText { text, .. } = op {
            self.page.write(FIELD, text);
        }
        Ok(match op {
            Op::Press { .. } | Op::Grab => {
                Outcome::Pressed(AfterPress { is_under_pointer: true, ..AfterPress::default() })
            }
            Op::Focus => Outcome::Focused(Focus::Target),
            Op::Release { .. } | Op::Key { .. } | Op::ReplaceText { .. } => {
                self.handler.take().into_iter().for_each(|handler| handler(self));
                Outcome::Done
            }
            _ => Outcome::Done,
        })
    }
}

/// The texts that the changes say have appeared.
pub fn added(changes: &Value) -> Vec<&str> {
    let effects = changes["effects"].as_array().unwrap();
    effects
        .iter()
        .flat_map(|effect| effect["added"].as_array())
        .flatten()
        .flat_map(Value::as_str)
        .collect()
}
