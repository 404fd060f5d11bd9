//! What a receipt shows of the page, once the steps have run.

use std::sync::Arc;

use super::Page;
use super::act::Batch;
use super::show::Draft;
use crate::text::escape;
use crate::view::{fits, fold, fold_frame};
use crate::wire::{Code, PageContent};
use crate::{Delivery, Error, Line, Receipt, Step, StepResult, Verb, View};

/// A receipt counts the removed lines past these.
const REMOVED_LISTED: usize = 2;
/// An agent that has searched, or whose step has missed, needs only to see where it is.
const AFTER_MISS_TOKENS: usize = 500;
/// It needs still less when the error lists what it can choose from.
const AFTER_CHOICE_TOKENS: usize = 200;

impl Page {
    pub(super) async fn receipt(
        &mut self,
        steps: &[Step],
        batch: Batch,
        budget: Option<usize>,
    ) -> Receipt {
        let Batch { done, is_current, matches, has_missed, .. } = batch;
        let has_succeeded = done.iter().all(StepResult::succeeded);
        let only_looks = steps.iter().all(|step| {
            matches!(step.action, Verb::Find | Verb::Read | Verb::Screenshot | Verb::Eval)
        });
        let latest_first = steps.iter().rev().map(|step| step.action);
        let has_acted_since_look = latest_first
            .take_while(|verb| !matches!(verb, Verb::Find | Verb::Read))
            .any(|verb| verb.action().is_some() || verb == Verb::Open);
        let shows_matches = only_looks
            || has_succeeded && !matches.is_empty() && !has_missed && !has_acted_since_look;
        let mut draft = Draft::default();
        if !matches.is_empty() {
            draft = Draft::of(self.briefing().into_iter().collect(), &Arc::default());
            draft.append(matches.leading());
        }
        let mut budget = budget.or(self.browser.0.options.budget);
        if !shows_matches {
            let failure = done.last().and_then(|result| result.error.as_ref());
            if !draft.is_empty() || !has_succeeded {
                let is_choice = failure.is_some_and(lists_choices);
                let most = if is_choice { AFTER_CHOICE_TOKENS } else { AFTER_MISS_TOKENS };
                budget = budget.map(|tokens| tokens.min(most));
            }
            let (mut lines, page) = self.news_after(&done, is_current).await;
            // To open a page and do no more is to read it.
            let is_read = matches!(steps, [only] if only.action == Verb::Open);
            let is_too_long = !fits(&lines, budget);
            if steps.len() > 1 {
                lines = fold_frame(lines);
            }
            if !is_read && is_too_long {
                lines = fold(lines);
            }
            draft.append(Draft::of(lines, &page));
        }
        let view = if draft.is_empty() { View::default() } else { self.show(draft, budget) };
        let is_known = has_succeeded && !shows_matches && view.more == 0
            || done.iter().any(|result| result.action.action().is_some() && result.succeeded());
        if let Some(latest) = self.latest.clone().filter(|_| is_known) {
            self.shown.known = Some(self.censored(latest));
        }
        let skipped = steps.len() - done.len();
        Receipt::new(done, skipped, view)
    }

    async fn news_after(
        &mut self,
        done: &[StepResult],
        is_current: bool,
    ) -> (Vec<Line>, Arc<PageContent>) {
        let failure = done.last().and_then(|result| result.error.as_ref());
        let page = match (failure, self.latest.clone()) {
            (_, Some(latest)) if is_current && !self.policy().limits_origins() => Ok(latest),
            (None | Some(Error::Forbidden(_) | Error::NotFound(_) | Error::Ambiguous(_)), _) => {
                self.fetch().await
            }
            (Some(Error::Refused { code, .. }), _)
                if !matches!(code, Code::Hung | Code::Crashed) =>
            {
                self.fetch().await
            }
            // Another read would only fail, or stall, as the step did.
            _ => return Default::default(),
        };
        match page.map(|page| self.censored(page)) {
            Ok(page) => {
                let dialog =
                    has_acted_since_arrival(done).then(|| self.dialog_alone(&page)).flatten();
                (dialog.unwrap_or_else(|| self.news(&page, REMOVED_LISTED)), page)
            }
            Err(_) if failure.is_some() || self.closed_to().is_some() => Default::default(),
            Err(error) => {
                (vec![Line::new(0, format!("[{}]", escape(&error.to_string())))], Arc::default())
            }
        }
    }
}

fn lists_choices(error: &Error) -> bool {
    matches!(error, Error::Ambiguous(_) | Error::Refused { code: Code::InvalidValue, .. })
}

/// Whether an action has reached the document that the steps ended on.
fn has_acted_since_arrival(done: &[StepResult]) -> bool {
    let mut here = done.iter().rev().take_while(|result| !result.has_navigated());
    here.any(|result| result.action.action().is_some() && result.delivery == Delivery::Dispatched)
}
