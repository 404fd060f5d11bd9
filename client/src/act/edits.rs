//! The fields that a batch has filled in, which the page may still change: many do so on blur.

use super::{Postcondition, StepResult, same};
use crate::text::{fold, quote};
use crate::tree::is_field;
use crate::wire::{Code, Effect, EffectKind, Node, NodeId};
use crate::{Error, Result};

#[derive(Debug, Default)]
pub(crate) struct Edits(Vec<Edit>);

#[derive(Debug)]
struct Edit {
    /// The step that verified it.
    step: usize,
    id: NodeId,
    /// What it held before that step, and at the latest look.
    old: String,
    value: String,
    has_focus: bool,
    /// Why the form should not be sent.
    objection: Option<String>,
}

impl Edits {
    pub fn watch(&mut self, step: usize, old: &Node, field: &Node) {
        let (old, value) = (old.value.clone(), field.value.clone());
        let has_focus = field.focused;
        self.0.push(Edit { step, id: field.id, old, value, has_focus, objection: None });
    }

    pub fn forget(&mut self, id: NodeId) {
        self.0.retain(|edit| edit.id != id);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Corrects the steps whose field has changed since. `shown` is `page` as the agent sees it.
    pub fn review(&mut self, page: &Node, shown: &Node, steps: &mut [StepResult]) {
        for edit in &mut self.0 {
            let Some(field) = page.find(edit.id).filter(|field| !field.filled) else { continue };
            let had_focus = std::mem::replace(&mut edit.has_focus, field.focused);
            let asked = std::mem::replace(&mut edit.value, field.value.clone());
            if same::holds_text(field, &asked) {
                continue;
            }
            let to = match shown.find(edit.id) {
                Some(shown) if !shown.filled => format!(" to {}", quote(&shown.value)),
                _ => String::new(),
            };
            let step = &mut steps[edit.step];
            if is_reformatted(&asked, &field.value) {
                step.messages.push(format!("then the page reformatted it{to}"));
                continue;
            }
            (step.postcondition, step.is_overtaken) = (Postcondition::Unverifiable, true);
            step.messages.push(format!("then the page changed it{to}"));
            if had_focus && is_rejected(&asked, &edit.old, &field.value) {
                edit.objection = Some(format!("the page changed {}{to}", quote(&step.label)));
            }
        }
    }

    /// Refuses to go on with a value that the page has put in the place of the one asked for.
    pub fn check(&self) -> Result<()> {
        match self.0.iter().find_map(|edit| edit.objection.as_ref()) {
            Some(objection) => Err(Error::refused(
                Code::Cancelled,
                format!(
                    "{objection} after it was filled in; write it again, or go on if that will do"
                ),
            )),
            None => Ok(()),
        }
    }

    /// The field to leave before an action on `target`, which would leave it anyway.
    /// `unfocused` is the page before that field got the focus.
    pub fn to_leave(&self, target: &Node, page: &Node, unfocused: &Node) -> Option<NodeId> {
        let field = page.find(self.0.iter().find(|edit| edit.has_focus)?.id)?;
        // A suggestion or a toolbar's button keeps the focus in the field, and may go without it.
        let is_apart = target.find(field.id).is_none()
            && field.expanded != Some(true)
            && unfocused.find(target.id).is_some()
            && target.pressed.is_none();
        let is_plain = matches!(&*target.role, "button" | "link" | "checkbox" | "switch" | "")
            && target.expanded.is_none();
        (is_apart && (is_plain || is_field(target))).then_some(field.id)
    }

    /// Whether to commit the edit of `field` before Enter in it does so and sends its form.
    /// Not if Enter may be meant for a suggestion, or for an editor that closes on blur.
    pub fn may_commit(
        &self,
        field: &Node,
        page: &Node,
        unfocused: &Node,
        steps: &[StepResult],
    ) -> bool {
        let is_mutation =
            |effect: &Effect| matches!(effect.kind, EffectKind::SamePageMutation { .. });
        let is_plain =
            |edit: &Edit| edit.id == field.id && !steps[edit.step].effects.iter().any(is_mutation);
        self.0.iter().any(is_plain)
            && field.role != "combobox"
            && unfocused.find(field.id).is_some()
            && page.descendants().any(|form| form.role == "form" && form.find(field.id).is_some())
    }
}

/// A sum, without its currency and the commas between its thousands.
fn amount(text: &str) -> Option<f64> {
    let figure = text.trim_matches(|c: char| !c.is_ascii_digit() && c != '-');
    let is_grouped = figure
        .split(',')
        .skip(1)
        .all(|group| group.split('.').next().is_some_and(|group| group.len() == 3));
    let words = text.chars().filter(|c| c.is_alphabetic()).count();
    same::number(&figure.replace(',', if is_grouped { "" } else { "." })).filter(|_| words <= 3)
}

fn is_reformatted(asked: &str, held: &str) -> bool {
    let core = |text| fold(text).chars().filter(|c| c.is_alphanumeric()).collect::<String>();
    match (amount(asked), amount(held)) {
        (Some(asked), Some(held)) => asked == held,
        _ => core(asked) == core(held),
    }
}

/// Clamped, cut or put back. A field that is emptied may have turned its text into a tag.
fn is_rejected(asked: &str, old: &str, held: &str) -> bool {
    !held.is_empty()
        && (held == old || asked.starts_with(held) || amount(asked).and(amount(held)).is_some())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::Step;
    use crate::samples::*;

    #[test]
    fn a_later_change_is_told_and_only_a_rejection_stops_the_batch() {
        use Postcondition::*;
        let form = |value, focused| {
            page(json!([with(field(2, "Size", value), json!({"focused": focused}))])).content
        };
        for (asked, held, postcondition, goes_on) in [
            ("1000", "$1,000.00", Verified, true),
            ("ab1 2cd", "AB12CD", Verified, true),
            ("Oslo", "Oslo, Norway", Unverifiable, true),
            ("urgent", "", Unverifiable, true),
            ("900", "250", Unverifiable, false),
            ("1.5", "15", Unverifiable, false),
            ("express", "standard", Unverifiable, false),
        ] {
            let mut steps = [StepResult::new(&Step::input("Size", asked))];
            steps[0].postcondition = Verified;
            let mut edits = Edits::default();
            edits.watch(0, &form("standard", false).children[0], &form(asked, true).children[0]);
            edits.review(&form(held, false), &form(held, false), &mut steps);
            assert_eq!((steps[0].postcondition, edits.check().is_ok()), (postcondition, goes_on));
            assert!(steps[0].messages[0].ends_with(&format!("it to \"{held}\"")), "{asked}");
        }
    }
}
