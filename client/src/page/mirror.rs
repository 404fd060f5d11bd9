//! The host's tree as it last gave it, which each read brings up to date by a delta.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Result;
use crate::cdp::Session;
use crate::wire::{Node, PageContent, ReadParams};

/// A revision and its tree: without links, and with them.
#[derive(Default)]
pub(super) struct Mirror([Mutex<(u64, Node)>; 2]);

impl Mirror {
    /// Gives what a whole read would.
    pub async fn read(&self, session: &Session, mut params: ReadParams) -> Result<PageContent> {
        if params.include_debug_info || params.root_id.is_some() {
            return session.execute(&params).await.map(without_revision);
        }
        params.since_revision = Some(self.kept(&params).0);
        let mut page = session.execute(&params).await?;
        if let Some(delta) = page.delta.take() {
            let (_, base) = std::mem::take(&mut *self.kept(&params));
            match delta.apply(base) {
                Some(tree) => page.content = tree,
                None => {
                    params.since_revision = None;
                    page = session.execute(&params).await?;
                }
            }
        }
        *self.kept(&params) = (page.revision, page.content.clone());
        Ok(without_revision(page))
    }

    fn kept(&self, params: &ReadParams) -> MutexGuard<'_, (u64, Node)> {
        self.0[usize::from(params.include_links)].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// It means nothing outside the session.
fn without_revision(mut page: PageContent) -> PageContent {
    page.revision = 0;
    page
}

/// No secret has been filtered out of it.
impl fmt::Debug for Mirror {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Mirror")
    }
}
