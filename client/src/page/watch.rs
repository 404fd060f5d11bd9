//! A stream of a tab's changes.

use std::fmt;

use super::Page;
use super::stirs::Stirs;
use crate::policy::Guard;
use crate::view::{Snapshot, outline};
use crate::wire::Fault;
use crate::{Error, Result, View};

/// A tab's changes, as they come. It has a session of its own, so the [`Page`] stays free to act,
/// and its reads and receipts are as they would be without it.
pub struct Watch {
    page: Page,
    stirs: Stirs,
    /// A change has been heard of, and not yet been read.
    is_behind: bool,
    has_ended: bool,
}

impl Page {
    /// Begins to watch the tab, from how it is now.
    pub async fn watch(&self) -> Result<Watch> {
        let (root, tab) = (self.browser.session(), &self.target_id);
        let session = root.attach(tab).await?;
        let guard = Guard::start(self.policy(), root, &session, tab, false).await?;
        let mut page = Self::new(self.browser.clone(), tab, session, guard, None, None);
        let now = page.fetch().await?;
        page.seen = Snapshot::new(&page.censored(now));
        Ok(Watch { stirs: Stirs::of(&page), page, is_behind: false, has_ended: false })
    }
}

impl Watch {
    /// The lines that have been added, updated and removed since the last call, as soon as there are
    /// any; or the whole outline, if the document is another. `None` once the tab has been closed.
    ///
    /// Changes that come between two calls are merged. Nothing is lost if the call is cancelled, and
    /// after an error, such as a crash, it may be called again.
    pub async fn next(&mut self) -> Option<Result<View>> {
        while !self.has_ended {
            if !self.is_behind {
                self.stirs.next(&self.page).await;
            }
            self.is_behind = true;
            let read = self.page.fetch().await;
            self.is_behind = false;
            let now = match read {
                Ok(now) => self.page.censored(now),
                // The host tells when it has recovered.
                Err(Error::Fault(Fault::Hung)) => continue,
                Err(Error::TargetClosed) => break,
                Err(Error::Cdp { .. }) if self.stirs.are_ending().await => break,
                Err(error) => {
                    self.has_ended = self.page.session.is_closed() || self.page.has_ended();
                    return Some(Err(error));
                }
            };
            let seen = &mut self.page.seen;
            let lines = seen.advance(Snapshot::new(&now)).unwrap_or_else(|| {
                std::iter::once(outline::header(&now)).chain(seen.lines()).collect()
            });
            if !lines.is_empty() {
                return Some(Ok(View::take(&mut lines.into(), None)));
            }
        }
        self.has_ended = true;
        None
    }
}

impl fmt::Debug for Watch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Watch").field(&self.page.target_id).finish()
    }
}
