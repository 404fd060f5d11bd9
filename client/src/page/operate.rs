//! From a step to an action: finding its target, and checking that it is what was meant.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Page;
use super::act::Batch;
use super::cell::is_sheet_cell;
use crate::ids::ids_in;
use crate::tree::focused;
use crate::wire::{Action, ActionParams, EffectKind, NodeId, PageContent, ReadParams};
use crate::{Delivery, Error, Postcondition, Result, Step, StepResult, Target, Verb, uploads};

/// How long a later step of a batch waits for its target to appear.
const TARGET_PATIENCE: Duration = Duration::from_secs(2);

impl Page {
    pub(super) async fn operate(
        &mut self,
        step: &Step,
        action: Action,
        batch: &mut Batch,
        result: &mut StepResult,
    ) -> Result<()> {
        step.id.iter().chain(&step.to_id).try_for_each(|&id| self.check_owner(id))?;
        let mut before = self.page_before(step, batch.is_current).await?;
        let mut shown = self.censored(before.clone());
        let target = step.target();
        let id = match action {
            _ if !target.is_empty() => self.resolve(&target, &shown)?,
            Action::Keydown => focused(&before.content),
            _ => before.content.id,
        };
        result.id = Some(id);
        self.check_ids(step, &shown, batch)?;
        result.label =
            shown.content.find(id).map(|node| node.name().to_owned()).unwrap_or_default();

        let mut params = ActionParams::new(id, action);
        (params.text, params.key) = (step.text.clone(), step.key.clone());
        (params.delta_x, params.delta_y) = (step.delta_x, step.delta_y);
        params.to_id = step.goal().map(|goal| self.resolve(&goal, &shown)).transpose()?;
        if let Some(files) = step.files.as_ref().filter(|_| action == Action::Upload) {
            let folders = &self.browser.0.options.upload_folders;
            params.files = Some(
                files.iter().map(|file| uploads::admit(file, folders)).collect::<Result<_>>()?,
            );
        }
        if matches!(action, Action::Input | Action::InputSubmit | Action::Type) {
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
            self.check_ids(step, &shown, batch)?;
        }

        match shown.content.find(id) {
            Some(node) if action == Action::Select => {
                return self.select(step, node, before, result).await;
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

    /// The page to plan the step on: as the step before has left it, or as it is now.
    async fn page_before(&mut self, step: &Step, is_current: bool) -> Result<Arc<PageContent>> {
        let target = step.target();
        let is_missing = |page: &PageContent| {
            !target.is_empty() && matches!(target.resolve(&page.content), Err(Error::NotFound(_)))
        };
        // The step before may have started something that no host can see coming, such as a debounce.
        if is_current && self.latest.clone().is_some_and(|page| is_missing(&self.censored(page))) {
            self.poll(TARGET_PATIENCE, |page| !is_missing(page)).await?;
        }
        match &self.latest {
            Some(page) if is_current && !self.policy().judges_actions() => Ok(page.clone()),
            _ => {
                let mut params = ReadParams::default();
                params.include_links = self.policy().limits_origins();
                self.fetch_until(params, Instant::now() + step.patience(Duration::ZERO)).await
            }
        }
    }

    /// The candidates that an error lists are shown by it.
    fn resolve(&mut self, target: &Target, shown: &Arc<PageContent>) -> Result<NodeId> {
        let resolved = target.resolve(&shown.content);
        resolved.inspect_err(|error| self.shown.note(shown, ids_in(&error.to_string())))
    }

    fn check_ids(
        &mut self,
        step: &Step,
        shown: &Arc<PageContent>,
        batch: &mut Batch,
    ) -> Result<()> {
        let start = batch.start.get_or_insert_with(|| shown.clone());
        step.id.iter().chain(&step.to_id).try_for_each(|&id| self.check_meaning(id, shown, start))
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
