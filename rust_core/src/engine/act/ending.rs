//! What to tell the client of an action that did not run to its end.
//!
//! Only `outcome_unknown` may follow input that has reached the page, since a client takes any other
//! refusal as safe to retry.

use super::{Act, Task};
use crate::action::aim::Role;
use crate::action::{Op, Step};
use crate::engine::Miss;
use crate::engine::shared::{Asker, Awaiting};
use crate::limits;
use crate::page::refusal;
use crate::wire::{Action, Code, Fault, Refusal};

impl Act {
    pub(super) fn refuse(&mut self, refusal: Refusal) {
        let is_understated = self.has_delivered && refusal.code != Code::OutcomeUnknown;
        self.outcome =
            Some(Err(if is_understated { refusal::partly(&refusal.reason) } else { refusal }));
    }

    pub(super) fn missed(&mut self, asker: &mut Asker, miss: Miss) {
        let task = self.current.take();
        let has_begun = self.follow.trail.is_some();
        let ends_page = matches!(miss, Miss::Dialog | Miss::Gone | Miss::Navigating | Miss::Closed);
        match miss {
            // Only a dialog's answer asks to watch after it has begun, and that has been given.
            _ if has_begun && matches!(task, Some(Task::Watch)) => asker.unwatch(),
            _ if matches!(task, Some(Task::Fence)) && self.tasks.is_empty() => {
                self.outcome = Some(Ok(()))
            }
            // The navigation may yet come to nothing.
            Miss::Navigating
                if !has_begun && asker.now - self.started < f64::from(limits::HUNG_MS) =>
            {
                self.tasks = [Task::Watch, Task::Plan(Role::Target)].into();
                self.awaiting = Awaiting::Time(asker.after_pause(self.started));
            }
            _ if ends_page && !self.is_late && self.has_done_its_part(&miss) => {
                self.outcome = Some(Ok(()))
            }
            _ if self.has_delivered && !ends_page => self.refuse(refusal::outcome_unknown()),
            Miss::Dialog => self.refuse(refusal::dialog_open()),
            Miss::Hung => self.refuse(refusal::fault(Fault::Hung)),
            Miss::Crashed => self.refuse(refusal::fault(Fault::Crashed)),
            Miss::Navigating => self.refuse(refusal::navigating()),
            Miss::Gone | Miss::Closed | Miss::Failed(_) => self.refuse(refusal::stale()),
        }
    }

    /// Whether the page has answered the action by leaving or by opening a dialog, as opposed to
    /// cutting it short.
    fn has_done_its_part(&self, miss: &Miss) -> bool {
        let is_click =
            matches!(self.params.action, Action::Click | Action::DoubleClick | Action::RightClick);
        if is_click && self.pointer.has_pressed {
            // A page may leave on the press already, and a person's release would be lost too.
            return self.has_arrived || *miss == Miss::Navigating;
        }
        let is_left = |task: &Task| {
            !matches!(task, Task::Step(Step::Pause(_)) | Task::Perform(Op::ReadValue))
                && matches!(task, Task::Step(_) | Task::Perform(_) | Task::Refuse(_))
        };
        let is_second_click = |task: &Task| matches!(task, Task::Step(Step::Click { .. }));
        let is_half_a_drag =
            self.params.action == Action::Drag && self.pointer.last_op != Some(Op::Drop);
        self.has_delivered
            && self.has_arrived
            && !is_half_a_drag
            && self.tasks.iter().all(|task| !is_left(task) || is_second_click(task))
    }
}
