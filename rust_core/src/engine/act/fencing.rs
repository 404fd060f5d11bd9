//! Under bans, has every frame renew its fence before each input, since the one before may have
//! made, named or focused a banned control.

use super::{Act, Task};
use crate::action::Op;
use crate::action::fence::{Fenced, Terms};
use crate::page::refusal;
use crate::wire::Action;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Fencing {
    #[default]
    Down,
    /// The page has had input, or time, since.
    Old,
    Fresh,
}

impl Act {
    pub(super) fn terms(&self) -> Terms {
        let sweeps = !self.params.modifiers.is_empty() || self.params.action == Action::Drag;
        Terms { bans: self.params.bans.clone(), sweeps }
    }

    /// Whether the fence must be renewed before the next task or, with none left, be asked what it has stopped.
    pub(super) fn needs_fence(&self) -> bool {
        let is_down = self.fencing == Fencing::Down;
        let is_due = match self.tasks.front() {
            None => !is_down,
            Some(Task::Perform(Op::Key { press, guards_text: true, .. }))
                if !press.text.is_empty() && press.key != "Enter" && !self.keys.has_followed =>
            {
                is_down
            }
            Some(Task::Perform(op)) => {
                use Op::*;
                is_down
                    || matches!(
                        op,
                        Press { .. } | Release { .. } | Grab | Drop | Key { .. } | Select(_)
                    )
            }
            Some(Task::Aim(_)) => is_down,
            _ => false,
        };
        is_due && self.fencing != Fencing::Fresh && !self.params.bans.is_empty()
    }

    pub(super) fn fenced(&mut self, frames: &[Fenced]) {
        let is_first = std::mem::replace(&mut self.fencing, Fencing::Fresh) == Fencing::Down;
        let is_barred = |frame: &Fenced| match self.tasks.front() {
            _ if is_first && frame.bars_target => true,
            Some(Task::Perform(Op::Key { press, .. })) => {
                frame.has_stopped
                    || frame.bars_keys && !matches!(&*press.key, "Tab" | "Escape")
                    || frame.bars_enter && press.key == "Enter"
            }
            Some(Task::Perform(Op::Select(options))) => {
                options.iter().any(|option| frame.barred_options.contains(option))
            }
            // A button that is down must come up first.
            Some(_) => false,
            None => frame.has_stopped,
        };
        if frames.iter().any(is_barred) {
            self.refuse(refusal::forbidden());
        }
    }
}
