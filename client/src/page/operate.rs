//! From a step to an action: finding its target, and checking that it is what was meant.

use std::sync::Arc;

use super::Page;
use super::act::Batch;
use super::cell::is_sheet_cell;
use crate::act::Fit;
use crate::tree::{focused, is_control, is_field};
use crate::view::outline;
use crate::wire::{Action, ActionParams, Code, EffectKind, Node, NodeId, PageContent};
use crate::{Delivery, Error, Postcondition, Result, Step, StepResult, Verb, uploads};

impl Page {
    pub(super) async fn operate(
        &mut self,
        step: &Step,
        action: Action,
        batch: &mut Batch,
        result: &mut StepResult,
    ) -> Result<()> {
        let mut before = self.page_before(step, batch.is_current).await?;
        let mut shown = self.censored(before.clone());
        if batch.done.is_empty() {
            self.note_idle_changes(&shown);
        }
        let mut params = self.aim(step, action, &before, &shown, result).await?;
        let id = params.id;
        let ids: Vec<_> =
            step.id.and(Some(id)).into_iter().chain(step.to_id.and(params.to_id)).collect();
        self.check_ids(&ids, &shown, batch)?;
        result.label =
            shown.content.find(id).map(|node| node.name().to_owned()).unwrap_or_default();

        // For a shared tab the host refuses, whatever the folders.
        if let Some(files) =
            step.files.as_ref().filter(|_| action == Action::Upload && !self.browser.0.is_shared)
        {
            let folders = &self.browser.upload_folders();
            params.files = Some(
                files.iter().map(|file| uploads::admit(file, folders)).collect::<Result<_>>()?,
            );
        }
        if matches!(action, Action::Input | Action::InputSubmit | Action::Type | Action::Replace) {
            batch.edits.forget(id);
        }
        let mut leaving = StepResult::new(step);
        if step.may_submit() && !batch.edits.is_empty() {
            self.policy().check_action(&before.content, &params)?;
            before = self.leave_field(id, step, before, batch, &mut leaving).await?;
            shown = self.censored(before.clone());
            (result.requests, result.exceptions) = (leaving.requests, leaving.exceptions);
            batch.edits.review(&before.content, &shown.content, &mut batch.done);
            batch.edits.check()?;
            self.check_ids(&ids, &shown, batch)?;
        }

        match shown.content.find(id) {
            Some(node) if action == Action::Select => {
                return Box::pin(self.select(step, node, before, result)).await;
            }
            Some(node)
                if matches!(action, Action::Input | Action::InputSubmit) && is_sheet_cell(node) =>
            {
                return self.edit_cell(step, node, &before, result).await;
            }
            None if action == Action::Select => {
                params.values = Some(step.choices().map(str::to_owned).collect());
            }
            _ => {}
        }
        let after = self.perform(&params, step, &before, result).await?;
        // What the blur caused would have come of this action.
        leaving.effects.retain(|effect| {
            matches!(
                effect.kind,
                EffectKind::SamePageMutation { .. } | EffectKind::ValueChanged { .. }
            )
        });
        if !leaving.effects.is_empty() {
            result.effects.retain(|effect| effect.kind != EffectKind::NoOp);
            leaving
                .effects
                .iter_mut()
                .for_each(|effect| (effect.action, effect.target_node_id) = (action, id));
            result.effects.append(&mut leaving.effects);
        }
        if matches!(action, Action::Input | Action::Type)
            && result.postcondition == Postcondition::Verified
            && let (Some(old), Some(field)) = (before.content.find(id), after.content.find(id))
        {
            batch.edits.watch(batch.done.len(), old, field);
            // A field that has had the focus from the start has no earlier page than this.
            if self.before_focus.as_ref().is_none_or(|page| page.content.id != before.content.id) {
                self.before_focus = Some(before.clone());
            }
        }
        Ok(())
    }

