//! Hearing from the host that the page has changed.

use std::time::Duration;

use tokio::sync::watch;
use tokio::task::JoinSet;

use super::Page;
use crate::Error;
use crate::cdp::Session;
use crate::ids::Lease;
use crate::wire::WatchParams;

/// How often a host from before `watchPage` is asked again.
const OLD_HOST_PAUSE: Duration = Duration::from_millis(100);
const CLOSING: Duration = Duration::from_secs(1);

/// The session's `pageChanged` events, until this is dropped. They only wake the reader, whose next
/// read gives one delta for them all, so that none piles up.
pub(super) struct Stirs {
    session: Session,
    heard: watch::Receiver<()>,
    /// The host numbers new nodes at each change, with no read to say where.
    lease: Lease,
    _task: JoinSet<()>,
}

impl Stirs {
    /// No change since the page's latest read is missed.
    pub fn of(page: &Page) -> Self {
        let session = page.session.clone();
        let (mut events, started) = (session.events(), session.execute(&enabled(true)));
        let ((stirred, heard), mut task) = (watch::channel(()), JoinSet::new());
        task.spawn(async move {
            if matches!(started.await, Err(Error::Cdp { .. })) {
                while stirred.send(()).is_ok() {
                    tokio::time::sleep(OLD_HOST_PAUSE).await;
                }
            }
            while let Some(event) = events.next().await {
                if event.method == "Ace.pageChanged" {
                    stirred.send_replace(());
                }
            }
        });
        Self { session, heard, lease: page.lease(), _task: task }
    }

    /// Ends at once if the tab has gone, which the next read then says.
    pub async fn next(&mut self, page: &Page) {
        self.lease = page.lease();
        _ = self.heard.changed().await;
    }

    /// Whether the session ends. A read can fail a moment before the browser says so.
    pub async fn are_ending(&self) -> bool {
        let mut heard = self.heard.clone();
        let end = async { while heard.changed().await.is_ok() {} };
        tokio::time::timeout(CLOSING, end).await.is_ok()
    }
}

impl Drop for Stirs {
    fn drop(&mut self) {
        drop(self.session.execute(&enabled(false)));
    }
}

fn enabled(enabled: bool) -> WatchParams {
    let mut params = WatchParams::default();
    params.enabled = enabled;
    params
}
