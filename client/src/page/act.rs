//! Running steps in order.

use std::sync::Arc;
use std::time::Instant;

use super::Page;
use super::show::Draft;
use crate::act::edits::Edits;
use crate::wire::{Code, PageContent};
use crate::{Delivery, Error, Receipt, Result, Step, StepResult, Verb, View};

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
    pub matches: Draft,
    /// The latest of those has found nothing, so the page has to tell why.
    pub has_missed: bool,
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
        self.batch_until(steps, budget, std::future::pending(), |_| {}).await
    }

    /// The same, until `cancelled` is ready. Then no further step starts, and the receipt says how far
    /// the batch got. `on_step` is told the place of each step that starts, from zero.
    pub async fn batch_until(
        &mut self,
        steps: &[Step],
        budget: Option<usize>,
        cancelled: impl Future<Output = ()>,
        mut on_step: impl FnMut(usize),
    ) -> Result<Receipt> {
        Step::check_batch(steps)?;
        let steps = steps.iter().map(|step| self.with_secret(step)).collect::<Result<Vec<_>>>()?;
        let (mut batch, mut cancelled) = (Batch::default(), std::pin::pin!(cancelled));
        let mut records = Vec::new();
        for (n, step) in steps.iter().enumerate() {
            batch.left = steps.len() - n - 1;
            on_step(n);
            let (started, reads, mut result) = (Instant::now(), self.reads, StepResult::new(step));
            let error = tokio::select! {
                biased;
                () = &mut cancelled => Some(Error::Interrupted),
                error = self.take_step(step, &mut batch, &mut result) => error,
            };
            if matches!(error, Some(Error::Interrupted)) {
                self.latest = None;
                self.secrets().after_action();
                result.finish(step, error);
                records.extend(self.record_step(step, &result, started.elapsed()).await);
                batch.done.push(result);
                let receipt = Receipt::new(batch.done, batch.left, View::default());
                return Ok(self.record_receipt(records, receipt));
            }
            let error = error.or(self.report_downloads(&mut result).err());
            result.finish(step, error);
            self.secrets().filter_result(&mut result);
            result.log(started.elapsed());
            records.extend(self.record_step(step, &result, started.elapsed()).await);
            batch.done.push(result);
            batch.is_current = self.latest.is_some() && self.reads > reads;
            self.note_step(step, &mut batch);
            if !batch.done.last().is_some_and(StepResult::succeeded) {
                break;
            }
        }
        let receipt = self.receipt(&steps, batch, budget).await;
        Ok(self.record_receipt(records, receipt))
    }

    fn with_secret(&self, step: &Step) -> Result<Step> {
        let secret = step.secret.as_ref().map(|name| self.browser.0.options.secrets.get(name));
        Ok(secret.transpose()?.map_or_else(|| step.clone(), |text| step.clone().with_text(text)))
    }

    async fn take_step(
        &mut self,
        step: &Step,
        batch: &mut Batch,
        result: &mut StepResult,
    ) -> Option<Error> {
        let mut outcome = Box::pin(self.run(step, batch, result)).await;
        // The page has drawn the node afresh since it was looked up, and has seen nothing.
        if matches!(outcome, Err(Error::Refused { code: Code::StaleId, .. }))
            && result.delivery == Delivery::Refused
            && !result.effects.is_empty()
        {
            (*result, batch.is_current) = (StepResult::new(step), false);
            outcome = Box::pin(self.run(step, batch, result)).await;
        }
        self.excuse_closing(outcome.err()?, result).await
    }

    fn note_step(&mut self, step: &Step, batch: &mut Batch) {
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
            Verb::Find => {
                let has_acted =
                    batch.done.last().is_some_and(|last| last.action.action().is_some());
                self.search(step, has_acted, result).await?
            }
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
        self.browser.0.downloads.before_step().await?;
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
        let of_popup = self.browser.0.warden.take_refusal().await;
        self.guard.take_refusal().await.or(of_popup)
    }
}