    /// The action, with its nodes and its points.
    async fn aim(
        &mut self,
        step: &Step,
        action: Action,
        before: &PageContent,
        shown: &Arc<PageContent>,
        result: &mut StepResult,
    ) -> Result<ActionParams> {
        let has_name =
            || matches!(step.target().resolve(&shown.content, step.action), Ok((_, Fit::Whole)));
        let key = step.misplaced_key().filter(|_| !has_name());
        let located = if key.is_some() { None } else { self.locate(step, shown, result).await? };
        let (id, stand_in) = match (located, action) {
            (Some(located), _) => located,
            (None, Action::Type) => (focus_for_typing(&before.content, &shown.content)?, None),
            (None, _) if step.x.is_some() || action == Action::Scroll => (before.content.id, None),
            (None, _) => (focused(&before.content), None),
        };
        result.id = Some(id);
        let mut params = ActionParams::new(id, action);
        (params.text, params.key) =
            (step.text.clone(), key.map(str::to_owned).or(step.key.clone()));
        params.value = step.value.clone().filter(|_| action == Action::Replace);
        (params.delta_x, params.delta_y) = (step.delta_x, step.delta_y);
        (params.x, params.y, params.to_x, params.to_y) = (step.x, step.y, step.to_x, step.to_y);
        params.modifiers = step.modifiers.clone().unwrap_or_default();
        if let Some(goal) = step.goal() {
            let (goal, fit) = self.resolve(&goal, step.action, shown)?;
            params.to_id = Some(goal);
            let goal = shown.content.find(goal).filter(|_| fit != Fit::Whole);
            result.inexact_goal = goal.map(|goal| goal.name().to_owned());
        }
        if let (Some([x, y]), Some(selector)) = (stand_in, &step.css) {
            // The step's points are the element's, and the action's are the viewport's.
            let [left, top, ..] = self.query(selector, false).await?.rect;
            params.x = Some(step.x.map_or(x, |x| left + x));
            params.y = Some(step.y.map_or(y, |y| top + y));
            if params.to_id.is_none() {
                (params.to_x, params.to_y) =
                    (step.to_x.map(|x| left + x), step.to_y.map(|y| top + y));
            }
        }
        Ok(params)
    }

    fn check_ids(
        &mut self,
        ids: &[NodeId],
        shown: &Arc<PageContent>,
        batch: &mut Batch,
    ) -> Result<()> {
        let start = batch.start.get_or_insert_with(|| shown.clone());
        ids.iter().try_for_each(|&id| self.check_meaning(id, shown, start))
    }

    /// Ends an edit as the action is about to, so that the field's final value is known
    /// before the page can leave. Gives the page then.
    async fn leave_field(
        &mut self,
        target: NodeId,
        step: &Step,
        before: Arc<PageContent>,
        batch: &Batch,
        result: &mut StepResult,
    ) -> Result<Arc<PageContent>> {
        let (Some(node), Some(unfocused)) = (before.content.find(target), &self.before_focus)
        else {
            return Ok(before);
        };
        let (page, unfocused) = (&before.content, &unfocused.content);
        let commit = |field| ActionParams::new(field, Action::Change);
        let ways = match batch.edits.to_leave(node, page, unfocused) {
            // Where the target takes no focus, the edit is committed in place.
            Some(field) => vec![ActionParams::new(target, Action::Focus), commit(field)],
            None if step.action == Verb::Keydown
                && batch.edits.may_commit(node, page, unfocused, &batch.done) =>
            {
                vec![commit(target)]
            }
            None => Vec::new(),
        };
        for action in ways {
            match self.perform(&action, step, &before, result).await {
                Err(_) if result.delivery == Delivery::Refused => {}
                outcome => return outcome,
            }
        }
        Ok(before)
    }
}

/// A box that has the focus while its field has not may take each letter for a command.
fn focus_for_typing(page: &Node, shown: &Node) -> Result<NodeId> {
    let id = focused(page);
    let holder = shown.find(id).filter(|holder| id != page.id && !is_control(holder));
    match holder.and_then(|holder| holder.descendants().find(|inside| is_field(inside))) {
        Some(field) => {
            let field = crate::text::clip(&outline::describe(field, None), 120).into_owned();
            let reason =
                format!("the focus is around a field, and not in it; name the field:\n {field}");
            Err(Error::refused(Code::Unsupported, reason))
        }
        None => Ok(id),
    }
}
