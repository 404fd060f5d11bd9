//! Waiting for text and for downloads.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Page;
use super::stirs::Stirs;
use crate::downloads::Ledger;
use crate::text::{fold, quote};
use crate::tree::folded_words;
use crate::wire::{Download, Effect, EffectKind, PageContent, ReadParams};
use crate::{Error, Result, Step, StepResult, Verb};

pub(super) const IS_DOWNLOAD: &str = "it is a download";
const TEXT_PATIENCE: Duration = Duration::from_secs(10);
const DOWNLOAD_PATIENCE: Duration = Duration::from_secs(60);
/// A small download ends within this, and then needs no step of its own.
const DOWNLOAD_GRACE: Duration = Duration::from_secs(2);

impl Page {
    pub(super) async fn wait(&mut self, step: &Step, result: &mut StepResult) -> Result<()> {
        if step.action == Verb::WaitDownload {
            let known = self.downloads_before;
            let downloads = &self.browser.0.downloads;
            let is_over = |ledger: &Ledger| ledger.running.is_empty() && ledger.ended.len() > known;
            downloads.wait(step.patience(DOWNLOAD_PATIENCE), is_over).await?;
            self.downloads_reported = known;
            self.report_downloads(result)?;
            return result.messages.pop().map_or(Ok(()), |cause| Err(Error::NotFound(cause)));
        }
        let text = step.text.as_deref().unwrap_or_default();
        let (wanted, folded) = (step.action == Verb::Wait, fold(text));
        let is_over = |page: &PageContent| {
            folded_words(page.content.descendants()).contains(&folded) == wanted
        };
        let patience = step.patience(TEXT_PATIENCE);
        let deadline = Instant::now() + patience;
        let left = || deadline.saturating_duration_since(Instant::now());
        while let Some(page) = self.until(left(), is_over).await? {
            if wanted || page.ready {
                return Ok(());
            } else if left().is_zero() {
                break;
            }
            // The words may be missing only because the document is still loading.
            let loaded = self.await_readiness(left(), deadline).await?;
            if loaded.ready && is_over(&self.censored(loaded)) {
                return Ok(());
            }
        }
        let how = if wanted { "appear" } else { "go" };
        Err(Error::timeout(format!("waiting for {} to {how}", quote(text)), patience))
    }

    /// Waits until the page, as the agent sees it, meets a condition. Gives it uncensored.
    pub(super) async fn until(
        &mut self,
        patience: Duration,
        is_over: impl Fn(&PageContent) -> bool,
    ) -> Result<Option<Arc<PageContent>>> {
        let (deadline, mut stirs) = (Instant::now() + patience, None);
        loop {
            let page = self.outlast(&ReadParams::default(), deadline).await?;
            if is_over(&self.censored(page.clone())) {
                return Ok(Some(page));
            }
            if Instant::now() >= deadline {
                return Ok(None);
            }
            let stirs = stirs.get_or_insert_with(|| Stirs::of(self));
            _ = tokio::time::timeout_at(deadline.into(), stirs.next(self)).await;
        }
    }

    pub(super) async fn follow_downloads(&self, effects: &[Effect], step: &Step) {
        let mut guids = Vec::new();
        for download in effects.iter().filter_map(download_of) {
            self.browser.0.downloads.claim(&download.guid, &download.suggested_filename).await;
            guids.push(&download.guid);
        }
        let have_ended = |ledger: &Ledger| {
            guids.iter().all(|guid| ledger.ended.iter().any(|(ended, _)| ended == *guid))
        };
        _ = self.browser.0.downloads.wait(step.patience(DOWNLOAD_GRACE), have_ended).await;
    }

    pub(super) async fn follow_next_download(&self, step: &Step) {
        let has_ended = |ledger: &Ledger| ledger.ended.len() > self.downloads_reported;
        _ = self.browser.0.downloads.wait(step.patience(DOWNLOAD_GRACE), has_ended).await;
    }

    /// Fails if one that the step itself began was allowed, and was not saved.
    pub(super) fn report_downloads(&mut self, result: &mut StepResult) -> Result<()> {
        let (ledger, mut outcome) = (self.browser.0.downloads.ledger(), Ok(()));
        for (guid, saved) in &ledger.ended[self.downloads_reported..] {
            let is_own = result.action == Verb::Open
                && result.messages.iter().any(|own| own == IS_DOWNLOAD)
                || result.effects.iter().filter_map(download_of).any(|own| own.guid == *guid);
            match saved {
                Ok(path) => result.downloads.push(path.clone()),
                Err(cause)
                    if is_own && outcome.is_ok() && self.browser.0.downloads.has_folder() =>
                {
                    outcome = Err(Error::Download(cause.clone()));
                }
                Err(cause) => result.messages.push(cause.clone()),
            }
        }
        self.downloads_reported = ledger.ended.len();
        outcome
    }
}

fn download_of(effect: &Effect) -> Option<&Download> {
    match &effect.kind {
        EffectKind::Download { download, .. } => Some(download),
        _ => None,
    }
}
