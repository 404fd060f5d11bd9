//! Aiming, clicking and dragging, at a target that may move at any moment.

use super::{Act, Task};
use crate::action::aim::{Placement, Role, Spot};
use crate::action::{AfterPress, Op, Outcome};
use crate::effects::{Log, Origin, Timer};
use crate::engine::Miss;
use crate::engine::shared::Asker;
use crate::page::{DocumentId, refusal};
use crate::scene::Point;
use crate::wire::{Code, Refusal};

/// Tries at getting the pointer onto a node that moves, or that hovering covers.
const MOST_TRIES: u32 = 5;
/// Past the distance at which Blink, and common libraries, take a press for a drag.
const DRAG_START: f32 = 12.0;
/// Sortable lists follow the pointer, and need to see it on the way.
const MOVES_TO_GOAL: u8 = 4;
/// A page follows a drag in its next frame. It gets longer to put up its drop targets, and to finish
/// making room at the goal.
const AFTER_MOVE_MS: f64 = 17.0;
const AFTER_START_MS: f64 = 50.0;
const OVER_GOAL_MS: f64 = 200.0;
/// The longest delay that is taken for one after which a press picks something up.
const LONGEST_HOLD_MS: f64 = 1_000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Purpose {
    /// The action is refused without a spot.
    Needed,
    /// For the goal of a drag that has been found before, and is out of view now or not.
    Reserve,
    /// For the release of a click whose target has moved since the press.
    Release { is_secondary: bool, count: u8 },
    /// For the end of a drag.
    Drop,
}

#[derive(Clone, Debug)]
pub(super) struct Aiming {
    pub role: Role,
    pub placement: Placement,
    purpose: Purpose,
}

fn aim(role: Role, purpose: Purpose) -> Task {
    Task::Aim(Aiming { role, placement: Placement::Stay, purpose })
}

#[derive(Default)]
pub(super) struct Pointer {
    /// A press has reached the target, and its handlers have returned.
    pub has_pressed: bool,
    pub last_op: Option<Op>,
    /// For the target and for the goal: its point is one of the viewport.
    pub is_in_viewport: [bool; 2],
    spot: Spot,
    /// Where the goal was before the drag began. What is dragged may come to cover it.
    goal: Option<Spot>,
    /// What was in the way at the first look that found anything there.
    cover: Option<Refusal>,
    tries: u32,
}

impl Pointer {
    pub fn spot_for(&mut self, op: &Op) -> Spot {
        self.last_op = op.uses_pointer().then(|| op.clone());
        match (op, self.goal) {
            (&Op::Carry { to }, _) => Spot { in_page: to, ..self.spot },
            (Op::Drop, Some(goal)) => goal,
            _ => self.spot,
        }
    }
}

impl Act {
    /// A drag's goal is checked before its source is pressed, so that a refusal presses nothing.
    pub(super) fn prepare_pointer(&mut self) {
        self.then([aim(Role::Target, Purpose::Needed)]);
        if self.goal.is_some() {
            let purpose = if self.has_planned_again { Purpose::Reserve } else { Purpose::Needed };
            self.then([Task::Plan(Role::Goal), aim(Role::Goal, purpose)]);
        }
    }

    pub(super) fn aimed(&mut self, aiming: Aiming, found: Result<Spot, Refusal>) {
        let Aiming { role, placement, purpose } = aiming;
        if placement != Placement::Stay {
            (self.has_scrolled, self.pointer.goal) = (true, None);
        }
        let is_forbidden = found.as_ref().is_err_and(|refusal| refusal.code == Code::Forbidden);
        let reserve = self.pointer.goal.filter(|_| purpose == Purpose::Drop && !is_forbidden);
        let refusal = match found.or_else(|refusal| reserve.ok_or(refusal)) {
            Ok(spot) => return self.found(role, purpose, spot),
            Err(refusal) => refusal,
        };
        if role == Role::Target && !is_forbidden && self.come_back() {
            return;
        }
        let is_stale = refusal.code == refusal::stale().code;
        let says_nothing = |cover: &Refusal| *cover == crate::action::aim::obscured("");
        let refusal = match self.pointer.cover.take() {
            Some(cover) if !is_stale && says_nothing(&refusal) => cover,
            _ => refusal,
        };
        let may_scroll = !is_stale && self.pointer.is_in_viewport == [false; 2];
        match (purpose, placement.next().filter(|_| may_scroll)) {
            (Purpose::Reserve, _) => {}
            (_, Some(placement)) => {
                self.pointer.cover = Some(refusal);
                self.then([Task::Aim(Aiming { placement, ..aiming })]);
            }
            (Purpose::Needed, None) => self.refuse(refusal),
            (Purpose::Release { is_secondary, .. }, None) => self.let_go(is_secondary),
            (Purpose::Drop, None) => self.then([Task::Perform(Op::Abandon), Task::Refuse(refusal)]),
        }
    }

    fn found(&mut self, role: Role, purpose: Purpose, spot: Spot) {
        self.pointer.cover = None;
        match role {
            Role::Target => self.pointer.spot = spot,
            Role::Goal => self.pointer.goal = Some(spot),
        }
        match purpose {
            Purpose::Needed | Purpose::Reserve => {}
            Purpose::Release { is_secondary, count } => {
                self.then([Task::Perform(Op::Release { is_secondary, count, is_guarded: true })]);
            }
            Purpose::Drop => {
                let (from, to) = (self.pointer.spot.in_page, spot.in_page);
                let carry = |step: u8| {
                    let along = |from: f32, to: f32| {
                        from + (to - from) * f32::from(step) / f32::from(MOVES_TO_GOAL)
                    };
                    let to = Point { x: along(from.x, to.x), y: along(from.y, to.y) };
                    [Task::Perform(Op::Carry { to }), Task::Pause(AFTER_MOVE_MS)]
                };
                // Entering a drop zone is one event, and being over it another, so the last move is repeated.
                let end = carry(MOVES_TO_GOAL).into_iter().chain([Task::Perform(Op::Drop)]);
                let moves = (1..=MOVES_TO_GOAL).flat_map(carry);
                self.then(moves.chain([Task::Pause(OVER_GOAL_MS)]).chain(end));
            }
        }
    }

