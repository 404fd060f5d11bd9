//! `performDOMAction`: checks the action, aims it, and has the host perform it one op at a time.
//!
//! The action is a queue of tasks. Each is one question to the host, and its answer may put further
//! tasks in front: another aim for a target that has moved, say.

mod dialog;
mod ending;
mod fencing;
mod frames;
mod keys;
mod pointer;
mod slide;

use std::collections::VecDeque;

use fencing::Fencing;
use pointer::{Aiming, Pointer};

use super::follow::Follow;
use super::shared::{Asker, Awaiting};
use super::{Answer, CallId, Miss, Question, Reply, Request, Ticket};
use crate::action::aim::Role;
use crate::action::{Op, Outcome, Plan, Step, Verdict, files, key};
use crate::effects::{Intent, Observation, Trail};
use crate::page::{Address, refusal};
use crate::wire::{Action, ActionParams, ActionResult, Refusal};

/// Scroll handlers run, and lazy content comes, with the next frames.
const AFTER_SCROLL_MS: f64 = 34.0;

#[derive(Clone, Debug)]
enum Task {
    CheckFiles,
    Watch,
    Plan(Role),
    Fence,
    Aim(Aiming),
    /// Ends the preparations. From here on, what happens is the action's doing.
    Begin,
    /// Stands for the tasks of a step until its turn comes.
    Step(Step),
    Perform(Op),
    /// Gives the page this many milliseconds.
    Pause(f64),
    /// Keeps a drag's button down, without a move, until the timers of its press have fired.
    Hold,
    /// Ends the action, once the tasks before it have tidied up.
    Refuse(Refusal),
}

pub(super) struct Act {
    call: CallId,
    params: ActionParams,
    started: f64,
    target: Option<Address>,
    goal: Option<Address>,
    tasks: VecDeque<Task>,
    /// The task whose question is open.
    current: Option<Task>,
    awaiting: Awaiting,
    plan: Plan,
    label: String,
    pointer: Pointer,
    entered: frames::Entered,
    fencing: Fencing,
    keys: keys::Keys,
    slide: slide::Slide,
    has_scrolled: bool,
    has_planned_again: bool,
    /// Something that the action is about has reached the page, or may have; not just the hover or
    /// the focus before it.
    has_delivered: bool,
    /// The current op is known to have reached its target.
    has_arrived: bool,
    /// The document was being replaced before the action's first input, and may have dropped it.
    is_late: bool,
    is_synthetic: bool,
    outcome: Option<Result<(), Refusal>>,
    follow: Follow,
}

impl Act {
    pub fn new(asker: &mut Asker, call: CallId, params: ActionParams) -> Self {
        asker.log(|| format!("{:?} on {}", params.action, params.id));
        let is_drag = params.action == Action::Drag;
        let scrolls_by =
            params.action == Action::Scroll && params.delta_x.or(params.delta_y).is_some();
        let inner_document = asker.ids.document_in(params.id).filter(|_| scrolls_by);
        let goal = params.to_id.or(params.to_x.map(|_| params.id)).filter(|_| is_drag);
        let mut act = Self {
            call,
            started: asker.now,
            target: inner_document.or_else(|| asker.ids.address(params.id)),
            goal: goal.and_then(|id| asker.ids.address(id)),
            tasks: [Task::Watch, Task::Plan(Role::Target)].into(),
            current: None,
            awaiting: Awaiting::NOTHING,
            plan: Plan::default(),
            label: String::new(),
            pointer: Pointer::default(),
            entered: frames::Entered::default(),
            fencing: Fencing::default(),
            keys: keys::Keys::default(),
            slide: slide::Slide::default(),
            has_scrolled: false,
            has_planned_again: false,
            has_delivered: false,
            has_arrived: false,
            is_late: false,
            is_synthetic: false,
            outcome: None,
            follow: Follow::new(Observation::new(&params, asker.standing.url.clone())),
            params,
        };
        if asker.standing.has_crashed {
            act.missed(asker, Miss::Crashed);
        } else if asker.dialog.is_some() {
            act.on_dialog(asker);
        } else if act.target.is_none() || goal.is_some() && act.goal.is_none() {
            act.refuse(refusal::stale());
        } else if act.params.action == Action::Upload && files::paths(&act.params).is_ok() {
            // Paths that break the rules are refused by the plan.
            act.tasks.push_front(Task::CheckFiles);
        }
        act
    }

