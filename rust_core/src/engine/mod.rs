//! The commands of one tab, as state machines without I/O.
//!
//! A host gives each [`Event`] to [`Engine::step`] with the time, and carries out the [`Request`]s
//! in order. Times are milliseconds on any clock that does not go back, so a test can make one up.

mod act;
mod follow;
mod host;
mod push;
mod read;
mod revisions;
mod shared;

use std::collections::{BTreeMap, VecDeque};

use act::Act;
use follow::Follow;
pub use host::*;
use push::Push;
use read::Read;
use shared::{Asker, Shared};

use crate::page::Dialog;
use crate::wire::{self, ActionChanges, ActionParams, ChangesParams, ReadParams, WatchParams};

enum Command {
    Read(ReadParams),
    Act(Box<ActionParams>),
    Changes(ChangesParams),
    Watch(WatchParams),
}

struct Queued {
    call: CallId,
    /// Its place among the commands of all sessions.
    arrival: u64,
    command: Command,
}

#[derive(Default)]
struct Session {
    standing: Standing,
    /// A command waits for the action before it, so that clients may pipeline.
    queue: VecDeque<Queued>,
    reads: Vec<Read>,
    act: Option<Act>,
    /// The latest action's effects, until they have been read.
    follow: Option<Follow>,
    push: Option<Push>,
}

pub struct Engine {
    shared: Shared,
    sessions: BTreeMap<SessionId, Session>,
    arrivals: u64,
    wake_at: Option<f64>,
}

impl Engine {
    pub fn new(insight: Insight, logs: bool) -> Self {
        Self {
            shared: Shared::new(insight, logs),
            sessions: BTreeMap::new(),
            arrivals: 0,
            wake_at: None,
        }
    }

    pub fn step(&mut self, now_ms: f64, event: Event) -> Vec<Request> {
        self.shared.now = now_ms;
        match event {
            Event::Command { session, call, method, params, standing } => {
                self.enqueue(session, call, method, &params, standing);
            }
            Event::Left { session } => {
                self.sessions.remove(&session);
                self.shared.leave(session);
            }
            Event::Delivered { ticket, is_certain } => {
                let acts = self.sessions.values_mut().filter_map(|session| session.act.as_mut());
                acts.for_each(|act| act.delivered(ticket, is_certain));
            }
            Event::Answered { ticket, answer, standing } => self.answered(ticket, answer, standing),
            Event::Happened(happening) => self.happened(happening),
            Event::Taken { session } => {
                let push =
                    self.sessions.get_mut(&session).and_then(|session| session.push.as_mut());
                push.into_iter().for_each(|push| push.taken(now_ms));
            }
            Event::Woken => self.wake_at = None,
        }
        while self.advance() {}
        self.ask_to_be_woken();
        std::mem::take(&mut self.shared.requests)
    }

    fn enqueue(
        &mut self,
        id: SessionId,
        call: CallId,
        method: Method,
        params: &[u8],
        standing: Standing,
    ) {
        let command = match method {
            Method::Read => wire::parse(params).map(Command::Read),
            Method::Act => crate::action::parse(params).map(Box::new).map(Command::Act),
            Method::Changes => wire::parse(params).map(Command::Changes),
            Method::WatchPage => wire::parse(params).map(Command::Watch),
        };
        let session = self.sessions.entry(id).or_default();
        session.standing = standing;
        self.arrivals += 1;
        match command {
            Ok(command) => {
                session.queue.push_back(Queued { call, arrival: self.arrivals, command })
            }
            Err(error) => {
                self.shared.asker(id, &session.standing).reply(call, Reply::Invalid(error))
            }
        }
    }

    fn answered(&mut self, ticket: Ticket, answer: Result<Answer, Miss>, standing: Standing) {
        let Some(id) = self.shared.redeem(ticket) else { return };
        let Some(session) = self.sessions.get_mut(&id) else { return };
        session.standing = standing;
        let asker = &mut self.shared.asker(id, &session.standing);
        if let Err(miss) = &answer {
            asker.log(|| format!("no answer: {miss:?}"));
        }
        if let Some(read) = session.reads.iter_mut().find(|read| read.awaits(ticket)) {
            read.answered(asker, answer);
        } else if let Some(act) = session.act.as_mut().filter(|act| act.awaits(ticket)) {
            act.answered(asker, answer);
        } else if let Some(follow) = session.follow.as_mut().filter(|follow| follow.awaits(ticket))
        {
            follow.answered(asker, answer);
        } else if let Some(push) = session.push.as_mut().filter(|push| push.awaits(ticket)) {
            // The look has used up what would have told the other sessions.
            if push.answered(asker, answer) {
                self.stir(Some(id));
            }
        }
    }