    pub(super) fn pointed(&mut self, op: Op, outcome: Outcome) {
        match (op, outcome) {
            (Op::Release { is_secondary, count, is_guarded: true }, Outcome::Stopped)
                if self.pointer.tries < MOST_TRIES =>
            {
                self.pointer.tries += 1;
                self.then([aim(Role::Target, Purpose::Release { is_secondary, count })]);
            }
            (
                Op::Release { is_secondary, is_guarded: true, .. },
                Outcome::Stopped | Outcome::Gone,
            ) => self.let_go(is_secondary),
            (Op::Release { .. } | Op::Carry { .. } | Op::Drop | Op::Abandon, _) => {}
            (Op::Wheel { .. } | Op::DropFiles(_), _) => {}
            (Op::OfferFiles(files), Outcome::Done) => {
                self.then([Task::Perform(Op::DropFiles(files))])
            }
            (Op::OfferFiles(_), outcome) => {
                let refusal = if outcome == Outcome::Cancelled {
                    refusal::takes_no_files()
                } else {
                    refusal::elusive()
                };
                self.then([Task::Perform(Op::DropFiles(Vec::new())), Task::Refuse(refusal)]);
            }
            (_, Outcome::Gone) => self.refuse(refusal::stale()),
            (op, Outcome::Stopped) => self.try_again(op),
            (Op::Press { is_secondary, count }, Outcome::Pressed(after)) => {
                self.pressed(is_secondary, count, after)
            }
            (Op::Press { .. }, _) => self.refuse(refusal::unseen()),
            (Op::Grab, _) => self.grabbed(),
            _ => {}
        }
    }

    fn grabbed(&mut self) {
        let Point { x, y } = self.pointer.spot.in_page;
        let goal = self.pointer.goal.filter(|_| self.params.to_x.is_some());
        let (right, down) = match goal.map(|goal| (goal.in_page.x - x, goal.in_page.y - y)) {
            // A drag to a point may be drawing a line.
            Some((right, down)) => {
                let share = (DRAG_START / right.hypot(down)).min(1.0 / f32::from(MOVES_TO_GOAL));
                (right * share, down * share)
            }
            None => (if x > DRAG_START { -DRAG_START } else { DRAG_START }, 0.0),
        };
        match goal.filter(|_| self.params.to_id.is_none()) {
            // The source may move along, and its corner with it.
            Some(goal) => self.found(Role::Goal, Purpose::Drop, goal),
            None => self.then([aim(Role::Goal, Purpose::Drop)]),
        }
        let carry = |share: f32| {
            Task::Perform(Op::Carry { to: Point { x: x + right * share, y: y + down * share } })
        };
        let pause = Task::Pause;
        self.then([
            Task::Hold,
            carry(0.5),
            pause(AFTER_MOVE_MS),
            carry(1.0),
            pause(AFTER_START_MS),
        ]);
    }

    pub(super) fn hold(&mut self, asker: &mut Asker, logs: Vec<(DocumentId, Result<Log, Miss>)>) {
        // A drag goes through the browser, so a host may not know its handlers for its own.
        let is_of_press = |timer: &&Timer| timer.origin != Origin::Page && !timer.is_lead_up;
        let timers = logs.iter().flat_map(|(_, log)| log).flat_map(|log| &log.timers);
        let delays =
            timers.filter(is_of_press).map(|timer| timer.delay_ms.unwrap_or(LONGEST_HOLD_MS));
        if let Some(longest) = delays.filter(|&ms| ms <= LONGEST_HOLD_MS).reduce(f64::max) {
            self.then([Task::Pause(longest.max(0.0) + AFTER_START_MS)]);
        }
        self.follow.absorb(asker, logs);
    }

    /// The event would have reached another node, and the page has not seen it.
    fn try_again(&mut self, op: Op) {
        self.pointer.tries += 1;
        if self.pointer.tries >= MOST_TRIES {
            return self.refuse(refusal::elusive());
        }
        let hover = (op != Op::Hover).then_some(Op::Hover);
        self.then(hover.into_iter().chain([op]).map(Task::Perform));
        self.then([aim(Role::Target, Purpose::Needed)]);
    }

    fn pressed(&mut self, is_secondary: bool, count: u8, after: AfterPress) {
        self.pointer.has_pressed = true;
        let release = |is_guarded| Task::Perform(Op::Release { is_secondary, count, is_guarded });
        match after {
            AfterPress { is_under_pointer: true, .. } => self.then([release(true)]),
            // A secondary click has had its effect by now.
            _ if is_secondary => self.then([release(false)]),
            AfterPress { is_gone: true, went_on_blur: true, .. } => self.let_go(is_secondary),
            AfterPress { is_gone: false, has_moved: true, .. } => {
                self.then([aim(Role::Target, Purpose::Release { is_secondary, count })]);
            }
            // The page has answered the press, as a menu does that opens over its button.
            _ => self.then([release(false)]),
        }
    }

    /// Ends a press that can no longer become a click on its target.
    fn let_go(&mut self, is_secondary: bool) {
        let release = Op::Release { is_secondary, count: 0, is_guarded: false };
        self.then([Task::Perform(release), Task::Refuse(refusal::swallowed())]);
    }
}