    pub fn awaits(&self, ticket: Ticket) -> bool {
        self.awaiting == Awaiting::Answer(ticket)
    }

    pub fn wake_at(&self) -> Option<f64> {
        self.awaiting.wake_at()
    }

    pub fn follow(&mut self) -> &mut Follow {
        &mut self.follow
    }

    pub fn delivered(&mut self, ticket: Ticket, is_certain: bool) {
        if self.awaits(ticket) {
            self.has_arrived |= is_certain;
            self.has_delivered |=
                matches!(&self.current, Some(Task::Perform(op)) if !self.is_lead_up(op));
        }
    }

    /// Returns false once it has an outcome.
    pub fn advance(&mut self, asker: &mut Asker) -> bool {
        while self.outcome.is_none() && self.awaiting.is_over(asker.now) {
            if self.needs_fence() {
                self.then([Task::Fence]);
            }
            match self.tasks.pop_front() {
                Some(task) => self.start(asker, task),
                None => self.outcome = Some(Ok(())),
            }
        }
        self.outcome.is_none()
    }

    /// Replies, and hands the action over to be followed.
    pub fn finish(mut self, asker: &mut Asker) -> Follow {
        let outcome = self.outcome.unwrap_or(Ok(()));
        asker.log(|| {
            format!("action ended: {:?}", outcome.as_ref().map_err(|refusal| refusal.code))
        });
        if let Err(refusal) = &outcome {
            self.follow.observation.failed(refusal.clone());
        }
        let session = asker.session;
        match (&mut self.follow.trail, asker.watch()) {
            (Some(trail), watch) => {
                trail.rest(asker.now, outcome.is_ok());
                asker.requests.extend(watch.map(|watch| Request::Rest { session, watch }));
            }
            (None, _) if asker.dialog.is_none() => asker.unwatch(),
            (None, _) => {}
        }
        let mut result = ActionResult::new(outcome, self.label);
        result.synthetic = self.is_synthetic;
        asker.reply(self.call, Reply::Action(result));
        self.follow
    }

    fn start(&mut self, asker: &mut Asker, task: Task) {
        let watch = asker.watch().unwrap_or_default();
        match (&task, self.fencing) {
            (Task::Watch, _) => self.fencing = Fencing::Down,
            (Task::Perform(_) | Task::Pause(_), Fencing::Fresh) => self.fencing = Fencing::Old,
            _ => {}
        }
        let question = match (&task, self.address_for(&task)) {
            (Task::Begin, _) => return self.begin(asker),
            (Task::Step(step), _) => return self.expand(step.clone()),
            (Task::Refuse(refusal), _) => return self.refuse(refusal.clone()),
            (Task::Pause(ms), _) => return self.awaiting = Awaiting::Time(asker.now + ms),
            (Task::Hold, _) => Some(Question::Poll { watch, capture: false }),
            (Task::Watch, _) => None,
            (Task::Fence, _) => Some(Question::Fence { watch, terms: self.terms() }),
            (Task::CheckFiles, _) => {
                Some(Question::CheckFiles(self.params.files.clone().unwrap_or_default()))
            }
            (_, None) => return self.refuse(refusal::stale()),
            (&Task::Plan(role), Some(node)) => {
                let params = match role {
                    Role::Target => self.params.clone(),
                    Role::Goal => {
                        let ActionParams { to_id, to_x, to_y, .. } = self.params;
                        let mut params = ActionParams::new(0, Action::Mousemove);
                        (params.to_id, params.x, params.y) = (to_id, to_x, to_y);
                        params
                    }
                };
                Some(Question::Plan { watch, node, role, params: params.into() })
            }
            (Task::Aim(aiming), Some(Address { document, .. })) => Some(Question::Aim {
                watch,
                document,
                role: aiming.role,
                placement: aiming.placement,
            }),
            (Task::Perform(Op::Shut), Some(Address { document, .. })) => {
                let top = asker.documents.get(&asker.session).filter(|&&top| top != document);
                let Some(&document) = top else { return };
                let (op, spot) = (Op::Shut, Default::default());
                Some(Question::Perform { watch, document, op, spot, held: 0, is_lead_up: true })
            }
            (Task::Perform(op), Some(Address { document, .. })) => Some(Question::Perform {
                watch,
                document,
                op: op.clone(),
                spot: self.pointer.spot_for(op),
                held: key::bits(&self.params.modifiers),
                is_lead_up: self.is_lead_up(op),
            }),
        };
        self.awaiting = Awaiting::Answer(match question {
            Some(question) => asker.ask(question),
            None => asker.ask_to_watch(),
        });
        if !self.has_delivered {
            self.is_late = asker.standing.is_leaving;
        }
        // Between two ops, all that was sent has arrived.
        self.has_arrived = matches!(task, Task::Fence) && self.has_delivered;
        self.current = Some(task);
    }

