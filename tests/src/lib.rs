//! What the end-to-end tests and the benchmarks stand on: a browser, pages and real applications.
//!
//! `ACE_ENDPOINT` names a running host to test. Without it each test starts its own browser, the
//! one in `ACE_BROWSER` if that is set, and reaches it through the bridge unless it is patched.
//! Whatever fails in here panics, since only tests call it.

mod apps;
mod host;
mod site;
mod tab;

use std::time::{Duration, Instant};

pub use apps::{Apps, apps_folder};
pub use host::TestHost;
pub use site::Site;
pub use tab::{Tab, eval};

/// Asks until `probe` gives something; panics, naming `what`, after 20 seconds.
pub async fn eventually<T>(what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(20);
    loop {
        if let Some(found) = probe().await {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}