    fn stir(&mut self, except: Option<SessionId>) {
        let others = self.sessions.iter_mut().filter(|(id, _)| Some(**id) != except);
        others.filter_map(|(_, session)| session.push.as_mut()).for_each(Push::stir);
    }

    fn happened(&mut self, happening: Happening) {
        use Happening::{DialogClosed, DialogOpened, DocumentGone, Navigated, Stirred};
        if let Stirred | Navigated { .. } | DocumentGone(_) | DialogOpened { .. } | DialogClosed =
            happening
        {
            self.stir(None);
        }
        let shared = &mut self.shared;
        match &happening {
            Happening::DialogOpened { document, kind, message, input } => {
                shared.close_dialog();
                shared.dialog = Some(Dialog::new(*document, kind, message, input));
            }
            Happening::DialogClosed => shared.close_dialog(),
            Happening::DocumentGone(document) => shared.forget(*document),
            Happening::ClientNavigates => shared.actor = None,
            _ => {}
        }
        let Some(id) = shared.actor else { return };
        let Some(session) = self.sessions.get_mut(&id) else { return };
        let follow = session.act.as_mut().map(Act::follow).or(session.follow.as_mut());
        if let Some(follow) = follow {
            follow.happened(&mut shared.asker(id, &session.standing), happening);
        }
    }

    /// Moves every machine on as far as it goes. Tells whether that may let another move.
    fn advance(&mut self) -> bool {
        // Actions take turns, since they share the pointer and the focus.
        let is_free = self.sessions.values().all(|session| session.act.is_none());
        let next_actions = self.sessions.values().filter_map(|session| session.queue.front());
        let turn = next_actions
            .filter(|queued| is_free && matches!(queued.command, Command::Act(_)))
            .map(|queued| queued.arrival)
            .min();
        let mut has_moved = false;
        for (&id, session) in &mut self.sessions {
            let standing = std::mem::take(&mut session.standing);
            let asker = &mut self.shared.asker(id, &standing);
            // An event comes before the reply that has the same revision.
            session.push.iter_mut().for_each(|push| push.advance(asker, !is_free));
            has_moved |= session.advance(asker, turn);
            session.standing = standing;
        }
        has_moved
    }

    fn ask_to_be_woken(&mut self) {
        let times = self.sessions.values().flat_map(|session| {
            let reads = session.reads.iter().map(Read::wake_at);
            let act = session.act.iter().map(Act::wake_at);
            let push = session.push.iter().map(Push::wake_at);
            reads.chain(act).chain(session.follow.iter().map(Follow::wake_at)).chain(push).flatten()
        });
        if let Some(at_ms) = times.min_by(f64::total_cmp).filter(|&at| Some(at) != self.wake_at) {
            self.wake_at = Some(at_ms);
            self.shared.requests.push(Request::Wake { at_ms });
        }
    }
}

impl Session {
    /// `turn` is the arrival of the action that may begin.
    fn advance(&mut self, asker: &mut Asker, turn: Option<u64>) -> bool {
        let may_start = |queued: &Queued| {
            !matches!(queued.command, Command::Act(_)) || Some(queued.arrival) == turn
        };
        let mut has_moved = self.act.is_none() && self.queue.front().is_some_and(may_start);
        if let Some(Queued { call, command, .. }) =
            has_moved.then(|| self.queue.pop_front()).flatten()
        {
            self.start(asker, call, command);
        }
        self.reads.retain_mut(|read| read.advance(asker));
        if let Some(act) = self.act.take_if(|act| !act.advance(asker)) {
            self.follow = Some(act.finish(asker));
            has_moved = true;
        }
        self.follow.take_if(|follow| !follow.advance(asker));
        has_moved
    }

    fn start(&mut self, asker: &mut Asker, call: CallId, command: Command) {
        match (command, &mut self.follow) {
            (Command::Read(params), _) => self.reads.push(Read::new(asker, call, params)),
            (Command::Changes(params), Some(follow)) => follow.demand(asker, call, &params),
            (Command::Changes(_), None) => {
                asker.reply(call, Reply::Changes(ActionChanges::default()))
            }
            (Command::Watch(params), _) if params.enabled => {
                self.push.get_or_insert_with(Push::new).start(asker, call)
            }
            (Command::Watch(_), _) => {
                self.push.take().into_iter().for_each(|push| push.end(asker));
                asker.reply(call, Reply::Done {});
            }
            (Command::Act(params), earlier) => {
                if let Some(earlier) = earlier.take() {
                    earlier.discard(asker);
                }
                self.act = Some(Act::new(asker, call, *params));
            }
        }
    }
}