    fn address_for(&self, task: &Task) -> Option<Address> {
        match task {
            Task::Plan(Role::Goal) | Task::Aim(Aiming { role: Role::Goal, .. }) => self.goal,
            _ => self.target,
        }
    }

    fn is_lead_up(&self, op: &Op) -> bool {
        match op {
            Op::Hover => self.params.action != Action::Mousemove,
            Op::Focus => self.params.action != Action::Focus,
            Op::SelectRange(_) => self.params.action != Action::SelectText,
            Op::Show | Op::Shut | Op::CaretToEnd | Op::ReadValue | Op::OfferFiles(_) => true,
            Op::DropFiles(files) => files.is_empty(),
            _ => false,
        }
    }

    pub fn answered(&mut self, asker: &mut Asker, answer: Result<Answer, Miss>) {
        self.awaiting = Awaiting::NOTHING;
        let answer = match answer {
            Ok(answer) => answer,
            Err(miss) => return self.missed(asker, miss),
        };
        match (self.current.take(), answer) {
            (Some(Task::Watch), Answer::Watching) | (_, Answer::Files(Ok(()))) => {}
            (_, Answer::Files(Err(refusal))) => self.refuse(refusal),
            (Some(Task::Plan(role)), Answer::Planned(verdict)) => {
                self.planned(asker, role, verdict)
            }
            (Some(Task::Aim(aiming)), Answer::Aimed(spot)) => {
                asker.log(|| format!("{aiming:?}: {:?}", spot.as_ref().ok()));
                self.aimed(aiming, spot);
            }
            (Some(Task::Fence), Answer::Fenced(frames)) => self.fenced(&frames),
            (Some(Task::Hold), Answer::Polled(logs)) => self.hold(asker, logs),
            (Some(Task::Perform(op)), Answer::Performed(outcome)) => {
                let told = if let Outcome::Value(_) = outcome { Outcome::Done } else { outcome };
                asker.log(|| format!("{}: {told:?}", op.name()));
                self.performed(op, outcome);
            }
            _ => self.missed(asker, Miss::Failed("the answer does not fit the question".into())),
        }
    }

    fn planned(&mut self, asker: &mut Asker, role: Role, Verdict { label, plan }: Verdict) {
        if role == Role::Target {
            self.label = label;
        }
        self.pointer.is_in_viewport[role as usize] =
            plan.as_ref().is_ok_and(|plan| plan.is_in_viewport);
        match (role, plan) {
            (Role::Target, Err(_)) if self.come_back() => {}
            (_, Err(refusal)) => self.refuse(refusal),
            (Role::Goal, Ok(_)) => {}
            (Role::Target, Ok(Plan { entry: Some(entry), .. })) if self.enter(asker, entry) => {}
            (Role::Target, Ok(plan)) => {
                match plan.steps.first() {
                    Some(Step::Hover) => self.prepare_pointer(),
                    Some(Step::Focus { .. }) if !self.has_planned_again => {
                        self.then([Task::Perform(Op::Show)])
                    }
                    _ => {}
                }
                self.plan = plan;
                self.tasks.push_back(Task::Begin);
            }
        }
    }

