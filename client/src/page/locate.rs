//! From a step's target to a node of the page as it is now.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Page;
use crate::act::Fit;
use crate::ids::ids_in;
use crate::wire::{NodeId, PageContent, ReadParams};
use crate::{Error, Result, Step, StepResult, Target, Verb};

/// How long a later step of a batch waits for its target to appear.
const TARGET_PATIENCE: Duration = Duration::from_secs(2);

/// A node, and the point on it that stands for an element which has no node of its own.
pub(super) type Located = (NodeId, Option<[f64; 2]>);

impl Page {
    /// The page to plan the step on: as the step before has left it, or as it is now.
    pub(super) async fn page_before(
        &mut self,
        step: &Step,
        is_current: bool,
    ) -> Result<Arc<PageContent>> {
        step.id.iter().chain(&step.to_id).try_for_each(|&id| self.check_owner(id))?;
        let target = step.target();
        let is_named = !target.is_empty() && step.css.is_none() && step.misplaced_key().is_none();
        let is_awaited = |page: &PageContent| {
            is_named
                && matches!(
                    target.resolve(&page.content, step.action),
                    Err(Error::NotFound(_)) | Ok((_, Fit::Part))
                )
        };
        // The step before may have started something that no host can see coming, such as a debounce.
        if is_current && self.latest.clone().is_some_and(|page| is_awaited(&self.censored(page))) {
            self.until(step.patience(TARGET_PATIENCE), |page| !is_awaited(page)).await?;
        } else if is_current && let Some(selector) = &step.css {
            self.await_selector(selector, step.patience(TARGET_PATIENCE)).await?;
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

    /// `None` if the step has no target. The result gets the node's id and name.
    pub(super) async fn locate(
        &mut self,
        step: &Step,
        shown: &Arc<PageContent>,
        result: &mut StepResult,
    ) -> Result<Option<Located>> {
        let (id, point) = match (&step.css, step.target()) {
            (Some(selector), _) => self.select_element(selector, step.action).await?,
            (None, target) if target.is_empty() => return Ok(None),
            (None, target) => {
                let (id, fit) = self.resolve(&target, step.action, shown)?;
                result.inexact = fit != Fit::Whole;
                (id, None)
            }
        };
        result.id = Some(id);
        if let Some(node) = shown.content.find(id).filter(|_| step.id.is_none()) {
            result.label = node.name().to_owned();
        }
        Ok(Some((id, point)))
    }

    /// The candidates that an error lists are shown by it.
    pub(super) fn resolve(
        &mut self,
        target: &Target,
        verb: Verb,
        shown: &Arc<PageContent>,
    ) -> Result<(NodeId, Fit)> {
        match target.resolve(&shown.content, verb) {
            Ok((id, fit)) => Ok((self.heir_of(id, shown), fit)),
            Err(error) => {
                self.shown.note(shown, ids_in(&error.to_string()));
                Err(error)
            }
        }
    }
}
