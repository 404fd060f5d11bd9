//! Holds an action's answer against the events that the page recorded.

use ace_client::wire::{Action, ActionResult, Code};

use crate::choose::Move;
use crate::page::names_in;
use crate::witness::{Element, Record};

/// These may reach only the target.
const DEEDS: [&str; 7] =
    ["pointerdown", "mousedown", "click", "drop", "keydown", "keypress", "input"];

pub struct Trial<'a> {
    pub step: &'a Move,
    pub element: &'a Element,
    pub answer: &'a ActionResult,
    pub records: &'a [Record],
}

impl Trial<'_> {
    /// What is untrue, if anything is.
    pub fn verdict(&self) -> Result<(), String> {
        let mut deeds =
            self.records.iter().enumerate().filter(|(_, record)| DEEDS.contains(&&*record.kind));
        if !self.answer.ok && self.answer.code != Some(Code::OutcomeUnknown) {
            return deeds
                .next()
                .map_or(Ok(()), |(_, deed)| Err(format!("refused, yet the page got {deed}")));
        }
        if let Some((_, stray)) = deeds.find(|&(at, deed)| !self.allows(deed, &self.records[..at]))
        {
            return Err(format!("a stray {stray}"));
        }
        let named: Vec<_> = names_in(&self.answer.target_label).collect();
        if !named.is_empty() && !named.contains(&&*self.step.target) {
            return Err("the answer names another node".into());
        }
        self.missing().map_or(Ok(()), |kind| Err(format!("ok, yet the target got no {kind}")))
    }

    /// The event that an `ok` promises and the target has not got.
    pub fn missing(&self) -> Option<&'static str> {
        let is_new = self.step.is_new_value;
        let promised: &[_] = match self.step.params.action {
            _ if !self.answer.ok => &[],
            Action::Click | Action::DoubleClick | Action::RightClick | Action::Drag => {
                &["pointerdown"]
            }
            // A hover that a moving page dodges does no harm.
            Action::Mousemove if !has_reaction(self.records) => &["pointermove"],
            Action::Input | Action::Select | Action::Upload if is_new => &["input"],
            Action::InputSubmit if is_new => &["input", "keydown"],
            Action::Keydown | Action::Type if self.element.opens => &[],
            Action::InputSubmit | Action::Keydown | Action::Type => &["keydown"],
            _ => &[],
        };
        let has_come = |kind: &str| {
            self.records.iter().any(|record| match (kind, &*record.kind) {
                ("pointermove", "pointermove") => {
                    self.reaches(record) || record.path.contains(&self.step.target)
                }
                ("keydown", "keydown") => {
                    self.reaches(record) || self.is_above(record) || self.is_in_group(record)
                }
                // The page may cut or drop the edit that it is offered.
                ("input", "input" | "beforeinput" | "drop") | ("pointerdown", "pointerdown") => {
                    self.reaches(record)
                }
                _ => false,
            })
        };
        promised.iter().copied().find(|kind| !has_come(kind))
    }

    /// It came to the target or its label, and to no control nested in it. A text stands for the
    /// block that holds it, and files may be dropped on anything in the target.
    fn reaches(&self, record: &Record) -> bool {
        let target = &self.step.target;
        record.path.iter().find(|&name| name == target || name.starts_with('c')) == Some(target)
            || record.labels.as_ref() == Some(target)
            || target.starts_with('t') && (self.is_above(record) || self.has_joined_block(record))
            || self.step.params.action == Action::Upload && record.path.contains(target)
    }

    /// The page may put another text into a block that had only the target's when it was read.
    fn has_joined_block(&self, record: &Record) -> bool {
        let mut blocks = self.element.ancestors.iter().filter(|name| !name.starts_with("<body"));
        record.target().starts_with('t')
            && has_reaction(self.records)
            && blocks.any(|block| record.path.get(1) == Some(block))
    }

    /// A key for a group goes to what has the focus in it.
    fn is_in_group(&self, record: &Record) -> bool {
        self.step.target.starts_with('g') && record.path.contains(&self.step.target)
    }

    fn is_above(&self, record: &Record) -> bool {
        self.element.ancestors.iter().any(|name| name == record.target())
    }

    /// Whether a person who aimed at the target could have caused it, after those `before`.
    fn allows(&self, deed: &Record, before: &[Record]) -> bool {
        match self.step.params.action {
            Action::Click | Action::DoubleClick | Action::RightClick | Action::Drag => {
                self.pointer_allows(deed, before)
            }
            Action::Keydown | Action::Type | Action::InputSubmit => self.keys_allow(deed, before),
            Action::Input | Action::Select => deed.kind == "input" && self.reaches(deed),
            Action::Upload => matches!(&*deed.kind, "input" | "drop") && self.reaches(deed),
            _ => false,
        }
    }

    fn pointer_allows(&self, deed: &Record, before: &[Record]) -> bool {
        let at_goal = self.step.goal.as_ref().is_some_and(|goal| {
            deed.path.contains(goal) || deed.labels.as_ref() == Some(goal) || goal.starts_with('t')
        });
        let mut since_press = before.iter().rev().take_while(|record| record.kind != "pointerdown");
        match &*deed.kind {
            "pointerdown" => self.reaches(deed),
            // The rest of a press goes to an ancestor once the page has taken the target away. A
            // click goes to what the press and the release have in common.
            "mousedown" | "click" => {
                let has_parted = |record: &Record| {
                    record.kind == "reaction" || record.kind == "pointerup" && !self.reaches(record)
                };
                // A drag out of a frame ends in another document, where the press was on that frame.
                let is_around_goal = self.step.goal.is_some() && deed.target().starts_with('<');
                self.reaches(deed)
                    || (self.is_above(deed) || is_around_goal) && since_press.any(has_parted)
            }
            // That drop has been judged already.
            "input" => {
                let is_dropped =
                    |drop: &Record| drop.kind == "drop" && drop.target() == deed.target();
                self.reaches(deed) || at_goal || since_press.any(is_dropped)
            }
            "drop" => at_goal || since_press.any(|record| record.kind == "reaction"),
            _ => false,
        }
    }

    fn keys_allow(&self, deed: &Record, before: &[Record]) -> bool {
        let key = before.iter().rfind(|record| record.kind == "keydown");
        let is_with_key = key.is_some_and(|key| key.target() == deed.target());
        let key = key.map_or("", |record| &record.key);
        match &*deed.kind {
            "pointerdown" | "mousedown" | "drop" => false,
            _ if self.reaches(deed) => true,
            "keydown" => {
                let has_reacted = has_reaction(before);
                let cannot_focus = !self.element.focusable || !has_reacted;
                let follows_focus = self.step.params.action == Action::Type
                    && before.iter().any(|record| record.full && self.reaches(record));
                cannot_focus && self.is_above(deed) || follows_focus || self.is_in_group(deed)
            }
            // That keydown has been judged already.
            _ if is_with_key => true,
            // Anything but a field may hand a key on, as a grid does to its editor.
            _ if !self.element.field
                && before
                    .iter()
                    .rev()
                    .take_while(|record| record.kind != "keydown")
                    .any(|record| record.kind == "reaction") =>
            {
                true
            }
            "click" if key == "Enter" && deed.control == "submit" => true,
            "keypress" => matches!(key, "Enter" | "Tab"),
            // An arrow moves the choice within a group.
            _ => key.starts_with("Arrow") && deed.control == "radio",
        }
    }
}

