//! What each action needs of its target and its arguments.

use super::{Op, Step, files, invalid, point};
use crate::semantics::Semantics;
use crate::semantics::field::FieldKind;
use crate::wire::{Action, ActionParams, Code, Refusal};

/// Further than any page scrolls.
const FARTHEST_SCROLL: f64 = 1e8;
/// The browser scrolls for a wheel in later frames.
const AFTER_WHEEL_MS: u8 = 50;

pub struct Rules<'a> {
    pub semantics: &'a Semantics<'a>,
    pub target: usize,
    pub params: &'a ActionParams,
    pub field: Option<FieldKind>,
}

impl Rules<'_> {
    pub fn check_target(&self) -> Result<(), Refusal> {
        let Self { semantics, target, .. } = *self;
        let scene = semantics.scene;
        // A person can point at a disabled control, and scroll to one.
        let only_looks = matches!(self.params.action, Action::Mousemove | Action::Scroll);
        let is_disabled = |node| semantics.is_disabled(node) && semantics.is_control(node);
        let nearest_control = std::iter::once(target)
            .chain(scene.ancestors(target))
            .find(|&node| semantics.is_control(node));
        if !only_looks && nearest_control.is_some_and(is_disabled) {
            return Err(Refusal::new(
                Code::Disabled,
                "The control is disabled. Do first what enables it.",
            ));
        }
        if semantics.is_inert(target) && self.params.action != Action::Scroll {
            return Err(Refusal::new(
                Code::Inert,
                "The node is inert, as behind a modal dialog. Deal with that first.",
            ));
        }
        if !semantics.is_offered(target) {
            return Err(Refusal::new(
                Code::Obscured,
                "The node is hidden or wholly covered now. Read the page again.",
            ));
        }
        Ok(())
    }

    pub fn scroll(&self) -> Vec<Step> {
        let ActionParams { delta_x, delta_y, .. } = *self.params;
        if delta_x.is_none() && delta_y.is_none() {
            return vec![Step::Do(Op::Reveal)];
        }
        let scrolls =
            self.semantics.scene.port(self.target).is_some_and(|port| !port.reach.is_zero());
        let distance = |delta: Option<f64>| {
            delta.unwrap_or(0.0).clamp(-FARTHEST_SCROLL, FARTHEST_SCROLL) as f32
        };
        let (x, y) = (distance(delta_x), distance(delta_y));
        if scrolls && self.semantics.face(self.target).is_none() && !point::is_pointed(self.params)
        {
            vec![Step::Do(Op::ScrollBy { x, y })]
        } else {
            vec![Step::Hover, Step::Do(Op::Wheel { x, y }), Step::Pause(AFTER_WHEEL_MS)]
        }
    }

    pub fn upload(&self) -> Result<Vec<Step>, Refusal> {
        if self.field != Some(FieldKind::File) {
            return match files::paths(self.params) {
                Ok([]) => Err(invalid("Only a file input can be emptied. Give a path to drop.")),
                paths => paths.map(|_| vec![Step::Hover, Step::DropFiles]),
            };
        }
        if files::paths(self.params)?.len() > 1
            && !self.semantics.scene.has_attribute(self.target, "multiple")
        {
            return Err(invalid("This input takes one file. Give one path."));
        }
        Ok(vec![Step::Do(Op::SetFiles(Vec::new()))])
    }
}