    fn begin(&mut self, asker: &mut Asker) {
        // What only the scrolling brings about is not the action's effect, and may spoil its plan.
        if self.has_scrolled && !std::mem::replace(&mut self.has_planned_again, true) {
            self.awaiting = Awaiting::Time(asker.now + AFTER_SCROLL_MS);
            self.entered.has_come_back = false;
            return self.then([Task::Watch, Task::Plan(Role::Target)]);
        }
        self.take_over(asker);
        self.tasks.extend(std::mem::take(&mut self.plan.steps).into_iter().map(Task::Step));
    }

    fn take_over(&mut self, asker: &mut Asker) {
        asker.actor = Some(asker.session);
        let intent = Intent::of(self.params.action, self.plan.is_field, self.plan.is_heard);
        self.follow = Follow::new(Observation::new(&self.params, asker.standing.url.clone()));
        self.follow.trail = Some(Trail::new(asker.now, intent, asker.insight));
        self.follow.document = self.target.map(|target| target.document);
    }

    fn expand(&mut self, step: Step) {
        match step {
            Step::Hover => self.then([Task::Perform(Op::Hover)]),
            Step::Click { is_secondary, count } => {
                self.then([Task::Perform(Op::Press { is_secondary, count })])
            }
            Step::Drag if self.goal.is_some() => self.then([Op::Shut, Op::Grab].map(Task::Perform)),
            Step::Focus { strict } => self.focus(strict),
            Step::Pause(ms) => self.then([Task::Pause(ms.into())]),
            Step::Slide(wanted) => self.slide_to(wanted),
            Step::Do(op @ Op::Wheel { .. }) if self.params.action == Action::Scroll => {
                self.then([Task::Perform(op)])
            }
            // A renderer made the plan, and may not start a drag or name files that the client did not.
            Step::Do(Op::SetFiles(_)) if self.params.action == Action::Upload => {
                self.then([Task::Perform(Op::SetFiles(
                    self.params.files.clone().unwrap_or_default(),
                ))]);
            }
            Step::DropFiles if self.params.action == Action::Upload => {
                let files = self.params.files.clone().unwrap_or_default();
                self.then([Task::Perform(Op::OfferFiles(files))]);
            }
            Step::Do(op) if !op.uses_pointer() && !matches!(op, Op::SetFiles(_)) => {
                self.then([Task::Perform(op)])
            }
            _ => self.refuse(refusal::stale()),
        }
    }

    fn performed(&mut self, op: Op, outcome: Outcome) {
        let has_reached = !matches!(
            outcome,
            Outcome::Stopped | Outcome::FocusLeft(_) | Outcome::Gone | Outcome::Cancelled
        );
        self.has_delivered |= has_reached && !self.is_lead_up(&op);
        self.is_synthetic |= outcome == Outcome::Synthetic;
        self.has_scrolled |= outcome == Outcome::Scrolled;
        match outcome {
            Outcome::Unseen => self.refuse(refusal::unseen()),
            _ if op.uses_pointer() => self.pointed(op, outcome),
            Outcome::Gone | Outcome::Stopped => self.refuse(refusal::stale()),
            Outcome::Cancelled => match op {
                Op::Paste(text) => self.then([Task::Perform(Op::Compose(text))]),
                _ => self.outcome = Some(Err(refusal::cancelled())),
            },
            _ => self.keyed(op, outcome),
        }
    }

    /// Puts tasks in front of those that are left.
    fn then(&mut self, tasks: impl IntoIterator<Item = Task, IntoIter: DoubleEndedIterator>) {
        tasks.into_iter().rev().for_each(|task| self.tasks.push_front(task));
    }
}
