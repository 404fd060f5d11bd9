//! Following a point into the frame that it lies in, since input goes to one document.

use super::{Act, Task};
use crate::action::Entry;
use crate::action::aim::Role;
use crate::engine::shared::Asker;
use crate::limits;
use crate::page::Address;

#[derive(Default)]
pub(super) struct Entered {
    /// The target and its point before each frame was entered.
    outside: Vec<(Address, Option<f64>, Option<f64>)>,
    /// Something covers the frame at the point, and so is what the point means.
    pub has_come_back: bool,
}

impl Act {
    /// Tells whether the action is now planned for the frame's document.
    pub(super) fn enter(&mut self, asker: &mut Asker, Entry { frame, point }: Entry) -> bool {
        let may_enter = !self.entered.has_come_back && self.entered.outside.len() < limits::DEPTH;
        let Some(outer) = self.target.filter(|_| may_enter) else { return false };
        let frame = asker.ids.id(Address { key: frame, ..outer });
        let Some(inner) = asker.ids.document_in(frame) else { return false };
        self.entered.outside.push((outer, self.params.x, self.params.y));
        self.retarget(inner, Some(point.x.into()), Some(point.y.into()));
        true
    }

    /// Tells whether there was a frame to leave.
    pub(super) fn come_back(&mut self) -> bool {
        if self.follow.trail.is_some() {
            return false;
        }
        let Some((outer, x, y)) = self.entered.outside.pop() else { return false };
        self.entered.has_come_back = true;
        self.retarget(outer, x, y);
        true
    }

    fn retarget(&mut self, target: Address, x: Option<f64>, y: Option<f64>) {
        (self.target, self.params.x, self.params.y) = (Some(target), x, y);
        self.tasks = [Task::Plan(Role::Target)].into();
    }
}
