//! Keeps keys and edits in their field while the page moves the focus.

use super::{Act, Task};
use crate::action::{CODE_BOX_WIDTH, Focus, Holder, Op, Outcome, Step};
use crate::page::refusal;
use crate::wire::Action;

#[derive(Default)]
pub(super) struct Keys {
    /// The target itself must take the focus, and not just something around it.
    is_strict: bool,
    /// The focus has been taken back for the op that is next.
    has_refocused: bool,
    /// The keys have left the target, and go to whatever the page has focused.
    pub has_followed: bool,
    /// The name of the latest key that was pressed.
    latest: Option<String>,
}

impl Holder {
    /// Whether a person who goes on typing means to follow the focus out of this field.
    fn passes_focus_on(&self) -> bool {
        self.has_twin
            || self.max_length.is_some_and(|most| self.length >= most)
            || self.length == 1 && self.width <= CODE_BOX_WIDTH
    }
}

impl Act {
    pub(super) fn focus(&mut self, strict: bool) {
        self.keys.is_strict = strict;
        self.then([Task::Perform(Op::Focus)]);
    }

    pub(super) fn keyed(&mut self, op: Op, outcome: Outcome) {
        let is_key = |task: &Task| {
            matches!(task, Task::Step(Step::Do(Op::Key { .. })) | Task::Perform(Op::Key { .. }))
        };
        match (op, outcome) {
            (_, Outcome::Focused(focus)) => {
                let is_lost = focus == Focus::Elsewhere && self.tasks.iter().any(is_key);
                if is_lost || self.keys.is_strict && focus != Focus::Target {
                    self.refuse(refusal::unfocusable());
                }
            }
            (_, Outcome::Value(value)) => self.slid(value),
            (Op::Key { press, guards_text, follows: false }, Outcome::FocusLeft(holder))
                if self.params.action == Action::Type
                    && self
                        .keys
                        .latest
                        .as_ref()
                        .is_some_and(|key| key == "Enter" || holder.passes_focus_on()) =>
            {
                self.keys.has_followed = true;
                self.then([Task::Perform(Op::Key { press, guards_text, follows: true })]);
            }
            (op, Outcome::FocusLeft(_)) if !self.keys.has_refocused => {
                self.keys.has_refocused = true;
                self.then([Task::Perform(Op::Focus), Task::Perform(op)]);
            }
            (_, Outcome::FocusLeft(_)) => self.refuse(refusal::unfocusable()),
            // A page that moves the focus on Enter has answered it, as a grid's editor does.
            (Op::Key { press, .. }, Outcome::Diverted) if press.key != "Enter" => {
                self.refuse(refusal::diverted())
            }
            (op, _) => {
                self.keys.has_refocused = false;
                if let Op::Key { press, .. } = op {
                    self.keys.latest = Some(press.key);
                }
            }
        }
    }
}
