//! The host's tree as it last gave it, which each read brings up to date by a delta.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::Result;
use crate::cdp::Session;
use crate::wire::{PageContent, ReadParams};

/// A revision and its page: without links, and with them.
#[derive(Default)]
pub(super) struct Mirror([Mutex<(u64, Arc<PageContent>)>; 2]);

impl Mirror {
    /// Gives what a whole read would. While nothing changes, that is the very same page.
    pub async fn read(
        &self,
        session: &Session,
        mut params: ReadParams,
    ) -> Result<Arc<PageContent>> {
        if params.include_debug_info || params.root_id.is_some() {
            let mut page = session.execute(&params).await?;
            take_revision(&mut page);
            return Ok(Arc::new(page));
        }
        params.since_revision = Some(self.kept(&params).0);
        let mut page = session.execute(&params).await?;
        let mut revision = take_revision(&mut page);
        if let Some(delta) = page.delta.take() {
            let (known, base) = self.kept(&params).clone();
            if revision == known && has_header_of(&page, &base) {
                return Ok(base);
            }
            *self.kept(&params) = Default::default();
            match delta.apply(Arc::unwrap_or_clone(base).content) {
                Some(tree) => page.content = tree,
                None => {
                    params.since_revision = None;
                    page = session.execute(&params).await?;
                    revision = take_revision(&mut page);
                }
            }
        }
        let page = Arc::new(page);
        *self.kept(&params) = (revision, page.clone());
        Ok(page)
    }

    fn kept(&self, params: &ReadParams) -> MutexGuard<'_, (u64, Arc<PageContent>)> {
        self.0[usize::from(params.include_links)].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// It means nothing outside the session.
fn take_revision(page: &mut PageContent) -> u64 {
    std::mem::take(&mut page.revision)
}

/// Of what can change within one revision.
fn has_header_of(page: &PageContent, base: &PageContent) -> bool {
    (page.ready, page.status, page.truncated) == (base.ready, base.status, base.truncated)
        && (&page.challenge, &page.private) == (&base.challenge, &base.private)
}

/// No secret has been filtered out of it.
impl fmt::Debug for Mirror {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Mirror")
    }
}