fn has_reaction(records: &[Record]) -> bool {
    records.iter().any(|record| record.kind == "reaction")
}

#[cfg(test)]
mod tests {
    use ace_client::wire::{ActionParams, Refusal};

    use super::*;

    /// The target is `c1`, inside `body`. Each record is "KIND [TARGET [KEY]]".
    fn passes(action: Action, code: Option<Code>, records: &[&str]) -> bool {
        let record = |line: &&str| {
            let mut words = line.split(' ').map(String::from);
            let (kind, path) = (words.next().unwrap(), words.next().into_iter().collect());
            let key = words.next().unwrap_or_default();
            Record { kind, path, full: key == "full", key, ..Record::default() }
        };
        let params = ActionParams::new(1, action);
        let outcome = code.map_or(Ok(()), |code| Err(Refusal::new(code, "")));
        let trial = Trial {
            step: &Move { params, target: "c1".into(), goal: None, is_new_value: true },
            element: &Element {
                ancestors: vec!["body".into()],
                focusable: true,
                opens: false,
                field: true,
            },
            answer: &ActionResult::new(outcome, "c1".into()),
            records: &records.iter().map(record).collect::<Vec<_>>(),
        };
        trial.verdict().is_ok()
    }

    #[test]
    fn a_press_must_reach_the_target_and_nothing_else() {
        assert!(passes(Action::Click, None, &["pointerdown c1", "click c1"]));
        assert!(passes(
            Action::Click,
            None,
            &["pointerdown c1", "reaction", "pointerup c2", "click body"]
        ));
        assert!(!passes(Action::Click, None, &[]));
        assert!(!passes(Action::Click, None, &["pointerdown c1", "click c2"]));
        assert!(!passes(
            Action::DoubleClick,
            None,
            &["pointerdown c1", "reaction", "pointerdown c2"]
        ));
    }

    #[test]
    fn a_refusal_means_that_nothing_was_delivered() {
        assert!(passes(Action::Drag, Some(Code::Obscured), &["pointermove c1"]));
        assert!(!passes(Action::Drag, Some(Code::Obscured), &["pointerdown c1"]));
        assert!(passes(Action::Drag, Some(Code::OutcomeUnknown), &["pointerdown c1"]));
        assert!(!passes(Action::Drag, Some(Code::OutcomeUnknown), &["pointerdown c2"]));
    }

    #[test]
    fn keys_follow_the_focus_only_out_of_a_full_box() {
        assert!(passes(
            Action::Type,
            None,
            &["keydown c1 a", "input c1 full", "keydown c2 b", "input c2"]
        ));
        assert!(!passes(Action::Type, None, &["keydown c1 a", "input c1", "keydown c2 b"]));
        assert!(!passes(Action::Keydown, None, &["keydown c1 x", "reaction", "input c2"]));
        assert!(!passes(Action::Keydown, None, &["reaction", "keydown body x"]));
        assert!(!passes(Action::Input, None, &["input c2"]));
    }
}
