//! Getting the tree from the host, and how long to bear with a page that is busy.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Page;
use crate::cdp::Session;
use crate::ids::Lease;
use crate::wire::{Fault, PageContent, ReadParams};
use crate::{Error, Result, Step, address};

/// Longer than a host lets slow requests hold a document back.
const READY_WAIT: Duration = Duration::from_secs(12);
/// How long a new document may keep its thread to itself.
pub(super) const LOAD_PATIENCE: Duration = Duration::from_secs(40);
/// How long after its own wait a command's answer may take.
const ANSWER_MARGIN: Duration = Duration::from_secs(30);
/// A host that knows a page to be hung may say so at once.
const HUNG_PAUSE: Duration = Duration::from_millis(100);

impl Page {
    pub(super) async fn fetch(&mut self) -> Result<Arc<PageContent>> {
        self.fetch_with(ReadParams::default()).await
    }

    /// Waits for a page that is not ready, but not for one that is hung.
    pub(super) async fn fetch_with(&mut self, params: ReadParams) -> Result<Arc<PageContent>> {
        self.fetch_until(params, Instant::now()).await
    }

    /// Bears with a busy page until the deadline.
    pub(super) async fn fetch_until(
        &mut self,
        mut params: ReadParams,
        deadline: Instant,
    ) -> Result<Arc<PageContent>> {
        if let Some(pdf) = &self.pdf {
            return Ok(pdf.content.clone());
        }
        // A host would spend the wait for readiness on a hung page too.
        let page = self.outlast(&params, deadline).await?;
        if page.ready {
            return Ok(page);
        }
        params.wait_for_ready_ms = Some(millis(READY_WAIT));
        self.outlast(&params, deadline).await
    }

    /// The document that a step has led to, once it is ready.
    pub(super) async fn load(&mut self, step: &Step) -> Result<Arc<PageContent>> {
        let deadline = Instant::now() + step.patience(LOAD_PATIENCE);
        self.await_readiness(step.patience(READY_WAIT), deadline).await
    }

    /// The host answers once the document is ready, or after `wait`.
    pub(super) async fn await_readiness(
        &mut self,
        wait: Duration,
        deadline: Instant,
    ) -> Result<Arc<PageContent>> {
        let mut params = ReadParams::default();
        params.wait_for_ready_ms = Some(millis(wait));
        self.outlast(&params, deadline).await
    }

    /// Asks again while the page is hung, until the deadline.
    pub(super) async fn outlast(
        &mut self,
        params: &ReadParams,
        deadline: Instant,
    ) -> Result<Arc<PageContent>> {
        let mut params = params.clone();
        loop {
            match self.ask(params.clone()).await {
                Err(Error::Fault(Fault::Hung)) if Instant::now() < deadline => {
                    tokio::time::sleep(HUNG_PAUSE).await;
                    let left = millis(deadline.saturating_duration_since(Instant::now()));
                    params.wait_for_ready_ms = params.wait_for_ready_ms.map(|ms| ms.min(left));
                }
                answer => return answer,
            }
        }
    }

    /// One read, which becomes the latest.
    pub(super) async fn ask(&mut self, params: ReadParams) -> Result<Arc<PageContent>> {
        self.latest = None;
        let page = Box::pin(self.peek(params)).await?;
        self.is_hung = page.fault == Some(Fault::Hung);
        if let Some(fault) = page.fault {
            return Err(Error::Fault(fault));
        }
        self.policy().check_address(&page.url)?;
        self.browser.0.context.visited.note(&page.url);
        if page.content.role != "alertdialog" {
            self.guard.check_frames(self.policy()).await?;
        }
        self.reads += 1;
        Ok(self.latest.insert(page).clone())
    }

    /// Every read passes through here.
    pub(super) async fn peek(&self, mut params: ReadParams) -> Result<Arc<PageContent>> {
        let lease = self.lease();
        (params.min_id, params.include_private) = (Some(lease.min_id), true);
        let session = self.session_for(params.wait_for_ready_ms);
        let has_links = params.include_links;
        let mut page = match self.mirror.read(&session, params).await {
            Ok(page) => page,
            Err(error) => return Err(self.blame_closing(explain_stock_browser(error)).await),
        };
        lease.settle(page.content.descendants().map(|node| node.id).max().unwrap_or(0));
        address::strip_page(&mut page, has_links);
        self.secrets().filter_page(&mut page);
        if !self.policy().withholds() && !page.private.is_empty() {
            Arc::make_mut(&mut page).private.clear();
        }
        Ok(page)
    }

    pub(super) fn lease(&self) -> Lease {
        self.browser.0.numbering.lease(&self.target_id)
    }

    /// For a command that may wait this long.
    pub(super) fn session_for(&self, wait_ms: Option<u32>) -> Session {
        let wait = Duration::from_millis(wait_ms.unwrap_or(0).into());
        self.session.with_deadline(wait + ANSWER_MARGIN)
    }
}

fn millis(duration: Duration) -> u32 {
    duration.as_millis().try_into().unwrap_or(u32::MAX)
}

fn explain_stock_browser(mut error: Error) -> Error {
    const UNKNOWN_METHOD: i64 = -32601;
    if let Error::Cdp { code: UNKNOWN_METHOD, message, .. } = &mut error {
        *message = "this browser is not patched; put `ace serve --attach` before it".into();
    }
    error
}
