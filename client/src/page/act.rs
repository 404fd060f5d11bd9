//! Running steps in order, and what is shown after them.

use std::sync::Arc;
use std::time::Instant;

use super::Page;
use super::show::Draft;
use crate::act::edits::Edits;
use crate::text::escape;
use crate::view::{fits, fold, fold_frame};
use crate::wire::{Code, PageContent};
use crate::{Delivery, Error, Line, Receipt, Result, Step, StepResult, Verb, View};

/// A receipt counts the removed lines past these.
const REMOVED_LISTED: usize = 2;
/// An agent whose search or step has missed needs only to see where it is.
const AFTER_MISS_TOKENS: usize = 600;
/// It needs still less when the error lists what it can choose from.
const AFTER_CHOICE_TOKENS: usize = 200;

/// What a step needs to know of those before it.
#[derive(Default)]
pub(super) struct Batch {
    pub done: Vec<StepResult>,
    /// How many steps come after the current one.
    left: usize,
    /// The latest read is the previous step's own.
    pub is_current: bool,
    /// The page before the first step, as the agent sees it.
    pub start: Option<Arc<PageContent>>,
    pub edits: Edits,
    /// What its `find` and `read` steps gave.
    matches: Draft,
    /// The latest of those has found nothing, so the page has to tell why.
    has_missed: bool,
}

impl Page {
    /// Performs one step, waits for what it started, and says what came of it.
    ///
    /// Only a malformed step is an `Err`. Whatever else goes wrong is in the receipt, which also
    /// says whether the action reached the page.
    pub async fn act(&mut self, step: Step) -> Result<Receipt> {
        self.batch(&[step], None).await
    }

    /// Performs steps in order, up to the first that fails. Nothing is rolled back.
    pub async fn batch(&mut self, steps: &[Step], budget: Option<usize>) -> Result<Receipt> {
        Step::check_batch(steps)?;
        let mut batch = Batch::default();
        for step in steps {
            batch.left = steps.len() - batch.done.len() - 1;
            self.take_step(step, &mut batch).await;
            if !batch.done.last().is_some_and(StepResult::succeeded) {
                break;
            }
        }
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
            if has_missed || !has_succeeded {
                let is_choice = failure.is_some_and(lists_choices);
                let most = if is_choice { AFTER_CHOICE_TOKENS } else { AFTER_MISS_TOKENS };
                budget = budget.map(|tokens| tokens.min(most));
            }
            let (mut lines, page) = self.news_after(&done, is_current).await;
            // To open a page and do no more is to read it.
            let is_read = matches!(steps, [only] if only.action == Verb::Open);
            if !is_read && !fits(&lines, budget) {
                lines = fold(lines);
            }
            if steps.len() > 1 {
                lines = fold_frame(lines);
            }
            draft.append(Draft::of(lines, &page));
        }
        let view = if draft.is_empty() { View::default() } else { self.show(draft, budget) };
        let is_known = !shows_matches && view.more == 0
            || steps.iter().any(|step| step.action.action().is_some());
        if let Some(latest) = self.latest.clone().filter(|_| has_succeeded && is_known) {
            self.shown.known = Some(self.censored(latest));
        }
        let skipped = steps.len() - done.len();
        Ok(Receipt::new(done, skipped, view))
    }

    async fn take_step(&mut self, step: &Step, batch: &mut Batch) {
        let (started, known) = (Instant::now(), self.latest.clone());
        let mut result = StepResult::new(step);
        let mut outcome = self.run(step, batch, &mut result).await;
        // The page has drawn the node afresh since it was looked up, and has seen nothing.
        if matches!(outcome, Err(Error::Refused { code: Code::StaleId, .. }))
            && result.delivery == Delivery::Refused
            && !result.effects.is_empty()
        {
            (result, batch.is_current) = (StepResult::new(step), false);
            outcome = self.run(step, batch, &mut result).await;
        }
        let error = match outcome {
            Ok(()) => None,
            Err(error) => self.excuse_closing(error, &mut result).await,
        };
        self.report_downloads(&mut result);
        result.finish(step, error);
        result.log(started.elapsed());
        batch.done.push(result);
        batch.is_current = match (&known, &self.latest) {
            (Some(known), Some(latest)) => !Arc::ptr_eq(known, latest),
            (None, latest) => latest.is_some(),
            (Some(_), None) => false,
        };
        // What a first step has waited for is no surprise to the agent.
        batch.start = batch.start.take().or_else(|| self.shown.known.clone());
        match self.latest.clone() {
            // A click or a key may be meant to change a field, as by clearing the form.
            _ if !step.leaves_fields_alone() => batch.edits = Edits::default(),
            Some(page) if !batch.edits.is_empty() => {
                let shown = self.censored(page.clone());
                batch.edits.review(&page.content, &shown.content, &mut batch.done);
            }
            _ => {}
        }
    }

    async fn run(&mut self, step: &Step, batch: &mut Batch, result: &mut StepResult) -> Result<()> {
        let found = match step.action {
            Verb::Find => self.search(step, result).await?,
            Verb::Read => self.read_part(step, batch.is_current, batch.left == 0, result).await?,
            Verb::Screenshot => return self.take_picture(step, batch.is_current, result).await,
            Verb::Wait | Verb::WaitGone | Verb::WaitDownload => {
                result.delivery = Delivery::Dispatched;
                return self.wait(step, result).await;
            }
            _ => return self.change(step, batch, result).await,
        };
        batch.has_missed = !found.has_nodes();
        batch.matches.append(found);
        Ok(())
    }

    async fn change(
        &mut self,
        step: &Step,
        batch: &mut Batch,
        result: &mut StepResult,
    ) -> Result<()> {
        if let Some(pdf) = self.pdf.take() {
            (self.latest, batch.is_current) = (None, false);
            if step.action == Verb::Back && pdf.is_over_page {
                result.delivery = Delivery::Dispatched;
                return Ok(());
            }
        }
        self.downloads_before = self.downloads_reported;
        self.take_refusal().await;
        let outcome = match step.action.action() {
            Some(action) => self.operate(step, action, batch, result).await,
            None if step.action == Verb::Eval => self.evaluate(step, result).await,
            None => self.travel(step, result).await,
        };
        // The guard knows why a navigation came to nothing.
        self.take_refusal().await.map_or(outcome, Err)
    }

    pub(super) async fn take_refusal(&self) -> Option<Error> {
        let of_popup = self.browser.0.popups.take_refusal().await;
        self.guard.take_refusal().await.or(of_popup)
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
